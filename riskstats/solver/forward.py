"""One battle: push probability from the start toward the endings.

Every decisive round lowers the total of armies, so states are settled one total (one diagonal) at a time.
In the *interior*, where both sides roll all their dice, every state has the same odds and a round is a short
convolution along the diagonal. Only what underflows is dropped, so the live band is about sqrt(n) wide and
tails keep their relative accuracy. The few states outside the interior are followed one by one.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _checks
from ..dice import decisive_odds
from ..outcome import Number, Outcome
from ..rules import MAX_DICE, Rules, as_rules, dice_rolled
from .blitz import check_blitz, reshaped

MAX_EXACT = 1_000
TINY = sys.float_info.min
LONGEST_LEAP = 4_096  # rounds; longer kernels gain little, and BLAS would start threads for each product

States = dict[int, dict[int, Number]]  # probability by total armies, then by attackers


class Band(NamedTuple):
    """Weights of neighboring states on one diagonal, the first of which has `low` attackers."""

    low: int
    weights: NDArray[Any]

    def convolved(self, kernel: "Band") -> "Band":
        return Band(self.low + kernel.low, np.convolve(self.weights, kernel.weights))

    def trimmed(self) -> "Band":
        live = np.flatnonzero(self.weights >= TINY)
        if not len(live):
            return Band(self.low, self.weights[:0])
        return Band(self.low + int(live[0]), self.weights[live[0] : live[-1] + 1])

    def plus(self, other: "Band") -> "Band":
        low = min(self.low, other.low)
        weights = np.zeros(max(b.low + len(b.weights) for b in (self, other)) - low, self.weights.dtype)
        for band in (self, other):
            weights[band.low - low : band.low - low + len(band.weights)] += band.weights
        return Band(low, weights)


def battle(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    retreat_at: int = 0,
    stop: _checks.Stop | None = None,
    exact: bool = False,
    balanced_blitz: bool = False,
) -> Outcome:
    """Solve a battle in which both sides roll all their dice.

    `attackers` are the armies that can fight, without the one that stays behind. With `retreat_at` the
    attacker stops before any round with that many armies or fewer, and with `stop` before any for which
    `stop(attackers left, defenders left)` is true. `exact=True` gives Fractions. `balanced_blitz` settles the
    battle as RISK: Global Domination did in 2021; the game has changed since.

    >>> battle(2, 1, exact=True).win
    Fraction(1955, 2592)
    """
    exact = _checks.flag("exact", exact)
    limit = (MAX_EXACT, " for exact fractions") if exact else (_checks.MAX_ARMIES, "")
    attackers, defenders = _checks.armies(attackers, defenders, *limit)
    retreat_at = _checks.whole("retreat_at", retreat_at, 0, None)
    rules = as_rules(rules)
    _checks.stop_rule(stop, attackers, defenders)
    blitz = check_blitz(balanced_blitz, exact=exact, retreat_at=retreat_at, stop=stop)
    if stop:
        weights = _follow(
            defaultdict(dict, {attackers + defenders: {attackers: Fraction(1) if exact else 1.0}}),
            rules,
            retreat_at,
            exact,
            stop,
        )
    else:
        weights = endings({attackers: 1}, defenders, rules, retreat_at, exact)
    if blitz:
        order = sorted(weights, key=lambda ending: ending[0] - ending[1])
        chances = reshaped(np.array([weights[ending] for ending in order]), np.array([d == 0 for _, d in order]))
        weights = dict(zip(order, chances.tolist()))
    return Outcome(attackers, defenders, rules, retreat_at, weights, stop=stop, balanced_blitz=blitz)


def endings(
    starts: Mapping[int, Number], defenders: int, rules: Rules, retreat_at: int = 0, exact: bool = False
) -> dict[tuple[int, int], Number]:
    """The probability of each (attackers left, defenders left), given that of each number of attackers."""
    return _follow(_cross_interior(starts, defenders, rules, retreat_at, exact), rules, retreat_at, exact)


def _cross_interior(starts: Mapping[int, Number], defenders: int, rules: Rules, retreat_at: int, exact: bool) -> States:
    """The states in which the battle first finds itself outside the interior."""
    dice = dice_rolled(rules, MAX_DICE, MAX_DICE)
    least = max(dice[0], retreat_at + 1), dice[1]
    odds = decisive_odds(rules)[dice]
    # Exact weights are integers, which share a denominator that gains a factor `base` every `step` armies.
    base, step = math.lcm(*(p.denominator for p in odds.values())), math.gcd(*map(sum, odds))
    dtype = object if exact else float
    kernels: dict[int, Band] = {}  # by the armies that a round costs in all
    for (lost, killed), p in odds.items():
        cost = lost + killed
        move = Band(-lost, np.array([int(p * base ** (cost // step)) if exact else p], dtype))
        kernels[cost] = kernels[cost].plus(move) if cost in kernels else move

    bands = {a + defenders: Band(a, np.array([p], dtype)) for a, p in starts.items()}
    top = max(bands)
    if len(bands) == len(kernels) == 1 and not exact:
        bands = dict([_leap(top, bands[top], step, kernels[step], least)])
    outside: States = defaultdict(dict)
    for total in range(max(bands), -1, -1):
        if total not in bands:
            continue
        low, weights = bands.pop(total)
        size = len(weights)
        first = min(max(least[0] - low, 0), size)
        last = min(max(total - least[1] - low + 1, first), size)
        for i in (*range(first), *range(last, size)):
            weight = weights.item(i)
            outside[total][low + i] = Fraction(weight, base ** ((top - total) // step)) if exact else weight
        band = Band(low + first, weights[first:last])
        # A look at every weight costs as much as a round, so it is done seldom, but then to every live diagonal.
        if total // step % 16 < max(kernels) // step:
            band = band.trimmed()
        for cost, kernel in kernels.items() if len(band.weights) else ():
            moved = band.convolved(kernel)
            bands[total - cost] = bands[total - cost].plus(moved) if total - cost in bands else moved
        if not bands:
            break
    return outside


def _leap(total: int, band: Band, cost: int, kernel: Band, least: tuple[int, int]) -> tuple[int, Band]:
    """Play many rounds in one convolution, for as long as the whole band lands in the interior.

    Armies only fall, so a battle that is in the interior after a leap was there all along.
    """
    leaps = [(cost, kernel)]
    while 2 * leaps[-1][0] <= min(total // 4, LONGEST_LEAP * cost):
        spent, longest = leaps[-1]
        leaps.append((2 * spent, longest.convolved(longest).trimmed()))
    for spent, leap in reversed(leaps):
        while True:
            moved = band.convolved(leap).trimmed()
            most_attackers = moved.low + len(moved.weights) - 1
            if moved.low < least[0] or total - spent - most_attackers < least[1]:
                break
            total, band = total - spent, moved
    return total, band


def _follow(
    states: States, rules: Rules, retreat_at: int, exact: bool, stop: _checks.Stop | None = None
) -> dict[tuple[int, int], Number]:
    """Follow states one by one until the battle ends."""
    attack, defense = rules.attacker.dice, rules.defender.dice
    moves = {
        (a, d): [
            (lost + killed, lost, p if exact else float(p))
            for (lost, killed), p in decisive_odds(rules)[dice_rolled(rules, a, d)].items()
        ]
        for a in range(1, attack + 1)
        for d in range(1, defense + 1)
    }
    ended = {}
    total = max(states)
    while states:
        for a, weight in states.pop(total, {}).items():
            d = total - a
            if not exact and weight < TINY:
                continue
            if a <= retreat_at or d == 0 or (stop and stop(a, d)):
                ended[a, d] = weight
                continue
            for cost, lost, p in moves[a if a < attack else attack, d if d < defense else defense]:
                after = states[total - cost]
                after[a - lost] = after.get(a - lost, 0) + weight * p
        total -= 1
    return ended
