"""Tidy tables: the frame of a grid, and CSV."""

from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

STATISTICS = ("win", "loss", "survival", "mean", "std")  # a grid's columns, before its quantiles


def grid_frame(rows: int, columns: int, results: dict[str, NDArray[Any]]) -> "pd.DataFrame":
    """The tidy form of results that are ordered by attackers and then defenders."""
    import pandas as pd

    armies = {
        "attackers": np.repeat(np.arange(1, rows + 1), columns),
        "defenders": np.tile(np.arange(1, columns + 1), rows),
    }
    return pd.DataFrame(armies | {name: values.ravel() for name, values in results.items()}, copy=False)


def write_csv(table: "pd.DataFrame", file: IO[str]) -> None:
    """Write CSV with 12 significant digits, which drops rounding noise and so gives the same bytes each time.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. This is much quicker than
    pandas' writer with a float format, which matters for a grid of a million battles.
    """

    def text(value: object) -> str:
        cell = "" if value is None or value != value else f"{value:.12g}" if isinstance(value, float) else str(value)
        if isinstance(value, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")):
            cell = "'" + cell
        return '"' + cell.replace('"', '""') + '"' if any(mark in cell for mark in ',"\r\n') else cell

    file.write(",".join(map(text, table.columns)) + "\n")
    for start in range(0, len(table), 50_000):
        formats, columns = [], []
        for _, column in table.iloc[start : start + 50_000].items():
            if column.dtype.kind in "if" and not column.hasnans:
                formats.append("%d" if column.dtype.kind == "i" else "%.12g")
                columns.append(column.tolist())
            else:
                formats.append("%s")
                columns.append(list(map(lru_cache(typed=True)(text), column.tolist())))
        file.write("".join(map((",".join(formats) + "\n").__mod__, zip(*columns))))
