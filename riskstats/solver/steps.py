"""Across the interior, one total of armies at a time. This serves all rules, and exact fractions too.

The states with one total form a band, by their attackers. All have the same odds, so a round convolves that
band with the attacker's losses. Only what underflows is dropped, which leaves a band about sqrt(n) wide.

Fractions are slow to add. So exact weights are integers, over a denominator that each band shares.
"""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from ..dice import odds_at
from ..outcome import Number, States
from ..outputs.progress import watched
from ..rules import Rules
from .band import Band, add_to


def step_across(
    starts: Mapping[int, Number], defenders: int, rules: Rules, least_attackers: int, least_defenders: int, exact: bool
) -> States:
    """The states in which the battle first has fewer than the least armies on a side.

    `starts` has a chance for each number of attackers. With `exact` there is only one, which is certain.
    """
    assert not exact or list(starts.values()) == [1]
    kernels: dict[int, Band] = {}  # the change in attackers, by the armies that a round costs in all
    for (lost, killed), p in odds_at(rules).items():
        cost = lost + killed
        weight = p * _denominator(rules, cost) if exact else p  # whole; a band's denominator grows by this factor
        add_to(kernels, cost, _single(-lost, weight, exact))

    bands = {a + defenders: _single(a, p, exact) for a, p in starts.items()}  # by total
    first_total = max(bands)
    outside: States = {}
    for total in watched(range(first_total, -1, -1), "solving"):
        if not bands:
            break
        if total not in bands:
            continue
        band = bands.pop(total).trimmed()
        inside = band.between(least_attackers, total - least_defenders)
        few_attackers = range(band.low, inside.low)
        few_defenders = range(inside.high + 1, band.high + 1)
        for a in (*few_attackers, *few_defenders):
            chance = band.weights.item(a - band.low)
            if exact:
                chance = Fraction(chance, _denominator(rules, fallen=first_total - total))
            outside[a, total - a] = chance
        if inside.weights.size:
            for cost, kernel in kernels.items():
                add_to(bands, total - cost, inside.convolved(kernel))
    return outside


def _denominator(rules: Rules, fallen: int) -> int:
    """A common denominator of the chances of all states in which so many armies have fallen."""
    odds = odds_at(rules)
    per_round = math.lcm(*(p.denominator for p in odds.values()))
    unit = math.gcd(*map(sum, odds))  # every round costs a multiple of this
    return per_round ** (fallen // unit)


def _single(armies: int, weight: Number, exact: bool) -> Band:
    weights = np.array([int(weight)], object) if exact else np.array([weight], float)
    return Band(armies, weights)
