"""The `plan` command."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from .._checks import quote
from .._parsing import whole_number

EXAMPLES = [
    ("plan --mine siam=16 --take aus=2", "the best way to take a continent"),
    ("plan --mine ukraine=45 --take asia=2 china=6", "2 in each, but 6 in China"),
    ("plan --mine alaska=13 japan=9 --take kam=15 --place 3", "where to place"),
]
LISTS = {
    "mine": "your territories, with armies as on the board",
    "take": "the territories or continents to take, with their defenders",
    "through": "enemy territories to take only if that helps",
    "leave": "armies to hold at the end (default: 1)",
    "rules-in": "rules for attacks on one territory, such as china=capital",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, text in LISTS.items():
        metavar, required = "NAME=RULES" if name == "rules-in" else "NAME=N", name in ("mine", "take")
        parser.add_argument(f"--{name}", nargs="+", action="extend", metavar=metavar, required=required, help=text)
    parser.add_argument("--place", metavar="N", default="0", help="new armies to put on your territories first")
    parser.add_argument("--board", metavar="FILE", help='your own board, as JSON: {"territory": ["neighbor", ...]}')
    parser.add_argument("--balanced-blitz", action="store_true", help="the 2021 version; the game has changed since")


def answer(options: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    from ..strategy.board import as_board
    from ..strategy.plan import best_plan

    board = as_board("classic" if options.board in (None, "classic") else _read_board(options.board))
    armies = {
        name: {place: whole_number(f"--{name} for {quote(place)}", n) for place, n in _entries(options, name).items()}
        for name in ("mine", "take", "through", "leave")
    }
    rules = dict.fromkeys(board.neighbors, options.rules or "classic")
    plan = best_plan(
        **armies,
        place=whole_number("--place", options.place),
        rules=rules | board.spread("--rules-in", _entries(options, "rules-in")),
        board=board,
        balanced_blitz=options.balanced_blitz,
    )
    data = {name: getattr(plan, name) for name in ("mine", "take", "through", "balanced_blitz", "win", "placement")}
    data |= {"rules": {name: str(each) for name, each in plan.rules.items()}, "on_board": True}
    lines = [plan.title(), ""]
    lines += [f"Place {n} in {name}." for name, n in plan.placement.items() if plan.orders]
    lines += [f"{number:>2}. {step.order}" for number, step in enumerate(plan.orders, 1)]
    notes = [
        "",
        "Fight each attack to the end. Move in no fewer than a full hand of dice, or all that you can.",
        "Later armies are those of a typical success. If the dice stray far, ask again from the board as it stands.",
    ]
    lines += notes if plan.orders else ["No plan has a chance: bring more armies, or take less."]
    return data | {"steps": [step._asdict() for step in plan.orders]}, lines


def _entries(options: argparse.Namespace, name: str) -> dict[str, str]:
    """Entries such as `peru=3`, `new guinea = 2,` or `siam:4`, however the shell has cut them into words."""
    text = " ".join(getattr(options, name.replace("-", "_")) or ())
    text = re.sub(r"\s*([=:+])\s*", r"\1", text)
    entry = r"([^=:]+)[=:](\S+?)(?:[,;]?(?:\s+|$)|[,;](?=[^\W\d]))"
    if rest := re.sub(entry, "", text).strip():
        raise ValueError(f"--{name} takes entries with =, as in {EXAMPLES[0][0]}; {quote(rest)} is not one")
    return {place.strip(): value for place, value in re.findall(entry, text)}


def _read_board(path: str) -> Any:
    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            names = [name for name, _ in pairs]
            raise ValueError(f"it lists {quote(max(names, key=names.count))} twice")
        return dict(pairs)

    try:
        return json.loads(Path(path).read_bytes(), object_pairs_hook=once)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"--board {quote(path)} must be JSON in UTF-8, with each territory once: {error}") from None
