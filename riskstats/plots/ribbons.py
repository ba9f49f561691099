"""The margin's quantiles along a row or column of a grid."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from ..inputs.checks import quote, whole
from ..outputs.words import level, signed
from . import style
from .cells import require
from .readouts import readout
from .scales import quantile_of

COLORS = [style.PURPLE, style.GREEN, style.GOLD, style.GRAY]  # of the ribbons on one Axes, in turn
ZERO = "Margin 0"
INSET = "_crossings"  # the label of what only a lone ribbon has
MOST_MARKS = 5
FURTHEST_ASIDE = 60  # that a crowded number moves, in points


def ribbon(
    grid: pd.DataFrame,
    *,
    attackers: int | None = None,
    defenders: int | None = None,
    color: ColorType | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The margin's quantiles with either the attackers or the defenders fixed.

    The median is a line, and the grid's other quantiles are paired into bands from the outside in. If they all
    cross zero within a small part of the plot, an inset enlarges that part. Several ribbons on one Axes go without it,
    and share a legend, in which `label` names each one's color.
    """
    require(grid)
    levels = {name: q for name in grid if (q := quantile_of(str(name)))}
    if not levels:
        raise ValueError("grid has no quantiles to draw; make it with, for example, quantiles=[0.05, 0.5, 0.95]")
    if (attackers is None) == (defenders is None):
        raise ValueError("ribbon takes either attackers= or defenders=, the side to hold fixed")
    rising = attackers is None  # the margin rises with the attackers, and falls with the defenders
    fixed, free = ("defenders", "attackers") if rising else ("attackers", "defenders")
    armies = whole(fixed, defenders if rising else attackers, 1)
    rows = grid[grid[fixed] == armies].sort_values(free)
    if rows.empty:
        raise ValueError(f"{fixed} must be from {grid[fixed].min()} to {grid[fixed].max()} here, not {quote(armies)}")
    ax = style.current(ax)
    names = sorted(levels, key=lambda name: levels[name])
    margins = rows.set_index(free)[names].rename(columns=levels)
    earlier = sum(str(line.get_label()).endswith(ZERO) for line in ax.lines)
    is_plain = color is None and label is None and not earlier
    if color is None:
        color = style.legible(COLORS[earlier % len(COLORS)])
    median = style.ink() if is_plain else color
    if label is not None:  # empty bands, so that the keys which all ribbons share are in no ribbon's color
        _bands(margins.iloc[:0], style.GRAY, style.GRAY, ax)
    _bands(margins, color, median, ax)
    _guides(margins, armies, ax)
    ax.set_xlabel(style.ATTACKERS if rising else style.DEFENDERS)
    ax.set_ylabel(style.MARGIN.replace(" (", "\n("))
    near = margins.iloc[_crossings(margins)]
    has_inset = 0 < len(near) < 0.45 * len(margins) and not earlier
    if has_inset:
        inset = _add_inset(rising, ax)
        _bands(near, color, median, inset)
        _guides(near, armies, inset)
        inset.set_yticks([0])
        inset.locator_params("x", nbins=5)
    if is_plain:
        _mark_crossings(near if has_inset else margins, rising, inset if has_inset else ax)
    if earlier:
        _remove_inset(ax)
    text = "{attackers} v {defenders}"
    if label is not None:
        ax.plot([], [], color=color, linewidth=2, label=label)
        text += ", {label}"
    _legend(rising, has_inset, earlier > 0, ax)
    for name in reversed(names):
        text += f"\n{level(levels[name])} quantile of the margin: {{{name}}}"
    formats: dict[str, Any] = dict.fromkeys(names, signed)
    readout(ax, rows.assign(label=label), free, text, label=str, **formats)
    return ax


def _crossings(margins: pd.DataFrame) -> slice:
    """The rows around the quantiles' crossings of zero."""
    winning = (margins > 0).sum(axis=1)
    before = np.flatnonzero(np.diff(winning))  # the row before each
    return slice(max(before[0] - 2, 0), before[-1] + 3) if len(before) else slice(0)


def _mark_crossings(margins: pd.DataFrame, rising: bool, ax: Axes) -> None:
    """Where each quantile has just crossed zero, a dot with the number of armies. Crowded numbers step aside."""
    has_crossed = margins > 0 if rising else margins < 0
    crossing = [q for q in margins if has_crossed[q].any() and not has_crossed[q].iloc[0]]
    firsts = {has_crossed[q].idxmax(): q for q in crossing if len(crossing) <= MOST_MARKS}
    ax.autoscale_view()
    taken: list[Bbox] = []
    for armies, q in sorted(firsts.items(), key=lambda first: abs(first[1] - 0.5)):  # from the median outward
        point = armies, margins.loc[armies, q]
        ax.scatter(*point, s=14, color=style.ink(), zorder=3, label=INSET)
        up = 9 if q >= 0.5 else -9  # away from the median, where the numbers have room
        across = -0.6 * up if rising else 0.6 * up
        number = ax.annotate(f"{armies:,}", point, (across, up), textcoords="offset points", ha="center", va="center")
        number.set(size="small", label=INSET)
        number.set(bbox={"facecolor": ax.get_facecolor(), "edgecolor": "none", "alpha": 0.8, "pad": 0.6})
        _step_aside(number, taken)
        taken.append(number.get_window_extent())


def _step_aside(number: Annotation, taken: list[Bbox]) -> None:
    """Move the number further from its dot, sideways, until it is clear of the others."""
    across, _ = number.get_position()
    for points in range(FURTHEST_ASIDE):
        number.set_x(across + np.sign(across) * points)
        box = number.get_window_extent()
        if not box.padded(0.4 * box.height, 0).count_overlaps(taken):
            return


def _add_inset(rising: bool, ax: Axes) -> Axes:
    """An inset in the empty left corner. The line of equal armies stops short of it."""
    _span_equal_armies([0, 0.6] if rising else [0.42, 1], ax)
    inset = ax.inset_axes((0.08, 0.69 if rising else 0.08, 0.37, 0.3), label=INSET)
    inset.tick_params(labelsize="small", length=2, pad=2)
    inset.spines[:].set_visible(True)
    inset.grid(axis="x", color="#dddddd", linewidth=0.6)
    return inset


def _remove_inset(ax: Axes) -> None:
    _span_equal_armies([0, 1], ax)
    for artist in ax.get_children():
        if artist.get_label() == INSET:
            artist.remove()


def _span_equal_armies(heights: list[float], ax: Axes) -> None:
    for line in ax.lines:
        if line.get_label() == "Equal armies":
            line.set_ydata(heights)


def _legend(rising: bool, has_inset: bool, is_shared: bool, ax: Axes) -> None:
    """Each key once, in the corner that a ribbon leaves free. Where room is short, matplotlib seeks the best."""
    keys, labels = ax.get_legend_handles_labels()
    for place, key in enumerate(keys):
        if labels[place] in labels[:place]:
            key.set_label(f"_{labels[place]}")
    look: dict[str, Any] = {"loc": "lower right" if rising else "lower left"}
    share_of_height = ax.legend().get_window_extent().height / ax.bbox.height
    if share_of_height > 0.42:
        look["fontsize"] = "x-small"
    if has_inset and not rising:
        look |= {"loc": "upper right", "frameon": True}
    if not has_inset and (is_shared or share_of_height > 0.3):  # it would not avoid an inset
        look |= {"loc": "best", "frameon": True}
    ax.legend(**look)


def _bands(margins: pd.DataFrame, color: ColorType, median: ColorType, ax: Axes) -> None:
    """Margins by armies (the index) and quantile (the columns)."""
    armies = margins.index.to_numpy(float)
    if len(armies) == 1:  # a band needs a width
        armies = armies + np.array([-0.4, 0.4])
        margins = pd.concat([margins, margins])
    levels = [q for q in margins if q != 0.5]
    bands = len(levels) // 2
    for depth in range(bands):
        low, high = levels[depth], levels[-1 - depth]
        band = ax.fill_between(armies, margins[low], margins[high], color=color, linewidth=0)
        band.set(alpha=0.18 + 0.4 * depth / bands, label=f"{level(low)} to {level(high)}")
    if len(levels) % 2:
        unpaired = levels[bands]
        ax.plot(armies, margins[unpaired], color=color, linestyle=":", label=f"{level(unpaired)} quantile")
    if 0.5 in margins:
        ax.plot(armies, margins[0.5], color=median, linewidth=2, label="Median")


def _guides(margins: pd.DataFrame, equal: int, ax: Axes) -> None:
    ax.axhline(0, color=style.GRAY, linewidth=1.2, label=ZERO)
    if margins.index[0] <= equal <= margins.index[-1]:
        ax.axvline(equal, color=style.ink(), **style.EQUAL_ARMIES)
    ax.margins(x=0.02)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis, sign=True)
