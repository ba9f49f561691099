"""What was typed, as arguments for the Python functions."""

import re
from argparse import Namespace
from typing import Any

from ..inputs.checks import quote, whole
from ..inputs.parsing import whole_number
from ..rules import Rules, dice_rolled
from .armies import read_armies

# What a command computes, and --json prints. Attackers are as the user counts them, and
# `shown` holds chances as a person should read them.
Answer = dict[str, Any]


def given_rules(options: Namespace) -> Rules:
    return Rules.parse("classic" if options.rules is None else options.rules)


def added_rules(usual: Rules, typed: str) -> Rules:
    """The rules in a territory: those of --rules, which hold everywhere, and what --rules-in adds."""
    local = Rules.parse(typed)
    if usual == Rules():
        return local
    both = Rules.parse(f"{usual}+{local}")
    if both == usual:  # as with classic, or with a name that a setting overrules
        advice = f"if {usual} holds only in some territories, name those in --rules-in and drop --rules"
        raise ValueError(f"--rules-in adds to --rules, but {local} is ambiguous, as it changes nothing there; {advice}")
    return both


class Question:
    """A command's options. `asked` gathers them as they go into its answer."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.rules = given_rules(options)
        self.behind = 1 if options.on_board else 0  # the army that stays behind, if the user counts it
        self.asked: Answer = {"rules": str(self.rules), "on_board": options.on_board}
        self.retreat_at = 0
        if self._given("retreat_at") is not None:
            typed = whole_number("--retreat-at", options.retreat_at)
            self.retreat_at = self.fighting(typed, "--retreat-at")
        self.wear_down_to: int | None = None
        if self._given("wear_down_to") is not None:
            typed = whole_number("--wear-down-to", options.wear_down_to)
            self.wear_down_to = whole("--wear-down-to", typed, 0)
        self.stop_when = list(dict.fromkeys(self._given("stop_when") or []))

    def _given(self, name: str) -> Any:
        return getattr(self.options, name, None)

    def refuse(self, why: str, *names: str) -> None:
        """Fail if any of these options was given."""
        for name in names:
            if self._given(name):
                raise ValueError(f"--{name.replace('_', '-')} {why}")

    def armies(self, fewest: int, most: float, wanted: str) -> list[int]:
        """The numbers among the words. `wanted` says in a message what they should be."""
        command, words = self.options.command, self.options.armies
        numbers = read_armies(words, fewest, two_sides=command != "needed")
        if not fewest <= len(numbers) <= most:
            raise ValueError(f"{command} takes {wanted}, not {quote(' '.join(words))}")
        return numbers

    def fighting(self, typed: int, name: str = "attackers", fewest: int = 0) -> int:
        """A typed count of attackers, without the army that stays behind."""
        if self.behind:
            name += " with --on-board"
        return whole(name, typed, fewest + self.behind) - self.behind

    def opening(self, attackers: int, path: list[int]) -> Answer:
        """The start of an answer about a battle or a campaign."""
        return self.asked | {
            "attackers": attackers + self.behind,
            "defenders": path if len(path) > 1 else path[0],
            "retreat_at": self.retreat_at + self.behind,
            "balanced_blitz": self.options.balanced_blitz,
        }

    def battle_options(self) -> dict[str, Any]:
        """The keywords of `battle` and `play`."""
        stop = None
        if self.stop_when:
            self.asked["stop_when"] = self.stop_when
            stop = self._stops
        if self.wear_down_to is not None:
            self.asked["wear_down_to"] = self.wear_down_to
            stop = self._stops
        return {"rules": self.rules, "retreat_at": self.retreat_at, "stop": stop}

    def _stops(self, attackers: int, defenders: int) -> bool:
        if "outnumbered" in self.stop_when and attackers < defenders:
            return True
        if "fewer-dice" in self.stop_when:
            attack_dice, defense_dice = dice_rolled(self.rules, attackers, defenders)
            if attack_dice < defense_dice:
                return True
        return self.is_worn_down(attackers, defenders)

    def is_worn_down(self, attackers: int, defenders: int) -> bool:
        return self.wear_down_to is not None and defenders <= self.wear_down_to

    def path_options(self, territories: int) -> dict[str, Any]:
        """The keywords of `campaign` and `attackers_needed`."""
        local = self._rules_in(territories)
        if local:
            self.asked["rules_in"] = {place: str(rules) for place, rules in local.items()}
        if self.options.leave:
            self.asked["leave"] = self._leave()
        return {
            "rules": [local.get(place + 1, self.rules) for place in range(territories)],
            "leave": self.asked.get("leave", 1),
            "retreat_at": self.retreat_at,
            "balanced_blitz": self.options.balanced_blitz,
        }

    def _rules_in(self, territories: int) -> dict[int, Rules]:
        local: dict[int, Rules] = {}
        for entry in self.options.rules_in or ():
            match = re.fullmatch(r"\s*([0-9]{1,9})\s*[=:](.*)", entry)
            if not match:
                wanted = "a territory's place and its rules, as 3=capital"
                raise ValueError(f"--rules-in takes {wanted}, not {quote(entry)}")
            place = whole("the place in --rules-in", int(match[1]), 1, territories)
            rules = added_rules(self.rules, match[2])
            if local.setdefault(place, rules) != rules:
                raise ValueError(f"--rules-in names territory {place} twice; join its rules with +")
        return local

    def _leave(self) -> int | list[int]:
        typed = " ".join(self.options.leave)
        if re.search(r",[0-9]{3}", typed):
            raise ValueError(f"--leave {quote(typed)} is ambiguous: write it without commas")
        pieces = re.split(r"\s*,\s*|\s+", typed.strip())
        numbers = [whole_number("--leave", piece) for piece in pieces]
        return numbers if len(numbers) > 1 else numbers[0]
