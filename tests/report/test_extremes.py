"""Reports at the ends of the parameters."""

import re
import shutil

from builds import FOLLOWING_THE_RULES, STUDY, prose, report
from chapters import cells_of

from riskstats.report.notebooks import tags

pytest_plugins = ["builds"]


def figures(out):
    return {path.stem for path in (out / "figures").iterdir()}


def test_one_battle_simulated_once(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)  # the chapters that take none of these parameters are kept
    flags = "--size 1 --method simulated --samples 1 --rules draws --compare none --figure-format svg"
    report(tmp_path, *flags.split())
    text = prose(tmp_path)
    assert "simulated 1 time," in text and "first panel" not in text
    assert figures(tmp_path) >= {*STUDY, "quantile_01", "quantile_99"}


def test_a_thin_grid_under_hopeless_rules(tmp_path):
    flags = "--max-attackers 1000 --max-defenders 1 --rules defender.bonus=9,9 --compare attacker.bonus=9,9 --dpi 50"
    report(tmp_path, *flags.split(), "--figure-format", "pdf", chapters=FOLLOWING_THE_RULES)
    text = prose(tmp_path)
    assert "simulated 1 time," not in text and "out of reach" in text
    assert figures(tmp_path) >= {*STUDY, "quantile_01", "quantile_99"}
    assert "the defender gets +9" in text and text.count("leaves out the paragraphs") == 1
    assert "For 10 v 1 under defender.bonus=9,9 rules it is 0%" in text
    for chapter in FOLLOWING_THE_RULES:
        for cell in cells_of(chapter):
            if cell.cell_type == "markdown" and (lesson := re.search(r"\*\*([\w ,.]{20,})\*\*", cell.source)):
                is_left_out = bool(tags(cell) & {"classic", "exercise"})
                assert (lesson[1] not in text) == is_left_out, lesson[1]
