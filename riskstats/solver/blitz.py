"""Balanced Blitz, with which RISK: Global Domination settles a battle at one click.

It rolls no dice, but reshapes the exact chances of a battle's endings. This follows the description that the
game's makers published in 2021; the game has changed since.
"""

import numpy as np
from numpy.typing import NDArray

from ..inputs import checks
from ..outcome import slack

HOPELESS = 0.05  # a side with this chance or less never wins
WIN_POWER = 1.3
TAIL = 0.1  # cut from each end
ENDING_POWER = 1.8

Chances = NDArray[np.float64]
SET_ASIDE = '. The game\'s "Stop Until" sets armies aside, which is no retreat: for that, give so many fewer attackers'


def check_blitz(balanced_blitz: object, **others: object) -> bool:
    """The `balanced_blitz=` argument, which goes with none of the `others`."""
    wanted = checks.flag("balanced_blitz", balanced_blitz)
    for name, given in others.items():
        if wanted and given:
            advice = SET_ASIDE if name == "retreat_at" else ""
            raise ValueError(f"Balanced Blitz settles a whole battle at once, so it cannot go with {name}{advice}")
    return wanted


def reshaped(chances: Chances, won: NDArray[np.bool_]) -> Chances:
    """The chances of a battle's endings under Balanced Blitz, from those with fair dice.

    The last axis has the endings in order of margin, and `won` marks the attacker's. Other axes are other battles.
    """

    def by_side(weights: Chances) -> tuple[Chances, Chances]:
        win = weights.sum(axis=-1, where=won, keepdims=True)
        loss = weights.sum(axis=-1, where=~won, keepdims=True)
        return win, loss

    def scaled(weights: Chances, to_win: Chances, to_lose: Chances) -> Chances:
        win, loss = by_side(weights)
        return weights * np.where(won, _ratio(to_win, win), _ratio(to_lose, loss))

    # 1. A hopeless side never wins.
    win, loss = by_side(chances)
    win[win <= HOPELESS + slack(HOPELESS)] = 0
    loss[loss <= HOPELESS + slack(HOPELESS)] = 0
    # 2. The favorite's chance grows.
    favored = scaled(chances, _sharpened(win, loss), _sharpened(loss, win))
    # 3. Both tails are cut.
    running = favored.cumsum(axis=-1).clip(TAIL, 1 - TAIL)
    middle = np.diff(running, prepend=TAIL) / (1 - 2 * TAIL)
    # 4. Each side's likely endings grow, at the cost of its others.
    return scaled(middle**ENDING_POWER, *by_side(middle))


def reshaped_chance(fair: Chances) -> Chances:
    """What `reshaped` makes of a side's chance, which depends on nothing else."""
    fair = fair.clip(0, 1)
    middle = (_sharpened(fair, 1 - fair) - TAIL) / (1 - 2 * TAIL)
    return middle.clip(0, 1)


def _sharpened(ours: Chances, theirs: Chances) -> Chances:
    return _ratio(ours**WIN_POWER, ours**WIN_POWER + theirs**WIN_POWER)


def _ratio(part: Chances, whole: Chances) -> Chances:
    """A quotient in which 0 / 0 is 0."""
    return part / np.maximum(whole, 1e-300)
