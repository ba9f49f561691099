from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import factorial, prod

import numpy as np
import pandas as pd
import pytest
from scipy.special import chdtrc, chdtri, chndtr

import riskstats as rs
from riskstats.theory import fairness_power, fairness_test, goodness_of_fit, pearson, rounds_to_notice

FAIR = rs.round_odds(3, 2)
LOADED = {(0, 2): 0.34, (1, 1): 0.33, (2, 0): 0.33}


def tallies(results, rounds):
    for counts in product(range(rounds + 1), repeat=len(results) - 1):
        if sum(counts) <= rounds:
            yield dict(zip(results, (*counts, rounds - sum(counts))))


def chance_of(tally, odds):
    return factorial(sum(tally.values())) * prod(odds.get(r, 0) ** n / Fraction(factorial(n)) for r, n in tally.items())


def p_values(odds, rounds):
    """Every tally with its p-value, in fractions."""
    by_statistic = defaultdict(list)
    for tally in tallies(odds, rounds):
        statistic = sum(count**2 / odds[result] for result, count in tally.items())
        by_statistic[statistic].append(tally)
    tail = 0
    for statistic in sorted(by_statistic, reverse=True):
        tail += sum(chance_of(tally, odds) for tally in by_statistic[statistic])
        yield from ((tally, tail) for tally in by_statistic[statistic])


@pytest.mark.parametrize(
    ("dice", "rules", "rounds"),
    [
        ((3, 2), "classic", 1),
        ((3, 2), "classic", 14),
        ((1, 1), "classic", 24),  # the counts can equal their expectations
        ((1, 1), "draws", 12),  # two results are equally likely, so statistics tie
        ((3, 3), "capital", 7),
        ((3, 2), "draws", 4),
        ((2, 2), "attacker.bonus=9,9", 5),  # one result only
    ],
)
def test_p_values_size_and_power_against_enumeration(dice, rules, rounds):
    odds, actual = rs.round_odds(*dice, rules=rules), rs.round_odds(*dice, rules="zombies")
    exact = list(p_values(odds, rounds))
    for tally, p in exact:
        assert fairness_test({dice: tally}, rules=rules).p_value == pytest.approx(float(p), rel=1e-10, abs=0)
    for level, truth in product((0.01, 0.05, 0.3), (odds, actual, rs.round_odds(*dice, rules="draws"))):
        missed = sum(chance_of(tally, truth) for tally, p in exact if p > level)
        power = fairness_power(truth, rounds, dice=dice, rules=rules, level=level)
        assert power == pytest.approx(float(1 - missed), abs=1e-12)
        assert truth is not odds or power <= level


def test_large_counts_approach_the_chi_square_distribution():
    counts = {(0, 2): 37_000, (1, 1): 33_400, (2, 0): 29_600}
    statistic = sum((n - 100_000 * FAIR[r]) ** 2 / (100_000 * FAIR[r]) for r, n in counts.items())
    assert fairness_test({(3, 2): counts}).p_value == pytest.approx(chdtrc(2, float(statistic)), rel=0.01)
    shift = 2_000 * sum((LOADED[r] - p) ** 2 / p for r, p in FAIR.items())
    assert fairness_power(LOADED, 2_000) == pytest.approx(1 - chndtr(chdtri(2, 0.05), 2, shift), abs=0.01)


def test_sampled_p_values_agree_with_exact_ones(monkeypatch):
    counts = {(3, 3): {(0, 3): 9, (1, 2): 5, (2, 1): 11, (3, 0): 9}}
    zombies = rs.round_odds(3, 3, rules="zombies")

    def answers():
        return fairness_test(counts).p_value, fairness_power(zombies, 15, dice=(3, 3))

    exact = answers()
    monkeypatch.setattr(pearson, "MAX_STATES", 0)
    assert answers() == answers() != exact
    assert answers() == pytest.approx(exact, abs=4.5 * 0.5 / np.sqrt(pearson.SAMPLES))


def test_sampled_p_values_are_the_same_with_every_numpy():
    """NumPy 2.4 and 2.5 differ in what a seeded Generator's multinomial draws for counts as large as these."""
    counts = dict(enumerate([16_500, 16_800, 16_650, 16_540, 16_810, 16_700]))
    p_value = goodness_of_fit(counts, dict.fromkeys(counts, 1 / 6))
    statistic = np.var(list(counts.values())) * 36 / 100_000
    assert p_value == pytest.approx(chdtrc(5, statistic), abs=0.01)
    assert p_value == 20_832 / 50_001


@pytest.mark.parametrize("level", [1e-5, 1.9e-5, 1e-320])
def test_a_level_below_the_sampling_floor_is_refused(level):
    with pytest.raises(ValueError, match=r"level must be at least 0\.00002, .* 1,000 rounds of 4 possible results"):
        fairness_power({(0, 3): 1}, 1000, dice=(3, 3), level=level)
    with pytest.raises(ValueError, match=r"level must be at least 0\.00002"):
        rounds_to_notice(rs.round_odds(3, 3), dice=(3, 3), level=level)


def test_small_levels_work_wherever_a_p_value_can_reach_them():
    assert fairness_power({(0, 3): 1}, 1000, dice=(3, 3), level=2e-5) == 1
    assert fairness_power({(0, 3): 1}, 100, dice=(3, 3), level=1e-30) == 1  # few enough rounds to be exact
    assert fairness_power({(2, 0): 1}, 1000, level=1e-320) == 1
    assert 0 < fairness_power(FAIR, 1000, level=1e-30) <= 1e-30
    rounds = rounds_to_notice({(2, 0): 1}, level=1e-30)
    assert FAIR[2, 0] ** rounds <= 1e-30 < FAIR[2, 0] ** (rounds - 1)


def test_rounds_to_notice():
    rounds = rounds_to_notice(LOADED, power=0.9, level=0.01)
    assert fairness_power(LOADED, rounds - 1, level=0.01) < 0.9 <= fairness_power(LOADED, rounds, level=0.01)
    records = np.random.default_rng(1).multinomial(rounds, list(LOADED.values()), 500)
    noticed = np.mean([goodness_of_fit(dict(zip(LOADED, record)), FAIR) <= 0.01 for record in records])
    assert noticed == pytest.approx(0.9, abs=4 * np.sqrt(0.09 / 500))
    assert rounds_to_notice({(0, 0): 1}) == 1


def test_several_matchups():
    counts = {(3, 2): {(0, 2): 2, (1, 1): 6, (2, 0): 12}, (1, 1): pd.Series({(0, 1): 3, (1, 0): 4}), (2, 1): {}}
    result = fairness_test(counts)
    assert result.p_values == {dice: fairness_test({dice: counts[dice]}).p_value for dice in [(3, 2), (1, 1)]}
    assert result.p_value == 2 * result.p_values[3, 2]
    assert result.table.iloc[-1].tolist() == [1, 1, 1, 0, 4, 7 * 7 / 12]
    assert repr(result) == "<Fairness of 27 rounds, classic rules: p-value 0.7%, unusual for fair dice at the 5% level>"
    assert "not unusual" in repr(fairness_test({(1, 1): {(0, 1): 3, (1, 0): 4, (0, 0): 0}}))


def rolled(rules, rounds):
    """The first round of so many battles, for each pair of small armies."""
    seen = defaultdict(list)
    for a, d, seed in product((1, 2, 3), (1, 2), range(rounds)):
        first = next(rs.play(a, d, rules=rules, seed=6 * seed + 2 * a + d))
        seen[len(first.attacker_dice), len(first.defender_dice)].append(first[2:4])
    return {dice: Counter(results) for dice, results in seen.items()}


RULES = ["classic", "draws", "bunker", "attacker-commander", "attacker.reroll_ones=1", "defender.dice=3+pairs=2"]


@pytest.mark.parametrize("name", RULES)
def test_our_simulators_are_fair(name):
    """Two tests for each set of rules share one chance in 100 of a false alarm."""
    level = 0.01 / (2 * len(RULES))
    assert fairness_test(rolled(name, 300), rules=name).p_value > level
    simulated = rs.simulate(6, 5, rules=name, samples=200_000, seed=1)
    counts = (simulated.pmf * simulated.samples).round().astype(int)
    assert goodness_of_fit(counts, rs.battle(6, 5, rules=name).pmf) > level


def test_other_tie_rules_are_caught():
    result = fairness_test(rolled("draws", 20))
    assert result.p_value == 0
    assert "impossible, since 1 v 1 dice never cost the attacker 0 and the defender 0" in repr(result)
    assert 0 < fairness_test(rolled("zombies", 100)).p_value < 0.001
    counts = (rs.simulate(6, 5, rules="draws", samples=300, seed=1).pmf * 300).round().astype(int)
    assert goodness_of_fit(counts, rs.battle(6, 5).pmf) < 0.001


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: fairness_test([5, 6, 9]), TypeError, "must be a dict"),
        (lambda: fairness_test({(0, 2): 5, (1, 1): 6}), TypeError, r"as in \{\(3, 2\)"),
        (lambda: fairness_test({(3, 2): [5, 6, 9]}), TypeError, r"as in \{\(3, 2\)"),
        (lambda: fairness_test({"3v2": {(0, 2): 5}}), TypeError, "dice must be a pair"),
        (lambda: fairness_test({(3, 2): {2: 5}}), TypeError, "losses must be a pair"),
        (lambda: fairness_test({(3, 1): {(0, 2): 5}}), ValueError, "cost 1 army at most"),
        (lambda: fairness_test({(3, 2): {(0, 2): -5}}), ValueError, r"count of \(0, 2\)"),
        (lambda: fairness_test({(3, 2): {(0, 2): 0.37}}), TypeError, r"count of \(0, 2\)"),
        (lambda: fairness_test({(3, 2): {(0, 2): 0}}), ValueError, "at least one round"),
        (lambda: fairness_test({(3, 2): {(0, 2): 1_000_001}}), ValueError, "1,000,000"),
        (lambda: fairness_power({(0, 2): 0.5}, 10), ValueError, "add up to 1"),
        (lambda: fairness_power({(0, 2): 1, (1, 1): 0.5, (2, 0): -0.5}, 10), ValueError, "0 or more"),
        (lambda: fairness_power(LOADED, 10, dice=(1, 1)), ValueError, "cost 1 army at most"),
        (lambda: fairness_power(LOADED, 10, level=5), ValueError, "level"),
        (lambda: rounds_to_notice(FAIR), ValueError, "too close to fair"),
        (lambda: goodness_of_fit({1: 1}, dict.fromkeys(range(101), 1 / 101)), ValueError, "100"),
        (lambda: goodness_of_fit(pd.Series([3, 4], ["a", "a"]), {"a": 1}), ValueError, "twice"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()
