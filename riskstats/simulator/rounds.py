"""One battle, roll by roll."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ..inputs import checks
from ..rules import TIE_LOSSES, Rules, Side, as_rules, dice_rolled, scores
from .rolling import Seed, check_seed, refuse_blitz


class _Round(NamedTuple):
    attacker_dice: tuple[int, ...]
    defender_dice: tuple[int, ...]
    attacker_losses: int
    defender_losses: int
    attackers_left: int
    defenders_left: int


class Round(_Round):
    """One roll of both sides' dice. The dice are highest first, after any re-roll and before any bonus.

    The re-rolls are what each 1 that was rolled again became. They are no items of the tuple, which unpacks into six.
    """

    attacker_rerolls: tuple[int, ...] = ()
    defender_rerolls: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + "".join(f", {name}={dice}" for name, dice in vars(self).items() if dice) + ")"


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
    retreat_at = checks.whole("retreat_at", retreat_at, 0, None)
    checks.function("stop", stop, "lambda a, d: a < d")
    refuse_blitz(balanced_blitz)
    return _rounds(attackers, defenders, as_rules(rules), retreat_at, stop, random.Random(check_seed(seed)))


def _rounds(
    attackers: int, defenders: int, rules: Rules, retreat_at: int, stop: checks.Stop | None, rng: random.Random
) -> Iterator[Round]:
    while attackers > retreat_at and defenders > 0 and not (stop and stop(attackers, defenders)):
        dice = dice_rolled(rules, attackers, defenders)
        (attack, ours_again), (defense, theirs_again) = (
            _roll(rules.attacker, dice[0], rng),
            _roll(rules.defender, dice[1], rng),
        )
        pairs = [
            (1, 0) if ours < theirs else (0, 1) if ours > theirs else TIE_LOSSES[rules.ties]
            for ours, theirs in zip(scores(rules.attacker, attack), scores(rules.defender, defense))
        ]
        lost, killed = map(sum, zip(*pairs[: rules.pairs]))
        attackers, defenders = attackers - lost, defenders - killed
        played = Round(attack, defense, lost, killed, attackers, defenders)
        if ours_again or theirs_again:
            played.attacker_rerolls, played.defender_rerolls = ours_again, theirs_again
        yield played


def _roll(side: Side, dice: int, rng: random.Random) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A side's dice, and those of them that were a 1 at first."""
    roll: list[int] = []
    again: tuple[int, ...] = ()
    for faces in side.faces[:dice]:
        value = rng.randint(1, faces)
        if value == 1 and len(again) < side.reroll_ones:
            while value == 1:
                value = rng.randint(1, faces)
            again += (value,)
        roll.append(value)
    return tuple(sorted(roll, reverse=True)), again
