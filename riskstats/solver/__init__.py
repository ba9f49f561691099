"""The exact solver: one battle forward from its start, and a whole grid backward from its endings."""

from .backward import grid
from .forward import battle
from .lookup import win_chance

__all__ = ["battle", "grid", "win_chance"]
