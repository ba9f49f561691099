"""Simulations in chunks, on threads.

Each chunk has a seed of its own, so a result does not depend on the number of threads, and is reduced as
soon as it is rolled, so memory does not depend on the number of samples.
"""

import math
import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..inputs import checks
from ..outcome import Outcome, slack
from ..outputs.progress import watched
from ..outputs.tables import STATISTICS, grid_frame
from ..rules import Rules, as_rules
from .rolling import Seed, Stops, check_seed, dice_for, refuse_blitz

if TYPE_CHECKING:
    import pandas as pd

CHUNK = 131_072
MAX_ROUNDS = 10**10

T = TypeVar("T")


def simulate(
    attackers: int,
    defenders: int,
    *,
    samples: int = 10_000,
    seed: Seed = None,
    rules: Rules | str = "classic",
    retreat_at: int = 0,
    stop: checks.Stop | None = None,
    threads: int | None = None,
    balanced_blitz: bool = False,
) -> Outcome:
    """Roll a battle `samples` times, on all cores unless `threads` says otherwise.

    >>> low, high = simulate(10, 10, seed=1).win_interval(0.999)
    >>> low < 0.5676 < high
    True
    """
    attackers, defenders = checks.armies(attackers, defenders)
    retreat_at = checks.whole("retreat_at", retreat_at, 0, None)
    rules, threads = as_rules(rules), _check_threads(threads)
    checks.stop_rule(stop, attackers, defenders)
    refuse_blitz(balanced_blitz)
    samples = check_work([max(attackers - retreat_at, 0)], [defenders], samples, rules, stops=bool(stop))
    entropy = np.random.SeedSequence(check_seed(seed)).entropy
    return _one_battle(attackers, defenders, rules, retreat_at, samples, entropy, threads, stop=stop)


def simulate_grid(
    max_attackers: int,
    max_defenders: int,
    *,
    samples: int = 300,
    seed: Seed = None,
    rules: Rules | str = "classic",
    quantiles: Sequence[float] = checks.QUANTILES,
    threads: int | None = None,
) -> "pd.DataFrame":
    """Roll every battle of a grid `samples` times. The rows and columns are those of `grid`.

    The table's `attrs["samples"]` says that it is simulated, so that a heatmap gives its intervals.
    """
    levels = checks.quantile_columns(quantiles)
    rows, columns = checks.grid_size(max_attackers, max_defenders, len(levels))
    rules, threads = as_rules(rules), _check_threads(threads)
    samples = check_work(range(1, rows + 1), range(1, columns + 1), samples, rules)
    entropy = np.random.SeedSequence(check_seed(seed)).entropy
    dice, cells, per_chunk = dice_for(rules), rows * columns, max(CHUNK // samples, 1)
    ranks = [math.ceil((q - slack(q)) * samples) - 1 for q in levels.values()]

    def several_battles(first: int, abandon: Event) -> list[NDArray[Any]]:
        a, d = np.divmod(np.arange(first, min(first + per_chunk, cells), dtype=np.int32), columns)
        seeds = np.random.SeedSequence(entropy, spawn_key=[first])
        left = dice.fight((a + 1).repeat(samples), (d + 1).repeat(samples), 0, seeds, abandon)
        margins = np.sort((left[0] - left[1]).reshape(-1, samples))
        wins = np.count_nonzero(margins > 0, axis=1)
        survival = left[0].reshape(-1, samples).mean(axis=1) / (a + 1)
        moments = [wins / samples, (samples - wins) / samples, survival, margins.mean(1), margins.std(1)]
        return [*moments, *margins[:, ranks].T]

    def one_battle(cell: int) -> list[Any]:
        a, d = divmod(cell, columns)
        outcome = _one_battle(a + 1, d + 1, rules, 0, samples, entropy, threads, cell)
        return [*(getattr(outcome, name) for name in STATISTICS), *map(outcome.quantile, levels.values())]

    results = {name: np.empty(cells, np.int64 if name in levels else float) for name in (*STATISTICS, *levels)}
    firsts = range(0, cells, per_chunk)
    chunks = (
        _in_order(several_battles, firsts, threads)
        if samples <= CHUNK
        else map(one_battle, watched(firsts, "simulating"))
    )
    for first, chunk in zip(firsts, chunks):
        for column, values in zip(results.values(), chunk):
            column[first : first + per_chunk] = values
    frame = grid_frame(rows, columns, results)
    frame.attrs["samples"] = samples
    return frame


def check_work(
    attackers: Sequence[int], defenders: Sequence[int], samples: int, rules: Rules, stops: bool = False
) -> int:
    """The samples, unless so many of each of these attackers against each of these defenders is too much."""
    samples = checks.whole("samples", samples, 1, None)
    a, d = (np.array(armies[len(armies) // 200 :: len(armies) // 100 + 1]) for armies in (attackers, defenders))
    rounds = dice_for(rules).expected_rounds(a[:, None], d).mean() * len(attackers) * len(defenders)
    limit = MAX_ROUNDS // 10 if stops or dice_for(rules).rerolls else MAX_ROUNDS  # such rounds are slower
    if samples > (most := int(limit / rounds)):
        cause = f"samples must be at most {most:,} here, not {checks.quote(samples)}"
        cause = cause if most else f"these armies are too many to simulate even once (about {rounds:.1e} rounds)"
        raise ValueError(
            f"{cause}: the limit is about {limit:.0e} rounds. The exact method (battle or grid) needs no samples"
        )
    return samples


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_threads(threads: int | None) -> int:
    return cores() if threads is None else checks.whole("threads", threads, 1, 1_024)


def _one_battle(
    attackers: int,
    defenders: int,
    rules: Rules,
    retreat_at: int,
    samples: int,
    entropy: Any,
    threads: int,
    cell: int = 0,
    stop: checks.Stop | None = None,
) -> Outcome:
    dice, stops = dice_for(rules), Stops(stop, attackers, defenders) if stop else None

    def chunk(first: int, abandon: Event) -> dict[tuple[int, int], int]:
        a, d = (np.full(min(CHUNK, samples - first), armies, np.int32) for armies in (attackers, defenders))
        seeds = np.random.SeedSequence(entropy, spawn_key=[cell, first])
        a, d = dice.fight(a, d, min(retreat_at, attackers), seeds, abandon, stops)
        endings, counts = np.unique(a.astype(np.int64) * (defenders + 1) + d, return_counts=True)
        return {divmod(ending, defenders + 1): n for ending, n in zip(endings.tolist(), counts.tolist())}

    counts: Counter[tuple[int, int]] = Counter()
    for part in _in_order(chunk, range(0, samples, CHUNK), threads):
        counts.update(part)
    return Outcome(attackers, defenders, rules, retreat_at, counts, samples, stop)


def _in_order(work: Callable[[int, Event], T], tasks: range, threads: int) -> Iterator[T]:
    """Each task's result, with only a few under way at once. An interrupt stops those too."""
    # glibc returns freed memory to the system until it has seen a large block freed. Without this one, every
    # chunk faults its arrays in afresh, which takes over a third of the time.
    np.empty(128 * CHUNK, np.uint8)
    abandon = Event()
    waiting: deque[Future[T]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            ahead = iter(tasks)
            for _ in watched(tasks, "simulating"):
                waiting.extend(pool.submit(work, task, abandon) for task in islice(ahead, 4 * threads - len(waiting)))
                yield waiting.popleft().result()
        finally:
            abandon.set()
