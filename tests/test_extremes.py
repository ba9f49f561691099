"""Reports at the ends of the parameters. Their sentences must stay true."""

import shutil

from builds import FOLLOWING_THE_RULES, STUDY, prose, report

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
    assert "take more than the map’s 1,000 attackers" in text and "simulated 1 time," not in text
    assert figures(tmp_path) >= {*STUDY, "quantile_01", "quantile_99"}
    assert text.index("the defender gets +9") < text.index("In classic Risk, ten attackers beat ten")
    assert "in one heap 0% of the time" in text and "each with those rules, it is 0%" in text
    assert "rules that wins 0% against 10, and 0% against 50" in text and "Bring four more" not in text
    assert "At 10 v 1 it is 0% under defender.bonus=9,9 and 100% under attacker.bonus=9,9" in text
