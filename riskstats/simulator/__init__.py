"""The simulator. It rolls dice and never reads the solver's probabilities, so that each checks the other.

`rounds` plays one battle die by die, and is the place to start. `rolling` plays many side by side, with the dice of
`cups`, and `many` shares them out among threads and sums them up.
"""

from .many import simulate, simulate_grid
from .rounds import Round, play

__all__ = ["Round", "play", "simulate", "simulate_grid"]
