"""The look of every figure. Red is the attacker and blue the defender, a pair that color-blind readers tell apart."""

from collections.abc import Callable
from typing import Any

from matplotlib import rcParams, rcsetup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, same_color, to_rgb
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from ..outputs import colors
from ..outputs.words import signed

Ticks = Callable[[Axis], None] | None  # what marks an axis, if not matplotlib

ATTACKER = colors.ATTACKER
DEFENDER = colors.DEFENDER
INK = colors.INK
GRAY = colors.GRAY
PURPLE = colors.PURPLE
GREEN = colors.GREEN
GOLD = colors.GOLD

_blend = LinearSegmentedColormap.from_list
DIVERGING = _blend("sides", colors.RAMPS["sides"])
REDS = _blend("attacker", colors.RAMPS["attacker"])
PURPLES = _blend("neither", colors.RAMPS["neither"])
NEUTRAL = _blend("neutral", colors.RAMPS["neutral"])

ATTACKERS = "Attackers (able to fight)"
DEFENDERS = "Defenders"
MARGIN = "Margin (attackers left − defenders left)"
EQUAL_ARMIES: dict[str, Any] = {"linewidth": 1, "dashes": (4, 4), "label": "Equal armies"}


def theme() -> dict[Any, Any]:
    """matplotlib settings for the report. The font is matplotlib's own, so figures are alike on all systems."""
    return dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK) | {
        "axes.axisbelow": True,
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "font.size": 10,  # all other text is sized relative to this
        "axes.titlesize": "medium",
        "axes.titley": 1.0,  # a fixed place spares matplotlib much measuring
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#555555",
        "axes.prop_cycle": rcsetup.cycler(color=[INK, PURPLE, GREEN, GOLD, GRAY]),
        "figure.constrained_layout.w_pad": 0.07,
        "figure.constrained_layout.h_pad": 0.06,
        "legend.frameon": False,
        "legend.fontsize": "medium",
        "svg.fonttype": "none",  # text stays text, which an editor can change
        "svg.hashsalt": "riskstats",
        "pdf.fonttype": 42,
    }


def ink() -> str:
    """The color of lines that are not data: that of the text, with black softened."""
    return INK if same_color(rcParams["text.color"], "black") else rcParams["text.color"]


def legible(color: str) -> ColorType:
    """A dark color, which is paled if the text is light, as on a dark background."""
    is_light = sum(to_rgb(ink())) > 1.5
    return _blend("", [color, "white"])(0.5) if is_light else color


def current(ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.gca()
    return ax


def color_bar(ax: Axes, colors: ScalarMappable, label: str, ticks: Ticks) -> None:
    """A color bar that belongs to the panel, and so moves with it."""
    beside = ax.inset_axes((1.03, 0, 0.04, 1))
    bar = ax.figure.colorbar(colors, cax=beside, label=label)
    beside.set_yscale("linear")  # even if the two sides of zero have different lengths
    bar.outline.set_visible(False)
    if ticks:
        ticks(beside.yaxis)
        bar.locator = beside.yaxis.get_major_locator()  # or the bar forgets them when its colors change
        bar.formatter = beside.yaxis.get_major_formatter()


def legend_below(ax: Axes) -> None:
    """Put the legend under the axis label, where it hides nothing."""
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=3.4, ncols=2)


def whole_ticks(*axes: Axis, sign: bool = False) -> None:
    """Armies come in whole numbers; margins also have a sign."""
    for axis in axes:
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter(lambda n, _: signed(n) if sign else f"{n:,.0f}")


def signed_ticks(axis: Axis) -> None:
    axis.set_major_formatter(lambda n, _: f"{n:+g}".replace("-", "−") if round(n, 9) else "0")


def percent_ticks(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda p, _: f"{round(100 * p, 6):g}%")
