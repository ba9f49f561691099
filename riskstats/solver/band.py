"""A run of weights with zeros on both sides. Only what underflows is dropped, so tails keep their relative accuracy."""

import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TINY = sys.float_info.min  # a smaller weight has underflowed


class Band(NamedTuple):
    """Weights for `low` armies, and for each number above it in turn."""

    low: int
    weights: NDArray[Any]

    @property
    def high(self) -> int:
        return self.low + len(self.weights) - 1

    def moved(self, change: int, chance: float) -> "Band":
        """The part that has this chance to gain so many armies, once it has."""
        return Band(self.low + change, chance * self.weights)

    def convolved(self, change: "Band") -> "Band":
        """The armies after an independent change, whose band has the armies gained."""
        return Band(self.low + change.low, np.convolve(self.weights, change.weights))

    def between(self, low: int, high: int) -> "Band":
        """The part from `low` to `high` armies, both included."""
        skipped = min(max(low - self.low, 0), len(self.weights))
        end = max(high + 1 - self.low, 0)
        return Band(self.low + skipped, self.weights[skipped:end])

    def below(self, armies: int) -> "Band":
        return self.between(self.low, armies - 1)

    def at_least(self, armies: int) -> "Band":
        return self.between(armies, self.high)

    def trimmed(self) -> "Band":
        """Without the weights at either end that have underflowed."""
        kept = (self.weights >= TINY).tobytes()  # searching bytes stops at the first find
        first = max(kept.find(True), 0)
        return Band(self.low + first, self.weights[first : kept.rfind(True) + 1])

    def plus(self, other: "Band") -> "Band":
        low = min(self.low, other.low)
        high = max(self.high, other.high)
        weights = np.zeros(high + 1 - low, self.weights.dtype)
        weights[self.low - low : self.high + 1 - low] = self.weights
        weights[other.low - low : other.high + 1 - low] += other.weights
        return Band(low, weights)


def add_to(bands: dict[int, Band], key: int, band: Band) -> None:
    """`bands[key] += band`, where a missing band is empty, and an empty one stays missing."""
    if band.weights.size:
        bands[key] = bands[key].plus(band) if key in bands else band
