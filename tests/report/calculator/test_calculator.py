"""What people see and do in the calculator, in real Chromium and Firefox."""

import re
from functools import cache
from urllib.parse import quote

import pytest
from browsers import accessibility_faults, chromium_only, layout_faults, travel
from calculator_page import ANCHOR, PARAMETERS, calculator_form, page_with, saved

import riskstats as rs
from riskstats.outputs.words import percent
from riskstats.report import calculator

pytest_plugins = ["browsers"]

CHANCES = (0.5, 0.8, 0.9, 0.99)
FIELDS = {
    "attackers": "#calc-attackers",
    "defenders": "[name=defenders]",
    "leave": "[name=leave]",
    "rules": ".rule-picker input",
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return saved(page_with(calculator_form()), tmp_path_factory.mktemp("page"))


def enter(place, **fields):
    """Fill in fields of the page, or of one territory."""
    for name, value in fields.items():
        place.locator(FIELDS[name]).fill(str(value))


def territory(page, number):
    return page.locator(".territory").nth(number - 1)


def texts(page, selector):
    """The text of each such element, once all work is done."""
    script = """async (selector) => {
        while (document.querySelector("[aria-busy=true]")) await new Promise((go) => setTimeout(go, 10));
        return [...document.querySelectorAll(selector)].map((element) => element.textContent);
    }"""
    return page.evaluate(script, selector)


def shown(page, name):
    return texts(page, f"#calc-{name}")[0]


def values(page, field):
    return page.locator(FIELDS[field]).evaluate_all("(fields) => fields.map((field) => field.value)")


def mistakes(page):
    return " ".join(texts(page, ".mistake:not(:empty)"))


def search(page):
    return page.evaluate("location.search")


def top_of(page, selector):
    return page.locator(selector).bounding_box()["y"]


# The odds.


def chance_of(ending, outcome):
    """Of an ending such as "3 to 4 defenders left"."""
    sign = 1 if "attacker" in ending else -1
    margins = [sign * int(armies) for armies in re.findall(r"\d+", ending.replace(",", ""))]
    return outcome.pmf.loc[min(margins) : max(margins)].sum()


@cache  # for the second browser
def armies_needed(defenders, rules):
    return [rs.attackers_needed(defenders, chance=chance, rules=rules) for chance in CHANCES]


def test_what_is_shown(visit, address):
    page = visit(address, width=320)
    for attackers, defenders, rules in [(1000, 1000, "classic"), (4, 9, "draws"), (60, 40, "capital+zombies")]:
        enter(page, attackers=f"{attackers:,}", defenders=defenders, rules=rules)
        outcome = rs.battle(attackers, defenders, rules=rules)
        assert shown(page, "win") == percent(outcome.win)
        average = outcome.expected_attackers
        assert texts(page, "#calc-averages td")[:2] == [f"{average:.2f}", f"{average / outcome.win:.1f}"]
        assert texts(page, "#calc-needed td") == [f"{armies:,}" for armies in armies_needed(defenders, rules)]
        for ending, text in zip(texts(page, "#calc-outcomes th"), texts(page, "#calc-outcomes td")):
            assert float(text.strip("<>%")) == pytest.approx(100 * chance_of(ending, outcome), abs=0.1), ending
        assert not layout_faults(page)

    enter(page, attackers=10, defenders=10, rules="")
    chances = rs.battle(10, 10).pmf
    heights = page.locator("#calc-chart i").evaluate_all("(bars) => bars.map((bar) => parseFloat(bar.style.height))")
    assert heights == pytest.approx(list(100 * chances / chances.max()), abs=0.01)
    page.locator("#calc-chart .attacker").last.hover()
    assert shown(page, "reading") == f"10 attackers left: {percent(chances[10])}"
    page.press("#calc-chart", "ArrowLeft")
    assert shown(page, "reading") == f"9 attackers left: {percent(chances[9])}"
    page.press("#calc-attackers", "ArrowDown")
    assert shown(page, "win") == percent(rs.battle(9, 10).win)


@chromium_only
def test_only_a_certainty_is_shown_as_one(visit, address):
    page = visit(address)
    for attackers, defenders, rules, win, key in [
        (10, 7, "classic", "79.98%", "defenders left when they hold (20.0%)"),
        (1000, 1, "classic", ">99.9%", "defenders hold too rarely to show (<0.1%)"),
        (1, 1000, "classic", "<0.1%", "attackers win too rarely to show (<0.1%)"),
        (5, 5, "attacker.bonus=9,9", "100%", "defenders never hold"),
        (5, 5, "defender.bonus=9,9", "0%", "attackers never win"),
    ]:
        enter(page, attackers=attackers, defenders=defenders, rules=rules)
        assert shown(page, "win") == win
        assert key in texts(page, "#calc-key li")
    assert texts(page, "#calc-needed td") == ["out of reach"] * 4
    assert page.locator("#calc-chart .attacker").count() == 0


@chromium_only
def test_balanced_blitz_is_explained(visit, address):
    page = visit(f"{address}?attackers=15&defenders=10")
    assert page.locator("#calc-blitz-note").is_hidden()
    page.get_by_label("Balanced Blitz (2021 version)").check()
    assert shown(page, "win") == "100%"
    assert "Balanced Blitz" in shown(page, "event")
    note = page.inner_text("#calc-blitz-note")
    assert "toward the favorite" in note
    assert f"is 100% by Balanced Blitz, and {rs.battle(15, 10).shown()} with fair dice." in note
    page.press("#calc-round", "Enter")
    assert "untick it to roll" in shown(page, "note")
    assert shown(page, "attackers-left") == "15"
    page.get_by_role("link", name="How Balanced Blitz works").click()
    assert 0 <= top_of(page, "#variants-balanced-blitz") < 100


def test_no_link_leads_to_a_chapter_that_is_left_out():
    anchors = ["strategy-how-many-armies", "variants-balanced-blitz"]
    assert re.findall('href="#(.*?)"', calculator.render(PARAMETERS, anchors)) == anchors
    assert "href=" not in calculator.render(PARAMETERS, [])


@chromium_only
def test_typing_goes_on_during_the_largest_search(visit, address):
    rules = "attacker.faces=2+defender.faces=20"
    page = visit(f"{address}?attackers=1000&defenders=1000&rules={rules}")
    right_after_a_key = """() => {
        document.getElementById("calc-attackers").dispatchEvent(new Event("input"));
        return document.getElementById("calc-needed").textContent;
    }"""
    assert page.evaluate(right_after_a_key) == "…………"
    enter(page, defenders=600)
    with pytest.raises(ValueError, match="20,000"):
        rs.attackers_needed(600, chance=0.5, rules=rules)
    assert texts(page, "#calc-needed td") == ["over 20,000"] * 4


# The form.


def test_a_path_is_entered_in_reading_order(visit, address):
    page = visit(address)
    enter(page, attackers=20, defenders=3)
    for armies in ("2", "6"):
        page.get_by_role("button", name="Add a territory").click()
        assert not mistakes(page)
        page.keyboard.type(armies)
    assert shown(page, "win") == "94.3%"

    territory(page, 3).get_by_label("Add a rule").select_option("capital")
    enter(territory(page, 1), leave=4)
    campaign = rs.campaign(20, [3, 2, 6], rules=["classic", "classic", "capital"], leave=[4, 1])
    assert texts(page, ".falls") == [f"{percent(chance)} to fall" for chance in campaign.taken]
    assert search(page) == "?attackers=20&defenders=3,2,6&rules=classic;classic;capital&leave=4,1"
    assert territory(page, 3).get_by_label("Armies to leave").is_hidden()

    page.get_by_role("button", name="Add a territory").click()
    assert search(page) == "?attackers=20&defenders=3,2,6,1&rules=classic;classic;capital;classic&leave=4,1,1"
    page.get_by_role("button", name="Remove territory 2").dblclick()
    assert search(page) == "?attackers=20&defenders=3,6,1&rules=classic;capital;classic&leave=4,1"
    page.get_by_role("button", name="Use these rules in every territory").click()
    assert search(page) == "?attackers=20&defenders=3,6,1&rules=capital&leave=4,1"


@chromium_only
def test_a_typed_list_gets_rows_and_a_mistake_stays_in_its_row(visit, address):
    page = visit(address)
    page.focus(FIELDS["defenders"])
    page.keyboard.type("3,2,6")
    assert "Press Enter" in mistakes(page)
    page.keyboard.press("Enter")
    assert values(page, "defenders") == ["3", "2", "6"]
    assert shown(page, "win") == percent(rs.campaign(10, [3, 2, 6]).win)

    enter(territory(page, 2), leave="0")
    assert "from 1 to 1,000, not “0”" in territory(page, 2).inner_text()
    assert territory(page, 2).get_by_label("Armies to leave").get_attribute("aria-invalid") == "true"
    assert (shown(page, "win"), shown(page, "event")) == ("?", "Check the armies to leave in territory 2.")
    assert texts(page, ".falls") == ["", "", ""]

    page.goto(f"{address}?defenders={'1,' * 99}")
    for _ in range(2):
        page.press("#calc-extend", "Enter")
    assert len(values(page, "defenders")) == 100
    assert not mistakes(page)


def test_the_rule_picker(visit, address):
    page = visit(f"{address}?rules=attack-die")
    menu = page.get_by_label("Add a rule")

    def pick_draws_and_press(key):
        menu.focus()
        before = values(page, "rules")
        page.keyboard.press("ArrowDown")  # passing classic must not choose it
        page.keyboard.press("ArrowDown")
        assert values(page, "rules") == before
        page.keyboard.press(key)
        assert menu.input_value() == ""
        return values(page, "rules")[0]

    assert pick_draws_and_press("Escape") == "attack-die"
    assert pick_draws_and_press("Enter") == "attack-die+draws"
    page.get_by_role("button", name="Remove draws").press("Enter")
    assert pick_draws_and_press("Tab") == "attack-die+draws"
    assert shown(page, "win") == percent(rs.battle(10, 10, rules="attack-die+draws").win)

    menu.select_option("zombies")
    assert "draws and zombies disagree" in mistakes(page)
    menu.select_option("permanent-fortification")
    assert "never wears out" in texts(page, ".rule-picker li")[3]
    page.get_by_role("button", name="Remove draws").dblclick()
    assert values(page, "rules") == ["attack-die+zombies+permanent-fortification"]

    enter(page, rules="Wall + capitol")
    assert "did you mean capital?" in mistakes(page)
    menu.select_option("bunker")
    page.get_by_role("button", name="Remove capitol").press("Enter")
    assert values(page, "rules") == ["wall+bunker"]
    menu.select_option("classic")
    assert shown(page, "win") == "56.8%"


@chromium_only
def test_a_rule_that_is_chosen_again_says_what_that_does(visit, address):
    page = visit(f"{address}?rules=capital")
    for rule in ("capital", "zombies", "zombies", "capital"):
        page.get_by_label("Add a rule").select_option(rule)
    listed = texts(page, ".rule-picker li span")
    assert listed[:2] == ["capital: one more defense die", "capital: chosen again, so it counts twice"]
    assert listed[3:] == ["zombies: chosen again, which changes nothing", "capital: chosen again, so it counts 3 times"]
    assert shown(page, "win") == rs.battle(10, 10, rules="defender.dice=5+zombies").shown()


# The address.


def test_one_state_through_back_forward_and_reload(visit, address):
    page = visit(address)
    page.get_by_role("link", name="Elsewhere").click()
    assert search(page) == ""
    enter(page, attackers=14, defenders=9)
    page.get_by_label("include the army").check()
    page.get_by_role("link", name="Elsewhere").click()
    page.get_by_label("Add a rule").select_option("capital")
    for step in (-1, -1, 1, "reload", 1, -1):
        if step == "reload":
            page.reload()
        else:
            travel(page, step)
        assert search(page) == "?attackers=14&defenders=9&rules=capital&on-board=1"
        assert shown(page, "win") == "42.7%"
    assert shown(page, "counting") == "including the army that stays behind"
    assert texts(page, "#calc-needed td")[1] == str(rs.attackers_needed(9, rules="capital") + 1)

    hold_the_key = """(field) => {
        for (let i = 0; i < 300; i++) field.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
    }"""
    page.locator("#calc-attackers").evaluate(hold_the_key)
    page.wait_for_function("location.search.includes('attackers=314')")


def test_an_address_opens_at_the_calculator_and_stays_text(visit, address):
    page = visit(f"{address}?attackers=12&defenders=9&rules=defense-die%2Battacker-airfield&on-board=1")
    assert shown(page, "win") == percent(rs.battle(11, 9, rules="defense-die+attacker-airfield").win)
    assert 0 <= top_of(page, f"#{ANCHOR}") < 100
    page.goto(f"{address}?rules={quote('<b>constructor</b>')}#variants-balanced-blitz")
    assert top_of(page, f"#{ANCHOR}") < 0
    assert "“<b>constructor</b>”" in mistakes(page)
    assert texts(page, ".rule-picker li b") == ["<b>constructor</b>"]


# Each with the arguments of `rs.campaign` that it stands for.
ADDRESSES = {
    "attackers=14&defenders=9&rules=capital&on-board=1": (13, [9], {"rules": "capital"}),
    "attackers=20&defenders=3,2,6&rules=classic;classic;capital+zombies&leave=4,2": (
        20,
        [3, 2, 6],
        {"rules": ["classic", "classic", "capital+zombies"], "leave": [4, 2]},
    ),
    "attackers=20&defenders=3,%202,%206&rules=capital": (20, [3, 2, 6], {"rules": "capital"}),
    "attackers=20&defenders=3+2+6&rules=;Capital;&leave=3&on-board=yes": (
        19,
        [3, 2, 6],
        {"rules": ["classic", "capital", "classic"], "leave": 3},
    ),
    "attackers=13&defenders=3,2,6&balanced-blitz=1&on-board=0": (13, [3, 2, 6], {"balanced_blitz": True}),
    "Attackers=13&On_Board=TRUE&balancedblitz=1&from=a-friend": (12, [10], {"balanced_blitz": True}),
    "defenders=4&rules=&defenders=4": (10, [4], {}),
    "attackers=1+000&defenders=1,000&rules=Ammo+Shortage+%2B+wall": (1000, [1000], {"rules": "ammo-shortage+wall"}),
    "attackers=100&defenders=2,%20100&rules=defender.bonus=+1,1+pairs=1;classic": (
        100,
        [2, 100],
        {"rules": ["defender.bonus=1,1+pairs=1", "classic"]},
    ),
}
# Each with some words of its message.
WRONG_ADDRESSES = {
    "attackers=120&defenders=2,100": "for a path write 2, 100",
    "attackers=300&defenders=1,1,1&leave=2,100": "armies to leave",
    "defenders=3,2,6&rules=classic;capital": "for one territory",
    "defenders=3,2,6,1&leave=4,2": "“4,2”",
    "defenders=3,,2": "The defenders must be",
    "defenders=600,%20600": "1,000 defenders in all",
    "attackers=1&on-board=1": "from 2 to 1,001",
    "attackers=12&attackers=20": "“12&20”",
    "rules=capital&rules=zombies": "“capital&zombies”",
    "on-board=banana": "on-board must be 1 or 0, not “banana”",
    "on-board": "on-board must be 1 or 0",
    "balanced-blitz=2": "balanced-blitz must be 1 or 0, not “2”",
}


@chromium_only
def test_addresses_mean_what_the_manual_says(visit, address):
    page = visit(address)
    for query, (attackers, defenders, options) in ADDRESSES.items():
        page.goto(f"{address}?{query}")
        taken = rs.campaign(attackers, defenders, **options).taken
        chances = [float(text.removesuffix("% to fall").strip("<>")) for text in texts(page, ".falls")]
        assert chances == pytest.approx([100 * chance for chance in taken], abs=0.101), query
    for query, words in WRONG_ADDRESSES.items():
        page.goto(f"{address}?{query}")
        assert shown(page, "win") == "?" and words in mistakes(page), query


@chromium_only
def test_a_tick_that_cannot_be_read_stays_a_mistake_until_it_is_clicked(visit, address):
    page = visit(f"{address}?on-board=banana")
    enter(page, attackers=12)
    page.reload()
    assert (shown(page, "win"), shown(page, "event")) == ("?", "Check the address.")
    page.get_by_label("include the army").click()
    assert (shown(page, "win"), mistakes(page)) == (rs.battle(11, 10).shown(), "")


@chromium_only
def test_the_state_that_the_live_map_shares(visit, address, tmp_path):
    query = "?map=q05&size=200&attackers=21&defenders=3,2&rules=capital;classic&on-board=1&balanced-blitz=1"
    page = visit(saved(page_with(""), tmp_path) + query)  # a page without the calculator
    battle = page.evaluate("Risk.State.battle()")
    assert (battle["attackers"], battle["defenders"], battle["rules"]["text"]) == (20, 3, "capital")
    page.evaluate("Risk.State.setView({ size: '50' })")
    page.evaluate("Risk.State.setBattle({ attackers: '30' })")
    own_battle = "map-attackers=31&map-defenders=3&map-rules=capital"
    assert search(page) == query.replace("200", f"50&{own_battle}")

    page.goto(address + query)
    page.evaluate("scrollTo(0, 0)")
    page.evaluate("Risk.State.setBattle({ attackers: '13', defenders: '9' })")
    page.evaluate("Risk.State.sendToCalculator()")
    assert shown(page, "win") == rs.battle(13, 9, rules="capital", balanced_blitz=True).shown()
    assert search(page) == "?map=q05&size=200&attackers=14&defenders=9&rules=capital&on-board=1&balanced-blitz=1"
    assert 0 <= top_of(page, f"#{ANCHOR}") < 100
    travel(page, -1)
    page.wait_for_function("scrollY === 0")


# The dice tray.


def armies_left(page):
    return [int(text) for text in texts(page, "#calculator .armies b")]


def log_of(page):
    page.click("#calc-history summary")
    page.wait_for_selector("#calc-log li")
    return texts(page, "#calc-log li")


def load_dice(page, *faces):
    """Make the dice show these faces, over and over. The attacker's are thrown first."""
    script = """(faces) => {
        let thrown = 0;
        Math.random = () => (faces[thrown++ % faces.length] - 0.5) / 6;
    }"""
    page.evaluate(script, faces)


def test_a_rolled_battle_is_kept(visit, address, browser_name):
    rules = "attacker.faces=2+attacker.reroll_ones=3+defender.faces=2"
    page = visit(f"{address}?attackers=40&defenders=30&rules={rules}", width=320, height=480)
    page.press("#calc-round", "Enter")
    first = armies_left(page)
    assert sum(first) == 68
    assert texts(page, "#calc-attacker-dice b") == ["2", "2", "2"]
    assert shown(page, "outlook").endswith(rs.battle(*first, rules=rules).shown())
    button_top = top_of(page, "#calc-round")
    for _ in range(9):
        page.keyboard.press("Space")
    assert top_of(page, "#calc-round") == button_top
    board = page.locator("#calc-board").bounding_box()
    assert 0 <= board["y"] <= 480 - board["height"]
    after_ten = shown(page, "standing")
    page.get_by_label("Balanced Blitz (2021 version)").check()
    assert shown(page, "note") == "Balanced Blitz rolls no dice, so this battle goes on with fair ones."
    page.get_by_label("Balanced Blitz (2021 version)").uncheck()

    enter(page, attackers="", rules="zombies")
    page.reload()
    if browser_name == "chromium":  # Playwright cannot follow Firefox back to another page
        page.goto("about:blank")
        page.go_back()  # the page is made anew from its history entry, as in a restored tab
    assert shown(page, "standing") == after_ten
    assert "still rolling the battle that you began: 40 v 30" in shown(page, "note")
    assert top_of(page, "#calc-note") < top_of(page, "#calc-standing")

    page.click("#calc-finish")
    attackers, defenders = armies_left(page)
    assert attackers == 0 or defenders == 0
    assert ("attacker wins" if attackers else "defender holds") in shown(page, "headline")
    log = log_of(page)
    assert log[0].endswith(f"{attackers} v {defenders} left.")
    assert log[-1].endswith(f"{first[0]} v {first[1]} left.")
    assert "1→2" in "".join(log)
    losses = re.findall(r"attacker loses (\d)", "".join(log))
    assert sum(map(int, losses)) == 40 - attackers
    ratio = re.search(r"ratio: (.*)\.", shown(page, "tally"))[1]
    assert float(ratio) == pytest.approx((30 - defenders) / (40 - attackers), abs=0.0051)
    for button in ("restart", "undo", "undo"):
        page.click(f"#calc-{button}")
    assert shown(page, "standing") == after_ten


@chromium_only
def test_undo_takes_back_each_button_through_fifty_battles(visit, address):
    page = visit(f"{address}?attackers=30&defenders=20")
    seen = []
    for attackers, button in enumerate(["round", "restart", "finish", "finish", "restart", "round", "round"], 30):
        enter(page, attackers=attackers)
        seen.append((attackers, shown(page, "standing")))
        page.click(f"#calc-{button}")
    page.reload()
    for attackers, standing in reversed(seen):
        enter(page, attackers=attackers)
        page.click("#calc-undo")
        assert shown(page, "standing") == standing
    assert page.get_attribute("#calc-undo", "aria-disabled") == "true"

    battles_brought_back = """() => {
        const press = (name) => document.getElementById(`calc-${name}`).click();
        for (let battle = 0; battle < 60; battle++) ["round", "restart"].forEach(press);
        let undone = 0;
        for (; document.getElementById("calc-undo").ariaDisabled === "false"; undone++) press("undo");
        return undone / 2;
    }"""
    assert page.evaluate(battles_brought_back) == 50


ROLL = "(rounds) => { for (let round = 0; round < rounds; round++) document.getElementById('calc-round').click(); }"


def test_a_reload_just_after_fast_rolling_loses_nothing(visit, address):
    page = visit(f"{address}?attackers=70&defenders=70&rules=pairs=1")
    page.evaluate(ROLL, 65)
    page.evaluate("() => { history.replaceState = () => {}; }")  # the last write is still to come, however slow we are
    page.evaluate(ROLL, 1)
    standing = shown(page, "standing")
    assert "Round 66." in standing
    for _ in range(2):
        page.reload()
        assert shown(page, "standing") == standing
    page.evaluate("() => { history.replaceState = () => {}; }")
    page.evaluate(ROLL, 1)
    page.goto(f"{address}?attackers=5")
    assert shown(page, "headline") == "Ready to roll."


@chromium_only
@pytest.mark.parametrize("refusal", ["throw new DOMException('Too many', 'SecurityError')", "return"])
def test_a_refused_address_is_written_later(visit, address, refusal):
    page = visit(address)
    page.evaluate(f"() => {{ history.replaceState = () => {{ {refusal}; }}; }}")
    enter(page, attackers=14)
    assert search(page) == ""
    page.evaluate("delete history.replaceState")
    page.wait_for_function("location.search.includes('attackers=14')")


@chromium_only
def test_fast_rolling_stays_within_what_older_safari_allows(visit, address):
    page = visit(address)
    page.clock.install()
    page.goto(f"{address}?attackers=200&defenders=200&rules=pairs=1")
    page.evaluate("""() => {
        window.times = [];
        history.replaceState = (...entry) => {
            times.push(Date.now());
            History.prototype.replaceState.apply(history, entry);
        };
        const rolling = setInterval(() => document.getElementById("calc-round").click(), 200);
        setTimeout(() => clearInterval(rolling), 40_100);
    }""")
    page.clock.run_for(42_000)
    times = page.evaluate("times")
    assert max(sum(start <= time <= start + 30_000 for time in times) for start in times) < 100
    assert page.evaluate("history.state.calculator.fight.rolls.length") == 200


def marked_bar(page):
    page.locator("#calc-chart .rolled").hover()
    return shown(page, "reading").partition(":")[0]


@chromium_only
def test_a_finished_battle_is_set_against_the_odds(visit, address):
    page = visit(f"{address}?attackers=7&on-board=1&defenders=4")
    outcome = rs.battle(6, 4)
    load_dice(page, 6, 2, 1, 5, 3, 6, 6, 6, 1, 1, 6, 6, 6, 1)  # each loses one, and then only the defender loses
    page.click("#calc-finish")
    assert armies_left(page) == [6, 0]
    worse = percent(outcome.cdf(4))
    better = percent(outcome.pmf[6])
    ranking = f"the attacker does worse in {worse} of battles and better in {better}"
    assert shown(page, "luck") == f"Ordinary luck: {ranking}."
    assert shown(page, "outlook") == f"The attacker’s chance was {outcome.shown()}."
    assert marked_bar(page) == "6 attackers left"
    assert texts(page, "#calc-key .rolled") == ["your battle: 6 attackers left"]
    page.click("#calc-undo")
    assert shown(page, "luck") == ""
    assert not texts(page, ".rolled")

    enter(page, attackers=41)
    load_dice(page, 1)  # every pair is a tie: an ending too rare to have a bar of its own
    page.click("#calc-finish")
    assert shown(page, "luck").startswith("Very lucky for the defender: the attacker does worse in 0% of battles")
    assert marked_bar(page) == "1 to 4 defenders left"
    enter(page, attackers=9)
    assert not texts(page, ".rolled")
    assert shown(page, "note") == "This was your last battle: 41 v 4, under classic rules. Roll to begin the new one."
    page.locator("#calc-round").evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    button_top = top_of(page, "#calc-round")
    page.click("#calc-round")
    assert armies_left(page) == [7, 4]
    assert top_of(page, "#calc-round") == pytest.approx(button_top, abs=1)


@chromium_only
def test_rolling_along_a_path_and_to_the_limit(visit, address):
    page = visit(f"{address}?attackers=7&on-board=1&defenders=3,2,6,5&leave=2,9,1&rules=attacker.bonus=9,9", width=320)
    page.click("#calc-finish")
    assert armies_left(page) == [5, 0]
    assert shown(page, "defenders-caption") == "next: 2 defenders"
    assert shown(page, "headline").endswith("Territory 1 falls.")
    assert shown(page, "garrison") == "2 armies stay there; 4 can go on."
    assert texts(page, "#calc-attacker-dice sup")[0] == "+9"
    assert not layout_faults(page)
    page.click("#calc-finish")
    assert armies_left(page) == [1, 6]
    assert shown(page, "defenders-caption") == "territory 3 of 4"
    assert shown(page, "headline").endswith("The attack fails.")
    assert shown(page, "garrison") == "Its last 4 armies must hold territory 2."
    assert not layout_faults(page)
    assert shown(page, "luck") == "Luck had no part in it."
    assert marked_bar(page) == "11 defenders left"

    draws = "ties=draw+pairs=1+attacker.bonus=4+attacker.clamp=1+permanent-fortification+defender.bonus=9"
    page.goto(f"{address}?attackers=1000&defenders=1&rules={draws}")
    page.click("#calc-finish")
    assert "stops at 5,000 rounds" in shown(page, "note")


# For every reader.


def with_everything_on_show(visit, address, **options):
    """A path with rules, rolled to its end, with Balanced Blitz ticked afterwards."""
    query = "?attackers=40&defenders=1,12&rules=bunker+attacker.reroll_ones=3;classic&on-board=1"
    page = visit(address + query, **options)
    page.press("#calc-finish", "Enter")
    page.keyboard.press("Enter")
    page.get_by_label("Balanced Blitz (2021 version)").check()
    assert shown(page, "luck")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    return page


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 900)])
def test_accessibility_with_answers_and_with_mistakes(visit, address, scheme, width):
    page = with_everything_on_show(visit, address, width=width, scheme=scheme)
    assert not layout_faults(page)
    assert not accessibility_faults(page)
    enter(territory(page, 1), defenders="x", rules="y")
    assert not accessibility_faults(page)


@chromium_only
def test_forced_colors_print_and_no_scripts(visit, address):
    page = visit(address, forced_colors=True)
    fill_and_border = """(side) => {
        const style = getComputedStyle(document.querySelector(`#calc-chart .${side} i`));
        return [style.backgroundColor, style.borderTopColor];
    }"""
    black = "rgb(0, 0, 0)"
    white = "rgb(255, 255, 255)"
    assert page.evaluate(fill_and_border, "attacker") == [black, black]
    assert page.evaluate(fill_and_border, "defender") == [white, black]
    page.emulate_media(media="print")
    assert page.locator("#calculator").is_hidden()
    assert page.locator(f"#{ANCHOR}").is_hidden()
    page = visit(address, java_script_enabled=False)
    assert page.locator("#calculator").is_hidden()
    assert "With JavaScript" in page.inner_text("main")
