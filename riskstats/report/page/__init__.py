"""report.html: the chapters as one page that needs no network, and carries their data."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...outputs.words import count, level
from ...parameters import Parameters, as_variable
from ...rules import Rules, named_rules
from .. import calculator, livemap
from ..templates import filled
from .blocks import Part
from .math_font import with_math_font
from .outputs import Block

MOST_EMBEDDED = 1_500_000  # bytes of one table; a larger one stays in data/


def render(parts: Sequence[Part], parameters: Parameters, versions: Mapping[str, str], folder: Path) -> str:
    """The page. `folder` holds the files that the notebooks wrote."""
    blocks: list[Block] = []
    for part in parts:
        _check_files(part, folder)
        blocks += part["blocks"]
    numbered: Counter[str] = Counter()
    for block in blocks:
        block["number"] = None
        if not block.get("is_folded"):  # or the numbers that a reader sees would jump
            numbered[block["kind"]] += 1
            block["number"] = numbered[block["kind"]]
        if block["kind"] == "sheet":
            block["pdf"] = b64encode((folder / block["file"]).read_bytes()).decode()
    shown = {block.get("data") for block in blocks}
    saved = [name for part in parts for name in part.get("saved", [])]
    unshown = [{"kind": "table", "data": name} for name in saved if name not in shown]
    anchors = {heading["anchor"] for part in parts for heading in part["headings"]}
    has_calculator = any(block["kind"] == "calculator" for block in blocks)
    first_live_map = next((block for block in blocks if block["kind"] == "live-map"), None)
    page = filled(
        Path(__file__).with_name("page.html"),
        groups=[(name, list(members)) for name, members in groupby(parts, lambda part: part["group"])],
        parts=parts,
        figures={block["name"]: block for block in blocks if block["kind"] == "figure"},
        tables=_tables(blocks + unshown, folder),
        unshown=unshown,
        shared=calculator.render_shared(parameters) if has_calculator or first_live_map else "",
        calculator=calculator.render(parameters, anchors) if has_calculator else "",
        live_map=livemap.render(parameters, has_calculator) if first_live_map else "",
        first_live_map=first_live_map,
        parameters=parameters,
        is_classic=parameters.rules == Rules(),
        settings=_settings(parameters),
        versions=versions,
        named=named_rules(),
        count=count,
    )
    return with_math_font(page)


def _check_files(part: Part, folder: Path) -> None:
    names = [block["file"] for block in part["blocks"] if "file" in block]
    names += [f"data/{block['data']}.csv" for block in part["blocks"] if "data" in block]
    for name in names:
        if not (folder / name).is_file():
            raise ChildProcessError(f"{part['name']}.ipynb did not write {name}; does it declare output_dir?")


def _tables(blocks: list[Block], folder: Path) -> dict[str, Any]:
    """Each table as an address, if it is small enough. The first block to offer it holds it for all."""
    tables = {}
    for block in blocks:
        if "data" not in block or block["data"] in tables:
            continue
        path = folder / "data" / f"{block['data']}.csv"
        size = path.stat().st_size
        address = ""
        if size <= MOST_EMBEDDED:  # percent-encoding leaves most of a CSV file as it is
            address = "data:text/csv;charset=utf-8," + quote(path.read_bytes(), ",/+=:")
        tables[block["data"]] = {"address": address, "megabytes": size / 1e6, "holder": block}
    return tables


def _settings(parameters: Parameters) -> dict[str, Any]:
    """The parameters as make takes them."""
    values = parameters.plain()
    values["quantiles"] = ",".join(map(level, parameters.quantiles))
    if parameters.chapters is not None:
        values["chapters"] = ",".join(parameters.chapters)
    return {as_variable(name): value for name, value in values.items()}
