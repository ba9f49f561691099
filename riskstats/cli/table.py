"""`riskstats table`: every battle up to a size."""

import json
import shutil
import sys
from collections.abc import Iterator

import riskstats as rs

from ..outcome import as_shown
from ..outputs.tables import write_csv
from . import text
from .question import Answer, Question

JSON_BLOCK = 10_000  # rows at a time, or a large grid would fill the memory


def answer(ask: Question) -> Answer:
    if ask.options.csv and ask.options.json:
        raise ValueError("--csv and --json exclude each other")
    sizes = ask.armies(1, 2, "the most attackers and the most defenders, as in `table 25 25`")
    grid = rs.grid(ask.fighting(sizes[0], fewest=1), sizes[-1], rules=ask.rules)
    grid["attackers"] += ask.behind
    return ask.asked | {"table": grid}


def print_json(answer: Answer) -> None:
    grid = answer["table"]
    print(json.dumps(answer | {"table": []}).removesuffix("]}"), end="")
    for start in range(0, len(grid), JSON_BLOCK):
        rows = grid.iloc[start : start + JSON_BLOCK].to_dict("records")
        if start:
            print(", ", end="")
        print(json.dumps(rows).strip("[]"), end="")
    print("]}")


def print_csv(answer: Answer) -> None:
    grid = answer["table"]
    if answer["on_board"]:
        grid = grid.assign(on_board="true")
    write_csv(grid, sys.stdout)
    sys.stdout.flush()
    print(f"Rules: {answer['rules']}. {text.counting(answer)}", file=sys.stderr)


def lines(answer: Answer) -> Iterator[str]:
    """Attackers down and defenders across, in blocks as wide as the terminal."""
    yield f"The attacker's chance to win in percent, {answer['rules']} rules"
    yield text.counting(answer)
    grid = answer["table"]
    attackers = grid["attackers"].unique().tolist()
    defenders = grid["defenders"].unique().tolist()
    chances = grid[["win", "loss"]].to_numpy()
    smallest = float(chances[chances > 0].min())
    chances = chances.reshape(len(attackers), len(defenders), 2)
    width = max(4, len(str(defenders[-1])) + 1)
    across = max(1, (shutil.get_terminal_size().columns - 11) // width)
    for first in range(0, len(defenders), across):
        block = slice(first, first + across)
        yield ""
        yield "           defenders"
        yield "attackers " + "".join(f"{number:>{width}}" for number in defenders[block])
        for number, row in zip(attackers, chances[:, block].tolist()):
            shown = [as_shown(win, loss, smallest, digits=0) for win, loss in row]
            yield f"{number:>9} " + "".join(each.rstrip("%").rjust(width) for each in shown)
