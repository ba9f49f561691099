"""Whole reports, as a user builds them."""

import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from builds import ROOT, STUDY, contents, page_of, prose, report

import riskstats as rs
from riskstats.report.build import _without_dead_links
from riskstats.report.notebooks import CHAPTERS

pytest_plugins = ["builds"]


SMALL = "--size", "12", "--max-defenders", "7", "--quantiles", "2.5%,50%", "--figure-format", "svg"
SOME = ["dice", "heatmaps", "ribbons"]


class Rebuilt(NamedTuple):
    out: Path
    progress: str


@pytest.fixture(scope="module")
def resized(built, tmp_path_factory):
    """The default report, built again in its folder at a new size."""
    out = shutil.copytree(built, tmp_path_factory.mktemp("resized") / "out")
    return Rebuilt(out, report(out, *SMALL))


@pytest.fixture(scope="module")
def shortened(resized, tmp_path_factory):
    """The resized report, built again in its folder with only some chapters."""
    out = shutil.copytree(resized.out, tmp_path_factory.mktemp("shortened") / "out")
    return Rebuilt(out, report(out, *SMALL, chapters=SOME))


def assert_whole(out):
    """The page loads nothing, and its links lead somewhere."""
    page = page_of(out)
    assert not re.findall(r'(?:src|srcset|(?<!<a )(?<!"address" )href)="(?!data:|#)', page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert not set(re.findall(r'href="#([^"]+)"', page)) - set(ids)
    for name in re.findall(r">([\w.]+\.csv)</a>", page):
        assert (out / "data" / name).exists()


def test_a_new_size_runs_two_chapters(resized):
    assert sorted(re.findall(r"(\w+): ran", resized.progress)) == ["04_heatmaps", "05_ribbons"]
    assert resized.progress.count(": kept") == len(CHAPTERS) - 2
    names = {path.stem for path in resized.out.glob("figures/*.svg")}
    assert {*STUDY, "quantile_02.5", "quantile_50"} <= names and "quantile_01" not in names
    assert "1% quantile not among this copy’s quantiles" in prose(resized.out)
    grid = pd.read_csv(resized.out / "data/grid.csv", index_col="rules")
    for rules in ("classic", "draws"):
        expected = rs.grid(12, 7, rules=rules, quantiles=[0.025, 0.5])
        pd.testing.assert_frame_equal(grid.loc[rules, expected.columns].reset_index(drop=True), expected)
    assert json.loads((resized.out / "data/run.json").read_text())["parameters"]["max_defenders"] == 7


def test_some_chapters_make_a_whole_page_and_a_folder_that_matches_it(shortened, resized):
    assert shortened.progress.count(": kept") == len(SOME)
    assert re.findall(r'<h2 id="([^"]+)"', page_of(shortened.out)) == [*SOME, "about"]
    assert_whole(shortened.out)
    record = json.loads((shortened.out / "data/run.json").read_text())
    files = contents(shortened.out).keys()
    assert files == {*record["files"], "data/run.json"} and "data/claims.csv" not in files
    assert f"does not make: {len(contents(resized.out)) - len(files)}\n" in shortened.progress


def test_a_link_to_a_chapter_that_is_left_out_keeps_its_words():
    page = '<h2 id="here"></h2><a href="#here">one</a> <a href="#gone">the <b>other</b></a>'
    assert _without_dead_links(page, [], chosen=[]) == '<h2 id="here"></h2><a href="#here">one</a> the <b>other</b>'


def test_a_rerun_has_the_bytes_of_a_first_build_from_a_wheel_in_a_hostile_environment(shortened, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site {x}"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    settings = {
        "matplotlibrc": "figure.facecolor: red\nsavefig.bbox: tight\n",
        "kernels/python3/kernel.json": json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}),
        "profile_default/startup/exit.py": "import os; os._exit(1)",
    }
    for name, text in settings.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    hostile = dict.fromkeys(["JUPYTER_PATH", "IPYTHONDIR", "MATPLOTLIBRC"], str(tmp_path))
    env = os.environ | hostile | {"MPLBACKEND": "Agg", "PYTHONPATH": str(site), "TZ": "Asia/Tokyo"}
    forbidden_on_windows = "" if sys.platform == "win32" else '"report" \\ '
    odd = tmp_path / f"Zoë's {forbidden_on_windows}{{1}} $x"
    progress = report(odd, *SMALL, chapters=SOME, cwd=tmp_path, env=env)
    assert "kept" not in progress
    assert contents(odd) == contents(shortened.out)


def test_the_page_is_one_small_file_whose_links_lead_somewhere(built):
    assert (built / "report.html").stat().st_size <= 4_000_000
    assert_whole(built)
    claims = page_of(built).partition('id="claims"')[2].partition("<footer")[0]
    assert not re.findall(r'href="#(dice|methods|strategy|variants)"', claims)  # but to the evidence


def test_the_text_of_an_svg_can_be_edited(built):
    assert re.search(r"<text[^>]*>Attackers \(able to fight\)</text>", (built / "figures/win_ratio.svg").read_text())


def test_the_record_keeps_its_format(built):
    record = json.loads((built / "data/run.json").read_text())
    sides = ["max_attackers", "max_defenders", "fixed_attackers", "fixed_defenders"]
    others = ["rules", "compare", "method", "samples", "seed", "quantiles", "figure_format", "dpi"]
    assert record["format"] == 1 and list(record["parameters"]) == sides + others


def test_the_figures_and_tables_that_a_reader_sees_are_numbered_without_gaps(built):
    unfolded = re.sub(r'(?s)<details class="fold">.*?</details>', "", page_of(built))
    unfolded = re.sub(r'(?s)<details class="detail".*?</details>', "", unfolded)
    for word, element in [("Figure", '<figure id="figure-'), ("Table", '<figure class="table"')]:
        numbers = re.findall(rf"<b>{word} (\d+)\.", page_of(built))
        assert numbers == [str(number) for number in range(1, unfolded.count(element) + 1)]


class MainLine(HTMLParser):
    """Counts the words that a reader sees without opening a fold, but for tables, code and controls."""

    UNREAD = frozenset(["head", "nav", "script", "style", "svg", "table", "pre", "select", "template", "button"])
    VOID = frozenset(["meta", "link", "img", "br", "hr", "input", "wbr"])

    def __init__(self, page):
        super().__init__()
        self.words = 0
        self.words_before = {}  # by id
        self.is_read = [True]  # for each open element
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.words_before[attributes.get("id")] = self.words
        classes = attributes.get("class", "").split()
        is_hidden = tag in self.UNREAD or tag == "details" or "hidden" in attributes or "printed" in classes
        if tag == "summary":
            self.is_read.append(self.is_read[-2])
        elif tag not in self.VOID:
            self.is_read.append(self.is_read[-1] and not is_hidden)

    def handle_endtag(self, tag):
        if tag not in self.VOID:
            self.is_read.pop()

    def handle_data(self, data):
        if self.is_read[-1] and data.strip() != "Code":
            self.words += sum(any(map(str.isalnum, word)) for word in data.split())


def test_the_main_line_can_be_read_in_a_sitting_and_soon_reaches_the_calculator(built):
    line = MainLine(page_of(built))
    assert line.is_read == [True], "the page's tags do not balance"
    assert 4_000 < line.words <= 7_500  # half an hour
    assert line.words_before["overview-your-own-battle"] <= 250


def test_the_chapters_stand_in_order(built):
    titles = re.findall(r'<h2 id="([^"]+)"', page_of(built))
    battle = ["overview", "dice", "one-battle", "heatmaps", "ribbons"]
    assert titles == [*battle, "strategy", "continent", "variants", "conclusion", "methods", "claims", "about"]
