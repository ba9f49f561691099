"""What the overview, the one battle, the heatmaps, the ribbons and the conclusion say, at other parameters too."""

import re
from functools import cache
from unittest.mock import patch

import pytest
from builds import prose
from sentences import Battle, assert_says, cells_of, fewest, run

import riskstats as rs
from riskstats.parameters import read

pytest_plugins = ["builds"]

PUBLISHED = [
    "ten attackers beat ten defenders 56.8% of the time",
    "dips to 36.3% at 2 v 2, and passes a half at 5 v 5",
    "that turns 56.8% into 89.3%",
    "At 10 v 10 it is 56.8% under classic and 89.3% under draws",
    "At 10 v 10 it is 26.9% under classic and 54.9% under draws",
    "At 10 v 10 it is −9 under classic and −6 under draws",
    "At 10 v 10 it is −3 under classic and +4 under draws",
    "At 10 v 10 it is +2 under classic and +6 under draws",
    "At 10 v 10 it is +4 under classic and +7 under draws",
    "At 10 v 10 it is +9 under classic and +10 under draws",
    "from 38 v 38 on you need no lead",
    "To hold off 10 attackers at least 70% of the time takes 14 defenders",
    "an extra one kills 1.01 defenders",
    "Under classic rules, 50% takes 10, 70% takes 12",
    "Under draws rules, 50% takes 6, 70% takes 8",
    "a third defense die makes them 1.71 and 2.75",
]
CLASSIC_ONLY = "Bring four more|Roll all your|slope of the solid|price|reserves|is dear|small lead|are cheap|buys kills"


def test_sentences_have_the_published_values(built):
    text = prose(built)
    assert [sentence for sentence in PUBLISHED if sentence not in text] == []


def test_the_findings_and_the_conclusion(built):
    text = prose(built)
    assert_says(text, "one must stay behind, the chance is #%", Battle(9, 10).win)
    assert_says(text, "still loses #% of the time", 1 - Battle(100, 100).win)
    assert_says(text, "A defender costs # attackers on average", (Battle(200, 60).lost - Battle(200, 50).lost) / 10)
    worst = min(Battle(defenders + 4, defenders).win for defenders in range(1, 41))
    assert_says(text, "Your chance is then #% at worst", worst)
    assert min(rs.win_chance(range(45, 2005), range(41, 2001))) > worst
    assert text.index("Bring four more") < text.index("the defender wins ties")
    sure = Battle(200, 50)
    assert_says(text, "Solving the whole battle gives #, give or take #", sure.lost, sure.std)
    luck = ((Battle(200, 60).std ** 2 - sure.std**2) / 10) ** 0.5
    assert_says(text, "give or take # times the square root", luck)


def test_what_is_said_of_the_classic_maps(built):
    text = prose(built)
    ten = Battle(10, 10)
    assert_says(text, "only #% of battles leave the winner a single army", ten.chance(lambda a, d: a + d == 1))
    kills = (Battle(60, 250).killed - Battle(50, 250).killed) / 10
    assert_says(text, "the attacker kills # defenders for each army lost", kills)
    for defenders, pattern in [(10, "attackers, and adds # points"), (20, "Against 20 the best adds #")]:
        gains = {a: Battle(a, defenders).win - Battle(a - 1, defenders).win for a in range(1, 41)}
        best = max(gains, key=gains.get)
        assert_says(text, pattern, 100 * gains[best])
        assert Battle(best - 1, defenders).win > 0.1 and Battle(best, defenders).win < 0.9
    assert "the best step is from 8 to 9 attackers" in text
    assert_says(text, "and the truth is #%", Battle(25, 15).survivors / 25)
    of_a_win = ((Battle(200, 60).std ** 2 - Battle(200, 50).std ** 2) / 10) ** 0.5
    of_a_loss = ((Battle(60, 250).std ** 2 - Battle(50, 250).std ** 2) / 10) ** 0.5
    assert_says(text, "tends to # × √defenders for a sure win, and # × √attackers", of_a_win, of_a_loss)
    lead = fewest(lambda lead: all(Battle(d + lead, d).win > 0.7 for d in range(1, 41)))
    assert_says(text, "With # more attackers than defenders you win over 70%", lead)
    gaps = [
        abs(Battle(a, d).quantile(0.5) - (a - 0.85 * d))
        for a in range(1, 26)
        for d in range(1, 26)
        if Battle(a, d).win > 0.5
    ]
    assert "attackers − 0.85 × defenders, to within 2 armies" in text and 1 < max(gaps) <= 2
    lucky, ordinary = (25 - Battle(25, 25).quantile(q) for q in (0.99, 0.5))
    assert_says(text, "25 defenders and lose #, where on an ordinary day they lose #", lucky, ordinary)


def test_each_map_s_paragraph_follows_its_own_caption(built):
    text = prose(built)
    in_order = [
        *["The chance that no defenders are left", "Even odds against 10 defenders take"],
        *["The average share that survives", "To keep half of your armies"],
        *["The spread in armies", "map the spread reaches"],
        *["At most 1% of battles end below", "a chance of over 99% takes"],
        *["At most 30% of battles end below", "a chance of over 70% takes"],
        *["At most 50% of battles end below", "a chance of over 50% takes"],
        *["At most 30% of battles end above", "To hold off 10 attackers at least 70%"],
        *["At most 1% of battles end above", "a chance of over 1% takes"],
    ]
    for version in (text, maps_and_ribbons()):
        places = [version.index(words) for words in in_order]
        assert places == sorted(places)


@cache
def maps_and_ribbons(**parameters):
    heatmaps, _ = run("04", **parameters)
    ribbons, _ = run("05", **parameters)
    return f"{heatmaps} {ribbons}"


@pytest.mark.parametrize("rules", ["classic", "fortification", "draws"])
def test_the_maps_numbers_follow_the_rules_and_the_fixed_armies(rules):
    text = maps_and_ribbons(rules=rules, size=70, fixed_attackers=7, fixed_defenders=15)

    def battle(attackers, defenders=15):
        return Battle(attackers, defenders, rules)

    assert "10 v 10" not in text
    assert_says(text, f"At 7 v 15 it is #% under {rules}", battle(7).win)
    assert_says(text, "Even odds against 15 defenders take # attackers", fewest(lambda a: battle(a).win >= 0.5))
    for chance in (99, 70, 50, 1):
        needed = fewest(lambda a: battle(a).win > chance / 100)  # noqa: B023
        assert_says(text, f"Against 15 defenders, a chance of over {chance}% takes # attackers", needed)
    garrison = fewest(lambda d: battle(7, d).win <= 0.3)
    assert_says(text, "To hold off 7 attackers at least 70% of the time takes # defenders", garrison)
    half = fewest(lambda a: battle(a).survivors >= a / 2)
    assert_says(text, "To keep half of your armies on average against 15 defenders takes # attackers", half)
    assert_says(text, "chance to keep at least half is then #%", battle(half).chance(lambda a, _: a >= half / 2))


@pytest.mark.parametrize("rules", ["classic", "fortification", "draws"])
def test_the_ribbons_numbers_with_unequal_fixed_armies(rules):
    text, _ = run("05", rules=rules, size=70, fixed_attackers=12, fixed_defenders=15)

    def row(attackers):
        return Battle(attackers, 15, rules)

    def column(defenders):
        return Battle(12, defenders, rules)

    takes = f"with a given chance? Under {rules} rules, 50% takes #, 70% takes # and 99% takes #"
    to_win = [fewest(lambda a: row(a).win >= chance) for chance in (0.5, 0.7, 0.99)]  # noqa: B023
    assert_says(text, f"The margin against 15 defenders. How many attackers beat 15 defenders {takes}", *to_win)
    to_hold = [fewest(lambda d: 1 - column(d).win >= chance) for chance in (0.5, 0.7, 0.99)]  # noqa: B023
    assert_says(text, f"The margin for 12 attackers. How many defenders hold off 12 attackers {takes}", *to_hold)

    last = fewest(lambda a: row(a).win >= 0.25) - 1
    kills = (row(last).killed - row(3).killed) / (last - 3)
    survivors = (row(last).survivors - row(3).survivors) / (last - 3)
    pattern = "From 3 to # attackers, an extra one kills # defenders and adds # survivors, on average"
    assert_says(text, pattern, last, kills, survivors)
    pattern = "From 69 to 70 attackers, the extra one kills # and adds #"
    assert_says(text, pattern, row(70).killed - row(69).killed, row(70).survivors - row(69).survivors)

    falls = [column(1).quantile(q) - column(70).quantile(q) for q in (0.5, 0.99)]
    assert_says(text, "From 1 to 70 defenders the median falls by #, and the upper edge by #", *falls)
    last = fewest(lambda d: column(d).win <= 0.75) - 1
    cost = (column(last).lost - column(2).lost) / (last - 2)
    assert_says(text, "From 2 to # defenders, an extra one costs the attacker # armies on average", last, cost)


@pytest.mark.parametrize("method", ["exact", "simulated"])
@pytest.mark.parametrize("fixed", [(3, 4), (9, 11)])
def test_a_build_checks_the_grids_that_the_ribbons_ask_for(method, fixed):
    given = {"max_attackers": 5, "max_defenders": 7, "fixed_attackers": fixed[0], "fixed_defenders": fixed[1]}
    given["method"] = method
    maker = {"exact": "grid", "simulated": "simulate_grid"}[method]
    with patch.object(rs, maker, wraps=getattr(rs, maker)) as made:
        run("05", **given)
    checked = [read(given).ribbon_grid(side) for side in ("defenders", "attackers")]
    assert [call.args for call in made.mock_calls] == checked


@pytest.mark.parametrize("rules", ["capital", "fortification", "draws"])
def test_classic_conclusions_stand_only_beside_classic_results(rules):
    overview, _ = run("01", until="findings", rules=rules)
    assert not re.findall(CLASSIC_ONLY, f"{overview} {maps_and_ribbons(rules=rules)}")
    assert "Those findings are for the classic game" in overview
    assert "first panel" not in maps_and_ribbons(rules=rules)


def test_the_classic_conclusions_are_all_there(built):
    assert set(re.findall(CLASSIC_ONLY, prose(built))) == set(CLASSIC_ONLY.split("|"))


def test_a_small_map_is_not_said_to_show_what_it_cannot():
    tiny = maps_and_ribbons(size=3)
    assert "These maps stop short of 10 v 10, so the examples use 3 v 3" in tiny
    assert not re.findall("slope|rays|bands|dotted|price", tiny)


@pytest.mark.parametrize(
    ("rules", "needed"),
    [("defender.bonus=9,9", "more than the map's 12 attackers"), ("attacker.bonus=9+defender.bonus=0,9", "1 attacker")],
)
def test_battles_without_luck(rules, needed):
    text = maps_and_ribbons(rules=rules, size=12)
    assert f"Even odds against 10 defenders take {needed}." in text
    assert "the spread reaches 0.0 armies" in text


def test_the_text_beside_simulated_maps_agrees_with_them_and_says_so():
    text = maps_and_ribbons(method="simulated", samples=5, seed=3, quantiles="2.5%,5%")
    grid = rs.simulate_grid(25, 25, samples=5, seed=3)
    row = grid[grid.defenders == 10].set_index("attackers")
    even = (row.win >= 0.5).idxmax()
    assert even != 10  # the exact answer
    assert f"take {even} attackers. That is read off this simulation" in text and f"50% takes {even}," in text
    assert_says(text, "At 10 v 10 it is #% (95% interval", row.win[10])
    assert_says(text, "the spread reaches # armies", grid["std"].max())
    assert "At most 5% of the simulated battles end below" in text and "extra one" not in text
    assert text.count("A terrible day:") == 2 and text.count("a chance of over") == 2
    assert "ordinary day" not in text


def example(name, change=("", "")):
    """The names that the plain code of this function leaves behind."""
    (cell,) = (cell for cell in cells_of("03") if f"def {name}(" in cell.source)
    names = {"rs": rs, "seed": 1}
    exec(cell.source.replace(*change), names)
    return names


def test_the_plain_recursion_and_simulator_play_risk(capsys):
    win = example("win")["win"]
    assert float(win(10, 10)) == pytest.approx(0.5675928721351304, abs=1e-15)
    assert win.cache_info().currsize < 100
    assert "same fraction: True" in capsys.readouterr().out
    rolled = example("attacker_wins")
    assert abs(rolled["share"] - 0.5676) < 3 * rolled["standard_error"]


def test_the_plain_recursion_takes_its_dice_from_its_rules(capsys):
    risiko = example("win", change=('"classic"', '"risiko"'))["win"]
    assert float(risiko(10, 10)) == pytest.approx(Battle(10, 10, "risiko").win)
    assert "Under risiko rules" in capsys.readouterr().out


def test_another_battle_gets_its_own_numbers_and_a_word_where_the_code_leaves_it():
    text, _ = run("03", until="This chapter opened with", fixed_attackers=20, fixed_defenders=9, rules="capital")
    battle = Battle(20, 9, "capital")
    assert "two humps" not in text
    assert_says(text, "the attacker wins 20 v 9 with a chance of #%", battle.win)
    assert_says(text, "A win leaves # attackers on average", battle.survivors / battle.win)
    assert_says(text, "A loss leaves # defenders on average", (9 - battle.killed) / (1 - battle.win))
    assert_says(text, "margins run from # to #", battle.quantile(0.05), battle.quantile(0.95))
    assert "opened with 20 v 9 under capital rules. From here to its end, the code takes the classic 10 v 10" in text


def test_marks_are_where_their_keys_say():
    _, names = run("04")
    marks = {(call.args[1], *call.args[3], call.args[4]) for call in names["ax"].plots.mock_calls if call.args[3:]}
    assert {mark for mark in marks if mark[0] != "std"} == {
        ("win", 0.1, 0.9, "10% and 90%"),
        ("survival", 0.25, 0.75, "25% and 75%"),
        ("win", 0.5, "Even odds"),
    }
    _, names = run("05", size=40)
    of_attackers, of_defenders = (call.args for call in names["ax"].hlines.mock_calls)
    assert of_attackers == (0, *(rs.attackers_needed(10, chance=chance) - 0.5 for chance in (0.01, 0.99)))
    assert of_defenders == (0, *(rs.defenders_needed(10, chance=chance) - 0.5 for chance in (0.01, 0.99)))


@pytest.mark.parametrize("name", ["battles_played", "simulation_error"])
def test_figures_without_printed_values_have_readouts(built, name):
    page = (built / "report.html").read_text(encoding="utf-8")
    figure, _ = page.partition(f'id="figure-{name}"')[2].split("</figure>", 1)
    assert re.search(r'data-values="[^"]', figure)
