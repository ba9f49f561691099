"""The rules of a turn as arrays: how an attack can end, and how many armies may then move in.

Armies are spare ones, beyond those that must stay. A *margin* is the attackers left minus the defenders left.
"""

from typing import NamedTuple

import numpy as np

from ..rules import Rules
from ..solver.backward import Floats, Ints, MarginTable
from .budget import KEPT, STEP, Budget
from .graph import Memory, members, remembered
from .position import Field


class Moves(NamedTuple):
    """The options after a conquest, each array by [survivors, option]."""

    moved: Ints
    legal: Floats
    ahead: Ints  # the spare armies then in the new territory
    behind: Ints  # and in the old one


class Battles:
    """The battles of a position, for every number of armies that a stack can have. At a fork they move in `lot`s."""

    def __init__(self, field: Field, budget: Budget, lot: int) -> None:
        self.field = field
        self.armies = np.arange(field.most_armies + 1)
        self.budget = budget
        self.lot = lot
        self.memory = Memory()

    def endings(self, target: int, armies: Ints | int, defenders: Ints | int) -> Floats:
        """The chance of each ending of an attack, by [..., margin]. In the first, the target has all its armies."""
        margins = self.field.defenders[target] + len(self.armies)
        chances = self._table(self.field.rules[target]).chances(armies, defenders)[..., -margins:]
        has_attacker = np.expand_dims(armies, -1) > 0
        return chances * has_attacker

    @remembered
    def first_attack(self, target: int) -> Floats:
        """The endings against all the target's defenders, by [armies, margin]."""
        endings = self.endings(target, self.armies, self.field.defenders[target])
        self.budget.spend(10 * STEP + endings.size * KEPT)
        return endings

    @remembered
    def later_attack(self, target: int, armies: int) -> Floats:
        """The endings once others have failed, by [defenders killed so far, margin]."""
        endings = self.endings(target, armies, np.arange(self.field.defenders[target], 0, -1))
        self.budget.spend(20 * STEP + endings.size * KEPT)
        return endings

    def smallest_chance(self, part: int) -> float:
        """The product of each battle's least likely ending. If that is not tiny, no chance has underflowed to 0."""
        smallest = 1.0
        for target in members(part):
            endings = self.first_attack(target)
            smallest *= endings[endings > 0].min(initial=1)
        return smallest

    @remembered
    def _table(self, rules: Rules) -> MarginTable:
        most = max(self.field.defenders.values())
        diagonals = len(self.armies) + most
        battles = len(self.armies) * most
        self.budget.spend(8 * STEP * diagonals + 6 * KEPT * battles)
        return MarginTable(len(self.armies) - 1, most, rules, self.field.blitz)

    @remembered
    def moves(self, dice: int, keep: int, work_ahead: bool, work_behind: bool) -> Moves:
        """A full hand of dice must move in, and the garrison. There is a choice only if both sides have work left."""
        survivors = self.armies[:, None]
        fewest = np.maximum(np.minimum(survivors, dice), keep)
        if not work_behind:
            moved = survivors
        elif not work_ahead:
            moved = fewest
        else:
            moved = self.armies[None, :: self.lot]
        legal = (fewest <= moved) & (moved <= survivors)
        self.budget.spend(2 * KEPT * legal.size)
        ahead = np.maximum(moved - keep, 0)
        behind = np.maximum(survivors - moved, 0)
        return Moves(moved, legal.astype(float), ahead, behind)
