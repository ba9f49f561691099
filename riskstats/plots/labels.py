"""Each line of a map named where it runs, at the place that is clearest of the other lines and their names."""

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..solver.backward import Floats
from . import style

NAME = "_name of a line"  # the label of such a text
PLACES = 200  # that are tried along a line
ENOUGH_ROOM = 0.07  # as a share of the map, like all lengths here
LOOK = {"facecolor": "white", "edgecolor": "none", "alpha": 0.9, "boxstyle": "round,pad=0.15"}


def name_lines(ax: Axes) -> None:
    """Write the label of each line on it, anew. A line that is too short for its label goes without."""
    for text in [text for text in ax.texts if text.get_label() == NAME]:
        text.remove()
    paths = {line: _visible_path(line, ax) for line in ax.lines if not str(line.get_label()).startswith("_")}
    covered: list[Floats] = []
    for line, path in reversed(paths.items()):
        label = str(line.get_label())
        length = (len(label) + 1) * 0.5 * rcParams["font.size"] * ax.figure.dpi / 72 / min(ax.bbox.size)
        others = [other for other in paths.values() if other is not path]
        stretches = _stretches(path, length)
        if not stretches:
            continue
        best = max(stretches, key=lambda stretch: _merit(stretch, others, covered))
        covered.append(best)
        _write(label, best, ax)


def _visible_path(line: Line2D, ax: Axes) -> Floats:
    """Evenly spaced points along the longest piece of the line, where they lie well within the map."""
    points = ax.transLimits.transform(line.get_xydata())
    pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    piece = max(pieces, key=len)
    piece = piece[~np.isnan(piece[:, 0])]
    travelled = np.append(0, np.hypot(*np.diff(piece, axis=0).T).cumsum())
    evenly = np.linspace(0, travelled[-1], PLACES)
    path = np.column_stack([np.interp(evenly, travelled, side) for side in piece.T])
    return path[(abs(path - 0.5) < 0.475).all(axis=1)]


def _stretches(path: Floats, length: float) -> list[Floats]:
    """Stretches of the path that are as long as a label."""
    if len(path) < 2:
        return []
    step = np.median(np.hypot(*np.diff(path, axis=0).T))
    points = int(length / step) + 2
    return [path[start : start + points] for start in range(0, len(path) - points, 4)]


def _merit(stretch: Floats, lines: list[Floats], labels: list[Floats]) -> float:
    """Room beside the other labels counts most, then beside the other lines. The large battles break a tie."""

    def room(obstacles: list[Floats]) -> float:
        points = np.vstack([np.empty((0, 2)), *obstacles])
        return np.linalg.norm(stretch[::4, None] - points[::2], axis=2).min(initial=ENOUGH_ROOM)

    return 3 * room(labels) + room(lines) + 0.01 * stretch.mean()


def _write(label: str, stretch: Floats, ax: Axes) -> None:
    first, last = sorted(stretch[[0, -1]].tolist())  # from left to right
    across, up = np.subtract(last, first)
    x, y = stretch[len(stretch) // 2]
    text = ax.text(x, y, label, transform=ax.transAxes, ha="center", va="center", size="small", bbox=LOOK)
    text.set(color=style.INK, label=NAME, in_layout=False)
    text.set(rotation=np.degrees(np.arctan2(up, across)), rotation_mode="anchor", transform_rotates_text=True)
