"""Random rules, and random text for the parsers."""

from contextlib import suppress

import brute
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import riskstats as rs
from riskstats import parameters
from riskstats.cli.armies import read_armies
from riskstats.inputs import parsing
from riskstats.rules.text import NAMED, SETTINGS


@st.composite
def sides(draw):
    faces = draw(st.lists(st.integers(2, 5), min_size=1, max_size=3))
    bonus = draw(st.lists(st.integers(-2, 2), max_size=len(faces)))
    return rs.Side(len(faces), faces=faces, bonus=bonus, clamp=draw(st.booleans()), reroll_ones=draw(st.integers(0, 3)))


ties = st.sampled_from(["defender", "attacker", "draw"])


@st.composite
def rule_sets(draw):
    with suppress(ValueError):  # a battle that could never end
        return rs.Rules(
            draw(sides()), draw(sides()), draw(ties), draw(st.booleans()), draw(st.sampled_from([None, 1, 2]))
        )
    assume(False)


armies = st.integers(1, 8)


stops = st.sampled_from([None, lambda a, d: a < d, lambda a, d: d <= 2, lambda a, d: (a + 2 * d) % 5 == 0])


def as_dict(outcome):
    return {(a, d): p for a, d, p in outcome.table.itertuples(index=False)}


@given(rule_sets(), armies, armies, st.integers(0, 4), stops)
def test_solver_against_brute_force(rules, a, d, retreat_at, stop):
    outcome = rs.battle(a, d, rules=rules, retreat_at=retreat_at, stop=stop, exact=True)
    assert as_dict(outcome) == brute.endings(rules, a, d, retreat_at, stop)


@settings(max_examples=30)
@given(rule_sets(), st.integers(50, 70), st.integers(50, 70), st.integers(0, 4))
def test_long_battles_against_following_each_state(rules, a, d, retreat_at):
    quick, slow = (
        rs.battle(a, d, rules=rules, retreat_at=retreat_at, stop=stop) for stop in (None, lambda a, d: False)
    )
    assert as_dict(quick) == pytest.approx(as_dict(slow), rel=1e-11, abs=0)


@given(rule_sets(), armies, armies)
def test_balanced_blitz_against_its_four_steps(rules, a, d):
    expected, options = brute.blitz(rules, a, d), {"rules": rules, "balanced_blitz": True}
    outcome, path = rs.battle(a, d, **options), rs.campaign(a, [d], **options)
    for found in (as_dict(outcome), {(a, d): p for _, a, d, p in path.table.itertuples(index=False)}):
        assert all(abs(found.get(ending, 0) - expected.get(ending, 0)) < 1e-12 for ending in found | expected)
    assert rs.win_chance(a, d, **options) == pytest.approx(outcome.win, abs=1e-12)


@given(rule_sets(), st.integers(1, 40), st.integers(1, 40), st.integers(1, 99))
def test_grid_against_battle(rules, a, d, percent):
    row = rs.grid(a, d, rules=rules, quantiles=[percent / 100]).iloc[-1]
    outcome = rs.battle(a, d, rules=rules)
    assert row.iloc[-1] == outcome.quantile(percent / 100)
    assert (row.win, row.loss) == pytest.approx((outcome.win, outcome.loss), rel=1e-11, abs=0)
    assert (row["mean"], row["std"]) == pytest.approx((outcome.mean, outcome.std), abs=1e-11)


@given(rule_sets(), armies, armies, stops)
def test_simulator_against_solver(rules, a, d, stop):
    exact, simulated = (
        rs.battle(a, d, rules=rules, stop=stop),
        rs.simulate(a, d, rules=rules, stop=stop, samples=20_000, seed=1),
    )
    assert set(simulated.pmf.index) <= set(exact.pmf.index)
    assert abs(simulated.mean - exact.mean) <= 5 * exact.std / np.sqrt(20_000) + 3 * (a + d) / 20_000


@settings(max_examples=25)
@given(rule_sets(), armies, armies)
def test_other_methods_against_solver(rules, a, d):
    win = float(rs.battle(a, d, rules=rules, exact=True).win)
    assert (rs.theory.markov_win(a, d, rules=rules), rs.win_chance(a, d, rules=rules)) == pytest.approx((win, win))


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
@given(
    st.sampled_from([2, 3]), st.lists(st.integers(-3, 3), min_size=4, max_size=4), st.integers(0, 2), st.integers(1, 2)
)
def test_rules_are_refused_exactly_if_a_battle_could_never_end(faces, bonus, rerolls, pairs):
    attacker, defender = (
        rs.Side(2, faces=faces, bonus=pair, clamp=True, reroll_ones=rerolls) for pair in (bonus[:2], bonus[2:])
    )
    stand_in = type("Rules", (), {"attacker": attacker, "defender": defender, "ties": "draw", "pairs": pairs})
    endless = any(brute.round_odds(stand_in, i, j) == {(0, 0): 1} for i in (1, 2) for j in (1, 2))
    try:
        rs.Rules(attacker, defender, "draw", pairs=pairs)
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
    assert isinstance(value_or_clear_error(lambda: parsing.whole_number("size", text), "size"), int | None)
    chance = value_or_clear_error(lambda: parsing.chance("odds", text), "odds")
    assert chance is None or 0 < chance < 1
    assert all(isinstance(n, int) for n in value_or_clear_error(lambda: read_armies([text]), "armies") or [])


@settings(max_examples=1000)
@given(st.sampled_from(list(parameters.HELP)), values)
def test_fuzzed_parameters(name, value):
    if read := value_or_clear_error(lambda: parameters.read({name: value}), name):
        assert parameters.read(read.plain()).plain() == read.plain()
