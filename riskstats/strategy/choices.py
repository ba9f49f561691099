"""How many dice to roll: the game in which the attacker picks a number, and then the defender does.

    value(state) = max over attack dice of  min over defense dice of  the average value one round later

A defender who sees the roll takes that minimum for each roll apart. A value is the pair (win, loss), and choices are
compared on the smaller of the two, relative to its size, because real gains can be tiny.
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

MAX_POLICY_ARMIES = 1_000  # a side, where every state keeps a decision
MAX_POLICY_ROWS = 3_000_000
TOLERANCE = 1e-12  # a relative gain below this is rounding error
TINY = 1e-300  # and so is an absolute one below this, where floats run out of digits
MOST_PASSES = 50  # a reply settles in two or three; this only guards against rounding
WIN, LOSS = 0, 1

Flags = NDArray[np.bool_]
Habit = Callable[[tuple[int, ...]], int]


@dataclass(frozen=True, eq=False)
class BestPlay:
    """A battle in which both sides choose their dice as well as possible."""

    rules: Rules
    sees_roll: bool
    _values: Floats  # [attackers, defenders, WIN or LOSS]
    _attack_dice: Ints  # [attackers, defenders]
    _defense_dice: NDArray[np.int8]  # [attackers, defenders, sight], and 0 for the sights of attacks that are not made

    @property
    def win(self) -> float:
        """The attacker's chance."""
        return float(self._values[-1, -1, WIN])

    @property
    def grid(self) -> "pd.DataFrame":
        """The attacker's chance from each state: attackers, defenders, win."""
        wins = self._values[1:, 1:, WIN].copy()
        return grid_frame(len(wins), wins.shape[1], {"win": wins})

    @cached_property
    def policy(self) -> "pd.DataFrame":
        """The dice to roll in each state; with `sees_roll`, the defender's for each `roll` of the attacker's."""
        import pandas as pd

        a, d, sight = np.nonzero(self._defense_dice)
        policy = pd.DataFrame({"attackers": a, "defenders": d, "attacker_dice": self._attack_dice[a, d]})
        if self.sees_roll:
            attacker = self.rules.attacker
            rolls = [roll for dice in range(1, attacker.dice + 1) for roll in hands(attacker, dice)]
            policy["roll"] = pd.Series(rolls).to_numpy()[sight]
        policy["defender_dice"] = self._defense_dice[a, d, sight].astype(int)
        return policy

    def shown(self, *, against: float | None = 0.5) -> str:
        """`win` as text for a person. See `Outcome.shown`."""
        smallest = self._values[self._values > 0].min()
        return as_shown(self.win, self._values[-1, -1, LOSS], smallest, against)

    def _title(self) -> str:
        rows, columns = self._attack_dice.shape
        seen = ", the defender sees the roll" if self.sees_roll else ""
        return f"{rows - 1:,} v {columns - 1:,}, {self.rules} rules{seen}"

    def __repr__(self) -> str:
        return f"<BestPlay {self._title()}: win {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {"win": self.shown(), "attack dice now": f"{self._attack_dice[-1, -1]}"}
        if not self.sees_roll:
            rows["defense dice now"] = f"{self._defense_dice[-1, -1].max()}"
        return html_summary(self._title(), rows)


def best_play(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    sees_roll: bool = False,
    habit: Habit | None = None,
) -> BestPlay:
    """Solve a battle in which each side may roll fewer dice. Between equal choices a side takes more.

    With `sees_roll` the defender chooses after the attacker has rolled. A `habit` is such a defender who does not
    choose well but by a rule: a function from the attacker's roll, highest die first, to the dice that answer it.

    >>> round(best_play(10, 10, sees_roll=True).win, 4)
    0.4529
    """
    attackers, defenders = checks.armies(attackers, defenders, MAX_POLICY_ARMIES, " in best_play")
    rules = as_rules(rules)
    sees_roll = checks.flag("sees_roll", sees_roll) or habit is not None
    checks.function("habit", habit, "lambda roll: 1 if min(roll[:2]) >= 4 else 2")
    most_dice = rules.attacker.dice
    rows = attackers * defenders * len(hands(rules.attacker, most_dice))
    if sees_roll and rows > MAX_POLICY_ROWS:
        raise ValueError(
            f"attackers x defenders x attack hands is {rows:,}; the limit with sees_roll is {MAX_POLICY_ROWS:,}"
        )

    sweep = Sweep(attackers, defenders, rules, won=[1, 0], lost=[0, 1])
    attacks = [_Attack(rules, dice, sweep.moves, sees_roll, habit) for dice in range(1, most_dice + 1)]
    sights = sum(len(attack.sight_chances) for attack in attacks)
    states = attackers + 1, defenders + 1
    attack_dice = np.zeros(states, int)
    defense_dice = np.zeros((*states, sights), np.int8)
    for a, d, later, now in sweep:
        values, replies = zip(*(attack.answered(later, d) for attack in attacks))
        chosen, now[:] = _choose(np.stack(values), a, _attacker_prefers)
        attack_dice[a, d] = chosen
        by_state = chosen[:, None]
        to_chosen = [np.where(by_state == dice, reply, 0) for dice, reply in enumerate(replies, 1)]
        defense_dice[a, d] = np.hstack(to_chosen)
    return BestPlay(rules, sees_roll, sweep.table, attack_dice, defense_dice)


class _Attack:
    """An attack with so many dice. A *sight* is what the defender knows of it: the roll, or only the number of dice."""

    def __init__(self, rules: Rules, dice: int, moves: list[Losses], sees_roll: bool, habit: Habit | None) -> None:
        rolls = hands(rules.attacker, dice)
        roll_chances = np.array(list(rolls.values())) / sum(rolls.values())
        results = [*moves, (0, 0)]  # the last is a drawn round
        _, most_defense = dice_rolled(rules, dice)
        odds = np.zeros((most_defense, len(rolls), len(results)))
        for defense, by_roll in enumerate(odds, 1):
            for losses, counts in count_against_hands(rules, dice, defense).items():
                by_roll[:, results.index(losses)] = counts
        odds /= odds.sum(axis=2, keepdims=True)

        if sees_roll:
            self.sight_chances = roll_chances
        else:
            self.sight_chances = np.ones(1)
            odds = (roll_chances @ odds)[:, None]
        # Both are [defense dice - 1, 1 (broadcast over states), sight, result].
        self.decisive = odds[:, None, :, :-1]
        self.drawn = odds[:, None, :, -1:]
        self.habit = habit and [checks.whole("what habit returns", habit(roll), 1, MAX_DICE) for roll in rolls]

    def answered(self, later: Floats, defenders: Ints) -> tuple[Floats, Ints]:
        """Each state's value after the defender's reply, and that reply: the dice for each [state, sight].

        A drawn round returns to the same state, so the best reply depends on the value, and the value on the reply.
        Improving each in turn until nothing changes (policy iteration) solves that exactly.
        """
        decided = self.decisive @ later  # [defense dice - 1, state, sight, WIN or LOSS]
        most = np.minimum(defenders, len(decided))
        all_dice = most[:, None].repeat(len(self.sight_chances), axis=1)
        if self.habit:
            reply = np.minimum(all_dice, self.habit)
            return self._value(decided, reply), reply
        reply = all_dice
        for _ in range(MOST_PASSES):
            value = self._value(decided, reply)
            better, _ = _choose(decided + self.drawn * value[:, None], all_dice, _defender_prefers)
            if np.array_equal(better, reply):
                break
            reply = better
        return value, reply

    def _value(self, decided: Floats, reply: Ints) -> Floats:
        """The average over the sights, given that the round is not drawn."""
        state, sight = np.indices(reply.shape)
        value = self.sight_chances @ decided[reply - 1, state, sight]
        not_drawn = value.sum(axis=1, keepdims=True)  # since win + loss is 1 in every later state
        return value / np.maximum(not_drawn, TINY)


def _attacker_prefers(new: Floats, old: Floats) -> Flags:
    more_wins = new[..., WIN] > old[..., WIN] * (1 + TOLERANCE) + TINY
    fewer_losses = old[..., LOSS] > new[..., LOSS] * (1 + TOLERANCE) + TINY
    return np.where(old[..., WIN] <= old[..., LOSS], more_wins, fewer_losses)


def _defender_prefers(new: Floats, old: Floats) -> Flags:
    return _attacker_prefers(old, new)


def _choose(values: Floats, most: Ints, prefers: Callable[..., Flags]) -> tuple[Ints, Floats]:
    """The best number of dice up to `most`, and its value, from values[dice - 1]."""
    dice = np.full(most.shape, len(values))
    best = values[-1]
    for fewer in reversed(range(1, len(values))):
        value = values[fewer - 1]
        switch = (dice > most) | prefers(value, best)
        dice[switch] = fewer
        best = np.where(switch[..., None], value, best)
    return dice, best
