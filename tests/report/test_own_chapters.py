"""A reader's own notebooks, as a build runs them. Most tests share one build."""

import re
import subprocess
from base64 import b64decode
from html import unescape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import pytest
from builds import command, contents, page_of, write_notebook
from PIL import Image, ImageColor

from riskstats.report import notebooks

PLAIN = [
    "md:# My luck\nWith $x^2$, [the other](B.ipynb#Same) and ![a dot](dot.png).\n## Twice\n## Twice",
    ("size = 1  # mine\nrules: str = 'ties=draw'\nsecret = 7\noutput_dir = None", "parameters"),
    "import helper, sys, pandas as pd, matplotlib.pyplot as plt\nprint(size, rules, secret, helper.WORD, '<b>')",
    "print('before')\nplt.figure(facecolor='lime'); plt.plot([1, 2]); plt.show()\nprint('after')",
    "pd.read_csv('games.csv')",
    "for n in range(3):\n    print('step', n, flush=True)\n    print('noise', file=sys.stderr, flush=True)",
    ("1 / 0", "raises-exception"),
    "open(output_dir + '/notes.txt', 'w').write('kept'); leak = 1\nlen?",
    "print('last', 'words'); sys.exit()",
    "print('never', 'reached')",
]
FIGURES = [
    ("size = 9\nseed = 7\nmax_attackers = None\noutput_dir = None", "parameters"),
    """
import matplotlib.pyplot as plt, pandas as pd
from riskstats.chapter import Chapter

chapter = Chapter(globals())
draws = []

def plot(color):
    figure, ax = plt.subplots(figsize=(2, 2), facecolor=color)
    ax.set_axis_off()
    ax.add_artist(Counter(0, 0, color))
    return ax

class Counter(plt.Text):
    def draw(self, renderer):
        draws.append(self.get_text())
""",
    "plot('red')\nchapter.figure(plot('ivory'), 'mine', 'Mine', caption='', alt='', data=pd.DataFrame({'a': [1]}))",
    "print('draws:', draws.count('ivory'), 'parameters:', chapter.max_attackers, chapter.seed)",
]


class Built(NamedTuple):
    mine: Path
    out: Path
    page: str
    warnings: list[str]


def build(mine, out):
    flags = "--notebooks", mine, "--size", "4", "--rules", "Capital"
    return subprocess.run(command(out, *flags, chapters=[]), capture_output=True, text=True)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    mine = tmp_path_factory.mktemp("own") / "my {notes}"
    out = mine.with_name("out")
    write_notebook(mine / "a first.ipynb", *PLAIN)
    write_notebook(mine / "B.ipynb", "md:## Same", "print('leak' in globals(), 'size' in globals())", *FIGURES)
    write_notebook(mine / ".hidden.ipynb", "1 / 0")
    Image.new("RGB", (2, 2)).save(mine / "dot.png")
    (mine / "helper.py").write_text("WORD = 'beside'")
    (mine / "games.csv").write_text("winner\nZoë\n", encoding="utf-8")
    done = build(mine, out)
    assert done.returncode == 0, done.stderr
    return Built(mine, out, page_of(out), done.stderr.splitlines())


def printed(page):
    return [unescape(text).strip() for text in re.findall(r'(?s)<pre class="output"[^>]*>(.*?)</pre>', page)]


def test_plain_notebooks_join_the_report(own):
    assert re.findall(r"<h2 id[^>]*>(.*?)<", own.page) == ["My luck", "B", "Sources and parameters"]
    assert {"4 capital 7 beside <b>", "False False"} <= set(printed(own.page))
    assert "<td>Zoë</td>" in own.page and "<msup><mi>x</mi><mn>2</mn></msup>" in own.page and 'alt="a dot"' in own.page
    assert (own.out / "notes.txt").read_text() == "kept"
    ids = re.findall(r' id="([^"]+)"', own.page)
    assert len(ids) == len(set(ids))
    assert re.search(r'href="#([^"]*)">the other', own.page)[1] in ids
    assert str(own.mine.parent) not in own.page


def test_no_notebook_of_a_readers_is_kept(own):
    assert not list(own.out.glob(".riskstats-store/*.zip"))


def test_prints_are_joined_but_stay_on_their_side_of_a_plot(own):
    assert {"step 0\nstep 1\nstep 2", "before", "after"} <= set(printed(own.page))
    assert "<img" in re.search(r"(?s)>before\n.*?>after\n", own.page)[0]


def test_an_expected_exception_is_shown(own):
    assert "ZeroDivisionError: division by zero" in printed(own.page)


def test_help_is_shown(own):
    assert "Return the number of items" in "".join(printed(own.page))


def test_the_build_says_what_the_page_lacks(own):
    assert "last words" in printed(own.page) and "never reached" not in printed(own.page)
    noise, early_exit = sorted(own.warnings, key=str.casefold)
    assert re.match(r"riskstats: a first.ipynb, cell 6 \(for n in .*stderr: noise", noise)
    assert re.match(r"riskstats: a first.ipynb, cell 9 \(print.*the cells after it did not run", early_exit)


def test_each_plot_is_on_the_page_once(own):
    assert re.findall(r'<figure[^>]* id="figure-(\w+)"', own.page) == ["mine"]
    plain = re.findall(r'<img (?![^>]*a dot)[^>]*src="data:image/png;base64,([^"]*)', own.page)
    images = [Image.open(BytesIO(b64decode(plot))) for plot in plain]
    corners = [image.convert("RGB").getpixel((1, 1)) for image in images]
    assert corners == [ImageColor.getrgb(color) for color in ("lime", "red")]


def test_a_published_figure_is_drawn_once_and_a_saved_value_yields_only_to_the_command_line(own):
    assert "draws: 1 parameters: 4 7" in printed(own.page)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("x = 1\n{}['k']", r"B.ipynb failed in cell 3 \(x = 1\): KeyError: 'k'"),
        ("raise SystemExit(3)", r"B.ipynb failed in cell 3 .*: SystemExit: 3"),
        ("open(output_dir + '/report.html', 'w')", "B.ipynb wrote report.html, which the report has already"),
    ],
)
def test_a_failure_names_its_notebook_and_changes_nothing(own, tmp_path, cell, cause):
    before = contents(own.out)
    write_notebook(tmp_path / "B.ipynb", "md:# B", ("size = 2\noutput_dir = None", "parameters"), cell)
    done = build(tmp_path, own.out)
    assert done.returncode == 2 and re.search(cause, done.stderr), done.stderr
    assert contents(own.out) == before


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"nbformat": 4, "cells": 3}', "print(1)"])
def test_a_file_that_is_no_notebook_is_named(tmp_path, text):
    (tmp_path / "odd.ipynb").write_text(text)
    with pytest.raises(ChildProcessError, match=r"odd\.ipynb is not a notebook"):
        notebooks.gather(tmp_path, chosen=[])


def test_our_own_folder_adds_nothing_twice():
    assert [each.name for each in notebooks.gather(notebooks.FOLDER, ["02_dice"])] == ["02_dice"]
