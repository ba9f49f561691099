"""What each command computes: one answer, as data. `text` lays it out for a person, and JSON is the other view.

Counts of attackers in an answer are as the user counts them. `shown` holds chances as a person should read them.
"""

from argparse import Namespace
from random import randrange
from typing import Any

import riskstats as rs

from ..inputs import checks
from ..inputs.parsing import chance, whole_number
from ..outcome import EVENTS
from ..rules import dice_rolled
from ..simulator.rolling import dice_for
from .question import Question

Answer = dict[str, Any]

MAX_ROUNDS = 2_000_000  # only drawn rounds can make a battle this long
STATISTICS = (*EVENTS, "mean", "std", "survival", "expected_attackers", "expected_defenders")


def odds(options: Namespace) -> Answer:
    ask = Question(options)
    typed, *path = ask.armies(2, None, "the attackers and then the defenders, as in `odds 10 10`")
    attackers = ask.fighting(typed)
    if len(path) > 1:
        return _campaign(ask, attackers, path)
    ask.refuse("is for a campaign, not for one battle", "leave", "rules_in")
    battle, events = ask.battle(), dict(EVENTS)
    if ask.wear_down_to is not None:
        events["worn_down"] = lambda a, d: d <= ask.wear_down_to
    if options.win_with is not None:
        kept = ask.fighting(whole_number("--win-with", options.win_with), "--win-with")
        events["win_with"] = lambda a, d: d == 0 and a >= kept
        ask.asked["at_least_left"] = kept + ask.behind
    outcome = rs.battle(attackers, path[0], exact=options.exact, balanced_blitz=options.balanced_blitz, **battle)
    result = ask.sides(attackers, path) | {name: getattr(outcome, name) for name in STATISTICS}
    result |= {name: outcome.chance(event) for name, event in events.items() if name not in EVENTS}
    result["expected_attackers"] += ask.behind
    for side, won, behind in (("attackers", outcome.win, ask.behind), ("defenders", outcome.loss, 0)):
        if won > 1e-250 and not outcome.retreat:
            result[f"{side}_if_they_win"] = getattr(outcome, f"expected_{side}") / won + behind
    result |= {name: outcome.quantile(q) for name, q in checks.quantile_columns(checks.QUANTILES).items()}
    return result | {"shown": {name: outcome.shown(event) for name, event in events.items()}, "pmf": outcome.margins}


def _campaign(ask: Question, attackers: int, path: list[int]) -> Answer:
    ask.refuse("is for one battle, not for a campaign", "exact", "stop_when", "wear_down_to", "win_with")
    attack = rs.campaign(attackers, path, **ask.path(len(path)))
    result = ask.sides(attackers, path) | {"win": attack.win, "taken": attack.taken}
    if attack.win:
        left = sum(a * p for taken, a, _, p in attack.endings if taken == len(path)) / attack.win
        result["attackers_if_they_win"] = left + ask.behind
    result["shown"] = {"win": attack.shown(), "taken": [attack.shown(place) for place in range(len(path))]}
    result["table"] = [
        {"territories_taken": taken, "attackers_left": a + ask.behind, "defenders_left": d, "probability": p}
        for taken, a, d, p in attack.endings
    ]
    return result


def needed(options: Namespace) -> Answer:
    ask, wanted, blitz = Question(options), chance("--chance", options.chance), options.balanced_blitz
    if options.defend:
        ask.refuse("is for an attack, and does not go with --defend", "leave", "rules_in", "retreat_at")
        attackers = ask.fighting(ask.armies(1, 1, "one number of attackers with --defend")[0])
        defenders = rs.defenders_needed(attackers, chance=wanted, rules=ask.rules, balanced_blitz=blitz)
        held = rs.battle(attackers, defenders, rules=ask.rules, balanced_blitz=blitz)
        result = {"chance": wanted, "defenders_needed": defenders, "win": held.win, "loss": held.loss}
        return ask.sides(attackers, [defenders]) | result | {"shown": {"loss": held.shown("loss", against=wanted)}}
    path = ask.armies(1, None, "the defenders, as in `needed 7`")
    if len(path) == 1:
        ask.refuse("is for a campaign, not for one battle", "leave", "rules_in")
    along = ask.path(len(path))
    attackers = rs.attackers_needed(path, chance=wanted, **along)
    attack = (
        rs.campaign(attackers, path, **along)
        if path[1:]
        else rs.battle(attackers, path[0], balanced_blitz=blitz, **ask.battle())
    )
    result = {"chance": wanted, "attackers_needed": attackers + ask.behind, "win": attack.win}
    return ask.sides(attackers, path) | result | {"shown": {"win": attack.shown(against=wanted)}}


def roll(options: Namespace) -> Answer:
    ask = Question(options)
    typed, defenders = ask.armies(2, 2, "the attackers and the defenders, as in `roll 200 150`")
    attackers, battle = ask.fighting(typed), ask.battle()
    seed = randrange(10**9) if options.seed is None else whole_number("--seed", options.seed)
    played = rs.play(attackers, defenders, seed=seed, balanced_blitz=options.balanced_blitz, **battle)
    spare = max(attackers - ask.retreat_at, 0)
    if ask.rules.ties == "draw" and (many := dice_for(ask.rules).expected_rounds(spare, defenders)) > MAX_ROUNDS:
        raise ValueError(f"this battle would take about {many:,.0f} rounds; the limit for roll is {MAX_ROUNDS:,}")
    rounds = list(played)
    a, d = rounds[-1][-2:] if rounds else (attackers, defenders)
    ending = next(name for name, event in EVENTS.items() if event(a, d))
    result = ask.sides(attackers, [defenders]) | {"seed": seed, "result": ending, "round_count": len(rounds)}
    result |= {"attackers_left": a + ask.behind, "defenders_left": d, "margin": a - d}
    if options.rounds:
        result["rounds"] = [
            each._asdict() | vars(each) | {"attackers_left": each.attackers_left + ask.behind} for each in rounds
        ]
    try:
        outcome = rs.battle(attackers, defenders, **battle)
    except checks.BeyondLimit:  # too large to solve, which does not spoil the rolls
        return result | dict.fromkeys(["win", "mean", "cdf"])
    luck = {"worse": lambda x, y: x - y < a - d, "better": lambda x, y: x - y > a - d}
    result |= {"win": outcome.win, "mean": outcome.mean, "cdf": outcome.cdf(a - d)}
    result |= {name: outcome.chance(event) for name, event in luck.items()}
    return result | {"shown": {"win": outcome.shown()} | {name: outcome.shown(event) for name, event in luck.items()}}


def table(options: Namespace) -> Answer:
    ask = Question(options)
    if options.csv and options.json:
        raise ValueError("--csv and --json exclude each other")
    sizes = ask.armies(1, 2, "the most attackers and the most defenders, as in `table 25 25`")
    grid = rs.grid(ask.fighting(sizes[0], fewest=1), sizes[-1], rules=ask.rules)
    grid["attackers"] += ask.behind
    return ask.asked | {"table": grid}


def rules(options: Namespace) -> Answer:
    ask = Question(options)
    if options.rules is None:
        named = [
            {"name": name, "effect": each.effect, "origin": each.origin} for name, each in rs.named_rules().items()
        ]
        return ask.asked | {"named": named}
    dice = dice_rolled(ask.rules)
    rounds = [
        {"attacker_losses": i, "defender_losses": j, "probability": p}
        for (i, j), p in rs.round_odds(*dice, rules=ask.rules).items()
    ]
    result = {side: vars(getattr(ask.rules, side)) for side in ("attacker", "defender")}
    result |= {name: getattr(ask.rules, name) for name in ("ties", "match_dice", "pairs")}
    return ask.asked | result | {"describe": ask.rules.describe(), "dice": dice, "round_odds": rounds}
