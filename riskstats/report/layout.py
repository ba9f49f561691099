"""How a chapter's figures and tables are laid out."""

import re
import textwrap
from collections.abc import Callable, Mapping
from html import escape
from io import BytesIO
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDE, NARROW = 8.8, 4.4  # inches: a figure on a page, and on a phone
UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def html_table(table: pd.DataFrame, formats: Mapping[str, Callable[[Any], str]]) -> str:
    def plain(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else str(value)

    columns = []
    for name, values in table.items():
        write = formats.get(str(name), plain)
        texts = ["" if pd.isna(value) else write(value) for value in values]
        numeric = all(len(text) < 24 and (not text or any(map(str.isdigit, text))) for text in texts)
        kind = "number" if numeric else "long" if max(map(len, texts), default=0) > 30 else "word"
        heading = re.sub(r"^[a-z]{2}", lambda start: start[0].title(), str(name).replace("_", " "))
        cells = [f'<td class="{kind}">{escape(text)}</td>' for text in texts]
        columns.append([f'<th scope="col" class="{kind}">{escape(heading)}</th>', *cells])
    head, *rows = (f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns))
    return f"<table>\n<thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"


def encoded(figure: Figure, kind: str, dpi: int, **options: Any) -> bytes:
    buffer = BytesIO()
    if kind in UNDATED:
        options["metadata"] = UNDATED[kind]
    figure.savefig(buffer, format=kind, dpi=dpi, **options)
    return buffer.getvalue()


def dress(figure: Figure, axes: list[Axes], title: str) -> None:
    """One title above the panels and one legend below them, each as wide as fits."""
    inches = figure.get_figwidth()
    figure.suptitle(textwrap.fill(title, int(inches * 8.4)), x=0.01, ha="left", fontweight="bold", fontsize=12.5)
    entries: dict[str, Any] = {}
    for ax in axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
        if legend := ax.get_legend():
            legend.remove()
    figure.legends.clear()
    if entries:
        fit = max(1, int(inches * 13 / (max(map(len, entries)) + 8)))
        rows = -(-len(entries) // fit)
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=-(-len(entries) // rows))


def stack(figure: Figure, axes: list[Axes]) -> None:
    """Put the panels one above the other, at the width of a phone."""
    panel = figure.get_figheight() - (1.1 if len(axes) > 1 else 0.7)
    figure.set_size_inches(NARROW, panel * len(axes) + 1.1)
    rows = figure.add_gridspec(len(axes), 1)
    for index, ax in enumerate(axes):
        ax.set_subplotspec(rows[index])
