"""The work that one call of `best_plan` may do. It is counted, not timed, so that every machine gives the same plan."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..outputs.progress import watched

MAX_WORK = 13_000_000_000  # in cells of arrays
STEP = 3_000  # the work of a step of Python
KEPT = 150  # the work of a cell that stays in memory, so that the budget bounds the memory too


class OverBudget(Exception):
    """A search needs more work than it is allowed."""


class Budget:
    """Counts work, shows progress, and stops a search at the `limit`. A quick look gets an `effort` below 1."""

    def __init__(self, effort: float) -> None:
        self.spent = 0
        self.limit = self.total = effort * MAX_WORK
        self._hundredths = watched(range(100), "planning, which may end early")
        self._shown = 0

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def spend(self, work: int) -> None:
        if self.spent + work > self.limit:
            raise OverBudget
        self.spent += work
        while self._shown < self.spent:
            next(self._hundredths, None)
            self._shown += MAX_WORK // 100

    @contextmanager
    def attempt(self, share: float) -> Iterator[None]:
        """A block that is abandoned if it needs more than this share of the work that is left."""
        outer = self.limit
        self.limit = self.spent + share * self.left
        with suppress(OverBudget):
            yield
        self.limit = outer

    def close(self) -> None:
        """Once a plan is chosen, reading it has no limit and shows no progress."""
        self.limit = float("inf")
        self._hundredths = iter(())
