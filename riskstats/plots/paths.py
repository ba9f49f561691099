"""An attack along a path: how far it gets, and with how many armies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from ..inputs.checks import quote, whole
from ..strategy import paths
from . import style
from .readouts import readout

MOST_BARS = 12
MOST_SHADES = 60
READOUT = "Territory {number}\nChance to take it: {taken}\nChance to be stopped here: {stopped}\nAttackers left: {left}"


def campaign(attack: paths.Campaign, *, most: int | None = None, ax: Axes | None = None) -> Axes:
    """A bar for the chance to take each territory, shaded by the attackers that are left when it falls.

    `most` is where the shades end; give panels the same one to compare them. A long path shows 12 of its territories.
    """
    if not isinstance(attack, paths.Campaign):
        raise TypeError(f"attack must be a result of rs.campaign, not {quote(attack)}")
    most = max(attack.attackers, 1) if most is None else whole("most", most, 1)
    ax = style.current(ax)
    shades = ScalarMappable(Normalize(0, most), style.REDS)
    evenly = np.linspace(1, len(attack.defenders), MOST_BARS)
    numbers = sorted(set(map(round, evenly)))
    rows = []
    for place, number in enumerate(numbers):
        left = _left_after(attack, number)
        chance = left.sum()
        average = "none"
        if chance:
            _shade(ax, place, left, most)
            average = f"{left @ left.index / chance:,.1f} on average"
        ax.bar(place, chance, fill=False, edgecolor=style.ATTACKER, linewidth=0.8)
        stopped = paths.shown_taking(attack, number - 1, number - 1)
        rows.append((place, number, attack.shown(number - 1), stopped, average))

    labels = [f"{number}\n({attack.defenders[number - 1]:,})" for number in numbers]
    ax.set_xticks(range(len(numbers)), labels, size="small" if len(numbers) < 7 else "x-small")
    ax.set(xlabel="Territory (defenders)", ylabel="Chance to take it", ylim=(0, 1.02))
    ax.set_xlim(-0.6, len(numbers) - 0.4)
    style.percent_ticks(ax.yaxis)
    style.color_bar(ax, shades, "Attackers left", style.whole_ticks)
    table = pd.DataFrame(rows, columns=["place", "number", "taken", "stopped", "left"])
    readout(ax, table, "place", READOUT, taken=str, stopped=str, left=str)
    return ax


def _shade(ax: Axes, place: int, left: "pd.Series[float]", most: int) -> None:
    """Fill a bar with a layer for each number of attackers left, the largest at the bottom."""
    step = most // MOST_SHADES + 1  # numbers that share a layer
    rounded_up = np.ceil(left.index / step) * step
    layers = left.groupby(rounded_up).sum().iloc[::-1]
    attackers = np.transpose([layers.index])
    across = [place - 0.4, place + 0.4]
    up = [0, *layers.cumsum()]
    ax.pcolormesh(across, up, attackers, cmap=style.REDS, vmin=0, vmax=most)


def _left_after(attack: paths.Campaign, territories: int) -> "pd.Series[float]":
    """The chance to take so many territories, by the attackers that are then left."""
    table = paths.campaign(
        attack.attackers,
        attack.defenders[:territories],
        rules=attack.rules[:territories],
        leave=attack.leave[: territories - 1],
        retreat_at=attack.retreat_at,
        balanced_blitz=attack.balanced_blitz,
    ).table
    return table[table.territories_taken == territories].set_index("attackers_left").probability
