"""Many battles side by side: random bits pick each side's hand, and a table says what the two hands cost.

A hand without dice costs nobody anything. So a finished battle can stay in the arrays for a while, and a void
round is simply followed by another.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import count, product
from math import prod
from threading import Event, Lock
from typing import Any

import numpy as np
from numpy.random import BitGenerator, SeedSequence
from numpy.typing import NDArray

from ..inputs import checks
from ..outputs.progress import watched
from ..rules import TIE_LOSSES, Rules, dice_rolled, matchups, pairs_compared
from .cups import Counts, Cup, Urn

MAX_JOINT_ROLLS = 2**16  # up to this many rolls of all the dice, one draw settles a round
ROUNDS_AT_A_TIME = 6  # clearing away the finished battles costs more than a round

Bytes = NDArray[np.uint8]
Stops = Callable[[Counts, Counts], NDArray[np.bool_]]  # in which of these battles the attacker stops


class Dice:
    """The look-up tables of one rule set, made by comparing every attack hand with every defense hand."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.rerolls = bool(rules.attacker.reroll_ones or rules.defender.reroll_ones)
        self._attack = Cup(rules.attacker)
        self._defense = Cup(rules.defender)
        self._losses = self._compare_hands()
        self._pace = {dice: self._average_losses(*dice) for dice in matchups(rules)}
        self._joint = None  # for each pair of numbers of dice, the losses of every roll
        rolls = prod(rules.attacker.faces + rules.defender.faces)
        if rolls <= MAX_JOINT_ROLLS and not self.rerolls:
            pairings = product(self._attack.hands, self._defense.hands)
            self._joint = Urn([self._losses[np.ix_(*hands)].ravel() for hands in pairings])

    def _compare_hands(self) -> Bytes:
        """Both sides' losses, packed, by [attack hand, defense hand]."""
        pairs = pairs_compared(self.rules, self.rules.attacker.dice, self.rules.defender.dice)
        losses: Any = 0
        for place in range(pairs):
            ours = self._attack.scores[place, :, None]
            theirs = self._defense.scores[place]
            losses += (ours < theirs) * _packed(1, 0)
            losses += (ours > theirs) * _packed(0, 1)
            losses += (ours == theirs) * _packed(*TIE_LOSSES[self.rules.ties])
        return losses

    def _average_losses(self, attack: int, defense: int) -> list[Any]:
        """Each side's, in a round with these dice. They serve only to estimate the work."""
        ours = self._attack.shares(attack)
        theirs = self._defense.shares(defense)
        losses = self._losses[: len(ours), : len(theirs)]
        return [ours @ side @ theirs for side in _unpacked(losses)]

    def expected_rounds(self, attackers: Any, defenders: Any) -> Any:
        """Roughly how many rounds such battles take: the most that they spend with any one pairing of dice."""
        stays = []
        for (attack, defense), (lost, killed) in self._pace.items():
            # A side that could roll more dice has only as many armies as it rolls.
            a = attack if attack < self.rules.attacker.dice else attackers
            d = defense if defense < dice_rolled(self.rules, attack)[1] else defenders
            stay = np.minimum(a / max(lost, 1e-30), d / max(killed, 1e-30))
            reached = (attackers >= attack) & (defenders >= defense)
            stays.append(np.where(reached, stay, 0))
        return 1 + np.max(stays, axis=0)

    def fight(
        self, attackers: Counts, defenders: Counts, seed: SeedSequence, abandon: Event, stops: Stops | None = None
    ) -> tuple[Counts, Counts]:
        """Play out these battles, in place, and give the armies left. `abandon` ends the work."""
        bits = np.random.SFC64(seed)
        unfinished = np.arange(len(attackers))
        a, d = attackers, defenders  # those of the unfinished battles
        for _ in watched(count(), "rolling long battles"):
            if not len(unfinished) or abandon.is_set():
                break
            self._play_some_rounds(a, d, bits, stops)
            if a is not attackers:  # after the first pass they are copies
                attackers[unfinished] = a
                defenders[unfinished] = d
            goes_on = (a > 0) & (d > 0)
            if stops:
                goes_on &= ~stops(a, d)
            kept = np.flatnonzero(goes_on)
            unfinished = unfinished.take(kept)
            a = a.take(kept)
            d = d.take(kept)
        return attackers, defenders

    def _play_some_rounds(self, a: Counts, d: Counts, bits: BitGenerator, stops: Stops | None) -> None:
        # NumPy's minimum is three times as quick against an array as against a number.
        most_attack = np.full_like(a, self.rules.attacker.dice)
        most_defense = np.full_like(d, self.rules.defender.dice)
        for _ in range(ROUNDS_AT_A_TIME):
            attack = np.minimum(a, most_attack)
            defense = np.minimum(d, most_defense)
            if stops:
                attack *= ~stops(a, d)  # an attacker who has stopped rolls no dice, so the round is void
            if self.rules.match_dice:
                np.minimum(defense, attack, out=defense)
            lost, killed = _unpacked(self._roll(attack, defense, bits))
            a -= lost
            d -= killed

    def _roll(self, attack: Counts, defense: Counts, bits: BitGenerator) -> Bytes:
        """The packed losses of one round with these numbers of dice, which it overwrites."""
        if self._joint is None:
            return self._losses[self._attack.roll(attack, bits), self._defense.roll(defense, bits)]
        pairing = attack
        pairing *= len(self._defense.hands)
        pairing += defense
        return self._joint.draw(pairing, bits)


dice_for = lru_cache(maxsize=16)(Dice)


def _packed(lost: int, killed: int) -> np.uint8:
    """Both sides' losses in one byte, so that one look-up finds them."""
    return np.uint8(16 * lost + killed)


def _unpacked(losses: Bytes) -> tuple[Any, Any]:
    return losses >> 4, losses & 15


def stops_for(attackers: int, defenders: int, retreat_at: int, stop: checks.Stop | None) -> Stops | None:
    """A battle's ways to stop, for arrays. `stop` is asked once about each state, and by one thread at a time."""
    if not stop:
        return (lambda a, d: a <= retreat_at) if retreat_at else None
    unknown = -1
    answers = np.full((attackers + 1, defenders + 1), unknown, np.int8)
    answers[: retreat_at + 1] = True
    answers[:, 0] = True
    asking = Lock()

    def stops(a: Counts, d: Counts) -> NDArray[np.bool_]:
        with asking:
            new = answers[a, d] == unknown
            for state in dict.fromkeys(zip(a[new].tolist(), d[new].tolist())):
                answers[state] = bool(stop(*state))
        return answers[a, d].astype(bool)

    return stops
