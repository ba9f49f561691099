"""What each command computes and prints."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import riskstats as rs

from .. import _checks
from .._parameters import HELP, as_flag, read
from .._parsing import chance, whole_number
from .._tables import write_csv
from .._words import count, level
from ..rules import MAX_DICE, NAMED, dice_rolled
from . import text
from .arguments import read_armies

STATISTICS = ("win", "loss", "retreat", "mean", "std", "survival", "expected_attackers", "expected_defenders")


class Question:
    """What the commands share: the rules, the way attackers are counted, and the form of the answer."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.rules = rs.Rules.parse("classic" if options.rules is None else options.rules)
        self.behind = int(options.on_board)
        self.common = {"rules": str(self.rules), "on_board": options.on_board}
        self.counting = f"Attackers {'include' if self.behind else 'exclude'} the army that stays behind."

    def armies(self, fewest: int, most: int | None, wanted: str) -> list[int]:
        numbers = read_armies(self.options.armies)
        if not fewest <= len(numbers) <= (most or len(numbers)):
            typed = _checks.quote(" ".join(self.options.armies))
            raise ValueError(f"{self.options.command} takes {wanted}, not {typed}")
        return numbers

    def fighting(self, typed: int, name: str = "attackers", fewest: int = 0) -> int:
        """A typed count of attackers, without the army that stays behind."""
        where = " with --on-board" if self.behind else ""
        return _checks.whole(name, typed, fewest + self.behind, None, where) - self.behind

    def retreat_at(self) -> int:
        typed = self.options.retreat_at
        return 0 if typed is None else self.fighting(whole_number("--retreat-at", typed), "--retreat-at")

    def heading(self, attackers: int, path: Iterable[int], retreat_at: int = 0) -> list[str]:
        stop = f", retreat at {retreat_at + self.behind:,}" if retreat_at else ""
        sides = f"{count(attackers + self.behind, 'attacker')} v {text.defenders(path)}"
        return [f"{sides}, {self.rules} rules{stop}", self.counting, ""]

    def answer(self, result: dict[str, Any], lines: Iterable[str]) -> None:
        if self.options.json:
            print(json.dumps(self.common | result, default=str))
        else:
            for line in lines:
                print(line)


def run(options: Namespace) -> None:
    """Run the function below that has the command's name."""
    try:
        globals()[options.command](options)
    except ValueError as error:
        if getattr(options, "on_board", False) and re.match(r"(max_)?attackers (?!.*--on-board)", str(error)):
            raise ValueError(f"{error} (without the army that stays behind)") from None
        raise


def odds(options: Namespace) -> None:
    ask = Question(options)
    typed, *path = ask.armies(2, None, "the attackers and then the defenders, as in `odds 10 10`")
    attackers, retreat_at = ask.fighting(typed), ask.retreat_at()
    if len(path) > 1:
        if options.exact or retreat_at:
            raise ValueError("--exact and --retreat-at are for one battle, not for a campaign")
        return _campaign(ask, attackers, path)
    outcome = rs.battle(attackers, path[0], rules=ask.rules, retreat_at=retreat_at, exact=options.exact)
    result = {"attackers": typed, "defenders": path[0], "retreat_at": retreat_at + ask.behind}
    result |= {name: getattr(outcome, name) for name in STATISTICS}
    result["expected_attackers"] += ask.behind
    result |= {name: outcome.quantile(q) for name, q in _checks.quantile_columns(_checks.QUANTILES).items()}
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # whoever asks for fractions gets all their digits
    try:
        lines = [*ask.heading(attackers, path, retreat_at), *text.outcome(outcome, ask.behind)]
        ask.answer(result | {"pmf": outcome.margins}, lines)
    finally:
        sys.set_int_max_str_digits(limit)


def _campaign(ask: Question, attackers: int, path: list[int]) -> None:
    attack = rs.campaign(attackers, path, rules=ask.rules)
    table = [
        {"territories_taken": taken, "attackers_left": a + ask.behind, "defenders_left": d, "probability": p}
        for taken, a, d, p in attack.endings
    ]
    result = {
        "attackers": attackers + ask.behind,
        "defenders": path,
        "win": attack.win,
        "taken": attack.taken,
    }
    ask.answer(result | {"table": table}, [*ask.heading(attackers, path), *text.campaign(attack, ask.behind)])


def needed(options: Namespace) -> None:
    ask, wanted = Question(options), chance("--chance", options.chance)
    if options.defend:
        attackers = ask.fighting(ask.armies(1, 1, "one number of attackers with --defend")[0])
        path = [rs.defenders_needed(attackers, chance=wanted, rules=ask.rules)]
        outcome = rs.battle(attackers, path[0], rules=ask.rules)
        result = {"defenders_needed": path[0], "win": outcome.win, "loss": outcome.loss}
        goal = f"hold against {count(attackers + ask.behind, 'attacker')}"
        answer, reached = count(path[0], "defender"), outcome.shown("loss", against=wanted)
    else:
        path = ask.armies(1, None, "the defenders, as in `needed 7`")
        attackers = rs.attackers_needed(path, chance=wanted, rules=ask.rules)
        if len(path) > 1:
            attack = rs.campaign(attackers, path, rules=ask.rules)
            win, reached = attack.win, attack.shown(against=wanted)
        else:
            outcome = rs.battle(attackers, path[0], rules=ask.rules)
            win, reached = outcome.win, outcome.shown(against=wanted)
        result = {"attackers_needed": attackers + ask.behind, "win": win}
        goal = f"beat {text.defenders(path)}"
        answer = count(attackers + ask.behind, "attacker")
    sides = {"attackers": attackers + ask.behind, "defenders": path if len(path) > 1 else path[0]}
    lines = [f"It takes {answer} to {goal} at least {level(wanted)} of the time."]
    lines += [f"The chance is then {reached}, under {ask.rules} rules.", ask.counting]
    ask.answer(sides | {"chance": wanted} | result, lines)


def roll(options: Namespace) -> None:
    from random import randrange

    ask = Question(options)
    typed, defenders = ask.armies(2, 2, "the attackers and the defenders, as in `roll 200 150`")
    attackers, retreat_at = ask.fighting(typed), ask.retreat_at()
    seed = randrange(10**9) if options.seed is None else whole_number("--seed", options.seed)
    battle: dict[str, Any] = {"rules": ask.rules, "retreat_at": retreat_at}
    rounds = [
        each._replace(attackers_left=each.attackers_left + ask.behind)
        for each in rs.play(attackers, defenders, seed=seed, **battle)
    ]
    a, d = (rounds[-1].attackers_left, rounds[-1].defenders_left) if rounds else (typed, defenders)
    outcome, margin = rs.battle(attackers, defenders, **battle), a - ask.behind - d
    ending = "win" if d == 0 else "loss" if a == ask.behind else "retreat"
    luckier = sum(p for m, p in outcome.margins.items() if m > margin)
    result = {"attackers": typed, "defenders": defenders, "retreat_at": retreat_at + ask.behind, "seed": seed}
    result |= {"result": ending, "attackers_left": a, "defenders_left": d, "margin": margin}
    result |= {
        "round_count": len(rounds),
        "win": outcome.win,
        "mean": outcome.mean,
        "cdf": outcome.cdf(margin),
    }
    lines = ask.heading(attackers, [defenders], retreat_at)
    if options.rounds:
        result["rounds"] = [each._asdict() for each in rounds]
        lines += [*text.rounds(rounds), ""]
    verdict = {"win": "The attacker wins", "loss": "The defender holds", "retreat": "The attacker retreats"}
    lines += [
        f"{verdict[ending]} after {count(len(rounds), 'round')}.",
        f"Attackers left: {a:,} (lost {typed - a:,}). Defenders left: {d:,} (lost {defenders - d:,}).",
        text.luck(outcome.cdf(margin - 1), luckier),
        f"The chance to win was {outcome.shown()}. To repeat these rolls, add --seed {seed}.",
    ]
    ask.answer(result, lines)


def table(options: Namespace) -> None:
    ask = Question(options)
    if options.csv and options.json:
        raise ValueError("--csv and --json exclude each other")
    sizes = ask.armies(1, 2, "the most attackers and the most defenders, as in `table 25 25`")
    grid = rs.grid(ask.fighting(sizes[0], fewest=1), sizes[-1], rules=ask.rules)
    grid["attackers"] += ask.behind
    if options.json:
        print(json.dumps(ask.common)[:-1], end=', "table": [')  # in blocks, or a large grid would fill the memory
        for start in range(0, len(grid), 10_000):
            print(", " * (start > 0) + json.dumps(grid.iloc[start : start + 10_000].to_dict("records"))[1:-1], end="")
        print("]}")
    elif options.csv or not sys.stdout.isatty():
        write_csv(grid.assign(on_board="true") if ask.behind else grid, sys.stdout)
        sys.stdout.flush()
        print(f"Rules: {ask.rules}. {ask.counting}", file=sys.stderr)
    else:
        ask.answer(
            {},
            [f"The attacker's chance to win in percent, {ask.rules} rules", ask.counting, *text.grid(grid)],
        )


def rules(options: Namespace) -> None:
    ask = Question(options)
    if options.rules is None:
        named = [{"name": name, "effect": rule.effect, "origin": rule.origin} for name, rule in NAMED.items()]
        return ask.answer({"named": named}, text.named_rules())
    dice = dice_rolled(ask.rules, MAX_DICE, MAX_DICE)
    chances: dict[tuple[int, int], Fraction] = rs.round_odds(*dice, rules=ask.rules)
    result = {side: vars(getattr(ask.rules, side)) for side in ("attacker", "defender")}
    rounds = [{"attacker_losses": i, "defender_losses": j, "probability": p} for (i, j), p in chances.items()]
    settings = {"ties": ask.rules.ties, "match_dice": ask.rules.match_dice, "round_odds": rounds}
    ask.answer({**result, **settings}, text.one_rule_set(ask.rules, dice, chances))


def report(options: Namespace) -> None:
    given = {name: value for name in HELP if (value := getattr(options, name)) is not None}
    parameters = read({"output_dir": "build"} | given, as_flag)
    from ..report.build import build

    build(parameters)
