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

from ..inputs import checks
from ..outcome import Outcome, States, slack
from ..outputs.progress import watched
from ..outputs.tables import STATISTICS, grid_frame
from ..rules import Rules, as_rules
from .options import Seed, check_seed, refuse_blitz
from .rolling import dice_for, stops_for

if TYPE_CHECKING:
    import pandas as pd

CHUNK = 131_072  # battles that are rolled side by side
MAX_ROUNDS = 10**10

T = TypeVar("T")
Part = tuple[Any, list[Any]]  # one or more cells of a grid, and their `STATISTICS` and quantiles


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
    retreat_at = checks.whole("retreat_at", retreat_at, 0)
    rules = as_rules(rules)
    checks.stop_rule(stop, attackers, defenders)
    refuse_blitz(balanced_blitz)
    at_stake = max(attackers - retreat_at, 0)
    samples = checked_samples([at_stake], [defenders], samples, rules, stops=bool(stop))
    return _Simulation(rules, samples, seed, threads).outcome(attackers, defenders, retreat_at, stop)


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
    rules = as_rules(rules)
    samples = checked_samples(range(1, rows + 1), range(1, columns + 1), samples, rules)
    simulation = _Simulation(rules, samples, seed, threads)

    cells = rows * columns
    results = {name: np.empty(cells) for name in STATISTICS}
    results |= {name: np.empty(cells, np.int64) for name in levels}
    parts = simulation.small_cells if samples <= CHUNK else simulation.large_cells
    for these, statistics in parts(cells, columns, list(levels.values())):
        for column, values in zip(results.values(), statistics):
            column[these] = values
    frame = grid_frame(rows, columns, results)
    frame.attrs["samples"] = samples
    return frame


class _Simulation:
    """Rolls each battle `samples` times. A grid's *cells* are its battles, numbered row by row."""

    def __init__(self, rules: Rules, samples: int, seed: Seed, threads: int | None) -> None:
        self.rules = rules
        self.dice = dice_for(rules)
        self.samples = samples
        self.threads = cores() if threads is None else checks.whole("threads", threads, 1, 1_024)
        self.entropy = np.random.SeedSequence(check_seed(seed)).entropy

    def outcome(
        self, attackers: int, defenders: int, retreat_at: int = 0, stop: checks.Stop | None = None, cell: int = 0
    ) -> Outcome:
        """One battle, in as many chunks as it takes."""
        stops = stops_for(attackers, defenders, retreat_at, stop)

        def chunk(first: int, abandon: Event) -> States:
            size = min(CHUNK, self.samples - first)
            a = np.full(size, attackers, np.int32)
            d = np.full(size, defenders, np.int32)
            seed = np.random.SeedSequence(self.entropy, spawn_key=[cell, first])
            a, d = self.dice.fight(a, d, seed, abandon, stops)
            codes = a.astype(np.int64) * (defenders + 1) + d  # a number for each ending
            seen, times = np.unique(codes, return_counts=True)
            endings = [divmod(code, defenders + 1) for code in seen.tolist()]
            return dict(zip(endings, times.tolist()))

        counts: Counter[tuple[int, int]] = Counter()
        for part in _in_order(chunk, range(0, self.samples, CHUNK), self.threads):
            counts.update(part)
        return Outcome(attackers, defenders, self.rules, retreat_at, counts, self.samples, stop)

    def large_cells(self, cells: int, columns: int, levels: list[float]) -> Iterator[Part]:
        """A grid whose samples are more than a chunk holds, a cell at a time."""
        for cell in watched(range(cells), "simulating"):
            row, column = divmod(cell, columns)
            outcome = self.outcome(row + 1, column + 1, cell=cell)
            statistics = [getattr(outcome, name) for name in STATISTICS]
            yield cell, [*statistics, *outcome.quantile(levels)]

    def small_cells(self, cells: int, columns: int, levels: list[float]) -> Iterator[Part]:
        """Any other grid, with as many cells at a time as a chunk holds."""
        samples = self.samples
        per_chunk = CHUNK // samples
        ranks = [math.ceil((q - slack(q)) * samples) - 1 for q in levels]

        def chunk(first: int, abandon: Event) -> Part:
            these = np.arange(first, min(first + per_chunk, cells), dtype=np.int32)
            attackers = these // columns + 1
            defenders = these % columns + 1
            seed = np.random.SeedSequence(self.entropy, spawn_key=[first])
            a, d = self.dice.fight(attackers.repeat(samples), defenders.repeat(samples), seed, abandon)
            margins = np.sort((a - d).reshape(-1, samples))  # by [cell, rank]
            wins = np.count_nonzero(margins > 0, axis=1)
            chances = [wins / samples, (samples - wins) / samples]
            survival = a.reshape(-1, samples).mean(axis=1) / attackers
            moments = [margins.mean(axis=1), margins.std(axis=1)]
            quantiles = margins[:, ranks].T
            return these, [*chances, survival, *moments, *quantiles]

        return _in_order(chunk, range(0, cells, per_chunk), self.threads)


def checked_samples(
    attackers: Sequence[int], defenders: Sequence[int], samples: int, rules: Rules, stops: bool = False
) -> int:
    """The samples, unless so many of each of these attackers against each of these defenders is too much."""
    samples = checks.whole("samples", samples, 1)
    dice = dice_for(rules)
    typical = dice.expected_rounds(_spread(attackers)[:, None], _spread(defenders)).mean()
    rounds = typical * len(attackers) * len(defenders)
    limit = MAX_ROUNDS // 10 if stops or dice.rerolls else MAX_ROUNDS  # such rounds are slower
    most = int(limit / rounds)
    if samples <= most:
        return samples
    if most:
        cause = f"samples must be at most {most:,} here, not {checks.quote(samples)}"
    else:
        cause = f"these armies are too many to simulate even once (about {rounds:.1e} rounds)"
    raise ValueError(
        f"{cause}: the limit is about {limit:.0e} rounds. The exact method (battle or grid) needs no samples"
    )


def _spread(armies: Sequence[int]) -> Any:
    """Up to a hundred of these, evenly spaced."""
    return np.array(armies[len(armies) // 200 :: len(armies) // 100 + 1])


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_order(work: Callable[[int, Event], T], tasks: range, threads: int) -> Iterator[T]:
    """Each task's result, with only a few under way at once. An interrupt stops those too."""
    # glibc returns freed memory to the system until it has seen a large block freed. Without this one, every
    # chunk faults its arrays in afresh, which takes over a third of the time.
    np.empty(128 * CHUNK, np.uint8)
    abandon = Event()
    if len(tasks) == 1:  # a small job is done sooner than a thread is started
        yield from (work(task, abandon) for task in watched(tasks, "simulating"))
        return
    under_way: deque[Future[T]] = deque()
    not_started = iter(tasks)
    with ThreadPoolExecutor(threads) as pool:
        try:
            for _ in watched(tasks, "simulating"):
                for task in islice(not_started, 4 * threads - len(under_way)):
                    under_way.append(pool.submit(work, task, abandon))
                yield under_way.popleft().result()
        finally:
            abandon.set()
