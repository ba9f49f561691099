"""A chapter's sentences, and the things that they name, worked out from `brute` and not as the chapter does."""

import re
from functools import cache
from itertools import count
from unittest.mock import MagicMock, patch

import brute
import matplotlib.pyplot as plt
import nbformat
from builds import ROOT

import riskstats as rs
from riskstats.chapter import Chapter


class Battle:
    """What a sentence may say of a battle that is fought to the end."""

    def __init__(self, attackers, defenders, rules="classic"):
        self.endings = brute.rounded_endings(rs.Rules.parse(rules), attackers, defenders)
        self.win = self.chance(lambda a, d: d == 0)
        self.survivors = self.mean(lambda a, d: a)
        self.lost = attackers - self.survivors
        self.killed = self.mean(lambda a, d: defenders - d)
        margin = self.mean(lambda a, d: a - d)
        self.std = self.mean(lambda a, d: (a - d - margin) ** 2) ** 0.5

    def mean(self, value):
        return sum(chance * value(*ending) for ending, chance in self.endings.items())

    chance = mean

    def quantile(self, q):
        total = 0
        for a, d in sorted(self.endings, key=lambda ending: ending[0] - ending[1]):
            total += self.endings[a, d]
            if total >= q:
                return a - d


def fewest(is_enough):
    return next(filter(is_enough, count(1)))


def assert_says(text, pattern, *values):
    """The text has this pattern, with each value in place of a #, to the digits shown. Before % a value is a chance."""
    number = r"([+−]?\d+(?:\.\d+)?)"
    found = re.search(re.escape(pattern).replace(r"\#", number), text)
    assert found, pattern
    for shown, after, value in zip(found.groups(), pattern.split("#")[1:], values, strict=True):
        value = 100 * value if after.startswith("%") else value
        digits = len(shown.partition(".")[2])
        assert float(shown.replace("−", "-")) == round(float(value), digits), f"{found[0]}: {value}"


@cache
def cells_of(chapter):
    notebook = nbformat.read(next(ROOT.glob(f"notebooks/{chapter}_*.ipynb")), 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in code if "exercise" not in cell.metadata.get("tags", [])]


def run(chapter, until=None, **parameters):
    """A chapter's computed main line, up to the cell that holds `until`, and its names. Drawing is only recorded."""
    said = []
    ax = MagicMock(child_axes=[])
    ax.__iter__.return_value = [ax] * 3  # it stands for a row of panels too
    plots = dict.fromkeys(["heatmap", "contours", "ribbon", "histogram", "campaign", "tiles", "readout"], ax.plots)

    def publish(_chapter, panels, name, title, *, caption, alt, data):
        said.append(f"{title}. {caption}")

    with (
        patch.multiple(rs.plots, **plots),
        patch.multiple(plt, show=MagicMock(), subplots=MagicMock(return_value=(MagicMock(axes=[ax]), ax))),
        patch.object(Chapter, "figure", publish),
        patch("riskstats.chapter.say", said.append),
    ):
        names = {}
        for cell in cells_of(chapter):
            tags = cell.metadata.get("tags", [])
            if "detail" not in tags:
                exec(cell.source, names)
            if "parameters" in tags:
                names.update(parameters, compare="none")
            if until and until in cell.source:
                break
    text = " ".join(" ".join(said).replace("**", "").replace("`", "").split())
    assert not re.findall(r"\b(?:nan|inf|None)\b| 1 (?:attackers|defenders|armies)", text)
    return text, names
