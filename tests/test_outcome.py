from fractions import Fraction
from io import StringIO
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import riskstats as rs
from riskstats.outputs.bins import bin_span, bin_width
from riskstats.outputs.tables import write_csv
from riskstats.outputs.words import count, percent


def test_reference_statistics():
    o = rs.battle(10, 10)
    assert (o.survival, o.mean, o.std) == pytest.approx((0.2692200488530979, 0.9292474927994563, 4.866324147786988))
    assert [o.quantile(q) for q in (0.01, 0.3, 0.5, 0.7, 0.99)] == [-9, -3, 2, 4, 9]
    assert [rs.battle(10, 10, rules="draws").quantile(q) for q in (0.01, 0.3, 0.5, 0.7, 0.99)] == [-6, 4, 6, 7, 10]
    assert (o.cdf(-11), o.cdf(0), o.cdf(10)) == (0, o.loss, 1)
    assert o.cdf(-4) == pytest.approx(o.pmf.loc[:-4].sum())


def test_the_chance_to_lose_is_one_number_however_it_is_asked_for(rules):
    for armies in [(10, 10), (37, 41), (300, 280)]:
        outcome = rs.battle(*armies, rules=rules)
        assert outcome.cdf(0) == outcome.loss == outcome.chance(lambda a, d: a == 0)
        assert outcome.cdf(armies[0]) == outcome.chance(lambda a, d: True) == 1


def test_arrays_in_and_arrays_out():
    o = rs.battle(10, 10)
    assert o.quantile([0.3, 0.5]).tolist() == o.quantile(np.float32([0.3, 0.5])).tolist() == [-3, 2]
    assert o.quantile(pd.Series([0.3])).dtype == int and o.cdf([]).shape == (0,)
    margins = np.arange(-12, 12).reshape(4, 6)
    np.testing.assert_allclose(o.cdf(margins), [[o.pmf.loc[:m].sum() for m in row] for row in margins])
    assert rs.battle(1, 1, exact=True).cdf(range(-2, 2)).tolist() == [0, Fraction(7, 12), Fraction(7, 12), 1]


def test_the_chance_of_any_ending():
    o = rs.battle(10, 10, exact=True)
    assert o.chance(lambda a, d: a >= 5) == o.pmf.loc[5:].sum() and o.chance(lambda a, d: a == 0) == o.loss
    assert (o.shown(lambda a, d: a >= 6), o.shown("loss"), o.shown(lambda a, d: a > 10)) == ("20.3%", "43.2%", "0%")


def test_exact_results_are_fractions_that_add_up():
    o = rs.battle(9, 6, retreat_at=1, exact=True)
    assert all(isinstance(x, Fraction) for x in (o.win, o.loss, o.retreat, o.mean, o.survival, o.cdf(0), *o.pmf))
    assert min(o.win, o.loss, o.retreat) > 0
    assert o.win + o.loss + o.retreat == o.pmf.sum() == o.table.probability.sum() == 1
    assert o.mean == sum(margin * p for margin, p in o.pmf.items())


def test_fractions_too_long_for_python_still_print():
    o = rs.battle(1000, 1, rules="attacker.dice=6+defender.faces=20", exact=True)
    assert o.win.denominator > 10**4300
    for text in (repr(o), repr(o.win), str(o.mean), repr(o.table), repr(o.pmf), o._repr_html_()):
        assert 0 < len(text) < 60_000


@pytest.mark.parametrize("samples", [1, 30, 1000])
def test_the_interval_is_wilsons(samples):
    o = rs.simulate(5, 5, samples=samples, seed=3)
    expected = binomtest(round(o.win * samples), samples).proportion_ci(0.9, "wilson")
    assert o.win_interval(0.9) == pytest.approx(tuple(expected))


def test_only_a_certainty_is_shown_as_one():
    assert rs.battle(5000, 1).shown() == ">99.9%"
    assert rs.battle(1, 5000).shown() == "<0.1%"
    assert rs.battle(5, 0).shown() == "100%"
    assert rs.battle(5, 5, rules="defender.bonus=9,9").shown() == "0%"
    assert rs.simulate(50, 1, samples=100, seed=1).shown().startswith("100 in 100 (95% interval")


@pytest.mark.parametrize(
    ("a", "d", "rules", "text"),
    [
        (5, 5, "attacker.bonus=9,9", "100%"),
        (5, 5, "defender.bonus=9,9", "0%"),
        (900, 1, "classic", ">99.9%"),
        (1, 900, "classic", "<0.1%"),
        (10, 10, "classic", "56.8%"),
    ],
)
def test_every_result_agrees_on_what_is_certain(a, d, rules, text):
    results = [rs.battle(a, d, rules=rules), rs.campaign(a, [d], rules=rules), rs.best_play(a, d, rules=rules)]
    results += [rs.best_garrison(d, territories=1, attackers=a, rules=rules)] if a == d else []
    assert {result.shown() for result in results} == {text}
    assert all(text in repr(result) for result in results)


def test_a_campaign_shows_each_territory():
    attack = rs.campaign(10, [0, 7, 20], rules=["classic", "classic", "defender.bonus=9,9"], leave=[1, 1])
    assert [attack.shown(place) for place in (0, 1, 2, -1)] == ["100%", "72.6%", "0%", "0%"]
    assert rs.campaign(10, [7]).shown(against=0.8) == "79.98%"


@pytest.mark.parametrize("most", [3, 24, 200])
def test_bins_cover_the_margins_and_never_mix_signs(most):
    width = bin_width(-40, 61, most)
    spans = sorted({bin_span(margin, width) for margin in range(-40, 62)})
    assert (width == 1 or width % 2 == 0) and (0, 0) in spans and len(spans) <= most + 2
    assert all(before[1] + 1 == after[0] for before, after in pairwise(spans))
    assert all(bin_span(m, width)[0] <= m <= bin_span(m, width)[1] for m in range(-40, 62))


def test_no_rounding_across_a_threshold():
    assert percent(rs.battle(10, 7).win, against=0.8) == "79.98%"
    assert percent(0.80001, against=0.8) == "80.001%"
    assert percent(0.99995, against=0.9999) == ">99.99%"
    assert percent(0.5, against=0.5) == "50.0%"


@pytest.mark.parametrize("against", [80, 1, 0, -0.2, float("nan"), float("inf"), "80%"])
def test_a_threshold_must_be_a_probability(against):
    with pytest.raises((TypeError, ValueError), match="against must be"):
        percent(0.6, against=against)


def test_a_percentage_is_not_taken_for_a_probability():
    for wrong in (60, -0.2, float("inf")):
        with pytest.raises(ValueError, match="from 0 to 1"):
            percent(wrong)
    with pytest.raises(TypeError, match="digits"):
        percent(0.6, 0.8)
    assert (percent(1 + 1e-15), percent(-1e-17)) == (">99.9%", "<0.1%")


def test_plurals():
    nouns = "enemy, enemy army, day, loss, bonus, box, march, die, attack die, zombie, round"
    plurals = "enemies, enemy armies, days, losses, bonuses, boxes, marches, dice, attack dice, zombies, rounds"
    for noun, plural in zip(nouns.split(", "), plurals.split(", "), strict=True):
        assert [count(n, noun) for n in (0, 1, 2_000)] == [f"0 {plural}", f"1 {noun}", f"2,000 {plural}"]
    assert [count(n, "man", "men") for n in (1, 2)] == ["1 man", "2 men"]


def test_csv_keeps_text_as_text():
    table = pd.DataFrame({"text": ["=1+1", 'a,"b"', None], "n": [-1, 2, 3], "x": [1 / 3, None, -1e-20]})
    write_csv(table, file := StringIO())
    assert file.getvalue() == 'text,n,x\n\'=1+1,-1,0.333333333333\n"a,""b""",2,\n,3,-1e-20\n'


def test_csv_guards_headers_and_carriage_returns():
    write_csv(pd.DataFrame({"=a": ["b\r=c", "@d"]}), file := StringIO())
    assert file.getvalue() == "'=a\n\"b\n=c\"\n'@d\n"
