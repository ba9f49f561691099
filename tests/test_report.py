"""Whole reports, as a user builds them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from builds import ROOT, STUDY, contents, prose, report

import riskstats as rs
from riskstats.report.notebooks import CHAPTERS

pytest_plugins = ["builds"]


def test_a_rerun_has_the_bytes_of_a_first_build_from_a_wheel_in_a_hostile_environment(built, tmp_path):
    flags = "--size", "12", "--max-defenders", "7", "--quantiles", "2.5%,50%", "--figure-format", "svg"
    progress = report(plain := shutil.copytree(built, tmp_path / "plain"), *flags)
    assert sorted(re.findall(r"(\w+): ran", progress)) == ["04_heatmaps", "05_ribbons"]
    assert progress.count(": kept") == len(CHAPTERS) - 2
    names = {path.name for path in (plain / "figures").iterdir()}
    assert {f"{name}.svg" for name in [*STUDY, "quantile_02.5", "quantile_50"]} <= names
    assert "quantile_01.svg" not in names and "1% quantile not among this copy’s quantiles" in prose(plain)
    grid = pd.read_csv(plain / "data/grid.csv")
    for rules in ("classic", "draws"):
        expected = rs.grid(12, 7, rules=rules, quantiles=[0.025, 0.5])
        pd.testing.assert_frame_equal(grid[grid.rules == rules].iloc[:, 1:].reset_index(drop=True), expected)
    assert json.loads((plain / "data/run.json").read_text())["parameters"]["max_defenders"] == 7

    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site := tmp_path / "site {x}", "zip")
    (tmp_path / "matplotlibrc").write_text("figure.facecolor: red\nsavefig.bbox: tight\n")
    (kernel := tmp_path / "kernels/python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    (startup := tmp_path / "profile_default/startup").mkdir(parents=True)
    (startup / "exit.py").write_text("import os; os._exit(1)")
    hostile = dict.fromkeys(["JUPYTER_PATH", "IPYTHONDIR", "MATPLOTLIBRC"], str(tmp_path))
    env = os.environ | hostile | {"MPLBACKEND": "Agg", "PYTHONPATH": str(site), "TZ": "Asia/Tokyo"}
    report(odd := tmp_path / 'Zoë\'s "report" {1} \\ $x', *flags, cwd=tmp_path, env=env)
    assert contents(odd) == contents(plain)


def test_the_page_is_one_small_file_whose_links_lead_somewhere(built):
    page = (built / "report.html").read_text(encoding="utf-8")
    assert len(page.encode()) <= 4_000_000
    assert not re.findall(r'(?:src|srcset|(?<!<a )(?<!"address" )href)="(?!data:|#)', page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids)) and not set(re.findall(r'href="#([^"]+)"', page)) - set(ids)
    assert all((built / "data" / name).exists() for name in re.findall(r">([\w.]+\.csv)</a>", page))
    claims = page[page.index('id="claims"') : page.index('id="continent"')]
    assert not re.findall(r'href="#(dice|methods|strategy|variants)"', claims)  # but to the evidence


def test_the_text_of_an_svg_can_be_edited(built):
    assert re.search(r"<text[^>]*>Attackers \(able to fight\)</text>", (built / "figures/win_ratio.svg").read_text())


def test_released_files_and_columns_are_kept(built):
    released = json.loads((ROOT / "tests/released.json").read_text())
    for name, columns in released["tables"].items():
        assert list(pd.read_csv(built / f"data/{name}.csv"))[: len(columns)] == columns, name
    assert set(released["figures"]) <= {path.stem for path in (built / "figures").iterdir()}
    record = json.loads((built / "data/run.json").read_text())
    assert record["format"] == 1 and list(record["parameters"]) == released["parameters"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Ten attackers beat ten defenders 56.8% of the time",
        "that turns 56.8% into 89.3%",
        "At 25 v 25 the exact chance is 65.6% under classic",
        "At 10 v 10 the exact share is 26.9% under classic and 54.9% under draws",
        "Under classic rules, 50% takes 10, 70% takes 12",
        "10 v 7 wins 79.98%, which is short of 80%, so it takes 11",
        "Even odds against 50 then take 51 attackers, not 95",
        "it is 17 instead of 19",
        "15 v 10, which is 87.7% with fair dice, is 100% there",
        "Of the 3,069 with a chance between 5% and 95%, 2,865 are within a point",
        "for 5 v 20 it gives 0.80%, and the truth is 0.28%",
        "the attacker wins 18.3% of the time, and the defender keeps 50 or more in 0.32%",
        "Of the 25 claims that we count",
        "Martin Ueding",
    ],
)
def test_sentences_have_the_published_values(built, sentence):
    assert sentence in prose(built)
