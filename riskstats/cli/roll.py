"""`riskstats roll`: a battle rolled for the players, and how lucky it was."""

from collections.abc import Iterator
from random import randrange

import riskstats as rs

from ..inputs.checks import BeyondLimit
from ..inputs.parsing import whole_number
from ..outcome import EVENTS, Outcome
from ..outputs.words import count
from ..simulator.rolling import dice_for
from . import text
from .question import Answer, Question

MAX_ROUNDS = 2_000_000  # only drawn rounds can make a battle this long
LUCKY = 0.8  # the share of battles that go worse for a lucky side
VERY_LUCKY = 0.97
VERDICTS = {"win": "The attacker wins", "loss": "The defender holds", "retreat": "The attacker retreats"}


def answer(ask: Question) -> Answer:
    typed, defenders = ask.armies(2, 2, "the attackers and the defenders, as in `roll 200 150`")
    attackers = ask.fighting(typed)
    options = ask.battle_options()
    seed = randrange(10**9) if ask.options.seed is None else whole_number("--seed", ask.options.seed)
    rolling = rs.play(attackers, defenders, seed=seed, balanced_blitz=ask.options.balanced_blitz, **options)
    _refuse_endless(ask, attackers, defenders)
    rounds = list(rolling)
    a = rounds[-1].attackers_left if rounds else attackers
    d = rounds[-1].defenders_left if rounds else defenders
    result: Answer = ask.opening(attackers, [defenders]) | {
        "seed": seed,
        "result": next(name for name, event in EVENTS.items() if event(a, d)),
        "round_count": len(rounds),
        "attackers_left": a + ask.behind,
        "defenders_left": d,
        "margin": a - d,
    }
    if ask.options.rounds:
        result["rounds"] = [each._asdict() for each in rounds]
        for each in result["rounds"]:
            each["attackers_left"] += ask.behind
    try:
        outcome = rs.battle(attackers, defenders, **options)
    except BeyondLimit:  # too large to solve, which does not spoil the rolls
        return result | {"win": None, "mean": None, "cdf": None}
    return result | _against_the_odds(outcome, a - d)


def _refuse_endless(ask: Question, attackers: int, defenders: int) -> None:
    if ask.rules.ties != "draw":
        return
    at_risk = max(attackers - ask.retreat_at, 0)
    rounds = dice_for(ask.rules).expected_rounds(at_risk, defenders)
    if rounds > MAX_ROUNDS:
        raise ValueError(f"this battle would take about {rounds:,.0f} rounds; the limit for roll is {MAX_ROUNDS:,}")


def _against_the_odds(outcome: Outcome, margin: int) -> Answer:
    def worse(a: int, d: int) -> bool:
        return a - d < margin

    def better(a: int, d: int) -> bool:
        return a - d > margin

    return {
        "win": outcome.win,
        "mean": outcome.mean,
        "cdf": outcome.cdf(margin),
        "worse": outcome.chance(worse),
        "better": outcome.chance(better),
        "shown": {"win": outcome.shown(), "worse": outcome.shown(worse), "better": outcome.shown(better)},
    }


def lines(answer: Answer) -> Iterator[str]:
    yield from text.heading(answer)
    if "rounds" in answer:
        yield from _round_lines(answer["rounds"])
        yield ""
    yield f"{VERDICTS[answer['result']]} after {count(answer['round_count'], 'round')}."
    yield f"{_left(answer, 'attackers')} {_left(answer, 'defenders')}"
    repeat = f"To repeat these rolls, add --seed {answer['seed']}."
    if answer["win"] is None:
        yield f"This battle is too large to work out how lucky that was. {repeat}"
    else:
        yield _luck(answer["worse"], answer["better"], answer["shown"])
        yield f"The chance to win was {answer['shown']['win']}. {repeat}"


def _left(answer: Answer, side: str) -> str:
    left = answer[f"{side}_left"]
    return f"{side.title()} left: {left:,} (lost {answer[side] - left:,})."


def _round_lines(rounds: list[Answer]) -> Iterator[str]:
    rows = [("Round", "Attack", "Defense", "Lost", "Left")]
    for number, each in enumerate(rounds, 1):
        lost = f"{each['attacker_losses']} v {each['defender_losses']}"
        left = f"{each['attackers_left']:,} v {each['defenders_left']:,}"
        rows.append((str(number), _hand(each, "attacker"), _hand(each, "defender"), lost, left))
    yield from text.columns(rows, "><<<<")
    if any(each["attacker_rerolls"] or each["defender_rerolls"] for each in rounds):
        yield "1>4 is a 1 that was rolled again and became a 4."


def _hand(rolled: Answer, side: str) -> str:
    dice = [str(die) for die in rolled[f"{side}_dice"]]
    for die in rolled[f"{side}_rerolls"]:
        dice[dice.index(str(die))] = f"1>{die}"
    return " ".join(dice)


def _luck(worse: float, better: float, shown: dict[str, str]) -> str:
    """How a result ranks, given the chances of a worse and a better one for the attacker."""
    if worse == better == 0:
        return "Luck had no part in it."
    side = "attacker" if worse > better else "defender"
    if max(worse, better) >= VERY_LUCKY:
        verdict = f"Very lucky for the {side}"
    elif max(worse, better) >= LUCKY:
        verdict = f"Lucky for the {side}"
    else:
        verdict = "Ordinary luck"
    return f"{verdict}: the attacker does worse in {shown['worse']} of battles and better in {shown['better']}."
