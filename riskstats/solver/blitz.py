"""Balanced Blitz, with which RISK: Global Domination settles a battle at one click.

It rolls no dice, but reshapes the exact chances of a battle's endings. This follows the description that the
game's makers published in 2021; the game has changed since.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inputs import checks
from ..outcome import slack

HOPELESS = 0.05  # a side with this chance or less never wins
WIN_POWER = 1.3
TAIL = 0.1  # cut from each end
ENDING_POWER = 1.8


def check_blitz(balanced_blitz: object, **others: object) -> bool:
    """The `balanced_blitz=` argument, which goes with none of the `others`."""
    wanted = checks.flag("balanced_blitz", balanced_blitz)
    for name, given in others.items():
        if wanted and given:
            raise ValueError(f"Balanced Blitz settles a whole battle at once, in floats, so it cannot go with {name}")
    return wanted


def reshaped(chances: NDArray[np.float64], won: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The chances of a battle's endings under Balanced Blitz, from those with fair dice.

    The last axis has the endings in order of margin, and `won` marks the attacker's. Other axes are other battles.
    """

    def scaled(weights: NDArray[np.float64], win: Any, loss: Any) -> NDArray[np.float64]:
        ours, theirs = (np.maximum(total, 1e-300) for total in totals(weights))
        return weights * np.where(won, win / ours, loss / theirs)

    def totals(weights: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        return [weights.sum(axis=-1, where=side, keepdims=True) for side in (won, ~won)]

    win, loss = (np.where(total <= HOPELESS + slack(HOPELESS), 0, total) for total in totals(chances))
    running = scaled(chances, _sharpened(win, loss), _sharpened(loss, win)).cumsum(axis=-1)
    middle = np.diff(running.clip(TAIL, 1 - TAIL), prepend=TAIL) / (1 - 2 * TAIL)
    return scaled(middle**ENDING_POWER, *totals(middle))


def reshaped_chance(fair: NDArray[np.float64]) -> NDArray[np.float64]:
    """What `reshaped` makes of a side's chance, which depends on nothing else."""
    fair = fair.clip(0, 1)
    return ((_sharpened(fair, 1 - fair) - TAIL) / (1 - 2 * TAIL)).clip(0, 1)


def _sharpened(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> NDArray[np.float64]:
    return ours**WIN_POWER / np.maximum(ours**WIN_POWER + theirs**WIN_POWER, 1e-300)
