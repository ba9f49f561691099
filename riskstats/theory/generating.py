"""The generating function of the classic battle, derived from the odds of a round and nothing else.

W(x, y) is the sum of win(a, d) x^a y^d over fighting armies. Let the kernel be 1 - sum of p x^lost y^killed
over the results of 3 v 2 dice. The recurrence says that the kernel times W has no term with a >= 3 and d >= 2.
What is left comes from the rows a < 3 and the columns d < 2, less the corner that both contain. Those lines obey
recurrences in one variable, so each is a rational function. The article's T is x * W.
"""

from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

import sympy

from ..dice import round_odds
from ..inputs import checks
from .closed_form import FACTORS, NUMERATORS

MAX_SERIES_ARMIES = 100

FIELD, x, y = sympy.field("x,y", sympy.QQ)

# As the article prints them: the kernel, in rolls, and the denominator of Theorem 1.
K = 7776 - 2275 * x**2 - 2611 * x * y - 2890 * y**2
Q = -36 * K * (x - 1) * (49 * x - 144)
Q *= (55 * y - 216) * (295 * y**2 - 1296)


def _term(coefficient: Fraction | str, i: int, j: int) -> Any:
    return sympy.QQ(Fraction(coefficient)) * x**i * y**j


def _chance(attack_dice: int, defense_dice: int, *, lost: int) -> Any:
    """The chance that a round with these dice costs the attacker so many armies."""
    killed = min(attack_dice, defense_dice) - lost
    return sympy.QQ(round_odds(attack_dice, defense_dice)[lost, killed])


def _kernel(below_x: int = 3, below_y: int = 3) -> Any:
    """The terms of the kernel whose powers are below these."""
    kernel = FIELD.one
    for (lost, killed), p in round_odds(3, 2).items():
        if lost < below_x and killed < below_y:
            kernel -= _term(p, lost, killed)
    return kernel


def parts() -> list[Any]:
    """T in five parts, in the order of Theorem 2: the corner, column 0, row 1, column 1 and row 2."""
    win_1v1 = _chance(1, 1, lost=0)
    win_2v1 = _chance(2, 1, lost=0) + _chance(2, 1, lost=1) * win_1v1

    # A row is a series in y, and a column in x. Dividing by 1 - p y^j allows for any number of rounds that stay in it.
    row_1 = 1 + win_1v1 * y / (1 - _chance(1, 2, lost=0) * y)
    row_2 = 1 + win_2v1 * y + _chance(2, 2, lost=1) * y * (row_1 - 1)
    row_2 /= 1 - _chance(2, 2, lost=0) * y**2
    column_0 = x / (1 - x)
    from_2v1_on = win_2v1 * x**2 + _chance(3, 1, lost=0) * x**2 * column_0
    column_1 = win_1v1 * x + from_2v1_on / (1 - _chance(3, 1, lost=1) * x)

    corner = x * _kernel(2, 2) + x**2 * _kernel(1, 2)  # 1 v 0 and 2 v 0
    corner += win_1v1 * x * y * _kernel(2, 1) + win_2v1 * x**2 * y * _kernel(1, 1)
    edges = [
        -corner,
        column_0 * _kernel(below_y=2),
        x * row_1 * _kernel(below_x=2),
        y * column_1 * _kernel(below_y=1),
        x**2 * row_2 * _kernel(below_x=1),
    ]
    return [x * edge / _kernel() for edge in edges]


def published_parts() -> list[Any]:
    """The five parts as Theorem 2 prints them."""
    published = []
    for numerator, factors in zip(NUMERATORS, FACTORS):
        above = sum(_term(*term) for term in numerator)
        below = prod(1 - _term(*term) for term in factors)
        published.append(x**2 * above / (below * K))
    return published


@cache
def series() -> Any:
    """T(x, y), in lowest terms."""
    return sum(parts())


def coefficients(polynomial: Any) -> dict[tuple[int, int], Fraction]:
    """A polynomial's coefficients by (power of x, power of y). Anything else is refused."""
    terms = sympy.Poly(polynomial.as_expr(), *FIELD.symbols).terms()
    return {powers: Fraction(c.p, c.q) for powers, c in sorted(terms)}


def series_win(attackers: int, defenders: int) -> tuple[Fraction, int]:
    """A battle's coefficient in T by long division, and the multiplications that it took."""
    attackers, defenders = checks.armies(attackers, defenders, MAX_SERIES_ARMIES, " for the generating function")
    numerator = {powers: int(c) for powers, c in series().numer.items()}
    denominator = {powers: int(c) for powers, c in series().denom.items()}
    constant = denominator.pop((0, 0))
    scale = constant ** (attackers + defenders + 2)  # a common denominator, so that every division is exact
    quotient: dict[tuple[int, int], int] = {}
    operations = 0
    for a in range(attackers + 2):
        for b in range(defenders + 1):
            remainder = numerator.get((a, b), 0) * scale
            for (i, j), c in denominator.items():
                if i <= a and j <= b:
                    remainder -= c * quotient[a - i, b - j]
                    operations += 1
            quotient[a, b] = remainder // constant
    return Fraction(quotient[attackers + 1, defenders], scale), operations
