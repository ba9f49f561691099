"""The names on a board, as people spell and shorten them."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from unicodedata import category, normalize

from ..inputs.checks import quote
from ..outputs.words import listed

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
ACCENTS = re.compile("[\u0300-\u036f]")
SEPARATORS = re.compile(r"[\s_.,'’–-]")
WORD = re.compile(r"[^\s_.–-]+")
NUMBER = re.compile(r"(?:(?<!\w)-)?\d+")  # a hyphen after a letter or a digit is no minus sign
MINUS = "\x01"  # marks in a folded name, which no printable name can hold
END = "\x02"
MOST_LISTED = 8
FEW = 2  # territories: a player or a continent with no more may be a slip of the pen
LABEL = re.compile(r"\d+|(?<=[\s_-])(?:\w|[IVX]+)\b")  # as in Zone 2, Team B or Region IV


def printable(name: object) -> str:
    """A name with its control characters spelt out, so that no terminal obeys them."""
    if not isinstance(name, str):
        raise TypeError(f"a territory's name must be text, not {quote(name)}")
    return CONTROLS.sub(lambda control: ascii(control[0]).strip("'"), name)


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name without its letter case, accents and separators. Its numbers stay whole, apart and signed."""
    text = ACCENTS.sub("", normalize("NFKD", name).casefold())
    text = normalize("NFC", text).replace("−", "-")  # marks that are no accents, as in ぎ, rejoin their letters
    text = NUMBER.sub(lambda number: number[0].replace("-", MINUS) + END, text)
    return SEPARATORS.sub("", text) or name


def _bare(name: str) -> str:
    """A folded name without its symbols, such as ! and &."""
    return "".join(character for character in folded(name) if category(character)[0] not in "PS")


def _begins(name: str, typed: str) -> bool:
    """Whether `typed` is short for the name. No number is left out once one is given: 0 is not short for 0,1."""
    numbers = len(NUMBER.findall(typed))
    if numbers and numbers != len(NUMBER.findall(name)):
        return False
    return folded(name).startswith(folded(typed)) or _bare(name).startswith(folded(typed))


def _initials(name: str) -> str:
    """Its capitals: Eastern US is EUS, so that eu is only Europe."""
    return folded("".join(filter(str.isupper, name)))


def _words_begin(name: str, typed: str) -> bool:
    """Whether each word that is typed is short for the name's, as in W. Australia."""
    words = WORD.findall(name)
    beginnings = WORD.findall(typed)
    same_numbers = NUMBER.findall(name) == NUMBER.findall(typed)
    return same_numbers and 1 < len(beginnings) <= len(words) and all(map(_begins, words, beginnings))


def spelt_like(name: str, known: Collection[str]) -> list[str]:
    """The known name that is this one, or else those that differ from it only in spelling."""
    if name in known:
        return [name]
    spelling = folded(name)
    return [each for each in known if folded(each) == spelling]


def matching(typed: str, names: Collection[str]) -> list[str]:
    """The names that may be meant, by the strictest reading that gives any."""
    spelling = folded(typed)
    return (
        spelt_like(typed, names)
        or [name for name in names if _bare(name) == spelling]
        or [name for name in names if _begins(name, typed) or _initials(name) == spelling]
        or [name for name in names if _words_begin(name, typed)]
    )


def find(typed: str, names: Mapping[str, str], kind: str = "territory") -> str:
    """What a typed name stands for. `names` gives the full name for each name that is known."""
    typed = printable(typed)
    if not typed:
        raise ValueError(f"a {kind} needs a name")
    return only(sorted({names[name] for name in matching(typed, names)}), typed, names, kind)


def only(meanings: list[str], typed: str, known: Collection[str], kind: str) -> str:
    """The one meaning of a name, or an error with those that may be meant."""
    if len(meanings) > 1:
        raise ValueError(f"{kind} {quote(typed)} is ambiguous: it may be {some(meanings, 'or')}")
    if not meanings:
        nearest = near(typed, known)
        choices = f"choose from {some(sorted(known), 'or')}" if known else "the file lists none"
        hint = f"did you mean {listed(nearest, 'or')}?" if nearest else choices
        raise ValueError(f"unknown {kind} {quote(typed)}; {hint}")
    return meanings[0]


def near(name: str, known: Iterable[str], likeness: float = 0.6) -> list[str]:
    """Up to three known names that have this likeness, from 0 to 1, the nearest first."""
    by_spelling = {folded(each)[:60]: each for each in known}
    return [by_spelling[each] for each in get_close_matches(folded(name)[:60], by_spelling, cutoff=likeness)]


def is_slip(name: str, other: str) -> bool:
    """Whether one letter is missing, added or changed, or two are swapped. Team A is no slip for Team B."""
    labels = LABEL.findall(name), LABEL.findall(other)
    short, long = sorted((folded(each).replace(END, "") for each in (name, other)), key=len)
    if (all(labels) and labels[0] != labels[1]) or len(long) < 3:
        return False
    while short and short[0] == long[0]:
        short, long = short[1:], long[1:]
    swapped = long[1::-1] + long[2:]
    return short != long and (long[1:] in (short, short[1:]) or short == swapped)


def as_seen(owner: str) -> str:
    """What tells players apart: all but letter case and what cannot be seen."""
    visible = "".join(character for character in owner if category(character) != "Cf")
    return printable(" ".join(normalize("NFC", visible).casefold().split()))


def some(names: list[str], last: str = "and") -> str:
    """Names as in a sentence, but only the first of very many."""
    if len(names) > MOST_LISTED + 1:
        names = [*names[:MOST_LISTED], f"{len(names) - MOST_LISTED} others"]
    return listed(names, last)
