"""The search: stacks go one after another, and each takes over whatever the last has left.

Say that Venezuela has 8 armies and North Africa 4, and that Brazil (4) and Argentina (3) are to be taken.

    North Africa (4) ---1---> Brazil (4) ---3---> Argentina (3)
                                ^
    Venezuela (8) ------2-------+

1. North Africa attacks Brazil, while Venezuela waits as a *reserve*. It breaks off at two defenders or fewer: if it
   took Brazil, it would stand in Venezuela's way. Brazil keeps its losses, as a *dent*.
2. North Africa hands over. Venezuela attacks the defenders that are left, and moves in.
3. The survivors attack Argentina. In all, that wins 61% of turns, and Venezuela alone 45%.

A `Task` says where the moving stack stands, what is left to take, who is in reserve, and where the dent is. Its chance
is that of the best thing to do next:

    chance(task) = max(hand over to a reserve, max over attacks of  sum over endings of  P(ending) * what follows)

After a failure a reserve follows. After a conquest the survivors all move in, or all stay but for a hand of dice, or
fork: they divide between two tasks that share no border and no reserve, so that the chances multiply.

Only one dent is remembered, and to forget another only understates the chance. A search that is not `thorough`
remembers it only if the next stack attacks it at once, which is far less work.

A task may owe a garrison. Then some stack must end with that many armies to spare, where it can fortify the garrison.

Armies are spare ones, beyond those that must stay. Chances are arrays by [armies, defenders killed in the dent,
placement], so that one search answers for every roll and every placement of the new armies. An axis that makes no
difference has length 1.
"""

from functools import reduce

import numpy as np

from ..solver.backward import Floats, Ints
from .battles import Battles, Moves
from .budget import KEPT, STEP
from .graph import Memory, members, remembered
from .placing import Placement
from .position import Field
from .tasks import NOBODY, Divider, Task

NOISE = 1e-12  # chances within this share of each other are equal
NO_CHANCE = np.zeros((1, 1))


class Search:
    """The chances of tasks, found on demand. `spare` has each stack's armies, by placement.

    A task without reserves does not depend on the placement, so all searches leave such tasks to one `common` search.
    """

    def __init__(
        self,
        field: Field,
        battles: Battles,
        tolerance: float,
        placements: list[Placement],
        thorough: bool = True,
        common: "Search | None" = None,
    ) -> None:
        self.field = field
        self.battles = battles
        self.tolerance = tolerance
        self.placements = placements
        self.thorough = thorough
        self.common = common
        self.divider: Divider = common.divider if common else Divider(field, battles.budget)
        self.spend = battles.budget.spend
        self.spare = {
            stack: spare + np.array([placement[stack] for placement in placements], int)
            for stack, spare in field.spare.items()
        }
        self.memory = Memory()

    # A stack that is on its way

    @remembered
    def chances(self, task: Task) -> Floats:
        """The chances of a task, by [armies, killed, placement]."""
        if self.common and not task.reserves:
            return self.common.chances(task)
        best = self.stopping(task)
        for target in self.targets(task):
            outcomes = self.outcomes(task, target)
            endings = self.battles.marching(target, self.may_stop(task, target), task.dent == 1 << target)
            stops, armies, _, margins = endings.shape
            chances = endings.reshape(-1, margins) @ outcomes.reshape(margins, -1)
            self.spend(4 * STEP + chances.size * (4 + margins // 16) + endings.size // 2)
            best = reduce(np.maximum, chances.reshape(stops, armies, -1, outcomes.shape[2]), best)
        self.spend(4 * STEP + KEPT * best.size)
        return best

    def targets(self, task: Task) -> list[int]:
        return list(members(self.field.graph.attacks[task.source] & task.part))

    def stopping(self, task: Task) -> Floats:
        """The chances if the stack stops here for good. It pays what is owed if it can, or else a reserve must."""
        unpaid = self.hand_over(self.relief(task, task.dent))
        chances = unpaid[None].repeat(len(self.battles.armies), axis=0)  # the same for any armies left
        if task.payers >> task.source & 1:
            paid = self.hand_over(self.relief(task._replace(payers=0), task.dent))
            chances = np.where(self.battles.armies[:, None, None] >= self.field.owed, paid, chances)
        return chances

    # An attack

    def outcomes(self, task: Task, target: int) -> Floats:
        """The chances after each ending of an attack, by [margin, killed in another dent, placement]."""
        ways = [self._conquest(ahead, behind) for ahead, behind in self.forks(task, target)]
        won = reduce(np.maximum, ways or [NO_CHANCE[None]])
        failed = NO_CHANCE[None]
        if task.reserves:
            new, old = self.reliefs(task, target)
            failed = np.maximum(self.hand_over(new)[:, None], self.hand_over(old))
        defenders = self.field.defenders[target]
        killed = max(won.shape[1], failed.shape[1])
        placements = max(won.shape[2], failed.shape[2])
        outcomes = np.empty((defenders + len(self.battles.armies), killed, placements))
        outcomes[:defenders] = failed
        outcomes[defenders:] = won
        self.spend(5 * STEP + outcomes.size)
        return outcomes

    def may_stop(self, task: Task, target: int) -> bool:
        """Whether the target's losses would be remembered for a reserve, if the attack did not take it."""
        return bool(task.reserves if self.thorough else task.reserves & self.field.graph.attackers[target])

    def _other_dent(self, task: Task, target: int) -> int:
        return task.dent & ~(1 << target) if self.thorough else 0

    def reliefs(self, task: Task, target: int) -> tuple[Task | None, Task | None]:
        """What the reserves face if an attack fails: with the target as the dent, or with the one that there was."""
        old = self.relief(task, self._other_dent(task, target))
        new = self.relief(task, 1 << target) if old and self.may_stop(task, target) else None
        return new, old

    def relief(self, task: Task, dent: int) -> Task | None:
        """A task as it is left to its reserves."""
        return self.divider.task(NOBODY, task.part, task.reserves, dent, task.payers)

    # After a conquest

    def forks(self, task: Task, taken: int) -> list[list[Task]]:
        """The new territory's task and the old one's, in each way to go on. One of them often has nothing to do."""
        return list(self.divider.forks(task, taken, self._other_dent(task, taken)))

    def moves(self, ahead: Task, behind: Task) -> Moves:
        taken = ahead.source
        return self.battles.moves(taken, self.field.keep[taken], ahead.needs_armies, behind.needs_armies)

    def _conquest(self, ahead: Task, behind: Task) -> Floats:
        """The chances with the best number moved in, by [survivors, killed, placement]."""
        if ahead.needs_armies and behind.needs_armies:
            return self._fork(ahead, behind)
        moves = self.moves(ahead, behind)
        busy, armies = (behind, moves.behind) if behind.part else (ahead, moves.ahead)
        chances = self.chances(busy).take(armies[0], axis=0)
        self.spend(3 * STEP + 3 * chances.size)
        return chances * moves.legal[0, :, None, None]

    @remembered
    def _fork(self, ahead: Task, behind: Task) -> Floats:
        if self.common and not ahead.reserves | behind.reserves:
            return self.common._fork(ahead, behind)
        moves = self.moves(ahead, behind)
        there = self.chances(ahead).take(moves.ahead, axis=0)
        here = self.chances(behind).take(moves.behind, axis=0)
        chances = (here * moves.legal[..., None, None] * there).max(axis=0)
        self.spend(5 * STEP + chances.size * (KEPT + 4 * len(here)))
        return chances

    # Stacks that have not moved yet

    @remembered
    def hand_over(self, task: Task | None) -> Floats:
        """The chances of a task that is left to its reserves, by [killed, placement]."""
        if task is None:
            return NO_CHANCE
        if not task.part:
            can_pay = [self.spare[stack] >= self.field.owed for stack in members(task.reserves & task.payers)]
            return reduce(np.maximum, can_pay, NO_CHANCE + (not task.payers))
        ways = self.divider.groups(task)
        if len(ways[0]) > 1:
            chances = reduce(np.maximum, map(self.together, ways))
        else:
            chances, _ = self.leaders(task)
        self.spend(15 * STEP + KEPT * chances.size)
        return chances

    def together(self, groups: list[Task]) -> Floats:
        return reduce(np.multiply, map(self.hand_over, groups))

    @remembered
    def leaders(self, task: Task) -> tuple[Floats, Ints]:
        """The chances, and the reserve that goes next: the strongest, unless another is better by the tolerance."""
        stacks = np.array(list(members(task.reserves)))
        each = [self._leading(self.led_by(task, stack)) for stack in stacks.tolist()]
        chances = np.array(np.broadcast_arrays(*each))
        is_good = chances >= chances.max(axis=0) * (1 - self.tolerance - NOISE)
        armies = np.array([self.spare[stack] for stack in stacks.tolist()])
        choice = np.where(is_good, armies[:, None] + chances, -1).argmax(axis=0)
        return np.take_along_axis(chances, choice[None], axis=0)[0], stacks[choice]

    def led_by(self, task: Task, stack: int) -> Task:
        return task._replace(source=stack, reserves=task.reserves ^ 1 << stack)

    def _leading(self, task: Task) -> Floats:
        """The chances of a stack's best first attack. Its armies are known, which spares an axis."""
        best = NO_CHANCE
        for target in self.targets(task):
            outcomes = self.outcomes(task, target)
            endings = self._first_endings(task.source, target, self.may_stop(task, target), task.dent == 1 << target)
            self.spend(6 * STEP + 2 * endings.size * outcomes.shape[1])
            best = np.maximum(best, np.einsum("spkm,mkp->skp", endings, outcomes).max(axis=0))
        return best

    @remembered
    def _first_endings(self, stack: int, target: int, may_stop: bool, is_dented: bool) -> Floats:
        return self.battles.all_endings(target, may_stop, is_dented, self.spare[stack])
