"""A column of a grid as a rectangle of cells, and the lines that run between them."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from contourpy import contour_generator

from ..inputs.checks import quote
from ..outcome import slack
from ..solver.backward import Floats, Ints

BATTLE = ["attackers", "defenders"]
Points = Floats  # the (attackers, defenders) along a line, with NaNs between its pieces


class Cells(NamedTuple):
    attackers: Ints
    defenders: Ints
    values: Floats  # as [defenders, attackers], with NaN for a battle that the grid lacks


def require(grid: pd.DataFrame, *columns: str) -> None:
    """Refuse what is not a grid with these columns."""
    if not isinstance(grid, pd.DataFrame):
        raise TypeError(f"grid must be a DataFrame from rs.grid or rs.simulate_grid, not {quote(grid)}")
    for column in (*BATTLE, *columns):
        if column not in grid:
            raise ValueError(f"the grid has no column {quote(column)}; it has {', '.join(map(str, grid.columns))}")
    battles = grid.attackers * (grid.defenders.max() + 1.0) + grid.defenders  # a number for each is quick to check
    if grid.empty or not pd.Index(battles).is_unique:
        raise ValueError("grid must have one row for each battle, and at least one; select one rule set first")


def cells_of(grid: pd.DataFrame, column: str) -> Cells:
    attackers = np.arange(grid.attackers.min(), grid.attackers.max() + 1)
    defenders = np.arange(grid.defenders.min(), grid.defenders.max() + 1)
    values = np.full((len(attackers), len(defenders)), np.nan)  # in the order of a grid's rows, which fills fastest
    values[grid.attackers - attackers[0], grid.defenders - defenders[0]] = grid[column]
    return Cells(attackers, defenders, values.T)


def contour(grid: pd.DataFrame, column: str, value: float) -> Points:
    """The line on which a column passes a value."""
    cells = cells_of(grid, column)
    shortfall = cells.values - value if column == "loss" else value - cells.values
    is_noisy = "samples" in grid.attrs and column in ("win", "loss", "survival", "mean")
    if is_noisy and not np.isnan(shortfall).any():
        shortfall.sort(axis=0)  # it is signed to rise with the defenders, so sorting gives one line, not islands
    return _trace(cells._replace(values=shortfall), 1e-12)


def border(grid: pd.DataFrame, q: float) -> Points:
    """The line between the wins and the losses on the map of a quantile.

    The q quantile is a win exactly where the chance to lose is below q. The quantile jumps from cell to cell, but
    the log odds of that chance change almost linearly, and give a smooth line.
    """
    threshold = q - slack(q)
    least = 1e-9  # it keeps the odds of a certainty finite
    if samples := grid.attrs.get("samples"):
        least = 0.5 / samples
        threshold = math.ceil(threshold * samples) / samples - least  # halfway between counts, so no cell equals it

    def log_odds(chance: Any) -> Any:
        return np.log((chance + least) / (1 - chance + least))

    cells = cells_of(grid, "loss")
    return _trace(cells._replace(values=log_odds(cells.values)), log_odds(threshold))


def _trace(cells: Cells, value: float) -> Points:
    """The line that parts the cells below a value from the rest.

    One more cell is extrapolated on each side, so that it reaches the edges of the map.
    """
    if not np.nanmin(cells.values) < value <= np.nanmax(cells.values):
        return np.empty((0, 2))
    across = np.arange(cells.attackers[0] - 1, cells.attackers[-1] + 2)
    up = np.arange(cells.defenders[0] - 1, cells.defenders[-1] + 2)
    values = np.pad(cells.values, 1, "reflect", reflect_type="odd")
    (points,) = contour_generator(across, up, values, line_type="ChunkCombinedNan").lines(value)[0]
    return np.empty((0, 2)) if points is None else np.asarray(points)


def frontier(grid: pd.DataFrame, column: str, value: float) -> "pd.Series[float]":
    """By attackers, the defenders at which a column falls through a value, where it does within the grid.

    Cells above the value are counted, not traced, so that a noisy simulation still gives one line.
    """
    attackers, defenders, values = cells_of(grid, column)
    reached = values >= value - 1e-12
    heights = reached.sum(axis=0)
    cut_short = np.maximum.accumulate(reached[-1])  # from where the line touches the top
    places = np.flatnonzero((heights > 0) & ~cut_short)
    rows = heights[places] - 1
    before = values[rows, places]
    drop = before - values[rows + 1, places]
    share = np.full(len(places), 0.5)  # of the way to the next cell
    np.divide(before - value, drop, out=share, where=drop > 0)
    return pd.Series(defenders[rows] + share.clip(0, 1), index=attackers[places])


def slope(line: "pd.Series[float]") -> float | None:
    """The least-squares slope of a frontier's outer half, clear of the small battles, if it is long enough."""
    outer = line.iloc[len(line) // 2 :]
    if len(outer) < 3:
        return None
    return float(np.polyfit(outer.index, outer, 1)[0])
