"""The page's calculator. Its scripts read rule texts and count hands themselves; names and limits come from here."""

from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from typing import Any

import jinja2

from ...outputs.words import BLITZ
from ...parameters import Parameters
from ...rules import NAMED, TIE_LOSSES, side, text
from ...solver import blitz
from ...strategy.needed import MAX_NEEDED
from ...strategy.paths import MAX_TERRITORIES

MAX_CALCULATOR_ARMIES = 1_000
MAX_ROUNDS = 5_000


# In the order in which they need each other.
SHARED_SCRIPTS = "basics words elements job dice ruletext rules question keys address state picker".split()  # noqa: SIM905
SAMPLE_SETTINGS = [
    "pairs=2",
    "attacker.reroll_ones=1",
    "defender.reroll_ones=1",
    "attacker.dice=2",
    "attacker.bonus=1",
    "defender.faces=8",
]


def render_shared(parameters: Parameters) -> str:
    """The dice, rules and state. A page has this HTML once, before the calculator and the live map."""
    return _filled("shared/shared.html", scripts=SHARED_SCRIPTS, menu=_menu(parameters), data=_data(parameters))


def render(parameters: Parameters, anchors: Container[str] = ()) -> str:
    """The calculator's form as HTML. It links only to those headings whose `anchors` the page has."""
    return _filled("calculator.html", menu=_menu(parameters), data=_data(parameters), anchors=anchors)


def _filled(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(template).render(values)


def _menu(parameters: Parameters) -> dict[str, list[str]]:
    """The choices of the rule picker, under their headings."""
    menu = defaultdict(list)
    for name, change in NAMED.items():
        menu[f"From {change.origin}"].append(name)
    for rules in dict.fromkeys(map(str, parameters.rule_sets)):
        if rules not in NAMED:
            menu["From this report"].append(rules)
    menu["Settings, to edit as you like"] = SAMPLE_SETTINGS
    return menu


def _data(parameters: Parameters) -> dict[str, Any]:
    return {
        "start": {
            "attackers": str(min(parameters.fixed_attackers, MAX_CALCULATOR_ARMIES)),
            "defenders": str(min(parameters.fixed_defenders, MAX_CALCULATOR_ARMIES)),
            "rules": str(parameters.rules),
        },
        "named": [{"name": name, **change._asdict()} for name, change in NAMED.items()],
        "settings": list(text.SETTINGS),
        "classicDice": {name: classic.dice for name, classic in text.SIDES.items()},
        "tieLosses": TIE_LOSSES,
        "blitz": BLITZ,
        "blitzConstants": [blitz.HOPELESS, blitz.WIN_POWER, blitz.TAIL, blitz.ENDING_POWER],
        "chances": [0.5, 0.8, 0.9, 0.99],
        "most": {
            "dice": side.MAX_DICE,
            "faces": side.MAX_FACES,
            "hands": side.MAX_HANDS,
            "bonus": side.MAX_BONUS,
            "armies": MAX_CALCULATOR_ARMIES,
            "territories": MAX_TERRITORIES,
            "needed": MAX_NEEDED,
            "rounds": MAX_ROUNDS,
        },
    }
