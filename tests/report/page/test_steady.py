"""No button of the calculator or the live map moves from under the pointer: each is pressed twice at one place."""

import pytest
from browsers import chromium_only, part, publish

pytest_plugins = ["browsers"]

TALL = '<div style="height: 1500px"></div>'
WINDOWS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 740}}
BATTLE = "?attackers=200&defenders=150"
PATH = "?attackers=30&defenders=3,2,6&rules=capital+zombies;classic;classic"
CONTROLS = ":is(#calculator, #live-map) :is(button, summary, [type=checkbox], [type=radio])"
LEAVING = ".remove, .everywhere, .rule-picker button, #live-send"  # these remove themselves or lead elsewhere
# Scroll until a control's middle is so far down the window, and give that place. From then on `heard` lists the clicks.
BRING = """async (control, y) => {
    const middle = () => control.getBoundingClientRect().top + control.getBoundingClientRect().height / 2;
    scrollBy(0, middle() - y);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    window.heard = [];
    document.onclick = ({ target }) => heard.push(control.contains(target) || target.id || target.outerHTML);
    const { left, width } = control.getBoundingClientRect();
    return [left + width / 2, middle()];
}"""
# However busy the machine is, the two halves of a double click come at once.
NO_DELAY = "() => { Object.defineProperty(Event.prototype, 'timeStamp', { value: 0 }); }"
IDLE = """async () => {
    do await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    while (document.querySelector("[aria-busy=true]"));
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    overview = part("overview-your-own-battle", {"kind": "calculator"}, '<p id="elsewhere">Outside it</p>')
    parts = part("before", TALL), overview, part("heatmaps", TALL, {"kind": "live-map"}, TALL)
    return publish(tmp_path_factory.mktemp("steady"), *parts)


def opened(visit, address, window, browser_name):
    """The page, and a function that presses at a place. Like Safari, the page does not anchor its scrolling."""
    is_touched = window == "phone" and browser_name == "chromium"
    page = visit(address, has_touch=is_touched, **WINDOWS[window])
    page.add_style_tag(content="html { overflow-anchor: none; }")
    page.evaluate("() => { HTMLAnchorElement.prototype.click = () => {}; }")  # no file is saved
    return page, page.touchscreen.tap if is_touched else page.mouse.click


def press_twice(page, press, control, y):
    """Whether each click that the page heard was on the control, or else what it was on."""
    place = control.evaluate(BRING, y)
    for _ in range(2):
        press(*place)
        page.evaluate(IDLE)
    return page.evaluate("heard")


@pytest.mark.parametrize(("window", "query", "y"), [("desktop", BATTLE, 785), ("phone", PATH, 80)])
def test_every_control_that_stays_is_hit_twice(visit, address, browser_name, window, query, y):
    page, press = opened(visit, address + query, window, browser_name)
    page.locator("#calc-round").dispatch_event("click")  # so that the log is among them
    controls = page.query_selector_all(f"{CONTROLS}:not({LEAVING})")
    assert len(controls) >= 19
    for control in controls:
        if control.is_visible():
            assert press_twice(page, press, control, y) == [True, True], control.evaluate("(it) => it.outerHTML")


@pytest.mark.parametrize("window", WINDOWS)
def test_a_button_that_goes_hands_its_second_press_to_nothing(visit, address, browser_name, window):
    page, _ = opened(visit, address, window, browser_name)
    for selector in (
        "#calculator .remove",
        ".everywhere",
        "#calculator li button",
        "#live-map li button",
        "#live-send",
    ):
        page.goto(address + PATH)
        place = page.locator(selector).first.evaluate(BRING, 300)
        page.evaluate(NO_DELAY)
        page.mouse.dblclick(*place)
        assert page.evaluate("heard") == [True], selector
        assert page.evaluate("document.activeElement.matches('input, select')") is False, selector


@pytest.mark.parametrize("window", WINDOWS)
def test_the_click_after_typing_a_path_is_not_lost(visit, address, browser_name, window):
    page, press = opened(visit, address, window, browser_name)
    for selector, proof in [
        ("#calc-extend", "location.search.includes('defenders=3,2,6,1,1')"),
        ("#calc-blitz", "location.search.includes('defenders=3,2,6')"),
        ("#elsewhere", "location.search.includes('defenders=3,2,6')"),
        ("#calc-round", "document.getElementById('calc-headline').textContent.startsWith('Round 2.')"),
    ]:
        page.goto(f"{address}?attackers=40")
        page.focus("[name=defenders]")
        page.keyboard.type("3, 2, 6")
        assert press_twice(page, press, page.locator(selector), 500) == [True, True], selector
        assert page.evaluate(proof), selector


@chromium_only
def test_a_busy_button_keeps_its_place_and_the_reader_may_scroll_away(visit, address, browser_name):
    page, press = opened(visit, f"{address}?map=win", "phone", browser_name)
    save = page.locator("#live-save")
    place = save.evaluate(BRING, 300)
    box = save.bounding_box()
    save.evaluate("(button) => button.setAttribute('aria-busy', true)")
    assert save.bounding_box() == box
    press(*place)
    page.evaluate("scrollBy(0, 200), document.getElementById('live-map').classList.add('changed-at-once')")
    page.evaluate(IDLE)
    page.evaluate("Risk.State.setBattle({ attackers: '12' })")
    assert save.bounding_box()["y"] == pytest.approx(box["y"] - 200, abs=1)
