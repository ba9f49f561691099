"""A plan as people see it: the command and the map."""

import io
import json
import shlex
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path

import riskstats as rs
from benchmarks.plans import whole_boards
from riskstats.cli import main
from riskstats.planner.board import Board
from riskstats.plots.board import plan as draw
from riskstats.plots.style import ATTACKER, DEFENDER

RING = {"Keep": ["Gate", "Moat"], "Tower $1$": ["Gate", "Moat"]}


@pytest.fixture
def command(capsys):
    def run(line, code=0):
        assert main(["plan", *shlex.split(line)]) == code
        return capsys.readouterr()[bool(code)]

    return run


def test_text(command):
    lines = command("--mine brazil=13 --take argentina=3 'north africa=4' egypt=2 --place 2").splitlines()
    assert lines[0] == "69.9% to take 3 territories (classic rules; armies as on the board)"
    assert lines[2:4] == [
        " 1. Place 2 in Brazil.",
        " 2. Brazil (15) attacks Argentina (3). Move in only 3.",
    ]
    plan = rs.best_plan({"Brazil": 13}, {"Argentina": 3, "North Africa": 4, "Egypt": 2}, place=2)
    assert lines == str(plan).splitlines()
    assert (
        len(lines) == 9 and lines[7] == f"If it succeeds, {plan.armies_left:.1f} of your 15 armies are left on average."
    )
    assert "No plan has a chance" in command("--mine siam=3 --take australia=1")
    assert "2021" in command("--mine siam=9 --take india=4 --balanced-blitz")


def test_garrisons_are_in_the_headline_and_the_orders(command):
    line = "--mine siam=12 --take india=5 --leave siam=8"
    text = command(f"{line} --no-fortify")
    assert text.startswith(f"{rs.battle(4, 5).win:.1%} to take 1 territory and hold 8 in Siam (")
    assert "without fortifying" in text and "keeping 8 out of the battle. Move in all but 8." in text
    text = command(line)
    assert " 2. Fortify Siam with 7 from India." in text and "without" not in text
    data = json.loads(command(f"{line} --json"))
    assert data["fortify"] and data["fortifying"] == {"source": "India", "target": "Siam", "armies": 7}


def test_a_target_may_also_be_given_as_a_stone(command):
    data = json.loads(command("--mine egypt=9 --take congo=2 --through congo=2 east-africa=1 --json"))
    assert (data["take"], data["through"]) == ({"Congo": 2}, {"East Africa": 1})
    assert data["win"] == pytest.approx(rs.campaign(8, [1, 2]).win)
    assert "different armies" in command("--mine east-africa=9 --take congo=2 --through congo=3", code=2)


def test_rules_hold_everywhere_and_rules_in_adds_to_them(command):
    line = "--mine ukraine=12 --take ural=5 --rules attack-die --rules-in"
    win = rs.battle(11, 5, rules="attacker.dice=4+defender.dice=3").shown()
    assert win == "90.7%"
    assert command(f"{line} ural=capital").startswith(f"{win} to take 1 territory (attack-die+capital rules;")
    assert "classic is ambiguous" in command(f"{line} ural=Classic", code=2)
    overruled = "--mine ukraine=12 --take ural=5 --rules defender.dice=1 --rules-in ural=capital"
    assert "capital is ambiguous" in command(overruled, code=2)
    assert "(classic rules;" in command("--mine ukraine=12 --take ural=5 --rules classic --rules-in ural=classic")


def test_nothing_is_said_twice(command):
    text = command("--mine siam=20 --take india=3 middle=2 china=2 --leave siam=4 india=3 middle=5")
    assert "hold 4 in Siam, 3 in India and 5 in Middle East (" in text
    board = {"Home": ["Gate", "Far"], "Gate": ["Yard"], "Far": ["Farther"]}
    plan = rs.best_plan({"Home": 16}, {"Gate": 1, "Yard": 1, "Far": 1, "Farther": 12}, board=board)
    assert plan.orders[0].order == "Home (16) attacks Gate (1). Move in only 3."


@pytest.mark.parametrize(("typed", "tolerance"), [("0", 0), ("0%", 0), ("0.5%", 0.005), ("0,02", 0.02)])
def test_tolerance(command, typed, tolerance):
    assert json.loads(command(f"--mine asia=3 --take japan=2 --tolerance {typed} --json"))["tolerance"] == tolerance


@pytest.fixture
def follow(capsys, monkeypatch):
    def run(line, typed):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(["plan", *shlex.split(line), "--follow"]) == 0
        return capsys.readouterr()

    return run


def resumed(text):
    """The options of the command that a dialog ends with."""
    return text.splitlines()[-1].removeprefix("riskstats plan").removesuffix("--follow")


def test_following_a_turn_to_its_end(follow):
    text, errors = follow("--mine brazil=13 --take argentina=3 north-africa=4 egypt=2 --place 2", "12\n\n7\n6\n")
    rest = rs.best_plan({"Brazil": 9, "Argentina": 3}, {"North Africa": 4, "Egypt": 2})
    assert f"Move 3 into Argentina.\n\nChance from here: {rest.shown()}.\nBrazil (9) attacks North Africa (4)." in text
    assert text.count("\nPlace 2 in Brazil.") == 1 and "Move 6 into North Africa." in text
    assert "Every target is taken." in text and "To go on" not in text and not errors


def test_the_last_command_goes_on_from_the_board_as_it_stands(follow, command):
    line = "--mine siam=20 --take aus=2 --through india=9 --leave siam=3 --rules bunker --rules-in new-g=capital"
    text, _ = follow(f"{line} --balanced-blitz --no-fortify --place 2", "5\nundo\n21\n")
    data = json.loads(command(f"{resumed(text)} --json"))
    assert data["mine"] == {"Siam": 3, "Indonesia": 18} and data["through"] == {"India": 9}
    assert f"Chance from here: {data['shown']['win']}." == text.split("\n\n")[-2].splitlines()[0]
    assert not data["fortify"]
    assert (data["rules"]["New Guinea"], data["rules"]["India"]) == ("bunker+capital", "bunker")
    assert data["balanced_blitz"]


def test_an_attack_may_be_broken_off(follow):
    text, _ = follow("--mine siam=9 --take india=6", "5 v 2\n")
    assert f"Chance from here: {rs.battle(4, 2).win:.1%}." in text
    assert resumed(text).split() == ["--mine", "Siam=5", "--take", "India=2"]


def test_a_softening_attack_is_followed_by_the_large_stack(follow):
    text, _ = follow("--mine venezuela=8 north-africa=4 --take brazil=4 argentina=3", "1 2\n")
    assert "\nNorth Africa (4) attacks Brazil (4), and stops at 2 defenders or fewer.\n" in text
    assert text.split("\n\n")[-2].splitlines()[1] == "Venezuela (8) attacks Brazil (2)."


def test_a_followed_turn_ends_with_the_fortifying_move(follow):
    text, _ = follow("--mine siam=12 --take indonesia=2 new-guinea=1 --leave siam=5", "10\n7\n")
    assert "Move 6 into New Guinea.\n\nEvery target is taken.\nFortify Siam with 4 from New Guinea.\n" in text


DILEMMA = "--mine brazil=16 --take north-africa=3 egypt=3 --leave brazil=5 north-africa=3"


def test_the_player_chooses_before_a_move_that_loses_the_garrisons(follow):
    text, _ = follow(DILEMMA, "8\n")
    assert "The garrisons and the targets cannot both be had." in text and "\nMove" not in text
    assert "garrisons  move 3 into North Africa" in text and "targets    move 7 into North Africa" in text
    assert "once you have moved 3 in" in text and "--mine Brazil=5 'North Africa=3'" in resumed(text)


def test_the_player_may_keep_the_garrisons(follow):
    text, _ = follow(DILEMMA, "8\nGarrisons\n")
    assert "Move 3 into North Africa.\n\nAttack no more, and the garrisons are kept." in text


def test_the_player_may_go_on_for_the_targets(follow):
    text, errors = follow(DILEMMA, "8\n7\ng\nundo\nt\n")
    assert f"Move 7 into North Africa.\n\nChance from here: {rs.battle(6, 3).shown()}." in text
    assert "type garrisons, targets or undo, not '7'" in errors and "--leave" not in resumed(text)


def test_a_slim_chance_of_both_is_a_choice_too(follow):
    text, _ = follow(f"{DILEMMA} --no-fortify", "9\n")
    assert "can hardly both be had" in text and "Type garrisons, both or targets." in text


def test_a_garrison_that_is_lost_anyway_needs_no_question(follow):
    text, _ = follow("--mine siam=14 --take indonesia=2 new-guinea=1 --leave siam=8", "6\n")
    assert "the chance is for the targets alone.\nMove 5 into Indonesia." in text and "--leave" not in resumed(text)


def test_garrisons_may_be_given_up_from_the_start(follow):
    line = "--mine siam=9 --take india=2 --place 2"
    asked, _ = follow(f"{line} --leave siam=11", "targets\n")
    told, _ = follow(f"{line} --leave siam=20", "")
    assert "cannot both be had" in asked and "The garrisons cannot be kept." in told
    for text in (asked, told):
        assert "\nPlace 2 in Siam." in text and f"{rs.battle(10, 2).win:.1%} to take 1 territory (" in text


def test_a_hopeless_turn_is_called_so_before_the_move(follow):
    line = "--mine siam=20 --take india=3 middle=9"
    before, _ = follow(line, "4\n").out.split("\nMove 3 into India.")
    assert f"At {rs.battle(2, 9).shown()} this is hopeless" in before and "quit" in before.splitlines()[-2]
    assert "hopeless" not in follow(line, "14\n").out


@pytest.mark.parametrize("mode", ["", "--follow"])
def test_a_negative_number_to_place_is_refused(command, mode):
    assert "--place must be a whole number from 0" in command(f"--mine siam=9 --take india=2 --place=-1 {mode}", code=2)


def test_a_hopeless_start_places_no_armies(follow):
    text, _ = follow("--mine siam=1 china=1 --take india=3 middle=2 afgh=1 --place 2 --leave india=2", "")
    assert "No plan has a chance now." in text and "Place" not in text


def test_a_typo_after_the_last_battle_does_not_end_the_dialog(follow):
    text, errors = follow("--mine siam=9 --take india=6", "5\nudno\nundo\n")
    assert "'udno'" in errors and resumed(text).split() == ["--mine", "Siam=9", "--take", "India=6"]


@pytest.mark.parametrize("typed", ["five", "lost", "-3", "5.2"])
def test_words_get_an_example(follow, typed):
    assert f"as 7 or 1 3, not {typed!r}" in follow("--mine siam=9 --take india=6", typed).err


def test_a_failed_plan_is_followed_by_a_new_one(follow):
    line = "--mine siam=30 china=4 --take india=6"
    assert "China (4) attacks India (1)." in follow(line, "1 1\n").out
    assert "No plan has a chance now." in follow(line, "1 1\n1 1\n").out


@pytest.mark.parametrize(
    ("typed", "message"),
    [("1", "as in 1 3"), ("10", "not 10"), ("3 7", "from 0 to 6"), ("1 2 3", "as 7 or 1 3"), ("undo", "nothing")],
)
def test_a_bad_line_changes_nothing(follow, typed, message):
    text, errors = follow("--mine siam=9 --take india=6", typed)
    assert message in errors and resumed(text).split() == ["--mine", "Siam=9", "--take", "India=6"]


FORK = "--mine brazil=13 --take argentina=3 north-africa=4 egypt=2 --place 2"


def test_the_route_comes_before_the_placing(follow):
    before, after = follow(FORK, "").out.split("\nPlace 2 in Brazil.")
    assert " 2. Brazil (15) attacks Argentina (3)." in before and " 4. North Africa (8) attacks Egypt (2)." in before
    assert "Egypt (2)" not in after


def test_plan_shows_the_route_from_here(follow):
    text, errors = follow(FORK, "12\n Plan\n")
    route = text.split("The route")[2]
    assert " 1. Brazil (9) attacks North Africa (4)." in route and "attacks Egypt" in route
    assert "attacks Argentina" not in route and not errors and resumed(text) == resumed(follow(FORK, "12\n").out)


@pytest.mark.parametrize("typed", ["HELP\n", "?\n", "12\n7\n6\nhelp\n"])
def test_help_lists_what_can_be_typed(follow, typed):
    text, errors = follow(FORK, typed)
    assert all(f"\n{word}  " in text for word in ("7", "1 3", "east-africa=5", "plan", "undo")) and not errors


@pytest.mark.parametrize(
    ("typed", "armies", "path"),
    [
        ("east-africa=5", 8, [5, 2]),
        ("E Africa = 5, congo: 1", 8, [5, 1]),
        ("egypt=12", 11, [1, 2]),
        ("e af=5\nundo", 8, [1, 2]),
    ],
)
def test_a_count_is_corrected(follow, typed, armies, path):
    text, errors = follow("--mine egypt=7 --take congo=2 --through east-africa=1 --place 2", f"{typed}\n")
    chance, order, *_ = text.split("\n\n")[-2].splitlines()
    assert ("Egypt now has 12, not 9." if armies == 11 else "East Africa now has 5, not 1.") in text
    assert rs.campaign(armies, path).shown() in chance and not errors
    assert order == f"Egypt ({armies + 1}) attacks East Africa ({path[0]})." and text.count("\nPlace 2") == 1


def test_quit_prints_the_command_that_goes_on(follow):
    text, errors = follow("--mine siam=9 --take india=6", "Quit\n7\n")
    assert not errors and resumed(text).split() == ["--mine", "Siam=9", "--take", "India=6"]


def test_a_correction_can_bring_back_a_lost_turn(follow):
    _, after = follow("--mine siam=9 --take india=6", "1 2\nsiam=4\n").out.split("No plan has a chance now.")
    assert "Siam (4) attacks India (2)." in after


def test_a_correction_can_lose_a_garrison(follow):
    assert "cannot be kept" in follow("--mine siam=9 --take india=2 --leave siam=5", "siam=4\n").out


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("india=3 peru=2", "Peru is no territory of this position"),
        ("asia=2", "Asia is no territory"),
        ("india=0", "armies in India must be a whole number from 1 to 500"),
        ("india=2.5", "whole number"),
        ("indai=3", "did you mean India"),
        ("india=", "not one"),
    ],
)
def test_a_bad_correction_changes_nothing(follow, typed, message):
    text, errors = follow("--mine siam=9 --take india=6", typed)
    assert message in errors and resumed(text).split() == ["--mine", "Siam=9", "--take", "India=6"]


def test_a_simplified_search_is_mentioned_once(follow, monkeypatch):
    monkeypatch.setattr("riskstats.planner.selection.MAX_PLACEMENTS", 0)
    text, _ = follow(FORK, "12\nundo\n12\negypt=3\n7\n")
    assert text.count("a simplified search") == 1 and text.count("Chance from here") == 6


def test_odd_names_are_read_and_repeated(follow, command, tmp_path):
    names = ["1,11", "11,1", "0,-1", "0,1", "Fort", "Fort!", "かき", "かぎ", "2", "20", "-1", "It's: $HOME"]
    path = tmp_path / "odd board.json"
    path.write_text(json.dumps({"Home": names}))
    take = "1,11=1 11,1=2 0,-1=3 Fort!=4 かぎ=5 2=6 --take=-1=7 --take itshome=8"
    text, _ = follow(f"--mine home=60 --take {take} --board {shlex.quote(str(path))}", "")
    wanted = ["1,11", "11,1", "0,-1", "Fort!", "かぎ", "2", "-1", "It's: $HOME"]
    assert json.loads(command(f"{resumed(text)} --json"))["take"] == dict(zip(wanted, range(1, 9)))


def test_names_with_signs_keep_their_order_and_their_rules(follow, tmp_path):
    names = ["A=B", "A", "A + B", "Port: Royal"]
    path = tmp_path / "signs.json"
    path.write_text(json.dumps({"Home": names}))
    take = shlex.join(f"{name}={armies}" for armies, name in enumerate(names, 1))
    rules = "'Port: Royal=attacker.dice=4'"
    text, _ = follow(f"--mine Home=40 --take {take} --rules-in {rules} --board {shlex.quote(str(path))}", "")
    assert f"--take {take} --rules-in {rules} " in text


def test_json_has_every_option(command):
    line = "--mine ukraine=14 --take india=3 china=2 --through afg=2 --leave china=3 --place 2 --json"
    data = json.loads(command(f"{line} --rules bunker --rules-in india=attacker.dice=4+ties=draw"))
    rules = {"Asia": "bunker", "India": "bunker+attacker.dice=4+ties=draw"}
    options = {"through": {"Afghanistan": 2}, "leave": {"China": 3}, "place": 2, "rules": rules}
    plan = rs.best_plan({"Ukraine": 14}, {"India": 3, "China": 2}, **options)
    assert (data["win"], data["placement"]) == (plan.win, {"Ukraine": 2})
    assert (data["shown"], data["title"]) == ({"win": plan.shown()}, plan.title())
    assert data["steps"] == plan.steps.to_dict("records")


@pytest.mark.parametrize(
    "take",
    [
        "New Guinea=2 indonesia=3",
        "new-guinea=2,indo=3",
        "'new guinea: 2; indonesia: 3'",
        "newg = 2, indo = 3,",
        "new=2 --take INDO=3",
    ],
)
def test_entries_as_people_type_them(command, take):
    assert json.loads(command(f"--mine siam=9 --take {take} --json"))["take"] == {"New Guinea": 2, "Indonesia": 3}


@pytest.mark.parametrize(
    ("take", "message"),
    [
        ("india", "'india' is not one"),
        ("india=2 china", "'china' is not one"),
        ("india=2 --take india=3", "names 'india' twice"),
        ("india=2 India=3", "names India twice"),
        ("india=2,5", "whole number"),
        ("india= china=2", "whole number"),
        ("india=2 3", "'3' is not one"),
    ],
)
def test_bad_entries(command, take, message):
    assert message in command(f"--mine siam=9 --take {take}", code=2)


def test_a_board_file(command, tmp_path):
    path = tmp_path / "ring.json"
    line = f"--mine keep=9 --take tower=2 --through gate=5 moat=1 --board {shlex.quote(str(path))} --json"
    path.write_text(json.dumps(RING), encoding="utf-8-sig")
    assert json.loads(command(line))["win"] == pytest.approx(rs.campaign(8, [1, 2]).win)


def drawn(plan, size=(4.8, 4.2), **options):
    figure = Figure(size, layout="constrained")
    ax = draw(plan, ax=figure.subplots(), **options)
    FigureCanvasAgg(figure).draw()
    return ax, {line.get_gid(): line for line in ax.lines if line.get_gid()}


def text_at(ax, point):
    return [text.get_text() for text in ax.texts if np.allclose(text.xy, point)]


@pytest.mark.parametrize(
    ("mine", "take", "options"),
    [
        ({"Ukraine": 45}, {"Asia": 2}, {}),
        ({"Alaska": 13, "Japan": 9}, {"Kamchatka": 15, "Yakutsk": 1}, {"through": {"Irkutsk": 3}, "place": 2}),
        ({"Venezuela": 8, "North Africa": 4}, {"Brazil": 4, "Argentina": 3}, {}),
        ({"Siam": 12, "Central America": 12}, {"Australia": 2, "South America": 2}, {}),
        ({"Keep": 9}, {"Tower": 2}, {"through": {"Gate": 5, "Moat": 1}, "board": RING}),
    ],
)
def test_the_map_shows_the_plan(mine, take, options):
    plan = rs.best_plan(mine, take, **options)
    ax, dots = drawn(plan)
    at = {name: dot.get_xydata()[0] for name, dot in dots.items()}
    armies = plan.mine | plan.take | plan.through
    assert dots.keys() == armies.keys() and plan.shown() in ax.get_title()
    for name, dot in dots.items():
        fill = ATTACKER if name in plan.mine else DEFENDER if name in plan.take else "white"
        assert dot.get_markerfacecolor() == fill
        assert [text.replace("\n", " ") for text in text_at(ax, at[name])] == [str(armies[name]), name]
    assert len(ax.patches) == len(plan.orders)
    for step, arrow in zip(plan.orders, ax.patches):
        (number,) = (line.split(".")[0].strip() for line in str(plan).splitlines() if step.order in line)
        tail, head = at[step.source], at[step.target]
        assert np.allclose(arrow.get_path().vertices[0], tail, atol=0.1)
        assert np.linalg.norm(arrow.get_path().vertices - head, axis=1).min() < 0.25
        assert text_at(ax, 0.54 * tail + 0.46 * head) == [number]
        assert (arrow.get_linestyle() == "--") == bool(step.defenders_left)
    borders = sum(b in plan.board.neighbors[a] for a, b in combinations(armies, 2))
    assert len(ax.collections[0].get_segments()) == borders
    assert_legible(ax)
    assert min(text.get_size() for text in ax.texts) >= 9


def test_the_map_shows_the_fortifying_move():
    plan = rs.best_plan({"Siam": 6, "China": 1, "Ural": 5}, {"Indonesia": 3}, leave={"Siam": 5}, place=1)
    ax, dots = drawn(plan)
    ural, siam, china = (dots[name].get_xydata()[0] for name in ("Ural", "Siam", "China"))
    (arc,) = (line.get_xydata() for line in ax.lines if len(line.get_xydata()) > 3)
    assert np.allclose(arc[0], ural) and np.linalg.norm(arc - china, axis=1).min() > 0.2
    attack, move = ax.patches
    assert np.linalg.norm(move.get_path().vertices - siam, axis=1).min() < 0.25
    assert move.get_edgecolor() != attack.get_edgecolor()
    assert [text.get_text() for text in ax.texts[:2]] == ["2", "3"] and "Fortify" in plan.numbered_orders()[2]
    assert_legible(ax)


def assert_legible(ax):
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(x, y) for box in boxes for x, y in box.corners())


def test_a_whole_position_is_cropped_to_the_plan():
    plan = rs.best_plan(**list(whole_boards(2))[1])
    ax, dots = drawn(plan)
    assert {*plan.steps.source, *plan.steps.target} <= dots.keys() and len(dots) <= 12
    assert_legible(ax)


@pytest.mark.parametrize("scale", [0.01, 300])
def test_a_readers_board_keeps_its_directions(scale):
    places = {"West": (0, 0), "North": (1, 2), "East": (3, 0), "Beside East": (3.01, -0.01)}
    positions = {name: (scale * x, scale * y) for name, (x, y) in places.items()}
    neighbors = {"West": ["North"], "North": ["East", "West"], "East": ["West", "Beside East"], "Beside East": ["East"]}
    board = Board(neighbors, positions=positions)
    ax, dots = drawn(rs.best_plan({"West": 9}, {"North": 1, "East": 1, "Beside East": 1}, board=board))
    west, north, east = (dots[name].get_xydata()[0] for name in ("West", "North", "East"))
    assert west[0] < north[0] < east[0] and north[1] > max(west[1], east[1])
    tips = [line.get_marker().vertices[0] for line in ax.lines if isinstance(line.get_marker(), Path)]
    assert len(tips) == 2 and tips[0] == pytest.approx([-1, 0], abs=0.3)  # from East to West
    assert_legible(ax)


def test_the_whole_board():
    ax, dots = drawn(rs.best_plan({"Alaska": 9}, {"Kamchatka": 2}), (8.8, 5.2), whole_board=True)
    assert len(dots) == 42 and len(ax.collections[0].get_segments()) == 83
    assert_legible(ax)


def test_an_order_that_is_not_expected_to_conquer_says_so():
    soften = rs.best_plan({"Alaska": 8, "Japan": 4}, {"Kamchatka": 4}, tolerance=0).orders[0]
    assert soften.defenders_left and "falls short, as is likely, go on from Alaska;" in soften.order
    mine = {"India": 6, "New Guinea": 8, "China": 6}
    stop = rs.best_plan(mine, {"Eastern Australia": 6, "Western Australia": 1, "Indonesia": 1, "Siam": 4}).orders[0]
    assert stop.order.endswith("at 1 defender. Then go on from China, or move in all but 1 if one roll kills them all.")
