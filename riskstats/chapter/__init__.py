"""What the author of a chapter calls: its parameters, a way to show figures and tables, and numbers in words."""

from ..inputs.checks import quantile_column
from ..outputs.words import count, level, listed, percent, signed
from .author import Chapter, by_rules, panel_title, say

__all__ = [
    "Chapter",
    "by_rules",
    "count",
    "level",
    "listed",
    "panel_title",
    "percent",
    "quantile_column",
    "say",
    "signed",
]
