"""A figure is drawn once. The page shows cuts of that one image, so that a phone can stack its panels."""

import textwrap
from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO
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


class Picture:
    """A figure with one title above its panels and one legend below them, drawn."""

    def __init__(self, figure: Figure, title: str) -> None:
        self.figure, inches = figure, figure.get_figwidth()
        figure.suptitle(textwrap.fill(title, int(inches * 8.8)), x=0.01, ha="left", fontweight="bold", fontsize=12)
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
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        self._image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        self.png = self._encoded("png", dpi=(DPI, DPI))

    def file(self, kind: str, dpi: int) -> bytes:
        return self.png if (kind, dpi) == ("png", DPI) else encoded(self.figure, kind, dpi)

    def for_page(self) -> dict[str, Any]:
        """The image, with the cut of each panel and of each key of the legend, and the values under the pointer."""
        boxes = [ax.get_tightbbox().padded(4) for ax in self.figure.axes]  # type: ignore[union-attr]
        row = Bbox.union(boxes)
        panels = [
            {"cut": self._cut(box.x0, row.y0, box.x1, row.y1), "title": " ".join(ax.get_title("left").split())}
            | {"frame": self._cut(*ax.bbox.extents), "values": packed(ax)}
            for ax, box in zip(self.figure.axes, boxes)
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
