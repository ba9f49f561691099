"""What the overview, the one battle, the heatmaps, the ribbons and the conclusion say."""

import re
from functools import cache
from unittest.mock import Mock, patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from builds import ROOT, prose

import riskstats as rs
from riskstats.chapter import Chapter

pytest_plugins = ["builds"]

PUBLISHED = [
    "ten attackers beat ten defenders 56.8% of the time",
    "the chance is 48.0%",
    "favored at 100 v 100, and still loses 17.6% of the time",
    "each defender has a price: 1 ÷ 1.17, or about 0.85 attackers",
    "not symmetric: attackers take longer to die",
    "dips to 36.3% at 2 v 2, and passes a half at 5 v 5",
    "that turns 56.8% into 89.3%",
    "Few winners have just one army left",
    "So the average margin, +0.9, is a poor guess",
    "Each extra attacker is a match for 1.17 defenders",
    "At 10 v 10 it is 56.8% under classic and 89.3% under draws",
    "going from 8 to 9 attackers adds 10.0 points",
    "At 10 v 10 it is 26.9% under classic and 54.9% under draws",
    "a share of about 1 − 0.85 × defenders ÷ attackers",
    "lie flat where the attacker is sure to win and stand upright where the attacker is sure to lose",
    "1.45 × √defenders for a sure win, and 1.84 × √attackers for a sure loss",
    "At 10 v 10 it is −9 under classic and −6 under draws",
    "At 10 v 10 it is −3 under classic and +4 under draws",
    "At 10 v 10 it is +2 under classic and +6 under draws",
    "At 10 v 10 it is +4 under classic and +7 under draws",
    "At 10 v 10 it is +9 under classic and +10 under draws",
    "Near certainty is dear",
    "A small lead covers a bad day",
    "From 38 v 38 on you need no lead",
    "On an ordinary day you simply pay the price",
    "To hold off 10 attackers 70% of the time takes 14 defenders. A garrison of 11 breaks even.",
    "On a great day a few defenders hardly count",
    "Under classic rules, 50% takes 10, 70% takes 12",
    "Under draws rules, 50% takes 6, 70% takes 8",
    "and 1.17 in a long battle",
    "and 0.85 in a long battle",
    "you pay 0.85 for each defender, give or take 1.45 times",
]


def test_sentences_have_the_published_values(built):
    text = prose(built)
    assert [sentence for sentence in PUBLISHED if sentence not in text] == []


@cache
def cells_of(chapter):
    notebook = nbformat.read(next(ROOT.glob(f"notebooks/{chapter}_*.ipynb")), 4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run(chapter, until=None, **parameters):
    """The computed text of a chapter, up to the cell that holds `until`, and its names. Drawing is only recorded."""
    said = []
    ax = Mock(child_axes=[])
    plots = dict.fromkeys(["heatmap", "contours", "ribbon", "histogram"], ax.plots)

    def publish(_chapter, panels, name, title, *, caption, alt, data):
        said.append(f"{title}. {caption}")

    with (
        patch.multiple(rs.plots, **plots),
        patch.multiple(plt, show=Mock(), subplots=Mock(return_value=(Mock(axes=[ax]), ax))),
        patch.object(Chapter, "figure", publish),
        patch("riskstats.chapter.say", said.append),
    ):
        names = {}
        for cell in cells_of(chapter):
            exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", []):
                names.update(parameters, compare="none")
            if until and until in cell.source:
                break
    text = " ".join(" ".join(said).replace("**", "").replace("`", "").split())
    assert not re.findall(r"\b(?:nan|inf|None)\b| 1 (?:attackers|defenders|armies)", text)
    return text, names


@cache
def maps_and_ribbons(**parameters):
    heatmaps, _ = run("04", **parameters)
    ribbons, _ = run("05", **parameters)
    return f"{heatmaps} {ribbons}"


def numbers(pattern, text):
    """The numbers that stand where the pattern has #."""
    found = re.search(re.escape(pattern).replace(r"\#", r"(\d+(?:\.\d+)?)"), text)
    assert found, pattern
    return [float(number) if "." in number else int(number) for number in found.groups()]


@pytest.mark.parametrize("rules", ["classic", "fortification", "zombies"])
def test_the_numbers_follow_the_rules_and_the_fixed_armies(rules):
    text = maps_and_ribbons(rules=rules, size=100, fixed_attackers=7, fixed_defenders=15)

    def battle(attackers, defenders=15):
        return rs.battle(attackers, defenders, rules=rules)

    assert not re.findall(" 10 defenders|10 v 10", text.replace("takes 10", ""))
    assert f"At 7 v 15 it is {battle(7).shown()} under {rules}" in text
    (safe,) = numbers("Against 15 defenders, a chance of over 99% takes # attackers", text)
    assert safe == rs.attackers_needed(15, chance=0.99, rules=rules)
    (holding,) = numbers("To hold off 7 attackers 70% of the time takes # defenders", text)
    assert holding == rs.defenders_needed(7, chance=0.7, rules=rules)
    (half,) = numbers("To keep half of your armies against 15 defenders, bring #", text)
    assert battle(half - 1).survival < 0.5 <= battle(half).survival
    recruit, gain = numbers("to # attackers adds # points", text)
    gains = np.diff([battle(attackers).win for attackers in range(60)])
    assert (recruit, gain) == (gains.argmax() + 1, round(100 * gains.max(), 1))

    flat, upright = numbers("tends to # × √defenders for a sure win, and # × √attackers", text)
    assert battle(1200, 300).std / 300**0.5 == pytest.approx(flat, rel=0.02)
    assert battle(300, 1500).std / 300**0.5 == pytest.approx(upright, rel=0.02)
    (price,) = numbers("a share of about 1 − # × defenders", text)
    assert battle(1200, 300).survival == pytest.approx(1 - price / 4, abs=0.005)
    (kills,) = numbers("the attacker kills # defenders for each army lost", text)
    assert (battle(110, 600).mean - battle(100, 600).mean) / 10 == pytest.approx(kills, abs=0.01)
    assert battle(600, 100).mean - battle(600, 110).mean == pytest.approx(10 * price, abs=0.1)


def test_the_85th_attacker_adds_most_against_100():
    assert "against 100 the best that one attacker adds is 2.9" in maps_and_ribbons(size=100)


def test_a_streak_does_not_last_through_a_large_battle():
    (lost,) = numbers("at 100 v 100 even this luck costs # armies", maps_and_ribbons(size=100))
    assert lost == 100 - rs.battle(100, 100).quantile(0.99)


def test_a_finding_is_left_out_where_it_does_not_hold():
    fortified = maps_and_ribbons(rules="fortification", size=100, fixed_attackers=7, fixed_defenders=15)
    assert "favors the defender" in fortified and "The lead that you need grows" in fortified
    assert not re.findall("small lead|no lead at all|third die|hardly count", fortified)
    assert "only the loser's size" not in maps_and_ribbons(rules="defender.bonus=9")
    tiny = maps_and_ribbons(size=3)
    assert "These maps stop short of 10 v 10, so the examples use 3 v 3" in tiny
    assert not re.findall("slope|rays|bands|matters most|pay the price", tiny)


@pytest.mark.parametrize(
    ("rules", "verdict"), [("defender.bonus=9,9", "none"), ("attacker.bonus=9+defender.bonus=0,9", "every one")]
)
def test_battles_without_luck_have_no_price(rules, verdict):
    text = maps_and_ribbons(rules=rules, size=12)
    assert f"The attacker wins {verdict} of these battles" in text
    assert not re.findall("price|√|long battle|insurance", text)


def test_the_text_beside_simulated_maps_is_exact():
    text = maps_and_ribbons(method="simulated", samples=5, quantiles="2.5%,5%")
    assert "At 10 v 10 it is 56.8% under classic" in text and "50% takes 10, 70% takes 12" in text
    assert text.count("A terrible day:") == 2 and text.count("Near certainty is dear") == 1
    assert "ordinary day" not in text


def example(name):
    """The names that the plain code of this function leaves behind."""
    (cell,) = (cell for cell in cells_of("03") if f"def {name}(" in cell.source)
    names = {"rs": rs, "seed": 1}
    exec(cell.source, names)
    return names


def test_the_plain_recursion_and_simulator_play_risk(capsys):
    assert float(example("win")["win"](10, 10)) == pytest.approx(0.5675928721351304, abs=1e-15)
    assert "same fraction: True" in capsys.readouterr().out
    rolled = example("attacker_wins")
    assert abs(rolled["share"] - 0.5676) < 3 * rolled["standard_error"]


def test_humps_are_named_only_where_there_are_two():
    text, _ = run("03", until="outcome_histogram", fixed_attackers=20, fixed_defenders=5)
    assert "two humps" not in text
    assert numbers("range from +# to +#", text) == list(rs.battle(20, 5).quantile([0.05, 0.95]))


def test_marks_are_where_their_keys_say():
    _, names = run("04")
    marks = {(call.args[1], *call.args[3], call.args[4]) for call in names["ax"].plots.mock_calls if call.args[3:]}
    assert {mark for mark in marks if mark[0] != "std"} == {
        ("win", 0.1, 0.9, "10% and 90%"),
        ("survival", 0.25, 0.75, "25% and 75%"),
        ("win", 0.5, "Even odds"),
    }
    _, names = run("05", size=40)
    of_attackers, of_defenders = (call.args for call in names["ax"].hlines.mock_calls)
    assert of_attackers == (0, *(rs.attackers_needed(10, chance=chance) - 0.5 for chance in (0.01, 0.99)))
    assert of_defenders == (0, *(rs.defenders_needed(10, chance=chance) - 0.5 for chance in (0.01, 0.99)))


@pytest.mark.parametrize("name", ["battles_played", "simulation_error"])
def test_figures_without_printed_values_have_readouts(built, name):
    page = (built / "report.html").read_text(encoding="utf-8")
    figure, _ = page.partition(f'id="figure-{name}"')[2].split("</figure>", 1)
    assert re.search(r'data-values="[^"]', figure)
