"""One battle: push probability from the start toward the endings.

Every decisive round lowers the total of armies, so states can be settled one total at a time, from the top.
`_follow` does just that, state by state, and is a whole solver. The rest is for speed. In the *interior*, where
both sides roll all their dice and nobody retreats, every state has the same odds. `steps` and `leaps` use that
to cross it with arrays, and `_follow` takes over where they leave off.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..dice import Losses, decisive_odds
from ..inputs import checks
from ..outcome import Number, Outcome, States
from ..outputs.progress import watched
from ..rules import Rules, as_rules, dice_rolled
from .band import TINY
from .blitz import check_blitz, reshaped
from .leaps import Force, can_leap, leap_across
from .steps import step_across
from .work import check_work

MAX_EXACT = 1_000  # armies a side
FEW_STATES = 400  # are followed more quickly one by one than in arrays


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
    if exact:
        checks.armies(attackers, defenders, MAX_EXACT, " for exact fractions")
    attackers, defenders = checks.armies(attackers, defenders)
    retreat_at = checks.whole("retreat_at", retreat_at, 0)
    rules = as_rules(rules)
    checks.stop_rule(stop, attackers, defenders)
    blitz = check_blitz(balanced_blitz, exact=exact, retreat_at=retreat_at, stop=stop)
    check_work(attackers, defenders, rules, retreat_at, exact, one_by_one=bool(stop))

    certain = Fraction(1) if exact else 1.0
    ended = endings({attackers: certain}, defenders, rules, retreat_at, exact, stop)
    if blitz:
        ended = _blitzed(ended)
    return Outcome(attackers, defenders, rules, retreat_at, ended, stop=stop, balanced_blitz=blitz)


def endings(
    starts: Mapping[int, Number],
    defenders: int,
    rules: Rules,
    retreat_at: int = 0,
    exact: bool = False,
    stop: checks.Stop | None = None,
) -> States:
    """The probability of each (attackers left, defenders left). `starts` has that of each number of attackers."""
    attack_dice, defense_dice = dice_rolled(rules)
    attacker = Force(max(starts), least=max(attack_dice, retreat_at + 1), beaten_at=retreat_at)
    defender = Force(defenders, least=defense_dice, beaten_at=0)
    in_interior = attacker.start >= attacker.least and defender.start >= defender.least
    small = (attacker.start - retreat_at) * defenders <= FEW_STATES and not exact
    one_certain_start = list(starts.values()) == [1]  # a campaign's later battles have many

    ended: States = {}
    if stop or small or not in_interior:
        states = {(a, defenders): p for a, p in starts.items()}
    elif one_certain_start and not exact and can_leap(rules):
        ended, states = leap_across(attacker, defender, rules)
    else:
        states = step_across(starts, defenders, rules, attacker.least, defender.least, exact)
    return ended | _follow(states, rules, retreat_at, exact, stop)


def _follow(states: States, rules: Rules, retreat_at: int, exact: bool, stop: checks.Stop | None) -> States:
    """Follow these states one by one, to the endings."""
    moves = _moves(rules, exact)
    attack_dice, defense_dice = dice_rolled(rules)
    waiting: dict[int, dict[int, Number]] = defaultdict(lambda: defaultdict(int))  # by total, then by attackers
    for (a, d), weight in states.items():
        waiting[a + d][a] = weight

    ended: States = {}
    for total in watched(range(max(waiting, default=0), -1, -1), "finishing the battle"):
        if not waiting:
            break
        for a, weight in waiting.pop(total, {}).items():
            d = total - a
            if not exact and weight < TINY:
                continue
            if a <= retreat_at or d == 0 or (stop and stop(a, d)):
                ended[a, d] = weight
                continue
            for (lost, killed), p in moves[min(a, attack_dice), min(d, defense_dice)]:
                waiting[total - lost - killed][a - lost] += weight * p
    return ended


@lru_cache(maxsize=64)
def _moves(rules: Rules, exact: bool) -> dict[tuple[int, int], list[tuple[Losses, Number]]]:
    """`decisive_odds` as lists, and in floats unless they are to be exact."""
    return {
        armies: [(losses, p if exact else float(p)) for losses, p in odds.items()]
        for armies, odds in decisive_odds(rules).items()
    }


def _blitzed(ended: States) -> States:
    """What Balanced Blitz makes of these endings."""
    by_margin = sorted(ended, key=lambda ending: ending[0] - ending[1])
    fair = np.array([ended[ending] for ending in by_margin])
    won = np.array([d == 0 for _, d in by_margin])
    return dict(zip(by_margin, reshaped(fair, won).tolist()))
