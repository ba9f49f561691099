"""Times each job beside its baseline, checks that the answers agree, and prints a Markdown table.

A time is the best of several runs, taken in turn with the other side's. Peak memory is that of a fresh
process that does only the job, Python and its imports included. Only a wrong answer fails the run.
"""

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

from . import baselines, builds, plans
from .timing import against, growth, ours, peak_mb, race, row


def same_simulation(table: Any, rows: Any) -> bool:
    """Both mean margins are within five standard errors of the exact one in every battle."""
    exact = rs.grid(25, 25)
    return all((abs(mean - exact["mean"]) < 5 * exact["std"] / 100).all() for mean in (table["mean"], rows[:, 3]))


def libraries(folder: Path) -> None:
    try:
        study = partial(baselines.study_in_cpp(folder), 25, 10_000)
        against("simulate_grid(25, 25, samples=10_000, seed=1)", "C++ with OpenMP", study, same_simulation, 4)
    except baselines.Skipped as reason:
        print(f"| `simulate_grid` | C++ with OpenMP | | | skipped: {reason} | | |")
    against(
        "grid(50, 50)",
        "icepool",
        partial(baselines.icepool_grid, 50),
        lambda table, rows: np.allclose(table.iloc[:, 2:], rows, rtol=1e-9, atol=0),
        100,
    )
    exact = partial(baselines.icepool_win, 200, 150)
    against("battle(200, 150, exact=True).win", "icepool", exact, lambda x, y: x == y, 20)
    try:
        win = baselines.recurrence_in_c(folder)
        for n, target in ((10, 0), (100, 0), (1_000, 1 / 3), (10_000, 1), (100_000, 8)):
            close = partial(np.isclose, rtol=1e-10)
            against(f"battle({n:_}, {n:_}).win", "C, win chance only", partial(win, n, n), close, target)
    except baselines.Skipped as reason:
        print(f"| `battle` | C | | | skipped: {reason} | | |")
    against(
        "grid(1000, 1000)",
        "Python loop, win chance only",
        partial(baselines.python_table, 1000, 1000),
        lambda table, wins: np.allclose(table["win"], wins.ravel(), rtol=1e-10, atol=1e-300),
        2,
    )


def lookups() -> None:
    rng = np.random.default_rng(1)
    pairs = rng.integers(1, 101, (1_000, 2)).tolist()
    times, answers = race(
        lambda: [rs.win_chance(a, d) for a, d in pairs], lambda: [rs.battle(a, d).win for a, d in pairs]
    )
    ratio = times[1] / times[0]
    row(
        "win_chance(a, d)",
        "`battle(a, d).win`, 1,000 pairs up to 100",
        times,
        f"{ratio:,.0f}× faster",
        "200×",
        ratio >= 200,
    )
    attackers, defenders = rng.integers(1, 201, (2, 1_000_000))
    table = np.pad(rs.grid(200, 200)["win"].to_numpy().reshape(200, 200), (1, 0))
    times, arrays = race(lambda: rs.win_chance(attackers, defenders), lambda: table[attackers, defenders])
    if not all(np.allclose(x, y, rtol=1e-10, atol=0) for x, y in (answers, arrays)):
        sys.exit("win_chance disagrees with battle or grid")
    ratio = times[0] / times[1]
    row("win_chance(array, array)", "a NumPy table, a million pairs", times, f"{ratio:.1f}× the time", "3×", ratio <= 3)


def scaling() -> None:
    growth("grid(3000, 3000)", "grid(949, 949)", 15, 2_500)
    growth("battle(100_000, 100_000)", "battle(10_000, 10_000)", 10**1.5, 300)
    many, fewer = (f"simulate(10, 10, samples={n:_})" for n in (20_000_000, 2_000_000))
    times, memory = race(ours(many), ours(fewer))[0], [peak_mb(many), peak_mb(fewer)]
    ratio = memory[0] / memory[1]
    row(many, "a tenth of the samples", times, f"{ratio:.2f}× the memory", "1.1×", ratio <= 1.1, f"{memory[0]:.0f} MB")


def memory() -> None:
    work = "best_garrison(31, territories=20, attackers=200)"
    start, used = time.perf_counter(), peak_mb(work)
    print(f"| `{work}` | | {time.perf_counter() - start:.3g} s | | | none | {used:,.0f} MB |", flush=True)


def commands() -> None:
    def python(*arguments: str | Path) -> Callable[[], Any]:
        return partial(subprocess.run, [sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    times, _ = race(python("-m", "riskstats", "odds", "10", "10"), python("-c", "import numpy"))
    ratio = times[0] / times[1]
    row("riskstats odds 10 10", "`import numpy`", times, f"{ratio:.1f}× the time", "2.5×", ratio <= 2.5)


if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, {cores()} cores, Python {platform.python_version()}, ", end="")
    print(f"NumPy {np.__version__}, load {os.getloadavg()[0]:.1f}\n")
    print("| Work | Beside | Ours | Theirs | Result | Target | Peak memory |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        libraries(Path(scratch))
        lookups()
        scaling()
        memory()
        plans.run()
        commands()
        builds.run(Path(scratch))
