"""An executed notebook as its part of the page: a list of blocks, in plain data that the store can keep."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from ..notebooks import Notebook, tags
from .code import History, highlighted
from .typeset import Typesetter, anchor_of

Block = dict[str, Any]


class Part(TypedDict):
    name: str
    blocks: list[Block]
    headings: list[dict[str, Any]]
    glyphs: dict[str, str]
    code: str  # all of it, for print


def part_of(notebook: Notebook, cells: list[Any], given: Mapping[str, Any]) -> Part:
    """`cells` are the notebook's with their outputs, and `given` the parameters that they ran with."""
    typesetter, history = Typesetter(anchor_of(notebook.name, notebook.ours), notebook.folder), History()
    blocks: list[Block] = []
    opening = next((cell.source for cell in cells if cell.cell_type == "markdown" and cell.source.strip()), "")
    if not re.match(r"\s*(# |.*\n=+\s*$)", opening, re.MULTILINE):
        blocks.append({"kind": "html", "html": typesetter.heading(typesetter.text(notebook.name), 1)})
    folded = [False, *("detail" in tags(cell) for cell in cells), False]  # neighbors share one fold
    for index, cell in enumerate(cells):
        try:
            if folded[index + 1] and not folded[index]:
                summary, _, rest = cell.source.partition("\n")
                if cell.cell_type == "markdown":
                    cell.source = rest
                blocks.append({"kind": "fold", "summary": typesetter.phrase(summary.lstrip("# "))})
            blocks += _cell(cell, typesetter, history)
            blocks += [{"kind": "html", "html": "</details>"}] * (folded[index + 1] and not folded[index + 2])
        except Exception as error:  # such as an unknown TeX command, or a picture that is not there
            raise notebook.failure(index, " ".join(str(error).split())[:300] or type(error).__name__) from None
        if cell.cell_type == "code":
            history.add(cell.source)
        if index == notebook.parameters_cell:
            history.set_parameters(given)
    code = "\n\n".join(cell.source for cell in cells if cell.cell_type == "code" and "hide-code" not in tags(cell))
    return Part(name=notebook.name, blocks=blocks, headings=typesetter.headings, glyphs=typesetter.glyphs, code=code)


def _cell(cell: Any, typesetter: Typesetter, history: History) -> list[Block]:
    typesetter.attachments = cell.get("attachments", {})
    if special := {"calculator", "study-figures"} & set(tags(cell)):
        return [{"kind": special.pop()}]
    if {"parameters", "notebook-only"} & set(tags(cell)) or cell.cell_type == "raw":
        return []
    if cell.cell_type == "markdown":
        return [{"kind": "html", "html": typesetter.html(cell.source)}]
    shown = [block for output in cell.outputs for block in _output(output, typesetter)]
    if "hide-code" in tags(cell) or not (shown or "example" in tags(cell)):
        return shown
    code = {"needs": history.needed_by(cell.source), "html": highlighted(cell.source)}
    return [code | {"kind": "example"}, *shown] if "example" in tags(cell) else [*shown, code | {"kind": "code"}]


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
        yield {"kind": "text", "text": re.sub(r"\x1b\[[0-9;]*[a-zA-Z]", "", text)}
