"""Exact and simulated odds for battles in the board game Risk.

"Attackers" are always the armies that can fight: the one that must stay behind is not counted.

>>> import riskstats as rs
>>> round(rs.battle(10, 10).win, 4)
0.5676

The names in `__all__` are the public interface. Each loads on first use, which keeps the command line quick
and lets `make` check its parameters before any dependency is installed.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

__all__ = [
    "OutOfReach",
    "Outcome",
    "Rules",
    "Side",
    "attackers_needed",
    "battle",
    "best_garrison",
    "best_plan",
    "best_play",
    "best_retreat",
    "campaign",
    "classic_board",
    "defenders_needed",
    "grid",
    "named_rules",
    "play",
    "read_board",
    "read_game",
    "round_odds",
    "simulate",
    "simulate_grid",
    "win_chance",
]

if TYPE_CHECKING:
    from . import plots as plots
    from . import theory as theory
    from .dice import round_odds
    from .outcome import Outcome
    from .planner import best_plan, classic_board, read_board, read_game
    from .rules import Rules, Side, named_rules
    from .simulator import play, simulate, simulate_grid
    from .solver import battle, grid, win_chance
    from .strategy import (
        OutOfReach,
        attackers_needed,
        best_garrison,
        best_play,
        best_retreat,
        campaign,
        defenders_needed,
    )
else:

    def __getattr__(name: str) -> object:
        if name in ("plots", "theory"):
            return import_module(f".{name}", __name__)
        if name in __all__:
            for home in ("rules", "dice", "outcome", "solver", "simulator", "strategy", "planner"):
                module = import_module(f".{home}", __name__)
                if hasattr(module, name):
                    globals()[name] = getattr(module, name)
                    return globals()[name]
        raise AttributeError(f"module 'riskstats' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "plots", "theory", "__version__"]
