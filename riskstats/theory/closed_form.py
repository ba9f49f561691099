"""Theorem 2 of "An Exact Formula for the Board Game RISK", evaluated from its binomial sums.

The constants are the article's; `generating` derives them afresh. Its t(a, b) counts the army that stays
behind, so our a v d is its t(a + 1, d).
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from math import comb, lcm

from ..inputs import checks
from ..rules import Rules, as_rules

MAX_ARMIES = 200

# Part i of the generating function is x² * numerator / (factors * (7776 - 2275x² - 2611xy - 2890y²)).
# A numerator maps (power of x, power of y) to a coefficient; a factor (c, i, j) is 1 - c * x^i * y^j.
NUMERATORS: list[dict[tuple[int, int], int | str]] = [
    {(0, 0): -7776, (1, 0): -7776, (0, 1): -3240, (1, 1): -3254},
    {(0, 0): 7776, (1, 1): -2611, (2, 0): -2275},
    {(0, 0): 7776, (0, 1): 1260, (1, 1): -2611, (0, 2): -2890, (1, 2): "-91385/216", (0, 3): "-50575/108"},
    {(0, 1): 3240, (1, 1): "3045/2", (2, 1): "-6965/12", (3, 1): "-2309125/5184", (4, 1): "-557375/5184"},
    {(1, 0): 7776, (1, 1): 3885, (1, 2): "-240005/72", (1, 3): "-1871275/1296", (1, 4): "46131625/279936"},
]
FACTORS: list[list[tuple[str, int, int]]] = [
    [],
    [("1", 1, 0)],
    [("55/216", 0, 1)],
    [("49/144", 1, 0), ("1", 1, 0)],
    [("295/1296", 0, 2), ("55/216", 0, 1)],
]

Coefficients = Callable[[int, int], Fraction]


class ClosedForm:
    """The five sums t1 to t5. An instance remembers those that it has met, and counts their terms."""

    def __init__(self) -> None:
        self.operations = 0
        first: Coefficients = cache(self._t1)
        self._terms: list[tuple[Fraction, Coefficients, int, int]] = []
        for numerator, factors in zip(NUMERATORS, FACTORS):
            t = first
            for ratio, i, j in factors:
                t = self._divided(t, Fraction(ratio), i, j)
            self._terms += [(Fraction(c), t, i, j) for (i, j), c in numerator.items()]

    def _t1(self, a: int, b: int) -> Fraction:
        """The printed square roots cancel, because 85² * 910 = 2275 * 2890."""
        if (a + b) % 2:
            return Fraction(0)
        n, k = (a + b) // 2, (a - b) // 2
        terms = [
            comb(n, k + 2 * j) * comb(k + 2 * j, j) * 2275 ** (k + j) * 2890**j * 2611 ** (b - 2 * j)
            for j in range(max(0, -k), b // 2 + 1)
        ]
        self.operations += len(terms)
        return Fraction(sum(terms), 7776 ** (n + 1))

    def _divided(self, t: Coefficients, ratio: Fraction, i: int, j: int) -> Coefficients:
        """Dividing a series by 1 - ratio * x^i * y^j sums its coefficients with geometric weights."""
        power = cache(lambda k: ratio**k)

        @cache
        def total(a: int, b: int) -> Fraction:
            steps = range((a // i if i else b // j) + 1)
            self.operations += len(steps)
            return _dot((t(a - i * k, b - j * k), power(k)) for k in steps)

        return total

    def win(self, attackers: int, defenders: int) -> Fraction:
        attackers, b = checks.armies(attackers, defenders, MAX_ARMIES, " for the closed form")
        a = attackers - 1  # the formula gives t(a + 2, b)
        return _dot((c, t(a - i, b - j)) for c, t, i, j in self._terms if i <= a and j <= b)


def _dot(pairs: Iterable[tuple[Fraction, Fraction]]) -> Fraction:
    """A sum of products. Reducing fractions is most of the work, so it is done once, at the end."""
    terms = [(p.numerator * q.numerator, p.denominator * q.denominator) for p, q in pairs]
    common = lcm(*(below for _, below in terms))
    return Fraction(sum(above * (common // below) for above, below in terms), common)


def closed_form_win(attackers: int, defenders: int, *, rules: Rules | str = "classic") -> Fraction:
    """The attacker's chance to win, from the closed form. Classic rules only, and up to 200 armies a side.

    >>> closed_form_win(4, 2)
    Fraction(2279684105, 2902376448)
    """
    if as_rules(rules) != Rules():
        raise ValueError(f"rules must be classic for the closed form, not {rules}")
    return ClosedForm().win(attackers, defenders)
