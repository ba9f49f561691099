"""Which stacks and stepping stones take part in a plan.

The exact search can afford only a few of a whole board's, so it is asked about one *selection* at a time, as a `Team`.

1. Search a few simple selections, and then the whole position if that is affordable. Begin with the best.
2. Try small changes, and keep each that pays: a stack or a stone must earn the tolerance.
3. Stop when no change pays. One that the budget cannot cover does not, so the best so far is always an answer.
"""

from bisect import bisect_left
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np

from .battles import Battles
from .budget import KEPT, STEP, Budget
from .candidates import Candidates, Change
from .graph import Graph, members
from .placing import Placement, count_placements, every_placement, placements_near
from .position import MAX_TARGETS, Field, Unsearchable
from .search import NOISE, Search
from .tasks import Team

MAX_REGIONS = 250_000
MAX_TANGLED = 25  # targets that border one another in more than MAX_REGIONS ways
MAX_PLACEMENTS = 20_000
PATIENCE = 1 / 12  # a kind of change is given up after this share of the budget without a gain


class Trial(NamedTuple):
    """A selection that has been searched, with its best placement: a column of its search."""

    win: float
    team: Team
    groups: list[Team]  # the parts of the team that have nothing to do with each other
    search: Search
    column: int

    @property
    def placement(self) -> Placement:
        return self.search.placements[self.column]

    @property
    def armies(self) -> dict[int, int]:
        """The spare armies of each stack under that placement."""
        return {stack: armies[self.column] for stack, armies in self.search.spare.items()}


class Selector:
    """Finds the `best` selection for a position. `simplified` says that the whole position was not searched."""

    best: Trial

    def __init__(self, field: Field, tolerance: float, effort: float) -> None:
        self.field = field
        self.graph = field.graph
        self.tolerance = tolerance
        self.candidates = Candidates(field)
        self.budget = Budget(effort)
        tangled = self._tangled_targets()
        if tangled > MAX_TANGLED:
            raise Unsearchable(
                f"{tangled} targets that border one another are too many to search: "
                f"take at most {MAX_TANGLED} of them in one plan"
            )
        lot = 1 + field.most_armies // 100 if tangled else 1  # a large stack then divides in lots, to save work
        self.battles = Battles(field, self.budget, lot)
        self.common = Search(self.battles, placements=[])
        self.tried: set[tuple[Team, Placement]] = set()
        self.simplified = True

    def _tangled_targets(self) -> int:
        """The size of the largest piece of targets that has too many regions to list, or 0."""
        sizes = [0]
        for piece in self.graph.pieces(self.field.goals):
            entrance = 1 << next(members(piece))
            if len(_regions(self.graph, entrance, piece, MAX_REGIONS)) == MAX_REGIONS:
                sizes.append(piece.bit_count())
        return max(sizes)

    def choose(self) -> Trial:
        self._begin()
        self._try_whole()
        propose = self.candidates
        cheap = [propose.same, propose.more_stacks, propose.fewer, propose.more_stones]
        kinds = [*cheap, propose.more_partners, propose.detours]
        if not self.simplified:  # then a change can only make the plan simpler
            kinds = [propose.fewer] if self.tolerance else []
        before = None
        while self.best is not before:
            before = self.best
            for kind in kinds:
                self._try_each(kind(self.best.team))
        self.budget.close()
        return self.best

    def _begin(self) -> None:
        field = self.field
        all_on_first = (field.place,) + (0,) * (field.owned - 1)  # each trial moves them to its own stacks
        trials = []
        for team in self.candidates.starts():
            with self.budget.attempt(0.7):
                trials.append(self._trial(team, all_on_first))
        if not trials:
            raise Unsearchable(f"{field.goals.bit_count()} targets are too many or too far away to search: take fewer")
        self.best = trials[0]
        for trial in trials:
            if self._pays(trial):
                self.best = trial

    def _try_whole(self) -> None:
        """Search with every stack joint, and with every placement."""
        field = self.field
        parts = _whole_parts(field, self.budget.total) if self.battles.lot == 1 else []
        if not parts:
            return
        placements = every_placement(field.place, list(field.spare), field.owned)
        search = Search(self.battles, placements, self.common)
        with self.budget.attempt(0.75):
            teams = [Team(part, field.stacks) for part in parts]
            chances = np.array([search.best_team(team) for team in teams])
            row, column = np.argwhere(chances >= chances.max() * (1 - NOISE))[0]
            team = teams[row]
            self.best = Trial(chances[row, column], team, [team], search, column)
            self.simplified = False

    def _try_each(self, changes: list[Change]) -> None:
        last_gain = self.budget.spent
        for change in changes:
            before = self.best
            team = self.candidates.changed(before.team, change, before.armies)
            if team is None:
                continue
            self._consider(team)
            if self.best is not before:
                last_gain = self.budget.spent
            elif self.budget.spent - last_gain > PATIENCE * self.budget.total and self.simplified:
                return

    def _consider(self, team: Team) -> None:
        question = team, self.best.placement
        if question in self.tried or team.part.bit_count() > MAX_TARGETS:
            return
        self.tried.add(question)
        if not self._pays(self.best._replace(win=1, team=team)):
            return  # not even certain success would
        with self.budget.attempt():
            trial = self._trial(team, self.best.placement, self.best.search)
            if self._pays(trial):
                self.best = trial

    def _pays(self, trial: Trial) -> bool:
        """Whether a trial beats the best, at a price for each stack or stone. A smaller one may be a bit worse."""
        best = self.best
        if not best.win and not trial.win:  # it may take several more stacks to have any chance
            return self.simplified and trial.team.stacks.bit_count() > best.team.stacks.bit_count()
        added = trial.team.size - best.team.size
        price = min(self.tolerance, max(best.win, trial.win) / 100)
        return trial.win - best.win > price * added + NOISE * best.win

    def _trial(self, team: Team, near: Placement, search: Search | None = None) -> Trial:
        """A selection under the placements near a known one. An earlier search is used again if it has them all."""
        stacks = list(members(team.stacks))
        placements = placements_near(near, stacks)
        if search is None or not set(placements) <= set(search.placements):
            search = Search(self.battles, placements, self.common)
        selected = team.part | team.stacks
        groups = [team.without(selected ^ piece) for piece in self.graph.pieces(selected)]
        chances = np.prod([search.best_team(group) for group in groups], axis=0)
        placed = np.array(search.placements)[:, stacks].sum(axis=1)
        chances[placed < self.field.place] = -1  # some go to stacks that are not selected
        column = int(np.argmax(chances >= chances.max() * (1 - NOISE)))
        return Trial(chances[column], team, groups, search, column)


def _whole_parts(field: Field, work: float) -> list[int]:
    """The targets with each choice of stones, the fewest first, or nothing if the whole position is too large.

    Each choice is searched, because a stone may join pieces that are better apart.
    """
    enemies = field.goals | field.stones
    stacks = len(field.spare)
    placements = count_placements(field.place, stacks)
    if placements > MAX_PLACEMENTS or enemies.bit_count() > MAX_TARGETS:
        return []
    if stacks == 1 and not field.stones:
        return [field.goals]

    def is_too_much(regions: int) -> bool:
        """An estimate of the work, if a stack can take so many different sets of enemies."""
        tasks = regions * enemies.bit_count() * 2**stacks
        armies = field.most_armies + 1
        for_arrays = armies**2 + armies * placements * KEPT / 2
        for_steps = STEP * sqrt(regions) / 4
        return stacks > 1 and tasks * max(for_arrays, for_steps) > work / 2

    too_many = bisect_left(range(MAX_REGIONS), True, key=is_too_much)
    graph = field.graph
    if not field.stones:
        most = max(len(_regions(graph, graph.attacks[stack], enemies, too_many)) for stack in field.spare)
        return [field.goals] if most < too_many else []
    regions = _regions(graph, graph.front(field.stacks), enemies, too_many)  # of all the stacks together
    if len(regions) == too_many:
        return []
    parts = [region for region in regions if region & field.goals == field.goals]
    return sorted(parts, key=int.bit_count)


def _regions(graph: Graph, front: int, within: int, enough: int) -> list[int]:
    return list(islice(graph.regions(front, within, MAX_TARGETS), enough))
