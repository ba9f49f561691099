"""A plan on a map of territories and borders."""

from itertools import combinations, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch

from ..inputs.checks import quote
from ..planner.board import Board
from ..planner.orders import Plan
from ..solver.backward import Floats
from .style import ATTACKER, DEFENDER, GRAY, INK, current

WORLD = 19.5  # the way around the classic board, whose neighbors are about 2 apart
SIDES = [(0, -1), (0, 1), (1, 0), (-1, 0)]
HALO = {"pad": 0.5, "facecolor": "white", "edgecolor": "none", "alpha": 0.7}


def plan(plan: Plan, *, ax: Axes | None = None, whole_board: bool = False) -> Axes:
    """The territories of a plan with their armies, and its steps as numbered arrows.

    The player's territories are red, targets blue, and stepping stones ringed. A dashed attack is expected to fail,
    and a dotted border is between continents. `whole_board` adds all other territories; give it about 9 by 5 inches.
    """
    if not isinstance(plan, Plan):
        raise TypeError(f"plan must be the result of best_plan, not {quote(plan)}")
    ax, board, armies = current(ax), plan.board, plan.mine | plan.take | plan.through
    names = list(board.neighbors if whole_board else armies)
    points = _from_map(board, names, whole_board) if board.positions else _from_borders(board, names)
    at = dict(zip(names, points))

    def route(a: str, b: str) -> Floats:
        """A border. One that goes around the world is led over the top."""
        if board.positions and abs(at[a][0] - at[b][0]) > 4:
            top = points[:, 1].max() + 0.9
            return np.array([at[a], (at[a][0], top), (at[b][0], top), at[b]])
        return np.array([at[a], at[b]])

    def write(text: object, point: Floats, **style: Any) -> None:
        defaults: Any = {"size": 8, "ha": "center", "va": "center_baseline", "xytext": (0, 0), "in_layout": False}
        ax.annotate(str(text), tuple(point), textcoords="offset points", parse_math=False, **defaults | style)

    pairs = [(a, b) for a, b in combinations(names, 2) if b in board.neighbors[a]]
    borders = [route(*pair) for pair in pairs]
    dashes = [":" if any((a in c) != (b in c) for c in board.continents.values()) else "-" for a, b in pairs]
    ax.add_collection(LineCollection(borders, colors=GRAY, alpha=0.6, linewidths=0.9, linestyles=dashes, zorder=0))
    arrows = [route(step.source, step.target) for step in plan.orders]
    for number, (step, way) in enumerate(zip(plan.orders, arrows), 1):
        style: Any = {"color": ATTACKER, "linewidth": 1.5, "linestyle": "--" if step.defenders_left else "-"}
        ax.plot(*way[:-1].T, zorder=1, **style)
        ax.add_patch(
            FancyArrowPatch(*way[-2:], arrowstyle="-|>", mutation_scale=10, shrinkB=9, in_layout=False, **style)
        )
        middle = 0.54 * way[len(way) // 2 - 1] + 0.46 * way[len(way) // 2]
        write(number, middle, color=ATTACKER, weight="bold", bbox=HALO | {"alpha": 1, "pad": 1})

    # A name goes to the side of its territory that is least crowded, where arrows count for more than borders.
    weighted = [(way, 6) for way in borders] + [(way, 30) for way in arrows]
    crowd = [np.linspace(*ends, weight) for way, weight in weighted for ends in pairwise(way)]
    crowd.append(np.repeat(points, 10, axis=0))
    for name, point in at.items():
        color = ATTACKER if name in plan.mine else DEFENDER if name in armies else GRAY
        filled, size = name in plan.mine or name in plan.take, 17 if name in armies else 6
        ax.plot(*point, "o", color=color, markersize=size, markerfacecolor=color if filled else "white", gid=name)
        if name in armies:
            write(armies[name], point, color="white" if filled else color, weight="bold")
        lines = name.replace(" ", "\n", 1) if len(name) > 9 else name
        half = np.array([0.075 * max(map(len, lines.split("\n"))) + 0.05, 0.16 + 0.12 * ("\n" in lines)])
        centers = {side: point + (half + 0.28) * side for side in SIDES}
        side = min(SIDES, key=lambda s: (abs(np.vstack(crowd) - centers[s]) < half + 0.1).all(1).sum() + abs(s[0]))
        crowd.append(np.linspace(centers[side] - half, centers[side] + half, 30))
        ha, va = ("center", "left", "right")[side[0]], ("center", "bottom", "top")[side[1]]
        offset, ink = np.multiply(side, size / 2 + 2), INK if name in armies else "#666666"
        write(lines, point, xytext=offset, ha=ha, va=va, size=7.5, color=ink, bbox=HALO, in_layout=True)
    ax.update_datalim(np.vstack([*crowd, points - 0.6, points + 0.6]))
    ax.margins(0.01)
    ax.set_axis_off()
    if not ax.get_title("left") and not ax.get_title():
        ax.set_title(plan.title().replace(" (", "\n(", 1), size=9)
    return ax


def _from_map(board: Board, names: list[str], whole: bool) -> Floats:
    """The board's own positions. A part of the world is cut at its widest gap, and its other gaps are narrowed."""
    points = np.array([board.positions[name] for name in names], float)
    if not whole:
        order = points[:, 0].argsort()
        gaps = np.diff(points[order, 0], prepend=points[order[-1], 0] - WORLD)
        turned = np.roll(np.arange(len(names)), -gaps.argmax())
        points[order[turned], 0] = np.minimum(gaps[turned], 2.5).cumsum()
    return points


def _from_borders(board: Board, names: list[str]) -> Floats:
    """Positions whose distances are near the numbers of borders between them (stress majorization)."""
    apart = np.array([[1.0 if b in board.neighbors[a] else np.inf for b in names] for a in names])
    np.fill_diagonal(apart, 0)
    for k in range(len(names)):
        apart = np.minimum(apart, apart[:, k, None] + apart[k])
    apart = 2 * np.minimum(apart, apart[np.isfinite(apart)].max() + 1)
    points = np.linalg.svd(apart**2 - (apart**2).mean(0))[0][:, :2]
    points = points + np.random.default_rng(0).normal(0, 0.02, points.shape)  # parts territories that are alike
    weights = (1 - np.eye(len(names))) / np.maximum(apart, 1) ** 2
    for _ in range(100):
        away = points[:, None] - points
        wanted = points + away * (apart / np.maximum(np.linalg.norm(away, axis=2), 1e-9))[..., None]
        points = (points + (weights[..., None] * wanted).sum(1) / weights.sum(1, keepdims=True)) / 2
    return points
