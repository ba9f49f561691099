"""The exact search: dynamic programming over which stack must still take which territories.

A `Task` is a stack and a *part* of the board to take. Its chance is that of its best attack, fought to the end:

    chance(task) = max over targets of  sum over endings of  P(ending) * chance(what is then left to do)

After a conquest the survivors divide between the two territories, and so do the pieces of the part. The two new tasks
are independent, so their chances multiply. A task may have *reserves*: stacks that have not moved yet. They take what
it leaves undone, and if its attack fails beside one of them, that one *relieves* it and meets the remaining defenders.

Armies are spare ones, beyond those that must stay. A task's chances are an array by [armies, placement], so that one
search answers for every roll and for every placement of the new armies. Chances that no placement changes have one
column.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..solver.backward import Floats, Ints
from .battles import Battles, Moves
from .budget import KEPT, STEP
from .graph import Memory, members, remembered
from .placing import Placement
from .tasks import Divider, Task, Team

NOISE = 1e-12  # chances within this share of each other are equal


class Way(NamedTuple):
    """One way to go on: its chances, the tasks to start, and what is left to stacks that have not moved yet.

    Before any attack there is one task. After a conquest there are two: the new territory's and the old one's. But if
    there is then a `rest`, the one task is a *remainder*, whose survivors have yet to divide between those two.
    """

    chances: Floats
    tasks: tuple[Task, ...]
    rest: Team | None = None


class Search:
    """The chances of tasks and teams, found on demand. `spare` has each stack's armies, by placement.

    A task without reserves does not depend on the placement, so all searches hand such tasks to one `common` search.
    """

    def __init__(self, battles: Battles, placements: list[Placement], common: "Search | None" = None) -> None:
        self.battles = battles
        self.common = common
        self.divider: Divider = common.divider if common else Divider(battles.field, battles.budget)
        self.field = battles.field
        self.graph = battles.field.graph
        self.spend = battles.budget.spend
        self.placements = placements
        self.columns = np.arange(len(placements))
        self.spare = {
            stack: spare + np.array([placement[stack] for placement in placements], int)
            for stack, spare in self.field.spare.items()
        }
        self.memory = Memory()

    # Before an attack

    @remembered
    def best_attack(self, task: Task) -> Floats:
        """The chances of a task, by [armies, placement]."""
        if self.common and not task.reserves:
            return self.common.best_attack(task)
        done = not task.part & self.field.goals
        front = self.graph.front(task.reserves | 1 << task.source)
        targets = self.targets(task) if not done and self.divider.covers(front, task.part) else []
        without_attack = np.full((len(self.battles.armies), 1), float(done))
        return self._maximum([self.attack(task, target) for target in targets], without_attack)

    def targets(self, task: Task) -> list[int]:
        return list(members(self.graph.attacks[task.source] & task.part))

    def attack(self, task: Task, target: int) -> Floats:
        """The chances of a task that begins with this attack."""
        outcomes = self.outcomes(task, target)
        endings = self.battles.first_attack(target)[:, -len(outcomes) :]
        self.spend(2 * STEP + endings.size * (4 + outcomes.shape[1]) // 16)
        return endings @ outcomes

    def outcomes(self, task: Task, target: int) -> Floats:
        """The chances after each ending, by [margin, placement].

        The failures come first, by defenders killed, unless no reserve can follow. Then come the wins, by survivors.
        """
        won = self.best_conquest(self.divider.remainder(task, target), target)
        reliefs = self.divider.reliefs(task, target)
        if not reliefs:
            return won
        defenders = self.field.defenders[target]
        outcomes = np.empty((defenders + len(won), len(self.placements)))
        outcomes[:defenders] = np.max([self.relief(relief, target) for relief in reliefs], axis=0)
        outcomes[defenders:] = won
        self.spend(3 * STEP + outcomes.size)
        return outcomes

    # After a failure

    @remembered
    def relief(self, task: Task, target: int) -> Floats:
        """The chances if a reserve takes over, by [defenders killed so far, placement]."""
        outcomes = self.outcomes(task, target)
        outcomes = np.broadcast_to(outcomes, (len(outcomes), len(self.columns)))
        chances = np.empty((self.field.defenders[target], len(self.columns)))
        self.spend(3 * STEP + chances.size * (KEPT + len(outcomes) // 4))
        for armies, columns in self._columns_by_armies(task.source).items():
            self.spend(2 * STEP)
            endings = self.battles.later_attack(target, armies)[:, -len(outcomes) :]
            chances[:, columns] = endings @ outcomes[:, columns]
        return chances

    @remembered
    def _columns_by_armies(self, stack: int) -> dict[int, Ints]:
        """The placements under which a stack has each number of armies."""
        spare = self.spare[stack]
        return {armies: np.flatnonzero(spare == armies) for armies in set(spare.tolist())}

    # After a conquest

    @remembered
    def best_conquest(self, remainder: Task, taken: int) -> Floats:
        """The chances once a territory is taken, by [survivors, placement]."""
        if self.common and not remainder.reserves:
            return self.common.best_conquest(remainder, taken)
        ways = self.ways_to_go_on(remainder, taken)
        return self._maximum((way.chances for way in ways), np.zeros((1, 1)))

    def ways_to_go_on(self, remainder: Task, taken: int) -> Iterator[Way]:
        """The survivors take a share and leave the rest to the reserves, or all go on from one of the two territories.

        Without reserves, they may fork instead.
        """
        source, part, reserves = remainder
        if reserves:
            both = 1 << taken | 1 << source
            for share in self.divider.shares(both, part, reserves, most=len(self.battles.armies)):
                own = Task(source, share)
                rest = Team(part ^ share, reserves)
                yield Way(self.best_conquest(own, taken) * self.best_team(rest), (own,), rest)
            march_on = Task(taken, part, reserves), Task(source, 0)
            stay = Task(taken, 0), remainder
            pairs = [march_on, stay]
        else:
            pairs = self.divider.forks(remainder, taken)
        for ahead, behind in pairs:
            yield Way(self.divisions(ahead, behind).max(axis=1), (ahead, behind))

    def moves(self, ahead: Task, behind: Task) -> Moves:
        dice = self.field.rules[ahead.source].attacker.dice
        keep = self.field.keep[ahead.source]
        return self.battles.moves(dice, keep, bool(ahead.part), bool(behind.part))

    def divisions(self, ahead: Task, behind: Task) -> Floats:
        """The chances of each of the `moves`, by [survivors, option, placement]."""
        moves = self.moves(ahead, behind)
        self.spend(3 * STEP + 4 * moves.legal.size)
        there = self.best_attack(ahead).take(moves.ahead, axis=0)
        here = self.best_attack(behind).take(moves.behind, axis=0)
        here *= moves.legal[..., None]
        is_fork = ahead.part and behind.part  # then `here` is large and has the product's shape, so it is used again
        return np.multiply(here, there, out=here if is_fork else None)

    # Before a stack has moved

    @remembered
    def best_team(self, team: Team) -> Floats:
        """The chances of a team, by placement."""
        if not team.part & self.field.goals:
            return np.ones(len(self.placements))
        trimmed = self.divider.trimmed(team)
        if trimmed != team:
            return self.best_team(trimmed)
        ways = self.ways_to_begin(team)
        return self._maximum((way.chances for way in ways), np.zeros(len(self.placements)))

    def ways_to_begin(self, team: Team) -> Iterator[Way]:
        """One stack takes a share of its own. If none is solo, any may also lead, with the others in reserve."""
        if team.stacks.bit_count() > 1:
            first = next(members(team.solo or team.joint))
            others = team.stacks ^ 1 << first
            most = int(self.spare[first].max())  # each territory needs an army
            for share in self.divider.shares(1 << first, team.part, others, most):
                rest = team.without(share | 1 << first)
                chances = self.best_team(Team(share, 1 << first)) * self.best_team(rest)
                yield Way(chances, (Task(first, share),), rest)
            if team.solo:
                return
        for leader in members(team.stacks):
            task = Task(leader, team.part, team.stacks ^ 1 << leader)
            chances = self.best_attack(task)
            columns = self.columns % chances.shape[1]  # all 0 if there is only one
            yield Way(chances[self.spare[leader], columns], (task,))

    def _maximum(self, arrays: Iterable[Floats], best: Floats) -> Floats:
        for array in arrays:
            self.spend(STEP + 2 * array.size)
            best = np.maximum(best, array)
        self.spend(2 * STEP + KEPT * best.size)
        return best
