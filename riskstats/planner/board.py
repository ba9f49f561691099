"""Territories, the borders between them, and their continents."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..inputs.checks import quote
from . import names

MAX_TERRITORIES = 500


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


class Territory(NamedTuple):
    """A territory as a file describes it. `where` says where, for a message."""

    where: str
    name: str
    neighbors: Sequence[str]
    continent: str | None
    position: tuple[float, float] | None


def assemble(territories: Sequence[Territory], bonuses: dict[str, int], other_names: dict[str, str]) -> Board:
    """A Board from a file's territories, which may spell their neighbors and continents loosely."""
    check_names([territory.name for territory in territories])
    board = Board({}, {continent: [] for continent in bonuses}, bonuses, {}, other_names)
    for territory in territories:
        if territory.name in board.neighbors:
            raise ValueError(f"{territory.where}: the territory {quote(territory.name)} is listed twice")
        board.neighbors[territory.name] = []
    for territory in territories:
        with blaming(territory.where):
            neighbors = {one_of(board.neighbors, name, "neighbor") for name in set(territory.neighbors)}
            board.neighbors[territory.name] = sorted(neighbors - {territory.name})
            if territory.continent is not None:
                continent = one_of(bonuses, territory.continent, "continent")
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


def one_of(known: Collection[str], name: str, kind: str) -> str:
    return names.only(names.spelt_like(name, known), name, known, kind)


def check_names(territories: Collection[str]) -> None:
    if not territories:
        raise ValueError("the board has no territories")
    if len(territories) > MAX_TERRITORIES:
        raise ValueError(f"the board has {len(territories):,} territories; the limit is {MAX_TERRITORIES}")
    if not all(map(str.strip, territories)):
        raise ValueError("a territory has an empty name")
