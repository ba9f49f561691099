import os
import shutil
import subprocess
import sys
from pathlib import Path

import papermill
import pytest

from riskstats.parameters import DEFAULTS, HELP, as_flag, as_variable, read
from riskstats.report import notebooks

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("typed", "quantiles"),
    [
        ("95%,5%,50%", (0.05, 0.5, 0.95)),
        ("0.05, 0.5", (0.05, 0.5)),
        ("[0.05, 0.5, 0.5]", (0.05, 0.5)),
        ("1 50 99", (0.01, 0.5, 0.99)),
        ("2,5 %; 50 %", (0.025, 0.5)),
        ([0.5, "2.5%"], (0.025, 0.5)),
        (0.25, (0.25,)),
    ],
)
def test_quantiles(typed, quantiles):
    assert read({"quantiles": typed}).quantiles == quantiles


@pytest.mark.parametrize("typed", ["0,5", "2,5", "2,5%", "0.5,50", "1", "", "100%", "0%"])
def test_ambiguous_or_impossible_quantiles(typed):
    with pytest.raises(ValueError, match="quantiles"):
        read({"quantiles": typed})


def test_what_papermill_hands_over():
    p = read({"size": "1,000", "max_defenders": 40, "samples": 1e4, "output_dir": "~/x"})
    assert (p.max_attackers, p.max_defenders, p.samples, p.output_dir) == (1000, 40, 10_000, Path.home() / "x")


@pytest.mark.parametrize(
    ("given", "panels"),
    [
        ({}, ["classic", "draws"]),
        ({"rules": "wall"}, ["wall", "classic"]),
        ({"compare": "None"}, ["classic"]),
        ({"rules": "wall", "compare": "risiko"}, ["wall"]),
    ],
)
def test_panels(given, panels):
    assert list(map(str, read(given).rule_sets)) == panels


@pytest.mark.parametrize("name", notebooks.CHAPTERS)
def test_notebooks_have_the_same_defaults(name):
    declared = papermill.inspect_notebook(str(notebooks.FOLDER / f"{name}.ipynb"))
    assert "output_dir" in declared or name == "09_conclusion"  # which writes no files
    values = {key: eval(entry["default"]) for key, entry in declared.items()}
    assert values.items() <= (DEFAULTS | {"output_dir": None}).items()


@pytest.mark.parametrize(
    "typed",
    [
        "heatmaps,ribbons",
        " Ribbons, heatmap ",
        "4 5",
        "05;04;4",
        "4-5",
        "5 – 4",
        "04_heatmaps+05_ribbons.ipynb",
        "notebooks/04_heatmaps.ipynb notebooks/05_ribbons.ipynb",
        [4, "ribbons"],
    ],
)
def test_chapters_as_people_name_them(typed):
    assert read({"chapters": typed}).chapters == ("04_heatmaps", "05_ribbons")


def test_the_notebooks_are_numbered_in_reading_order():
    assert [int(name[:2]) for name in notebooks.CHAPTERS] == list(range(1, 12))


def test_chapters_keep_the_order_of_the_page():
    chosen = read({"chapters": "claims, One battle, variants, continents"}).chapters
    assert chosen == ("03_one_battle", "07_continent", "08_variants", "11_claims")
    assert read({"chapters": "All"}) == read({})


@pytest.mark.parametrize("typed", ["heatmaps,maps", "0", "12", "4-13", "", ",", "4.5"])
def test_a_wrong_chapter_gets_the_list(typed):
    with pytest.raises(ValueError, match=r"chapters has no chapter .* 1 overview, 2 dice, .* 11 claims"):
        read({"chapters": typed})


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return tmp_path_factory.mktemp("checkout")


@pytest.fixture(scope="module")
def make(checkout):
    """make in a copy of the checkout, whose environment only prints how it was called."""
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    shutil.copytree(ROOT / "riskstats", checkout / "riskstats")
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, checkout)
    (checkout / ".venv/bin").mkdir(parents=True)
    (checkout / ".venv/bin/python").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (checkout / ".venv/bin/python").chmod(0o755)
    (checkout / ".venv/installed-report").touch()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {"PATH": path, "SIZE": "ten", "PYTHON": "false"}
    return lambda *words: subprocess.run(["make", *words], cwd=checkout, env=env, capture_output=True, text=True)


def test_a_bare_make_writes_here_and_ignores_exported_variables(make):
    assert make("report").stdout.split() == ["-m", "riskstats", "report", "--out", "."]


def test_make_passes_every_parameter_as_typed(make, checkout):
    values = read({}).plain() | {"size": 3, "quantiles": "5%, 50%"}
    values["output_dir"] = "a b'c\"é $HOME $(shell touch made) `touch made` #;"
    values["chapters"] = "4, One battle"
    values["notebooks"] = ROOT / "notebooks"
    done = make("report", *(f"{as_variable(name)}={values[name]}" for name in HELP))
    assert set(done.stdout.splitlines()[3:]) == {f"{as_flag(name)}={values[name]}" for name in HELP}
    assert not (checkout / "made").exists()


@pytest.mark.parametrize(
    "word",
    [
        "NOTEBOOKS=riskstats",
        "NOTEBOOKS=nowhere",
        "CHAPTERS=maps",
        "CHAPTERS=none",
        "SIZE=0",
        "SIZE=ten",
        "SIZE=",
        "SIZE=1001",
        "RULES=clasic",
        "SZIE=50",
        "OUT=Makefile",
        "PYTHON=false",
    ],
)
def test_make_stops_at_a_bad_parameter(make, word):
    done = make("report", word)
    assert done.returncode and not done.stdout
    assert word.partition("=")[0] in done.stderr and done.stderr.count("\n") <= 2
