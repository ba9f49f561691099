"""A player's decisions, solved exactly for any rules."""

from .board import classic_board
from .choices import best_play
from .garrison import best_garrison
from .needed import OutOfReach, attackers_needed, defenders_needed
from .paths import campaign
from .plan import best_plan
from .stopping import best_retreat

__all__ = [
    "OutOfReach",
    "attackers_needed",
    "best_garrison",
    "best_plan",
    "best_play",
    "best_retreat",
    "campaign",
    "classic_board",
    "defenders_needed",
]
