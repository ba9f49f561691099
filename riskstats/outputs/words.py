"""Numbers as a person should read them."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import SupportsFloat

COUNTING = "attackers exclude the army that stays behind"
BLITZ = "Balanced Blitz (2021 version)"


def percent(probability: SupportsFloat, digits: int = 1, *, against: float | None = None, certain: bool = False) -> str:
    """A probability as a percentage.

    A float can round to 0 or 1, so 0% and 100% appear only if the caller knows them to be `certain`.
    Digits are added until the text is on the same side of the threshold `against` as the value.
    """
    p = float(probability)
    if certain and p in (0, 1):
        return f"{p:.0%}"
    if against is not None:
        while min(against, 1 - against) < 10.0 ** -(digits + 2) * 0.999:  # "<" or ">" would span the threshold
            digits += 1
        while abs(p - against) > 1e-12 and (round(p, digits + 2) - against) * (p - against) <= 0:
            digits += 1
    step = 10.0 ** -(digits + 2)
    if p < step:
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if p > 1 - step else f"{p:.{digits}%}"


def level(q: float) -> str:
    """A probability that somebody chose, with just the digits it has: 80%, 2.5%."""
    return f"{q * 100:.{12 if q < 1 - 1e-11 else 16}g}%"


def count(number: int, noun: str) -> str:
    """A number with its noun: 1 army, 1,000 armies."""
    plural = {"army": "armies", "die": "dice", "territory": "territories"}.get(noun, noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


def signed(number: SupportsFloat, digits: int = 0) -> str:
    """A margin, with its sign."""
    rounded = round(float(number), digits)
    return f"{rounded:+,.{digits}f}".replace("-", "−") if rounded else f"{0:.{digits}f}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Items as in a sentence: a, b and c."""
    *first, final = map(str, items)
    return f"{', '.join(first)} {last} {final}" if first else final


def html_summary(title: str, rows: Mapping[str, str]) -> str:
    """A result as a small table for Jupyter."""
    body = "".join(f"<tr><th>{escape(key)}</th><td>{escape(value)}</td></tr>" for key, value in rows.items())
    return f"<table><caption>{escape(title)} ({COUNTING})</caption>{body}</table>"
