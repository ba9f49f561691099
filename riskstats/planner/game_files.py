"""A game's file: a table with a row for each territory, as a spreadsheet saves it."""

import csv
import io
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..inputs.checks import quote, whole
from ..inputs.files import read_text
from ..inputs.parsing import whole_number
from .board import BoardLike, as_board, blaming
from .game import Game
from .names import folded, near, printable, some
from .position import MAX_STACK

COLUMNS = ["territory", "owner", "armies"]


def read_game(path: str | os.PathLike[str], *, board: BoardLike = "classic") -> Game:
    """The game in a CSV file with the columns territory, owner and armies. An error names the line and the cause."""
    board = as_board(board)
    lines: dict[str, int] = {}
    spellings: dict[str, str] = {}  # a player's name is as it first appears
    players = defaultdict(set)
    armies = {}
    with blaming(f"game {quote(Path(path).name)}"):
        for line, (territory, owner, count) in _rows(read_text(Path(path))):
            with blaming(f"line {line}"):
                name = board.find(territory)
                if name not in board.neighbors:
                    raise ValueError(f"{name} is a continent; give each territory a row")
                if lines.setdefault(name, line) != line:
                    raise ValueError(f"{name} is given twice, also on line {lines[name]}")
                if owner:
                    players[spellings.setdefault(folded(owner), owner)].add(name)
                elif count:
                    raise ValueError(f"{name} has armies but no owner")
                if count:
                    what = f"the armies in {name}"
                    armies[name] = whole(what, whole_number(what, count), 1, MAX_STACK)
        if not armies:
            raise ValueError("it has no armies yet: fill in the owners and armies")
    game = Game(board, dict(players), armies)
    if game.unknown:
        effect = "Plans avoid what is unknown, and goals that may need it are left out"
        warnings.warn(f"The game has no armies for {some(game.unknown)}. {effect}.", stacklevel=2)
    for owner, held in players.items():
        if len(held) == 1 and (likely := near(owner, players.keys() - {owner})):
            warnings.warn(f"{owner} has only one territory. Is that a slip for {likely[0]}?", stacklevel=2)
    return game


def _rows(text: str) -> Iterator[tuple[int, Iterator[str]]]:
    """The line and the `COLUMNS` of each row below the header that is not blank."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                header = list(map(folded, row))
                if all(header.count(column) == 1 for column in COLUMNS):
                    break
            else:
                continue
            for row in reader:
                if "".join(row[len(header) :]).strip():  # 1,000 or 2,5 must not be read as 1 or 2
                    raise csv.Error("it has more cells than the header")
                cells = dict(zip(header, row))
                values = [cells.get(column, "").strip() for column in COLUMNS]
                if "\n" in "".join(values):
                    raise csv.Error("a cell has a line break, or a quote is not closed")
                if any(values):
                    yield reader.line_num, map(printable, values)
            return
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num}: {error}") from None
    raise ValueError("it must be CSV with a header that has territory, owner and armies, once each")
