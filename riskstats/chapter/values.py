"""A plot's readout, packed for the page: where its points lie in the image, and the text of each.

Texts are written here, so the page's script formats no number. Each column is a list of its different texts and,
for each point, a step through that list. Smooth maps have small steps, which compress to little.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from itertools import count
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..plots.readouts import READOUTS, Readout

MOST_BYTES = 200_000  # beyond this, as in a huge and noisy simulation, only every second or third point is kept
MOST_TEXTS = 5_000  # beyond this, values that agree to three decimals share a text


def packed(ax: Axes) -> str:
    """Deflated JSON in base64, or nothing if the plot has no readout."""
    if ax not in READOUTS:
        return ""
    attempts = (json.dumps(_points(ax, READOUTS[ax], step), separators=(",", ":")) for step in count(1))
    data = (zlib.compress(text.encode(), 5) for text in attempts)
    return b64encode(next(each for each in data if len(each) <= MOST_BYTES)).decode()


def _points(ax: Axes, readout: Readout, step: int) -> dict[str, Any]:
    indices, ticks = zip(*(pd.factorize(readout.table[name], sort=True) for name in readout.at))
    rows = np.full([len(each) for each in ticks], -1)  # the table's row at each point, if it has one
    rows[indices] = np.arange(len(readout.table))
    rows, ticks = rows[(slice(None, None, step),) * rows.ndim], tuple(each[::step] for each in ticks)
    columns = {}
    for name in filter(None, (field for _, field, _, _ in Formatter().parse(readout.text))):
        write = readout.formats.get(name, "{:,}".format)
        if name in readout.at:
            axis = readout.at.index(name)
            columns[name] = {"axis": axis, "texts": [write(value) for value in ticks[axis].tolist()]}
        else:
            texts, codes = _texts(readout.table[name].to_numpy()[rows.ravel()], write)
            columns[name] = {"texts": texts, "steps": _steps(np.where(rows.ravel() < 0, -1, codes))}
    height, places = ax.figure.bbox.height, []
    for axis, values in enumerate(ticks):  # in hundredths of a pixel
        pixels = ax.transData.transform(np.column_stack([values, values]))[:, axis]
        places.append(_steps(np.rint(100 * (height - pixels if axis else pixels)).astype(int)))
    return {"text": readout.text, "note": readout.note, "places": places, "columns": columns}


def _texts(values: NDArray[Any], write: Callable[[Any], str]) -> tuple[list[str], NDArray[np.int64]]:
    """The different texts of these values, and the index of each value's."""
    codes, different = pd.factorize(values, sort=True)
    if len(different) > MOST_TEXTS and values.dtype.kind == "f":
        halves = 2_000 * different  # no text changes between two of these, and one that is hit exactly stays apart
        _, first, group = np.unique(np.floor(halves) + np.ceil(halves), return_index=True, return_inverse=True)
        codes, different = np.where(codes < 0, -1, group[codes]), different[first]
    same, texts = pd.factorize(np.array([write(value) for value in different.tolist()], object))
    return texts.tolist(), np.append(same, -1)[codes]


def _steps(numbers: NDArray[np.int64]) -> list[int]:
    return np.diff(numbers, prepend=0).tolist()
