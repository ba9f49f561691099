"""A battle as an absorbing Markov chain.

With Q the transitions among unfinished states and r the chance to win in one round from each, the chances
to win solve (I - Q) p = r, and the expected numbers of rounds solve (I - Q) t = 1.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import spsolve_triangular

from ..dice import round_odds
from ..inputs import checks
from ..rules import Rules, as_rules, matchups

MAX_CHAIN_ARMIES = 1_000
MAX_ROUND_BY_ROUND_ARMIES = 200
MAX_DRAWN = 0.9  # the chance of a round that costs nobody, which stretches a battle by 1 / (1 - chance)
NEGLIGIBLE = 1e-16
_WHERE = " for the Markov chain"


class Solution(NamedTuple):
    win: float
    rounds: float  # expected, drawn rounds included
    operations: int  # multiplications by an entry of the matrix


class Chain:
    """The chain of a battle. State (a, d) has the index (a - 1) * defenders + d - 1, so the start is last."""

    def __init__(self, attackers: int, defenders: int, rules: Rules | str = "classic") -> None:
        self.attackers = checks.whole("attackers", attackers, 1, MAX_CHAIN_ARMIES, _WHERE)
        self.defenders = checks.whole("defenders", defenders, 1, MAX_CHAIN_ARMIES, _WHERE)
        rules = as_rules(rules)
        size = self.attackers * self.defenders
        a, d = np.indices((self.attackers, self.defenders)).reshape(2, size) + 1
        attack_dice = np.minimum(a, rules.attacker.dice)
        defense_dice = np.minimum(d, rules.defender.dice)
        if rules.match_dice:
            defense_dice = np.minimum(defense_dice, attack_dice)

        self.wins_at_once = np.zeros(size)
        self.ends_at_once = np.zeros(size)
        moves = []
        for attack, defense in matchups(rules):
            states = np.flatnonzero((attack_dice == attack) & (defense_dice == defense))
            for (lost, killed), p in round_odds(attack, defense, rules=rules).items():
                wins = d[states] == killed
                ends = wins | (a[states] == lost)
                self.wins_at_once[states[wins]] += float(p)
                self.ends_at_once[states[ends]] += float(p)
                before = states[~ends].astype(np.int32)  # SciPy 1.14 solves with no other type of index
                after = before - lost * self.defenders - killed
                moves.append((np.full(len(before), float(p)), before, after))
        chances, rows, columns = map(np.concatenate, zip(*moves))
        self.matrix = sparse.csr_array((chances, (rows, columns)), shape=(size, size))

    def solve(self) -> Solution:
        """Solve the linear systems. Armies only fall, so I - Q is triangular and one pass does it."""
        size = len(self.wins_at_once)
        system = sparse.eye_array(size, format="csr") - self.matrix
        right_sides = np.column_stack([self.wins_at_once, np.ones(size)])
        win, rounds = spsolve_triangular(system, right_sides)[-1]
        return Solution(min(float(win), 1.0), float(rounds), self.matrix.nnz)

    def power(self) -> Solution:
        """Multiply the distribution by the matrix, a round at a time, until all but 1e-16 of it is absorbed."""
        checks.armies(self.attackers, self.defenders, MAX_ROUND_BY_ROUND_ARMIES, " for the power method")
        win = rounds = 0.0
        operations = 0
        for fighting in _each_round(self, NEGLIGIBLE):
            win += float(fighting @ self.wins_at_once)
            rounds += float(fighting.sum())
            operations += self.matrix.nnz
        return Solution(win, rounds, operations)


def _each_round(chain: Chain, negligible: float) -> Iterator[Any]:
    """The chance of each unfinished state before each round, while they add up to more than is negligible."""
    fighting = np.zeros(len(chain.wins_at_once))
    fighting[-1] = 1
    forward = chain.matrix.T
    while fighting.sum() > negligible:
        yield fighting
        fighting = forward @ fighting


def markov_win(attackers: int, defenders: int, *, rules: Rules | str = "classic") -> float:
    """The attacker's chance to win, by a sparse linear solve. Up to 1,000 armies a side.

    >>> round(markov_win(10, 10), 4)
    0.5676
    """
    attackers, defenders = checks.armies(attackers, defenders, MAX_CHAIN_ARMIES, _WHERE)
    rules = as_rules(rules)
    if attackers == 0 or defenders == 0:
        return float(attackers > 0)
    return Chain(attackers, defenders, rules).solve().win


def battle_length(attackers: int, defenders: int, *, rules: Rules | str = "classic") -> "pd.Series[float]":
    """The probability of each number of rounds, drawn rounds included. Up to 200 armies a side.

    If rounds can be drawn there is no longest battle, and the Series ends once less than 1e-16 is left.

    >>> battle_length(2, 1).round(4).to_dict()
    {1: 0.5787, 2: 0.4213}
    """
    attackers, defenders = checks.armies(attackers, defenders, MAX_ROUND_BY_ROUND_ARMIES, " in battle_length")
    rules = as_rules(rules)
    ended = [1.0]  # by rounds
    if attackers and defenders:
        chain = Chain(attackers, defenders, rules)
        drawn = chain.matrix.diagonal().max()
        if drawn > MAX_DRAWN:
            raise ValueError(f"{drawn:.2%} of some rounds are drawn under these rules; the limit is {MAX_DRAWN:.0%}")
        ended = [0.0]
        for fighting in _each_round(chain, NEGLIGIBLE if drawn else 0):
            ended.append(fighting @ chain.ends_at_once)
    lengths = pd.Series(ended, name="probability").rename_axis("rounds")
    return lengths[lengths > 0]
