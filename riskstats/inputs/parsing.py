"""Numbers as people type them, and as make and papermill hand them over."""

import re
from decimal import Decimal
from numbers import Real
from typing import Any

from .checks import is_list, probability, quote

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?"


def whole_number(name: str, value: Any) -> Any:
    """An integer from 1000, "1,000", "1 000" or 1e3. Other types pass through, for the caller's check."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        raise ValueError(
            f"{name} {quote(text)} is ambiguous: the point may mark thousands or decimals; "
            f"write {text.replace('.', '')} or {text.partition('.')[0]}"
        )
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[,_'\s][0-9]{3})+", text):  # in groups of thousands
        text = re.sub(r"[^0-9]", "", text)
    if re.fullmatch(f"[+-]?{_DECIMAL}", text):
        number = Decimal(text)
        if number == int(number):
            return int(number)
    raise ValueError(f"{name} must be a whole number, such as 25 or 1,000, not {quote(value)}")


def chance(name: str, value: Any) -> float:
    """A probability from "80%", "0.8", "0,8" or "80"."""
    if not isinstance(value, str):
        return probability(name, value)
    text = value.strip().replace(",", ".", 1)
    match = re.fullmatch(rf"([+-]?{_DECIMAL})\s*(%?)", text)
    if not match:
        raise ValueError(f"{name} must be a chance, such as 80% or 0.8, not {quote(value)}")
    number = Decimal(match[1])
    percent_sign = match[2]
    if number == 1 and not percent_sign:
        raise ValueError(f"{name} {quote(value)} is ambiguous: it may mean 1% or 100%; write it with a % sign")
    share = float(number / 100 if percent_sign or number > 1 else number)
    if not 0 < share < 1:
        why = ": for near certainty, ask for 99.9%" if share == 1 else ""
        raise ValueError(f"{name} must be above 0% and below 100%, not {quote(value)}{why}")
    return share


def chances(name: str, value: Any) -> list[float]:
    """Probabilities from "5%,50%", "0.05, 0.5", "2,5%; 50%", "1 50 99", a list, or a lone number."""
    items = _items(value)
    if not items:
        raise ValueError(f"{name} must list at least one chance, such as 5%,50%,95%, not {quote(value)}")
    # Numbers without a % sign must be all percentages, or all shares.
    bare = [float(item) for item in items if isinstance(item, str) and re.fullmatch(_DECIMAL, item)]
    maybe_one_number = isinstance(value, str) and re.fullmatch(r"[0-9]+,[0-9]", value.strip())  # 2,5
    if len(bare) == len(items) > 1 and min(bare) >= 1 and not maybe_one_number:
        items = [f"{item}%" for item in items]
    elif len(items) > 1 and not all(0 < number < 1 for number in bare):
        raise ValueError(
            f"{name} {quote(value)} is ambiguous: give every item a % sign and keep it between 0% and 100%; "
            "with decimal commas, separate the items by semicolons"
        )
    return [chance(name, item) for item in items]


def _items(value: Any) -> list[Any]:
    """The items of a list, whether typed or given as one. Numbers become text, to be read as if typed."""
    if not isinstance(value, str):
        items = value if is_list(value) else [value]
        return [str(item) if isinstance(item, Real) else item for item in items]
    text = re.sub(r"\s+%", "%", value.strip().strip("()[]"))
    separator = r"[;\s]+" if ";" in text else r"[,\s]+"  # between semicolons, a comma marks decimals
    return [piece.strip("'\"") for piece in re.split(separator, text) if piece]
