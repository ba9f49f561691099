import math
from fractions import Fraction

import brute
import numpy as np
import pytest

import riskstats as rs
from benchmarks.baselines import icepool_grid, icepool_win
from riskstats.solver import forward
from riskstats.solver.backward import MarginTable


def as_dict(outcome):
    return {(a, d): p for a, d, p in outcome.table.itertuples(index=False)}


@pytest.mark.parametrize("battle", [(1, 1, 0), (2, 5, 0), (9, 7, 0), (9, 7, 1), (16, 11, 0), (12, 6, 5), (3, 3, 4)])
def test_against_brute_force(rules, battle):
    if rules.attacker.dice + rules.defender.dice > 7:
        rules = rs.Rules(rs.Side(4, faces=3), rs.Side(4, faces=3), "draw")
    a, d, stop = battle
    expected = brute.endings(rules, a, d, stop)
    assert as_dict(rs.battle(a, d, rules=rules, retreat_at=stop, exact=True)) == expected
    assert as_dict(rs.battle(a, d, rules=rules, retreat_at=stop)) == pytest.approx(expected, rel=1e-12, abs=0)


def test_against_icepool():
    assert rs.battle(30, 24, exact=True).win == icepool_win(30, 24)
    np.testing.assert_allclose(rs.grid(9, 9).iloc[:, 2:], icepool_grid(9), rtol=1e-12)


@pytest.mark.parametrize(
    ("a", "d", "options", "win"),
    [
        (10, 10, {}, 0.5675928721351304),
        (10, 10, {"rules": "draws"}, 0.8927400748406794),
        (10, 10, {"rules": "defender.dice=3+pairs=2"}, 0.18476165379357087),
        (10, 10, {"rules": "attacker.reroll_ones=1"}, 0.7554625959048302),
        (10, 10, {"rules": "attacker.reroll_ones=3"}, 0.779162112761136),
        (10, 10, {"rules": "defender.reroll_ones=2"}, 0.26949733661977726),
        (25, 25, {}, 0.656451812097111),
        (200, 150, {}, 0.999835690672141),
        (1000, 1000, {}, 0.998911323428951),
        (11, 5, {"retreat_at": 7}, 0.5071411191726779),
    ],
)
def test_reference_values(a, d, options, win):
    assert rs.battle(a, d, **options).win == pytest.approx(win, rel=1e-13)


@pytest.mark.parametrize("size", [(14, 11), (1, 6), (6, 1), (2, 2)])
def test_grid_against_battle(rules, size):
    levels = {"q01": 0.01, "q02.5": 0.025, "q30": 0.3, "q50": 0.5, "q99.9": 0.999}
    grid = rs.grid(*size, rules=rules, quantiles=list(levels.values()))
    assert list(grid) == ["attackers", "defenders", "win", "loss", "survival", "mean", "std", *levels]
    assert len(grid) == size[0] * size[1]
    for row in grid.to_dict("records"):
        outcome = rs.battle(row["attackers"], row["defenders"], rules=rules, exact=True)
        for name in ("win", "loss", "survival", "std"):
            assert row[name] == pytest.approx(float(getattr(outcome, name)), rel=1e-12, abs=0)
        assert row["mean"] == pytest.approx(float(outcome.mean), abs=1e-12)
        assert [row[name] for name in levels] == [outcome.quantile(q) for q in levels.values()]


def test_a_margin_table_holds_every_smaller_battle(rules):
    table = MarginTable(9, 8, rules, blitz=False)
    attackers, defenders = [9, 9, 1, 0, 5, 4], [8, 1, 8, 3, 0, 5]
    for a, d, chances in zip(attackers, defenders, table.chances(attackers, defenders)):
        margins = rs.battle(a, d, rules=rules).margins
        assert list(chances) == pytest.approx([margins.get(m, 0) for m in range(-8, 10)], rel=1e-12, abs=0)


def test_rounding_does_not_move_a_quantile_that_is_hit_exactly():
    assert rs.battle(1, 1, rules="draws").quantile(0.5) == -1
    fair = "attacker.dice=2+ties=draw"  # equal armies lose exactly half the time
    assert set(rs.grid(300, 300, rules=fair).query("attackers == defenders").q50) == {-1}
    assert {rs.battle(n, n, rules=fair).quantile(0.5) for n in range(1, 60)} == {-1}
    tenths = "attacker.faces=10+defender.faces=10"  # 1 v 1 is lost 55 times in 100
    assert rs.battle(1, 1, rules=tenths).quantile(0.55) == rs.grid(1, 1, rules=tenths, quantiles=[0.55]).q55[0] == -1


def test_a_far_tail_keeps_nine_digits():
    assert rs.battle(10_000, 10_000).loss == pytest.approx(1.134373446e-22, rel=1e-9, abs=0)
    assert rs.battle(300, 5).loss == pytest.approx(float(rs.battle(300, 5, exact=True).loss), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("a", "d", "retreat_at", "rules"),
    [
        (4000, 4500, 0, "classic"),
        (4000, 4500, 700, "classic"),
        (900, 43, 1, "classic"),
        (3, 700, 0, "classic"),
        (700, 2, 0, "classic"),
        (513, 515, 512, "classic"),
        (46, 2000, 2, "attack-die+capital"),
        (700, 600, 0, "attacker.dice=6+defender.dice=5+match_dice=true"),
        (600, 700, 3, "ties=draw+pairs=1"),
        (600, 300, 0, "attacker.bonus=9"),
        (300, 600, 0, "defender.bonus=9,9"),
    ],
)
def test_leaping_changes_nothing(monkeypatch, a, d, retreat_at, rules):
    with monkeypatch.context() as patch:
        patch.delattr(forward, "step_across")
        leaped = as_dict(rs.battle(a, d, retreat_at=retreat_at, rules=rules))
    monkeypatch.setattr(forward, "can_leap", lambda rules: False)
    stepped = as_dict(rs.battle(a, d, retreat_at=retreat_at, rules=rules))
    assert leaped == pytest.approx({ending: stepped.get(ending, 0) for ending in leaped}, rel=1e-10, abs=1e-290)
    assert all(p < 1e-290 for ending, p in stepped.items() if ending not in leaped)


def test_stopping():
    outnumbered = rs.battle(10, 10, stop=lambda a, d: a < d)
    assert (outnumbered.win, outnumbered.retreat) == pytest.approx((0.3716869480302238, 0.5924315356889166))
    assert rs.battle(6, 5, stop=lambda a, d: d <= 2).chance(lambda a, d: d <= 2) == pytest.approx(0.8003115377887137)
    banned = rs.battle(10, 10, rules="risiko", stop=lambda a, d: min(a, 3) < min(d, 3))
    assert banned.win == pytest.approx(0.17371974058951922)
    assert rs.battle(3, 5, stop=lambda a, d: a < d, exact=True).retreat == 1
    assert as_dict(rs.battle(90, 80, stop=lambda a, d: a <= 7)) == pytest.approx(
        as_dict(rs.battle(90, 80, retreat_at=7))
    )


@pytest.mark.parametrize("fight", [rs.battle, rs.simulate, lambda *a, **k: list(rs.play(*a, **k))])
def test_stop_is_asked_in_plain_integers_and_only_while_the_battle_goes_on(fight):
    asked = []
    fight(np.int64(7), 6.0, retreat_at=2, stop=lambda *state: asked.append(state))
    assert asked[0] == (7, 6)
    assert all(type(a) is type(d) is int and a > 2 and d > 0 for a, d in asked)


@pytest.mark.parametrize("armies", [(100_000, 100_000), (100_000, 1), (1, 100_000), (3, 100_000), (85_000, 100_000)])
def test_probabilities_at_the_limit(armies):
    outcome = rs.battle(*armies)
    assert outcome._total == pytest.approx(1, abs=1e-10)  # of the solver's weights, before they are scaled
    assert outcome.pmf.between(0, 1).all()
    assert math.fsum(outcome.pmf) == pytest.approx(1, abs=1e-13)
    assert outcome.win + outcome.loss == pytest.approx(1, abs=1e-13)
    assert max(outcome.win, outcome.loss, outcome.survival, outcome.cdf(1e6)) <= 1


@pytest.mark.parametrize("name", ["classic", "draws", "capital+ties=draw"])
def test_the_live_band_is_narrow(monkeypatch, name):
    widths, convolve = [], np.convolve
    monkeypatch.setattr(np, "convolve", lambda band, *rest: widths.append(len(band)) or convolve(band, *rest))
    rs.battle(14_400, 14_400, rules=name)
    assert max(widths) < 80 * math.sqrt(14_400)


def test_the_spread_of_a_lopsided_battle_does_not_cancel():
    p = 855 / 1296  # the attacker's losses against one defender are geometric
    expected = math.sqrt(1 - p) / p
    assert rs.battle(3000, 1).std == pytest.approx(expected, rel=1e-12)
    assert rs.grid(30_000, 1)["std"].iloc[-1] == pytest.approx(expected, rel=1e-10)


def test_a_large_grid_stays_within_bounds_and_agrees_with_battles():
    grid = rs.grid(900, 700)
    assert grid[["win", "loss", "survival"]].stack().between(0, 1).all()
    np.testing.assert_allclose(grid.win + grid.loss, 1, atol=1e-12, rtol=0)
    for row in grid.sample(12, random_state=1).itertuples():
        outcome = rs.battle(row.attackers, row.defenders)
        assert (row.q01, row.q50, row.q99) == tuple(map(outcome.quantile, (0.01, 0.5, 0.99)))
        assert row.std == pytest.approx(outcome.std, rel=1e-10)


def test_a_side_with_no_armies_is_a_finished_battle():
    assert (rs.battle(4, 0).win, rs.battle(4, 0).std, rs.battle(0, 4).loss, rs.battle(0, 4).survival) == (1, 0, 1, 0)
    assert rs.battle(np.int32(4), np.uint8(0), exact=True).win == Fraction(1)
