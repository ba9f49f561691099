"""Numbers as a person should read them."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import SupportsFloat

from ..inputs import checks

COUNTING = "attackers exclude the army that stays behind"
BLITZ = "Balanced Blitz (2021 version)"
ROUNDING = 1e-9  # a sum of chances may pass 0 or 1 by this much


def percent(probability: SupportsFloat, digits: int = 1, *, against: float | None = None, certain: bool = False) -> str:
    """A probability as a percentage.

    A float can round to 0 or 1, so 0% and 100% appear only if the caller knows them to be `certain`.
    Digits are added until the text is on the same side of the threshold `against` as the value.
    """
    p = float(probability)
    if p < -ROUNDING or p > 1 + ROUNDING:
        raise ValueError(f"percent takes a probability from 0 to 1, such as 0.8, not {checks.quote(probability)}")
    digits = checks.whole("digits", digits, 0)
    if against is not None:
        digits = _digits_to_tell(p, checks.probability("against", against), digits)
    if certain and p in (0, 1):
        return f"{p:.0%}"
    step = _last_place(digits)
    if p < step:
        return f"<{step:.{digits}%}"
    if p > 1 - step:
        return f">{1 - step:.{digits}%}"
    return f"{p:.{digits}%}"


def _digits_to_tell(p: float, threshold: float, digits: int) -> int:
    """These digits, or as many more as it takes to see on which side of the threshold p is."""
    while min(threshold, 1 - threshold) < _last_place(digits) * 0.999:  # "<" or ">" would span the threshold
        digits += 1
    gap = p - threshold
    while abs(gap) > 1e-12 and (round(p, digits + 2) - threshold) * gap <= 0:
        digits += 1
    return digits


def _last_place(digits: int) -> float:
    """The smallest probability that a percentage with these digits can show."""
    return 10.0 ** -(digits + 2)


def level(q: float) -> str:
    """A probability that somebody chose, with just the digits it has: 80%, 2.5%."""
    digits = 12 if q < 1 - 1e-11 else 16  # so that it is not rounded to 100%
    return f"{q * 100:.{digits}g}%"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: 1 army, 1,000 armies. Give the `plural` of an irregular noun other than "die"."""
    if number != 1:
        noun = plural or _plural(noun)
    return f"{number:,} {noun}"


def _plural(noun: str) -> str:
    if re.search(r"\b[Dd]ie$", noun):
        return noun[:-1] + "ce"
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return noun + "s"


def signed(number: SupportsFloat, digits: int = 0) -> str:
    """A margin, with its sign."""
    rounded = round(float(number), digits)
    if rounded == 0:
        return f"{0:.{digits}f}"
    return f"{rounded:+,.{digits}f}".replace("-", "−")


def listed(items: Iterable[object], last: str = "and") -> str:
    """Items as in a sentence: a, b and c."""
    *first, final = map(str, items)
    return f"{', '.join(first)} {last} {final}" if first else final


def html_summary(title: str, rows: Mapping[str, str]) -> str:
    """A result as a small table for Jupyter."""
    body = "".join(f"<tr><th>{escape(key)}</th><td>{escape(value)}</td></tr>" for key, value in rows.items())
    return f"<table><caption>{escape(title)} ({COUNTING})</caption>{body}</table>"
