"""What is left to do in a turn, and the ways to divide it. No chances are needed for that, only borders.

A territory is a number, and a set of territories is an int with a bit for each.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .budget import STEP, Budget
from .graph import Memory, remembered
from .position import Field

NOBODY = -1
SMALL_PART = 6  # in a larger one a dent is forgotten unless all survivors move in, which halves the work


class Task(NamedTuple):
    """A part of the board to take, and who is there to take it."""

    source: int  # where the moving stack stands, or NOBODY
    part: int  # the targets, and any stepping stones
    reserves: int  # the stacks that have not moved yet
    dent: int = 0  # the territory whose losses are remembered, as a set of one or none
    payers: int = 0  # if a garrison is owed, the territories from which it can be fortified

    @property
    def needs_armies(self) -> bool:
        return bool(self.part or self.payers)


class Divider:
    """Makes the tasks of one position, for all its searches."""

    def __init__(self, field: Field, budget: Budget) -> None:
        self.graph = field.graph
        self.spend = budget.spend
        self.needed = field.targets | field.stones if field.owed else field.targets  # a stone may be the way home
        self.memory = Memory()

    def task(self, source: int, part: int, reserves: int, dent: int, payers: int) -> Task | None:
        """A task without what cannot matter to it, or None if a target is out of reach."""
        useful = self._useful(source, part, reserves)
        if not useful:
            return None
        part, beside = useful
        return Task(source, part, beside | reserves & payers, dent & part, payers)

    @remembered
    def _useful(self, source: int, part: int, reserves: int) -> tuple[int, ...]:
        """A part without the stones that lead nowhere, and the reserves beside it. Empty if it cannot be taken."""
        self.spend(3 * STEP)
        stacks = reserves if source == NOBODY else reserves | 1 << source
        reached = self.graph.reach(self.graph.front(stacks), part)
        if part & self.needed & ~reached:
            return ()
        useful = sum(piece for piece in self.graph.pieces(reached) if piece & self.needed)
        return useful, reserves & self.graph.beside(useful)

    def groups(self, task: Task) -> list[list[Task]]:
        """The tasks of reserves that have nothing to do with each other, once for each that may owe the garrison."""
        pieces = self.graph.pieces(task.part | task.reserves)
        groups = [Task(NOBODY, task.part & piece, task.reserves & piece, task.dent & piece) for piece in pieces]
        return list(_owing(groups, task.payers, idle=0))

    def forks(self, task: Task, taken: int, dent: int) -> Iterator[list[Task]]:
        """The ways to deal what is left of a task to the territory just taken, and to the one that attacked it."""
        for ahead, behind in self._forks(task.source, taken, task.part ^ 1 << taken, task.reserves):
            if dent and (not behind.part or task.part.bit_count() <= SMALL_PART):
                ahead = Task(taken, ahead.part, ahead.reserves, dent & ahead.part)
                behind = Task(task.source, behind.part, behind.reserves, dent & behind.part)
            yield from _owing([ahead, behind], task.payers, idle=task.reserves & ~(ahead.reserves | behind.reserves))

    @remembered
    def _forks(self, source: int, taken: int, part: int, reserves: int) -> list[tuple[Task, Task]]:
        """The two tasks must be independent, so a reserve that could serve both is left out."""
        forks = []
        for share in self._shares(self.graph.attacks[taken] & part, self.graph.attacks[source] & part, part):
            shared = self.graph.beside(share) & self.graph.beside(part ^ share)
            ahead = self.task(taken, share, reserves & ~shared, 0, 0)
            behind = self.task(source, part ^ share, reserves & ~shared, 0, 0)
            self.spend(3 * STEP)
            if ahead and behind:
                forks.append((ahead, behind))
        return forks

    def _shares(self, ahead: int, behind: int, part: int) -> list[int]:
        """What the new territory may take on, given what each of the two can attack: all, nothing, or some pieces.

        Either takes all that it can reach of a piece. Unless a border is one-way, that is the whole piece or nothing.
        """
        if not behind:
            return [part]
        shares = [0]
        for piece in self.graph.pieces(part):
            if piece & self.needed:
                most = self.graph.reach(ahead, piece)
                least = piece ^ self.graph.reach(behind, piece)
                shares = [share | more for more in {most, least} for share in shares]
                self.spend(STEP * len(shares))
        return [part, 0, *(share for share in shares if ahead & share and behind & ~share)]


def _owing(tasks: list[Task], payers: int, idle: int) -> Iterator[list[Task]]:
    """The tasks, with each in turn owing the garrison if there is one to owe. An `idle` reserve may help it to pay."""
    if not payers:
        yield tasks
        return
    for debtor in tasks:
        if debtor.part or debtor.reserves or debtor is tasks[0]:  # armies that are left behind could as well come along
            owing = debtor._replace(payers=payers, reserves=debtor.reserves | idle & payers)
            yield [owing if task is debtor else task for task in tasks]
