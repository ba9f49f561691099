"""A player's decisions, solved exactly for any rules."""

from .choices import best_play
from .garrison import best_garrison
from .needed import OutOfReach, attackers_needed, defenders_needed
from .paths import campaign
from .stopping import best_retreat

__all__ = [
    "OutOfReach",
    "attackers_needed",
    "best_garrison",
    "best_play",
    "best_retreat",
    "campaign",
    "defenders_needed",
]
