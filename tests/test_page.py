"""The page as a reader meets it, in Chromium and Firefox."""

import re
from html import unescape
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from browsers import accessibility_faults, chromium_only
from PIL import Image

from riskstats.chapter import Chapter

pytest_plugins = ["browsers", "builds"]


@pytest.fixture
def address(built):
    return (built / "report.html").as_uri()


def cell(page, name, a, d, panel=0):
    """A panel of a 25 v 25 map, and the place of a battle in it, found from the plot's frame alone."""
    box = page.locator(f'[id="figure-{name}"] .panel').nth(panel)
    box.evaluate("(panel) => panel.scrollIntoView({block: 'center'})")
    left, top, width, _ = map(float, box.locator("svg").get_attribute("viewBox").split())
    x, y, across, up = map(float, box.get_attribute("data-frame").split())
    scale = box.bounding_box()["width"] / width
    return box, {"x": (x - left + across * (a - 0.5) / 25) * scale, "y": (y - top + up * (25.5 - d) / 25) * scale}


def says(panel, text):
    panel.locator(".readout", has_text=text).wait_for(timeout=10_000)
    return " ".join(panel.locator(".readout").inner_text().split())


def color(panel, position):
    return Image.open(BytesIO(panel.screenshot())).convert("RGB").getpixel((position["x"], position["y"]))


def test_values_by_pointer_and_keys_are_those_of_the_data(visit, address, built):
    page = visit(address, width=1440)
    grid = pd.read_csv(built / "data/grid.csv").set_index(["rules", "attackers", "defenders"])
    panel, place = cell(page, "win_ratio", 17, 12)
    panel.hover(position=place)
    text = says(panel, "17 v 12")
    assert "86.9%" in text and "classic rules" in text and "exclude the army that stays behind" in text
    panel.focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowLeft"):
        page.keyboard.press(key)
    assert f"wins: {grid.win['classic', 16, 14]:.1%}" in says(panel, "16 v 14")
    for name, column, write in [
        ("survival", "survival", "{:.1%}"),
        ("spread", "std", "{:.1f}"),
        ("quantile_30", "q30", "{:+}"),
    ]:
        panel, place = cell(page, name, 25, 3, panel=1)
        panel.hover(position=place)
        assert f": {write.format(grid[column]['draws', 25, 3])} draws rules" in says(panel, "25 v 3")
    for name, start, expected in [
        ("ribbon_fixed_defenders", "15 v 10", f"70% quantile of the margin: +{grid.q70['classic', 15, 10]} "),
        ("outcome_histogram", "Margin +2", "Chance: 5.9% Simulated 300×"),
    ]:
        panel = page.locator(f"#figure-{name} .panel").first
        panel.press("ArrowRight")
        panel.press("ArrowRight")
        assert expected in says(panel, start)
    page.keyboard.press("Escape")
    assert panel.locator(".readout").inner_text() == ""


@chromium_only
def test_a_tap_on_a_phone(visit, address):
    page = visit(address, width=320, has_touch=True)
    panel, place = cell(page, "win_ratio", 1, 1)
    panel.tap(position=place)
    assert "41.7%" in says(panel, "1 v 1")
    box = panel.locator(".readout").bounding_box()
    assert 0 <= box["x"] <= 320 - box["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colors_and_accessibility(visit, address, scheme):
    page = visit(address, width=1100, scheme=scheme)
    for a, d, attacker_ahead in [(22, 8, True), (6, 18, False)]:
        red, _, blue = color(*cell(page, "win_ratio", a, d))
        assert (red - blue > 50) if attacker_ahead else (blue - red > 50)
    panel, _ = cell(page, "win_ratio", 1, 1)
    paper = color(panel, {"x": 2, "y": 2})
    assert max(paper) < 40 if scheme == "dark" else min(paper) > 250
    page.evaluate("document.querySelectorAll('.detail, #figure-win_ratio + .fold').forEach((d) => (d.open = true))")
    assert not accessibility_faults(page)


def test_everything_fits_a_phone_and_the_reader_knows_the_place(visit, address):
    page = visit(address, width=320)
    assert page.locator(".gallery a").count() == 11 and page.locator(".gallery").bounding_box()["y"] < 300
    page.get_by_role("button", name="Contents").click()
    page.locator("#contents").get_by_role("link", name="When to stop").click()
    page.locator("#here", has_text="When to stop").wait_for()
    assert page.locator("#contents").is_hidden() and page.locator(".bar").bounding_box()["y"] == 0
    assert page.locator("#contents [aria-current]").text_content() == "When to stop"
    assert page.locator("#strategy-when-to-stop").bounding_box()["y"] >= 48
    page.evaluate("document.querySelectorAll('.chapter > details, .detail details').forEach((d) => (d.open = true))")
    for width in (320, 390):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        too_wide = """[...document.querySelectorAll('.scroll:has(table), pre.code')]
            .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent.slice(0, 60))"""
        assert page.evaluate(too_wide) == []


def test_every_table_travels_with_the_page(visit, address, built):
    page = visit(address, width=1440)
    links = page.eval_on_selector_all(
        ".files a", "(links) => Promise.all(links.map(async (a) => [a.download, await (await fetch(a.href)).text()]))"
    )
    assert {name for name, _ in links} == {path.name for path in built.glob("data/*.csv")}
    assert not [name for name, text in links if text != (built / "data" / name).read_text(encoding="utf-8")]


@chromium_only
def test_downloads_and_copying(visit, address, built):
    page = visit(address, width=1440, permissions=["clipboard-read", "clipboard-write"])
    saved = {}
    for name in ("grid.csv", "spread.png"):
        with page.expect_download() as download:
            page.locator("#figure-spread").get_by_text(name).click()
        assert download.value.suggested_filename == name
        saved[name] = download.value.path().read_bytes()
    assert saved["grid.csv"] == (built / "data/grid.csv").read_bytes()
    image = Image.open(BytesIO(saved["spread.png"]))
    assert (image.format, image.width) == ("PNG", 1320) and np.std(np.asarray(image.convert("L"))) > 30
    page.get_by_role("button", name="Copy", exact=True).first.click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").strip() == "import riskstats as rs\n\nrs.round_odds(3, 2)"


@chromium_only
def test_without_scripts_and_in_print(visit, address):
    page = visit(address, width=360, java_script_enabled=False)
    assert page.locator("#calculator").is_hidden() and "56.8%" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("[...document.querySelectorAll('.panel > svg')].every((plot) => plot.ariaLabel)")
    first, second = (page.locator("#figure-win_ratio .panel").nth(i).bounding_box() for i in (0, 1))
    assert second["y"] >= first["y"] + first["height"] > first["y"] + 250
    red, _, blue = color(*cell(page, "win_ratio", 22, 8))
    assert red - blue > 50
    page.emulate_media(media="print")
    assert page.locator(".sheet tbody tr:visible").count() == 50
    printed = page.inner_text("main")
    assert all(part in printed for part in ("rs.round_odds(3, 2)", "def rule_of_thumb", "Fix the defender’s hand"))


def test_all_code_runs_as_shown(built, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Chapter, "figure", lambda *_, **__: None)  # the build has drawn them
    page = (built / "report.html").read_text(encoding="utf-8")
    shown = [code for code in re.findall(r'(?s)<pre class="code">(.*?)</pre>', page) if "<span" in code]
    assert len(shown) > 50
    for code in shown:
        exec(unescape(re.sub(r"<[^>]*>", "", code)), {})
