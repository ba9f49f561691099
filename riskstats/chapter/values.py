"""A plot's readout, packed for the page: where its points lie in the image, and the text of each.

Texts are written here, so the page's script formats no number. Each column is a list of its different texts and,
for each point, a step through that list. Smooth maps have small steps, which compress to little.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..plots.readouts import READOUTS, Readout
from ..solver.backward import Ints

MOST_BYTES = 200_000  # beyond this, as in a huge and noisy simulation, only every second or third point is kept
MOST_TEXTS = 5_000  # beyond this, values that agree to three decimals share a text
MISSING = -1  # in place of an index, as in pandas


def packed(ax: Axes) -> str:
    """Deflated JSON in base64, or nothing if the plot has no readout."""
    if ax not in READOUTS:
        return ""
    stride = 1
    while True:
        text = json.dumps(_points(ax, READOUTS[ax], stride), separators=(",", ":"))
        deflated = zlib.compress(text.encode(), 5)
        if len(deflated) <= MOST_BYTES:
            return b64encode(deflated).decode()
        stride += 1


def _points(ax: Axes, readout: Readout, stride: int) -> dict[str, Any]:
    ticks, rows = _lattice(readout, stride)
    columns = {}
    for _, name, _, _ in Formatter().parse(readout.text):
        if not name:
            continue
        write = readout.formats.get(name, "{:,}".format)
        if name in readout.at:
            axis = readout.at.index(name)
            texts = [write(value) for value in ticks[axis].tolist()]
            columns[name] = {"axis": axis, "texts": texts}
        else:
            texts, codes = _texts(readout.table[name].iloc[rows], write)
            codes[rows == MISSING] = MISSING
            columns[name] = {"texts": texts, "steps": _steps(codes)}
    places = [_steps(_places(ax, axis, values)) for axis, values in enumerate(ticks)]
    return {"text": readout.text, "note": readout.note, "places": places, "columns": columns}


def _lattice(readout: Readout, stride: int) -> tuple[list[Any], Ints]:
    """The values along each axis of the plot, and the table's row for each of their combinations."""
    indexes, ticks = zip(*(pd.factorize(readout.table[name], sort=True) for name in readout.at))
    rows = np.full([len(values) for values in ticks], MISSING)
    rows[indexes] = np.arange(len(readout.table))
    kept = slice(None, None, stride)
    rows = rows[kept] if rows.ndim == 1 else rows[kept, kept]
    return [values[kept] for values in ticks], rows.ravel()


def _places(ax: Axes, axis: int, values: Any) -> Ints:
    """Where values lie across (axis 0) or down (axis 1) the image, in hundredths of a pixel."""
    across, up = ax.transData.transform(np.column_stack([values, values])).T
    pixels = across if axis == 0 else ax.figure.bbox.height - up
    return np.rint(100 * pixels).astype(int)


def _texts(values: "pd.Series[Any]", write: Callable[[Any], str]) -> tuple[list[str], Ints]:
    """The different texts of these values, and the index of each value's."""
    if values.dtype.kind == "f" and values.nunique() > MOST_TEXTS:
        halves = 2_000 * values  # no text changes between two of these, and one that is hit exactly stays apart
        gaps = np.floor(halves) + np.ceil(halves)
        values = values.groupby(gaps).transform("min")
    codes, different = pd.factorize(values, sort=True)
    written = [write(value) for value in different.tolist()]
    text_codes, texts = pd.factorize(np.array(written, object))
    return texts.tolist(), np.append(text_codes, MISSING)[codes]  # a missing code reads the last


def _steps(numbers: Ints) -> list[int]:
    return np.diff(numbers, prepend=0).tolist()
