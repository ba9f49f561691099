"""report.html: the executed notebooks as one page that needs no network."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .._words import level
from . import calculator
from .._parameters import Parameters, as_variable
from .typeset import Typesetter, anchor_of

ASSETS = Path(__file__).parent / "assets"

Block = dict[str, Any]


def render(notebooks: Mapping[str, Any], parameters: Parameters, versions: Mapping[str, str], folder: Path) -> str:
    """The page. `folder` holds the files that the notebooks wrote."""
    typesetter = Typesetter()
    numbers: Counter[str] = Counter()
    chapters = []
    for name, notebook in notebooks.items():
        typesetter.chapter = anchor_of(name)
        blocks = list(_blocks(notebook.cells, typesetter))
        for block in blocks:
            numbers[block["kind"]] += 1
            block["number"] = numbers[block["kind"]]
            if "file" in block and not (folder / block["file"]).is_file():
                raise ChildProcessError(f"{name}.ipynb did not write {block['file']}")
            if block["kind"] == "download":
                block["bytes"] = b64encode((folder / block["file"]).read_bytes()).decode()
        chapters.append(blocks)
    settings = parameters.plain() | {"quantiles": ",".join(map(level, parameters.quantiles))}
    return (
        templates()
        .get_template("page.html")
        .render(
            chapters=chapters,
            has_calculator=numbers["calculator"] > 0,
            headings=typesetter.headings,
            glyphs=typesetter.glyphs(),
            settings={as_variable(name): value for name, value in settings.items()},
            versions=versions,
            calculator=calculator.render(parameters),
            code_style=HtmlFormatter(style="xcode").get_token_style_defs(".code"),
        )
    )


def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _blocks(cells: list[Any], typesetter: Typesetter) -> Iterator[Block]:
    """What the cells show. Code follows its output, folded, unless it only sets the chapter up or writes prose."""
    silent: list[str] = []  # code without output joins the next fold
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if "calculator" in tags:
            yield {"kind": "calculator"}
        elif cell.cell_type == "markdown":
            yield {"kind": "html", "html": typesetter.html(cell.source)}
        elif cell.cell_type == "code" and not {"parameters", "injected-parameters", "setup"} & set(tags):
            if "example" in tags:
                yield {"kind": "example", "html": _highlighted([cell.source])}
            elif not cell.source.startswith("say("):
                silent.append(cell.source)
            for output in cell.outputs:
                yield from _output(output, typesetter)
            if cell.outputs and silent:
                yield {"kind": "code", "html": _highlighted(silent)}
                silent = []


def _highlighted(sources: list[str]) -> str:
    return highlight("\n\n\n".join(sources), PythonLexer(), HtmlFormatter(nowrap=True))


def _output(output: Any, typesetter: Typesetter) -> Iterator[Block]:
    data, block = output.get("data", {}), output.get("metadata", {}).get("riskstats")
    if block is not None:  # from a Chapter; the captions that it shows in Jupyter have an empty block
        if block:
            content = {"png": data.get("image/png", "").strip(), "html": data.get("text/html", "")}
            yield {**block, **content, "caption": typesetter.phrase(block["caption"])}
    elif "text/markdown" in data:
        yield {"kind": "html", "html": typesetter.html(data["text/markdown"])}
    elif "image/png" in data:
        yield {"kind": "image", "png": data["image/png"].strip()}
    elif "text/html" in data:
        yield {"kind": "html", "html": f'<div class="scroll" tabindex="0">{data["text/html"]}</div>'}
    elif output.get("name") != "stderr":
        yield {"kind": "text", "text": data.get("text/plain") or output.get("text", "")}
