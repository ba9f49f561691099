"""The distribution of the margin: of one battle, and along a row or column of a grid."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .._checks import quote, whole
from .._words import level
from ..outcome import Outcome
from . import style
from .maps import quantile_of, require

MOST_BARS = 160


def histogram(outcome: Outcome, *, simulated: Outcome | None = None, ax: Axes | None = None) -> Axes:
    """The margin's distribution as bars, with a simulation of the same battle as dots on top.

    Tails too thin to see are left out, and in a large battle each bar gathers several margins.
    """
    outcomes = [outcome] if simulated is None else [outcome, simulated]
    for each in outcomes:
        if not isinstance(each, Outcome):
            raise TypeError(f"histogram takes Outcomes from rs.battle or rs.simulate, not {quote(each)}")
    ax = style.current(ax)
    low, high = outcome.quantile(1e-5), outcome.quantile(1 - 1e-5)
    width = 1 if high - low < MOST_BARS else 2 * ((high - low) // MOST_BARS + 1)

    def bars(each: Outcome) -> "pd.Series[float]":
        pmf = each.pmf.astype(float)
        margins = pmf.index.to_numpy()
        centers = np.sign(margins) * ((abs(margins) - 1) // width * width + (width + 1) / 2)
        return pmf.groupby(centers).sum()

    exact = bars(outcome).loc[low - width : high + width]
    ahead = ("Defender ahead", "Attacker ahead") if outcome.retreat_at else ("Defender holds", "Attacker wins")
    for part, color, label in (
        (exact[exact.index < 0], style.DEFENDER, ahead[0]),
        (exact[exact.index == 0], style.GRAY, "Level"),
        (exact[exact.index > 0], style.ATTACKER, ahead[1]),
    ):
        if len(part):
            ax.bar(
                part.index,
                part,
                width * (0.85 if len(exact) < 50 else 1),
                color=color,
                linewidth=0,
                label=label,
            )
    if simulated is not None:
        dots = bars(simulated)
        label = f"Simulated {simulated.samples:,}×" if simulated.samples else "Compared"
        size = 5 if len(exact) < 50 else 3
        ax.plot(dots.index, dots, "o", color=style.INK, markerfacecolor="white", markersize=size, label=label)
    ax.set(xlabel=style.MARGIN, ylabel="Chance" if width == 1 else f"Chance, per {width} margins")
    style.percent_ticks(ax.yaxis)
    style.whole_ticks(ax.xaxis, sign=True)
    ax.legend()
    return ax


def ribbon(
    grid: pd.DataFrame, *, attackers: int | None = None, defenders: int | None = None, ax: Axes | None = None
) -> Axes:
    """The margin's quantiles with either the attackers or the defenders fixed.

    The median is a line, and the grid's other quantiles are paired into bands from the outside in.
    """
    require(grid, "attackers", "defenders")
    if not any(quantile_of(str(name)) for name in grid):
        raise ValueError("grid has no quantiles to draw; make it with, for example, quantiles=[0.05, 0.5, 0.95]")
    if (attackers is None) == (defenders is None):
        raise ValueError("ribbon takes either attackers= or defenders=, the side to hold fixed")
    fixed, free = ("defenders", "attackers") if attackers is None else ("attackers", "defenders")
    armies = whole(fixed, defenders if attackers is None else attackers, 1, None)
    rows = grid[grid[fixed] == armies].sort_values(free)
    if rows.empty:
        raise ValueError(f"{fixed} must be from {grid[fixed].min()} to {grid[fixed].max()} here, not {quote(armies)}")
    ax, x = style.current(ax), rows[free].to_numpy(float)
    if len(rows) == 1:  # a band needs a width
        rows, x = rows.iloc[[0, 0]], x + np.array([-0.4, 0.4])
    levels = sorted((q, name) for name in rows if (q := quantile_of(str(name))) and q != 0.5)
    bands = len(levels) // 2
    for depth, ((low, lower), (high, upper)) in enumerate(zip(levels[:bands], reversed(levels))):
        shade = 0.18 + 0.4 * depth / bands
        label = f"{level(low)} to {level(high)}"
        ax.fill_between(x, rows[lower], rows[upper], color=style.PURPLE, alpha=shade, linewidth=0, label=label)
    if len(levels) % 2:
        q, name = levels[bands]
        ax.plot(x, rows[name], color=style.PURPLE, linestyle=":", label=f"{level(q)} quantile")
    if "q50" in rows:
        ax.plot(x, rows["q50"], color=style.INK, linewidth=2, label="Median")
    ax.axhline(0, color=style.GRAY, linewidth=1, label="Margin 0")
    if x[0] <= armies <= x[-1]:
        ax.axvline(armies, color=style.INK, linewidth=1, linestyle=(0, (4, 3)), label="Equal armies")
    ax.set(
        xlabel=style.ATTACKERS if free == "attackers" else style.DEFENDERS,
        ylabel=style.MARGIN.replace(" (", "\n("),
    )
    ax.margins(x=0.02)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis, sign=True)
    ax.legend()
    return ax
