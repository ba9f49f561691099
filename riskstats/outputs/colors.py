"""The colors of the figures and of the live map. They stand apart from matplotlib, which is slow to load."""

ATTACKER = "#c2432b"
DEFENDER = "#2569a8"
INK = "#222222"
GRAY = "#8a8a8a"
PURPLE = "#5e3c99"
GREEN = "#1b8a6b"
GOLD = "#c8930a"
PALE = "#f8f6f2"

RAMPS = {  # evenly spaced, from a map's lowest value to its highest
    "sides": ["#123f6d", DEFENDER, "#9cc3e0", PALE, "#f0ad8e", ATTACKER, "#7d2212"],
    "attacker": [PALE, "#f0ad8e", ATTACKER, "#7d2212"],
    "neither": [PALE, "#b9abd6", PURPLE, "#2d1457"],
    "neutral": [GREEN, PALE, PURPLE],  # for a change that favors neither side
}
