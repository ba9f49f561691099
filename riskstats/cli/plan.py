"""`riskstats plan`: the best turn on the board, as text or JSON."""

import json
import re
import sys
import warnings
from argparse import Namespace
from typing import Any

from ..inputs.checks import whole
from ..inputs.parsing import chance, whole_number
from ..planner import classic_board, read_board, read_game
from ..planner.names import folded
from ..planner.plan import TOLERANCE, Plan, plan_for
from ..planner.position import MAX_STACK, read_position
from .arguments import PLAN_ARMIES
from .entries import read_counts, read_entries
from .follow import walk_through
from .game import due, goals, print_overview, write_blank
from .question import added_rules, given_rules


def run(options: Namespace) -> None:
    _check(options)
    is_classic = options.board is None or folded(options.board) == "classic"
    with warnings.catch_warnings(record=True, action="always") as doubts:
        board = classic_board() if is_classic else read_board(options.board)
        game = options.game and read_game(options.game, board=board)
    for doubt in doubts:  # they are part of the answer, unless that is data
        print(doubt.message, file=sys.stderr if options.json else sys.stdout)
    if options.blank_game:
        return write_blank(board, options.blank_game)
    place = 0 if options.place is None else whole("--place", whole_number("--place", options.place), 0, MAX_STACK)
    tolerance = _tolerance(options.tolerance)
    usual = given_rules(options)
    local = read_entries("--rules-in", options.rules_in, board.neighbors)
    given: dict[str, Any] = {"rules": {name: added_rules(usual, typed) for name, typed in local.items()}}
    for name in ["leave"] if game else PLAN_ARMIES:
        given[name] = read_counts(f"--{name}", getattr(options, name), board.neighbors)
    if game:
        if not options.take:
            return print_overview(game, given, place, tolerance, options)
        given |= game.sides(options.player, goals(game, options.take))
    position = read_position(board, given, usual, options.balanced_blitz, not options.no_fortify)
    if game and options.place is None and not options.json:
        print(f"{due(game, options.player)} This plan places none: add --place {game.due(options.player)}.\n")
    if options.follow:
        return walk_through(position, place, tolerance, options)
    plan = plan_for(position, place, tolerance)
    print(json.dumps(_as_data(plan)) if options.json else plan)


def _check(options: Namespace) -> None:
    has_question = options.game or options.blank_game or (options.mine and options.take)
    for is_wrong, message in (
        (not has_question, "give --mine and --take, or --game and --player"),
        (bool(options.game) != bool(options.player), "--game and --player go together"),
        (options.game and (options.mine or options.through), "--game takes the place of --mine and --through"),
        (options.follow and not options.take, "--follow needs a goal: give --take"),
        (options.follow and options.json, "--follow and --json exclude each other"),
    ):
        if is_wrong:
            raise ValueError(f"{message} (see riskstats plan --help)")


def _tolerance(typed: str | None) -> float:
    if typed is None:
        return TOLERANCE
    is_zero = re.fullmatch(r"\s*0+([.,]0*)?\s*%?", typed)
    return 0.0 if is_zero else chance("--tolerance", typed)


def _as_data(plan: Plan) -> dict[str, Any]:
    names = ("mine", "take", "through", "balanced_blitz", "fortify", "win", "placement", "simplified")
    return {name: getattr(plan, name) for name in names} | {
        "rules": {name: str(rules) for name, rules in plan.rules.items()},
        "on_board": True,
        "steps": [step._asdict() for step in plan.orders],
        "fortifying": plan.fortifying and plan.fortifying._asdict(),
        "title": plan.title(),
        "shown": {"win": plan.shown()},
        "leave": plan.leave,
        "tolerance": plan.tolerance,
        "armies_left": plan.armies_left,
    }
