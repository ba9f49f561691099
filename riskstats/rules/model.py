"""One general description of how dice are rolled and compared. Every named rule set is an instance of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from .._checks import flag, is_list, quote, whole

MAX_DICE = 6
MAX_FACES = 20
MAX_HANDS = 2_000
MAX_BONUS = 100
TIE_LOSSES = {"defender": (1, 0), "attacker": (0, 1), "draw": (0, 0)}  # by who wins ties


def count_hands(faces: Iterable[int]) -> int:
    """How many different sorted hands these dice can show."""
    ways = [1]  # by the value of the last die, with the hand and the dice both in rising order
    for size in sorted(faces):
        ways = list(accumulate(ways + [0] * (size - len(ways))))
    return sum(ways)


@dataclass(frozen=True, init=False)
class Side:
    """One side's dice.

    dice: the most that it rolls, and never more than its armies.
    faces: a number, or one per die in the order they are picked up.
    bonus: added to the sorted dice, highest first; a lone number is for the highest die.
    clamp: keep modified dice between 1 and the largest face rolled, and sort them again.
    """

    dice: int
    faces: tuple[int, ...]
    bonus: tuple[int, ...]
    clamp: bool

    def __init__(
        self,
        dice: int,
        *,
        faces: int | Sequence[int] = 6,
        bonus: int | Sequence[int] = 0,
        clamp: bool = False,
    ) -> None:
        dice = whole("dice", dice, 1, MAX_DICE)
        sizes = _numbers("faces", faces, 2, MAX_FACES)
        extras = _numbers("bonus", bonus, -MAX_BONUS, MAX_BONUS)
        if not is_list(faces):
            sizes *= dice
        while extras and extras[-1] == 0:
            extras.pop()
        if len(sizes) != dice:
            raise ValueError(f"faces must be one number, or one for each of {dice} dice, not {quote(faces)}")
        if len(extras) > dice:
            raise ValueError(f"bonus must have at most one number for each of {dice} dice, not {quote(bonus)}")
        if (hands := count_hands(sizes)) > MAX_HANDS:
            raise ValueError(
                f"dice with faces {tuple(sizes)} give {hands:,} different hands; the limit is {MAX_HANDS:,}"
            )
        clamp = flag("clamp", clamp) and bool(extras)
        self.__dict__.update(dice=dice, faces=tuple(sizes), bonus=tuple(extras), clamp=clamp)


def _numbers(name: str, value: Any, low: int, high: int) -> list[int]:
    return [whole(name, item, low, high) for item in (value if is_list(value) else [value])]


@dataclass(frozen=True)
class Rules:
    """The rules of a battle. `Rules()` is classic Risk; `Rules.parse` reads the text form and `str` writes it.

    ties: who wins a tied pair: "defender", "attacker", or "draw" for nobody.
    match_dice: the defender rolls no more dice than the attacker.
    """

    attacker: Side = Side(3)
    defender: Side = Side(2)
    ties: str = "defender"
    match_dice: bool = False
    _text: str = field(default="", init=False, repr=False, compare=False)  # the names that the user chose

    def __post_init__(self) -> None:
        for name in ("attacker", "defender"):
            if not isinstance(side := getattr(self, name), Side):
                raise TypeError(f"{name} must be a Side, such as Side(dice=3), not {quote(side)}")
        if not isinstance(self.ties, str) or self.ties not in TIE_LOSSES:
            raise ValueError(f"ties must be defender, attacker or draw, not {quote(self.ties)}")
        self.__dict__["match_dice"] = flag("match_dice", self.match_dice) and self.defender.dice > 1
        for attack, defense in matchups(self) if self.ties == "draw" else ():
            # Scores never fall when a die rises, so the lowest and highest rolls bound all others.
            extremes = {
                scores(side, roll)[: min(attack, defense)]
                for side, dice in ((self.attacker, attack), (self.defender, defense))
                for roll in ([1] * dice, side.faces[:dice])
            }
            if len(extremes) == 1:
                raise ValueError(
                    f"a battle could never end under these rules: every roll of {attack} v {defense} dice is a draw"
                )

    @staticmethod
    def parse(text: str) -> "Rules":
        """Read names and settings joined by +, such as "capital+zombies" or "attacker.dice=4+ties=draw"."""
        from .text import parse

        return parse(text)

    def __str__(self) -> str:
        from .text import unparse

        return self._text or unparse(self)


def faces_of(side: Side, dice: int) -> tuple[int, ...]:
    """The dice that a side picks up. Any beyond its cap are like its last."""
    return (side.faces + side.faces[-1:] * dice)[:dice]


def scores(side: Side, roll: Sequence[int]) -> tuple[int, ...]:
    """What a roll counts as, in the order that it is compared."""
    values = sorted(roll, reverse=True)
    for place, extra in enumerate(side.bonus[: len(values)]):
        values[place] += extra
    if side.clamp:
        largest = max(side.faces[: len(values)])
        values = sorted((min(max(value, 1), largest) for value in values), reverse=True)
    return tuple(values)


def dice_rolled(rules: Rules, attackers: int, defenders: int) -> tuple[int, int]:
    """The most dice that these armies may roll."""
    attack, defense = min(attackers, rules.attacker.dice), min(defenders, rules.defender.dice)
    return attack, min(attack, defense) if rules.match_dice else defense


def matchups(rules: Rules) -> Iterator[tuple[int, int]]:
    """Every (attack dice, defense dice) that the rules allow."""
    for attack in range(1, rules.attacker.dice + 1):
        for defense in range(1, dice_rolled(rules, attack, MAX_DICE)[1] + 1):
            yield attack, defense
