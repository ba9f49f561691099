"""Derivations that do not use the solver, and so check it. The submodules serve the report's chapters."""

from .closed_form import closed_form_win
from .markov import markov_win

__all__ = ["closed_form_win", "markov_win"]
