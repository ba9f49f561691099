"""A page to print and keep in the box."""

import math
import textwrap
from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plots import style


def sheet(table: pd.DataFrame, title: str, notes: Sequence[str]) -> Figure:
    """A table in two halves side by side, on a page that fits both A4 and US Letter."""
    figure = Figure((8.27, 11))
    figure.text(0.08, 0.93, title, size=22, weight="bold")
    paragraphs = "\n".join(textwrap.fill(note, 88) for note in notes)
    figure.text(0.08, 0.91, paragraphs, size=10.5, va="top", linespacing=1.5)
    half = math.ceil(len(table) / 2)
    for left, rows in [(0.08, table.iloc[:half]), (0.52, table.iloc[half:])]:
        ax = figure.add_axes((left, 0.06, 0.4, 0.74))
        ax.set_xlim(-0.9, len(table.columns) - 0.5)
        ax.set_ylim(half + 0.5, -0.5)
        _write(rows, ax)
    return figure


def _write(table: pd.DataFrame, ax: Axes) -> None:
    """The headings are row 0. The first column names the rows."""
    ax.set_axis_off()
    for row, cells in enumerate([table.columns, *table.to_numpy()]):
        if row % 2:
            ax.axhspan(row - 0.5, row + 0.5, color="#f0eeea", linewidth=0)
        for column, cell in enumerate(cells):
            text = ax.text(column, row, str(cell), ha="center", va="center")
            text.set(color=style.INK, size=12)
            if row == 0:
                text.set(weight="bold", size=10.5)
            if column == 0:
                text.set(weight="bold", color=style.DEFENDER, x=-0.2)
    ax.axhline(0.5, color=style.INK, linewidth=1)
