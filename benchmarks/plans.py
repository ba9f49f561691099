"""How long plans take, and how far they fall below perfect play. `python -m benchmarks.plans` measures the gap."""

import random
import sys
import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from statistics import mean, median
from typing import Any

import riskstats as rs
from riskstats.planner.following import Progress, follow
from riskstats.planner.plan import Plan

from .games import timed
from .timing import growth, ours, peak_mb, race, row

BOARD = rs.classic_board()
NEIGHBORS = BOARD.neighbors
ODDS = {(a, d): {losses: float(p) for losses, p in rs.round_odds(a, d).items()} for a, d in product((1, 2, 3), (1, 2))}
Armies = dict[str, int]
# Positions with several stacks, and the chance that a separately written search of the same kind found for each.
RELAYS = [
    ({"Venezuela": 8, "North Africa": 4}, {"Brazil": 4, "Argentina": 3}, 0.6071),
    ({"Venezuela": 9, "Peru": 6}, {"Brazil": 3, "North Africa": 3}, 0.8104),
    (
        {"Western Europe": 10, "Southern Europe": 6},
        {"Great Britain": 2, "Scandinavia": 5, "Iceland": 1, "Northern Europe": 2},
        0.6837,
    ),
    ({"Central America": 11, "North Africa": 11}, {"South America": 3}, 0.8851),
    ({"Iceland": 20, "Kamchatka": 20, "Venezuela": 20}, {"North America": 5}, 0.8507),
    ({"Ukraine": 20, "Alaska": 15}, {"Asia": 2}, 0.6234),
    ({"Ukraine": 20, "Alaska": 15, "Indonesia": 15}, {"Asia": 3}, 0.7608),
]


def perfect_play(mine: Armies, take: Armies, any_dice: bool = False) -> float:
    """The chance of a player who chooses anew before every roll: the attack, and how many move in.

    With `any_dice` the player may also roll fewer dice, so as to have to move in fewer.
    """
    names = [*mine, *take]
    borders = [(v, u) for v, u in product(range(len(names)), repeat=2) if names[u] in NEIGHBORS[names[v]]]

    def changed(armies: tuple[int, ...], v: int, here: int, u: int, there: int) -> float:
        after = list(armies)
        after[v], after[u] = here, there
        return value(tuple(after))

    def roll(armies: tuple[int, ...], v: int, u: int, dice: int) -> float:
        chance = 0.0
        for (lost, killed), p in ODDS[dice, min(-armies[u], 2)].items():
            left, held = armies[v] - lost, armies[u] + killed
            moves = [(left, held)] if held else [(left - moved, moved) for moved in range(dice, left)]
            chance += p * max(changed(armies, v, here, u, there) for here, there in moves)
        return chance

    @cache
    def value(armies: tuple[int, ...]) -> float:  # the enemy's armies are negative
        most = [(v, u, min(armies[v] - 1, 3)) for v, u in borders if armies[v] > 1 and armies[u] < 0]
        attacks = [(v, u, dice) for v, u, full in most for dice in range(1 if any_dice else full, full + 1)]
        return max((roll(armies, *attack) for attack in attacks), default=float(min(armies) > 0))

    return value((*mine.values(), *(-n for n in take.values())))


def followed(plan: Plan) -> float:
    """The chance of a player who plans anew after every battle, as `plan --follow` does. There are no garrisons."""
    known: dict[str, float] = {}

    def chance(progress: Progress) -> float:
        plan = progress.plan
        if not plan:
            return progress.win
        step = plan.orders[0]
        state = repr((plan.mine, plan.take, plan.through, plan.orders, plan.win))
        if state not in known:
            fought = rs.battle(step.armies - 1, step.defenders, stop=lambda a, d: d <= step.break_off_at)
            endings = fought.table.itertuples(index=False)
            known[state] = sum(p * chance(follow(plan, left + 1, held)["both"]) for left, held, p in endings)
        return known[state]

    return chance(Progress(plan, plan.win, plan))


def positions(
    stacks: int, number: int, most_targets: int = 4, most_defenders: int = 3
) -> Iterator[tuple[Armies, Armies]]:
    """Random connected targets, and stacks beside them with about as many armies as they need."""
    rng = random.Random(stacks)
    while number:
        take, size = {rng.choice(list(NEIGHBORS)): rng.randint(1, most_defenders)}, rng.randint(2, most_targets)
        while len(beside := sorted({u for v in take for u in NEIGHBORS[v]} - take.keys())) and len(take) < size:
            take[rng.choice(beside)] = rng.randint(1, most_defenders)
        if len(beside) >= stacks:
            share = (sum(take.values()) + len(take)) // stacks + 2
            yield {name: share + rng.randint(-1, 2) for name in rng.sample(beside, stacks)}, take
            number -= 1


def whole_boards(number: int) -> Iterator[dict[str, Any]]:
    """The arguments of `best_plan` for seeded mid-game boards, on which every territory is given."""
    rng = random.Random(42)
    for index in range(number):
        names = rng.sample(list(BOARD.neighbors), len(BOARD.neighbors))
        armies = {name: rng.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 12]) for name in names}
        stacks = rng.randint(7, 20)
        mine = {name: armies[name] for name in names[:stacks]}
        for name in names[:3]:
            mine[name] += rng.randint(2, 15)
        enemies = names[stacks:]
        if index % 2:
            targets = enemies[: rng.randint(2, 7)]  # a player's last territories
        else:
            continent = rng.choice([each for each in BOARD.continents.values() if set(each) & set(enemies)])
            targets = [name for name in continent if name in enemies]
        take = {name: armies[name] for name in targets}
        through = {name: armies[name] for name in enemies if name not in take}
        yield {"mine": mine, "take": take, "through": through, "place": rng.randint(3, 20)}


def time_whole_boards(number: int = 60) -> None:
    """Two rows: the median board and the slowest, with the most memory of the five slowest."""
    grid = ours("grid(1000, 1000)")
    (unit, _), _ = race(grid, grid)
    boards = list(whole_boards(number))
    seconds = []
    for board in boards:
        start = time.perf_counter()
        rs.best_plan(**board)
        seconds.append(time.perf_counter() - start)
    slowest = sorted(range(number), key=seconds.__getitem__)[-5:]
    memory = max(peak_mb(f"best_plan(**{boards[index]})") for index in slowest)
    for name, took, most in (("median", median(seconds), 10), ("slowest", max(seconds), 80)):
        work = f"best_plan on {number} whole boards, the {name}"
        met = took <= most * unit and memory < 1_000
        result = f"{took / unit:.1f}× the time"
        row(work, "`grid(1000, 1000)`", [took, unit], result, f"{most}×, 1,000 MB", met, f"{memory:,.0f} MB")


def run() -> None:
    """Rows for the benchmark's table: each plan's time beside a grid's, and its peak memory."""
    for position, most in (
        ('{"Ukraine": 45}, {"Asia": 2}', 10),
        ('{"Ukraine": 200}, {"Asia": 8, "Australia": 8}', 30),
        ('{"Iceland": 20, "Kamchatka": 20, "Venezuela": 20}, {"North America": 5}, place=12', 30),
        ('{"Ukraine": 20, "Alaska": 15, "Indonesia": 15}, {"Asia": 3}', 30),
    ):
        growth(f"best_plan({position})", "grid(1000, 1000)", most, 1_000)
    time_whole_boards()
    quality()


def small_positions() -> list[tuple[Armies, Armies]]:
    """A hundred for which perfect play is known: 60 with two stacks, and 40 with three."""
    return [*positions(2, 60), *positions(3, 40, most_targets=3)]


def quality() -> None:
    """Rows for the gap to perfect play, for the known chances, and for the worth of one more army."""
    sample = small_positions()
    took, wins = timed(lambda: [rs.best_plan(mine, take, tolerance=0).win for mine, take in sample])
    theirs, perfect = timed(lambda: [perfect_play(mine, take) for mine, take in sample])
    gap = [100 * (best - win) for best, win in zip(perfect, wins)]
    if min(gap) < -1e-9:
        sys.exit("a plan claims more than perfect play gets")
    close = sum(points <= 5 for points in gap)
    result = f"{mean(gap):.1f} points below on average; {close} within 5"
    met = mean(gap) <= 2 and close >= 95
    row("best_plan, 100 small positions", "perfect play", [took, theirs], result, "2 points, 95", met)

    def with_one_more() -> list[float]:
        return [
            rs.best_plan(mine | {name: mine[name] + 1}, take, tolerance=0).win - win
            for (mine, take), win in zip(sample, wins)
            for name in mine
        ]

    more, gains = timed(with_one_more)
    lower = sum(gain < -1e-9 for gain in gains)
    work = f"best_plan, {len(gains)} times with one more army"
    row(work, "those positions", [more, took], f"{lower} have a lower chance", "none", not lower)

    cautious, misses = timed(lambda: [100 * (win - rs.best_plan(mine, take).win) for mine, take, win in RELAYS])
    greedy, _ = timed(lambda: [rs.best_plan(mine, take, tolerance=0) for mine, take, _ in RELAYS])
    result = f"at most {max(misses):.2f} points below the known chances"
    work = f"best_plan, {len(RELAYS)} positions with several stacks"
    row(work, "`tolerance=0`", [cautious, greedy], result, "1 point", max(misses) <= 1)


def gaps() -> None:
    """In percentage points, as the mean and the largest."""
    print("| Stacks | Positions | Mean chance | `tolerance=0` | Default | `--follow` | Default, against any dice |")
    print("|---" * 7 + "|")
    sample = [*positions(1, 60), *small_positions()]
    for stacks in (1, 2, 3):
        chosen = [(mine, take) for mine, take in sample if len(mine) == stacks]
        plans = [rs.best_plan(*position) for position in chosen]
        usual = [plan.win for plan in plans]
        greedy = [rs.best_plan(*position, tolerance=0).win for position in chosen]
        anew = [followed(plan) for plan in plans]
        all_dice = [perfect_play(*position) for position in chosen]
        any_dice = [perfect_play(*position, any_dice=True) for position in chosen]
        cells = []
        for perfect, wins in ((all_dice, greedy), (all_dice, usual), (all_dice, anew), (any_dice, usual)):
            gap = [100 * (best - win) for best, win in zip(perfect, wins)]
            cells.append(f"{mean(gap):.1f}, {max(gap):.1f}")
        print(f"| {stacks} | {len(chosen)} | {mean(usual):.0%} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    gaps()
