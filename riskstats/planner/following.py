"""Following a plan at the table: after each battle, plan anew for the board as it stands."""

from typing import Any, NamedTuple

from ..inputs.checks import whole
from .fortifying import Move, holdings, last_move
from .plan import HOPELESS, Plan, plan_for
from .position import MAX_STACK, Armies, Position


class Progress(NamedTuple):
    """The board after a battle and any move in, and the plan from there if attacks are left to make."""

    position: Position
    win: float
    plan: Plan | None = None
    moved: int = 0
    fortifying: Move | None = None  # the move that now ends the turn


Choices = dict[str, Progress]  # by what the player may still go for: "garrisons", "targets" or "both"


def follow(plan: Plan, left: int, defenders_left: int = 0) -> Choices:
    """The ways on, if the plan's first attack has left these armies. It may have been cut short, or overdone."""
    step = plan.orders[0]
    defenders_left = whole(f"the defenders left in {step.target}", defenders_left, 0, step.defenders)
    fewest = 1 if defenders_left else 2
    hint = "" if defenders_left else " after a conquest (if it failed, add the defenders left, as in 1 3)"
    left = whole(f"the armies left in {step.source}", left, fewest, step.armies, hint)

    if defenders_left:
        obeyed = left == step.stop_at or (left > step.stop_at and defenders_left <= step.break_off_at)
        moves = [0]
    else:
        obeyed = left > step.stop_at
        hand = min(plan.rules[step.target].attacker.dice, left - (step.stop_at if obeyed else 1))
        for_garrisons = {left - plan.leave.get(step.source, 1), plan.leave.get(step.target, 1)}
        likely = {hand, left // 2, left - 1} | for_garrisons
        moves = [moved for moved in sorted(likely, reverse=True) if hand <= moved < left]
    boards = {moved: plan.after_battle(step.source, step.target, left, defenders_left, moved) for moved in moves}

    both = None
    if obeyed and (old := plan.after(left, defenders_left)).win and old.take:
        both = _planned(old, plan.tolerance)
        if old.win > both.win * (1 + plan.tolerance):  # a simplified search need not find the old plan again
            both = Progress(old, old.win, old)
        both = both._replace(moved=old.mine.get(step.target, 0))
    return choices(boards, plan.tolerance, both=both)


def corrected(position: Position, counts: Armies) -> Position:
    """The position, if these territories turn out to have other armies."""
    mine, take, through = sides = dict(position.mine), dict(position.take), dict(position.through)
    for typed, armies in counts.items():
        name = position.board.find(typed)
        side = next((side for side in sides if name in side), None)
        if side is None:
            raise ValueError(f"{name} is no territory of this position")
        side[name] = whole(f"the armies in {name}", armies, 1, MAX_STACK)
    return position.changed(mine=mine, take=take, through=through)


def choices(boards: dict[int, Position], tolerance: float, place: int = 0, both: Progress | None = None) -> Choices:
    """What a player can still go for, the most cautious first. `boards` has the position for each number moved in.

    There is only one choice, unless it is hopeless to take the targets and keep the garrisons too.
    """
    moves = sorted(boards, key=lambda moved: sum(boards[moved].shortfall().values()))

    def best(**changes: Any) -> Progress:
        options = [_planned(boards[moved].changed(**changes), tolerance, place, 1 / len(moves)) for moved in moves]
        moved, progress = max(zip(moves, options), key=lambda option: option[1].win)
        return progress._replace(moved=moved)

    both = both or best()
    if both.win >= HOPELESS or not both.position.garrisons():
        return {"both": both}
    found = {}
    stopped = best(take={})
    if stopped.win and both.position.garrisons().keys() & both.position.mine:
        found["garrisons"] = stopped._replace(position=boards[stopped.moved])
    if both.win:
        found["both"] = both
    alone = best(leave={})
    if alone.win > both.win:
        found["targets"] = alone
    return found or {"both": both}


def _planned(position: Position, tolerance: float, place: int = 0, effort: float = 1) -> Progress:
    if not position.take:
        move = last_move(position)
        is_held = sum(position.shortfall().values()) <= place or move is not None
        return Progress(position, float(is_held), fortifying=move)
    if not holdings(position, place):
        return Progress(position, 0)
    plan = plan_for(position, place, tolerance, effort)
    return Progress(plan, plan.win, plan) if plan.win else Progress(position, 0)
