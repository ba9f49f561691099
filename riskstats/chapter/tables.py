"""An author's table, as plain columns and as HTML."""

import re
from collections.abc import Callable
from html import escape
from numbers import Integral
from typing import Any

import pandas as pd

from ..plots.readouts import Formats

FITS = {"narrow": 39, "medium": 49}  # characters across a small and a usual phone; a wider table's rows become cards
GAP = 1.2  # characters between columns
BOLD = 1.1  # how much wider a heading's letters are
LONG_WIDTH = 20  # characters that a column of sentences needs


def flat(data: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """The table with its index as its first columns, unless that only numbers the rows, and one row of headings."""
    table = pd.DataFrame(data)
    if table.columns.nlevels > 1:
        names = [" ".join(map(str, levels)).strip() for levels in table.columns]
        table = table.set_axis(names, axis="columns")
    is_numbered = table.index.names == [None] and (table.index.dtype.kind in "iu" or table.empty)
    only_numbers_rows = is_numbered and isinstance(data, pd.DataFrame)  # a Series may be the counts of its numbers
    return table if only_numbers_rows or _repeats_index(table) else table.reset_index(allow_duplicates=True)


def _repeats_index(table: pd.DataFrame) -> bool:
    """Whether each level of the index is a column too. A shared name is not enough: that column may be a count."""
    levels = (table.index.get_level_values(level) for level in range(table.index.nlevels))
    return all(level.name in table and level.equals(pd.Index(table[level.name])) for level in levels)


def html_table(table: pd.DataFrame, formats: Formats) -> str:
    header = ""
    rows = [""] * len(table)
    width = 0.0
    for name, values in table.items():
        heading = re.sub(r"^[a-z]{2}", lambda start: start[0].title(), str(name).replace("_", " "))
        texts = _texts(values, formats.get(str(name), _plain))
        kind = _kind(texts)
        width += GAP + _least_width(heading, texts, kind)
        header += f'<th scope="col" class="{kind}">{escape(heading)}</th>'
        for row, text in enumerate(texts):
            rows[row] += f'<td class="{kind}" data-label="{escape(heading)}">{escape(text)}</td>'
    fit = next((name for name, most in FITS.items() if width <= most), "wide")
    body = "".join(f"<tr>{cells}</tr>\n" for cells in rows)
    return f'<table class="{fit}">\n<thead><tr>{header}</tr>\n</thead><tbody>{body}</tbody></table>'


def _texts(values: "pd.Series[Any]", write: Callable[[Any], str]) -> list[str]:
    return ["" if is_missing else str(write(value)) for value, is_missing in zip(values, values.isna())]


def _plain(value: object) -> str:
    """Numbers to four digits, or to the unit and with commas from five on, and dates without a midnight."""
    if isinstance(value, Integral) and abs(int(value)) >= 10_000:
        return f"{value:,}"
    if isinstance(value, float):
        return _plain(round(value)) if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _kind(texts: list[str]) -> str:
    """How the page lays a column out."""
    longest = max(map(len, texts), default=0)
    if longest < 24 and all(re.search(r"\d", text) for text in texts if text):
        return "number"
    return "long" if longest > 30 else "word"


def _least_width(heading: str, texts: list[str], kind: str) -> float:
    """The characters that a column needs, if all but its numbers may break between words."""
    unbroken = texts if kind == "number" else " ".join(texts).split()
    widths = [BOLD * len(word) for word in heading.split()] + [len(word) for word in unbroken]
    longest = max(widths, default=0)
    return max(longest, LONG_WIDTH) if kind == "long" else longest
