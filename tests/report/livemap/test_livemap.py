"""The live map against `rs.grid` and the static maps, and as a reader uses it, in Chromium and Firefox."""

import random
import re
import shlex
from base64 import b64decode
from contextlib import suppress
from io import BytesIO, StringIO
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from browsers import accessibility_faults, chromium_only, layout_faults, part, publish, slide, travel
from matplotlib.figure import Figure
from PIL import Image

import riskstats as rs
from riskstats.outputs.words import signed
from riskstats.parameters import read
from riskstats.plots.scales import quantile_of, scale_of

pytest_plugins = ["browsers"]

QUANTILES = [0.01, 0.3, 0.5, 0.7, 0.99]
TALL = '<div style="height: 3000px"></div>'
# Functions for the page. `show` changes the state as the controls do, and `saved` catches the file that is offered.
HELPERS = """() => {
    const idle = async () => {
        while (document.querySelector("[aria-busy=true]")) await new Promise((later) => setTimeout(later, 5));
    };
    window.show = async (map, size, rules) => {
        Risk.State.setBattle({ rules });
        Risk.State.setView({ map, size: String(size) });
        await idle();
        const canvas = document.querySelector("#live-frame canvas");
        return canvas.toDataURL().split(",")[1];
    };
    window.saved = async () => {
        let file;
        URL.createObjectURL = (blob) => (file = blob) && "#";
        HTMLAnchorElement.prototype.click = () => {};
        document.getElementById("live-save").click();
        await idle();
        return file.text();
    };
}"""
EVERY_MAP = """async ([columns, size, rules]) => {
    const pictures = [];
    for (const column of columns) pictures.push(await show(column, size, rules));
    return [...pictures, await saved()];
}"""


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """A page with the map and no calculator, as `--chapters heatmaps` gives."""
    return publish(tmp_path_factory.mktemp("alone"), part("heatmaps", TALL, {"kind": "live-map"}, TALL))


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    overview = part("overview-your-own-battle", {"kind": "calculator"}, TALL)
    return publish(tmp_path_factory.mktemp("both"), overview, part("heatmaps", {"kind": "live-map"}, TALL))


def opened(visit, address, **options):
    page = visit(address, **{"width": 1200, "height": 900} | options)
    page.locator("#live-value:not(:empty)").wait_for()
    page.evaluate(HELPERS)
    return page


def reads(page, battle):
    """The value beside the map, once that names this battle."""
    page.locator(".answer:has(#live-value:not(:empty))").get_by_text(battle, exact=True).wait_for()
    return page.inner_text("#live-value")


def headline(page):
    """All that is said of the battle, once the map is in sight and solved."""
    page.locator("#live-map .reading").scroll_into_view_if_needed()
    page.locator("#live-map[aria-busy=false] #live-battle:not(:empty)").wait_for()
    return page.inner_text("#live-map .answer")


def query(page):
    return {key: value for key, (value,) in parse_qs(urlsplit(page.evaluate("location.href")).query).items()}


def parameters_of_the_command(page):
    command = shlex.split(page.inner_text("#live-command"))
    assert command[:2] == ["make", "report"]
    return read({name.lower(): value for name, value in (word.split("=", 1) for word in command[2:])})


def ticks(page, plot, side):
    """A function from values to the window's pixels, fitted to where an axis prints its numbers."""
    labels = page.eval_on_selector_all(
        f"{plot} .{side} text:not(.title)", "(all) => all.map((t) => [t.textContent, t.getBoundingClientRect()])"
    )
    start, length = ("x", "width") if side == "bottom" else ("y", "height")
    values = [float(text.replace("−", "-")) for text, _ in labels]
    pixels = [box[start] + box[length] / 2 for _, box in labels]
    return np.polynomial.Polynomial.fit(values, pixels, 1)


def place(page, attackers, defenders):
    return ticks(page, "#live-frame", "bottom")(attackers), ticks(page, "#live-frame", "left")(defenders)


def points(page, plot, kind):
    """The points of a line or a band, in the window's pixels."""
    path = page.get_attribute(f"{plot} .{kind}", "d")
    box = page.locator(plot).bounding_box()
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path), float) + np.array([box["x"], box["y"]])


def colors(grid, column):
    """The static map's color for each battle, as [defenders - 1, attackers - 1, channel]."""
    values = grid.pivot(index="defenders", columns="attackers", values=column).to_numpy()
    scale = scale_of(column, max(np.abs(values).max(), 1))
    return 255 * scale.colors((values - scale.low) / (scale.high - scale.low))[..., :3]


def generated_rules(chance):
    def side():
        faces = [chance.randint(2, 8) for _ in range(chance.randint(1, 4))]
        bonus = [chance.randint(-1, 2) for _ in range(chance.randint(0, len(faces)))]
        return rs.Side(
            len(faces), faces=faces, bonus=bonus, clamp=chance.random() < 0.5, reroll_ones=chance.randint(0, 1)
        )

    while True:
        ties = chance.choice(["defender", "attacker", "draw"])
        with suppress(ValueError):  # a battle that could never end
            return str(rs.Rules(side(), side(), ties, chance.random() < 0.3, chance.choice([None, 1, 2])))


def test_every_statistic_is_that_of_the_grid(visit, alone):
    chance = random.Random(19)
    cases = [("classic", 9), ("classic", 70), ("classic", 1), ("draws", 12), ("defender.bonus=9,9", 5)]
    cases += [(generated_rules(chance), chance.randint(2, 30)) for _ in range(10)]
    page = opened(visit, f"{alone}?map=win")
    for rules, size in cases:
        q = chance.choice([0.000001, 0.025, 0.05, 0.25, 0.5, 0.75, 0.9, 0.999])
        grid = rs.grid(size, size, rules=rules, quantiles=sorted({*QUANTILES, q}))
        (quantile,) = (name for name in grid if quantile_of(name) == pytest.approx(q))
        columns = ["win", "survival", "mean", "std", quantile]
        *pictures, csv = page.evaluate(EVERY_MAP, [columns, size, rules])
        for column, png in zip(columns, pictures, strict=True):
            painted = np.asarray(Image.open(BytesIO(b64decode(png))).convert("RGB"))[::-1]
            assert np.abs(painted - colors(grid, column)).max() < 4, (rules, size, column)  # one of 256 steps
        saved = pd.read_csv(StringIO(csv))
        pd.testing.assert_frame_equal(saved, grid, check_dtype=False, rtol=1e-10, atol=1e-12, obj=rules)


def test_the_largest_map_is_solved_in_slices_and_only_when_seen(visit, alone):
    page = visit(f"{alone}?map=q05&size=500&attackers=470&defenders=390&rules=capital#top")
    page.evaluate("new Promise((later) => requestAnimationFrame(() => setTimeout(later, 50)))")
    assert page.get_attribute("#live-map", "aria-busy") is None
    pauses = page.evaluate("""() => new Promise((done) => {
        const map = document.getElementById("live-map");
        const pauses = [];
        new MutationObserver(() => {
            if (map.getAttribute("aria-busy") === "true") pauses.push(true);
            else done(pauses.length);
        }).observe(map, { attributeFilter: ["aria-busy"] });
        map.scrollIntoView();
    })""")
    assert pauses > 0
    assert reads(page, "470 v 390") == signed(rs.battle(470, 390, rules="capital").quantile(0.05))


def test_a_drag_that_never_pauses_shows_maps_on_its_way(visit, alone):
    page = opened(visit, f"{alone}?map=q01&size=500")
    shown = page.evaluate("""async () => {
        const slider = document.getElementById("live-quantile");
        const labels = new Set();
        while (slider.value < 99 && labels.size < 3) {
            slider.stepUp();
            slider.dispatchEvent(new Event("input"));
            await new Promise((later) => setTimeout(later));
            labels.add(document.getElementById("live-label").textContent);
        }
        return labels.size;
    }""")
    assert shown == 3
    page.locator("#live-label").get_by_text(f"{page.input_value('#live-quantile')}% quantile").wait_for()


def test_a_cell_is_painted_under_its_ticks(visit, alone, browser_name):
    scheme = "dark" if browser_name == "chromium" else "light"  # a second scheme would start a second Firefox
    page = opened(visit, f"{alone}?map=mean&size=20&attackers=1&defenders=1", width=320, scheme=scheme)
    expected = colors(rs.grid(20, 20), "mean") * (0.92 if scheme == "dark" else 1)
    screen = Image.open(BytesIO(page.screenshot())).convert("RGB")
    for attackers, defenders in [(19, 3), (3, 19), (13, 7), (6, 13), (20, 15)]:
        seen = screen.getpixel(place(page, attackers, defenders))
        assert seen == pytest.approx(expected[defenders - 1, attackers - 1], abs=4)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert not accessibility_faults(page, "#live-map")


@chromium_only
def test_words_and_lines_are_those_of_the_static_maps(visit, alone):
    page = opened(visit, f"{alone}?map=win&attackers=7&defenders=4")
    grid = rs.grid(10, 10, rules="capital")
    for column in ("win", "survival", "mean", "std", "q01", "q50"):
        page.evaluate("(column) => show(column, 10, 'capital')", column)
        ax = rs.plots.heatmap(grid, column, ax=Figure().subplots())
        assert page.locator("#live-frame .title").all_text_contents() == [ax.get_xlabel(), ax.get_ylabel()]
        assert page.inner_text("#live-label") == scale_of(column).label
        keys = [key.strip() for key in page.locator("#live-map .map .legend li:not(.absent)").all_inner_texts()]
        assert keys == ax.get_legend_handles_labels()[1]
        assert page.locator("#live-frame .value").all_text_contents() == [text.get_text() for text in ax.texts]
        (value,) = grid.query("attackers == 7 and defenders == 4")[column]
        assert reads(page, "7 v 4") == rs.plots.writer(grid, column)(value)
        for line, kind in zip(ax.lines[1:], ("border", "contour")):
            static = np.column_stack(place(page, *line.get_data()))
            distances = np.linalg.norm(static[:, None] - points(page, "#live-frame", kind), axis=2)
            assert max(np.nanmin(distances, axis=0).max(), distances.min(axis=1).max()) < 2, (column, kind)


@chromium_only
def test_the_ribbons_are_the_row_and_the_column(visit, alone):
    page = opened(visit, f"{alone}?map=q10&size=30&attackers=17&defenders=8")
    grid = rs.grid(30, 30, quantiles=[*QUANTILES, 0.1])
    for plot, rows in [("#live-row", grid[grid.defenders == 8]), ("#live-column", grid[grid.attackers == 17])]:
        across = ticks(page, plot, "bottom")(np.arange(1, 31))
        up = ticks(page, plot, "left")
        lines = {"q50": points(page, plot, "median"), "q10": points(page, plot, "mapped")}
        for kind, lower, upper in [("outer", "q01", "q99"), ("inner", "q30", "q70")]:
            lines[lower], backward = np.split(points(page, plot, kind), 2)
            lines[upper] = backward[::-1]
        equal = ticks(page, plot, "bottom")(8 if plot == "#live-row" else 17)
        assert points(page, plot, "equal")[:, 0] == pytest.approx([equal, equal], abs=1)
        for column, line in lines.items():
            assert line[1:-1] == pytest.approx(np.column_stack([across, up(rows[column].to_numpy())]), abs=1)
    diagonal = np.array([place(page, armies, armies) for armies in (0, 31)])
    assert points(page, "#live-frame", "equal") == pytest.approx(diagonal, abs=1.5)
    text = " ".join(page.inner_text("#live-map .ribbons").split())
    lowest, low, median, high, highest = (signed(rs.battle(17, 8).quantile(q)) for q in QUANTILES)
    assert f"1% to 99% {lowest} to {highest} 30% to 70% {low} to {high} Median {median}" in text
    assert "Its row, against 8 defenders" in text and "Its column, with 17 attackers" in text


def test_a_reader_chooses_a_view_and_the_address_keeps_it(visit, both):
    page = opened(visit, f"{both}?attackers=11&defenders=10,3&on-board=1#live-map")
    assert reads(page, "10 v 10") == "56.8%"
    page.mouse.move(*place(page, 20, 5))
    reads(page, "20 v 5")
    page.mouse.move(0, 0)
    reads(page, "10 v 10")
    page.mouse.click(*place(page, 17, 12))
    page.mouse.move(0, 0)
    assert reads(page, "17 v 12") == "86.9%"
    for key in ("ArrowUp", "ArrowUp", "Shift+ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    reads(page, "24 v 14")

    page.fill("#live-size", "40")
    page.press("#live-sizes", "ArrowRight")
    page.select_option("#live-picker select", "capital")
    page.press("#live-quantile", "ArrowLeft")
    battle = rs.battle(24, 14, rules="capital")
    given = parameters_of_the_command(page)
    assert (given.size, str(given.rules), 0.29 in given.quantiles) == (42, "capital", True)

    shared = opened(visit, page.evaluate("location.href"))
    assert (query(shared)["map"], query(shared)["size"]) == ("q29", "42")
    assert [query(shared)[key] for key in ("attackers", "defenders", "rules")] == ["11", "10,3", "classic"]
    assert reads(shared, "24 v 14") == signed(battle.quantile(0.29))
    assert 0 <= shared.locator("#live-map").bounding_box()["y"] < 100
    assert shared.get_by_role("radio", name="Quantile").is_checked()
    shared.get_by_role("radio", name="Survival").check()
    shared.locator("#live-value", has_text=f"{battle.survival:.1%}").wait_for()
    shared.get_by_role("button", name="Open in the calculator").click()
    shared.locator("#calc-win", has_text=f"{battle.win:.1%}").wait_for()
    assert 0 <= shared.locator("#calculator").bounding_box()["y"] < 300
    sent = {"map": "survival", "size": "42", "attackers": "25", "defenders": "14", "rules": "capital", "on-board": "1"}
    assert query(shared) == sent


@chromium_only
def test_a_wrong_view_is_named_and_can_be_mended(visit, alone):
    page = visit(f"{alone}?map=<b>luck&size=501&attackers=900&rules=capitol", height=1200)
    text = page.inner_text("#live-map")
    assert "no map “<b>luck”" in text and "from 1 to 500" in text and "capital?" in text
    assert page.locator("#live-save").is_hidden() and page.locator("#live-send").count() == 0
    page.get_by_role("radio", name="Win").check()
    page.fill("#live-size", " 12")
    page.fill("#live-picker input", "defender.bonus=9,9")
    page.fill("#live-attackers", "12")
    assert reads(page, "12 v 10") == "0%" and page.inner_text("#live-mistake") == ""
    assert page.locator("#live-border").is_hidden()


def test_a_battle_beyond_the_map_gets_no_value_and_stays_as_it_was_asked(visit, both):
    page = visit(f"{both}?map=win&attackers=600&defenders=800", width=320)
    assert headline(page) == "600 v 800: off the map"
    assert page.inner_text("#live-rules") == "The largest map is 500 v 500."
    assert page.locator("#live-row, #live-median, .battle").locator("visible=true").count() == 0
    given = parameters_of_the_command(page)
    assert (given.fixed_attackers, given.fixed_defenders) == (600, 800)
    page.click("#live-send")
    page.locator("#calc-win", has_text="1.8%").wait_for()

    page.goto(f"{both}?map=win&attackers=14&defenders=9")
    page.fill("#live-size", "12")
    assert headline(page) == "14 v 9: off the map"
    page.fill("#live-size", "14")
    assert headline(page) == f"14 v 9: {rs.battle(14, 9).shown()}"


def test_the_map_grows_to_hold_the_calculators_battle(visit, both):
    page = opened(visit, f"{both}?map=win")
    page.mouse.click(*place(page, 17, 12))
    page.mouse.move(0, 0)
    assert query(page)["size"] == "25"
    page.fill("#calc-attackers", "30")
    page.fill("[name=defenders]", "45")
    assert page.evaluate("location.hash") == "#overview-your-own-battle"
    assert headline(page) == f"30 v 45: {rs.battle(30, 45).shown()}"
    page.locator("#live-frame").press("ArrowDown")
    assert (headline(page)[:7], page.input_value("#live-size")) == ("30 v 44", "45")
    page.click("#live-send")
    assert page.inner_text("#calc-win") == rs.battle(30, 44).shown()


@pytest.mark.parametrize(
    ("change", "value"),
    [
        ("setBattle({ rules: 'capital' })", lambda: rs.battle(300, 290, rules="capital").shown()),
        ("setView({ map: 'q05' })", lambda: signed(rs.battle(300, 290).quantile(0.05))),
        ("setBattle({ attackers: '440', defenders: '490' })", lambda: rs.battle(440, 490).shown()),
    ],
)
@chromium_only
def test_an_old_value_does_not_stand_while_the_new_one_is_solved(visit, alone, change, value):
    page = opened(visit, f"{alone}?map=win&attackers=300&defenders=290")
    at_once = page.evaluate(f"""() => {{
        Risk.Job.SLICE = 1;
        Risk.State.{change};
        const row = document.getElementById("live-row");
        return [document.querySelector(".answer").textContent, getComputedStyle(row).visibility];
    }}""")
    assert (at_once[0].partition(": ")[2], at_once[1]) == ("…", "hidden")
    page.evaluate("Risk.Job.SLICE = 25")
    assert headline(page).partition(": ")[2] == value()


@chromium_only
def test_an_old_value_does_not_wait_on_a_map_that_is_out_of_sight(visit, both):
    page = opened(visit, f"{both}?map=win")
    page.locator("#calculator").scroll_into_view_if_needed()
    page.fill("#calculator .rule-picker input", "capital")
    page.wait_for_function("!document.getElementById('live-value').textContent")
    assert headline(page) == f"10 v 10: {rs.battle(10, 10, rules='capital').shown()}"


@chromium_only
def test_a_finger_slides_to_correct_a_miss_and_a_swipe_scrolls(visit, alone):
    page = opened(visit, f"{alone}?map=win&size=25", width=360, height=740, has_touch=True)
    top = page.evaluate("scrollY")
    page.touchscreen.tap(*place(page, 12, 6))
    reads(page, "12 v 6")
    slide(page, place(page, 12, 6), place(page, 12, 15))
    reads(page, "12 v 15")
    slide(page, place(page, 22, 3), place(page, 22, 11), rest=0.3)
    reads(page, "22 v 11")
    assert page.evaluate("scrollY") == top
    reading = page.locator("#live-map .reading").bounding_box()
    assert reading["y"] + reading["height"] <= page.locator("#live-frame").bounding_box()["y"]
    slide(page, place(page, 4, 3), place(page, 4, 20))
    page.wait_for_function("(top) => scrollY > top", arg=top)
    reads(page, "22 v 11")
    assert (query(page)["attackers"], query(page)["defenders"]) == ("22", "11")


def test_the_armies_can_be_typed_or_stepped(visit, both):
    page = opened(visit, f"{both}?map=win&attackers=11&on-board=1", width=320)
    for side, armies in [("attackers", "150"), ("defenders", "120")]:
        page.focus(f"#live-{side}")
        page.keyboard.type(armies)
    assert reads(page, "150 v 120") == rs.battle(150, 120).shown()
    assert (page.input_value("#live-size"), page.input_value("#calc-attackers")) == ("150", "151")
    page.keyboard.press("ArrowUp")
    reads(page, "150 v 121")
    for button, battle in [
        ("attacker more", "151 v 121"),
        ("defender more", "151 v 122"),
        ("attacker fewer", "150 v 122"),
        ("defender fewer", "150 v 121"),
    ]:
        page.get_by_role("button", name=f"One {button}").click()
        reads(page, battle)
    page.fill("#live-defenders", "1")
    page.get_by_role("button", name="One defender fewer").click()
    assert page.input_value("#live-defenders") == "1"
    page.locator("#live-frame").press("ArrowLeft")
    assert page.input_value("#live-attackers") == "149"


@chromium_only
def test_a_count_that_cannot_be_read_gets_a_message_and_no_answer(visit, both):
    def message():
        page.locator("#live-label:not(:empty)").wait_for()
        assert page.text_content("#live-value") == "" and "FIXED" not in page.inner_text("#live-command")
        assert page.locator("#live-row, #live-median, #live-send, .battle").locator("visible=true").count() == 0
        return page.inner_text("#live-mistake")

    page = visit(f"{both}?map=win&attackers=abc&defenders=20", width=1200, height=900)
    assert message() == "The attackers must be a whole number from 1 to 1,000, not “abc”."
    assert page.input_value("#live-attackers") == "abc"
    page.mouse.click(*place(page, 17, 12))
    assert reads(page, "17 v 12") == "86.9%" and page.inner_text("#live-mistake") == ""
    for typed in ("3,2", "0", "1001", "<b>2"):
        page.fill("#live-defenders", typed)
        assert message() == f"The defenders must be a whole number from 1 to 1,000, not “{typed}”."
        page.reload()
        assert (message().endswith(f"“{typed}”."), page.input_value("#live-defenders")) == (True, typed)
    page.goto(f"{both}?map=win&attackers=1&on-board=1")
    assert message().endswith("not “0”.")
    page.goto(f"{both}?map=win&attackers=11&on-board=banana")
    assert message() == "In the address, on-board must be 1 or 0, not “banana”."

    page.goto(f"{both}?size=501")
    assert "from 1 to 500" in page.inner_text("#live-mistake")
    assert 0 < page.locator("#live-mistake").bounding_box()["y"] < 800
    page.goto(f"{both}?size=50&attackers=12")
    assert 0 < page.locator("#calculator").bounding_box()["y"] < 300


@pytest.mark.parametrize("others", ["", "&on-board=1", "&defenders=3,2,6"])
def test_no_beginning_of_a_wrong_count_is_answered(visit, both, others):
    page = opened(visit, f"{both}?map=win&attackers=14{others}")
    for keys, left in [("End Backspace Backspace", ""), ("1 5 0 0", "1500"), ("1 . 5", "1.5"), ("1 , 5", "1,5")]:
        page.focus("#live-attackers")
        for key in keys.split():
            page.keyboard.press(key)
        page.focus("#live-defenders")
        page.keyboard.type("8")
        assert (page.input_value("#live-attackers"), page.text_content("#live-value")) == (left, "")
        assert page.inner_text("#live-mistake").startswith("The attackers must be a whole number")
    page.focus("#live-attackers")
    page.keyboard.type("12")
    assert reads(page, "12 v 8") == rs.battle(12, 8).shown()

    page.focus("#live-defenders")
    page.keyboard.type("1,5")
    assert page.locator(".territory").count() == (3 if "defenders" in others else 1)
    page.fill("#live-defenders", "7")
    assert query(page)["defenders"] == ("3,2,6" if "defenders" in others else "7")
    assert reads(page, "12 v 7") == rs.battle(12, 7).shown()


@chromium_only
def test_the_maps_own_battle_can_be_written_into_an_address(visit, both):
    page = opened(visit, f"{both}?map-attackers=30&map-defenders=12&map-rules=capital+zombies")
    assert reads(page, "30 v 12") == rs.battle(30, 12, rules="capital+zombies").shown()


def test_back_restores_the_path_that_the_map_replaced(visit, both):
    page = opened(visit, f"{both}?map=win&attackers=20&defenders=3,2,6&rules=capital;classic;zombies&leave=4,2")
    chance = page.inner_text("#calc-win")
    page.fill("#live-defenders", "15")
    assert "replaces your path" in page.inner_text("#live-map")
    page.locator("#live-send").scroll_into_view_if_needed()
    top = page.locator("#live-map").bounding_box()["y"]
    with_the_path = query(page)
    page.click("#live-send")
    assert page.inner_text("#calc-win") == rs.battle(20, 15, rules="capital").shown()
    assert page.locator("#live-path").is_hidden()
    page.fill("#calc-attackers", "22")
    page.reload()
    travel(page, -1)
    assert (page.inner_text("#calc-win"), query(page)) == (chance, with_the_path)
    is_back = "(top) => Math.abs(document.getElementById('live-map').getBoundingClientRect().top - top) < 2"
    page.wait_for_function(is_back, arg=top)
    reads(page, "20 v 15")
    travel(page, 1)
    assert page.inner_text("#calc-win") == rs.battle(22, 15, rules="capital").shown()


@chromium_only
def test_the_map_says_that_its_dice_are_fair(visit, both):
    page = opened(visit, f"{both}?map=win&attackers=14&defenders=10", width=360)
    assert page.inner_text("#live-rules") == "fair dice, classic rules, exact"
    page.check("#calc-blitz")
    page.locator("#live-rules").scroll_into_view_if_needed()
    page.get_by_text("no Balanced Blitz, classic rules").wait_for()
    assert reads(page, "14 v 10") == rs.battle(14, 10).shown() != page.inner_text("#calc-win")
    page.click("#live-send")
    assert page.is_checked("#calc-blitz")


@chromium_only
def test_the_command_builds_the_battle_and_even_bands(visit, alone):
    page = opened(visit, f"{alone}?map=win&attackers=17&defenders=8")
    usual = {"1% to 99%", "30% to 70%"}
    for column, bands in [("q05", {"5% to 95%"}), ("q97.5", {"2.5% to 97.5%"}), ("q70", set()), ("win", set())]:
        page.evaluate("(column) => show(column, 20, 'classic')", column)
        given = parameters_of_the_command(page)
        assert (given.size, given.fixed_attackers, given.fixed_defenders) == (20, 17, 8)
        ax = rs.plots.ribbon(rs.grid(20, 20, quantiles=given.quantiles), defenders=8, ax=Figure().subplots())
        assert {label for label in ax.get_legend_handles_labels()[1] if "%" in label} == usual | bands


@chromium_only
def test_a_quantile_between_the_stops_is_remembered(visit, alone):
    page = opened(visit, f"{alone}?map=q97.5")
    for name in ("Win", "Quantile"):
        page.get_by_role("radio", name=name).check()
    assert (query(page)["map"], page.inner_text("#live-percent")) == ("q97.5", "97.5%")


@chromium_only
def test_a_tap_or_a_key_on_a_ribbon_chooses_along_it(visit, alone):
    page = opened(visit, f"{alone}?map=win&size=25&attackers=12&defenders=6", width=360, has_touch=True)
    for plot, armies, tapped, stepped in [
        ("#live-row", 20, "20 v 6", "21 v 6"),
        ("#live-column", 15, "21 v 15", "21 v 16"),
    ]:
        page.locator(plot).scroll_into_view_if_needed()
        page.touchscreen.tap(ticks(page, plot, "bottom")(armies), page.locator(plot).bounding_box()["y"] + 30)
        reads(page, tapped)
        assert f"{query(page)['attackers']} v {query(page)['defenders']}" == tapped
        page.press(plot, "ArrowRight")
        reads(page, stepped)


@chromium_only
@pytest.mark.parametrize("rest", [0, 0.3])
def test_a_swipe_from_a_ribbons_marker_scrolls(visit, alone, rest):
    page = opened(visit, f"{alone}?map=win&attackers=12&defenders=10", width=360, has_touch=True)
    page.locator("#live-row").evaluate("(ribbon) => ribbon.scrollIntoView({ block: 'center' })")
    top = page.evaluate("scrollY")
    marker = page.locator("#live-row .dot").bounding_box()
    x, y = marker["x"] + 25, marker["y"]
    slide(page, (x, y), (x, y - 150), rest=rest)
    page.wait_for_function("(top) => scrollY > top", arg=top, timeout=5000)
    assert headline(page).startswith("12 v 10:")


@chromium_only
def test_a_tap_on_a_number_selects_it(visit, alone):
    page = opened(visit, f"{alone}?map=win", width=360, has_touch=True)
    for field, typed in [("#live-size", "40"), ("#live-attackers", "33"), ("#live-defenders", "22")]:
        page.tap(field)
        page.keyboard.type(typed)
        assert page.input_value(field) == typed


def test_no_words_overlap_or_are_cut_off_on_the_narrowest_phone(visit, both):
    for asked in (
        "map=win&size=8&attackers=3&defenders=4",
        "map=q97.5&attackers=1000&defenders=1000",
        "map=std&balanced-blitz=1",
    ):
        page = visit(f"{both}?{asked}", width=320)
        headline(page)
        assert not layout_faults(page, "#live-map")
        assert page.evaluate(
            "[...document.querySelectorAll('.reading > *')].every((it) => it.scrollWidth <= it.clientWidth)"
        )


def test_back_returns_from_each_link_to_the_same_target(visit, tmp_path):
    links = [f'<p id="{name}"><a href="#target">There</a></p>{TALL}' for name in ("first", "second")]
    page = visit(publish(tmp_path, part("mine", *links, f'<p id="target">Here</p>{TALL}')))
    top = "(name) => Math.round(document.getElementById(name).getBoundingClientRect().top)"
    for name in ("first", "second"):
        page.locator(f"#{name}").evaluate("(text) => text.scrollIntoView({ block: 'center' })")
        left_at = page.evaluate(top, name)
        page.click(f"#{name} a")
        page.wait_for_function(f"Math.abs(({top})('target')) < 100")
    travel(page, -1)
    page.wait_for_function(f"Math.abs(({top})('second') - {left_at}) < 2", timeout=5000)
