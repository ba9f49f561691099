"""A whole game in one file: reading it, the overview of the goals, and the commands."""

import csv
import io
import json
import re
import shlex
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import riskstats as rs
from riskstats.cli import main
from riskstats.outputs import progress
from riskstats.planner.board_dicts import as_board
from riskstats.planner.game import Game

DOCS_GAME = Path(__file__).parents[2] / "docs/game.csv"
CLASSIC = rs.classic_board().neighbors
# Home - Gate - Yard - Tower is a line, and Home - Dock - Liège another.
ISLES = {
    "bonuses": {"West": 2, "Castle": 3, "Coast": 1},
    "territories": {
        "Home": {"continent": "West", "neighbors": ["Gate", "Dock"]},
        "Gate": {"continent": "Castle", "neighbors": ["Home", "Yard"]},
        "Yard": {"continent": "Castle", "neighbors": ["Gate", "Tower"]},
        "Tower": {"continent": "Castle", "neighbors": ["Yard"]},
        "Dock": {"continent": "Coast", "neighbors": ["Home", "Liège"]},
        "Liège": {"continent": "Coast", "neighbors": ["Dock"]},
    },
}
GAME = """\
territory,owner,armies
Home,red,9
Gate,blue,2
Yard,blue,3
Tower,blue,1
Dock,green,4
Liège,Zoë,1
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text=GAME, encoding="utf-8", board=ISLES):
        Path("board.json").write_text(json.dumps(board))
        Path("my game.csv").write_bytes(text.encode(encoding))
        return rs.read_game("my game.csv", board=board)

    return read


@pytest.fixture
def command(capsys):
    def run(line, code=0, start="--game 'my game.csv' --board board.json --player Red"):
        assert main(["plan", *shlex.split(f"{start} {line}")]) == code
        return capsys.readouterr()[bool(code)]

    return run


def chances(prospects):
    return {f"{row.goal} {row.name}": row.win for row in prospects.itertuples()}


def test_a_game(read):
    game = read()
    assert game.players == {"red": {"Home"}, "blue": {"Gate", "Yard", "Tower"}, "green": {"Dock"}, "Zoë": {"Liège"}}
    assert game.armies == {"Home": 9, "Gate": 2, "Yard": 3, "Tower": 1, "Dock": 4, "Liège": 1} and not game.unknown


SAVED = {
    "semicolons": GAME.replace(",", ";"),
    "tabs": GAME.replace(",", "\t"),
    "spaces": GAME.replace(",", " , "),
    "Windows": GAME.replace("\n", "\r\n"),
    "old Mac": GAME.replace("\n", "\r"),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', GAME).replace(",", ";"),
    "title": f"sep=,\nFriday's game; turn 4,,\n\n{GAME}",
    "blank rows": GAME.replace("\n", "\n,,\n\n"),
    "case": GAME.replace("territory,owner", "TERRITORY,Owner")
    .replace("Yard,blue", "yard,BLUE")
    .replace("Liège", "liege"),
    "order": re.sub(r"(.*),(.*),(.*)", r'\3,"a, b\nc",\1,\2,', GAME),
    "other words": GAME.replace("territory,owner,armies", "Country,Player,Troops"),
    "totals": GAME + "Total,,20\nblue total,blue,6\n",
    "comment": "# Friday\n" + GAME,
    "stars": "*** Game night ***\n" + GAME,
    "decimals": GAME.replace("9", "9.0"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_it_opens_as_spreadsheets_save_it(read, text, encoding):
    assert read(text, encoding) == read()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Tower", "GATE", "line 5: Gate is given twice, also on line 3"),
        ("Tower", "Towre", "line 5: unknown territory 'Towre'; did you mean Tower"),
        ("Tower", "Castle", "line 5: Castle is a continent"),
        ("Tower", "", "line 5: a territory needs a name"),
        ("blue,3", ",3", "line 4: Yard has armies but no owner"),
        ("blue,3", "blue,2.5", "line 4: the armies in Yard must be a whole number"),
        ("blue,3", "blue,three", "line 4: the armies in Yard must be a whole number"),
        ("blue,3", "blue,0", "line 4: the armies in Yard must be a whole number from 1 to 500"),
        ("blue,3", "blue,501", "line 4: the armies in Yard must be a whole number from 1 to 500"),
        ("blue,3", "blue,2,5", "line 4: it has more cells than the header"),
        ("blue,3", '"blue,3', "line 7: a cell has a line break, or a quote is not closed"),
        ("owner", "colour", "its header needs one column owner$"),
        ("armies", "armies,armies", "its header needs one column armies$"),
        (GAME, "", "header"),
        (GAME, "territory,owner,armies\nHome,,", "fill in"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_game_gets_its_line(read, old, new, message):
    with pytest.raises(ValueError, match=f"game 'my game.csv': .*{message}"):
        read(GAME.replace(old, new))


def test_an_errors_line_counts_titles_and_blank_rows(read):
    with pytest.raises(ValueError, match="line 12: unknown"):
        read("Friday\n\n" + GAME.replace("\n", "\r\n\r\n", 5).replace("Tower", "Pit").replace("Home", "\nHome"))


def test_the_prospects_are_those_of_the_paths(read):
    prospects = read().prospects("RED", place=2)
    castle, coast = rs.campaign(10, [2, 3, 1]).win, rs.campaign(10, [4, 1]).win
    assert chances(prospects) == pytest.approx(
        {
            "take Castle": castle,
            "take Coast": coast,
            "break Castle": rs.battle(10, 2).win,
            "eliminate blue": castle,
            "eliminate green": rs.battle(10, 4).win,
            "eliminate Zoë": coast,
        }
    )
    assert list(prospects) == ["goal", "name", "win", "targets", "note"] and prospects.win.is_monotonic_decreasing
    assert prospects.targets[0] == ["Gate"] and prospects.targets.iloc[-1] == ["Gate", "Tower", "Yard"]


def test_nothing_is_placed_unless_asked_and_options_are_passed_on(read):
    assert read().prospects("red").win[0] == pytest.approx(rs.battle(8, 2).win)
    prospects = read().prospects("red", leave={"Home": 3}, fortify=False, rules="bunker")
    assert prospects.win[0] == pytest.approx(rs.battle(6, 2, rules="bunker").win)
    with pytest.raises(ValueError, match="place 3 armies more"):
        read().prospects("red", leave={"Home": 12})


@pytest.mark.parametrize(("gate", "tower", "easiest"), [(2, 5, "Gate"), (5, 2, "Tower")])
def test_a_continent_is_broken_where_it_is_easiest(read, gate, tower, easiest):
    home = {"continent": "West", "neighbors": ["Gate", "Tower", "Dock"]}
    board = ISLES | {"territories": ISLES["territories"] | {"Home": home}}
    game = read(GAME.replace("blue,2", f"blue,{gate}").replace("blue,1", f"blue,{tower}"), board=board)
    (row,) = game.prospects("red").query("goal == 'break'").itertuples()
    assert row.targets == [easiest] and row.win == pytest.approx(rs.battle(8, 2).win)


@pytest.mark.parametrize(
    ("take", "targets"),
    [("Zoe", ["Liège"]), (["coast", "gate"], ["Dock", "Gate", "Liège"]), (["blue", "Yard"], ["Gate", "Tower", "Yard"])],
)
def test_a_plan_takes_territories_continents_and_players(read, take, targets):
    game = read()
    plan = game.plan("red", take, place=1)
    assert plan.mine == {"Home": 10} and list(plan.take) == targets
    assert plan.mine | plan.take | plan.through == game.armies | {"Home": 10}


def test_what_a_player_is_due():
    game = rs.read_game(DOCS_GAME)
    due = {player: game.due(player) for player in game.players}
    assert due == {"red": 12 // 3 + 2, "blue": 16 // 3 + 2, "green": 3, "yellow": 3}


@pytest.mark.parametrize(("territories", "due"), [(1, 3), (11, 3), (12, 4), (14, 4), (15, 5), (17, 5)])
def test_a_third_of_the_territories_is_rounded_down(territories, due):
    board = as_board({f"t{number}": [f"t{number + 1}"] for number in range(20)})
    assert Game(board, {"red": {f"t{number}" for number in range(territories)}}, {}).due("red") == due


@pytest.mark.parametrize(
    ("row", "eliminated"), [("", []), ("Tower,,", []), ("Tower,blue,", ["eliminate green", "eliminate Zoë"])]
)
def test_goals_that_may_need_an_unknown_territory_are_left_out(read, command, row, eliminated):
    with pytest.warns(UserWarning, match="no armies for Tower"):
        game = read(GAME.replace("Tower,blue,1", row))
    broken = ["break Castle"] if eliminated else []
    assert chances(game.prospects("red")).keys() == {"take Coast", *broken, *eliminated}
    assert "Tower" not in game.plan("red", "coast").through
    assert "no armies for Tower" in command("") and "no armies for Tower" in command("--take coast")
    assert json.loads(command("--json"))["unknown"] == ["Tower"]
    assert "does not give the armies in Tower" in command("--take castle", code=2)
    assert "does not give the armies in Tower" in command("--take blue", code=2)  # who may hold it


def whole_game(*changes):
    text = DOCS_GAME.read_text()
    for old, new in changes:
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("slip", ["r", "re", "rde", "ref", "redd", "red9", "réd", "red.", "r\u0435d"])
@pytest.mark.parametrize("rows", [["Brazil"], ["Brazil", "Argentina"]])
def test_a_slip_in_an_owner_stops_with_both_names_and_the_line(read, slip, rows):
    text = whole_game(*[(f"{name},red", f"{name},{slip}") for name in rows])
    with pytest.raises(ValueError, match=f"line 13: '{slip}' has only {len(rows)} territor.*may mean 'red'"):
        read(text, board="classic")


@pytest.mark.parametrize("hidden", ["red\u200b", "\ufeffred", "r\u00aded", "red\u00a0", "\u202ared"])
def test_an_invisible_character_makes_no_new_player(read, hidden):
    changes = [(f"{name},red", f"{name},{hidden}") for name in ("Peru", "Brazil", "Argentina")]
    assert read(whole_game(*changes), board="classic") == rs.read_game(DOCS_GAME)


@pytest.mark.parametrize(
    ("red", "blue", "encoding"),
    [("Jan A.", "Jana", "utf-8"), ("Rene", "René", "utf-8"), ("Вера", "Гера", "cp1251")],  # noqa: RUF001
)
def test_owners_that_differ_are_different_players(read, red, blue, encoding):
    game = read(whole_game((",red,", f",{red},"), (",blue,", f",{blue},")), encoding, "classic")
    assert list(game.players.values()) == list(rs.read_game(DOCS_GAME).players.values())


@pytest.mark.parametrize("pair", ["green grey", "Y G", "P1 P2", "Player_1 Player_12", "Team_A Team_B", "black blue"])
def test_a_small_player_with_a_name_of_their_own_is_no_slip(read, pair):
    small, large = pair.split()
    game = read(GAME.replace("green", small).replace("blue", large))
    assert (game.players[small], len(game.players[large])) == ({"Dock"}, 3)


def test_a_decimal_comma_does_not_hide_under_continent(read):
    four = GAME.replace("\n", ",\n").replace("armies,", "armies,continent")
    assert read(four) == read(four.replace(",\n", ",1\n")) == read()
    with pytest.raises(ValueError, match="line 4: 5 stands under continent; the armies in Yard must be one number"):
        read(four.replace("blue,3,", "blue,2,5"))


def test_a_workbook_is_told_to_be_saved_as_csv(tmp_path):
    with zipfile.ZipFile(tmp_path / "game.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", GAME)
    with pytest.raises(ValueError, match="save it as CSV"):
        rs.read_game(tmp_path / "game.xlsx")


def test_a_bot_gives_a_dataframe():
    table = pd.read_csv(DOCS_GAME)
    for same in (table, table.set_index("territory"), table.astype({"armies": float})):
        assert rs.read_game(same) == rs.read_game(DOCS_GAME)
    with pytest.raises(ValueError, match="line 2: the armies in Alaska must be a whole number"):
        rs.read_game(table.assign(armies=2.5))
    with pytest.raises(TypeError, match="a file's name or a DataFrame"):
        rs.read_game({"Peru": 3})


@pytest.mark.filterwarnings("ignore:The game has no armies")
def test_a_goal_that_cannot_be_searched_says_so_in_its_row(read, command):
    last = read(GAME.replace("green,4", "green,")).prospects("red").iloc[-1]
    assert last["name"] == "Zoë" and last.isna().win and "Liège cannot be reached" in last.note
    assert re.search("no search  eliminate Zoë +1  Liège cannot be reached", command(""))
    assert json.loads(command("--json"))["prospects"][-1]["win"] is None


def test_so_does_one_with_too_many_targets(read):
    board = {f"t{number}": [f"t{number + 1}"] for number in range(51)}
    rows = "".join(f"t{number},{'blue' if number else 'red'},3\n" for number in range(52))
    (note,) = read(f"territory,owner,armies\n{rows}", board=board).prospects("red").note
    assert "50 territories, not 51" in note


def test_a_game_that_is_won_has_no_goals(read, command):
    assert read(re.sub("blue|green|Zoë", "red", GAME)).prospects("red").empty
    assert "No goal can be weighed." in command("")


def test_the_overview_shows_progress(read, monkeypatch, caplog):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    read().prospects("red")
    assert "weighing the goals, step 2 of" in caplog.text


def test_the_overview(read, command):
    read()
    lines = command("--place 2").splitlines()
    assert lines[:2] == ["Territories: blue 3, green 1, red 1, Zoë 1", "red is due 5 armies before cards."]
    assert "--place 2" in lines[2] and "at least" in lines[2] and "Chance" in lines[4]
    assert lines[5].split() == [rs.battle(10, 2).shown(), "break", "Castle", "1", "--take", "Gate"]
    assert "(classic rules)" in lines[2]
    assert "(bunker and bunker+wall rules, without fortifying)" in command(
        "--rules bunker --rules-in gate=wall --no-fortify"
    )


def test_the_overview_folds_hopeless_goals_into_one_line(read, command):
    read(GAME.replace("green,4", "green,30"))
    text = command("")
    assert "\nBelow 5%: eliminate green, take Coast and eliminate Zoë.\n" in text
    assert text.count("Coast") == 1 and text.endswith("--take Gate\n")
    read(GAME.replace("red,9", "red,1"))
    assert command("").splitlines()[-1].startswith("Below 5%: take Castle, ") and "--take" not in command("")


def test_a_plan_without_place_mentions_the_armies_that_are_due(read, command):
    read()
    assert command("--take coast").startswith("red is due 5 armies before cards. This plan places none: add --place 5.")
    assert "due" not in command("--take coast --place 0")


def test_the_overview_lets_stacks_go_one_after_another(read):
    """The rest of the board is out of reach, and one stack must take over from the other."""
    mine = {"Western Europe": 10, "Southern Europe": 6, "Ukraine": 1}
    theirs = {"Great Britain": 2, "Scandinavia": 5, "Iceland": 1, "Northern Europe": 2}
    rows = [f"{name},{'red' if name in mine else 'blue'},{(mine | theirs).get(name, 30)}" for name in CLASSIC]
    game = read("\n".join(["territory,owner,armies", *rows]), board="classic")
    assert chances(game.prospects("red"))["take Europe"] == pytest.approx(0.6837, abs=0.01)


def test_players_whose_names_are_alike_are_told_apart():
    board = as_board({"Ural": ["Peru", "Siam", "Japan"]})
    game = Game(board, {"Jan A.": {"Peru"}, "Jana": {"Siam"}, "Rene": {"Ural"}, "René": {"Japan"}}, {})
    assert [game.player(name) for name in ("jan a.", " JANA ", "rene", "RENÉ")] == list(game.players)
    assert game.targets("Rene", ["jana", "rené"]) == ["Japan", "Siam"]
    with pytest.raises(ValueError, match=r"may be Jan A\. or Jana"):
        game.player("Jan")


@pytest.fixture
def initials(read, command):
    """The targets of --take, in a game of players who go by their initials."""
    owners = {"Peru": "G", "Argentina": "B", "Venezuela": "Y", "Great Britain": "Y", "North Africa": "N"}
    rows = [f"{name},{owners.get(name, 'R')},3" for name in CLASSIC]
    read("\n".join(["territory,owner,armies", *rows]), board="classic")
    return lambda take, code=0: command(f"--take {take} --json", code, "--game 'my game.csv' --player R")


@pytest.mark.parametrize("take", ["G B", "g b", "G,B", "B G"])
def test_players_initials_are_not_short_for_a_territory(initials, take):
    assert list(json.loads(initials(take))["take"]) == ["Argentina", "Peru"]


def test_a_player_beside_a_place_may_be_ambiguous(initials):
    assert "may be one place, or name the player N" in initials("N Africa", code=2)
    assert list(json.loads(initials("great britain"))["take"]) == ["Great Britain"]


def assert_each_command_gives_its_row(command, options=""):
    """The last line is the first row's command, and each row's option may take the place of its own."""
    lines = command(options).splitlines()
    rows = json.loads(command(f"{options} --json"))["prospects"]
    endings = [line[line.index("  --take") + 2 :] for line in lines if "  --take" in line]
    assert len(endings) == len(rows) > 3 and lines[-1].endswith(endings[0])
    start = lines[-1].removeprefix("riskstats plan").removesuffix(endings[0])
    for ending, row in zip(endings, rows):
        plan = json.loads(command(f"{ending} --json", start=start))
        assert list(plan["take"]) == row["targets"] and plan["win"] == pytest.approx(row["win"])


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--place 3 --leave home=2 --no-fortify",
        "--place 12 --leave home=2 --rules bunker --rules-in castle=capital --balanced-blitz --tolerance 0",
    ],
)
def test_the_printed_commands_give_the_rows_full_plans(read, command, options):
    read()
    assert_each_command_gives_its_row(command, options)


@pytest.mark.parametrize("name", ["$(rm x); it's", "-1", "Castle", "Gate", "a\x1b[2Jb", "=A1", "Smith,Jo"])
def test_a_players_name_stays_text(read, command, name):
    read(GAME.replace("green", f'"{name}"'))
    assert_each_command_gives_its_row(command)
    assert "\x1b" not in command("")


def test_a_continent_with_a_territorys_name_gets_the_right_command(read, command):
    read(board=json.loads(json.dumps(ISLES).replace("Coast", "Dock")))
    assert_each_command_gives_its_row(command)


def test_a_blank_game_is_filled_in_and_read(read, command):
    assert "new.csv" in command("--blank-game new.csv", start="")
    blank = Path("new.csv").read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(blank)))
    continents = rs.classic_board().continents
    assert [(row["continent"], row["territory"]) for row in rows] == [
        (continent, name) for continent in continents for name in continents[continent]
    ]
    assert read(blank.replace(",,,", ",red,3,"), board="classic").due("red") == 14 + 24


def test_a_blank_game_never_overwrites(read, command):
    read()
    assert "'my game.csv' exists already" in command("--blank-game 'my game.csv'", code=2, start="")
    assert Path("my game.csv").read_text(encoding="utf-8") == GAME


def test_a_blank_games_names_stay_text(read, command):
    board = {"=1+1": ["@A1", "-2", 'Port "Royal"', "1,11"]}
    Path("odd.json").write_text(json.dumps(board))
    command("--blank-game new.csv --board odd.json", start="")
    blank = Path("new.csv").read_text(encoding="utf-8-sig")
    assert {row[0] for row in csv.reader(io.StringIO(blank))} >= {"'=1+1", "'@A1", "'-2", 'Port "Royal"'}
    assert read(blank.replace(",,,", ",red,3,"), board=board).armies.keys() == as_board(board).neighbors.keys()


@pytest.mark.parametrize(
    ("take", "targets"),
    [
        ("north africa egypt", ["Egypt", "North Africa"]),
        ("'N. Africa', egypt", ["Egypt", "North Africa"]),
        ("egypt,n africa", ["Egypt", "North Africa"]),
        ("egypt --take e africa", ["East Africa", "Egypt"]),
    ],
)
def test_goals_as_people_type_them(command, take, targets):
    start = shlex.join(["--game", str(DOCS_GAME), "--player", "red"])
    assert list(json.loads(command(f"--take {take} --json", start=start))["take"]) == targets


def test_a_turn_is_followed_from_a_game(read, command, monkeypatch):
    read()
    monkeypatch.setattr("sys.stdin", io.StringIO("10\nliege=3\n6\n"))
    text = command("--take coast --place 2 --follow")
    assert "Dock (9) attacks Liège (3)." in text and "Every target is taken." in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--player gren", "unknown player 'gren'; did you mean green"),
        ("--take blu3", "did you mean blue"),
        ("--take home gate", "Home cannot be both yours and the enemy's"),
        ("--take west", "a territory that is not yours"),
        ("--take red", "a territory that is not yours"),
        ("--take castle=2", "unknown territory 'castle=2'; did you mean Castle"),
        ("--mine home=3", "--game takes the place of --mine"),
        ("--follow", "--follow needs a goal"),
        ("--place 495", "Home with the armies to place"),
    ],
)
def test_a_bad_question(read, command, line, message):
    read()
    assert message in command(line, code=2)


@pytest.mark.parametrize(
    ("line", "message"),
    [("", "give --mine and --take, or"), ("--mine siam=3", "give --mine and --take"), ("--game g.csv", "go together")],
)
def test_half_a_question(command, line, message):
    assert message in command(line, code=2, start="")
