"""How long a game's overview takes, and how near it comes to the full plans.

`python -m benchmarks.games` runs this alone, and compares every game.
"""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

import riskstats as rs

from .timing import ours, peak_mb, row

BOARD = rs.classic_board()
PLAYERS = ["red", "blue", "green", "yellow", "black"]
GAMES = 20
CLOSE = 0.03


def mid_games(number: int) -> Iterator[tuple[str, int]]:
    """Seeded games of 3 to 5 players as CSV, each with red's armies to place. Some continents are held whole."""
    rng = random.Random(26)
    while number:
        players = PLAYERS[: rng.randint(3, 5)]
        owners = {}
        for members in BOARD.continents.values():
            lord, grip = rng.choice(players), rng.choice([0.3, 0.6, 1])
            for name in members:
                owners[name] = lord if rng.random() < grip else rng.choice(players)
        armies = {name: rng.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 12]) for name in owners}
        mine = [name for name in owners if owners[name] == "red"]
        if 7 <= len(mine) <= 20:
            for name in rng.sample(mine, 3):
                armies[name] += rng.randint(2, 15)
            rows = [f"{name},{owners[name]},{armies[name]}\n" for name in owners]
            yield "territory,owner,armies\n" + "".join(rows), rng.randint(3, 20)
            number -= 1


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """The processor's time, which a busy machine changes little, and the answer."""
    start = time.process_time()
    answer = job()
    return time.process_time() - start, answer


def shortfalls(path: Path, place: int, prospects: Any) -> list[float]:
    """How far each goal's chance is below that of its full plan."""
    game = rs.read_game(path)
    return [game.plan("red", goal.targets, place=place).win - goal.win for goal in prospects.dropna().itertuples()]


def run(folder: Path, compared: int = 5) -> None:
    """Rows for the median overview and the slowest, with the most memory of the three slowest, and for the chances.

    The full plans take several times as long as the overviews, so only the first games are `compared` with them.
    """
    unit = min(timed(ours("grid(1000, 1000)"))[0] for _ in range(5))
    seconds = {}
    overviews = []
    for index, (text, place) in enumerate(mid_games(GAMES)):
        path = folder / f"game{index}.csv"
        path.write_text(text)
        work = f"read_game({str(path)!r}).prospects('red', place={place})"
        seconds[work], prospects = timed(ours(work))
        overviews.append((path, place, prospects))
    memory = max(map(peak_mb, sorted(seconds, key=seconds.__getitem__)[-3:]))
    for name, took, most in (("median", median(seconds.values()), 20), ("slowest", max(seconds.values()), 50)):
        work = f"prospects in {GAMES} games, the {name}"
        met = took <= most * unit and memory < 1_000
        result = f"{took / unit:.1f}× the time"
        row(work, "`grid(1000, 1000)`", [took, unit], result, f"{most}×, 1,000 MB", met, f"{memory:,.0f} MB")

    quick = sum(list(seconds.values())[:compared])
    full, gaps = timed(lambda: [gap for overview in overviews[:compared] for gap in shortfalls(*overview)])
    close = mean(abs(gap) <= CLOSE for gap in gaps)
    result = f"{close:.1%} within 3 points; at most {100 * max(gaps):z.1f} below and {-100 * min(gaps):z.1f} above"
    work = f"prospects, {len(gaps)} goals in {compared} games"
    row(work, "their full plans", [quick, full], result, "95%", close >= 0.95)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), compared=GAMES)
