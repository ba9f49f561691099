"""Heatmaps of a grid: attackers across and defenders up."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from .._checks import quote, real
from .._words import level
from . import style


def quantile_of(column: str) -> float | None:
    """The quantile that a grid's column holds, if it holds one."""
    return float(column[1:]) / 100 if column[:1] == "q" and column[1:].replace(".", "", 1).isdigit() else None


def require(table: pd.DataFrame, *columns: str) -> None:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"grid must be a DataFrame from rs.grid or rs.simulate_grid, not {quote(table)}")
    for column in columns:
        if column not in table:
            raise ValueError(f"the grid has no column {quote(column)}; it has {', '.join(map(str, table.columns))}")
    if table.empty or table.duplicated(["attackers", "defenders"]).any():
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


def equal_armies(ax: Axes) -> None:
    ends = [0, min(ax.get_xlim()[1], ax.get_ylim()[1])]
    ax.plot(
        ends,
        ends,
        color=style.INK,
        gapcolor="white",
        linewidth=1,
        linestyle=(0, (4, 4)),
        label="Equal armies",
    )


def heatmap(grid: pd.DataFrame, column: str = "win", *, limit: float | None = None, ax: Axes | None = None) -> Axes:
    """One column of a grid, with the line of equal armies and the line where the column favors neither side.

    `limit` is where the colors end for a column in armies; give panels the same one to compare them.
    """
    require(grid, "attackers", "defenders", column)
    if limit is not None and real("limit", limit) <= 0:
        raise ValueError(f"limit must be above 0, not {quote(limit)}")
    ax, q = style.current(ax), quantile_of(column)
    armies = limit or max(float(grid[column].abs().max()), 1)
    margin = style.DIVERGING, -armies, armies, 0, "Margin 0"
    label, colors, low, high, middle, line = {
        "win": ("Chance that the attacker wins", style.DIVERGING, 0, 1, 0.5, "Even odds"),
        "loss": ("Chance that the defender holds", style.DIVERGING.reversed(), 0, 1, 0.5, "Even odds"),
        "survival": ("Share of the attackers left", style.REDS, 0, 1, 0.5, "Half survive"),
        "std": ("Standard deviation of the margin", style.PURPLES, 0, armies, None, ""),
        "mean": ("Mean margin", *margin),
    }.get(column, (f"{level(q)} quantile of the margin" if q else column, *margin))
    image = tiles(grid, column, ax, cmap=colors, vmin=low, vmax=high)
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=label)
    bar.outline.set_visible(False)
    if middle == 0.5:
        style.percent_ticks(bar.ax.yaxis)
        bar.set_ticks([0, 0.25, 0.5, 0.75, 1])
    elif middle == 0:
        style.whole_ticks(bar.ax.yaxis, sign=True)
    equal_armies(ax)
    if middle is not None:
        edge = frontier(grid.assign(loss=1 - grid["loss"]) if column == "loss" else grid, column, middle)
        if len(edge) > 1:
            ax.plot(edge.index, edge, color=style.INK, linewidth=1.5, label=line)
        if column == "win" and (rise := slope(edge)) is not None:
            box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.9, "boxstyle": "round,pad=0.3"}
            ax.text(
                0.97,
                0.04,
                f"Even odds: slope {rise:.2f}",
                transform=ax.transAxes,
                ha="right",
                size=9,
                bbox=box,
            )
    ax.legend(loc="upper left", frameon=True)
    return ax
