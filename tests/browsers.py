"""Real Chromium and Firefox for tests, both as Playwright pages, with the network off.

A test module says `pytest_plugins = ["browsers"]`. Each test that takes `visit` then runs in both browsers:

    def test_dark(visit):
        page = visit(path.as_uri(), width=320, scheme="dark")
        assert not accessibility_faults(page)

Firefox is the system's own, driven over WebDriver BiDi. It cannot turn scripts off, emulate print or make a PDF:
mark such a test `@chromium_only`. Use `travel` for Back and Forward. WebKit has test_webkit.py.

These tests skip if a browser is missing, unless RISKSTATS_REQUIRE_BROWSER is set. RISKSTATS_NO_BROWSER skips them all.

PYTEST_DONT_REWRITE, since tests import this module before pytest loads it as a plugin.
"""

import os
import shutil
import sys
import time
from functools import cache, partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from riskstats.parameters import read
from riskstats.report.page import render

PROGRAMS = {
    "chromium": ("chromium", "google-chrome", "google-chrome-stable", "chromium-browser"),
    "firefox": ("firefox-esr", "firefox"),
}
# Each test opens a new window. Most of its cost is what a browser prepares for a person, which no test sees.
UNUSED_IN_CHROMIUM = [
    *["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton"],
    *["PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"],
    # Playwright turns these off itself, but our list replaces its own.
    *["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
    *["MediaRouter", "DialMediaRouteProvider", "GlobalMediaControls", "LensOverlay", "Translate", "AimEnabled"],
    *["OptimizationHints", "NetworkTimeServiceQuerying", "ThirdPartyStoragePartitioning"],
]
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
    "--disable-software-rasterizer",  # or it emulates a graphics card
    f"--disable-features={','.join(UNUSED_IN_CHROMIUM)}",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.keepProcessesAlive.file": 1,
    "dom.ipc.processCount": 1,
    "fission.autostart": False,
    "extensions.enabledScopes": 0,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.translations.enable": False,
    "browser.ml.enable": False,
    "places.history.enabled": False,
    "reader.parse-on-load.enabled": False,
}
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")

chromium_only = pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)


def missing(what):
    (pytest.fail if os.environ.get("RISKSTATS_REQUIRE_BROWSER") else pytest.skip)(what)


def program(*names):
    """The path of the first of these programs that is installed."""
    if os.environ.get("RISKSTATS_NO_BROWSER"):
        pytest.skip("RISKSTATS_NO_BROWSER is set")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing(f"no {' or '.join(names)} is on PATH")
    return path


@pytest.fixture(scope="module", params=PROGRAMS)
def browser_name(request):
    return request.param


@cache
def driver():
    return sync_playwright().start()


@cache
def chromium(path):
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return driver().chromium.launch(executable_path=path, chromium_sandbox=not is_root, args=CHROMIUM_FLAGS)


@cache
def firefox(path, scheme, forced_colors):
    """It takes its colors only from preferences, so each scheme needs a process."""
    preferences = FIREFOX_PREFERENCES | {
        "layout.css.prefers-color-scheme.content-override": {"dark": 0, "light": 1}[scheme],
        "browser.display.document_color_use": 2 if forced_colors else 1,
    }
    return driver().firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=preferences)


def stop_browsers():
    if driver.cache_info().currsize:
        driver().stop()
    for started in (driver, chromium, firefox):
        started.cache_clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Browsers stay from one module of browser tests to the next. Playwright's event loop would upset any other."""
    next_module = getattr(nextitem, "module", None)
    try:
        return (yield)
    finally:
        if "browsers" not in getattr(next_module, "pytest_plugins", []):
            stop_browsers()


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    stop_browsers()  # after an interruption


@pytest.fixture
def launch(browser_name):
    """A running browser for a color scheme."""
    path = program(*PROGRAMS[browser_name])
    return partial(firefox, path) if browser_name == "firefox" else lambda *colors: chromium(path)


@pytest.fixture
def visit(launch):
    """Open an address in a new profile. The test fails if a page throws an error or asks the network for anything.

    Other options go to Playwright's `new_context`, such as `has_touch=True` or `java_script_enabled=False`.
    """
    contexts, problems = [], []

    def watch(page):
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or problems.append(sent.url))

    def visit(address, *, width=390, height=800, scheme="light", forced_colors=False, **options):
        context = launch(scheme, forced_colors).new_context(
            offline=True,
            viewport={"width": width, "height": height},
            color_scheme=scheme,
            forced_colors="active" if forced_colors else "none",
            **options,
        )
        contexts.append(context)
        context.on("page", watch)
        page = context.new_page()
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems, problems


def travel(page, steps):
    """Back (-1) or Forward (1) between anchors of one page, which Playwright's `go_back` never sees end in Firefox."""
    page.evaluate(
        """(steps) => new Promise((arrived) => {
            addEventListener("popstate", () => setTimeout(arrived), { once: true });
            history.go(steps);
        })""",
        steps,
    )


def accessibility_faults(page, selector="html"):
    """What axe-core finds wrong in this part of the page, a line for each element."""
    if not AXE.exists():
        missing(f"no axe-core; install it with: npm install --no-save --prefix {sys.prefix} axe-core")
    page.evaluate(f"() => {{ {AXE.read_text('utf-8')} }}")
    faults = page.evaluate(
        "async (selector) => (await axe.run(selector, { resultTypes: ['violations'] })).violations", selector
    )
    return [f"{fault['id']}: {node['html']}: {node['failureSummary']}" for fault in faults for node in fault["nodes"]]


def layout_faults(page, selector="#calculator"):
    """The texts that reach outside this part of the page, or lie on another text."""
    script = """(selector) => {
        const root = document.querySelector(selector);
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        const lines = [];
        while (walker.nextNode()) {
            const node = walker.currentNode;
            if (!node.data.trim() || node.parentElement.closest("select, details, #calc-spoken, .die")) continue;
            if (getComputedStyle(node.parentElement).visibility === "hidden") continue;
            const range = new Range();
            range.selectNodeContents(node);
            for (const { left, right, top, height } of range.getClientRects()) {
                lines.push({ text: node.data, left, right, top: top + height / 4, bottom: top + (3 * height) / 4 });
            }
        }
        const frame = root.getBoundingClientRect();
        const meet = (x, y) => x.left < y.right - 1 && y.left < x.right - 1 && x.top < y.bottom && y.top < x.bottom;
        const isOutside = (line) => line.left < frame.left || line.right > frame.right;
        const isCovered = (line) => lines.some((other) => other !== line && meet(line, other));
        return lines.filter((line) => isOutside(line) || isCovered(line)).map((line) => line.text);
    }"""
    return page.evaluate(script, selector)


def slide(page, start, end, *, rest=0.0):
    """Put a finger on an (x, y) of the window, rest so many seconds, move to another and lift it. Chromium only."""
    screen = page.context.new_cdp_session(page)
    began = time.time()

    def touch(kind, seconds, *places):
        time.sleep(max(began + seconds - time.time(), 0))  # a touch dated ahead can make Chromium scroll backward
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": began + seconds})

    touch("touchStart", 0, start)
    for step in range(1, 5):
        place = [old + (new - old) * step / 4 for old, new in zip(start, end)]
        touch("touchMove", rest + 0.02 * step, place)
    touch("touchEnd", rest + 0.5)  # after a pause, so that the page is not flung


def part(name, *blocks, group="The battle"):
    """A chapter as `page.render` takes it, made without a notebook. A block may be just HTML."""
    blocks = [f'<h2 id="{name}">{name}</h2>', *blocks]
    return {
        "name": name,
        "group": group,
        "blocks": [{"kind": "html", "html": block} if isinstance(block, str) else block for block in blocks],
        "headings": [{"level": 1, "anchor": name, "html": name}],
        "code": "",
    }


def publish(folder, *parts, **parameters):
    """Write a page of these parts, and return its address."""
    path = folder / "report.html"
    path.write_text(render(parts, read(parameters), {"riskstats": "1"}, folder), encoding="utf-8")
    return path.as_uri()
