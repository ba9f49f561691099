"""`plan --follow`: a dialog that takes a player through the turn, one battle at a time."""

import re
import sys
from argparse import Namespace
from typing import Any

from ..inputs.checks import quote
from ..outputs.words import listed, percent
from ..planner.following import Choices, Progress, choices, corrected, follow
from ..planner.orders import attack_order, fortifying, numbered, placing
from ..planner.plan import HOPELESS, Plan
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
AIMS = {
    "garrisons": "keep the garrisons, and attack no more",
    "both": "try for both",
    "targets": "give up the garrisons, and go on",
}


def walk_through(position: Position, place: int, tolerance: float, options: Namespace) -> None:
    print(HOW, end="\n\n")
    dialog = Dialog(tolerance)
    dialog.go_on(choices({0: position}, tolerance, place))
    try:
        while dialog.next_line():
            print()
    finally:  # also after Ctrl-C, so that the board is not lost
        now = dialog.now
        if now.position.take:
            is_undecided = len(dialog.history[-1]) > 1 and now.moved
            when = f"once you have moved {now.moved} in" if is_undecided else "from here"
            print(f"\nTo go on {when}:\n{_command(now.position, options)} --follow")


class Dialog:
    """`history` has the choices after each answer. If the last has several, the player must pick one."""

    def __init__(self, tolerance: float) -> None:
        self.tolerance = tolerance
        self.history: list[Choices] = []
        self.target = ""  # of the last attack

    @property
    def now(self) -> Progress:
        return next(iter(self.history[-1].values()))

    def next_line(self) -> bool:
        """Ask, and act on the answer. Returns whether the dialog goes on."""
        print(self._prompt(), end=" " if sys.stdin.isatty() else "\n", flush=True)
        line = sys.stdin.readline()
        answer = line.strip()
        is_over = len(self.history[-1]) == 1 and not self.now.plan
        if not line or answer.lower() == "quit" or (is_over and not answer):
            return False
        try:
            if answer:
                self._obey(answer)
        except ValueError as error:
            print(f"riskstats: {error}", file=sys.stderr)
        return True

    def _prompt(self) -> str:
        if len(self.history[-1]) > 1:
            return self._question(self.history[-1])
        now = self.now
        if now.plan:
            step = now.plan.orders[0]
            question = f"Left in {step.source} (and in {step.target})?"
            return f"Chance from here: {now.plan.shown()}.\n{attack_order(step)}\n{question}"
        if not now.position.take:
            lines = ["Every target is taken."]
        else:
            lines = ["Attack no more, and the garrisons are kept." if now.win else "No plan has a chance now."]
        if now.fortifying:
            lines.append(fortifying(now.fortifying))
        return "\n".join([*lines, "Type undo, or press Enter to end."])

    def _question(self, options: Choices) -> str:
        verb = "can hardly" if "both" in options else "cannot"
        lines = [f"The garrisons and the targets {verb} both be had."]
        for aim, progress in options.items():
            move = f"move {progress.moved} into {self.target}, " if progress.moved else ""
            chance = f" ({progress.plan.shown()})" if progress.plan else ""
            lines.append(f"  {aim:<10} {move}{AIMS[aim]}{chance}")
        return "\n".join([*lines, f"Type {listed(options, 'or')}."])

    def _obey(self, answer: str) -> None:
        word = answer.lower()
        options = self.history[-1]
        plan = self.now.plan
        if word == "undo":
            if len(self.history) == 1:
                raise ValueError("there is nothing to undo")
            self.history.pop()
        elif word in ("help", "?"):
            print(HELP)
        elif len(options) > 1:
            picked = {aim: progress for aim, progress in options.items() if aim.startswith(word)}
            if not picked:
                raise ValueError(f"type {listed([*options, 'undo'], 'or')}, not {quote(answer)}")
            self.go_on(picked)
        elif re.search("[=:]", answer):
            self._correct(answer)
        elif not plan:
            raise ValueError(f"there is no attack left to make, so {quote(answer)} means nothing")
        elif word == "plan":
            print(_route(plan))
        elif numbers := ANSWER.fullmatch(answer):
            self.target = plan.orders[0].target
            self.go_on(follow(plan, *map(int, numbers.groups(default="0"))))
        else:
            raise ValueError(
                f"give the armies left and any defenders left, as 7 or 1 3, not {quote(answer)}; or type help"
            )

    def _correct(self, answer: str) -> None:
        position = self.now.position
        counts = read_counts("a correction", [answer], position.board.neighbors)
        options = choices({0: corrected(position, counts)}, self.tolerance)
        before = position.mine | position.take | position.through
        for typed, armies in counts.items():
            name = position.board.find(typed)
            print(f"{name} now has {armies}, not {before[name]}.")
        self.go_on(options)

    def go_on(self, options: Choices) -> None:
        """Unless the player must pick first, say what to do before the next attack."""
        is_start = all(len(earlier) > 1 for earlier in self.history)
        was_asked = bool(self.history) and len(self.history[-1]) > 1
        self.history.append(options)
        if len(options) > 1:
            return
        now = self.now
        if "targets" in options and not was_asked:
            print("The garrisons cannot be kept. From here on, the chance is for the targets alone.")
        if now.plan and is_start:
            print(_route(now.plan), end="\n\n")
        if now.plan and now.win < HOPELESS:
            print(f"At {percent(now.win)} this is hopeless. You would do better to keep your armies: type quit.")
            print("Otherwise, go on as follows.")
        if now.plan and now.plan.placement:
            print(placing(now.plan.placement))
        if now.moved:
            print(f"Move {now.moved} into {self.target}.")


def _route(plan: Plan) -> str:
    return "\n".join([plan.title(), "The route, with typical dice:", *numbered(plan.numbered_orders())])


def _command(position: Position, options: Namespace) -> str:
    """The command for a position, with the other options as they were typed."""
    usual = given_rules(options)
    enemies = position.take | position.through
    special = [name for name in enemies if position.rules[name] != usual]
    added = {name: str(position.rules[name]).removeprefix(f"{usual}+") for name in special}
    lists: dict[str, dict[str, Any]] = {
        "--mine": position.mine,
        "--take": position.take,
        "--through": position.through,
        "--leave": position.leave,
        "--rules-in": added,
    }
    words = []
    for flag, values in lists.items():
        words += flagged(flag, [f"{name}={value}" for name, value in values.items()])
    return command(words, options)
