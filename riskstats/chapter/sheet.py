"""A page to print and keep in the box."""

import textwrap
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from ..plots import style


def sheet(table: pd.DataFrame, title: str, notes: Sequence[str]) -> Figure:
    """A table in two halves side by side, on a page that fits both A4 and US Letter."""
    figure = Figure((8.27, 11))
    figure.text(0.08, 0.93, title, size=22, weight="bold")
    figure.text(0.08, 0.91, "\n".join(textwrap.fill(note, 88) for note in notes), size=10.5, va="top", linespacing=1.5)
    half = -(-len(table) // 2)
    for left, part in ((0.08, table.iloc[:half]), (0.52, table.iloc[half:])):
        ax = figure.add_axes((left, 0.06, 0.4, 0.74))
        ax.set_axis_off()
        ax.set(xlim=(-0.9, part.shape[1] - 0.5), ylim=(half + 0.5, -0.5))
        for row, cells in enumerate([part.columns, *part.to_numpy()]):
            if row % 2:
                ax.axhspan(row - 0.5, row + 0.5, color="#f0eeea", linewidth=0)
            for column, cell in enumerate(cells):
                color, weight = (
                    style.INK if column else style.DEFENDER,
                    "normal" if row and column else "bold",
                )
                x, size = column or -0.2, 12 if row else 10.5
                ax.text(x, row, str(cell), ha="center", va="center", color=color, weight=weight, size=size)
        ax.axhline(0.5, color=style.INK, linewidth=1)
    return figure
