"""Checks of arguments. Each error names the argument, the value and what is allowed."""

import math
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Rational, Real
from typing import Any

MAX_ARMIES = 100_000
MAX_GRID = 10_000_000
MAX_GRID_VALUES = 250_000_000  # 2 GB
MAX_STOP_STATES = 4_000_000
QUANTILES = (0.01, 0.3, 0.5, 0.7, 0.99)

Stop = Callable[[int, int], object]  # from the attackers and defenders left to whether the attacker stops


class BeyondLimit(ValueError):
    """A size that is not allowed. `argument` names what was counted, unless it is an estimate of the work."""

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


def quote(value: object) -> str:
    """A user's value for a message: on one line, and short however long it was."""
    if isinstance(value, int) and value.bit_length() > 130:
        return "a number of 40 digits or more"
    if getattr(value, "ndim", 0) > 1:
        return f"a whole {type(value).__name__}; pass one row or column"
    text = " ".join(repr(value).splitlines())
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:60], known, n=1)
    containing = [each for each in known if word in each]
    if len(containing) in (2, 3):
        nearest = containing
    return f"did you mean {' or '.join(nearest)}?" if nearest else f"choose from {', '.join(known)}"


def whole(name: str, value: Any, low: int, high: int | None = None, where: str = "") -> int:
    """An integer within bounds, from a float too if it is whole. `where` says whose limit it is."""
    number = _integer(value)
    if number is not None and low <= number and (high is None or number <= high):
        return number
    allowed = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
    wanted = f"{name} must be a whole number {allowed}{where}"
    if number is None:
        raise TypeError(f"{wanted}, not {quote(value)}")
    raise BeyondLimit(f"{wanted}, not {quote(number)}", name)


def _integer(value: Any) -> int | None:
    if type(value).__name__ == "bool":  # NumPy's too
        return None
    try:
        return operator.index(value)
    except TypeError:
        finite = issubclass(type(value), Real) and abs(value) < math.inf
        return int(value) if finite and value == int(value) else None


def armies(attackers: object, defenders: object, limit: int = MAX_ARMIES, where: str = "") -> tuple[int, int]:
    """The two sides of a battle."""
    a = whole("attackers", attackers, 0, limit, where)
    d = whole("defenders", defenders, 0, limit, where)
    if a == d == 0:
        raise ValueError("attackers and defenders are both 0: at least one side needs an army")
    return a, d


def stop_rule(stop: Stop | None, attackers: int, defenders: int) -> None:
    """The `stop=` argument, which may be asked about every state of the battle."""
    function("stop", stop, "lambda a, d: a < d")
    if stop:
        whole("attackers x defenders", attackers * defenders, 0, MAX_STOP_STATES, " with a rule for when to stop")


def grid_size(max_attackers: object, max_defenders: object, quantiles: int = 0) -> tuple[int, int]:
    """The two sides of a grid of battles."""
    rows = whole("max_attackers", max_attackers, 1, MAX_ARMIES)
    columns = whole("max_defenders", max_defenders, 1, MAX_ARMIES)
    size = f"max_attackers x max_defenders is {rows:,} x {columns:,} = {rows * columns:,} battles"
    if rows * columns > MAX_GRID:
        raise BeyondLimit(f"{size}; the limit for a grid is {MAX_GRID:,}", "max_attackers")
    most = MAX_GRID_VALUES // (rows * columns) - 7  # the other columns
    if quantiles > most:
        raise ValueError(f"{size}, which leaves room for {most:,} quantiles, not {quantiles:,}: a grid's limit is 2 GB")
    return rows, columns


def real(name: str, value: Any, limit: float = math.inf) -> float:
    """A number no further than `limit` from zero."""
    if isinstance(value, bool) or not issubclass(type(value), Real):
        raise TypeError(f"{name} must be a number, not {quote(value)}")
    if not abs(value) <= limit:  # nan fails every comparison
        allowed = f" from {-limit:,} to {limit:,}" if limit < math.inf else ""
        raise ValueError(f"{name} must be a number{allowed}, not {quote(value)}")
    if issubclass(type(value), Rational):  # it may be too large for a float
        value = min(max(value, -1e300), 1e300)
    return float(value)


def probability(name: str, value: object) -> float:
    """A probability strictly between 0 and 1. A NumPy float32 0.3 is read as the 0.3 it prints as."""
    number = real(name, value)
    if hasattr(value, "dtype"):
        number = float(str(value))
    if not 0 < number < 1:
        why = ": for near certainty, ask for 0.999" if number == 1 else ""
        raise ValueError(f"{name} must be above 0 and below 1 (100%), such as 0.8, not {quote(value)}{why}")
    return number


def flag(name: str, value: object) -> bool:
    """True or False, and nothing that merely looks like one, such as the text "false"."""
    if not isinstance(value, bool) and getattr(value, "dtype", None) != "bool":
        raise TypeError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def function(name: str, value: Any, example: str, optional: bool = True) -> None:
    """A function, or None if it is optional."""
    left_out = optional and value is None
    if not callable(value) and not left_out:
        raise TypeError(f"{name} must be a function, such as {example}, not {quote(value)}")


def is_list(value: object) -> bool:
    """Whether a value holds several items in an order, as a list, a range or a flat array does. A table does not."""
    unordered = isinstance(value, str | bytes | set | frozenset | Mapping)
    return isinstance(value, Iterable) and not unordered and getattr(value, "ndim", 1) == 1


def quantile_column(q: float) -> str:
    """The column of a grid that holds a quantile: q01, q30, q02.5."""
    percent = Decimal(f"{q:.12g}").scaleb(2)
    units, point, decimals = f"{percent:f}".partition(".")
    return f"q{units:0>2}{point}{decimals}"


def quantile_columns(quantiles: Any, name: str = "quantiles") -> dict[str, float]:
    """The quantiles of a grid by column name, in the order given."""
    if not is_list(quantiles) and not isinstance(quantiles, set):
        raise TypeError(f"{name} must be a list of probabilities, such as [0.05, 0.5], not {quote(quantiles)}")
    levels = [probability(name, q) for q in quantiles]
    for q in levels:
        if not 1e-6 <= q <= 0.999999:  # further out, a grid's tables cannot tell q from 0 or 1
            raise ValueError(f"{name} of a grid must be from 0.000001 to 0.999999, not {q}")
    return {quantile_column(q): q for q in levels}
