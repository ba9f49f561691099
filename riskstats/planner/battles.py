"""The rules of a turn as arrays: how an attack can end, and how many armies may then move in.

Armies are spare ones, beyond those that must stay. An attack that wins has the survivors as its *margin*, and any other
has minus the defenders left. It is broken off at `stop` defenders or fewer, or fought to the end if that is 0.
"""

from typing import NamedTuple

import numpy as np

from ..rules import Rules, dice_rolled
from ..solver.backward import Floats, Ints, MarginTable, Sweep
from .budget import KEPT, STEP, Budget
from .graph import Memory, members, remembered
from .position import Field

MOST_SPARED = 2  # defenders; a classic round kills two at most, so an attack that stops here never conquers


class BreakOffTable(MarginTable):
    """The margins of battles that end at `stop` defenders or fewer. The last `stop` payoffs count the survivors."""

    def __init__(self, attackers: int, defenders: int, rules: Rules, blitz: bool, stop: int) -> None:
        self.margins = np.arange(-defenders, attackers + 1)
        self._blitz = blitz
        attack, defense = dice_rolled(rules)
        defense = max(defense, stop + 1)  # so many defenders always fight on
        self._dice = attack, defense
        payoffs = np.arange(-defense, attack + 1 + stop)
        armies = np.arange(attackers + 1)
        won = (armies[:, None] == payoffs) & (payoffs > 0) & (payoffs <= attack)
        lost = -np.arange(defenders + 1)[:, None] == payoffs
        sweep = Sweep(attackers, defenders, rules, won, lost)
        self._table = sweep.table
        for held in range(1, stop + 1):
            self._table[:, held] = lost[held]
            self._table[:, held, -held] = armies
        for a, d, later, now in sweep:
            now[d > stop] = np.einsum("sm,smp->sp", sweep.odds(a, d), later)[d > stop]

    def survivors(self, a: int, d: int, held: int) -> float:
        """The mean of the attackers left, if the battle is broken off with `held` defenders. 0 if it never is."""
        payoffs = self._table[a, d]
        return payoffs[-held] and payoffs[-held] / payoffs[self._dice[1] - held]


class Moves(NamedTuple):
    """The options after a conquest, each array by [option, survivors]."""

    moved: Ints
    legal: Floats
    ahead: Ints  # the spare armies then in the new territory
    behind: Ints  # and in the old one


class Battles:
    """The battles of a position, for up to `most` armies. At a fork they move in `lot`s."""

    def __init__(self, field: Field, most: int, budget: Budget, lot: int) -> None:
        self.defenders = field.defenders
        self.rules = field.rules
        self.blitz = field.blitz
        self.armies = np.arange(most + 1)
        self.budget = budget
        self.lot = lot
        self.memory = Memory()

    def stops(self, target: int, may_stop: bool) -> range:
        """Where an attack may be broken off. Balanced Blitz settles a battle at once."""
        most = MOST_SPARED if may_stop and not self.blitz else 0
        return range(min(most + 1, self.defenders[target]))

    def endings(self, target: int, stop: int, armies: Ints | int, defenders: Ints | int) -> Floats:
        """The chance of each margin, along the last axis. It begins at minus all the target's defenders."""
        margins = self.defenders[target] + len(self.armies)
        chances = self._table(self.rules[target], stop).chances(armies, defenders)[..., -margins:]
        is_fought = np.greater(armies, 0) & np.greater(defenders, stop)
        return chances * np.expand_dims(is_fought, -1)

    def all_endings(self, target: int, may_stop: bool, is_dented: bool, armies: Ints) -> Floats:
        """The endings by [stop, armies, defenders killed before, margin]."""
        stops = self.stops(target, may_stop)
        full = self.defenders[target]
        defenders = np.arange(full, 0, -1) if is_dented else np.array([full])
        margins = max(self.defenders.values()) + len(self.armies)
        cells = len(stops) * len(armies) * len(defenders) * margins
        self.budget.spend(20 * STEP + 3 * KEPT * cells)
        return np.array([self.endings(target, stop, armies[:, None], defenders) for stop in stops])

    @remembered
    def marching(self, target: int, may_stop: bool, is_dented: bool) -> Floats:
        """`all_endings` for a stack that may have any number of armies."""
        return self.all_endings(target, may_stop, is_dented, self.armies)

    def survivors(self, target: int, stop: int, armies: int, defenders: int) -> Floats:
        """The attackers left by each ending. Where it is broken off, that is a mean."""
        table = self._table(self.rules[target], stop)
        beaten = np.zeros(self.defenders[target] - stop)
        broken_off = [table.survivors(armies, defenders, held) for held in range(stop, 0, -1)]
        return np.concatenate([beaten, broken_off, self.armies])

    def smallest_chance(self, part: int) -> float:
        """The product of each battle's least likely ending. If that is not tiny, no chance has underflowed to 0."""
        smallest = 1.0
        for target in members(part):
            endings = self.marching(target, False, False)
            smallest *= endings[endings > 0].min(initial=1)
        return smallest

    @remembered
    def _table(self, rules: Rules, stop: int) -> BreakOffTable:
        attackers = len(self.armies) - 1
        defenders = max(self.defenders.values())
        self.budget.spend(8 * STEP * (attackers + defenders) + 9 * KEPT * attackers * defenders)
        return BreakOffTable(attackers, defenders, rules, self.blitz, stop)

    @remembered
    def moves(self, taken: int, keep: int, work_ahead: bool, work_behind: bool) -> Moves:
        """A full hand of dice must move in, and the garrison. There is a choice only if both sides have work left."""
        survivors = self.armies[None]
        fewest = np.maximum(np.minimum(survivors, self.rules[taken].attacker.dice), keep)
        if not work_behind:
            moved = survivors
        elif not work_ahead:
            moved = fewest
        else:
            moved = self.armies[:: self.lot, None]
        legal = (fewest <= moved) & (moved <= survivors)
        self.budget.spend(2 * KEPT * legal.size)
        ahead = np.maximum(moved - keep, 0)
        behind = np.maximum(survivors - moved, 0)
        return Moves(moved, legal.astype(float), ahead, behind)
