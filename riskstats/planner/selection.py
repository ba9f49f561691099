"""Which stacks and stepping stones take part in a plan.

The search can afford only a few of a whole board's, so it is asked about one *selection* at a time.

1. Search a few simple selections, and then the whole position if that is affordable.
2. If it is not, try small changes with a quick search, and keep each that pays. Then do so again with a thorough one.
3. Drop each stack or stone that does not earn its price.

A change that the budget cannot cover does not pay, so the best so far is always an answer.
"""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..outputs.words import count, listed
from .battles import Battles
from .budget import KEPT, STEP, Budget
from .candidates import Candidates, Selection
from .fortifying import holdings, linked
from .graph import Graph, members
from .placing import Placement, count_placements, every_placement, placements_near
from .position import MAX_TARGETS, Field, Position, Unsearchable
from .search import NOISE, Search
from .tasks import NOBODY, Task

MAX_REGIONS = 250_000
MAX_TANGLED = 25  # targets that border one another in more than MAX_REGIONS ways
MAX_PLACEMENTS = 5_000
PATIENCE = 1 / 12  # a kind of change is given up after this share of the budget without a gain
MINOR = 1 / 10  # the price of a stone or of the fortifying move, beside that of a stack


class Trial(NamedTuple):
    """A selection that has been searched, with its best placement: a column of its search."""

    win: float
    selection: Selection
    task: Task | None
    search: Search
    column: int

    @property
    def placement(self) -> Placement:
        return self.search.placements[self.column]


def choose(position: Position, place: int, tolerance: float, effort: float) -> tuple[Trial, bool]:
    """The best trial, and whether the search was simplified.

    Each way to hold the garrisons gets a share of the work, and the best of them gets the rest.
    """
    fields = [Field(position, place, holding) for holding in holdings(position, place)]
    if not fields:
        shortfall = position.shortfall()
        more = count(sum(shortfall.values()) - place, "army")
        raise ValueError(f"leave asks for more than you have in {listed(shortfall)}: place {more} more")
    budget = Budget(effort)
    most = max(field.most_armies for field in fields)
    lot = 1 + most // 100 if _is_tangled(fields[0]) else 1  # a large stack then divides in lots, to save work
    battles = Battles(fields[0], most, budget, lot)
    selectors = [Selector(position, field, battles, tolerance) for field in fields]
    if len(selectors) > 1:
        for selector in selectors:
            with budget.attempt(0.7 / len(selectors)):
                selector.improve()
    chosen = max(selectors, key=lambda selector: selector.merit)
    if chosen.simplified:
        chosen.improve()
    budget.close()
    if not chosen.best:
        raise Unsearchable(f"{len(position.take)} targets are too many or too far away to search: take fewer")
    return chosen.best, any(selector.simplified for selector in selectors)


class Selector:
    """Finds the `best` selection for a field. `simplified` says that the whole position was not searched."""

    def __init__(self, position: Position, field: Field, battles: Battles, tolerance: float) -> None:
        self.position = position
        self.field = field
        self.battles = battles
        self.budget = battles.budget
        self.tolerance = tolerance
        self.candidates = Candidates(field)
        self.common = Search(field, battles, tolerance, placements=[])
        self.best: Trial | None = None
        self.merit = -2.0  # below that of any trial
        self.simplified = True

    def improve(self) -> None:
        all_on_first = (self.field.place,) + (0,) * (self.field.owned - 1)  # each trial moves them to its own stacks
        for selection in self.candidates.starts():
            with self.budget.attempt(0.1 if self.merit > 0 else 0.7):
                self._consider(selection, placements_near(all_on_first, selection.stacks), thorough=False)
        with self.budget.attempt(0.85):
            self._try_whole()
        if self.simplified:
            with self.budget.attempt(0.3):
                self._climb(thorough=False)
        self._climb(thorough=True)

    def _try_whole(self) -> None:
        """Search with every stack, stone and placement, unless that is plainly too much work."""
        field = self.field
        enemies = field.targets | field.stones
        placements = count_placements(field.place, len(field.spare))
        if placements > MAX_PLACEMENTS or enemies.bit_count() > MAX_TARGETS or self.battles.lot > 1:
            return
        if field.owed and field.stones:  # they would all have to be taken
            return
        if len(field.spare) > 1 or field.stones:
            cells = len(self.battles.armies) * placements * max(field.defenders.values())
            tasks = 2 ** (len(field.spare) - 1) * enemies.bit_count() ** 2 / 8  # for each region, roughly
            affordable = int(self.budget.left / tasks / (40 * STEP + KEPT * cells / 4))
            if _regions(field.graph, field.graph.front(field.stacks), enemies, affordable) == affordable:
                return
        search = self._search(every_placement(field.place, field.stacks, field.owned), thorough=True)
        self.best = self._trial(Selection(enemies, field.stacks), search)
        self.merit = self._merit(self.best.selection, self.best.win)
        self.simplified = False

    def _climb(self, thorough: bool) -> None:
        """Make small changes until none pays. Even no change may pay, by a better search or placement."""
        before = None
        while self.best and self.best is not before:
            before = self.best
            selection = before.selection
            kinds: list[Iterable[Selection]] = [self.candidates.fewer(selection)]
            if self.simplified:
                larger = self.candidates.more_stacks(selection), self.candidates.more_stones(selection)
                kinds = [[selection], *kinds, *larger]
            for changes in kinds:
                self._try_changes(before, changes, thorough)

    def _try_changes(self, before: Trial, changes: Iterable[Selection], thorough: bool) -> None:
        """Go on until one pays. A thorough search is dear, so it changes the selection or the placement, not both."""
        give_up = self.budget.spent + PATIENCE * self.budget.total
        for selection in changes:
            if self.best is not before or (self.simplified and self.budget.spent > give_up):
                return
            placements = placements_near(before.placement, selection.stacks)
            is_same = selection == before.selection and before.search.thorough
            with self.budget.attempt(0.6):
                self._consider(selection, placements if is_same or not thorough else placements[:1], thorough)

    def _consider(self, selection: Selection, placements: list[Placement], thorough: bool) -> None:
        """Keep a selection if it pays. The best one's search is used again if it has all these placements."""
        to_beat = self.merit + NOISE * abs(self.merit)
        if self._merit(selection, win=1) <= to_beat:
            return
        search = self.best and self.best.search
        if not search or search.thorough != thorough or not set(placements) <= set(search.placements):
            search = self._search(placements, thorough)
        trial = self._trial(selection, search)
        merit = self._merit(selection, trial.win)
        if merit > to_beat:
            self.best = trial
            self.merit = merit

    def _merit(self, selection: Selection, win: float) -> float:
        """The chance, less a price for each stack: the tolerance, or a tenth of the chance if that is less."""
        stacks = selection.stacks.bit_count()
        if not win:  # it may take several more stacks to have any chance
            return -1 / stacks
        stones = (selection.part & self.field.stones).bit_count()
        size = stacks + MINOR * (stones + bool(self.field.garrison))
        return max(win - self.tolerance * size, win * 0.9**size)

    def _search(self, placements: list[Placement], thorough: bool) -> Search:
        return Search(self.field, self.battles, self.tolerance, placements, thorough, self.common)

    def _trial(self, selection: Selection, search: Search) -> Trial:
        field = self.field
        payers = 0
        if field.owed:
            conquests = [field.names[enemy] for enemy in members(selection.part)]
            payers = field.set_of(linked(self.position, field.garrison, conquests))
        task = search.divider.task(NOBODY, selection.part, selection.stacks, 0, payers)
        placed = np.array(search.placements)[:, list(members(selection.stacks))].sum(axis=1)
        chances = np.where(placed == field.place, search.hand_over(task)[0], -1)  # no army goes to a stack that is out
        column = int(np.argmax(chances >= chances.max() * (1 - NOISE)))
        return Trial(chances[column], selection, task, search, column)


def _is_tangled(field: Field) -> bool:
    """Whether some targets border one another in too many ways to list. If they are also many, that is an error."""
    pieces = field.graph.pieces(field.targets)
    sizes = [
        piece.bit_count()
        for piece in pieces
        if _regions(field.graph, piece & -piece, piece, MAX_REGIONS) == MAX_REGIONS
    ]
    if max(sizes, default=0) > MAX_TANGLED:
        raise Unsearchable(
            f"{max(sizes)} targets that border one another are too many to search: "
            f"take at most {MAX_TANGLED} of them in one plan"
        )
    return bool(sizes)


def _regions(graph: Graph, front: int, within: int, enough: int) -> int:
    """How many different sets of enemies can be taken from a front, counting no further than `enough`."""
    return sum(1 for _ in islice(graph.regions(front, within), enough))
