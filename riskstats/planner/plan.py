"""The best plan for a turn on the board: check the position, and search it as fully as the work allows."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import combinations, islice
from typing import Any

import numpy as np

from ..inputs.checks import flag, whole
from ..outputs.words import count, listed
from ..rules import Rules, as_rules
from .board import Board, as_board
from .orders import Plan
from .search import MAX_WORK, Search, TooLarge, members, reach, regions, work

MAX_ARMIES = 500
MAX_ENEMIES = 50  # the search recurses once for each
MAX_PLACEMENTS = 20_000
MAX_REGIONS = 250_000


def best_plan(
    mine: Mapping[str, int],
    take: Mapping[str, int],
    *,
    place: int = 0,
    through: Mapping[str, int] | None = None,
    leave: Mapping[str, int] | None = None,
    rules: Rules | str | Mapping[str, Rules | str] = "classic",
    board: Board | str | Mapping[str, Iterable[str]] = "classic",
    balanced_blitz: bool = False,
) -> Plan:
    """The plan most likely to take every territory of `take` in one turn. Armies are as on the board.

    `place` new armies are put on `mine` first. A territory of `through` is taken only if that helps. `leave` has the
    armies to hold at the end, 1 by default. `rules` may go by the territory attacked. `balanced_blitz` settles each
    battle as RISK: Global Domination did in 2021; that game has changed since.

    >>> best_plan({"Brazil": 15}, {"Argentina": 3, "North Africa": 4, "Egypt": 2}).shown()
    '69.9%'
    """
    board, blitz = as_board(board), flag("balanced_blitz", balanced_blitz)
    place = whole("place", place, 0, MAX_ARMIES)
    mine = _armies(board, "mine", mine)
    take = _armies(board, "take", take, mine)
    through = _armies(board, "through", {} if through is None else through, mine | take)
    leave = _armies(board, "leave", {} if leave is None else leave, board.neighbors.keys() - mine - take.keys())
    enemies = take | through
    local = board.spread("rules", rules, mine) if isinstance(rules, Mapping) else dict.fromkeys(enemies, rules)
    local = {name: as_rules(each) for name, each in (dict.fromkeys(enemies, "classic") | local).items()}
    for clash, fault in (
        (mine.keys() & enemies, "cannot be both yours and the enemy's"),
        (mine.keys() & local, "cannot have rules: they go by the territory attacked, also the attacker's"),
        (take.keys() & through, "cannot be in both take and through"),
        (leave.keys() - mine - take.keys(), "must be yours or a target, to leave armies there"),
    ):
        if clash:
            raise ValueError(f"{listed(sorted(clash))} {fault}")
    if not mine or not take:
        raise ValueError("take must name a territory that is not yours" if mine else "mine must name a territory")
    placed = {name: max(leave.get(name, 1) - armies, 0) for name, armies in mine.items()}
    if (free := place - sum(placed.values())) < 0:
        short = listed(name for name in placed if placed[name])
        raise ValueError(f"leave asks for more than you have in {short}: place {count(-free, 'army')} more")

    names = [*mine, *enemies]
    number = {name: i for i, name in enumerate(names)}

    def mask(some: Iterable[str]) -> int:
        return sum(1 << number[name] for name in some if name in number)

    borders, keep = [mask(board.neighbors[name]) for name in names], [leave.get(name, 1) for name in names]
    reachable = reach(borders, reduce(int.__or__, borders[: len(mine)]), mask(enemies))
    if cut_off := [names[u] for u in members(mask(take) & ~reachable)]:
        raise ValueError(f"{listed(cut_off)} cannot be reached: add the territories on the way to take or through")
    spare = {v: mine[names[v]] + placed[names[v]] - keep[v] for v in range(len(mine)) if borders[v] & reachable}
    spare = {v: armies for v, armies in spare.items() if armies or free} or {next(iter(spare)): 0}
    whole("a stack with the armies to place", max(spare.values()) + free + 1, 1, MAX_ARMIES)
    whole("the number of territories in take and through", reachable.bit_count(), 1, MAX_ENEMIES)
    defenders = {u: enemies[names[u]] for u in members(reachable)}
    start = partial(Search, borders, keep, [local.get(name, Rules()) for name in names], defenders, mask(take), blitz)
    try:
        _, search, part, column = _search(start, borders, spare, free, mask(take), defenders)
    except TooLarge:
        drops = ["territories of take or through"]
        if len(spare) > 1:
            drops += ["stacks of mine", "armies to place"] if free else ["stacks of mine"]
        raise ValueError(
            f"{count(len(spare), 'stack')} against {count(len(defenders), 'territory')} is too large to search: "
            f"drop some {listed(drops, 'or')}"
        ) from None
    for v, armies in search.spare.items():
        placed[names[v]] += int(armies[column]) - spare[v]
    return Plan(
        board,
        mine={name: mine[name] + placed[name] for name in mine},
        take=take,
        through=through,
        placement={name: armies for name, armies in placed.items() if armies},
        rules={name: local[name] for name in enemies},
        balanced_blitz=blitz,
        simplified=not search.converge or len(search.spare) < len(spare),
        _search=search,
        _names=names,
        _column=column,
        _tasks=search.deal(mask(names[v] for v in search.spare), part, column),
    )


def _armies(board: Board, name: str, entries: Any, skip: Any = ()) -> dict[str, int]:
    return {t: whole(f"{name} for {t}", n, 1, MAX_ARMIES) for t, n in board.spread(name, entries, skip).items()}


def _search(
    start: Callable[..., Search],
    borders: list[int],
    spare: dict[int, int],
    place: int,
    goals: int,
    defenders: dict[int, int],
    simplify: bool = True,
) -> tuple[float, Search, int, int]:
    """The best chance, its finished search, the territories that it may use, and the best placement.

    If the full search is too large, a simpler one chooses the placement. If it still is, the simpler one gives the
    plan too, unless a full search does better with only the largest stacks.
    """
    stacks, enemies = (sum(1 << t for t in side) for side in (spare, defenders))
    ways = math.comb(place + len(spare) - 1, place)
    near = [borders[v] for v in spare]
    near = near if goals == enemies else [reduce(int.__or__, near)]
    found = max((list(islice(regions(borders, each, enemies), MAX_REGIONS)) for each in near), key=len)
    # Each choice of stepping stones is tried apart, the fewest first, since one may join pieces that are better split.
    parts = sorted([region for region in found if region & goals == goals] or [goals], key=int.bit_count)
    estimate = partial(work, len(found), list(defenders.values()), len(spare), max(spare.values()) + place)

    def solve(armies: Any, converge: bool) -> tuple[float, Search, int, int]:
        if estimate(len(armies), converge) > MAX_WORK / 2:
            raise TooLarge
        search = start(dict(zip(spare, armies.T)), converge)
        values = np.array([search.team(stacks, part) for part in parts])
        search.allowance = math.inf
        part, column = np.argwhere(values >= values.max() * (1 - 1e-12))[0]
        return values.max(), search, parts[part], int(column)

    if ways > MAX_PLACEMENTS or len(found) >= MAX_REGIONS:
        raise TooLarge
    cuts = np.array(list(combinations(range(place + len(spare) - 1), len(spare) - 1)), int)
    armies = np.diff(cuts, prepend=-1, append=place + len(spare) - 1) - 1 + list(spare.values())
    try:
        return solve(armies, converge=True)
    except TooLarge:
        if not simplify:
            raise
    simpler = solve(armies, converge=False)
    if ways > 1:
        with suppress(TooLarge):
            return solve(armies[[simpler[3]]], converge=True)
    largest = sorted(spare.items(), key=lambda stack: -stack[1])
    for most in range(len(spare) - 1, 1, -1):
        with suppress(TooLarge):
            fewer = _search(start, borders, dict(sorted(largest[:most])), place, goals, defenders, simplify=False)
            return fewer if fewer[0] > simpler[0] else simpler
    return simpler
