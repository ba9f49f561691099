"""`plan --follow`: a dialog that takes a player through the turn, one battle at a time."""

import re
import sys
from argparse import Namespace
from typing import Any

from ..inputs.checks import quote
from ..planner.following import Progress, corrected, follow, planned
from ..planner.orders import FORTIFYING, attack_order, notes, numbered, placing, title
from ..planner.plan import Plan
from ..planner.position import Position
from .entries import command, flagged, read_counts
from .question import given_rules

HOW = """After each battle, type the armies left in the attacking territory, and then any defenders left.
Type help for all that you can type, or press Ctrl-C to stop."""
HELP = """7              the attack conquered, and 7 are left in the attacking territory before any move in
1 3            it failed or was broken off, with 1 army left there and 3 defenders
east-africa=5  correct a count to what is on the board now, new armies included
plan           show the route from here
undo           take back a battle or a correction
quit, Ctrl-C   stop, and print the command that goes on from here"""
ANSWER = re.compile(r"(\d{1,9})(?:(?:\s*(?:vs?\.?|[,;])\s*|\s+)(\d{1,9}))?[.,;]?", re.IGNORECASE)


def walk_through(position: Position, place: int, tolerance: float, options: Namespace) -> None:
    start = planned(position, tolerance, place)
    plan = start.plan
    if not plan or not plan.win:
        print(plan)
        return
    if start.garrisons_lost:
        print("The garrisons cannot be kept. Going on for the targets alone.", FORTIFYING, sep="\n")
    print(HOW, *notes(plan), "", _route(plan), "", sep="\n")
    if plan.placement:
        print(placing(plan.placement))
    history = [start]
    said: set[str] = set()
    try:
        while _next_line(history, said, tolerance):
            pass
    finally:  # also after Ctrl-C, so that the board is not lost
        if history[-1].plan:
            print(f"\nTo go on from here:\n{_command(history[-1].position, options)} --follow")


def _route(plan: Plan) -> str:
    orders = numbered([step.order for step in plan.orders])
    return "\n".join(["The route, if each battle goes as usual in a turn that succeeds:", *orders])


def _next_line(history: list[Progress], said: set[str], tolerance: float) -> bool:
    """Give the next order, and act on the answer. Returns whether the dialog goes on. A caveat is `said` only once."""
    position, plan, *_ = history[-1]
    is_over = not plan or not plan.win
    if plan and not is_over:
        step = plan.orders[0]
        print(title(plan, plan.shown(), [caveat for caveat in plan.caveats() if caveat not in said]))
        said.update(plan.caveats())
        print(attack_order(step.source, step.armies, step.target, step.defenders, step.stop_at))
        prompt = f"Left in {step.source} (and in {step.target})? "
    else:
        print("No plan has a chance now." if plan else "Every target is taken.")
        prompt = "Type undo, or press Enter to end. "
    print(prompt, end="" if sys.stdin.isatty() else "\n", flush=True)
    line = sys.stdin.readline()
    answer = line.strip()
    if not line or answer.lower() == "quit" or (is_over and not answer):
        return False

    try:
        if answer.lower() == "undo":
            if len(history) == 1:
                raise ValueError("there is nothing to undo")
            history.pop()
        elif answer.lower() in ("help", "?"):
            print(HELP)
        elif re.search("[=:]", answer):
            _go_on(history, _correction(position, answer, tolerance))
        elif is_over:
            raise ValueError(f"there is no attack left to make, so {quote(answer)} means nothing")
        elif plan and answer.lower() == "plan":
            print(_route(plan))
        elif plan and answer:
            _go_on(history, _battle(plan, answer))
    except ValueError as error:
        print(f"riskstats: {error}", file=sys.stderr)
    print()
    return True


def _battle(plan: Plan, answer: str) -> Progress:
    numbers = ANSWER.fullmatch(answer)
    if not numbers:
        raise ValueError(f"give the armies left and any defenders left, as 7 or 1 3, not {quote(answer)}; or type help")
    left, defenders_left = map(int, numbers.groups(default="0"))
    progress = follow(plan, left, defenders_left)
    if progress.moved:
        print(f"Move {progress.moved} into {plan.orders[0].target}.")
    return progress


def _correction(position: Position, answer: str, tolerance: float) -> Progress:
    counts = read_counts("a correction", [answer], position.board.neighbors)
    progress = corrected(position, counts, tolerance)
    before = position.mine | position.take | position.through
    for typed, armies in counts.items():
        name = position.board.find(typed)
        print(f"{name} now has {armies}, not {before[name]}.")
    return progress


def _go_on(history: list[Progress], progress: Progress) -> None:
    history.append(progress)
    if progress.garrisons_lost:
        goes_on = " Going on for the targets alone." if progress.plan and progress.win else ""
        print(f"The garrisons can no longer be kept.{goes_on}")


def _command(position: Position, options: Namespace) -> str:
    """The command for a position, with the other options as they were typed."""
    usual = given_rules(options)
    local = {name: position.rules[name] for name in position.take | position.through if position.rules[name] != usual}
    lists: dict[str, dict[str, Any]] = {
        "--mine": position.mine,
        "--take": position.take,
        "--through": position.through,
        "--leave": position.leave,
        "--rules-in": local,
    }
    words = []
    for flag, values in lists.items():
        words += flagged(flag, [f"{name}={value}" for name, value in values.items()])
    return command(words, options)
