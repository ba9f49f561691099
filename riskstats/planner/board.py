"""Territories, the borders between them, and their continents."""

import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

from ..inputs import checks
from ..inputs.checks import quote
from . import names
from .names import printable

MAX_TERRITORIES = 500
MAX_POSITION = 1_000_000
NEAR_MISS = 0.75  # the likeness of Peur and Peru


@dataclass(frozen=True)
class Board:
    """Each territory's `neighbors`, which are those that it can attack.

    A board may also have `continents`, their `bonuses`, the `positions` at which territories are drawn (with y
    upward), and the `other_names` that editions use.
    """

    neighbors: dict[str, list[str]]
    continents: dict[str, list[str]] = field(default_factory=dict)
    bonuses: dict[str, int] = field(default_factory=dict)
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    other_names: dict[str, str] = field(default_factory=dict)

    def find(self, name: str) -> str:
        """The territory or continent meant by a name in any letter case, another of its names, or a short form."""
        return names.find(name, self.known_names())

    def known_names(self) -> dict[str, str]:
        return self.other_names | {own: own for own in [*self.neighbors, *self.continents]}

    def spread(self, name: str, entries: Any, skip: Collection[str] = ()) -> dict[str, Any]:
        """The argument `name` by territory.

        A continent stands for those of its territories that have no entry of their own and are not in `skip`.
        """
        if not hasattr(entries, "items"):
            raise TypeError(f"{name} must be a dict by territory, such as {{'Peru': 3}}, not {quote(entries)}")
        by_place: dict[str, Any] = {}
        for typed, value in entries.items():
            place = self.find(typed)
            if place in by_place and by_place[place] != value:
                raise ValueError(f"{name} names {place} twice, with different values")
            by_place[place] = value
        by_territory: dict[str, Any] = {}
        for place, value in by_place.items():
            if place in self.neighbors:  # also if a continent has the same name
                by_territory[place] = value
            else:
                members = [each for each in self.continents[place] if each not in skip]
                by_territory = dict.fromkeys(members, value) | by_territory
        return by_territory


BoardLike = Board | str | Mapping[str, Iterable[str]]


class Territory(NamedTuple):
    """A territory as a file describes it. `where` says where, for a message."""

    where: str
    name: str
    neighbors: Sequence[str]
    continent: str | None
    position: tuple[float, float] | None


def classic_board() -> Board:
    """The 42 territories and 6 continents of the classic game.

    >>> classic_board().neighbors["Siam"]
    ['China', 'India', 'Indonesia']
    """
    text = files(__package__).joinpath("classic_board.json").read_bytes()
    return as_board(json.loads(text))


def as_board(board: Any) -> Board:
    """A Board from "classic", from {territory: neighbors}, or from a dict in the form of classic_board.json."""
    if isinstance(board, Board):
        return board
    if isinstance(board, str) and names.folded(board) == "classic":
        return classic_board()
    if not isinstance(board, Mapping) or not board:
        raise TypeError(
            "board must be 'classic', a result of read_board, or each territory with a list of its neighbors, "
            f"not {quote(board)}"
        )
    if isinstance(board.get("territories"), Mapping):
        return _from_facts(board)
    return _from_borders(board)


def assemble(territories: Sequence[Territory], bonuses: dict[str, int], other_names: dict[str, str]) -> Board:
    """A Board from a file's territories, which may spell their neighbors and continents loosely."""
    _check_names([territory.name for territory in territories])
    board = Board({}, {continent: [] for continent in bonuses}, bonuses, {}, other_names)
    for territory in territories:
        if territory.name in board.neighbors:
            raise ValueError(f"{territory.where}: the territory {quote(territory.name)} is listed twice")
        board.neighbors[territory.name] = []
    for territory in territories:
        with blaming(territory.where):
            neighbors = {_one_of(board.neighbors, name, "neighbor") for name in set(territory.neighbors)}
            board.neighbors[territory.name] = sorted(neighbors - {territory.name})
            if territory.continent is not None:
                continent = _one_of(bonuses, territory.continent, "continent")
                board.continents[continent].append(territory.name)
        if territory.position:
            board.positions[territory.name] = territory.position
    if len(board.positions) < len(territories):  # some cannot be drawn without the others
        board.positions.clear()
    return board


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Begin an error's message with the place of its cause."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{where}: {error}") from None


def _one_of(known: Collection[str], name: str, kind: str) -> str:
    return names.only(names.spelt_like(name, known), name, known, kind)


def _from_borders(borders: Mapping[Any, Any]) -> Board:
    """Every border is two-way here, and need be listed from one side only."""
    rows = {printable(name): _name_list(f"the neighbors of {quote(name)}", borders[name]) for name in borders}
    neighbors = {name: set(others) for name, others in rows.items()}
    for name, others in rows.items():
        for other in others:
            neighbors.setdefault(other, set()).add(name)
    _check_names(neighbors)
    _check_slips(rows, neighbors)
    return Board({name: sorted(neighbors[name] - {name}) for name in sorted(neighbors)})


def _check_slips(rows: dict[str, list[str]], neighbors: dict[str, set[str]]) -> None:
    """A territory needs no row of its own, so a slip of the pen would silently make a new one.

    Iceland may stand beside Ireland, so a doubt is only a warning. It is an error if the author meant to give every
    territory a row: all the others have one, even one that adds nothing.
    """
    borders = {(name, other) for name in rows for other in rows[name]}
    has_idle_row = not all(rows.values()) or any((other, name) in borders for name, other in borders)
    for name in sorted(neighbors.keys() - rows):
        others = sorted(neighbors.keys() - {name})
        if twins := names.spelt_like(name, others):
            raise ValueError(f"the board has both {quote(name)} and {quote(twins[0])}: spell a territory one way")
        together = set(neighbors[name]).union(*(rows[row] for row in neighbors[name]))  # nobody lists a name twice
        rivals = [other for other in others if other not in together and _marks(other) == _marks(name)]
        if re.search(r"[,;]\s*[^\W\d]", name):
            doubt = "several names in one pair of quotes"
        elif nearest := names.near(name, rivals, NEAR_MISS):
            doubt = f"a slip for {quote(nearest[0])}"
        else:
            continue
        message = f"{quote(name)} may be {doubt}; if it is a territory, give it an entry of its own"
        if has_idle_row and len(rows) == len(others):
            raise ValueError(message)
        warnings.warn(message, stacklevel=1)


def _marks(name: str) -> tuple[str, list[str]]:
    """What a slip seldom changes, and what tells North from South Africa or Zone 1 from Zone 2."""
    return name[0].lower(), names.NUMBER.findall(name)


def _from_facts(facts: Mapping[str, Any]) -> Board:
    bonuses = {}
    for continent, bonus in _object("bonuses", facts.get("bonuses", {})).items():
        bonuses[printable(continent)] = checks.whole(f"the bonus of {quote(continent)}", bonus, -10_000, 10_000)
    territories = []
    other_names = {}
    for name, about in facts["territories"].items():
        where = f"territory {quote(name)}"
        with blaming(where):
            neighbors = _name_list("neighbors", _object("its entry", about).get("neighbors"))
            continent = printable(about["continent"]) if "continent" in about else None
            position = _point(about["position"]) if "position" in about else None
            territories.append(Territory(where, printable(name), neighbors, continent, position))
            for other in _name_list("other_names", about.get("other_names", [])):
                other_names[other] = printable(name)
    if not bonuses or not all(territory.continent for territory in territories):
        _put_in_continents(territories, facts.get("continents", {}))
    if not bonuses:
        spellings = {names.folded(each.continent): each.continent for each in territories if each.continent}
        bonuses = dict.fromkeys(spellings.values(), 0)
    for other, continent in _object("continent_names", facts.get("continent_names", {})).items():
        other_names[printable(other)] = _one_of(bonuses, printable(continent), "continent")
    return assemble(territories, bonuses, other_names)


def _put_in_continents(territories: list[Territory], continents: Any) -> None:
    """A file may also list each continent's territories."""
    known = [territory.name for territory in territories]
    for continent, members in _object("continents", continents).items():
        for member in _name_list(f"the continent {quote(continent)}", members):
            index = known.index(_one_of(known, member, "territory"))
            home = territories[index].continent or printable(continent)
            if not names.spelt_like(continent, [home]):
                raise ValueError(f"{quote(member)} is in both {quote(home)} and {quote(continent)}")
            territories[index] = territories[index]._replace(continent=home)


def _object(what: str, value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{what} must be an object in braces, not {quote(value)}")
    return value


def _name_list(what: str, value: Any) -> list[str]:
    if not checks.is_list(value) and not isinstance(value, set | frozenset):
        raise TypeError(f"{what} must be a list of names, not {quote(value)}")
    return [printable(name) for name in value]


def _point(value: Any) -> tuple[float, float]:
    if not checks.is_list(value) or len(value) != 2:
        raise TypeError(f"position must be two numbers, not {quote(value)}")
    x, y = (checks.real("position", number, MAX_POSITION) for number in value)
    return x, y


def _check_names(territories: Collection[str]) -> None:
    if not territories:
        raise ValueError("the board has no territories")
    if len(territories) > MAX_TERRITORIES:
        raise ValueError(f"the board has {len(territories):,} territories; the limit is {MAX_TERRITORIES}")
    if not all(map(str.strip, territories)):
        raise ValueError("a territory has an empty name")
