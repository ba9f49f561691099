"""How long a battle lasts: the chances of all states are carried forward together, a round at a time."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from .. import _checks
from ..dice import Losses, round_odds
from ..rules import Rules, as_rules, dice_rolled

MAX_ARMIES = 200
MAX_DRAWN = 0.9  # the chance of a round that costs nobody, which stretches a battle by 1 / (1 - chance)


def battle_length(attackers: int, defenders: int, *, rules: Rules | str = "classic") -> "pd.Series[float]":
    """The probability of each number of rounds, drawn rounds included. Up to 200 armies a side.

    If rounds can be drawn there is no longest battle, and the Series ends once less than 1e-16 is left.

    >>> battle_length(2, 1).round(4).to_dict()
    {1: 0.5787, 2: 0.4213}
    """
    attackers, defenders = _checks.armies(attackers, defenders, MAX_ARMIES, " in battle_length")
    rules = as_rules(rules)
    fighting = np.zeros((attackers + 1, defenders + 1))
    moves: dict[Losses, Any] = defaultdict(lambda: np.zeros(fighting.shape))  # each one's chance in each state
    for a, d in np.ndindex(rules.attacker.dice, rules.defender.dice):
        for losses, p in round_odds(*dice_rolled(rules, a + 1, d + 1), rules=rules).items():
            rows = slice(a + 1, a + 2 if a + 1 < rules.attacker.dice else None)
            columns = slice(d + 1, d + 2 if d + 1 < rules.defender.dice else None)
            moves[losses][rows, columns] = p
    drawn = moves[0, 0].max()
    if drawn > MAX_DRAWN:
        raise ValueError(f"{drawn:.2%} of some rounds are drawn under these rules; the limit is {MAX_DRAWN:.0%}")
    fighting[-1, -1] = 1
    ended = [float(min(attackers, defenders) == 0)]
    while fighting[1:, 1:].sum() > (1e-16 if drawn else 0):
        before, fighting = fighting, np.zeros_like(fighting)
        for (lost, killed), chances in moves.items():
            moved = (before * chances)[lost:, killed:]
            fighting[: moved.shape[0], : moved.shape[1]] += moved
        ended.append(fighting[0].sum() + fighting[:, 0].sum())
    lengths = pd.Series(ended, name="probability").rename_axis("rounds")
    return lengths[lengths > 0]
