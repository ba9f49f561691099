"""Rules as text: the form that Python, the notebooks, make and the command line share.

A text is *names*, such as "capital", and *settings*, such as "attacker.dice=4", joined by +.
"""

import re
from collections.abc import Collection, Mapping
from itertools import zip_longest
from typing import Any

from ..inputs.checks import quote, suggestion
from .named import NAMED, WEARS_OUT
from .side import Side

Fields = Mapping[str, Any]  # those of a `Rules`, by name

SIDES = {"attacker": Side(3), "defender": Side(2)}
SHARED: Fields = {"ties": "defender", "match_dice": False, "pairs": None}
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _settings(rules: Fields) -> dict[str, Any]:
    """Each setting's value. Dice that are all alike have one number of faces."""
    settings = {}
    for name in SIDES:
        side = rules[name]
        for part, value in vars(side).items():
            settings[f"{name}.{part}"] = value
        if len(set(side.faces)) == 1:
            settings[f"{name}.faces"] = side.faces[0]
    return settings | {key: rules[key] for key in SHARED}


SETTINGS = _settings({**SIDES, **SHARED})  # with their classic values


def write(rules: Fields) -> str:
    """The settings in which these rules differ from classic."""
    changed = [_spelled(key, value) for key, value in _settings(rules).items() if value != SETTINGS[key]]
    return "+".join(changed)


def _spelled(key: str, value: object) -> str:
    values = value if isinstance(value, tuple) else [value]
    return f"{key}={','.join(map(str, values))}".lower()


def read(text: str) -> tuple[Fields, str]:
    """The rules in a text, and the text tidied. The order of the parts never matters."""
    if not isinstance(text, str):
        raise TypeError(f"rules must be a text such as 'classic', not {quote(text)}")
    if len(text) > 1_000:
        raise ValueError(f"rules must be at most 1,000 characters long, not {len(text):,}")
    tidy = text.lower().replace("defence", "defense").replace("−", "-")
    tidy = re.sub(r"\s*([=,])\s*\+?\s*", r"\1", tidy)  # the + in "bonus = +1" joins nothing

    names: list[str] = []
    settings: dict[str, Any] = {}
    spelled: list[str] = []
    for part in tidy.split("+"):
        word, is_setting, typed = part.strip().partition("=")
        if not word:
            raise ValueError(f"rules {quote(text)} lack a name or setting; write, for example, capital+zombies")
        if is_setting:
            key = _known("rule setting", word, SETTINGS)
            value = _value(key, typed)
            if settings.setdefault(key, value) != value:
                raise ValueError(f"rules conflict: {key} is set to two different values")
            spelled.append(_spelled(key, value))
        else:
            name = _known("rules", word, NAMED)
            names.append(name)
            spelled.append(name)
    return _fields(names, settings), "+".join(spelled)


def _known(kind: str, word: str, known: Collection[str]) -> str:
    """The known word that this one spells, whatever its spaces, dashes and underscores."""
    gaps = re.compile(r"[\s_-]")
    for candidate in known:
        if gaps.sub("", candidate) == gaps.sub("", word):
            return candidate
    if "blitz" in word:
        advice = "Balanced Blitz is an option of its own: balanced_blitz=True, or --balanced-blitz"
    elif word.startswith("fort"):
        advice = WEARS_OUT
    elif set(re.split(r"[\s,]+", word)) <= set(known):
        advice = "join them with +"
    else:
        advice = suggestion(word, known)
    raise ValueError(f"unknown {kind} {quote(word)}; {advice}")


def _value(key: str, text: str) -> object:
    if key == "ties":
        return _known("value for ties", text, [*SIDES, "draw"])
    if isinstance(SETTINGS[key], bool):
        if text not in TRUTH:
            raise ValueError(f"{key} must be true or false, not {quote(text)}")
        return TRUTH[text]
    if re.fullmatch(r"-?[0-9]+", text):
        return int(text)
    if not key.endswith(("faces", "bonus")):
        raise ValueError(f"{key} must be a whole number, not {quote(text)}")
    if not re.fullmatch(r"-?[0-9]+(,-?[0-9]+)*", text):
        raise ValueError(f"{key} must be a whole number, or several with commas, not {quote(text)}")
    return tuple(map(int, text.split(",")))


def _fields(names: list[str], settings: dict[str, Any]) -> Fields:
    """What the names make of the classic rules. Then the settings have the last word."""
    ties = {name: NAMED[name].ties for name in names if NAMED[name].ties}
    fields = {
        "ties": _agreed(ties, "who wins ties", default="defender"),
        "match_dice": any(NAMED[name].match_dice for name in names),
    }
    for side in SIDES:
        own_names = [name for name in names if NAMED[name].side == side]
        own_settings = {key.partition(".")[2]: value for key, value in settings.items() if key.startswith(side)}
        fields[side] = _side(side, own_names, own_settings)
    return fields | {key: value for key, value in settings.items() if key in SHARED}


def _side(side: str, names: list[str], settings: dict[str, Any]) -> Side:
    """Dice are counted first, so that a change to every die reaches the extra ones."""
    changes = [NAMED[name] for name in names]
    clamps = {name: NAMED[name].clamp for name in names if NAMED[name].bonus}
    clamp = _agreed(clamps, f"whether the {side}'s bonus is clamped", default=False)
    named_dice = SIDES[side].dice + sum(change.dice for change in changes)
    d8s = sum(change.d8s for change in changes)
    bonuses = zip_longest(*(change.bonus for change in changes), fillvalue=0)
    try:
        dice = Side(settings.pop("dice", named_dice)).dice  # checked before it is used
        faces = [8 if die < d8s else 6 for die in range(dice)]
        bonus = list(map(sum, bonuses))[:dice]
        named = {"faces": faces, "bonus": bonus, "clamp": clamp}
        return Side(dice, **named | settings)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{side}.{error}") from None


def _agreed(values: dict[str, Any], subject: str, default: object) -> Any:
    """The value that all these names give."""
    distinct = set(values.values())
    if len(distinct) > 1:
        raise ValueError(f"rules conflict: {' and '.join(values)} disagree on {subject}")
    return distinct.pop() if distinct else default
