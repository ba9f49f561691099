"""The page's calculator. Its scripts read rule texts and count hands themselves; names and limits come from here.

shared/  dice, rules and the one state, which the live map uses too
odds/    the exact odds of an attack, and the attackers needed
form/    the fields that ask
answer/  the odds on show, with their chart
tray/    a battle with real dice
"""

from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from typing import Any

from ...outputs.words import BLITZ
from ...parameters import Parameters
from ...rules import NAMED, TIE_LOSSES, side, text
from ...rules.named import WEARS_OUT
from ...solver import blitz
from ...strategy.needed import MAX_NEEDED
from ...strategy.paths import MAX_TERRITORIES
from ..templates import filled

FOLDER = Path(__file__).parent
MAX_CALCULATOR_ARMIES = 1_000
MAX_TRAY_ROUNDS = 5_000
NEEDED_CHANCES = [0.5, 0.8, 0.9, 0.99]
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
    return filled(FOLDER / "shared" / "shared.html", menu=_menu(parameters), data=_data(parameters))


def render(parameters: Parameters, anchors: Container[str] = ()) -> str:
    """The calculator as HTML. It links only to those headings whose `anchors` the page has."""
    return filled(FOLDER / "calculator.html", anchors=anchors, data=_data(parameters))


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
    """What the scripts know as DATA."""
    return {
        "start": {
            "attackers": str(min(parameters.fixed_attackers, MAX_CALCULATOR_ARMIES)),
            "defenders": str(min(parameters.fixed_defenders, MAX_CALCULATOR_ARMIES)),
            "rules": str(parameters.rules),
        },
        "named": [{"name": name, **change._asdict()} for name, change in NAMED.items()],
        "wearsOut": WEARS_OUT,
        "settings": list(text.SETTINGS),
        "classicDice": {name: classic.dice for name, classic in text.SIDES.items()},
        "tieLosses": TIE_LOSSES,
        "blitz": {
            "name": BLITZ,
            "hopeless": blitz.HOPELESS,
            "winPower": blitz.WIN_POWER,
            "tail": blitz.TAIL,
            "endingPower": blitz.ENDING_POWER,
        },
        "chances": NEEDED_CHANCES,
        "most": {
            "dice": side.MAX_DICE,
            "faces": side.MAX_FACES,
            "hands": side.MAX_HANDS,
            "bonus": side.MAX_BONUS,
            "armies": MAX_CALCULATOR_ARMIES,
            "territories": MAX_TERRITORIES,
            "needed": MAX_NEEDED,
            "rounds": MAX_TRAY_ROUNDS,
        },
    }
