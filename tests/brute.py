"""Slow, obvious solutions, mostly in fractions. They read a Rules' fields, and share no code with the package."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod


@cache
def rolls(side, dice):
    """The chance of each roll, highest die first."""
    sizes, chances = side.faces[:dice], Counter()
    for first in product(*(range(1, faces + 1) for faces in sizes)):
        again = [die for die, value in enumerate(first) if value == 1][: side.reroll_ones]
        seconds = list(product(*(range(2, sizes[die] + 1) if die in again else [first[die]] for die in range(dice))))
        for roll in seconds:
            chances[tuple(sorted(roll, reverse=True))] += Fraction(1, prod(sizes) * len(seconds))
    return chances


def counts_as(side, roll):
    values = [die + extra for die, extra in zip(sorted(roll)[::-1], side.bonus + (0,) * 6)]
    if side.clamp:
        values = sorted(min(max(value, 1), max(side.faces[: len(roll)])) for value in values)[::-1]
    return values


def losses(rules, attack, defense):
    lost = killed = 0
    for ours, theirs in zip(counts_as(rules.attacker, attack)[: rules.pairs], counts_as(rules.defender, defense)):
        killed += ours > theirs or (ours == theirs and rules.ties == "attacker")
        lost += ours < theirs or (ours == theirs and rules.ties == "defender")
    return lost, killed


@cache
def against(rules, roll, dice):
    odds = Counter()
    for defense, p in rolls(rules.defender, dice).items():
        odds[losses(rules, roll, defense)] += p
    return dict(odds)


@cache
def round_odds(rules, attack, defense):
    odds = Counter()
    for roll, q in rolls(rules.attacker, attack).items():
        for result, p in against(rules, roll, defense).items():
            odds[result] += p * q
    return dict(odds)


def most_defense(rules, attack, d):
    return min(d, rules.defender.dice, attack if rules.match_dice else d)


@cache
def moves(rules, a, d):
    attack = min(a, rules.attacker.dice)
    odds = round_odds(rules, attack, most_defense(rules, attack, d))
    return {result: p / (1 - odds.get((0, 0), 0)) for result, p in odds.items() if result != (0, 0)}


@cache
def endings(rules, a, d, retreat_at=0, stop=None):
    if a <= retreat_at or d == 0 or (stop and stop(a, d)):
        return {(a, d): Fraction(1)}
    total = Counter()
    for (lost, killed), p in moves(rules, a, d).items():
        for ending, q in endings(rules, a - lost, d - killed, retreat_at, stop).items():
            total[ending] += p * q
    return dict(total)


def win(rules, a, d):
    return sum(p for (left, _), p in endings(rules, a, d).items() if left)


@cache
def rounded_endings(rules, a, d):
    """As `endings`, in floats and forward from the start, which reaches larger battles."""
    reached, ends = Counter({(a, d): 1.0}), {}
    for state in product(range(a, -1, -1), range(d, -1, -1)):
        if 0 in state and state in reached:
            ends[state] = reached[state]
        elif state in reached:
            for (lost, killed), p in _rounded_moves(rules, min(state[0], 6), min(state[1], 6)):
                reached[state[0] - lost, state[1] - killed] += reached[state] * p
    return ends


@cache
def _rounded_moves(rules, a, d):
    return [(result, float(p)) for result, p in moves(rules, a, d).items()]


def best_turn(rules, borders, mine, enemies, targets, full_hand=3):
    """The chance to take the targets, choosing anew after each battle. Armies are as on the board."""

    @cache
    def value(mine, enemies):
        held = dict(enemies)
        if not held.keys() & targets:
            return 1.0
        best = 0.0
        for source, armies in mine:
            others = mine - {(source, armies)}
            for target in held.keys() & borders.get(source, ()):
                rest, chance = enemies - {(target, held[target])}, 0.0
                for (left, d), p in rounded_endings(rules, armies - 1, held[target]).items():
                    if d:
                        chance += p * value(others, rest | {(target, d)})
                        continue
                    splits = [{source: 1 + left - n, target: n} for n in range(min(left, full_hand), left + 1)]
                    chance += p * max(value(able([*others, *split.items()], rest), rest) for split in splits)
                best = max(best, chance)
        return best

    def able(stacks, enemies):
        names = dict(enemies).keys()
        return frozenset((name, armies) for name, armies in stacks if armies > 1 and names & borders.get(name, ()))

    return value(able(mine.items(), enemies.items()), frozenset(enemies.items()))


@cache
def blitz(rules, a, d):
    """Balanced Blitz by its four steps, one ending at a time, in floats."""
    fair = dict(sorted(endings(rules, a, d).items(), key=lambda item: item[0][0] - item[0][1]))

    def total(chances, won):
        return sum(p for (left, _), p in chances.items() if bool(left) == won)

    def scaled(chances, wanted):
        return {end: p * wanted[end[0] > 0] / total(chances, end[0] > 0) for end, p in chances.items() if p}

    w = total(fair, True)
    w = 0 if w <= Fraction(1, 20) else 1 if w >= Fraction(19, 20) else float(w)
    w = w**1.3 / (w**1.3 + (1 - w) ** 1.3)
    chances = scaled(fair, {True: w, False: 1 - w})
    for order in (list(chances), list(chances)[::-1]):
        to_cut = 0.1
        for ending in order:
            cut = min(chances[ending], to_cut)
            chances[ending], to_cut = chances[ending] - cut, to_cut - cut
    sides = {won: total(chances, won) / 0.8 for won in (True, False)}
    return scaled({ending: p**1.8 for ending, p in chances.items()}, sides)


def campaign(each, a, path, leave=None, retreat_at=0, balanced_blitz=False, taken=0):
    total, battle = Counter(), (each[taken], a, path[taken])
    for (left, d), p in (blitz(*battle) if balanced_blitz else endings(*battle, retreat_at)).items():
        if left == 0 or d or taken + 1 == len(path):
            total[taken + (left > 0 == d), left, d] += p
        else:
            marching = max(left - (leave[taken] if leave else 1), 0)
            later = campaign(each, marching, path, leave, retreat_at, balanced_blitz, taken + 1)
            total.update({ending: p * q for ending, q in later.items()})
    return total


def campaign_win(each, a, path, **options):
    return sum(p for (taken, _, _), p in campaign(each, a, path, **options).items() if taken == len(path))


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
        seen = rolls(rules.attacker, dice).items()
        return sum(p * min(worth(against(rules, roll, j), value) for j in replies) for roll, p in seen)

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
