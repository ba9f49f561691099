"""A long battle as a random walk: its drift, its noise, and the normal approximation that they give.

The chance to win is about Phi((attackers - price * defenders - handicap) / (noise * sqrt(attackers + defenders))).
"""

from dataclasses import dataclass
from math import inf, sqrt
from statistics import NormalDist

from ..dice import round_odds
from ..inputs import checks
from ..rules import Rules, as_rules, dice_rolled


@dataclass(frozen=True)
class Walk:
    """The average round: attackers `lost`, defenders `killed`, and the variance of the attacker's lead.

    The lead is attackers - price * defenders, which a round leaves unchanged on average.
    """

    lost: float
    killed: float
    variance: float

    @staticmethod
    def of(rules: Rules | str = "classic", dice: tuple[int, int] | None = None) -> "Walk":
        """The walk with these dice, or with all that the rules allow."""
        dice = dice or dice_rolled(as_rules(rules))
        results = round_odds(*dice, rules=rules).items()
        lost = sum(p * i for (i, _), p in results)
        killed = sum(p * j for (_, j), p in results)
        if not killed:
            return Walk(float(lost), 0.0, 0.0)
        variance = sum(p * (i - j * lost / killed) ** 2 for (i, j), p in results)
        return Walk(float(lost), float(killed), float(variance))

    @property
    def kill_ratio(self) -> float:
        """Defenders killed for each attacker lost."""
        return self.killed / self.lost if self.lost else inf

    @property
    def price(self) -> float:
        """Attackers lost for each defender killed."""
        return self.lost / self.killed if self.killed else inf

    @property
    def noise(self) -> float:
        """The lead's standard deviation after n armies have fallen, over the square root of n."""
        return sqrt(self.variance / (self.lost + self.killed))

    def handicap(self, attackers: int, defenders: int, win: float) -> float:
        """What the endgame must cost the attacker, in armies, for the approximation to give this chance."""
        z = NormalDist().inv_cdf(checks.probability("win", win))
        return attackers - self.price * defenders - z * self.noise * sqrt(attackers + defenders)

    def cushion(self, chance: float, handicap: float) -> tuple[float, float]:
        """(k, c) such that price * d + k * sqrt(d) + c attackers have about this chance against d."""
        z = NormalDist().inv_cdf(checks.probability("chance", chance)) * self.noise
        return z * sqrt(1 + self.price), handicap + z * z / 2
