"""Selections that are worth a search: some simple ones to start from, and small changes to a known one."""

from itertools import product
from typing import NamedTuple

from .graph import Road, members
from .position import MAX_TARGETS, Field
from .tasks import Team

LONE_STARTS = 4
MAX_RECRUITS = 60
MAX_DETOURS = 8
LUCK = 0.3  # the share of a road's toll that good dice may spare


class Change(NamedTuple):
    """A stack and the stones of its road that join a selection, or else a stack or stone that is dropped.

    Each is a set, and may be empty. The stack fights solo, unless it joins `jointly`. A drop may need new roads.
    """

    stack: int = 0
    road: int = 0
    jointly: bool = False
    dropped: int = 0


class Candidates:
    """Proposes selections, from rough counts of armies and without any search."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.graph = field.graph

    def starts(self) -> list[Team]:
        """The likeliest single stacks for all the targets, and then the strongest stack for each target."""
        goals = self.field.goals
        nearest = self._arrivals(self._roads(goals, free=goals))
        likely = sorted(nearest, key=nearest.__getitem__, reverse=True)[: 4 * LONE_STARTS]
        alone = [self._connected(Team(goals, 0, 1 << stack)) for stack in likely]
        starts = sorted(filter(None, alone), key=self._surplus, reverse=True)[:LONE_STARTS]

        shared = Team(goals, 0)
        for goal in members(goals):
            roads = self._roads(1 << goal)
            arrivals = self._arrivals(roads)
            stack = max(arrivals, key=arrivals.__getitem__)
            shared = shared.joined_by(1 << stack, roads[stack].territories)
        if shared.part.bit_count() <= MAX_TARGETS and shared not in starts:
            starts.append(shared)
        return starts

    def changed(self, team: Team, change: Change, armies: dict[int, int]) -> Team | None:
        """The team after a change, or None if that cannot be made. `armies` has each stack's."""
        if change.dropped:
            return self._connected(team.without(change.dropped), banned=change.dropped)
        team = team.joined_by(change.stack, change.road)
        if not change.jointly:
            return team
        # Its partner is the strongest other stack that borders the same pieces.
        front = self.graph.front(change.stack)
        nearby = sum(piece for piece in self.graph.pieces(team.part) if piece & front)
        others = [other for other in members(team.stacks ^ change.stack) if self.graph.attacks[other] & nearby]
        if not others:
            return None
        pair = change.stack | 1 << max(others, key=armies.__getitem__)
        return Team(team.part, team.joint | pair, team.solo & ~pair)

    # The kinds of change

    def same(self, team: Team) -> list[Change]:
        """No change, so that only the placement can improve."""
        return [Change()]

    def more_stacks(self, team: Team) -> list[Change]:
        """Each stack with its road to each selected enemy that it may well get to, the strongest on arrival first."""
        found = []
        for end in members(team.part):
            roads = self._roads(1 << end, free=1 << end)
            for stack, left in self._arrivals(roads).items():
                road = roads[stack]
                if left + self.field.place + LUCK * road.toll >= 0:
                    found.append((-left, Change(1 << stack, road.territories & self.field.stones)))
        different = dict.fromkeys(change for _, change in sorted(found))
        return list(different)[:MAX_RECRUITS]

    def fewer(self, team: Team) -> list[Change]:
        weakest_first = sorted(members(team.stacks), key=self.field.spare.__getitem__)
        stones = members(team.part & self.field.stones)
        return [Change(dropped=1 << territory) for territory in [*weakest_first, *stones]]

    def more_stones(self, team: Team) -> list[Change]:
        """A stone that touches the selection twice may be a shortcut."""
        changes = []
        for stone in members(self.field.stones):
            entrances = self.graph.attackers[stone] & (team.part | team.stacks)
            exits = self.graph.attacks[stone] & team.part
            if entrances and exits and (entrances | exits).bit_count() > 1:
                changes.append(Change(road=1 << stone))
        return changes

    def more_partners(self, team: Team) -> list[Change]:
        return [change._replace(jointly=True) for change in self.more_stacks(team)]

    def detours(self, team: Team) -> list[Change]:
        """A new stack may cut off an old one's route. Then it pays only along with a new road for that one."""
        strongest = self.more_stacks(team)[:MAX_DETOURS]
        recruits = [change for change in strongest if not change.stack & team.stacks]
        detours = [change.road for change in strongest if change.stack & team.stacks and change.road & ~team.part]
        return [Change(new.stack, new.road | detour, jointly=True) for new, detour in product(recruits, detours)]

    # Roads

    def _connected(self, team: Team, banned: int = 0) -> Team | None:
        """A team with the cheapest roads to the targets that it cannot reach, or with new stacks if there is none."""
        while True:
            reached = self.graph.reach(self.graph.front(team.stacks), team.part)
            missing = self.field.goals & ~reached
            if not missing:
                return team._replace(part=reached) if reached.bit_count() <= MAX_TARGETS else None
            roads = self._roads(missing, free=team.part, banned=banned)
            merits = {stack: -roads[stack].toll for stack in members(team.stacks) if stack in roads}
            merits = merits or self._arrivals(roads, banned)
            if not merits:
                return None
            stack = max(merits, key=merits.__getitem__)
            team = team.joined_by(1 << stack, roads[stack].territories)

    def _roads(self, ends: int, free: int = 0, banned: int = 0) -> dict[int, Road]:
        """Unless it is `free`, a territory costs its defenders and the army that stays in it."""
        enemies = self.field.goals | self.field.stones
        tolls = {enemy: self.field.defenders[enemy] + 1 for enemy in members(enemies & ~banned)}
        return self.graph.roads(ends, tolls | dict.fromkeys(members(free), 0))

    def _arrivals(self, roads: dict[int, Road], banned: int = 0) -> dict[int, int]:
        """About how many armies each stack has left at the end of its road."""
        able = [stack for stack in members(self.field.stacks & ~banned) if stack in roads]
        return {stack: self.field.spare[stack] - roads[stack].toll for stack in able}

    def _surplus(self, team: Team) -> int:
        armies = sum(self.field.spare[stack] for stack in members(team.stacks))
        tolls = sum(self.field.defenders[enemy] + 1 for enemy in members(team.part))
        return armies - tolls
