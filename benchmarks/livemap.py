"""How soon the live map shows a change, in Chromium.

Each change is the dearest kind: new rules on a quantile's map, so that the whole grid is solved again.
It is timed from the field's event to the frame that shows the map. The time is the median, since a reader feels each.
"""

import shutil
import statistics
import sys
import timeit
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import riskstats as rs
from riskstats.outputs.words import signed
from riskstats.parameters import read
from riskstats.report import page
from riskstats.report.page.blocks import Part

from .timing import row

TARGETS = {100: 0.05, 500: 1.0}  # seconds, by size
CHANGE_RULES = """async (rules) => {
    const map = document.getElementById("live-map");
    const field = map.querySelector(".rule-picker input");
    const start = performance.now();
    field.value = rules;
    field.dispatchEvent(new Event("input"));
    do await new Promise(requestAnimationFrame);
    while (map.getAttribute("aria-busy") === "true");
    await new Promise((painted) => setTimeout(painted));
    return (performance.now() - start) / 1000;
}"""


def run(folder: Path) -> None:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        print("| `live map` | | | | skipped: no Chromium | | |")
        return
    path = folder / "live-map.html"
    path.write_text(_page_with_only_the_map(folder), encoding="utf-8")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()
        for size, target in TARGETS.items():
            tab.goto(f"{path.as_uri()}?map=q30&size={size}&attackers={size}&defenders={size}")
            _time(tab, size, target)


def _page_with_only_the_map(folder: Path) -> str:
    heading = {"level": 1, "anchor": "live-map", "html": "Live map"}
    blocks = [{"kind": "live-map"}]
    part = Part(name="map", group="", blocks=blocks, headings=[heading], code="", warnings=[])
    return page.render([part], read({}), {}, folder)


def _time(tab: Page, size: int, target: float) -> None:
    tab.locator("#live-value:not(:empty)").wait_for()
    redraw = statistics.median(tab.evaluate(CHANGE_RULES, rules) for rules in ["capital", "classic"] * 5)
    grid = rs.grid(size, size)
    solving = min(timeit.repeat(lambda: rs.grid(size, size), number=1, repeat=3))
    if tab.inner_text("#live-value") != signed(grid.q30.iloc[-1]):
        sys.exit("the live map and rs.grid disagree")
    beside = f"`grid({size}, {size})`, undrawn"
    row(f"live map, size {size}", beside, [redraw, solving], "redrawn", f"{target * 1000:,.0f} ms", redraw <= target)
