"""Plans, against published values, perfect play, and a referee who plays them."""

import random
from collections import Counter
from functools import cache
from itertools import product

import brute
import pytest

import riskstats as rs
from benchmarks.plans import perfect_play, positions
from riskstats.planner import plan as planning
from riskstats.planner import search as plan_search
from riskstats.planner.board import classic_board

BOARD = classic_board()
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
    "leave": (({"Siam": 12}, {"Indonesia": 2, "New Guinea": 1, "India": 1}), {"leave": {"Siam": 2, "India": 4}}),
    "rules": (({"Brazil": 11}, {"Peru": 2, "North Africa": 2}), {"rules": {"Peru": "attacker.dice=4+bunker"}}),
}


class Referee:
    """Keeps the board by itself, and lets a plan make only legal moves."""

    def __init__(self, plan, take, leave=None, **_):
        self.start, self.take, self.leave = (plan, plan.mine, plan.take | plan.through), take, leave or {}
        self.after = cache(lambda plan, *ending: plan.after(*ending))

    def attack(self, plan, mine, theirs):
        step = plan.orders[0]
        assert step.target in BOARD.neighbors[step.source]
        assert (step.armies, step.defenders) == (mine[step.source], theirs[step.target])
        fighting = step.armies - self.leave.get(step.source, 1)
        assert fighting > 0
        return plan.rules[step.target], fighting, step.defenders

    def settle(self, plan, mine, theirs, survivors, held, dice):
        source, target = plan.orders[0][:2]
        left = survivors + self.leave.get(source, 1)
        if held:
            return self.after(plan, left, held), mine | {source: left}, theirs | {target: held}
        moved = plan.move_in(left)
        assert dice <= moved <= survivors
        rest = {name: n for name, n in theirs.items() if name != target}
        return self.after(plan, left, 0), mine | {source: left - moved, target: moved}, rest

    def won(self, plan, mine, theirs):
        done = not self.take.keys() & theirs and all(mine[name] >= n for name, n in self.leave.items())
        assert plan.win == done
        return done

    def chance(self, state, endings=brute.endings):
        """Over every way that the dice can fall."""
        if not state[0].orders:
            return self.won(*state)
        rules, a, d = self.attack(*state)
        return sum(
            float(p) * self.chance(self.settle(*state, left, held, min(left, rules.attacker.dice)), endings)
            for (left, held), p in endings(rules, a, d).items()
        )

    def play(self, rng):
        state = self.start
        while state[0].orders:
            rules, a, d = self.attack(*state)
            while a and d:
                ours = [rng.randint(1, 6) for _ in range(min(a, rules.attacker.dice))]
                lost, killed = brute.losses(
                    rules, ours, [rng.randint(1, 6) for _ in range(min(d, rules.defender.dice))]
                )
                a, d = a - lost, d - killed
            state = self.settle(*state, a, d, len(ours))
        return self.won(*state)


@pytest.mark.parametrize(
    ("position", "win"),
    [
        (({"Siam": 16}, AUSTRALIA), 0.8088264890967742),
        (FORK, 0.6985300269889215),
        (({"Ukraine": 45}, {"Asia": 2}), 0.9707087485924549),
        (SIEGE, pytest.approx(0.82902, abs=5e-6)),
        ((SIEGE[0], SIEGE[1] | {"Yakutsk": 1}), pytest.approx(0.73852, abs=5e-6)),
    ],
)
def test_reference_values(position, win):
    assert rs.best_plan(*position).win == (pytest.approx(win, rel=1e-12) if isinstance(win, float) else win)


@pytest.mark.parametrize(("position", "options"), CASES.values(), ids=CASES)
def test_win_is_the_chance_of_following_the_plan(position, options):
    plan = rs.best_plan(*position, **options)
    referee = Referee(plan, position[1], **options)
    assert 0.1 < plan.win < 0.95
    assert referee.chance(referee.start) == pytest.approx(plan.win, rel=1e-10)
    rng, games = random.Random(1), 1_000
    wins = sum(referee.play(rng) for _ in range(games))
    assert wins / games == pytest.approx(plan.win, abs=4 * (plan.win * (1 - plan.win) / games) ** 0.5)


@pytest.mark.parametrize("case", ["fork", "siege"])
def test_balanced_blitz_is_followed_battle_by_battle(case):
    def endings(rules, a, d):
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
    for mine, take in positions(stacks, 5, most_targets=3, most_defenders=2):
        plan = rs.best_plan(mine, take)
        referee = Referee(plan, take)
        assert referee.chance(referee.start) == pytest.approx(plan.win, rel=1e-10)
        gaps.append(perfect_play(mine, take) - plan.win)
    assert min(gaps) > -1e-12 and sum(gaps) / len(gaps) < 0.05


def test_a_path_is_a_campaign(rules):
    plan = rs.best_plan(
        {"a": 14}, {"b": 3, "c": 2, "d": 2}, leave={"b": 3}, rules=rules, board={"b": ["a", "c"], "d": ["c"]}
    )
    assert plan.win == pytest.approx(rs.campaign(13, [3, 2, 2], leave=[3, 1], rules=rules).win, rel=1e-12)


def test_by_armies():
    wins = rs.best_plan(*FORK, leave={"Brazil": 2}).by_armies
    each = {n: rs.best_plan({"Brazil": n}, FORK[1], leave={"Brazil": 2}).win for n in range(2, 16)}
    assert wins.to_dict() == pytest.approx(each, rel=1e-12)


def test_the_longest_path():
    board = {f"t{i}": [f"t{i + 1}"] for i in range(51)}
    take = {f"t{i}": 1 for i in range(1, 51)}
    assert rs.best_plan({"t0": 80}, take, board=board).win == pytest.approx(rs.campaign(79, [1] * 50).win)
    with pytest.raises(ValueError, match="from 1 to 50, not 51"):
        rs.best_plan({"t0": 80}, take | {"t51": 1}, board=board)


def test_placement():
    mine, take = {"Siam": 10, "Central America": 6}, AUSTRALIA | {"Venezuela": 2, "Peru": 3, "Brazil": 1}
    plan = rs.best_plan(mine, take, place=8)
    assert (plan.placement, plan.mine) == (dict.fromkeys(mine, 4), {"Siam": 14, "Central America": 10})
    assert plan.win == pytest.approx(0.4974015137715046, rel=1e-12)


def test_placement_is_the_best_of_all():
    (mine, take), _ = CASES["siege"]
    ways = [way for way in product(range(4), repeat=3) if sum(way) == 3]
    each = [rs.best_plan({name: mine[name] + n for name, n in zip(mine, way)}, take).win for way in ways]
    assert rs.best_plan(mine, take, place=3).win == pytest.approx(max(each), rel=1e-12)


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


def test_orders():
    plan = rs.best_plan(*FORK)
    assert [step.order for step in plan.orders] == [
        "Brazil (15) attacks Argentina (3). Move in only 3.",
        "Brazil (11) attacks North Africa (4). Move in all but 1.",
        "North Africa (8) attacks Egypt (2). Move in all but 1.",
    ]
    assert plan.steps.iloc[0].tolist()[:7] == ["Brazil", "Argentina", 15, 3, 14, 0, 3]
    assert "Expect it to fail" in rs.best_plan(*SIEGE).orders[0].order
    assert "If it fails, go on from" in rs.best_plan(SIEGE[0], {"Kamchatka": 6, "Yakutsk": 1}).orders[0].order


def test_orders_at_a_fork_agree_with_move_in():
    board = {"a": ["b", "d"], "b": ["c"], "d": ["e"]}
    plan = rs.best_plan({"a": 25}, dict.fromkeys("bcde", 4), board=board)
    step = plan.orders[0]
    assert f"{plan.move_in(step.left)} of {step.left} left" in step.order
    assert 3 < plan.move_in(20) < plan.move_in(25) < 20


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
        (5, {"rules": "capital+fortification"}, "<0.1%"),
    ],
)
def test_only_certainty_is_shown_as_such(armies, options, shown):
    plan = rs.best_plan({"Siam": armies}, {"Australia": 2}, **options)
    assert plan.shown() == shown and plan.steps.empty == (shown == "0%")
    assert all(shown.strip("<>") in text and "as on the board" in text for text in (repr(plan), plan._repr_html_()))


@pytest.mark.parametrize("typed", ["château", "cha\u0302teau", "CHATEAU"])
def test_accents_do_not_matter(typed):
    assert rs.best_plan({"Gate": 5}, {typed: 1}, board={"Gate": ["Château"]}).take == {"Château": 1}


def test_names_stay_text():
    plan = rs.best_plan({"<b>": 5}, {"x&y": 1}, board={"<b>": ["x&y"]})
    assert "&lt;b&gt; (5) attacks x&amp;y (1)" in plan._repr_html_()


def test_the_classic_board():
    assert len(BOARD.neighbors) == 42 and sum(map(len, BOARD.neighbors.values())) == 2 * 83
    assert all(name in BOARD.neighbors[other] for name, others in BOARD.neighbors.items() for other in others)
    assert Counter(name for names in BOARD.continents.values() for name in names) == Counter(BOARD.neighbors.keys())
    assert (len(BOARD.continents["Asia"]), BOARD.bonuses["Asia"], sum(BOARD.bonuses.values())) == (12, 7, 24)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("NEW_guinea", "New Guinea"),
        ("russia", "Ukraine"),
        ("kam", "Kamchatka"),
        ("Western U.S.", "Western United States"),
        (" aus", "Australia"),
        ("northwest terr", "Northwest Territory"),
    ],
)
def test_names(typed, name):
    assert BOARD.find(typed) == name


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
        ({"place": 495}, "from 1 to 500, not 504"),
        ({"rules": {"India": "capitol"}}, "capital"),
        ({"board": {"Siam": "India"}}, "must be a list of names"),
        ({"board": {"Siam": ["India"], "india": []}}, "spell a territory one way"),
        ({"board": "europe"}, "board must be"),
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


@pytest.mark.parametrize(
    ("mine", "take", "place", "drop"),
    [
        ({"Ukraine": 200}, {"Asia": 2, "Europe": 2, "Africa": 2}, 0, "territories of take or through$"),
        ({"Europe": 9, "Africa": 9, "Alaska": 9, "Siam": 9}, {"Asia": 2}, 100, "stacks of mine or armies to place"),
    ],
)
def test_too_much_is_refused_before_any_search(mine, take, place, drop, monkeypatch):
    monkeypatch.setattr(planning, "Search", pytest.fail)
    with pytest.raises(ValueError, match=f"too large to search: drop some .*{drop}"):
        rs.best_plan(mine, take, place=place)


def test_a_search_that_outgrows_its_estimate_stops(monkeypatch):
    monkeypatch.setattr(plan_search, "MAX_WORK", 1e6)
    with pytest.raises(ValueError, match="too large to search"):
        rs.best_plan({"Ukraine": 45}, {"Asia": 2})


def test_a_simpler_search_answers_where_the_full_one_is_too_large(monkeypatch):
    position, wins = ({"Ukraine": 7, "Alaska": 7}, {"Ural": 1, "Siberia": 6, "Yakutsk": 1, "Kamchatka": 1}), []
    for too_large in (lambda ways, meet: False, lambda ways, meet: meet and ways > 1, lambda ways, meet: meet):
        monkeypatch.setattr(planning, "work", lambda *sizes, rule=too_large: 1e99 * rule(*sizes[-2:]))
        plan = rs.best_plan(*position, place=3)
        referee = Referee(plan, position[1])
        assert referee.chance(referee.start) == pytest.approx(plan.win, rel=1e-10)
        wins.append(plan.win)
    assert wins[0] >= wins[1] > wins[2]


def test_more_stacks_give_no_worse_a_plan_when_the_search_is_simplified(monkeypatch):
    mine, take = {"Ukraine": 12, "Alaska": 12}, {"Ural": 1, "Siberia": 14, "Yakutsk": 1, "Kamchatka": 1}
    two = rs.best_plan(mine, take | {"Japan": 1, "China": 1})
    real = planning.work
    monkeypatch.setattr(planning, "work", lambda *a: float("inf") if a[2] > 2 and a[-1] else real(*a))
    three = rs.best_plan(mine | {"Siam": 2}, take | {"Japan": 1, "China": 1})
    assert three.win >= two.win - 1e-12 and three.mine["Siam"] == 2 and three.orders
    assert three.simplified and "simplified" in three.title() and not two.simplified


def test_an_attack_that_should_fail_says_how_it_does():
    order = rs.best_plan({"Alaska": 13, "Japan": 9}, {"Kamchatka": 15}).orders[0]
    first = rs.battle(order.armies - 1, 15)
    assert f"fail ({first.loss:.0%}), leaving about {-first.quantile(first.loss / 2)} defenders" in order.order


def test_rules_for_ones_own_territory_are_refused():
    with pytest.raises(ValueError, match="Siam cannot have rules"):
        rs.best_plan({"Siam": 9}, {"India": 2}, rules={"Siam": "attacker-commander"})
    assert str(rs.best_plan({"Siam": 9}, {"India": 2}, rules={"Asia": "wall"}).rules["India"]) == "wall"
