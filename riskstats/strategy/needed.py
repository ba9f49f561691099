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
from . import paths

MAX_OPPONENTS = 2_000
MAX_NEEDED = paths.MAX_PATH_ATTACKERS  # so that the answer can be passed to `campaign`
_WHERE = " to find the armies needed"


class OutOfReach(ValueError):
    """No number of armies within the limit reaches the chance."""


def attackers_needed(
    defenders: int | Sequence[int],
    *,
    chance: float = 0.8,
    rules: paths.PathRules = "classic",
    leave: int | Sequence[int] = 1,
    retreat_at: int = 0,
    balanced_blitz: bool = False,
) -> int:
    """The fewest attackers that take a territory, or a whole path, with at least this chance.

    The other options are those of `campaign`.

    >>> attackers_needed(7, chance=0.8)
    11
    """
    path = paths.check_path(defenders, MAX_OPPONENTS, _WHERE)
    path_rules = paths.check_path_rules(rules, len(path))
    leave = paths.check_leave(leave, len(path))
    retreat_at = checks.whole("retreat_at", retreat_at, 0)
    blitz = check_blitz(balanced_blitz, retreat_at=retreat_at)
    chance = checks.probability("chance", chance)
    territories = list(zip(path, path_rules, [*leave, 0]))
    for garrison, local, _ in territories:
        if garrison and not can_win(local):
            raise OutOfReach(f"chance {level(chance)} is out of reach: under {local} the attacker cannot win")

    # Balanced Blitz along a path needs every ending of every battle, which is slow. One battle needs only its chance.
    by_endings = blitz and len(path) > 1

    def expected(most: int, success: float, failure: float) -> Floats:
        """Work back from the end of the path. `payoff` goes by the attackers that arrive there."""
        payoff = np.full(most + 1, success)
        for garrison, local, staying in watched(territories[::-1], "searching along the path"):
            won = payoff[paths.marching_on(np.arange(most + 1), staying)]  # by the survivors
            if by_endings:
                by_margin = np.append([failure] * (garrison + 1), won[1:])
                payoff = margin_chances(most, garrison, local, blitz) @ by_margin
            else:
                sweep = Sweep(most, garrison, local, won=won[:, None], lost=failure)
                payoff = sweep.average(retreat_at)[:, garrison, 0].copy()
            payoff[0] = failure
        return reshaped_chance(payoff) if blitz and not by_endings else payoff

    guess = sum(path + leave) + 1 + retreat_at
    limit = paths.MAX_BLITZ_ARMIES if by_endings else MAX_NEEDED
    return _fewest("attackers", expected, chance, guess, limit)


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
    rules = as_rules(rules)
    blitz = check_blitz(balanced_blitz)
    if attackers and not can_hold(rules):
        raise OutOfReach(f"chance {level(chance)} is out of reach: under {rules} the defender cannot hold")

    def expected(most: int, success: float, failure: float) -> Floats:
        sweep = Sweep(attackers, most, rules, won=[failure], lost=success)
        payoff = sweep.average()[attackers, :, 0]
        return reshaped_chance(payoff) if blitz else payoff

    return _fewest("defenders", expected, chance, attackers, MAX_NEEDED)


def _fewest(side: str, expected: Callable[..., Floats], chance: float, guess: int, limit: int) -> int:
    """Search ever more armies. `expected` gives the payoff of 0 to `most` armies, from that of success and of failure.

    It is asked for the smaller of those two chances, which keeps its relative accuracy.
    """
    most = 0
    while most < limit:
        most = min(max(4 * most, 2 * guess + 10), limit)
        if chance <= 0.5:
            enough = expected(most, success=1, failure=0) >= chance - slack(chance)
        else:
            enough = expected(most, success=0, failure=1) <= 1 - chance + slack(chance)
        if enough.any():
            return int(enough.argmax())
    raise OutOfReach(f"chance {level(chance)} is out of reach for up to {limit:,} {side}, which is the limit")
