"""The checker of a proof that all dice are best. It trusts the odds of a round, and nothing in the certificate.

Let W be the attacker's chance when all dice are rolled. A *gap* is what a side gives up by rolling fewer in one
round, with W from then on. If no gap is negative, no plan helps either: take its departures back one at a time.

Let a round cost a side at most m armies. With m armies more than dice on both sides, every W in a gap obeys the
recurrence of a full round, so the gap does too: it is an average of earlier gaps. That leaves a few rows and
columns, each an endless sequence s. If s(n + step) - r s(n) is never negative, with r >= 0, and neither are the
first `step` terms, then neither is s. A certificate lists roots r that peel each line down to zeros in this way.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ..dice import round_odds
from ..rules import Rules, as_rules, dice_rolled, matchups

MAX_TERMS = 250


class Line(NamedTuple):
    """The gaps of one choice, in the battles whose `fixed` side ("attackers" or "defenders") has so many armies."""

    side: str
    dice: int
    against: int
    fixed: str
    armies: int
    start: int = 0  # the other side's armies from which the roots take over; below, each gap is computed
    step: int = 1
    roots: tuple[Fraction, ...] = ()


class Gaps:
    """The gaps of a set of rules, in fractions."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.odds = {dice: round_odds(*dice, rules=rules) for dice in matchups(rules)}
        self.full = dict(zip(("attackers", "defenders"), dice_rolled(rules)))
        self.reach = max(max(losses) for odds in self.odds.values() for losses in odds)
        self.win, self.after, self.gap = cache(self._win), cache(self._after), cache(self._gap)

    def _win(self, a: int, d: int) -> Fraction:
        if a == 0 or d == 0:
            return Fraction(a > 0)
        odds = self.odds[dice_rolled(self.rules, a, d)]
        decided = sum(p * self.win(a - i, d - j) for (i, j), p in odds.items() if i or j)
        return decided / (1 - odds.get((0, 0), Fraction(0)))

    def _after(self, a: int, d: int, attack: int, defense: int) -> Fraction:
        """The attacker's chance if this round is rolled with these dice."""
        if (attack, defense) == dice_rolled(self.rules, a, d):
            return self.win(a, d)
        return sum((p * self.win(a - i, d - j) for (i, j), p in self.odds[attack, defense].items()), Fraction(0))

    def _gap(self, side: str, dice: int, against: int, a: int, d: int) -> Fraction:
        """What the side loses by this choice, or 0 if the armies do not allow it."""
        if side == "attacker" and dice <= a:
            return self.win(a, d) - self.after(a, d, *dice_rolled(self.rules, dice, d))
        if side == "defender" and dice <= d and against <= a:
            return self.after(a, d, against, dice) - self.after(a, d, *dice_rolled(self.rules, against, d))
        return Fraction(0)

    def lines(self) -> Iterator[Line]:
        """Every line that a proof must settle: those outside the recurrence in which the choice can arise."""
        choices = [("attacker", dice, 0) for dice in range(1, self.full["attackers"])]
        choices += [("defender", j, i) for i, j in self.odds if (i, j + 1) in self.odds]
        for side, dice, against in choices:
            fewest = (dice + 1, 1) if side == "attacker" else (against, dice + 1)
            for (fixed, full), first in zip(self.full.items(), fewest):
                yield from (Line(side, dice, against, fixed, n) for n in range(first, full + self.reach))

    def settles(self, line: Line) -> bool:
        """Whether the line's roots show that none of its gaps is negative."""
        # Once the other side has all its dice, one matrix carries this many values of W (of 1 - W, in a column)
        # along the line. By Cayley-Hamilton, a combination of them that is 0 so many times running stays 0.
        order = line.armies * (self.reach + 1)
        steady = self.full["defenders" if line.fixed == "attackers" else "attackers"]
        end = line.start + line.step * len(line.roots) + order
        if line.start < steady or line.step < 1 or end > MAX_TERMS:
            return False
        battles = ((line.armies, n) if line.fixed == "attackers" else (n, line.armies) for n in range(1, end))
        terms = [self.gap(*line[:3], *battle) for battle in battles]
        if min(terms) < 0:
            return False
        terms = terms[line.start - 1 :]
        for root in map(Fraction, line.roots):
            if root < 0 or min(terms[: line.step]) < 0:
                return False
            terms = [later - root * term for term, later in zip(terms, terms[line.step :])]
        return not any(terms)


def check_certificate(certificate: Iterable[Line], rules: Rules | str = "classic") -> bool:
    """Whether a certificate proves that all dice are best under these rules. Its lines may be plain lists."""
    gaps, given = Gaps(as_rules(rules)), [Line(*line) for line in certificate]
    return sorted(line[:5] for line in given) == sorted(line[:5] for line in gaps.lines()) and all(
        map(gaps.settles, given)
    )
