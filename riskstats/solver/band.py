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

    def convolved(self, kernel: "Band") -> "Band":
        return Band(self.low + kernel.low, np.convolve(self.weights, kernel.weights))

    def convolved_within(self, kernel: "Band", low: int, high: int) -> "Band":
        """The part of `convolved` from `low` to `high`. Its two tapering ends are computed only if they are in it."""
        if self.low + kernel.high <= low <= high <= self.high + kernel.low:
            first, weights = self.low + kernel.high, np.convolve(self.weights, kernel.weights, "valid")
        else:
            first, weights = self.convolved(kernel)
        return Band(max(low, first), weights[max(low - first, 0) : max(high + 1 - first, 0)])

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
