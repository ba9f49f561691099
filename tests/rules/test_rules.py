import dataclasses
import pickle
from itertools import permutations

import numpy as np
import pytest

import riskstats as rs
from riskstats import Rules, Side


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("classic", Rules(Side(dice=3), Side(dice=2), ties="defender", match_dice=False)),
        ("draws", Rules(ties="draw", match_dice=True)),
        ("attack-die+defense-die", Rules(Side(4), Side(3))),
        ("capital+wall", Rules(defender=Side(4))),
        ("risiko+zombies", Rules(defender=Side(3), ties="attacker")),
        ("attacker-airfield+defender-airfield", Rules(Side(3, bonus=1), Side(2, bonus=1))),
        ("permanent-fortification+capital", Rules(defender=Side(3, bonus=(1, 1, 1), clamp=True))),
        ("permanent-fortification+defender.dice=1", Rules(defender=Side(1, bonus=1, clamp=True))),
        ("permanent-fortification+bunker", Rules(defender=Side(2, bonus=(2, 1), clamp=True))),
        ("bunker+ammo-shortage", Rules()),
        ("attacker-commander+attacker-commander", Rules(Side(3, faces=(8, 8, 6)))),
        ("defender-commander+capital", Rules(defender=Side(3, faces=(8, 6, 6)))),
        ("space-station+wall", Rules(defender=Side(3, faces=8))),
        ("attacker.dice=4+defender.faces=8,6+ties=attacker", Rules(Side(4), Side(2, faces=(8, 6)), "attacker")),
        ("capital+pairs=2+attacker.reroll_ones=1", Rules(Side(3, reroll_ones=1), Side(3), pairs=2)),
        ("draws+ties=attacker", Rules(ties="attacker", match_dice=True)),
    ],
)
def test_names_and_settings_stack_in_any_order(text, expected):
    for parts in permutations(text.split("+")):
        assert Rules.parse("+".join(parts)) == expected


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        (" Capital + ZOMBIES ", "capital+zombies"),
        ("defence_die", "defense-die"),
        ("ammo shortage", "ammo-shortage"),
        ("attacker.bonus = +1, +1+Match-Dice=yes", "attacker.bonus=1,1+match_dice=true"),
        ("risiko", "risiko"),
    ],
)
def test_spelling_is_tidied_and_the_chosen_names_are_kept(typed, tidy):
    assert str(Rules.parse(typed)) == tidy


def test_rules_that_play_alike_are_equal():
    assert len({Rules.parse(name) for name in ("risiko", "capital", "wall", "defender.dice=3")}) == 1
    assert Side(np.int64(2), faces=[6, 6], bonus=(0, 0), clamp=True) == Side(2)
    assert Rules(defender=Side(1), match_dice=True) == Rules(defender=Side(1))
    assert len({Rules(), Rules(pairs=2), Rules.parse("pairs=6+attacker.reroll_ones=0")}) == 1
    assert Rules(pairs=1) != Rules() and Rules.parse("capital+pairs=2") != Rules.parse("capital")
    assert Side(2, reroll_ones=6) == Side(2, reroll_ones=2) != Side(2, reroll_ones=1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("classic", "The attacker rolls one die for each army, up to 3."),
        ("capital", "The defender rolls one die for each army, up to 3."),
        ("defender-commander", "up to 2, with 8 and 6 faces, picked up in that order."),
        ("permanent-fortification", "the defender gets +1 on every die, but no die counts below 1 or above"),
        ("attacker.bonus=2,0,-1", "the attacker gets +2 on the highest die and -1 on the third highest die."),
        ("attacker.reroll_ones=2", "the attacker re-rolls up to 2 dice that show a 1"),
        ("pairs=1", "At most 1 pair is compared."),
        ("zombies", "The attacker wins ties."),
        ("draws", "The defender rolls no more dice than the attacker."),
        ("draws", "A tie costs nobody an army."),
    ],
)
def test_rules_describe_themselves(text, said):
    assert said in " ".join(Rules.parse(text).describe())


def test_named_rules():
    assert "never wears out" in rs.named_rules()["permanent-fortification"].effect
    rs.named_rules().clear()
    assert rs.named_rules()["bunker"].origin == "Risk Legacy"


def test_rules_are_frozen_and_a_changed_copy_drops_the_name():
    wall = Rules.parse("wall")
    with pytest.raises(dataclasses.FrozenInstanceError):
        wall.attacker.dice = 4
    assert str(dataclasses.replace(wall, ties="draw")) == "defender.dice=3+ties=draw"
    assert pickle.loads(pickle.dumps(wall)) == wall


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clasic", "did you mean classic"),
        ("attacker.dise=4", "did you mean attacker.dice"),
        ("draws+zombies", "draws and zombies disagree"),
        ("bunker+defender-airfield", "clamped"),
        ("ties=draw+ties=attacker", "two different values"),
        ("attacker.dice=7", "attacker.dice must be a whole number from 1 to 6, not 7"),
        ("attacker.dice=3,2", "attacker.dice"),
        ("defender.faces=21", "from 2 to 20"),
        ("defender.faces=8,6,6", "one for each of 2 dice"),
        ("defender.bonus=1,1,1", "at most one number"),
        ("attacker.dice=4+attacker.faces=20", "8,855 different hands; the limit is 2,000"),
        ("pairs=0", "pairs must be a whole number from 1 to 6"),
        ("pairs=1,2", "pairs must be a whole number"),
        ("attacker.reroll_ones=true", "attacker.reroll_ones must be a whole number"),
        ("ties=draw+attacker.faces=2+defender.faces=2+attacker.reroll_ones=1+defender.reroll_ones=1", "never end"),
        ("capital+", "lack a name"),
        ("", "lack a name"),
        ("ties=draw+attacker.bonus=5+attacker.clamp=true+defender.bonus=5+defender.clamp=true", "never end"),
        ("fortification", "wears out.*chapter on variants.*permanent-fortification"),
        ("capital+Fortified", "wears out"),
    ],
)
def test_bad_rules_name_their_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        rs.battle(3, 3, rules=text)


@pytest.mark.parametrize(
    ("text", "advice"), [("capital,zombies", "with +"), ("Capital zombies", "with +"), ("blitz", "--balanced-blitz")]
)
def test_advice_never_leads_to_another_battle(text, advice):
    with pytest.raises(ValueError) as error:
        Rules.parse(text)
    assert advice in str(error.value)
