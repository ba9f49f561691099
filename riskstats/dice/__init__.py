"""The exact odds of one round, counted in integers.

A *roll* is what each die shows, and a *hand* is a roll sorted from the highest die down. With a few dice we compare
every attack hand with every defense hand. Many plain dice have too many hands, and `many` counts them face by face.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..inputs.checks import whole
from ..rules import MAX_DICE, TIE_LOSSES, Rules, Side, as_rules, dice_rolled, matchups, pairs_compared, scores
from ..rules.side import MAX_HANDS, count_hands, faces_of
from .many import count_by_faces

MAX_PLAIN_DICE = 30

Losses = tuple[int, int]  # the attacker's, the defender's
Odds = dict[Losses, Fraction]
Hand = tuple[int, ...]
RollsByLosses = dict[Losses, int]


def round_odds(attacker_dice: int, defender_dice: int, *, rules: Rules | str = "classic") -> Odds:
    """The chance of each (attacker losses, defender losses) in one round.

    This takes dice, not armies, and rolls them whatever the rules' caps: up to 30 a side if the dice are plain
    (no bonus or re-roll, and all of a side alike), and otherwise up to 6. A die beyond the cap has the faces of
    the side's last die, and no bonus of its own.

    >>> round_odds(1, 1)
    {(0, 1): Fraction(5, 12), (1, 0): Fraction(7, 12)}
    """
    rules = as_rules(rules)
    plain = _is_plain(rules.attacker) and _is_plain(rules.defender)
    limit = MAX_PLAIN_DICE if plain else MAX_DICE
    where = "" if plain else " with a bonus, re-rolls or mixed dice"
    attack = whole("attacker_dice", attacker_dice, 1, limit, where)
    defense = whole("defender_dice", defender_dice, 1, limit, where)
    most_hands = max(count_hands(faces_of(rules.attacker, attack)), count_hands(faces_of(rules.defender, defense)))
    if max(attack, defense) <= MAX_DICE and most_hands <= MAX_HANDS:
        return _shares(count_by_hands(rules, attack, defense))
    if plain:
        return _shares(count_by_faces(rules, attack, defense))
    raise ValueError(
        f"{attack} v {defense} of these dice give a side {most_hands:,} different hands; "
        f"the limit{where} is {MAX_HANDS:,}"
    )


def _is_plain(side: Side) -> bool:
    return not side.bonus and not side.reroll_ones and len(set(side.faces)) == 1


def _shares(counts: RollsByLosses) -> Odds:
    total = sum(counts.values())
    return {losses: Fraction(rolls, total) for losses, rolls in sorted(counts.items()) if rolls}


@lru_cache(maxsize=64)
def decisive_odds(rules: Rules) -> dict[tuple[int, int], Odds]:
    """The odds of the next round that costs somebody an army.

    They are keyed by (attackers, defenders), each capped at that side's most dice.
    """
    by_dice = {}
    for dice in matchups(rules):
        counts = count_by_hands(rules, *dice)
        counts.pop((0, 0), None)
        by_dice[dice] = _shares(counts)
    states = product(range(1, rules.attacker.dice + 1), range(1, rules.defender.dice + 1))
    return {state: by_dice[dice_rolled(rules, *state)] for state in states}


def odds_at(rules: Rules, attackers: int = MAX_DICE, defenders: int = MAX_DICE) -> Odds:
    """`decisive_odds` for any armies, and by default for enough to roll all dice."""
    return decisive_odds(rules)[dice_rolled(rules, attackers, defenders)]


def can_win(rules: Rules) -> bool:
    """Whether any roll removes the last defenders. If not, no attack of any size succeeds."""
    by_armies = decisive_odds(rules)
    return any(killed == d for a, d in by_armies for _, killed in by_armies[a, d])


def can_hold(rules: Rules) -> bool:
    """Whether any roll removes the last attackers. If not, no defense of any size holds."""
    by_armies = decisive_odds(rules)
    return any(lost == a for a, d in by_armies for lost, _ in by_armies[a, d])


@lru_cache(maxsize=256)
def hands(side: Side, dice: int) -> dict[Hand, int]:
    """Each hand that a side can roll, with the number of equally likely ways to get it.

    A 1 that is rolled again becomes any of the other faces. So that all ways stay equally likely on a side with
    re-rolls, a die that is not rolled again counts once for each of those faces.
    """
    ways: Counter[tuple[Hand, int]] = Counter({((), side.reroll_ones): 1})  # by the hand so far, and re-rolls left
    for faces in faces_of(side, dice):
        copies = faces - 1 if side.reroll_ones else 1
        longer: Counter[tuple[Hand, int]] = Counter()
        for (hand, rerolls), rolls in ways.items():
            lowest = 2 if rerolls else 1
            for value in range(lowest, faces + 1):
                grown = tuple(sorted((*hand, value), reverse=True))
                longer[grown, rerolls] += rolls * copies
                if rerolls:  # it may have been a 1 at first
                    longer[grown, rerolls - 1] += rolls
        ways = longer
    by_hand: Counter[Hand] = Counter()
    for (hand, _), rolls in ways.items():
        by_hand[hand] += rolls
    return dict(sorted(by_hand.items()))


def count_by_hands(rules: Rules, attack: int, defense: int) -> RollsByLosses:
    """Rolls by their losses, from every pair of hands."""
    ways = np.array(list(hands(rules.attacker, attack).values()), object)  # with re-rolls, 64 bits are too few
    against_each = count_against_hands(rules, attack, defense)
    return {losses: int(ways @ rolls) for losses, rolls in against_each.items()}


def count_against_hands(rules: Rules, attack: int, defense: int) -> dict[Losses, NDArray[np.int64]]:
    """For each result, how many defense rolls give it against each of the attacker's `hands`."""
    pairs = pairs_compared(rules, attack, defense)
    ours = _scores_by_place(rules.attacker, attack)[:pairs]
    theirs = _scores_by_place(rules.defender, defense)[:pairs]
    # By [pair, attack hand, defense hand], and then summed over the pairs.
    lead = ours[:, :, None] - theirs[:, None, :]
    tied = (lead == 0).sum(axis=0, dtype=np.int8)
    lost_in_tie, killed_in_tie = TIE_LOSSES[rules.ties]
    lost = (lead < 0).sum(axis=0, dtype=np.int8) + tied * lost_in_tie
    killed = (lead > 0).sum(axis=0, dtype=np.int8) + tied * killed_in_tie

    ways = np.array(list(hands(rules.defender, defense).values()))
    counts = {}
    for i, j in product(range(pairs + 1), repeat=2):
        happens = (lost == i) & (killed == j)
        if happens.any():
            counts[i, j] = happens @ ways
    return counts


def _scores_by_place(side: Side, dice: int) -> NDArray[np.int16]:
    """What the side's dice count as, by [place, hand]."""
    by_hand = [scores(side, hand) for hand in hands(side, dice)]
    return np.array(by_hand, np.int16).T.copy()
