"""Timing a job beside another, as a row of the benchmark's table."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import riskstats as rs

SECONDS_A_SIDE = 12


def race(ours: Callable[[], Any], theirs: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """The best time of each side, and its answer. A slow side is not repeated, and quick ones are for a second."""
    best, spent, answers = [np.inf, np.inf], [0.0, 0.0], [None, None]
    for run in range(1_000):
        if run >= 7 and sum(spent) > 1:
            break
        for side, job in enumerate((ours, theirs)):
            if spent[side] < SECONDS_A_SIDE:
                answers[side] = None
                start = time.perf_counter()
                answers[side] = job()
                took = time.perf_counter() - start
                best[side], spent[side] = min(best[side], took), spent[side] + took
    return best, answers


def peak_mb(expression: str) -> float:
    # On Linux getrusage reports the parent's peak if that was higher, so /proc is read where it exists.
    probe = f"""
import pathlib, re, resource, riskstats as rs
rs.{expression}
status = pathlib.Path('/proc/self/status')
kb = int(re.search(r'VmHWM:\\s*(\\d+)', status.read_text())[1]) if status.exists() else None
print(kb * 1024 if kb else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    return int(subprocess.check_output([sys.executable, "-c", probe])) / 1e6


def ours(expression: str) -> Callable[[], Any]:
    return partial(eval, f"rs.{expression}", {"rs": rs})


def row(work: str, beside: str, times: list[float], result: str, target: str, met: bool, memory: str = "") -> None:
    seconds = [f"{t * 1000:.3g} ms" if t < 0.9995 else f"{t:.3g} s" for t in times]
    verdict = f"{target}: {'met' if met else 'MISSED'}" if target else "none"
    print(f"| `{work}` | {beside} | {' | '.join(seconds)} | {result} | {verdict} | {memory} |", flush=True)


def against(
    work: str, beside: str, baseline: Callable[[], Any], agree: Callable[[Any, Any], Any], target: float = 0
) -> None:
    times, answers = race(ours(work), baseline)
    if not agree(*answers):
        sys.exit(f"{work} and {beside} disagree")
    ratio = times[1] / times[0]
    result = f"{ratio:,.1f}× faster" if ratio >= 1 else f"{1 / ratio:,.1f}× slower"
    wanted = f"{target:g}×" if target >= 1 else f"{1 / target:g}× slower" if target else ""
    row(work, beside, times, result, wanted, ratio >= target, f"{peak_mb(work):.0f} MB")


def growth(work: str, smaller: str, most: float, most_mb: int) -> None:
    (large, small), _ = race(ours(work), ours(smaller))
    memory = peak_mb(work)
    met, target = large / small <= most and memory < most_mb, f"{most:.3g}×, {most_mb:,} MB"
    row(work, f"`{smaller}`", [large, small], f"{large / small:.1f}× the time", target, met, f"{memory:,.0f} MB")
