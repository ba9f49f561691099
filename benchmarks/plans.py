"""How long plans take, and how far they fall below perfect play. `python -m benchmarks.plans` measures the gap."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import product
from statistics import mean

import riskstats as rs
from riskstats.planner.board import classic_board

from .timing import growth

NEIGHBORS = classic_board().neighbors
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


def run() -> None:
    """Rows for the benchmark's table: each plan's time beside a grid's, and its peak memory."""
    for position, most in (
        ('{"Ukraine": 45}, {"Asia": 2}', 10),
        ('{"Ukraine": 200}, {"Asia": 8, "Australia": 8}', 30),
        ('{"Iceland": 20, "Kamchatka": 20, "Venezuela": 20}, {"North America": 5}, place=12', 30),
        ('{"Ukraine": 20, "Alaska": 15, "Indonesia": 15}, {"Asia": 3}', 30),
    ):
        growth(f"best_plan({position})", "grid(1000, 1000)", most, 1_000)


def gaps() -> None:
    """In percentage points, as the mean and the largest of 60 positions."""
    print("| Stacks | Mean chance | Below perfect, all dice | Below perfect, any dice |\n" + "|---" * 4 + "|")
    for stacks, sizes in ((1, (4, 3)), (2, (4, 3)), (3, (3, 2))):
        wins = [(each, rs.best_plan(*each).win) for each in positions(stacks, 60, *sizes)]
        below = [[100 * (perfect_play(*each, free) - win) for each, win in wins] for free in (False, True)]
        cells = [f"{mean(gap):.1f}, at most {max(gap):.1f}" for gap in below]
        print(f"| {stacks} | {mean(win for _, win in wins):.0%} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    gaps()
