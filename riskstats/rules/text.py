"""Rules as text: the form that Python, the notebooks, make and the command line share, and sentences for a player.

Here rules are the fields of a `Rules`, by name.
"""

import re
from collections.abc import Mapping
from typing import Any

from ..inputs.checks import quote, suggestion
from ..outputs.words import count, listed
from .named import NAMED
from .side import Side

Fields = Mapping[str, Any]

SIDES = {"attacker": Side(3), "defender": Side(2)}
CLASSIC: Fields = SIDES | {"ties": "defender", "match_dice": False, "pairs": None}


def _settings(rules: Fields) -> dict[str, Any]:
    """Each setting's value. Dice that are all alike have one number of faces."""
    settings = {f"{side}.{part}": value for side in SIDES for part, value in vars(rules[side]).items()}
    settings |= {f"{side}.faces": faces[0] for side in SIDES if len(set(faces := rules[side].faces)) == 1}
    return settings | {key: rules[key] for key in CLASSIC if key not in SIDES}


SETTINGS = _settings(CLASSIC)


def read(text: str) -> tuple[Fields, str]:
    """The rules in a text, and the text tidied. The order of the parts never matters."""
    if not isinstance(text, str):
        raise TypeError(f"rules must be a text such as 'classic', not {quote(text)}")
    if len(text) > 1_000:
        raise ValueError(f"rules must be at most 1,000 characters long, not {len(text):,}")
    names: list[str] = []
    settings: dict[str, Any] = {}
    spelled: list[str] = []
    tidy = re.sub(r"\s*([=,])\s*\+?\s*", r"\1", text.lower().replace("defence", "defense").replace("−", "-"))
    for part in tidy.split("+"):
        key, is_setting, value = part.strip().partition("=")
        if not key:
            raise ValueError(f"rules {quote(text)} lack a name or setting; write, for example, capital+zombies")
        if is_setting:
            key = _known("rule setting", key, list(SETTINGS))
            meant = _value(key, value)
            if settings.setdefault(key, meant) != meant:
                raise ValueError(f"rules conflict: {key} is set to two different values")
            spelled.append(_setting(key, meant))
        else:
            names.append(_known("rules", key, list(NAMED)))
            spelled.append(names[-1])
    return _build(names, settings), "+".join(spelled)


def write(rules: Fields) -> str:
    """The settings in which these rules differ from classic."""
    return "+".join(_setting(key, value) for key, value in _settings(rules).items() if value != SETTINGS[key])


def sentences(rules: Fields) -> list[str]:
    """The rules in plain words."""
    said = [sentence for name in SIDES for sentence in _about_side(name, rules[name])]
    if rules["match_dice"]:
        said.append("The defender rolls no more dice than the attacker.")
    said.append("The dice are paired from the highest down, and the lower die of each pair costs its side an army.")
    if pairs := rules["pairs"]:
        said.append(f"At most {count(pairs, 'pair')} {'is' if pairs == 1 else 'are'} compared.")
    return [*said, "A tie costs nobody an army." if rules["ties"] == "draw" else f"The {rules['ties']} wins ties."]


def _about_side(name: str, side: Side) -> list[str]:
    faces = f"{side.faces[0]}" if len(set(side.faces)) == 1 else listed(side.faces)
    order = ", picked up in that order" if len(set(side.faces)) > 1 else ""
    dice = f"one die for each army, up to {side.dice}" if side.dice > 1 else "one die"
    said = [f"The {name} rolls {dice}{'' if faces == '6' else f', with {faces} faces{order}'}."]
    if side.reroll_ones:
        ones = "any die that shows" if side.reroll_ones == side.dice else f"up to {side.reroll_ones} dice that show"
        ones = "one die that shows" if side.reroll_ones == 1 else ones
        said.append(f"In every round the {name} re-rolls {ones} a 1, until it is no longer a 1.")
    if side.bonus:
        places = "highest", "second highest", "third highest", "fourth highest", "fifth highest", "lowest"
        extras = listed(f"{extra:+} on the {place} die" for extra, place in zip(side.bonus, places) if extra)
        if side.bonus == side.bonus[:1] * side.dice:
            extras = f"{side.bonus[0]:+} on every die"
        bounds = ", but no die counts below 1 or above the largest face rolled" if side.clamp else ""
        said.append(f"In every round the {name} gets {extras}{bounds}.")
    return said


def _known(kind: str, word: str, known: list[str]) -> str:
    for candidate in known:
        if re.sub(r"[\s_-]", "", candidate) == re.sub(r"[\s_-]", "", word):
            return candidate
    advice = "join them with +" if set(re.split(r"[\s,]+", word)) <= set(known) else suggestion(word, known)
    if "blitz" in word:
        advice = "Balanced Blitz is an option of its own: balanced_blitz=True, or --balanced-blitz"
    raise ValueError(f"unknown {kind} {quote(word)}; {advice}")


def _value(key: str, text: str) -> object:
    if key == "ties":
        return _known("value for ties", text, [*SIDES, "draw"])
    if isinstance(SETTINGS[key], bool):
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise ValueError(f"{key} must be true or false, not {quote(text)}")
        return text in ("true", "yes", "1")
    several = key.endswith(("faces", "bonus"))
    if not re.fullmatch(r"-?[0-9]+(,-?[0-9]+)*" if several else r"-?[0-9]+", text):
        wanted = "a whole number, or several with commas" if several else "a whole number"
        raise ValueError(f"{key} must be {wanted}, not {quote(text)}")
    numbers = tuple(map(int, text.split(",")))
    return numbers if len(numbers) > 1 else numbers[0]


def _setting(key: str, value: object) -> str:
    return f"{key}={','.join(map(str, value)) if isinstance(value, tuple) else str(value).lower()}"


def _build(names: list[str], settings: dict[str, Any]) -> Fields:
    named = {
        "ties": _agreed({n: NAMED[n].ties for n in names if NAMED[n].ties}, "who wins ties", "defender"),
        "match_dice": any(NAMED[name].match_dice for name in names),
    }
    shared = {key: value for key, value in settings.items() if key in CLASSIC}
    return named | shared | {side: _side(side, names, settings) for side in SIDES}


def _side(side: str, names: list[str], settings: dict[str, Any]) -> Side:
    """Dice are counted first, so that a change to every die reaches the extra ones. Settings have the last word."""
    changes = [NAMED[name] for name in names if NAMED[name].side == side]
    own = {key.partition(".")[2]: value for key, value in settings.items() if key.startswith(side)}
    clamps = {name: NAMED[name].clamp for name in names if NAMED[name].side == side and NAMED[name].bonus}
    clamp = _agreed(clamps, f"whether the {side}'s bonus is clamped", False)
    try:
        dice = Side(own.pop("dice", SIDES[side].dice + sum(change.dice for change in changes))).dice
        faces = [8 if die < sum(change.d8s for change in changes) else 6 for die in range(dice)]
        bonus = [sum(sum(change.bonus[die : die + 1]) for change in changes) for die in range(dice)]
        return Side(dice, **({"faces": faces, "bonus": bonus, "clamp": clamp} | own))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{side}.{error}") from None


def _agreed(values: dict[str, Any], subject: str, default: object) -> Any:
    if len(set(values.values())) > 1:
        raise ValueError(f"rules conflict: {' and '.join(values)} disagree on {subject}")
    return next(iter(values.values()), default)
