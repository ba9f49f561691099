"""What the dice, methods and claims chapters say and draw, against published values."""

from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product
from xml.etree import ElementTree

import brute
import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
import referee
from builds import ROOT, prose

import riskstats as rs
from riskstats.theory.pearson import rejection_chance

pytest_plugins = ["builds"]
CLASSIC = rs.Rules()


@pytest.fixture(scope="module")
def text(built):
    return prose(built)


DICE = [
    "the defender loses 1.079 armies on average, and the attacker 0.921",
    "3 v 2 0 v 2 37.2% 2890/7776",
    "The attacker’s best two average 4.96 and 3.50, the defender’s 4.47 and 2.53",
    "3 v 2 7,776 4,109 3,052 20.7%",
    "The true chances to lose both are 44.8% and 29.3%",
    "it is 581/791 (73.5%), 2275/4109 (55.4%), 9765/22127 (44.1%) and 44811/122141 (36.7%)",
    "the attacker wins 41.7% of the pairs at 1 v 1",
    "Fair dice show 9 or more sixes among 30 in 5.1% of records",
    "the test weighs all six: fair dice are at least this uneven 53% of the time",
    "Over 100 rounds, counting faces catches that 97% of the time, and counting losses only 7%",
    "Fair dice would give about 22, 20 and 18",
    "Our own dice pass",
]
METHODS = [
    "Closed form 0.7854543151 0.5675928721 0.6564518121 as equal fractions",
    "Their mean is 2.6922",
    "is won 99.8911% of the time",
    "The 27 terms of the numerator",
    "equals our solver in 625 of the 625 battles",
    "is our 4 v 2: 2279684105/2902376448",
    "Of the 3,069 with a chance between 5% and 95%, 2,865 are within a point",
    "for 5 v 20 it gives 0.80%, and the truth is 0.28%",
    "50% 6d/7 + 0.7 88 0 1",
    "at 3 v 16 the defender gains by rolling 1 die against 3",
    "from 4.5 points too low, at 3 v 5, to 3.7 too high, at 4 v 2",
    "An Optimal Dice Rolling Policy for Risk",
]
CLAIMS = [
    "Its attacker kills 2.13 for each army lost, and the real one 1.17",
    "still win 50.2% against 19. In the real game they drop to 49.4% against 11",
    "Even odds against ten attackers take 11 defenders",
    "the attacker wins 18.3% of the time, and the defender keeps 50 or more in 0.32%",
    "Of the 25 claims that we count, 23 hold for the study’s rules and 10 for Risk",
    "At 10 v 10 the attacker mostly keeps most armies draws only 55.4% 20.3% chance to keep 6 or more: at least 50%",
    "That changes near 5 v 5 draws only 4 38",
    "3 have a slim chance against 17 draws only 1.45% 0.07%",
    "15 v 10 loses about 1% draws only 0.98% 12.3%",
    "They hold about 70% of the time draws only 73.7% 98.1%",
    "100 v 100 can leave either side with 50 not counted 3e-13 9e-06",
    "The Factions article is right in 12 of its 12 rows",
]


@pytest.mark.parametrize("sentence", [*DICE, *METHODS, *CLAIMS])
def test_sentences_have_the_published_values(text, sentence):
    assert sentence in text


def test_the_worked_line_of_the_proof(built):
    for n in range(2, 12):
        formula = Fraction(35, 216) * Fraction(5, 12) * Fraction(55, 216) ** (n - 2)
        assert referee.gap(CLASSIC, ("defender", 1, 1), 1, n) == formula
    one_die = ("attacker", 1, 0)
    gaps = [referee.gap(CLASSIC, one_die, 2, n) for n in range(2, 8)]
    assert " ".join(f"{float(gap):.5f}" for gap in gaps) in (built / "report.html").read_text(encoding="utf-8")


def test_the_built_certificate_passes(built):
    assert rs.theory.check_certificate(pd.read_csv(built / "data/all_dice_certificate.csv"))


def test_the_power_against_loaded_dice(built):
    """The chapter's own odds and simulation, against a list of all rolls and the package's test of faces."""
    faces = dict.fromkeys(range(1, 6), 0.15) | {6: 0.25}
    odds = dict.fromkeys(rs.round_odds(3, 2), 0)
    for roll in product(faces, repeat=5):
        sixes = roll.count(6)
        losses = brute.losses(CLASSIC, roll[:3], roll[3:])
        odds[losses] += 0.25**sixes * 0.15 ** (5 - sixes)
    by_faces = rejection_chance(faces, dict.fromkeys(faces, 1 / 6), 500, 0.05)

    table = pd.read_csv(built / "data/fairness_power.csv", index_col="bias")
    row = table.loc["All dice show a six 1 time in 4"]
    assert row.noticed_in_100_rounds == pytest.approx(rs.theory.fairness_power(odds, 100))
    assert row.noticed_by_faces == pytest.approx(by_faces, abs=0.006)


@pytest.mark.parametrize(
    ("name", "column"),
    [("normal_approximation", "error"), ("independence_error", "error_in_points"), ("claims", "due_to_dice")],
)
def test_differences_are_saved_without_rounding_noise(built, name, column):
    saved = pd.read_csv(built / f"data/{name}.csv", dtype=str)[column].dropna()
    assert "-0" not in set(saved)
    assert {Decimal(number).as_tuple().exponent for number in saved} <= set(range(-9, 1))


def drawn(notebook, figure, monkeypatch):
    """The panels that a figure's analysis draws, run after the chapter's set-up."""
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    cells = nbformat.read(ROOT / f"notebooks/{notebook}.ipynb", 4).cells
    names = {}
    for cell, following in pairwise(cells):
        is_analysis = "chapter.figure(" in following.source and f'"{figure}"' in following.source
        if is_analysis or "setup" in cell.metadata.get("tags", []):
            exec(cell.source, names)
    plt.close(names["figure"])
    return names["figure"].axes


def curves(ax):
    return {line.get_label(): dict(line.get_xydata()) for line in ax.lines}


def test_the_figure_of_sorted_dice(monkeypatch):
    two, three = drawn("02_dice", "order_statistics", monkeypatch)
    assert two.get_title("left").startswith("2 dice")
    assert two.get_xlabel() == "The die shows"
    assert curves(two)["Lowest"][1] == 11 / 36
    assert curves(three)["Highest"][6] == 91 / 216
    assert curves(three)["Middle"][3] == 52 / 216


def test_the_figure_of_many_dice_has_values_and_a_readout(built):
    svg = ElementTree.parse(built / "figures/many_dice.svg")
    labels = {label.text: label.attrib for label in svg.iterfind(".//{*}text")}
    ends = [labels[share] for share in ("65.2%", "27.3%", "20.7%")]  # at 20, 24 and 30 defense dice
    for direction in "xy":  # each further right, and lower down
        places = [float(end[direction]) for end in ends]
        assert places == sorted(places)
    assert "rotate(-90" not in labels["Defense dice"]["transform"]
    page = (built / "report.html").read_text(encoding="utf-8")
    figure = page.partition('id="figure-many_dice"')[2].partition("</figure>")[0]
    assert 'data-values="' in figure


def test_the_map_of_the_normal_approximation(monkeypatch):
    (ax,) = drawn("08_methods", "normal_approximation", monkeypatch)
    assert ax.get_xlabel().startswith("Attackers")
    assert ax.images[0].origin == "lower"
    at_5_v_20 = ax.images[0].get_array()[20 - 1, 5 - 1]
    assert at_5_v_20 == pytest.approx(0.80 - 0.28, abs=0.01)
