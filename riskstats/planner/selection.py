"""Which stacks and stepping stones take part in a plan.

The search can afford only a few of a whole board's, so it is asked about one *selection* at a time.

1. Search a few simple selections, and then the whole position if that is affordable.
2. If it is not, try small changes with a quick search, and keep each that pays. Then do so again with a thorough one.
3. Drop each stack or stone that does not earn its price.

A change that the budget cannot cover does not pay, so the best so far is always an answer.
"""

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


def price(tolerance: float, win: float) -> float:
    """What a stack must add to a chance to be worth its armies."""
    return min(tolerance, win / 10)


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
    chosen = selectors[0]
    if len(selectors) > 1:
        for selector in selectors:
            with budget.attempt(0.7 / len(selectors)):
                selector.improve()
            if selector.win - chosen.win > MINOR * price(tolerance, chosen.win) + NOISE * chosen.win:
                chosen = selector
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
        self.budget = battles.budget
        self.candidates = Candidates(field)
        self.common = Search(field, battles, tolerance, placements=[])
        self.best: Trial | None = None
        self.simplified = True

    @property
    def win(self) -> float:
        return self.best.win if self.best else 0

    def improve(self) -> None:
        all_on_first = (self.field.place,) + (0,) * (self.field.owned - 1)  # each trial moves them to its own stacks
        for selection in self.candidates.starts():
            with self.budget.attempt(0.1 if self.win else 0.7):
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
        battles = self.common.battles
        enemies = field.targets | field.stones
        placements = count_placements(field.place, len(field.spare))
        if placements > MAX_PLACEMENTS or enemies.bit_count() > MAX_TARGETS or battles.lot > 1:
            return
        if field.owed and field.stones:  # they would all have to be taken
            return
        if len(field.spare) > 1 or field.stones:
            cells = len(battles.armies) * placements * max(field.defenders.values())
            tasks = 2 ** (len(field.spare) - 1) * enemies.bit_count() ** 2 / 8  # for each region, roughly
            affordable = int(self.budget.left / tasks / (40 * STEP + KEPT * cells / 4))
            if _regions(field.graph, field.graph.front(field.stacks), enemies, affordable) == affordable:
                return
        search = self._search(every_placement(field.place, field.stacks, field.owned), thorough=True)
        self.best = self._trial(Selection(enemies, field.stacks), search)
        self.simplified = False

    def _climb(self, thorough: bool) -> None:
        """Make small changes until none pays. A thorough search is dear, so it varies the placement apart."""
        propose = self.candidates
        kinds = [propose.fewer]
        if self.simplified:
            kinds = [propose.same, propose.more_stacks, propose.fewer, propose.more_stones]
        tried = set()
        before = None
        while self.best and self.best is not before:
            before = self.best
            for kind in kinds:
                last_gain = self.budget.spent
                for change in kind(self.best.selection):
                    best = self.best
                    selection = propose.changed(best.selection, change)
                    if not selection or (selection, best.placement) in tried:
                        continue
                    tried.add((selection, best.placement))
                    placements = placements_near(best.placement, selection.stacks)
                    if thorough and self.simplified:
                        with self.budget.attempt(0.7):
                            self._consider(selection, placements[:1], thorough)
                    if not (thorough and self.simplified) or (
                        selection == best.selection and self.best.search.thorough
                    ):
                        with self.budget.attempt(0.5):
                            self._consider(selection, placements, thorough)
                    if self.best is not best:
                        last_gain = self.budget.spent
                    elif self.budget.spent - last_gain > PATIENCE * self.budget.total and self.simplified:
                        break

    def _consider(self, selection: Selection, placements: list[Placement], thorough: bool) -> None:
        """Keep a selection if it pays. The best one's search is used again if it has all these placements."""
        if not self._pays(selection, win=1):
            return
        search = self.best and self.best.search
        if not search or search.thorough != thorough or not set(placements) <= set(search.placements):
            search = self._search(placements, thorough)
        trial = self._trial(selection, search)
        if self._pays(selection, trial.win):
            self.best = trial

    def _pays(self, selection: Selection, win: float) -> bool:
        """Whether a chance beats the best, at a price for each stack or stone. With fewer, it may be a bit worse."""
        if not self.best:
            return True
        stacks = selection.stacks.bit_count() - self.best.selection.stacks.bit_count()
        stones = selection.part.bit_count() - self.best.selection.part.bit_count()
        if not win and not self.win:  # it may take several more stacks to have any chance
            return self.simplified and stacks > 0
        cost = price(self.common.tolerance, max(win, self.win)) * (stacks + MINOR * stones)
        return win - self.win > cost + NOISE * self.win

    def _search(self, placements: list[Placement], thorough: bool) -> Search:
        common = self.common
        return Search(self.field, common.battles, common.tolerance, placements, thorough, common)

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
