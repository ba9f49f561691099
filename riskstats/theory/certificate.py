"""What a proof that all dice are best must show, and the check of a certificate.

Let W be the attacker's chance when all dice are rolled. A *gap* is what a side gives up by rolling fewer in one
round, with W from then on. If no gap is negative, no plan helps either: take its departures back one at a time.

Let a round cost a side at most c armies. With c armies more than dice on both sides, every W in a gap obeys the
recurrence of a full round, so the gap does too: it is an average of earlier gaps. That leaves a few rows and
columns, each an endless sequence s. If s(n + step) - r s(n) is never negative, with r >= 0, and neither are the
first `step` terms, then neither is s. A certificate lists roots r that peel each line down to zeros in this way.

The check trusts nothing in the certificate, but it does trust `Gaps`, and so does the search in `proof`. A mistake
there would deceive both, so tests/referee.py checks certificates again, with code of its own.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ..dice import Losses, odds_at, round_odds
from ..inputs.checks import quote
from ..rules import Rules, as_rules, dice_rolled, matchups

MAX_TERMS = 250

Choice = tuple[str, int, int]  # a side, the dice it rolls, and the attack dice that it answers (0 for the attacker)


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

    @property
    def choice(self) -> Choice:
        return self.side, self.dice, self.against


class Gaps:
    """The gaps of a set of rules, in fractions."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.odds = {dice: round_odds(*dice, rules=rules) for dice in matchups(rules)}
        self.attack_dice, self.defense_dice = dice_rolled(rules)
        self.most_lost = max(max(losses) for odds in self.odds.values() for losses in odds)  # c above
        self.win = cache(self._win)
        self.gap = cache(self._gap)

    def _win(self, a: int, d: int) -> Fraction:
        if a == 0 or d == 0:
            return Fraction(a > 0)
        return self._average(a, d, odds_at(self.rules, a, d))

    def _average(self, a: int, d: int, odds: dict[Losses, Fraction]) -> Fraction:
        """The attacker's chance if this round has these odds, and all dice are rolled afterwards."""
        chance = Fraction(0)
        for (lost, killed), p in odds.items():
            chance += p * self.win(a - lost, d - killed)
        return chance

    def _gap(self, choice: Choice, a: int, d: int) -> Fraction:
        """What the side loses by this choice, or 0 if the armies do not allow it."""
        side, dice, against = choice
        if side == "attacker" and dice <= a:
            fewer = self.odds[dice_rolled(self.rules, dice, d)]
            return self.win(a, d) - self._average(a, d, fewer)
        if side == "defender" and dice <= d and against <= a:
            fewer = self.odds[against, dice]
            full = self.odds[dice_rolled(self.rules, against, d)]
            return self._average(a, d, fewer) - self._average(a, d, full)
        return Fraction(0)

    def lines(self) -> Iterator[Line]:
        """Every line that a proof must settle: those outside the recurrence in which a choice can arise."""
        for dice in range(1, self.attack_dice):
            yield from self._lines_of(("attacker", dice, 0), fewest_attackers=dice + 1, fewest_defenders=1)
        for against, dice in self.odds:
            if (against, dice + 1) in self.odds:
                yield from self._lines_of(("defender", dice, against), against, fewest_defenders=dice + 1)

    def _lines_of(self, choice: Choice, fewest_attackers: int, fewest_defenders: int) -> Iterator[Line]:
        for armies in range(fewest_attackers, self.attack_dice + self.most_lost):
            yield Line(*choice, "attackers", armies)
        for armies in range(fewest_defenders, self.defense_dice + self.most_lost):
            yield Line(*choice, "defenders", armies)

    def settles(self, line: Line) -> bool:
        """Whether the line's roots show that none of its gaps is negative."""
        # Once the other side has all its dice, one matrix carries `zeros_needed` values of W (of 1 - W, in a
        # column) along the line. By Cayley-Hamilton, a combination of them that is 0 so often in a row stays 0.
        zeros_needed = line.armies * (self.most_lost + 1)
        is_row = line.fixed == "attackers"
        all_dice_from = self.defense_dice if is_row else self.attack_dice
        end = line.start + line.step * len(line.roots) + zeros_needed
        if line.start < all_dice_from or line.step < 1 or end > MAX_TERMS:
            return False

        terms = []
        for n in range(1, end):
            battle = (line.armies, n) if is_row else (n, line.armies)
            terms.append(self.gap(line.choice, *battle))
        if min(terms) < 0:
            return False
        terms = terms[line.start - 1 :]
        for root in line.roots:
            if root < 0 or min(terms[: line.step]) < 0:
                return False
            terms = [later - root * term for term, later in zip(terms, terms[line.step :])]
        return not any(terms)


def check_certificate(certificate: Iterable[Any], rules: Rules | str = "classic") -> bool:
    """Whether a certificate proves that all dice are best under these rules.

    Its lines may be plain lists, as from JSON, or the report's CSV file as pandas has read it.
    """
    gaps = Gaps(as_rules(rules))
    if hasattr(certificate, "itertuples"):
        certificate = certificate.itertuples(index=False)
    try:
        given = [_read(*row) for row in certificate]
    except TypeError:
        raise TypeError(f"certificate must be rows of {', '.join(Line._fields)}, not {quote(certificate)}") from None
    covered = [Line(*line.choice, line.fixed, line.armies) for line in given]
    return sorted(covered) == sorted(gaps.lines()) and all(map(gaps.settles, given))


def _read(*fields: Any) -> Line:
    """A line with exact roots. A CSV file has them as one text, such as "3025/46656, 295/1296"."""
    line = Line(*fields)
    roots: Any = line.roots
    if isinstance(roots, str):
        roots = roots.split(",")
    return line._replace(roots=tuple(map(Fraction, roots)))
