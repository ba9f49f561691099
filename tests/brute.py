"""Slow, obvious solutions in exact fractions. They read the fields of a Rules and share no code with the package."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product


def rolls(side, dice):
    return list(product(*(range(1, faces + 1) for faces in side.faces[:dice])))


def counts_as(side, roll):
    values = [die + extra for die, extra in zip(sorted(roll)[::-1], side.bonus + (0,) * 6)]
    if side.clamp:
        values = sorted(min(max(value, 1), max(side.faces[: len(roll)])) for value in values)[::-1]
    return values


def losses(rules, attack, defense):
    lost = killed = 0
    for ours, theirs in zip(counts_as(rules.attacker, attack), counts_as(rules.defender, defense)):
        killed += ours > theirs or (ours == theirs and rules.ties == "attacker")
        lost += ours < theirs or (ours == theirs and rules.ties == "defender")
    return lost, killed


@cache
def against(rules, roll, dice):
    results = Counter(losses(rules, roll, defense) for defense in rolls(rules.defender, dice))
    return {result: Fraction(n, results.total()) for result, n in results.items()}


@cache
def round_odds(rules, attack, defense):
    odds, all_rolls = Counter(), rolls(rules.attacker, attack)
    for roll in all_rolls:
        for result, p in against(rules, tuple(sorted(roll)), defense).items():
            odds[result] += p / len(all_rolls)
    return dict(odds)


def most_defense(rules, attack, d):
    return min(d, rules.defender.dice, attack if rules.match_dice else d)


def moves(rules, a, d):
    attack = min(a, rules.attacker.dice)
    odds = round_odds(rules, attack, most_defense(rules, attack, d))
    return {result: p / (1 - odds.get((0, 0), 0)) for result, p in odds.items() if result != (0, 0)}


@cache
def endings(rules, a, d, retreat_at=0):
    if a <= retreat_at or d == 0:
        return {(a, d): Fraction(1)}
    total = Counter()
    for (lost, killed), p in moves(rules, a, d).items():
        for ending, q in endings(rules, a - lost, d - killed, retreat_at).items():
            total[ending] += p * q
    return dict(total)


def win(rules, a, d):
    return sum(p for (left, _), p in endings(rules, a, d).items() if left)


def campaign(each, a, path, taken=0):
    total = Counter()
    for (left, d), p in endings(each[taken], a, path[taken]).items():
        if left == 0 or taken + 1 == len(path):
            total[taken + (left > 0), left, d] += p
        else:
            total.update({ending: p * q for ending, q in campaign(each, left - 1, path, taken + 1).items()})
    return total


def campaign_win(each, a, path):
    return sum(p for (taken, _, _), p in campaign(each, a, path).items() if taken == len(path))


@cache
def best_play(rules, a, d, sees_roll):
    """By value iteration in floats."""
    if a == 0 or d == 0:
        return float(a > 0)

    def worth(odds, value):
        return sum(p * (best_play(rules, a - i, d - j, sees_roll) if i + j else value) for (i, j), p in odds.items())

    def attack(dice, value):
        replies = range(1, most_defense(rules, dice, d) + 1)
        if not sees_roll:
            return min(worth(round_odds(rules, dice, reply), value) for reply in replies)
        seen = Counter(tuple(sorted(roll)) for roll in rolls(rules.attacker, dice))
        return sum(n * min(worth(against(rules, r, j), value) for j in replies) for r, n in seen.items()) / seen.total()

    value = 0.0
    while True:
        better = max(attack(dice, value) for dice in range(1, min(a, rules.attacker.dice) + 1))
        if better - value < 1e-15:
            return better
        value = better


@cache
def best_retreat(rules, a, d, worth):
    if a == 0 or d == 0:
        return a - d + worth * (d == 0)
    return max(a - d, sum(p * best_retreat(rules, a - i, d - j, worth) for (i, j), p in moves(rules, a, d).items()))
