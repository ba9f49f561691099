"""The bottom-up recursion under the classic rules, written as one would on paper."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ..dice import round_odds
from ..inputs import checks

MAX_RECURSION_ARMIES = 1_000


class Expectation(NamedTuple):
    value: Any
    operations: int  # terms summed


def expectation(attackers: int, defenders: int, payoff: Callable[[int], Any]) -> Expectation:
    """The expected `payoff(attackers left)`. A payoff may be a number or an array of them."""
    attackers, defenders = checks.armies(attackers, defenders, MAX_RECURSION_ARMIES, " for the recursion")
    rows = [[payoff(0)] * (defenders + 1)]  # rows[lost][d] is the value with `lost` attackers fewer, against d
    operations = 0
    for a in range(1, attackers + 1):
        rows = [[payoff(a)], *rows[:2]]
        against_one = _moves(min(a, 3), 1)
        against_more = _moves(min(a, 3), 2)
        for d in range(1, defenders + 1):
            moves = against_more if d > 1 else against_one
            value = 0.0
            for lost, killed, p in moves:
                value += p * rows[lost][d - killed]
            rows[0].append(value)
            operations += len(moves)
    return Expectation(rows[0][defenders], operations)


@cache
def _moves(*dice: int) -> list[tuple[int, int, float]]:
    return [(*losses, float(p)) for losses, p in round_odds(*dice).items()]
