"""The simulator. It rolls dice and never reads the solver's probabilities, so that each checks the other."""

from .many import simulate, simulate_grid
from .rounds import Round, play

__all__ = ["Round", "play", "simulate", "simulate_grid"]
