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
from .cells import require
from .readouts import readout
from .scales import quantile_of

MOST_BARS = 160
UNSEEN = 1e-5  # the chance of a tail that is too thin to see
ENDINGS = {"Defender holds": style.DEFENDER, "Attacker retreats": style.GRAY, "Attacker wins": style.ATTACKER}


def histogram(outcome: Outcome, *, simulated: Outcome | None = None, ax: Axes | None = None) -> Axes:
    """The margin's distribution as bars, colored by how the battle ends, with a simulation of it as dots on top.

    Tails too thin to see are left out, and in a large battle each bar gathers several margins.
    """
    _require_outcome(outcome)
    if simulated is not None:
        _require_outcome(simulated)
    ax = style.current(ax)
    low, high = outcome.quantile([UNSEEN, 1 - UNSEEN]).tolist()
    width = bin_width(low, high, MOST_BARS)
    bars = _bars(outcome, width).loc[low - width : high + width]
    few = len(bars) < 50
    thickness = 0.85 * width if few else width
    below = bars.cumsum(axis=1) - bars
    for ending, color in ENDINGS.items():
        part = bars[ending][bars[ending] > 0]
        if len(part):
            bottom = below[ending][part.index]
            ax.bar(part.index, part, thickness, bottom, color=color, linewidth=0, label=ending)
    table = bars.sum(axis=1).to_frame("chance")
    text = "Margin {margin}\nChance: {chance}"
    if simulated is not None:
        dots = _bars(simulated, width).sum(axis=1)
        label = f"Simulated {simulated.samples:,}×" if simulated.samples else "Compared"
        ax.plot(dots, "o", color=style.INK, markerfacecolor="white", markersize=5 if few else 3, label=label)
        table = table.assign(dots=dots).fillna(0)
        text += f"\n{label}: {{dots}}"
    chance = partial(percent, certain=len(outcome.margins) == 1)
    margin = partial(_bin_name, width=width)
    readout(ax, table.reset_index(), "margin", text, margin=margin, chance=chance, dots="{:.1%}".format)
    ax.set(xlabel=style.MARGIN, ylabel="Chance" if width == 1 else f"Chance, per {width} margins")
    style.percent_ticks(ax.yaxis)
    style.whole_ticks(ax.xaxis, sign=True)
    ax.legend()
    return ax


def _require_outcome(outcome: object) -> None:
    if not isinstance(outcome, Outcome):
        raise TypeError(f"histogram takes Outcomes from rs.battle or rs.simulate, not {quote(outcome)}")


def _bars(outcome: Outcome, width: int) -> pd.DataFrame:
    """The chance of each of the ENDINGS, by the middle of a bin of margins."""
    table = outcome.table
    lost = table.attackers_left == 0
    won = table.defenders_left == 0
    endings = pd.concat([lost, ~lost & ~won, won], axis=1, keys=ENDINGS)
    margins = table.attackers_left - table.defenders_left
    middles = margins.map(lambda margin: sum(bin_span(margin, width)) / 2)
    chances = endings.mul(table.probability.astype(float), axis=0)
    return chances.groupby(middles.rename("margin")).sum()


def _bin_name(middle: float, width: int) -> str:
    first, last = bin_span(round(middle), width)
    return signed(first) if first == last else f"{signed(first)} to {signed(last)}"


def ribbon(
    grid: pd.DataFrame, *, attackers: int | None = None, defenders: int | None = None, ax: Axes | None = None
) -> Axes:
    """The margin's quantiles with either the attackers or the defenders fixed.

    The median is a line, and the grid's other quantiles are paired into bands from the outside in. If they all
    cross zero within a small part of the plot, an inset enlarges that part.
    """
    require(grid)
    levels = {name: q for name in grid if (q := quantile_of(str(name)))}
    if not levels:
        raise ValueError("grid has no quantiles to draw; make it with, for example, quantiles=[0.05, 0.5, 0.95]")
    if (attackers is None) == (defenders is None):
        raise ValueError("ribbon takes either attackers= or defenders=, the side to hold fixed")
    rising = attackers is None  # the margin rises with the attackers, and falls with the defenders
    fixed, free = ("defenders", "attackers") if rising else ("attackers", "defenders")
    armies = whole(fixed, defenders if rising else attackers, 1, None)
    rows = grid[grid[fixed] == armies].sort_values(free)
    if rows.empty:
        raise ValueError(f"{fixed} must be from {grid[fixed].min()} to {grid[fixed].max()} here, not {quote(armies)}")
    ax = style.current(ax)
    names = sorted(levels, key=lambda name: levels[name])
    margins = rows.set_index(free)[names].rename(columns=levels)
    _bands(margins, armies, ax)
    ax.set_xlabel(style.ATTACKERS if rising else style.DEFENDERS)
    ax.set_ylabel(style.MARGIN.replace(" (", "\n("))
    ax.legend(loc="lower right" if rising else "lower left")
    _enlarge_crossings(margins, armies, rising, ax)
    text = "{attackers} v {defenders}"
    for name in reversed(names):
        text += f"\n{level(levels[name])} quantile of the margin: {{{name}}}"
    formats: dict[str, Any] = dict.fromkeys(names, signed)
    readout(ax, rows, free, text, **formats)
    return ax


def _enlarge_crossings(margins: pd.DataFrame, equal: int, rising: bool, ax: Axes) -> None:
    """Add an inset in the empty left corner, if the quantiles cross zero within a small part of the plot."""
    winning = (margins > 0).sum(axis=1)
    crossings = np.flatnonzero(np.diff(winning))  # the row before each
    if not len(crossings):
        return
    near = margins.iloc[max(crossings[0] - 2, 0) : crossings[-1] + 3]
    if len(near) >= 0.45 * len(margins):
        return
    inset = ax.inset_axes((0.08, 0.69 if rising else 0.08, 0.37, 0.3))
    for line in ax.lines:
        if line.get_label() == "Equal armies":  # it stops short of the inset
            line.set_ydata([0, 0.6] if rising else [0.42, 1])
    if not rising:
        ax.legend(loc="upper right", frameon=True)
    _bands(near, equal, inset)
    inset.set_yticks([0])
    inset.tick_params(labelsize="small", length=2, pad=2)
    inset.locator_params("x", nbins=5)
    inset.spines[:].set_visible(True)
    inset.grid(axis="x", color="#dddddd", linewidth=0.6)


def _bands(margins: pd.DataFrame, equal: int, ax: Axes) -> None:
    """Margins by armies (the index) and quantile (the columns)."""
    armies = margins.index.to_numpy(float)
    if len(armies) == 1:  # a band needs a width
        armies = armies + np.array([-0.4, 0.4])
        margins = pd.concat([margins, margins])
    levels = [q for q in margins if q != 0.5]
    bands = len(levels) // 2
    for depth in range(bands):
        low, high = levels[depth], levels[-1 - depth]
        band = ax.fill_between(armies, margins[low], margins[high], color=style.PURPLE, linewidth=0)
        band.set(alpha=0.18 + 0.4 * depth / bands, label=f"{level(low)} to {level(high)}")
    if len(levels) % 2:
        unpaired = levels[bands]
        ax.plot(armies, margins[unpaired], color=style.PURPLE, linestyle=":", label=f"{level(unpaired)} quantile")
    if 0.5 in margins:
        ax.plot(armies, margins[0.5], color=style.INK, linewidth=2, label="Median")
    ax.axhline(0, color=style.GRAY, linewidth=1, label="Margin 0")
    if armies[0] <= equal <= armies[-1]:
        ax.axvline(equal, **style.EQUAL_ARMIES)
    ax.margins(x=0.02)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis, sign=True)
