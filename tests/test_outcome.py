from fractions import Fraction
from io import StringIO

import pandas as pd
import pytest
from scipy.stats import binomtest

import riskstats as rs
from riskstats._tables import write_csv
from riskstats._words import percent


def test_reference_statistics():
    o = rs.battle(10, 10)
    assert (o.survival, o.mean, o.std) == pytest.approx((0.2692200488530979, 0.9292474927994563, 4.866324147786988))
    assert [o.quantile(q) for q in (0.01, 0.3, 0.5, 0.7, 0.99)] == [-9, -3, 2, 4, 9]
    assert [rs.battle(10, 10, rules="draws").quantile(q) for q in (0.01, 0.3, 0.5, 0.7, 0.99)] == [-6, 4, 6, 7, 10]
    assert (o.cdf(-11), o.cdf(0), o.cdf(10)) == (0, o.loss, 1)
    assert o.cdf(-4) == pytest.approx(o.pmf.loc[:-4].sum())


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


def test_no_rounding_across_a_threshold():
    assert percent(rs.battle(10, 7).win, against=0.8) == "79.98%"
    assert percent(0.80001, against=0.8) == "80.001%"
    assert percent(0.99995, against=0.9999) == ">99.99%"
    assert percent(0.5, against=0.5) == "50.0%"


def test_csv_keeps_text_as_text():
    table = pd.DataFrame({"text": ["=1+1", 'a,"b"', None], "n": [-1, 2, 3], "x": [1 / 3, None, -1e-20]})
    write_csv(table, file := StringIO())
    assert file.getvalue() == 'text,n,x\n\'=1+1,-1,0.333333333333\n"a,""b""",2,\n,3,-1e-20\n'
