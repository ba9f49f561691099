"""The command `plan`: its options, and its answer as text or JSON."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import riskstats as rs

from ..inputs.checks import quote
from ..inputs.parsing import whole_number
from ..rules import Rules

EXAMPLES = [
    ("plan --mine siam=16 --take aus=2", "the best way to take a continent"),
    ("plan --mine ukraine=45 --take asia=2 china=6", "2 in each, but 6 in China"),
    ("plan --mine alaska=13 japan=9 --take kam=15 --place 3", "where to place"),
]
PLAN_LISTS = {
    "mine": "your territories, with armies as on the board",
    "take": "the territories or continents to take, with their defenders",
    "through": "enemy territories to take only if that helps",
    "leave": "armies to hold at the end (default: 1)",
    "rules-in": "rules for attacks on one territory, such as china=capital",
}
_ENTRY = r"([^=:]+)[=:](\S+?)(?:[,;]?(?:\s+|$)|[,;](?=[^\W\d]))"


def add_arguments(plan: ArgumentParser) -> None:
    for name, text in PLAN_LISTS.items():
        metavar, required = "NAME=RULES" if name == "rules-in" else "NAME=N", name in ("mine", "take")
        plan.add_argument(f"--{name}", nargs="+", action="extend", metavar=metavar, required=required, help=text)
    plan.add_argument("--place", metavar="N", default="0", help="new armies to put on your territories first")
    plan.add_argument("--board", metavar="FILE", help='your own board, as JSON: {"territory": ["neighbor", ...]}')
    plan.add_argument("--balanced-blitz", action="store_true", help="the 2021 version; the game has changed since")


def run(options: Namespace) -> None:
    answer = _answer(options)
    print(json.dumps(answer) if options.json else "\n".join(_text(answer)))


def _answer(options: Namespace) -> dict[str, Any]:
    from ..planner.board import as_board  # `odds` and `roll` start sooner without it

    rules = Rules.parse("classic" if options.rules is None else options.rules)
    board = as_board("classic" if options.board in (None, "classic") else read_board(options.board))
    armies = {
        name: {each: whole_number(f"--{name} for {quote(each)}", n) for each, n in entries(options, name).items()}
        for name in ("mine", "take", "through", "leave")
    }
    mine = board.spread("--mine", armies["mine"])
    local = {name: rules for name in board.neighbors if name not in mine}
    local |= board.spread("--rules-in", entries(options, "rules-in"), mine)
    place = whole_number("--place", options.place)
    best = rs.best_plan(**armies, place=place, rules=local, board=board, balanced_blitz=options.balanced_blitz)
    result = {name: getattr(best, name) for name in ("mine", "take", "through", "balanced_blitz", "win", "placement")}
    result["simplified"] = best.simplified
    result |= {"rules": {name: str(each) for name, each in best.rules.items()}, "on_board": True}
    result["steps"] = [step._asdict() for step in best.orders]
    return result | {"title": best.title(), "shown": {"win": best.shown()}}


def _text(answer: dict[str, Any]) -> Iterator[str]:
    yield answer["title"]
    yield ""
    if not answer["steps"]:
        yield "No plan has a chance: bring more armies, or take less."
        return
    yield from (f"Place {n} in {name}." for name, n in answer["placement"].items())
    yield from (f"{number:>2}. {step['order']}" for number, step in enumerate(answer["steps"], 1))
    yield ""
    yield "Fight each attack to the end. Move in no fewer than a full hand of dice, or all that you can."
    yield "Later armies are those of a typical success. If the dice stray far, ask again from the board as it stands."


def entries(options: Namespace, name: str) -> dict[str, str]:
    """Entries such as `peru=3`, `new guinea = 2,` or `siam:4`, however the shell has cut them into words."""
    text = re.sub(r"\s*([=:+])\s*", r"\1", " ".join(getattr(options, name.replace("-", "_")) or ()))
    if rest := re.sub(_ENTRY, "", text).strip():
        example = "plan --mine siam=16 --take aus=2"
        raise ValueError(f"--{name} takes entries with =, as in {example}; {quote(rest)} is not one")
    entries: dict[str, str] = {}
    for place, value in re.findall(_ENTRY, text):
        if entries.setdefault(place.strip(), value) != value:
            raise ValueError(f"--{name} names {quote(place.strip())} twice, with different values")
    return entries


def read_board(path: str) -> Any:
    """The JSON of --board."""

    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            names = [name for name, _ in pairs]
            raise ValueError(f"it lists {quote(max(names, key=names.count))} twice")
        return dict(pairs)

    try:
        return json.loads(Path(path).read_bytes(), object_pairs_hook=once)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"--board {quote(path)} must be JSON in UTF-8, with each territory once: {error}") from None
