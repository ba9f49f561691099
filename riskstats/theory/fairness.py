"""Are these dice fair? A test of a player's counts of round results, and how soon it notices a bias."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pandas as pd

from ..dice import Losses, round_odds
from ..inputs import checks
from ..outputs.words import count, percent
from ..rules import Rules, as_rules
from .pearson import MAX_TRIALS, Chances, as_dict, goodness_of_fit, rejection_chance

Dice = tuple[int, int]  # the attacker's, the defender's
EXAMPLE = "{(3, 2): {(0, 2): 5, (1, 1): 6, (2, 0): 9}}"
IMPOSSIBLE = (
    "impossible, since {attacker_dice:.0f} v {defender_dice:.0f} dice never cost the attacker {attacker_losses:.0f} "
    "and the defender {defender_losses:.0f}"
)
COLUMNS = ["attacker_dice", "defender_dice", "attacker_losses", "defender_losses", "observed", "expected"]


@dataclass(frozen=True, eq=False)
class Fairness:
    """Counts of round results beside those that fair dice would give, with a p-value for each matchup."""

    rules: Rules
    table: pd.DataFrame
    p_values: dict[Dice, float]

    @property
    def p_value(self) -> float:
        """Of all matchups together: the smallest times their number (Bonferroni)."""
        return min(1.0, min(self.p_values.values()) * len(self.p_values))

    def __repr__(self) -> str:
        finding = "unusual" if self.p_value <= 0.05 else "not unusual"
        verdict = f"p-value {percent(self.p_value, against=0.05)}, {finding} for fair dice at the 5% level"
        impossible = self.table.query("expected == 0")
        if len(impossible):
            verdict = IMPOSSIBLE.format_map(impossible.iloc[0])
        return f"<Fairness of {count(self.table.observed.sum(), 'round')}, {self.rules} rules: {verdict}>"


def fairness_test(counts: Mapping[Dice, Mapping[Losses, int]], *, rules: Rules | str = "classic") -> Fairness:
    """Test {(attack dice, defense dice): {(attacker's losses, defender's losses): rounds}} against fair dice.

    >>> round(fairness_test({(3, 2): {(0, 2): 5, (1, 1): 6, (2, 0): 9}}).p_value, 2)
    0.29
    """
    rules = as_rules(rules)
    rows = []
    p_values = {}
    for key, results in as_dict("counts", counts).items():
        if not hasattr(results, "items"):
            raise TypeError(f"counts must be by dice and then by losses, as in {EXAMPLE}, not {checks.quote(counts)}")
        dice = _pair("dice", key)
        odds = round_odds(*dice, rules=rules)
        seen = {}
        for losses, times in _by_losses("counts", results, dice).items():
            if checks.whole(f"the count of {losses}", times, 0):
                seen[losses] = int(times)
        if not seen:
            continue
        p_values[dice] = goodness_of_fit(seen, odds)
        for losses in sorted(odds | seen):
            expected = sum(seen.values()) * odds.get(losses, 0)
            rows.append((*dice, *losses, seen.get(losses, 0), float(expected)))
    if not rows:
        raise ValueError(f"counts must hold at least one round, as in {EXAMPLE}")
    return Fairness(rules, pd.DataFrame(rows, columns=COLUMNS), p_values)


def fairness_power(
    actual: Chances,
    rounds: int,
    *,
    dice: Dice = (3, 2),
    rules: Rules | str = "classic",
    level: float = 0.05,
) -> float:
    """The chance that so many rounds give a p-value of `level` or less, if their results have the `actual` odds."""
    dice = _pair("dice", dice)
    rounds = checks.whole("rounds", rounds, 1, MAX_TRIALS)
    level = checks.probability("level", level)
    fair = round_odds(*dice, rules=rules)
    return rejection_chance(_by_losses("actual", actual, dice), fair, rounds, level)


def rounds_to_notice(
    actual: Chances,
    *,
    power: float = 0.8,
    dice: Dice = (3, 2),
    rules: Rules | str = "classic",
    level: float = 0.05,
) -> int:
    """A number of rounds at which `fairness_power` reaches `power`, while one round fewer falls short."""
    power = checks.probability("power", power)

    def enough(rounds: int) -> bool:
        return fairness_power(actual, rounds, dice=dice, rules=rules, level=level) >= power

    for too_few, most in pairwise((0, 10, 100, 1_000, 10_000, 100_000, MAX_TRIALS)):
        if enough(most):
            return bisect_left(range(most), True, lo=too_few + 1, key=enough)
    raise ValueError(f"these odds are too close to fair: noticing them takes over the limit of {MAX_TRIALS:,} rounds")


def _pair(name: str, value: Any) -> Dice:
    if not checks.is_list(value) or len(value) != 2:
        raise TypeError(f"{name} must be a pair (the attacker's, the defender's), not {checks.quote(value)}")
    ours, theirs = (checks.whole(name, each, 0) for each in value)
    return ours, theirs


def _by_losses(name: str, table: Any, dice: Dice) -> dict[Losses, Any]:
    """A table by losses. More losses than pairs of dice are a slip in the record, whatever the rules."""
    results = {}
    for key, value in as_dict(name, table).items():
        losses = _pair("losses", key)
        if sum(losses) > min(dice):
            raise ValueError(f"{dice[0]} v {dice[1]} dice cost {count(min(dice), 'army')} at most, not {losses}")
        results[losses] = value
    return results
