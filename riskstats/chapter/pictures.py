"""A figure is drawn once. The page shows cuts of that one image, so that a phone can stack its panels."""

import textwrap
from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from .values import packed

DPI = 150
WIDE, NARROW = 8.8, 4.8  # inches: several panels, and one that a phone shows whole
INWARD = np.array([1, 1, -1, -1])  # from the left, bottom, right and top
UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def panels(titles: Sequence[str], width: float | None, height: float, shared: Mapping[str, Any]) -> list[Axes]:
    figure = Figure((width or (WIDE if len(titles) > 1 else NARROW), height), DPI, layout="constrained")
    axes = list(figure.subplots(1, len(titles), squeeze=False, **shared)[0])
    for ax, title in zip(axes, titles):
        ax.tick_params(labelleft=True)
        ax.set_title(title)
    return axes


def encoded(figure: Figure, kind: str, dpi: int = DPI) -> bytes:
    figure.savefig(buffer := BytesIO(), format=kind, dpi=dpi, metadata=UNDATED[kind])
    return buffer.getvalue()


def _arrange(figure: Figure, room: Bbox) -> list[Bbox]:
    """Give each panel an equal cell of the room, and return the cells.

    This measures each panel once, in half the time of matplotlib's layout, which is left the figures with more Axes.
    """
    axes = figure.axes
    if len(axes) != axes[0].get_gridspec().ncols:  # type: ignore[union-attr]
        return [room]
    figure.set_layout_engine("none")
    edges = np.linspace(room.x0, room.x1, len(axes) + 1)
    cells = [Bbox([[left, room.y0], [right, room.y1]]) for left, right in pairwise(edges)]

    def place(margins: Any) -> None:
        for ax, cell in zip(axes, cells):
            ax.set_position(Bbox.from_extents(*(cell.extents + margins * INWARD)).transformed(to_figure))

    to_figure = figure.transFigure.inverted()
    place(np.array([0.6, 0.5, 0.5, 0.3]) * DPI)  # a guess, since the ticks depend on the size
    overhangs = [np.subtract(ax.bbox.extents, ax.get_tightbbox().extents) * INWARD for ax in axes]  # type: ignore[union-attr]
    place(np.max(overhangs, axis=0) + 0.07 * DPI)
    return cells


class Picture:
    """A figure with one title above its panels and one legend below them, drawn."""

    def __init__(self, figure: Figure, title: str) -> None:
        self.figure, inches = figure, figure.get_figwidth()
        canvas = FigureCanvasAgg(figure)
        heading = figure.suptitle(textwrap.fill(title, int(inches * 8.8)), x=0.01, ha="left", weight="bold", size=12)
        entries: dict[str, Any] = {}
        for ax in figure.axes:
            handles, labels = ax.get_legend_handles_labels()
            entries |= dict(zip(labels, handles))
            if legend := ax.get_legend():
                legend.remove()
        figure.legends.clear()
        if entries:
            rows = -(-len(entries) // max(1, int(inches * 13.5 / (max(map(len, entries)) + 8))))
            figure.legend(entries.values(), entries, loc="outside lower center", ncols=-(-len(entries) // rows))
        bottom = max([0, *(legend.get_window_extent().y1 for legend in figure.legends)])
        self._cells = _arrange(figure, Bbox([[0, bottom], [figure.bbox.width, heading.get_window_extent().y0]]))
        canvas.draw()
        self._image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        self.png = self._encoded("png", dpi=(DPI, DPI))

    def file(self, kind: str, dpi: int) -> bytes:
        return self.png if (kind, dpi) == ("png", DPI) else encoded(self.figure, kind, dpi)

    def for_page(self) -> dict[str, Any]:
        """The image, with the cut of each panel and of each key of the legend, and the values under the pointer."""
        panels = [
            {"cut": self._cut(*cell.extents), "title": " ".join(ax.get_title("left").split())}
            | {"frame": self._cut(*ax.bbox.extents), "values": packed(ax)}
            for ax, cell in zip(self.figure.axes, self._cells)
        ]
        keys = []
        for text in (text for legend in self.figure.legends for text in legend.get_texts()):
            box, em = text.get_window_extent(), float(text.get_fontsize()) * DPI / 72
            cut = self._cut(box.x0 - 3 * em, box.y0 - 0.1 * em, box.x0 - 0.6 * em, box.y1 + 0.1 * em)
            keys.append({"cut": cut, "label": text.get_text()})
        image = b64encode(self._encoded("webp", lossless=True, method=1, quality=0)).decode()
        return {"image": image, "size": self._image.size, "panels": panels, "legend": keys}

    def _cut(self, left: float, bottom: float, right: float, top: float) -> list[int]:
        """x, y, width and height in the image, whose y runs down."""
        return [round(n) for n in (left, self._image.height - top, right - left, top - bottom)]

    def _encoded(self, kind: str, **options: Any) -> bytes:
        self._image.save(buffer := BytesIO(), kind, **options)
        return buffer.getvalue()
