"""A long battle in few steps, if a round with given dice always costs the same number of armies.

In the *interior* both sides roll all their dice. It has two *edges*, beyond each of which one side is short of
armies, and in the *corner* both are. A *line* runs parallel to an edge. It holds the states in which that side has
a given number of armies, as a band by the armies of its enemy. A state's *visits* are the chance that the battle
ever reaches it, and its *arrivals* the chance that it does so straight from another line.

    defenders   | | | n n . . . S      S  the start: the battle moves down and to the left
        ^       | | | n n . . . .      .  the interior
        |       | | | n n n n n n      n  the lines of the interior that are near an edge
        |       | | | n n n n n n      |  lines beyond the attacker's edge
        |       c c c - - - - - -      -  lines beyond the defender's edge
        |       c c c - - - - - -      c  the corner
        +-----> attackers

1. Across the interior. Let p(k) be the chance that a round costs a side k armies. Armies only fall, so a battle that
   is in the interior after m rounds was there all along, and its losses follow p^m, the mth convolution power of p.
   So we can leap a block of rounds at a time.
2. Near an edge. Of the rounds within a block, we need only the visits to the few lines next to each edge.
3. Beyond an edge. A round moves the battle to a lower line, or else along its line, and then always by the same
   step. So a line's visits are its arrivals times a geometric series.
4. The corner is left to the caller.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..dice import Odds, decisive_odds, odds_at
from ..outcome import States
from ..rules import Rules
from .backward import Floats
from .band import TINY, Band, add_to

BLOCK = 256  # rounds in a leap


class Force(NamedTuple):
    """One side of the battle."""

    start: int  # its armies at first
    least: int  # its fewest armies in the interior
    beaten_at: int  # the battle ends when it has no more than these


@lru_cache(maxsize=64)
def can_leap(rules: Rules) -> bool:
    """Whether a round's cost depends on its dice alone, which it may not if ties are draws."""
    return all(sum(losses) == _cost(odds) for odds in decisive_odds(rules).values() for losses in odds)


def leap_across(attacker: Force, defender: Force, rules: Rules) -> tuple[States, States]:
    """The endings outside the corner, and the states in which the other battles reach it."""
    attacker_edge = _Edge(own=attacker, enemy=defender, odds_with=lambda a: odds_at(rules, attackers=a))
    defender_edge = _Edge(own=defender, enemy=attacker, odds_with=lambda d: _swapped(odds_at(rules, defenders=d)))
    block_cost = BLOCK * attacker_edge.cost
    leap = Band(-block_cost, attacker_edge.powers[BLOCK, ::-1])  # the change in attackers over a block

    # The battles that are still in the interior after some blocks. They all have the same total of armies.
    by_attackers = Band(attacker.start, np.ones(1))
    total = attacker.start + defender.start
    while by_attackers.weights.size:
        by_defenders = Band(total - by_attackers.high, by_attackers.weights[::-1].copy())
        attacker_edge.record_block(by_attackers, total)
        defender_edge.record_block(by_defenders, total)
        total -= block_cost
        after_block = by_attackers.convolved(leap)
        by_attackers = after_block.between(attacker.least, total - defender.least).trimmed()

    failed, corner = attacker_edge.cross()
    won, swapped_corner = defender_edge.cross()
    for (d, a), p in swapped_corner.items():
        corner[a, d] = corner.get((a, d), 0) + p
    return failed | _swapped(won), corner


class _Edge:
    """Where the `own` side runs short while its enemy does not.

    Here states and losses are (own, enemy's). `odds_with` gives a round's odds for a number of its own armies.
    """

    def __init__(self, own: Force, enemy: Force, odds_with: Callable[[int], Odds]) -> None:
        self.own = own
        self.enemy = enemy
        self.odds_with = odds_with
        odds = odds_with(own.least)
        self.cost = _cost(odds)
        p = [0.0] * (self.cost + 1)
        for (lost, _), chance in odds.items():
            p[lost] = float(chance)
        self.powers = _powers(*p)
        # The visits to each line of the interior from which a single round can cross the edge.
        near = range(own.least, own.least + self.cost)
        self.near = {armies: np.zeros(enemy.start + 1) for armies in near}

    def record_block(self, band: Band, total: int) -> None:
        """Fill in the `near` lines for a block of rounds, from the band of its own armies at the block's start.

        The chance of having n armies after m rounds is the sum over k of p^m(k) band(n + k): a matrix product.
        """
        for n, line in self.near.items():
            in_reach = band.between(n, n + self.cost * BLOCK)
            if not in_reach.weights.size:
                continue
            ks = slice(in_reach.low - n, in_reach.high - n + 1)
            visits = self.powers[:BLOCK, ks] @ in_reach.weights
            enemies = total - n - self.cost * np.arange(BLOCK)  # after m rounds
            inside = (visits > 0) & (enemies >= self.enemy.least)  # other battles have crossed the other edge
            line[enemies[inside]] = visits[inside]  # each state belongs to one round, so it is written once

    def cross(self) -> tuple[States, States]:
        """`leap_across` for the battles that cross this edge first."""
        enemy_least = self.enemy.least
        beyond: dict[int, Band] = {}  # the arrivals on each line beyond the edge
        for armies, line in self.near.items():
            self._pass_down(armies, Band(0, line), beyond)
        # A round that crosses both edges is seen in full by both, and `leap_across` adds the two. So each takes half.
        for arrivals in beyond.values():
            arrivals.below(enemy_least).weights[:] /= 2  # in place: `below` is a view

        ended: States = {}
        corner: States = {}
        while beyond:
            armies = max(beyond)
            arrivals = beyond.pop(armies)
            visits = arrivals  # unless rounds are played on this line
            if armies <= self.own.beaten_at:
                ended |= _states(armies, arrivals.at_least(enemy_least))
            elif arrivals.high >= enemy_least:
                visits = _visits_from_arrivals(arrivals, self.odds_with(armies), enemy_least)
                self._pass_down(armies, visits, beyond)
            corner |= _states(armies, visits.below(enemy_least))
        return ended, corner

    def _pass_down(self, armies: int, line: Band, beyond: dict[int, Band]) -> None:
        """Play a round from a line's visits outside the corner. Add what it brings to lower lines beyond the edge."""
        visits = line.at_least(self.enemy.least).trimmed()
        for (lost, killed), p in self.odds_with(armies).items():
            if lost and armies - lost < self.own.least:
                add_to(beyond, armies - lost, visits.moved(-killed, float(p)))


def _visits_from_arrivals(line: Band, odds: Odds, least: int) -> Band:
    """A round without a loss moves the battle along its line, until it enters the corner.

    If x is such a round, the visits are the arrivals times 1 + x + x² + x³ + ... = (1 + x)(1 + x²)(1 + x⁴)...
    """
    killed = _cost(odds)  # by x, and then by x², x⁴, ...
    chance = float(odds.get((0, killed), 0))
    lowest = least - killed  # where a round from outside the corner can land; lower terms went on inside it
    visits = line.at_least(least)
    while chance >= TINY and line.high - killed >= lowest:
        visits = visits.plus(visits.moved(-killed, chance))
        killed *= 2
        chance *= chance
    return line.below(least).plus(visits.at_least(lowest))


@lru_cache(maxsize=16)
def _powers(*p: float) -> Floats:
    """The chance p^m(k) that m rounds cost k armies, as [m, k], for m up to BLOCK."""
    width = (len(p) - 1) * BLOCK + 1
    powers = np.zeros((BLOCK + 1, width))
    powers[0, 0] = 1
    for m in range(BLOCK):
        powers[m + 1] = np.convolve(powers[m], p)[:width]
    return powers


def _cost(odds: Odds) -> int:
    """The armies that a round costs both sides together."""
    lost, killed = next(iter(odds))
    return lost + killed


def _states(armies: int, line: Band) -> States:
    chances = enumerate(line.weights.tolist(), line.low)
    return {(armies, enemies): p for enemies, p in chances if p >= TINY}


def _swapped(chances: States) -> States:
    return {(second, first): p for (first, second), p in chances.items()}
