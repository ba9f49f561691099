"""What is left to do in a turn, and the ways to divide it. No chances are needed for that, only borders.

A set of territories is an int with a bit for each. *Goals* are the targets, and *stones* the other enemies. A *part* is
a set of enemies in which all the goals must be taken, and a *front* is the set that some stacks can attack.
"""

from typing import NamedTuple

from .budget import STEP, Budget
from .graph import Memory, members, remembered
from .position import Field


class Task(NamedTuple):
    """A stack that is on its way, and the part that it must take, with the help of `reserves` that have not moved."""

    source: int
    part: int
    reserves: int = 0


class Team(NamedTuple):
    """Stacks that have not moved yet, and the part that they must take.

    The `joint` ones may be one another's reserves. A `solo` one only takes a share of its own, which is far less work.
    """

    part: int
    joint: int
    solo: int = 0

    @property
    def stacks(self) -> int:
        return self.joint | self.solo

    @property
    def size(self) -> int:
        return (self.part | self.stacks).bit_count()

    def joined_by(self, stacks: int, road: int) -> "Team":
        """With a road, and with stacks that are solo unless they are joint already."""
        solo = (self.solo | stacks) & ~self.joint
        return Team(self.part | road, self.joint, solo)

    def without(self, territories: int) -> "Team":
        return Team(self.part & ~territories, self.joint & ~territories, self.solo & ~territories)


class Divider:
    """Divides the parts of one position, for all its searches."""

    def __init__(self, field: Field, budget: Budget) -> None:
        self.field = field
        self.graph = field.graph
        self.spend = budget.spend
        self.memory = Memory()

    def covers(self, front: int, part: int) -> bool:
        """Whether all the goals of a part can be reached from a front."""
        return not part & self.field.goals & ~self.graph.reach(front & part, part)

    @remembered
    def trimmed(self, team: Team) -> Team:
        """Without stones that lead nowhere, and without stacks that have nothing to attack.

        Idle stacks stay while there are stones: a stack can shed a stone only by leaving it to another stack.
        """
        part = sum(piece for piece in self.graph.pieces(team.part) if piece & self.field.goals)
        idle = 0
        if not part & self.field.stones:
            idle = sum(1 << stack for stack in members(team.stacks) if not self.graph.attacks[stack] & part)
        self.spend(STEP)
        dead_ends = team.part ^ part
        return team.without(dead_ends | idle)

    def remainder(self, task: Task, target: int) -> Task:
        """What is left of a task once a target has fallen."""
        rest = self.trimmed(Team(task.part ^ 1 << target, task.reserves))
        return Task(task.source, rest.part, rest.joint)

    def reliefs(self, task: Task, target: int) -> list[Task]:
        """The task of each reserve that can take over, if the attack on a target fails."""
        beside = task.reserves & self.graph.attackers[target]
        return [Task(stack, task.part, task.reserves ^ 1 << stack) for stack in members(beside)]

    def forks(self, remainder: Task, taken: int) -> list[tuple[Task, Task]]:
        """The ways to deal the pieces of a part to the territory just taken and to the old one.

        Either takes all that it can reach of a piece. Unless a border is one-way, that is the whole piece or nothing.
        """
        forks = [(0, 0)]
        for piece in self.graph.pieces(remainder.part):
            if piece & self.field.goals:
                most = self.graph.reach(self.graph.attacks[taken], piece)
                least = piece ^ self.graph.reach(self.graph.attacks[remainder.source], piece)
                shares = dict.fromkeys([most, least])
                forks = [(ahead | share, behind | piece ^ share) for share in shares for ahead, behind in forks]
                self.spend(STEP * len(forks))
        return [(Task(taken, ahead), Task(remainder.source, behind)) for ahead, behind in forks]

    def shares(self, sources: int, part: int, others: int, most: int) -> list[int]:
        """The sets of at most `most` that `sources` can take, so that the `others` still reach the remaining goals."""
        front = self.graph.front(sources) & part
        other_front = self.graph.front(others) & part
        return self._shares_by_fronts(front, other_front, part, min(most, part.bit_count()))

    @remembered
    def _shares_by_fronts(self, front: int, other_front: int, part: int, most: int) -> list[int]:
        """Many different stacks have the same front, so this is what is remembered."""
        shares = []
        for share in self.graph.regions(front, part, most):
            self.spend(STEP)
            if self.covers(other_front, part ^ share):
                shares.append(share)
        return shares
