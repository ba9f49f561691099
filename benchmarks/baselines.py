"""The other ways to the same answers, under the classic rules."""

import ctypes
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import icepool
import numpy as np


class Skipped(Exception):
    """A baseline cannot run here."""


def compiled(compiler: str, source: str, folder: Path, *flags: str) -> ctypes.CDLL:
    if not shutil.which(compiler):
        raise Skipped(f"no {compiler} on PATH")
    library = folder / f"{source}.so"
    path = Path(__file__).with_name(source)
    command = [compiler, "-O3", "-march=native", "-shared", "-fPIC", *flags, str(path), "-o", str(library)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise Skipped(f"{compiler} failed: {done.stderr.strip().splitlines()[0]}")
    return ctypes.CDLL(str(library))


def study_in_cpp(folder: Path) -> Callable[[int, int], Any]:
    study = compiled("c++", "study_loop.cpp", folder, "-fopenmp").study

    def run(size: int, samples: int) -> Any:
        rows = np.empty((size * size, 10))
        study(size, samples, ctypes.c_void_p(rows.ctypes.data))
        return rows

    return run


def recurrence_in_c(folder: Path) -> Callable[[int, int], float]:
    win = compiled("cc", "recurrence.c", folder).win
    win.restype = ctypes.c_double
    return win


def icepool_margins() -> Callable[[int, int], Any]:
    """A memoized function from a battle to the icepool Die of its margin, with an empty memory."""

    @cache
    def kills(attack: int, defense: int) -> Any:
        pairs = min(attack, defense)
        ours = icepool.d6.pool(attack).highest(pairs)
        theirs = icepool.d6.pool(defense).highest(pairs)
        return ours.sort_pair(">", theirs).size().simplify()

    @cache
    def margin(a: int, d: int) -> Any:
        if a == 0 or d == 0:
            return icepool.Die([a - d])
        dice = min(a, 3), min(d, 2)
        return kills(*dice).map(lambda killed: margin(a - min(dice) + killed, d - killed))

    return margin


def icepool_grid(size: int) -> Any:
    margin = icepool_margins()
    rows = []
    for a in range(1, size + 1):
        for d in range(1, size + 1):
            die = margin(a, d)
            win = die.probability(">", 0)
            loss = die.probability("<", 0)
            survival = die.clip(0, None).mean() / a
            quantiles = [die.quantile_low(q) for q in (1, 30, 50, 70, 99)]
            rows.append([win, loss, survival, die.mean(), die.sd(), *quantiles])
    return np.array(rows, float)


def icepool_win(attackers: int, defenders: int) -> Any:
    margin = icepool_margins()
    for size in range(0, attackers, 20):  # in stages, to stay within Python's limit on recursion
        margin(size, size * defenders // attackers + 1)
    return margin(attackers, defenders).probability(">", 0)


def python_table(attackers: int, defenders: int) -> Any:
    """The formula article's method: fill in the edges of a NumPy table, and then loop over the rest."""
    win = np.zeros((attackers + 1, defenders + 1))
    win[1:, 0] = 1
    win[1, 1:] = 15 / 36 * (55 / 216) ** np.arange(defenders)
    win[2:, 1] = 1 - 21 / 36 * 91 / 216 * (441 / 1296) ** np.arange(attackers - 1)
    for a in range(2, attackers + 1):
        both, split, neither = (
            (2890 / 7776, 2611 / 7776, 2275 / 7776) if a > 2 else (295 / 1296, 420 / 1296, 581 / 1296)
        )
        for d in range(2, defenders + 1):
            win[a][d] = both * win[a][d - 2] + split * win[a - 1][d - 1] + neither * win[a - 2][d]
    return win[1:, 1:]
