"""What a notebook needs to be a chapter: its parameters, and a way to show and save figures and tables."""

import re
import textwrap
from base64 import b64encode
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .._tables import write_csv
from .._words import count, level, listed, percent, signed
from ..outcome import shown, wilson, with_interval
from ..plots.style import theme
from ..rules import Rules
from ..simulator import simulate_grid
from ..solver import grid
from .layout import NARROW, WIDE, dress, encoded, html_table, stack
from .._parameters import read

__all__ = ["Chapter", "by_rules", "count", "level", "listed", "percent", "say", "shown", "signed"]

PAGE_DPI = 150


def say(markdown: str) -> None:
    """Show prose that holds computed numbers."""
    text = textwrap.dedent(markdown).strip()
    display(Markdown(re.sub(r">(?=[0-9])", "&gt;", text)))  # >99.9% at the start of a line is no quotation


class Chapter:
    """Checks a notebook's parameters. Files are written only if `output_dir` is one of them."""

    def __init__(self, **parameters: Any) -> None:
        self.parameters = read(parameters)
        mpl.rcdefaults()
        mpl.rcParams.update(theme())

    def grid(self, rules: Rules, rows: int, columns: int, quantiles: tuple[float, ...]) -> pd.DataFrame:
        """A grid by the chosen method."""
        p = self.parameters
        if p.method == "exact":
            return grid(rows, columns, rules=rules, quantiles=quantiles)
        return simulate_grid(rows, columns, rules=rules, quantiles=quantiles, samples=p.samples, seed=p.seed)

    def label(self, rules: Rules | str, method: str | None = None) -> str:
        """A panel's title: its rules and its method."""
        p = self.parameters
        method = method or ("exact" if p.method == "exact" else f"simulated {p.samples:,}×")
        note = {"classic": " (real Risk)", "draws": " (not Risk)"}.get(str(rules), "")
        name = textwrap.fill(f"{rules} rules{note},".replace("+", "+ "), 38).replace("+ ", "+")
        return f"{name} {method}" if method == "exact" else f"{name}\n{method}"

    def chance(self, win: float) -> str:
        """A chance from `grid`, with its interval if it was simulated."""
        p = self.parameters
        return percent(win, against=0.5) if p.method == "exact" else with_interval(win, p.samples)

    def method_note(self) -> str:
        """A sentence on how far the values from `grid` can be trusted."""
        p = self.parameters
        if p.method == "exact":
            return "All values are exact."
        points = 100 * (wilson(0.5, p.samples, 0.95)[1] - 0.5)
        return (
            f"Each battle is simulated {count(p.samples, 'time')}, so the 95% interval of a chance reaches up to "
            f"{points:.2g} points to either side, and the outer quantiles are rough."
        )

    def panels(self, number: int, height: float = 4.2, **shared: Any) -> list[Axes]:
        """Axes side by side, for `figure`. They may `sharex` or `sharey`, and each keeps its own labels."""
        figure = Figure((WIDE if number > 1 else 7.0, height), layout="constrained")
        FigureCanvasAgg(figure)
        axes = list(figure.subplots(1, number, squeeze=False, **shared)[0])
        for ax in axes:
            ax.tick_params(labelleft=True)
        return axes

    def figure(
        self, axes: list[Axes], name: str, title: str, *, caption: str, alt: str, data: pd.DataFrame | str
    ) -> None:
        """Show a figure and save it. `data` is the table behind it, or the name of one that was saved."""
        p, figure = self.parameters, axes[0].figure
        assert isinstance(figure, Figure)
        if not isinstance(data, str):
            self.save(data, name)
        dress(figure, axes, title)
        png = encoded(figure, "png", PAGE_DPI)
        block = {"kind": "figure", "name": name, "alt": alt, "data": data if isinstance(data, str) else name}
        size = {"width": round(figure.get_figwidth() * 100), "height": round(figure.get_figheight() * 100)}
        if p.output_dir:
            block["file"] = f"figures/{name}.{p.figure_format}"
            same = (p.figure_format, p.dpi) == ("png", PAGE_DPI)
            self._path(block["file"]).write_bytes(png if same else encoded(figure, p.figure_format, p.dpi))
            stack(figure, axes)
            dress(figure, axes, title)
            block["phone"] = b64encode(encoded(figure, "webp", 170, pil_kwargs={"quality": 88})).decode()
            size["phone_height"] = round(figure.get_figheight() / NARROW * 1000)
        content = {"image/png": b64encode(png).decode(), "text/plain": f"<Figure {name}>"}
        _show(content, block | size, caption, {"image/png": {"width": size["width"], "alt": alt}})

    def table(
        self,
        data: pd.DataFrame,
        name: str,
        caption: str,
        formats: Mapping[str, Callable[[Any], str]] | None = None,
        layout: pd.DataFrame | None = None,
    ) -> None:
        """Show a table, with `formats` by column, and save it. `layout` is another form of it, for the reader."""
        self.save(data, name)
        html = html_table(data if layout is None else layout, formats or {})
        _show({"text/html": html, "text/plain": f"<Table {name}>"}, {"kind": "table", "name": name}, caption)

    def save(self, data: pd.DataFrame, name: str) -> None:
        """Write data/<name>.csv."""
        if self.parameters.output_dir:
            with self._path(f"data/{name}.csv").open("w", encoding="utf-8", newline="\n") as file:
                write_csv(data, file)

    def sheet(self, figure: Figure, name: str, caption: str) -> None:
        """Save a page to print, always as PDF, and offer it in the report."""
        block = {}
        if self.parameters.output_dir:
            block = {"kind": "download", "name": name, "file": f"figures/{name}.pdf"}
            self._path(block["file"]).write_bytes(encoded(figure, "pdf", PAGE_DPI))
        note = f"{caption}: `figures/{name}.pdf`, once the report is built."
        display(Markdown(note), metadata={"riskstats": block and block | {"caption": caption}})

    def _path(self, name: str) -> Path:
        path = Path(self.parameters.output_dir or "") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def by_rules(tables: Mapping[Rules, pd.DataFrame]) -> pd.DataFrame:
    """The panels' tables as one, after a `rules` column."""
    joined = pd.concat({str(rules): table for rules, table in tables.items()}, names=["rules"])
    return joined.reset_index(level=0).reset_index(drop=True)


def _show(content: dict[str, str], block: dict[str, Any], caption: str, metadata: Any = None) -> None:
    """The page builds a numbered figure from `block`. The caption is also text, which nbval compares."""
    caption = " ".join(caption.split())
    display(content, raw=True, metadata={"riskstats": block | {"caption": caption}, **(metadata or {})})
    display(Markdown(caption), metadata={"riskstats": {}})
