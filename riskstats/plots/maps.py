"""Heatmaps of a grid: attackers across and defenders up."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap
from matplotlib.image import AxesImage
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from ..inputs.checks import flag, quote, real
from ..outcome import with_interval
from ..outputs.words import level, percent, signed
from . import style
from .readouts import readout

MOST_LABELED = 10  # a grid with up to this many battles a side has room for its values
SHARES = ("win", "loss", "survival")
BATTLE = ("attackers", "defenders")


class Scale(NamedTuple):
    """How a column is shown."""

    label: str
    colors: Colormap
    low: float
    high: float
    write: Callable[..., str]  # a value, with an optional number of digits


def quantile_of(column: str) -> float | None:
    """The quantile that a grid's column holds, if it holds one."""
    return float(column[1:]) / 100 if column[:1] == "q" and column[1:].replace(".", "", 1).isdigit() else None


def require(table: pd.DataFrame, *columns: str) -> None:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"grid must be a DataFrame from rs.grid or rs.simulate_grid, not {quote(table)}")
    for column in (*BATTLE, *columns):
        if column not in table:
            raise ValueError(f"the grid has no column {quote(column)}; it has {', '.join(map(str, table.columns))}")
    if table.empty or table.duplicated(list(BATTLE)).any():
        raise ValueError("grid must have one row for each battle, and at least one; select one rule set first")


def _cells(grid: pd.DataFrame, column: str) -> tuple[NDArray[np.float64], int, int]:
    """A column as [defenders, attackers], with the fewest attackers and defenders."""
    a, d = grid["attackers"].to_numpy(), grid["defenders"].to_numpy()
    cells = np.full((np.ptp(d) + 1, np.ptp(a) + 1), np.nan)
    cells[d - d.min(), a - a.min()] = grid[column]
    return cells, a.min(), d.min()


def frontier(grid: pd.DataFrame, column: str, value: float) -> "pd.Series[float]":
    """By attackers, the defenders at which a column falls through a value, where it does within the grid.

    Cells above the value are counted, not traced, so that a noisy simulation still gives one line.
    """
    cells, first_a, first_d = _cells(grid, column)
    reached = cells >= value - 1e-12
    above = reached.sum(axis=0)
    inside = ~np.maximum.accumulate(reached[-1])  # once it touches the top, the count is cut short
    a = np.flatnonzero((above > 0) & inside)
    last, then = cells[above[a] - 1, a], cells[above[a], a]
    share = np.divide(last - value, last - then, out=np.full(len(a), 0.5), where=last > then)
    return pd.Series(first_d + above[a] - 1 + share.clip(0, 1), index=first_a + a)


def slope(line: "pd.Series[float]") -> float | None:
    """The least-squares slope of a frontier's outer half, clear of the small battles, if it is long enough."""
    outer = line.iloc[len(line) // 2 :]
    return float(np.polyfit(outer.index, outer, 1)[0]) if len(outer) >= 3 else None


def tiles(grid: pd.DataFrame, column: str, ax: Axes, **colors: Any) -> AxesImage:
    """A column as one image, with labelled axes. An image stays small in vector formats, at any size."""
    cells, a, d = _cells(grid, column)
    extent = a - 0.5, a + cells.shape[1] - 0.5, d - 0.5, d + len(cells) - 0.5
    image = ax.imshow(cells, origin="lower", extent=extent, aspect="auto", interpolation="nearest", **colors)
    ax.set(xlim=extent[:2], ylim=extent[2:], xlabel=style.ATTACKERS, ylabel=style.DEFENDERS)
    style.whole_ticks(ax.xaxis, ax.yaxis)
    return image


def heatmap(
    grid: pd.DataFrame,
    column: str = "win",
    *,
    limit: float | None = None,
    values: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One column of a grid, with the line of equal armies and the line where the column favors neither side.

    `limit` is where the colors end for a column in armies; give panels the same one to compare them.
    `values` writes each value in its cell, which is the default up to 10 v 10.
    """
    require(grid, column)
    ax, scale = style.current(ax), _scale(column, _limit(limit, max(float(grid[column].abs().max()), 1)))
    bar, labeled = _paint(grid, column, scale._replace(write=writer(grid, column, interval=False)), values, ax)
    _offer(grid, column, scale.label, writer(grid, column), ax)
    if column in SHARES:
        style.percent_ticks(bar)
        bar.set_ticks([0, 0.25, 0.5, 0.75, 1])
    elif column != "std":
        style.whole_ticks(bar, sign=True)
    lines = {"win": ("win", 0.5, "Even odds"), "loss": ("loss", 0.5, "Even odds"), "std": ("win", 0.5, "Even odds")}
    lines["survival"] = "survival", 0.5, "Half survive"
    source, middle, name = lines.get(column, (column, 0, "Margin 0"))
    if source in grid:
        _contour(grid, source, middle, name, ax)
    if column == "win" and not labeled and (rise := slope(frontier(grid, "win", 0.5))) is not None:
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.9, "boxstyle": "round,pad=0.3"}
        ax.text(0.97, 0.04, f"Even odds: slope {rise:.2f}", transform=ax.transAxes, ha="right", size=9, bbox=box)
    _legend(ax, labeled)
    return ax


def difference(
    grid: pd.DataFrame,
    baseline: pd.DataFrame,
    column: str = "win",
    *,
    limit: float | None = None,
    values: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A column of `grid` minus the same of `baseline`, on a scale centered on zero. Red favors the attacker.

    Chances and survival differ in percentage points, and so `limit` is in points for them.
    """
    require(grid, column)
    require(baseline, column)
    change = grid.set_index(list(BATTLE))[column] - baseline.set_index(list(BATTLE))[column]
    if not len(change) == len(grid) == len(baseline):
        raise ValueError("grid and baseline must hold the same battles; make both with the same armies")
    factor, unit = (100, "points") if column in SHARES else (1, "armies")
    end = _limit(limit, factor * float(change.abs().max()) or 1)
    colors = {"loss": style.DIVERGING.reversed(), "std": style.NEUTRAL}.get(column, style.DIVERGING)
    scale = Scale(f"{_scale(column, 1).label}: change in {unit}", colors, -end, end, partial(signed, digits=1))
    ax = style.current(ax)
    bar, labeled = _paint(changes := (factor * change).reset_index(), column, scale, values, ax)
    _offer(changes, column, scale.label, scale.write, ax)
    bar.set_label_text(scale.label.replace(": ", ":\n"))
    bar.set_major_formatter(lambda n, _: f"{round(n, 9):+g}".replace("-", "−") if round(n, 9) else "0")
    _legend(ax, labeled)
    return ax


def writer(grid: pd.DataFrame, column: str, *, interval: bool = True) -> Callable[..., str]:
    """The function with which the maps write a value of this column, such as 56.8% or +3."""
    if "samples" in grid.attrs and column in ("win", "loss") and interval:
        return partial(with_interval, samples=grid.attrs["samples"])
    if column in SHARES:  # rounding gives 0 or 1 only in large battles, so a column that is all one of them is certain
        smallest = grid.attackers.min() == grid.defenders.min() == 1
        return partial(percent, certain=smallest and grid[column].nunique() == 1 and "samples" not in grid.attrs)
    return _scale(column, 1).write


def _limit(limit: float | None, default: float) -> float:
    if limit is not None and real("limit", limit) <= 0:
        raise ValueError(f"limit must be above 0, not {quote(limit)}")
    return limit or default


def _scale(column: str, armies: float) -> Scale:
    def spread(value: float, digits: int = 1) -> str:
        return f"{value:,.{max(digits, 1)}f}"

    q, margins = quantile_of(column), (style.DIVERGING, -armies, armies)
    return {
        "win": Scale("Chance that the attacker wins", style.DIVERGING, 0, 1, percent),
        "loss": Scale("Chance that the defender holds", style.DIVERGING.reversed(), 0, 1, percent),
        "survival": Scale("Share of the attackers left", style.REDS, 0, 1, percent),
        "std": Scale("Standard deviation of the margin", style.PURPLES, 0, armies, spread),
    }.get(column) or (
        Scale(f"{level(q)} quantile of the margin", *margins, signed)
        if q
        else Scale("Mean margin" if column == "mean" else column, *margins, partial(signed, digits=1))
    )


def _paint(grid: pd.DataFrame, column: str, scale: Scale, values: bool | None, ax: Axes) -> tuple[Axis, bool]:
    """The cells, the line of equal armies and the color bar. Returns the bar's axis, and whether cells have values."""
    image = tiles(grid, column, ax, cmap=scale.colors, vmin=scale.low, vmax=scale.high)
    bar = style.color_bar(ax, image, scale.label)
    ends = [0, min(ax.get_xlim()[1], ax.get_ylim()[1])]
    ax.plot(ends, ends, color=style.INK, gapcolor="white", linewidth=1, linestyle=(0, (4, 4)), label="Equal armies")
    side = np.ptp(grid[list(BATTLE)].to_numpy(), axis=0).max() + 1
    labeled, size = side <= MOST_LABELED if values is None else flag("values", values), min(75 / side, 11)
    if labeled and len(grid) > 2_500:
        raise ValueError(f"values fit in up to 2,500 cells, not {len(grid):,}")
    for a, d, value in grid[[*BATTLE, column]].dropna().itertuples(index=False) if labeled else ():
        fill = scale.colors(image.norm(value))
        ink = "white" if np.dot(fill[:3], (0.3, 0.59, 0.11)) < 0.5 else style.INK
        behind = {"facecolor": fill, "edgecolor": "none", "pad": 0.6}  # so that no line runs through a number
        text = scale.write(value, digits=0).removesuffix("%")
        ax.text(a, d, text, ha="center", va="center", size=size, color=ink, bbox=behind, in_layout=False)
    return bar, labeled


def _legend(ax: Axes, labeled: bool) -> None:
    if labeled:  # inside, it would hide values
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2)
    else:
        ax.legend(loc="upper left", frameon=True)


def _offer(grid: pd.DataFrame, column: str, label: str, write: Callable[..., str], ax: Axes) -> None:
    text = f"{{attackers}} v {{defenders}}\n{label}: {{value}}"
    readout(ax, grid[list(BATTLE)].assign(value=grid[column]), BATTLE, text, value=write)


def _contour(grid: pd.DataFrame, column: str, value: float, label: str, ax: Axes) -> None:
    """The line where a column passes a value, carried on to the edges of the outermost cells."""
    cells, a, d = _cells(grid, column)
    cells = cells - value if column == "loss" else value - cells  # now it rises with the defenders
    if not np.isnan(cells).any():
        cells.sort(axis=0)  # this changes only a noisy simulation, which then still gives one line
    if not np.nanmin(cells) <= 1e-12 < np.nanmax(cells):
        return
    cells = np.pad(cells, 1, "reflect", reflect_type="odd")
    across, up = np.arange(cells.shape[1]) + a - 1, np.arange(len(cells)) + d - 1
    (points,) = contour_generator(across, up, cells, line_type="ChunkCombinedNan").lines(1e-12)[0]
    if points is not None:
        halo = [withStroke(linewidth=2.8, foreground="white", alpha=0.7)]  # for where it crosses strong colors
        ax.plot(*np.transpose(points), color=style.INK, linewidth=1.5, path_effects=halo, label=label)
