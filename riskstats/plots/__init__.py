"""Plots: data in, Axes out. Each draws on `ax`, or else on pyplot's current Axes."""

from . import style
from .board import plan
from .cells import frontier, slope
from .maps import contours, difference, heatmap, tiles
from .margins import histogram
from .paths import campaign
from .readouts import readout
from .ribbons import ribbon
from .scales import writer

__all__ = [
    "campaign",
    "contours",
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
