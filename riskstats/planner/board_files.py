"""Players' own boards: JSON, and the .map files of the games Conquest and Domination."""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from ..inputs.checks import quote
from .board import Board, Territory, as_board, assemble, blaming
from .names import printable

MAX_BYTES = 5_000_000
PIXELS = r"(-?\d{1,6}(?:\.\d+)?)"


class Line(NamedTuple):
    where: str
    text: str

    def fields(self, pattern: str, form: str) -> tuple[str, ...]:
        """The groups of a pattern that the whole line must match. `form` is the same for a person."""
        if "\ufffd" in self.text:
            raise ValueError(f"{self.where}: {quote(self.text)} is not UTF-8; save the file as UTF-8")
        match = re.fullmatch(pattern, self.text)
        if not match:
            raise ValueError(f"{self.where}: expected {form}, not {quote(self.text)}")
        return tuple(printable(group.strip()) for group in match.groups())


Sections = dict[str, list[Line]]


def read_board(path: str | os.PathLike[str]) -> Board:
    """The board in a Conquest or Domination .map file, or in a JSON file. An error names the line and the cause."""
    path = Path(path).expanduser()
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    with blaming(f"board {quote(path.name)}"):
        if len(content) > MAX_BYTES:
            raise ValueError(f"the limit for a board's file is {MAX_BYTES:,} bytes")
        sections = _sections(content.decode("utf-8-sig", errors="replace"))
        if "territories" in sections:
            return _conquest(sections)
        if "countries" in sections:
            return _domination(sections)
        return as_board(_json(content))


def _json(content: bytes) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_each_key_once)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError(
            f"it must be JSON, or a .map file with a section [Territories] or [countries], in UTF-8; as JSON: {error}"
        ) from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"it lists {quote(key)} twice")
    return dict(pairs)


def _sections(text: str) -> Sections:
    """The lines under each [heading], without blank lines and comments."""
    sections: Sections = {}
    lines: list[Line] = []
    for number, written in enumerate(text.splitlines(), 1):
        line = " ".join(written.split())
        if re.fullmatch(r"\[[A-Za-z ]+\]", line):
            lines = sections.setdefault(line.strip("[ ]").lower(), [])
        elif line and not line.startswith(";"):
            lines.append(Line(f"line {number}", line))
    return sections


def _bonuses(sections: Sections, pattern: str, form: str) -> dict[str, int]:
    bonuses = {}
    for line in sections.get("continents", []):
        name, bonus = line.fields(pattern, form)
        if name in bonuses:
            raise ValueError(f"{line.where}: the continent {quote(name)} is listed twice")
        bonuses[name] = int(bonus)
    return bonuses


def _position(x: str, y: str) -> tuple[float, float]:
    """A file's y runs down, and a board's up."""
    return float(x), -float(y)


def _conquest(sections: Sections) -> Board:
    """A territory's line names its continent and its neighbors."""
    bonuses = _bonuses(sections, r"([^=]+)= ?(-?\d{1,4})", "name=bonus")
    territories = []
    for line in sections["territories"]:
        pattern = rf"([^,]+), ?{PIXELS} ?, ?{PIXELS} ?,([^,]+)((?:,.*)?)"
        name, x, y, continent, rest = line.fields(pattern, "name,x,y,continent,neighbors")
        neighbors = [each.strip() for each in rest.split(",") if each.strip()]
        territories.append(Territory(line.where, name, neighbors, continent, _position(x, y)))
    return assemble(territories, bonuses, {})


def _domination(sections: Sections) -> Board:
    """Continents and countries are known by their numbers, and borders have a section of their own."""
    bonuses = _bonuses(sections, r"(.+?) (-?\d{1,4})(?: \S+)?", "name, bonus and color, with spaces between")
    continents = {0: None} | dict(enumerate(bonuses, 1))
    countries: dict[int, Territory] = {}
    for line in sections["countries"]:
        pattern = rf"(\d{{1,6}}) (.+) (\d{{1,6}}) {PIXELS} {PIXELS}"
        own, name, continent, x, y = line.fields(pattern, "number, name, continent, x and y, with spaces between")
        if int(own) in countries:
            raise ValueError(f"{line.where}: two countries have the number {own}")
        if int(continent) not in continents:
            raise ValueError(f"{line.where}: [continents] has no number {continent}")
        territory = Territory(line.where, name, [], continents[int(continent)], _position(x, y))
        countries[int(own)] = territory
    borders = _borders(sections.get("borders", []), countries)
    territories = []
    for number, country in countries.items():
        if number not in borders:  # the file may have been cut short
            raise ValueError(
                f"{country.where}: {quote(country.name)} has no line under [borders]; "
                f"if it can attack nowhere, put {number} there by itself"
            )
        territories.append(country._replace(neighbors=borders[number]))
    return assemble(territories, bonuses, {})


def _borders(lines: list[Line], countries: dict[int, Territory]) -> dict[int, list[str]]:
    """The names of the countries that each can attack, by its number."""
    borders: dict[int, list[str]] = {}
    for line in lines:
        (text,) = line.fields(r"(\d{1,6}(?: \d{1,6})*)", "the numbers of a country and of its neighbors")
        numbers = [int(word) for word in text.split()]
        for number in numbers:
            if number not in countries:
                raise ValueError(f"{line.where}: [countries] has no number {number}")
        country, *neighbors = numbers
        borders.setdefault(country, []).extend(countries[number].name for number in neighbors)
    return borders
