"""The search for a proof that all dice are best, or for a battle in which they are not. See `certificate`."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from ..dice import odds_at
from ..outputs.words import count
from ..rules import Rules, as_rules, dice_rolled
from .certificate import Gaps, Line

HORIZONS = 12, 24, 50, 100  # armies in all; the search widens only while some line is unsettled
FEW_DICE = 7  # with more on the table the fractions grow so long that it stops at the second horizon


class Counterexample(NamedTuple):
    """A side adds `gain` to its chance by rolling so few dice once, if all dice are rolled otherwise."""

    attackers: int
    defenders: int
    side: str
    dice: int
    against: int  # the attack dice that the defender answers; 0 for the attacker
    gain: Fraction

    def __str__(self) -> str:
        reply = f" against {self.against}" if self.against else ""
        dice = count(self.dice, "die")
        return f"at {self.attackers} v {self.defenders} the {self.side} gains by rolling {dice}{reply}"


@dataclass(frozen=True)
class Proof:
    """A certificate, a counterexample, or neither if the question stays open."""

    rules: Rules
    certificate: tuple[Line, ...] | None = None
    counterexample: Counterexample | None = None

    @property
    def proved(self) -> bool:
        return self.certificate is not None

    def __repr__(self) -> str:
        verdict = "proved" if self.proved else "neither proved nor refuted"
        if self.counterexample:
            verdict = f"false, {self.counterexample}"
        return f"<Proof that all dice are best, {self.rules} rules: {verdict}>"


def prove_all_dice(rules: Rules | str = "classic") -> Proof:
    """Prove that in battles of any size neither side gains by rolling fewer dice, or find the smallest where one does.

    The defender chooses knowing how many dice attack, but not what they show.

    >>> prove_all_dice().proved
    True
    """
    rules = as_rules(rules)
    gaps = Gaps(rules)
    horizons = HORIZONS if sum(dice_rolled(rules)) <= FEW_DICE else HORIZONS[:2]
    for horizon in horizons:
        counterexample = _smallest_counterexample(gaps, horizon)
        if counterexample:
            return Proof(rules, counterexample=counterexample)
        certificate = _certificate(gaps, horizon)
        if certificate is not None:
            return Proof(rules, certificate)
    return Proof(rules)


def _smallest_counterexample(gaps: Gaps, horizon: int) -> Counterexample | None:
    choices = sorted({line.choice for line in gaps.lines()})
    for total in range(2, horizon + 1):
        for a in range(1, total):
            d = total - a
            if min(a - gaps.attack_dice, d - gaps.defense_dice) >= gaps.most_lost:
                continue  # off the lines, a gap is an average of earlier ones
            for choice in choices:
                gain = -gaps.gap(choice, a, d)
                if gain > 0:
                    return Counterexample(a, d, *choice, gain)
    return None


def _certificate(gaps: Gaps, horizon: int) -> tuple[Line, ...] | None:
    """Every line with its roots and the earliest start that settles it, unless one has none within the horizon."""
    certificate = []
    for line in gaps.lines():
        line = _with_roots(line, gaps.rules)
        candidates = (line._replace(start=start) for start in range(horizon))
        settled = next(filter(gaps.settles, candidates), None)
        if settled is None:
            return None
        certificate.append(settled)
    return tuple(certificate)


def _with_roots(line: Line, rules: Rules) -> Line:
    """The roots of a line are the chances to stay in it, or in one before it, while the other side loses `step`."""
    fixed_side = ("attackers", "defenders").index(line.fixed)
    stays = []  # the rounds that cost the fixed side nothing: what they cost the other, and their chances
    for armies in range(1, line.armies + 1):
        for losses, p in odds_at(rules, **{line.fixed: armies}).items():
            if losses[fixed_side] == 0:
                stays.append((sum(losses), p))
    step = lcm(*(cost for cost, _ in stays))
    roots = sorted(p ** (step // cost) for cost, p in stays)
    return line._replace(step=step, roots=tuple(roots))
