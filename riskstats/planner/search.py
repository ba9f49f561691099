"""The search behind a plan: dynamic programming over which stack must still take which territories.

A `Task` is a stack and a set of territories to take. Its value is that of its best attack, fought to the end. After a
conquest the armies divide between the two territories, and so do the connected pieces of the set: the two new tasks
are independent, so their chances multiply. A task with *reserves* hands what it leaves undone to stacks that have not
moved yet, and one of them meets the remaining defenders if its attack fails.

Territories are numbers, and sets of them are bit masks. Armies are *spare* ones, beyond those that must stay. Values
are arrays by [spare armies, placement], so that one search answers for every roll and every placement.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from ..outputs.progress import watched
from ..rules import Rules
from ..solver.backward import Floats, Ints, margin_chances

MAX_WORK = 10_000_000_000  # in cells of arrays; about 20 seconds
CALL, KEPT = 2_000, 150  # the work of a step of Python, and of a cell that stays in memory


class TooLarge(ValueError):
    """A position needs more than MAX_WORK."""


class Task(NamedTuple):
    source: int
    part: int  # the territories to take
    reserves: int = 0


class Choice(NamedTuple):
    """One way to go on: tasks to start, and a part that is left to stacks in reserve."""

    value: Floats
    tasks: tuple[Task, ...]
    part: int = 0
    reserves: int = 0


def members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def regions(borders: Sequence[int], near: int, within: int) -> Iterator[int]:
    """Every subset of `within` that can be taken by a stack whose neighbors are `near`, the empty one included."""
    pending = [(0, near, within)]
    while pending:
        taken, near, within = pending.pop()
        yield taken
        for u in members(near & within):
            within ^= 1 << u
            pending.append((taken | 1 << u, near | borders[u], within))


def reach(borders: Sequence[int], near: int, within: int) -> int:
    """The largest of `regions`."""
    taken = 0
    while new := near & within & ~taken:
        taken |= new
        for u in members(new):
            near |= borders[u]
    return taken


def best(values: list[Floats], index: int) -> int:
    """Which array is largest at an index. Of equals, as when all are near 1, the one that is largest elsewhere."""
    top = max(value[index] for value in values) * (1 - 1e-12)
    return max(range(len(values)), key=lambda i: (values[i][index] >= top, values[i].sum()))


def work(size: int, enemies: list[int], stacks: int, armies: int, placements: int, converge: bool) -> float:
    """The work of a search, usually within a factor of three, if no stack can take more than `size` regions."""
    alone = size * stacks * (10 * CALL + armies**2)
    reliefs = max(enemies) * (armies + max(enemies)) * 10 * CALL
    tasks = size * 2**stacks * (len(enemies) if converge else 0.5)
    each = CALL * size**0.5 / 3 + KEPT * armies * placements / 2 + armies**2
    return alone + (reliefs + tasks * each) * (stacks > 1)


@dataclass
class Search:
    """The value of every task in a position, found on demand.

    The lists go by territory. `spare` has each stack's armies under each placement, and `goals` are the territories
    that must be taken: the other `enemies` are stepping stones.
    """

    borders: list[int]
    keep: list[int]
    rules: list[Rules]
    enemies: dict[int, int]
    goals: int
    blitz: bool
    spare: dict[int, Ints]
    converge: bool  # whether a stack keeps its reserves beyond its first attack
    allowance: float = 0  # the work left in this hundredth of MAX_WORK

    def __post_init__(self) -> None:
        self._hundredths = watched(range(100), "planning, which may end early")
        self._counts = np.arange(max(armies.max() for armies in self.spare.values()) + 1)
        self._placements = np.arange(len(next(iter(self.spare.values()))))
        cells = len(self._counts) * (len(self._counts) + max(self.enemies.values()))
        self._battles = lru_cache(maxsize=32_000_000 // cells)(self._solve)
        for name in ("value", "conquest", "team", "relief", "_pieces", "_moves"):  # cached for this search alone
            setattr(self, name, cache(getattr(self, name)))

    def endings(self, u: int, defenders: int) -> Floats:
        """The chance of each ending of an attack on u, by [spare armies, defenders + margin]."""
        return self._battles(defenders, self.rules[u])

    def targets(self, task: Task) -> list[int]:
        near = members(self.borders[task.source] & task.part)
        return [u for u in near if self.converge or not task.reserves or self.borders[u] & task.reserves]

    def attack(self, task: Task, u: int, defenders: int) -> Floats:
        """The value of attacking u, and going on as well as possible."""
        endings, outcomes = self.endings(u, defenders), self.outcomes(task, u, defenders)
        self._spend(endings.size * (4 + outcomes.shape[1]) // 16)
        return endings[:, -len(outcomes) :] @ outcomes

    def outcomes(self, task: Task, u: int, defenders: int) -> Floats:
        """The value of each ending of that attack, by margin. Losses are left out if no reserve can follow them."""
        won = self.conquest(Task(task.source, task.part ^ 1 << u, task.reserves), u)
        if not task.reserves & self.borders[u]:
            return won
        lost = np.zeros((defenders, len(self._placements)))
        for relief in self.reliefs(task, u):
            np.maximum(lost, self.relief(relief, u)[-defenders:], out=lost)
        return np.vstack([lost, np.broadcast_to(won, (len(won), lost.shape[1]))])

    def reliefs(self, task: Task, u: int) -> list[Task]:
        return [Task(w, task.part, task.reserves ^ 1 << w) for w in members(task.reserves & self.borders[u])]

    def relief(self, task: Task, u: int) -> Floats:
        """The value of a reserve's taking over at u, by [defenders left, placement] with the most defenders first."""
        self._spend(self.enemies[u] * len(self._placements) * KEPT)
        return np.array([self._placed(self.attack(task, u, d), task.source) for d in range(self.enemies[u], 0, -1)])

    def conquests(self, task: Task, u: int) -> Iterator[Choice]:
        """The ways to go on once u has fallen and left the task's part, valued by [survivors, placement].

        The tasks are the new territory's and the old one's, or else one that these two have still to divide.
        """
        v, part, reserves = task
        if reserves:
            for own in self._shares(self.borders[u] | self.borders[v], part, reserves):
                value = self.conquest(Task(v, own), u) * self.team(reserves, part ^ own)
                yield Choice(value, (Task(v, own),), part ^ own, reserves)
            pairs = [(Task(u, part, reserves), Task(v, 0)), (Task(u, 0), task)] if self.converge else []
        else:
            splits = [(0, 0)]
            for piece in self._pieces(part):
                if piece & self.goals:
                    ahead = [(a | piece, b) for a, b in splits if piece & self.borders[u]]
                    splits = ahead + [(a, b | piece) for a, b in splits if piece & self.borders[v]]
            pairs = [(Task(u, a), Task(v, b)) for a, b in splits]
        for pair in pairs:
            yield Choice(self.divisions(*pair)[1].max(axis=1), pair)

    def divisions(self, ahead: Task, behind: Task) -> tuple[Ints, Floats]:
        """The armies that may move in, by [survivors, option], and the value of each option."""
        u = ahead.source
        busy = bool(ahead.part), bool(behind.part)
        moved, legal, forward, back = self._moves(self.rules[u].attacker.dice, self.keep[u], *busy)
        self._spend(CALL + legal.size)
        return moved, legal * self.value(ahead).take(forward, 0) * self.value(behind).take(back, 0)

    def teams(self, stacks: int, part: int) -> Iterator[Choice]:
        """The ways for stacks that have not moved yet to take a part, valued by placement."""
        first = next(members(stacks))
        rest = stacks ^ 1 << first
        for own in self._shares(self.borders[first], part, rest) if rest else [part]:
            task = Task(first, own)
            alone = self.team(1 << first, own) if rest else self._placed(self.value(task), first)
            yield Choice(alone * self.team(rest, part ^ own), (task,), part ^ own, rest)
        for v in members(stacks if rest and part & self.goals else 0):
            task = Task(v, part, stacks ^ 1 << v)
            yield Choice(self._placed(self.value(task), v), (task,))

    def deal(self, stacks: int, part: int, placement: int) -> tuple[Task, ...]:
        """The best tasks for stacks that have not moved yet, or none if they have no chance."""
        if not stacks or not part & self.goals or not self.team(stacks, part)[placement]:
            return ()
        choices = list(self.teams(stacks, part))
        choice = choices[best([each.value for each in choices], placement)]
        own = choice.tasks if choice.tasks[0].part & self.goals else ()
        return own + self.deal(choice.reserves, choice.part, placement)

    def value(self, task: Task) -> Floats:
        done = np.full((len(self._counts), 1), float(not task.part & self.goals))
        return self._most((self.attack(task, u, self.enemies[u]) for u in self.targets(task)), done)

    def conquest(self, task: Task, u: int) -> Floats:
        return self._most((choice.value for choice in self.conquests(task, u)), np.zeros((len(self._counts), 1)))

    def team(self, stacks: int, part: int) -> Floats:
        values = (choice.value for choice in self.teams(stacks, part))
        return self._most(values, np.zeros(len(self._placements))) if stacks else np.ones(1)

    def _solve(self, defenders: int, rules: Rules) -> Floats:
        chances = margin_chances(len(self._counts) - 1, defenders, rules, self.blitz)
        chances[0] = 0  # an attack needs an attacker
        self._spend(chances.shape[1] * 8 * CALL + chances.size * 20)
        return chances

    def _most(self, values: Iterable[Floats], most: Floats) -> Floats:
        for value in values:
            self._spend(value.size)
            most = np.maximum(most, value)
        self._spend(most.size * KEPT)
        return most

    def _spend(self, cells: int) -> None:
        """Show progress, and stop a search whose estimate was too low."""
        self.allowance -= CALL + cells
        while self.allowance < 0:
            if next(self._hundredths, None) is None:
                vars(self).clear()  # frees the caches now, before a simpler search starts
                raise TooLarge
            self.allowance += MAX_WORK / 100

    def _placed(self, value: Floats, stack: int) -> Floats:
        return value[self.spare[stack], self._placements % value.shape[1]]

    def _shares(self, near: int, part: int, others: int) -> Iterator[int]:
        """The regions that a stack may take for itself, so that the others can still reach the remaining goals."""
        beside = reduce(int.__or__, (self.borders[w] for w in members(others)))
        for own in regions(self.borders, near, part):
            self._spend(0)
            if all(piece & beside or not piece & self.goals for piece in self._pieces(part ^ own)):
                yield own

    def _pieces(self, part: int) -> tuple[int, ...]:
        """The connected pieces of a part."""
        piece = reach(self.borders, part & -part, part)
        return (piece, *self._pieces(part ^ piece)) if part else ()

    def _moves(self, dice: int, keep: int, ahead: bool, behind: bool) -> tuple[Ints, Floats, Ints, Ints]:
        """By [survivors, option]: armies moved in, whether that is legal, and the spare armies ahead and behind.

        There is a choice only if both territories have more to take.
        """
        survivors = self._counts[:, None]
        fewest = np.maximum(np.minimum(survivors, dice), keep)
        moved = survivors if not behind else survivors.T if ahead else fewest
        legal = (fewest <= moved) & (moved <= survivors)
        return moved, legal[..., None].astype(float), np.maximum(moved - keep, 0), np.maximum(survivors - moved, 0)
