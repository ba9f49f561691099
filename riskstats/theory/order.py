"""Order statistics of fair dice, and the two comparisons of a round against two defense dice."""

from collections import Counter
from itertools import pairwise, product
from math import comb
from typing import Any

import sympy

from ..dice import hands
from ..rules import Side

s = sympy.Symbol("s", positive=True, integer=True)  # the number of faces


def order_statistic(dice: int, rank: int, faces: int = 6) -> list[int]:
    """The number of rolls whose die of this rank (1 is the highest) shows 1, 2, and so on.

    That die is at most v if fewer than `rank` dice exceed v.
    """
    at_most = [0] * (faces + 1)
    for v, above in product(range(faces + 1), range(rank)):
        at_most[v] += comb(dice, above) * (faces - v) ** above * v ** (dice - above)
    return [through - before for before, through in pairwise(at_most)]


def pairs_lost(attack_dice: int, faces: int = 6) -> Counter[tuple[bool, bool]]:
    """Rolls against two defense dice by whether the attacker loses (the first pair, the second), by counting."""
    counts: Counter[tuple[bool, bool]] = Counter()
    side = Side(attack_dice, faces=faces)
    for attack, attack_ways in hands(side, attack_dice).items():
        for (high, low), defense_ways in hands(side, 2).items():
            lost = attack[0] <= high, attack[1] <= low
            counts[lost] += attack_ways * defense_ways
    return counts


def power_sum(k: int) -> Any:
    """1^k + 2^k + ... + s^k, as a polynomial in s."""
    return (sympy.bernoulli(k + 1, s + 1) - sympy.bernoulli(k + 1, 1)) / (k + 1)


def first_lost(n: int) -> Any:
    """The rolls of n v 2 dice in which the attacker loses the first pair, as a polynomial in s."""
    return sympy.factor(2 * power_sum(n + 1) - power_sum(n))


def both_lost(n: int) -> Any:
    """The rolls of n v 2 dice in which the attacker loses both pairs, as a polynomial in s.

    The dice chapter derives it.
    """
    rolls = (n - 2) * power_sum(n + 1)
    rolls -= (n - 1) * (2 * s + 1) * power_sum(n)
    rolls += n * s * (s + 1) * power_sum(n - 1)
    return sympy.factor(rolls)
