"""One side's dice, and what a roll of them counts as."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ..inputs.checks import flag, is_list, quote, whole

MAX_DICE = 6
MAX_FACES = 20
MAX_HANDS = 2_000
MAX_BONUS = 100


def count_hands(faces: Iterable[int]) -> int:
    """How many different sorted hands these dice can show."""
    ways = [1]  # by the value of the last die, with the hand and the dice both in rising order
    for size in sorted(faces):
        ways = list(accumulate(ways + [0] * (size - len(ways))))
    return sum(ways)


@dataclass(frozen=True)
class Side:
    """One side's dice.

    dice: the most that it rolls, and never more than its armies.
    faces: a number, or one per die in the order they are picked up.
    bonus: added to the sorted dice, highest first; a lone number is for the highest die.
    clamp: keep modified dice between 1 and the largest face rolled, and sort them again.
    reroll_ones: up to this many 1s are rolled again until they are not 1s, in the order the dice are picked up.
    """

    dice: int
    faces: tuple[int, ...]
    bonus: tuple[int, ...]
    clamp: bool
    reroll_ones: int

    def __init__(
        self,
        dice: int,
        *,
        faces: int | Sequence[int] = 6,
        bonus: int | Sequence[int] = 0,
        clamp: bool = False,
        reroll_ones: int = 0,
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
        hands = count_hands(sizes)
        if hands > MAX_HANDS:
            raise ValueError(
                f"dice with faces {tuple(sizes)} give {hands:,} different hands; the limit is {MAX_HANDS:,}"
            )
        clamp = flag("clamp", clamp) and bool(extras)
        rerolls = min(whole("reroll_ones", reroll_ones, 0, MAX_DICE), dice)
        fields = vars(self)  # the way to set them, since they are frozen
        fields.update(dice=dice, faces=tuple(sizes), bonus=tuple(extras), clamp=clamp, reroll_ones=rerolls)


def _numbers(name: str, value: Any, low: int, high: int) -> list[int]:
    items = value if is_list(value) else [value]
    return [whole(name, item, low, high) for item in items]


def faces_of(side: Side, dice: int) -> tuple[int, ...]:
    """The dice that a side picks up. Any beyond its cap are like its last."""
    return (side.faces + side.faces[-1:] * dice)[:dice]


def extreme_scores(side: Side, dice: int) -> list[tuple[int, ...]]:
    """What the lowest roll that can stand counts as, and the highest."""
    lowest = [2 if die < side.reroll_ones else 1 for die in range(dice)]
    return [scores(side, lowest), scores(side, side.faces[:dice])]


def scores(side: Side, roll: Sequence[int]) -> tuple[int, ...]:
    """What a roll counts as once any 1s have been rolled again, in the order that it is compared."""
    values = sorted(roll, reverse=True)
    for place, extra in enumerate(side.bonus[: len(values)]):
        values[place] += extra
    if side.clamp:
        largest = max(side.faces[: len(values)])
        values = [min(max(value, 1), largest) for value in values]
        values.sort(reverse=True)
    return tuple(values)
