"""The exact odds of one round, counted in integers."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from .inputs.checks import whole
from .rules import MAX_DICE, TIE_LOSSES, Rules, Side, as_rules, dice_rolled, matchups, pairs_compared, scores
from .rules.side import MAX_HANDS, count_hands, faces_of

MAX_PLAIN_DICE = 30

Losses = tuple[int, int]  # the attacker's, the defender's


def round_odds(attacker_dice: int, defender_dice: int, *, rules: Rules | str = "classic") -> dict[Losses, Fraction]:
    """The chance of each (attacker losses, defender losses) in one round.

    This takes dice, not armies, and rolls them whatever the rules' caps: up to 30 a side if the dice are plain
    (no bonus or re-roll, and all of a side alike), and otherwise up to 6. A die beyond the cap has the faces of
    the side's last die, and no bonus of its own.

    >>> round_odds(1, 1)
    {(0, 1): Fraction(5, 12), (1, 0): Fraction(7, 12)}
    """
    rules = as_rules(rules)
    sides = rules.attacker, rules.defender
    plain = all(not side.bonus and not side.reroll_ones and len(set(side.faces)) == 1 for side in sides)
    limit, where = (MAX_PLAIN_DICE, "") if plain else (MAX_DICE, " with a bonus, re-rolls or mixed dice")
    dice = (
        whole("attacker_dice", attacker_dice, 1, limit, where),
        whole("defender_dice", defender_dice, 1, limit, where),
    )
    most_hands = max(count_hands(faces_of(side, n)) for side, n in zip(sides, dice))
    if max(dice) <= MAX_DICE and most_hands <= MAX_HANDS:
        return _shares(count_by_hands(rules, *dice))
    if not plain:
        raise ValueError(
            f"{dice[0]} v {dice[1]} of these dice give a side {most_hands:,} different hands; "
            f"the limit{where} is {MAX_HANDS:,}"
        )
    return _shares(count_by_faces(rules, *dice))


@lru_cache(maxsize=64)
def decisive_odds(rules: Rules) -> dict[tuple[int, int], dict[Losses, Fraction]]:
    """The odds of the next round that costs somebody an army, by each side's armies up to its dice."""
    counts = {dice: count_by_hands(rules, *dice) for dice in matchups(rules)}
    odds = {dice: _shares({k: n for k, n in counts[dice].items() if k != (0, 0)}) for dice in counts}
    armies = product(range(1, rules.attacker.dice + 1), range(1, rules.defender.dice + 1))
    return {state: odds[dice_rolled(rules, *state)] for state in armies}


def odds_at(rules: Rules, attackers: int = MAX_DICE, defenders: int = MAX_DICE) -> dict[Losses, Fraction]:
    """`decisive_odds` for any armies, and by default for enough to roll all dice."""
    return decisive_odds(rules)[dice_rolled(rules, attackers, defenders)]


def can_win(rules: Rules) -> bool:
    """Whether any roll removes the last defenders. If not, no attack of any size succeeds."""
    return any(lost == dice for (_, dice), odds in decisive_odds(rules).items() for _, lost in odds)


def can_hold(rules: Rules) -> bool:
    """Whether any roll removes the last attackers. If not, no defense of any size holds."""
    return any(lost == dice for (dice, _), odds in decisive_odds(rules).items() for lost, _ in odds)


def _shares(counts: dict[Losses, int]) -> dict[Losses, Fraction]:
    total = sum(counts.values())
    return {losses: Fraction(counts[losses], total) for losses in sorted(counts) if counts[losses]}


@lru_cache(maxsize=256)
def hands(side: Side, dice: int) -> dict[tuple[int, ...], int]:
    """Each hand that a side can roll, highest die first, with the number of equally likely ways to get it."""
    ways: dict[tuple[tuple[int, ...], int], int] = {((), side.reroll_ones): 1}  # by hand, and re-rolls left
    for faces in faces_of(side, dice):
        longer: dict[tuple[tuple[int, ...], int], int] = defaultdict(int)
        split = faces - 1 if side.reroll_ones else 1  # a 1 that is rolled again has this many results
        for (hand, left), rolls in ways.items():
            for value in range(2 if left else 1, faces + 1):
                grown = tuple(sorted((*hand, value), reverse=True))
                longer[grown, left] += rolls * split
                if left:
                    longer[grown, left - 1] += rolls
        ways = longer
    merged: Counter[tuple[int, ...]] = Counter()
    for (hand, _), rolls in ways.items():
        merged[hand] += rolls
    return dict(sorted(merged.items()))


def count_against_hands(rules: Rules, attack: int, defense: int) -> dict[Losses, NDArray[np.int64]]:
    """For each result, how many defense rolls give it against each of the attacker's `hands`."""
    pairs = pairs_compared(rules, attack, defense)
    ours, theirs = (
        np.array([scores(side, hand)[:pairs] for hand in hands(side, dice)], dtype=np.int8).T
        for side, dice in ((rules.attacker, attack), (rules.defender, defense))
    )
    lead = ours[:, :, None].astype(np.int16) - theirs[:, None, :]
    tied = (lead == 0).sum(axis=0, dtype=np.int8)
    lost = (lead < 0).sum(axis=0, dtype=np.int8) + tied * TIE_LOSSES[rules.ties][0]
    killed = (lead > 0).sum(axis=0, dtype=np.int8) + tied * TIE_LOSSES[rules.ties][1]
    rolls = np.array(list(hands(rules.defender, defense).values()))
    codes = lost * (pairs + 1) + killed
    seen = np.flatnonzero(np.bincount(codes.ravel())).tolist()
    return {divmod(code, pairs + 1): (codes == code) @ rolls for code in seen}


def count_by_hands(rules: Rules, attack: int, defense: int) -> dict[Losses, int]:
    """Rolls by result, from every pair of sorted hands."""
    rolls = np.array(list(hands(rules.attacker, attack).values()), object)  # with re-rolls, 64 bits are too few
    return {losses: int(rolls @ n) for losses, n in count_against_hands(rules, attack, defense).items()}


def count_by_faces(rules: Rules, attack: int, defense: int) -> dict[Losses, int]:
    """Rolls of plain dice by result, in polynomial time.

    Deal both sorted hands from the highest face down; a state is how many dice each side has placed. At each
    face the side that is behind places first. Whatever it places opposite a die that is already there loses
    outright, and nothing that the other side then places can. Pairs that nobody loses outright are ties.

    A state holds its rolls by outright losses as one integer, with a digit for each result: a digit is wide
    enough for all rolls, so a loss is a shift and adding two states is one addition.
    """
    dice, faces = (attack, defense), (rules.attacker.faces[0], rules.defender.faces[0])
    pairs = pairs_compared(rules, *dice)
    width = (faces[0] ** attack * faces[1] ** defense).bit_length()
    # A side's outright losses need no digits if it loses the ties too: it then loses all the other pairs.
    stride = {"defender": (0, 1), "attacker": (1, 0), "draw": (pairs + 1, 1)}[rules.ties]

    def place(states: dict[tuple[int, int], int], side: int, face: int, first: bool) -> dict[tuple[int, int], int]:
        after: dict[tuple[int, int], int] = defaultdict(int)
        for placed, rolls in states.items():
            own, other = placed[side], placed[1 - side]
            left = dice[side] - own
            for more in [left] if face == 1 else range(left + 1 if face <= faces[side] else 1):
                beaten = max(min(more, min(other, pairs) - own), 0) if first else 0
                state = (other, own + more) if side else (own + more, other)
                after[state] += rolls * comb(left, more) << width * stride[side] * beaten
        return after

    states: dict[tuple[int, int], int] = {(0, 0): 1}
    for face in range(max(faces), 0, -1):
        merged: Counter[tuple[int, int]] = Counter()
        for side in (0, 1):
            behind = {placed: rolls for placed, rolls in states.items() if (placed[0] > placed[1]) == side}
            merged.update(place(place(behind, side, face, True), 1 - side, face, False))
        states = merged
    results = [(i, j) for i in range(pairs + 1) for j in range(pairs + 1 - i) if i + j == pairs or all(stride)]
    return {(i, j): (states[dice] >> width * (i * stride[0] + j * stride[1])) % (1 << width) for i, j in results}
