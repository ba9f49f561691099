"""The entries of `riskstats plan`, such as peru=3: as people type them, and in a command to print."""

import re
import shlex
from argparse import Namespace
from collections.abc import Collection
from itertools import groupby

from ..inputs.checks import quote
from ..inputs.parsing import whole_number

ENTRY = re.compile(r"([^=:]+)[=:](\S+?)(?:[,;]?(?:\s+|$)|[,;](?=[^\W\d]))")


def read_counts(flag: str, words: list[str] | None, names: Collection[str]) -> dict[str, int]:
    entries = read_entries(flag, words, names)
    return {place: whole_number(f"{flag} for {quote(place)}", entries[place]) for place in entries}


def read_entries(flag: str, words: list[str] | None, names: Collection[str]) -> dict[str, str]:
    """Entries such as `peru=3`, `new guinea = 2,` or `siam:4`, however the shell has cut them into words."""
    awkward = [name for name in names if re.search("[=:]", name)]  # these are never cut

    def awkward_name(word: str) -> str:
        return max((name for name in awkward if word.startswith(f"{name}=")), key=len, default="")

    pairs = []
    for name, run in groupby(words or (), awkward_name):
        if name:
            pairs += [(name, word.removeprefix(f"{name}=")) for word in run]
        else:
            pairs += _loose_pairs(flag, " ".join(run))
    entries: dict[str, str] = {}
    for place, value in pairs:
        if entries.setdefault(place.strip(), value) != value:
            raise ValueError(f"{flag} names {quote(place.strip())} twice, with different values")
    return entries


def _loose_pairs(flag: str, typed: str) -> list[tuple[str, str]]:
    text = re.sub(r"\s*([=:+])\s*", r"\1", typed)
    if rest := ENTRY.sub("", text).strip():
        raise ValueError(f"{flag} takes entries with =, such as siam=16; {quote(rest)} is not one")
    return ENTRY.findall(text)


def flagged(flag: str, entries: list[str] | None) -> list[str]:
    """The words of an option that takes a list."""
    if not entries:
        return []
    if any(entry.startswith("-") for entry in entries):  # alone, it would be taken for an option
        return [f"{flag}={entry}" for entry in entries]
    return [flag, *entries]


def command(words: list[str], options: Namespace) -> str:
    """A command with these words, and with the other options as they were typed."""
    typed = [f"--{name}={value}" for name in ("rules", "board", "tolerance") if (value := getattr(options, name))]
    if options.balanced_blitz:
        typed.append("--balanced-blitz")
    if options.no_fortify:
        typed.append("--no-fortify")
    return shlex.join(["riskstats", "plan", *words, *typed])
