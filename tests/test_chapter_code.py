"""Our chapters' code outside a build: lifted from the page, run twice, and as it was released.

One pass serves the first two. An analysis cell runs as the page shows it, alone at the `python` prompt, and then
again as a script's code among the notebook's names. Figures are not drawn again, but for those of which no build
makes a PDF.
"""

import ast
import code
import gc
import json
import re
import sys
import warnings
from collections import deque
from contextlib import redirect_stdout
from copy import deepcopy
from functools import cache
from html import unescape
from io import StringIO
from zipfile import ZipFile

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from builds import FOLLOWING_THE_RULES, ROOT, contents, page_of

import riskstats as rs
from riskstats.chapter import author, pictures
from riskstats.report.notebooks import CHAPTERS, gather, is_collapsed, tags

pytest_plugins = ["builds"]

RELEASED = {}  # the code, by release and notebook
for _release in ("1.1.0", "1.2.0"):
    _text = (ROOT / f"tests/released_notebooks_{_release}.txt").read_text(encoding="utf-8")
    _pieces = re.split(r"(?m)^#### (\w+)\n", _text)
    RELEASED |= {(_release, name): source for name, source in zip(_pieces[1::2], _pieces[2::2])}


class Undrawn:
    png = b""

    def __init__(self, figure, title):
        self.figure = figure

    def for_page(self):
        return {}

    def file(self, kind, dpi):
        return b""


class Prompt(code.InteractiveConsole):
    """The `python` prompt. It raises errors, and keeps the statements that it was given."""

    def __init__(self):
        super().__init__({"__name__": "__main__"})
        self.statements = []

    def runsource(self, source, *arguments, **options):
        wants_more = super().runsource(source, *arguments, **options)
        if not wants_more:
            self.statements += ast.parse(source).body
        return wants_more

    def showtraceback(self, *arguments, **options):
        raise

    showsyntaxerror = showtraceback

    def paste(self, text):
        for line in text.splitlines():
            wants_more = self.push(line)
        assert not wants_more, "the prompt still waits for a blank line"
        assert list(map(ast.dump, self.statements)) == list(map(ast.dump, ast.parse(text).body))


def printed_by(run, *arguments):
    with redirect_stdout(StringIO()) as output:
        run(*arguments)
    return output.getvalue().rstrip()


def boxes(out, chapter):
    """The class and the text of each <pre> in a chapter of the page."""
    anchor = chapter.partition("_")[2].replace("_", "-")
    html = page_of(out).partition(f'<h2 id="{anchor}">')[2].partition("<h2")[0]
    found = re.findall(r'(?s)<pre class="(\w+)[^>]*>(.*?)</pre>', html)
    return [(kind, unescape(re.sub(r"<[^>]*>", "", text))) for kind, text in found]


def files_of(out, chapter):
    """The files that a chapter wrote in a build, as the store has them."""
    for path in out.glob(".riskstats-store/*.zip"):
        with ZipFile(path) as entry:
            part, names = json.loads(entry.read(path.stem))
        if part["name"] == chapter:
            return set(names)


@pytest.fixture
def shown(monkeypatch):
    """The figures that `plt.show()` has shown. Only they may be published."""
    figures = []

    def show():
        figures.extend(map(plt.figure, plt.get_fignums()))
        plt.close("all")

    def picture(figure, title):
        assert figure in figures, f"no block on the page shows the figure {title!r}"
        return Undrawn(figure, title)

    plt.switch_backend("agg")
    plt.close("all")
    monkeypatch.setattr(plt, "show", show)
    monkeypatch.setattr(pictures, "Picture", picture)
    monkeypatch.setattr(sys, "displayhook", lambda value: None)  # a script does not echo values
    return figures


@pytest.fixture(scope="module", autouse=True)
def best_play_solved_once():
    """Three runs of a chapter ask it the same. Each gets a copy, so that it cannot change the next one's."""
    solved = cache(rs.best_play)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rs, "best_play", lambda *armies, **options: deepcopy(solved(*armies, **options)))
        yield


@pytest.fixture
def no_sheet(monkeypatch):
    monkeypatch.setattr(author, "sheet", lambda *_: plt.Figure())


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_block_runs_alone_and_each_cell_may_run_twice(built, shown, no_sheet, tmp_path, name):
    gc.collect()  # what other tests left behind must not warn here
    warnings.simplefilter("error")
    (notebook,) = gather(chosen=[name])
    on_page = boxes(built, name)
    places = deque(place for place, (kind, _) in enumerate(on_page) if kind == "code")
    names = {"__name__": "__main__"}
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        is_hidden = is_collapsed(cell) or tags(cell) & {"parameters", "notebook-only", "hide-code"}
        if is_hidden or ("setup" in tags(cell) and "example" not in tags(cell)):
            assert printed_by(exec, cell.source, names) == printed_by(exec, cell.source, names)
            names["output_dir"] = tmp_path
            continue

        while not on_page[places[0]][1].rstrip().endswith(cell.source.rstrip()):  # code in the prose
            places.popleft()
        place = places.popleft()
        prompt = Prompt()
        before = len(shown)
        at_prompt = printed_by(prompt.paste, on_page[place][1])
        figures = shown[before:]
        assert at_prompt or figures or "setup" in tags(cell), f"a block shows nothing:\n{cell.source}"
        assert all(figure.axes for figure in figures) and not plt.get_fignums()
        beside = [text.rstrip() for kind, text in on_page[max(place - 1, 0) : place + 2] if kind == "output"]
        assert not at_prompt or at_prompt in beside

        names |= prompt.locals
        assert printed_by(exec, cell.source, names) == at_prompt
        assert len(shown) == before + 2 * len(figures)
        if name not in FOLLOWING_THE_RULES:
            assert all(pictures.encoded(figure, "pdf").startswith(b"%PDF") for figure in figures)

    tables = {file for file in files_of(built, name) if file.endswith(".csv")}
    for file in tables:
        assert (tmp_path / file).read_bytes() == (built / file).read_bytes(), file


@pytest.mark.parametrize(("release", "name"), RELEASED)
def test_a_released_notebook_runs_and_its_files_are_still_made(built, no_sheet, tmp_path, monkeypatch, release, name):
    if name != "01_overview":  # one is drawn, to see that the released panels can be
        monkeypatch.setattr(pictures, "Picture", Undrawn)
    parameters, *cells = RELEASED[release, name].split("\n# %%\n")
    names = {}
    exec(parameters, names)
    names.update(output_dir=tmp_path, figure_format="svg")
    for cell in cells:
        exec(cell, names)
    written = contents(tmp_path).keys()
    assert written <= files_of(built, name) and bool(written) == (name != "11_conclusion")
    released = json.loads((ROOT / "tests/released.json").read_text(encoding="utf-8"))
    for path in tmp_path.glob("data/*.csv"):
        columns = list(pd.read_csv(path))
        latest = released["tables"][path.stem]
        assert columns == latest or (release, path.stem, columns) == ("1.1.0", "fairness_power", latest[:3])
