"""The named rule sets, and the text form that Python, the notebooks, make and the command line share."""

import re
from itertools import combinations
from typing import Any, NamedTuple

from .._checks import quote, suggestion
from .model import MAX_DICE, TIE_LOSSES, Rules, Side

SIDES = {"attacker": 3, "defender": 2}  # with their classic dice
SETTINGS = [f"{side}.{part}" for side in SIDES for part in ("dice", "faces", "bonus", "clamp")]
SETTINGS += ["ties", "match_dice"]


class Change(NamedTuple):
    """What a name changes in the classic rules."""

    effect: str
    origin: str
    side: str = ""
    dice: int = 0
    d8s: int = 0
    bonus: tuple[int, ...] = ()
    clamp: bool = False
    ties: str = ""
    match_dice: bool = False


_FACTIONS, _GLOBAL, _LEGACY, _2210 = (
    "Risk: Factions",
    "RISK: Global Domination",
    "Risk Legacy",
    "Risk 2210 A.D.",
)
NAMED = {
    "classic": Change("3 dice against 2, ties to the defender", "the game"),
    "draws": Change(
        "a tie costs nobody; the defender rolls no more dice than the attacker",
        "the simulation study",
        ties="draw",
        match_dice=True,
    ),
    "attack-die": Change("one more attack die", _FACTIONS, "attacker", dice=1),
    "defense-die": Change("one more defense die", _FACTIONS, "defender", dice=1),
    "attacker-airfield": Change("the highest attack die gets +1, so a 6 counts 7", _FACTIONS, "attacker", bonus=(1,)),
    "defender-airfield": Change("the highest defense die gets +1, so a 6 counts 7", _FACTIONS, "defender", bonus=(1,)),
    "risiko": Change("one more defense die", "RisiKo!, TEG, WAR", "defender", dice=1),
    "capital": Change("one more defense die", _GLOBAL, "defender", dice=1),
    "wall": Change("one more defense die", _GLOBAL, "defender", dice=1),
    "zombies": Change("the defender loses ties", _GLOBAL, ties="attacker"),
    "bunker": Change("the highest defense die gets +1, up to 6", _LEGACY, "defender", bonus=(1,), clamp=True),
    "ammo-shortage": Change("the highest defense die gets -1, down to 1", _LEGACY, "defender", bonus=(-1,), clamp=True),
    "fortification": Change(
        "each defense die gets +1, up to 6", _LEGACY, "defender", bonus=(1,) * MAX_DICE, clamp=True
    ),
    "attacker-commander": Change("one attack die has 8 faces and is picked up first", _2210, "attacker", d8s=1),
    "defender-commander": Change("one defense die has 8 faces and is picked up first", _2210, "defender", d8s=1),
    "space-station": Change("every defense die has 8 faces", _2210, "defender", d8s=MAX_DICE),
}
FACTIONS = [name for name, change in NAMED.items() if change.origin == _FACTIONS]
FACTIONS_MIXES = ["+".join(options) for n in range(2, len(FACTIONS) + 1) for options in combinations(FACTIONS, n)]


def as_rules(rules: Rules | str) -> Rules:
    """The `rules=` argument of a public function."""
    return rules if isinstance(rules, Rules) else parse(rules)


def parse(text: str) -> Rules:
    """Rules from their text form. The order of the parts never matters."""
    if not isinstance(text, str):
        raise TypeError(f"rules must be a Rules or a text such as 'classic', not {quote(text)}")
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
            key = _known("rule setting", key, SETTINGS)
            read = _value(key, value)
            if settings.setdefault(key, read) != read:
                raise ValueError(f"rules conflict: {key} is set to two different values")
            spelled.append(_setting(key, read))
        else:
            names.append(_known("rules", key, list(NAMED)))
            spelled.append(names[-1])
    rules = _build(names, settings)
    rules.__dict__["_text"] = "+".join(spelled)
    return rules


def unparse(rules: Rules) -> str:
    """The name of these rules if they have one, or else the settings in which they differ from classic."""
    for name in NAMED:
        if _build([name], {}) == rules:
            return name
    parts: list[tuple[str, object, object]] = []
    for name, classic_dice in SIDES.items():
        side: Side = getattr(rules, name)
        faces = side.faces[0] if len(set(side.faces)) == 1 else side.faces
        parts += [
            (f"{name}.dice", side.dice, classic_dice),
            (f"{name}.faces", faces, 6),
            (f"{name}.bonus", side.bonus, ()),
            (f"{name}.clamp", side.clamp, False),
        ]
    parts += [("ties", rules.ties, "defender"), ("match_dice", rules.match_dice, False)]
    return "+".join(_setting(key, value) for key, value, classic in parts if value != classic)


def describe(rules: Rules) -> str:
    """What each part of a rule text does, in words."""
    return "; ".join(NAMED[part].effect if part in NAMED else part for part in str(rules).split("+"))


def _known(kind: str, word: str, known: list[str]) -> str:
    for candidate in known:
        if re.sub(r"[\s_-]", "", candidate) == re.sub(r"[\s_-]", "", word):
            return candidate
    raise ValueError(f"unknown {kind} {quote(word)}; {suggestion(word, known)}")


def _value(key: str, text: str) -> object:
    if key == "ties":
        return _known("value for ties", text, list(TIE_LOSSES))
    if key.endswith(("clamp", "match_dice")):
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise ValueError(f"{key} must be true or false, not {quote(text)}")
        return text in ("true", "yes", "1")
    if not re.fullmatch(r"-?[0-9]+(,-?[0-9]+)*", text):
        wanted = "a whole number" if key.endswith("dice") else "a whole number, or several with commas"
        raise ValueError(f"{key} must be {wanted}, not {quote(text)}")
    numbers = tuple(map(int, text.split(",")))
    return numbers if len(numbers) > 1 else numbers[0]


def _setting(key: str, value: object) -> str:
    return f"{key}={','.join(map(str, value)) if isinstance(value, tuple) else str(value).lower()}"


def _build(names: list[str], settings: dict[str, Any]) -> Rules:
    ties = _agreed({n: NAMED[n].ties for n in names if NAMED[n].ties}, "who wins ties", "defender")
    return Rules(
        _side("attacker", names, settings),
        _side("defender", names, settings),
        settings.get("ties", ties),
        settings.get("match_dice", any(NAMED[name].match_dice for name in names)),
    )


def _side(side: str, names: list[str], settings: dict[str, Any]) -> Side:
    """Dice are counted first, so that a change to every die reaches the extra ones. Settings have the last word."""
    changes = [NAMED[name] for name in names if NAMED[name].side == side]
    own = {key.partition(".")[2]: value for key, value in settings.items() if key.startswith(side)}
    clamps = {name: NAMED[name].clamp for name in names if NAMED[name].side == side and NAMED[name].bonus}
    clamp = _agreed(clamps, f"whether the {side}'s bonus is clamped", False)
    try:
        dice = Side(own.pop("dice", SIDES[side] + sum(change.dice for change in changes))).dice
        faces = [8 if die < sum(change.d8s for change in changes) else 6 for die in range(dice)]
        bonus = [sum(sum(change.bonus[die : die + 1]) for change in changes) for die in range(dice)]
        return Side(dice, **({"faces": faces, "bonus": bonus, "clamp": clamp} | own))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{side}.{error}") from None


def _agreed(values: dict[str, Any], subject: str, default: object) -> Any:
    if len(set(values.values())) > 1:
        raise ValueError(f"rules conflict: {' and '.join(values)} disagree on {subject}")
    return next(iter(values.values()), default)
