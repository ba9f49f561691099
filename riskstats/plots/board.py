"""A plan on a map of territories and borders."""

import textwrap
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from ..inputs.checks import quote
from ..planner.board import Board
from ..planner.plan import Plan
from ..solver.backward import Floats
from .board_layout import arrange, goes_around, place_names
from .style import ATTACKER, DEFENDER, GRAY, current, ink, legible

ENOUGH = 12  # territories; a smaller plan is shown with its neighbors
LETTER = (0.62, 1.2)  # its usual width and height, in units of the font's size
DART = [(1, 0), (-1, 0.6), (-0.5, 0), (-1, -0.6), (1, 0)]  # points east; a plain triangle would point three ways


def plan(plan: Plan, *, ax: Axes | None = None, whole_board: bool = False) -> Axes:
    """The territories that a plan touches with their armies, and its attacks as arrows, numbered as its orders are.

    The player's territories are red, targets blue, and stepping stones ringed. A dashed attack is expected only to
    soften its target, a curved arrow is the fortifying move, and a dotted border is between continents. `whole_board`
    adds all other territories; give it about 9 by 5 inches.
    """
    if not isinstance(plan, Plan):
        raise TypeError(f"plan must be the result of best_plan, not {quote(plan)}")
    ax = current(ax)
    names = list(plan.board.neighbors) if whole_board else _touched(plan)
    em = rcParams["font.size"] / 72 * (0.75 if whole_board else 1)  # in inches, as all lengths here
    frame = np.array(ax.bbox.size) / ax.figure.dpi
    if ax.figure.figure.get_layout_engine():
        frame *= 1.2, 1.1  # a layout hands the room for ticks to the map
    points = arrange(plan.board, names, frame, margin=np.array([3.2, 3]) * em)
    at = dict(zip(names, points))

    borders = _draw_borders(ax, plan.board, at)
    arrows, numbers = _draw_orders(ax, plan, at, em)
    armies = plan.mine | plan.take | plan.through
    radii = np.array([em if name in armies else 0.4 * em for name in names])
    labels = [textwrap.wrap(name, 10, break_long_words=False) or [name] for name in names]
    letters = [(max(map(len, lines)), len(lines)) for lines in labels]
    sizes = np.multiply(letters, LETTER) * em
    centers = place_names(points, sizes, radii + 0.2 * em, numbers, borders + 5 * arrows, frame)
    for name, radius, lines, center in zip(names, radii, labels, centers):
        color = ATTACKER if name in plan.mine else DEFENDER if name in armies else GRAY
        filled = name in plan.mine or name in plan.take
        face = color if filled else rcParams["figure.facecolor"]
        ax.plot(*at[name], "o", color=color, markersize=144 * radius, markerfacecolor=face, gid=name)
        if name in armies:
            _write(ax, armies[name], at[name], 0.9 * em, color="white" if filled else color, weight="bold")
        shade = ink() if name in armies else legible("#666666")
        offset = 72 * (center - at[name])
        _write(ax, "\n".join(lines), at[name], em, xytext=offset, color=shade, bbox=_halo(0.3, 0.7))

    ax.set(xlim=(0, frame[0]), ylim=(0, frame[1]))
    ax.set_axis_off()
    if not ax.get_title("left") and not ax.get_title():
        width = int(frame[0] * 72 / rcParams["font.size"] / 0.5)
        headline, _, terms = plan.title().partition(" (")
        lines = textwrap.wrap(headline, width) + textwrap.wrap(f"({terms}", width)
        ax.set_title("\n".join(lines), size="small", parse_math=False)
    return ax


def _touched(plan: Plan) -> list[str]:
    """The targets and all that the orders use. While there is room, also their neighbors, the player's first."""
    used = {*plan.take, *plan.placement}
    for step in filter(None, [*plan.orders, plan.fortifying]):
        used |= {step.source, step.target}
    given = [*sorted(plan.mine, key=plan.mine.__getitem__, reverse=True), *plan.take, *plan.through]
    beside = [name for name in given if name not in used and used & set(plan.board.neighbors[name])]
    used.update(beside[: max(ENOUGH - len(used), 0)])
    return [name for name in given if name in used]


def _write(ax: Axes, text: object, point: Floats, em: float, **style: Any) -> None:
    usual: dict[str, Any] = {"ha": "center", "va": "center", "xytext": (0, -0.5), "textcoords": "offset points"}
    ax.annotate(str(text), tuple(point), size=72 * em, parse_math=False, in_layout=False, **usual | style)


def _halo(pad: float, alpha: float) -> dict[str, Any]:
    return {"pad": pad, "facecolor": rcParams["figure.facecolor"], "edgecolor": "none", "alpha": alpha}


def _route(board: Board, at: dict[str, Floats], start: str, end: str) -> Floats:
    """A border. One that goes around the world is led over the top, unless the map was turned to join its ends."""
    if goes_around(board, start, end):
        eastward = board.positions[start][0] < board.positions[end][0]
        if eastward == (at[start][0] < at[end][0]):
            top = max(y for _, y in at.values()) + 0.25
            corners = [(at[name][0], top) for name in (start, end)]
            return np.array([at[start], *corners, at[end]])
    return np.array([at[start], at[end]])


def _curve(at: dict[str, Floats], start: str, end: str, em: float) -> Floats:
    """An arc between two territories, bent so as to keep clear of the others. Its last piece has room for a head."""
    along = np.linspace(0, 1, 24)[:, None]
    east, north = across = at[end] - at[start]
    bulge = 4 * along * (1 - along) * np.array([-north, east])
    arcs = [at[start] + along * across + bend * bulge for bend in (0.2, -0.2, 0.35, -0.35)]
    points = np.array(list(at.values()))
    low, high = points.min(axis=0) - 2.5 * em, points.max(axis=0) + 2.5 * em
    others = [at[name] for name in at if name not in (start, end)]

    def clearance(arc: Floats) -> float:
        gaps = [np.hypot(*(arc - other).T).min() for other in others]
        return float(min([*gaps, 3 * em]) - np.abs(arc - arc.clip(low, high)).max())

    arc = max(arcs, key=clearance)
    is_far = np.hypot(*(arc - at[end]).T) > 2 * em
    return np.array([arc[0], *arc[1:][is_far[1:]], at[end]])


def _draw_borders(ax: Axes, board: Board, at: dict[str, Floats]) -> list[Floats]:
    """A border that can be crossed one way only gets a small arrowhead."""
    routes = []
    dashes = []
    for start, end in combinations(at, 2):
        if end not in board.neighbors[start]:
            start, end = end, start
        if end not in board.neighbors[start]:
            continue
        route = _route(board, at, start, end)
        routes.append(route)
        crosses = any((start in inside) != (end in inside) for inside in board.continents.values())
        dashes.append(":" if crosses else "-")
        if start not in board.neighbors[end]:
            east, north = route[-1] - route[-2]
            head = Path(DART).transformed(Affine2D().rotate(np.arctan2(north, east)))
            spot = 0.7 * route[-2] + 0.3 * route[-1]
            ax.plot(*spot, marker=head, color=GRAY, markersize=10, zorder=0)
    ax.add_collection(LineCollection(routes, colors=GRAY, alpha=0.6, linewidths=0.9, linestyles=dashes, zorder=0))
    return routes


def _draw_orders(ax: Axes, plan: Plan, at: dict[str, Floats], em: float) -> tuple[list[Floats], Floats]:
    """Returns the arrows' routes, and where their numbers stand. The placing, if there is any, is order 1."""
    arrows: list[tuple[Floats, str, str]] = []
    for step in plan.orders:
        route = _route(plan.board, at, step.source, step.target)
        arrows.append((route, ATTACKER, "--" if step.defenders_left else "-"))
    if plan.fortifying:
        arrows.append((_curve(at, plan.fortifying.source, plan.fortifying.target, em), ink(), "-"))
    numbers = []
    for number, (route, color, dashes) in enumerate(arrows, 2 if plan.placement else 1):
        style: dict[str, Any] = {"color": color, "linewidth": 1.5, "linestyle": dashes, "zorder": 1}
        ax.plot(*route[:-1].T, **style)
        head: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 72 * em + 1}
        ax.add_patch(FancyArrowPatch(route[-2], route[-1], in_layout=False, **head, **style))
        half = len(route) // 2
        middle = 0.54 * route[half - 1] + 0.46 * route[half]
        _write(ax, number, middle, em, color=color, weight="bold", bbox=_halo(1, 1))
        numbers.append(middle)
    return [route for route, _, _ in arrows], np.reshape(numbers, (-1, 2))
