"""Territories and borders, and their names as people type them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from unicodedata import normalize

from ..inputs.checks import is_list, quote, suggestion
from ..outputs.words import listed

MAX_TERRITORIES = 500


def _plain(name: object) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    if not isinstance(name, str):
        raise TypeError(f"a territory's name must be text, not {quote(name)}")
    return "".join(filter(str.isalnum, normalize("NFKD", name).casefold())) or name


@dataclass(frozen=True)
class Board:
    """Each territory's `neighbors`. The classic board also has `continents`, their `bonuses`, the `positions` at
    which territories are drawn, and the `other_names` that editions use.
    """

    neighbors: dict[str, list[str]]
    continents: dict[str, list[str]] = field(default_factory=dict)
    bonuses: dict[str, int] = field(default_factory=dict)
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    other_names: dict[str, str] = field(default_factory=dict)

    def find(self, name: str) -> str:
        """The territory or continent meant by a name in any letter case, another of its names, or a beginning."""
        names = {own: own for own in (*self.neighbors, *self.continents)} | self.other_names
        known, typed = {_plain(each): own for each, own in names.items()}, _plain(name)
        if typed in known:
            return known[typed]
        begun = sorted({own for each, own in known.items() if typed and each.startswith(typed)})
        if len(begun) > 1:
            raise ValueError(f"territory {quote(name)} is ambiguous: it may be {listed(begun, 'or')}")
        if not begun:
            raise ValueError(f"unknown territory {quote(name)}; {suggestion(name.title(), names)}")
        return begun[0]

    def spread(self, name: str, entries: Any, skip: Any = ()) -> dict[str, Any]:
        """The argument `name` by territory. A continent stands for those of its territories that have no entry of
        their own and are not in `skip`.
        """
        if not hasattr(entries, "items"):
            raise TypeError(f"{name} must be a dict by territory, such as {{'Peru': 3}}, not {quote(entries)}")
        named: dict[str, Any] = {}
        for typed, value in entries.items():
            if (place := self.find(typed)) in named and named[place] != value:
                raise ValueError(f"{name} names {place} twice, with different values")
            named[place] = value
        values: dict[str, Any] = {}
        for place, value in named.items():
            if place in self.continents:
                values = {each: value for each in self.continents[place] if each not in skip} | values
            else:
                values[place] = value
        return values


def classic_board() -> Board:
    """The 42 territories and 6 continents of the classic game.

    >>> classic_board().neighbors["Siam"]
    ['China', 'India', 'Indonesia']
    """
    facts = json.loads(files(__package__).joinpath("classic_board.json").read_bytes())
    territories, bonuses = facts["territories"].items(), facts["bonuses"]
    return Board(
        {name: each["neighbors"] for name, each in territories},
        {continent: [name for name, each in territories if each["continent"] == continent] for continent in bonuses},
        bonuses,
        {name: tuple(each["position"]) for name, each in territories},
        {other: name for name, each in territories for other in each.get("other_names", ())},
    )


def as_board(board: Any) -> Board:
    """A Board from "classic" or {territory: neighbors}, in which a border need be listed from one side only."""
    if isinstance(board, Board):
        return board
    if isinstance(board, str) and _plain(board) == "classic":
        return classic_board()
    if not isinstance(board, Mapping) or not board:
        raise TypeError(f"board must be 'classic' or each territory with a list of its neighbors, not {quote(board)}")
    spelling: dict[str, str] = {}
    neighbors: dict[str, list[str]] = {}
    for name, others in board.items():
        if not is_list(others) and not isinstance(others, set | frozenset):
            raise TypeError(f"the neighbors of {quote(name)} must be a list of names, not {quote(others)}")
        for other in (name, *others):
            if (first := spelling.setdefault(_plain(other), other)) != other:
                raise ValueError(f"the board has both {quote(first)} and {quote(other)}: spell a territory one way")
            neighbors.setdefault(other, []).append(name)
            neighbors[name].append(other)
    if len(neighbors) > MAX_TERRITORIES:
        raise ValueError(f"the board has {len(neighbors):,} territories; the limit is {MAX_TERRITORIES}")
    return Board({name: sorted(set(neighbors[name]) - {name}) for name in sorted(neighbors)})
