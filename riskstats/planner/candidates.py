"""Selections that are worth a search: some simple ones to start from, and small changes to a known one."""

from collections.abc import Iterator
from itertools import product

from .graph import Road, members
from .position import MAX_TARGETS, Field
from .search import Team

LONE_STARTS = 4
MAX_RECRUITS = 60
MAX_DETOURS = 8


class Candidates:
    """Each kind of change is made to `team` as it is at that moment. A change that cannot be made is None."""

    team: Team
    armies: dict[int, int]  # of each stack, with those placed on it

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
            shared = shared.joined_by(stack, roads[stack].territories)
        if shared.part.bit_count() <= MAX_TARGETS and shared not in starts:
            starts.append(shared)
        return starts

    def same(self) -> Iterator[Team | None]:
        """No change, but for the placement."""
        yield self.team

    def more_stacks(self) -> Iterator[Team | None]:
        for stack, road in self._recruits():
            yield self.team.joined_by(stack, road)

    def fewer(self) -> Iterator[Team | None]:
        weakest_first = sorted(members(self.team.stacks), key=self.field.spare.__getitem__)
        stones = members(self.team.part & self.field.stones)
        for dropped in [*weakest_first, *stones]:
            yield self._connected(self.team.without(1 << dropped), banned=1 << dropped)

    def more_stones(self) -> Iterator[Team | None]:
        """A stone that touches the selection twice may be a shortcut."""
        for stone in members(self.field.stones):
            entrances = self.graph.attackers[stone] & (self.team.part | self.team.stacks)
            exits = self.graph.attacks[stone] & self.team.part
            if entrances and exits and (entrances | exits).bit_count() > 1:
                yield self.team._replace(part=self.team.part | 1 << stone)

    def more_partners(self) -> Iterator[Team | None]:
        for stack, road in self._recruits():
            yield self._partnered(stack, road)

    def detours(self) -> Iterator[Team | None]:
        """A new stack may cut off an old one's route. Then it pays only along with a new road for that one."""
        strongest = self._recruits()[:MAX_DETOURS]
        for (new, road), (old, detour) in product(strongest, repeat=2):
            selected = set(members(self.team.stacks))
            if new not in selected and old in selected and detour & ~self.team.part:
                yield self._partnered(new, road | detour)

    def _recruits(self) -> list[tuple[int, int]]:
        """Each stack with the stones on its way to each selected enemy that it may well get to, strongest first."""
        found = []
        for end in members(self.team.part):
            roads = self._roads(1 << end, free=1 << end)
            for stack, left in self._arrivals(roads).items():
                road = roads[stack]
                with_luck = left + self.field.place + 0.3 * road.toll
                if with_luck >= 0:
                    found.append((-left, stack, road.territories & self.field.stones))
        recruits = dict.fromkeys((stack, stones) for _, stack, stones in sorted(found))
        return list(recruits)[:MAX_RECRUITS]

    def _partnered(self, stack: int, road: int) -> Team | None:
        """With this stack fighting jointly with the strongest other one that borders the same pieces."""
        team = self.team.joined_by(stack, road)
        attacks = self.graph.attacks
        nearby = sum(piece for piece in self.graph.pieces(team.part) if piece & attacks[stack])
        others = [other for other in members(team.stacks ^ 1 << stack) if attacks[other] & nearby]
        if not others:
            return None
        partner = max(others, key=self.armies.__getitem__)
        pair = 1 << stack | 1 << partner
        return Team(team.part, team.joint | pair, team.solo & ~pair)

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
            team = team.joined_by(stack, roads[stack].territories)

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
