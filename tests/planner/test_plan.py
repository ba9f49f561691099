"""Plans, against published values, perfect play, and a referee who plays them."""

import copy
import pickle
import random
from functools import cache
from itertools import islice, product

import brute
import pandas as pd
import pytest

import riskstats as rs
from benchmarks.plans import RELAYS, perfect_play, positions, whole_boards
from riskstats.planner import budget, selection
from riskstats.planner.board import Board
from riskstats.planner.following import follow

BOARD = rs.classic_board()
ONE_WAY = Board({"a": ["b", "c"], "b": ["d"], "c": ["e"], "d": ["e"], "e": [], "w": ["e"], "x": []})
AUSTRALIA = {"Indonesia": 3, "New Guinea": 2, "Western Australia": 4, "Eastern Australia": 1}
FORK = {"Brazil": 15}, {"Argentina": 3, "North Africa": 4, "Egypt": 2}
SIEGE = {"Alaska": 13, "Japan": 9}, {"Kamchatka": 15}
CASES = {
    "path": (({"Siam": 12}, AUSTRALIA), {}),
    "fork": (({"Brazil": 13}, {"Argentina": 1, "Peru": 2, "North Africa": 2, "Egypt": 1}), {}),
    "siege": (({"Alaska": 6, "Japan": 5, "Mongolia": 3}, {"Kamchatka": 6, "Yakutsk": 1}), {}),
    "relief": (({"Southern Europe": 7, "East Africa": 9}, {"Afghanistan": 3, "Middle East": 2, "Ukraine": 3}), {}),
    "meeting": (({"Ukraine": 7, "Siam": 6}, {"Ural": 1, "China": 6}), {"place": 2}),
    "stones": (({"Ukraine": 9, "Egypt": 4}, {"India": 3}), {"through": {"Middle East": 2, "Afghanistan": 1}}),
    "softening": (({"Venezuela": 8, "North Africa": 4}, {"Brazil": 4, "Argentina": 3}), {}),
    "two forks": (({"Brazil": 7, "China": 7}, {"Argentina": 1, "North Africa": 1, "Siam": 2, "Ural": 1}), {}),
    "fortify": (({"Siam": 9}, {"Indonesia": 2, "New Guinea": 1, "India": 1}), {"leave": {"Siam": 2, "India": 3}}),
    "donor": (({"Siam": 6, "China": 1, "Ural": 5}, {"Indonesia": 3}), {"leave": {"Siam": 5}}),
    "way home": (({"Siam": 9, "Ural": 1}, {"India": 2}), {"through": {"China": 1}, "leave": {"Ural": 3}}),
    "leave": (({"Siam": 12}, {"Indonesia": 2, "India": 3}), {"leave": {"Siam": 2, "India": 4}, "fortify": False}),
    "rules": (({"Brazil": 11}, {"Peru": 2, "North Africa": 2}), {"rules": {"Peru": "attacker.dice=4+bunker"}}),
    "one way": (({"a": 10, "w": 3}, {"b": 1, "c": 1, "d": 1, "e": 2}), {"board": ONE_WAY}),
}


@cache
def breaking_off(defenders):
    return (lambda a, d: d <= defenders) if defenders else None


def fair_endings(rules, a, d, break_off_at):
    return brute.endings(rules, a, d, 0, breaking_off(break_off_at))


class Referee:
    """Keeps the board by itself, and lets a plan make only legal moves."""

    def __init__(self, plan, take, leave=None, fortify=True, **_):
        self.start, self.take, self.leave = (plan, plan.mine, plan.take | plan.through), take, leave or {}
        self.fortify = fortify
        self.after = cache(lambda plan, *ending: plan.after(*ending))

    def attack(self, plan, mine, theirs):
        step = plan.orders[0]
        assert step.target in plan.board.neighbors[step.source]
        assert (step.armies, step.defenders) == (mine[step.source], theirs[step.target])
        assert step.armies > step.stop_at >= 1 and step.defenders > step.break_off_at
        assert step.win == plan.win
        return plan.rules[step.target], step.armies - step.stop_at, step.defenders, step.break_off_at

    def settle(self, plan, mine, theirs, survivors, held, dice):
        step = plan.orders[0]
        left = survivors + step.stop_at
        if held:
            return self.after(plan, left, held), mine | {step.source: left}, theirs | {step.target: held}
        moved = plan.move_in(left)
        assert dice <= moved <= survivors
        rest = {name: n for name, n in theirs.items() if name != step.target}
        return self.after(plan, left, 0), mine | {step.source: left - moved, step.target: moved}, rest

    def won(self, plan, mine, theirs):
        if plan.fortifying:
            source, target, armies = plan.fortifying
            reached = {source}
            for _ in mine:
                reached |= {near for name in reached for near in plan.board.neighbors[name] if near in mine}
            assert self.fortify and target in reached and 0 < armies < mine[source]
            mine = mine | {source: mine[source] - armies, target: mine[target] + armies}
        done = not self.take.keys() & theirs and all(mine[name] >= n for name, n in self.leave.items())
        assert plan.win == done
        return done

    def chance(self, state, endings=fair_endings, worth=lambda mine: 1):
        """Over every way that the dice can fall. A success counts for the `worth` of the armies then left."""
        if not state[0].orders:
            return self.won(*state) * worth(state[1])
        rules, *battle = self.attack(*state)
        total = 0
        for (left, held), p in endings(rules, *battle).items():
            later = self.settle(*state, left, held, min(left, rules.attacker.dice))
            total += float(p) * self.chance(later, endings, worth)
        return total

    def play(self, rng):
        """One turn, with the simulator's dice."""
        state = self.start
        while state[0].orders:
            rules, a, d, break_off_at = self.attack(*state)
            *_, last = rs.play(a, d, rules=rules, stop=breaking_off(break_off_at), seed=rng.getrandbits(32))
            state = self.settle(*state, last.attackers_left, last.defenders_left, len(last.attacker_dice))
        return self.won(*state)


@pytest.mark.parametrize(
    ("position", "win"),
    [
        (({"Siam": 16}, AUSTRALIA), 0.8088264890967742),
        (FORK, 0.6985300269889215),
        (({"Ukraine": 45}, {"Asia": 2}), 0.9707087485924549),
    ],
)
def test_reference_values(position, win):
    assert rs.best_plan(*position).win == pytest.approx(win, rel=1e-12)


@pytest.mark.parametrize(("mine", "take", "win"), RELAYS[:4])
def test_stacks_go_one_after_another(mine, take, win):
    assert rs.best_plan(mine, take, tolerance=0).win == pytest.approx(win, abs=2e-4)


@pytest.mark.parametrize(
    ("more", "whole_battles", "perfect"), [({}, 0.82902, 0.82942), ({"Yakutsk": 1}, 0.73852, 0.77747)]
)
def test_a_siege_lies_between_whole_battles_and_perfect_play(more, whole_battles, perfect):
    assert whole_battles - 5e-6 < rs.best_plan(SIEGE[0], SIEGE[1] | more, tolerance=0).win < perfect + 5e-6


@pytest.mark.parametrize("case", CASES)
def test_win_is_the_chance_of_following_the_plan(case):
    position, options = CASES[case]
    plan = rs.best_plan(*position, **options)
    referee = Referee(plan, position[1], **options)
    assert 0.1 < plan.win < 0.95
    assert referee.chance(referee.start) == pytest.approx(plan.win, rel=1e-10)
    armies = referee.chance(referee.start, worth=lambda mine: sum(mine.values()))
    assert plan.armies_left == pytest.approx(armies / plan.win, abs=1e-4)
    rng = random.Random(1)
    games = 200
    wins = sum(referee.play(rng) for _ in range(games))
    assert wins / games == pytest.approx(plan.win, abs=4 * (plan.win * (1 - plan.win) / games) ** 0.5)


@pytest.mark.parametrize("case", ["fork", "softening"])
def test_balanced_blitz_is_followed_battle_by_battle(case):
    def endings(rules, a, d, break_off_at):
        assert not break_off_at
        table = rs.battle(a, d, rules=rules, balanced_blitz=True).table
        return {(left, held): p for left, held, p in table.itertuples(index=False)}

    position, _ = CASES[case]
    plan = rs.best_plan(*position, balanced_blitz=True)
    referee = Referee(plan, position[1])
    assert referee.chance(referee.start, cache(endings)) == pytest.approx(plan.win, rel=1e-9)
    assert abs(plan.win - rs.best_plan(*position).win) > 0.01 and "2021" in repr(plan)


def test_perfect_play_is_the_published_one():
    assert perfect_play(*FORK) == pytest.approx(0.72441, abs=5e-6)


@pytest.mark.parametrize("stacks", [1, 2, 3])
def test_plans_are_legal_and_close_below_perfect_play(stacks):
    gaps = []
    for mine, take in positions(stacks, 6, most_targets=3, most_defenders=2):
        plan = rs.best_plan(mine, take, tolerance=0)
        referee = Referee(plan, take)
        perfect = perfect_play(mine, take)
        assert plan.win - 1e-12 < referee.chance(referee.start) < perfect + 1e-12
        gaps.append(perfect - plan.win)
    assert sum(gaps) / len(gaps) < 0.02


def test_forgotten_losses_only_help():
    """Both small stacks soften a territory, but the search remembers only one of the two."""
    board = {"big": ["a"], "a": ["b", "left"], "b": ["c", "right"]}
    take = {"a": 4, "b": 4, "c": 1}
    plan = rs.best_plan({"big": 9, "left": 3, "right": 3}, take, board=board, tolerance=0)
    referee = Referee(plan, take)
    assert referee.chance(referee.start) > plan.win + 1e-4


def test_a_path_is_a_campaign(rules):
    plan = rs.best_plan(
        {"a": 14},
        {"b": 3, "c": 2, "d": 2},
        leave={"b": 3},
        fortify=False,
        rules=rules,
        board={"b": ["a", "c"], "d": ["c"]},
    )
    assert plan.win == pytest.approx(rs.campaign(13, [3, 2, 2], leave=[3, 1], rules=rules).win, rel=1e-12)


def test_by_armies():
    wins = rs.best_plan(*FORK, leave={"Brazil": 2}, fortify=False).by_armies
    each = {n: rs.best_plan({"Brazil": n}, FORK[1], leave={"Brazil": 2}, fortify=False).win for n in range(2, 16)}
    assert wins.to_dict() == pytest.approx(each, rel=1e-12)


def test_the_longest_path():
    board = {f"t{i}": [f"t{i + 1}"] for i in range(51)}
    take = {f"t{i}": 1 for i in range(1, 51)}
    assert rs.best_plan({"t0": 80}, take, board=board).win == pytest.approx(rs.campaign(79, [1] * 50).win)
    with pytest.raises(ValueError, match="from 1 to 50 territories, not 51"):
        rs.best_plan({"t0": 80}, take | {"t51": 1}, board=board)


def test_placement():
    mine, take = {"Siam": 10, "Central America": 6}, AUSTRALIA | {"Venezuela": 2, "Peru": 3, "Brazil": 1}
    plan = rs.best_plan(mine, take, place=8)
    assert (plan.placement, plan.mine) == (dict.fromkeys(mine, 4), {"Siam": 14, "Central America": 10})
    assert plan.win == pytest.approx(0.4974015137715046, rel=1e-12)


def test_placement_is_the_best_of_all():
    (mine, take), _ = CASES["siege"]
    ways = [way for way in product(range(4), repeat=3) if sum(way) == 3]
    each = [rs.best_plan({name: mine[name] + n for name, n in zip(mine, way)}, take, tolerance=0).win for way in ways]
    assert rs.best_plan(mine, take, place=3, tolerance=0).win == pytest.approx(max(each), rel=1e-12)


def test_new_armies_first_fill_what_must_be_held():
    plan = rs.best_plan({"Siam": 5, "Peru": 1}, {"India": 2}, place=5, leave={"Peru": 4})
    assert plan.placement == {"Siam": 2, "Peru": 3} and plan.win == pytest.approx(rs.battle(6, 2).win)


def test_stepping_stones_are_taken_only_if_they_help():
    plan = rs.best_plan({"Ukraine": 12}, {"India": 3}, through={"Middle East": 6, "Afghanistan": 1, "Peru": 1})
    assert list(plan.steps.target) == ["Afghanistan", "India"]
    assert plan.win == pytest.approx(rs.campaign(11, [1, 3]).win)
    take = {"Venezuela": 2, "Argentina": 2}
    assert rs.best_plan({"Brazil": 12}, take, through={"Peru": 30}).win == rs.best_plan({"Brazil": 12}, take).win
    assert len(rs.best_plan({"Brazil": 300}, {"Peru": 1}, through={"South America": 1}).steps) == 1


def test_stacks_meet_beyond_their_first_attacks():
    mine, take = CASES["meeting"][0]
    apart = rs.battle(6, 1).win * rs.battle(5, 6).win
    assert rs.best_plan(mine, take).win > 1.5 * apart


@pytest.mark.parametrize(
    ("position", "options", "orders"),
    [
        (
            FORK,
            {},
            [
                "Brazil (15) attacks Argentina (3). Move in only 3.",
                "Brazil (11) attacks North Africa (4). Move in all but 1.",
                "North Africa (8) attacks Egypt (2). Move in all but 1.",
            ],
        ),
        (
            *CASES["softening"],
            [
                "North Africa (4) attacks Brazil (4), and stops at 2 defenders or fewer. Then go on from Venezuela.",
                "Venezuela (8) attacks Brazil (2). Move in all but 1.",
                "Brazil (6) attacks Argentina (3). Move in all but 1.",
            ],
        ),
        (
            ({"Brazil": 11, "Western Europe": 6}, {"North Africa": 6}),
            {},
            ["Brazil (11) attacks North Africa (6). Move in all but 1; if it fails, go on from Western Europe."],
        ),
        (
            ({"Siam": 10}, {"India": 1}),
            {"leave": {"Siam": 8}, "fortify": False, "place": 2},
            ["Place 2 in Siam.", "Siam (12) attacks India (1), keeping 8 out of the battle. Move in all but 8."],
        ),
        (
            *CASES["donor"],
            ["Siam (6) attacks Indonesia (3). Move in all but 1.", "Fortify Siam with 4 from Ural."],
        ),
    ],
)
def test_orders(position, options, orders):
    assert rs.best_plan(*position, **options).numbered_orders() == orders


def test_a_step_is_a_plain_row():
    plan = rs.best_plan(*FORK)
    assert plan.orders[0][:7] == ("Brazil", "Argentina", 15, 3, 14, 0, 3)
    assert pd.DataFrame(plan.orders).equals(plan.steps) and plan.steps.win[0] == plan.win


def test_orders_at_a_fork_agree_with_move_in():
    board = {"a": ["b", "d"], "b": ["c"], "d": ["e"]}
    plan = rs.best_plan({"a": 25}, dict.fromkeys("bcde", 4), board=board)
    step = plan.orders[0]
    assert f"Move in {plan.move_in(step.left)} of {step.left}, or a like share." in step.order
    assert 3 < plan.move_in(20) < plan.move_in(25) < 20


@pytest.mark.parametrize(
    ("mine", "take", "leave", "without", "path", "owed"),
    [
        ({"Siam": 12}, {"Australia": 1, "Indonesia": 2}, {"Siam": 5}, 0.5546, [2, 1, 1, 1], 4),
        ({"Siam": 18}, {"Australia": 2}, {"Indonesia": 6}, 0.7022, [2, 2, 2, 2], 5),
    ],
)
def test_the_fortifying_move_fills_a_garrison(mine, take, leave, without, path, owed):
    endings = brute.campaign([rs.Rules()] * 4, mine["Siam"] - 1, path)
    enough = sum(p for (taken, left, _), p in endings.items() if taken == 4 and left > owed)
    plan = rs.best_plan(mine, take, leave=leave)
    assert plan.win == pytest.approx(float(enough)) and "fortifying" not in plan.title()
    assert plan.fortifying == (plan.orders[-1].target, *leave, owed)
    plain = rs.best_plan(mine, take, leave=leave, fortify=False)
    assert plain.win == pytest.approx(without, abs=5e-5) and "without fortifying" in plain.title()
    assert plain.fortifying is None


def test_only_one_garrison_is_filled_and_only_along_ones_own_territories():
    mine = {"Siam": 12, "China": 1, "Ural": 1, "Peru": 1}
    assert rs.best_plan(mine, {"India": 2}, leave={"Ural": 3}).fortifying == ("India", "Ural", 2)
    assert rs.best_plan(mine, {"India": 2}, leave={"Peru": 3}).win == 0
    with pytest.raises(ValueError, match="in China and Ural: place"):
        rs.best_plan(mine, {"India": 2}, leave={"Ural": 3, "China": 3})


def test_a_huge_stack_still_takes_the_natural_route():
    steps = rs.best_plan({"Siam": 200}, {"Australia": 1}).steps
    assert list(steps.source[1:]) == list(steps.target[:-1])


@pytest.mark.parametrize(
    ("armies", "options", "shown"),
    [
        (4, {}, "0%"),
        (5, {"rules": "attacker.bonus=9,9"}, "100%"),
        (30, {"balanced_blitz": True}, "100%"),
        (60, {}, ">99.9%"),
        (5, {"rules": "capital+permanent-fortification"}, "<0.1%"),
    ],
)
def test_only_certainty_is_shown_as_such(armies, options, shown):
    plan = rs.best_plan({"Siam": armies}, {"Australia": 2}, **options)
    assert plan.shown() == shown and plan.steps.empty == (shown == "0%")
    assert all(shown.strip("<>") in text and "as on the board" in text for text in (repr(plan), plan._repr_html_()))


def test_names_stay_text():
    plan = rs.best_plan({"<b>": 5}, {"x&y": 1}, board={"<b>": ["x&y"]})
    assert "&lt;b&gt; (5) attacks x&amp;y (1)" in plan._repr_html_()


@pytest.mark.parametrize("take", [{"australia": 2, "new g": 5}, {"new g": 5, "australia": 2}])
def test_a_continent_is_its_territories_that_are_not_named(take):
    plan = rs.best_plan({"Indonesia": 9}, take)
    assert plan.take == {"New Guinea": 5, "Western Australia": 2, "Eastern Australia": 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"take": {"Indonsia": 1}}, "did you mean Indonesia"),
        ({"take": {"ind": 1}}, "may be India or Indonesia"),
        ({"take": {"Peru": 1}}, "Peru cannot be reached"),
        ({"take": {"siam": 1}}, "Siam cannot be both"),
        ({"take": {"India": 2, "INDIA": 3}}, "take names India twice"),
        ({"take": {"asia": 2, "Asia": 3}}, "take names Asia twice"),
        ({"rules": {"Russia": "bunker", "Ukraine": "capital"}}, "rules names Ukraine twice"),
        ({"take": {}}, "take must name"),
        ({"take": ["India"]}, "take must be a dict"),
        ({"take": {"India": 0}}, "take for India must be a whole number from 1"),
        ({"take": {3: 1}}, "must be text"),
        ({"mine": {}}, "mine must name"),
        ({"through": {"India": 1}}, "India cannot be in both"),
        ({"leave": {"Peru": 2}}, "Peru must be yours or a target"),
        ({"leave": {"Siam": 11}}, "in Siam: place 2 armies more"),
        ({"place": 495}, "Siam with the armies to place must be .* to 500, not 504"),
        ({"rules": {"India": "capitol"}}, "capital"),
        ({"fortify": "no"}, "fortify must be"),
        ({"tolerance": -0.1}, "tolerance must be 0 or more"),
        ({"tolerance": 5}, "below 1"),
        ({"tolerance": "0"}, "tolerance must be a number"),
        ({"mine": {"e": 9}, "take": {"d": 1}, "board": ONE_WAY}, "d cannot be reached"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rs.best_plan(**{"mine": {"Siam": 9}, "take": {"India": 2}} | options)


def test_impossible_endings_are_refused():
    plan = rs.best_plan({"Siam": 9}, {"India": 2})
    for ending, message in (((10,), "from 2 to 9"), ((1,), "from 2 to 9"), ((4, 1), "failed"), ((1, 3), "from 0 to 2")):
        with pytest.raises(ValueError, match=message):
            plan.after(*ending)
    with pytest.raises(ValueError, match="no attack left"):
        plan.after(5).move_in(4)


def test_too_many_targets_are_refused_before_any_search(monkeypatch):
    monkeypatch.setattr(selection, "Search", pytest.fail)
    with pytest.raises(ValueError, match="41 targets that border one another are too many"):
        rs.best_plan({"Ukraine": 200}, dict.fromkeys(BOARD.continents, 2))


def limit_work(monkeypatch, work):
    monkeypatch.setattr(budget, "MAX_WORK", work)


def test_a_search_with_no_answer_within_the_budget_stops(monkeypatch):
    limit_work(monkeypatch, 10**6)
    with pytest.raises(ValueError, match="12 targets are too many"):
        rs.best_plan({"Ukraine": 45}, {"Asia": 2})


def test_more_work_gives_a_better_plan_and_each_has_its_chance(monkeypatch):
    mine = {"Ukraine": 5, "Alaska": 5, "China": 3}
    take = {"Ural": 1, "Siberia": 4, "Yakutsk": 1, "Kamchatka": 1}
    plans = []
    for work in (4 * 10**6, 16 * 10**6, 10**10):
        limit_work(monkeypatch, work)
        plan = rs.best_plan(mine, take, place=2)
        referee = Referee(plan, take)
        assert referee.chance(referee.start) == pytest.approx(plan.win, rel=1e-10)
        assert ("simplified" in plan.title()) == plan.simplified == (work < 10**10)
        plans.append(plan)
    assert 0 < plans[0].win < plans[1].win <= plans[2].win


@pytest.mark.parametrize("case", ["siege", "relief", "meeting", "stones", "one way"])
def test_small_changes_find_what_the_whole_search_does(case, monkeypatch):
    position, options = CASES[case]
    whole = rs.best_plan(*position, **options, tolerance=0)
    monkeypatch.setattr(selection, "MAX_PLACEMENTS", 0)
    plan = rs.best_plan(*position, **options)
    assert plan.simplified and not whole.simplified
    assert plan.win == pytest.approx(whole.win, abs=0.002)


def test_a_whole_board_gets_a_legal_plan():
    for position in islice(whole_boards(3), 1, None):
        plan = rs.best_plan(**position)
        assert sum(plan.placement.values()) == position["place"]
        referee = Referee(plan, position["take"])
        rng = random.Random(2)
        wins = sum(referee.play(rng) for _ in range(100))
        assert wins == pytest.approx(100 * plan.win, abs=4 * (100 * plan.win * (1 - plan.win)) ** 0.5)


@pytest.mark.parametrize(
    ("mine", "take", "options", "at_least"),
    [
        ({"Alaska": 500, "Japan": 2}, {"Kamchatka": 320}, {}, 0.999),
        ({"India": 1, "China": 1, "Ukraine": 10, "Ural": 1, "Middle": 1}, {"Afghanistan": 20}, {"place": 25}, 0.9835),
        (
            {"Siam": 12, "Ukraine": 7, "Alaska": 5, "North Africa": 4},
            {"India": 3, "Japan": 2, "Yakutsk": 1, "Egypt": 4, "Iceland": 2},
            {"through": {"Kamchatka": 3, "Scandinavia": 1, "Middle East": 2, "China": 2, "Mongolia": 1}, "place": 15},
            0.724,
        ),
    ],
)
def test_large_positions_are_answered(mine, take, options, at_least):
    assert rs.best_plan(mine, take, **options).win > at_least


def test_a_stack_must_add_about_a_point():
    position = {"Brazil": 20, "Western Europe": 6}, {"North Africa": 6}
    plan = rs.best_plan(*position)
    assert plan.numbered_orders() == ["Brazil (20) attacks North Africa (6). Move in all but 1."]
    assert plan.win == pytest.approx(rs.battle(19, 6).win, rel=1e-12) and not plan.simplified
    assert rs.best_plan(*position, tolerance=0).win > plan.win + 0.002


def test_a_reserve_goes_last_unless_going_first_is_clearly_better():
    position = {"Brazil": 11, "Western Europe": 6}, {"North Africa": 6}
    cautious, greedy = rs.best_plan(*position), rs.best_plan(*position, tolerance=0)
    assert (cautious.orders[0].source, greedy.orders[0].source) == ("Brazil", "Western Europe")
    assert greedy.win - 0.01 < cautious.win < greedy.win and cautious.armies_left > greedy.armies_left - 0.5


def test_a_small_chance_lowers_the_tolerance():
    alone = rs.battle(3, 20).win
    assert 1.01 * alone < rs.best_plan({"Siam": 4, "China": 2}, {"India": 20}).win < 0.001


def test_large_armies_divide_in_lots_among_tangled_targets(monkeypatch):
    position = {"Brazil": 120}, {"Peru": 25, "Argentina": 25, "North Africa": 25, "Egypt": 25}
    exact = rs.best_plan(*position)
    monkeypatch.setattr(selection, "MAX_REGIONS", 3)
    plan = rs.best_plan(*position)
    assert plan.simplified and exact.win - 0.01 < plan.win < exact.win


def test_a_one_way_border_may_need_a_fork_within_a_piece():
    board = Board({"a": ["b", "c"], "b": ["d"], "c": ["e"], "d": ["e"], "e": []})
    plan = rs.best_plan({"a": 20}, dict.fromkeys("bcde", 1), board=board)
    assert plan.win > 0.99 and all(step.target in board.neighbors[step.source] for step in plan.orders)


def test_only_a_stack_that_can_attack_takes_over():
    board = Board({"a": ["b"], "b": ["c", "w"], "c": [], "w": ["c"]})
    plan = rs.best_plan({"a": 4, "w": 9}, {"b": 3, "c": 1}, board=board, tolerance=0)
    assert plan.win <= rs.battle(3, 3).win + 1e-12 and "go on from w" not in plan.orders[0].order


def test_a_small_stack_does_not_block_a_large_one():
    take = {"Mongolia": 2, "Ural": 3, "China": 1}
    options = {"through": {"Siberia": 3}, "tolerance": 0}
    wins = [rs.best_plan({"Irkutsk": 8, "Kamchatka": n}, take, **options).win for n in range(1, 7)]
    assert wins == sorted(wins)


def test_ones_own_continent_leaves_out_what_is_named_as_the_enemys():
    plan = rs.best_plan({"Asia": 3}, {"India": 2}, through={"China": 1})
    assert plan.mine.keys() == set(BOARD.continents["Asia"]) - {"India", "China"}


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda plan: pickle.loads(pickle.dumps(plan))])
def test_a_plan_can_be_copied(duplicate):
    position, options = CASES["meeting"]
    plan = rs.best_plan(*position, **options)
    twin = duplicate(plan)
    assert str(twin) == str(plan) and twin.steps.equals(plan.steps)
    assert str(twin.after(1, 1)) == str(plan.after(1, 1))


def test_rules_for_ones_own_territory_are_refused():
    with pytest.raises(ValueError, match="Siam cannot have rules"):
        rs.best_plan({"Siam": 9}, {"India": 2}, rules={"Siam": "attacker-commander"})
    assert str(rs.best_plan({"Siam": 9}, {"India": 2}, rules={"Asia": "wall"}).rules["India"]) == "wall"


def test_only_a_simplified_search_has_a_caveat(monkeypatch):
    assert rs.best_plan(*SIEGE).title().endswith("(classic rules; armies as on the board)")
    monkeypatch.setattr(selection, "MAX_PLACEMENTS", 0)
    assert "a simplified search" in rs.best_plan(*SIEGE).title()


@pytest.mark.parametrize("better", ["old", "new"])
def test_following_keeps_the_better_of_the_old_plan_and_the_new(better, monkeypatch):
    small, large = 4 * 10**6, 10**10
    limit_work(monkeypatch, large if better == "old" else small)
    take = {"Ural": 1, "Siberia": 4, "Yakutsk": 1, "Kamchatka": 1, "Venezuela": 1}
    plan = rs.best_plan({"Brazil": 20, "Ukraine": 6, "Alaska": 6, "China": 4}, take)
    left = plan.orders[0].armies
    old = plan.after(left)
    limit_work(monkeypatch, small if better == "old" else large)
    new = rs.best_plan(old.mine, old.take)
    wins = {"old": old.win, "new": new.win}
    assert wins[better] > min(wins.values()) + 0.01
    assert follow(plan, left)["both"].win == pytest.approx(wins[better], rel=1e-12)
