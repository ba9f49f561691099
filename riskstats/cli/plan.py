"""`riskstats plan`: the best turn on the board, as text or JSON."""

import json
import re
from argparse import Namespace
from collections.abc import Collection
from itertools import groupby
from typing import Any

from ..inputs.checks import quote, whole
from ..inputs.parsing import chance, whole_number
from ..planner import classic_board, read_board
from ..planner.names import folded
from ..planner.plan import TOLERANCE, Plan, plan_for
from ..planner.position import MAX_STACK, Position, read_position
from .arguments import PLAN_ARMIES
from .follow import walk_through
from .question import given_rules

ENTRY = re.compile(r"([^=:]+)[=:](\S+?)(?:[,;]?(?:\s+|$)|[,;](?=[^\W\d]))")


def run(options: Namespace) -> None:
    if options.follow and options.json:
        raise ValueError("--follow and --json exclude each other")
    position = _position(options)
    place = whole("--place", whole_number("--place", options.place), 0, MAX_STACK)
    tolerance = _tolerance(options.tolerance)
    if options.follow:
        return walk_through(position, place, tolerance, options)
    plan = plan_for(position, place, tolerance)
    print(json.dumps(_as_data(plan)) if options.json else plan)


def _position(options: Namespace) -> Position:
    is_classic = options.board is None or folded(options.board) == "classic"
    board = classic_board() if is_classic else read_board(options.board)
    given: dict[str, Any] = {"rules": _entries("--rules-in", options.rules_in, board.neighbors)}
    for name in PLAN_ARMIES:
        entries = _entries(f"--{name}", getattr(options, name), board.neighbors)
        given[name] = {place: whole_number(f"--{name} for {quote(place)}", entries[place]) for place in entries}
    return read_position(board, given, given_rules(options), options.balanced_blitz)


def _tolerance(typed: str | None) -> float:
    if typed is None:
        return TOLERANCE
    is_zero = re.fullmatch(r"\s*0+([.,]0*)?\s*%?", typed)
    return 0.0 if is_zero else chance("--tolerance", typed)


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


def _as_data(plan: Plan) -> dict[str, Any]:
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
