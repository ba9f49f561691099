"""One battle, roll by roll."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from .. import _checks
from ..rules import Rules, as_rules
from ..rules.model import TIE_LOSSES, dice_rolled, scores
from .rolling import check_seed


class Round(NamedTuple):
    """One roll of both sides' dice. The dice are as they fell, highest first, before any bonus."""

    attacker_dice: tuple[int, ...]
    defender_dice: tuple[int, ...]
    attacker_losses: int
    defender_losses: int
    attackers_left: int
    defenders_left: int


def play(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = "classic",
    retreat_at: int = 0,
    seed: int | None = None,
) -> Iterator[Round]:
    """Roll a battle and yield each round.

    >>> *_, last = play(200, 150, seed=1)
    >>> last.defenders_left
    0
    """
    attackers, defenders = _checks.armies(attackers, defenders)
    retreat_at = _checks.whole("retreat_at", retreat_at, 0, None)
    return _rounds(attackers, defenders, as_rules(rules), retreat_at, random.Random(check_seed(seed)))


def _rounds(attackers: int, defenders: int, rules: Rules, retreat_at: int, rng: random.Random) -> Iterator[Round]:
    while attackers > retreat_at and defenders > 0:
        attack, defense = (
            tuple(sorted((rng.randint(1, faces) for faces in side.faces[:dice]), reverse=True))
            for side, dice in zip((rules.attacker, rules.defender), dice_rolled(rules, attackers, defenders))
        )
        pairs = [
            (1, 0) if ours < theirs else (0, 1) if ours > theirs else TIE_LOSSES[rules.ties]
            for ours, theirs in zip(scores(rules.attacker, attack), scores(rules.defender, defense))
        ]
        lost, killed = map(sum, zip(*pairs))
        attackers, defenders = attackers - lost, defenders - killed
        yield Round(attack, defense, lost, killed, attackers, defenders)
