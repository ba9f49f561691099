"""Which stacks and stepping stones take part in a plan.

The exact search can afford only a few of a whole board's, so it is asked about one *selection* at a time, as a `Team`.

1. Begin with the best of a few simple selections or, if it is affordable, with the whole position.
2. Try small changes, and keep each that pays: a stack or a stone must earn the tolerance.
3. Stop when no change pays, or when the budget is spent. The best selection so far is the answer.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from .battles import Battles
from .budget import KEPT, MAX_WORK, STEP, Budget
from .graph import Road, members
from .placing import Placement, count_placements, every_placement, placements_near
from .position import MAX_STACK, MAX_TARGETS, Field
from .search import NOISE, Search, Team

MAX_REGIONS = 250_000
MAX_TANGLED = 25  # targets that border one another in more than MAX_REGIONS ways
MAX_PLACEMENTS = 20_000
LONE_STARTS = 4
PATIENCE = MAX_WORK / 12  # a kind of change is given up after so much work without a gain


class Trial(NamedTuple):
    """A selection that has been searched, with its best placement: a column of its search."""

    win: float
    team: Team
    fronts: list[Team]  # the parts of the team that have nothing to do with each other
    search: Search
    column: int

    @property
    def placement(self) -> Placement:
        return self.search.placements[self.column]


class Selector:
    """Finds the `best` selection for a position. `simplified` says that the whole position was not searched."""

    best: Trial

    def __init__(self, field: Field, tolerance: float) -> None:
        self.field = field
        self.graph = field.graph
        self.tolerance = tolerance
        self.budget = Budget()
        self.lone = Search(Battles(field, self.budget, self._lot()), [])
        self.tried: set[tuple[Team, Placement]] = set()
        self.simplified = True

    def _lot(self) -> int:
        """Too many tangled targets are refused. Against fewer, a large stack divides in lots, to save work."""
        lot = 1
        for piece in self.graph.pieces(self.field.goals):
            if len(self._regions(piece & -piece, piece)) == MAX_REGIONS:
                if piece.bit_count() > MAX_TANGLED:
                    raise ValueError(
                        f"{piece.bit_count()} targets that border one another are too many to search: "
                        f"take at most {MAX_TANGLED} of them in one plan"
                    )
                lot = 1 + self.field.most_armies // 100
        return lot

    def choose(self) -> Trial:
        self._begin()
        self._try_whole()
        kinds = [
            self._placements,
            self._more_stacks,
            self._fewer,
            self._more_stones,
            self._more_partners,
            self._detours,
        ]
        if not self.simplified:  # then a change can only make the plan simpler
            kinds = [self._fewer] if self.tolerance else []
        before = None
        while self.best is not before:
            before = self.best
            for changes in kinds:
                self._try_each(changes())
        self.budget.close()
        return self.best

    def _begin(self) -> None:
        """Try the likeliest single stacks for all the targets, and then the strongest stack for each target."""
        field = self.field
        alone = [self._connected(Team(field.goals, 0, 1 << stack)) for stack in field.spare]
        starts = sorted(filter(None, alone), key=self._surplus, reverse=True)[:LONE_STARTS]
        shared = Team(field.goals, 0)
        for goal in members(field.goals):
            roads = self._roads(1 << goal, free=0)
            stack = max(roads.keys() & field.spare, key=lambda stack: field.spare[stack] - roads[stack].toll)
            shared = Team(shared.part | roads[stack].territories, 0, shared.solo | 1 << stack)
        if shared.part.bit_count() <= MAX_TARGETS:
            starts.append(shared)
        trials = []
        anywhere = (field.place,) + (0,) * (field.owned - 1)
        for team in dict.fromkeys(starts):
            with self.budget.attempt(0.7):
                trials.append(self._trial(team, placements_near(anywhere, list(members(team.stacks)))))
        if not trials:
            raise ValueError(f"{field.goals.bit_count()} targets are too many to search, or too far away: take fewer")
        self.best = trials[0]
        for trial in trials:
            if self._pays(trial):
                self.best = trial

    def _try_whole(self) -> None:
        """Search with every stack joint, and with every placement."""
        field = self.field
        parts = self._affordable_parts()
        if not parts:
            return
        search = Search(self.lone.battles, every_placement(field.place, list(field.spare), field.owned), self.lone)
        with self.budget.attempt(0.75):
            teams = [Team(part, field.stacks) for part in parts]
            chances = np.array([search.best_team(team) for team in teams])
            row, column = np.argwhere(chances >= chances.max() * (1 - NOISE))[0]
            self.best = Trial(chances[row, column], teams[row], [teams[row]], search, column)
            self.simplified = False

    def _affordable_parts(self) -> list[int]:
        """The targets with each choice of stones, the fewest first, or nothing if the whole position is too large.

        Each choice is searched, because a stone may join pieces that are better apart. If a stack can take R regions,
        the search has about R * enemies * 2**stacks tasks. Each costs its arrays, and about sqrt(R) / 4 steps.
        """
        field = self.field
        enemies = field.goals | field.stones
        stacks = len(field.spare)
        placements = count_placements(field.place, stacks)
        if placements > MAX_PLACEMENTS or enemies.bit_count() > MAX_TARGETS:
            return []
        if self.lone.battles.lot > 1:
            return []
        if stacks == 1 and not field.stones:
            return [field.goals]
        most = MAX_REGIONS
        if stacks > 1:
            armies = len(self.lone.battles.armies)
            for_each_region = MAX_WORK / 2 / (enemies.bit_count() * 2**stacks)
            arrays = armies**2 + armies * placements * KEPT / 2
            most = int(min(most, for_each_region / arrays, (4 * for_each_region / STEP) ** (2 / 3)))
        fronts = [self.graph.front(field.stacks)] if field.stones else self.graph.attacks[: field.owned]
        regions = max((self._regions(front, enemies, most) for front in fronts), key=len)
        if len(regions) == most:
            return []
        parts = [region for region in regions if region & field.goals == field.goals]
        return sorted(parts, key=int.bit_count) or [field.goals]

    def _regions(self, front: int, within: int, most: int = MAX_REGIONS) -> list[int]:
        return list(islice(self.graph.regions(front, within, within.bit_count()), most))

    # The kinds of change. Each is made to the best selection at that moment, and is None if it cannot be made.

    def _placements(self) -> Iterator[Team | None]:
        yield self.best.team

    def _more_stacks(self) -> Iterator[Team | None]:
        for stack, road in self._recruits():
            yield self._with_stack(stack, road)

    def _more_partners(self) -> Iterator[Team | None]:
        for stack, road in self._recruits():
            yield self._with_partner(self._with_stack(stack, road), stack)

    def _more_stones(self) -> Iterator[Team | None]:
        """A stone that touches the selection twice may be a shortcut."""
        for stone in members(self.field.stones):
            team = self.best.team
            entrances = self.graph.attackers[stone] & (team.part | team.stacks)
            exits = self.graph.attacks[stone] & team.part
            if entrances and exits and (entrances | exits).bit_count() > 1:
                yield team._replace(part=team.part | 1 << stone)

    def _detours(self) -> Iterator[Team | None]:
        """A new stack may cut off another's route. Then it pays only along with a new road for that one."""
        recruits = self._recruits()
        for stack, road in recruits:
            for other, detour in recruits:
                team = self.best.team
                if team.stacks >> other & 1 and not team.stacks >> stack & 1 and detour & ~team.part:
                    yield self._with_partner(self._with_stack(stack, road | detour), stack)

    def _fewer(self) -> Iterator[Team | None]:
        weakest_first = sorted(members(self.best.team.stacks), key=self.field.spare.__getitem__)
        for dropped in [*weakest_first, *members(self.best.team.part & self.field.stones)]:
            yield self._connected(self.best.team.without(1 << dropped), banned=1 << dropped)

    def _recruits(self) -> list[tuple[int, int]]:
        """Each stack with the stones on its way to each selected enemy that it may well get to, strongest first."""
        field = self.field
        strength = {}
        for end in members(self.best.team.part):
            for stack, road in self._roads(1 << end, free=1 << end).items():
                if stack in field.spare and field.spare[stack] + field.place >= 0.7 * road.toll:
                    recruit = stack, road.territories & field.stones
                    strength[recruit] = max(field.spare[stack] - road.toll, strength.get(recruit, -MAX_STACK))
        return sorted(strength, key=strength.__getitem__, reverse=True)

    def _with_stack(self, stack: int, road: int) -> Team:
        team = self.best.team
        return Team(team.part | road, team.joint, team.solo | 1 << stack & ~team.joint)

    def _with_partner(self, team: Team, stack: int) -> Team | None:
        """With this stack fighting jointly with the strongest other one that borders the same pieces."""
        nearby = sum(piece for piece in self.graph.pieces(team.part) if piece & self.graph.attacks[stack])
        others = [other for other in members(team.stacks ^ 1 << stack) if self.graph.attacks[other] & nearby]
        if not others:
            return None
        partner = max(others, key=lambda other: self.field.spare[other] + self.best.placement[other])
        pair = 1 << stack | 1 << partner
        return Team(team.part, team.joint | pair, team.solo & ~pair)

    def _connected(self, team: Team, banned: int = 0) -> Team | None:
        """A team with the cheapest roads to the targets that it cannot reach, or None if there are none.

        A new stack is called on only if no road will do.
        """
        while True:
            reached = self.graph.reach(self.graph.front(team.stacks), team.part)
            missing = self.field.goals & ~reached
            if not missing:
                return team._replace(part=reached) if reached.bit_count() <= MAX_TARGETS else None
            roads = self._roads(missing, free=team.part, banned=banned)
            gains = {stack: -roads[stack].toll for stack in members(team.stacks) if stack in roads}
            if not gains:
                new = members(self.field.stacks & ~team.stacks & ~banned)
                gains = {stack: self.field.spare[stack] - roads[stack].toll for stack in new if stack in roads}
            if not gains:
                return None
            stack = max(gains, key=gains.__getitem__)
            team = Team(team.part | roads[stack].territories, team.joint, team.solo | 1 << stack & ~team.joint)

    def _roads(self, ends: int, free: int, banned: int = 0) -> dict[int, Road]:
        """Unless it is `free`, a territory costs its defenders and the army that stays in it."""
        tolls = {enemy: armies + 1 for enemy, armies in self.field.defenders.items() if not banned >> enemy & 1}
        return self.graph.roads(ends, tolls | dict.fromkeys(members(free), 0))

    def _surplus(self, team: Team) -> int:
        armies = sum(self.field.spare[stack] for stack in members(team.stacks))
        return armies - sum(self.field.defenders[enemy] + 1 for enemy in members(team.part))

    def _try_each(self, teams: Iterator[Team | None]) -> None:
        last_gain = self.budget.spent
        for team in filter(None, teams):
            before = self.best
            self._consider(team)
            if self.best is not before:
                last_gain = self.budget.spent
            elif self.budget.spent - last_gain > PATIENCE and self.simplified:
                return

    def _consider(self, team: Team) -> None:
        if (team, self.best.placement) in self.tried or team.part.bit_count() > MAX_TARGETS:
            return
        self.tried.add((team, self.best.placement))
        if not self._pays(self.best._replace(win=1, team=team)):
            return  # not even certain success would
        with self.budget.attempt():
            placements = placements_near(self.best.placement, list(members(team.stacks)))
            trial = self._trial(team, placements, self.best.search)
            if self._pays(trial):
                self.best = trial

    def _pays(self, trial: Trial) -> bool:
        best = self.best
        if not best.win and not trial.win:  # it may take several more stacks to have any chance
            return self.simplified and trial.team.stacks.bit_count() > best.team.stacks.bit_count()
        added = trial.team.size - best.team.size
        price = min(self.tolerance, max(best.win, trial.win) / 100)
        return trial.win - best.win > price * added + NOISE * best.win

    def _trial(self, team: Team, placements: list[Placement], search: Search | None = None) -> Trial:
        if search is None or not set(placements) <= set(search.placements):
            search = Search(self.lone.battles, placements, self.lone)
        selected = team.part | team.stacks
        fronts = [team.without(selected ^ piece) for piece in self.graph.pieces(selected)]
        chances = np.prod([search.best_team(front) for front in fronts], axis=0)
        placed = np.array(search.placements)[:, list(members(team.stacks))].sum(axis=1)
        chances[placed < self.field.place] = -1  # some go to stacks that are not selected
        column = int(np.argmax(chances >= chances.max() * (1 - NOISE)))
        return Trial(chances[column], team, fronts, search, column)
