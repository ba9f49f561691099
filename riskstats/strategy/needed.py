"""The fewest armies that reach a chance.

More armies do not help under all rules (an extra attacker may hand the defender a die), so every smaller
number is solved too, rather than bisected.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .. import _checks
from .._words import level
from ..dice import can_hold, can_win
from ..outcome import slack
from ..rules import Rules, as_rules
from ..solver.backward import Floats, Sweep
from .paths import PathRules, check_path, check_path_rules

MAX_OPPONENTS = 2_000
MAX_NEEDED = 20_000
_WHERE = " to find the armies needed"


class OutOfReach(ValueError):
    """No number of armies within the limit reaches the chance."""


def attackers_needed(defenders: int | Sequence[int], *, chance: float = 0.8, rules: PathRules = "classic") -> int:
    """The fewest attackers that take a territory, or a whole path, with at least this chance.

    >>> attackers_needed(7, chance=0.8)
    11
    """
    path = check_path(defenders, MAX_OPPONENTS, _WHERE)
    each = check_path_rules(rules, len(path))
    chance = _checks.probability("chance", chance)
    for garrison, local in zip(path, each):
        if garrison and not can_win(local):
            raise OutOfReach(f"chance {level(chance)} is out of reach: under {local} the attacker cannot win")

    def chances(bound: int, success: bool) -> Floats:
        won = np.full(bound + 1, float(success))  # by the attackers left on a territory that has fallen
        for garrison, local in zip(reversed(path), reversed(each)):
            sweep = Sweep(bound, garrison, 1, local)
            sweep.table[:, 0, 0] = won
            sweep.table[0] = not success
            before = sweep.average()[:, garrison, 0].copy()
            won = np.roll(before, 1)  # one army stays behind
        return before

    return _fewest("attackers", chances, chance, sum(path) + len(path))


def defenders_needed(attackers: int, *, chance: float = 0.8, rules: Rules | str = "classic") -> int:
    """The fewest defenders that hold against these attackers with at least this chance.

    >>> defenders_needed(10, chance=0.5)
    11
    """
    attackers = _checks.whole("attackers", attackers, 0, MAX_OPPONENTS, _WHERE)
    chance = _checks.probability("chance", chance)
    local = as_rules(rules)
    if attackers and not can_hold(local):
        raise OutOfReach(f"chance {level(chance)} is out of reach: under {local} the defender cannot hold")

    def chances(bound: int, success: bool) -> Floats:
        sweep = Sweep(attackers, bound, 1, local)
        sweep.table[0] = success
        sweep.table[:, 0] = not success
        return sweep.average()[attackers, :, 0]

    return _fewest("defenders", chances, chance, attackers)


def _fewest(side: str, chances: Callable[[int, bool], Floats], chance: float, opponents: int) -> int:
    """Search ever more armies. `chances` gives that of success, or of failure, for 0 up to a bound."""
    bound = 0
    while bound < MAX_NEEDED:
        bound = min(max(4 * bound, 2 * opponents + 10), MAX_NEEDED)
        if chance <= 0.5:  # work with the smaller probability, which keeps its relative accuracy
            enough = chances(bound, True) >= chance - slack(chance)
        else:
            enough = chances(bound, False) <= 1 - chance + slack(chance)
        if enough.any():
            return int(enough.argmax())
    raise OutOfReach(f"chance {level(chance)} is out of reach for up to {MAX_NEEDED:,} {side}, which is the limit")
