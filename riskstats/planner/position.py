"""A position on the board: checked as the player gives it, and numbered for the search."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from ..inputs.checks import whole
from ..outputs.words import listed
from ..rules import Rules, as_rules
from .board import Board
from .graph import Graph, members
from .names import some

MAX_STACK = 500
MAX_TARGETS = 50  # the search recurses once for each territory that it takes

Armies = dict[str, int]


class Unsearchable(ValueError):
    """The position is sound, but its targets are too many or out of reach."""


@dataclass(frozen=True, eq=False)
class Position:
    """The arguments of `best_plan`, by full names. Armies are as on the board."""

    board: Board
    mine: Armies
    take: Armies
    through: Armies
    leave: Armies
    rules: dict[str, Rules]
    balanced_blitz: bool
    fortify: bool

    def garrisons(self) -> Armies:
        """Where more than the one army must stay."""
        return {name: armies for name, armies in self.leave.items() if armies > 1}

    def shortfall(self, keep: Armies | None = None) -> Armies:
        """What each of the player's territories lacks of its garrison, or of what it is to `keep`."""
        keep = self.leave if keep is None else keep
        lacking = {name: keep.get(name, 1) - armies for name, armies in self.mine.items()}
        return {name: armies for name, armies in lacking.items() if armies > 0}

    def changed(self, **changes: Any) -> "Position":
        """A plain position, also if this one is a plan."""
        return Position(**{field.name: getattr(self, field.name) for field in fields(Position)} | changes)

    def after_battle(self, source: str, target: str, left: int, defenders_left: int, moved: int) -> "Position":
        """The position once a battle has left these armies, and `moved` of them have moved in."""
        mine = self.mine | {source: left - moved}
        take = dict(self.take)
        through = dict(self.through)
        enemies = take if target in take else through
        if defenders_left:
            enemies[target] = defenders_left
        else:
            del enemies[target]
            mine[target] = moved
        return self.changed(mine=mine, take=take, through=through)


def read_position(board: Board, given: Mapping[str, Any], usual_rules: Rules, blitz: bool, fortify: bool) -> Position:
    """The position that a player means, or an error that names the fault.

    `given` has mine, take, through, leave and rules, each by territory or continent.
    """

    def armies(argument: str, skip: Collection[str]) -> Armies:
        entries = board.spread(argument, given[argument], skip)
        return {name: whole(f"{argument} for {name}", entries[name], 1, MAX_STACK) for name in entries}

    # A continent leaves out the territories that another argument has claimed, and a name claims its own first.
    named_enemies = armies("take", skip=board.neighbors) | armies("through", skip=board.neighbors)
    mine = armies("mine", skip=named_enemies)
    take = armies("take", skip=mine)
    stones = armies("through", skip=mine | take)
    through = {name: defenders for name, defenders in stones.items() if take.get(name) != defenders}
    others = board.neighbors.keys() - mine - take.keys()
    leave = armies("leave", skip=others)
    enemies = take | through
    local_rules = board.spread("rules", given["rules"], skip=mine)
    rules = {name: as_rules(each) for name, each in local_rules.items()}

    for names, fault in (
        (mine.keys() & enemies, "cannot be both yours and the enemy's"),
        (mine.keys() & rules, "cannot have rules: they go by the territory attacked, also the attacker's"),
        (take.keys() & through, "cannot be in both take and through with different armies"),
        (leave.keys() & others, "must be yours or a target, to leave armies there"),
    ):
        if names:
            raise ValueError(f"{listed(sorted(names))} {fault}")
    if not mine:
        raise ValueError("mine must name a territory")
    if not take:
        raise ValueError("take must name a territory that is not yours")
    if len(take) > MAX_TARGETS:
        raise Unsearchable(f"a plan takes from 1 to {MAX_TARGETS} territories, not {len(take)}")
    rules = {name: rules.get(name, usual_rules) for name in enemies}
    return Position(board, mine, take, through, leave, rules, blitz, fortify)


class Holding(NamedTuple):
    """A way to have the garrisons at the end: the armies that never attack, and what a stack then owes to one."""

    keep: Armies
    garrison: str = ""
    owed: int = 0


class Field:
    """A position in numbers, with the player's territories first.

    `keep` has the armies that must stay in each territory, and `spare` each stack's others. New armies first make up
    the `shortfall` of those that must stay, and `place` has the rest. `stacks`, `targets` and `stones` are sets.
    """

    def __init__(self, position: Position, place: int, holding: Holding) -> None:
        self.shortfall = position.shortfall(holding.keep)
        self.place = place - sum(self.shortfall.values())
        self.garrison = holding.garrison
        self.owed = holding.owed

        enemies = position.take | position.through
        self.names = [*position.mine, *enemies]
        self.number = {name: number for number, name in enumerate(self.names)}
        hostile = self.set_of(enemies)
        neighbors = position.board.neighbors
        self.graph = Graph([self.set_of(neighbors[name]) & hostile for name in self.names])
        self.keep = [holding.keep.get(name, 1) for name in self.names]
        self.defenders = {self.number[name]: armies for name, armies in enemies.items()}
        self.rules = {self.number[name]: position.rules[name] for name in enemies}
        self.blitz = position.balanced_blitz

        mine = self.set_of(position.mine)
        reachable = self.graph.reach(self.graph.front(mine), hostile)
        self.targets = self.set_of(position.take)
        self.stones = reachable & ~self.targets
        cut_off = [self.names[target] for target in members(self.targets & ~reachable)]
        if cut_off:
            raise Unsearchable(f"{some(cut_off)} cannot be reached: add what lies between to through, or to the game")

        self.owned = len(position.mine)
        held = zip(position.mine.values(), self.keep)
        spare = [max(armies - keep, 0) for armies, keep in held]
        beside = [stack for stack in members(mine) if self.graph.attacks[stack] & reachable]
        self.stacks = sum(1 << stack for stack in beside if spare[stack] or self.place)
        if self.targets & ~self.graph.reach(
            self.graph.front(self.stacks), hostile
        ):  # hopeless, as the search will find
            self.stacks = sum(1 << stack for stack in beside)
        self.spare = {stack: spare[stack] for stack in members(self.stacks)}
        largest = max(self.spare, key=self.spare.__getitem__)
        self.most_armies = self.spare[largest] + self.place
        whole(f"{self.names[largest]} with the armies to place", self.most_armies + 1, 1, MAX_STACK)

    def set_of(self, names: Iterable[str]) -> int:
        return sum(1 << self.number[name] for name in set(names) if name in self.number)
