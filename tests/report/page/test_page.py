"""The page as a reader meets it, in Chromium and Firefox."""

import re
import subprocess
from base64 import b64encode
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from browsers import accessibility_faults, chromium_only, part, program, publish, slide, travel
from builds import ROOT, page_of, prose
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

import riskstats as rs
from riskstats.chapter.pictures import Picture
from riskstats.parameters import CHAPTER_GROUPS
from riskstats.report.notebooks import gather

pytest_plugins = ["browsers", "builds"]


@pytest.fixture
def address(built):
    return (built / "report.html").as_uri()


def cell(page, name, a, d, panel=0):
    """A panel of a 25 v 25 map, and the place of a battle in it, found from the plot's frame alone."""
    box = page.locator(f'[id="figure-{name}"] .panel').nth(panel)
    box.evaluate("""(panel) => {
        panel.closest("details")?.setAttribute("open", "");
        panel.scrollIntoView({ block: "center" });
    }""")
    left, top, width, _ = map(float, box.locator("svg").get_attribute("viewBox").split())
    x, y, across, up = map(float, box.get_attribute("data-frame").split())
    scale = box.bounding_box()["width"] / width
    x += across * (a - 0.5) / 25
    y += up * (25.5 - d) / 25
    return box, {"x": (x - left) * scale, "y": (y - top) * scale}


def in_window(panel, position):
    box = panel.bounding_box()
    return box["x"] + position["x"], box["y"] + position["y"]


def says(panel, text):
    panel.locator(".readout", has_text=text).wait_for(timeout=10_000)
    return " ".join(panel.locator(".readout").inner_text().split())


def color(panel, position):
    x, y = in_window(panel, position)
    pixel = panel.page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return Image.open(BytesIO(pixel)).convert("RGB").getpixel((0, 0))


def test_values_by_pointer_and_keys_are_those_of_the_data(visit, address, built):
    page = visit(address, width=1440)
    grid = pd.read_csv(built / "data/grid.csv").set_index(["rules", "attackers", "defenders"])
    panel, place = cell(page, "win_ratio", 17, 12)
    panel.hover(position=place)
    text = says(panel, "17 v 12")
    assert "86.9%" in text and "Classic Risk" in text and "exclude the army that stays behind" in text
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
        assert f": {write.format(grid[column]['draws', 25, 3])} The study’s rules" in says(panel, "25 v 3")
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
def test_a_finger_slides_over_a_map_and_the_readout_hides_none_of_it(visit, address):
    page = visit(address, width=320, height=640, has_touch=True)
    panel, start = cell(page, "win_ratio", 1, 1)
    _, end = cell(page, "win_ratio", 2, 20)
    _, top = cell(page, "win_ratio", 1, 25.4)
    panel.tap(position=start)
    assert "41.7%" in says(panel, "1 v 1")
    scrolled = page.evaluate("scrollY")
    slide(page, in_window(panel, start), in_window(panel, end))
    says(panel, "2 v 20")
    assert page.evaluate("scrollY") == scrolled
    box = panel.locator(".readout").bounding_box()
    assert 0 <= box["x"] <= 320 - box["width"]
    assert 48 <= box["y"] <= in_window(panel, top)[1] - box["height"]
    panel.evaluate("(panel) => panel.scrollIntoView()")  # which leaves no room above
    panel.tap(position=start)
    says(panel, "1 v 1")
    assert panel.locator(".readout").bounding_box()["y"] > in_window(panel, start)[1] + 5
    page.locator("#here").tap()
    assert panel.locator(".readout").inner_text() == ""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colors_and_accessibility(visit, address, scheme):
    page = visit(address, width=1100, scheme=scheme)
    for a, d, attacker_ahead in [(22, 8, True), (6, 18, False)]:
        red, _, blue = color(*cell(page, "win_ratio", a, d))
        assert (red - blue > 50) if attacker_ahead else (blue - red > 50)
    strong, weak = (color(*cell(page, "survival", a, d)) for a, d in [(24, 2), (2, 24)])
    assert sum(strong) < 300 and sum(weak) > 600
    panel, _ = cell(page, "win_ratio", 1, 1)
    assert min(color(panel, {"x": 2, "y": 2})) > 225  # the ground that dark lines were drawn for
    assert (max(color(panel, {"x": -15, "y": 2})) < 40) == (scheme == "dark")
    page.evaluate("""() => {
        for (const fold of document.querySelectorAll(".detail")) fold.open = true;
        document.querySelector(".fold").open = true;
    }""")
    assert not accessibility_faults(page)


@chromium_only
def test_a_readers_pictures_and_tables_keep_their_colors_in_the_dark(visit, tmp_path):
    png = BytesIO()
    Image.new("RGB", (40, 40), (10, 20, 90)).save(png, "png")
    picture = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    styled = pd.DataFrame({"wins": [1, 2]}).style.highlight_max().to_html()
    blocks = [
        {"kind": "image", "address": picture, "alt": "A plot", "width": None},
        f'<img class="as-is" alt="A photo" src="{picture}">',
        f'<div class="scroll output-html">{styled}</div>',
    ]
    page = visit(publish(tmp_path, part("mine", *blocks, group="Added chapters")), scheme="dark")
    assert [color(image, {"x": 20, "y": 20}) for image in page.locator("img").all()] == [(10, 20, 90)] * 2
    highlighted = page.get_by_role("cell", name="2").evaluate("(cell) => getComputedStyle(cell).color")
    assert highlighted == "rgb(34, 34, 34)"
    alignments = page.locator("td, th.col_heading").evaluate_all(
        "(all) => all.map((it) => getComputedStyle(it).textAlign)"
    )
    assert alignments == ["right"] * 3
    assert page.locator(".gallery, .hint:visible, nav > a").count() == 0  # nothing is offered that is not there


def test_everything_fits_a_phone_and_the_reader_knows_the_place(visit, address):
    page = visit(address, width=320, height=640)
    assert page.locator(".gallery a").count() == 11
    assert len(page.inner_text("header").split()) <= 70
    assert page.inner_text("header summary") == "Exact odds for classic Risk, beside an earlier study’s rules."
    assert page.locator("header").get_by_role("link", name="live map").get_attribute("href") == "#live-map"
    finding = page.locator(".chapter strong").first
    assert "57%" in finding.inner_text()
    assert finding.evaluate("(words) => words.getBoundingClientRect().bottom") < 2 * 640  # after the occasion

    assert page.locator("#contents").is_hidden() and page.locator("[popover]").count() == 0
    page.click("#menu summary")
    groups = page.locator("#contents .kicker").all_text_contents()
    assert groups == ["The battle", "At the table", "Appendices"]
    page.locator("#contents").get_by_role("link", name="Who wins", exact=True).click()
    page.locator("#here", has_text="Who wins · Heatmaps").wait_for()
    assert page.locator("#contents").is_hidden() and page.locator("nav").bounding_box()["y"] == 0
    assert page.locator("#contents [aria-current]").text_content() == "Who wins"
    assert page.locator("#heatmaps-who-wins").bounding_box()["y"] >= 48
    page.click("#menu summary")
    page.keyboard.press("Escape")
    assert page.locator("#contents").is_hidden()

    page.evaluate("document.querySelectorAll('main details').forEach((fold) => (fold.open = true))")
    for width, layout in [(320, "block"), (360, "table"), (390, "table")]:
        page.set_viewport_size({"width": width, "height": 700})
        table = page.locator("#table-continent_costs table")
        assert table.evaluate("table => getComputedStyle(table).display") == layout
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        too_wide = """[...document.querySelectorAll('.scroll:has(table), pre.code')]
            .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent.slice(0, 60))"""
        assert page.evaluate(too_wide) == []


def test_a_link_an_address_or_printing_opens_a_fold(visit, tmp_path):
    blocks = [
        '<a href="#mine-größe">to the fold</a> <a href="#inside">into it</a> <div style="height: 2000px"></div>',
        {"kind": "fold", "summary": "A finding", "anchor": "mine-größe"},
        '<p id="inside">The reason</p></details>',
    ]
    page = visit(publish(tmp_path, part("mine", *blocks)) + "#mine-größe")
    reason = page.locator("#inside")
    assert reason.is_visible()
    for link in ("to the fold", "into it", "into it"):  # the first and the last leave the address as it is
        page.get_by_text("A finding").click()
        assert reason.is_hidden()
        page.get_by_text(link).click()
        reason.wait_for()
        assert 48 <= reason.bounding_box()["y"] < 800
    sources = page.get_by_text("An Optimal Dice Rolling Policy")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert sources.is_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert sources.is_hidden() and reason.is_visible()


@pytest.mark.parametrize(("link", "width"), [("main a[href='#inside']", 390), ("nav a[href='#folded']", 1280)])
def test_back_from_a_fold_returns_to_where_the_reader_was(visit, tmp_path, link, width):
    tall = '<div style="height: 1500px"></div>'
    fold = {"kind": "fold", "summary": "A finding", "anchor": "folded"}
    left = '<p id="left"><a href="#inside">Why?</a></p>'
    mine = part("mine", fold, f'<p id="inside">The reason</p>{tall}</details>', tall, left, tall)
    mine["headings"].append({"level": 2, "anchor": "folded", "html": "A finding"})
    page = visit(publish(tmp_path, mine), width=width)
    page.locator("#left").evaluate("(text) => scrollBy(0, text.getBoundingClientRect().top - 300)")
    top = "document.getElementById('left').getBoundingClientRect().top"
    page.evaluate(f"() => {{ onpointerdown = () => (window.topAtClick = {top}); }}")  # Playwright may scroll first
    page.click(link)
    page.locator("#inside").wait_for()
    travel(page, -1)
    page.wait_for_function(f"Math.abs({top} - topAtClick) < 2")
    page.wait_for_function("!history.state.place")  # so that a later return does not undo the reader's scrolling


@chromium_only
@pytest.mark.parametrize("paper", ["Letter", "A4"])
def test_a_plans_map_and_its_orders_share_a_sheet_of_paper(visit, address, paper):
    page = visit(address)
    plans = page.locator("figure[id$=_plan]:has(+ ol)")
    assert plans.count() >= 3
    # Wherever the chapters' text puts a plan, it may come to stand with room for its map alone.
    plans.evaluate_all("""(figures) => {
        const pieces = figures.map((figure, index) => {
            figure.querySelector(".title").textContent = `Map${index}`;
            figure.nextElementSibling.lastElementChild.append(` End${index}`);
            const plan = figure.outerHTML + figure.nextElementSibling.outerHTML;
            return [80, 110, 140].map((mm) => `<div style="break-before: page; height: ${mm}mm"></div>${plan}`);
        });
        document.querySelector("main").innerHTML = `<section class="chapter">${pieces.flat().join("")}</section>`;
    }""")
    text = subprocess.check_output([program("pdftotext"), "-", "-"], input=page.pdf(format=paper)).decode()
    sheets = text.split("\f")
    assert any("Map0" in sheet for sheet in sheets)
    assert [re.findall(r"Map(\d)", sheet) for sheet in sheets] == [re.findall(r"End(\d)", sheet) for sheet in sheets]


# The first Safari, Chrome and Firefox with each of the newest features that the page needs, from MDN's tables.
NEWEST_FEATURES = {
    ":has(": (15.4, 105, 121),
    "DecompressionStream": (16.4, 80, 113),
    "dvh": (15.4, 108, 101),
    "roundingMode": (15.4, 106, 116),
    ".output-html {": (16.5, 112, 117),  # an output's style sheet is nested in this
}


def test_the_oldest_browsers_that_are_named_have_what_the_page_needs(built):
    needed = [versions for feature, versions in NEWEST_FEATURES.items() if feature in page_of(built)]
    safari, chrome, firefox = map(max, zip(*needed))
    for text in (prose(built), (ROOT / "docs/page.md").read_text("utf-8")):
        assert re.search(rf"Safari {safari}, Chrome {chrome}(,| or) Firefox {firefox}", text)


@pytest.mark.parametrize("chapter", [*CHAPTER_GROUPS, "mine"])
def test_the_header_describes_only_what_a_chapter_heeds(tmp_path, chapter):
    given = {"rules": "capital", "compare": "zombies", "method": "simulated", "size": 37}
    heeded = {name for notebook in gather(None, (chapter,)) for name in notebook.declared(given)}
    publish(tmp_path, part(chapter, group=CHAPTER_GROUPS.get(chapter, "Added chapters")), **given)
    header = prose(tmp_path).partition("what to do about it.")[2].partition("Sources and parameters")[0]
    assert ("capital" in header) == ("rules" in heeded)
    assert ("zombies" in header) == ("second panel" in header) == ("compare" in heeded)
    assert ("Simulated" in header) == ("method" in heeded)
    assert ("37" in header) == bool(re.search(r"\bmaps\b", header)) == (chapter == "04_heatmaps")
    assert ("Attackers exclude" in header) == (chapter != "mine")
    assert "live map" not in header and "These figures" not in header
    assert "To run the code" not in prose(tmp_path)  # this page has none


def test_a_calculator_in_a_readers_own_chapter_has_its_anchor(tmp_path):
    publish(tmp_path, part("mine", {"kind": "calculator"}, {"kind": "live-map"}, group="Added chapters"))
    page = page_of(tmp_path)
    links = set(re.findall(r'<a href="#([^"]+)"', page))
    assert {"live-map", "overview-your-own-battle"} <= links <= set(re.findall(r' id="([^"]+)"', page))


@chromium_only
def test_tables_pictures_and_code_can_be_taken_away(visit, address, built):
    page = visit(address, width=1440, permissions=["clipboard-read", "clipboard-write"])
    links = page.eval_on_selector_all(
        ".files a", "(links) => Promise.all(links.map(async (a) => [a.download, await (await fetch(a.href)).text()]))"
    )
    assert {name for name, _ in links} == {path.name for path in built.glob("data/*.csv")}
    assert not [name for name, text in links if text != (built / "data" / name).read_text(encoding="utf-8")]
    saved = {}
    for name in ("grid.csv", "spread.png"):
        with page.expect_download() as download:
            page.locator("#figure-spread").get_by_text(name).click()
        assert download.value.suggested_filename == name
        saved[name] = download.value.path().read_bytes()
    assert saved["grid.csv"] == (built / "data/grid.csv").read_bytes()
    image = Image.open(BytesIO(saved["spread.png"]))
    assert (image.format, image.width) == ("PNG", 1320)
    assert np.std(np.asarray(image.convert("L"))) > 30

    fold = page.locator(".chapter > .fold:has(.output)").first
    fold.locator("summary").click()
    fold.get_by_role("button", name="Copy").click()
    fold.get_by_role("button", name="Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == fold.locator(".code").text_content().rstrip() + "\n\n"
    assert "import riskstats as rs" in copied and fold.locator(".output").is_visible()
    fold.get_by_role("link", name="How to run it").click()
    assert page.inner_text(":target + pre") == "pip install ."


@chromium_only
def test_without_scripts_and_in_print(visit, address):
    page = visit(address, width=360, java_script_enabled=False)
    assert page.locator("#calculator").is_hidden() and page.locator("#live-map").is_hidden()
    assert "live map" not in page.inner_text("header")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("[...document.querySelectorAll('.panel > svg')].every((plot) => plot.ariaLabel)")
    page.click("#menu summary")
    assert page.locator("#contents").is_visible()
    page.click("#menu summary")
    first, second = (panel.bounding_box() for panel in page.locator("#figure-win_ratio .panel").all())
    assert second["y"] >= first["y"] + first["height"] > first["y"] + 250
    red, _, blue = color(*cell(page, "win_ratio", 22, 8))
    assert red - blue > 50

    page.emulate_media(media="print")
    assert page.locator(".sheet tbody tr:visible").count() == 50
    left_out = """[...document.querySelectorAll("main :is(p, figure, li, dd)")]
        .filter((each) => !each.closest("#calculator, #live-map, .download, noscript") && !each.checkVisibility())
        .map((each) => each.textContent.slice(0, 60))"""
    assert page.evaluate(left_out) == []
    listing = page.inner_text(".listing")
    last_lines = [code.strip().splitlines()[-1] for code in page.locator(".fold pre.code").all_text_contents()]
    assert len(last_lines) > 50 and all(line in listing for line in last_lines)


def two_maps(size=12, second="win", **options):
    figure = Figure((8.8, 4.2), layout="constrained")
    for ax, column in zip(figure.subplots(1, 2, **options), ["win", second]):
        rs.plots.heatmap(rs.grid(size, size), column, ax=ax)
    return figure


def test_a_row_of_panels_is_cut_apart_and_drawn_the_same_twice():
    figure = two_maps(size=3, sharey=True)
    first, second = (Picture(figure, "Title").for_page() for _ in range(2))
    assert first == second
    left, right = (panel["cut"] for panel in first["panels"])
    assert (left[0], right[0], right[0] + right[2]) == pytest.approx((0, left[2], 1320), abs=1)
    assert [key["label"] for key in first["legend"]] == ["Equal armies", "Even odds"]
    assert figure.axes[1].get_yticklabels()  # a phone shows it alone


@pytest.mark.parametrize(("second", "bars"), [("win", [0, 1]), ("loss", [1, 1])])
def test_panels_share_a_color_bar_if_their_colors_mean_the_same(second, bars):
    figure = two_maps(second=second)
    left, right = (panel["frame"] for panel in Picture(figure, "Title").for_page()["panels"])
    assert [len(ax.child_axes) for ax in figure.axes] == bars
    assert left[1:] == right[1:]  # as large, and level


@pytest.mark.parametrize(("kind", "dpi"), [("svg", 150), ("pdf", 150), ("png", 50)])
def test_another_format_takes_one_more_drawing(kind, dpi):
    figure = Figure((2, 2), layout="constrained")
    figure.subplots()
    picture = Picture(figure, "Title")
    drawings = []
    figure.canvas.mpl_connect("draw_event", drawings.append)
    assert picture.file(kind, dpi)
    assert len(drawings) == 1


def test_a_larger_font_gives_a_larger_legend_that_still_fits():
    with rc_context({"font.size": 20}):
        figure = Figure((4.8, 4.2))
        ax = figure.subplots()
        for label in ("the first line", "the second line", "the third line"):
            ax.plot([0, 1], label=label)
        ax.legend()
        Picture(figure, "Title")
    (legend,) = figure.legends
    assert legend.get_texts()[0].get_fontsize() == 20
    assert legend.get_window_extent().width < figure.bbox.width


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_any_other_figure_is_one_whole_panel(layout):
    figure = Figure((4, 3), layout=layout)
    figure.subplots(2, 1)[0].twinx().plot([0, 1])
    (panel,) = Picture(figure, "Title").for_page()["panels"]
    left, top, width, height = panel["cut"]
    assert (left, width, top + height) == (0, 600, pytest.approx(450, abs=1))
    assert 20 < top <= panel["frame"][1]
