"""One general description of how dice are rolled and compared. Every named rule set is an instance of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from ..inputs.checks import flag, quote, whole
from . import text as text_form
from .named import NAMED
from .sentences import about_pairs, about_side
from .side import MAX_DICE, Side, extreme_scores

TIE_LOSSES = {"defender": (1, 0), "attacker": (0, 1), "draw": (0, 0)}  # by who wins ties


@dataclass(frozen=True)
class Rules:
    """The rules of a battle. `Rules()` is classic Risk; `Rules.parse` reads the text form and `str` writes it.

    ties: who wins a tied pair: "defender", "attacker", or "draw" for nobody.
    match_dice: the defender rolls no more dice than the attacker.
    pairs: the most pairs that are compared, highest dice first; None for as many as the smaller hand has.
    """

    attacker: Side = text_form.SIDES["attacker"]
    defender: Side = text_form.SIDES["defender"]
    ties: str = "defender"
    match_dice: bool = False
    pairs: int | None = field(default=None, compare=False)
    _pairs: int = field(default=0, init=False, repr=False)  # the most ever compared: a cap beyond that changes nothing
    _text: str = field(default="", init=False, repr=False, compare=False)  # the names that the user chose

    def __post_init__(self) -> None:
        for name in ("attacker", "defender"):
            side = getattr(self, name)
            if not isinstance(side, Side):
                raise TypeError(f"{name} must be a Side, such as Side(dice=3), not {quote(side)}")
        if not isinstance(self.ties, str) or self.ties not in TIE_LOSSES:
            raise ValueError(f"ties must be defender, attacker or draw, not {quote(self.ties)}")
        fields = vars(self)  # the way to set them, since they are frozen
        fields["match_dice"] = flag("match_dice", self.match_dice) and self.defender.dice > 1
        if self.pairs is not None:
            fields["pairs"] = whole("pairs", self.pairs, 1, MAX_DICE)
        fields["_pairs"] = pairs_compared(self, self.attacker.dice, self.defender.dice)
        if self.ties == "draw":
            self._check_battles_end()

    def _check_battles_end(self) -> None:
        """Scores never fall when a die rises. So if the lowest and highest rolls all score alike, every roll does."""
        for attack, defense in matchups(self):
            pairs = pairs_compared(self, attack, defense)
            extremes = extreme_scores(self.attacker, attack) + extreme_scores(self.defender, defense)
            if len({each[:pairs] for each in extremes}) == 1:
                raise ValueError(
                    f"a battle could never end under these rules: every roll of {attack} v {defense} dice is a draw"
                )

    @staticmethod
    def parse(text: str) -> "Rules":
        """Read names and settings joined by +, such as "capital+zombies" or "attacker.dice=4+ties=draw"."""
        fields, spelled = text_form.read(text)
        rules = Rules(**fields)
        vars(rules)["_text"] = spelled
        return rules

    def __str__(self) -> str:
        names = (name for name in NAMED if _parsed(name) == self)
        return self._text or next(names, "") or text_form.write(vars(self))

    def describe(self) -> list[str]:
        """Sentences that explain these rules to a player."""
        return [
            *about_side("attacker", self.attacker),
            *about_side("defender", self.defender),
            *about_pairs(self.ties, self.match_dice, self.pairs),
        ]


def as_rules(rules: Rules | str) -> Rules:
    """The `rules=` argument of a public function."""
    if not isinstance(rules, Rules | str):
        raise TypeError(f"rules must be a Rules or a text such as 'classic', not {quote(rules)}")
    return rules if isinstance(rules, Rules) else _parsed(rules)


_parsed = lru_cache(maxsize=256)(Rules.parse)


def pairs_compared(rules: Rules, attack: int, defense: int) -> int:
    """How many of these dice meet one of the other side's."""
    return min(attack, defense, rules.pairs or attack)


def dice_rolled(rules: Rules, attackers: int = MAX_DICE, defenders: int = MAX_DICE) -> tuple[int, int]:
    """The most dice that these armies may roll, and by default that any may."""
    attack = min(attackers, rules.attacker.dice)
    defense = min(defenders, rules.defender.dice)
    if rules.match_dice:
        defense = min(attack, defense)
    return attack, defense


def matchups(rules: Rules) -> Iterator[tuple[int, int]]:
    """Every (attack dice, defense dice) that the rules allow."""
    for attack in range(1, rules.attacker.dice + 1):
        _, most_defense = dice_rolled(rules, attack)
        for defense in range(1, most_defense + 1):
            yield attack, defense
