"""The distribution of one battle's margin."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from ..inputs.checks import quote
from ..outcome import Outcome
from ..outputs.bins import bin_span, bin_width
from ..outputs.words import percent, signed
from . import style
from .readouts import readout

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
