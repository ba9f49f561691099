"""Plots in a reader's own colors, style and size."""

import doctest

import matplotlib.pyplot as plt
import matplotlib.style
import numpy as np
import pytest
from manual import PAGES, ROOT
from matplotlib import colormaps
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color, to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text

import riskstats as rs
from riskstats.plots.readouts import READOUTS

CLASSIC, CAPITAL = rs.grid(25, 25), rs.grid(25, 25, rules="capital")
MAPS = {
    "heatmap": lambda **options: rs.plots.heatmap(CLASSIC, **options),
    "margins": lambda **options: rs.plots.heatmap(CLASSIC, "q30", **options),
    "difference": lambda **options: rs.plots.difference(CAPITAL, CLASSIC, **options),
}
SHARED_KEYS = ["1% to 99%", "30% to 70%", "Median", "Margin 0", "Equal armies"]


def axes(size=None):
    return Figure(size, layout="constrained").subplots()


def keys(ax):
    legend = ax.get_legend()
    return [text.get_text() for text in legend.get_texts()], legend.legend_handles


def ticks(image):
    return [text.get_text() for text in image.colorbar.ax.get_yticklabels()]


def brightness(color):
    return np.mean(to_rgb(color))


@pytest.mark.parametrize("draw", MAPS.values(), ids=MAPS)
@pytest.mark.parametrize("cmap", ["gray", colormaps["gray"], ["black", "white"], ("k", "w")])
def test_a_map_takes_colors_from_its_lowest_value_to_its_highest(draw, cmap):
    (image,) = draw(cmap=cmap, ax=axes()).images
    assert [image.to_rgba(end)[:3] for end in image.get_clim()] == [(0, 0, 0), (1, 1, 1)]


@pytest.mark.parametrize("draw", MAPS.values(), ids=MAPS)
def test_a_color_bar_can_be_left_out_and_keeps_its_ticks_in_new_colors(draw):
    assert not draw(colorbar=False, ax=axes()).child_axes
    (image,) = draw(ax=axes()).images
    before = ticks(image)
    image.set_cmap("viridis")
    assert ticks(image) == before and before[-1][0] + before[-1][-1] in ("1%", "+0")


def test_written_values_follow_new_colors():
    ax = rs.plots.heatmap(rs.grid(4, 4), cmap="gray", ax=axes())
    (lost,) = (text for text in ax.texts if text.get_position() == (1, 4))
    assert brightness(lost.get_bbox_patch().get_facecolor()) < 0.1 < 0.9 < brightness(lost.get_color())
    ax.images[0].set_cmap("gray_r")
    assert brightness(lost.get_color()) < 0.2 < 0.9 < brightness(lost.get_bbox_patch().get_facecolor())


def test_wrong_colors_are_named():
    with pytest.raises(ValueError, match="virids"):
        rs.plots.heatmap(CLASSIC, cmap="virids", ax=axes())
    with pytest.raises(ValueError, match="tael"):
        rs.plots.ribbon(CLASSIC, defenders=10, color="tael", ax=axes())
    with pytest.raises(TypeError, match="colorbar"):
        rs.plots.heatmap(CLASSIC, colorbar="no", ax=axes())


@pytest.mark.parametrize(
    ("values", "ends", "written"),
    [
        ([0, 0.004, 0.0125, 0.03], (0, 0.03), ["0", "0.004", "0.013", "0.03"]),
        ([-0.02, 0, 0.01, 0.05], (-0.05, 0.05), ["−0.02", "0", "0.01", "0.05"]),
        ([3, 99.7, 150, 1234], (0, 1234), ["3", "100", "150", "1,234"]),
        ([True, False, False, True], (0, 1), ["1", "0", "0", "1"]),
        ([0, 0, 0, 0], (0, 1), ["0"] * 4),
    ],
)
def test_a_readers_own_column_uses_the_whole_scale(values, ends, written):
    ax = rs.plots.heatmap(rs.grid(2, 2).assign(own=values), "own", ax=axes())
    (image,) = ax.images
    assert image.get_clim() == ends and [text.get_text() for text in ax.texts] == written
    assert brightness(image.to_rgba(0.0)) > 0.9 and len(set(ticks(image))) > 3
    assert brightness(image.to_rgba(float(ends[1]))) < 0.3


@pytest.mark.parametrize("size", [25, 100])
def test_two_ribbons_compare_two_rule_sets(size):
    ax = axes()
    for rules, color in [("classic", "teal"), ("capital", (1, 0.5, 0))]:
        rs.plots.ribbon(rs.grid(size, 10, rules=rules), defenders=10, color=color, label=rules, ax=ax)
    names, samples = keys(ax)
    assert names == [*SHARED_KEYS, "classic", "capital"] == ax.get_legend_handles_labels()[1]
    assert len(set(samples[0].get_facecolor()[:3])) == 1  # gray
    for rules, sample, color in zip(names[-2:], samples[-2:], ["teal", (1, 0.5, 0)]):
        outcome = rs.battle(14, 10, rules=rules)
        assert same_color(sample.get_color(), color)
        (median,) = (line for line in ax.lines if same_color(line.get_color(), color) and len(line.get_xdata()))
        assert dict(median.get_xydata())[14] == outcome.quantile(0.5)
        _, inner = (band for band in ax.collections if same_color(band.get_facecolor()[0, :3], color))
        assert {y for x, y in inner.get_paths()[0].vertices if x == 14} == set(outcome.quantile([0.3, 0.7]))
    assert not ax.child_axes  # an inset would show only the first
    assert all(list(line.get_ydata()) == [0, 1] for line in ax.lines if "Equal" in line.get_label())
    assert READOUTS[ax].text.format(**READOUTS[ax].table.to_dict("records")[0]).startswith("1 v 10, capital\n")


def test_ribbons_without_colors_differ_too():
    ax = axes()
    for grid in (CLASSIC, CAPITAL, CLASSIC):
        rs.plots.ribbon(grid, attackers=10, ax=ax)
    assert keys(ax)[0] == SHARED_KEYS
    assert len({tuple(band.get_facecolor()[0, :3]) for band in ax.collections}) == 3


@pytest.mark.parametrize("size", [(3.5, 3), (5, 4)])
@pytest.mark.parametrize("fixed", ["attackers", "defenders"])
@pytest.mark.parametrize("grids", [{None: CLASSIC}, {"classic": CLASSIC, "capital": CAPITAL}], ids=len)
def test_a_small_ribbons_legend_leaves_the_crossings_free(size, fixed, grids):
    ax = axes(size)
    for label, grid in grids.items():
        rs.plots.ribbon(grid, label=label, ax=ax, **{fixed: 10})
    ax.figure.draw_without_rendering()
    box = ax.get_legend().get_window_extent().transformed(ax.transData.inverted())
    assert not box.y0 < 0 < box.y1
    assert ax.bbox.count_contains(ax.get_legend().get_window_extent().corners()) == 4


def pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3] / 255


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: rs.plots.heatmap(CLASSIC, ax=ax),
        lambda ax: rs.plots.difference(rs.grid(2, 2, rules="draws"), rs.grid(2, 2), ax=ax),
        lambda ax: rs.plots.ribbon(CLASSIC, defenders=10, ax=ax),
        lambda ax: rs.plots.histogram(rs.battle(3, 3), simulated=rs.simulate(3, 3, samples=9, seed=1), ax=ax),
        lambda ax: rs.plots.campaign(rs.campaign(6, [1, 2]), ax=ax),
        lambda ax: rs.plots.plan(rs.best_plan({"Siam": 6}, {"Indonesia": 2}), whole_board=True, ax=ax),
    ],
    ids=["heatmap", "difference", "ribbon", "histogram", "campaign", "plan"],
)
def test_lines_and_words_stand_out_on_a_dark_background(draw):
    with matplotlib.style.context("dark_background"):
        ax = draw(Figure((4, 3)).subplots())
        whole = pixels(ax.figure)
        for line in ax.lines:
            if not line.get_label().startswith("_"):
                line.set_visible(False)
                assert np.abs(pixels(ax.figure) - whole).mean(axis=2).max() > 0.3, line.get_label()
                line.set_visible(True)
    for text in ax.findobj(Text):
        behind = text.get_bbox_patch().get_facecolor() if text.get_bbox_patch() else "black"
        assert not text.get_text() or abs(brightness(text.get_color()) - brightness(behind)) > 0.35, text
        assert ax.images or brightness(behind) == 0


def test_the_manuals_picture_is_what_its_code_draws(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_examples(PAGES[ROOT / "docs/plots.md"])
    exec("".join(example.source for example in examples), {})
    plt.close()
    drawn, tracked = plt.imread("plots.png"), plt.imread(ROOT / "docs/plots.png")
    assert np.abs(drawn - tracked).mean() < 0.005, f"copy {tmp_path / 'plots.png'} to docs/"
