"""Selections that are worth a search: some simple ones to start from, and small changes to a known one."""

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

    def joined_by(self, stack: int, road: int) -> "Selection":
        return Selection(self.part | road, self.stacks | stack)


class Change(NamedTuple):
    """A stack and the stones of its road that join a selection, or else a stack or stone that is dropped.

    Each is a set, and may be empty.
    """

    stack: int = 0
    road: int = 0
    dropped: int = 0


class Candidates:
    """Proposes selections, from rough counts of armies and without any search."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.graph = field.graph

    def starts(self) -> list[Selection]:
        """The likeliest single stacks for all the targets, and then the strongest stack for each target."""
        targets = self.field.targets
        nearest = self._arrivals(self._roads(targets, free=targets))
        likely = sorted(nearest, key=nearest.__getitem__, reverse=True)[: 4 * LONE_STARTS]
        alone = [self._connected(Selection(targets, 1 << stack)) for stack in likely]
        starts = sorted(filter(None, alone), key=self._surplus, reverse=True)[:LONE_STARTS]

        shared = Selection(targets, 0)
        for target in members(targets):
            roads = self._roads(1 << target)
            arrivals = self._arrivals(roads)
            stack = max(arrivals, key=arrivals.__getitem__)
            shared = shared.joined_by(1 << stack, roads[stack].territories)
        if shared.part.bit_count() <= MAX_TARGETS and shared not in starts:
            starts.append(shared)
        return starts

    def changed(self, selection: Selection, change: Change) -> Selection | None:
        """The selection after a change, or None if that cannot be made. A drop may need new roads."""
        part, stacks = selection.joined_by(change.stack, change.road)
        return self._connected(Selection(part & ~change.dropped, stacks & ~change.dropped), banned=change.dropped)

    # The kinds of change

    def same(self, selection: Selection) -> list[Change]:
        """No change, so that only the search or the placement can improve."""
        return [Change()]

    def more_stacks(self, selection: Selection) -> list[Change]:
        """Each stack with its road to each selected enemy that it may well get to, the strongest on arrival first."""
        found = []
        for end in members(selection.part):
            roads = self._roads(1 << end, free=1 << end)
            for stack, left in self._arrivals(roads).items():
                road = roads[stack]
                if left + self.field.place + LUCK * road.toll >= 0:
                    found.append((-left, Change(1 << stack, road.territories & self.field.stones)))
        different = dict.fromkeys(change for _, change in sorted(found))
        return list(different)[:MAX_RECRUITS]

    def fewer(self, selection: Selection) -> list[Change]:
        weakest_first = sorted(members(selection.stacks), key=self.field.spare.__getitem__)
        stones = members(selection.part & self.field.stones)
        return [Change(dropped=1 << territory) for territory in [*weakest_first, *stones]]

    def more_stones(self, selection: Selection) -> list[Change]:
        """A stone that touches the selection twice may be a shortcut."""
        changes = []
        for stone in members(self.field.stones):
            entrances = self.graph.attackers[stone] & (selection.part | selection.stacks)
            exits = self.graph.attacks[stone] & selection.part
            if entrances and exits and (entrances | exits).bit_count() > 1:
                changes.append(Change(road=1 << stone))
        return changes

    # Roads

    def _connected(self, selection: Selection, banned: int = 0) -> Selection | None:
        """A selection with the cheapest roads to the targets that it cannot reach, if need be from new stacks."""
        while True:
            reached = self.graph.reach(self.graph.front(selection.stacks), selection.part)
            missing = self.field.targets & ~reached
            if not missing:
                return selection._replace(part=reached) if reached.bit_count() <= MAX_TARGETS else None
            roads = self._roads(missing, free=selection.part, banned=banned)
            merits = {stack: -roads[stack].toll for stack in members(selection.stacks) if stack in roads}
            merits = merits or self._arrivals(roads, banned)
            if not merits:
                return None
            stack = max(merits, key=merits.__getitem__)
            selection = selection.joined_by(1 << stack, roads[stack].territories)

    def _roads(self, ends: int, free: int = 0, banned: int = 0) -> dict[int, Road]:
        """Unless it is `free`, a territory costs its defenders and the army that stays in it."""
        enemies = self.field.targets | self.field.stones
        tolls = {enemy: self.field.defenders[enemy] + 1 for enemy in members(enemies & ~banned)}
        return self.graph.roads(ends, tolls | dict.fromkeys(members(free), 0))

    def _arrivals(self, roads: dict[int, Road], banned: int = 0) -> dict[int, int]:
        """About how many armies each stack has left at the end of its road."""
        able = [stack for stack in members(self.field.stacks & ~banned) if stack in roads]
        return {stack: self.field.spare[stack] - roads[stack].toll for stack in able}

    def _surplus(self, selection: Selection) -> int:
        armies = sum(self.field.spare[stack] for stack in members(selection.stacks))
        tolls = sum(self.field.defenders[enemy] + 1 for enemy in members(selection.part))
        return armies - tolls
