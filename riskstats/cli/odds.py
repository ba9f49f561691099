"""`riskstats odds`: the odds of a battle or a campaign."""

import locale
import math
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any

import riskstats as rs

from ..inputs.checks import QUANTILES, quantile_column
from ..inputs.parsing import whole_number
from ..outcome import EVENTS, as_shown
from ..outputs.bins import bin_span, bin_width
from ..outputs.words import level
from . import text
from .question import Answer, Question

STATISTICS = (*EVENTS, "mean", "std", "survival", "expected_attackers", "expected_defenders")
NEGLIGIBLE = 1e-250  # a chance too small to divide by
MOST_BARS = 24
BAR_WIDTH = 40


def answer(ask: Question) -> Answer:
    typed, *path = ask.armies(2, math.inf, "the attackers and then the defenders, as in `odds 10 10`")
    attackers = ask.fighting(typed)
    if len(path) > 1:
        return _campaign(ask, attackers, path)
    return _battle(ask, attackers, path[0])


def _battle(ask: Question, attackers: int, defenders: int) -> Answer:
    ask.refuse("is for a campaign, not for one battle", "leave", "rules_in")
    options = ask.battle_options() | {"exact": ask.options.exact, "balanced_blitz": ask.options.balanced_blitz}
    extra_events: dict[str, Any] = {}
    if ask.wear_down_to is not None:
        extra_events["worn_down"] = ask.is_worn_down
    if ask.options.win_with is not None:
        kept = ask.fighting(whole_number("--win-with", ask.options.win_with), "--win-with")
        extra_events["win_with"] = lambda a, d: d == 0 and a >= kept
        ask.asked["at_least_left"] = kept + ask.behind
    outcome = rs.battle(attackers, defenders, **options)

    result = ask.opening(attackers, [defenders])
    for name in STATISTICS:
        result[name] = getattr(outcome, name)
    for name, event in extra_events.items():
        result[name] = outcome.chance(event)
    result["expected_attackers"] += ask.behind
    if outcome.win > NEGLIGIBLE and not outcome.retreat:
        result["attackers_if_they_win"] = outcome.expected_attackers / outcome.win + ask.behind
    if outcome.loss > NEGLIGIBLE and not outcome.retreat:
        result["defenders_if_they_win"] = outcome.expected_defenders / outcome.loss
    for q in QUANTILES:
        result[quantile_column(q)] = outcome.quantile(q)
    events = EVENTS | extra_events
    result["shown"] = {name: outcome.shown(event) for name, event in events.items()}
    result["pmf"] = outcome.margins
    return result


def _campaign(ask: Question, attackers: int, path: list[int]) -> Answer:
    ask.refuse("is for one battle, not for a campaign", "exact", "stop_when", "wear_down_to", "win_with")
    attack = rs.campaign(attackers, path, **ask.path_options(len(path)))
    result = ask.opening(attackers, path) | {"win": attack.win, "taken": attack.taken}
    if attack.win:
        survivors = sum(left * p for taken, left, _, p in attack.endings if taken == len(path))
        result["attackers_if_they_win"] = survivors / attack.win + ask.behind
    each_taken = [attack.shown(place) for place in range(len(path))]
    result["shown"] = {"win": attack.shown(), "taken": each_taken}
    result["table"] = [
        {"territories_taken": taken, "attackers_left": a + ask.behind, "defenders_left": d, "probability": p}
        for taken, a, d, p in attack.endings
    ]
    return result


def lines(answer: Answer) -> Iterator[str]:
    yield from text.heading(answer)
    if "taken" in answer:
        yield from _campaign_lines(answer)
    else:
        yield from _battle_lines(answer)
    yield from text.notes(answer)


def _battle_lines(answer: Answer) -> Iterator[str]:
    labels = _event_labels(answer)
    rows = []
    for event, label in labels.items():
        chance = answer["shown"][event]
        if isinstance(answer[event], Fraction):
            chance += f" = {answer[event]}"
        rows.append((label, chance))
    for side in ("attackers", "defenders"):
        left = f"{float(answer[f'expected_{side}']):,.2f} on average"
        if f"{side}_if_they_win" in answer and "retreat" not in labels:
            left += f", or {float(answer[f'{side}_if_they_win']):,.2f} if they win"
        rows.append((f"{side.title()} left", left))
    yield from text.columns(rows, "<<")
    yield ""
    yield "Margin: attackers left that can fight, minus defenders left"
    yield f"Mean {text.margin(answer['mean'], 2)}, standard deviation {answer['std']:,.2f}"
    quantiles = [f"{level(q)}: {text.margin(answer[quantile_column(q)])}" for q in QUANTILES]
    yield "Quantiles  " + "   ".join(quantiles)
    yield ""
    yield from _histogram(answer["pmf"])


def _event_labels(answer: Answer) -> dict[str, str]:
    labels = {"win": "Attacker wins", "loss": "Defender holds"}
    if text.retreats(answer) or "stop_when" in answer or "wear_down_to" in answer:
        labels |= {"loss": "Attacker is wiped out", "retreat": "Attacker retreats"}
    if "worn_down" in answer:
        labels["worn_down"] = f"Defenders down to {answer['wear_down_to']:,} or fewer"
    if "win_with" in answer:
        labels["win_with"] = f"Attacker wins with {answer['at_least_left']:,} or more left"
    return labels


def _histogram(pmf: dict[int, Any]) -> Iterator[str]:
    """Bars for the middle 99.9%. The outermost ones take in the tails."""
    margins = list(pmf)
    chances = [float(p) for p in pmf.values()]
    cumulative = list(accumulate(chances))
    low = margins[bisect_left(cumulative, 0.0005)]
    high = margins[bisect_left(cumulative, 0.9995)]
    width = bin_width(low, high, MOST_BARS)
    bars = defaultdict(list)  # the margins that occur in each
    for margin in margins:
        bars[bin_span(min(max(margin, low), high), width)].append(margin)
    heights = [sum(pmf[margin] for margin in bar) for bar in bars.values()]
    rows = []
    for bar, height in zip(bars.values(), heights):
        label = text.margin(bar[0])
        if len(bar) > 1:
            label += f" to {text.margin(bar[-1])}"
        length = round(BAR_WIDTH * height / max(heights))
        rows.append((label, as_shown(height, len(bars) > 1, min(chances)), _block() * length))
    return text.columns(rows, ">><")


def _block() -> str:
    """What a bar is made of: a full block, if the terminal takes UTF-8."""
    stream = sys.stdout.encoding or ""
    terminal = "utf" if sys.platform == "win32" else locale.getencoding()
    return "█" if "utf" in stream.lower() and "utf" in terminal.lower() else "#"


def _campaign_lines(answer: Answer) -> Iterator[str]:
    rows = [("Territory", "Defenders", "Chance to take it")]
    for place, defenders in enumerate(answer["defenders"]):
        rows.append((str(place + 1), f"{defenders:,}", answer["shown"]["taken"][place]))
    yield from text.columns(rows, ">>>")
    yield ""
    yield f"The attacker takes them all: {answer['shown']['win']}"
    if "attackers_if_they_win" in answer:
        yield f"Attackers left if so: {answer['attackers_if_they_win']:,.2f} on average"
