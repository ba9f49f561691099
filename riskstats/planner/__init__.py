"""The best way to take territories on a board in one turn."""

from .board_dicts import classic_board
from .board_files import read_board
from .game_files import read_game
from .plan import best_plan

__all__ = ["best_plan", "classic_board", "read_board", "read_game"]
