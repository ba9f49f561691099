"""The page's calculator. Its scripts read rule texts and count hands themselves; names and limits come from here."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2

from ...outputs.words import BLITZ
from ...parameters import Parameters
from ...rules import NAMED, TIE_LOSSES, side, text
from ...solver import blitz
from ...strategy.needed import MAX_NEEDED
from ...strategy.paths import MAX_TERRITORIES

MAX_ARMIES = 1_000
MAX_ROUNDS = 5_000


def render(parameters: Parameters) -> str:
    """The calculator as one piece of HTML, with its own style, data and scripts."""
    menu = defaultdict(list)  # by origin
    for name in dict.fromkeys([*NAMED, *map(str, parameters.rule_sets)]):
        menu[NAMED[name].origin if name in NAMED else "this report"].append(name)
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return templates.get_template("calculator.html").render(menu=menu, data=_data(parameters))


def _data(parameters: Parameters) -> dict[str, Any]:
    return {
        "start": {
            "attackers": str(min(parameters.fixed_attackers, MAX_ARMIES)),
            "defenders": str(min(parameters.fixed_defenders, MAX_ARMIES)),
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
            "armies": MAX_ARMIES,
            "territories": MAX_TERRITORIES,
            "needed": MAX_NEEDED,
            "rounds": MAX_ROUNDS,
        },
    }
