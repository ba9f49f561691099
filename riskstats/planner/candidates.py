"""Selections that are worth a search: some simple ones to start from, and small changes to a known one."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .graph import Road, members
from .position import MAX_TARGETS, Field

LONE_STARTS = 4
MAX_RECRUITS = 60
LUCK = 0.3  # the share of a road's toll that good dice may spare


class Selection(NamedTuple):
    """The targets with some stepping stones, and the stacks that are to take them. Both are sets."""

    part: int
    stacks: int

    def joined_by(self, stack: int, road: Road) -> "Selection":
        return Selection(self.part | road.territories, self.stacks | 1 << stack)


class Candidates:
    """Proposes selections, from rough counts of armies and without any search."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.graph = field.graph

    def starts(self) -> Iterator[Selection]:
        """The likeliest single stacks for all the targets, and then the strongest stack for each target."""
        targets = self.field.targets
        arrivals = self._arrivals(self._roads(targets, free=targets))
        for stack in list(arrivals)[:LONE_STARTS]:
            yield from self._connected(targets, 1 << stack)
        shared = Selection(targets, 0)
        for target in members(targets):
            roads = self._roads(1 << target)
            strongest, *_ = self._arrivals(roads)
            shared = shared.joined_by(strongest, roads[strongest])
        yield from self._connected(*shared)

    def more_stacks(self, selection: Selection) -> Iterator[Selection]:
        """With a stack and its road to a selected enemy that it may well get to, the strongest on arrival first."""
        found = []
        for end in members(selection.part):
            roads = self._roads(1 << end, free=1 << end)
            for stack, left in self._arrivals(roads).items():
                if left + self.field.place + LUCK * roads[stack].toll >= 0:
                    found.append((-left, selection.joined_by(stack, roads[stack])))
        different = dict.fromkeys(larger for _, larger in sorted(found))
        for larger in list(different)[:MAX_RECRUITS]:
            yield from self._connected(*larger)

    def fewer(self, selection: Selection) -> Iterator[Selection]:
        """Without a stack, the weakest first, or without a stone. That may call for new roads."""
        part, stacks = selection
        weakest_first = sorted(members(stacks), key=self.field.spare.__getitem__)
        for dropped in [*weakest_first, *members(part & self.field.stones)]:
            yield from self._connected(part, stacks, banned=1 << dropped)

    def more_stones(self, selection: Selection) -> Iterator[Selection]:
        """With a stone that touches the selection twice, and so may be a shortcut."""
        part, stacks = selection
        for stone in members(self.field.stones & self.graph.beside(part)):
            touched = (self.graph.attackers[stone] | self.graph.attacks[stone]) & (part | stacks)
            if touched.bit_count() > 1:
                yield from self._connected(part | 1 << stone, stacks)

    def _connected(self, part: int, stacks: int, banned: int = 0) -> Iterator[Selection]:
        """The selection, if there is one, with the cheapest roads to all targets. They may come from new stacks."""
        stacks &= ~banned
        reached = self.graph.reach(self.graph.front(stacks), part & ~banned)
        missing = self.field.targets & ~reached
        if not missing:
            if reached.bit_count() <= MAX_TARGETS:
                yield Selection(reached, stacks)
            return
        roads = self._roads(missing, free=part, banned=banned)
        nearest = sorted(roads.keys() & members(stacks), key=roads.__getitem__)
        able = nearest or list(self._arrivals(roads, banned))
        if able:
            yield from self._connected(*Selection(part, stacks).joined_by(able[0], roads[able[0]]), banned)

    def _roads(self, ends: int, free: int = 0, banned: int = 0) -> dict[int, Road]:
        """Unless it is `free`, a territory costs its defenders and the army that stays in it."""
        tolls = {enemy: defenders + 1 for enemy, defenders in self.field.defenders.items() if not banned >> enemy & 1}
        return self.graph.roads(ends, tolls | dict.fromkeys(members(free & ~banned), 0))

    def _arrivals(self, roads: dict[int, Road], banned: int = 0) -> dict[int, int]:
        """About how many armies each stack has left at the end of its road, the most first."""
        able = [stack for stack in members(self.field.stacks & ~banned) if stack in roads]
        left = Counter({stack: self.field.spare[stack] - roads[stack].toll for stack in able})
        return dict(left.most_common())
