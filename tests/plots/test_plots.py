import json
import zlib
from base64 import b64decode
from functools import partial
from itertools import combinations, product

import matplotlib.style
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

import riskstats as rs
from riskstats.chapter import percent, signed
from riskstats.chapter.values import packed
from riskstats.outcome import with_interval
from riskstats.plots import frontier, slope
from riskstats.plots.cells import border
from riskstats.plots.readouts import READOUTS


@pytest.fixture
def ax():
    return Figure().subplots()


def labels(ax):
    return ax.get_legend_handles_labels()[1]


def test_attackers_run_across_and_defenders_up(ax):
    (image,) = rs.plots.heatmap(rs.grid(6, 4), "win", ax=ax).images
    assert image.origin == "lower" and list(image.get_extent()) == [0.5, 6.5, 0.5, 4.5]
    assert image.get_array()[1, 4] == pytest.approx(rs.battle(5, 2).win)
    assert image.norm(0.5) == 0.5
    assert labels(ax) == ["Equal armies", "Even odds"]


def test_margins_are_centered_on_zero(ax):
    assert rs.plots.heatmap(rs.grid(9, 3), "q99", limit=20, ax=ax).images[0].get_clim() == (-20, 20)


def test_the_line_of_even_odds():
    line = frontier(rs.grid(100, 100), "win", 0.5)
    assert 10 < line[10] < 11
    noisy = frontier(rs.simulate_grid(200, 200, samples=1, seed=1), "win", 0.5)
    assert slope(noisy) == pytest.approx(8391 / 7161, abs=0.05)
    assert slope(line) == pytest.approx(8391 / 7161, abs=0.005)


@pytest.mark.parametrize("size", [(1, 1), (40, 1), (1, 40)])
@pytest.mark.parametrize("rules", ["classic", "defender.bonus=9,9", "attacker.bonus=9,9"])
def test_thin_and_one_sided_grids(size, rules):
    grid = rs.grid(*size, rules=rules, quantiles=[0.5])
    *maps, band, bars = Figure().subplots(1, 8)
    for ax, column in zip(maps, grid.columns[2:], strict=True):
        assert np.isfinite(rs.plots.heatmap(grid, column, ax=ax).images[0].get_array()).all()
    rs.plots.ribbon(grid, defenders=1, ax=band)
    assert rs.plots.histogram(rs.battle(*size, rules=rules), ax=bars).patches
    if rules == "classic" or size == (1, 1):  # drawing takes most of the time
        bars.figure.draw_without_rendering()


def test_bands_pair_from_the_outside_in(ax):
    grid = rs.grid(12, 12, quantiles=[0.9, 0.025, 0.5, 0.2, 0.6, 0.99])
    rs.plots.ribbon(grid, defenders=10, ax=ax)
    assert labels(ax) == ["2.5% to 99%", "20% to 90%", "60% quantile", "Median", "Margin 0", "Equal armies"]
    assert list(ax.lines[1].get_ydata()) == [rs.battle(a, 10).quantile(0.5) for a in range(1, 13)]


@pytest.mark.parametrize("armies", [10, 3000])
def test_bars_and_dots_hold_the_whole_distribution(ax, armies):
    rs.plots.histogram(rs.battle(armies, armies), simulated=rs.simulate(armies, armies, samples=50, seed=1), ax=ax)
    assert sum(bar.get_height() for bar in ax.patches) == pytest.approx(1, abs=2e-5)
    assert ax.lines[0].get_ydata().sum() == pytest.approx(1)


def test_mistakes_are_named(ax):
    with pytest.raises(ValueError, match="limit must be above 0"):
        rs.plots.heatmap(rs.grid(2, 2), "mean", limit=-3, ax=ax)
    with pytest.raises(ValueError, match="no quantiles"):
        rs.plots.ribbon(rs.grid(2, 2, quantiles=[]), defenders=1, ax=ax)
    with pytest.raises(ValueError, match="no column 'q05'"):
        rs.plots.heatmap(rs.grid(2, 2), "q05", ax=ax)
    with pytest.raises(ValueError, match="defenders must be from 1 to 2"):
        rs.plots.ribbon(rs.grid(2, 2), defenders=3, ax=ax)


def seen(image, a, d):
    """The value and the color that a map shows under these ticks."""
    left, _, bottom, _ = image.get_extent()
    assert image.origin == "lower" and not image.axes.xaxis_inverted() and not image.axes.yaxis_inverted()
    value = image.get_array()[int(d - bottom), int(a - left)]
    return value, image.to_rgba(value)


def side(color):
    red, _, blue = to_rgb(color)
    return "attacker" if red > blue + 0.1 else "defender" if blue > red + 0.1 else "neither"


@pytest.mark.parametrize("column", ["win", "loss", "mean", "q30"])
def test_red_is_the_attacker_on_every_map(ax, column):
    grid = rs.grid(14, 12)
    (image,) = rs.plots.heatmap(grid, column, ax=ax).images
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Attackers (able to fight)", "Defenders")
    for a, d, ahead in [(14, 2, "attacker"), (2, 12, "defender")]:
        value, color = seen(image, a, d)
        assert value == grid.set_index(["attackers", "defenders"])[column][a, d] and side(color) == ahead


@pytest.mark.parametrize(("column", "label"), [("survival", "Share of the attackers"), ("std", "Standard deviation")])
def test_more_is_darker_and_the_bar_is_named(ax, column, label):
    (image,) = rs.plots.heatmap(rs.grid(14, 12), column, ax=ax).images
    assert sum(image.to_rgba(image.get_clim()[1])) < sum(image.to_rgba(0)) - 1
    assert image.colorbar.ax.get_ylabel().startswith(label)


def test_ticks_say_what_they_mean(ax):
    bar = rs.plots.heatmap(rs.grid(12, 12), ax=ax).images[0].colorbar.ax
    assert [text.get_text() for text in bar.get_yticklabels()] == ["0%", "25%", "50%", "75%", "100%"]
    other = rs.plots.histogram(rs.battle(10, 10), ax=Figure().subplots())
    assert other.xaxis.get_major_formatter()(-5) == "−5" and other.yaxis.get_major_formatter()(0.08) == "8%"


@pytest.mark.parametrize("column", ["win", "loss", "std"])
@pytest.mark.parametrize("rules", ["classic", "draws", "permanent-fortification"])
def test_the_line_of_even_odds_runs_from_edge_to_edge(ax, column, rules):
    rs.plots.heatmap(rs.grid(25, 20, rules=rules), column, ax=ax)
    (line,) = (line for line in ax.lines if line.get_label() == "Even odds")
    points = line.get_xydata()
    assert all(not (0.5 < a < 25.5 and 0.5 < d < 20.5) for a, d in points[[0, -1]])
    for a, d in ((a, d) for a, d in points if a % 1 == 0 and 1 <= a <= 25 and 1 < d < 20):
        assert rs.battle(int(a), int(d), rules=rules).win >= 0.5 > rs.battle(int(a), int(d) + 1, rules=rules).win


def test_a_small_grid_has_its_values_in_its_cells(ax):
    texts = {text.get_position(): text.get_text() for text in rs.plots.heatmap(rs.grid(4, 3), ax=ax).texts}
    ax.figure.draw_without_rendering()
    assert not ax.get_legend().get_window_extent().overlaps(ax.bbox)
    assert len(texts) == 12 and (texts[2, 1], texts[1, 2]) == ("75", "11")
    without = rs.plots.heatmap(rs.grid(4, 3), "q50", values=False, ax=Figure().subplots())
    assert {text.get_text() for text in without.texts} == {"Even odds", "Equal armies"}


def test_a_difference_is_centered_on_zero_and_red_for_the_attacker(ax):
    capital, classic = rs.grid(12, 11, rules="capital"), rs.grid(12, 11)
    (image,) = rs.plots.difference(capital.iloc[::-1], classic, ax=ax).images
    value, color = seen(image, 10, 9)
    assert value == pytest.approx(100 * (rs.battle(10, 9, rules="capital").win - rs.battle(10, 9).win))
    assert side(color) == "defender" and image.norm(0) == 0.5
    for column in ("loss", "q50"):
        (image,) = rs.plots.difference(classic, capital, column, ax=Figure().subplots()).images
        assert side(seen(image, 10, 9)[1]) == "attacker"
    with pytest.raises(ValueError, match="same battles"):
        rs.plots.difference(classic, rs.grid(11, 12), ax=ax)


@pytest.mark.parametrize(
    "stopping", [{"retreat_at": 1}, {"stop": lambda a, d: a < d - 3 or (a, d) in [(5, 4), (1, 1)]}]
)
def test_bars_show_wins_losses_and_retreats_as_such(ax, stopping):
    outcome = rs.battle(6, 5, **stopping)
    rs.plots.histogram(outcome, ax=ax)
    bars = {bars.get_label(): bars for bars in ax.containers}
    for label, chance, color in [
        ("Attacker wins", outcome.win, "attacker"),
        ("Defender holds", outcome.loss, "defender"),
        ("Attacker retreats", outcome.retreat, "neither"),
    ]:
        assert sum(bar.get_height() for bar in bars.get(label, [])) == pytest.approx(chance)
        assert {side(bar.get_facecolor()) for bar in bars.get(label, [])} <= {color}
    assert all(
        bar.get_height() == pytest.approx(outcome.pmf[round(bar.get_center()[0])]) for bar in bars["Attacker wins"][-2:]
    )


@pytest.mark.parametrize("fixed", ["attackers", "defenders"])
def test_a_ribbon_has_its_quantiles_and_enlarges_squeezed_crossings(ax, fixed):
    rs.plots.ribbon(rs.grid(120, 120), ax=ax, **{fixed: 10})
    assert ax.get_xlabel().startswith("Defenders" if fixed == "attackers" else "Attackers")
    outcome = rs.battle(10, 14) if fixed == "attackers" else rs.battle(14, 10)
    (inset,) = ax.child_axes
    for band, ends in zip([*ax.collections, *inset.collections[:2]], [(0.01, 0.99), (0.3, 0.7)] * 2, strict=True):
        assert {y for x, y in band.get_paths()[0].vertices if x == 14} == set(map(outcome.quantile, ends))
    low, high = inset.get_xlim()
    assert low < 3 and 23 < high < 32
    assert not rs.plots.ribbon(rs.grid(25, 25), ax=Figure().subplots(), **{fixed: 10}).child_axes


def test_a_campaign_shows_how_far_it_gets(ax):
    attack = rs.campaign(20, [3, 2, 6], leave=[4, 2], retreat_at=2)
    rs.plots.campaign(attack, ax=ax)
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(attack.taken)
    assert [text.get_text() for text in ax.get_xticklabels()] == ["1\n(3)", "2\n(2)", "3\n(6)"]
    long = rs.plots.campaign(rs.campaign(3, [1] * 40, rules="defender.bonus=9,9"), ax=Figure().subplots())
    assert len(long.patches) == 12


@pytest.mark.parametrize(("size", "samples"), [(25, 0), (300, 0), (8, 40), (700, 1)])
def test_packed_values_are_those_of_the_grid(ax, size, samples):
    grid = rs.simulate_grid(size, size, samples=samples, seed=1) if samples else rs.grid(size, size)
    column = "q50" if samples == 1 else "win"
    text = packed(rs.plots.heatmap(grid, column, ax=ax))
    data = json.loads(zlib.decompress(b64decode(text)))["columns"]
    texts = np.array(data["value"]["texts"])[np.cumsum(data["value"]["steps"])]
    battles = list(product(*(map(int, data[name]["texts"]) for name in ("attackers", "defenders"))))
    values = grid.set_index(["attackers", "defenders"])[column].reindex(battles)
    write = {0: percent, 1: signed}.get(samples, partial(with_interval, samples=samples))
    assert list(texts) == list(map(write, values)) and len(text) < 280_000
    assert len(battles) == size**2 or samples == 1


def test_guides_and_dots_are_where_their_labels_say(ax):
    def lines(ax):
        return {line.get_label(): line.get_xydata() for line in ax.lines}

    rs.plots.heatmap(rs.grid(30, 40), ax=ax)
    assert all(a == d for a, d in lines(ax)["Equal armies"])
    ribbon = lines(rs.plots.ribbon(rs.grid(12, 12), attackers=7, ax=Figure().subplots()))
    assert set(ribbon["Equal armies"][:, 0]) == {7} and set(ribbon["Margin 0"][:, 1]) == {0}
    rolled = rs.simulate(5, 5, samples=40, seed=1)
    dots = lines(rs.plots.histogram(rs.battle(5, 5), simulated=rolled, ax=Figure().subplots()))["Simulated 40×"]
    assert dict(dots) == rolled.pmf.to_dict()


def line_named(ax, label):
    (line,) = (line for line in ax.lines if line.get_label() == label)
    return line.get_xydata()


def crossings_below(points, attackers, defenders):
    """How often a line cuts the column of these attackers below each of these defenders."""
    start, end = points[:-1], points[1:]
    place = attackers + 1e-13
    cuts = (start[:, 0] - place) * (end[:, 0] - place) < 0
    share = (place - start[cuts, 0]) / (end - start)[cuts, 0]
    heights = start[cuts, 1] + share * (end - start)[cuts, 1]
    return np.searchsorted(np.sort(heights), defenders)


def assert_borders_part_wins_from_losses(grid):
    """Between two cells of a column, the border is crossed an odd number of times just if their signs differ."""
    for column in grid.filter(regex="^q"):
        points = border(grid, float(column[1:]) / 100)
        wins = grid.pivot(index="attackers", columns="defenders", values=column) > 0
        assert bool(len(points)) == (wins.any(axis=None) and not wins.all(axis=None))
        for attackers, signs in zip(wins.index, wins.to_numpy()):
            crossed = np.diff(crossings_below(points, attackers, wins.columns)) % 2
            assert list(crossed) == list(np.diff(signs)), (column, attackers)


def test_a_quantile_border_has_every_cell_on_its_right_side(rules):
    assert_borders_part_wins_from_losses(rs.grid(19, 14, rules=rules, quantiles=[0.025, 0.5]))


@pytest.mark.parametrize("size", [(3, 3), (1, 12), (25, 25), (90, 40)])
@pytest.mark.parametrize("samples", [None, 10, 300])
def test_so_it_has_at_any_size_and_in_a_simulation(size, samples):
    options = {"rules": "draws", "quantiles": [0.01, 0.5, 0.7]}  # 1 v 1 is lost exactly half the time
    if samples:
        assert_borders_part_wins_from_losses(rs.simulate_grid(*size, samples=samples, seed=1, **options))
    else:
        assert_borders_part_wins_from_losses(rs.grid(*size, **options))


@pytest.mark.parametrize(("column", "label"), [("q01", "Wins 99%"), ("q30", "Wins 70%")])
def test_a_quantile_border_is_smooth(ax, column, label):
    points = line_named(rs.plots.heatmap(rs.grid(40, 40), column, ax=ax), label)
    attackers, defenders = points[points[:, 0].argsort()].T
    heights = np.interp(range(15, 40), attackers, defenders)
    last_won = int(heights[5])
    assert rs.battle(20, last_won).loss < float(column[1:]) / 100 < rs.battle(20, last_won + 1).loss
    assert np.abs(np.diff(heights, 2)).max() < 0.15


def test_a_quantile_alone_still_gets_a_border(ax):
    rs.plots.heatmap(rs.grid(12, 12)[["attackers", "defenders", "q30"]], "q30", ax=ax)
    assert labels(ax) == ["Equal armies", "Margin 0"]


def test_contours_follow_their_levels(ax):
    grid = rs.grid(25, 25)
    rs.plots.heatmap(grid, "mean", ax=ax)
    rs.plots.contours(grid, "survival", ax, [2, 0.25, 0.75], "{} survive")
    assert labels(ax) == ["Equal armies", "Even odds", "Margin 0", "25% survive", "75% survive"]
    assert ax.get_xlim() == (0.5, 25.5)
    for line, share in zip(ax.lines[3:], [0.25, 0.75], strict=True):
        defenders = int(dict(line.get_xydata())[20])
        assert rs.battle(20, defenders).survival > share > rs.battle(20, defenders + 1).survival


@pytest.mark.parametrize("size", [(25, 25), (12, 40), (60, 40), (300, 300)])
@pytest.mark.parametrize(("column", "levels"), [("win", [0.1, 0.9]), ("survival", [0.5, 0.75]), ("q30", [])])
def test_each_line_is_named_once_where_it_runs(size, column, levels):
    ax = Figure((4.4, 4)).subplots()
    grid = rs.grid(*size)
    rs.plots.heatmap(grid, column, ax=ax)
    rs.plots.contours(grid, column, ax, levels)
    names = [text.get_text() for text in ax.texts]
    assert len(names) == len(set(names)) and not ax.get_legend()
    assert set(names) == set(labels(ax)) or (size == (12, 40) and len(names) >= 2)
    for text in ax.texts:
        line = Path(ax.transLimits.transform(line_named(ax, text.get_text())))
        assert line.intersects_bbox(Bbox([text.get_position()] * 2).padded(0.005), filled=False)
    for one, other in combinations(ax.texts, 2):
        assert np.hypot(*np.subtract(one.get_position(), other.get_position())) > 0.04


def test_even_odds_looks_the_same_on_every_map_and_like_no_other_line():
    grid = rs.grid(25, 25)
    looks = {}
    for column in grid.columns[2:]:
        ax = rs.plots.heatmap(grid, column, ax=Figure().subplots())
        assert "Even odds" in labels(ax)
        for line in ax.lines:
            looks.setdefault((line.get_linewidth(), line.get_linestyle()), set()).add(line.get_label())
    assert sorted(map(len, looks.values()))[:2] == [1, 1] and {"Even odds"} in looks.values()
    assert sum("Even odds" in names for names in looks.values()) == 1


@pytest.mark.parametrize("size", [(12, 40), (40, 12)])
def test_on_a_lopsided_grid_neither_side_is_pale(ax, size):
    (image,) = rs.plots.heatmap(rs.grid(*size), "q50", ax=ax).images
    best, worst = seen(image, size[0], 1)[1], seen(image, 1, size[1])[1]
    assert (side(best), side(worst)) == ("attacker", "defender") and max(sum(best[:3]), sum(worst[:3])) < 1
    assert image.norm(0) == 0.5


def test_all_text_follows_the_font_size():
    def sizes(font_size):
        with matplotlib.style.context([rs.plots.style.theme(), {"font.size": font_size}]):
            axes = Figure(figsize=(font_size * 2, font_size / 2)).subplots(1, 4)
            rs.plots.heatmap(rs.grid(12, 12), ax=axes[0]).set_title("A title")
            rs.plots.difference(rs.grid(3, 3), rs.grid(3, 3, rules="draws"), ax=axes[1])
            rs.plots.ribbon(rs.grid(90, 10), defenders=10, ax=axes[2])
            rs.plots.histogram(rs.battle(3, 3), ax=axes[3])
            return {text.get_fontsize() for text in axes[0].figure.findobj(Text) if text.get_text()}

    assert sorted(sizes(20)) == pytest.approx([2 * size for size in sorted(sizes(10))])


@pytest.mark.parametrize("fixed", [{"attackers": 10}, {"attackers": 40}, {"defenders": 10}, {"defenders": 40}])
def test_an_inset_and_its_ticks_cover_no_part_of_the_ribbon(ax, fixed):
    rs.plots.ribbon(rs.grid(150, 150), ax=ax, **fixed)
    ax.autoscale_view()
    taken = ax.child_axes[0].get_tightbbox()
    for artist in [*ax.collections, *ax.lines]:
        path = artist.get_paths()[0] if artist in ax.collections else artist.get_path()
        assert not artist.get_transform().transform_path(path).intersects_bbox(taken, filled=False)
    assert not ax.get_legend().get_window_extent().overlaps(taken)


@pytest.mark.parametrize("size", [25, 60, 150])
@pytest.mark.parametrize("fixed", [{"attackers": 10}, {"defenders": 3}, {"defenders": 10}, {"defenders": 20}], ids=str)
def test_the_numbers_at_a_ribbons_crossings_stand_apart_and_in_order(size, fixed):
    ax = Figure(figsize=(4.4, 4), layout="constrained").subplots()
    rs.plots.ribbon(rs.grid(size, size), ax=ax, **fixed)
    ax.figure.draw_without_rendering()
    numbers = sorted((ax.child_axes or [ax])[0].texts, key=lambda number: int(number.get_text()))
    boxes = [number.get_window_extent().padded(1.5) for number in numbers]
    assert len(boxes) >= 3
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(one.x0 < other.x0 for one, other in combinations(boxes, 2))


def test_a_ribbon_keeps_limits_that_leave_its_crossings_out(ax):
    ax.set_xlim(20, 25)
    rs.plots.ribbon(rs.grid(25, 25), defenders=10, ax=ax)
    assert ax.get_xlim() == (20, 25)


def test_a_simulated_border_leaves_no_specks_at_the_edges(ax):
    rs.plots.heatmap(rs.simulate_grid(25, 25, seed=1957), "q50", ax=ax)
    attackers, defenders = line_named(ax, "Even odds").T
    assert np.nanmax(np.abs(defenders - 1.17 * attackers)) < 5


def test_a_plain_simulated_grid_has_intervals_and_a_difference_its_unit(ax):
    rolled = rs.simulate_grid(2, 2, samples=50, seed=1)
    assert rs.plots.writer(rolled, "win")(0.5) == "50.0% (95% interval 36.6% to 63.4%)"
    readout = READOUTS[rs.plots.difference(rs.grid(2, 2, rules="draws"), rs.grid(2, 2), ax=ax)]
    assert readout.text.endswith("Chance that the attacker wins: {value}")
    assert readout.formats["value"](readout.table.value[0]) == "+8.3 percentage points"
