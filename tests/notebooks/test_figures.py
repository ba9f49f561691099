"""What the chapters' figures show, read from their artists. The armies are unequal, so that a swap is seen."""

import pytest
from battles import Battle, fewest
from chapters import figures_of, read_out
from matplotlib.colors import same_color

import riskstats as rs
from riskstats.plots import style
from riskstats.plots.readouts import READOUTS

UNEQUAL = {"max_attackers": 14, "max_defenders": 12, "fixed_attackers": 9, "fixed_defenders": 6, "rules": "capital"}
MAPS = {
    "win_ratio": (lambda battle: battle.win, "{:.1%}"),
    "survival": (lambda battle: battle.survivors / 9, "{:.1%}"),
    "spread": (lambda battle: battle.std, "{:.1f}"),
    "quantile_01": (lambda battle: battle.quantile(0.01), "{:+}"),
    "quantile_30": (lambda battle: battle.quantile(0.3), "{:+}"),
    "quantile_50": (lambda battle: battle.quantile(0.5), "{:+}"),
    "quantile_70": (lambda battle: battle.quantile(0.7), "{:+}"),
    "quantile_99": (lambda battle: battle.quantile(0.99), "{:+}"),
}


def panels(chapter, name):
    return figures_of(chapter)[name][0]


def titles(axes):
    return [ax.get_title("left") for ax in axes]


@pytest.mark.parametrize("name", MAPS)
def test_a_map_and_its_caption_have_the_value_that_they_name(name):
    axes, caption = figures_of("heatmaps", **UNEQUAL)[name]
    measure, written = MAPS[name]
    assert titles(axes) == ["capital rules, exact", "Classic Risk, exact"]
    for ax, rules in zip(axes, ["capital", "classic"]):
        assert ax.images[0].get_array()[6 - 1, 9 - 1] == pytest.approx(measure(Battle(9, 6, rules)))
    assert axes[0].images[0].get_clim() == axes[1].images[0].get_clim()
    value = written.format(measure(Battle(9, 6, "capital"))).replace("-", "−")
    assert f"9 v 6 under capital rules it is {value}." in caption


def test_each_quantile_gets_one_map_wherever_it_lies():
    figures = figures_of("heatmaps", size=3, quantiles="0.1%,10%,40%,45%,60%,90%,97.5%")
    numbers = [name.removeprefix("quantile_") for name in figures if name.startswith("quantile_")]
    assert numbers == ["00.1", "10", "40", "45", "60", "90", "97.5"]


def test_the_ribbons_hold_the_right_side_fixed_and_number_their_crossings():
    figures = figures_of("ribbons", **UNEQUAL)
    ax = figures["ribbon_fixed_defenders"][0][0]
    assert dict(ax.lines[0].get_xydata())[13] == Battle(13, 6, "capital").quantile(0.5)
    assert str(fewest(lambda attackers: Battle(attackers, 6, "capital").win > 0.5)) in [t.get_text() for t in ax.texts]
    ax = figures["ribbon_fixed_attackers"][0][0]
    assert dict(ax.lines[0].get_xydata())[4] == Battle(9, 4, "capital").quantile(0.5)
    assert str(fewest(lambda defenders: Battle(9, defenders, "capital").win < 0.5)) in [t.get_text() for t in ax.texts]


def test_the_histogram_is_of_the_fixed_battle():
    axes, caption = figures_of("one_battle", **UNEQUAL)["outcome_histogram"]
    wins = axes[0].containers[-1]
    assert sum(bar.get_height() for bar in wins) == pytest.approx(Battle(9, 6, "capital").win)
    assert f"capital rules the attacker's chance to win is {Battle(9, 6, 'capital').win:.1%}" in caption


def test_the_played_battles_have_the_attackers_in_their_color():
    (ax, _), _ = figures_of("one_battle", **UNEQUAL)["battles_played"]
    colors = {200: style.ATTACKER, "Attackers": style.ATTACKER, 150: style.DEFENDER, "Defenders": style.DEFENDER}
    for line in ax.lines:
        start_or_key = next(iter(line.get_ydata()), line.get_label())
        assert same_color(line.get_color(), colors[start_or_key])
    assert read_out(ax, round=0) == "Round 0\nMedian attackers left: 200\nMedian defenders left: 150"


def test_the_curves_of_equal_armies_lie_beside_their_names():
    (ax,) = panels("overview", "equal_armies")
    classic, study = (dict(line.get_xydata()) for line in ax.lines)
    assert (classic[10], study[10]) == pytest.approx((0.5675928721351304, 0.8927400748406794))
    for text in ax.texts:
        armies, height = text.get_position()
        is_nearer_to_classic = abs(classic[armies] - height) < abs(study[armies] - height)
        assert is_nearer_to_classic == (text.get_text() == "Classic Risk")


def test_the_dice_that_are_compared_share_a_panel():
    first, second = panels("dice", "order_statistics")
    for ax, face, ours, theirs in [(first, 6, 91 / 216, 11 / 36), (second, 1, 16 / 216, 11 / 36)]:
        for bars, chance, color in zip(ax.containers, [ours, theirs], [style.ATTACKER, style.DEFENDER], strict=True):
            assert bars[face - 1].get_height() == chance and same_color(bars[face - 1].get_facecolor(), color)


def test_the_curves_of_many_dice_lie_beside_their_names():
    (ax,) = panels("dice", "many_dice")
    assert "Equal hands: 20.7%" in read_out(ax, defense_dice=30)
    at_twelve = [dict(line.get_xydata())[12] for line in ax.lines]
    assert at_twelve == sorted(at_twelve)
    assert [text.get_text() for text in ax.texts] == ["Equal hands", "One more attack die", "Half as many again"]
    for text, share in zip(ax.texts, at_twelve):
        assert min(at_twelve, key=lambda other: abs(other - text.get_position()[1])) == share


def test_the_defender_s_replies_stand_at_their_rolls():
    ax = panels("strategy", "defender_sees_roll")[1]
    assert ax.get_title("left") == "10 v 10" and "highest" in ax.get_xlabel()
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


@pytest.mark.parametrize(
    ("attackers", "defenders", "advice"),
    [(3, 10, "Roll on"), (2, 3, "Roll on for a prize of 3"), (2, 4, "Roll on for a prize of 10"), (2, 5, "Stop")],
)
def test_the_map_of_when_to_stop_agrees_with_its_legend(attackers, defenders, advice):
    (ax,) = panels("strategy", "press_on")
    keys = {key.get_label().partition(",")[0]: key.get_facecolor() for key in ax.patches}
    colors = ax.images[0].to_rgba(ax.images[0].get_array())
    assert same_color(colors[defenders - 1, attackers - 1], keys[advice])
    assert read_out(ax, attackers=attackers, defenders=defenders).splitlines()[1].partition(",")[0] == advice


def test_the_campaigns_stand_under_their_attackers():
    axes = panels("strategy", "campaign")
    assert titles(axes) == ["15 attackers", "25 attackers", "35 attackers"]
    assert axes[1].patches[-1].get_height() == pytest.approx(0.574, abs=0.0005)


def test_a_rule_s_bar_has_its_name_its_number_and_the_color_of_the_side_that_it_helps():
    ax = panels("variants", "variants")[1]
    numbers, names = ([text.get_text() for text in ax.texts[start::2]] for start in (0, 1))
    bars = dict(zip(names, zip(ax.patches, numbers), strict=True))
    for name, attackers, color in [
        ("The attacker wins ties", 19, style.ATTACKER),
        ("Classic Risk", 44, style.GRAY),
        ("A fortification that wears out", 51, style.DEFENDER),
        ("A third defense die", 85, style.DEFENDER),
    ]:
        bar, number = bars[name]
        assert bar.get_width() == int(number) == attackers and same_color(bar.get_facecolor(), color)


def test_balanced_blitz_is_certain_right_of_its_line():
    (ax,) = panels("variants", "balanced_blitz")
    expected = "15 v 10\nFair dice: 87.7%\nBalanced Blitz: 100%\nChange: +12.3 percentage points"
    assert read_out(ax, attackers=15, defenders=10) == expected
    (line,) = [line for line in ax.lines if line.get_label() == "Certain wins below"]
    between_columns = [(across, up) for across, up in line.get_xydata() if up % 1 == 0 and up >= 1 and 1 < across < 30]
    assert len(between_columns) > 20
    for across, up in between_columns:
        short, enough = rs.win_chance([int(across), int(across) + 1], int(up), balanced_blitz=True)
        assert short < enough == 1


def test_a_stack_that_cannot_take_a_continent_has_no_chance():
    (ax,) = panels("continent", "continent_chances")
    assert "Asia: 0%" in read_out(ax, armies=12)  # its twelve territories need an army each, and one stays
    assert "Asia: <0.1%" in read_out(ax, armies=13)
    curves = {line.get_label(): dict(line.get_xydata()) for line in ax.lines}
    for label, enough in [("South America, Australia", 15), ("Europe", 23), ("Asia", 37)]:
        assert curves[label][enough - 1] < 0.8 <= curves[label][enough]
    by_stack = READOUTS[ax].table
    assert list(by_stack["South America"]) == pytest.approx(list(by_stack["Australia"]))


def test_the_map_of_the_normal_approximation():
    (ax,) = panels("methods", "normal_approximation")
    assert ax.get_xlabel().startswith("Attackers")
    assert ax.images[0].origin == "lower"
    assert ax.images[0].get_array()[20 - 1, 5 - 1] == pytest.approx(0.80 - 0.28, abs=0.01)
