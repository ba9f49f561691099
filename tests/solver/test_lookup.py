from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import riskstats as rs
from riskstats.solver import lookup


@pytest.fixture(autouse=True)
def no_tables(monkeypatch):
    monkeypatch.setattr(lookup, "_tables", {})


def test_numbers_as_the_table_grows():
    for a, d in [(12, 9), (9, 12), (64, 65), (300, 2), (12, 9), (2, 200), (np.uint8(200), 200.0), (4_000, 4_700)]:
        for options in ({}, {"rules": "draws"}, {"balanced_blitz": True}):
            chance = rs.win_chance(a, d, **options)
            assert type(chance) is float
            assert chance == pytest.approx(rs.battle(a, d, **options).win, rel=1e-11)


def test_a_side_with_no_armies():
    assert (rs.win_chance(0, 5), rs.win_chance(5, 0)) == (0, 1)
    np.testing.assert_equal(rs.win_chance([0, 0, 5, 0, 9_000], [0, 5, 0, 9_000, 0]), [np.nan, 0, 1, 0, 1])


def test_arrays_are_broadcast():
    expected = rs.grid(127, 90).win.to_numpy().reshape(127, 90)
    found = rs.win_chance(np.arange(1, 128, dtype=np.int8)[:, None], pd.Series(np.arange(1.0, 91)))
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    assert rs.win_chance([], 3).shape == (0,)


def test_series_with_the_same_labels_are_paired():
    battles = pd.DataFrame({"a": [5, 9], "d": [2, 7]}, index=["Peru", "Siam"])
    assert list(rs.win_chance(battles.a, battles.d)) == [rs.win_chance(5, 2), rs.win_chance(9, 7)]


def test_masked_armies_give_masked_chances():
    attackers = np.ma.masked_invalid([5, np.nan, 9])
    defenders = np.ma.masked_less([[2], [-1]], 0)
    assert rs.win_chance(attackers, defenders).tolist() == [
        [rs.win_chance(5, 2), None, rs.win_chance(9, 2)],
        [None, None, None],
    ]
    assert rs.win_chance(5, defenders).tolist() == [[rs.win_chance(5, 2)], [None]]
    assert rs.win_chance(np.ma.masked, 2).mask


def test_battles_beyond_the_table(monkeypatch):
    a, d = np.array([[3], [40], [25]]), [30, 2, 30]
    expected = rs.win_chance(a, d)
    monkeypatch.setattr(lookup, "MAX_TABLE", 20)
    np.testing.assert_allclose(rs.win_chance(a, d), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("0, 0", "both 0"),
        ("-1, 3", "attackers.*-1"),
        ("3, -1", "defenders.*-1"),
        ("10**30, 1", "attackers.*100,000"),
        ("1, 10**30", "defenders.*100,000"),
        ("[10**30], 1", "attackers.*100,000"),
        ("pd.Series([5, 9]), pd.Series([2, 7], index=[1, 0])", "different indexes"),
        ("pd.DataFrame({'a': [5], 'b': [9]}), pd.DataFrame({'b': [2], 'a': [7]})", "different indexes"),
        ("pd.DataFrame({'a': [5], 'b': [9]}), pd.Series({'b': 2, 'a': 7})", "different indexes"),
        ("pd.Series([5, None], dtype='Int64'), 3", "attackers.*(nan|NA)"),
        ("True, 3", "attackers.*True"),
        ("3, None", "defenders.*None"),
        ("[2, True], 3", "attackers.*True"),
        ("np.array([True]), 3", "attackers.*True"),
        ("np.array([2, -1]), 3", "attackers.*-1"),
        ("3, np.array([1, 2.5, 3])", "defenders.*2.5"),
        ("3, np.array([1, np.nan])", "defenders.*nan"),
        ("[1, 2], [1, 2, 3]", "shapes"),
        ("3, 3, rules=['classic']", "rules must be"),
        ("3, 3, balanced_blitz=0", "True or False"),
    ],
)
def test_bad_arguments_do_not_reach_a_table(arguments, cause):
    rs.win_chance(10, 10)
    with pytest.raises((TypeError, ValueError), match=cause):
        eval(f"rs.win_chance({arguments})")


def test_threads_share_tables_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(lookup, "MAX_BYTES", 200_000)
    asked = [(n, 150 - n, rules) for n in range(5, 150, 10) for rules in ("classic", "capital", "zombies", "bunker")]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda each: rs.win_chance(*each[:2], rules=each[2]), asked))
    assert found == pytest.approx([rs.battle(a, d, rules=rules).win for a, d, rules in asked], rel=1e-11)
    assert 0 < sum(table.nbytes for table in lookup._tables.values()) <= 200_000
