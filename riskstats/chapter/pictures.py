"""A figure is drawn once. The page shows cuts of that one image, so that a phone can stack its panels."""

import math
import textwrap
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from .values import packed

DPI = 150
INWARD = np.array([1, 1, -1, -1])  # from the left, bottom, right and top
OURS = "published"  # the label of a heading that publishing added
UNDATED: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def encoded(figure: Figure, kind: str, dpi: int = DPI) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi, metadata=UNDATED[kind])
    return buffer.getvalue()


def own_title(figure: Figure) -> str:
    """The figure's `suptitle`, if its author gave it one."""
    return "" if OURS in map(Text.get_label, figure.texts) else figure.get_suptitle()


class Picture:
    """A figure with a title above and one legend below, drawn. Only a row of panels is rearranged and cut apart."""

    def __init__(self, figure: Figure, title: str) -> None:
        self.figure = figure
        figure.set_dpi(DPI)
        canvas = FigureCanvasAgg(figure)
        if not own_title(figure):
            title = textwrap.fill(title, _letters(figure, per_inch=8.8))
            figure.suptitle(title, x=0.01, ha="left", weight="bold", label=OURS)
        heading = next(text for text in figure.texts if text.get_text() == title)
        heading.set(y=0.98, va="top")  # Jupyter enlarges a picture for one that stands higher, but a file does not
        _join_color_bars(figure)
        can_make_room = _is_row(figure) or figure.get_constrained_layout()
        self._legend = _join_legends(figure) if can_make_room else []
        if _is_row(figure) and (self._legend or not figure.legends):  # one of the author's may stand anywhere
            self._cells = _arrange(figure, heading)
            canvas.draw()
        else:
            canvas.draw()
            self._cells = [self._whole(heading)]
        self._image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        with ThreadPoolExecutor(1) as other_core:
            self._webp = other_core.submit(_compressed, self._image.copy(), "webp", lossless=True, method=1, quality=0)
            self.png = _compressed(self._image, "png", dpi=(DPI, DPI), compress_level=3)

    def file(self, kind: str, dpi: int) -> bytes:
        if kind == "png" and dpi == DPI:
            return self.png
        return encoded(self.figure, kind, dpi)

    def for_page(self) -> dict[str, Any]:
        """The image, with the cut of each panel and of each key of the legend, and the values under the pointer."""
        return {
            "image": b64encode(self._webp.result()).decode(),
            "size": self._image.size,
            "panels": [self._panel(ax, cell) for ax, cell in zip(self.figure.axes, self._cells)],
            "legend": [self._key(label) for label in self._legend],
        }

    def _whole(self, heading: Text) -> Bbox:
        """All of the drawn figure but the joined legend and the heading, unless a plot reaches up beside that."""
        bottom = self.figure.legends[0].get_window_extent().y1 if self._legend else 0
        plots_top = max(_outline(part).y1 for part in [*self.figure.axes, *self.figure.legends])
        top = max(heading.get_window_extent().y0, plots_top)
        width, height = self.figure.bbox.size
        return Bbox.from_extents(0, bottom, width, min(top, height))

    def _panel(self, ax: Axes, cell: Bbox) -> dict[str, Any]:
        title = " ".join(ax.get_title("left").split())
        return {"cut": self._cut(cell), "title": title, "frame": self._cut(ax.bbox), "values": packed(ax)}

    def _key(self, label: Text) -> dict[str, Any]:
        """A legend's sample of a line or a color stands just left of its label."""
        left, bottom, _, top = label.get_window_extent().extents
        em = float(label.get_fontsize()) * DPI / 72
        sample = Bbox.from_extents(left - 2.9 * em, bottom, left - 0.7 * em, top)
        return {"cut": self._cut(sample.padded(0.1 * em)), "label": label.get_text()}

    def _cut(self, box: Bbox) -> list[int]:
        """x, y, width and height in the image, whose y runs down."""
        y = self._image.height - box.y1
        return [round(number) for number in (box.x0, y, box.width, box.height)]


def _compressed(image: Image.Image, kind: str, **options: Any) -> bytes:
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def _letters(figure: Figure, per_inch: float) -> int:
    """How many letters fit across the figure, given how many fit in an inch when `font.size` is 10."""
    return int(figure.get_figwidth() * per_inch * 10 / rcParams["font.size"])


def _is_row(figure: Figure) -> bool:
    """Whether the figure holds just its title and the Axes of one `subplots(1, n)`."""
    places = [ax.get_subplotspec() for ax in figure.axes]
    row = [(1, len(places), column, column) for column in range(len(places))]
    return len(figure.texts) == 1 and [place and place.get_geometry() for place in places] == row


def _join_color_bars(figure: Figure) -> None:
    """Panels whose colors mean the same as the last one's share its color bar."""

    def meaning(bar: Colorbar) -> object:
        return bar.cmap, bar.norm.vmin, bar.norm.vmax, bar.ax.get_ylabel()

    bars = [image.colorbar for ax in figure.axes for image in ax.images if image.colorbar]
    for bar in bars[:-1]:
        if _is_row(figure) and meaning(bar) == meaning(bars[-1]):
            bar.remove()


def _join_legends(figure: Figure) -> list[Text]:
    """Put one legend below the panels in place of all others, and return its labels. One with a title stays."""
    legends = [*filter(None, map(Axes.get_legend, figure.axes)), *figure.legends]
    if any(legend.get_title().get_text() for legend in legends):
        return []
    labeled: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        labeled.update(zip(labels, handles))
    entries: dict[str, Any] = {}
    for legend in legends:
        for label, handle in zip(map(Text.get_text, legend.get_texts()), legend.legend_handles):
            entries[label] = labeled.get(label, handle)
        legend.remove()
    if not entries:
        return []
    widest = max(map(len, entries)) + 8  # letters, with the sample and the gap
    most_columns = max(1, _letters(figure, per_inch=13.5) // widest)
    rows = math.ceil(len(entries) / most_columns)
    columns = math.ceil(len(entries) / rows)
    return figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns).get_texts()


def _arrange(figure: Figure, heading: Text) -> list[Bbox]:
    """Give each panel a cell between the heading and the legend, and return the cells.

    This measures each panel once, in half the time of matplotlib's layout.
    """
    with rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)  # with "none" in its place, saving would still draw once to lay out
    for ax in figure.axes:
        if any(ax.get_shared_y_axes().joined(ax, other) for other in figure.axes if other is not ax):
            ax.tick_params(labelleft=True)  # on a phone it stands alone
    bottom = figure.legends[0].get_window_extent().y1 if figure.legends else 0
    top = heading.get_window_extent().y0
    ratios = np.array(figure.axes[0].get_gridspec().get_width_ratios())  # type: ignore[union-attr]

    def place(margins: Any) -> list[Bbox]:
        """`margins` has a row for each panel: the room to its left, below, to its right and above."""
        beside = margins[:, 0] + margins[:, 2]
        widths = beside + (figure.bbox.width - beside.sum()) * ratios / ratios.sum()
        edges = np.append(0, np.cumsum(widths))
        cells = [Bbox.from_extents(left, bottom, right, top) for left, right in pairwise(edges)]
        for ax, cell, own in zip(figure.axes, cells, margins):
            frame = Bbox.from_extents(*(cell.extents + own * INWARD))
            ax.set_position(frame.transformed(figure.transFigure.inverted()))
        return cells

    place(np.tile([0.6, 0.5, 0.3, 0.3], (len(ratios), 1)) * DPI)  # a guess, since the ticks depend on the size
    overhangs = np.array([np.subtract(ax.bbox.extents, _outline(ax).extents) * INWARD for ax in figure.axes])
    overhangs[:, 1::2] = overhangs[:, 1::2].max(axis=0)  # so that the panels stand level
    return place(overhangs + 0.07 * DPI)


def _outline(part: Any) -> Bbox:
    """A panel with its labels, or a legend."""
    return part.get_tightbbox() or part.bbox
