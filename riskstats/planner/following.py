"""Following a plan at the table: after each battle, plan anew for the board as it stands."""

from dataclasses import replace
from typing import NamedTuple

from ..inputs.checks import whole
from .plan import Plan, plan_for
from .position import MAX_STACK, Armies, Position
from .search import NOISE


class Progress(NamedTuple):
    """The board after a battle and any move in, and the plan from there. There is none once every target is taken."""

    position: Position
    plan: Plan | None
    moved: int = 0
    garrisons_lost: bool = False

    @property
    def win(self) -> float:
        return self.plan.win if self.plan else 1.0


def follow(plan: Plan, left: int, defenders_left: int = 0) -> Progress:
    """The best way on, if the plan's first attack has left these armies. It may have been broken off, or overdone."""
    step = plan.orders[0]
    defenders_left = whole(f"the defenders left in {step.target}", defenders_left, 0, step.defenders)
    fewest = 1 if defenders_left else 2
    hint = "" if defenders_left else " after a conquest (if it failed, add the defenders left, as in 1 3)"
    left = whole(f"the armies left in {step.source}", left, fewest, step.armies, hint)

    def anew(moved: int) -> Progress:
        position = plan.after_battle(step.source, step.target, left, defenders_left, moved)
        return planned(position, plan.tolerance)._replace(moved=moved)

    obeyed = left == step.stop_at if defenders_left else left > step.stop_at
    continued = plan.after(left, defenders_left) if obeyed else None
    if continued and continued.win:
        moved = continued.mine.get(step.target, 0)
        fresh = anew(moved)
        is_no_better = fresh.garrisons_lost or fresh.win <= continued.win * (1 + NOISE)
        if fresh.plan and is_no_better:  # a simplified search need not find the old plan again
            return Progress(continued, continued, moved)
        return fresh
    if defenders_left:
        return anew(0)
    # The plan is lost and has no advice, so a few likely numbers to move in are tried.
    hand = min(plan.rules[step.target].attacker.dice, left - 1)
    for_garrisons = {left - step.stop_at, plan.leave.get(step.target, 1)}
    moves = {hand, left // 2, left - 1} | for_garrisons
    options = [anew(moved) for moved in sorted(moves, reverse=True) if hand <= moved < left]
    return max(options, key=lambda option: (not option.garrisons_lost, option.win))


def corrected(position: Position, counts: Armies, tolerance: float) -> Progress:
    """The best way on, if these territories turn out to have other armies."""
    sides = dict(position.mine), dict(position.take), dict(position.through)
    for typed, armies in counts.items():
        name = position.board.find(typed)
        side = next((side for side in sides if name in side), None)
        if side is None:
            raise ValueError(f"{name} is no territory of this position")
        side[name] = whole(f"the armies in {name}", armies, 1, MAX_STACK)
    return planned(Position(position.board, *sides, position.leave, position.rules, position.balanced_blitz), tolerance)


def planned(position: Position, tolerance: float, place: int = 0) -> Progress:
    """A plan with the garrisons if they can all still be kept, and otherwise for the targets alone."""
    if sum(position.shortfall().values()) <= place:
        if not position.take:
            return Progress(position, None)
        plan = plan_for(position, place, tolerance)
        if plan.win or not position.garrisons():
            return Progress(plan, plan)
    for_targets = planned(replace(position, leave={}), tolerance, place)
    return for_targets._replace(garrisons_lost=True)
