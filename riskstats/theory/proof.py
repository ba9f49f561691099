"""The search for a proof that all dice are best, or for a battle in which they are not. See `certificate`."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from ..dice import odds_at
from ..outputs.words import count
from ..rules import Rules, as_rules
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
        return (
            f"at {self.attackers} v {self.defenders} the {self.side} gains by rolling {count(self.dice, 'die')}{reply}"
        )


@dataclass(frozen=True, repr=False)
class Proof:
    """A certificate, a counterexample, or neither if the question stays open."""

    rules: Rules
    certificate: tuple[Line, ...] | None = None
    counterexample: Counterexample | None = None

    @property
    def proved(self) -> bool:
        return self.certificate is not None

    def __repr__(self) -> str:
        verdict = f"false, {self.counterexample}" if self.counterexample else "neither proved nor refuted"
        return f"<Proof that all dice are best, {self.rules} rules: {'proved' if self.proved else verdict}>"


def prove_all_dice(rules: Rules | str = "classic") -> Proof:
    """Prove that in battles of any size neither side gains by rolling fewer dice, or find the smallest where one does.

    The defender chooses knowing how many dice attack, but not what they show.

    >>> prove_all_dice().proved
    True
    """
    gaps = Gaps(as_rules(rules))
    lines = {_with_roots(line, gaps.rules): 0 for line in gaps.lines()}  # each with its start, once one is found
    choices = sorted({line[:3] for line in lines})
    for horizon in HORIZONS if sum(gaps.full.values()) <= FEW_DICE else HORIZONS[:2]:
        for a, d in ((a, total - a) for total in range(2, horizon + 1) for a in range(1, total)):
            if a < gaps.full["attackers"] + gaps.reach or d < gaps.full["defenders"] + gaps.reach:
                for choice in choices:
                    if (gap := gaps.gap(*choice, a, d)) < 0:
                        return Proof(gaps.rules, counterexample=Counterexample(a, d, *choice, -gap))
        for line in [line for line, start in lines.items() if not start]:
            lines[line] = next((n for n in range(horizon) if gaps.settles(line._replace(start=n))), 0)
            if not lines[line]:
                break
        else:
            return Proof(gaps.rules, tuple(line._replace(start=start) for line, start in lines.items()))
    return Proof(gaps.rules)


def _with_roots(line: Line, rules: Rules) -> Line:
    """The roots of a line are the chances to stay in it, or in one before it, while the other side loses `step`."""
    axis = int(line.fixed == "defenders")
    stays = []
    for n in range(1, line.armies + 1):
        odds = odds_at(rules, defenders=n) if axis else odds_at(rules, attackers=n)
        stays += [(sum(losses), p) for losses, p in odds.items() if losses[axis] == 0]
    step = lcm(*(cost for cost, _ in stays))
    return line._replace(step=step, roots=tuple(sorted(p ** (step // cost) for cost, p in stays)))
