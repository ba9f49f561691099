"""What the author of a chapter calls: its parameters, a way to show figures and tables, and numbers in words."""

from ..outputs.words import count, level, listed, percent, signed
from .author import Chapter, by_rules, say

__all__ = ["Chapter", "by_rules", "count", "level", "listed", "percent", "say", "signed"]
