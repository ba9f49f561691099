"""The exact solver: one battle forward from its start, and a whole grid backward from its endings.

Start with `forward` and `backward`. `steps` and `leaps` speed up the first, with the arrays of `band`, and `work`
refuses what would take too long. `lookup` keeps tables of the second. `blitz` reshapes the result of either.
"""

from .backward import grid
from .forward import battle
from .lookup import win_chance

__all__ = ["battle", "grid", "win_chance"]
