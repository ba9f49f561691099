"""report.html: the chapters as one page that needs no network, and carries their data."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from ...outputs.words import count, level
from ...parameters import Parameters, as_variable
from ...rules import named_rules
from .. import calculator
from .blocks import Part

MOST_EMBEDDED = 1_500_000  # bytes of one table; a larger one stays in data/


def render(parts: Sequence[Part], parameters: Parameters, versions: Mapping[str, str], folder: Path) -> str:
    """The page. `folder` holds the files that the notebooks wrote."""
    numbers: Counter[str] = Counter()
    figures: dict[str, Any] = {}
    tables: dict[str, Any] = {}
    for part in parts:
        for block in part["blocks"]:
            numbers[block["kind"]] += 1
            block["number"] = numbers[block["kind"]]
            table = f"data/{block['data']}.csv" if "data" in block else None
            for name in filter(None, (block.get("file"), table)):
                if not (folder / name).is_file():
                    raise ChildProcessError(f"{part['name']}.ipynb did not write {name}; does it declare output_dir?")
            if table and block["data"] not in tables:
                tables[block["data"]] = _download(folder / table) | {"holder": block}
            if block["kind"] == "figure":
                figures[block["name"]] = block
            if block["kind"] == "sheet":
                block["pdf"] = b64encode((folder / block["file"]).read_bytes()).decode()
    anchors = {heading["anchor"] for part in parts for heading in part["headings"]}
    settings = parameters.plain() | {"quantiles": ",".join(map(level, parameters.quantiles))}
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("page.html").render(
        parts=parts,
        figures=figures,
        tables=tables,
        shared=calculator.render_shared(parameters) if numbers["calculator"] or numbers["live-map"] else "",
        calculator=calculator.render(parameters, anchors) if numbers["calculator"] else "",
        glyphs="".join({name: glyph for part in parts for name, glyph in part["glyphs"].items()}.values()),
        parameters=parameters,
        settings={as_variable(name): value for name, value in settings.items()},
        versions=versions,
        named=named_rules(),
        count=count,
    )


def _download(path: Path) -> dict[str, Any]:
    """A table as an address, if it is small enough. Percent-encoding leaves most of a CSV file as it is."""
    size = path.stat().st_size
    address = "data:text/csv;charset=utf-8," + quote(path.read_bytes(), ",/+=:") if size <= MOST_EMBEDDED else ""
    return {"address": address, "megabytes": size / 1e6}
