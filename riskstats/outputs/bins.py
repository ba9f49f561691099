"""How the margins of a distribution are gathered into the bars of a histogram."""

import math


def bin_width(low: int, high: int, most: int) -> int:
    """The margins to a bin, for about `most` bins from `low` to `high`.

    It is 1 or even: a round mostly moves the margin by 2, and an odd width would beat against that.
    """
    width = math.ceil((high - low + 1) / most)
    return width + width % 2 if width > 1 else 1


def bin_span(margin: int, width: int) -> tuple[int, int]:
    """The first and last margin of the bin that holds this one. No bin mixes signs, and 0 has one to itself."""
    if margin == 0:
        return 0, 0
    start = 1 if margin > 0 else 0  # bins run up from 1, and down from just below 0
    first = margin - (margin - start) % width
    return first, first + width - 1
