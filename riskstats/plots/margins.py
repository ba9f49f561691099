"""The distribution of the margin: of one battle, and along a row or column of a grid."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..inputs.checks import quote, whole
from ..outcome import Outcome
from ..outputs.bins import bin_span, bin_width
from ..outputs.words import level, percent, signed
from . import style
from .maps import quantile_of, require
from .readouts import readout

MOST_BARS = 160
ENDINGS = {"Defender holds": style.DEFENDER, "Attacker retreats": style.GRAY, "Attacker wins": style.ATTACKER}


def histogram(outcome: Outcome, *, simulated: Outcome | None = None, ax: Axes | None = None) -> Axes:
    """The margin's distribution as bars, colored by how the battle ends, with a simulation of it as dots on top.

    Tails too thin to see are left out, and in a large battle each bar gathers several margins.
    """
    for each in [outcome] if simulated is None else [outcome, simulated]:
        if not isinstance(each, Outcome):
            raise TypeError(f"histogram takes Outcomes from rs.battle or rs.simulate, not {quote(each)}")
    ax = style.current(ax)
    low, high = outcome.quantile(1e-5), outcome.quantile(1 - 1e-5)
    width = bin_width(low, high, MOST_BARS)
    bars = _bars(outcome, width).loc[low - width : high + width]
    few, tops = len(bars) < 50, bars.cumsum(axis=1)
    for label, color in ENDINGS.items():
        if len(part := bars[label][bars[label] > 0]):
            bottom = tops[label][part.index] - part
            ax.bar(part.index, part, width * (0.85 if few else 1), bottom, color=color, linewidth=0, label=label)
    values, text = pd.DataFrame({"chance": bars.sum(axis=1)}), "Margin {margin}\nChance: {chance}"
    if simulated is not None:
        dots = _bars(simulated, width).sum(axis=1)
        label = f"Simulated {simulated.samples:,}×" if simulated.samples else "Compared"
        ax.plot(dots, "o", color=style.INK, markerfacecolor="white", markersize=5 if few else 3, label=label)
        values, text = values.assign(dots=dots).fillna(0), f"{text}\n{label}: {{dots}}"

    def span(center: float) -> str:
        return " to ".join(map(signed, dict.fromkeys(bin_span(round(center), width))))

    share = partial(percent, certain=len(outcome.pmf) == 1)
    readout(ax, values.reset_index(), "margin", text, margin=span, chance=share, dots="{:.1%}".format)
    ax.set(xlabel=style.MARGIN, ylabel="Chance" if width == 1 else f"Chance, per {width} margins")
    style.percent_ticks(ax.yaxis)
    style.whole_ticks(ax.xaxis, sign=True)
    ax.legend()
    return ax


def _bars(outcome: Outcome, width: int) -> pd.DataFrame:
    """The chance of each of the ENDINGS, by the middle of a bin of margins."""
    a, d, chance = (column.to_numpy() for _, column in outcome.table.items())
    middles = pd.Index([sum(bin_span(int(margin), width)) / 2 for margin in a - d], name="margin")
    chances = np.column_stack([a == 0, (a > 0) & (d > 0), d == 0]) * chance.astype(float)[:, None]
    return pd.DataFrame(chances, middles, list(ENDINGS)).groupby("margin").sum()


def ribbon(
    grid: pd.DataFrame, *, attackers: int | None = None, defenders: int | None = None, ax: Axes | None = None
) -> Axes:
    """The margin's quantiles with either the attackers or the defenders fixed.

    The median is a line, and the grid's other quantiles are paired into bands from the outside in. If they all
    cross zero within a small part of the plot, an inset enlarges that part.
    """
    require(grid)
    levels = dict(sorted((q, name) for name in grid if (q := quantile_of(str(name)))))
    if not levels:
        raise ValueError("grid has no quantiles to draw; make it with, for example, quantiles=[0.05, 0.5, 0.95]")
    if (attackers is None) == (defenders is None):
        raise ValueError("ribbon takes either attackers= or defenders=, the side to hold fixed")
    fixed, free = ("defenders", "attackers") if attackers is None else ("attackers", "defenders")
    armies = whole(fixed, defenders if attackers is None else attackers, 1, None)
    rows = grid[grid[fixed] == armies].sort_values(free)
    if rows.empty:
        raise ValueError(f"{fixed} must be from {grid[fixed].min()} to {grid[fixed].max()} here, not {quote(armies)}")
    ax, margins = style.current(ax), rows.set_index(free)[list(levels.values())].set_axis(list(levels), axis=1)
    _bands(margins, armies, ax)
    ax.set(xlabel=style.ATTACKERS if free == "attackers" else style.DEFENDERS)
    ax.set(ylabel=style.MARGIN.replace(" (", "\n("))
    rising = free == "attackers"  # which leaves two opposite corners empty
    ax.legend(loc="lower right" if rising else "lower left")
    crossings = np.flatnonzero((margins > 0).astype(int).diff().abs().sum(axis=1))
    if len(crossings) and len(near := margins.iloc[max(crossings[0] - 3, 0) : crossings[-1] + 2]) < 0.45 * len(rows):
        inset = ax.inset_axes((0.13, 0.6, 0.42, 0.38) if rising else (0.57, 0.48, 0.42, 0.38))
        _bands(near, armies, inset)
        inset.set_yticks([0])
        inset.tick_params(labelsize=8, length=2, pad=2)
        inset.xaxis.get_major_locator().set_params(nbins=7)  # type: ignore[call-arg]
        inset.spines[:].set_visible(True)
        inset.grid(axis="x", color="#dddddd", linewidth=0.6)
    lines = [f"{level(q)} quantile of the margin: {{{name}}}" for q, name in reversed(levels.items())]
    formats: dict[str, Any] = dict.fromkeys(levels.values(), signed)
    readout(ax, rows, free, "\n".join(["{attackers} v {defenders}", *lines]), **formats)
    return ax


def _bands(margins: pd.DataFrame, equal: int, ax: Axes) -> None:
    """Margins by armies (the index) and quantile (the columns)."""
    x = margins.index.to_numpy(float)
    if len(x) == 1:  # a band needs a width
        margins, x = margins.iloc[[0, 0]], x + np.array([-0.4, 0.4])
    levels = [q for q in margins if q != 0.5]
    bands = len(levels) // 2
    for depth, (low, high) in enumerate(zip(levels[:bands], reversed(levels))):
        shade, label = 0.18 + 0.4 * depth / bands, f"{level(low)} to {level(high)}"
        ax.fill_between(x, margins[low], margins[high], color=style.PURPLE, alpha=shade, linewidth=0, label=label)
    if len(levels) % 2:
        ax.plot(x, margins[levels[bands]], color=style.PURPLE, linestyle=":", label=f"{level(levels[bands])} quantile")
    if 0.5 in margins:
        ax.plot(x, margins[0.5], color=style.INK, linewidth=2, label="Median")
    ax.axhline(0, color=style.GRAY, linewidth=1, label="Margin 0")
    if x[0] <= equal <= x[-1]:
        ax.axvline(equal, color=style.INK, linewidth=1, linestyle=(0, (4, 3)), label="Equal armies")
    ax.margins(x=0.02)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis, sign=True)
