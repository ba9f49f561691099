"""When to stop attacking.

A state's *gain* is how much better it is to fight on than to stop at once. It is `worth` where the territory has
fallen, and 0 where the attackers have. Elsewhere, with a round's *trade* the defenders lost minus the attackers lost,

    gain(state) = max(0, the average of the next round's trade + the gain after that round)
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..inputs import checks
from ..outputs.tables import grid_frame
from ..outputs.words import html_summary, signed
from ..rules import Rules, as_rules
from ..solver.backward import Floats, Sweep
from .choices import MAX_POLICY_ARMIES, TOLERANCE

if TYPE_CHECKING:
    import pandas as pd

MAX_WORTH = 1_000_000


@dataclass(frozen=True, eq=False)
class BestRetreat:
    """A battle in which the attacker stops at the best moment."""

    _attackers: int
    _defenders: int
    rules: Rules
    worth: float
    _gain: Floats  # [attackers, defenders]

    @property
    def value(self) -> float:
        """The expected margin, plus `worth` times the chance that the territory falls."""
        return self._attackers - self._defenders + float(self._gain[-1, -1])

    @cached_property
    def policy(self) -> "pd.DataFrame":
        """A row for each state: whether to `attack`, and its `value`."""
        gain = self._gain[1:, 1:]
        a, d = np.indices(gain.shape)
        columns = {"attack": gain > 0, "value": a - d + gain}
        return grid_frame(self._attackers, self._defenders, columns)

    def _title(self) -> str:
        return f"{self._attackers:,} v {self._defenders:,}, {self.rules} rules, worth {self.worth:g}"

    def __repr__(self) -> str:
        return f"<BestRetreat {self._title()}: value {self.value:+.2f}>"

    def _repr_html_(self) -> str:
        attack = self._defenders and self._gain[-1, -1] > 0
        return html_summary(self._title(), {"value": signed(self.value, 2), "now": "attack" if attack else "stop"})


def best_retreat(attackers: int, defenders: int, *, worth: float = 0, rules: Rules | str = "classic") -> BestRetreat:
    """Maximize the expected margin, plus `worth` armies if the territory falls. Between equal choices, stop.

    >>> round(best_retreat(10, 10, worth=3).value, 4)
    2.8627
    """
    attackers, defenders = checks.armies(attackers, defenders, MAX_POLICY_ARMIES, " in best_retreat")
    worth = checks.real("worth", worth, MAX_WORTH)
    rules = as_rules(rules)
    sweep = Sweep(attackers, defenders, rules, won=[worth])
    trades = np.array([killed - lost for lost, killed in sweep.moves])
    for a, d, later, now in sweep:
        terms = sweep.odds(a, d) * (trades + later[..., 0])
        gain = terms.sum(axis=1)
        rounding = TOLERANCE * np.abs(terms).sum(axis=1)
        now[:, 0] = np.where(gain > rounding, gain, 0)
    return BestRetreat(attackers, defenders, rules, worth, sweep.table[..., 0])
