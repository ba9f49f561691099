"""A notebook as a chapter. What it shows carries a `riskstats` block in its metadata, from which the page is made."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..inputs.checks import quote
from ..outcome import wilson
from ..outputs.tables import write_csv
from ..outputs.words import count
from ..parameters import CHAPTER_PARAMETERS, Parameters, read
from ..plots.readouts import Formats
from ..plots.style import theme
from ..rules import Rules
from ..simulator import simulate_grid
from ..solver import grid
from . import pictures
from .sheet import sheet
from .tables import flat, html_table

WIDE = 8.8  # inches, for several panels
NARROW = 4.8  # for one, which a phone shows whole
TITLE_LETTERS = 44  # across a panel
TITLES = {"classic": "Classic Risk", "draws": "The study’s rules (not Risk)"}


def say(markdown: str) -> None:
    """Show Markdown that was computed, such as a list of orders or a formula."""
    text = textwrap.dedent(markdown).strip()
    _show({"text/markdown": re.sub(r">(?=[0-9])", "&gt;", text)}, text)  # >99.9% is no quotation


def by_rules(tables: Mapping[Any, pd.DataFrame], column: str = "rules") -> pd.DataFrame:
    """The panels' tables as one, with their keys in a first column."""
    keys = [str(key) if isinstance(key, Rules) else key for key in tables]
    joined = pd.concat(map(flat, tables.values()), keys=keys, names=[column])
    return joined.reset_index(level=0).reset_index(drop=True)


def panel_title(rules: Rules | str, method: str = "exact") -> str:
    """The rules, or any words, and the method, in lines that fit a panel."""
    name = f"{rules} rules" if isinstance(rules, Rules) else rules
    return _wrapped(f"{TITLES.get(str(rules), name)}, {method}")


def _wrapped(title: str) -> str:
    """A line may also end after a + of a rule text."""
    breakable = re.sub(r"(?<=\w)\+(?=\w)", "+ ", title)
    lines = [textwrap.fill(line, TITLE_LETTERS) for line in breakable.splitlines()]
    return re.sub(r"(?<=\w)\+ ", "+", "\n".join(lines))


class Chapter(Parameters):
    """A notebook's checked parameters, from `globals()` or by name. Files are written only with an `output_dir`."""

    def __init__(self, namespace: Mapping[str, Any] | None = None, /, **parameters: Any) -> None:
        declared = {name: value for name, value in (namespace or {}).items() if name in CHAPTER_PARAMETERS}
        super().__init__(**vars(read(declared | parameters)))
        plt.style.use(["default", theme()])

    def grid(self, rules: Rules | str, size: tuple[int, int] | None = None, *, median: bool = False) -> pd.DataFrame:
        """A grid by the chosen method, with the chosen quantiles and, if asked, the median too."""
        size = size or (self.max_attackers, self.max_defenders)
        quantiles = sorted({*self.quantiles, 0.5} if median else self.quantiles)
        if self.method == "exact":
            return grid(*size, rules=rules, quantiles=quantiles)
        return simulate_grid(*size, rules=rules, quantiles=quantiles, samples=self.samples, seed=self.seed)

    def label(self, rules: Rules | str, method: str | None = None) -> str:
        """A panel's title: its rules and its method."""
        if not method:
            method = "exact" if self.method == "exact" else f"simulated {self.samples:,}×"
        return panel_title(rules, method)

    @property
    def method_note(self) -> str:
        """A sentence on how far the values from `grid` can be trusted."""
        if self.method == "exact":
            return "All values are exact."
        points = 100 * (wilson(0.5, self.samples, 0.95)[1] - 0.5)
        return (
            f"Each battle is simulated {count(self.samples, 'time')}, so the 95% interval of a chance reaches up to "
            f"{points:.2g} points to either side, and the outer quantiles are rough."
        )

    def panels(self, *titles: str, height: float = 4.2, width: float | None = None, **shared: Any) -> list[Axes]:
        """Axes side by side, one for each title. They may `sharex` or `sharey`, and each keeps its own labels."""
        titles = titles or ("",)
        width = width or (WIDE if len(titles) > 1 else NARROW)
        figure = Figure((width, height), pictures.DPI, layout="constrained")
        (axes,) = figure.subplots(1, len(titles), squeeze=False, **shared)
        for ax, title in zip(axes, titles):
            ax.set_title(_wrapped(title))
        return list(axes)

    def rule_panels(self, method: str | None = None, **options: Any) -> dict[Rules, Axes]:
        """A titled panel for each of `rule_sets`."""
        titles = [self.label(rules, method) for rules in self.rule_sets]
        return dict(zip(self.rule_sets, self.panels(*titles, **options)))

    def figure(self, panels: Any, name: str, title: str, *, caption: str, alt: str, data: pd.DataFrame | str) -> None:
        """Show what is drawn on `panels`, and save it. `data` is its table, or the name of one that was saved."""
        axes = list(panels.values()) if isinstance(panels, Mapping) else np.ravel(panels)
        figure = axes[0].figure
        plt.close(figure)  # or pyplot would show it a second time
        title = pictures.own_title(figure) or title
        block: dict[str, Any] = {"kind": "figure", "name": name, "title": title, "alt": alt, "data": name}
        if isinstance(data, str):
            block["data"] = data
        else:
            self.save(data, name)
        picture = pictures.Picture(figure, title)
        if self.output_dir:
            block["file"] = f"figures/{name}.{self.figure_format}"
            block |= picture.for_page()
            file = picture.file(self.figure_format, self.dpi)
            self._path("figures", name, self.figure_format).write_bytes(file)
        plain = f"<Figure {name}: {title}>"
        looks = {"image/png": {"width": round(figure.get_figwidth() * 100), "alt": alt}}
        _show_captioned({"image/png": picture.png, "text/plain": plain}, plain, block, caption, looks)

    def table(
        self,
        data: pd.DataFrame,
        name: str,
        caption: str,
        formats: Formats | None = None,
        layout: pd.DataFrame | None = None,
    ) -> None:
        """Show a table, with `formats` by column, and save it. `layout` is another form of it, for the reader."""
        self.save(data, name)
        shown = flat(data if layout is None else layout)
        content = {"text/html": html_table(shown, formats or {}), "text/plain": f"<Table {name}>"}
        _show_captioned(content, shown, {"kind": "table", "name": name, "data": name}, caption)

    def save(self, data: pd.DataFrame, name: str) -> None:
        """Write data/<name>.csv."""
        if self.output_dir:
            with self._path("data", name, "csv").open("w", encoding="utf-8", newline="\n") as file:
                write_csv(flat(data), file)

    def sheet(self, table: pd.DataFrame, name: str, title: str, notes: Sequence[str], caption: str) -> None:
        """Save a table as a page to print, always as PDF, and offer it in the report."""
        block: dict[str, Any] = {}
        if self.output_dir:
            table = flat(table)
            pdf = pictures.encoded(sheet(table, title, notes), "pdf")
            self._path("figures", name, "pdf").write_bytes(pdf)
            block = {"kind": "sheet", "name": name, "file": f"figures/{name}.pdf", "title": title, "notes": notes}
            block |= {"caption": caption, "table": html_table(table, {})}
        note = f"{caption}: `figures/{name}.pdf`, once the report is built."
        _show({"text/markdown": note}, note, {"riskstats": block})

    def _path(self, folder: str, name: str, suffix: str) -> Path:
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise ValueError(f"name must be up to 100 letters, digits, _, . and -, not {quote(name)}")
        path = Path(self.output_dir or "", folder, f"{name}.{suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _show(content: dict[str, Any], plain: object, metadata: Any = None) -> None:
    """Rich content in Jupyter, and `plain` in a script."""
    if get_ipython():
        display(content, raw=True, metadata=metadata)
    else:
        print(plain)


def _show_captioned(content: Any, plain: object, block: dict[str, Any], caption: str, looks: Any = None) -> None:
    """The page builds a numbered figure from `block`. The caption is also text, which nbval compares."""
    caption = " ".join(caption.split())
    _show(content, plain, {"riskstats": block | {"caption": caption}, **(looks or {})})
    _show({"text/markdown": caption}, caption, {"riskstats": {}})
