"""The result of a battle, solved or simulated: a distribution over its endings, and the statistics of that."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate
from operator import add
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .inputs import checks
from .outputs.words import BLITZ, html_summary, level, percent, signed
from .rules import Rules

if TYPE_CHECKING:
    import pandas as pd

Number: TypeAlias = Any  # a float, or a Fraction in an exact result
States: TypeAlias = dict[tuple[int, int], Number]  # a probability for each (attackers, defenders)
Event: TypeAlias = Callable[[int, int], object]  # whether it has happened, given the attackers and defenders left

EVENTS: dict[str, Event] = {
    "win": lambda a, d: d == 0,
    "loss": lambda a, d: a == 0,
    "retreat": lambda a, d: a > 0 and d > 0,
}


class Outcome:
    """How a battle ends. Get one from `battle` or `simulate`.

    The margin is attackers left minus defenders left. `samples` is None unless the battle was simulated.
    With `exact=True` every probability and expected value is a Fraction.
    """

    # Weights are always added one by one, in order of margin. So if nobody retreats, `loss` is `cdf(0)` to the last
    # digit. And both are the same on every Python: the built-in `sum` rounds otherwise from Python 3.12 on.

    def __init__(
        self,
        attackers: int,
        defenders: int,
        rules: Rules,
        retreat_at: int,
        weights: Mapping[tuple[int, int], Number],
        samples: int | None = None,
        stop: checks.Stop | None = None,
        balanced_blitz: bool = False,
    ) -> None:
        self.attackers = attackers
        self.defenders = defenders
        self.rules = rules
        self.retreat_at = retreat_at
        self.samples = samples
        self.balanced_blitz = balanced_blitz
        self._has_stop = stop is not None  # the function itself might not pickle
        # The endings in order of margin, and their weights: probabilities, or a simulation's counts.
        in_order = sorted((a - d, a, d) for (a, d), weight in weights.items() if weight)
        self._weights = {(a, d): weights[a, d] for _, a, d in in_order}
        self.exact = isinstance(next(iter(weights.values())), Fraction)
        self._total = 1 if self.exact else reduce(add, self._weights.values())

    def _expected(self, value: Callable[[int, int], Number]) -> Number:
        """The expectation of a function of the attackers and defenders left."""
        terms = (weight * value(a, d) for (a, d), weight in self._weights.items())
        return self._share(reduce(add, terms))

    def _share(self, weight: Number) -> Number:
        return _printable(weight / self._total)

    def chance(self, event: Event) -> Number:
        """The chance of an ending for which `event(attackers left, defenders left)` is true."""
        checks.function("event", event, "lambda a, d: a >= 5", optional=False)
        return self._expected(lambda a, d: bool(event(a, d)))

    @cached_property
    def win(self) -> Number:
        """The chance that no defenders are left."""
        return self._expected(EVENTS["win"])

    @cached_property
    def loss(self) -> Number:
        """The chance that no attackers are left."""
        return self._expected(EVENTS["loss"])

    @cached_property
    def retreat(self) -> Number:
        """The chance that the attacker stops with armies left on both sides."""
        return self._expected(EVENTS["retreat"])

    @cached_property
    def expected_attackers(self) -> Number:
        """The attackers left on average, counting a loss as 0."""
        return self._expected(lambda a, d: a)

    @cached_property
    def expected_defenders(self) -> Number:
        """The defenders left on average, counting a win as 0."""
        return self._expected(lambda a, d: d)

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
        return math.sqrt(self._expected(lambda a, d: (a - d - mean) ** 2))

    @cached_property
    def margins(self) -> dict[int, Number]:
        """`pmf` as a dict, which needs no pandas."""
        weights: dict[int, Number] = {}
        for (a, d), weight in self._weights.items():
            weights[a - d] = weights.get(a - d, 0) + weight
        return {margin: self._share(weight) for margin, weight in weights.items()}

    @cached_property
    def _ending_margins(self) -> list[int]:
        return [a - d for a, d in self._weights]

    @cached_property
    def _lower_tails(self) -> list[Number]:
        """The chance of the lowest n endings, from n = 0 on."""
        nothing = Fraction(0) if self.exact else 0
        return [self._share(weight) for weight in accumulate(self._weights.values(), initial=nothing)]

    @cached_property
    def _upper_tails(self) -> list[Number]:
        """The chance of the highest n endings, from n = 1 on."""
        return [self._share(weight) for weight in accumulate(reversed(self._weights.values()))]

    def cdf(self, margin: ArrayLike) -> Number:
        """The chance of this margin or less. An array of margins gives an array."""
        if _is_array(margin):
            return _each(self.cdf, margin, object if self.exact else float)
        endings = bisect_right(self._ending_margins, checks.real("margin", margin))
        return self._lower_tails[endings]

    def quantile(self, q: ArrayLike | Fraction) -> Any:
        """The smallest margin m with P(margin <= m) >= q, for q strictly between 0 and 1. An array gives an array."""
        if _is_array(q):
            return _each(self.quantile, q, int)
        share = checks.probability("q", q)
        target = q if isinstance(q, Fraction) else Fraction(str(share))  # 0.3 means 3/10
        allowance = 0 if self.exact else slack(share)
        if share <= 0.5:  # use the shorter tail, which keeps its relative accuracy
            needed = bisect_left(self._lower_tails, target - allowance)
            return self._ending_margins[needed - 1]
        spared = bisect_right(self._upper_tails, 1 - target + allowance)
        return self._ending_margins[-1 - spared]

    def win_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's interval for a simulated chance to win. That of a solved battle has no width."""
        confidence = checks.probability("confidence", confidence)
        win = float(self.win)
        return wilson(win, self.samples, confidence) if self.samples else (win, win)

    def shown(self, event: str | Event = "win", *, against: float | None = 0.5) -> str:
        """The chance of a "win", "loss", "retreat" or an event as in `chance`, as text for a person.

        Only a certainty is 100% or 0%, the text is never rounded across the chance `against`, and a simulated
        chance comes with its interval.
        """
        if isinstance(event, str):
            if event not in EVENTS:
                raise ValueError(f"event must be win, loss, retreat or a function, not {checks.quote(event)}")
            event = EVENTS[event]
        chance = self.chance(event)
        if self.samples:
            return with_interval(chance, self.samples)
        may_fail = not all(event(a, d) for a, d in self._weights)
        smallest = 1 if self.exact else min(self._weights.values())
        return as_shown(chance, may_fail, smallest, against)

    @property
    def pmf(self) -> "pd.Series[Any]":
        """The probability of each margin that occurs, in rising order."""
        import pandas as pd

        return pd.Series(self.margins, name="probability").rename_axis("margin")

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each ending: attackers_left, defenders_left, probability."""
        import pandas as pd

        rows = [(a, d, self._share(weight)) for (a, d), weight in self._weights.items()]
        return pd.DataFrame(rows, columns=["attackers_left", "defenders_left", "probability"])

    def _title(self) -> str:
        title = f"{self.attackers:,} v {self.defenders:,}, {self.rules} rules"
        if self.retreat_at:
            title += f", retreat at {self.retreat_at:,}"
        if self._has_stop:
            title += ", with a stop"
        if self.samples:
            title += f", {self.samples:,} simulated"
        if self.balanced_blitz:
            title += f", {BLITZ}"
        return title

    def __repr__(self) -> str:
        return f"<Outcome {self._title()}: win {self.shown()}, mean margin {float(self.mean):+.2f}>"

    def _repr_html_(self) -> str:
        events = EVENTS if self.retreat_at or self._has_stop else ("win", "loss")
        rows = {event: self.shown(event) for event in events}
        rows["expected attackers left"] = f"{float(self.expected_attackers):,.2f}"
        rows["expected defenders left"] = f"{float(self.expected_defenders):,.2f}"
        rows["mean margin"] = signed(self.mean, 2)
        rows["standard deviation"] = f"{self.std:,.2f}"
        for q in checks.QUANTILES:
            rows[f"{level(q)} quantile"] = signed(self.quantile(q))
        return html_summary(self._title(), rows)


def slack(q: float) -> float:
    """How far short of q a computed probability may fall and still count as q.

    Some probabilities equal a threshold exactly (1 v 1 under `draws` is 50%), and rounding must not move them.
    """
    return 1e-10 * min(q, 1 - q)


def as_shown(chance: Number, otherwise: Number, smallest: Number, against: float | None = None, digits: int = 1) -> str:
    """A solved chance for a person. This alone decides what is certain.

    `otherwise` is the chance of anything else, or just whether there is any.
    A float of 0 may be an impossibility or an underflow. Chances thin out step by step, so nothing has underflowed
    if the `smallest` one above 0 that the caller kept is still far from doing so. Fractions never do.
    """
    one_sided = not chance or not otherwise
    if one_sided and smallest > 1e-250:
        return percent(1 if chance else 0, against=against, certain=True)
    return percent(chance, digits, against=against)


def wilson(p: float, n: int, confidence: float) -> tuple[float, float]:
    """Wilson's interval for a chance that came up in a share p of n samples."""
    from statistics import NormalDist

    z = -NormalDist().inv_cdf((1 - confidence) / 2)
    center = p + z * z / (2 * n)
    half = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    scale = 1 + z * z / n
    low = 0.0 if p == 0 else (center - half) / scale
    high = 1.0 if p == 1 else (center + half) / scale
    return low, high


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
    long = type(number) is Fraction and number.denominator.bit_length() > 14_000  # Python's limit is 4,300 digits
    return _LongFraction(number) if long else number


def _is_array(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _each(function: Callable[[Any], Any], values: Any, dtype: type) -> Any:
    """A function's results for the items of an array, in its shape. It sees a True or a masked item as what it is."""
    array = np.asanyarray(values, None if hasattr(values, "dtype") else object)
    return np.array([function(item) for item in array.flat], dtype).reshape(array.shape)
