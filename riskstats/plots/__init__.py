"""Plots: data in, Axes out. Each draws on `ax`, or else on pyplot's current Axes."""

from .maps import heatmap
from .margins import histogram, ribbon

__all__ = ["heatmap", "histogram", "ribbon"]
