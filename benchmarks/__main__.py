"""Times each job beside its baseline, checks that the answers agree, and prints a Markdown table.

A time is the best of several runs, taken in turn with the other side's. Peak memory is that of a fresh
process that does only the job, Python and its imports included. Only a wrong answer fails the run.
"""

import operator
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import riskstats as rs
from riskstats.simulator.many import cores

from . import baselines, builds, games, livemap, plans
from .timing import against, at_most, growth, ours, peak_mb, race, row, row_alone, skipped

TIMES_AS_FAST_AS_C = {10: 0, 100: 0, 1_000: 0, 10_000: 1, 100_000: 8}  # by armies a side; 0 is no target


def against_cpp(folder: Path) -> None:
    def agree(table: Any, rows: Any) -> bool:
        """Both mean margins are within five standard errors of the exact one in every battle."""
        exact = rs.grid(25, 25)
        errors = np.abs([table["mean"] - exact["mean"], rows[:, 3] - exact["mean"]])
        return bool(np.all(errors < 5 * exact["std"].to_numpy() / 100))

    try:
        study = partial(baselines.study_in_cpp(folder), 25, 10_000)
    except baselines.Skipped as reason:
        skipped("simulate_grid", "C++ with OpenMP", reason)
        return
    against("simulate_grid(25, 25, samples=10_000, seed=1)", "C++ with OpenMP", study, agree, 4)


def against_icepool() -> None:
    def agree(table: Any, rows: Any) -> bool:
        return np.allclose(table.iloc[:, 2:], rows, rtol=1e-9, atol=0)

    against("grid(50, 50)", "icepool", partial(baselines.icepool_grid, 50), agree, 100)
    against("battle(200, 150, exact=True).win", "icepool", partial(baselines.icepool_win, 200, 150), operator.eq, 20)


def against_c(folder: Path) -> None:
    try:
        win = baselines.recurrence_in_c(folder)
    except baselines.Skipped as reason:
        skipped("battle", "C", reason)
        return
    agree = partial(np.isclose, rtol=1e-10)
    for n, target in TIMES_AS_FAST_AS_C.items():
        against(f"battle({n:_}, {n:_}).win", "C, win chance only", partial(win, n, n), agree, target)


def against_python() -> None:
    def agree(table: Any, wins: Any) -> bool:
        return np.allclose(table["win"], wins.ravel(), rtol=1e-10, atol=1e-300)

    against("grid(1000, 1000)", "Python loop, win chance only", partial(baselines.python_table, 1000, 1000), agree, 2)


def single_lookups() -> None:
    pairs = np.random.default_rng(1).integers(1, 101, (1_000, 2)).tolist()
    times, (looked_up, solved) = race(
        lambda: [rs.win_chance(a, d) for a, d in pairs],
        lambda: [rs.battle(a, d).win for a, d in pairs],
    )
    if not np.allclose(looked_up, solved, rtol=1e-10, atol=0):
        sys.exit("win_chance and battle disagree")
    ratio = times[1] / times[0]
    beside = "`battle(a, d).win`, 1,000 pairs up to 100"
    row("win_chance(a, d)", beside, times, f"{ratio:,.0f}× faster", "200×", ratio >= 200)


def array_lookups() -> None:
    attackers, defenders = np.random.default_rng(1).integers(1, 201, (2, 1_000_000))
    wins = rs.grid(200, 200)["win"].to_numpy().reshape(200, 200)
    table = np.pad(wins, (1, 0))
    times, (looked_up, indexed) = race(lambda: rs.win_chance(attackers, defenders), lambda: table[attackers, defenders])
    if not np.allclose(looked_up, indexed, rtol=1e-10, atol=0):
        sys.exit("win_chance and grid disagree")
    at_most("win_chance(array, array)", "a NumPy table, a million pairs", times, 3)


def scaling() -> None:
    growth("grid(3000, 3000)", "grid(949, 949)", 15, 2_500)
    growth("battle(100_000, 100_000)", "battle(10_000, 10_000)", 10**1.5, 300)


def memory() -> None:
    many = "simulate(10, 10, samples=20_000_000)"
    fewer = "simulate(10, 10, samples=2_000_000)"
    times = race(ours(many), ours(fewer)).times
    used = peak_mb(many)
    ratio = used / peak_mb(fewer)
    row(many, "a tenth of the samples", times, f"{ratio:.2f}× the memory", "1.1×", ratio <= 1.1, f"{used:.0f} MB")

    garrison = "best_garrison(31, territories=20, attackers=200)"
    start = time.perf_counter()
    used = peak_mb(garrison)
    row_alone(garrison, time.perf_counter() - start, f"{used:,.0f} MB")


def commands() -> None:
    def python(*arguments: str) -> Callable[[], Any]:
        return partial(subprocess.run, [sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    times = race(python("-m", "riskstats", "odds", "10", "10"), python("-c", "import numpy")).times
    at_most("riskstats odds 10 10", "`import numpy`", times, 2.5)


if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, {cores()} cores, Python {platform.python_version()}, ", end="")
    print(f"NumPy {np.__version__}, load {os.getloadavg()[0]:.1f}\n")
    print("| Work | Beside | Ours | Theirs | Result | Target | Peak memory |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        against_cpp(folder)
        against_icepool()
        against_c(folder)
        against_python()
        single_lookups()
        array_lookups()
        scaling()
        memory()
        plans.run()
        games.run(folder)
        commands()
        livemap.run(folder)
        builds.run(folder)
