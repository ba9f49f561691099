"""The whole report in WebKit, the engine of Safari: Selenium drives WebKitGTK on a screen of its own."""

import os
import subprocess

import pytest
from browsers import program
from builds import page_of
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

import riskstats as rs

pytest_plugins = ["builds"]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium")  # about a call of its own

LISTEN = """<script>
const errors = [];
addEventListener("error", (event) => errors.push(event.message ?? event.target.outerHTML), true);
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
</script>"""
FOLD = """<section class="chapter">
<details class="detail" id="fold"><summary>A finding</summary>
<p id="folded" style="height: 900px">Its reason</p></details>
<p id="first" style="margin: 1500px 0"><a href="#folded">Why?</a></p>
<p id="second" style="margin: 1500px 0"><a href="#folded">Why again?</a></p>
</section>"""


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    driver = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            home = str(tmp_path_factory.mktemp("webkit"))
            settings = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11", "HOME": home}
            settings |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}  # no graphics card or desktop
            service = webdriver.WebKitGTKService(driver, env=os.environ | settings)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                browser.set_window_size(1280, 800)
                yield browser
        finally:
            screen.terminate()


@pytest.fixture(scope="module")
def address(webkit, built, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    page = page_of(built).replace("<title>", LISTEN + "<title>", 1).replace("<footer", FOLD + "<footer", 1)
    path.write_text(page, encoding="utf-8")
    return path.as_uri()


class Reader:
    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def top(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().top", self.find(selector))

    def until(self, condition, what):
        WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition(), what)

    def sees(self, selector, text):
        self.until(lambda: text in self.find(selector).get_property("textContent"), f"no {text} in {selector}")

    def point_at(self, selector):
        """Scroll an element to the middle of the window, and move the mouse there."""
        self.run("arguments[0].scrollIntoView({ block: 'center' })", self.find(selector))
        ActionChains(self.browser, duration=0).move_to_element(self.find(selector)).perform()

    def click(self):
        """Wherever the mouse is."""
        ActionChains(self.browser, duration=0).click().perform()

    def type(self, selector, text):
        self.point_at(selector)
        self.run("arguments[0].focus()", self.find(selector))
        ActionChains(self.browser).send_keys(text).perform()


def test_a_reader_in_webkit(webkit, address):
    reader = Reader(webkit)
    webkit.get(f"{address}?attackers=40&defenders=9")
    reader.type("#calc-attackers", "14")
    reader.sees("#calc-win", rs.battle(14, 9).shown())
    reader.type("[name=defenders]", "8, 2, 6")
    reader.point_at("#calc-round")
    for rounds in (1, 2):
        reader.click()
        reader.sees("#calc-headline", f"Round {rounds}.")
    reader.sees("#calc-win", f"{rs.campaign(14, [8, 2, 6]).win:.1%}")

    picture = "return document.querySelector('#live-frame canvas').toDataURL()"
    reader.point_at("#live-attackers")
    reader.sees("#live-value", rs.battle(14, 8).shown())
    small = reader.run(picture)
    reader.type("#live-attackers", "60")
    reader.type("#live-defenders", "55")
    reader.sees("#live-value", rs.battle(60, 55).shown())
    assert reader.run(picture) != small

    reader.point_at("#live-send")
    place = reader.top("#live-send")
    reader.click()
    reader.sees("#calc-win", rs.battle(60, 55).shown())
    assert 0 <= reader.top("#calculator") < 200
    reader.run("history.back()")
    reader.sees("#calc-summary", "in 3 territories")
    reader.until(lambda: abs(reader.top("#live-send") - place) < 2, "Back does not return to the map")

    reader.point_at("#figure-win_ratio .panel")
    reader.sees("#figure-win_ratio .readout", " v ")

    assert reader.find("#fold").get_property("open") is False
    for link in ("#first a", "#second a"):
        reader.point_at(link)
        place = reader.top(link)
        reader.click()
        reader.until(lambda: reader.find("#fold").get_property("open"), "the fold stays closed")
        reader.until(lambda: 0 <= reader.top("#folded") < 100, "the link does not lead into the fold")
    reader.run("history.back()")
    reader.until(lambda: abs(reader.top("#second a") - place) < 2, "Back does not return to the link")

    assert reader.run("return errors") == []
