"""The command `plan`: its options, and its answer as text or JSON."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from itertools import groupby
from typing import TYPE_CHECKING, Any

import riskstats as rs

from ..inputs.checks import quote
from ..inputs.parsing import chance, whole_number
from ..rules import Rules

if TYPE_CHECKING:
    from ..planner.plan import Plan

EXAMPLES = [
    ("plan --mine siam=16 --take aus=2", "the best way to take a continent"),
    ("plan --mine ukraine=45 --take asia=2 china=6", "2 in each, but 6 in China"),
    ("plan --mine alaska=13 japan=9 --take kam=15 --place 3", "where to place"),
]
ARMIES = {
    "mine": "your territories, with armies as on the board",
    "take": "the territories or continents to take, with their defenders",
    "through": "enemy territories to take only if that helps; you may give them all",
    "leave": "armies to hold at the end (default: 1)",
}
ENTRY = re.compile(r"([^=:]+)[=:](\S+?)(?:[,;]?(?:\s+|$)|[,;](?=[^\W\d]))")


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    for name, text in ARMIES.items():
        option(f"--{name}", nargs="+", action="extend", metavar="NAME=N", required=name in ("mine", "take"), help=text)
    option("--rules-in", nargs="+", action="extend", metavar="NAME=RULES", help="for one territory, as china=capital")
    option("--place", metavar="N", default="0", help="new armies to put on your territories first")
    option("--board", metavar="FILE", help="your own board: a Conquest or Domination .map file, or JSON")
    option("--balanced-blitz", action="store_true", help="the 2021 version; the game has changed since")
    option("--tolerance", metavar="CHANCE", help="what a stack or stone must add to the chance (default: 0.1%%)")
    option("--follow", action="store_true", help="read how each battle ended, and plan anew")


def run(options: Namespace) -> None:
    if options.follow and options.json:
        raise ValueError("--follow and --json exclude each other")
    arguments = _arguments(options)
    if options.follow:
        from .follow import walk_through

        walk_through(arguments, options)
    elif options.json:
        print(json.dumps(_as_data(rs.best_plan(**arguments))))
    else:
        print(rs.best_plan(**arguments))


def _arguments(options: Namespace) -> dict[str, Any]:
    """The arguments of `best_plan`."""
    # Imported here, so that the other commands start sooner.
    from ..planner import classic_board, read_board
    from ..planner.names import folded
    from ..planner.position import own_armies

    rules = Rules.parse("classic" if options.rules is None else options.rules)
    is_classic = options.board is None or folded(options.board) == "classic"
    board = classic_board() if is_classic else read_board(options.board)
    arguments: dict[str, Any] = {"board": board, "balanced_blitz": options.balanced_blitz}
    for name in ARMIES:
        entries = _entries(f"--{name}", getattr(options, name), board.neighbors)
        arguments[name] = {place: whole_number(f"--{name} for {quote(place)}", entries[place]) for place in entries}
    mine = own_armies(board, arguments["mine"], arguments["take"], arguments["through"])
    everywhere = {name: rules for name in board.neighbors if name not in mine}
    local = _entries("--rules-in", options.rules_in, board.neighbors)
    arguments["rules"] = everywhere | board.spread("--rules-in", local, mine)
    arguments["place"] = whole_number("--place", options.place)
    if options.tolerance is not None:
        is_zero = re.fullmatch(r"\s*0+([.,]0*)?\s*%?", options.tolerance)
        arguments["tolerance"] = 0 if is_zero else chance("--tolerance", options.tolerance)
    return arguments


def _entries(flag: str, words: list[str] | None, names: Collection[str]) -> dict[str, str]:
    """Entries such as `peru=3`, `new guinea = 2,` or `siam:4`, however the shell has cut them into words."""
    awkward = [name for name in names if re.search("[=:]", name)]  # these are never cut

    def awkward_name(word: str) -> str:
        return max((name for name in awkward if word.startswith(f"{name}=")), key=len, default="")

    pairs = []
    for name, run in groupby(words or (), awkward_name):
        if name:
            pairs += [(name, word.removeprefix(f"{name}=")) for word in run]
        else:
            pairs += _loose_pairs(flag, " ".join(run))
    entries: dict[str, str] = {}
    for place, value in pairs:
        if entries.setdefault(place.strip(), value) != value:
            raise ValueError(f"{flag} names {quote(place.strip())} twice, with different values")
    return entries


def _loose_pairs(flag: str, typed: str) -> list[tuple[str, str]]:
    text = re.sub(r"\s*([=:+])\s*", r"\1", typed)
    if rest := ENTRY.sub("", text).strip():
        example = "plan --mine siam=16 --take aus=2"
        raise ValueError(f"{flag} takes entries with =, as in {example}; {quote(rest)} is not one")
    return ENTRY.findall(text)


def _as_data(plan: "Plan") -> dict[str, Any]:
    names = ("mine", "take", "through", "balanced_blitz", "win", "placement", "simplified")
    return {name: getattr(plan, name) for name in names} | {
        "rules": {name: str(rules) for name, rules in plan.rules.items()},
        "on_board": True,
        "steps": [step.row() for step in plan.orders],
        "title": plan.title(),
        "shown": {"win": plan.shown()},
        "leave": plan.leave,
        "tolerance": plan.tolerance,
        "armies_left": plan.armies_left,
    }
