"""One battle, roll by roll."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ..inputs import checks
from ..rules import TIE_LOSSES, Rules, Side, as_rules, dice_rolled, scores
from .options import Seed, check_seed, refuse_blitz

Faces = tuple[int, ...]


class Round(NamedTuple):
    """One roll of both sides' dice. The dice are highest first, after any re-roll and before any bonus."""

    attacker_dice: Faces
    defender_dice: Faces
    attacker_losses: int
    defender_losses: int
    attackers_left: int
    defenders_left: int
    attacker_rerolls: Faces  # what each 1 that was rolled again became
    defender_rerolls: Faces


def play(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    retreat_at: int = 0,
    stop: checks.Stop | None = None,
    seed: Seed = None,
    balanced_blitz: bool = False,
) -> Iterator[Round]:
    """Roll a battle and yield each round.

    >>> *_, last = play(200, 150, seed=1)
    >>> last.defenders_left
    0
    """
    attackers, defenders = checks.armies(attackers, defenders)
    retreat_at = checks.whole("retreat_at", retreat_at, 0)
    checks.function("stop", stop, "lambda a, d: a < d")
    refuse_blitz(balanced_blitz)
    return _rounds(attackers, defenders, as_rules(rules), retreat_at, stop, random.Random(check_seed(seed)))


def _rounds(
    attackers: int, defenders: int, rules: Rules, retreat_at: int, stop: checks.Stop | None, rng: random.Random
) -> Iterator[Round]:
    while attackers > retreat_at and defenders > 0:
        if stop and stop(attackers, defenders):
            return
        attack_dice, defense_dice = dice_rolled(rules, attackers, defenders)
        attack, attacker_rerolls = _roll(rules.attacker, attack_dice, rng)
        defense, defender_rerolls = _roll(rules.defender, defense_dice, rng)
        lost, killed = _losses(rules, attack, defense)
        attackers -= lost
        defenders -= killed
        yield Round(attack, defense, lost, killed, attackers, defenders, attacker_rerolls, defender_rerolls)


def _roll(side: Side, dice: int, rng: random.Random) -> tuple[Faces, Faces]:
    """A side's dice, and those of them that were a 1 at first."""
    roll: list[int] = []
    again: list[int] = []
    for faces in side.faces[:dice]:
        value = rng.randint(1, faces)
        if value == 1 and len(again) < side.reroll_ones:
            while value == 1:
                value = rng.randint(1, faces)
            again.append(value)
        roll.append(value)
    return tuple(sorted(roll, reverse=True)), tuple(again)


def _losses(rules: Rules, attack: Faces, defense: Faces) -> tuple[int, int]:
    """The attacker's and the defender's. The lower die of each pair costs its side an army."""
    lost_in_tie, killed_in_tie = TIE_LOSSES[rules.ties]
    lost = killed = 0
    compared = scores(rules.attacker, attack)[: rules.pairs]
    for ours, theirs in zip(compared, scores(rules.defender, defense)):
        if ours < theirs:
            lost += 1
        elif ours > theirs:
            killed += 1
        else:
            lost += lost_in_tie
            killed += killed_in_tie
    return lost, killed
