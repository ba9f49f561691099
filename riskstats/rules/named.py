"""The rule sets that have a name, each as a change to the classic rules."""

from typing import NamedTuple

from .side import MAX_DICE


class Change(NamedTuple):
    """What a name changes in the classic rules."""

    effect: str
    origin: str
    side: str = ""  # whose dice the next four fields change
    dice: int = 0  # more of them
    d8s: int = 0  # how many get 8 faces
    bonus: tuple[int, ...] = ()
    clamp: bool = False
    ties: str = ""
    match_dice: bool = False


_FACTIONS = "Risk: Factions"
_GLOBAL = "RISK: Global Domination"
_LEGACY = "Risk Legacy"
_2210 = "Risk 2210 A.D."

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
    "risiko": Change("one more defense die", "RisiKo!", "defender", dice=1),
    "capital": Change("one more defense die", _GLOBAL, "defender", dice=1),
    "wall": Change("one more defense die", _GLOBAL, "defender", dice=1),
    "zombies": Change("the defenders are zombies, and lose ties", _GLOBAL, ties="attacker"),
    "bunker": Change("the highest defense die gets +1, up to 6", _LEGACY, "defender", bonus=(1,), clamp=True),
    "ammo-shortage": Change(
        "the highest defense die gets -1, down to 1, and the dice are sorted again",
        _LEGACY,
        "defender",
        bonus=(-1,),
        clamp=True,
    ),
    "permanent-fortification": Change(
        "each defense die gets +1, up to 6; this one never wears out",
        _LEGACY,
        "defender",
        bonus=(1,) * MAX_DICE,
        clamp=True,
    ),
    "attacker-commander": Change("one attack die has 8 faces and is picked up first", _2210, "attacker", d8s=1),
    "defender-commander": Change("one defense die has 8 faces and is picked up first", _2210, "defender", d8s=1),
    "space-station": Change("every defense die has 8 faces", _2210, "defender", d8s=MAX_DICE),
}
WEARS_OUT = (
    "a fortification in Risk Legacy wears out, which no rule here does. The report's chapter on variants solves it "
    'under "A fortification that wears out". For one that lasts, ask for permanent-fortification'
)


def named_rules() -> dict[str, Change]:
    """Each name that a rule text may hold, with its `effect` in words and its `origin`.

    >>> named_rules()["capital"].effect
    'one more defense die'
    """
    return dict(NAMED)
