"""How each column of a grid is named, colored and written."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.axis import Axis
from matplotlib.colors import Colormap

from ..outcome import with_interval
from ..outputs.words import level, percent, signed
from . import style

Writer = Callable[..., str]  # it takes a value, and optionally a number of digits
SHARES = {
    "win": ("Chance that the attacker wins", style.DIVERGING),
    "loss": ("Chance that the defender holds", style.DIVERGING.reversed()),
    "survival": ("Share of the attackers left", style.REDS),
}


class Scale(NamedTuple):
    label: str
    colors: Colormap
    low: float
    high: float
    write: Writer
    ticks: style.Ticks = None


def quantile_of(column: str) -> float | None:
    """The quantile that a grid's column holds, if it holds one."""
    if re.fullmatch(r"q\d+(\.\d+)?", column):
        return float(column[1:]) / 100
    return None


def scale_of(column: str, end: float = 1, has_negatives: bool = True) -> Scale:
    """`end` is where the colors end, unless the column is a share. A reader's own column diverges only if it must."""
    if column in SHARES:
        return Scale(*SHARES[column], 0, 1, percent, _quarters)
    if column == "std":
        return Scale("Standard deviation of the margin", style.PURPLES, 0, end, _spread)
    armies = partial(style.whole_ticks, sign=True)
    if q := quantile_of(column):
        return Scale(f"{level(q)} quantile of the margin", style.DIVERGING, -end, end, signed, armies)
    if column == "mean":
        return Scale("Mean margin", style.DIVERGING, -end, end, partial(signed, digits=1), armies)
    if has_negatives:
        return Scale(column, style.DIVERGING, -end, end, _plain, style.signed_ticks)
    return Scale(column, style.PURPLES, 0, end, _plain)


def writer(grid: pd.DataFrame, column: str, *, interval: bool = True) -> Writer:
    """The function with which the maps write a value of this column, such as 56.8% or +3."""
    samples = grid.attrs.get("samples")
    if samples and interval and column in ("win", "loss"):
        return partial(with_interval, samples=samples)
    if samples or column not in SHARES:
        return scale_of(column).write
    # Rounding gives 0 or 1 only in large battles, so a column that is all one of them from 1 v 1 on is certain.
    from_the_start = grid.attackers.min() == grid.defenders.min() == 1
    constant = grid[column].min() == grid[column].max()
    return partial(percent, certain=from_the_start and constant)


def _quarters(axis: Axis) -> None:
    style.percent_ticks(axis)
    axis.set_ticks([0, 0.25, 0.5, 0.75, 1])


def _plain(value: float, digits: int = 1) -> str:
    """A number of any size, to two significant digits more than `digits`, or to the unit."""
    text = f"{value:,.0f}" if abs(value) >= 10 ** (digits + 1) else f"{value:.{digits + 2}g}"
    return text.replace("-", "−")


def _spread(value: float, digits: int = 1) -> str:
    return f"{value:,.{max(digits, 1)}f}"
