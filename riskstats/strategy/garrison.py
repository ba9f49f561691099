"""The best way to spread defenders along a path.

A territory is a matrix: from the attackers that arrive, to the chance of each number that goes on. So

    P(the attacker takes all) = (start · T1 · T2) · (T3 · T4 · won)

Each way to fill the front half of the path gives a row vector, and each way to fill the back half a column vector.
One matrix product then scores a whole block of splits. Nothing is skipped: the optimum is the true one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import comb

import numpy as np

from ..inputs import checks
from ..outputs.progress import watched
from ..outputs.words import html_summary
from ..rules import Rules
from ..solver.backward import Floats, Ints, Sweep
from .paths import Campaign, PathRules, campaign, check_path_rules, marching_on

MAX_GARRISON_ARMIES = 200
MAX_GARRISON_TERRITORIES = 20
MAX_SPLITS = 100_000_000
MOST_KEPT = 1_000_000  # numbers in a block; more are made again when they are needed, and not held in memory

Block = tuple[Floats, Ints]  # a row for each of several splits: its vector, and its spare armies by territory


@dataclass(frozen=True)
class Garrison:
    """The best defense of a path."""

    _attack: Campaign

    @property
    def armies(self) -> tuple[int, ...]:
        """The defenders of each territory, in path order."""
        return self._attack.defenders

    @property
    def win(self) -> float:
        """The attacker's chance to take the whole path."""
        return self._attack.win

    def shown(self, *, against: float | None = 0.5) -> str:
        """`win` as text for a person. See `Outcome.shown`."""
        return self._attack.shown(against=against)

    def __repr__(self) -> str:
        return f"<Garrison {self.armies}: the attacker wins {self.shown()}>"

    def _repr_html_(self) -> str:
        rows = {"best garrison": ", ".join(map(str, self.armies)), "the attacker takes all": self.shown()}
        return html_summary(self._attack.title(), rows)


def best_garrison(armies: int, *, territories: int, attackers: int, rules: PathRules = "classic") -> Garrison:
    """Spread armies, at least one to a territory, so that the attacker is least likely to take them all.

    >>> best_garrison(20, territories=4, attackers=20).armies
    (2, 2, 2, 14)
    """
    territories = checks.whole("territories", territories, 1, MAX_GARRISON_TERRITORIES)
    armies = checks.whole("armies", armies, territories, MAX_GARRISON_ARMIES, " (at least one for each territory)")
    attackers = checks.whole("attackers", attackers, 0, MAX_GARRISON_ARMIES, " in best_garrison")
    path_rules = check_path_rules(rules, territories)
    splits = comb(armies - 1, territories - 1)
    if splits > MAX_SPLITS:
        raise ValueError(
            f"{armies} armies on {territories} territories can be split in {splits:,} ways; the limit is {MAX_SPLITS:,}"
        )

    spare = armies - territories  # beyond the one that each territory must have
    exactly = np.eye(attackers + 1)  # row n is the distribution "n attackers for sure"
    leaving_one = exactly[marching_on(np.arange(attackers + 1))]
    *on_the_way, last = path_rules
    passing = {local: _survivors(attackers, spare, local) @ leaving_one for local in set(on_the_way)}
    matrices = [passing[local] for local in on_the_way]
    matrices.append(_survivors(attackers, spare, last))

    start = exactly[attackers]
    won = 1 - exactly[0]  # with any attackers left
    attack = campaign(attackers, _best_split(start, matrices, won, spare), rules=path_rules)
    if attack.win > 0.999:  # splits now differ in digits that only win - 1, or minus the chance to hold, keeps
        attack = campaign(attackers, _best_split(start, matrices, won - 1, spare), rules=path_rules)
    return Garrison(attack)


def _survivors(attackers: int, spare: int, rules: Rules) -> Floats:
    """The chance of each number of survivors, as [spare defenders, attackers, attackers left]."""
    exactly = np.eye(attackers + 1)
    table = Sweep(attackers, spare + 1, rules, won=exactly, lost=exactly[0]).average()
    return np.ascontiguousarray(table[:, 1:].swapaxes(0, 1))


@dataclass
class _Half:
    """Half of a path: the vector at its outer end, and its territories' matrices from the path's middle outward."""

    end: Floats
    matrices: list[Floats]
    kept: dict[tuple[int, int], Block] = field(default_factory=dict)

    def blocks(self, territories: int, spare: int) -> Iterable[Block]:
        """Every way to place these spare armies on so many of the outermost territories."""
        if territories == 0:
            return [] if spare else [(self.end[None], np.zeros((1, 0), int))]
        ways = comb(spare + territories - 1, spare)
        if ways * len(self.end) > MOST_KEPT:
            return self._made(territories, spare)
        if (territories, spare) not in self.kept:
            vectors, splits = zip(*self._made(territories, spare))
            self.kept[territories, spare] = np.vstack(vectors), np.vstack(splits)
        return [self.kept[territories, spare]]

    def _made(self, territories: int, spare: int) -> Iterator[Block]:
        """Put each number of armies on the innermost of these territories, and the rest on the others."""
        for here in range(spare + 1):
            matrix = self.matrices[-territories][here]
            for vectors, splits in self.blocks(territories - 1, spare - here):
                yield vectors @ matrix, np.insert(splits, 0, here, axis=1)


def _best_split(start: Floats, matrices: list[Floats], payoff: Floats, spare: int) -> list[int]:
    """The garrisons with the least expected payoff. Among equals it is the first in a fixed order."""
    middle = len(matrices) // 2
    front = _Half(start, matrices[:middle][::-1])
    back = _Half(payoff, [matrix.swapaxes(1, 2) for matrix in matrices[middle:]])
    candidates = []
    for in_front in watched(range(spare + 1), "trying garrisons"):
        for rows, front_splits in front.blocks(middle, in_front):
            for columns, back_splits in back.blocks(len(back.matrices), spare - in_front):
                values = rows @ columns.T
                row, column = np.unravel_index(_first_least(values), values.shape)
                order = in_front, front_splits[row].tolist(), back_splits[column].tolist()
                candidates.append((order, values[row, column]))
    orders, values = zip(*sorted(candidates))
    _, front_split, back_split = orders[_first_least(np.array(values))]
    return [1 + extra for extra in front_split[::-1] + back_split]


def _first_least(values: Floats) -> np.intp:
    """As `argmin`, but rounding error, which differs between machines, does not decide between equal values."""
    least = values.min()
    return np.argmax(values <= least + 1e-13 * abs(least))
