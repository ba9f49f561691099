"""An attack along a path: how far it gets."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..inputs.checks import quote
from ..strategy import paths
from . import style
from .readouts import readout

MOST_BARS = 12
READOUT = "Territory {number}\nChance to take it: {taken}\nChance to be stopped here: {stopped}"


def campaign(attack: paths.Campaign, *, ax: Axes | None = None) -> Axes:
    """A bar for the chance to take each territory. A long path shows 12 of its territories."""
    if not isinstance(attack, paths.Campaign):
        raise TypeError(f"attack must be a result of rs.campaign, not {quote(attack)}")
    ax = style.current(ax)
    evenly = np.linspace(1, len(attack.defenders), MOST_BARS)
    numbers = sorted(set(map(round, evenly)))
    rows = []
    for place, number in enumerate(numbers):
        stopped = paths.shown_taking(attack, number - 1, number - 1)
        rows.append((place, number, attack.shown(number - 1), stopped))
    table = pd.DataFrame(rows, columns=["place", "number", "taken", "stopped"])

    ax.bar(table.place, [attack.taken[number - 1] for number in numbers], color=style.ATTACKER)
    labels = [f"{number}\n({attack.defenders[number - 1]:,})" for number in numbers]
    ax.set_xticks(table.place, labels, size="medium" if len(numbers) < 9 else "x-small")
    ax.set(xlabel="Territory (its defenders)", ylabel="Chance to take it", ylim=(0, 1.02))
    ax.grid(axis="y", alpha=0.4)
    style.percent_ticks(ax.yaxis)
    readout(ax, table, "place", READOUT, taken=str, stopped=str)
    return ax
