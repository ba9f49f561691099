"""How long a battle would take to solve, so that one that takes minutes can be refused at once.

The constants are seconds on the benchmarks' machine, and lean low: a battle near the limit is rather accepted.
"""

import math
from functools import lru_cache

from ..dice import odds_at
from ..inputs.checks import BeyondLimit
from ..rules import Rules, dice_rolled

MAX_SECONDS = 30


def check_work(attackers: int, defenders: int, rules: Rules, retreat_at: int, exact: bool, one_by_one: bool) -> None:
    """Refuse a battle whose estimate is over the limit. States are followed `one_by_one` if each may be a stop."""
    spent = max(attackers - retreat_at, 0)
    if spent * defenders < 1_000:
        return
    seconds = _exact_seconds(spent, defenders, rules, one_by_one) if exact else _float_seconds(spent, defenders, rules)
    if seconds > MAX_SECONDS:
        raise BeyondLimit(
            f"{attackers:,} v {defenders:,} under {rules} would take some {math.ceil(seconds):,} seconds; the limit on "
            f"estimated work is {MAX_SECONDS}. Use fewer armies{', or no exact fractions' * exact}"
        )


def _float_seconds(attackers: int, defenders: int, rules: Rules) -> float:
    """Only if a round's cost varies is the work large: then each total of armies is a step, with a band to move."""
    odds = odds_at(rules)
    if len(set(map(sum, odds))) == 1:
        return 0
    pace = [float(sum(p * losses[side] for losses, p in odds.items())) for side in (0, 1)]
    steps = sum(pace) * min(armies / lost for armies, lost in zip((attackers, defenders), pace) if lost)
    return 2.2e-8 * len(odds) * steps**1.5


def _exact_seconds(attackers: int, defenders: int, rules: Rules, one_by_one: bool) -> float:
    """In the interior whole numbers are added. Along its edges fractions are, at the square of their digits."""
    attack, defense = dice_rolled(rules)
    most = min(attackers, attack), min(defenders, defense)
    moves, bits = _size(rules, (most,))
    inside = attackers * defenders * moves * (attackers + defenders) * bits
    edges = 0.0
    for armies, strip in (
        (attackers, tuple((most[0], d) for d in range(1, most[1] + 1))),
        (defenders, tuple((a, most[1]) for a in range(1, most[0] + 1))),
    ):
        strip_moves, strip_bits = _size(rules, strip)
        edges += armies * strip_moves * (armies * strip_bits + (attackers + defenders - armies) * bits) ** 2
    return (2.5e-9 if one_by_one else 7e-11) * inside + 2.2e-13 * edges


@lru_cache(maxsize=256)
def _size(rules: Rules, states: tuple[tuple[int, int], ...]) -> tuple[float, float]:
    """The moves from these states, and the bits that their odds add to a denominator, for each army that falls."""
    each = [odds_at(rules, *state) for state in states]
    step = math.gcd(*map(sum, each[-1]))
    denominator = math.lcm(*(p.denominator for odds in each for p in odds.values()))
    return sum(map(len, each)) / step, math.log2(denominator) / step
