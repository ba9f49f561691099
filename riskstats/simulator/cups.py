"""One side's dice, rolled for many battles at once.

A seed must give the same rolls under every NumPy. So chance comes only from a bit generator's raw stream or
the frozen `RandomState`, and never from the methods of a `Generator`, which may change.
"""

from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from ..rules import Side, scores

Counts = NDArray[np.int32]  # a number for each battle


class Urn:
    """Several lists, from which to draw items at random by their raw bits.

    Every item of a list has the same number of random codes, so there is no modulo bias. The codes left over draw
    a 0, which the caller takes for a round that is void.
    """

    def __init__(self, lists: list[NDArray[Any]]) -> None:
        longest = max(map(len, lists))
        codes = max(4_096, 2 ** (longest - 1).bit_length())
        self.table = np.zeros((len(lists), codes), lists[0].dtype)
        for row, items in zip(self.table, lists):
            copies = codes // len(items)
            row[: copies * len(items)] = np.tile(items, copies)

    def draw(self, which: Counts, bits: BitGenerator) -> NDArray[Any]:
        """One item from list number `which[i]`, for each i. To save time, `which` is overwritten."""
        codes = self.table.shape[1]
        word = np.dtype(np.uint16 if codes <= 2**16 else np.int32)
        raw = bits.random_raw(len(which) * word.itemsize // 8 + 1)
        code = raw.view(word)[: len(which)]
        code &= codes - 1
        cell = which
        cell *= codes
        cell += code
        return self.table.take(cell, mode="wrap")  # nothing wraps, but this mode has the quickest bounds check


class Cup:
    """A side's dice. Each sorted hand has a number, and hand 0 has no dice.

    hands: for each number of dice, the hand of every roll.
    scores: what each hand counts as, by [place, hand]. A missing die is nan, which neither wins, loses nor ties.
    """

    def __init__(self, side: Side) -> None:
        self.side = side
        self.hands = [np.zeros(1, np.int32)]
        numbers: dict[tuple[int, ...], int] = {}
        for dice in range(1, side.dice + 1):
            values = [range(1, faces + 1) for faces in side.faces[:dice]]
            hands = (tuple(sorted(roll)) for roll in product(*values))  # in any fixed order, as keys
            numbered = [numbers.setdefault(hand, len(numbers) + 1) for hand in hands]
            self.hands.append(np.array(numbered, np.int32))
        self.scores = np.full((side.dice, len(numbers) + 1), np.nan, np.float32)
        for hand, number in numbers.items():
            self.scores[: len(hand), number] = scores(side, hand)

        self._urn = Urn(self.hands)
        all_rolls = prod(side.faces)
        # The hand of the first few dice, by [dice, roll of all the dice].
        self._first_dice = np.array([hands.repeat(all_rolls // len(hands)) for hands in self.hands])

    def roll(self, dice: Counts, bits: BitGenerator) -> Counts:
        """A random hand for each of these numbers of dice, which may be overwritten."""
        if self.side.reroll_ones:
            return self._first_dice[dice, self._roll_one_by_one(len(dice), bits)]
        return self._urn.draw(dice, bits)

    def _roll_one_by_one(self, battles: int, bits: BitGenerator) -> Counts:
        """Rolls of all the dice after their re-rolls, each as a number with a digit for each die."""
        rolls = np.zeros(battles, np.int32)
        rerolls_left = np.full(battles, self.side.reroll_ones, np.int8)
        for faces in self.side.faces:
            digits = _digits(faces, battles, bits)  # the digit 0 is a 1
            ones = np.flatnonzero((digits == 0) & (rerolls_left > 0))
            rerolls_left[ones] -= 1
            while len(ones):
                digits[ones] = _digits(faces, len(ones), bits)
                ones = ones[digits[ones] == 0]
            rolls = rolls * faces + digits
        return rolls

    def shares(self, dice: int) -> NDArray[np.float64]:
        """How often each hand comes up. With re-rolls the rolls are not equally likely, so a sample stands for them."""
        hands = self.hands[dice]
        if self.side.reroll_ones:
            hands = self.roll(np.full(2**15, dice, np.int32), np.random.SFC64(dice))
        return np.bincount(hands) / len(hands)


def _digits(base: int, size: int, bits: BitGenerator) -> Counts:
    """Uniform digits, by Lemire's method: scale 32 random bits to the base, and reject the few that would bias it."""
    frozen = np.random.RandomState(bits)  # its methods never change
    words = frozen.randint(2**32, size=size, dtype=np.uint32)
    scaled = words * np.int64(base)
    digits = (scaled >> 32).astype(np.int32)
    rejected = scaled.astype(np.uint32) < 2**32 % base
    if rejected.any():
        return np.append(digits[~rejected], _digits(base, int(rejected.sum()), bits))
    return digits
