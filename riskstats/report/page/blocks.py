"""An executed notebook as its part of the page: a list of blocks, in plain data that the store can keep.

A code cell and the publishing cells right after it make one *result*: what they show, and the first one's code.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypedDict

from ...parameters import CHAPTER_GROUPS, read
from ..notebooks import Notebook, tags
from .code import highlighted, preamble
from .typeset import Typesetter, anchor_of

Block = dict[str, Any]
PLACEHOLDERS = ("calculator", "live-map", "study-figures")  # tags of cells that the page replaces
LEFT_OUT = {"parameters", "notebook-only"}


class Part(TypedDict):
    name: str
    group: str
    blocks: list[Block]
    headings: list[dict[str, Any]]
    glyphs: dict[str, str]
    code: str  # all that the page shows, for print


def part_of(notebook: Notebook, cells: list[Any], given: Mapping[str, Any]) -> Part:
    """`cells` are the notebook's with their outputs, and `given` the parameters that they ran with."""
    writer = _Writer(notebook, cells, given)
    typesetter = writer.typesetter
    blocks: list[Block] = []
    opening = next((cell.source for cell in cells if cell.cell_type == "markdown" and cell.source.strip()), "")
    if not re.match(r"\s*(# |.*\n=+\s*$)", opening, re.MULTILINE):
        blocks.append({"kind": "html", "html": typesetter.heading(typesetter.text(notebook.name), 1)})
    for passage in _passages([cell for cell in cells if _is_on_page(cell)]):
        blocks += writer.fold(passage) if _is_folded(passage[0]) else writer.passage(passage)
    return Part(
        name=notebook.name,
        group=CHAPTER_GROUPS.get(notebook.name, "") if notebook.ours else "Added chapters",
        blocks=blocks,
        headings=typesetter.headings,
        glyphs=typesetter.glyphs,
        code="\n\n".join(cell.source for cell in cells if _shows_code(cell) and _is_on_page(cell)),
    )


def _is_on_page(cell: Any) -> bool:
    if set(PLACEHOLDERS) & set(tags(cell)):
        return True
    return cell.cell_type != "raw" and bool(cell.source.strip()) and not LEFT_OUT & set(tags(cell))


def _is_folded(cell: Any) -> bool:
    return "detail" in tags(cell)


def _is_publishing(cell: Any) -> bool:
    return cell.cell_type == "code" and cell.metadata.get("collapsed_source", False)


def _shows_code(cell: Any) -> bool:
    hidden = _is_publishing(cell) or {"hide-code", *PLACEHOLDERS} & set(tags(cell))
    return cell.cell_type == "code" and not hidden


def _prose(cell: Any) -> tuple[Any, str] | None:
    """Where a cell's opening Markdown is, written or computed, as a dict and its key."""
    if cell.cell_type == "markdown":
        return cell, "source"
    for output in cell.outputs:
        if "text/markdown" in output.get("data", {}) and "riskstats" not in output.metadata:
            return output.data, "text/markdown"
    return None


def _passages(cells: list[Any]) -> list[list[Any]]:
    """The cells in runs, each of which is one fold or is not folded."""
    passages: list[list[Any]] = []
    for cell in cells:
        if not passages or _ends_passage(passages[-1], cell):
            passages.append([])
        passages[-1].append(cell)
    return passages


def _ends_passage(passage: list[Any], cell: Any) -> bool:
    if _is_folded(cell) != _is_folded(passage[0]):
        return True
    prose = _prose(cell)
    if prose is None or not _is_folded(cell):
        return False
    holder, key = prose
    return holder[key].startswith("### ") and any(map(_prose, passage))


def _results(cells: list[Any]) -> list[list[Any]]:
    """Each cell with the publishing cells that belong to it."""
    results: list[list[Any]] = []
    for cell in cells:
        if results and _is_publishing(cell) and _shows_code(results[-1][0]):
            results[-1].append(cell)
        else:
            results.append([cell])
    return results


class _Writer:
    """Turns one notebook's cells into blocks, from the first to the last."""

    def __init__(self, notebook: Notebook, cells: list[Any], given: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.indexes = {id(cell): index for index, cell in enumerate(cells)}
        self.typesetter = Typesetter(anchor_of(notebook.name, notebook.ours), notebook.folder)
        self.setups: list[tuple[int, str]] = []  # each with the number of its section, which is 0 before the first
        self.values = dict(given)
        if any("chapter.rule_sets" in cell.source for cell in cells if "notebook-only" in tags(cell)):
            self.values["rule_sets"] = [str(rules) for rules in read(given).rule_sets]

    def fold(self, cells: list[Any]) -> list[Block]:
        """The cells, folded under their first line of prose."""
        prose = next(filter(None, map(_prose, _results(cells)[0])), None)
        if prose is None:
            line = cells[0].source.partition("\n")[0]
        else:
            holder, key = prose
            line, _, holder[key] = holder[key].lstrip().partition("\n")
        with self._naming(cells[0]):
            summary = self.typesetter.phrase(line.lstrip("# "))
        anchor = self.typesetter.new_anchor(summary) if line.startswith("#") else ""
        opening = {"kind": "fold", "summary": summary, "anchor": anchor}
        return [opening, *self.passage(cells), {"kind": "html", "html": "</details>"}]

    def passage(self, cells: list[Any]) -> list[Block]:
        return [block for cell, *publishing in _results(cells) for block in self._result(cell, publishing)]

    def _result(self, cell: Any, publishing: list[Any]) -> list[Block]:
        shown = self._shown(cell)
        published = [block for each in publishing for block in self._shown(each)]
        if not _shows_code(cell):
            return shown
        section = sum(heading["level"] == 2 for heading in self.typesetter.headings)
        setups = [source for place, source in self.setups if place in (0, section)]
        code = {"needs": preamble(cell.source, setups, self.values), "html": highlighted(cell.source), "printed": ""}
        if "setup" in tags(cell):
            self.setups.append((section, cell.source.strip()))
        if published:
            code["printed"] = "\n".join(block["text"].rstrip("\n") for block in shown if block["kind"] == "text")
            shown = [block for block in shown if block["kind"] != "text"]
        if "example" in tags(cell):
            return [code | {"kind": "example"}, *shown, *published]
        if "setup" in tags(cell) and not code["printed"]:
            return [*shown, *published]
        return [*shown, *published, code | {"kind": "code"}]

    def _shown(self, cell: Any) -> list[Block]:
        """A cell's blocks, without its code."""
        for tag in PLACEHOLDERS:
            if tag in tags(cell):
                return [{"kind": tag}]
        with self._naming(cell):
            if cell.cell_type == "markdown":
                return [{"kind": "html", "html": self.typesetter.html(cell.source)}]
            return [block for output in cell.outputs for block in _output(output, self.typesetter)]

    @contextmanager
    def _naming(self, cell: Any) -> Iterator[None]:
        """Name the cell in whatever goes wrong with it, such as an unknown TeX command or a missing picture."""
        self.typesetter.attachments = cell.get("attachments", {})
        try:
            yield
        except Exception as error:
            cause = " ".join(str(error).split())[:300] or type(error).__name__
            raise self.notebook.failure(self.indexes[id(cell)], cause) from None


def _output(output: Any, typesetter: Typesetter) -> Iterator[Block]:
    data, block = output.get("data", {}), output.get("metadata", {}).get("riskstats")
    if block is not None:  # from a Chapter; the captions that it shows in Jupyter have an empty block
        if block:
            yield {**block, "html": data.get("text/html", ""), "caption": typesetter.phrase(block["caption"])}
    elif "text/markdown" in data:
        yield {"kind": "html", "html": typesetter.html(data["text/markdown"])}
    elif kind := next((kind for kind in ("image/png", "image/jpeg", "image/svg+xml") if kind in data), None):
        content = b64encode(data[kind].encode()).decode() if "svg" in kind else "".join(data[kind].split())
        yield {"kind": "image", "address": f"data:{kind};base64,{content}"}
    elif "text/html" in data:
        yield {"kind": "html", "html": f'<div class="scroll" tabindex="0">{data["text/html"]}</div>'}
    elif "text/latex" in data:
        yield {"kind": "html", "html": typesetter.block_math(data["text/latex"].strip().strip("$"))}
    elif output.get("name") != "stderr":
        text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", [])[-1:])
        if text:
            yield {"kind": "text", "text": re.sub(r"\x1b\[[0-9;]*[a-zA-Z]", "", text)}
