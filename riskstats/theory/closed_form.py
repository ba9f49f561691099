"""Theorem 2 of "An Exact Formula for the Board Game RISK", evaluated from its binomial sums.

The constants are the article's; `generating` derives them afresh. Its t(a, b) counts the army that stays
behind, so our a v d is its t(a + 1, d).
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import comb, lcm

from ..inputs import checks
from ..rules import Rules, as_rules

MAX_CLOSED_FORM_ARMIES = 200

Term = tuple[str, int, int]  # (c, i, j) is c x^i y^j
Series = Callable[[int, int], Fraction]  # from (a, b) to the coefficient of x^a y^b

# Each of the five parts of the generating function is x² * numerator / (factors * K), with the kernel
# K = 7776 - 2275x² - 2611xy - 2890y². A numerator is the sum of its terms, and a factor is 1 minus its term.
NUMERATORS: list[list[Term]] = [
    [
        ("-7776", 0, 0),
        ("-7776", 1, 0),
        ("-3240", 0, 1),
        ("-3254", 1, 1),
    ],
    [
        ("7776", 0, 0),
        ("-2611", 1, 1),
        ("-2275", 2, 0),
    ],
    [
        ("7776", 0, 0),
        ("1260", 0, 1),
        ("-2611", 1, 1),
        ("-2890", 0, 2),
        ("-91385/216", 1, 2),
        ("-50575/108", 0, 3),
    ],
    [
        ("3240", 0, 1),
        ("3045/2", 1, 1),
        ("-6965/12", 2, 1),
        ("-2309125/5184", 3, 1),
        ("-557375/5184", 4, 1),
    ],
    [
        ("7776", 1, 0),
        ("3885", 1, 1),
        ("-240005/72", 1, 2),
        ("-1871275/1296", 1, 3),
        ("46131625/279936", 1, 4),
    ],
]
FACTORS: list[list[Term]] = [
    [],
    [("1", 1, 0)],
    [("55/216", 0, 1)],
    [("49/144", 1, 0), ("1", 1, 0)],
    [("295/1296", 0, 2), ("55/216", 0, 1)],
]


class ClosedForm:
    """The five sums t1 to t5. An instance remembers those that it has met, and counts their terms."""

    def __init__(self) -> None:
        self.operations = 0
        t1: Series = cache(self._t1)
        self._terms: list[tuple[Fraction, int, int, Series]] = []  # each numerator's terms, with the part's sum
        for numerator, factors in zip(NUMERATORS, FACTORS):
            series = t1
            for factor in factors:
                series = self._divided(series, factor)
            self._terms += [(Fraction(c), i, j, series) for c, i, j in numerator]

    def _t1(self, a: int, b: int) -> Fraction:
        """The series of 1 / K. The printed square roots cancel, because 85² * 910 = 2275 * 2890."""
        if (a + b) % 2:
            return Fraction(0)
        rounds = (a + b) // 2
        total = 0
        for splits in range(b % 2, min(a, b) + 1, 2):  # the rounds that cost each side one army
            losses = (a - splits) // 2
            wins = (b - splits) // 2
            orders = comb(rounds, splits) * comb(losses + wins, wins)
            total += orders * 2275**losses * 2611**splits * 2890**wins
            self.operations += 1
        return Fraction(total, 7776 ** (rounds + 1))

    def _divided(self, series: Series, factor: Term) -> Series:
        """Dividing a series by 1 - c x^i y^j sums its coefficients with the weights 1, c, c², ..."""
        c, i, j = factor
        weight = cache(lambda k: Fraction(c) ** k)

        @cache
        def quotient(a: int, b: int) -> Fraction:
            steps = a // i if i else b // j
            self.operations += steps + 1
            products = []
            for k in range(steps + 1):
                products.append((weight(k), series(a - i * k, b - j * k)))
            return _sum_of_products(products)

        return quotient

    def win(self, attackers: int, defenders: int) -> Fraction:
        attackers, b = checks.armies(attackers, defenders, MAX_CLOSED_FORM_ARMIES, " for the closed form")
        a = attackers - 1  # the formula gives t(a + 2, b)
        products = []
        for c, i, j, series in self._terms:
            if i <= a and j <= b:
                products.append((c, series(a - i, b - j)))
        return _sum_of_products(products)


def _sum_of_products(pairs: list[tuple[Fraction, Fraction]]) -> Fraction:
    """Reducing fractions is most of the work, so it is done once, at the end."""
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
