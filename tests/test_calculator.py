"""The calculator in real Chromium, with the network off."""

import os
import re
import shutil
from pathlib import Path

import brute
import nbformat
import pytest
from playwright.sync_api import sync_playwright

import riskstats as rs
from riskstats._words import percent
from riskstats.report import calculator
from riskstats.report.page import render
from riskstats._parameters import read

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
HOPELESS = "defender.bonus=9,9"
PARAMETERS = read({"compare": HOPELESS})
RULE_SETS = list(calculator.data(PARAMETERS)["rules"])
DATA = "JSON.parse(document.getElementById('calculator-data').textContent)"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.environ.get("RISKSTATS_REQUIRE_BROWSER") else pytest.skip)("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    cells = [nbformat.v4.new_markdown_cell("# Overview", metadata={"tags": tags}) for tags in ([], ["calculator"])]
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(render({"01_overview": nbformat.v4.new_notebook(cells=cells)}, PARAMETERS, {}, path), "utf-8")
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    problems = []
    with browser.new_context(offline=True, viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request))
        page.goto(address)
        yield page
    assert not problems


def enter(page, attackers, defenders):
    page.get_by_label("Attackers", exact=True).fill(str(attackers))
    page.get_by_label("Defenders", exact=True).fill(str(defenders))


def needed(page):
    return page.locator("#calc-needed td").all_inner_texts()


def test_every_rule_set_against_the_solver(page):
    for name in RULE_SETS:
        for a, d in [(1, 1), (2, 7), (37, 29)]:
            endings = page.evaluate(f"(name) => Battle.endings({DATA}.rules[name], {a}, {d})", name)
            assert dict(endings) == pytest.approx(rs.battle(a, d, rules=name).pmf.to_dict(), rel=1e-11, abs=0), name
        if name != HOPELESS:
            for d in (1, 12):
                found = page.evaluate(f"(name) => Battle.needed({DATA}.rules[name], {d}, [0.5, 0.99], 999)", name)
                assert found == [rs.attackers_needed(d, chance=c, rules=name) for c in (0.5, 0.99)], name


def test_rolled_dice_follow_the_rules(page):
    for name in RULE_SETS:
        rules = rs.Rules.parse(name)
        script = f"""(name) => {{
            const data = {DATA};
            return Array.from({{length: 300}}, (_, i) => Battle.roll(data.rules[name], data.sides, i % 2 ? 9 : 1, 9));
        }}"""
        rolls = page.evaluate(script, name)
        for index, roll in enumerate(rolls):
            attack, defense = (hand["dice"] for hand in roll["hands"])
            assert len(attack) == (rules.attacker.dice if index % 2 else 1)
            assert len(defense) == brute.most_defense(rules, len(attack), 9)
            assert tuple(roll["losses"]) == brute.losses(rules, attack, defense), name
        seen = {die for roll in rolls for die in roll["hands"][0]["dice"]}
        assert seen == set(range(1, max(rules.attacker.faces) + 1))


@pytest.mark.parametrize(("a", "d", "rules"), [(10, 10, "classic"), (1000, 1000, "classic"), (4, 9, "draws")])
def test_what_is_shown(page, a, d, rules):
    enter(page, f"{a:,}", d)
    page.get_by_label("Rules").select_option(rules)
    outcome = rs.battle(a, d, rules=rules)
    assert page.inner_text("#calc-win") == percent(outcome.win)
    assert f"{outcome.expected_attackers:.2f} ({outcome.expected_attackers / outcome.win:.1f} if" in page.inner_text(
        "#calc-summary"
    )
    assert needed(page) == [f"{rs.attackers_needed(d, chance=c, rules=rules):,}" for c in (0.5, 0.8, 0.9, 0.99)]
    shares = [float(text.strip("<>%")) for text in page.locator("#calc-outcomes .number").all_text_contents()]
    assert sum(shares) == pytest.approx(100, abs=0.1 * len(shares))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_no_rounding_onto_a_threshold_and_no_false_certainty(page):
    enter(page, 10, 7)
    assert page.inner_text("#calc-win") == "79.98%"
    enter(page, 1000, 1)
    assert page.inner_text("#calc-win") == ">99.9%"
    page.get_by_label("Rules").select_option(HOPELESS)
    assert (page.inner_text("#calc-win"), needed(page)) == ("0%", ["out of reach"] * 4)


def test_the_address_keeps_the_state(page):
    enter(page, 12, 9)
    for label in ("include the army", "Extra defense die", "Attacker airfield"):
        page.get_by_label(label).check()
    page.goto(page.url)
    rules = "defense-die+attacker-airfield"
    assert page.get_by_label("Attacker airfield").is_checked()
    assert page.inner_text("#calc-win") == percent(rs.battle(11, 9, rules=rules).win)
    assert needed(page)[1] == str(rs.attackers_needed(9, rules=rules) + 1)
    assert "including the army" in page.inner_text("#calc-summary")
    page.get_by_label("Rules").select_option("zombies")
    assert not page.get_by_label("Attacker airfield").is_checked()


@pytest.mark.parametrize("typed", ["", "0", "1001", "2.5", "ten"])
def test_bad_armies_are_named_and_hide_the_old_answer(page, typed):
    enter(page, 5, typed)
    assert "defenders must be a whole number from 1 to 1,000" in page.get_by_role("alert").inner_text()
    assert page.locator("#calc-win").is_hidden()


def test_text_from_the_address_stays_text(page, address):
    page.goto(f"{address}?rules=<b>constructor</b>")
    assert "<b>constructor</b>" in page.get_by_role("alert").inner_text()
    assert page.inner_text("#calc-win") == "56.8%"


def test_rolling_by_keyboard(page):
    page.get_by_label("Attackers", exact=True).focus()
    for _ in range(9):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#calc-roll").startswith("Round 1.")
    assert page.locator("#calc-roll .die").count() == 5
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    text = page.inner_text("#calc-roll")
    (lost, a), (killed, d) = [map(int, pair) for pair in re.findall(r"(\d+) lost, (\d+) left", text)]
    assert lost + a == killed + d == 10 and a * d == 0
    assert ("attacker wins" if a else "defender holds") in text
    ratio = re.search(r"ratio: (.*)\.", text)[1]
    assert float(ratio) == pytest.approx(killed / lost, abs=0.0051) if lost else ratio == "10 to 0"


def test_arrow_keys_change_the_armies(page):
    page.get_by_label("Attackers", exact=True).press("ArrowDown")
    assert page.inner_text("#calc-win") == percent(rs.battle(9, 10).win)


def test_the_tracked_report_reads_on_a_phone_without_javascript(browser):
    with browser.new_context(
        offline=True, java_script_enabled=False, viewport={"width": 360, "height": 700}
    ) as context:
        page = context.new_page()
        page.goto((Path(__file__).parents[1] / "report.html").as_uri())
        assert page.locator("#calculator").is_hidden()
        assert "56.8%" in page.inner_text("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth && image.alt)")
