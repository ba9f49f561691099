import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import brute
import numpy as np
import pytest

import riskstats as rs
from riskstats.theory import generating, order, recursion
from riskstats.theory.closed_form import ClosedForm
from riskstats.theory.markov import Chain
from riskstats.theory.walk import Walk


@pytest.mark.parametrize(("dice", "rank"), [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3), (4, 2)])
def test_order_statistics(dice, rank):
    counts = Counter(sorted(roll)[-rank] for roll in product(range(1, 7), repeat=dice))
    assert order.order_statistic(dice, rank) == [counts[v] for v in range(1, 7)]


def test_published_pairs():
    keys = [(False, False), (True, False), (False, True), (True, True)]
    assert [order.pairs_lost(2)[key] for key in keys] == [295, 210, 210, 581]
    assert [order.pairs_lost(3)[key] for key in keys] == [2890, 1834, 777, 2275]
    assert [order.both_lost(n).subs(order.s, 6) for n in (2, 3, 4, 5)] == [581, 2275, 9765, 44811]


@pytest.mark.parametrize(("n", "faces"), list(product((2, 3, 4, 5), (2, 3, 8))))
def test_formulas_hold_for_other_dice(n, faces):
    counts = order.pairs_lost(n, faces)
    assert order.both_lost(n).subs(order.s, faces) == counts[True, True]
    assert order.first_lost(n).subs(order.s, faces) == counts[True, True] + counts[True, False]


def test_markov_chain(rules):
    for a, d in [(1, 1), (1, 4), (12, 9)]:
        chain, win = Chain(a, d, rules), rs.battle(a, d, rules=rules).win
        assert rs.theory.markov_win(a, d, rules=rules) == pytest.approx(win, rel=1e-12)
        assert chain.power()[:2] == pytest.approx(chain.solve()[:2], rel=1e-9)


@cache
def rounds_of(rules, seed):
    return len(list(rs.play(6, 5, rules=rules, seed=seed)))


def rounds_played(rules, battles):
    return [rounds_of(rules, seed) for seed in range(battles)]


def test_expected_rounds():
    assert Chain(1, 1, "draws").solve().rounds == pytest.approx(6 / 5)
    lengths = rounds_played("classic", 2_000)
    assert abs(Chain(6, 5).solve().rounds - np.mean(lengths)) < 4.5 * np.std(lengths) / np.sqrt(2_000)


def test_recursion_and_its_exercises():
    outcome = rs.battle(9, 7)
    assert recursion.expectation(9, 7, float).value == pytest.approx(outcome.expected_attackers)
    survivors = recursion.expectation(9, 7, lambda left: np.eye(10)[left]).value
    assert survivors == pytest.approx(outcome.table.groupby("attackers_left").probability.sum().tolist())


def test_generating_function():
    assert generating.parts() == generating.published_parts()
    assert len(generating.coefficients(generating.series() * generating.Q / generating.x**2)) == 27
    for a, d in [(0, 2), (3, 0), (1, 5), (2, 6), (7, 1), (8, 8)]:
        assert generating.series_win(a, d)[0] == rs.battle(a, d, exact=True).win


def test_closed_form():
    """The methods chapter goes on to 25 v 25, and its sentence is tested."""
    form = ClosedForm()
    for a, d in list(product(range(9), repeat=2))[1:]:
        assert form.win(a, d) == rs.battle(a, d, exact=True).win
    assert rs.theory.closed_form_win(4, 2) == Fraction(2279684105, 2902376448)


def test_the_walk_predicts_a_long_battle():
    walk, outcome = Walk.of(), rs.battle(20_000, 10_000)
    assert (20_000 - outcome.mean) / 10_000 == pytest.approx(walk.price, rel=1e-3)
    assert outcome.std == pytest.approx(walk.noise * np.sqrt(10_000 * (1 + walk.price)), rel=1e-3)


def test_names_load_on_first_use():
    script = """
import sys
import riskstats as rs
rs.theory.Walk.of().cushion(0.8, 1), rs.theory.ClosedForm, rs.theory.expectation
print({"scipy", "sympy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert all(hasattr(rs.theory, name) for name in dir(rs.theory)) and not hasattr(rs.theory, "nothing")


def test_the_manual_lists_every_name():
    manual = (Path(__file__).parents[2] / "docs/theory.md").read_text(encoding="utf-8")
    assert [name for name in rs.theory.__all__ if name not in manual] == []


def lengths_by_brute_force(rules, a, d, most):
    fighting, ended = {(a, d): 1.0}, Counter()
    for rounds in range(1, most + 1):
        before, fighting = fighting, Counter()
        for (a, d), chance in before.items():
            attack = min(a, rules.attacker.dice)
            for (i, j), p in brute.round_odds(rules, attack, brute.most_defense(rules, attack, d)).items():
                if i == a or j == d:
                    ended[rounds] += chance * p
                else:
                    fighting[a - i, d - j] += chance * p
    return ended


def test_battle_length(rules):
    for a, d in [(1, 1), (1, 4), (3, 2), (12, 9)]:
        lengths = rs.theory.battle_length(a, d, rules=rules)
        assert lengths.sum() == pytest.approx(1, abs=1e-13)
        assert lengths @ lengths.index == pytest.approx(Chain(a, d, rules).solve().rounds, rel=1e-12)
        if a < 12:
            assert lengths.loc[:8].to_dict() == pytest.approx(lengths_by_brute_force(rules, a, d, 8), rel=1e-12)


@pytest.mark.parametrize("name", ["classic", "draws", "defender.dice=3+pairs=2+attacker.reroll_ones=1"])
def test_battle_length_against_real_dice(name):
    played = Counter(min(rounds, 10) for rounds in rounds_played(name, 1_000))
    exact = rs.theory.battle_length(6, 5, rules=name).groupby(lambda rounds: min(rounds, 10)).sum()
    assert rs.theory.goodness_of_fit(played, exact) > 0.001


def test_battle_length_at_its_edges():
    assert rs.theory.battle_length(0, 3).to_dict() == rs.theory.battle_length(3, 0).to_dict() == {0: 1}
    assert rs.theory.battle_length(1, 1, rules="draws")[20] == pytest.approx(5 / 6**20, rel=1e-12, abs=0)
    with pytest.raises(ValueError, match="200"):
        rs.theory.battle_length(201, 3)
    with pytest.raises(ValueError, match="rounds are drawn"):
        rs.theory.battle_length(3, 3, rules=rs.Rules(*[rs.Side(2, faces=20, bonus=(18, 18), clamp=True)] * 2, "draw"))
