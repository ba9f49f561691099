"""Boards as dicts, which is what JSON holds. There are two layouts: only the borders, or each territory's facts."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.resources import files
from itertools import product
from typing import Any

from ..inputs import checks
from ..inputs.checks import quote
from . import names
from .board import Board, Territory, assemble, blaming, check_names, one_of
from .names import printable

MAX_POSITION = 1_000_000
NEAR_MISS = 0.75  # the likeness of Peur and Peru
LAYOUTS = (
    """a board's layout is {"Peru": ["Brazil", ...], ...}, """
    """or {"territories": {"Peru": {"neighbors": ["Brazil", ...], "continent": "South America"}, ...}}"""
)

BoardLike = Board | str | Mapping[str, Iterable[str]]


def classic_board() -> Board:
    """The 42 territories and 6 continents of the classic game.

    >>> classic_board().neighbors["Siam"]
    ['China', 'India', 'Indonesia']
    """
    text = files(__package__).joinpath("classic_board.json").read_bytes()
    return as_board(json.loads(text))


def as_board(board: Any) -> Board:
    """A Board from "classic", or from a dict in either layout."""
    if isinstance(board, Board):
        return board
    if isinstance(board, str) and names.folded(board) == "classic":
        return classic_board()
    if not isinstance(board, Mapping) or not board:
        raise TypeError(f"board must be 'classic', a result of read_board or a dict, not {quote(board)}: {LAYOUTS}")
    facts = _entries("board", board, "territories", "continents", "bonuses")
    try:
        if isinstance(facts.get("territories"), Mapping):
            return _from_facts(facts)
        result = _from_borders(board)
    except TypeError as error:
        raise TypeError(f"{error}; {LAYOUTS}") from None
    if "territories" in facts and ("continents" in facts or _stands_apart(result, facts["territories"])):
        raise ValueError(f'"territories" is a list without borders: {LAYOUTS}')
    return result


def _stands_apart(board: Board, listed: Iterable[str]) -> bool:
    """Whether no other entry names any of these, as one would if they were a territory's neighbors."""
    return all(len(board.neighbors.get(name, ())) < 2 for name in listed)


def _entries(what: str, value: Any, *keys: str) -> dict[str, Any]:
    """An object's entries. Its keys may be in any letter case, and these `keys` may have a slip, or say bonus."""
    as_typed = dict(_object(what, value))
    in_lower_case = {printable(key).strip().lower(): entry for key, entry in as_typed.items()}
    entries = in_lower_case | as_typed
    meant = {}
    for typed, key in product(entries, keys):
        if names.is_slip(typed, key) or f"{typed}es" == key:
            meant[key] = entries[typed]
    return meant | entries


def _from_borders(borders: Mapping[Any, Any]) -> Board:
    """Every border is two-way here, and need be listed from one side only."""
    rows = {printable(name): _name_list(f"the neighbors of {quote(name)}", borders[name]) for name in borders}
    neighbors = {name: set(others) for name, others in rows.items()}
    for name, others in rows.items():
        for other in others:
            neighbors.setdefault(other, set()).add(name)
    check_names(neighbors)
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
    for name, entry in facts["territories"].items():
        where = f"territory {quote(name)}"
        about = _entries(f"{where}: its entry", entry, "neighbors", "continent")
        with blaming(where):
            if about.get("bonus") and not bonuses:
                raise ValueError('a bonus belongs to a continent, as in "bonuses": {"Asia": 7} beside "territories"')
            neighbors = _name_list("neighbors", about.get("neighbors"))
            continent = printable(about["continent"]) if "continent" in about else None
            position = _point(about["position"]) if "position" in about else None
            territories.append(Territory(where, printable(name), neighbors, continent, position))
            for other in _name_list("other_names", about.get("other_names", [])):
                other_names[other] = printable(name)
    if not bonuses or not all(territory.continent for territory in territories):
        _put_in_continents(territories, facts.get("continents", {}))
    if not bonuses:
        bonuses = dict.fromkeys(_continents(territories, facts.get("continents", {})), 0)
    for other, continent in _object("continent_names", facts.get("continent_names", {})).items():
        other_names[printable(other)] = one_of(bonuses, printable(continent), "continent")
    return assemble(territories, bonuses, other_names)


def _continents(territories: list[Territory], listed: Mapping[str, Any]) -> Iterable[str]:
    """The continents that the territories name. Unless a small one is `listed` too, it might be a slip."""
    homes = [(each.where, each.continent) for each in territories if each.continent]
    spellings = {names.folded(home): home for _, home in homes}
    sizes = Counter(names.folded(home) for _, home in homes)
    for (where, home), other in product(homes, spellings.values()):
        is_small = sizes[names.folded(home)] <= min(names.FEW, sizes[names.folded(other)])
        if is_small and home not in listed and names.is_slip(home, other):
            advice = 'if both are continents, list them under "bonuses"'
            raise ValueError(f"{where}: the continent {quote(home)} may be a slip for {quote(other)}; {advice}")
    return spellings.values()


def _put_in_continents(territories: list[Territory], continents: Any) -> None:
    """A file may also list each continent's territories."""
    known = [territory.name for territory in territories]
    for continent, members in _object("continents", continents).items():
        for member in _name_list(f"the continent {quote(continent)}", members):
            index = known.index(one_of(known, member, "territory"))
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
