"""A plan as a player follows it: the search's choices, read off for the armies that the dice leave."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..inputs.checks import whole
from ..outcome import as_shown
from ..outputs.words import BLITZ, count, listed, percent
from ..rules import Rules
from .board import Board
from .search import Search, Task, best, members

if TYPE_CHECKING:
    import pandas as pd


class Step(NamedTuple):
    """An attack, and how it is expected to end. `left` counts the source's armies before any move in."""

    source: str
    target: str
    armies: int
    defenders: int
    left: int
    defenders_left: int
    move_in: int
    order: str


@dataclass(frozen=True, repr=False, eq=False)
class Plan:
    """What to do in a position, whatever the dice. Get one from `best_plan`. Armies are as on the board.

    `mine` includes the armies of `placement`. `take` and `through` have the defenders of what is not yet taken.
    """

    board: Board
    mine: dict[str, int]
    take: dict[str, int]
    through: dict[str, int]
    placement: dict[str, int]
    rules: dict[str, Rules]
    balanced_blitz: bool
    simplified: bool  # the position was too large for the full search
    _search: Search
    _names: list[str]
    _column: int
    _tasks: tuple[Task, ...]  # none once the plan has succeeded or failed
    _siege: int | None = None  # where an attack has just failed, if a reserve takes over

    @cached_property
    def win(self) -> float:
        """The chance to take every target by following this plan."""
        if not self._tasks:
            return float(
                not self.take and all(n >= self._search.keep[self._names.index(t)] for t, n in self.mine.items())
            )
        return min(float(self._next[1].sum() * self._later()), 1.0)

    @property
    def by_armies(self) -> "pd.Series[float]":
        """The chance with each number of armies, up to its own, in the territory that attacks first."""
        import pandas as pd

        task, search = self._first(), self._search
        value = search.value(task) if self._siege is None else self._attack(self._siege)
        wins = np.minimum(self._at(value)[: self._spare(task) + 1] * self._later(), 1)
        return pd.Series(wins, pd.Index(np.arange(len(wins)) + search.keep[task.source], name="armies"), name="win")

    def move_in(self, left: int) -> int:
        """How many to move in if the first of `steps` succeeds with `left` armies in the attacking territory."""
        return self.after(left).mine[self._names[self._next[0]]]

    def after(self, left: int, defenders_left: int = 0) -> "Plan":
        """The plan from there on, once the first of `steps` has been fought to the end and any armies moved in."""
        search, task, later, u = self._search, self._first(), self._tasks[1:], self._next[0]
        source, target, keep = self._names[task.source], self._names[u], search.keep[task.source]
        d = whole("defenders_left", defenders_left, 0, self._defenders(u))
        bounds = (keep, keep, " after a failed attack") if d else (keep + 1, self.mine[source], " after a conquest")
        left = whole("left", left, *bounds)
        take, through = (
            {name: d if name == target else n for name, n in enemies.items() if d or name != target}
            for enemies in (self.take, self.through)
        )
        plan = replace(self, take=take, through=through, placement={}, _siege=None)
        if d:
            reliefs = sorted(search.reliefs(task, u), key=lambda relief: -search.relief(relief, u)[-d, self._column])
            tasks = (reliefs[0], *later) if reliefs else ()
            return replace(plan, mine=self.mine | {source: left}, _tasks=tasks, _siege=u)
        started = self._divide(left - keep)
        moved = self._moved(started, left - keep) if started else left - keep
        tasks = tuple(each for each in (*started, *later) if each.part & search.goals) if started else ()
        return replace(plan, mine=self.mine | {source: left - moved, target: moved}, _tasks=tasks)

    @cached_property
    def steps(self) -> "pd.DataFrame":
        """The attacks in order, if each ends as in the median turn in which the plan succeeds."""
        import pandas as pd

        return pd.DataFrame(self.orders, columns=Step._fields)

    @cached_property
    def orders(self) -> list[Step]:
        """The rows of `steps`, as named tuples."""
        plan, steps = self, []
        while plan._tasks and plan.win:
            task, u = plan._tasks[0], plan._next[0]
            source, target = self._names[task.source], self._names[u]
            armies, defenders = plan.mine[source], plan._defenders(u)
            left, held = plan._ending(0.5)
            order = f"{source} ({armies}) attacks {target} ({defenders}). " + " ".join(plan._advice(left, held))
            plan = plan.after(left, held)
            steps.append(Step(source, target, armies, defenders, left, held, plan.mine.get(target, 0), order))
        return steps

    def shown(self) -> str:
        """The chance for a person: 100% or 0% only if certain."""
        smallest, plan = 1.0, self
        for u, defenders in self._search.enemies.items():
            chances = self._search.endings(u, defenders)
            smallest *= chances[chances > 0].min(initial=1)
        while plan._tasks and plan.win > 0.999:  # a plan is certain if it survives the worst dice
            plan = plan.after(*plan._ending(None))
        return as_shown(self.win, bool(plan._tasks) or not plan.win, smallest)

    def _first(self) -> Task:
        if not self._tasks or not self.win:
            raise ValueError("this plan has no attack left to make")
        return self._tasks[0]

    def _later(self) -> float:
        return math.prod(self._at(self._search.value(task))[self._spare(task)] for task in self._tasks[1:])

    def _defenders(self, u: int) -> int:
        return (self.take | self.through)[self._names[u]]

    def _attack(self, u: int) -> np.ndarray:
        return self._search.attack(self._tasks[0], u, self._defenders(u))

    def _spare(self, task: Task) -> int:
        return self.mine[self._names[task.source]] - self._search.keep[task.source]

    def _at(self, value: np.ndarray) -> np.ndarray:
        return value[..., self._column % value.shape[-1]]

    @cached_property
    def _next(self) -> tuple[int, np.ndarray, np.ndarray]:
        """The next target, each ending's share in the task's success, and each ending's chance."""
        search, task = self._search, self._tasks[0]
        targets = search.targets(task) if self._siege is None else [self._siege]
        u = targets[best([self._at(self._attack(u)) for u in targets], self._spare(task))]
        chances = search.endings(u, self._defenders(u))[self._spare(task)]
        outcomes = self._at(search.outcomes(task, u, self._defenders(u)))
        return u, chances * np.pad(outcomes, (len(chances) - len(outcomes), 0)), chances

    def _ending(self, quantile: float | None) -> tuple[int, int]:
        """The armies left on each side by the next attack: at a quantile of the plan's successes, or else at worst."""
        u, shares, chances = self._next
        reached = chances > 0 if quantile is None else np.cumsum(shares) / shares.sum() >= quantile
        margin = int(reached.argmax()) - self._defenders(u)
        return self._search.keep[self._tasks[0].source] + max(margin, 0), max(-margin, 0)

    def _divide(self, survivors: int) -> tuple[Task, ...]:
        """The tasks after the next conquest: the new territory's, the old one's, and any for the reserves."""
        search, task, u = self._search, self._tasks[0], self._next[0]
        task = task._replace(part=task.part ^ 1 << u)
        others: tuple[Task, ...] = ()
        while True:
            choices = list(search.conquests(task, u))
            choice = choices[best([self._at(each.value) for each in choices], survivors)]
            if not self._at(choice.value)[survivors]:
                return ()
            if not choice.reserves:
                return (*choice.tasks, *others)
            task, others = choice.tasks[0], search.deal(choice.reserves, choice.part, self._column)

    def _moved(self, tasks: tuple[Task, ...], survivors: int) -> int:
        moved, values = self._search.divisions(*tasks[:2])
        value = self._at(values)[survivors]
        equals = np.broadcast_to(moved, values.shape[:2])[survivors, value >= value.max() * (1 - 1e-12)]
        return int(equals[len(equals) // 2])

    def _advice(self, left: int, held: int) -> Iterator[str]:
        """What to do once the next attack has ended."""
        task, u = self._tasks[0], self._next[0]
        keep = self._search.keep[task.source]
        if held:
            fails = np.cumsum(self._next[2][: self._defenders(u)])  # from the most defenders left down
            usual = self._defenders(u) - int((fails >= fails[-1] / 2).argmax())
            yield f"Expect it to fail ({percent(fails[-1], 0)}), leaving about {count(usual, 'defender')}."
            yield f"In a typical success of the plan it leaves {held}."
            return
        tasks = self._divide(left - keep)
        if not tasks[1].part:
            yield f"Move in all but {keep}."
        elif not tasks[0].part:
            yield f"Move in only {max(self.rules[self._names[u]].attacker.dice, self._search.keep[u])}."
        else:
            likely = dict.fromkeys(n for n, d in map(self._ending, (0.05, 0.25, 0.5, 0.75, 0.95)) if not d)
            yield "Move in " + listed((f"{self._moved(tasks, n - keep)} of {n} left" for n in likely), "or") + "."
        if reserves := [self._names[w] for w in members(task.reserves & self._search.borders[u])]:
            yield f"If it fails, go on from {listed(reserves, 'or')}."

    def title(self) -> str:
        """The chance, the rules and how armies are counted."""
        rules = set(map(str, self.rules.values()))
        blitz = f", {BLITZ}" if self.balanced_blitz else ""
        kind = f"{rules.pop() if len(rules) == 1 else 'mixed'} rules{blitz}"
        kind += "; a simplified search, so a better plan may exist" * self.simplified
        return f"{self.shown()} to take {count(len(self.take), 'territory')} ({kind}; armies as on the board)"

    def __repr__(self) -> str:
        return f"<Plan: {self.title()}>"

    def _repr_html_(self) -> str:
        orders = [f"Place {n} in {name}." for name, n in self.placement.items()] + [s.order for s in self.orders]
        return f"<p>{escape(self.title())}</p><ol>{''.join(f'<li>{escape(each)}</li>' for each in orders)}</ol>"
