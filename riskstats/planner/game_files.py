"""A game's file: a table with a row for each territory, as a spreadsheet saves it."""

import csv
import io
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..inputs.checks import quote, whole
from ..inputs.files import read_text
from ..inputs.parsing import whole_number
from ..outputs.words import count, listed
from .board import Board, blaming
from .board_dicts import BoardLike, as_board
from .game import Game
from .names import FEW, NUMBER, as_seen, folded, is_slip, matching, printable, some
from .position import MAX_STACK

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = {"territory": "country", "owner": "player", "armies": "troops"}  # each with its other name
WORKBOOKS = ("PK\x03\x04", "ÐÏ\x11à")  # how .xlsx or .ods files begin, and .xls files
TOTAL = re.compile(r"\b(totals?|sum)\b", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    territory: str
    owner: str
    armies: str
    continent: str


def read_game(path: "str | os.PathLike[str] | pd.DataFrame", *, board: BoardLike = "classic") -> Game:
    """The game in a CSV file or a DataFrame with the columns territory, owner and armies.

    An error names the line and the cause.
    """
    board = as_board(board)
    if isinstance(path, str | os.PathLike):
        with blaming(f"game {quote(Path(path).name)}"):
            game = _game(_rows(read_text(Path(path))), board)
    elif hasattr(path, "columns"):
        with blaming("game, with its header as line 1"):
            game = _game(_rows(path.to_csv()), board)
    else:
        raise TypeError(f"a game must be a file's name or a DataFrame, not {quote(path)}")
    if game.unknown:
        effect = "Plans avoid what is unknown, and goals that may need it are left out"
        warnings.warn(f"The game has no armies for {some(game.unknown)}. {effect}.", stacklevel=2)
    return game


def _game(table: Iterator[Row], board: Board) -> Game:
    rows = [row for row in table if not TOTAL.search(row.territory) or matching(row.territory, board.neighbors)]
    continents_have_names = not all(row.continent.isdigit() for row in rows)
    lines: dict[str, int] = {}
    spellings: dict[str, str] = {}  # a player's name is as it first appears
    players = defaultdict(set)
    armies = {}
    for row in rows:
        with blaming(f"line {row.line}"):
            name = board.find(row.territory)
            if name not in board.neighbors:
                raise ValueError(f"{name} is a continent; give each territory a row")
            if lines.setdefault(name, row.line) != row.line:
                raise ValueError(f"{name} is given twice, also on line {lines[name]}")
            if row.continent.isdigit() and continents_have_names and row.continent not in board.continents:
                raise ValueError(f"{row.continent} stands under continent; the armies in {name} must be one number")
            if owner := as_seen(row.owner):
                players[spellings.setdefault(owner, printable(row.owner))].add(name)
            elif row.armies:
                raise ValueError(f"{name} has armies but no owner")
            if row.armies:
                what = f"the armies in {name}"
                armies[name] = whole(what, whole_number(what, row.armies), 1, MAX_STACK)
    if not armies:
        raise ValueError("it has no armies yet: fill in the owners and armies")
    for owner, other in permutations(sorted(players, key=lambda each: len(players[each])), 2):
        if len(players[owner]) <= FEW and _may_mean(owner, other):
            line = min(lines[name] for name in players[owner])
            doubt = f"{quote(owner)} has only {count(len(players[owner]), 'territory')}, and may mean {quote(other)}"
            raise ValueError(f"line {line}: {doubt}. Correct it, or give two players names that differ more")
    return Game(board, dict(players), armies)


def _may_mean(owner: str, other: str) -> bool:
    """Whether an owner may be a slip for the other, or short for it. Player 1 is not short for Player 12."""
    is_short = folded(other).startswith(folded(owner)) and NUMBER.findall(owner) == NUMBER.findall(other)
    return is_short or is_slip(owner, other)


def _rows(text: str) -> Iterator[Row]:
    """Each row below the header that is not blank. The header is the first that has all the `COLUMNS`."""
    if text.startswith(WORKBOOKS):
        raise ValueError("it is a spreadsheet's own format: save it as CSV")
    missing = list(COLUMNS)
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                header = list(map(folded, row))
                columns = [name if name in header else other for name, other in COLUMNS.items()]
                lacking = [name for name, column in zip(COLUMNS, columns) if header.count(column) != 1]
                missing = min(missing, lacking, key=len)
                if not missing:
                    break
            else:
                continue
            for row in reader:
                if "".join(row[len(header) :]).strip():  # 1,000 or 2,5 must not be read as 1 or 2
                    raise csv.Error("it has more cells than the header")
                cells = defaultdict(str, zip(header, map(str.strip, row)))
                values = [cells[column] for column in columns]
                if "\n" in "".join(values):
                    raise csv.Error("a cell has a line break, or a quote is not closed")
                if any(values):
                    yield Row._make([reader.line_num, *values, cells["continent"]])
            return
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num}: {error}") from None
    raise ValueError(f"it must be CSV, and its header needs {listed(f'one column {name}' for name in missing)}")
