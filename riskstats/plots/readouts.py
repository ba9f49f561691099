"""The values behind a plot, which the report shows under the pointer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import pandas as pd
from matplotlib.axes import Axes

from ..outputs.words import COUNTING

COUNT = COUNTING.capitalize()
Formats = Mapping[str, Callable[[Any], str]]


class Readout(NamedTuple):
    table: pd.DataFrame
    at: tuple[str, ...]
    text: str
    note: str
    formats: Formats


READOUTS: WeakKeyDictionary[Axes, Readout] = WeakKeyDictionary()


def readout(
    ax: Axes, table: pd.DataFrame, at: str | tuple[str, str], text: str, /, note: str = COUNT, **formats: Any
) -> None:
    """Say what the report shows when a reader points at this plot.

    `at` is the column of `table` that runs across the plot, or the two that run across and up. `text` names columns
    in braces, as in "{attackers} v {defenders}: {win}", and `formats` has a function for any that is not a count.
    `note` is small print.
    """
    columns = (at,) if isinstance(at, str) else at
    READOUTS[ax] = Readout(table, columns, text, note, formats)
