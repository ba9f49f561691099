"""The best way to spread defenders along a path.

A territory acts on the distribution of marching attackers as a matrix. So every way to fill the front half
of the path is a row vector, every way to fill the back half is a column vector, and matrix products score
all their combinations, a block at a time. Nothing is skipped: the optimum is the true one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import comb

import numpy as np

from ..inputs import checks
from ..outputs.progress import watched
from ..outputs.words import html_summary
from ..rules import Rules
from ..solver.backward import Floats, Ints, Sweep
from .paths import Campaign, PathRules, campaign, check_path_rules, marching_on

MAX_ARMIES = 200
MAX_TERRITORIES = 20
MAX_SPLITS = 100_000_000
MOST_KEPT = 1_000_000  # numbers in a block; more are made again when they are needed, and not held in memory

Block = tuple[Floats, Ints]  # a vector for each split, and that split's spare armies by territory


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
    territories = checks.whole("territories", territories, 1, MAX_TERRITORIES)
    armies = checks.whole("armies", armies, territories, MAX_ARMIES, " (at least one for each territory)")
    attackers = checks.whole("attackers", attackers, 0, MAX_ARMIES, " in best_garrison")
    each = check_path_rules(rules, territories)
    if (splits := comb(armies - 1, territories - 1)) > MAX_SPLITS:
        raise ValueError(
            f"{armies} armies on {territories} territories can be split in {splits:,} ways; the limit is {MAX_SPLITS:,}"
        )
    spare = armies - territories
    passed = {local: _marching(_survivors(attackers, spare + 1, local)) for local in set(each[:-1])}
    steps = [passed[local] for local in each[:-1]] + [_survivors(attackers, spare + 1, each[-1])]
    start, won = np.eye(attackers + 1)[attackers], (np.arange(attackers + 1) > 0).astype(float)
    attack = campaign(attackers, _search(steps, start, won, spare), rules=each)
    if attack.win > 0.999:  # splits now differ in digits that only the chance to hold keeps
        attack = campaign(attackers, _search(steps, start, won - 1, spare), rules=each)
    return Garrison(attack)


def _survivors(attackers: int, defenders: int, rules: Rules) -> Floats:
    """The chance of each number of survivors, as [defenders - 1, attackers, attackers left]."""
    left = np.eye(attackers + 1)
    sweep = Sweep(attackers, defenders, rules, won=left, lost=left[0])
    return np.ascontiguousarray(sweep.average()[:, 1:].swapaxes(0, 1))


def _marching(survivors: Floats) -> Floats:
    """The same chances by the attackers of the next territory."""
    marching = np.zeros_like(survivors)
    for left in range(survivors.shape[2]):
        marching[..., marching_on(left)] += survivors[..., left]
    return marching


def _half(steps: Sequence[Floats], vector: Floats) -> Callable[[int], Iterable[Block]]:
    """A function from spare armies to every way to place them on these territories."""

    def blocks(territories: int, spare: int) -> Iterable[Block]:
        if territories == 0:
            return [] if spare else [(vector[None], np.zeros((1, 0), np.int64))]
        few = comb(spare + territories - 1, spare) * len(vector) <= MOST_KEPT
        return [kept(territories, spare)] if few else extended(territories, spare)

    def extended(territories: int, spare: int) -> Iterator[Block]:
        for here in range(spare + 1):
            for vectors, splits in blocks(territories - 1, spare - here):
                yield vectors @ steps[territories - 1][here], np.column_stack([splits, np.full(len(splits), here)])

    @cache
    def kept(territories: int, spare: int) -> Block:
        vectors, splits = zip(*extended(territories, spare))
        return np.vstack(vectors), np.vstack(splits)

    return partial(blocks, len(steps))


def _search(steps: list[Floats], start: Floats, payoff: Floats, spare: int) -> list[int]:
    """The split with the least expected payoff. Among equals, the order of the blocks does not decide."""
    middle = len(steps) // 2
    front = _half(steps[:middle], start)
    back = _half([step.swapaxes(1, 2) for step in reversed(steps[middle:])], payoff)
    candidates = []
    for used in watched(range(spare + 1), "trying garrisons"):
        for rows, firsts in front(used):
            for columns, lasts in back(spare - used):
                values = rows @ columns.T
                i, j = np.unravel_index(values.argmin(), values.shape)
                candidates.append((values[i, j], used, firsts[i, ::-1].tolist(), lasts[j, ::-1].tolist()))
    *_, first, last = min(candidates)
    return [extra + 1 for extra in first[::-1] + last]
