"""Tidy tables: the frame of a grid, and CSV."""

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
    statistics = {name: values.ravel() for name, values in results.items()}
    return pd.DataFrame(armies | statistics, copy=False)


def write_csv(table: "pd.DataFrame", file: IO[str]) -> None:
    """Write CSV with 12 significant digits, which drops rounding noise and so gives the same bytes each time."""
    cells = table.apply(lambda column: column.map(_inert) if column.dtype.kind == "O" else column)
    cells.rename(columns=_inert).to_csv(file, index=False, float_format="%.12g", lineterminator="\n")


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = value.replace("\r\n", "\n").replace("\r", "\n")  # pandas would not quote a lone \r
    return f"'{text}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else text
