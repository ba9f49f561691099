"""The result of a battle, solved or simulated."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _checks
from ._words import html_summary, level, percent, signed
from .rules import Rules

if TYPE_CHECKING:
    import pandas as pd

Number: TypeAlias = Any  # a float, or a Fraction in an exact result
EVENTS = ("win", "loss", "retreat")


def slack(q: float) -> float:
    """How far short of q a computed probability may fall and still count as q.

    Some probabilities equal a threshold exactly (1 v 1 under `draws` is 50%), and rounding must not move them.
    """
    return 1e-10 * min(q, 1 - q)


def as_shown(chance: Number, otherwise: Number, smallest: Number, against: float | None = None, digits: int = 1) -> str:
    """A solved chance for a person, given that of anything else. This alone decides what is certain.

    A float of 0 may be an impossibility or an underflow. Chances thin out step by step, so nothing has underflowed
    if the `smallest` one above 0 in the whole calculation is still far from doing so.
    """
    certain = not (chance and otherwise) and (isinstance(smallest, Fraction) or smallest > 1e-250)
    return percent(bool(chance) if certain else chance, digits, against=against, certain=certain)


def wilson(p: float, n: int, confidence: float) -> tuple[float, float]:
    """Wilson's interval for a chance that came up in a share p of n samples."""
    from statistics import NormalDist

    z = -NormalDist().inv_cdf((1 - confidence) / 2)
    center, half = p + z * z / (2 * n), z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    scale = 1 + z * z / n
    return 0.0 if p == 0 else (center - half) / scale, 1.0 if p == 1 else (center + half) / scale


def with_interval(share: float, samples: int) -> str:
    """A simulated chance for a person. One that never or always came up is only as sure as its interval."""
    low, high = wilson(share, samples, 0.95)
    seen = percent(share) if 0 < share < 1 else f"{round(share * samples):,} in {samples:,}"
    return f"{seen} (95% interval {percent(low)} to {percent(high)})"


class _LongFraction(Fraction):
    """A fraction that still prints, approximately, if it has more digits than Python will convert."""

    def __str__(self) -> str:
        try:
            return str(Fraction(self))
        except ValueError:
            return f"about {float(self)!r}"

    def __repr__(self) -> str:
        return f"<Fraction, about {float(self)!r}>"


def _printable(number: Number) -> Number:
    long = isinstance(number, Fraction) and number.denominator.bit_length() > 14_000
    return _LongFraction(number) if long else number


class Outcome:
    """How a battle ends. Get one from `battle` or `simulate`.

    The margin is attackers left minus defenders left. `samples` is None unless the battle was simulated.
    With `exact=True` every probability and expected value is a Fraction.
    """

    def __init__(
        self,
        attackers: int,
        defenders: int,
        rules: Rules,
        retreat_at: int,
        weights: Mapping[tuple[int, int], Number],
        samples: int | None = None,
    ) -> None:
        self.attackers, self.defenders, self.rules = attackers, defenders, rules
        self.retreat_at, self.samples = retreat_at, samples
        endings = sorted(weights.items(), key=lambda item: (item[0][0] - item[0][1], item[0][0]))
        self._endings = [(a, d, weight) for (a, d), weight in endings if weight]
        self.exact = isinstance(self._endings[0][2], Fraction)
        self._total = 1 if self.exact else sum(weight for _, _, weight in self._endings)

    def _share(self, weights: Iterable[Number]) -> Number:
        return _printable(sum(weights, Fraction(0))) if self.exact else sum(weights) / self._total

    @cached_property
    def win(self) -> Number:
        """The chance that no defenders are left."""
        return self._share(w for _, d, w in self._endings if d == 0)

    @cached_property
    def loss(self) -> Number:
        """The chance that no attackers are left."""
        return self._share(w for a, _, w in self._endings if a == 0)

    @cached_property
    def retreat(self) -> Number:
        """The chance that the attacker stops with armies left on both sides."""
        return self._share(w for a, d, w in self._endings if a and d)

    @cached_property
    def expected_attackers(self) -> Number:
        """The attackers left on average, counting a loss as 0."""
        return self._share(a * w for a, _, w in self._endings if a)

    @cached_property
    def expected_defenders(self) -> Number:
        """The defenders left on average, counting a win as 0."""
        return self._share(d * w for _, d, w in self._endings if d)

    @property
    def survival(self) -> Number:
        """The expected attackers left over the attackers at the start (0 if there were none)."""
        return _printable(self.expected_attackers / max(self.attackers, 1))

    @property
    def mean(self) -> Number:
        """The expected margin."""
        return _printable(self.expected_attackers - self.expected_defenders)

    @cached_property
    def std(self) -> float:
        """The standard deviation of the margin."""
        mean = float(self.mean)
        return math.sqrt(sum((a - d - mean) ** 2 * float(w) for a, d, w in self._endings) / self._total)

    @cached_property
    def margins(self) -> dict[int, Number]:
        """`pmf` as a dict, which needs no pandas."""
        weights: dict[int, Number] = {}
        for a, d, weight in self._endings:
            weights[a - d] = weights.get(a - d, 0) + weight
        return {margin: _printable(weight / self._total) for margin, weight in weights.items()}

    def cdf(self, margin: float) -> Number:
        """The chance of this margin or less."""
        limit = _checks.real("margin", margin)
        return self._share(w for a, d, w in self._endings if a - d <= limit)

    def quantile(self, q: float) -> int:
        """The smallest margin m with P(margin <= m) >= q, for q strictly between 0 and 1."""
        share = _checks.probability("q", q)
        target = q if isinstance(q, Fraction) else Fraction(str(share))
        allowance = 0 if self.exact else slack(share)
        margins, chances = list(self.margins), list(self.margins.values())
        if share <= 0.5:  # sum the shorter tail, which keeps its relative accuracy
            return margins[_leading(chances, target - allowance, inclusive=False)]
        return margins[-1 - _leading(chances[::-1], 1 - target + allowance, inclusive=True)]

    def win_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's interval for a simulated chance to win. That of a solved battle has no width."""
        confidence, win = _checks.probability("confidence", confidence), float(self.win)
        return wilson(win, self.samples, confidence) if self.samples else (win, win)

    def shown(self, event: str = "win", *, against: float | None = 0.5) -> str:
        """The chance of a "win", "loss" or "retreat" as text for a person, with its interval if it was simulated.

        Only a certainty is 100% or 0%, and the text is never rounded across the chance `against`.
        """
        if event not in EVENTS:
            raise ValueError(f"event must be win, loss or retreat, not {_checks.quote(event)}")
        if self.samples:
            return with_interval(getattr(self, event), self.samples)
        otherwise = any(getattr(self, other) for other in EVENTS if other != event)
        return as_shown(getattr(self, event), otherwise, min(w for _, _, w in self._endings), against)

    @property
    def pmf(self) -> "pd.Series[Any]":
        """The probability of each margin that occurs, in rising order."""
        import pandas as pd

        return pd.Series(self.margins, name="probability").rename_axis("margin")

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each ending: attackers_left, defenders_left, probability."""
        import pandas as pd

        rows = [(a, d, _printable(weight / self._total)) for a, d, weight in self._endings]
        return pd.DataFrame(rows, columns=["attackers_left", "defenders_left", "probability"])

    def _title(self) -> str:
        stop = f", retreat at {self.retreat_at:,}" if self.retreat_at else ""
        method = f", {self.samples:,} simulated" if self.samples else ""
        return f"{self.attackers:,} v {self.defenders:,}, {self.rules} rules{stop}{method}"

    def __repr__(self) -> str:
        return f"<Outcome {self._title()}: win {self.shown()}, mean margin {float(self.mean):+.2f}>"

    def _repr_html_(self) -> str:
        events = EVENTS if self.retreat_at else EVENTS[:2]
        rows = {event: self.shown(event) for event in events} | {
            "expected attackers left": f"{float(self.expected_attackers):,.2f}",
            "expected defenders left": f"{float(self.expected_defenders):,.2f}",
            "mean margin": signed(self.mean, 2),
            "standard deviation": f"{self.std:,.2f}",
        }
        rows |= {f"{level(q)} quantile": signed(self.quantile(q)) for q in _checks.QUANTILES}
        return html_summary(self._title(), rows)


def _leading(chances: list[Number], bound: Number, inclusive: bool) -> int:
    """How many of the first chances it takes before their sum reaches the bound (passes it, if inclusive)."""
    return next(n for n, total in enumerate(accumulate(chances)) if (total > bound if inclusive else total >= bound))
