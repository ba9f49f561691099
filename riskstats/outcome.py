"""The result of a battle, solved or simulated."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, starmap
from operator import itemgetter, sub
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .inputs import checks
from .outputs.words import BLITZ, html_summary, level, percent, signed
from .rules import Rules

if TYPE_CHECKING:
    import pandas as pd

Number: TypeAlias = Any  # a float, or a Fraction in an exact result
Event: TypeAlias = Callable[[int, int], object]  # whether it has happened, given the attackers and defenders left

EVENTS: dict[str, Event] = {"win": lambda a, d: d == 0, "loss": lambda a, d: a == 0, "retreat": lambda a, d: a and d}


def slack(q: float) -> float:
    """How far short of q a computed probability may fall and still count as q.

    Some probabilities equal a threshold exactly (1 v 1 under `draws` is 50%), and rounding must not move them.
    """
    return 1e-10 * min(q, 1 - q)


def as_shown(chance: Number, otherwise: Number, smallest: Number, against: float | None = None, digits: int = 1) -> str:
    """A solved chance for a person, given that of anything else. This alone decides what is certain.

    A float of 0 may be an impossibility or an underflow. Chances thin out step by step, so nothing has underflowed
    if the `smallest` one above 0 in the whole calculation is still far from doing so. Fractions never do.
    """
    against = None if against is None else checks.probability("against", against)
    certain = not (chance and otherwise) and smallest > 1e-250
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
        stop: checks.Stop | None = None,
        balanced_blitz: bool = False,
    ) -> None:
        self.attackers, self.defenders, self.rules = attackers, defenders, rules
        self.retreat_at, self.samples, self.balanced_blitz = retreat_at, samples, balanced_blitz
        self._has_stop = stop is not None  # the function itself might not pickle
        # (margin, (attackers left, defenders left), weight), in order. A loop here would be a third of a battle's time.
        self._endings = sorted(filter(itemgetter(2), zip(starmap(sub, weights), weights, weights.values())))
        self.exact = isinstance(self._endings[0][2], Fraction)
        self._total = 1 if self.exact else sum(map(itemgetter(2), self._endings))

    def _share(self, weights: Iterable[Number]) -> Number:
        return _printable(sum(weights, Fraction(0))) if self.exact else sum(weights) / self._total

    @cached_property
    def win(self) -> Number:
        """The chance that no defenders are left."""
        return self._share([w for _, (_, d), w in self._endings if d == 0])

    @cached_property
    def loss(self) -> Number:
        """The chance that no attackers are left."""
        return self._share(w for _, (a, _), w in self._endings if a == 0)

    @cached_property
    def retreat(self) -> Number:
        """The chance that the attacker stops with armies left on both sides."""
        return self._share(w for _, (a, d), w in self._endings if a and d)

    def chance(self, event: Event) -> Number:
        """The chance of an ending for which `event(attackers left, defenders left)` is true."""
        checks.function("event", event, "lambda a, d: a >= 5", optional=False)
        return self._share(w for _, (a, d), w in self._endings if event(a, d))

    @cached_property
    def expected_attackers(self) -> Number:
        """The attackers left on average, counting a loss as 0."""
        return self._share(a * w for _, (a, _), w in self._endings if a)

    @cached_property
    def expected_defenders(self) -> Number:
        """The defenders left on average, counting a win as 0."""
        return self._share(d * w for _, (_, d), w in self._endings if d)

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
        return math.sqrt(sum((margin - mean) ** 2 * float(w) for margin, _, w in self._endings) / self._total)

    @cached_property
    def margins(self) -> dict[int, Number]:
        """`pmf` as a dict, which needs no pandas."""
        weights: dict[int, Number] = {}
        for margin, _, weight in self._endings:
            weights[margin] = weights.get(margin, 0) + weight
        return {margin: _printable(weight / self._total) for margin, weight in weights.items()}

    @cached_property
    def _tails(self) -> tuple[list[int], list[Number], list[Number]]:
        """The margins, and their running chances from the lowest up and from the highest down."""
        chances = self.margins.values()
        return list(self.margins), list(accumulate(chances)), list(accumulate(reversed(chances)))

    @cached_property
    def _running(self) -> list[Number]:
        """The weight of the first n endings."""
        return [Fraction(0) if self.exact else 0, *accumulate(w for _, _, w in self._endings)]

    def cdf(self, margin: ArrayLike) -> Number:
        """The chance of this margin or less. An array of margins gives an array."""
        if _is_array(margin):
            return _each(self.cdf, margin, object if self.exact else float)
        reached = bisect_right(self._endings, checks.real("margin", margin), key=itemgetter(0))
        return _printable(self._running[reached] / self._running[-1])

    def quantile(self, q: ArrayLike | Fraction) -> Any:
        """The smallest margin m with P(margin <= m) >= q, for q strictly between 0 and 1. An array gives an array."""
        if _is_array(q):
            return _each(self.quantile, q, int)
        share = checks.probability("q", q)
        target = q if isinstance(q, Fraction) else Fraction(str(share))
        allowance = 0 if self.exact else slack(share)
        margins, rising, falling = self._tails
        if share <= 0.5:  # use the shorter tail, which keeps its relative accuracy
            return margins[bisect_left(rising, target - allowance)]
        return margins[-1 - bisect_right(falling, 1 - target + allowance)]

    def win_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's interval for a simulated chance to win. That of a solved battle has no width."""
        confidence, win = checks.probability("confidence", confidence), float(self.win)
        return wilson(win, self.samples, confidence) if self.samples else (win, win)

    def shown(self, event: str | Event = "win", *, against: float | None = 0.5) -> str:
        """The chance of a "win", "loss", "retreat" or an event as in `chance`, as text for a person.

        Only a certainty is 100% or 0%, the text is never rounded across the chance `against`, and a simulated
        chance comes with its interval.
        """
        if isinstance(event, str) and event not in EVENTS:
            raise ValueError(f"event must be win, loss, retreat or a function, not {checks.quote(event)}")
        happens = EVENTS[event] if isinstance(event, str) else event
        chance = getattr(self, event) if isinstance(event, str) else self.chance(event)
        if self.samples:
            return with_interval(chance, self.samples)
        otherwise = not all(happens(a, d) for _, (a, d), _ in self._endings)
        return as_shown(chance, otherwise, 1 if self.exact else min(w for _, _, w in self._endings), against)

    @property
    def pmf(self) -> "pd.Series[Any]":
        """The probability of each margin that occurs, in rising order."""
        import pandas as pd

        return pd.Series(self.margins, name="probability").rename_axis("margin")

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each ending: attackers_left, defenders_left, probability."""
        import pandas as pd

        rows = [(a, d, _printable(weight / self._total)) for _, (a, d), weight in self._endings]
        return pd.DataFrame(rows, columns=["attackers_left", "defenders_left", "probability"])

    def _title(self) -> str:
        stop = f", retreat at {self.retreat_at:,}" if self.retreat_at else ""
        stop += ", with a stop" if self._has_stop else ""
        method = f", {self.samples:,} simulated" if self.samples else f", {BLITZ}" if self.balanced_blitz else ""
        return f"{self.attackers:,} v {self.defenders:,}, {self.rules} rules{stop}{method}"

    def __repr__(self) -> str:
        return f"<Outcome {self._title()}: win {self.shown()}, mean margin {float(self.mean):+.2f}>"

    def _repr_html_(self) -> str:
        events = EVENTS if self.retreat_at or self._has_stop else ("win", "loss")
        rows = {event: self.shown(event) for event in events} | {
            "expected attackers left": f"{float(self.expected_attackers):,.2f}",
            "expected defenders left": f"{float(self.expected_defenders):,.2f}",
            "mean margin": signed(self.mean, 2),
            "standard deviation": f"{self.std:,.2f}",
        }
        rows |= {f"{level(q)} quantile": signed(self.quantile(q)) for q in checks.QUANTILES}
        return html_summary(self._title(), rows)


def _is_array(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _each(function: Callable[[Any], Any], values: Any, dtype: type) -> Any:
    """A function's results for the items of an array, in its shape."""
    array = np.asarray(values, None if hasattr(values, "dtype") else object)  # so that True in a list stays True
    return np.array([function(item) for item in array.flat], dtype).reshape(array.shape)
