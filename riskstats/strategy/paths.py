"""Campaigns: battles along a path, leaving armies on each territory taken but the last."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ..inputs import checks
from ..outcome import as_shown
from ..outputs.progress import watched
from ..outputs.words import BLITZ, html_summary
from ..rules import Rules, as_rules
from ..solver.backward import margin_chances
from ..solver.blitz import check_blitz
from ..solver.forward import endings

if TYPE_CHECKING:
    import pandas as pd

MAX_TERRITORIES = 100
MAX_ARMIES = 10_000
MAX_ATTACKERS = 20_000
MAX_BLITZ_ARMIES = 2_000

PathRules = Rules | str | Sequence[Rules | str]
T = TypeVar("T")


def check_path(defenders: Any, limit: int, where: str) -> tuple[int, ...]:
    """The defenders of each territory. A lone number is a path of one."""
    items = islice(defenders, MAX_TERRITORIES + 1) if checks.is_list(defenders) else [defenders]
    path = tuple(checks.whole("defenders", armies, 0, limit, where) for armies in items)
    if not 1 <= len(path) <= MAX_TERRITORIES:
        raise ValueError(f"defenders must list 1 to {MAX_TERRITORIES} territories, not {checks.quote(defenders)}")
    checks.whole("defenders in all", sum(path), 0, limit, where)
    return path


def check_path_rules(rules: Any, territories: int) -> tuple[Rules, ...]:
    """The rules of each territory."""
    wanted = f"rules must be one rule set, or one for each of {territories} territories"
    return _one_each(rules, as_rules, territories, wanted)


def check_leave(leave: Any, territories: int) -> tuple[int, ...]:
    """The armies that stay in each territory that is passed through, which is all but the last."""
    wanted = f"leave must be one number, or one for each territory but the last ({territories - 1})"
    return _one_each(leave, lambda n: checks.whole("leave", n, 1, checks.MAX_ARMIES), territories - 1, wanted)


def _one_each(value: Any, check: Callable[[Any], T], places: int, wanted: str) -> tuple[T, ...]:
    """A checked value for each place, from a list of them or from one for all."""
    if not checks.is_list(value):
        return (check(value),) * places
    each = tuple(map(check, islice(value, MAX_TERRITORIES + 1)))
    if len(each) != places:
        raise ValueError(f"{wanted}, not {len(each)}{' or more' * (len(each) > MAX_TERRITORIES)}")
    return each


def marching_on(survivors: Any, leave: int = 1) -> Any:
    """The attackers of the next territory, for a number or an array of survivors. Too few to leave all stay."""
    return (survivors - leave) * (survivors > leave)


@dataclass(frozen=True, repr=False)
class Campaign:
    """How an attack along a path ends. `taken` is the chance to take each territory, in path order."""

    attackers: int
    defenders: tuple[int, ...]
    rules: tuple[Rules, ...]
    taken: tuple[float, ...]
    endings: list[tuple[int, int, int, float]] = field(compare=False)  # `table` as tuples, which need no pandas
    leave: tuple[int, ...]
    retreat_at: int
    balanced_blitz: bool

    @property
    def win(self) -> float:
        """The chance to take the whole path."""
        return self.taken[-1]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each ending. `defenders_left` are those of the territory at which the attack stops.

        Armies that stay in a territory passed through are not among the attackers left.
        """
        import pandas as pd

        columns = ["territories_taken", "attackers_left", "defenders_left", "probability"]
        return pd.DataFrame(self.endings, columns=columns)

    def shown(self, territory: int = -1, *, against: float | None = 0.5) -> str:
        """The chance `taken[territory]` as text for a person. See `Outcome.shown`."""
        territory = checks.whole("territory", territory, -len(self.taken), len(self.taken) - 1) % len(self.taken)
        stopped = self.endings[0][0] <= territory
        return as_shown(self.taken[territory], stopped, min(p for *_, p in self.endings), against)

    def title(self) -> str:
        path = ", ".join(map(str, self.defenders[:8])) + (", ..." if len(self.defenders) > 8 else "")
        parts = [f"{self.attackers:,} along {path}", f"{self.rules[0] if len(set(self.rules)) == 1 else 'mixed'} rules"]
        parts += [f"leaving {sum(self.leave):,} on the way"] * (max(self.leave, default=1) > 1)
        parts += [f"retreat at {self.retreat_at:,}"] * (self.retreat_at > 0) + [BLITZ] * self.balanced_blitz
        return ", ".join(parts)

    def __repr__(self) -> str:
        return f"<Campaign {self.title()}: win {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {f"takes territory {i + 1} (held by {d:,})": self.shown(i) for i, d in enumerate(self.defenders)}
        return html_summary(self.title(), rows)


def campaign(
    attackers: int,
    defenders: Sequence[int],
    *,
    rules: PathRules = "classic",
    leave: int | Sequence[int] = 1,
    retreat_at: int = 0,
    balanced_blitz: bool = False,
) -> Campaign:
    """Attack the territories of a path in turn. `rules` may be a list, with a rule set for each territory.

    `leave` is the armies that stay in each territory but the last: one number, or a list. `retreat_at` and
    `balanced_blitz` (the version of 2021) are as in `battle`, and hold for every battle.

    >>> round(campaign(10, [2, 3, 10]).win, 4)
    0.1296
    """
    retreat_at = checks.whole("retreat_at", retreat_at, 0, None)
    blitz = check_blitz(balanced_blitz, retreat_at=retreat_at)
    where = " in a campaign" + " with Balanced Blitz" * blitz
    path = check_path(defenders, MAX_BLITZ_ARMIES if blitz else MAX_ARMIES, where)
    attackers, _ = checks.armies(attackers, sum(path), MAX_BLITZ_ARMIES if blitz else MAX_ATTACKERS, where)
    each, leave = check_path_rules(rules, len(path)), check_leave(leave, len(path))
    marching: dict[int, float] = {attackers: 1.0}
    ends: list[tuple[int, int, int, float]] = []
    for taken in watched(range(len(path)), "following the path"):
        if not marching:
            break
        battles = marching, path[taken], each[taken]
        after = _blitzed(*battles) if blitz and path[taken] else endings(*battles, retreat_at)
        marching = defaultdict(float)
        for (a, d), p in after.items():
            if a == 0 or d > 0:
                ends.append((taken, a, d, p))
            elif taken + 1 == len(path):
                ends.append((taken + 1, a, 0, p))
            else:
                marching[marching_on(a, leave[taken])] += p
    total = math.fsum(p for *_, p in ends)
    chances = tuple(math.fsum(p for n, _, _, p in ends if n > i) / total for i in range(len(path)))
    ends.sort(key=lambda end: (end[0], end[1] - end[2]))
    table = [(n, a, d, p / total) for n, a, d, p in ends]
    return Campaign(attackers, path, each, chances, table, leave, retreat_at, blitz)


def _blitzed(starts: dict[int, float], defenders: int, rules: Rules) -> dict[tuple[int, int], float]:
    """`endings` under Balanced Blitz, which reshapes the battle of each number of attackers by itself."""
    chances = list(starts.values()) @ margin_chances(max(starts), defenders, rules, blitz=True)[list(starts)]
    return {(max(margin, 0), max(-margin, 0)): p for margin, p in enumerate(chances.tolist(), -defenders) if p}
