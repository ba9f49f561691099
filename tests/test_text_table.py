"""The chapters on strategy, continents and variants: their sentences, and what their figures show."""

import re
from collections import Counter

import brute
import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
from builds import ROOT, prose
from matplotlib.colors import same_color
from sentences import Battle, assert_says, fewest, run

import riskstats as rs
from riskstats.plots import style
from riskstats.plots.readouts import READOUTS

pytest_plugins = ["builds"]

STRATEGY = [
    "Against any garrison up to 50, your chance is 81.8% at worst, at 25 v 21",
    "To hold off 10 attackers four times in five takes a garrison of 16",
    "10 v 7 wins 79.98%, which is short of 80%, so it takes 11",
    "in one heap 81.8% of the time. Split as below over eight territories",
    "each with those rules, it is 57.4%",
    "moves the chance to take them all by 1.5 points",
    "is about 83% at worst, and without the three 66%",
    "no split beats 2, 2, 2 and 14",
    "2, 2, 2, 14 &gt;99.9% 47.9%",
    "a lone defender kills 0.52 armies on average. A second defender adds 1.03, and a third 0.76",
    "attacker-commander 1 2 v 2 attacker: 1 die 51.14% 51.87%",
    "bunker 42 3 v 16 defender: 1 die",
    "in 8 of the 11 mixes",
    "cuts a classic 10 v 10 from 56.8% to 45.3%",
    "gives away at most 0.54 percentage points",
    "is +2.86 armies if you follow its map, and +2.63 if you fight to the end",
    "Retreating at 7 wins 50.7% of 11 v 5, and ends below 7 in 13.3%",
    "Retreating at 8 does spare 7, and wins 36.2%; leaving 7 at home wins 35.9%",
    "D. Glass and T. Neller",
    "G. Koole solved this game",
]
CONTINENTS = [
    "Siam (16) attacks Indonesia (3). Move in all but 1. Chance from here: 80.9%",
    "45 armies get through 97.1% of the time",
    "Ukraine (45) attacks",
    "With all dice, one dead end in Africa costs 12 points, and two branches 20",
    "Australia 4 15 2 7.5",
    "costs about 2.8 armies, so for its bonus Europe is the cheapest to take",
    "tied up by 15 in each entrance",
    "Australia is the bargain. Europe, with 4 entrances, ties up 12.6 armies",
    "halving them costs 3 points here, and in a continent 2. It gains 14 when the targets lie apart",
    "best_plan can fall well short: it has 73.1% where this table has 88.5%",
]
VARIANTS = [
    "from 19 attackers under zombies to 95 under fortification",
    "against 50: from 44 to 85",
    "Even odds against 50 then take 51 attackers, not 95",
    "it is 17 instead of 19",
    "bonus defense die cuts a classic 10 v 10 to 14.5%",
    "It gives 18.5% for 10 v 10, and 89.0% for 5 v 2, where the bonus die leaves 68.3%",
    "kills per death from 1.17 to 1.97",
    "gives only 1.67. For the defender, a third die cuts the ratio to 0.58, and an airfield only to 0.80",
    "up to 15.5 percentage points, at 13 v 9",
    "15 v 10, which is 87.7% with fair dice, is 100% there",
]


def table(built, name):
    return pd.read_csv(built / f"data/{name}.csv")


def test_sentences_have_the_published_values(built):
    text = prose(built)
    assert [sentence for sentence in STRATEGY + CONTINENTS + VARIANTS if sentence not in text] == []


@pytest.mark.parametrize("rules", ["classic", "capital", "fortification", "draws"])
def test_the_strategy_chapter_speaks_of_its_own_rules(rules):
    text, _ = run("06", rules=rules)
    game = rs.Rules.parse(rules)
    advice = re.findall("Bring four more|gets a pair|always pays|worth a round", text)
    assert len(advice) == (4 if rules == "classic" else 0)
    assert ("never wears out" in text) == (rules == "fortification")
    if not advice:
        four_more = Battle(14, 10, rules).win, Battle(54, 50, rules).win
        assert_says(text.replace(">99.9%", "100.0%"), "that wins #% against 10, and #% against 50", *four_more)
    one, two, three = (Battle(20, defenders, rules).lost for defenders in (1, 2, 3))
    pattern = "a lone defender kills # armies on average. A second defender adds #, and a third #"
    assert_says(text, pattern, one, two - one, three - two)
    assert_says(text, "21 defenders in one heap #% of the time", Battle(25, 21, rules).win)
    ten = Battle(10, 10, rules)
    to_the_end = ten.mean(lambda a, d: a - d + 3 * (d == 0))
    at_best = brute.best_retreat(game, 10, 10, 3)
    assert_says(text, "is # armies if you follow its map, and # if you fight to the end", at_best, to_the_end)


def test_a_retreat_that_is_sure_to_spare_seven(built):
    def ends_below_seven(limit):
        return sum(p for (left, _), p in brute.endings(rs.Rules(), 11, 5, limit).items() if left < 7)

    rows = table(built, "retreat")
    assert list(rows.ends_below_7) == pytest.approx([ends_below_seven(limit) for limit in rows.retreat_at])
    assert_says(prose(built), "Retreating at # does spare 7", fewest(lambda limit: ends_below_seven(limit) == 0))
    assert {lost for lost, _ in brute.round_odds(rs.Rules(), 1, 2)} == {0, 1}  # so one die at 8 is as safe
    assert any(left == 8 and held for left, held in brute.endings(rs.Rules(), 11, 5, 8))  # and can still win


def best_turn(mine, targets):
    return brute.best_turn(rs.Rules(), rs.classic_board().neighbors, mine, targets, targets.keys())


def test_two_stacks_are_compared_by_the_best_play_and_not_by_the_planner(built):
    rows = table(built, "two_stacks")
    published = [0.8603989124, 0.8296350622, 0.8290585672, 0.9054636946, 0.8851089774, 0.8852190484]
    published += [0.7246158633, 0.7597130480, 0.8681024868]
    assert list(rows.win_choosing_anew) == pytest.approx(published, abs=1e-10)
    assert (rows.win <= rows.win_choosing_anew + 1e-12).all()

    wall = {"Afghanistan": 1, "China": 12, "Mongolia": 1}
    together = max(best_turn({"Ukraine": 8 + placed, "Siam": 12 - placed}, wall) for placed in range(4))
    assert_says(prose(built), "the plan succeeds #% of the time", together)
    separately = Battle(7, 1).win * best_turn({"Siam": 12}, {"China": 12, "Mongolia": 1})
    assert_says(prose(built), "Without that attack it has #%", separately)
    assert_says(prose(built), "a stack of 19 has #%", best_turn({"Ukraine": 19}, wall))


def sweep(stack, garrisons):
    """The chance of each number of armies in the last territory, if all but one always move in."""
    stacks = {stack: 1.0}  # on the board, in the territory that attacks next
    for garrison in garrisons:
        after = Counter()
        for armies, chance in stacks.items():
            for (left, defenders), p in Battle(armies - 1, garrison).endings.items():
                after[left] += 0 if defenders else chance * p
        stacks = {armies: chance for armies, chance in after.items() if chance}
    return stacks


def test_the_orders_for_australia_leave_more_than_most_successful_turns(built):
    orders = table(built, "australia_plan")
    stacks = sweep(orders.armies[0], orders.defenders)
    fewer = sum(chance for armies, chance in stacks.items() if armies < orders.move_in.iloc[-1])
    assert fewer > sum(stacks.values()) / 2
    assert "which leaves more armies than most successful turns do" in prose(built)


def test_the_armies_at_the_end_of_the_sweep_of_asia(built):
    stacks = sweep(45, [2] * 12)
    success = sum(stacks.values())
    mean = sum(armies * chance for armies, chance in stacks.items()) / success
    assert_says(prose(built), "45 armies get through #% of the time", success)
    assert_says(prose(built), "ends with # armies in Siam on average", mean)
    assert table(built, "asia_plan").move_in.iloc[-1] > mean


def test_no_play_takes_a_small_continent_with_a_smaller_stack(built):
    continents = rs.classic_board().continents
    for row in table(built, "continent_costs").query("armies <= 15").itertuples():
        targets = dict.fromkeys(continents[row.continent], 2)
        assert best_turn({row.entrance: row.armies}, targets) == pytest.approx(row.win)
        assert best_turn({row.entrance: row.armies - 1}, targets) < 0.8 <= row.win
    text = prose(built)
    australia = best_turn({"Siam": 15}, dict.fromkeys(continents["Australia"], 2))
    assert_says(text, "With 15 armies in Siam you take it #% of the time", australia)
    assert_says(text, "15 in its one entrance hold off a stack of 10 in #%", 1 - Battle(9, 15).win)


def test_the_price_of_holding_a_continent(built):
    prices = table(built, "continent_holding").set_index("continent").armies_per_bonus.round(1)
    assert prices.to_dict() == {
        "Australia": 9.0,
        "North America": 10.2,
        "Asia": 11.7,
        "Europe": 12.6,
        "South America": 16.0,
        "Africa": 16.0,
    }
    page = (built / "report.html").read_text(encoding="utf-8")
    assert "60.2% with 13 and 7\n69.5% with an even split" in page


def test_two_airfields_cancel(built):
    ratios = table(built, "factions").pivot(index="dice", columns="airfield", values="kills_per_death")
    assert list(ratios["both"]) == list(ratios["none"])


def test_three_dice_always_pay(built):
    policy = table(built, "press_on")
    assert policy[policy.attackers >= 3].attack.all()
    assert policy[policy.attack & (policy.attackers < 3)].defenders.max() == 4


@pytest.fixture
def figure_of(monkeypatch):
    """Run only what makes one figure of a chapter, and give its panels."""
    monkeypatch.setattr(plt, "show", lambda: None)

    def run(chapter, name):
        notebook = nbformat.read(ROOT / f"notebooks/{chapter}.ipynb", 4)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        publishes = [bool(re.search(rf'chapter.figure\(\s*\w+,\s*"{name}"', cell.source)) for cell in cells]
        last = publishes.index(True)
        shared = {"parameters", "notebook-only", "setup"}
        before = [cell for cell in cells[:last] if shared & set(cell.metadata.get("tags", []))]
        names = {}
        for cell in [*before, cells[last - 1], cells[last]]:
            exec(cell.source, names)
        return names["figure"].axes

    with plt.rc_context():
        yield run
    plt.close("all")


def read_out(ax, **at):
    """The text under the pointer."""
    readout = READOUTS[ax]
    (row,) = readout.table.merge(pd.DataFrame([at])).to_dict("records")
    return readout.text.format_map({name: readout.formats.get(name, str)(value) for name, value in row.items()})


def test_the_defender_s_replies_stand_at_their_rolls(figure_of):
    ax = figure_of("06_strategy", "defender_sees_roll")[1]
    assert ax.get_title("left").startswith("10 v 10") and "highest" in ax.get_xlabel()
    highest = {tick.get_position()[0]: int(tick.get_text()) for tick in ax.get_xticklabels()}
    second = {tick.get_position()[1]: int(tick.get_text()) for tick in ax.get_yticklabels()}
    dice = {}
    for text in ax.texts:
        across, up = text.get_position()
        dice[highest[across], second[up]] = text.get_text()
    assert [dice[roll] for roll in [(6, 3), (4, 4), (5, 4), (6, 6)]] == ["2", "2", "1", "1"]
    assert same_color(ax.collections[0].to_rgba(2), style.DEFENDER)
    assert [die for up, die in second.items() if up < ax.lines[0].get_ydata()[0]] == [1, 2, 3]
    assert not ax.yaxis_inverted()


def test_the_map_of_pressing_on_agrees_with_its_legend(figure_of):
    ax = figure_of("06_strategy", "press_on")[1]
    keys = {key.get_label(): key.get_facecolor() for key in ax.patches}
    colors = ax.images[0].to_rgba(ax.images[0].get_array())  # [defenders - 1, attackers - 1]
    assert same_color(colors[9, 2], keys["Press on"]) and same_color(colors[9, 1], keys["Stop"])
    assert read_out(ax, attackers=10, defenders=10) == "10 v 10: press on\nValue in armies: +2.86"


def test_a_variant_s_bar_has_the_color_of_the_side_that_it_helps(figure_of):
    ax = figure_of("07_variants", "variants")[1]
    names = [label.get_text() for label in ax.get_yticklabels()]
    bars = {names[round(bar.get_center()[1])]: bar for bar in ax.patches if bar.get_width()}
    for name, extra, color in [("zombies", -25, style.ATTACKER), ("fortification", 51, style.DEFENDER)]:
        assert bars[name].get_width() == extra and same_color(bars[name].get_facecolor(), color)
    labels = {text.get_text(): text.xy[0] for text in ax.texts}
    assert (labels["−25"], labels["+51"]) == (-25, 51)


def test_balanced_blitz_is_certain_right_of_its_line(figure_of):
    ax = figure_of("07_variants", "balanced_blitz")[0]
    expected = "15 v 10\nFair dice: 87.7%\nBalanced Blitz: 100%\nChange: +12.3 points"
    assert read_out(ax, attackers=15, defenders=10) == expected
    (line,) = [line for line in ax.lines if line.get_label() == "Certain from here"]
    assert line.get_path_effects()  # a halo, without which it vanishes on strong colors
    for across, up in line.get_xydata()[::2]:
        attackers, defenders = round(across + 0.5), round(up + 0.5)
        short, enough = rs.win_chance([attackers - 1, attackers], defenders, balanced_blitz=True)
        assert short < enough == 1


def test_a_stack_that_cannot_take_a_continent_has_no_chance(figure_of):
    (ax,) = figure_of("10_continent", "continent_chances")
    assert "Asia: 0%" in read_out(ax, armies=12)  # its twelve territories need an army each, and one stays
    assert "Asia: <0.1%" in read_out(ax, armies=13)
    curves = {line.get_label(): dict(line.get_xydata()) for line in ax.lines}
    for label, enough in [("South America, Australia", 15), ("Europe", 23), ("Asia", 37)]:
        assert curves[label][enough - 1] < 0.8 <= curves[label][enough]
    by_stack = READOUTS[ax].table
    assert list(by_stack["South America"]) == pytest.approx(list(by_stack["Australia"]))
