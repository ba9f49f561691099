"""The names on a board, as people spell and shorten them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from unicodedata import category, normalize

from ..inputs.checks import quote, suggestion
from ..outputs.words import listed

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
ACCENTS = re.compile("[\u0300-\u036f]")
SEPARATORS = re.compile(r"[\s_.,'’–-]")
NUMBER = re.compile(r"(?:(?<!\w)-)?\d+")  # a hyphen after a letter or a digit is no minus sign
MINUS = "\x01"  # marks in a folded name, which no printable name can hold
END = "\x02"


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


def spelt_like(name: str, known: Iterable[str]) -> list[str]:
    """The known name that is this one, or else those that differ from it only in spelling."""
    known = list(known)
    if name in known:
        return [name]
    spelling = folded(name)
    return [each for each in known if folded(each) == spelling]


def find(typed: str, names: Mapping[str, str]) -> str:
    """What a typed name stands for. `names` gives the full name for each name that is known."""
    typed = printable(typed)
    matches = spelt_like(typed, names)
    if typed and not matches:
        matches = [name for name in names if _bare(name) == folded(typed)]
    if typed and not matches:
        matches = [name for name in names if _begins(name, typed)]
    meanings = sorted({names[name] for name in matches})
    if not meanings:
        raise ValueError(f"unknown territory {quote(typed)}; {suggestion(typed.title(), names)}")
    if len(meanings) > 1:
        raise ValueError(f"territory {quote(typed)} is ambiguous: it may be {listed(meanings, 'or')}")
    return meanings[0]
