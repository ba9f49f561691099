"""What the page's calculator knows about the rules. All of it comes from the package, so rules are defined once."""

from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2

from ..._parameters import Parameters
from ...dice import can_win, decisive_odds, hands
from ...rules import NAMED, Rules, Side, as_rules
from ...rules.model import TIE_LOSSES, dice_rolled, scores
from ...rules.text import FACTIONS, FACTIONS_MIXES, describe
from ...strategy.needed import MAX_NEEDED

MAX_ARMIES = 1_000


def render(parameters: Parameters) -> str:
    """The calculator as one piece of HTML, with its own style, data and scripts."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return templates.get_template("calculator.html").render(calculator=data(parameters))


def data(parameters: Parameters) -> dict[str, Any]:
    """The named rule sets, the report's own, and every mix of the Factions options."""
    listed = defaultdict(list)  # the menu, by origin
    for name in dict.fromkeys([*NAMED, *map(str, parameters.rule_sets)]):
        listed[NAMED[name].origin if name in NAMED else "this report"].append(name)
    rule_sets = {name: as_rules(name) for name in chain(*listed.values(), FACTIONS_MIXES)}
    sides = list(dict.fromkeys(side for rules in rule_sets.values() for side in (rules.attacker, rules.defender)))
    return {
        "maxArmies": MAX_ARMIES,
        "maxNeeded": MAX_NEEDED,
        "chances": [0.5, 0.8, 0.9, 0.99],
        "start": {
            "attackers": min(parameters.fixed_attackers, MAX_ARMIES),
            "defenders": min(parameters.fixed_defenders, MAX_ARMIES),
            "rules": str(parameters.rules),
        },
        "listed": listed,
        "factions": FACTIONS,
        "sides": [_side(side) for side in sides],
        "rules": {name: _rule_set(rules, sides) for name, rules in rule_sets.items()},
    }


def _side(side: Side) -> dict[str, Any]:
    """The dice, and what each sorted hand counts as if that is not what it shows."""
    rolls = [hand for dice in range(1, side.dice + 1) for hand in hands(side, dice)]
    changed = {",".join(map(str, hand)): counted for hand in rolls if (counted := scores(side, hand)) != hand}
    return {"faces": side.faces, "scores": changed}


def _rule_set(rules: Rules, sides: list[Side]) -> dict[str, Any]:
    """`rounds[a - 1][d - 1]` is for a attackers and d defenders, each capped at that side's dice."""

    def one_round(dice: tuple[int, int]) -> dict[str, Any]:
        return {
            "dice": dice,
            "odds": [[*losses, float(p)] for losses, p in decisive_odds(rules)[dice].items()],
        }

    return {
        "effect": describe(rules),
        "sides": [sides.index(rules.attacker), sides.index(rules.defender)],
        "tie": TIE_LOSSES[rules.ties],
        "canWin": can_win(rules),
        "rounds": [
            [one_round(dice_rolled(rules, a + 1, d + 1)) for d in range(rules.defender.dice)]
            for a in range(rules.attacker.dice)
        ],
    }
