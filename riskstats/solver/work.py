"""How long a battle would take to solve, so that one that takes minutes can be refused at once.

The constants are seconds on an AMD EPYC core, and lean low: a battle near the limit is rather accepted.
"""

import math

from ..dice import Odds, odds_at
from ..inputs.checks import BeyondLimit
from ..rules import Rules, dice_rolled

MAX_SECONDS = 30


def check_work(attackers: int, defenders: int, rules: Rules, retreat_at: int, exact: bool, one_by_one: bool) -> None:
    """Refuse a battle whose estimate is over the limit. States are followed `one_by_one` if each may be a stop."""
    at_stake = max(attackers - retreat_at, 0)
    if at_stake * defenders < 1_000:
        return
    if exact:
        seconds = _exact_seconds(at_stake, defenders, rules, one_by_one)
        advice = "Use fewer armies, or no exact fractions"
    else:
        seconds = _float_seconds(at_stake, defenders, rules)
        advice = "Use fewer armies"
    if seconds > MAX_SECONDS:
        raise BeyondLimit(
            f"{attackers:,} v {defenders:,} under {rules} would take some {math.ceil(seconds):,} seconds; the limit on "
            f"estimated work is {MAX_SECONDS}. {advice}"
        )


def _float_seconds(attackers: int, defenders: int, rules: Rules) -> float:
    """Only if a round's cost varies is the work large: then each total of armies is a step, with a band to move."""
    odds = odds_at(rules)
    costs = {lost + killed for lost, killed in odds}
    if len(costs) == 1:
        return 0
    attacker_pace = sum(p * lost for (lost, _), p in odds.items())
    defender_pace = sum(p * killed for (_, killed), p in odds.items())
    rounds = 1 / max(attacker_pace / attackers, defender_pace / defenders)
    steps = rounds * (attacker_pace + defender_pace)
    return 2.2e-8 * len(odds) * float(steps) ** 1.5


def _exact_seconds(attackers: int, defenders: int, rules: Rules, one_by_one: bool) -> float:
    """In the interior whole numbers are added. Along its edges fractions are, at the square of their digits."""
    attack, defense = dice_rolled(rules)
    moves, bits = _growth([odds_at(rules, attackers, defenders)])
    interior = attackers * defenders * moves * (attackers + defenders) * bits

    def edge(length: int, width: int, lines: list[Odds]) -> float:
        edge_moves, edge_bits = _growth(lines)
        return length * edge_moves * (length * edge_bits + width * bits) ** 2

    few_defenders = [odds_at(rules, attackers, d) for d in range(1, min(defenders, defense) + 1)]
    few_attackers = [odds_at(rules, a, defenders) for a in range(1, min(attackers, attack) + 1)]
    edges = edge(attackers, defenders, few_defenders) + edge(defenders, attackers, few_attackers)
    per_bit = 2.5e-9 if one_by_one else 7e-11
    return per_bit * interior + 2.2e-13 * edges


def _growth(lines: list[Odds]) -> tuple[float, float]:
    """The moves of these odds, and the bits that they add to a denominator, for each army that falls."""
    unit = math.gcd(*map(sum, lines[-1]))
    denominator = math.lcm(*(p.denominator for odds in lines for p in odds.values()))
    return sum(map(len, lines)) / unit, math.log2(denominator) / unit
