"""Pearson's goodness-of-fit test, with the statistic's true distribution in place of the chi-square approximation.

Deal the trials to the results one result at a time, so that each count is binomial, given those before it. The
statistic is then a sum of one square for each count. Counts that take it past a threshold form two binomial
tails, and only those between them need following. Where that is still too much, the distribution is sampled.
"""

from collections.abc import Callable, Mapping
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, gammaln, xlogy

from ..inputs import checks

MAX_TRIALS = 1_000_000
MAX_RESULTS = 100
MAX_STATES = 20_000  # to follow with four results or more; three are always within reach
SAMPLES = 50_000

Floats = NDArray[np.float64]
Chances = Mapping[Any, Any]


def goodness_of_fit(counts: Mapping[Any, int], chances: Chances) -> float:
    """The p-value of counts of independent results, given each result's chance. It is 0 if one of them has none.

    >>> round(goodness_of_fit({"heads": 9, "tails": 1}, {"heads": 0.5, "tails": 0.5}) * 1024)
    22
    """
    fair = _checked("chances", chances)
    counts = {key: checks.whole(f"the count of {checks.quote(key)}", n, 0, None) for key, n in items(counts)}
    trials = checks.whole("the total count", sum(counts.values()), 1, MAX_TRIALS)
    if any(n and result not in fair for result, n in counts.items()):
        return 0.0
    null = np.array(list(fair.values()))
    seen = _statistic(np.array([counts.get(result, 0) for result in fair]), trials * null)
    return _tail(trials, null, null)(seen * (1 - 1e-9) - 1e-12)  # rounding must not break a tie


def rejection_chance(actual: Chances, chances: Chances, trials: int, level: float) -> float:
    """The chance of a p-value of `level` or less, if the results really have the `actual` chances."""
    actual, fair = _checked("actual", actual), _checked("chances", chances)
    null, truth = np.array([(p, actual.get(result, 0)) for result, p in fair.items()]).T
    if not truth.any():
        return 1.0
    p_value = _tail(trials, null, null)
    low, high = 0.0, len(null) / level  # by Markov's inequality, as the statistic's mean is less than len(null)
    while high - low > 1e-7 * max(high, 1):
        middle = (low + high) / 2
        low, high = (low, middle) if p_value(middle) <= level else (middle, high)
    all_possible = min(float(truth.sum()), 1.0) ** trials
    return 1 - all_possible * (1 - _tail(trials, null, truth / truth.sum())(high * (1 + 1e-9)))


def items(table: Any, name: str = "counts") -> list[tuple[Any, Any]]:
    """The entries of a dict or a Series."""
    if not hasattr(table, "items"):
        raise TypeError(f"{name} must be a dict with an entry for each result, not {checks.quote(table)}")
    if len(dict(entries := list(table.items()))) < len(entries):
        raise ValueError(f"{name} must not list a result twice")
    return entries


def _checked(name: str, chances: Chances) -> dict[Any, float]:
    """The possible results, each with its chance."""
    given = {key: p for key, value in items(chances, name) if (p := checks.real(f"each of {name}", value, 1))}
    if abs((total := sum(given.values())) - 1) > 1e-6 or min(given.values()) < 0:
        raise ValueError(f"{name} must be 0 or more and add up to 1; these add up to {total:.7g}")
    checks.whole("the number of possible results", len(given), 1, MAX_RESULTS)
    return {key: p / total for key, p in sorted(given.items(), key=lambda item: item[1])}


def _statistic(counts: NDArray[Any], expected: Floats) -> Any:
    return ((counts - expected) ** 2 / expected).sum(axis=-1)


def _tail(trials: int, null: Floats, truth: Floats) -> Callable[[float], float]:
    """The chance under `truth` that the statistic against `null` reaches a threshold, as a function of that."""
    if len(null) <= 3 or comb(trials + len(null) - 2, trials) <= MAX_STATES:
        return lambda threshold: _exact_tail(trials, null, truth, threshold) if threshold > 0 else 1.0
    sampled = _statistic(np.random.default_rng(0).multinomial(trials, truth, SAMPLES), trials * null)
    return lambda threshold: (1 + int((sampled >= threshold).sum())) / (1 + SAMPLES)


def _exact_tail(trials: int, null: Floats, truth: Floats, threshold: float) -> float:
    # For each way to deal the counts so far: the trials left, how far the statistic may still rise, and its chance.
    left, slack, weight = np.array([trials]), np.array([threshold]), np.ones(1)
    tail = 0.0
    for i in range(len(null) - 1):
        share, true_share = (p[i] / (p[i:].sum() or 1) for p in (null, truth))
        mean, scale = left * share, trials * null[i] * (1 - share)  # the count adds (count - mean)² / scale
        radius = np.sqrt(np.maximum(slack, 0) * scale)
        low = np.clip(np.floor(mean - radius) + 1, 0, left + 1).astype(int)
        high = np.clip(np.ceil(mean + radius) - 1, low - 1, left).astype(int)
        outside = _at_least(high + 1, left, true_share) + _at_least(left - low + 1, left, 1 - true_share)
        tail += float(weight @ outside)
        if i < len(null) - 2:
            sizes = high - low + 1
            way = np.repeat(np.arange(len(left)), sizes)
            count = np.arange(len(way)) + (high + 1 - np.cumsum(sizes))[way]
            left, slack = left[way] - count, slack[way] - (count - mean[way]) ** 2 / scale
            orders = gammaln(count + left + 1) - gammaln(count + 1) - gammaln(left + 1)
            weight = weight[way] * np.exp(orders + xlogy(count, true_share) + xlogy(left, 1 - true_share))
    return min(tail, 1.0)


def _at_least(count: NDArray[Any], trials: NDArray[Any], chance: float) -> Floats:
    """A binomial distribution's upper tail."""
    return np.where((count > 0) & (count <= trials), betainc(count, trials - count + 1, chance), count <= 0)
