"""`best_plan`, and the `Plan` that it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from ..inputs.checks import flag, quote, real, whole
from ..outcome import as_shown
from ..rules import Rules, as_rules
from .board_dicts import BoardLike, as_board
from .fortifying import Move, last_move
from .orders import Step, fortifying, numbered, placing, title, typical_step
from .policy import Attack, Policy
from .position import MAX_STACK, Position, read_position
from .selection import choose

if TYPE_CHECKING:
    import pandas as pd

TOLERANCE = 0.01
HOPELESS = 0.05  # a goal with a smaller chance is not worth the armies
TYPICAL = "The counts suppose typical dice. To plan anew after each battle, use --follow."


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
    fortify: bool = True,
    tolerance: float = TOLERANCE,
    _effort: float = 1,  # the share of the budget, for a game's overview
) -> "Plan":
    """The likeliest plan that the search finds to take all of `take` in one turn. Armies are as on the board.

    `place` new armies are put on `mine` first. A territory of `through` is taken only if that helps, so these two may
    cover the whole board. A stack joins the plan only if it adds `tolerance` to the chance, or a tenth of the chance if
    that is less. `leave` has the armies to hold at the end, 1 by default. The fortifying move may fill one of these
    garrisons, unless `fortify` is false. `rules` may go by the territory attacked. `balanced_blitz` settles each battle
    as RISK: Global Domination did in 2021; that game has changed since.

    >>> best_plan({"Brazil": 15}, {"Argentina": 3, "North Africa": 4, "Egypt": 2}).shown()
    '69.9%'
    """
    blitz = flag("balanced_blitz", balanced_blitz)
    place = whole("place", place, 0, MAX_STACK)
    if not 0 <= real("tolerance", tolerance) < 1:
        raise ValueError(f"tolerance must be 0 or more and below 1, such as 0.01, not {quote(tolerance)}")
    given = {
        "mine": mine,
        "take": take,
        "through": {} if through is None else through,
        "leave": {} if leave is None else leave,
        "rules": rules if isinstance(rules, Mapping) else {},
    }
    usual_rules = Rules() if isinstance(rules, Mapping) else as_rules(rules)
    position = read_position(as_board(board), given, usual_rules, blitz, flag("fortify", fortify))
    return plan_for(position, place, float(tolerance), _effort)


def plan_for(position: Position, place: int, tolerance: float, effort: float = 1) -> "Plan":
    best, simplified = choose(position, place, tolerance, effort)
    policy = Policy(best.search, best.column)
    chosen = dict(zip(position.mine, best.placement))
    placed = {name: policy.field.shortfall.get(name, 0) + chosen[name] for name in chosen}
    mine = {name: armies + placed[name] for name, armies in position.mine.items()}
    return Plan(
        **vars(position.changed(mine=mine)),
        placement={name: armies for name, armies in placed.items() if armies},
        tolerance=tolerance,
        simplified=simplified,
        _policy=policy,
        _attacks=policy.hand_over(best.task, 0) if best.win else (),
        _smallest=best.search.battles.smallest_chance(best.selection.part),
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
        """The chance to take every target by following this plan. It is understated where losses were forgotten."""
        if self._attacks:
            return self._policy.win(self._attacks)
        return float(not self.take and bool(not self.shortfall() or last_move(self)))

    @cached_property
    def armies_left(self) -> float | None:
        """The mean of all the player's armies at the end if the plan succeeds, or None if it cannot."""
        if not self.win:
            return None
        return sum(self.mine.values()) - self._policy.losses(self._attacks)

    @cached_property
    def _typical(self) -> tuple[list[Step], Move | None]:
        steps = []
        plan = self
        while plan._attacks and plan.win:
            steps.append(typical_step(self._policy, plan._attacks[0], plan.mine, plan.win))
            plan = plan.after(steps[-1].left, steps[-1].defenders_left)
        return steps, last_move(plan) if plan.win else None

    @property
    def orders(self) -> list[Step]:
        """The rows of `steps`, as named tuples."""
        return self._typical[0]

    @property
    def fortifying(self) -> Move | None:
        """The move that fills a garrison after those attacks, if one is needed."""
        return self._typical[1]

    @cached_property
    def steps(self) -> "pd.DataFrame":
        """The attacks in order, if each ends at its own median among the turns that succeed from there."""
        import pandas as pd

        return pd.DataFrame(self.orders, columns=list(Step._fields))

    @property
    def by_armies(self) -> "pd.Series[float]":
        """The chance with each number of armies, up to its own, in the territory that attacks first."""
        import pandas as pd

        policy = self._policy
        first = self._first()
        options = [first, *policy.options(first.task, first.killed, first.armies)]
        keep = policy.field.keep[first.task.source]
        wins = {keep + n: max(policy.chance(attack, n) for attack in options) for n in range(first.armies + 1)}
        others = policy.win(self._attacks[1:])
        return (others * pd.Series(wins, name="win")).clip(upper=1).rename_axis("armies")

    def move_in(self, left: int) -> int:
        """How many to move in if the first of `steps` succeeds with `left` armies in the attacking territory."""
        return self.after(left).mine[self._policy.field.names[self._first().target]]

    def after(self, left: int, defenders_left: int = 0) -> "Plan":
        """The plan from there on, once the first of `steps` has been fought as ordered and any armies moved in."""
        attack = self._first()
        field = self._policy.field
        source = field.names[attack.task.source]
        keep = field.keep[attack.task.source]
        defenders_left = whole("defenders_left", defenders_left, 0, attack.defenders)
        if defenders_left > attack.stop:
            left = whole("left", left, keep, keep, " after a failed attack")
        elif defenders_left:
            left = whole("left", left, keep, self.mine[source], " after an attack that was broken off")
        else:
            left = whole("left", left, keep + 1, self.mine[source], " after a conquest")
        sequel = self._policy.sequel(attack, -defenders_left or left - keep)
        position = self.after_battle(source, field.names[attack.target], left, defenders_left, sequel.moved)
        attacks = () if sequel.lost else self._facing(position, sequel.attacks + self._attacks[1:])
        return replace(self, **vars(position), placement={}, _attacks=attacks)

    def _facing(self, position: Position, attacks: tuple[Attack, ...]) -> tuple[Attack, ...]:
        """The attacks, with the first against the defenders on the board: the search may have forgotten some losses."""
        if not attacks:
            return ()
        first, *later = attacks
        defenders = (position.take | position.through)[self._policy.field.names[first.target]]
        if defenders > first.stop:
            return first._replace(defenders=defenders), *later
        sequel = self._policy.sequel(first, -defenders)  # it is soft enough already
        return () if sequel.lost else self._facing(position, (*sequel.attacks, *later))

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
        """The chance, the garrisons, the rules and how armies are counted."""
        return title(self, self.shown(), self.simplified)

    def numbered_orders(self) -> list[str]:
        """The sentences that are printed with numbers: any placing, the attacks, and any fortifying move."""
        sentences = [step.order for step in self.orders]
        if self.placement and self.win:
            sentences.insert(0, placing(self.placement))
        if self.fortifying:
            sentences.append(fortifying(self.fortifying))
        return sentences

    def _ending(self) -> str:
        if self.armies_left is None:
            return "No plan has a chance: bring more armies, or take less."
        armies = sum(self.mine.values())
        return f"If it succeeds, {self.armies_left:.1f} of your {armies} armies are left on average."

    def __str__(self) -> str:
        lines = [self.title(), ""]
        if orders := self.numbered_orders():
            lines += [*numbered(orders), ""]
        lines.append(self._ending())
        if len(self.orders) > 1:
            lines.append(TYPICAL)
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
