"""`riskstats rules`: the named rules, or what one rule set does."""

from collections.abc import Iterator

import riskstats as rs

from ..outcome import as_shown
from ..outputs.words import listed
from ..rules import dice_rolled
from ..rules.text import SETTINGS
from . import text
from .question import Answer, Question


def answer(ask: Question) -> Answer:
    if ask.options.rules is None:
        named = rs.named_rules().items()
        rows = [{"name": name, "effect": each.effect, "origin": each.origin} for name, each in named]
        return ask.asked | {"named": rows}
    rules = ask.rules
    dice = dice_rolled(rules)
    odds = rs.round_odds(*dice, rules=rules)
    return ask.asked | {
        "attacker": vars(rules.attacker),
        "defender": vars(rules.defender),
        "ties": rules.ties,
        "match_dice": rules.match_dice,
        "pairs": rules.pairs,
        "describe": rules.describe(),
        "dice": dice,
        "round_odds": [
            {"attacker_losses": deaths, "defender_losses": kills, "probability": p}
            for (deaths, kills), p in odds.items()
        ],
    }


def lines(answer: Answer) -> Iterator[str]:
    if "named" in answer:
        yield from _named_lines(answer["named"])
        return
    yield f"{answer['rules']} rules"
    yield from answer["describe"]
    yield ""
    yield "A round of {} v {} dice:".format(*answer["dice"])
    rows = [("Attacker loses", "Defender loses", "Chance", "Exactly")]
    for ending in answer["round_odds"]:
        deaths, kills, p = ending.values()
        rows.append((deaths, kills, as_shown(p, 1 - p, 1), p))
    yield from text.columns(rows, ">>><")


def _named_lines(named: list[Answer]) -> Iterator[str]:
    origin = None
    for rule in named:
        if rule["origin"] != origin:
            origin = rule["origin"]
            yield f"From {origin}"
        yield f"  {rule['name']:<19} {rule['effect']}"
    yield ""
    yield "Join names and settings with +, as in --rules capital+zombies or attacker.dice=4+ties=draw."
    of_a_side = [key.removeprefix("attacker") for key in SETTINGS if key.startswith("attacker.")]
    of_both = [key for key in SETTINGS if "." not in key]
    yield f"Settings: {', '.join(of_both)}, and for attacker or defender {listed(of_a_side)}."
