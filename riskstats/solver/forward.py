"""One battle: push probability from the start toward the endings.

Every decisive round lowers the total of armies, so states are settled one total (one diagonal) at a time.
In the *interior*, where both sides roll all their dice, every state has the same odds and a round is a short
convolution along the diagonal. Only what underflows is dropped, so the live band is about sqrt(n) wide.
The few states outside the interior are followed one by one. `leaps` is a quicker way for most long battles.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..dice import decisive_odds, odds_at
from ..inputs import checks
from ..outcome import Number, Outcome
from ..outputs.progress import watched
from ..rules import Rules, as_rules, dice_rolled
from .band import TINY, Band
from .blitz import check_blitz, reshaped
from .leaps import can_leap, cross_side
from .work import check_work

MAX_EXACT = 1_000
MIN_LEAP = 40  # armies a side in the interior, below which leaps do not pay
FEW_STATES = 150  # are followed more quickly one by one than in arrays

States = dict[int, dict[int, Number]]  # probability by total armies, then by attackers


def battle(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    retreat_at: int = 0,
    stop: checks.Stop | None = None,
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
    exact = checks.flag("exact", exact)
    limit = (MAX_EXACT, " for exact fractions") if exact else (checks.MAX_ARMIES, "")
    attackers, defenders = checks.armies(attackers, defenders, *limit)
    retreat_at = checks.whole("retreat_at", retreat_at, 0, None)
    rules = as_rules(rules)
    checks.stop_rule(stop, attackers, defenders)
    blitz = check_blitz(balanced_blitz, exact=exact, retreat_at=retreat_at, stop=stop)
    check_work(attackers, defenders, rules, retreat_at, exact, one_by_one=bool(stop))
    weights = endings({attackers: Fraction(1) if exact else 1.0}, defenders, rules, retreat_at, exact, stop)
    if blitz:
        order = sorted(weights, key=lambda ending: ending[0] - ending[1])
        chances = reshaped(np.array([weights[ending] for ending in order]), np.array([d == 0 for _, d in order]))
        weights = dict(zip(order, chances.tolist()))
    return Outcome(attackers, defenders, rules, retreat_at, weights, stop=stop, balanced_blitz=blitz)


def endings(
    starts: Mapping[int, Number],
    defenders: int,
    rules: Rules,
    retreat_at: int = 0,
    exact: bool = False,
    stop: checks.Stop | None = None,
) -> dict[tuple[int, int], Number]:
    """The probability of each (attackers left, defenders left), given that of each number of attackers."""
    dice, attackers = dice_rolled(rules), max(starts)
    least = max(dice[0], retreat_at + 1), dice[1]
    ended: dict[tuple[int, int], Number] = {}
    states: States = defaultdict(dict)
    if stop or (attackers * defenders <= FEW_STATES and not exact):
        states.update({a + defenders: {a: p} for a, p in starts.items()})
    elif (
        list(starts.values()) == [1]
        and not exact
        and min(attackers - least[0], defenders - least[1]) >= MIN_LEAP
        and can_leap(rules)
    ):
        for side in (0, 1):
            along, corner = cross_side(side, (attackers, defenders), least, rules, retreat_at)
            ended |= along
            for (a, d), p in corner.items():
                states[a + d][a] = states[a + d].get(a, 0) + p
    else:
        states = _cross_interior(starts, defenders, rules, least, exact)
    ended |= _follow(states, rules, retreat_at, exact, stop)
    return ended


def _cross_interior(
    starts: Mapping[int, Number], defenders: int, rules: Rules, least: tuple[int, int], exact: bool
) -> States:
    """The states in which the battle first has fewer than the `least` armies of the interior on a side."""
    odds = odds_at(rules)
    # Exact weights are integers, which share a denominator that gains a factor `base` every `step` armies.
    base, step = math.lcm(*(p.denominator for p in odds.values())), math.gcd(*map(sum, odds))
    dtype = object if exact else float
    kernels: dict[int, Band] = {}  # by the armies that a round costs in all
    for (lost, killed), p in odds.items():
        cost = lost + killed
        move = Band(-lost, np.array([int(p * base ** (cost // step)) if exact else p], dtype))
        kernels[cost] = kernels[cost].plus(move) if cost in kernels else move

    bands = {a + defenders: Band(a, np.array([int(p) if exact else p], dtype)) for a, p in starts.items()}
    top = max(bands)
    outside: States = defaultdict(dict)
    for total in watched(range(top, -1, -1), "solving"):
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


def _follow(
    states: States, rules: Rules, retreat_at: int, exact: bool, stop: checks.Stop | None
) -> dict[tuple[int, int], Number]:
    """Follow states one by one until the battle ends."""
    attack, defense = rules.attacker.dice, rules.defender.dice
    moves, ended = _moves(rules, exact), {}
    for total in watched(range(max(states, default=0), -1, -1), "finishing the battle"):
        if not states:
            break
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
    return ended


@lru_cache(maxsize=64)
def _moves(rules: Rules, exact: bool) -> dict[tuple[int, int], list[tuple[int, int, Number]]]:
    """For each side's armies up to its dice: what a round may cost in all, the attacker's part, and the chance."""
    return {
        armies: [(lost + killed, lost, p if exact else float(p)) for (lost, killed), p in odds.items()]
        for armies, odds in decisive_odds(rules).items()
    }
