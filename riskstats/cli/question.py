"""What was typed, as arguments for the Python functions."""

import re
from argparse import Namespace
from operator import lt
from typing import Any

from ..inputs.checks import quote, whole
from ..inputs.parsing import whole_number
from ..rules import Rules, dice_rolled

_VERSUS = r"(?i)(?<![a-z])(against|versus|vs\.?|v\.?|x)(?![a-z])"


class Question:
    """A command's options. `asked` gathers them as they go into its answer."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.rules = Rules.parse("classic" if options.rules is None else options.rules)
        self.behind = int(options.on_board)
        self.asked: dict[str, Any] = {"rules": str(self.rules), "on_board": options.on_board}
        typed = self._given("retreat_at")
        self.retreat_at = 0 if typed is None else self.fighting(whole_number("--retreat-at", typed), "--retreat-at")
        self.wear_down_to: Any = None
        if (typed := self._given("wear_down_to")) is not None:
            self.wear_down_to = whole("--wear-down-to", whole_number("--wear-down-to", typed), 0, None)

    def _given(self, name: str) -> Any:
        return getattr(self.options, name, None)

    def refuse(self, why: str, *names: str) -> None:
        for name in filter(self._given, names):
            raise ValueError(f"--{name.replace('_', '-')} {why}")

    def armies(self, fewest: int, most: int | None, wanted: str) -> list[int]:
        numbers = read_armies(self.options.armies, fewest, two_sides=self.options.command != "needed")
        if not fewest <= len(numbers) <= (most or len(numbers)):
            raise ValueError(f"{self.options.command} takes {wanted}, not {quote(' '.join(self.options.armies))}")
        return numbers

    def fighting(self, typed: int, name: str = "attackers", fewest: int = 0) -> int:
        """A typed count of attackers, without the army that stays behind."""
        where = " with --on-board" if self.behind else ""
        return whole(f"{name}{where}", typed, fewest + self.behind, None) - self.behind

    def sides(self, attackers: int, path: list[int]) -> dict[str, Any]:
        """The start of an answer about a battle or a campaign."""
        sides = {"attackers": attackers + self.behind, "defenders": path if path[1:] else path[0]}
        ways = {"retreat_at": self.retreat_at + self.behind, "balanced_blitz": self.options.balanced_blitz}
        return self.asked | sides | ways

    def battle(self) -> dict[str, Any]:
        """The options of `battle` and `play`."""
        reasons = {
            "outnumbered": lambda a, d: a < d,
            "fewer-dice": lambda a, d: lt(*dice_rolled(self.rules, a, d)),
        }
        stops = [reasons[name] for name in self._given("stop_when") or ()]
        if stops:
            self.asked["stop_when"] = list(dict.fromkeys(self.options.stop_when))
        if self.wear_down_to is not None:
            self.asked["wear_down_to"] = self.wear_down_to
            stops.append(lambda a, d: d <= self.wear_down_to)
        stop = (lambda a, d: any(reason(a, d) for reason in stops)) if stops else None
        return {"rules": self.rules, "retreat_at": self.retreat_at, "stop": stop}

    def path(self, territories: int) -> dict[str, Any]:
        """The options of `campaign` and `attackers_needed`."""
        local: dict[int, Rules] = {}
        for entry in self.options.rules_in or ():
            if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*[=:](.*)", entry)):
                raise ValueError(
                    f"--rules-in takes a territory's place and its rules, as 3=capital, not {quote(entry)}"
                )
            place, rules = whole("the place in --rules-in", int(match[1]), 1, territories), Rules.parse(match[2])
            if local.setdefault(place, rules) != rules:
                raise ValueError(f"--rules-in names territory {place} twice; join its rules with +")
            self.asked.setdefault("rules_in", {})[place] = str(rules)
        leave: Any = 1
        if self.options.leave:
            typed = " ".join(self.options.leave)
            if re.search(r",[0-9]{3}", typed):
                raise ValueError(f"--leave {quote(typed)} is ambiguous: write it without commas")
            numbers = [whole_number("--leave", piece) for piece in re.split(r"\s*,\s*|\s+", typed.strip())]
            leave = self.asked["leave"] = numbers if numbers[1:] else numbers[0]
        each = [local.get(place + 1, self.rules) for place in range(territories)]
        return {
            "rules": each,
            "leave": leave,
            "retreat_at": self.retreat_at,
            "balanced_blitz": self.options.balanced_blitz,
        }


def read_armies(words: list[str], fewest: int = 1, two_sides: bool = True) -> list[int]:
    """Armies from words such as "10v10", "10 vs. 10" or "1,000", for a command that takes `fewest` numbers or more."""
    typed = " ".join(words)
    first, *rest = re.split(_VERSUS, typed)
    groups = [[_number(piece) for piece in group.split() if piece.strip(",")] for group in (first, *rest[1::2])]
    numbers = [number for group in groups for number in group]
    for word in words:
        spaced = re.search(r"(?<![0-9.,])([0-9]{1,3})(\s)([0-9]{3})(?![0-9])", word)
        if spaced and (spaced[2] != " " or len(numbers) > fewest):
            low, _, high = spaced.groups()
            raise ValueError(
                f"armies {quote(word)} is ambiguous: write {low}{high} for one number, or {low} and {high} as two words"
            )
    sides = [group for group in groups if group]
    if sides[1:] and not two_sides:
        raise ValueError(f"armies {quote(typed)} is ambiguous: give one side only, with spaces between territories")
    if sides[1:] and (sides[0][1:] or "x" in [word.lower() for word in rest[2::2]]):
        raise ValueError(
            f"armies {quote(typed)} is ambiguous: one number of attackers comes first, then each territory's "
            "defenders; for an attack from several territories see `riskstats plan`"
        )
    return numbers


def _number(piece: str) -> int:
    piece = piece.rstrip(",")
    if re.fullmatch(r"0[0-9]{2}", piece):
        raise ValueError(f"armies {quote(piece)} is ambiguous: write thousands with no space, as 1000")
    if re.fullmatch(r"[0-9]+(,[0-9]{1,2})+", piece):
        raise ValueError(f"armies {quote(piece)} is ambiguous: a comma marks thousands; put spaces between numbers")
    if piece.endswith("%"):
        raise ValueError(f"armies cannot be {quote(piece)}; give `needed` a chance with --chance")
    return whole_number("armies", piece)
