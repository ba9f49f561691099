"""How long plans take, and how far they fall below perfect play. `python -m benchmarks.plans` measures the gap."""

import random
import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from statistics import mean, median
from typing import Any

import riskstats as rs
from riskstats.planner.following import follow
from riskstats.planner.plan import Plan

from .timing import growth, ours, peak_mb, race, row

BOARD = rs.classic_board()
NEIGHBORS = BOARD.neighbors
ODDS = {(a, d): {losses: float(p) for losses, p in rs.round_odds(a, d).items()} for a, d in product((1, 2, 3), (1, 2))}
Armies = dict[str, int]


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

    def chance(plan: Plan | None) -> float:
        if plan is None or not plan.win:
            return float(plan is None)
        step = plan.orders[0]
        state = repr((plan.mine, plan.take, plan.through, plan.orders, plan.win))
        if state not in known:
            endings = rs.battle(step.armies - 1, step.defenders).table.itertuples(index=False)
            known[state] = sum(p * chance(follow(plan, left + 1, held).plan) for left, held, p in endings)
        return known[state]

    return chance(plan)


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


def gaps() -> None:
    """In percentage points, as the mean and the largest of 60 positions."""
    print("| Stacks | Mean chance | Fixed plan | `--follow` | Fixed plan, any dice | `--follow`, any dice |")
    print("|---" * 6 + "|")
    for stacks, sizes in ((1, (4, 3)), (2, (4, 3)), (3, (3, 2))):
        sample = list(positions(stacks, 60, *sizes))
        plans = [rs.best_plan(*position) for position in sample]
        fixed = [plan.win for plan in plans]
        anew = [followed(plan) for plan in plans]
        cells = []
        for any_dice in (False, True):
            perfect = [perfect_play(*position, any_dice) for position in sample]
            for wins in (fixed, anew):
                gap = [100 * (best - win) for best, win in zip(perfect, wins)]
                cells.append(f"{mean(gap):.1f}, {max(gap):.1f}")
        print(f"| {stacks} | {mean(fixed):.0%} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    gaps()
