"""Every battle of a grid at once: a state's value is the average of the values one round later.

    V(a, d) = sum of p(i, j) V(a - i, d - j), over the losses i and j of a round

What V means depends on the *payoff* that it is given at the endings. All states with the same total of armies (a
diagonal) depend only on smaller totals, so NumPy can settle them together. The same sweep serves the strategy
functions, which choose where a grid averages.

Whole distributions come from a few payoffs. A side that ends with as many armies as it has dice rolled all of them
throughout, so any further armies changed nothing but its final count. From there on, keeping k + 1 of n armies is as
likely as keeping k of n - 1.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..dice import Losses, decisive_odds
from ..inputs import checks
from ..outcome import slack
from ..outputs.progress import watched
from ..outputs.tables import grid_frame
from ..rules import Rules, as_rules, dice_rolled
from .blitz import reshaped

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Diagonal(NamedTuple):
    """The states with one total of armies."""

    attackers: Ints
    defenders: Ints
    later: Floats  # the values after a round, as [state, move, payoff]
    now: Floats  # their own values, as [state, payoff]: a view of the table, to be filled


class Sweep:
    """A table of values by [attackers, defenders, payoff], to be filled in from those of the endings.

    `won` has these by [attackers left, payoff] and `lost` by [defenders left, payoff]. Both are broadcast.
    `moves` are the losses that a round can have. Iterating gives each `Diagonal` in turn, from 1 v 1 up.
    """

    def __init__(self, attackers: int, defenders: int, rules: Rules, won: ArrayLike, lost: ArrayLike = 0) -> None:
        payoffs = np.shape(won)[-1]
        self.table: Floats = np.zeros((attackers + 1, defenders + 1, payoffs))
        self.table[0] = lost
        self.table[:, 0] = won
        by_armies = decisive_odds(rules)
        self.moves: list[Losses] = sorted({losses for odds in by_armies.values() for losses in odds})
        shape = rules.attacker.dice + 1, rules.defender.dice + 1, len(self.moves)
        self._odds = np.zeros(shape)
        for armies, odds in by_armies.items():
            self._odds[armies] = [odds.get(move, 0) for move in self.moves]

    def odds(self, a: Ints, d: Ints) -> Floats:
        """The chance of each move in these states if both sides roll all their dice, as [state, move]."""
        matchup = np.ravel_multi_index((a, d), self._odds.shape[:2], mode="clip")  # more armies bring no more dice
        return self._odds.reshape(-1, len(self.moves)).take(matchup, axis=0)

    def __iter__(self) -> Iterator[Diagonal]:
        attackers = self.table.shape[0] - 1
        defenders = self.table.shape[1] - 1
        if not attackers or not defenders:
            return
        # With the table's rows laid end to end, the state (a, d) is cell a * (defenders + 1) + d,
        # which is a * defenders + total.
        cells = self.table.reshape(-1, self.table.shape[2])
        back = [lost * defenders + lost + killed for lost, killed in self.moves]
        offsets = np.arange(attackers + 1)[:, None] * defenders - back  # from the total, as [a, move]
        for total in watched(range(2, attackers + defenders + 1), "solving"):
            low = max(1, total - defenders)
            high = min(attackers, total - 1)
            a = np.arange(low, high + 1)
            # A move that costs more armies than a state has reads some other cell, but has no chance.
            later = cells.take(offsets[low : high + 1] + total, axis=0, mode="clip")
            now = cells[low * defenders + total : high * defenders + total + 1 : defenders]
            yield Diagonal(a, total - a, later, now)

    def average(self, retreat_at: int = 0) -> Floats:
        """Fill the table with each payoff's expected value. A retreat pays as a loss does."""
        for a, d, later, now in self:
            np.einsum("sm,smp->sp", self.odds(a, d), later, out=now)
            if retreat_at:
                retreats = a <= retreat_at
                now[retreats] = self.table[0, d[retreats]]
        return self.table


class MarginTable:
    """The distribution of the margin in every battle up to these armies, from one sweep."""

    def __init__(self, attackers: int, defenders: int, rules: Rules, blitz: bool) -> None:
        self.margins = np.arange(-defenders, attackers + 1)
        self._blitz = blitz
        self._dice = dice_rolled(rules)
        attack, defense = self._dice
        few = np.arange(-defense, attack + 1)  # each of these margins has a payoff: 1 for ending with it
        won = np.arange(attackers + 1)[:, None] == few
        won[0] = False  # 0 v 0 is no ending
        lost = -np.arange(defenders + 1)[:, None] == few
        self._table = Sweep(attackers, defenders, rules, won, lost).average()

    def chances(self, a: ArrayLike, d: ArrayLike) -> Floats:
        """The chance of each of `margins`, along the last axis. The armies are broadcast."""
        attack, defense = self._dice
        # Take away the armies that change nothing but the final count.
        attackers = np.expand_dims(a, -1) - np.maximum(self.margins - attack, 0)
        defenders = np.expand_dims(d, -1) - np.maximum(-self.margins - defense, 0)
        payoff = defense + self.margins.clip(-defense, attack)
        fair = self._table[attackers.clip(min=0), defenders.clip(min=0), payoff]
        return reshaped(fair, won=self.margins > 0) if self._blitz else fair


def margin_chances(attackers: int, defenders: int, rules: Rules, blitz: bool) -> Floats:
    """How a battle ends for each number of attackers up to these, as [attackers, defenders + margin]."""
    return MarginTable(attackers, defenders, rules, blitz).chances(np.arange(attackers + 1), defenders)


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
    variance, mean, attackers_left, *tails = _expectations(rows, columns, rules)
    wins = tails[: rules.attacker.dice]
    losses = tails[rules.attacker.dice :]
    attackers = np.arange(1, rows + 1)[:, None]
    results = {
        "win": np.minimum(wins[0], 1),
        "loss": np.minimum(losses[0], 1),
        "survival": np.minimum(attackers_left / attackers, 1),
        "mean": mean.copy(),  # a view would keep all the tables alive
        "std": np.sqrt(variance),
    }
    for name, q in levels.items():
        results[name] = _quantile(q - slack(q), wins, losses)
    return grid_frame(rows, columns, results)


def _quantile(q: float, wins: list[Floats], losses: list[Floats]) -> Ints:
    """For each battle, the number of k with P(margin >= k) > 1 - q, less the number with P(margin <= -k) >= q.

    That is the quantile, as any integer is the number of k >= 1 that it reaches, less those of -k that it falls to.
    `wins` and `losses` have those tails for k = 1, 2, ... up to the side's dice. The last of each answers for every
    larger k too, with fewer armies, so its count is a running total.

    Take the median of 5 v 2, with classic dice. The chances of a margin of at least k are:

        k        1      2      3      4      5
        chance   0.89   0.86   0.78   0.59   0.37

    Four are above 1/2. No chance of a margin of at most -k reaches 1/2, as the largest is 0.11. So the median is 4 - 0.
    The first three chances stand in `wins` at 5 v 2. But keeping 4 of 5 attackers is as likely as keeping 3 of 4, and 5
    of 5 as 3 of 3. So the last table holds the rest at 4 v 2 and 3 v 2, and `cumsum` counts them along the attackers:

    >>> tails = _expectations(5, 2, as_rules("classic"))[3:]
    >>> wins, losses = tails[:3], tails[3:]
    >>> wins[:, 4, 1].round(2).tolist()  # k = 1, 2, 3 at 5 v 2
    [0.89, 0.86, 0.78]
    >>> wins[-1][:, 1].round(2).tolist()  # k = 3, from 1 v 2 to 5 v 2
    [0.0, 0.0, 0.37, 0.59, 0.78]
    >>> _quantile(0.5, wins, losses)[:, 1].tolist()  # the medians of those five battles
    [-2, -1, 2, 3, 4]
    """
    margin = np.cumsum(wins[-1] > 1 - q, axis=0, dtype=np.int32)
    margin -= np.cumsum(losses[-1] >= q, axis=1, dtype=np.int32)
    for tail in wins[:-1]:
        margin += tail > 1 - q
    for tail in losses[:-1]:
        margin -= tail >= q
    return margin.astype(np.int64)


def _expectations(rows: int, columns: int, rules: Rules) -> Floats:
    """A table by [attackers - 1, defenders - 1] for each of `payoffs`."""

    def payoffs(margin: Ints) -> Floats:
        """At endings with these margins: the variance, the mean, the attackers left, and the tails of `_quantile`."""
        wins = [margin >= k for k in range(1, rules.attacker.dice + 1)]
        losses = [margin <= -k for k in range(1, rules.defender.dice + 1)]
        attackers_left = np.maximum(margin, 0)
        return np.column_stack([np.zeros(len(margin)), margin, attackers_left, *wins, *losses])

    variance, mean = 0, 1  # their places among the payoffs
    won = payoffs(np.arange(rows + 1))
    lost = payoffs(-np.arange(columns + 1))
    sweep = Sweep(rows, columns, rules, won, lost)
    for a, d, later, now in sweep:
        odds = sweep.odds(a, d)
        values = np.matmul(odds[:, None, :], later)[:, 0]
        # The law of total variance adds only positive terms; E[margin²] - mean² would cancel.
        surprise = later[:, :, mean] - values[:, mean, None]
        values[:, variance] += np.einsum("sm,sm,sm->s", odds, surprise, surprise)
        now[:] = values
    return np.moveaxis(sweep.table[1:, 1:], 2, 0).copy()
