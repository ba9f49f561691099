"""The fewest armies that reach a chance.

More armies do not help under all rules (an extra attacker may hand the defender a die), so every smaller
number is solved too, rather than bisected.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..dice import can_hold, can_win
from ..inputs import checks
from ..outcome import slack
from ..outputs.progress import watched
from ..outputs.words import level
from ..rules import Rules, as_rules
from ..solver.backward import Floats, Sweep, margin_chances
from ..solver.blitz import check_blitz, reshaped_chance
from .paths import MAX_ATTACKERS, MAX_BLITZ_ARMIES, PathRules, check_leave, check_path, check_path_rules, marching_on

MAX_OPPONENTS = 2_000
MAX_NEEDED = MAX_ATTACKERS  # so that the answer can be passed to `campaign`
_WHERE = " to find the armies needed"


class OutOfReach(ValueError):
    """No number of armies within the limit reaches the chance."""


def attackers_needed(
    defenders: int | Sequence[int],
    *,
    chance: float = 0.8,
    rules: PathRules = "classic",
    leave: int | Sequence[int] = 1,
    retreat_at: int = 0,
    balanced_blitz: bool = False,
) -> int:
    """The fewest attackers that take a territory, or a whole path, with at least this chance.

    The other options are those of `campaign`.

    >>> attackers_needed(7, chance=0.8)
    11
    """
    path = check_path(defenders, MAX_OPPONENTS, _WHERE)
    each, leaves = check_path_rules(rules, len(path)), check_leave(leave, len(path))
    retreat_at = checks.whole("retreat_at", retreat_at, 0, None)
    blitz = check_blitz(balanced_blitz, retreat_at=retreat_at)
    blitzed_path = blitz and len(path) > 1  # one battle's chance can be reshaped without its endings
    chance = checks.probability("chance", chance)
    for garrison, local in zip(path, each):
        if garrison and not can_win(local):
            raise OutOfReach(f"chance {level(chance)} is out of reach: under {local} the attacker cannot win")

    def chances(bound: int, success: bool) -> Floats:
        won = np.full(bound + 1, float(success))  # by the attackers left on a territory that has fallen
        for place in watched(range(len(path))[::-1], "searching along the path"):
            garrison, local = path[place], each[place]
            if blitzed_path:
                before = margin_chances(bound, garrison, local, blitz) @ np.r_[[not success] * (garrison + 1), won[1:]]
            else:
                sweep = Sweep(bound, garrison, local, won[:, None], lost=not success)
                before = sweep.average(retreat_at)[:, garrison, 0].copy()
            before[0] = not success
            if place:
                won = before[marching_on(np.arange(bound + 1), leaves[place - 1])]
        return reshaped_chance(before) if blitz and not blitzed_path else before

    limit = MAX_BLITZ_ARMIES if blitzed_path else MAX_NEEDED
    return _fewest("attackers", chances, chance, sum(path) + sum(leaves) + 1 + retreat_at, limit)


def defenders_needed(
    attackers: int, *, chance: float = 0.8, rules: Rules | str = "classic", balanced_blitz: bool = False
) -> int:
    """The fewest defenders that hold against these attackers with at least this chance.

    `balanced_blitz` is the version of 2021, as in `battle`.

    >>> defenders_needed(10, chance=0.5)
    11
    """
    attackers = checks.whole("attackers", attackers, 0, MAX_OPPONENTS, _WHERE)
    chance = checks.probability("chance", chance)
    local, blitz = as_rules(rules), check_blitz(balanced_blitz)
    if attackers and not can_hold(local):
        raise OutOfReach(f"chance {level(chance)} is out of reach: under {local} the defender cannot hold")

    def chances(bound: int, success: bool) -> Floats:
        fair = Sweep(attackers, bound, local, won=[not success], lost=success).average()[attackers, :, 0]
        return reshaped_chance(fair) if blitz else fair

    return _fewest("defenders", chances, chance, attackers, MAX_NEEDED)


def _fewest(side: str, chances: Callable[[int, bool], Floats], chance: float, opponents: int, limit: int) -> int:
    """Search ever more armies. `chances` gives that of success, or of failure, for 0 up to a bound."""
    bound = 0
    while bound < limit:
        bound = min(max(4 * bound, 2 * opponents + 10), limit)
        if chance <= 0.5:  # work with the smaller probability, which keeps its relative accuracy
            enough = chances(bound, True) >= chance - slack(chance)
        else:
            enough = chances(bound, False) <= 1 - chance + slack(chance)
        if enough.any():
            return int(enough.argmax())
    raise OutOfReach(f"chance {level(chance)} is out of reach for up to {limit:,} {side}, which is the limit")
