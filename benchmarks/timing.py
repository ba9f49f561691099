"""Timing a job beside another, as a row of the benchmark's table."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import riskstats as rs

SECONDS_A_SIDE = 12


class Race(NamedTuple):
    """The best time of each side, ours first, and its answer."""

    times: list[float]
    answers: list[Any]


def race(ours: Callable[[], Any], theirs: Callable[[], Any]) -> Race:
    """Run the two in turn. A slow side is not repeated, and quick ones are for a second."""
    took: list[list[float]] = [[], []]
    answers = [None, None]
    for run in range(1_000):
        spent = [sum(times) for times in took]
        if run >= 7 and sum(spent) > 1:
            break
        for side, job in enumerate((ours, theirs)):
            if spent[side] < SECONDS_A_SIDE:
                answers[side] = None  # frees its memory first
                start = time.perf_counter()
                answers[side] = job()
                took[side].append(time.perf_counter() - start)
    return Race([min(times) for times in took], answers)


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
    verdict = f"{target}: met" if met else f"{target}: MISSED"
    _print_row(f"`{work}`", beside, *map(duration, times), result, verdict if target else "none", memory)


def row_alone(work: str, seconds: float, memory: str) -> None:
    _print_row(f"`{work}`", "", duration(seconds), "", "", "none", memory)


def skipped(work: str, beside: str, reason: object) -> None:
    _print_row(f"`{work}`", beside, "", "", f"skipped: {reason}", "", "")


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def at_most(work: str, beside: str, times: list[float], most: float) -> None:
    """The row of a job that may take `most` times as long as the other."""
    ratio = times[0] / times[1]
    row(work, beside, times, f"{ratio:.2f}× the time", f"{most:g}×", ratio <= most)


def against(
    work: str, beside: str, baseline: Callable[[], Any], agree: Callable[[Any, Any], Any], target: float = 0
) -> None:
    """Race a baseline that must give the same answer. `target` is how many times as fast we should be."""
    times, answers = race(ours(work), baseline)
    if not agree(*answers):
        sys.exit(f"{work} and {beside} disagree")
    ratio = times[1] / times[0]
    result = f"{ratio:,.1f}× faster" if ratio >= 1 else f"{1 / ratio:,.1f}× slower"
    wanted = f"{target:g}×" if target else ""
    row(work, beside, times, result, wanted, ratio >= target, f"{peak_mb(work):.0f} MB")


def growth(work: str, smaller: str, most: float, most_mb: int) -> None:
    """Race a smaller job of our own. The larger may take `most` times as long, and `most_mb` of memory."""
    times = race(ours(work), ours(smaller)).times
    ratio = times[0] / times[1]
    memory = peak_mb(work)
    target = f"{most:.3g}×, {most_mb:,} MB"
    met = ratio <= most and memory < most_mb
    row(work, f"`{smaller}`", times, f"{ratio:.1f}× the time", target, met, f"{memory:,.0f} MB")
