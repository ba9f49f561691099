"""`riskstats needed`: the fewest armies that reach a chance."""

import math
from collections.abc import Iterator

import riskstats as rs

from ..inputs.parsing import chance
from ..outputs.words import count, level
from . import text
from .question import Answer, Question


def answer(ask: Question) -> Answer:
    wanted = chance("--chance", ask.options.chance)
    return _to_hold(ask, wanted) if ask.options.defend else _to_win(ask, wanted)


def _to_hold(ask: Question, wanted: float) -> Answer:
    ask.refuse("is for an attack, and does not go with --defend", "leave", "rules_in", "retreat_at")
    (typed,) = ask.armies(1, 1, "one number of attackers with --defend")
    attackers = ask.fighting(typed)
    options = {"rules": ask.rules, "balanced_blitz": ask.options.balanced_blitz}
    defenders = rs.defenders_needed(attackers, chance=wanted, **options)
    battle = rs.battle(attackers, defenders, **options)
    return ask.opening(attackers, [defenders]) | {
        "chance": wanted,
        "defenders_needed": defenders,
        "win": battle.win,
        "loss": battle.loss,
        "shown": {"loss": battle.shown("loss", against=wanted)},
    }


def _to_win(ask: Question, wanted: float) -> Answer:
    path = ask.armies(1, math.inf, "the defenders, as in `needed 7`")
    if len(path) == 1:
        ask.refuse("is for a campaign, not for one battle", "leave", "rules_in")
    options = ask.path_options(len(path))
    attackers = rs.attackers_needed(path, chance=wanted, **options)
    attack = (
        rs.campaign(attackers, path, **options)
        if len(path) > 1
        else rs.battle(attackers, path[0], balanced_blitz=ask.options.balanced_blitz, **ask.battle_options())
    )
    return ask.opening(attackers, path) | {
        "chance": wanted,
        "attackers_needed": attackers + ask.behind,
        "win": attack.win,
        "shown": {"win": attack.shown(against=wanted)},
    }


def lines(answer: Answer) -> Iterator[str]:
    attackers = count(answer["attackers"], "attacker")
    defenders = text.defenders(answer)
    if "defenders_needed" in answer:
        goal = f"{defenders} to hold against {attackers}"
        reached = answer["shown"]["loss"]
    else:
        goal = f"{attackers} to beat {defenders}"
        reached = answer["shown"]["win"]
    yield f"It takes {goal} at least {level(answer['chance'])} of the time."
    yield f"The chance is then {reached}, under {text.terms(answer)}."
    yield text.counting(answer)
    yield from text.notes(answer)
