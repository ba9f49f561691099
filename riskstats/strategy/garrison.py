"""The best way to spread defenders along a path.

A territory acts on the distribution of marching attackers as a matrix. So every way to fill the front half
of the path is a row vector, every way to fill the back half is a column vector, and matrix products score
all their combinations. Nothing is skipped: the optimum is the true one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import comb

import numpy as np

from .. import _checks
from .._words import html_summary
from ..rules import Rules
from ..solver.backward import Floats, Ints, Sweep
from .paths import Campaign, PathRules, campaign, check_path_rules

MAX_ARMIES = 200
MAX_TERRITORIES = 20
MAX_SPLITS = 100_000_000

Half = tuple[Floats, Ints]  # a vector for each split, and that split's spare armies by territory


@dataclass(frozen=True, repr=False)
class Garrison:
    """The best defense of a path."""

    _attack: Campaign

    @property
    def armies(self) -> tuple[int, ...]:
        """The defenders of each territory, in path order."""
        return self._attack.defenders

    @property
    def win(self) -> float:
        """The attacker's chance to take the whole path."""
        return self._attack.win

    def shown(self, *, against: float | None = 0.5) -> str:
        """`win` as text for a person. See `Outcome.shown`."""
        return self._attack.shown(against=against)

    def __repr__(self) -> str:
        return f"<Garrison {self.armies}: the attacker wins {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {"best garrison": ", ".join(map(str, self.armies))}
        rows["the attacker takes all"] = self.shown()
        return html_summary(self._attack.title(), rows)


def best_garrison(armies: int, *, territories: int, attackers: int, rules: PathRules = "classic") -> Garrison:
    """Spread armies, at least one to a territory, so that the attacker is least likely to take them all.

    >>> best_garrison(20, territories=4, attackers=20).armies
    (2, 2, 2, 14)
    """
    territories = _checks.whole("territories", territories, 1, MAX_TERRITORIES)
    armies = _checks.whole("armies", armies, territories, MAX_ARMIES, " (at least one for each territory)")
    attackers = _checks.whole("attackers", attackers, 0, MAX_ARMIES, " in best_garrison")
    each = check_path_rules(rules, territories)
    if (splits := comb(armies - 1, territories - 1)) > MAX_SPLITS:
        raise ValueError(
            f"{armies} armies on {territories} territories can be split in {splits:,} ways; the limit is {MAX_SPLITS:,}"
        )
    spare = armies - territories
    battles = {local: _survivors(attackers, spare + 1, local) for local in set(each)}
    steps = [_leave_one(battles[local]) for local in each[:-1]] + [battles[each[-1]]]
    start, won = np.eye(attackers + 1)[attackers], (np.arange(attackers + 1) > 0).astype(float)
    attack = campaign(attackers, _search(steps, start, won, spare), rules=each)
    if attack.win > 0.999:  # splits now differ in digits that only the chance to hold keeps
        attack = campaign(attackers, _search(steps, start, won - 1, spare), rules=each)
    return Garrison(attack)


def _survivors(attackers: int, defenders: int, rules: Rules) -> Floats:
    """The chance of each number of survivors, as [defenders - 1, attackers, attackers left]."""
    sweep = Sweep(attackers, defenders, attackers + 1, rules)
    sweep.table[:, 0] = np.eye(attackers + 1)
    sweep.table[0, :, 0] = 1
    return np.ascontiguousarray(sweep.average()[:, 1:].swapaxes(0, 1))


def _leave_one(survivors: Floats) -> Floats:
    marching = np.zeros_like(survivors)
    marching[..., :-1] = survivors[..., 1:]
    marching[..., 0] += survivors[..., 0]
    return marching


def _half(steps: Sequence[Floats], vector: Floats) -> Callable[[int], Half]:
    """A function from spare armies to every way to place them on these territories."""

    def none(spare: int) -> Half:
        ways = 0 if spare else 1
        return vector[None][:ways], np.zeros((ways, 0), np.int64)

    def extend(before: Callable[[int], Half], step: Floats, spare: int) -> Half:
        parts = [before(spare - here) for here in range(spare + 1)]
        vectors = np.vstack([earlier @ step[here] for here, (earlier, _) in enumerate(parts)])
        heres = np.repeat(np.arange(spare + 1), [len(earlier) for earlier, _ in parts])
        return vectors, np.column_stack([np.vstack([splits for _, splits in parts]), heres])

    half: Callable[[int], Half] = none
    for step in steps:
        half = partial(extend, cache(half), step)
    return half


def _search(steps: list[Floats], start: Floats, payoff: Floats, spare: int) -> list[int]:
    """The split with the least expected payoff."""
    middle = len(steps) // 2
    front = _half(steps[:middle], start)
    back = _half([step.swapaxes(1, 2) for step in reversed(steps[middle:])], payoff)
    least, best = np.inf, []
    for used in range(spare + 1):
        (rows, firsts), (columns, lasts) = front(used), back(spare - used)
        if (values := rows @ columns.T).size:
            i, j = np.unravel_index(values.argmin(), values.shape)
            if values[i, j] < least:
                least, best = values[i, j], [*firsts[i], *lasts[j][::-1]]
    return [int(extra) + 1 for extra in best]
