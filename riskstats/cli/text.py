"""Results laid out for a terminal. All of it is ASCII, but for the bars where UTF-8 is available."""

import locale
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from .._bins import bin_span, bin_width
from .._checks import QUANTILES
from .._words import count, level, percent, signed
from ..outcome import Outcome
from ..rules import NAMED, Rules

if TYPE_CHECKING:
    import pandas as pd

    from ..simulator import Round
    from ..strategy.paths import Campaign

MOST_BARS = 24
BAR_WIDTH = 40


def _margin(number: float, digits: int = 0) -> str:
    return signed(number, digits).replace("−", "-")


def _columns(rows: Sequence[Sequence[object]], align: str) -> list[str]:
    widths = [max(len(str(row[i])) for row in rows) for i in range(len(align))]
    return ["  ".join(f"{cell!s:{a}{w}}" for cell, a, w in zip(row, align, widths)).rstrip() for row in rows]


def defenders(path: Iterable[int]) -> str:
    *first, last = path
    return ", then ".join([*(f"{d:,}" for d in first), f"{last:,} defenders"]) if first else count(last, "defender")


def outcome(result: Outcome, behind: int) -> Iterator[str]:
    events = {"win": "Attacker wins", "loss": "Defender holds"}
    events |= {"loss": "Attacker is wiped out", "retreat": "Attacker retreats"} if result.retreat_at else {}
    rows = [
        (label, result.shown(event) + (f" = {getattr(result, event)}" if result.exact else ""))
        for event, label in events.items()
    ]
    for side, kept, chance, extra in (
        ("Attackers", result.expected_attackers, result.win, behind),
        ("Defenders", result.expected_defenders, result.loss, 0),
    ):
        text = f"{float(kept) + extra:,.2f} on average"
        if chance > 1e-250 and not result.retreat_at:
            text += f", or {float(kept / chance) + extra:,.2f} if they win"
        rows.append((f"{side} left", text))
    yield from _columns(rows, "<<")
    yield ""
    yield "Margin: attackers left that can fight, minus defenders left"
    yield f"Mean {_margin(result.mean, 2)}, standard deviation {result.std:,.2f}"
    yield "Quantiles  " + "   ".join(f"{level(q)}: {_margin(result.quantile(q))}" for q in QUANTILES)
    yield ""
    yield from _histogram(result)


def _histogram(result: Outcome) -> list[str]:
    """Bars for the middle 99.9%. The outermost ones take in the tails."""
    low, high = result.quantile(0.0005), result.quantile(0.9995)
    width = bin_width(low, high, MOST_BARS)
    bars: Counter[tuple[int, int]] = Counter()
    spans: dict[tuple[int, int], tuple[int, int]] = {}
    for margin, p in result.margins.items():
        index = bin_span(min(max(margin, low), high), width)
        bars[index] += p
        spans[index] = spans.get(index, (margin,))[0], margin
    encodings = [sys.stdout.encoding or "", "utf" if sys.platform == "win32" else locale.getencoding()]
    block = "█" if all("utf" in encoding.lower() for encoding in encodings) else "#"
    rows = [
        (
            " to ".join(map(_margin, dict.fromkeys(spans[index]))),
            percent(p, certain=len(result.margins) == 1),
            block * round(BAR_WIDTH * p / max(bars.values())),
        )
        for index, p in bars.items()
    ]
    return _columns(rows, ">><")


def campaign(attack: "Campaign", behind: int) -> Iterator[str]:
    rows = [(i + 1, f"{d:,}", attack.shown(i)) for i, d in enumerate(attack.defenders)]
    yield from _columns([("Territory", "Defenders", "Chance to take it"), *rows], ">>>")
    yield ""
    yield f"The attacker takes them all: {attack.shown()}"
    if attack.win:
        left = sum(a * p for _, a, _, p in attack.endings) / attack.win
        yield f"Attackers left if so: {left + behind:,.2f} on average"
    yield "One army is left on each territory taken but the last."


def rounds(played: Sequence["Round"]) -> list[str]:
    rows = [
        (
            number,
            *(" ".join(map(str, dice)) for dice in (each.attacker_dice, each.defender_dice)),
            f"{each.attacker_losses} v {each.defender_losses}",
            f"{each.attackers_left:,} v {each.defenders_left:,}",
        )
        for number, each in enumerate(played, 1)
    ]
    return _columns([("Round", "Attack", "Defense", "Lost", "Left"), *rows], "><<<<")


def luck(worse: float, better: float) -> str:
    """How a result ranks, given the chances of a worse and a better one for the attacker."""
    if worse == better == 0:
        return "Luck had no part in it."
    verdict = "Ordinary luck"
    if max(worse, better) >= 0.8:
        side = "attacker" if worse > better else "defender"
        verdict = f"{'Very lucky' if max(worse, better) >= 0.97 else 'Lucky'} for the {side}"
    return f"{verdict}: the attacker does worse in {percent(worse)} of battles and better in {percent(better)}."


def grid(battles: "pd.DataFrame") -> Iterator[str]:
    """Attackers down and defenders across, in blocks as wide as the terminal."""
    wins = battles.pivot(index="attackers", columns="defenders", values="win")
    cell = max(4, len(str(wins.columns[-1])) + 1)
    across = max(1, (shutil.get_terminal_size().columns - 11) // cell)
    for first in range(0, wins.shape[1], across):
        block = wins.iloc[:, first : first + across]
        yield ""
        yield " " * 10 + " defenders"
        yield "attackers " + "".join(f"{d:>{cell}}" for d in block.columns)
        for attackers, row in zip(block.index, block.to_numpy().tolist()):
            yield f"{attackers:>9} " + "".join(f"{percent(p, 0)[:-1]:>{cell}}" for p in row)


def named_rules() -> Iterator[str]:
    origin = None
    for name, rule in NAMED.items():
        if rule.origin != origin:
            yield f"From {rule.origin}"
        origin = rule.origin
        yield f"  {name:<19} {rule.effect}"
    yield ""
    yield "Join names and settings with +, as in --rules capital+zombies or attacker.dice=4+ties=draw."
    yield "Settings: ties, match_dice, and for attacker or defender .dice, .faces, .bonus and .clamp."


def one_rule_set(rules: Rules, dice: tuple[int, int], odds: dict[tuple[int, int], Fraction]) -> Iterator[str]:
    yield f"{rules} rules"
    yield from rules.describe()
    yield ""
    yield f"A round of {dice[0]} v {dice[1]} dice:"
    rows = [(i, j, percent(p, certain=True), p) for (i, j), p in odds.items()]
    yield from _columns([("Attacker loses", "Defender loses", "Chance", "Exactly"), *rows], ">>><")
