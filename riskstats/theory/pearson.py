"""Pearson's goodness-of-fit test, with the statistic's true distribution in place of the chi-square approximation.

Deal the trials to the results one result at a time, so that each count is binomial, given those before it. The
statistic is then a sum of one square for each count. Counts that take it past a threshold form two binomial
tails, and only those between them need following. Where that is still too much, the distribution is sampled.
"""

from collections.abc import Callable, Mapping
from functools import partial
from math import comb, fsum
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
Counts = NDArray[Any]
Chances = Mapping[Any, Any]


def goodness_of_fit(counts: Mapping[Any, int], chances: Chances) -> float:
    """The p-value of counts of independent results, given each result's chance. It is 0 if one of them has none.

    >>> round(goodness_of_fit({"heads": 9, "tails": 1}, {"heads": 0.5, "tails": 0.5}) * 1024)
    22
    """
    fair = _possible("chances", chances)
    seen = {}
    for result, count in as_dict("counts", counts).items():
        seen[result] = checks.whole(f"the count of {checks.quote(result)}", count, 0)
    trials = checks.whole("the total count", sum(seen.values()), 1, MAX_TRIALS)
    observed = np.array([seen.get(result, 0) for result in fair])
    if observed.sum() < trials:
        return 0.0
    null = np.array(list(fair.values()))
    statistic = _statistic(observed, trials * null)
    return _tail(trials, null, null)(statistic * (1 - 1e-9) - 1e-12)  # rounding must not break a tie


def rejection_chance(actual: Chances, chances: Chances, trials: int, level: float) -> float:
    """The chance of a p-value of `level` or less, if the results really have the `actual` chances."""
    actual = _possible("actual", actual)
    fair = _possible("chances", chances)
    null = np.array(list(fair.values()))
    truth = np.array([actual.get(result, 0) for result in fair])
    if not truth.any():
        return 1.0
    too_far = _tail(trials, null, truth / truth.sum())(_critical_value(trials, null, level))
    impossible = fsum(p for result, p in actual.items() if result not in fair)  # such a result gives a p-value of 0
    all_possible = (1 - impossible) ** trials
    return 1 - all_possible + all_possible * too_far


def _critical_value(trials: int, null: Floats, level: float) -> float:
    """Just above the largest statistic whose p-value is over `level`."""
    p_value = _tail(trials, null, null)
    low, high = 0.0, 1.0
    while p_value(high) > level:
        if high > trials / null.min():  # no statistic is so large, so only the floor of a sampled p-value is left
            raise ValueError(
                f"level must be at least {p_value(high):.5f}, not {level:g}: with {trials:,} rounds of "
                f"{len(null)} possible results the p-value comes from {SAMPLES:,} samples, and is never smaller"
            )
        high *= 2
    while high - low > 1e-7 * max(high, 1):
        middle = (low + high) / 2
        if p_value(middle) > level:
            low = middle
        else:
            high = middle
    return high * (1 + 1e-9)


def as_dict(name: str, table: Any) -> dict[Any, Any]:
    """The entries of a dict or a Series."""
    if not hasattr(table, "items"):
        raise TypeError(f"{name} must be a dict with an entry for each result, not {checks.quote(table)}")
    entries = dict(table.items())
    if len(entries) < len(table.keys()):
        raise ValueError(f"{name} must not list a result twice")
    return entries


def _possible(name: str, chances: Chances) -> dict[Any, float]:
    """The possible results, each with its chance, from the rarest up."""
    given = {}
    for result, chance in as_dict(name, chances).items():
        given[result] = checks.real(f"each of {name}", chance, 1)
    total = fsum(given.values())  # unlike `sum`, the same in every Python
    if abs(total - 1) > 1e-6 or min(given.values()) < 0:
        raise ValueError(f"{name} must be 0 or more and add up to 1; these add up to {total:.7g}")
    possible = sorted(filter(given.get, given), key=given.__getitem__)
    checks.whole("the number of possible results", len(possible), 1, MAX_RESULTS)
    return {result: given[result] / total for result in possible}


def _statistic(counts: Counts, expected: Floats) -> Any:
    return ((counts - expected) ** 2 / expected).sum(axis=-1)


def _tail(trials: int, null: Floats, truth: Floats) -> Callable[[float], float]:
    """The chance under `truth` that the statistic against `null` reaches a threshold, as a function of that."""
    if len(null) <= 3 or comb(trials + len(null) - 2, trials) <= MAX_STATES:
        return partial(_exact_tail, trials, null, truth)
    records = np.random.RandomState(0).multinomial(trials, truth, SAMPLES)  # a Generator's draws change with NumPy
    sampled = _statistic(records, trials * null)
    return lambda threshold: (1 + int((sampled >= threshold).sum())) / (1 + SAMPLES)


def _exact_tail(trials: int, null: Floats, truth: Floats, threshold: float) -> float:
    if threshold <= 0:
        return 1.0
    # The arrays have an entry for each way to deal the counts so far that has not reached the threshold.
    left = np.array([trials])  # the trials still to deal
    slack = np.array([threshold])  # how far the statistic may still rise
    chance = np.ones(1)
    tail = 0.0
    for i in range(len(null) - 1):
        share = null[i] / null[i:].sum()
        true_share = truth[i] / (truth[i:].sum() or 1)

        # This result's count adds (count - mean)² / scale, which stays within the slack from `low` to `high`.
        mean = left * share
        scale = trials * null[i] * (1 - share)
        radius = np.sqrt(slack.clip(0) * scale)
        low = np.clip(np.floor(mean - radius) + 1, 0, left + 1).astype(int)
        high = np.clip(np.ceil(mean + radius) - 1, low - 1, left).astype(int)
        too_many = _at_least(high + 1, left, true_share)
        too_few = _at_least(left - low + 1, left, 1 - true_share)
        tail += float(chance @ (too_many + too_few))
        if i == len(null) - 2:
            break  # the last result takes what is left

        # Each way branches into one for every count from `low` to `high`.
        branches = high - low + 1
        parent = np.repeat(np.arange(len(left)), branches)
        count = np.arange(len(parent)) + (high + 1 - branches.cumsum())[parent]
        chance = chance[parent] * _exactly(count, left[parent], true_share)
        slack = slack[parent] - (count - mean[parent]) ** 2 / scale
        left = left[parent] - count
    return min(tail, 1.0)


def _exactly(count: Counts, trials: Counts, chance: float) -> Floats:
    """A binomial probability. This and `_at_least` spare the slow import of scipy.stats."""
    others = trials - count
    log_orders = gammaln(trials + 1) - gammaln(count + 1) - gammaln(others + 1)
    return np.exp(log_orders + xlogy(count, chance) + xlogy(others, 1 - chance))


def _at_least(count: Counts, trials: Counts, chance: float) -> Floats:
    """A binomial distribution's upper tail."""
    in_doubt = (count > 0) & (count <= trials)
    return np.where(in_doubt, betainc(count, trials - count + 1, chance), count <= 0)
