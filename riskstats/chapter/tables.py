"""A table as HTML."""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import pandas as pd

FITS = {"narrow": 41, "medium": 49}  # characters across a small and a usual phone; a wider table's rows become cards


def html_table(table: pd.DataFrame, formats: Mapping[str, Callable[[Any], str]]) -> str:
    columns, width = [], 0.0
    for name, values in table.items():
        write = formats.get(str(name), _plain)
        texts = ["" if pd.isna(value) else write(value) for value in values]
        numeric = all(len(text) < 24 and (not text or any(map(str.isdigit, text))) for text in texts)
        kind = "number" if numeric else "long" if max(map(len, texts), default=0) > 30 else "word"
        heading = re.sub(r"^[a-z]{2}", lambda start: start[0].title(), str(name).replace("_", " "))
        unbroken = texts if numeric else " ".join(texts).split()
        width += 1.2 + max(map(len, [*heading.split(), *unbroken, " " * 20 * (kind == "long")]))
        cells = [f'<td class="{kind}" data-label="{escape(heading)}">{escape(text)}</td>' for text in texts]
        columns.append([f'<th scope="col" class="{kind}">{escape(heading)}</th>', *cells])
    head, *rows = (f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns))
    fit = next((name for name, most in FITS.items() if width <= most), "wide")
    return f'<table class="{fit}">\n<thead>{head}</thead><tbody>{"".join(rows)}</tbody></table>'


def _plain(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.4g}" if isinstance(value, float) else str(value)
