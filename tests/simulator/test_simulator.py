import brute
import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import riskstats as rs
from riskstats.simulator import cups, many, rolling


def assert_same_distribution(simulated, exact):
    expected = exact.pmf * simulated.samples
    seen = simulated.pmf.reindex(expected.index, fill_value=0) * simulated.samples
    assert seen.sum() == pytest.approx(simulated.samples)
    groups = np.where(expected < 20, expected.idxmax(), expected.index)
    assert chisquare(seen.groupby(groups).sum(), expected.groupby(groups).sum()).pvalue > 1e-5


@pytest.mark.parametrize("stop", [0, 4])
def test_against_the_solver(rules, stop):
    simulated = rs.simulate(9, 8, rules=rules, retreat_at=stop, samples=200_000, seed=7)
    exact = rs.battle(9, 8, rules=rules, retreat_at=stop)
    assert abs(simulated.win - exact.win) < 4.5 * np.sqrt(exact.win * (1 - exact.win) / 200_000)
    assert_same_distribution(simulated, exact)


def test_dice_too_many_for_one_table():
    rules = "attacker.dice=6+attacker.faces=7+defender.dice=3+defender.faces=20,8,3+ties=draw"
    assert_same_distribution(rs.simulate(12, 6, rules=rules, samples=100_000, seed=1), rs.battle(12, 6, rules=rules))


def test_every_roll_has_as_many_codes_as_any_other():
    (row,) = cups.Urn([np.arange(1, 217)]).table
    assert set(np.bincount(row)[1:]) == {len(row) // 216}


@pytest.mark.parametrize("samples", [4_000, many.CHUNK + 1])
def test_grid_against_the_solver(rules, samples):
    size = (7, 5) if samples < many.CHUNK else (2, 3)
    simulated, exact = rs.simulate_grid(*size, rules=rules, samples=samples, seed=2), rs.grid(*size, rules=rules)
    pd.testing.assert_series_equal(simulated.dtypes, exact.dtypes)
    pd.testing.assert_frame_equal(simulated.iloc[:, :2], exact.iloc[:, :2])
    assert (abs(simulated["mean"] - exact["mean"]) < 5 * exact["std"] / np.sqrt(samples)).all()
    for column in ("win", "loss", "survival"):  # a share's variance is at most p(1 - p)
        error = np.sqrt(exact[column] * (1 - exact[column]) / samples)
        assert (abs(simulated[column] - exact[column]) < 5 * error + 3 / samples).all()


@pytest.mark.parametrize("samples", [1, 10, 300])
def test_grid_statistics_are_those_of_the_sample(monkeypatch, samples):
    left = np.arange(samples, dtype=np.int32)[::-1] + 1
    monkeypatch.setattr(rolling.Dice, "fight", lambda *_: (left, left * 0))
    row = rs.simulate_grid(1, 1, samples=samples).iloc[0]
    assert row["std"] == pytest.approx(left.std())
    assert list(row["q01":]) == [-(-samples * percent // 100) for percent in (1, 30, 50, 70, 99)]


def test_a_simulated_grid_knows_its_samples():
    assert rs.simulate_grid(2, 2, samples=40.0).attrs == {"samples": 40}
    assert rs.grid(2, 2).attrs == {}


def test_a_seed_repeats_on_any_number_of_threads():
    one, three = (rs.simulate(6, 6, samples=200_000, seed=5, threads=n).table for n in (1, 3))
    pd.testing.assert_frame_equal(one, three)
    assert not one.equals(rs.simulate(6, 6, samples=200_000, seed=6).table)
    pd.testing.assert_frame_equal(*(rs.simulate_grid(25, 25, seed=5, threads=n) for n in (1, 3)))


def test_seeds_give_the_results_of_release_1_1():
    """On any Python and NumPy. Each case draws in another way."""
    means = {
        "classic": 0.685,
        "attacker.dice=6+defender.dice=3": 2.941,
        "attacker.reroll_ones=1+defender.reroll_ones=2": -0.253,
    }
    for rules, mean in means.items():
        assert rs.simulate(9, 9, samples=1000, seed=1, rules=rules).mean == pytest.approx(mean)
    generator = np.random.Generator(np.random.PCG64(1))
    assert rs.simulate(9, 9, samples=1000, seed=generator).mean == pytest.approx(0.673)
    assert list(rs.simulate_grid(2, 2, samples=100, seed=1).win) == [0.43, 0.13, 0.76, 0.45]
    assert list(rs.play(9, 9, rules="attacker.reroll_ones=1", seed=1))[-1] == ((6, 5, 4), (2,), 0, 1, 5, 0, (5,), ())


def test_no_draw_uses_a_generators_methods(monkeypatch):
    """NumPy may change those, but not the raw stream of a bit generator."""

    class Sealed(np.random.Generator):
        def __getattribute__(self, name):
            assert name == "bit_generator"
            return super().__getattribute__(name)

    monkeypatch.setattr(np.random, "Generator", Sealed)
    monkeypatch.delattr(np.random, "default_rng")
    assert rs.simulate(5, 5, rules="defender.reroll_ones=1", seed=Sealed(np.random.PCG64(1))).samples == 10_000


def test_digits_are_unbiased_in_a_base_that_rejects_a_quarter_of_all_draws():
    base = 3 * 2**29  # without rejection, a digit that leaves 2 when divided by 3 would come up a quarter of the time
    digits = cups._digits(base, 30_000, np.random.SFC64(1))
    assert len(digits) == 30_000 and 0 <= digits.min() <= digits.max() < base
    assert chisquare(np.bincount(digits % 3)).pvalue > 1e-5


def test_chunks_do_not_repeat_each_other():
    one, two = (rs.simulate(6, 6, samples=n * many.CHUNK, seed=5).pmf for n in (1, 2))
    assert not one.equals(two)


def test_each_round_follows_from_its_dice(rules):
    a, d = 30, 25
    for played in rs.play(a, d, rules=rules, retreat_at=1, seed=4):
        assert a > 1
        assert len(played.attacker_dice) == min(a, rules.attacker.dice)
        assert len(played.defender_dice) == brute.most_defense(rules, len(played.attacker_dice), d)
        lost, killed = brute.losses(rules, played.attacker_dice, played.defender_dice)
        a, d = a - lost, d - killed
        assert played[2:6] == (lost, killed, a, d)
    assert a <= 1 or d == 0


def test_play_shows_rerolls():
    rounds = list(rs.play(300, 300, rules="attacker.reroll_ones=1", seed=1))
    assert not any(each.defender_rerolls for each in rounds)
    assert {each.attacker_rerolls for each in rounds} == {(), (2,), (3,), (4,), (5,), (6,)}
    for each in rounds:
        assert set(each.attacker_rerolls) <= set(each.attacker_dice)
        assert each.attacker_rerolls or 1 not in each.attacker_dice
    assert pd.DataFrame(rounds).attacker_rerolls.tolist() == [each.attacker_rerolls for each in rounds]


def test_stopping():
    options = {"stop": lambda a, d: a < d, "retreat_at": 2}
    assert_same_distribution(rs.simulate(10, 9, samples=200_000, seed=1, **options), rs.battle(10, 9, **options))
    for seed in range(20):
        *going_on, last = [each[4:6] for each in rs.play(30, 30, seed=seed, stop=options["stop"])]
        assert all(a >= d for a, d in going_on) and (last[0] < last[1] or last[1] == 0)


@pytest.mark.parametrize(
    "run",
    [
        lambda seed: rs.simulate(5, 5, samples=500, seed=seed).mean,
        lambda seed: list(rs.simulate_grid(3, 3, seed=seed).win),
        lambda seed: list(rs.play(20, 20, seed=seed)),
    ],
)
def test_a_generator_is_a_seed_that_moves_on(run):
    rng = np.random.default_rng(1)
    assert run(rng) == run(np.random.default_rng(1)) != run(rng)


@pytest.mark.parametrize("rules", ["attacker-commander+bunker", "capital+pairs=2+attacker.reroll_ones=1"])
def test_play_rolls_fair_dice(rules):
    n = 3_000
    wins = sum(list(rs.play(4, 3, rules=rules, seed=seed))[-1].defenders_left == 0 for seed in range(n))
    p = rs.battle(4, 3, rules=rules).win
    assert abs(wins / n - p) < 4.5 * np.sqrt(p * (1 - p) / n)
    assert list(rs.play(20, 20, seed=1)) == list(rs.play(20, 20, seed=1))
