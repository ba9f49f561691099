"""Bad arguments, and the limits."""

import subprocess
import sys

import numpy as np
import pytest

import riskstats as rs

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
        ("rs.grid(0, 2)", ValueError, "max_attackers"),
        ("rs.grid(2, 2, quantiles=0.5)", TypeError, "quantiles"),
        ("rs.simulate(2, 2, samples=0)", ValueError, "samples"),
        ("rs.simulate(2, 2, seed=-1)", ValueError, "seed"),
        ("rs.simulate(2, 2, threads=0)", ValueError, "threads"),
        ("rs.attackers_needed(3, chance=1)", ValueError, "100%"),
        ("rs.attackers_needed(3, rules='defender.bonus=6')", ValueError, "out of reach"),
        ("rs.defenders_needed(3, rules='attacker.bonus=6')", ValueError, "out of reach"),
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


def test_numpy_values_are_welcome():
    assert list(rs.grid(np.int8(127), np.int8(2), quantiles=np.array([0.3], np.float32)))[-1] == "q30"
    assert rs.campaign(np.int64(5), np.array([1, 2])).win == rs.campaign(5, [1, 2]).win
