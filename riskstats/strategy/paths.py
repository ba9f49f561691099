"""Campaigns: battles along a path, leaving armies on each territory taken but the last.

The attackers that reach a territory have a distribution. Its battle stops some of that probability, and passes the
rest on to the next territory.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from ..inputs import checks
from ..outcome import States, as_shown
from ..outputs.progress import watched
from ..outputs.words import BLITZ, html_summary
from ..rules import Rules, as_rules
from ..solver.backward import margin_chances
from ..solver.blitz import check_blitz
from ..solver.forward import endings

if TYPE_CHECKING:
    import pandas as pd

MAX_TERRITORIES = 100
MAX_PATH_DEFENDERS = 10_000
MAX_PATH_ATTACKERS = 20_000
MAX_BLITZ_ARMIES = 2_000
MOST_IN_TITLE = 8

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
        or_more = " or more" if len(each) > MAX_TERRITORIES else ""
        raise ValueError(f"{wanted}, not {len(each)}{or_more}")
    return each


def marching_on(survivors: Any, leave: int = 1) -> Any:
    """The attackers of the next territory, for a number or an array of survivors."""
    return np.maximum(survivors - leave, 0)


class Ending(NamedTuple):
    territories_taken: int
    attackers_left: int
    defenders_left: int
    probability: float


@dataclass(frozen=True)
class Campaign:
    """How an attack along a path ends. `taken` is the chance to take each territory, in path order."""

    attackers: int
    defenders: tuple[int, ...]
    rules: tuple[Rules, ...]
    taken: tuple[float, ...]
    endings: list[Ending] = field(compare=False)  # `table` as tuples, which need no pandas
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

        return pd.DataFrame(self.endings)

    def shown(self, territory: int = -1, *, against: float | None = 0.5) -> str:
        """The chance `taken[territory]` as text for a person. See `Outcome.shown`."""
        length = len(self.taken)
        territory = checks.whole("territory", territory, -length, length - 1) % length
        return shown_taking(self, territory + 1, length, against)

    def title(self) -> str:
        path = ", ".join(map(str, self.defenders[:MOST_IN_TITLE]))
        if len(self.defenders) > MOST_IN_TITLE:
            path += ", ..."
        rules = self.rules[0] if len(set(self.rules)) == 1 else "mixed"
        title = f"{self.attackers:,} along {path}, {rules} rules"
        if max(self.leave, default=1) > 1:
            title += f", leaving {sum(self.leave):,} on the way"
        if self.retreat_at:
            title += f", retreat at {self.retreat_at:,}"
        if self.balanced_blitz:
            title += f", {BLITZ}"
        return title

    def __repr__(self) -> str:
        return f"<Campaign {self.title()}: win {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {
            f"takes territory {place + 1} (held by {garrison:,})": self.shown(place)
            for place, garrison in enumerate(self.defenders)
        }
        return html_summary(self.title(), rows)


def shown_taking(attack: Campaign, fewest: int, most: int, against: float | None = None) -> str:
    """The chance to take from `fewest` to `most` territories, as text for a person."""
    chances = [end.probability for end in attack.endings if fewest <= end.territories_taken <= most]
    can_fail = len(chances) < len(attack.endings)
    smallest = min(end.probability for end in attack.endings)
    return as_shown(fsum(chances), can_fail, smallest, against)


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
    retreat_at = checks.whole("retreat_at", retreat_at, 0)
    blitz = check_blitz(balanced_blitz, retreat_at=retreat_at)
    where = " in a campaign with Balanced Blitz" if blitz else " in a campaign"
    path = check_path(defenders, MAX_BLITZ_ARMIES if blitz else MAX_PATH_DEFENDERS, where)
    attackers, _ = checks.armies(attackers, sum(path), MAX_BLITZ_ARMIES if blitz else MAX_PATH_ATTACKERS, where)
    path_rules = check_path_rules(rules, len(path))
    leave = check_leave(leave, len(path))

    marching = {attackers: 1.0}  # the chance of each number of attackers
    ends = []
    for place, staying in enumerate(watched([*leave, 0], "following the path")):
        if not marching:
            break
        if blitz and path[place]:
            battle = _blitz_endings(marching, path[place], path_rules[place])
        else:
            battle = endings(marching, path[place], path_rules[place], retreat_at)
        marching = defaultdict(float)
        for (a, d), chance in battle.items():
            if a > 0 and d == 0:
                marching[max(a - staying, 0)] += chance
            else:
                ends.append(Ending(place, a, d, chance))
    ends += [Ending(len(path), a, 0, chance) for a, chance in marching.items()]

    total = fsum(end.probability for end in ends)  # 1, but for rounding
    taken = tuple(
        fsum(end.probability for end in ends if end.territories_taken > place) / total for place in range(len(path))
    )
    ends = [Ending(place, a, d, chance / total) for place, a, d, chance in ends]
    ends.sort(key=lambda end: (end.territories_taken, end.attackers_left - end.defenders_left))
    return Campaign(attackers, path, path_rules, taken, ends, leave, retreat_at, blitz)


def _blitz_endings(starts: dict[int, float], defenders: int, rules: Rules) -> States:
    """`endings` under Balanced Blitz, which reshapes the battle of each number of attackers by itself."""
    by_attackers = margin_chances(max(starts), defenders, rules, blitz=True)
    chances = list(starts.values()) @ by_attackers[list(starts)]
    by_margin = enumerate(chances.tolist(), -defenders)
    return {(max(margin, 0), max(-margin, 0)): chance for margin, chance in by_margin if chance}
