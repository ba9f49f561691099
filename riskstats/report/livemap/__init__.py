"""The live map: any heatmap at any size, solved and drawn in the page with the calculator's dice, rules and state."""

from pathlib import Path

from ...inputs.checks import QUANTILES, quantile_column
from ...outputs import colors
from ...outputs.tables import STATISTICS
from ...parameters import Parameters
from ..templates import filled

LARGEST_LIVE_MAP = 500
CHOICES = {"win": "Win", "survival": "Survival", "mean": "Mean", "std": "Spread", "quantile": "Quantile"}


def render(parameters: Parameters, has_calculator: bool) -> str:
    """The map as HTML, with its style and scripts. It stands after the calculator's shared scripts and pointing.js."""
    data = {
        "size": max(parameters.max_attackers, parameters.max_defenders),
        "largest": LARGEST_LIVE_MAP,
        "statistics": STATISTICS,
        "quantiles": [quantile_column(q) for q in QUANTILES],
        "ramps": colors.RAMPS,
    }
    template = Path(__file__).with_name("livemap.html")
    return filled(template, data=data, colors=colors, choices=CHOICES, has_calculator=has_calculator)
