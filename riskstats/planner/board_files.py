"""Players' own boards: JSON, and the .map files of the games Conquest and Domination."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..inputs.checks import quote
from ..inputs.files import read_text
from .board import Board, Territory, assemble, blaming
from .board_dicts import as_board
from .names import printable

PIXELS = r"(-?\d{1,6}(?:\.\d+)?)"
TERRITORY = rf"([^,]+), ?{PIXELS} ?, ?{PIXELS} ?,([^,]+)((?:,.*)?)"
COUNTRY = rf"(\d{{1,6}}) (.+) (\d{{1,6}}) {PIXELS} {PIXELS}"
SPACED_COLOR = r"(?>.*? -?\d+ ).+ [\d.]+$"  # as in North 3 255 0 0, where any of the numbers might be the bonus
CONTINENT = rf"(?!{SPACED_COLOR})(.+?) (-?\d{{1,4}})(?: \S+)?"


class Line(NamedTuple):
    where: str
    text: str

    def fields(self, pattern: str, form: str) -> tuple[str, ...]:
        """The groups of a pattern that the whole line must match. `form` is the same for a person."""
        match = re.fullmatch(pattern, self.text)
        if not match:
            raise ValueError(f"{self.where}: expected {form}, not {quote(self.text)}")
        return tuple(printable(group.strip()) for group in match.groups())


Sections = dict[str, list[Line]]


def read_board(path: str | os.PathLike[str]) -> Board:
    """The board in a Conquest or Domination .map file, or in a JSON file. An error names the line and the cause."""
    path = Path(path)
    with blaming(f"board {quote(path.name)}"):
        text = read_text(path)
        sections = _sections(text)
        if "territories" in sections:
            return _conquest(sections)
        if "countries" in sections:
            return _domination(sections)
        if path.suffix.lower() != ".json" and not re.match(r'[\s\0[]*{[\s\0]*"', text):
            raise ValueError("it has no section [Territories] or [countries]")
        try:  # as bytes, because json also knows UTF-16 that has no byte order mark
            return as_board(json.loads(text.encode(), object_pairs_hook=_each_key_once))
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"it is not valid JSON: {error}") from None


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


def _position(x: str, y: str) -> tuple[float, float]:
    """A file's y runs down, and a board's up."""
    return float(x), -float(y)


def _conquest(sections: Sections) -> Board:
    """A territory's line names its continent and its neighbors."""
    bonuses = {}
    for line in sections.pop("continents", []):
        name, bonus = line.fields(r"([^=]+)= ?(-?\d{1,4})", "name=bonus")
        if name in bonuses:
            raise ValueError(f"{line.where}: the continent {quote(name)} is listed twice")
        bonuses[name] = int(bonus)
    territories = []
    for line in sections.pop("territories"):
        name, x, y, continent, rest = line.fields(TERRITORY, "name,x,y,continent,neighbors")
        neighbors = [each.strip() for each in rest.split(",") if each.strip()]
        territories.append(Territory(line.where, name, neighbors, continent, _position(x, y)))
    for heading, lines in sections.items():
        for line in lines:
            if re.fullmatch(TERRITORY, line.text):
                raise ValueError(f"{line.where}: this territory stands under [{heading}], not under [Territories]")
    return assemble(territories, bonuses, {})


def _domination(sections: Sections) -> Board:
    """Continents and countries are known by their numbers, so names may repeat. Borders have a section of their own."""
    form = "name, bonus and color, each one word"
    rows = [line.fields(CONTINENT, form) for line in sections.get("continents", [])]
    continents = _apart([name for name, _ in rows], range(1, len(rows) + 1))
    bonuses = {name: int(bonus) for name, (_, bonus) in zip(continents, rows)}
    countries = _countries(sections["countries"], {0: None} | dict(enumerate(continents, 1)))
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


def _countries(lines: list[Line], continents: dict[int, str | None]) -> dict[int, Territory]:
    """The countries by their numbers, each with a name of its own."""
    countries = {}
    first_words = Counter(word for line in lines for word in line.text.split()[1:2])
    for line in lines:
        own, name, continent, x, y = line.fields(COUNTRY, "number, name, continent, x and y, with spaces between")
        if int(own) in countries:
            raise ValueError(f"{line.where}: two countries have the number {own}")
        if int(continent) not in continents:
            raise ValueError(f"{line.where}: [continents] has no number {continent}")
        # The game reads Holm 1 as Holm, in continent 1. We take it for a name only in a series, as Zone 1 and Zone 2.
        numbered = re.fullmatch(r"(\S+) (\d{1,6})[\d .-]*", name)
        if numbered and int(numbered[2]) in continents:
            is_in_series = first_words[numbered[1]] > 1 and int(continent)
            if not is_in_series:
                raise ValueError(f"{line.where}: there is a number too many, or {quote(name)} needs _ for its spaces")
        countries[int(own)] = Territory(line.where, name, [], continents[int(continent)], _position(x, y))
    names = [country.name for country in countries.values()]
    names = _apart(names, [country.continent for country in countries.values()])
    names = _apart(names, countries)
    return {number: countries[number]._replace(name=name) for number, name in zip(countries, names)}


def _apart(names: list[str], marks: Iterable[object]) -> list[str]:
    """The names, of which those that repeat get their marks."""
    times = Counter(names)
    return [f"{name} ({mark})" if mark and times[name] > 1 else name for name, mark in zip(names, marks)]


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
