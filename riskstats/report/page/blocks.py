"""An executed notebook as its part of the page: a list of blocks, in plain data that the store can keep.

A code cell and the publishing cells right after it make one *result*: what they show, and the first one's code.
A cell that publishes a figure belongs to the one that showed it, whatever stands between them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from textwrap import dedent
from typing import Any, NotRequired, TypedDict

from nbformat import from_dict

from ...parameters import CHAPTER_GROUPS, read
from ..notebooks import Notebook, is_collapsed, tags
from .code import highlighted, preamble
from .outputs import Block, block_of
from .typeset import Typesetter

PLACEHOLDERS = {"calculator", "live-map", "study-figures"}  # tags of cells that the page replaces
LEFT_OUT = {"parameters", "notebook-only"}
MARKDOWN = "text/markdown"


class Part(TypedDict):
    name: str
    group: str
    blocks: list[Block]
    headings: list[dict[str, Any]]  # the title first
    glyphs: dict[str, str]
    code: str  # all that the page shows, for print
    warnings: list[str]
    links: NotRequired[dict[str, str]]  # for each place that it links to, the notebook in which that is, if known
    saved: NotRequired[list[str]]  # tables that the page offers even if no block shows them


def part_of(notebook: Notebook, cells: list[Any], given: Mapping[str, Any]) -> Part:
    """`cells` are the notebook's with their outputs, and `given` the parameters that they ran with."""
    values = dict(given)
    if "compare" in given and any("notebook-only" in tags(cell) for cell in cells):
        values["rule_sets"] = [str(rules) for rules in read(given).rule_sets]
    writer = _Writer(notebook, values)
    on_page = [_Cell(cell, index) for index, cell in enumerate(cells) if _is_on_page(cell)]
    blocks: list[Block] = []
    for passage in _passages(_results(on_page)):
        first_cell = passage[0][0]
        blocks += writer.fold(passage) if first_cell.is_folded else writer.passage(passage)
    typesetter = writer.typesetter
    title = typesetter.title or escape(notebook.name)
    return Part(
        name=notebook.name,
        group=CHAPTER_GROUPS.get(notebook.name, "") if notebook.ours else "Added chapters",
        blocks=[{"kind": "html", "html": f'<h2 id="{typesetter.anchor}">{title}</h2>'}, *blocks],
        headings=[{"level": 1, "anchor": typesetter.anchor, "html": title}, *typesetter.headings],
        glyphs=typesetter.formulas.glyphs,
        code="\n\n".join(cell.source for cell in on_page if cell.shows_code),
        warnings=writer.warnings,
        links=typesetter.links,
    )


def _is_on_page(cell: Any) -> bool:
    if PLACEHOLDERS & tags(cell):
        return True
    return cell.cell_type != "raw" and bool(cell.source.strip()) and not LEFT_OUT & tags(cell)


class _Cell:
    """What the page needs to know of a cell. A Markdown cell has its text as its one output."""

    def __init__(self, cell: Any, index: int) -> None:
        is_code = cell.cell_type == "code"
        text = from_dict({"output_type": "display_data", "data": {MARKDOWN: cell.source}, "metadata": {}})
        hides_code = is_collapsed(cell) or tags(cell) & {"hide-code", *PLACEHOLDERS}
        self.index = index
        self.source = cell.source
        self.tags = tags(cell)
        self.outputs = cell.outputs if is_code else [text]
        self.is_folded = "detail" in self.tags
        self.is_publishing = is_code and is_collapsed(cell)
        self.shows_code = is_code and not hides_code
        notes = [output.get("metadata", {}) for output in self.outputs]
        self.drawn = {note["published_as"] for note in notes if "published_as" in note}  # names of figures
        self.published = {note["riskstats"].get("name") for note in notes if "riskstats" in note}


_Result = list[_Cell]  # a cell, and the publishing cells that belong to it


def _first_prose(cells: list[_Cell]) -> dict[str, str] | None:
    """The data of these cells' first Markdown, whether written or computed. Captions do not count."""
    for cell in cells:
        for output in cell.outputs:
            is_caption = "riskstats" in output.get("metadata", {})
            if MARKDOWN in output.get("data", {}) and not is_caption:
                return output.data
    return None


def _opens_fold(cells: list[_Cell]) -> bool:
    prose = _first_prose(cells)
    return cells[0].is_folded and prose is not None and prose[MARKDOWN].lstrip().startswith("### ")


def _results(cells: list[_Cell]) -> list[_Result]:
    results: list[_Result] = []
    current: _Result = []
    for cell in cells:
        drawers = [result for result in results if result[0].drawn & cell.published]
        if cell.is_publishing and drawers:
            current = drawers[0]
        elif len(results) > 1 and all(map(_awaits_publishing, results[-2:])):
            current = []  # it could belong to either
        if not current or not _belongs_to(current, cell):
            current = []
            results.append(current)
        current.append(cell)
    return results


def _awaits_publishing(result: _Result) -> bool:
    return len(result) == 1 and result[0].shows_code and bool(result[0].outputs)


def _belongs_to(result: _Result, cell: _Cell) -> bool:
    first, *publishing = result
    if publishing and _opens_fold([cell]):
        return False
    return cell.is_publishing and first.shows_code and cell.is_folded == first.is_folded


def _passages(results: list[_Result]) -> list[list[_Result]]:
    """The results in runs, each of which is one fold or is not folded."""
    passages: list[list[_Result]] = []
    was_folded = None
    for result in results:
        if result[0].is_folded != was_folded or _opens_fold(result):
            passages.append([])
        passages[-1].append(result)
        was_folded = result[0].is_folded
    return passages


class _Writer:
    """Turns one notebook's cells into blocks, from the first to the last."""

    def __init__(self, notebook: Notebook, values: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.values = values
        self.typesetter = Typesetter(notebook)
        self.setups: list[tuple[int, str]] = []  # each with the number of its section, which is 0 before the first
        self.warnings: list[str] = []

    def fold(self, results: list[_Result]) -> list[Block]:
        """The results, folded under the first one's first line of prose, or else of code."""
        first_cell = results[0][0]
        line = first_cell.source.partition("\n")[0]
        prose = _first_prose(results[0])
        if prose is not None:
            line, _, rest = prose[MARKDOWN].lstrip().partition("\n")
            prose[MARKDOWN] = dedent(rest)
        with self._naming(first_cell):
            summary = self.typesetter.phrase(line.lstrip("# "))
        anchor = self.typesetter.new_anchor(summary) if line.startswith("#") else ""
        opening = {"kind": "fold", "summary": summary, "anchor": anchor}  # the template opens <details> for it
        return [opening, *self.passage(results), {"kind": "html", "html": "</details>"}]

    def passage(self, results: list[_Result]) -> list[Block]:
        blocks = []
        for cell, *publishing in results:
            blocks += self._result(cell, publishing) if cell.shows_code else self._outputs(cell)
        return blocks

    def _result(self, cell: _Cell, publishing: list[_Cell]) -> list[Block]:
        code = self._code(cell)
        shown = self._outputs(cell)
        published = [block for each in publishing for block in self._outputs(each)]
        if published:  # it says in words what was printed, so the print stays with the code
            prints = [block["text"].rstrip("\n") for block in shown if block["kind"] == "text"]
            code["printed"] = "\n".join(prints)
            shown = [block for block in shown if block["kind"] != "text"]
        if "example" in cell.tags:
            return [code | {"kind": "example"}, *shown, *published]
        if "setup" in cell.tags and not code["printed"]:
            return [*shown, *published]
        return [*shown, *published, code]

    def _code(self, cell: _Cell) -> Block:
        section = sum(heading["level"] == 2 for heading in self.typesetter.headings)
        setups = [source for place, source in self.setups if place in (0, section)]
        if "no-setup" in cell.tags:
            setups = []
        if "setup" in cell.tags:
            self.setups.append((section, cell.source.strip()))
        needs = preamble(cell.source, setups, self.values)
        return {"kind": "code", "needs": needs, "html": highlighted(cell.source), "printed": ""}

    def _outputs(self, cell: _Cell) -> list[Block]:
        if cell.tags & PLACEHOLDERS:
            return [{"kind": min(cell.tags & PLACEHOLDERS)}]
        with self._naming(cell):
            blocks = [block_of(output, self.typesetter) for output in cell.outputs]
        return [block for block in blocks if block]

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
