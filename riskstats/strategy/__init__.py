"""A player's decisions, solved exactly for any rules."""

from importlib import import_module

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


def __getattr__(name: str) -> object:
    """The planner's functions were released under this module too."""
    if name in ("best_plan", "classic_board"):
        return getattr(import_module("..planner", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
