"""Each command's answer laid out for a terminal. All of it is ASCII, but for the bars where UTF-8 is available."""

import locale
import shutil
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ..inputs.checks import QUANTILES, quantile_column
from ..outcome import as_shown
from ..outputs.bins import bin_span, bin_width
from ..outputs.words import BLITZ, count, level, listed, signed
from ..rules.text import SETTINGS
from .commands import Answer

MOST_BARS = 24
BAR_WIDTH = 40
STOPS = {"outnumbered": "fewer fighting armies than the defender", "fewer-dice": "fewer dice than the defender"}


def _margin(number: float, digits: int = 0) -> str:
    return signed(number, digits).replace("−", "-")


def _columns(rows: Sequence[Sequence[object]], align: str) -> list[str]:
    widths = [max(len(str(row[i])) for row in rows) for i in range(len(align))]
    return ["  ".join(f"{cell!s:{a}{w}}" for cell, a, w in zip(row, align, widths)).rstrip() for row in rows]


def counting(answer: Answer) -> str:
    return f"Attackers {'include' if answer['on_board'] else 'exclude'} the army that stays behind."


def _defenders(answer: Answer) -> str:
    if isinstance(path := answer["defenders"], list):
        return ", then ".join(f"{d:,}" for d in path) + " defenders"
    return count(path, "defender")


def _terms(answer: Answer) -> str:
    """The rules, and whatever else was asked for."""
    terms = [f"{answer['rules']} rules"]
    terms += [f"{rules} in territory {place}" for place, rules in answer.get("rules_in", {}).items()]
    if answer["retreat_at"] > answer["on_board"]:
        terms.append(f"retreat at {answer['retreat_at']:,}")
    terms += [f"stop with {STOPS[name]}" for name in answer.get("stop_when", ())]
    if "wear_down_to" in answer:
        terms.append(f"stop at {count(answer['wear_down_to'], 'defender')} or fewer")
    return ", ".join(terms + [BLITZ] * answer["balanced_blitz"])


def _notes(answer: Answer) -> Iterator[str]:
    if isinstance(leave := answer.get("leave", 1), list):
        yield f"{listed(leave)} armies are left on the territories passed through."
    elif isinstance(answer["defenders"], list):
        yield f"{'One army is' if leave == 1 else f'{leave:,} armies are'} left on each territory taken but the last."
    if answer["balanced_blitz"]:
        yield "This is Balanced Blitz as its makers published it in 2021. The game has changed since."


def _heading(answer: Answer) -> list[str]:
    return [f"{count(answer['attackers'], 'attacker')} v {_defenders(answer)}, {_terms(answer)}", counting(answer), ""]


def odds(answer: Answer) -> list[str]:
    return [*_heading(answer), *(_campaign if "taken" in answer else _battle)(answer), *_notes(answer)]


def _battle(answer: Answer) -> Iterator[str]:
    events = {"win": "Attacker wins", "loss": "Defender holds"}
    if answer["retreat_at"] > answer["on_board"] or answer.keys() & {"stop_when", "wear_down_to"}:
        events |= {"loss": "Attacker is wiped out", "retreat": "Attacker retreats"}
    if "worn_down" in answer:
        events["worn_down"] = f"Defenders down to {answer['wear_down_to']:,} or fewer"
    if "win_with" in answer:
        events["win_with"] = f"Attacker wins with {answer['at_least_left']:,} or more left"
    rows = [
        (label, answer["shown"][event] + (f" = {answer[event]}" if isinstance(answer[event], Fraction) else ""))
        for event, label in events.items()
    ]
    for side in ("attackers", "defenders"):
        text = f"{float(answer[f'expected_{side}']):,.2f} on average"
        if f"{side}_if_they_win" in answer and "retreat" not in events:
            text += f", or {float(answer[f'{side}_if_they_win']):,.2f} if they win"
        rows.append((f"{side.title()} left", text))
    yield from _columns(rows, "<<")
    yield ""
    yield "Margin: attackers left that can fight, minus defenders left"
    yield f"Mean {_margin(answer['mean'], 2)}, standard deviation {answer['std']:,.2f}"
    yield "Quantiles  " + "   ".join(f"{level(q)}: {_margin(answer[quantile_column(q)])}" for q in QUANTILES)
    yield ""
    yield from _histogram(answer["pmf"])


def _histogram(pmf: dict[int, Any]) -> list[str]:
    """Bars for the middle 99.9%. The outermost ones take in the tails."""
    running = list(accumulate(map(float, pmf.values())))
    low, high = (list(pmf)[bisect_left(running, q)] for q in (0.0005, 0.9995))
    width, smallest = bin_width(low, high, MOST_BARS), min(map(float, pmf.values()))
    bars: Counter[tuple[int, int]] = Counter()
    spans: dict[tuple[int, int], tuple[int, int]] = {}  # the first and last margin that occurs in each
    for margin, p in pmf.items():
        index = bin_span(min(max(margin, low), high), width)
        bars[index] += p
        spans[index] = spans.get(index, (margin,))[0], margin
    encodings = [sys.stdout.encoding or "", "utf" if sys.platform == "win32" else locale.getencoding()]
    block = "█" if all("utf" in encoding.lower() for encoding in encodings) else "#"
    rows = [
        (
            " to ".join(map(_margin, dict.fromkeys(spans[index]))),
            as_shown(p, len(bars) > 1, smallest),
            block * round(BAR_WIDTH * p / max(bars.values())),
        )
        for index, p in bars.items()
    ]
    return _columns(rows, ">><")


def _campaign(answer: Answer) -> Iterator[str]:
    rows = [(i + 1, f"{d:,}", answer["shown"]["taken"][i]) for i, d in enumerate(answer["defenders"])]
    yield from _columns([("Territory", "Defenders", "Chance to take it"), *rows], ">>>")
    yield ""
    yield f"The attacker takes them all: {answer['shown']['win']}"
    if "attackers_if_they_win" in answer:
        yield f"Attackers left if so: {answer['attackers_if_they_win']:,.2f} on average"


def needed(answer: Answer) -> list[str]:
    attackers, defenders = count(answer["attackers"], "attacker"), _defenders(answer)
    defending = "defenders_needed" in answer
    goal = f"{defenders} to hold against {attackers}" if defending else f"{attackers} to beat {defenders}"
    return [
        f"It takes {goal} at least {level(answer['chance'])} of the time.",
        f"The chance is then {answer['shown']['loss' if defending else 'win']}, under {_terms(answer)}.",
        counting(answer),
        *_notes(answer),
    ]


def roll(answer: Answer) -> Iterator[str]:
    yield from _heading(answer)
    if "rounds" in answer:
        yield from _rounds(answer["rounds"])
        yield ""
    verdict = {"win": "The attacker wins", "loss": "The defender holds", "retreat": "The attacker retreats"}
    yield f"{verdict[answer['result']]} after {count(answer['round_count'], 'round')}."
    left = {side: answer[f"{side}_left"] for side in ("attackers", "defenders")}
    yield " ".join(f"{side.title()} left: {n:,} (lost {answer[side] - n:,})." for side, n in left.items())
    repeat = f"To repeat these rolls, add --seed {answer['seed']}."
    if answer["win"] is None:
        yield f"This battle is too large to work out how lucky that was. {repeat}"
    else:
        yield _luck(answer["worse"], answer["better"], answer["shown"])
        yield f"The chance to win was {answer['shown']['win']}. {repeat}"


def _rounds(played: list[Answer]) -> list[str]:
    def dice(each: Answer, side: str) -> str:
        shown = list(map(str, each[f"{side}_dice"]))
        for value in each.get(f"{side}_rerolls", ()):
            shown[shown.index(str(value))] = f"1>{value}"
        return " ".join(shown)

    rows = [
        (
            number,
            dice(each, "attacker"),
            dice(each, "defender"),
            f"{each['attacker_losses']} v {each['defender_losses']}",
            f"{each['attackers_left']:,} v {each['defenders_left']:,}",
        )
        for number, each in enumerate(played, 1)
    ]
    key = ["1>4 is a 1 that was rolled again and became a 4."] * any("attacker_rerolls" in each for each in played)
    return _columns([("Round", "Attack", "Defense", "Lost", "Left"), *rows], "><<<<") + key


def _luck(worse: float, better: float, shown: dict[str, str]) -> str:
    """How a result ranks, given the chances of a worse and a better one for the attacker."""
    if worse == better == 0:
        return "Luck had no part in it."
    verdict = "Ordinary luck"
    if max(worse, better) >= 0.8:
        side = "attacker" if worse > better else "defender"
        verdict = f"{'Very lucky' if max(worse, better) >= 0.97 else 'Lucky'} for the {side}"
    return f"{verdict}: the attacker does worse in {shown['worse']} of battles and better in {shown['better']}."


def table(answer: Answer) -> Iterator[str]:
    """Attackers down and defenders across, in blocks as wide as the terminal."""
    yield f"The attacker's chance to win in percent, {answer['rules']} rules"
    yield counting(answer)
    attackers, defenders = (answer["table"][side].unique().tolist() for side in ("attackers", "defenders"))
    chances = answer["table"][["win", "loss"]].to_numpy().reshape(len(attackers), len(defenders), 2)
    smallest = float(chances[chances > 0].min())
    cell = max(4, len(str(defenders[-1])) + 1)
    across = max(1, (shutil.get_terminal_size().columns - 11) // cell)
    for first in range(0, len(defenders), across):
        yield ""
        yield " " * 10 + " defenders"
        yield "attackers " + "".join(f"{d:>{cell}}" for d in defenders[first : first + across])
        for a, row in zip(attackers, chances[:, first : first + across].tolist()):
            yield f"{a:>9} " + "".join(f"{as_shown(win, loss, smallest, digits=0)[:-1]:>{cell}}" for win, loss in row)


def rules(answer: Answer) -> Iterator[str]:
    if "named" in answer:
        yield from _named_rules(answer["named"])
        return
    yield f"{answer['rules']} rules"
    yield from answer["describe"]
    yield ""
    yield "A round of {} v {} dice:".format(*answer["dice"])
    rows = [(i, j, as_shown(p, 1 - p, 1), p) for i, j, p in map(dict.values, answer["round_odds"])]
    yield from _columns([("Attacker loses", "Defender loses", "Chance", "Exactly"), *rows], ">>><")


def _named_rules(named: list[Answer]) -> Iterator[str]:
    origin = None
    for rule in named:
        if rule["origin"] != origin:
            yield f"From {rule['origin']}"
        origin = rule["origin"]
        yield f"  {rule['name']:<19} {rule['effect']}"
    yield ""
    yield "Join names and settings with +, as in --rules capital+zombies or attacker.dice=4+ties=draw."
    own = [key.removeprefix("attacker") for key in SETTINGS if key.startswith("attacker.")]
    shared = [key for key in SETTINGS if "." not in key]
    yield f"Settings: {', '.join(shared)}, and for attacker or defender {listed(own)}."
