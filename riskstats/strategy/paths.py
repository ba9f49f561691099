"""Campaigns: battles along a path, leaving one army on each territory taken but the last."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from .. import _checks
from .._words import html_summary
from ..outcome import as_shown
from ..rules import Rules, as_rules
from ..solver.forward import endings

if TYPE_CHECKING:
    import pandas as pd

MAX_TERRITORIES = 100
MAX_ARMIES = 10_000

PathRules = Rules | str | Sequence[Rules | str]


def check_path(defenders: Any, limit: int, where: str) -> tuple[int, ...]:
    """The defenders of each territory. A lone number is a path of one."""
    items = islice(defenders, MAX_TERRITORIES + 1) if _checks.is_list(defenders) else [defenders]
    path = tuple(_checks.whole("defenders", armies, 0, limit, where) for armies in items)
    if not 1 <= len(path) <= MAX_TERRITORIES:
        raise ValueError(f"defenders must list 1 to {MAX_TERRITORIES} territories, not {_checks.quote(defenders)}")
    _checks.whole("defenders in all", sum(path), 0, limit, where)
    return path


def check_path_rules(rules: Any, territories: int) -> tuple[Rules, ...]:
    """The rules of each territory."""
    if not _checks.is_list(rules):
        return (as_rules(rules),) * territories
    each = tuple(map(as_rules, rules))
    if len(each) != territories:
        raise ValueError(f"rules must be one rule set, or one for each of {territories} territories, not {len(each)}")
    return each


@dataclass(frozen=True, repr=False)
class Campaign:
    """How an attack along a path ends. `taken` is the chance to take each territory, in path order."""

    attackers: int
    defenders: tuple[int, ...]
    rules: tuple[Rules, ...]
    taken: tuple[float, ...]
    endings: list[tuple[int, int, int, float]] = field(compare=False)

    @property
    def win(self) -> float:
        """The chance to take the whole path."""
        return self.taken[-1]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each ending. `defenders_left` are those of the territory at which the attack stops.

        A lone survivor must hold what it took, so it counts as no attackers left before the next territory.
        """
        import pandas as pd

        columns = ["territories_taken", "attackers_left", "defenders_left", "probability"]
        return pd.DataFrame(self.endings, columns=columns)

    def shown(self, territory: int = -1, *, against: float | None = 0.5) -> str:
        """The chance `taken[territory]` as text for a person. See `Outcome.shown`."""
        territory = _checks.whole("territory", territory, -len(self.taken), len(self.taken) - 1) % len(self.taken)
        stopped = self.endings[0][0] <= territory
        return as_shown(self.taken[territory], stopped, min(p for *_, p in self.endings), against)

    def title(self) -> str:
        path = ", ".join(map(str, self.defenders[:8])) + (", ..." if len(self.defenders) > 8 else "")
        return f"{self.attackers:,} along {path}, {self.rules[0] if len(set(self.rules)) == 1 else 'mixed'} rules"

    def __repr__(self) -> str:
        return f"<Campaign {self.title()}: win {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {f"takes territory {i + 1} (held by {d:,})": self.shown(i) for i, d in enumerate(self.defenders)}
        return html_summary(self.title(), rows)


def campaign(attackers: int, defenders: Sequence[int], *, rules: PathRules = "classic") -> Campaign:
    """Attack the territories of a path in turn. `rules` may be a list, with a rule set for each territory.

    >>> round(campaign(10, [2, 3, 10]).win, 4)
    0.1296
    """
    path = check_path(defenders, MAX_ARMIES, " in a campaign")
    attackers, _ = _checks.armies(attackers, sum(path), MAX_ARMIES, " in a campaign")
    each = check_path_rules(rules, len(path))
    marching: dict[int, float] = {attackers: 1.0}
    ends: list[tuple[int, int, int, float]] = []
    for taken, (garrison, local) in enumerate(zip(path, each)):
        after = endings(marching, garrison, local) if marching else {}
        marching = defaultdict(float)
        for (a, d), p in after.items():
            if a == 0:
                ends.append((taken, 0, d, p))
            elif taken + 1 == len(path):
                ends.append((taken + 1, a, 0, p))
            else:
                marching[a - 1] += p
    total = math.fsum(p for *_, p in ends)
    chances = tuple(math.fsum(p for n, _, _, p in ends if n > i) / total for i in range(len(path)))
    ends.sort(key=lambda end: (end[0], end[1] - end[2]))
    return Campaign(attackers, path, each, chances, [(n, a, d, p / total) for n, a, d, p in ends])
