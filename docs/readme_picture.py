"""Draws the README's picture."""

from pathlib import Path

import matplotlib.pyplot as plt

import riskstats as rs

plt.style.use(rs.plots.style.theme())
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.7), layout="constrained")
grid = rs.grid(25, 25)
rs.plots.heatmap(grid, "win", ax=left)
rs.plots.contours(grid, "win", left, [0.1, 0.9])
rs.plots.ribbon(grid, defenders=10, ax=right)
left.set_title("Who wins, in classic Risk")
right.set_title("What is left after attacking 10 defenders")
figure.savefig(Path(__file__).with_suffix(".png"), dpi=150)
