"""What a sentence may say of a battle, worked out from `brute` and not as the package does."""

from itertools import count

import brute

import riskstats as rs


class Battle:
    """One that is fought to the end."""

    def __init__(self, attackers, defenders, rules="classic"):
        self.endings = brute.rounded_endings(rs.Rules.parse(rules), attackers, defenders)
        self.win = self.mean(lambda a, d: d == 0)
        self.survivors = self.mean(lambda a, d: a)
        self.lost = attackers - self.survivors
        self.killed = self.mean(lambda a, d: defenders - d)
        margin = self.mean(lambda a, d: a - d)
        self.std = self.mean(lambda a, d: (a - d - margin) ** 2) ** 0.5

    def mean(self, value):
        return sum(chance * value(*ending) for ending, chance in self.endings.items())

    def quantile(self, q):
        total = 0
        for a, d in sorted(self.endings, key=lambda ending: ending[0] - ending[1]):
            total += self.endings[a, d]
            if total >= q:
                return a - d


def fewest(is_enough):
    return next(filter(is_enough, count(1)))
