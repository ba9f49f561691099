"""Each reason that the report gives: take the cause away, and the effect must go."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations, product

import brute
import numpy as np
import pandas as pd
import pytest
from battles import Battle

import riskstats as rs

pytest_plugins = ["builds"]
CLASSIC = rs.Rules()


def test_ties_decide_small_equal_battles_and_the_third_die_large_ones():
    for armies in (1, 2, 3, 4):
        assert Battle(armies, armies).win < 0.5 <= Battle(armies, armies, "ties=draw").win + 1e-12
    assert Battle(50, 50, "attacker.dice=2").win < 0.5 < Battle(50, 50).win


def test_sorting_ties_the_two_comparisons_together():
    def excess(arranged):
        """The chance to lose both pairs, less the product of the chances to lose each."""
        lost = Counter()
        for dice in product(range(6), repeat=4):
            lost[tuple(ours <= theirs for ours, theirs in zip(arranged(dice[:2]), arranged(dice[2:])))] += 1
        first = lost[True, True] + lost[True, False]
        second = lost[True, True] + lost[False, True]
        return Fraction(lost[True, True], 6**4) - Fraction(first * second, 6**8)

    assert excess(sorted) > 0 == excess(list)


def test_most_pairs_of_large_hands_are_ties():
    hands = np.sort(np.random.RandomState(1).randint(6, size=(2, 100_000, 30)))
    tied = 1 - 2 * rs.theory.Walk.of(dice=(30, 30)).killed / 30  # as the chapter counts them
    assert np.mean(hands[0] == hands[1]) == pytest.approx(tied, abs=0.003)


def test_dice_that_are_loaded_alike_largely_cancel():
    def mean_loss(attack_six, defense_six):
        total = 0
        for dice in product(range(1, 7), repeat=5):
            sixes = 3 * [attack_six] + 2 * [defense_six]
            chance = np.prod([six if die == 6 else (1 - six) / 5 for die, six in zip(dice, sixes)])
            total += chance * brute.losses(CLASSIC, dice[:3], dice[3:])[0]
        return total

    fair = mean_loss(1 / 6, 1 / 6)
    attack, defense, both = (mean_loss(*sixes) - fair for sixes in [(1 / 4, 1 / 6), (1 / 6, 1 / 4), (1 / 4, 1 / 4)])
    assert attack < 0 < defense and abs(both) < min(-attack, defense) / 3


def test_the_attacker_loses_the_first_pair_only_because_of_the_ties():
    pairs = [(max(dice[:3]), max(dice[3:])) for dice in product(range(6), repeat=5)]
    higher = sum(ours > theirs for ours, theirs in pairs)
    lower = sum(ours < theirs for ours, theirs in pairs)
    assert lower < higher < len(pairs) / 2


def test_the_histogram_dips_at_one_because_a_last_army_rolls_one_die():
    def ratios(dice_of):
        """How likely each side is to win with one army, over how likely with two."""
        reached = Counter({(10, 10): 1.0})
        for a, d in product(range(10, 0, -1), repeat=2):
            for (lost, killed), p in brute.round_odds(CLASSIC, dice_of(a, 3), dice_of(d, 2)).items():
                reached[max(a - lost, 0), max(d - killed, 0)] += p * reached[a, d]
        return reached[1, 0] / reached[2, 0], reached[0, 1] / reached[0, 2]

    assert max(ratios(min)) < 0.55
    with_all_dice = rs.Rules.parse("pairs=1")  # so that a last army cannot lose two

    @cache
    def ends(a, d, ending):
        if not (a and d):
            return (a, d) == ending
        odds = brute.round_odds(with_all_dice, 3, 2).items()
        return sum(p * ends(a - lost, d - killed, ending) for (lost, killed), p in odds)

    assert ends(10, 10, (1, 0)) / ends(10, 10, (2, 0)) > 0.9 and ends(10, 10, (0, 1)) / ends(10, 10, (0, 2)) > 0.9
    single_pairs = Battle(10, 10, "pairs=1").endings  # the same game, but for the dice of the last armies
    assert single_pairs[1, 0] / single_pairs[2, 0] < 0.7 and single_pairs[0, 1] / single_pairs[0, 2] < 0.7


def test_a_bad_round_hurts_twice():
    """The luck of a battle is that of a round's losses only if the kills do not depend on them."""
    odds = brute.round_odds(CLASSIC, 3, 2)
    lost = sum(p * lost for (lost, _), p in odds.items())
    swing = float(sum(p * (each - lost) ** 2 for (each, _), p in odds.items())) ** 0.5
    price = lost / (2 - lost)
    rounds = 100 / (2 - lost)
    assert Battle(250, 100).std == pytest.approx(swing * (1 + price) * rounds**0.5, rel=0.005)
    assert Battle(250, 100).std > 1.8 * swing * rounds**0.5
    battle = Battle(250, 100)
    assert battle.mean(lambda a, d: abs(a - battle.survivors) <= battle.std) == pytest.approx(2 / 3, abs=0.03)


def test_an_extra_attacker_kills_one_in_a_lost_cause_and_comes_home_from_a_safe_one():
    assert Battle(5, 10).killed - Battle(4, 10).killed == pytest.approx(1, abs=0.1)
    assert Battle(25, 10).survivors - Battle(24, 10).survivors == pytest.approx(1, abs=0.01)


def test_the_rules_of_thumb_hold_for_any_garrison():
    defenders = np.arange(1, 2_001)
    assert rs.win_chance(defenders + 2, defenders).min() > 0.7
    assert rs.win_chance(defenders + 4, defenders).min() > 0.8
    assert list(rs.win_chance(defenders, defenders) > 0.5) == list(defenders >= 5)
    assert list(rs.win_chance(defenders - 1, defenders) > 0.5) == list(defenders >= 12)
    assert (rs.win_chance(defenders - 1, defenders) > 1 - rs.win_chance(defenders + 2, defenders))[3:].all()


def test_the_second_defender_adds_most():
    costs = [Battle(60, defenders).lost for defenders in range(1, 20)]
    assert np.diff(costs, prepend=0).argmax() == 1


def test_the_bars_zigzag_because_rounds_remove_two_armies():
    def bends(rules):
        """How often the curvature changes sign along the bars of the losses."""
        bars = [Battle(10, 10, rules).endings[0, defenders] for defenders in range(1, 11)]
        return sum(one * other < 0 for one, other in pairwise(np.diff(bars, 2)))

    assert bends("classic") >= 5 and bends("pairs=1") == 1


def test_a_close_ending_of_ten_against_ten_takes_longer_than_a_rout():
    going, rounds, chances = {(10, 10): 1}, Counter(), Counter()
    for number in range(1, 20):
        after = Counter()
        for (a, d), p in going.items():
            for (lost, killed), q in brute.moves(CLASSIC, a, d).items():
                after[a - lost, d - killed] += p * q
        going = {state: p for state, p in after.items() if all(state)}
        for state in after.keys() - going.keys():
            rounds[sum(state)] += number * after[state]
            chances[sum(state)] += after[state]
    by_armies_left = [rounds[left] / chances[left] for left in sorted(chances)]
    assert by_armies_left == sorted(by_armies_left, reverse=True)


@pytest.mark.parametrize("rules", ["classic", "capital"])
def test_the_price_sets_the_slope_of_even_odds(rules):
    price = (Battle(250, 40, rules).lost - Battle(250, 30, rules).lost) / 10
    low, high = (rs.attackers_needed(defenders, chance=0.5, rules=rules) for defenders in (100, 1100))
    assert (high - low) / 1000 == pytest.approx(price, abs=0.002)


def test_a_winner_s_reserves_do_not_change_the_spread():
    assert Battle(100, 10).std == pytest.approx(Battle(50, 10).std, abs=0.001)
    assert Battle(10, 100).std == pytest.approx(Battle(10, 60).std, abs=0.001)
    assert Battle(10, 10).std != pytest.approx(Battle(50, 10).std, abs=0.1)  # here no army is a reserve


def test_insurance_is_a_falling_share_and_is_not_needed_without_luck():
    def extra(defenders, rules="classic"):
        return np.subtract(*(rs.attackers_needed(defenders, chance=chance, rules=rules) for chance in (0.9, 0.5)))

    assert extra(10) / 10 > extra(100) / 100 > extra(1000) / 1000 > 0
    assert extra(100, "attacker.bonus=9+defender.bonus=0,9") == 0


@pytest.mark.parametrize("rules", ["classic", "capital", "permanent-fortification", "draws"])
def test_small_garrisons_lack_dice_but_keep_armies_behind(rules):
    each = [rs.Rules.parse(rules)] * 4
    path = (3, 1, 2, 1)
    assert brute.campaign_win(each, 9, path, leave=(0, 0, 0)) > Battle(9, 7, rules).win
    assert brute.campaign_win(each, 9, path, leave=(0, 0, 0)) > brute.campaign_win(each, 9, path)


def test_the_order_of_garrisons_matters_only_to_an_attack_that_can_run_short_of_dice():
    def chances(rules):
        return {brute.campaign_win([rs.Rules.parse(rules)] * 3, 9, order) for order in permutations([1, 2, 4])}

    assert len(chances("classic")) > 1 == len(chances("attacker.dice=1"))


def test_pairs_are_bought_for_the_second_die():
    def best(rules):
        each = [rs.Rules.parse(rules)] * 3
        splits = [split for split in product(range(1, 8), repeat=3) if sum(split) == 9]
        return min(splits, key=lambda split: brute.campaign_win(each, 10, split))

    assert best("classic") == (2, 2, 5)
    assert best("defender.dice=1") == (1, 1, 7)
    assert best("capital") == (3, 3, 3)


def test_a_strong_die_does_better_alone_only_if_more_dice_risk_more_armies():
    def gain(rules, attackers, defenders):
        best = brute.best_play(rs.Rules.parse(rules), attackers, defenders, False)
        return abs(best - Battle(attackers, defenders, rules).win)

    assert gain("defender-commander", 3, 4) > 0.005 and gain("defender-commander+pairs=1", 3, 4) < 1e-12
    assert gain("attacker-commander", 2, 2) > 0.005 and gain("attacker-commander+pairs=1", 2, 2) < 1e-12
    assert gain("draws", 2, 2) > 0.03 and gain("ties=draw", 2, 2) < 1e-12


def test_a_dead_end_costs_its_two_stranded_armies(built):
    routes = pd.read_csv(built / "data/continent_routes.csv", index_col="route")
    targets = dict.fromkeys(rs.classic_board().continents["Africa"], 2)

    def best(route, armies=20, full_hand=3):
        borders = {}
        for line in routes.conquests[route].split("; "):
            for here, there in pairwise(line.split(" → ")):
                borders.setdefault(here, []).append(there)
        return brute.best_turn(CLASSIC, borders, {"Brazil": armies}, targets, targets.keys(), full_hand)

    assert [best(route) for route in routes.index] == pytest.approx(list(routes.win))
    assert best("one dead end", full_hand=1) == pytest.approx(routes.win["one line"])
    assert best("one line", armies=18) == pytest.approx(routes.win["one dead end"], abs=0.01)


def test_fewer_dice_into_a_dead_end_win_part_of_its_cost_back(built):
    @cache
    def dead_end(armies, defenders, fewest_dice):
        """From East Africa: take Egypt, moving in as many as the last roll had dice, and then two territories more."""
        chances = [0]
        most = min(armies - 1, 3)
        for dice in range(max(min(fewest_dice, most), 1), most + 1):
            chance = 0
            for (lost, killed), p in brute.round_odds(CLASSIC, dice, defenders).items():
                if killed < defenders:
                    chance += p * dead_end(armies - lost, defenders - killed, fewest_dice)
                else:
                    chance += p * brute.campaign_win([CLASSIC] * 2, armies - 1 - dice, (2, 2))
            chances.append(chance)
        return max(chances)

    def whole_route(fewest_dice):
        arrivals = brute.campaign([CLASSIC] * 3, 19, (2, 2, 2)).items()
        return sum(p * dead_end(left, 2, fewest_dice) for (taken, left, _), p in arrivals if taken == 3)

    wins = pd.read_csv(built / "data/continent_routes.csv", index_col="route").win
    two_short = brute.campaign_win([CLASSIC] * 6, 17, (2,) * 6)
    assert whole_route(fewest_dice=3) == pytest.approx(two_short)
    assert two_short < wins["one dead end"] < two_short + 0.01  # which may also leave Egypt until last
    assert wins["one dead end"] + 0.02 < whole_route(fewest_dice=1) < wins["one line"]


def test_a_guard_that_marches_along_helps_only_by_its_dice():
    def gain(rules):
        defenders = {"Indonesia": 3, "New Guinea": 2, "Western Australia": 4, "Eastern Australia": 1}
        position = {"mine": {"Siam": 22}, "take": defenders, "leave": {"Indonesia": 6}, "rules": rules}
        return rs.best_plan(**position).win - rs.best_plan(**position, fortify=False).win

    assert gain("classic") > 0.02
    assert gain("attacker.dice=1") == pytest.approx(0, abs=1e-12)


def test_a_small_stack_stops_short_only_where_it_would_block_the_large_one():
    def first_step(large_borders):
        board = {"Large": large_borders, "Small": ["Brazil"], "Brazil": ["Argentina"]}
        plan = rs.best_plan({"Large": 8, "Small": 4}, {"Brazil": 4, "Argentina": 3}, board=board, tolerance=0)
        return plan.orders[0]

    blocking, free = first_step(["Brazil"]), first_step(["Brazil", "Argentina"])
    assert (blocking.source, blocking.break_off_at) == ("Small", 2)
    assert (free.source, free.break_off_at) == ("Small", 0)


def test_one_die_against_the_last_two_defenders_beats_stopping_there():
    def relieved(defenders):
        return rs.campaign(7, [defenders, 3]).win

    one_die = rs.round_odds(1, 2)
    assert max(killed for _, killed in one_die) == 1
    assert one_die[0, 1] * relieved(1) + one_die[1, 0] * relieved(2) > relieved(2) + 0.02


def test_splitting_pays_only_for_the_land_between_the_targets():
    def gain(borders, **between):
        board = {"West": ["Ural"], "East": ["Kamchatka"], **borders}
        shares = {"West": 11, "East": 11}, {"West": 21, "East": 1}
        targets = {"Ural": 5, "Kamchatka": 5}
        split, together = (rs.best_plan(mine, targets, through=between, board=board).win for mine in shares)
        return split - together

    assert gain({"Siberia": ["Ural", "Yakutsk"], "Yakutsk": ["Kamchatka"]}, Siberia=3, Yakutsk=3) > 0.1
    assert gain({"Ural": ["Kamchatka"]}) < 0


def test_a_fortification_s_cost_stops_growing_because_it_wears_out(built):
    needed = pd.read_csv(built / "data/variants.csv").pivot(index="rule", columns="defenders").attackers_needed
    assert list(needed.loc["A fortification that wears out"] - needed.loc["Classic Risk"]) == [7, 7]
    assert rs.attackers_needed(50, chance=0.5, rules="permanent-fortification") == 95


def test_the_study_s_ties_do_more_than_its_dice(built):
    values = pd.read_csv(built / "data/claims_by_rule_change.csv")
    differ = values[abs(values.study / values.classic - 1) > 0.02]
    by_ties = abs(differ.ties_only - differ.study) < abs(differ.dice_only - differ.study)
    assert len(differ) > 20 and (~by_ties).sum() <= 1


def test_assuming_independence_flatters_the_favorite(built):
    rows = pd.read_csv(built / "data/independence_error.csv")
    clear = rows[(rows.error_in_points != 0) & ~rows.win.between(0.4, 0.6)]
    assert len(clear) > 50 and ((clear.error_in_points > 0) == (clear.win > 0.5)).all()
