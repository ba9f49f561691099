"""`best_plan`, and the `Plan` that it returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from ..inputs.checks import flag, quote, real, whole
from ..outcome import as_shown
from ..outputs.words import percent
from ..rules import Rules, as_rules
from .board import BoardLike, as_board
from .orders import COLUMNS, Step, notes, numbered, placing, title, typical_steps
from .policy import Attack, Policy
from .position import MAX_STACK, Field, Position, read_position
from .selection import Selector

if TYPE_CHECKING:
    import pandas as pd

TOLERANCE = 0.001
TYPICAL = """Move in no fewer than a full hand of dice, or all that you can.
Later armies suppose median luck in each battle of a turn that succeeds.
If the dice stray far, plan again: --follow does so after each battle."""


def best_plan(
    mine: Mapping[str, int],
    take: Mapping[str, int],
    *,
    place: int = 0,
    through: Mapping[str, int] | None = None,
    leave: Mapping[str, int] | None = None,
    rules: Rules | str | Mapping[str, Rules | str] = "classic",
    board: BoardLike = "classic",
    balanced_blitz: bool = False,
    tolerance: float = TOLERANCE,
    _effort: float = 1,  # the share of the budget, for a game's overview
) -> "Plan":
    """The likeliest plan that the search finds to take all of `take` in one turn. Armies are as on the board.

    Its `win` is exact for that plan, and so only a lower bound on the game. A player who chooses anew after each battle
    can do better, above all with several stacks, and even if the plan is not `simplified`.

    `place` new armies are put on `mine` first. A territory of `through` is taken only if that helps, so these two may
    cover the whole board. A stack or a stepping stone joins the plan only if it adds `tolerance` to the chance, or a
    hundredth of the chance if that is less. `leave` has the armies to hold at the end, 1 by default. `rules` may go by
    the territory attacked. `balanced_blitz` settles each battle as RISK: Global Domination did in 2021; that game has
    changed since.

    >>> best_plan({"Brazil": 15}, {"Argentina": 3, "North Africa": 4, "Egypt": 2}).shown()
    '69.9%'
    """
    blitz = flag("balanced_blitz", balanced_blitz)
    place = whole("place", place, 0, MAX_STACK)
    if not 0 <= real("tolerance", tolerance) < 1:
        raise ValueError(f"tolerance must be 0 or more and below 1, such as 0.001, not {quote(tolerance)}")
    given = {
        "mine": mine,
        "take": take,
        "through": {} if through is None else through,
        "leave": {} if leave is None else leave,
        "rules": rules if isinstance(rules, Mapping) else {},
    }
    usual_rules = Rules() if isinstance(rules, Mapping) else as_rules(rules)
    position = read_position(as_board(board), given, usual_rules, blitz)
    return plan_for(position, place, float(tolerance), _effort)


def plan_for(position: Position, place: int, tolerance: float, effort: float = 1) -> "Plan":
    field = Field(position, place)
    selector = Selector(field, tolerance, effort)
    best = selector.choose()
    policy = Policy(best.search, best.column)
    attacks = [attack for group in best.groups for attack in policy.opening(group)] if best.win else []

    garrisons = position.shortfall()
    chosen = dict(zip(position.mine, best.placement))
    placed = {name: garrisons.get(name, 0) + chosen[name] for name in chosen}
    mine = {name: armies + placed[name] for name, armies in position.mine.items()}
    return Plan(
        **vars(replace(position, mine=mine)),
        placement={name: armies for name, armies in placed.items() if armies},
        tolerance=tolerance,
        simplified=selector.simplified,
        _policy=policy,
        _attacks=tuple(attacks),
        _smallest=best.search.battles.smallest_chance(best.team.part),
    )


@dataclass(frozen=True, eq=False)
class Plan(Position):
    """What to do in a position, whatever the dice. Get one from `best_plan`. Armies are as on the board.

    `mine` includes the armies of `placement`. `take` and `through` have the defenders of what is not yet taken.
    """

    placement: dict[str, int]
    tolerance: float
    simplified: bool  # the whole position was not searched
    _policy: Policy
    _attacks: tuple[Attack, ...]  # the next one of each task; none once the plan has succeeded or failed
    _smallest: float  # no way that the dice can fall is less likely

    @cached_property
    def win(self) -> float:
        """The chance to take every target by following this plan. The best play has at least this chance."""
        if self._attacks:
            return self._policy.win(self._attacks)
        return float(not self.take and not self.shortfall())

    @cached_property
    def armies_left(self) -> float | None:
        """The mean of all the player's armies at the end if the plan succeeds, or None if it cannot."""
        if not self.win:
            return None
        return sum(self.mine.values()) - self._policy.losses(self._attacks)

    @cached_property
    def orders(self) -> list[Step]:
        """The rows of `steps`, as named tuples."""
        return list(typical_steps(self._policy, self._attacks)) if self.win else []

    @cached_property
    def steps(self) -> "pd.DataFrame":
        """The attacks in order, if each ends at its own median among the turns that succeed from there."""
        import pandas as pd

        return pd.DataFrame([step.row() for step in self.orders], columns=COLUMNS)

    @property
    def by_armies(self) -> "pd.Series[float]":
        """The chance with each number of armies, up to its own, in the territory that attacks first."""
        import pandas as pd

        first = self._first()
        wins = self._policy.by_armies(first) * self._policy.win(self._attacks[1:])
        keep = self._policy.field.keep[first.task.source]
        armies = pd.Index(keep + np.arange(len(wins)), name="armies")
        return pd.Series(wins.clip(max=1), armies, name="win")

    def move_in(self, left: int) -> int:
        """How many to move in if the first of `steps` succeeds with `left` armies in the attacking territory."""
        return self.after(left).mine[self._policy.field.names[self._first().target]]

    def after(self, left: int, defenders_left: int = 0) -> "Plan":
        """The plan from there on, once the first of `steps` has been fought to the end and any armies moved in."""
        attack = self._first()
        field = self._policy.field
        source = field.names[attack.task.source]
        keep = field.keep[attack.task.source]
        defenders_left = whole("defenders_left", defenders_left, 0, attack.defenders)
        if defenders_left:
            left = whole("left", left, keep, keep, " after a failed attack")
        else:
            left = whole("left", left, keep + 1, self.mine[source], " after a conquest")
        sequel = self._policy.sequel(attack, left - keep - defenders_left)
        attacks = () if sequel.lost else sequel.attacks + self._attacks[1:]
        position = self.after_battle(source, field.names[attack.target], left, defenders_left, sequel.moved)
        return replace(self, **vars(position), placement={}, _attacks=attacks)

    def _first(self) -> Attack:
        if not self._attacks or not self.win:
            raise ValueError("this plan has no attack left to make")
        return self._attacks[0]

    def shown(self) -> str:
        """The chance for a person: 100% or 0% only if certain."""
        return as_shown(self.win, self._can_fail, self._smallest)

    @cached_property
    def _can_fail(self) -> bool:
        """A plan is certain if it survives the worst dice."""
        attacks = self._attacks
        while attacks and self._policy.win(attacks) > 0.999:
            endings = self._policy.endings(attacks[0])
            worst = int(endings.margins[endings.chances > 0][0])
            sequel = self._policy.sequel(attacks[0], worst)
            if sequel.lost:
                return True
            attacks = sequel.attacks + attacks[1:]
        return bool(attacks) or not self.win

    def title(self) -> str:
        """The chance, the garrisons, the rules, the caveats and how armies are counted."""
        return title(self, self.shown(), self.caveats())

    def caveats(self) -> Iterator[str]:
        """Why a player may do better than `win`."""
        if self.garrisons():
            yield "without fortifying"
        if self.simplified:
            yield "a simplified search, so a better plan may exist"
        if len(self._policy.field.spare) > 1 and self._attacks and self._can_fail:
            yield "with several stacks, planning anew can do better"

    def numbered_orders(self) -> list[str]:
        """The sentences that are printed with numbers: the placing, if there is any, and then the attacks."""
        sentences = []
        if self.placement and self.win:
            sentences.append(placing(self.placement))
        for step in self.orders:
            chance = percent(step.win) if self._can_fail else self.shown()
            sentences.append(f"{step.order} Chance from here: {chance}.")
        return sentences

    def _ending(self) -> str:
        if self.armies_left is None:
            return "No plan has a chance: bring more armies, or take less."
        armies = sum(self.mine.values())
        return f"If it succeeds, {self.armies_left:.1f} of your {armies} armies are left on average."

    def __str__(self) -> str:
        lines = [self.title(), ""]
        if self.orders:
            lines += numbered(self.numbered_orders())
            lines += ["", self._ending(), *notes(self), TYPICAL]
        else:
            lines.append(self._ending())
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Plan: {self.title()}>"

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(order)}</li>" for order in self.numbered_orders())
        return f"<p>{escape(self.title())}</p><ol>{items}</ol><p>{self._ending()}</p>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy leaves the search's memory behind, so work out first what it needs to print itself."""
        str(self)
        return vars(self)
