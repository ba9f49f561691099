"""An executed notebook as its part of the page: a list of blocks. Only its tags decide how a cell is shown."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from itertools import groupby
from textwrap import dedent
from typing import Any, NotRequired, TypedDict

from nbformat import from_dict

from ...parameters import CHAPTER_GROUPS
from ...rules import Rules, as_rules
from ..notebooks import Notebook, tags
from .code import highlighted
from .outputs import Block, block_of
from .typeset import Typesetter

PLACEHOLDERS = {"calculator", "live-map", "study-figures"}  # tags of cells that the page replaces
LEFT_OUT = {"parameters", "notebook-only", "exercise"}
MARKDOWN = "text/markdown"


class Part(TypedDict):
    name: str
    group: str
    blocks: list[Block]
    headings: list[dict[str, Any]]  # the title first
    code: str  # all that the page shows, for print
    warnings: list[str]
    links: NotRequired[dict[str, str]]  # for each place that it links to, the notebook in which that is, if known
    saved: NotRequired[list[str]]  # tables that the page offers even if no block shows them


def part_of(notebook: Notebook, cells: list[Any], given: Mapping[str, Any]) -> Part:
    """`cells` are the notebook's with their outputs, and `given` the parameters that they ran with."""
    is_classic = as_rules(given.get("rules", "classic")) == Rules()
    left_out = LEFT_OUT if is_classic else {*LEFT_OUT, "classic"}
    on_page = [_Cell(cell, index) for index, cell in enumerate(cells) if _has_content(cell)]
    on_page = [cell for cell in on_page if not cell.tags & left_out]
    writer = _Writer(notebook)
    blocks: list[Block] = []
    for passage in _passages(on_page):
        blocks += writer.fold(passage) if passage[0].is_folded else writer.passage(passage)
    typesetter = writer.typesetter
    title = typesetter.title or escape(notebook.name)
    return Part(
        name=notebook.name,
        group=CHAPTER_GROUPS.get(notebook.name, "") if notebook.ours else "Added chapters",
        blocks=[{"kind": "html", "html": f'<h2 id="{typesetter.anchor}">{title}</h2>'}, *blocks],
        headings=[{"level": 1, "anchor": typesetter.anchor, "html": title}, *typesetter.headings],
        code="\n\n".join(cell.source for cell in on_page if cell.shows_code),
        warnings=writer.warnings,
        links=typesetter.links,
    )


def _has_content(cell: Any) -> bool:
    return bool(PLACEHOLDERS & tags(cell) or (cell.cell_type != "raw" and cell.source.strip()))


class _Cell:
    """What the page needs to know of a cell. A Markdown cell has its text as its one output."""

    def __init__(self, cell: Any, index: int) -> None:
        is_code = cell.cell_type == "code"
        text = from_dict({"output_type": "display_data", "data": {MARKDOWN: cell.source}, "metadata": {}})
        self.index = index
        self.source = cell.source
        self.tags = tags(cell)
        self.outputs = cell.outputs if is_code else [text]
        self.is_folded = "detail" in self.tags
        self.shows_code = is_code and not self.tags & {"hide-code", *PLACEHOLDERS}
        first_output = self.outputs[0].get("data", {}) if self.outputs else {}
        self.opening = first_output.get(MARKDOWN, "").lstrip()  # the prose that it begins with, if any


def _passages(cells: list[_Cell]) -> list[list[_Cell]]:
    """The cells in runs, each of which is one fold or is not folded."""
    passages: list[list[_Cell]] = []
    was_folded = None
    for cell in cells:
        if cell.is_folded != was_folded or (cell.is_folded and cell.opening.startswith("### ")):
            passages.append([])
        passages[-1].append(cell)
        was_folded = cell.is_folded
    return passages


class _Writer:
    """Turns one notebook's cells into blocks, from the first to the last."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.typesetter = Typesetter(notebook)
        self.warnings: list[str] = []

    def fold(self, cells: list[_Cell]) -> list[Block]:
        """The cells, folded under the first one's first line of prose, or else of code."""
        first = cells[0]
        line, _, rest = (first.opening or first.source).partition("\n")
        if first.opening:
            first.outputs[0].data[MARKDOWN] = dedent(rest)
        with self._naming(first):
            summary = self.typesetter.phrase(line.lstrip("# "))
        anchor = self.typesetter.new_anchor(summary) if line.startswith("#") else ""
        opening = {"kind": "fold", "summary": summary, "anchor": anchor}  # the template opens <details> for it
        inside = [block | {"is_folded": True} for block in self.passage(cells)]
        return [opening, *inside, {"kind": "html", "html": "</details>"}]

    def passage(self, cells: list[_Cell]) -> list[Block]:
        """Code with nothing shown between shares one fold."""
        blocks = [block for cell in cells for block in self._blocks(cell)]
        joined: list[Block] = []
        for is_code, run in groupby(blocks, lambda block: block["kind"] == "cell"):
            neighbors = list(run)
            joined += [{"kind": "code", "cells": neighbors}] if is_code else neighbors
        return joined

    def _blocks(self, cell: _Cell) -> list[Block]:
        if cell.tags & PLACEHOLDERS:
            return [{"kind": min(cell.tags & PLACEHOLDERS)}]
        with self._naming(cell):
            shown = [block for output in cell.outputs if (block := block_of(output, self.typesetter))]
        if not cell.shows_code:
            return shown
        html = highlighted(cell.source)
        if "example" in cell.tags:
            return [{"kind": "example", "html": html}, *shown]
        folded = [block for block in shown if "fold-output" in cell.tags and "name" not in block]
        return [*(block for block in shown if block not in folded), {"kind": "cell", "html": html, "outputs": folded}]

    @contextmanager
    def _naming(self, cell: _Cell) -> Iterator[None]:
        """Name the cell in each warning, and in any error, such as a missing picture."""
        self.typesetter.attachments = self.notebook.cells[cell.index].get("attachments", {})
        try:
            yield
        except Exception as error:
            raise self.notebook.failure(cell.index, str(error) or type(error).__name__) from None
        for problem in dict.fromkeys(self.typesetter.warnings):
            self.warnings.append(self.notebook.warning(cell.index, problem))
        self.typesetter.warnings.clear()
