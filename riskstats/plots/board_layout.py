"""Where the territories of a map go, and their names. Points are in inches from the lower left corner of the frame."""

from itertools import pairwise, product

import numpy as np

from ..planner.board import Board
from ..solver.backward import Floats

LONGEST = 1.3  # the most room that a usual border gets
BESIDE = [(0, -1), (0, 1), (1, 0), (-1, 0)]
CORNERS = list(product((0.75, -0.75), repeat=2))
SIDES = np.array(BESIDE + CORNERS)  # for a name, the best first


def arrange(board: Board, names: list[str], frame: Floats, margin: Floats) -> Floats:
    """A point for each name: spread over the frame, and then pushed apart where there is no room for a name."""
    if len(set(board.positions.values())) > len(board.neighbors) / 2:
        points = _from_map(board, names)
    else:
        points = _from_borders(board, names)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    inner = np.maximum(frame - 2 * margin, 0.1)
    points *= np.minimum(inner / np.maximum(np.ptp(points, axis=0), 1e-9), LONGEST)
    points += 1e-3 * np.sin(np.arange(points.size)).reshape(points.shape) ** 3  # parts territories that coincide
    room = min(0.8, 0.8 * np.sqrt(inner.prod() / len(names)))
    for _ in range(30):
        away = points[:, None] - points
        distance = np.linalg.norm(away, axis=2, keepdims=True)
        push = away / np.maximum(distance, 1e-9) * np.maximum(room - distance, 0)
        points = np.clip(points + push.sum(axis=1) / 4, -inner / 2, inner / 2)
    return points + frame / 2


def goes_around(board: Board, one: str, other: str) -> bool:
    """Whether a border leaves the map on one side and comes back on the other."""
    if len(board.positions) < 10:  # on a small map, any border may be long
        return False
    width = np.ptp([x for x, _ in board.positions.values()])
    return bool(abs(board.positions[one][0] - board.positions[other][0]) > 0.7 * width)


def _from_map(board: Board, names: list[str]) -> Floats:
    """The board's own positions, in usual borders. A part of the world is cut at its widest gap, and its gaps close."""
    at = {name: np.array(position, float) for name, position in board.positions.items()}
    borders = [(name, other) for name in at for other in board.neighbors[name]]
    lengths = [np.linalg.norm(at[name] - at[other]) for name, other in borders]
    usual = np.median(lengths) or 1
    points = np.array([at[name] for name in names]) / usual
    if len(names) == len(at):
        return points
    if any(goes_around(board, name, other) for name, other in borders if name in names and other in names):
        world = np.ptp([x for x, _ in at.values()]) / usual + 1
        across = np.sort(points[:, 0])
        cut = across[np.diff(across).argmax()]
        points[points[:, 0] <= cut, 0] += world
    for coordinate in points.T:
        order = coordinate.argsort(kind="stable")
        gaps = np.diff(coordinate[order]).clip(max=1.25)
        coordinate[order[1:]] = coordinate[order[0]] + gaps.cumsum()
    return points


def _from_borders(board: Board, names: list[str]) -> Floats:
    """Positions whose distances are near the numbers of borders between them (stress majorization)."""
    from scipy.sparse.csgraph import shortest_path  # slow to load, and the classic board has positions

    bordering = np.array([[other in board.neighbors[name] for other in names] for name in names])
    apart = shortest_path(bordering, directed=False)
    apart = np.minimum(apart, apart[np.isfinite(apart)].max() + 1)
    squares = apart**2
    points = np.linalg.svd(squares - squares.mean(axis=0))[0][:, :2]
    points = points + 0.02 * np.sin(np.arange(points.size) ** 2).reshape(points.shape)  # parts those that are alike
    weights = (1 - np.eye(len(names))) / np.maximum(squares, 1)
    weights /= weights.sum(axis=1, keepdims=True)
    for _ in range(100):
        away = points[:, None] - points
        distance = np.maximum(np.linalg.norm(away, axis=2), 1e-9)
        wanted = points + away * (apart / distance)[..., None]
        points = (points + (weights[..., None] * wanted).sum(axis=1)) / 2
    return points


def place_names(
    points: Floats, sizes: Floats, radii: Floats, marks: Floats, lines: list[Floats], frame: Floats
) -> Floats:
    """The center of each territory's name, on the side where it hides least.

    Leaving the frame, or covering a dot, another name or one of the `marks` is far worse than covering the `lines`.
    """
    half = sizes / 2
    rims = points[:, None] + SIDES * radii[:, None, None]
    options = rims + np.sign(SIDES) * half[:, None]  # by [territory, side, x or y]
    options = np.clip(options, half[:, None], frame - half[:, None])
    dots = np.vstack([points, marks])
    mark_radii = np.full(len(marks), 0.8 * radii.max())
    dot_halves = 0.9 * np.append(radii, mark_radii)[:, None]
    segments = [ends for line in lines for ends in pairwise(line)]
    on_lines = np.vstack([dots, *(np.linspace(*ends, 12) for ends in segments)])
    centers = options[:, 0].copy()
    for _, own in product(range(4), range(len(points))):
        others = np.arange(len(points)) != own
        cost = 0.1 * np.arange(len(SIDES))
        sides = options[own, :, None]
        hidden = (abs(sides - on_lines) < half[own]).all(axis=2)
        cost += 0.1 * hidden.sum(axis=1)
        for boxes, halves in ((dots, dot_halves), (centers[others], half[others])):
            overlap = (half[own] + halves - abs(sides - boxes)).min(axis=2)
            cost += np.where(overlap > 0, 5 + 100 * overlap, 0).sum(axis=1)
        centers[own] = options[own, cost.argmin()]
    return centers
