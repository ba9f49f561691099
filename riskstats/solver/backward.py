"""Every battle of a grid at once: a state's value is the average of the values one round later.

All states with the same total of armies (an anti-diagonal) depend only on smaller totals, so NumPy can
settle them together. The same sweep serves the strategy functions, which choose where a grid averages.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..dice import Losses, decisive_odds
from ..inputs import checks
from ..outcome import slack
from ..outputs.progress import watched
from ..outputs.tables import STATISTICS, grid_frame
from ..rules import Rules, as_rules
from .blitz import reshaped

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Sweep:
    """A table of values by [attackers, defenders, payoff], to be filled in from those of the endings.

    `won` has these by [attackers left, payoff] and `lost` by [defenders left, payoff]. Both are broadcast.
    Iterating gives each anti-diagonal in turn as (a, d, later, now): its armies, the values after each of
    `moves` as later[state, move, payoff], and the view now[state, payoff] for the caller to fill.
    """

    def __init__(self, attackers: int, defenders: int, rules: Rules, won: ArrayLike, lost: ArrayLike = 0) -> None:
        self.table: Floats = np.zeros((attackers + 1, defenders + 1, np.shape(won)[-1]))
        self.table[0] = lost
        self.table[:, 0] = won
        odds = decisive_odds(rules)
        self.moves: list[Losses] = sorted({losses for matchup in odds.values() for losses in matchup})
        self._odds = np.zeros((rules.attacker.dice + 1, rules.defender.dice + 1, len(self.moves)))
        for armies, matchup in odds.items():
            self._odds[armies] = [matchup.get(move, 0) for move in self.moves]
        self._row = np.minimum(np.arange(attackers + 1), rules.attacker.dice) * self._odds.shape[1]
        self._column = np.minimum(np.arange(defenders + 1), rules.defender.dice)

    def odds(self, a: Ints, d: Ints) -> Floats:
        """The chance of each move in these states if both sides roll all their dice, as [state, move]."""
        return self._odds.reshape(-1, len(self.moves)).take(self._row[a] + self._column[d], axis=0)

    def __iter__(self) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
        rows, columns, payoffs = self.table.shape
        flat = self.table.reshape(-1, payoffs)
        gap = columns - 1  # from (a, d) to (a + 1, d - 1)
        offsets = np.arange(rows)[:, None] * gap - [lost * columns + killed for lost, killed in self.moves]
        for total in watched(range(2, rows + columns - 1), "solving") if min(rows, columns) > 1 else ():
            low, high = max(1, total - gap), min(rows - 1, total - 1)
            a = np.arange(low, high + 1)
            # A move that costs more armies than a state has reads some other cell, but has no chance.
            later = flat.take(offsets[low : high + 1] + total, axis=0, mode="clip")
            yield a, total - a, later, flat[low * gap + total : high * gap + total + 1 : gap]

    def average(self, retreat_at: int = 0) -> Floats:
        """Fill the table with each payoff's expected value. A retreat pays as a loss does."""
        for a, d, later, now in self:
            np.einsum("sm,smp->sp", self.odds(a, d), later, out=now)
            if retreat_at:
                now[a <= retreat_at] = self.table[0, d[a <= retreat_at]]
        return self.table


def margin_chances(attackers: int, defenders: int, rules: Rules, blitz: bool) -> Floats:
    """How a battle ends for each number of attackers up to these, as [attackers, defenders + margin].

    A side that keeps its full count of dice rolled all of them throughout. So keeping k + 1 of n armies is then
    as likely as keeping k of n - 1, and the chances to keep a few armies give those of every ending.
    """
    attack, defense = rules.attacker.dice, rules.defender.dice
    won = np.pad(np.eye(attackers, attack), ((1, 0), (0, defense)))  # a payoff for keeping 1, 2, ... on each side
    lost = np.pad(np.eye(defenders, defense), ((1, 0), (attack, 0)))
    table = Sweep(attackers, defenders, rules, won, lost).average()
    chances = np.zeros((attackers + 1, defenders + 1 + attackers))
    for kept in range(1, attackers + 1):
        more = max(kept - attack, 0)
        chances[more:, defenders + kept] = table[: attackers + 1 - more, defenders, kept - more - 1]
    for kept in range(1, defenders + 1):
        more = max(kept - defense, 0)
        chances[:, defenders - kept] = table[:, defenders - more, attack + kept - more - 1]
    return reshaped(chances, np.arange(-defenders, attackers + 1) > 0) if blitz else chances


def grid(
    max_attackers: int,
    max_defenders: int,
    *,
    rules: Rules | str = "classic",
    quantiles: Sequence[float] = checks.QUANTILES,
) -> "pd.DataFrame":
    """Solve every battle from 1 v 1 up to these armies, a row each, ordered by attackers and then defenders.

    The columns are attackers, defenders, win, loss, survival, and the margin's mean, std and quantiles.

    >>> grid(10, 10).iloc[-1][["win", "q50"]].round(3).tolist()
    [0.568, 2.0]
    """
    levels = checks.quantile_columns(quantiles)
    rows, columns = checks.grid_size(max_attackers, max_defenders, len(levels))
    rules = as_rules(rules)
    table = _payoffs(rows, columns, rules)[1:, 1:]
    results = {name: np.empty((rows, columns), int if name in levels else float) for name in (*STATISTICS, *levels)}
    reached = np.array([q - slack(q) for q in levels.values()])[:, None, None]
    above = np.zeros((len(levels), 1, columns), np.int32)
    height = max(1, 131_072 // columns // max(len(levels), 8))  # rows at a time: few enough to stay in the cache
    for top in range(0, rows, height):
        *tails, left, mean, variance = np.ascontiguousarray(table[top : top + height].transpose(2, 0, 1))
        wins, losses = tails[: rules.attacker.dice], tails[rules.attacker.dice :]
        # A quantile is the number of k with P(margin >= k) > 1 - q, less the number with P(margin <= -k) >= q.
        # As in `margin_chances`, the last table answers for every larger k, with fewer armies.
        above = above[:, -1:] + np.cumsum(wins[-1] > 1 - reached, axis=1, dtype=np.int32)
        margins = above - np.cumsum(losses[-1] >= reached, axis=2, dtype=np.int32)
        for tail in wins[:-1]:
            margins += tail > 1 - reached
        for tail in losses[:-1]:
            margins -= tail >= reached
        shares = np.minimum([wins[0], losses[0], left / np.arange(top + 1, top + len(left) + 1)[:, None]], 1)
        for result, values in zip(results.values(), (*shares, mean, np.sqrt(variance), *margins)):
            result[top : top + height] = values
    del table
    return grid_frame(rows, columns, results)


def _payoffs(rows: int, columns: int, rules: Rules) -> Floats:
    """For each battle: P(margin >= k) for k up to the attacker's dice, P(margin <= -k) up to the defender's, the
    expected attackers left, and the margin's mean and variance.
    """
    attack, defense = rules.attacker.dice, rules.defender.dice
    attackers, defenders = np.arange(rows + 1), np.arange(columns + 1)
    left, mean, variance = range(attack + defense, attack + defense + 3)
    won, lost = np.zeros((rows + 1, variance + 1)), np.zeros((columns + 1, variance + 1))
    won[:, :attack] = attackers[:, None] > np.arange(attack)
    lost[:, attack:left] = defenders[:, None] > np.arange(defense)
    won[:, left] = won[:, mean] = attackers
    lost[:, mean] = -defenders
    sweep = Sweep(rows, columns, rules, won, lost)
    for a, d, later, now in sweep:
        odds = sweep.odds(a, d)
        values = np.matmul(odds[:, None, :], later)[:, 0]
        # The law of total variance adds only positive terms; E[margin²] - mean² would cancel.
        surprise = later[:, :, mean] - values[:, mean, None]
        values[:, variance] += np.einsum("sm,sm,sm->s", odds, surprise, surprise)
        now[:] = values
    return sweep.table
