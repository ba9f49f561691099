import numpy as np
import pytest
from matplotlib.figure import Figure

import riskstats as rs
from riskstats.plots.maps import frontier, slope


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
