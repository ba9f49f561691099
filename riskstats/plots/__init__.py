"""Plots: data in, Axes out. Each draws on `ax`, or else on pyplot's current Axes."""

from . import style
from .board import plan
from .maps import difference, frontier, heatmap, slope, tiles, writer
from .margins import histogram, ribbon
from .paths import campaign
from .readouts import readout

__all__ = [
    "campaign",
    "difference",
    "frontier",
    "heatmap",
    "histogram",
    "plan",
    "readout",
    "ribbon",
    "slope",
    "style",
    "tiles",
    "writer",
]
