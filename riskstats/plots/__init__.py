"""Plots: data in, Axes out. Each draws on `ax`, or else on pyplot's current Axes."""

from . import style
from .maps import difference, frontier, heatmap, slope, tiles
from .margins import histogram, ribbon
from .readouts import readout

__all__ = ["difference", "frontier", "heatmap", "histogram", "readout", "ribbon", "slope", "style", "tiles"]
