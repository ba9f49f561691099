"""The rules: each side's dice (`side`), the names (`named`) and the whole (`model`).

`text` reads and writes their text form, and `sentences` explains them to a player.
"""

from .model import TIE_LOSSES, Rules, as_rules, dice_rolled, matchups, pairs_compared
from .named import NAMED, named_rules
from .side import MAX_DICE, Side, scores

__all__ = [
    "MAX_DICE",
    "NAMED",
    "TIE_LOSSES",
    "Rules",
    "Side",
    "as_rules",
    "dice_rolled",
    "matchups",
    "named_rules",
    "pairs_compared",
    "scores",
]
