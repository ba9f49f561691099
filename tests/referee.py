"""A second check of a certificate that all dice are best, which shares no code with the package.

It trusts the fields of a Rules, `brute` (which lists every roll), Python's fractions, and the argument in the
methods chapter. It works out for itself which battles need a line, and how many zeros end one.
"""

from collections import defaultdict, namedtuple
from fractions import Fraction
from functools import cache
from itertools import product

import brute

Row = namedtuple("Row", "side dice against fixed armies start step roots")


def accepts(certificate, rules):
    """Whether these rows prove that neither side ever gains by rolling fewer dice."""
    rows = [Row(*row) for row in certificate]
    return not battles_left_open(rows, rules) and all(never_negative(row, rules) for row in rows)


@cache
def choices(rules, a, d):
    """Each way to hold back at a v d, with two matchups. Its gap is W after the first, less W after the second."""
    ways = {}
    most = min(a, rules.attacker.dice)
    for attack in range(1, most + 1):
        reply = brute.most_defense(rules, attack, d)
        if attack < most:
            ways["attacker", attack, 0] = all_dice(rules, a, d), (attack, reply)
        for defense in range(1, reply):
            ways["defender", defense, attack] = (attack, defense), (attack, reply)
    return ways


def all_dice(rules, a, d):
    attack = min(a, rules.attacker.dice)
    return attack, brute.most_defense(rules, attack, d)


def gap(rules, choice, a, d):
    ways = choices(rules, a, d)
    if choice not in ways:
        return 0
    first, second = ways[choice]
    return chance_after(rules, first, a, d) - chance_after(rules, second, a, d)


@cache
def chance_after(rules, dice, a, d):
    return average(rules, brute.round_odds(rules, *dice), a, d)


@cache
def win(rules, a, d):
    if a == 0 or d == 0:
        return int(a > 0)
    return average(rules, brute.moves(rules, a, d), a, d)


def average(rules, odds, a, d):
    chance = 0
    for (lost, killed), p in odds.items():
        chance += p * win(rules, a - lost, d - killed)
    return chance


def most_lost(rules):
    """No round costs a side more armies than this."""
    return min(rules.attacker.dice, rules.defender.dice)


def is_an_average(rules, choice, a, d):
    """Whether this gap obeys the recursion of a full round, and so is an average of the gaps that precede it.

    It does if every battle that it mentions rolls all dice, and the choice is the same one after any full round.
    """
    full = all_dice(rules, 99, 99)
    rounds = choices(rules, a, d)[choice]
    for dice in rounds:
        for lost, killed in brute.round_odds(rules, *dice):
            if all_dice(rules, a - lost, d - killed) != full:
                return False
    results = brute.round_odds(rules, *full)
    earlier = [choices(rules, a - lost, d - killed) for lost, killed in results]
    return all(ways.get(choice) == rounds for ways in earlier)


def battles_left_open(rows, rules):
    """The choices and battles whose gap is neither an average nor on a row. `far` stands for all larger armies."""
    lines = defaultdict(set)
    for row in rows:
        lines[row.side, row.dice, row.against].add((row.fixed, row.armies))
    far = max(rules.attacker.dice, rules.defender.dice) + most_lost(rules)
    far = max([far, *(row.armies + 1 for row in rows)])
    left_open = []
    for a, d in product(range(1, far + 1), repeat=2):
        for choice in choices(rules, a, d):
            on_a_row = lines[choice] & {("attackers", a), ("defenders", d)}
            if not on_a_row and not is_an_average(rules, choice, a, d):
                left_open.append((choice, a, d))
    return left_open


def never_negative(row, rules):
    """Whether the roots peel this row's gaps down to zeros, with no negative term on the way."""
    # From `steady` on, the same weights give each W on the row from the values just before it, on this row and on
    # those with fewer armies, 0 included. A weighted sum of these `values` that is 0 so many times running stays 0.
    steady = max(rules.attacker.dice, rules.defender.dice, row.start) + most_lost(rules)
    values = (row.armies + 1) * (most_lost(rules) + 1)
    if row.start < 1 or row.step < 1 or steady > 200:
        return False
    gaps = {}
    for n in range(1, steady + values + row.step * len(row.roots)):
        battle = {"attackers": (row.armies, n), "defenders": (n, row.armies)}[row.fixed]
        gaps[n] = gap(rules, row[:3], *battle)

    directly_checked = [gaps.pop(n) for n in range(1, row.start)]
    for root in map(Fraction, row.roots):
        directly_checked += [root, *list(gaps.values())[: row.step]]
        followed = list(gaps)[: -row.step]
        gaps = {n: gaps[n + row.step] - root * gaps[n] for n in followed}
    return all(term >= 0 for term in directly_checked) and not any(gaps.values())
