"""The bottom-up recursion under the classic rules, written as one would on paper."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..dice import round_odds
from ..inputs import checks

MAX_ARMIES = 1_000


class Expectation(NamedTuple):
    value: Any
    operations: int  # terms summed


def expectation(attackers: int, defenders: int, payoff: Callable[[int], Any]) -> Expectation:
    """The expected `payoff(attackers left)`. A payoff may be a number or an array of them."""
    attackers, defenders = checks.armies(attackers, defenders, MAX_ARMIES, " for the recursion")
    odds = {
        (i, j): [(lost, killed, float(p)) for (lost, killed), p in round_odds(i, j).items()]
        for i in (1, 2, 3)
        for j in (1, 2)
    }
    rows = [[payoff(0)] * (defenders + 1)]  # rows[lost] is the row with that many attackers fewer
    operations = 0
    for a in range(1, attackers + 1):
        rows = [[payoff(a)], *rows[:2]]
        against_one, against_more = odds[min(a, 3), 1], odds[min(a, 3), 2]
        for d in range(1, defenders + 1):
            moves = against_more if d > 1 else against_one
            value = 0.0
            for lost, killed, p in moves:
                value += p * rows[lost][d - killed]
            rows[0].append(value)
            operations += len(moves)
    return Expectation(rows[0][defenders], operations)
