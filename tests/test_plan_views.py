"""A plan as people see it: the command and the map."""

import json
import shlex
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import riskstats as rs
from riskstats.cli import main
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
    assert lines[2:4] == ["Place 2 in Brazil.", " 1. Brazil (15) attacks Argentina (3). Move in only 3."]
    assert "No plan has a chance" in command("--mine siam=3 --take australia=1")
    assert "2021" in command("--mine siam=9 --take india=4 --balanced-blitz")


def test_json_has_every_option(command):
    line = "--mine ukraine=14 --take india=3 china=2 --through afg=2 --leave china=3 --place 2 --json"
    data = json.loads(command(f"{line} --rules bunker --rules-in india=attacker.dice=4+ties=draw"))
    rules = {"Asia": "bunker", "India": "attacker.dice=4+ties=draw"}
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
    for text, message in (
        ("Keep: Gate", "must be JSON"),
        ('{"a": [], "a": []}', "lists 'a' twice"),
        ("[]", "board must"),
    ):
        path.write_text(text)
        assert message in command(line, code=2)


def drawn(plan, size=(4.4, 4), **options):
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
        ({"Alaska": 13, "Japan": 9}, {"Kamchatka": 15, "Yakutsk": 1}, {"through": {"Irkutsk": 3}}),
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
    for number, (step, arrow) in enumerate(zip(plan.orders, ax.patches), 1):
        tail, head = at[step.source], at[step.target]
        assert np.allclose(arrow.get_path().vertices[0], tail, atol=0.1)
        assert np.linalg.norm(arrow.get_path().vertices - head, axis=1).min() < 0.5
        assert text_at(ax, 0.54 * tail + 0.46 * head) == [str(number)]
        assert (arrow.get_linestyle() == "--") == bool(step.defenders_left)
    borders = sum(b in plan.board.neighbors[a] for a, b in combinations(armies, 2))
    assert len(ax.collections[0].get_segments()) == borders
    assert_legible(ax)


def assert_legible(ax):
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(x, y) for box in boxes for x, y in box.corners())


def test_the_whole_board():
    ax, dots = drawn(rs.best_plan({"Alaska": 9}, {"Kamchatka": 2}), (8.8, 5.2), whole_board=True)
    assert len(dots) == 42 and len(ax.collections[0].get_segments()) == 83
    assert_legible(ax)
