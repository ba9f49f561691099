"""A long battle in few steps, if a round with given dice always costs the same number of armies.

Armies only fall, so a battle that is in the interior after n rounds was there all along, and the chance of
that state is a coefficient of the nth power of one round's odds. Only those next to an edge are needed.
Beyond the edge one side has few armies. For each number of them, the other side's armies form a *line*, along
which the battle moves by a single step, again and again: a geometric series.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ..dice import decisive_odds, odds_at
from ..rules import Rules
from .backward import Floats
from .band import TINY, Band

BLOCK = 256  # rounds that one matrix product reads off
LONGEST_LEAP = 4_096  # rounds; longer kernels gain little, and BLAS would start threads for each product

Pair = tuple[int, int]


@lru_cache(maxsize=64)
def can_leap(rules: Rules) -> bool:
    return all(len(set(map(sum, odds))) == 1 for odds in decisive_odds(rules).values())


def cross_side(side: int, start: Pair, least: Pair, rules: Rules, retreat_at: int) -> list[dict[Pair, float]]:
    """Follow the battles in which this side (0 attacks, 1 defends) is the first to fall below its `least`.

    Gives those that end while the other side is above its own, and the states in which the rest get below it.
    """

    def turned(pair: Pair) -> Pair:
        """From (attacker's, defender's) to (this side's, the other's), and back."""
        return (pair[1], pair[0]) if side else pair

    def moves(armies: int) -> dict[Pair, float]:
        return {turned(losses): float(p) for losses, p in odds_at(rules, *turned((armies, floor))).items()}

    (own, other), (edge, floor) = turned(start), turned(least)
    lines: dict[int, Floats] = defaultdict(lambda: np.zeros(other + 1))
    inside = moves(edge)
    cost = sum(next(iter(inside)))
    kernel = tuple(inside.get((lost, cost - lost), 0.0) for lost in range(cost + 1))
    for armies, visits in enumerate(_near_edge(kernel, own - edge, other - floor).T, edge):
        others = other + own - armies - cost * np.arange(len(visits))  # after each number of rounds
        live = (visits > 0) & (others >= floor)
        for (lost, killed), p in inside.items():
            if armies - lost < edge:
                lines[armies - lost][others[live] - killed] += p * visits[live]
    for line in lines.values() if side else ():
        line[:floor] = 0  # both sides fell below at once, which counts as the attacker's being first

    ended: dict[Pair, float] = {}
    corner: dict[Pair, float] = {}
    while lines:
        line = lines.pop(armies := max(lines))
        if armies <= (0 if side else retreat_at):
            live = floor + np.flatnonzero(line[floor:] >= TINY)
            fixed = [armies] * len(live)
            ended.update(zip(zip(live.tolist(), fixed) if side else zip(fixed, live.tolist()), line[live].tolist()))
        else:
            for (lost, killed), p in sorted(moves(armies).items()):  # the step along the line comes first
                if lost:
                    lines[armies - lost][floor - killed : other + 1 - killed] += p * line[floor:]
                else:
                    _repeat(line[floor:], killed, p)
                    line[floor - killed : floor] += p * line[floor : floor + killed]
        corner.update({turned((armies, n)): line.item(n) for n in np.flatnonzero(line[:floor]).tolist()})
    return [ended, corner]


def _repeat(line: Floats, step: int, p: float) -> None:
    """Turn arrivals into visits, if each moves down by `step` with chance p: 1/(1 - x) = (1 + x)(1 + x²)(1 + x⁴)..."""
    while step < len(line) and p >= TINY:
        line[:-step] += p * line[step:]
        step, p = 2 * step, p * p


def _near_edge(kernel: tuple[float, ...], spare: int, others_spare: int) -> Floats:
    """The chance that n rounds cost a side all but r of its spare armies, as [n, r], for r below a round's cost.

    `kernel` is the chance of each loss in a round. Battles in which the other side has none to spare are dropped.
    """
    cost, powers = len(kernel) - 1, _powers(kernel)
    blocks, band, rounds = {}, Band(0, np.ones(1)), 0  # the band is by armies lost
    while len(band.weights):
        leap = BLOCK
        while leap < LONGEST_LEAP and 2 * leap * cost <= min(spare - cost - band.high, others_spare):
            leap *= 2
        if band.high + cost * leap > spare - cost:
            # The losses that take some of the band to the edge, from a multiple of 32 so that sums round alike.
            first, used = max(spare - cost - band.high, 0) // 32 * 32, min(powers.shape[1], spare - band.low + 1)
            reach = used + cost
            behind = Band(spare - reach, np.zeros(reach + 1)).plus(band).weights[::-1].copy()
            blocks[rounds] = np.transpose([powers[:, first:used] @ behind[first + r : used + r] for r in range(cost)])
        rounds += leap
        if cost * rounds > spare + others_spare:
            break
        band = band.convolved_within(_power(kernel, leap), cost * rounds - others_spare, spare).trimmed()
    chances = np.zeros((rounds, cost))
    for start, block in blocks.items():
        chances[start : start + BLOCK] = block
    return chances


@lru_cache(maxsize=16)
def _powers(kernel: tuple[float, ...]) -> Floats:
    """The chance of each loss in fewer rounds than a block, as [rounds, armies lost]."""
    powers = np.zeros((BLOCK, (len(kernel) - 1) * BLOCK + 1))
    powers[0, 0] = 1
    for rounds in range(1, BLOCK):
        powers[rounds] = np.convolve(powers[rounds - 1], kernel)[: powers.shape[1]]
    return np.where(powers >= TINY, powers, 0)


@lru_cache(maxsize=256)
def _power(kernel: tuple[float, ...], rounds: int) -> Band:
    """The chance of each loss in so many rounds, which are a power of two."""
    if rounds == 1:
        return Band(0, np.array(kernel))
    return _power(kernel, rounds // 2).convolved(_power(kernel, rounds // 2)).trimmed()
