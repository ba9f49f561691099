"""The armies of a command, from words such as "10v10", "10 vs. 10" or "1,000"."""

import re

from ..inputs.checks import quote
from ..inputs.parsing import whole_number

VERSUS = re.compile(r"(?i)(?<![a-z])(against|versus|vs\.?|v\.?|x)(?![a-z])")
SPACED_THOUSANDS = re.compile(r"(?<![0-9.,])([0-9]{1,3})(\s)([0-9]{3})(?![0-9])")


def read_armies(words: list[str], fewest: int = 1, two_sides: bool = True) -> list[int]:
    """The numbers, for a command that takes `fewest` of them or more."""
    typed = " ".join(words)
    pieces = VERSUS.split(typed)  # numbers and the words between them, by turns
    groups = [_numbers(piece) for piece in pieces[::2]]
    numbers = [number for group in groups for number in group]
    for word in words:
        _refuse_spaced_thousands(word, has_spare_numbers=len(numbers) > fewest)
    sides = [group for group in groups if group]
    if len(sides) < 2:
        return numbers
    if not two_sides:
        raise _ambiguous(typed, "give one side only, with spaces between territories")
    later_links = [word.lower() for word in pieces[3::2]]
    if len(sides[0]) > 1 or "x" in later_links:  # "9 v 3 x 2" may mean three times two
        raise _ambiguous(
            typed,
            "one number of attackers comes first, then each territory's defenders; "
            "for an attack from several territories see `riskstats plan`",
        )
    return numbers


def _refuse_spaced_thousands(word: str, has_spare_numbers: bool) -> None:
    spaced = SPACED_THOUSANDS.search(word)
    if not spaced:
        return
    thousands, space, rest = spaced.groups()
    if space != " " or has_spare_numbers:
        raise _ambiguous(word, f"write {thousands}{rest} for one number, or {thousands} and {rest} as two words")


def _numbers(text: str) -> list[int]:
    return [_number(word.rstrip(",")) for word in text.split() if word.strip(",")]


def _number(word: str) -> int:
    if re.fullmatch(r"0[0-9]{2}", word):
        raise _ambiguous(word, "write thousands with no space, as 1000")
    if re.fullmatch(r"[0-9]+(,[0-9]{1,2})+", word):
        raise _ambiguous(word, "a comma marks thousands; put spaces between numbers")
    if word.endswith("%"):
        raise ValueError(f"armies cannot be {quote(word)}; give `needed` a chance with --chance")
    return whole_number("armies", word)


def _ambiguous(typed: str, advice: str) -> ValueError:
    return ValueError(f"armies {quote(typed)} is ambiguous: {advice}")
