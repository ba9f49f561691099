"""A run of weights with zeros on both sides. Only what underflows is dropped, so tails keep their relative accuracy."""

import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TINY = sys.float_info.min


class Band(NamedTuple):
    """Weights for `low` armies, and for each number above it in turn."""

    low: int
    weights: NDArray[Any]

    @property
    def high(self) -> int:
        return self.low + len(self.weights) - 1

    def within(self, low: int, high: int) -> "Band":
        return Band(max(low, self.low), self.weights[max(low - self.low, 0) : max(high + 1 - self.low, 0)])

    def convolved(self, kernel: "Band") -> "Band":
        return Band(self.low + kernel.low, np.convolve(self.weights, kernel.weights))

    def trimmed(self) -> "Band":
        live = np.flatnonzero(self.weights >= TINY)
        if not len(live):
            return Band(self.low, self.weights[:0])
        return Band(self.low + int(live[0]), self.weights[live[0] : live[-1] + 1])

    def plus(self, other: "Band") -> "Band":
        low = min(self.low, other.low)
        weights = np.zeros(max(self.high, other.high) + 1 - low, self.weights.dtype)
        weights[self.low - low : self.low - low + len(self.weights)] = self.weights
        weights[other.low - low : other.low - low + len(other.weights)] += other.weights
        return Band(low, weights)
