"""`plan --follow`: a dialog that takes a player through the turn, one battle at a time."""

import re
import shlex
import sys
from argparse import Namespace
from typing import Any

from ..inputs.checks import quote
from ..inputs.parsing import whole_number
from ..planner.following import Progress, follow
from ..planner.orders import attack_order, notes, placing
from ..planner.plan import Plan, best_plan
from ..planner.position import Position
from ..rules import Rules

HOW = "After each battle, type the armies left in the attacking territory, and then any defenders left. Or type undo."
GARRISONS_LOST = "The garrisons can no longer be kept. Going on for the targets alone."


def walk_through(arguments: dict[str, Any], options: Namespace) -> None:
    plan = best_plan(**arguments)
    if not plan.win and plan.garrisons():
        print(GARRISONS_LOST)
        arguments["leave"] = {}
        plan = best_plan(**arguments)
    print(HOW, *notes(plan), "", sep="\n")
    if plan.win and plan.placement:
        print(placing(plan.placement))
    history = [Progress(plan, plan, moved=0)]
    try:
        while _next_line(history):
            pass
    finally:  # also after Ctrl-C, so that the board is not lost
        if history[-1].plan:
            print(f"\nTo go on from here:\n{_command(history[-1].position, options)}")


def _next_line(history: list[Progress]) -> bool:
    """Give the next order, and act on the answer. Returns whether the dialog goes on."""
    plan = history[-1].plan
    if plan and plan.win:
        step = plan.orders[0]
        print(plan.title())
        print(attack_order(step.source, step.armies, step.target, step.defenders, step.stop_at))
        prompt = f"Left in {step.source} (and in {step.target})? "
    else:
        print("No plan has a chance now." if plan else "Every target is taken.")
        if len(history) == 1:
            return False
        prompt = "Type undo, or press Enter to end. "
    print(prompt, end="" if sys.stdin.isatty() else "\n", flush=True)
    line = sys.stdin.readline()

    if line.strip().lower() == "undo":
        if len(history) > 1:
            history.pop()
        else:
            print("riskstats: there is nothing to undo", file=sys.stderr)
    elif not line or not plan or not plan.win:
        return False
    elif line.strip():
        try:
            history.append(_battle(plan, line))
        except (TypeError, ValueError) as error:
            print(f"riskstats: {error}", file=sys.stderr)
    print()
    return True


def _battle(plan: Plan, line: str) -> Progress:
    words = re.split(r"\s*(?:vs?\.?|[,;\s])\s*", line.strip())
    if len(words) > 2:
        raise ValueError(f"give the armies left and any defenders left, as 7 or 1 3, not {quote(line.strip())}")
    progress = follow(plan, *(whole_number("armies left", word) for word in words))
    if progress.moved:
        print(f"Move {progress.moved} into {plan.orders[0].target}.")
    if progress.garrisons_lost:
        print(GARRISONS_LOST)
    return progress


def _command(position: Position, options: Namespace) -> str:
    """The command for a position, with the other options as they were typed."""
    usual = Rules.parse(options.rules or "classic")
    local = {name: position.rules[name] for name in position.take | position.through if position.rules[name] != usual}
    lists: dict[str, dict[str, Any]] = {
        "--mine": position.mine,
        "--take": position.take,
        "--through": position.through,
        "--leave": position.leave,
        "--rules-in": local,
    }
    words = ["riskstats", "plan"]
    for flag, values in lists.items():
        entries = [f"{name}={value}" for name, value in values.items()]
        if any(entry.startswith("-") for entry in entries):  # alone, it would be taken for an option
            words += [f"{flag}={entry}" for entry in entries]
        elif entries:
            words += [flag, *entries]
    for name in ("rules", "board", "tolerance"):
        if typed := getattr(options, name):
            words.append(f"--{name}={typed}")
    if position.balanced_blitz:
        words.append("--balanced-blitz")
    return shlex.join([*words, "--follow"])
