"""The exact solver: one battle forward from its start, and a whole grid backward from its endings."""

from .backward import grid
from .forward import battle

__all__ = ["battle", "grid"]
