"""The rules of a battle: what they are (`model`), and their names and text form (`text`)."""

from .model import Rules, Side
from .text import NAMED, as_rules

__all__ = ["NAMED", "Rules", "Side", "as_rules"]
