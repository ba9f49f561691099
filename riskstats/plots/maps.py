"""Heatmaps of a grid: attackers across and defenders up."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize, TwoSlopeNorm
from matplotlib.image import AxesImage
from matplotlib.patheffects import withStroke

from ..inputs.checks import flag, quote, real
from ..outputs.words import level, signed
from . import style
from .cells import BATTLE, Points, border, cells_of, contour, require
from .labels import name_lines
from .readouts import readout
from .scales import SHARES, Scale, Writer, quantile_of, scale_of, writer

Colors = str | Colormap | list[Any] | None
ROOM_FOR_VALUES = 10  # battles a side
MOST_VALUES = 2_500
# Lines on a map are seen against its cells, not the background, so they are dark on white in every style.
HALO = partial(withStroke, foreground="white", alpha=0.6)
CONTOUR = {"linewidth": 0.9, "path_effects": [HALO(linewidth=2.2)]}
EVEN_ODDS = {"linewidth": 2.2, "path_effects": [HALO(linewidth=3.6)]}


def tiles(grid: pd.DataFrame, column: str, ax: Axes, **colors: Any) -> AxesImage:
    """A column as one image, with labelled axes. An image stays small in vector formats, at any size."""
    attackers, defenders, values = cells_of(grid, column)
    across = attackers[0] - 0.5, attackers[-1] + 0.5
    up = defenders[0] - 0.5, defenders[-1] + 0.5
    image = ax.imshow(values, origin="lower", extent=across + up, aspect="auto", interpolation="nearest", **colors)
    ax.set(xlim=across, ylim=up, xlabel=style.ATTACKERS, ylabel=style.DEFENDERS)
    style.whole_ticks(ax.xaxis, ax.yaxis)
    return image


def heatmap(
    grid: pd.DataFrame,
    column: str = "win",
    *,
    limit: float | None = None,
    values: bool | None = None,
    cmap: Colors = None,
    colorbar: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """One column of a grid, with the lines of equal armies and of even odds. A margin's map also has its zero line.

    `limit` is where the colors end, unless the column is a share; give panels the same one to compare them. A margin's
    colors otherwise run from all the defenders to all the attackers, so that the shorter side is not pale.
    `values` writes each value in its cell, which is the default up to 10 v 10.
    `cmap` is a color map, its name, or a list of colors to blend, from the lowest value to the highest.
    """
    require(grid, column)
    ax = style.current(ax)
    labeled = _has_values(grid, values)
    q = quantile_of(column)
    is_margin = column == "mean" or q is not None
    scale = scale_of(column, _limit(limit, grid[column].abs().max()), grid[column].min() < 0)
    if is_margin and limit is None:
        scale = scale._replace(low=-grid.defenders.max(), high=grid.attackers.max())
    scale = scale._replace(write=writer(grid, column, interval=False))
    _paint(grid, column, scale, labeled, cmap, colorbar, ax)
    _offer(grid, column, scale.label, writer(grid, column), ax)
    if q == 0.5 and "loss" in grid:
        _line(border(grid, q), "Even odds", EVEN_ODDS, ax)
    elif "win" in grid:
        _line(contour(grid, "win", 0.5), "Even odds", EVEN_ODDS, ax)
    if is_margin and not (q and "loss" in grid):
        _line(contour(grid, column, 0), "Margin 0", CONTOUR, ax)
    elif q and q != 0.5:
        _line(border(grid, q), f"Wins {level(1 - q)}", CONTOUR, ax)
    _name_lines(labeled, ax)
    return ax


def difference(
    grid: pd.DataFrame,
    baseline: pd.DataFrame,
    column: str = "win",
    *,
    limit: float | None = None,
    values: bool | None = None,
    cmap: Colors = None,
    colorbar: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """A column of `grid` minus the same of `baseline`, on a scale centered on zero.

    Chances and survival differ in percentage points, and so `limit` is in points for them.
    """
    require(grid, column)
    require(baseline, column)
    change = grid.set_index(BATTLE)[column] - baseline.set_index(BATTLE)[column]
    if not len(change) == len(grid) == len(baseline):
        raise ValueError("grid and baseline must hold the same battles; make both with the same armies")
    ax = style.current(ax)
    labeled = _has_values(grid, values)
    unit = "armies"
    if column in SHARES:
        change = 100 * change
        unit = "percentage points"
    end = _limit(limit, change.abs().max())
    name = scale_of(column).label
    colors = {"loss": style.DIVERGING.reversed(), "std": style.NEUTRAL}.get(column, style.DIVERGING)
    scale = Scale(f"{name}:\nchange in {unit}", colors, -end, end, partial(signed, digits=1), style.signed_ticks)
    changes = change.reset_index()
    _paint(changes, column, scale, labeled, cmap, colorbar, ax)
    _offer(changes, column, name, lambda value: f"{signed(value, 1)} {unit}", ax)
    _name_lines(labeled, ax)
    return ax


def contours(grid: pd.DataFrame, column: str, ax: Axes, levels: Sequence[float], label: str = "{}") -> None:
    """Thin lines on a map of this grid, where a column passes these levels. In `label`, {} stands for each level."""
    require(grid, column)
    for value in levels:
        points = contour(grid, column, real("levels", value))
        written = level(value) if column in SHARES else f"{value:g}"
        _line(points, label.replace("{}", written), CONTOUR, ax)
    _name_lines(ax.get_legend() is not None, ax)


def _limit(limit: float | None, largest: float) -> float:
    if limit is not None and real("limit", limit) <= 0:
        raise ValueError(f"limit must be above 0, not {quote(limit)}")
    return limit or float(largest) or 1


def _longer_side(grid: pd.DataFrame) -> int:
    return max(np.ptp(grid.attackers), np.ptp(grid.defenders)) + 1


def _has_values(grid: pd.DataFrame, values: bool | None) -> bool:
    """Whether to write the values in the cells."""
    if values is None:
        return _longer_side(grid) <= ROOM_FOR_VALUES
    if flag("values", values) and len(grid) > MOST_VALUES:
        raise ValueError(f"values fit in up to {MOST_VALUES:,} cells, not {len(grid):,}")
    return values


def _paint(grid: pd.DataFrame, column: str, scale: Scale, labeled: bool, cmap: Colors, bar: bool, ax: Axes) -> None:
    """The cells, the line of equal armies and the color bar."""
    if isinstance(cmap, list | tuple):
        cmap = LinearSegmentedColormap.from_list("own", cmap)
    norm = TwoSlopeNorm(0, scale.low, scale.high) if scale.low < 0 else Normalize(scale.low, scale.high)
    image = tiles(grid, column, ax, cmap=cmap or scale.colors, norm=norm)
    ends = [0, min(grid.attackers.max(), grid.defenders.max()) + 1]
    ax.plot(ends, ends, color=style.INK, gapcolor="white", **style.EQUAL_ARMIES)
    if labeled:
        _write_values(grid, column, scale.write, image, ax)
    if flag("colorbar", bar):
        style.color_bar(ax, image, scale.label, scale.ticks)


def _write_values(grid: pd.DataFrame, column: str, write: Writer, image: AxesImage, ax: Axes) -> None:
    inches = min(ax.bbox.size) / ax.figure.dpi
    size = min(1.1 * rcParams["font.size"], 22 * inches / _longer_side(grid))  # at most what fits a cell
    values = {}
    for attackers, defenders, value in grid[[*BATTLE, column]].dropna().to_numpy():
        number = write(value, digits=0).removesuffix("%")
        text = ax.text(attackers, defenders, number, ha="center", va="center", size=size, in_layout=False)
        values[text] = value

    def color(image: AxesImage) -> None:
        for text, value in values.items():
            fill = image.cmap(image.norm(value))
            brightness = np.dot(fill[:3], (0.3, 0.59, 0.11))
            text.set_color("white" if brightness < 0.5 else style.INK)
            text.set_bbox({"facecolor": fill, "edgecolor": "none", "pad": 0.6})  # so that no line runs through it

    color(image)
    image.callbacks.connect("changed", color)  # as by set_cmap


def _line(points: Points, label: str, look: dict[str, Any], ax: Axes) -> None:
    if np.isnan(points[:, 0]).sum() > 10:  # the many islands of a simulation must not blot out the map
        look = {"linewidth": 0.5}
    if len(points):
        ax.plot(*points.T, label=label, color=style.INK, **look)


def _name_lines(in_legend: bool, ax: Axes) -> None:
    """On a map that has its values written in, a name would hide some."""
    if in_legend:
        style.legend_below(ax)
    else:
        name_lines(ax)


def _offer(grid: pd.DataFrame, column: str, label: str, write: Writer, ax: Axes) -> None:
    """Give the report each cell's value, to show under the pointer."""
    table = grid[BATTLE].assign(value=grid[column])
    text = f"{{attackers}} v {{defenders}}\n{label}: {{value}}"
    readout(ax, table, ("attackers", "defenders"), text, value=write)
