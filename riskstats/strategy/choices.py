"""How many dice to roll: the game in which the attacker picks a number, and then the defender does.

A state's value is the pair (win, loss). Choices are compared relatively, on the smaller of the two, because
real gains can be tiny. A drawn round returns to the same state, so a value depends on itself; the defender's
reply is improved until it no longer changes (policy iteration), which reaches that fixed point exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..dice import Losses, count_against_hands, hands
from ..inputs import checks
from ..outcome import as_shown
from ..outputs.tables import grid_frame
from ..outputs.words import html_summary
from ..rules import MAX_DICE, Rules, as_rules, dice_rolled
from ..solver.backward import Floats, Ints, Sweep

if TYPE_CHECKING:
    import pandas as pd

MAX_ARMIES = 1_000
MAX_POLICY_ROWS = 3_000_000
TOLERANCE = 1e-12

Reply = Callable[[tuple[int, ...]], int]


@dataclass(frozen=True, repr=False, eq=False)
class BestPlay:
    """A battle in which both sides choose their dice as well as possible."""

    rules: Rules
    sees_roll: bool
    _values: Floats  # [attackers, defenders, (win, loss)]
    _attack: NDArray[np.int8]  # [attackers, defenders]
    _defense: NDArray[np.int8]  # [attackers, defenders, what the defender sees]

    @property
    def win(self) -> float:
        """The attacker's chance."""
        return float(self._values[-1, -1, 0])

    @property
    def grid(self) -> "pd.DataFrame":
        """The attacker's chance from each state: attackers, defenders, win."""
        wins = self._values[1:, 1:, 0].copy()
        return grid_frame(len(wins), wins.shape[1], {"win": wins})

    @cached_property
    def policy(self) -> "pd.DataFrame":
        """The dice to roll in each state; with `sees_roll`, the defender's for each `roll` of the attacker's."""
        attack, defense = self._attack[1:, 1:].astype(np.int64), self._defense[1:, 1:]
        states = grid_frame(len(attack), attack.shape[1], {"attacker_dice": attack})
        if not self.sees_roll:
            return states.assign(defender_dice=defense.ravel().astype(np.int64))
        rolls = np.empty((self.rules.attacker.dice + 1, defense.shape[2]), object)
        for dice in range(1, len(rolls)):
            for index, hand in enumerate(hands(self.rules.attacker, dice)):
                rolls[dice, index] = hand
        replies = defense.reshape(len(states), defense.shape[2])
        state, hand_index = np.nonzero(replies)
        rows = states.iloc[state].reset_index(drop=True)
        return rows.assign(
            roll=rolls[attack.ravel()[state], hand_index],
            defender_dice=replies[state, hand_index].astype(np.int64),
        )

    def shown(self, *, against: float | None = 0.5) -> str:
        """`win` as text for a person. See `Outcome.shown`."""
        return as_shown(self.win, self._values[-1, -1, 1], self._values[self._values > 0].min(), against)

    def _title(self) -> str:
        seen = ", the defender sees the roll" if self.sees_roll else ""
        return f"{len(self._values) - 1:,} v {self._values.shape[1] - 1:,}, {self.rules} rules{seen}"

    def __repr__(self) -> str:
        return f"<BestPlay {self._title()}: win {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {"win": self.shown(), "attack dice now": str(self._attack[-1, -1])}
        if not self.sees_roll:
            rows["defense dice now"] = str(self._defense[-1, -1, 0])
        return html_summary(self._title(), rows)


def best_play(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    sees_roll: bool = False,
    habit: Reply | None = None,
) -> BestPlay:
    """Solve a battle in which each side may roll fewer dice. Between equal choices a side takes more.

    With `sees_roll` the defender chooses after the attacker has rolled. A `habit` is such a defender who does not
    choose well but by a rule: a function from the attacker's roll, highest die first, to the dice that answer it.

    >>> round(best_play(10, 10, sees_roll=True).win, 4)
    0.4529
    """
    attackers, defenders = checks.armies(attackers, defenders, MAX_ARMIES, " in best_play")
    rules, sees_roll = as_rules(rules), checks.flag("sees_roll", sees_roll) or habit is not None
    checks.function("habit", habit, "lambda roll: 1 if min(roll[:2]) >= 4 else 2")
    rows = attackers * defenders * len(hands(rules.attacker, rules.attacker.dice))
    if sees_roll and rows > MAX_POLICY_ROWS:
        raise ValueError(
            f"attackers x defenders x attack hands is {rows:,}; the limit with sees_roll is {MAX_POLICY_ROWS:,}"
        )
    sweep = Sweep(attackers, defenders, rules, won=[1, 0], lost=[0, 1])
    options = [_Attack(rules, dice, sweep.moves, sees_roll, habit) for dice in range(1, rules.attacker.dice + 1)]
    attack = np.zeros((attackers + 1, defenders + 1), np.int8)
    defense = np.zeros((*attack.shape, len(options[-1].seen)), np.int8)  # 0 pads the rolls of fewer dice
    for a, d, later, now in sweep:
        values, replies = zip(*(option.answered(later, d) for option in options))
        attack[a, d], now[:] = _choose(np.stack(values), a, _gains)
        for dice, reply in enumerate(replies, 1):
            chosen = attack[a, d] == dice
            defense[a[chosen], d[chosen], : reply.shape[1]] = reply[chosen]
    return BestPlay(rules, sees_roll, sweep.table, attack, defense)


class _Attack:
    """The odds of an attack with so many dice, by what the defender sees of it and how many dice answer."""

    def __init__(self, rules: Rules, dice: int, moves: list[Losses], sees_roll: bool, habit: Reply | None) -> None:
        rolls = hands(rules.attacker, dice)
        self.seen = np.array(list(rolls.values())) / sum(rolls.values())
        self.habit = habit and np.array(
            [checks.whole("what habit returns", habit(roll), 1, MAX_DICE) for roll in rolls]
        )
        odds = np.zeros((dice_rolled(rules, dice)[1], len(rolls), len(moves) + 1))
        for reply, by_hand in enumerate(odds, 1):
            for losses, count in count_against_hands(rules, dice, reply).items():
                by_hand[:, [*moves, (0, 0)].index(losses)] = count
        odds /= odds.sum(axis=2, keepdims=True)
        if not sees_roll:
            odds, self.seen = (self.seen @ odds)[:, None], np.ones(1)
        self.decisive, self.drawn = odds[:, None, :, :-1], odds[:, None, :, -1:]

    def answered(self, later: Floats, defenders: Ints) -> tuple[Floats, Ints]:
        """Each state's value, and the defender's dice as [state, what it sees]."""
        decided = self.decisive @ later  # [defense dice - 1, state, what it sees, payoff]
        most = np.minimum(defenders, len(decided))[:, None].repeat(len(self.seen), axis=1)
        reply = most if self.habit is None else np.minimum(most, self.habit)
        for _ in range(50):  # it settles in two or three passes; the bound only guards against rounding
            value = self.seen @ np.take_along_axis(decided, reply[None, :, :, None] - 1, axis=0)[0]
            value /= np.maximum(value.sum(axis=1, keepdims=True), 1e-300)  # divides out the drawn rounds
            if self.habit is not None:
                break
            better, _ = _choose(decided + self.drawn * value[:, None], most, lambda new, old: _gains(old, new))
            if (better == reply).all():
                break
            reply = better
        return value, reply


def _gains(new: Floats, old: Floats) -> NDArray[np.bool_]:
    """Whether the attacker is better off, by more than rounding error."""
    more_wins = new[..., 0] > old[..., 0] * (1 + TOLERANCE) + 1e-300
    fewer_losses = old[..., 1] > new[..., 1] * (1 + TOLERANCE) + 1e-300
    return np.where(old[..., 0] <= old[..., 1], more_wins, fewer_losses)


def _choose(values: Floats, most: Ints, prefers: Callable[[Floats, Floats], NDArray[np.bool_]]) -> tuple[Ints, Floats]:
    """The best number of dice up to `most`, and its value, from values[dice - 1]."""
    dice, best = np.full(most.shape, len(values)), values[-1]
    for fewer in range(len(values) - 1, 0, -1):
        switch = (dice > most) | prefers(values[fewer - 1], best)
        dice, best = np.where(switch, fewer, dice), np.where(switch[..., None], values[fewer - 1], best)
    return dice, best
