"""Tidy tables: the frame of a grid, and CSV."""

from functools import cache
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

STATISTICS = ("win", "loss", "survival", "mean", "std")  # a grid's columns, before its quantiles
CHUNK = 50_000  # rows that are turned into text at a time


def grid_frame(rows: int, columns: int, results: dict[str, NDArray[Any]]) -> "pd.DataFrame":
    """The tidy form of results that are ordered by attackers and then defenders."""
    import pandas as pd

    armies = {
        "attackers": np.repeat(np.arange(1, rows + 1), columns),
        "defenders": np.tile(np.arange(1, columns + 1), rows),
    }
    statistics = {name: values.ravel() for name, values in results.items()}
    return pd.DataFrame(armies | statistics, copy=False)


def write_csv(table: "pd.DataFrame", file: IO[str]) -> None:
    """Write CSV with 12 significant digits, which drops rounding noise and so gives the same bytes each time.

    This is much quicker than pandas' writer with a float format, which matters for a grid of a million battles.
    """
    file.write(",".join(map(_field, table.columns)) + "\n")
    for start in range(0, len(table), CHUNK):
        chunk = table.iloc[start : start + CHUNK]
        formats, columns = zip(*(_for_csv(column) for _, column in chunk.items()))
        line = ",".join(formats) + "\n"
        file.write("".join(line % row for row in zip(*columns)))


def _for_csv(column: "pd.Series[Any]") -> tuple[str, list[Any]]:
    """A % format, and the column's values for it."""
    from pandas.api.types import is_string_dtype

    if column.dtype.kind in "if" and not column.hasnans:
        return "%d" if column.dtype.kind == "i" else "%.12g", column.tolist()
    write = cache(_field) if is_string_dtype(column) else _field
    missing = column.isna().tolist()
    return "%s", ["" if is_missing else write(value) for value, is_missing in zip(column.tolist(), missing)]


def _field(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = f"{value:.12g}" if isinstance(value, float) else str(value)
    if isinstance(value, str) and text.startswith(("=", "+", "-", "@", "\t", "\r")):
        text = "'" + text
    if any(mark in text for mark in ',"\r\n'):
        text = '"' + text.replace('"', '""') + '"'
    return text
