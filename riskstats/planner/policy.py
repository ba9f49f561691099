"""The search's best choices under one placement, read off for whatever armies the dice leave."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..solver.backward import Floats, Ints
from .graph import Memory, remembered
from .search import NOISE, Search
from .tasks import Task

NEGLIGIBLE = 1e-8  # turns that are rarer are left out of the mean losses

T = TypeVar("T")
Array = TypeVar("Array", Floats, Ints)


class Attack(NamedTuple):
    """The next battle of a task."""

    task: Task
    target: int
    stop: int  # it is broken off at so many defenders or fewer
    killed: int  # the defenders that the task's dent has lost
    armies: int  # spare ones
    defenders: int


class Sequel(NamedTuple):
    """What follows a battle: the armies that move in, and the next attack of each task."""

    moved: int
    attacks: tuple[Attack, ...]
    lost: bool = False  # the task can no longer be completed


class Endings(NamedTuple):
    """How an attack can end, by ending."""

    margins: Ints
    survivors: Floats
    chances: Floats
    successes: Floats  # the chance to end so, and then to complete the task

    def quantile(self, q: float, weights: Floats) -> int:
        return int(self.margins[np.argmax(weights.cumsum() >= q * weights.sum())])


def best_of(options: list[T], chance: Callable[[T, int], float], armies: int) -> T:
    """The likeliest option. Of equals, as when all are nearly certain, the one that does best with fewer armies."""
    while len(options) > 1 and armies:
        chances = [chance(option, armies) for option in options]
        enough = max(chances) * (1 - NOISE)
        options = [option for option, each in zip(options, chances) if each >= enough]
        armies = armies * 3 // 4
    return options[0]


class Policy:
    """The choices of a search in one `column`, which is a placement."""

    def __init__(self, search: Search, column: int) -> None:
        self.search = search
        self.field = search.field
        self.battles = search.battles
        self.column = column
        self.memory = Memory()

    def _at(self, chances: Array, killed: int) -> Array:
        """Chances under this placement, and with so many killed in the dent."""
        return chances[..., killed % chances.shape[-2], self.column % chances.shape[-1]]

    # The chances of an attack

    @remembered
    def _outcomes(self, task: Task, target: int) -> Floats:
        outcomes = self.search.outcomes(task, target)
        return outcomes[..., [self.column % outcomes.shape[-1]]]

    @remembered
    def _chances(self, target: int, stop: int, armies: int, defenders: int) -> Floats:
        return self.battles.endings(target, stop, armies, defenders)

    def outcomes(self, attack: Attack) -> Floats:
        """The chance to complete the task after each ending."""
        return self._at(self._outcomes(attack.task, attack.target), attack.killed)

    def endings(self, attack: Attack) -> Endings:
        chances = self._chances(attack.target, attack.stop, attack.armies, attack.defenders)
        survivors = self.battles.survivors(attack.target, attack.stop, attack.armies, attack.defenders)
        margins = np.arange(len(chances)) - self.field.defenders[attack.target]
        return Endings(margins, survivors, chances, chances * self.outcomes(attack))

    def chance(self, attack: Attack, armies: int) -> float:
        """The chance to complete the task, if the attack is made with these armies."""
        return float(self._chances(attack.target, attack.stop, armies, attack.defenders) @ self.outcomes(attack))

    def win(self, attacks: Sequence[Attack]) -> float:
        """The chance to complete all these tasks."""
        return min(math.prod(self.chance(attack, attack.armies) for attack in attacks), 1.0)

    # The choices

    def options(self, task: Task, killed: int, armies: int) -> list[Attack]:
        """Every attack that a task may begin with."""
        attacks = []
        for target in self.search.targets(task):
            defenders = self.field.defenders[target] - (killed if task.dent == 1 << target else 0)
            for stop in self.battles.stops(target, self.search.may_stop(task, target)):
                attacks.append(Attack(task, target, stop, killed, armies, defenders))
        return attacks

    def _best_attack(self, task: Task, killed: int, armies: int) -> Attack:
        """An attack is broken off only if that is better."""
        options = self.options(task, killed if task.dent else 0, armies)
        best = best_of(options, self.chance, armies)
        whole = best_of([attack for attack in options if not attack.stop], self.chance, armies)
        return whole if self.win([whole]) >= self.win([best]) * (1 - NOISE) else best

    @remembered
    def hand_over(self, task: Task | None, killed: int) -> tuple[Attack, ...]:
        """The first attack of each group of a task's reserves."""
        if not task or not task.part:
            return ()
        ways = self.search.divider.groups(task)
        if len(ways[0]) > 1:
            groups = max(ways, key=lambda way: float(self._at(self.search.together(way), killed)))
            return tuple(attack for group in groups for attack in self.hand_over(group, killed))
        _, leaders = self.search.leaders(task)
        stack = int(self._at(leaders, killed))
        armies = int(self.search.spare[stack][self.column])
        return (self._best_attack(self.search.led_by(task, stack), killed, armies),)

    @remembered
    def _go_on(self, task: Task, killed: int, armies: int) -> tuple[Attack, ...]:
        """The moving stack's next attack, or the reserves' if it does better to stop."""
        if armies and self.search.targets(task):
            attack = self._best_attack(task, killed, armies)
            if self.win([attack]) >= self._at(self.search.stopping(task), killed)[armies] * (1 - NOISE):
                return (attack,)
        if task.payers >> task.source & 1 and armies >= self.field.owed:
            task = task._replace(payers=0)
        return self.hand_over(self.search.relief(task, task.dent), killed)

    def sequel(self, attack: Attack, margin: int) -> Sequel:
        ending = self.field.defenders[attack.target] + margin
        if not self.outcomes(attack)[ending]:
            return Sequel(max(margin, 0), (), lost=True)
        if margin > 0:
            return self._after_conquest(attack.task, attack.target, attack.killed, margin)
        new, old = self.search.reliefs(attack.task, attack.target)
        if self._at(self.search.hand_over(new), ending) >= self._at(self.search.hand_over(old), attack.killed):
            return Sequel(0, self.hand_over(new, ending))
        return Sequel(0, self.hand_over(old, attack.killed))

    @remembered
    def _after_conquest(self, task: Task, taken: int, killed: int, survivors: int) -> Sequel:
        forks = self._forks(task, taken, killed)
        ahead, behind, _, moves = best_of(forks, lambda fork, armies: fork[2][armies], survivors)
        moved = int(moves[survivors])
        there = self._go_on(ahead, killed, moved - self.field.keep[taken])
        here = self._go_on(behind, killed, survivors - moved)
        return Sequel(moved, there + here)

    @remembered
    def _forks(self, task: Task, taken: int, killed: int) -> list[tuple[Task, Task, Floats, Ints]]:
        """Each way to go on, and by survivors its chance and how many move in. Of equal numbers, the middle one."""
        forks = []
        for ahead, behind in self.search.forks(task, taken):
            moves = self.search.moves(ahead, behind)
            there = self._at(self.search.chances(ahead), killed)
            here = self._at(self.search.chances(behind), killed)
            chances = here[moves.behind] * moves.legal * there[moves.ahead]
            highest = chances.max(axis=0)
            equals_so_far = np.cumsum(chances >= highest * (1 - NOISE), axis=0)
            middle = np.argmax(equals_so_far > equals_so_far[-1] // 2, axis=0)
            moved = np.broadcast_to(moves.moved, chances.shape)[middle, self.battles.armies]
            forks.append((ahead, behind, highest, moved))
        return forks

    def losses(self, attacks: Sequence[Attack]) -> float:
        """The mean of the armies lost, if all these tasks are completed.

        It sums over every attack that may come, weighted by the chance that it does in a turn that succeeds.
        """
        mean = 0.0
        weights = dict.fromkeys(attacks, 1.0)
        while weights:
            alike: dict[Attack, Floats] = {}  # what follows an ending does not depend on the armies at the start
            for attack, weight in weights.items():
                _, survivors, _, successes = self.endings(attack)
                shares = weight * successes / successes.sum()
                mean += float(shares @ (attack.armies - survivors))
                kind = attack._replace(armies=0, defenders=0)
                alike[kind] = alike.get(kind, 0) + shares
            weights = defaultdict(float)
            for kind, shares in alike.items():
                for ending in np.flatnonzero(shares > NEGLIGIBLE).tolist():
                    for attack in self.sequel(kind, ending - self.field.defenders[kind.target]).attacks:
                        weights[attack] += shares[ending]
        return mean
