"""Many battles side by side: raw random bits pick a roll, and a table says what it costs.

Every roll has the same number of random codes. The codes left over void the round, which is then rolled
again, so there is no modulo bias. A side that rolls its 1s again has its dice rolled one by one instead.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count
from math import prod
from threading import Event, Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..inputs import checks
from ..outputs.progress import watched
from ..rules import TIE_LOSSES, Rules, Side, matchups, pairs_compared, scores

MAX_JOINT_ROLLS = 2**16  # beyond this, each side's hand is looked up by itself

Armies = NDArray[np.int32]
Seed = int | np.random.Generator | None


def check_seed(seed: Seed) -> int | None:
    """The `seed=` argument as a number. A Generator gives one, and so moves on."""
    if isinstance(seed, np.random.Generator):
        return int.from_bytes(seed.bytes(16))
    return None if seed is None else checks.whole("seed", seed, 0, None, " or a NumPy Generator")


def refuse_blitz(balanced_blitz: bool) -> None:
    """Whoever passes a solved battle's options to the simulator is told why this one cannot be had."""
    if checks.flag("balanced_blitz", balanced_blitz):
        raise ValueError("Balanced Blitz is no way to roll dice, so it cannot be simulated; ask for its odds instead")


class Stops:
    """A `stop` function for arrays. It is asked once about each state that comes up, by one thread at a time."""

    def __init__(self, stop: checks.Stop, attackers: int, defenders: int) -> None:
        self._stop, self._asking = stop, Lock()
        self._answers = np.full((attackers + 1, defenders + 1), -1, np.int8)
        self._answers[0] = self._answers[:, 0] = True

    def __call__(self, a: Armies, d: Armies) -> NDArray[np.bool_]:
        with self._asking:
            new = self._answers[a, d] < 0
            for state in dict.fromkeys(zip(a[new].tolist(), d[new].tolist())):
                self._answers[state] = bool(self._stop(*state))
        return self._answers[a, d] > 0


class Cup(NamedTuple):
    """One side's dice. Hand 0 has no dice, and so costs nobody anything."""

    rolls: list[NDArray[np.int32]]  # for each number of dice, the hand of every roll
    scores: NDArray[np.int16]  # [hand, place]
    dice: NDArray[np.int64]  # [hand]


def _cup(side: Side) -> Cup:
    by_dice = [np.zeros(1, np.int32)]
    known: list[tuple[int, ...]] = [()]
    for dice in range(1, side.dice + 1):
        rolls = np.sort(np.indices(side.faces[:dice]).reshape(dice, -1).T + 1)
        _, first, hand = np.unique(rolls @ 32 ** np.arange(dice), return_index=True, return_inverse=True)
        by_dice.append(hand.astype(np.int32) + len(known))
        known += [scores(side, roll) for roll in rolls[first].tolist()]
    padded = [hand + (0,) * (side.dice - len(hand)) for hand in known]
    return Cup(by_dice, np.array(padded, np.int16), np.array([len(hand) for hand in known]))


def _by_code(rows: list[NDArray[Any]]) -> NDArray[Any]:
    """Each row repeated as often as it fits whole into a power of two, and then zeros."""
    codes = max(4_096, 1 << (max(map(len, rows)) - 1).bit_length())
    table = np.zeros((len(rows), codes), rows[0].dtype)
    for index, row in enumerate(rows):
        table[index, : codes - codes % len(row)] = np.tile(row, codes // len(row))
    return table


def _roll_with_rerolls(side: Side, size: int, bits: np.random.BitGenerator) -> NDArray[np.int32]:
    """Rolls of all a side's dice, each as a number with a digit for each die. Fewer dice are the first of these."""
    rng, rolls, left = np.random.Generator(bits), np.zeros(size, np.int32), np.full(size, side.reroll_ones, np.int8)
    for faces in side.faces:
        digits = rng.integers(faces, size=size, dtype=np.int32)  # 0 is a 1
        ones = np.flatnonzero((digits == 0) & (left > 0))
        left[ones] -= 1
        while len(ones):
            digits[ones] = again = rng.integers(faces, size=len(ones), dtype=np.int32)
            ones = ones[again == 0]
        rolls = rolls * faces + digits
    return rolls


def _hands(side: Side, cup: Cup) -> Callable[[Armies, np.random.BitGenerator], NDArray[np.int32]]:
    """A function from numbers of dice, which it may overwrite, to a random hand for each."""
    if not side.reroll_ones:
        return partial(_draw, _by_code(cup.rolls))
    table = np.array([rolls.repeat(prod(side.faces) // len(rolls)) for rolls in cup.rolls])
    return lambda dice, bits: table[dice, _roll_with_rerolls(side, len(dice), bits)]


def _draw(table: NDArray[Any], rows: Armies, bits: np.random.BitGenerator) -> NDArray[Any]:
    """A random entry from each of these rows of the table. This overwrites `rows`."""
    codes = table.shape[1]
    word = np.dtype(np.uint16 if codes <= 2**16 else np.int32)
    raw = bits.random_raw(len(rows) * word.itemsize // 8 + 1).view(word)[: len(rows)]
    raw &= codes - 1
    rows *= codes
    rows += raw
    return table.take(rows, mode="wrap")  # nothing wraps, but this mode has the quickest bounds check


class Dice:
    """The look-up tables of one rule set, made by comparing every attack hand with every defense hand."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        attack, defense = _cup(rules.attacker), _cup(rules.defender)
        # The attacker's losses are in the high four bits, and the defender's in the low four.
        self._losses = np.zeros((len(attack.dice), len(defense.dice)), np.uint8)
        tie = np.uint8(TIE_LOSSES[rules.ties][0] << 4 | TIE_LOSSES[rules.ties][1])
        for place in range(pairs_compared(rules, rules.attacker.dice, rules.defender.dice)):
            ours, theirs = attack.scores[:, place, None], defense.scores[:, place]
            cost = np.where(ours < theirs, np.uint8(1 << 4), np.where(ours > theirs, np.uint8(1), tie))
            self._losses += cost * ((attack.dice[:, None] > place) & (defense.dice > place))
        self._hands = _hands(rules.attacker, attack), _hands(rules.defender, defense)
        self.rerolls = bool(rules.attacker.reroll_ones or rules.defender.reroll_ones)
        self._joint = None
        if prod(rules.attacker.faces + rules.defender.faces) <= MAX_JOINT_ROLLS and not self.rerolls:
            self._joint = _by_code([self._losses[np.ix_(a, d)].ravel() for a in attack.rolls for d in defense.rolls])
        self._pace = {}  # each side's average losses in a round, only ever used to estimate the work
        for i, j in matchups(rules):
            rolled = [attack.rolls[i], defense.rolls[j]]
            if self.rerolls:  # the rolls are not equally likely, so a sample stands for them
                rolled = [draw(np.full(2**15, n, np.int32), np.random.SFC64(n)) for draw, n in zip(self._hands, (i, j))]
            p, q = (np.bincount(rolls) / len(rolls) for rolls in rolled)
            costs = self._losses[: len(p), : len(q)]
            self._pace[i, j] = float(p @ (costs >> 4) @ q), float(p @ (costs & 15) @ q)

    def expected_rounds(self, attackers: Any, defenders: Any) -> Any:
        """Roughly how many rounds battles of these sizes take: the longest stay in any matchup that they reach."""
        stays = []
        for (i, j), (lost, killed) in self._pace.items():
            a = attackers if i == self.rules.attacker.dice else i
            d = defenders if (i, j + 1) not in self._pace else j
            stay = np.minimum(a / max(lost, 1e-30), d / max(killed, 1e-30))
            stays.append(np.where((attackers >= i) & (defenders >= j), stay, 0))
        return 1 + np.max(stays, axis=0)

    def roll(self, attack: Armies, defense: Armies, bits: np.random.BitGenerator) -> NDArray[np.uint8]:
        """The losses of one round with these numbers of dice, which it overwrites."""
        if self._joint is None:
            return self._losses[self._hands[0](attack, bits), self._hands[1](defense, bits)]
        attack *= self.rules.defender.dice + 1
        attack += defense
        return _draw(self._joint, attack, bits)

    def fight(
        self,
        a: Armies,
        d: Armies,
        retreat_at: int,
        seed: np.random.SeedSequence,
        abandon: Event,
        stops: Stops | None = None,
    ) -> tuple[Armies, Armies]:
        """Play out battles of `a` attackers against `d` defenders, in place. `abandon` ends the work."""
        bits = np.random.SFC64(seed)
        left, index = (a, d), np.arange(len(a))
        # NumPy's minimum is three times as quick against an array as against a number.
        caps = np.full_like(a, self.rules.attacker.dice), np.full_like(d, self.rules.defender.dice)
        for _ in watched(count(), "rolling long battles"):
            if not len(a) or abandon.is_set():
                break
            for _ in range(6):  # finished battles roll no dice, and clearing them away costs more than a round
                attack, defense = np.minimum(a, caps[0][: len(a)]), np.minimum(d, caps[1][: len(d)])
                if retreat_at:
                    attack *= a > retreat_at
                if stops:
                    attack *= ~stops(a * (a > retreat_at), d)
                if self.rules.match_dice:
                    np.minimum(defense, attack, out=defense)
                losses = self.roll(attack, defense, bits)
                a -= losses >> 4
                d -= losses & 15
            if a is not left[0]:
                left[0][index], left[1][index] = a, d
            live = np.flatnonzero(~stops(a * (a > retreat_at), d) if stops else (a > retreat_at) & (d > 0))
            a, d, index = a.take(live), d.take(live), index.take(live)
        return left


dice_for = lru_cache(maxsize=16)(Dice)
