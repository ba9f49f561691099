"""Random rules, and random text for the parsers."""

from contextlib import suppress

import brute
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import riskstats as rs
from riskstats import _parameters as parameters
from riskstats import _parsing
from riskstats.cli.question import read_armies
from riskstats.rules.text import NAMED, SETTINGS


@st.composite
def sides(draw):
    faces = draw(st.lists(st.integers(2, 5), min_size=1, max_size=3))
    bonus = draw(st.lists(st.integers(-2, 2), max_size=len(faces)))
    return rs.Side(len(faces), faces=faces, bonus=bonus, clamp=draw(st.booleans()))


ties = st.sampled_from(["defender", "attacker", "draw"])


@st.composite
def rule_sets(draw):
    with suppress(ValueError):  # a battle that could never end
        return rs.Rules(draw(sides()), draw(sides()), draw(ties), draw(st.booleans()))
    assume(False)


armies = st.integers(1, 8)


@given(rule_sets(), armies, armies, st.integers(0, 4))
def test_solver_against_brute_force(rules, a, d, stop):
    table = rs.battle(a, d, rules=rules, retreat_at=stop, exact=True).table
    assert {(a, d): p for a, d, p in table.itertuples(index=False)} == brute.endings(rules, a, d, stop)


@given(rule_sets(), st.integers(1, 40), st.integers(1, 40), st.integers(1, 99))
def test_grid_against_battle(rules, a, d, percent):
    row = rs.grid(a, d, rules=rules, quantiles=[percent / 100]).iloc[-1]
    outcome = rs.battle(a, d, rules=rules)
    assert row.iloc[-1] == outcome.quantile(percent / 100)
    assert (row.win, row.loss) == pytest.approx((outcome.win, outcome.loss), rel=1e-11, abs=0)
    assert (row["mean"], row["std"]) == pytest.approx((outcome.mean, outcome.std), abs=1e-11)


@given(rule_sets(), armies, armies)
def test_simulator_against_solver(rules, a, d):
    exact, simulated = rs.battle(a, d, rules=rules), rs.simulate(a, d, rules=rules, samples=20_000, seed=1)
    assert set(simulated.pmf.index) <= set(exact.pmf.index)
    assert abs(simulated.mean - exact.mean) <= 5 * exact.std / np.sqrt(20_000) + 3 * (a + d) / 20_000


@settings(max_examples=25)
@given(rule_sets(), st.booleans())
def test_best_play_against_value_iteration(rules, sees_roll):
    expected = brute.best_play(rules, 3, 3, sees_roll)
    assert rs.best_play(3, 3, rules=rules, sees_roll=sees_roll).win == pytest.approx(expected, abs=1e-11)


@settings(max_examples=300)
@given(rule_sets())
def test_text_form_round_trip(rules):
    assert rs.Rules.parse(str(rules)) == rules


@settings(max_examples=300)
@given(st.sampled_from([2, 3]), st.lists(st.integers(-3, 3), min_size=4, max_size=4))
def test_rules_are_refused_exactly_if_a_battle_could_never_end(faces, bonus):
    attacker, defender = (rs.Side(2, faces=faces, bonus=pair, clamp=True) for pair in (bonus[:2], bonus[2:]))
    stand_in = type("Rules", (), {"attacker": attacker, "defender": defender, "ties": "draw"})
    endless = any(brute.round_odds(stand_in, i, j) == {(0, 0): 1} for i in (1, 2) for j in (1, 2))
    try:
        rs.Rules(attacker, defender, "draw")
    except ValueError:
        assert endless
    else:
        assert not endless


pieces = [*NAMED, *SETTINGS, *"+=,.;%- ev0159_\n\x00²٣", "1,000", "true", "draw", "nan", "inf", "9" * 40, "1e99"]
texts = st.text() | st.lists(st.sampled_from(pieces), max_size=7).map("".join)
values = texts | st.floats() | st.integers() | st.none() | st.booleans() | st.lists(st.floats() | texts, max_size=3)


def value_or_clear_error(read, name):
    try:
        return read()
    except (ValueError, TypeError) as error:
        assert "\n" not in str(error) and len(str(error)) < 450
        assert name is None or name in str(error)


@settings(max_examples=500)
@given(texts)
def test_fuzzed_rules(text):
    rules = value_or_clear_error(lambda: rs.Rules.parse(text), None)
    assert rules is None or rs.Rules.parse(str(rules)) == rules


@settings(max_examples=500)
@given(texts)
def test_fuzzed_numbers(text):
    assert isinstance(value_or_clear_error(lambda: _parsing.whole_number("size", text), "size"), int | None)
    chance = value_or_clear_error(lambda: _parsing.chance("odds", text), "odds")
    assert chance is None or 0 < chance < 1
    assert all(isinstance(n, int) for n in value_or_clear_error(lambda: read_armies([text]), "armies") or [])


@settings(max_examples=1000)
@given(st.sampled_from(list(parameters.HELP)), values)
def test_fuzzed_parameters(name, value):
    if read := value_or_clear_error(lambda: parameters.read({name: value}), name):
        assert parameters.read(read.plain()).plain() == read.plain()
