"""An attack along a path: how far it gets, and with how many armies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from .. import strategy
from ..inputs.checks import quote, whole
from ..outputs.words import percent
from ..strategy.paths import Campaign
from . import style
from .readouts import readout

MOST_BARS = 12
MOST_SHADES = 60


def campaign(attack: Campaign, *, most: int | None = None, ax: Axes | None = None) -> Axes:
    """A bar for the chance to take each territory, shaded by the attackers that are left when it falls.

    `most` is where the shades end; give panels the same one to compare them. A long path shows 12 of its territories.
    """
    if not isinstance(attack, Campaign):
        raise TypeError(f"attack must be a result of rs.campaign, not {quote(attack)}")
    most = max(attack.attackers, 1) if most is None else whole("most", most, 1, None)
    ax, shades = style.current(ax), ScalarMappable(Normalize(0, most), style.REDS)
    shown = np.unique(np.linspace(1, len(attack.defenders), MOST_BARS).round().astype(int)).tolist()
    rows = []
    for place, territories in enumerate(shown):
        left = _left_after(attack, territories)
        layers = left.groupby(-(-left.index // (step := most // MOST_SHADES + 1)) * step).sum().iloc[::-1]
        if len(layers):
            across, up = [place - 0.4, place + 0.4], [0, *layers.cumsum()]
            ax.pcolormesh(across, up, layers.index.to_numpy()[:, None], cmap=style.REDS, vmin=0, vmax=most)
        ax.bar(place, left.sum(), fill=False, edgecolor=style.ATTACKER, linewidth=0.8)
        mean = f"{left @ left.index / left.sum():,.1f} on average" if left.sum() else "none"
        stopped = (1, *attack.taken)[territories - 1] - attack.taken[territories - 1]
        rows.append((place, territories, attack.shown(territories - 1), stopped, mean))
    ax.set_xticks(range(len(shown)), [f"{n}\n({attack.defenders[n - 1]:,})" for n in shown], size=8)
    ax.set(xlabel="Territory (defenders)", ylabel="Chance to take it", xlim=(-0.6, len(shown) - 0.4), ylim=(0, 1.02))
    style.percent_ticks(ax.yaxis)
    style.whole_ticks(style.color_bar(ax, shades, "Attackers left"))
    text = (
        "Territory {number}\nChance to take it: {taken}\nChance to be stopped here: {stopped}\nAttackers left: {left}"
    )
    table = pd.DataFrame(rows, columns=["place", "number", "taken", "stopped", "left"])
    readout(ax, table, "place", text, taken=str, stopped=percent, left=str)
    return ax


def _left_after(attack: Campaign, territories: int) -> "pd.Series[float]":
    """The chance to take so many territories, by the attackers that are then left."""
    table = strategy.campaign(
        attack.attackers,
        attack.defenders[:territories],
        rules=attack.rules[:territories],
        leave=attack.leave[: territories - 1],
        retreat_at=attack.retreat_at,
        balanced_blitz=attack.balanced_blitz,
    ).table
    return table[table.territories_taken == territories].set_index("attackers_left").probability
