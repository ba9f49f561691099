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
        nearest = near(typed, known) or near(typed, known, 0)
        hint = f"did you mean {listed(nearest, 'or')}?" if nearest else "the file lists none"
        raise ValueError(f"unknown {kind} {quote(typed)}; {hint}")
    return meanings[0]


def near(name: str, known: Iterable[str], likeness: float = 0.6) -> list[str]:
    """Up to three known names that have this likeness, from 0 to 1, the nearest first."""
    by_spelling = {folded(each)[:60]: each for each in known}
    return [by_spelling[each] for each in get_close_matches(folded(name)[:60], by_spelling, cutoff=likeness)]


def some(names: list[str], last: str = "and") -> str:
    """Names as in a sentence, but only the first of very many."""
    if len(names) > MOST_LISTED + 1:
        names = [*names[:MOST_LISTED], f"{len(names) - MOST_LISTED} others"]
    return listed(names, last)
