"""Our notebooks as they are stored, and their figures as their cells draw them."""

import re
from contextlib import redirect_stdout
from functools import cache
from html import unescape
from io import StringIO
from unittest.mock import patch

import nbformat
import numpy as np
import pandas as pd
from builds import ROOT

from riskstats.chapter import Chapter
from riskstats.plots.readouts import READOUTS
from riskstats.report.notebooks import tags


def cells_of(chapter):
    """By a part of its name, such as "heatmaps"."""
    (path,) = ROOT.glob(f"notebooks/*{chapter}.ipynb")
    return nbformat.read(path, 4).cells


def printed_by(cell):
    """The text of a cell's stored outputs, which nbval holds to what the code gives."""
    texts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        texts += [output.get("text", ""), data.get("text/plain", ""), data.get("text/markdown", "")]
        texts.append(unescape(re.sub(r"<[^>]*>", " ", data.get("text/html", ""))))
    return "\n".join(texts)


@cache
def figures_of(chapter, **parameters):
    """The panels of each figure by its name, and its caption. Nothing is rendered."""
    figures = {}

    def publish(_chapter, panels, name, title, *, caption, alt, data):
        axes = list(panels.values()) if isinstance(panels, dict) else list(np.ravel(panels))
        figures[name] = axes, " ".join(caption.split())

    names = {}
    with patch.object(Chapter, "figure", publish), redirect_stdout(StringIO()):
        for cell in cells_of(chapter):
            if cell.cell_type == "code" and "exercise" not in tags(cell):
                exec(cell.source, names)
            if "parameters" in tags(cell):
                names.update(parameters)
    return figures


def read_out(ax, **at):
    """The text under the pointer."""
    readout = READOUTS[ax]
    (row,) = readout.table.merge(pd.DataFrame([at])).to_dict("records")
    return readout.text.format_map({name: readout.formats.get(name, str)(value) for name, value in row.items()})
