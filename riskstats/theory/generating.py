"""The generating function of the classic battle, derived from the odds of a round and nothing else.

W(x, y) is the sum of win(a, d) x^a y^d over fighting armies. With the kernel K = 1 - sum of p x^lost y^killed
over the results of 3 v 2 dice, the recurrence says that K * W has no term with a >= 3 and d >= 2. What is left
comes from the rows a < 3 and the columns d < 2, less the corner that both contain. Those lines obey
recurrences in one variable, so each is a rational function. The article's T is x * W.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from ..dice import round_odds
from ..inputs import checks
from .closed_form import FACTORS, NUMERATORS

MAX_ARMIES = 100
FULL = 3, 2  # the armies from which a side rolls all its dice

FIELD, x, y = sympy.field("x,y", sympy.QQ)
# The denominator that Theorem 1 prints.
Q = 36 * (x - 1) * (49 * x - 144) * (55 * y - 216) * (295 * y**2 - 1296)
Q *= 2275 * x**2 + 2611 * x * y + 2890 * y**2 - 7776


def _moves(a: int, d: int) -> dict[tuple[int, int], Any]:
    return {losses: sympy.QQ(p) for losses, p in round_odds(min(a, FULL[0]), min(d, FULL[1])).items()}


@cache
def _win(a: int, d: int) -> Any:
    if a == 0 or d == 0:
        return sympy.QQ(int(a > 0))
    return sum(p * _win(a - lost, d - killed) for (lost, killed), p in _moves(a, d).items())


@cache
def line(axis: int, armies: int) -> Any:
    """The series of a row (axis 0: so many attackers, in y) or a column (axis 1: so many defenders, in x)."""
    if armies == 0:
        return x / (1 - x) if axis else FIELD(0)
    z, start = (y, x)[axis], FULL[1 - axis]

    def head(armies: int, terms: int) -> Any:
        return sum((_win(n, armies) if axis else _win(armies, n)) * z**n for n in range(terms))

    # From `start` on the odds no longer change: line - head = sum of p z^along (an earlier line - its head).
    known, loop = head(armies, start), FIELD(0)
    for losses, p in (_moves(start, armies) if axis else _moves(armies, start)).items():
        across, along = losses[axis], losses[1 - axis]
        known -= p * z**along * head(armies - across, start - along)
        if across:
            known += p * z**along * line(axis, armies - across)
        else:
            loop += p * z**along
    return known / (1 - loop)


def _kernel(below_x: int = 3, below_y: int = 3) -> Any:
    """The terms of K whose powers are below these."""
    return 1 - sum(p * x**i * y**j for (i, j), p in _moves(*FULL).items() if i < below_x and j < below_y)


K = 7776 * _kernel()


def parts() -> list[Any]:
    """T in five parts, in the order of Theorem 2: the corner, column 0, row 1, column 1 and row 2."""
    rows = [x**a * line(0, a) * _kernel(below_x=3 - a) for a in (1, 2)]
    columns = [y**d * line(1, d) * _kernel(below_y=2 - d) for d in (0, 1)]
    corner = sum(_win(a, d) * x**a * y**d * _kernel(3 - a, 2 - d) for a in (1, 2) for d in (0, 1))
    return [x * part / _kernel() for part in (-corner, columns[0], rows[0], columns[1], rows[1])]


def published_parts() -> list[Any]:
    """The five parts as Theorem 2 prints them."""
    published = []
    for terms, factors in zip(NUMERATORS, FACTORS):
        part = x**2 * sum(sympy.QQ(Fraction(c)) * x**i * y**j for (i, j), c in terms.items())
        for ratio, i, j in factors:
            part /= 1 - sympy.QQ(Fraction(ratio)) * x**i * y**j
        published.append(part / (7776 - 2275 * x**2 - 2611 * x * y - 2890 * y**2))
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
    attackers, defenders = checks.armies(attackers, defenders, MAX_ARMIES, " for the generating function")
    above, below = ({k: int(c) for k, c in part.items()} for part in (series().numer, series().denom))
    constant = below.pop((0, 0))
    scale = constant ** (attackers + defenders + 2)  # a common denominator, so that every division is exact
    t: dict[tuple[int, int], int] = {}
    operations = 0
    for a in range(attackers + 2):
        for b in range(defenders + 1):
            terms = [c * t[a - i, b - j] for (i, j), c in below.items() if i <= a and j <= b]
            t[a, b] = (above.get((a, b), 0) * scale - sum(terms)) // constant
            operations += len(terms)
    return Fraction(t[attackers + 1, defenders], scale), operations
