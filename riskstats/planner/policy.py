"""The search's best choices under one placement, read off for whatever armies the dice leave."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..solver.backward import Floats, Ints
from .graph import Memory, remembered
from .search import NOISE, Search, Way
from .tasks import Task, Team

NEGLIGIBLE = 1e-8  # turns that are rarer are left out of the mean losses


class Attack(NamedTuple):
    """The next battle of a task, with its spare armies. A `relief` takes over from a stack that has failed."""

    task: Task
    armies: int
    target: int
    defenders: int
    relief: bool = False


class Sequel(NamedTuple):
    """What follows a battle: the armies that move in, and the next attack of each task."""

    moved: int
    attacks: tuple[Attack, ...]
    lost: bool = False  # the task can no longer be completed


class Endings(NamedTuple):
    """How an attack can end: each margin, its chance, and the chance to end so and then complete the task."""

    margins: Ints
    chances: Floats
    successes: Floats

    def quantile(self, q: float, weights: Floats) -> int:
        return int(self.margins[np.argmax(weights.cumsum() >= q * weights.sum())])


def best_row(chances: Floats, index: int) -> int:
    """The row that is largest at an index. Of equals, as when all are near 1, the one that is largest elsewhere."""
    equals = chances[:, index] >= chances[:, index].max() * (1 - NOISE)
    totals = chances.sum(axis=1).round(11)  # so that rounding noise does not choose
    return int(np.where(equals, totals, -1).argmax())


class Policy:
    """The choices of a search in one `column`, which is a placement."""

    def __init__(self, search: Search, column: int) -> None:
        self.search = search
        self.field = search.field
        self.column = column
        self.memory = Memory()

    def placed(self, chances: Floats) -> Floats:
        """Chances under this policy's placement. Those that do not depend on it have one column only."""
        return chances[..., self.column % chances.shape[-1]]

    @remembered
    def opening(self, team: Team) -> tuple[Attack, ...]:
        """The first attack of each task that a team begins with."""
        if not team.part & self.field.goals:
            return ()
        ways = list(self.search.ways_to_begin(self.search.divider.trimmed(team)))
        way = ways[best_row(np.array([way.chances for way in ways]), self.column)]
        (task,) = way.tasks
        own = self._start(task, self._spare(task.source))
        return own + self.opening(way.rest) if way.rest else own

    def _spare(self, stack: int) -> int:
        return int(self.search.spare[stack][self.column])

    def _start(self, task: Task, armies: int) -> tuple[Attack, ...]:
        if not task.part & self.field.goals:
            return ()
        target = self.search.targets(task)[best_row(self._attacks(task), armies)]
        return (Attack(task, armies, target, self.field.defenders[target]),)

    @remembered
    def _attacks(self, task: Task) -> Floats:
        attacks = [self.search.attack(task, target) for target in self.search.targets(task)]
        return np.array([self.placed(chances) for chances in attacks])

    @remembered
    def outcomes(self, task: Task, target: int) -> Floats:
        """The chance to complete the task after each ending of an attack."""
        outcomes = self.placed(self.search.outcomes(task, target))
        margins = self.field.defenders[target] + len(self.search.battles.armies)
        return np.pad(outcomes, (margins - len(outcomes), 0))

    def endings(self, attack: Attack) -> Endings:
        if attack.relief:
            chances = self.search.battles.endings(attack.target, attack.armies, attack.defenders)
        else:
            chances = self.search.battles.first_attack(attack.target)[attack.armies]
        margins = np.arange(len(chances)) - self.field.defenders[attack.target]
        return Endings(margins, chances, chances * self.outcomes(attack.task, attack.target))

    def win(self, attacks: Sequence[Attack]) -> float:
        """The chance to complete all these tasks."""
        each = [self.endings(attack).successes.sum() for attack in attacks]
        return min(float(math.prod(each)), 1.0)

    def by_armies(self, attack: Attack) -> Floats:
        """The chance to complete a task with each number of armies up to its own."""
        if not attack.relief:
            return self._attacks(attack.task).max(axis=0)[: attack.armies + 1]
        chances = self.search.battles.endings(attack.target, np.arange(attack.armies + 1), attack.defenders)
        return chances @ self.outcomes(attack.task, attack.target)

    def sequel(self, attack: Attack, margin: int) -> Sequel:
        ending = self.field.defenders[attack.target] + margin
        if not self.outcomes(attack.task, attack.target)[ending]:
            return Sequel(max(margin, 0), (), lost=True)
        if margin < 0:
            return self._after_failure(attack.task, attack.target, -margin)
        return self._after_conquest(self.search.divider.remainder(attack.task, attack.target), attack.target, margin)

    @remembered
    def _after_failure(self, task: Task, target: int, defenders: int) -> Sequel:
        reliefs = self.search.divider.reliefs(task, target)
        chances = np.array([self.placed(self.search.relief(relief, target)) for relief in reliefs])
        killed = self.field.defenders[target] - defenders
        relief = reliefs[best_row(chances, killed)]
        attack = Attack(relief, self._spare(relief.source), target, defenders, relief=True)
        return Sequel(0, (attack,))

    @remembered
    def _after_conquest(self, remainder: Task, taken: int, survivors: int) -> Sequel:
        ways, chances = self._ways_to_go_on(remainder, taken)
        way = ways[best_row(chances, survivors)]
        if way.rest:
            own = self._after_conquest(way.tasks[0], taken, survivors)
            return Sequel(own.moved, own.attacks + self.opening(way.rest))
        ahead, behind = way.tasks
        moved = int(self._moved(ahead, behind)[survivors])
        there = self._start(ahead, moved - self.field.keep[taken])
        here = self._start(behind, survivors - moved)
        return Sequel(moved, there + here)

    @remembered
    def _ways_to_go_on(self, remainder: Task, taken: int) -> tuple[list[Way], Floats]:
        ways = list(self.search.ways_to_go_on(remainder, taken))
        return ways, np.array([self.placed(way.chances) for way in ways])

    @remembered
    def _moved(self, ahead: Task, behind: Task) -> Ints:
        """The best number to move in, by survivors. Of equally good ones, the middle one."""
        chances = self.placed(self.search.divisions(ahead, behind))
        highest = chances.max(axis=1, keepdims=True)
        equals_so_far = np.cumsum(chances >= highest * (1 - NOISE), axis=1)
        half = equals_so_far[:, -1:] // 2
        middle = np.argmax(equals_so_far > half, axis=1)
        moved = np.broadcast_to(self.search.moves(ahead, behind).moved, chances.shape)
        return moved[np.arange(len(moved)), middle]

    def losses(self, attacks: Sequence[Attack]) -> float:
        """The mean of the armies lost, if all these tasks are completed.

        It sums over every attack that may come, weighted by the chance that it does in a turn that succeeds.
        """
        mean = 0.0
        weights = dict.fromkeys(attacks, 1.0)
        while weights:
            later: dict[Attack, float] = defaultdict(float)
            for attack, weight in weights.items():
                endings = self.endings(attack)
                shares = weight * endings.successes / endings.successes.sum()
                mean += float(shares @ (attack.armies - endings.margins.clip(min=0)))
                likely = shares > NEGLIGIBLE
                for margin, share in zip(endings.margins[likely].tolist(), shares[likely].tolist()):
                    for following in self.sequel(attack, margin).attacks:
                        later[following] += share
            weights = later
        return mean
