from fractions import Fraction

import brute
import icepool
import pytest

import riskstats as rs
from riskstats import dice
from riskstats.rules import matchups


def test_every_matchup_against_brute_force(rules):
    for attack, defense in matchups(rules):
        if attack + defense <= 7:
            assert rs.round_odds(attack, defense, rules=rules) == brute.round_odds(rules, attack, defense)


@pytest.mark.parametrize(
    ("name", "rolls"),
    [
        ("classic", [2890, 2611, 2275]),
        ("bunker", [1860, 3176, 2740]),
        ("ammo-shortage", [4120, 2061, 1595]),
        ("permanent-fortification", [1470, 2436, 3870]),
    ],
)
def test_published_counts(name, rolls):
    assert rs.round_odds(3, 2, rules=name) == {(i, 2 - i): Fraction(n, 7776) for i, n in enumerate(rolls)}


@pytest.mark.parametrize("ties", ["defender", "attacker", "draw"])
@pytest.mark.parametrize("faces", [(6, 6), (4, 7), (5, 2)])
@pytest.mark.parametrize("pairs", [None, 1, 3])
def test_both_ways_to_count_agree(ties, faces, pairs):
    rules = rs.Rules(rs.Side(3, faces=faces[0]), rs.Side(2, faces=faces[1]), ties, pairs=pairs)
    for hands in [(1, 1), (1, 4), (3, 2), (5, 5), (6, 3)]:
        by_faces = {losses: n for losses, n in dice.count_by_faces(rules, *hands).items() if n}
        assert by_faces == dice.count_by_hands(rules, *hands)


def test_published_odds_of_pairs_and_rerolls():
    best_two = {(i, 2 - i): Fraction(n, 46656) for i, n in enumerate([10767, 13671, 22218])}
    assert rs.round_odds(3, 3, rules="defender.dice=3+pairs=2") == rs.round_odds(3, 3, rules="pairs=2") == best_two
    rerolled = rs.round_odds(3, 2, rules="attacker.reroll_ones=1")
    assert list(rerolled.values()) == [Fraction(3385, 7776), Fraction(1457, 4320), Fraction(4421, 19440)]


def test_rerolling_every_one_is_a_die_without_it():
    """These counts are beyond 64 bits."""
    rerolled = rs.Side(6, faces=8, reroll_ones=6)
    smaller = rs.Side(6, faces=7)
    assert rs.round_odds(6, 6, rules=rs.Rules(rerolled, rerolled)) == rs.round_odds(
        6, 6, rules=rs.Rules(smaller, smaller)
    )


def test_many_dice_against_icepool():
    kills = icepool.d6.pool(12).highest(9).sort_pair(">", icepool.d6.pool(9)).size()
    assert rs.round_odds(12, 9) == {(9 - k, k): kills.probability(k) for k in range(10)}


def test_thirty_dice_a_side():
    odds = rs.round_odds(30, 30)
    mirrored = {(j, i): p for (i, j), p in rs.round_odds(30, 30, rules="zombies").items()}
    assert odds == mirrored
    assert rs.round_odds(30, 1)[1, 0] == Fraction(sum(v**30 for v in range(1, 7)), 6**31)


def test_caps_are_ignored_and_draws_are_listed():
    assert rs.round_odds(4, 3) == rs.round_odds(4, 3, rules="attack-die+defense-die")
    assert rs.round_odds(1, 2, rules="draws")[0, 0] == Fraction(1, 6)
