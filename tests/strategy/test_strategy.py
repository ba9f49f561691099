from fractions import Fraction
from itertools import count, product

import brute
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import riskstats as rs
from riskstats.plots.readouts import READOUTS
from riskstats.strategy import garrison

SOME = [
    "classic",
    "draws",
    "attacker-commander",
    "defender-commander",
    "bunker+capital",
    "zombies",
    "capital+pairs=2+attacker.reroll_ones=1",
]
some_rules = pytest.mark.parametrize("rules", [rs.Rules.parse(name) for name in SOME], ids=SOME)


def test_reference_values():
    assert [rs.attackers_needed(d, chance=0.8) for d in range(1, 10)] == [3, 5, 6, 7, 8, 9, 11, 12, 13]
    assert rs.defenders_needed(10, chance=0.5, rules="draws") == 20
    best = rs.best_garrison(20, territories=4, attackers=20)
    assert best.armies == (2, 2, 2, 14)
    for value, expected in [
        (best.win, 0.4791070790176425),
        (rs.campaign(10, [2, 3, 10]).win, 0.12960136470674918),
        (rs.best_play(2, 2, rules="attacker-commander").win, 0.5186782648533951),
        (rs.best_play(10, 10, sees_roll=True).win, 0.4529244262154185),
        (rs.best_retreat(10, 10, worth=3).value, 2.862713026762494),
    ]:
        assert value == pytest.approx(expected, rel=1e-13)


@some_rules
@pytest.mark.parametrize("chance", ["0.05", "0.5", "0.8", "0.99"])
def test_armies_needed(rules, chance):
    wanted, options = Fraction(chance), {"chance": float(chance), "rules": rules}
    for n in (1, 3):
        assert rs.attackers_needed(n, **options) == next(a for a in count(1) if brute.win(rules, a, n) >= wanted)
        assert rs.defenders_needed(n, **options) == next(d for d in count(1) if 1 - brute.win(rules, n, d) >= wanted)
    fewest = next(a for a in count(1) if brute.campaign_win([rules] * 2, a, [2, 1]) >= wanted)
    assert rs.attackers_needed([2, 1], **options) == fewest


def test_the_minimum_is_true_where_more_armies_hurt():
    rules = "attacker.faces=20,2,2+defender.dice=3+match_dice=true"  # a second army brings a hopeless die
    wins = [rs.battle(a, 6, rules=rules).win for a in (1, 2, 3)]
    assert wins[0] > 0.315 > max(wins[1:])
    assert rs.attackers_needed(6, chance=0.315, rules=rules) == 1


def test_a_chance_near_one_is_judged_by_the_chance_to_fail():
    needed = rs.attackers_needed(5, chance=1 - 1e-14)
    assert rs.battle(needed, 5).loss <= 1e-14 < rs.battle(needed - 1, 5).loss


@pytest.mark.parametrize(("attackers", "path"), [(7, [2, 1, 3]), (2, [1, 1, 1]), (5, [0, 2, 0]), (0, [1]), (4, [4])])
def test_campaigns(attackers, path):
    each = [rs.Rules.parse(name) for name in ("draws", "capital", "classic")][: len(path)]
    result, expected = rs.campaign(attackers, path, rules=each), brute.campaign(each, attackers, path)
    assert list(result.table) == ["territories_taken", "attackers_left", "defenders_left", "probability"]
    assert len(result.table) == len(expected)
    assert {tuple(row[:3]): row[3] for row in result.table.itertuples(index=False)} == pytest.approx(dict(expected))
    taken = [sum(p for (n, _, _), p in expected.items() if n > i) for i in range(len(path))]
    assert result.taken == pytest.approx(taken)


@pytest.mark.parametrize(
    "options",
    [
        {"leave": [4, 2]},
        {"retreat_at": 3},
        {"leave": [1, 3], "retreat_at": 1},
        {"balanced_blitz": True, "leave": [2, 1]},
    ],
)
@pytest.mark.parametrize("path", [[3, 2, 2], [1, 0, 1]])
def test_the_options_of_a_path(options, path):
    each = [rs.Rules.parse(name) for name in ("classic", "draws", "capital")]
    for attackers in (3, 11):
        table = rs.campaign(attackers, path, rules=each, **options).table
        expected = dict(brute.campaign(each, attackers, path, **options))
        assert {tuple(row[:3]): row[3] for row in table.itertuples(index=False)} == pytest.approx(expected)
    for chance in (0.3, 0.9):
        fewest = next(a for a in count(1) if brute.campaign_win(each, a, path, **options) >= chance)
        assert rs.attackers_needed(path, chance=chance, rules=each, **options) == fewest


def test_reference_values_of_paths():
    wins = [rs.campaign(20, [3, 2, 6], **options).win for options in ({}, {"leave": [4, 2]}, {"retreat_at": 5})]
    assert wins == pytest.approx([0.9430123147971272, 0.8131826900739385, 0.8109927753331883], rel=1e-13)
    assert rs.campaign(20, [3, 2, 6], leave=3) == rs.campaign(20, [3, 2, 6], leave=[3, 3])


def test_a_long_campaign_agrees_with_the_armies_needed():
    path = [3, 12, 7, 20] * 10 + [5]
    needed = rs.attackers_needed(path, chance=0.7)
    assert rs.campaign(needed - 1, path).win < 0.7 <= rs.campaign(needed, path).win


@some_rules
@pytest.mark.parametrize(
    ("armies", "territories", "attackers"), [(7, 3, 7), (4, 1, 3), (8, 4, 9), (7, 3, 150), (5, 5, 9)]
)
def test_best_garrison(rules, armies, territories, attackers):
    each = ([rules, rs.Rules()] * 3)[:territories]
    splits = [split for split in product(range(1, armies + 1), repeat=territories) if sum(split) == armies]

    def holds(split):
        table = rs.campaign(attackers, split, rules=each).table
        return table.probability[table.territories_taken < territories].sum()

    best = rs.best_garrison(armies, territories=territories, attackers=attackers, rules=each)
    assert best.armies in splits
    assert holds(best.armies) == pytest.approx(max(map(holds, splits)), rel=1e-12, abs=0)


def test_garrisons_in_blocks_are_those_found_at_once(monkeypatch):
    cases = [(12, 6, 12, "classic"), (11, 5, 9, "bunker"), (9, 5, 2, "classic")]  # in the last, all splits hold

    def found():
        return [rs.best_garrison(n, territories=t, attackers=a, rules=rules).armies for n, t, a, rules in cases]

    at_once = found()
    monkeypatch.setattr(garrison, "MOST_KEPT", 2)
    assert found() == at_once
    assert at_once[1] == (2, 1, 2, 2, 4)  # which ties with 1, 2, 2, 2, 4 and 2, 2, 1, 2, 4


def test_a_campaign_s_readout_tells_the_impossible_from_the_unlikely():
    ax = rs.plots.campaign(rs.campaign(30, [1, 0, 2]), ax=Figure().subplots())
    assert list(READOUTS[ax].table.stopped) == ["<0.1%", "<0.1%", "<0.1%"]
    ax = rs.plots.campaign(rs.campaign(2, [1, 1, 1, 1]), ax=Figure().subplots())
    assert list(READOUTS[ax].table.stopped[2:]) == [rs.campaign(2, [1, 1]).shown(), "0%"]
    assert list(READOUTS[ax].table.taken[2:]) == ["0%", "0%"]


@some_rules
@pytest.mark.parametrize("sees_roll", [False, True])
def test_best_play(rules, sees_roll):
    for a, d in [(1, 1), (2, 2), (2, 3), (4, 3)]:
        expected = brute.best_play(rules, a, d, sees_roll)
        assert rs.best_play(a, d, rules=rules, sees_roll=sees_roll).win == pytest.approx(expected, rel=1e-12)


@some_rules
def test_following_the_policy_gives_the_promised_chance(rules):
    result = rs.best_play(4, 3, rules=rules, sees_roll=True)
    policy = {(row.attackers, row.defenders, row.roll): row.defender_dice for row in result.policy.itertuples()}
    dice = result.policy.groupby(["attackers", "defenders"]).attacker_dice.first()
    win = {(a, d): Fraction(a > 0) for a in range(5) for d in range(4)}
    for a, d in dice.index:
        rolls = brute.rolls(rules.attacker, dice[a, d]).items()
        moves = [(m, p * q) for r, q in rolls for m, p in brute.against(rules, r, policy[a, d, r]).items() if any(m)]
        win[a, d] = sum(p * win[a - i, d - j] for (i, j), p in moves) / sum(p for _, p in moves)
    assert result.win == pytest.approx(float(win[4, 3]), rel=1e-12)


def test_all_dice_are_best_in_the_classic_game_and_tiny_gains_are_found():
    policy = rs.best_play(150, 150).policy
    assert (policy.attacker_dice == np.minimum(policy.attackers, 3)).all()
    assert (policy.defender_dice == np.minimum(policy.defenders, 2)).all()
    assert rs.best_play(3, 40, rules="bunker").policy.defender_dice.iloc[-1] == 1
    assert rs.best_play(3, 40, rules="bunker").win < rs.battle(3, 40, rules="bunker").win < 1e-8


def test_a_defender_who_always_rolls_two_gains_nothing_from_seeing():
    assert rs.best_play(8, 7, habit=lambda roll: 2).win == pytest.approx(rs.battle(8, 7).win)


def test_a_habit_and_the_grid_of_chances():
    one_die = rs.best_play(5, 4, habit=lambda roll: 1).grid
    expected = rs.grid(5, 4, rules="defender.dice=1")[["attackers", "defenders", "win"]]
    pd.testing.assert_frame_equal(one_die, expected)
    policy = rs.best_play(3, 2, habit=lambda roll: 1 if roll[0] == 6 else 2).policy.query("defenders == 2")
    assert list(policy.defender_dice) == [1 if roll[0] == 6 else 2 for roll in policy.roll]


@some_rules
@pytest.mark.parametrize("worth", [-2, 0, 3])
def test_best_retreat(rules, worth):
    for row in rs.best_retreat(6, 5, worth=worth, rules=rules).policy.itertuples():
        value = brute.best_retreat(rules, row.attackers, row.defenders, worth)
        assert row.value == pytest.approx(float(value), abs=1e-12)
        assert row.attack == (value > row.attackers - row.defenders)


def test_between_equal_choices_stop():
    assert not rs.best_retreat(20, 20, rules="attacker.dice=1+defender.dice=1+ties=draw").policy.attack.any()
    assert not rs.best_retreat(1, 1, worth=0.4).policy.attack[0]  # 5/12 * 1.4 = 7/12


@pytest.mark.parametrize("armies", [(3, 0), (0, 3), (3, 3)])
def test_results_show_briefly(armies):
    results = [rs.best_play(*armies), rs.best_play(*armies, sees_roll=True), rs.best_retreat(*armies, worth=2)]
    assert all(result.policy.empty == (0 in armies) for result in results)
    for result in [*results, rs.campaign(armies[0], [armies[1], 1]), rs.best_garrison(4, territories=2, attackers=3)]:
        assert len(repr(result)) < 100
        assert "army that stays behind" in result._repr_html_()
