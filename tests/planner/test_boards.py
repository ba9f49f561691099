"""Players' own boards, and the names on them."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskstats as rs
from riskstats.planner.board_dicts import as_board

BOARD = rs.classic_board()
CONQUEST = """\
[Map]
image=isles.bmp

[Continents]
North Sea=2
Far Side = 1

[Territories]
Skerry,40,30,North Sea,Holm,The Stack
Holm,90,35,north sea,skerry

The Stack, 60, 80, Far Side, Holm,
"""
DOMINATION = """\
; a comment
name Three isles
[files]
pic isles.png
[continents]
North-Sea 2 blue
Far-Side 1 #aa0000
[countries]
1 Skerry 1 40 30
2 Holm\t1 90 35
3 The-Stack 2 60 80
[borders]
1 2 3
2 1
3 2
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "isles.map"
        path.write_bytes(text.encode(encoding))
        return rs.read_board(path)

    return read


@pytest.mark.parametrize(("text", "space"), [(CONQUEST, " "), (DOMINATION, "-")])
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_map(read, text, space, line_end, encoding):
    board = read(text.replace("\n", line_end), encoding)
    stack, north, far = (name.replace(" ", space) for name in ("The Stack", "North Sea", "Far Side"))
    assert board.neighbors == {"Skerry": ["Holm", stack], "Holm": ["Skerry"], stack: ["Holm"]}
    assert board.continents == {north: ["Skerry", "Holm"], far: [stack]}
    assert board.bonuses == {north: 2, far: 1}
    assert board.positions == {"Skerry": (40, -30), "Holm": (90, -35), stack: (60, -80)}


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION])
def test_a_one_way_border_is_not_attacked_backwards(read, text):
    board = read(text)
    downhill = rs.best_plan({"the stack": 6}, {"holm": 2}, board=board)
    assert downhill.win == pytest.approx(rs.battle(5, 2).win)
    around = rs.best_plan({"holm": 9}, {"the stack": 2}, through={"skerry": 3}, board=board)
    assert around.win == pytest.approx(rs.campaign(8, [3, 2]).win)
    with pytest.raises(ValueError, match="cannot be reached"):
        rs.best_plan({"holm": 9}, {"the stack": 2}, board=board)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (CONQUEST, "Holm,90,35", "Holm,90", "line 10: expected name,x,y"),
        (CONQUEST, ",skerry", ",Skery", "line 10: unknown neighbor 'Skery'; did you mean Skerry"),
        (CONQUEST, ",skerry", ",Sker", "line 10: unknown neighbor"),
        (CONQUEST, "north sea", "South Sea", "line 10: unknown continent"),
        (CONQUEST, "Sea=2", "Sea=two", "line 5: expected name=bonus"),
        (CONQUEST, "Far Side =", "North Sea=", "line 6: the continent 'North Sea' is listed twice"),
        (CONQUEST, "The Stack, 60", "Holm, 60", "line 12: the territory 'Holm' is listed twice"),
        (CONQUEST, "[Territories]", "", r"section \[Territories\] or \[countries\]"),
        (DOMINATION, "1 2 3", "1 2 4", r"line 13: \[countries\] has no number 4"),
        (DOMINATION, "1 2 3", "1 2 x", "line 13: expected the numbers"),
        (DOMINATION, "Stack 2", "Stack 3", r"line 11: \[continents\] has no number 3"),
        (DOMINATION, "3 The", "2 The", "line 11: two countries have the number 2"),
        (DOMINATION, "\n3 2\n", "\n", r"line 11: 'The-Stack' has no line under \[borders\]"),
        (DOMINATION, "1 40 30", "1 40", "line 9: expected number, name"),
        (DOMINATION, "Skerry 1 40 30", "Skerry 1 0 0 0", "line 9: there is a number too many"),
        (DOMINATION, "Skerry 1 40 30", "Skerry 1 2 40 30", "line 9: there is a number too many"),
        (DOMINATION, "Skerry 1 40 30", "Holm 2 0 0 0", "line 9: there is a number too many"),
        (DOMINATION, "2 blue", "3 255 0 0", "line 6: expected name, bonus and color, each one word"),
        (DOMINATION, "2 blue", "3 255, 0, 0", "line 6: expected name, bonus"),
        (CONQUEST, "\nThe Stack", "[South]\nThe Stack", r"line 12: this territory stands under \[south\]"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_map_gets_its_line(read, text, old, new, message):
    with pytest.raises(ValueError, match=f"board 'isles.map': .*{message}"):
        read(text.replace(old, new))


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION, '{"Holm": ["Skerry"]}'], ids=["conquest", "domination", "json"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Liège", "Côte-d’Azur", "ÅÄÖ", "Holm€"])
def test_accents_are_read_as_the_games_save_them(read, text, encoding, name):
    assert read(text.replace("Holm", name), encoding).neighbors[name] == ["Skerry"]


@pytest.mark.parametrize("encoding", ["cp1250", "shift_jis"])
def test_a_comment_in_any_encoding_does_no_harm(read, encoding):
    comment = {"cp1250": "; Šťastný\n", "shift_jis": "; 作者、です\n"}[encoding]
    assert read(comment + DOMINATION, encoding) == read(DOMINATION)


def test_repeated_names_are_told_apart_by_their_continents(read):
    board = read(DOMINATION.replace("Skerry", "1").replace("Holm", "2").replace("The-Stack", "1"))
    assert board.neighbors == {
        "1 (North-Sea)": ["1 (Far-Side)", "2"],
        "2": ["1 (North-Sea)"],
        "1 (Far-Side)": ["2"],
    }
    assert board.continents["Far-Side"] == [board.find("1 far")] == ["1 (Far-Side)"]
    with pytest.raises(ValueError, match=r"may be 1 \(Far-Side\) or 1 \(North-Sea\)"):
        board.find("1")


def test_other_repeats_are_told_apart_by_their_numbers(read):
    board = read(DOMINATION.replace("Skerry", "Holm"))
    assert board.neighbors["Holm (North-Sea) (2)"] == ["Holm (North-Sea) (1)"]
    assert read(DOMINATION.replace("Far-Side", "North-Sea")).bonuses == {"North-Sea (1)": 2, "North-Sea (2)": 1}


@pytest.mark.parametrize("names", [("Zone 1", "Zone 2"), ("Area 51", "Great Holm"), ("Zone_1", "Holm")])
def test_names_with_spaces_and_numbers_open(read, names):
    text = DOMINATION.replace("Skerry", names[0]).replace("Holm", names[1]).replace("North-Sea", "Sea 7")
    board = read(text)
    assert board.continents["Sea 7"] == list(names) and board.bonuses["Sea 7"] == 2


def test_a_section_of_notes_is_no_fault(read):
    assert read(f"{CONQUEST}[Notes]\nDrawn in 1998, 1999 and 2000\n") == read(CONQUEST)


@pytest.mark.parametrize(
    "text", ["", "[Map]\n[Continents]\n", "[Territoires]\nA,1,1,B", "{\\rtf1 [Territories]", "PK\x03"]
)
def test_a_maps_error_says_nothing_of_json(read, text):
    with pytest.raises(ValueError, match=r"no section \[Territories\] or \[countries\]$"):
        read(text)


def test_a_json_files_error_does(tmp_path):
    path = tmp_path / "isles.JSON"
    path.write_text("{a: []}")
    with pytest.raises(ValueError, match=r"not valid JSON.* line 1"):
        rs.read_board(path)


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION])
def test_a_map_that_lost_any_character_is_read_or_refused(read, text):
    boards = []
    for cut in range(len(text)):
        with suppress(ValueError):
            boards.append(read(text[:cut] + text[cut + 1 :]))
    assert 0 < len(boards) < len(text)
    for board in boards:
        assert set().union(*board.neighbors.values()) <= set(board.neighbors)


def test_limits(read):
    rows = "".join(f"t{number},1,1,All\n" for number in range(501))
    with pytest.raises(ValueError, match="501 territories; the limit is 500"):
        read(f"[Continents]\nAll=1\n[Territories]\n{rows}")
    with pytest.raises(ValueError, match="no territories"):
        read("[Territories]")
    with pytest.raises(ValueError, match="5,000,000 bytes"):
        read(" " * 5_000_001)


def test_our_own_file_is_a_board_like_any_other():
    board = rs.read_board(Path(rs.__file__).parent / "planner/classic_board.json")
    assert board == rs.classic_board() == as_board(" Classic")
    assert board.find("oceania") == "Australia"
    assert board.positions["Alaska"] == (0, 9)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_territory_called_territories_keeps_its_two_way_borders(read, encoding):
    board = read(json.dumps({"territories": ["Gate"], "Keep": ["Gate"]}), encoding)
    assert board.neighbors["Gate"] == ["Keep", "territories"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": ["b"],\n"c" ["d"]}', "line 2"),
        ('{"a": [], "a": []}', "lists 'a' twice"),
        ('{"territories": {"a": ["b"]}}', "territory 'a': its entry must be an object"),
        ('{"territories": {"a": {}}}', "territory 'a': neighbors must be a list"),
        ('{"territories": {"a": {"neighbors": ["b"]}}}', "territory 'a': unknown neighbor 'b'"),
        ('{"territories": {"a": {"neighbors": [], "position": [1, NaN]}}}', "position must be a number"),
        ('{"territories": {"a": {"neighbors": [], "continent": "x"}}, "bonuses": {"y": 1}}', "unknown continent 'x'"),
        ('{"territories": {"a": {"neighbors": []}}, "continents": {"x": ["b"]}}', "unknown territory 'b'"),
        ('{"territories": {"a": {"neighbors": []}}, "continents": {"x": ["a"], "y": ["a"]}}', "both 'x' and 'y'"),
        ('{"territories": {"a": {"neighbors": []}}, "continents": {"x": 3}}', "'x' must be a list of names"),
        ('{"territories": {" ": {"neighbors": []}}}', "empty name"),
        ('{"A": ["B", ""]}', "empty name"),
        ('{"territories": {"a": {"neighbors": [], "bonus": 2}}}', "a bonus belongs to a continent"),
        ('{"A": ["B, C"], "B": []}', "'B, C' may be several names"),
        (
            '{"Peru": ["Brazil", "Argentna"], "Brazil": ["Argentina"], "Argentina": []}',
            "'Argentna' may be a slip for 'Argentina'",
        ),
        ('{"Peru": ["Brazil"], "Brazil": ["Peru"], "Chile": ["Peur"]}', "'Peur' may be a slip for 'Peru'"),
        ('{"territories": {}, "bonuses": {"x": "five"}}', "the bonus of 'x' must be a whole number"),
        ('{"New Guinea": ["Siam"], "Siam": ["new-guinea"]}', "spell a territory one way"),
    ],
)
def test_damaged_json(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("borders", "doubt"),
    [
        (
            {"Iceland": ["Faroes"], "Faroes": ["Britain"], "Britain": ["Ireland"]},
            "'Ireland' may be a slip for 'Iceland'",
        ),
        ({"Iceland": ["Faroes"], "Faroes": ["Iceland"], "Britain": ["Ireland", "France"]}, "a slip for 'Iceland'"),
        ({"Maryland": ["Washington, DC"]}, "several names"),
    ],
)
def test_a_doubtful_name_is_named_where_territories_need_no_entries(read, borders, doubt):
    with pytest.warns(UserWarning, match=doubt):
        board = read(json.dumps(borders))
    assert board.neighbors.keys() == set(borders).union(*borders.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "borders",
    [
        {"North Africa": ["Brazil", "Congo"], "Brazil": ["North Africa"], "Congo": ["South Africa"]},
        {"Iceland": ["Ireland"], "Rockall": []},
        {"Britain": ["Iceland", "Ireland"], "Iceland": []},
        {"Britain": ["Ireland"], "Iceland": [], "Ireland": []},
        {"Sector 10": ["Gate"], "Gate": ["Yard"], "Yard": ["Sector 11", "Gate"]},
    ],
)
def test_similar_names_that_are_meant(borders):
    assert as_board(borders).neighbors.keys() == set(borders).union(*borders.values())


def facts(*homes, key="continent"):
    return {"territories": {f"t{number}": {"neighbors": [], key: home} for number, home in enumerate(homes)}}


@pytest.mark.parametrize("slip", ["Nroth", "Nort", "Norrth", "Nirth"])
def test_a_slip_makes_no_new_continent(slip):
    with pytest.raises(ValueError, match=f"territory 't2': the continent '{slip}' may be a slip for 'North'"):
        as_board(facts("North", "North", slip, "South"))
    assert as_board(facts("North", slip) | {"bonuses": {"North": 1, slip: 2}}).continents[slip] == ["t1"]


@pytest.mark.parametrize("homes", ["East West", "North South", "Zone_A Zone_B", "Zone1 Zone2", "Ring_I Ring_II", "A B"])
def test_small_continents_with_names_of_their_own(homes):
    assert list(as_board(facts(*homes.split())).continents) == homes.split()


@pytest.mark.parametrize("continent", ["Continent", "CONTINENT ", "contnent"])
@pytest.mark.parametrize("bonuses", ["bonus", "Bonuses", "Bonus", "bonusses"])
def test_keys_as_people_type_them(continent, bonuses):
    board = as_board(facts("North", key=continent) | {bonuses: {"North": 3}, "author": "Ann"})
    assert (board.continents, board.bonuses) == ({"North": ["t0"]}, {"North": 3})


@pytest.mark.parametrize(
    "layout",
    [
        {"territories": ["A", "B"], "continents": ["North"]},
        {"Territories": ["A", "B"]},
        {"territories": [{"name": "A", "neighbors": ["B"]}]},
        {"territories": {"A": ["B"]}},
        [{"name": "A", "neighbors": ["B"]}],
        {"A": {"neighbors": ["B"]}},
    ],
)
def test_another_layout_is_shown_the_two_that_are_read(read, layout):
    with pytest.raises(ValueError, match=r'layout is {"Peru": \["Brazil".* or {"territories": {"Peru"'):
        read(json.dumps(layout))


def test_continents_need_no_bonuses():
    homes = {"a": "North", "b": "north", "c": "South"}
    board = as_board({"territories": {name: {"neighbors": [], "continent": homes[name]} for name in homes}})
    assert board.continents == {"north": ["a", "b"], "South": ["c"]} and set(board.bonuses.values()) == {0}


@pytest.mark.parametrize("bonuses", [{}, {"North": 2, "South": 1}])
def test_continents_may_list_their_territories(bonuses):
    territories = {name: {"neighbors": []} for name in "abcd"}
    board = as_board(
        {"territories": territories, "continents": {"North": ["a", "B"], "South": ["c"]}, "bonuses": bonuses}
    )
    assert board.continents == {"North": ["a", "b"], "South": ["c"]}
    assert board.bonuses["North"] == bonuses.get("North", 0)


def test_a_complete_file_may_say_anything_under_continents():
    facts = {"territories": {"a": {"neighbors": [], "continent": "x"}}, "bonuses": {"x": 1}}
    assert as_board(facts | {"continents": ["x"]}) == as_board(facts)


@pytest.mark.parametrize(
    "pair", [("1,11", "11,1"), ("Fort", "Fort!"), ("かき", "かぎ"), ("0,1", "0,-1"), ("किला", "कला"), ("2", "20")]
)
def test_distinct_names_stay_distinct(pair):
    board = as_board({"Home": pair})
    for name in pair:
        assert board.find(name) == name
        assert board.find(f" {name.upper()} ") == name


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("20", "2"),
        ("0,1", "0,-1"),
        ("0,-1", "0,1"),
        ("0,1", "0"),
        ("Area 12", "area 1"),
        ("かぎ", "かき"),
        ("C#", "C+"),
        ("North Area 12", "n area 1"),
    ],
)
def test_a_loose_match_that_could_mislead_is_an_error(name, typed):
    with pytest.raises(ValueError, match="unknown territory"):
        as_board({"Home": [name]}).find(typed)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Area 51", "area-51"), ("Area 51", "are"), ("0,-1", "0, −1"), ("Fort!", "fort"), ("Salt & Ash", "salt ash")],
)
def test_a_loose_match_that_cannot_mislead(name, typed):
    assert as_board({"Home": [name]}).find(typed) == name


@given(st.lists(st.text(min_size=1, max_size=4).filter(str.strip), min_size=1, max_size=6, unique=True))
def test_an_exact_name_always_wins(names):
    board = as_board({name: [] for name in names})
    assert [board.find(name) for name in board.neighbors] == list(board.neighbors)


def test_a_territory_wins_over_the_continent_of_its_name(read):
    board = read(CONQUEST.replace("North Sea", "Holm").replace("north sea", "Holm"))
    assert board.spread("take", {"holm": 2}) == {"Holm": 2}


def test_control_characters_are_spelt_out():
    name = "Gate\x1b[2J\u202e"
    plan = rs.best_plan({"Keep": 5}, {name: 1}, board={"Keep": [name]})
    assert list(plan.take) == [r"Gate\x1b[2J\u202e"]


@pytest.mark.parametrize("typed", ["château", "cha\u0302teau", "CHATEAU"])
def test_accents_do_not_matter(typed):
    assert rs.best_plan({"Gate": 5}, {typed: 1}, board={"Gate": ["Château"]}).take == {"Château": 1}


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
        ("n africa", "North Africa"),
        ("W. Australia", "Western Australia"),
        ("W Europe", "Western Europe"),
        ("s-am", "South America"),
        ("e u.s.", "Eastern United States"),
        ("mid east", "Middle East"),
        ("gb", "Great Britain"),
        ("eu", "Europe"),
        ("ukr", "Ukraine"),
    ],
)
def test_names(typed, name):
    assert BOARD.find(typed) == name


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("uk", "may be Great Britain or Ukraine$"),
        ("me", "may be Central America or Middle East$"),
        ("n a", "may be North Africa or North America$"),
        ("nrth africa", "did you mean North Africa"),
        ("Atlantis", "unknown territory 'Atlantis'; choose from Afghanistan, "),
        ("", "needs a name"),
    ],
)
def test_a_doubtful_name_gets_a_few_near_ones(typed, message):
    with pytest.raises(ValueError, match=message):
        BOARD.find(typed)


def test_a_long_list_of_meanings_is_cut():
    with pytest.raises(ValueError, match=r"t17 or 22 others$"):
        as_board({f"t{number}": [] for number in range(10, 40)}).find("t")


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ({"Siam": "India"}, "must be a list of names"),
        ({"Siam": ["India"], "india": []}, "spell a territory one way"),
        ("europe", "board must be"),
    ],
)
def test_a_bad_board(board, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rs.best_plan({"Siam": 9}, {"India": 2}, board=board)
