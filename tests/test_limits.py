"""Bad arguments, and the limits."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import riskstats as rs
from riskstats.outputs import progress
from riskstats.solver import forward

BEYOND = {
    "rs.battle(100_001, 1)": "100,000",
    "rs.battle(10**5000, 1)": "100,000",
    "rs.battle(5, 1_001, exact=True)": "1,000",
    "rs.grid(10_000, 1_001)": "10,000,000",
    "rs.simulate_grid(10_000, 1_001)": "10,000,000",
    "rs.simulate(1_000, 1_000, samples=10**8)": "exact method",
    "rs.simulate(1, 0, samples=10**12)": "exact method",
    "rs.simulate_grid(3_000, 3_000)": "exact method",
    "rs.simulate(1, 100_000, samples=10**6, rules='attacker.bonus=6')": "exact method",
    "rs.simulate(100_000, 1, samples=10**6, rules='defender.bonus=5')": "exact method",
    "rs.simulate_grid(3_162, 3_162, samples=1)": "too many to simulate even once",
    "rs.battle(100_000, 100_000, rules='attacker.dice=6+defender.dice=6+ties=draw')": "estimated work",
    "rs.battle(1_000, 20, rules='attacker.dice=6+defender.dice=6+ties=draw', exact=True)": "estimated work",
    "rs.battle(1_000, 1_000, stop=max, exact=True)": "estimated work",
    "rs.battle(2_001, 2_000, stop=max)": "4,000,000",
    "rs.simulate(2_001, 2_000, stop=max)": "4,000,000",
    "rs.grid(1_000, 1_000, quantiles=[n / 1000 for n in range(1, 1000)])": "243 quantiles",
    "rs.simulate_grid(1_000, 1_000, samples=1, quantiles=[n / 1000 for n in range(1, 1000)])": "243 quantiles",
    "rs.win_chance([100_001], 5)": "100,000",
    "rs.win_chance(range(5_000), 5)": "1,000",
    "rs.campaign(2_001, [1, 1], balanced_blitz=True)": "2,000",
    "rs.play(100_001, 1)": "100,000",
    "rs.round_odds(31, 2)": "30",
    "rs.round_odds(7, 2, rules='bunker')": "6",
    "rs.round_odds(6, 2, rules='attacker.faces=20+bunker')": "2,000",
    "rs.Side(10**9)": "6",
    "rs.attackers_needed(2_001)": "2,000",
    "rs.attackers_needed([1_500, 1_500])": "2,000",
    "rs.defenders_needed(2_001)": "2,000",
    "rs.campaign(20_001, [1])": "20,000",
    "rs.campaign(5, [10_001])": "10,000",
    "rs.campaign(5, range(1, 10**12))": "100 territories",
    "rs.best_garrison(60, territories=12, attackers=60)": "100,000,000",
    "rs.best_play(1_001, 5)": "1,000",
    "rs.best_play(500, 500, sees_roll=True)": "3,000,000",
    "rs.best_retreat(5, 1_001)": "1,000",
    "rs.theory.markov_win(1_001, 5)": "1,000",
    "rs.theory.closed_form_win(201, 5)": "200",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_limits_are_refused_before_any_work():
    """Most of these jobs would break the caps many times over."""
    script = f"""
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import riskstats as rs
for call in {list(BEYOND)}:
    try:
        eval(call)
        print("accepted")
    except ValueError as error:
        print(error)
"""
    messages = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    for (call, limit), message in zip(BEYOND.items(), messages, strict=True):
        assert limit in message, call


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("rs.battle(0, 0)", ValueError, "both 0"),
        ("rs.battle(-1, 2)", ValueError, "attackers.*-1"),
        ("rs.battle(2, 2.5)", TypeError, "defenders.*2.5"),
        ("rs.battle(True, 2)", TypeError, "attackers.*True"),
        ("rs.battle(2, 2, exact='no')", TypeError, "exact.*'no'"),
        ("rs.battle(2, 2, rules=None)", TypeError, "rules.*None"),
        ("rs.battle(2, 2, retreat_at=-1)", ValueError, "retreat_at"),
        ("rs.battle(2, 2).quantile(30)", ValueError, "q must.*30"),
        ("rs.battle(2, 2).cdf(float('nan'))", ValueError, "margin"),
        ("rs.battle(float('inf'), 2)", TypeError, "attackers.*inf"),
        ("rs.battle(np.True_, 2)", TypeError, "attackers.*True"),
        ("rs.battle(2, 2, stop=3)", TypeError, "stop must be a function"),
        ("rs.play(2, 2, stop=True)", TypeError, "stop must be a function"),
        ("rs.battle(2, 2).chance(None)", TypeError, "event must be a function"),
        ("rs.battle(2, 2).shown('mean')", ValueError, "event must be win"),
        ("rs.battle(2, 2).shown(against=80)", ValueError, "against"),
        ("rs.battle(2, 2).quantile([0.5, 2])", ValueError, "q must.*2"),
        ("rs.battle(2, 2).cdf(np.ma.masked_less([1, -1], 0))", TypeError, "margin.*masked"),
        ("rs.battle(2, 2).quantile(np.ma.masked_less([0.5, 0.1], 0.2))", TypeError, "q must.*masked"),
        ("rs.campaign(9, np.ma.masked_less([2, 1], 2))", TypeError, "defenders.*masked"),
        ("rs.battle(2, 2).cdf([1, True])", TypeError, "margin.*True"),
        ("rs.battle(2, 2, balanced_blitz=True, exact=True)", ValueError, "Blitz.*exact"),
        ("rs.battle(2, 2, balanced_blitz=True, stop=max)", ValueError, "Blitz.*stop"),
        ("rs.campaign(2, [2], balanced_blitz=True, retreat_at=1)", ValueError, "Blitz.*retreat_at"),
        ("rs.simulate(2, 2, balanced_blitz=True)", ValueError, "no way to roll"),
        ("rs.play(2, 2, balanced_blitz=True)", ValueError, "no way to roll"),
        ("rs.campaign(10, pd.DataFrame([[3, 4]]))", TypeError, "defenders.*DataFrame; pass one row or column"),
        ("rs.attackers_needed(pd.DataFrame([[3, 4]]))", TypeError, "defenders.*DataFrame"),
        ("rs.grid(2, 2, quantiles=pd.DataFrame({0.5: [1]}))", TypeError, "quantiles.*DataFrame"),
        ("rs.campaign(9, [1, 1], leave=[1, 1])", ValueError, "leave.*but the last"),
        ("rs.campaign(9, [1, 1], leave=0)", ValueError, "leave.*from 1"),
        ("rs.best_play(3, 3, habit=lambda roll: 0)", ValueError, "habit"),
        ("rs.grid(0, 2)", ValueError, "max_attackers"),
        ("rs.grid(2, 2, quantiles=0.5)", TypeError, "quantiles"),
        ("rs.simulate(2, 2, samples=0)", ValueError, "samples"),
        ("rs.simulate(2, 2, seed=-1)", ValueError, "seed"),
        ("rs.simulate(2, 2, threads=0)", ValueError, "threads"),
        ("rs.attackers_needed(3, chance=1)", ValueError, "100%"),
        ("rs.attackers_needed(3, rules='defender.bonus=6')", rs.OutOfReach, "out of reach"),
        ("rs.defenders_needed(3, rules='attacker.bonus=6')", ValueError, "out of reach"),
        ("rs.campaign(3, [1, 1], rules=iter(rs.Rules, None))", ValueError, "each of 2 territories, not 101 or more"),
        ("rs.campaign(3, [1, 1], leave=range(1, 10**12))", ValueError, "leave.*not 101 or more"),
        ("rs.campaign(3, [])", ValueError, "defenders"),
        ("rs.campaign(3, [1, 1], rules=['classic'])", ValueError, "each of 2"),
        ("rs.best_garrison(3, territories=4, attackers=5)", ValueError, "at least one"),
        ("rs.best_retreat(3, 3, worth=float('inf'))", ValueError, "worth"),
        ("rs.theory.closed_form_win(3, 3, rules='draws')", ValueError, "classic"),
    ],
)
def test_bad_arguments_are_named(call, error, cause):
    with pytest.raises(error, match=cause):
        eval(call)


@pytest.mark.parametrize(
    ("armies", "rules", "exact"),
    [
        (1_000, "draws", True),
        (1_000, "attack-die+capital", True),
        (100_000, "draws", False),
        (100_000, "capital+ties=draw", False),
    ],
)
def test_work_of_some_seconds_is_accepted(monkeypatch, armies, rules, exact):
    monkeypatch.setattr(forward, "endings", lambda *_: {(1, 0): 1.0})
    assert rs.battle(armies, armies, rules=rules, exact=exact).win == 1


@pytest.mark.parametrize(
    "call",
    [
        "rs.battle(30, 30, exact=True)",
        "rs.battle(30, 30, stop=lambda a, d: a < d)",
        "rs.grid(9, 9)",
        "rs.simulate(5, 5)",
        "rs.campaign(5, [1, 1])",
        "rs.best_garrison(5, territories=2, attackers=3)",
    ],
)
def test_only_long_work_shows_a_sign_of_life(monkeypatch, caplog, call):
    eval(call)
    assert not caplog.text
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    eval(call)
    assert "step 1 of" in caplog.text


def test_whole_floats_are_integers():
    row = rs.grid(4, 3).iloc[-1]
    assert repr(rs.battle(row.attackers, row.defenders, retreat_at=1.0)) == repr(rs.battle(4, 3, retreat_at=1))
    assert rs.simulate(2, 2, samples=1e4, seed=1.0).pmf.equals(rs.simulate(2, 2, samples=10_000, seed=1).pmf)
    assert rs.campaign(np.float32(5), pd.Series([1.0, 2.0])) == rs.campaign(5, [1, 2])
    assert rs.Side(2.0, faces=8.0) == rs.Side(2, faces=8)


def test_numpy_values_are_welcome():
    assert list(rs.grid(np.int8(127), np.int8(2), quantiles=np.array([0.3], np.float32)))[-1] == "q30"
    assert rs.campaign(np.int64(5), np.array([1, 2])).win == rs.campaign(5, [1, 2]).win
