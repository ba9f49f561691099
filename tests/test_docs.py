"""The manual's examples run, and its lists are complete."""

import doctest
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from manual import PAGES, ROOT, documented

import riskstats as rs
from benchmarks.plans import perfect_play
from riskstats import chapter
from riskstats.cli import main
from riskstats.parameters import HELP, as_variable, read
from riskstats.rules import NAMED

SHELL_BLOCKS = [block for text in PAGES.values() for block in re.findall(r"(?s)```sh\n(.*?)```", text)]
LINES = "".join(SHELL_BLOCKS).splitlines()


def examples(start):
    return [shlex.split(line, comments=True) for line in LINES if line.startswith(start)]


@pytest.mark.parametrize("path", [path for path, text in PAGES.items() if ">>>" in text], ids=lambda path: path.name)
def test_python_examples(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("words", examples("riskstats "), ids=" ".join)
def test_commands(words, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO())  # for `plan --follow`
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    assert main(words[1:]) == 0
    assert capsys.readouterr().out


@pytest.mark.parametrize("words", examples("make report "), ids=" ".join)
def test_make_examples_have_good_parameters(words):
    names = {as_variable(name): name for name in HELP}
    given = {names[key]: value for key, value in (word.split("=", 1) for word in words[2:])}
    assert (read(given) == read({})) == (not given)


def test_plain_papermill(tmp_path):
    ((_, notebook, *rest),) = examples("papermill ")
    env = os.environ | {"MPLBACKEND": "Agg", "JUPYTER_PATH": str(Path(sys.prefix, "share/jupyter"))}
    subprocess.run([sys.executable, "-m", "papermill", ROOT / notebook, *rest], cwd=tmp_path, env=env, check=True)
    ribbon = pd.read_csv(tmp_path / "mine/data/ribbon_fixed_defenders.csv")
    assert ribbon.attackers.max() == 40 and list(ribbon)[-3:] == ["q05", "q50", "q95"]
    assert (tmp_path / "mine/figures/ribbon_fixed_defenders.png").exists()


def test_numpy_and_pandas_are_enough_for_a_bot():
    script = """
import sys
sys.modules.update(dict.fromkeys("matplotlib seaborn scipy sympy papermill IPython jinja2 filelock".split()))
sys.modules["charset_normalizer"] = None  # it is only for files
import riskstats as rs
assert rs.best_plan({"Siam": 3}, {"India": 1}).win
rs.simulate_grid(2, 2), rs.best_play(2, 2).policy, rs.campaign(3, [1, 1]).table
print(len(rs.grid(2, 3)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "6"


@pytest.mark.parametrize(
    ("pages", "names"),
    [
        ("python rules plans boards", rs.__all__),
        ("plots", rs.plots.__all__),
        ("theory", rs.theory.__all__),
        ("chapters", chapter.__all__),
        ("rules", list(NAMED)),
        ("report", [as_variable(name) for name in HELP]),
        ("data", [path.stem for path in ROOT.glob("data/*")]),
    ],
)
def test_lists_are_complete(pages, names):
    text = "".join(PAGES[ROOT / f"docs/{page}.md"] for page in pages.split())
    assert names
    assert not set(names) - documented(text)


def test_an_english_word_is_no_documented_name():
    text = """A battle has a slope, as `riskstats roll` shows. See `grid(a, d)` and `rs.plots.tiles`.
    ```pycon
    >>> plan = rs.play(3, 2)  # a campaign
    ```"""
    assert documented(text) == {"grid", "rs", "plots", "tiles", "play"}


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        prose = re.sub(r"`[^`\n]+`", "", text)  # a link in code is only an example
        assert not [link for link in re.findall(r"\]\(([^)#]+)", prose) if not (path.parent / link).exists()]


def test_versions_agree():
    assert f"\nversion: {rs.__version__}\n" in (ROOT / "CITATION.cff").read_text()
    pinned = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    conda = re.findall(r"- (?!python=)([\w-]+?)(?:-base)?==?(\S+)", (ROOT / "environment.yml").read_text())
    assert {"filelock", "math-core", "ipykernel", "pillow"} <= dict(conda).keys()
    assert conda and {f"{name}=={version}" for name, version in conda} <= pinned


def test_the_house_rules_have_their_chances():
    rows = re.findall(r"\| `(\S+)` \| ([\d.]+%) \|", PAGES[ROOT / "docs/rules.md"])
    assert len(rows) > 5
    assert rows == [(rules, rs.battle(10, 10, rules=rules).shown()) for rules, _ in rows]


def test_the_planner_s_weak_spot_is_as_large_as_the_manual_says():
    position = {"Eastern United States": 8, "Ontario": 3}, {"Western United States": 3, "Quebec": 3}
    quoted = re.search(r"the plan has (\d+%) and perfect play (\d+%)", PAGES[ROOT / "docs/plans.md"]).groups()
    assert quoted == (f"{rs.best_plan(*position).win:.0%}", f"{perfect_play(*position):.0%}")
