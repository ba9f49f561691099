"""The fortifying move, which ends a turn: armies go from one of the player's territories to another, along their own.

It can fill one garrison, which until then need not be kept back.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from .position import Holding, Position

MOST_DONORS = 3


class Move(NamedTuple):
    """A fortifying move."""

    source: str
    target: str
    armies: int


def linked(position: Position, garrison: str, conquests: Collection[str] = ()) -> set[str]:
    """The territories from which a garrison can be fortified, once these have been conquered."""
    others = position.mine.keys() | conquests
    found = new = {garrison}
    while new:
        new = {name for name in others - found if not new.isdisjoint(position.board.neighbors[name])}
        found = found | new
    return found


def donors(position: Position, garrison: str) -> list[tuple[int, str]]:
    """The spare armies of the territories that could fortify a garrison once the targets are taken, the most first."""
    names = linked(position, garrison, position.take) & position.mine.keys() - {garrison}
    spare = [(position.mine[name] - position.leave.get(name, 1), name) for name in names]
    return sorted((donor for donor in spare if donor[0] > 0), reverse=True)


def last_move(position: Position) -> Move | None:
    """The move that fills the only garrison that lacks armies, if there is one. No target may be left."""
    shortfall = position.shortfall()
    if position.fortify and len(shortfall) == 1:
        ((garrison, lacking),) = shortfall.items()
        for spare, donor in donors(position, garrison):
            if spare >= lacking:
                return Move(donor, garrison, lacking)
    return None


def holdings(position: Position, place: int) -> list[Holding]:
    """The ways to have every garrison at the end for which there are enough armies. The first may not fortify."""
    ways = [Holding(position.leave)]
    if position.fortify:
        for garrison in position.garrisons():
            ways += _filling(position, garrison)
    spare = place + sum(armies - position.leave.get(name, 1) for name, armies in position.mine.items())
    return [way for way in ways if spare >= 0 and sum(position.shortfall(way.keep).values()) <= place]


def _filling(position: Position, garrison: str) -> Iterator[Holding]:
    """A stack that ends its attacks owes the garrison, or else a territory sets armies aside for it from the start."""
    leave = position.leave
    wanted = leave[garrison]
    at_home = position.mine.get(garrison, 1)
    for kept in sorted({1, at_home}, reverse=True):
        if kept < wanted:
            yield Holding(leave | {garrison: kept}, garrison, wanted - kept)
    for spare, donor in donors(position, garrison)[:MOST_DONORS]:
        given = min(spare, wanted - 1)
        yield Holding(leave | {garrison: wanted - given, donor: leave.get(donor, 1) + given}, garrison)
