"""The calculator in a small page of its own, for its tests."""

from riskstats.parameters import read
from riskstats.report import calculator

ANCHOR = "overview-your-own-battle"
PARAMETERS = read({"compare": "defender.bonus=9,9"})
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Calculator</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --sans: system-ui, sans-serif; --mono: monospace; --paper: #fff; --ink: #222;
  --muted: #625e58; --rule: #dcd8d0; --tint: #f7f5f0; --attacker: #b53a23; --defender: #2569a8; }
@media (prefers-color-scheme: dark) { :root { --paper: #16181c; --ink: #e8e6e1; --muted: #aaa69e; --rule: #3a3d44;
  --tint: #20232a; --attacker: #ff9478; --defender: #82b8ee; } }
html { scroll-padding-top: 3.5rem; }
body { max-width: 44rem; margin: auto; padding: 0 1rem; background: var(--paper); color: var(--ink); }
</style>
SHARED
<main><h1>Report</h1><h2 style="margin-bottom: 200vh">Overview</h2><h3 id="ANCHOR">Your own battle</h3>CALCULATOR
<a href="#variants-balanced-blitz">Elsewhere</a>
<h2 id="variants-balanced-blitz" style="margin: 100vh 0">Balanced Blitz</h2></main></html>"""


def page_with(form):
    page = PAGE.replace("ANCHOR", ANCHOR)
    page = page.replace("CALCULATOR", form)
    return page.replace("SHARED", calculator.render_shared(PARAMETERS))


def calculator_form():
    return calculator.render(PARAMETERS, anchors={ANCHOR, "variants-balanced-blitz"})


def saved(html, folder):
    """The address of a file with this HTML."""
    path = folder / "report.html"
    path.write_text(html, "utf-8")
    return path.as_uri()
