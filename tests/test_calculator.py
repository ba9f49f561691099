"""The calculator in real Chromium and Firefox, in a small page of its own, against the package."""

import json
import math
import random
import re
from collections import Counter
from urllib.parse import parse_qs, quote, urlsplit

import brute
import pytest
from browsers import accessibility_faults, chromium_only, travel

import riskstats as rs
from riskstats.outputs.words import percent
from riskstats.parameters import read
from riskstats.report import calculator
from riskstats.rules import NAMED, dice_rolled
from riskstats.rules.text import SETTINGS
from riskstats.strategy.needed import OutOfReach

pytest_plugins = ["browsers"]

ANCHOR = "overview-your-own-battle"
CHANCES = (0.5, 0.8, 0.9, 0.99)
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
<main><h1>Report</h1><h2 style="margin-bottom: 200vh">Overview</h2><h3 id="ANCHOR">Your own battle</h3>FRAGMENT
<a href="#strategy">Elsewhere</a><h2 id="strategy" style="margin: 100vh 0">Strategy</h2></main></html>"""


def whole_page(fragment):
    return PAGE.replace("ANCHOR", ANCHOR).replace("FRAGMENT", fragment)


@pytest.fixture(scope="module")
def fragment():
    return calculator.render(read({"compare": "defender.bonus=9,9"}))


@pytest.fixture(scope="module")
def address(tmp_path_factory, fragment):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(whole_page(fragment), "utf-8")
    return path.as_uri()


@pytest.fixture
def engine(visit, fragment, tmp_path):
    """Apply a function to many cases, with the script's own parts in reach."""
    opened = """
        const finish = (steps) => { for (;;) { const step = steps.next(); if (step.done) return step.value; } };
        const ask = (form) => Question.read({ attackers: "1", defenders: "1", leave: "", "on-board": false, ...form });
        window.each = (source, cases) => JSON.stringify(JSON.parse(cases).map(eval(source)));
    """
    path = tmp_path / "engine.html"
    path.write_text(whole_page(fragment.replace('"use strict";', opened)), "utf-8")
    page = visit(path.as_uri())
    return lambda source, cases: json.loads(page.evaluate("(given) => each(...given)", [source, json.dumps(cases)]))


# The arithmetic, against the package.


def some_text(rng):
    """Names and settings, of which a good share is wrong or in conflict."""

    def setting():
        key = rng.choice(list(SETTINGS))
        usual = {
            "faces": ["2", "4", "8", "8,6", "3,6", "6,3,8", "2,2,4", "20", "21", "1"],
            "bonus": ["1", "+1", "-1", "−2", "1,1", "0,2", "-3,0,1", "9,9", "9,9,9", "1,0,0,0,0", "101", "-0"],
            "clamp": ["true", "yes", "1", "false", "no", "0"],
            "match_dice": ["true", "no"],
            "ties": ["draw", "draw", "attacker", "defender"],
        }.get(key.rpartition(".")[2], ["0", "1", "1", "2", "2", "3", "04", "7"])
        return f"{key}={rng.choice(usual if rng.random() < 0.95 else ['', 'x', '1,2', '1.0', '1=1', 'constructor'])}"

    return "+".join(setting() if rng.random() < 0.6 else rng.choice(list(NAMED)) for _ in range(rng.randint(1, 4)))


def as_typed(rng, text):
    """The text in another case or spelling, or with a slip of the finger."""
    at = rng.randrange(len(text))
    return rng.choice(
        [
            text.upper(),
            text.replace("-", rng.choice("_ ")).replace("defense", "Defence"),
            re.sub(r"([+=,])", r" \1\t", text),
            text[:at] + rng.choice(" +=,-_.\xa0\x85") + text[at:],
            text[:at] + text[at + 1 :],
        ]
    )


def parsed(text):
    try:
        return rs.Rules.parse(text)
    except (TypeError, ValueError):
        return None


def some_rules(rng):
    return next(text for text in iter(lambda: some_text(rng), None) if parsed(text))


def test_texts_mean_what_they_mean_in_python(engine):
    rng = random.Random(1)
    texts = [some_text(rng) for _ in range(700)]
    texts += [as_typed(rng, text) for text in texts] + ["wall+" * 4 + "wall", "classic" + " " * 994, "__proto__"]
    stuck = "ties=draw+attacker.faces=2+defender.faces=2+attacker.dice=2"
    texts += [f"{stuck}+attacker.reroll_ones={n}+defender.reroll_ones=2+pairs={m}" for n in (0, 1, 2) for m in (1, 2)]
    answers = engine("(rules) => { const q = ask({ rules }); return q.rules?.[0] ?? q.mistakes.rules; }", texts)
    assert 0.25 < sum(isinstance(answer, str) for answer in answers) / len(texts) < 0.75
    for text, answer in zip(texts, answers):
        if (rules := parsed(text)) is None:
            assert isinstance(answer, str), text
            continue
        assert answer["text"] == str(rules), text
        for ours, theirs in zip(answer["sides"], (rules.attacker, rules.defender)):
            fields = {name: ours[name] for name in ("faces", "bonus", "clamp")}
            assert rs.Side(ours["dice"], reroll_ones=ours["rerolls"], **fields) == theirs, text


SOLVE = """(form) => {
    const { attackers, path, blitz } = ask(form);
    const { won, held, taken } = finish(Battle.solve(attackers, path, blitz));
    const needed = finish(Needed.attackers(path, blitz, [0.5, 0.99], 150));
    return { won: [...won], held: [...held], taken, needed };
}"""


def margins(answer):
    won, held = answer["won"], answer["held"]
    return {a: p for a, p in enumerate(won) if p} | {-d: p for d, p in enumerate(held) if p}


def agrees_on_needed(answer, defenders, **options):
    for chance, found in zip((0.5, 0.99), answer["needed"]):
        if found:  # a search that fails takes long, and is tested by itself
            assert found == rs.attackers_needed(defenders, chance=chance, **options), (defenders, options)


@pytest.mark.parametrize("blitz", [False, True])
def test_battles_and_paths_against_the_solver(engine, blitz):
    rng = random.Random(2)
    options = {"balanced_blitz": blitz}
    battles = [(rng.randint(1, 40), rng.randint(1, 25), name) for name in NAMED]
    battles += [(rng.randint(1, 20), rng.randint(1, 12), some_rules(rng)) for _ in range(60)]
    battles += [(30, 15, "capital"), (15, 10, "classic"), (9, 9, "attacker.faces=3,8,2+attacker.reroll_ones=1")]
    forms = [{"attackers": str(a), "defenders": str(d), "rules": r, "balanced-blitz": blitz} for a, d, r in battles]
    for (a, d, rules), answer in zip(battles, engine(SOLVE, forms)):
        outcome = rs.battle(a, d, rules=rules, **options)
        assert margins(answer) == pytest.approx(outcome.pmf.to_dict(), rel=1e-9, abs=0), (a, d, rules)
        assert answer["taken"][0]["certain"] == (outcome.pmf.index.min() > 0 or outcome.pmf.index.max() < 0)
        agrees_on_needed(answer, d, rules=rules, **options)

    paths = []
    for _ in range(25):
        path = [rng.randint(1, 6) for _ in range(rng.randint(2, 4))]
        rules = [rng.choice(["classic", some_rules(rng)]) for _ in path]
        paths.append((rng.randint(1, 30), path, rules, [rng.choice([1, 1, 1, 4]) for _ in path[1:]]))
    forms = [
        {"attackers": str(a), "defenders": str(path), "rules": ";".join(r), "leave": str(left), "balanced-blitz": blitz}
        for a, path, r, left in paths
    ]
    for (a, path, rules, leave), answer in zip(paths, engine(SOLVE, forms)):
        campaign = rs.campaign(a, path, rules=rules, leave=leave, **options)
        assert [each["p"] for each in answer["taken"]] == pytest.approx(campaign.taken, rel=1e-9, abs=0)
        expected = Counter()
        for taken, left, defenders, p in campaign.table.itertuples(index=False):
            expected[-defenders - sum(path[taken + 1 :]) if defenders else left] += p
        assert margins(answer) == pytest.approx(dict(expected), rel=1e-9, abs=0), (a, path, rules, leave)
        if set(leave) == {1}:
            agrees_on_needed(answer, path, rules=rules, **options)
        elif enough := answer["needed"][0]:
            short, met = (rs.campaign(n, path, rules=rules, leave=leave, **options).win for n in (enough - 1, enough))
            assert short < 0.5 <= met + 1e-12


def test_rolled_dice_follow_the_rules(engine):
    rng = random.Random(3)
    texts = [*NAMED, "defender.dice=3+pairs=2", "attacker.faces=3,8,2+attacker.reroll_ones=1"]
    texts += ["defender.reroll_ones=2+bunker", "attacker.bonus=-3,2+attacker.clamp=1"]
    texts += [some_rules(rng) for _ in range(15)]
    script = """(rules) => {
        let seed = 1;
        Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
        return Array.from({ length: 400 }, (_, i) => {
            const fight = new Rolling.Fight(ask({ rules, attackers: i % 8 ? "9" : "1", defenders: "9" }));
            return [fight.roll(1)[0], fight.rounds[0].losses];
        });
    }"""
    for text, rolls in zip(texts, engine(script, texts)):
        rules, results = rs.Rules.parse(text), Counter()
        for index, (throws, losses) in enumerate(rolls):
            assert tuple(map(len, throws)) == dice_rolled(rules, 9 if index % 8 else 1, 9)
            for side, dice in zip((rules.attacker, rules.defender), throws):
                ones = [shown for shown in dice if shown[0] == 1]
                assert [shown for shown in dice if len(shown) > 1] == ones[: side.reroll_ones], text
                assert all(set(shown[:-1]) == {1} and shown[-1] > 1 for shown in ones[: side.reroll_ones])
            attack, defense = ([shown[-1] for shown in dice] for dice in throws)
            pairs = list(zip(brute.counts_as(rules.attacker, attack), brute.counts_as(rules.defender, defense)))
            winners = [rules.ties if a == d else "attacker" if a > d else "defender" for a, d in pairs[: rules.pairs]]
            assert losses == [winners.count("defender"), winners.count("attacker")], text
            results[tuple(losses)] += bool(index % 8)
        n = results.total()
        for losses, p in rs.round_odds(*dice_rolled(rules, 9, 9), rules=rules).items():
            assert abs(results[losses] - n * p) <= 4.5 * math.sqrt(n * p * (1 - p)) + 1, text


@chromium_only
def test_armies_as_people_type_them(engine):
    good = {" 12 ": [12], "1,000": [1000], "1 000": [1000], "1e3": [1000], "10.0": [10], "\uff11\uff12": [12]}
    good |= dict.fromkeys(["3,2,6", "3 2 6", "3, 2, 6, ", "[3, 2, 6]", "3;2;6"], [3, 2, 6])  # noqa: RUF024
    good |= {"2, 100": [2, 100]}
    bad = dict.fromkeys(["", "0", "1001", "2.5", "1.000", "ten", "-3", "3,,2", "3, 0"], "from 1 to 1,000")
    bad |= {"2,100": "for a path write 2, 100", "600, 600": "1,000 defenders in all", "1, " * 101: "100 territories"}
    script = "(defenders) => { const q = ask({ defenders, rules: '' }); return q.mistakes.defenders ?? q.defenders; }"
    answers = dict(zip(good | bad, engine(script, [*good, *bad])))
    assert {text: answers[text] for text in good} == good
    assert all(message in answers[text] for text, message in bad.items()), answers


# What people see and do.


def enter(page, **fields):
    for name, value in fields.items():
        page.fill(f"#calculator [name={name}]", str(value))


def texts(page, selector):
    page.wait_for_function("!document.querySelector('#calculator [aria-busy=true]')")
    return page.locator(selector).all_text_contents()


def win(page):
    return texts(page, "#calc-win")[0]


def asked(page):
    """The form's fields, which the address must repeat."""
    form = page.evaluate("Object.fromEntries(new FormData(document.getElementById('calculator')))")
    form = {name: "1" if value == "on" else value for name, value in form.items() if value}
    assert {
        name: value
        for name, (value,) in parse_qs(urlsplit(page.evaluate("location.href")).query.replace("+", "%2B")).items()
    } == form
    return form


def test_what_is_shown(visit, address):
    page = visit(address, width=320)
    for a, d, rules in [(10, 10, "classic"), (1000, 1000, "classic"), (4, 9, "draws"), (60, 40, "capital+zombies")]:
        enter(page, attackers=f"{a:,}", defenders=d, rules=rules)
        outcome = rs.battle(a, d, rules=rules)
        assert win(page) == percent(outcome.win)
        average = outcome.expected_attackers
        assert texts(page, "#calc-averages td")[:2] == [f"{average:.2f}", f"{average / outcome.win:.1f}"]
        assert texts(page, "#calc-needed td") == [f"{rs.attackers_needed(d, chance=c, rules=rules):,}" for c in CHANCES]
        for ending, shown in zip(texts(page, "#calc-outcomes th"), texts(page, "#calc-outcomes td")):
            armies = [
                int(n.replace(",", "")) * (1 if "attacker" in ending else -1) for n in re.findall(r"[\d,]+", ending)
            ]
            p = outcome.pmf.loc[min(armies) : max(armies)].sum()
            assert float(shown.strip("<>%")) == pytest.approx(100 * p, abs=0.1), ending
        assert page.evaluate(
            "[...document.querySelectorAll('html, #calculator')].every(e => e.scrollWidth <= e.clientWidth)"
        )

    enter(page, attackers=10, defenders=10, rules="")
    page.locator("#calc-chart div").last.hover()
    assert texts(page, "#calc-reading") == [f"10 attackers left: {percent(rs.battle(10, 10).pmf[10])}"]
    page.press("#calc-chart", "ArrowLeft")
    assert texts(page, "#calc-reading") == [f"9 attackers left: {percent(rs.battle(10, 10).pmf[9])}"]
    page.press("[name=attackers]", "ArrowDown")
    assert win(page) == percent(rs.battle(9, 10).win)


@chromium_only
def test_only_a_certainty_is_shown_as_one(visit, address):
    page = visit(address)
    for a, d, rules, shown, key in [
        (10, 7, "classic", "79.98%", "defenders left when they hold (20.0%)"),
        (1000, 1, "classic", ">99.9%", "defenders hold too rarely to show (<0.1%)"),
        (1, 1000, "classic", "<0.1%", "attackers win too rarely to show (<0.1%)"),
        (5, 5, "attacker.bonus=9,9", "100%", "defenders never hold"),
        (5, 5, "defender.bonus=9,9", "0%", "attackers never win"),
    ]:
        enter(page, attackers=a, defenders=d, rules=rules)
        assert (win(page), key in texts(page, "#calc-key li")) == (shown, True)
    assert texts(page, "#calc-needed td") == ["out of reach"] * 4
    assert page.locator("#calc-chart .attacker").count() == 0

    enter(page, attackers=15, defenders=10, rules="classic")
    page.get_by_label("Balanced Blitz (2021 version)").check()
    assert win(page) == "100%" and "2021 version" in texts(page, "#calc-event")[0]
    page.press("#calc-round", "Enter")
    assert "no way to roll" in texts(page, "#calc-note")[0] and texts(page, "#calc-attackers-left") == ["15"]


@chromium_only
def test_typing_goes_on_during_the_largest_search(visit, address):
    rules = "attacker.faces=2+defender.faces=20"
    page = visit(f"{address}?attackers=1000&defenders=1000&rules={rules}")
    assert (
        page.evaluate(
            """() => {
            document.querySelector("[name=attackers]").dispatchEvent(new Event("input", { bubbles: true }));
            return document.querySelector("[aria-busy=true] #calc-needed").textContent;
        }"""
        )
        == "…………"
    )
    enter(page, defenders=600)
    with pytest.raises(OutOfReach):
        rs.attackers_needed(600, chance=0.5, rules=rules)
    assert texts(page, "#calc-needed td") == ["over 20,000"] * 4


def test_one_state_through_back_forward_and_reload(visit, address):
    page = visit(address)
    page.get_by_role("link").click()
    assert page.evaluate("location.search") == ""
    enter(page, attackers=14, defenders=9)
    page.get_by_label("include the army").check()
    page.get_by_role("link").click()
    page.get_by_label("Add a rule").select_option("capital")
    expected = {"attackers": "14", "defenders": "9", "on-board": "1", "rules": "capital"}
    for step in (-1, -1, 1, None, 1, -1):
        travel(page, step) if step else page.reload()
        assert (asked(page), win(page)) == (expected, "42.7%")
    assert texts(page, "#calc-counting") == ["including the army that stays behind"]
    assert texts(page, "#calc-needed td")[1] == str(rs.attackers_needed(9, rules="capital") + 1)

    page.evaluate(
        """() => { for (let i = 0; i < 300; i++) document.querySelector("[name=attackers]")
            .dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" })); }"""
    )
    page.wait_for_function("location.search.includes('attackers=314')")


def test_addresses(visit, address):
    page = visit(f"{address}?attackers=12&defenders=9&rules=defense-die%2Battacker-airfield&on-board=1")
    assert win(page) == percent(rs.battle(11, 9, rules="defense-die+attacker-airfield").win)
    assert 0 <= page.locator(f"#{ANCHOR}").bounding_box()["y"] < 100
    for written, meant in [
        ("Capital", "capital"),
        ("capital+zombies", "capital+zombies"),
        ("attack-die%20defense-die", "attack-die+defense-die"),
        ("Ammo+Shortage+%2B+wall", "ammo-shortage+wall"),
        ("defender.bonus=+1,1+pairs=1", "defender.bonus=1,1+pairs=1"),
    ]:
        page.goto(f"{address}?attackers=1+000&defenders=600&rules={written}#strategy")
        assert f"; {meant} rules" in texts(page, "#calc-summary")[0]
        assert page.locator(f"#{ANCHOR}").bounding_box()["y"] < 0
    for written, message in [("<b>constructor</b>", "“<b>constructor</b>”"), ("capitol", "did you mean capital?")]:
        page.goto(f"{address}?rules={quote(written)}")
        assert message in page.get_by_role("alert").inner_text() and page.locator("#calc-win").is_hidden()


def test_rules_stack_along_a_path(visit, address):
    page = visit(address)
    enter(page, attackers=20, defenders=3)
    for armies in "26":
        page.get_by_role("button", name="Add a territory").click()
        page.keyboard.type(armies)
    assert win(page) == "94.3%"
    for name in ("attack-die", "fortification"):
        page.get_by_label("Add a rule").select_option(name)
    assert "never wears out" in texts(page, "#calc-effects")[0]
    page.get_by_role("button", name="Remove fortification").click()
    page.get_by_label("Add rules to").select_option("to territory 3")
    page.focus("#calc-add")
    for key in ("ArrowDown", "ArrowDown"):  # passing classic must not choose it
        page.keyboard.press(key)
    assert asked(page)["rules"] == "attack-die"
    page.keyboard.press("Enter")
    assert asked(page)["rules"] == "attack-die; attack-die; attack-die+draws"
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Remove draws in territory 3").click()
    page.get_by_label("Add a rule").select_option("capital")
    enter(page, leave="4, 2")
    rules = ["attack-die", "attack-die", "attack-die+capital"]
    assert asked(page)["rules"] == "; ".join(rules)
    page.goto(page.evaluate("location.href").partition("#")[0])
    campaign = rs.campaign(20, [3, 2, 6], rules=rules, leave=[4, 2])
    assert texts(page, "#calc-taken td:last-child") == [percent(p) for p in campaign.taken]
    enter(page, defenders="3, 2")
    assert "once for each of 2 territories" in page.get_by_role("alert").inner_text()


def armies_left(page):
    return [int(text) for text in texts(page, "#calculator .armies b")]


def test_a_rolled_battle_is_kept(visit, address, browser_name):
    rules = "attacker.faces=2+attacker.reroll_ones=3+defender.faces=2"
    page = visit(f"{address}?attackers=40&defenders=30&rules={rules}", width=320, height=480)
    page.click("#calc-jump")
    page.keyboard.press("Enter")
    first, place = armies_left(page), page.locator("#calc-round").bounding_box()
    assert sum(first) == 68 and texts(page, "#calc-attacker-dice b") == ["2"] * 3
    assert texts(page, "#calc-outlook")[0].endswith(percent(rs.battle(*first, rules=rules).win, against=0.5))
    for _ in range(9):
        page.keyboard.press("Space")
    board = page.locator("#calc-board").bounding_box()
    assert page.locator("#calc-round").bounding_box() == place and 0 <= board["y"] <= 480 - board["height"]
    tenth = texts(page, "#calc-board")

    enter(page, attackers="", rules="zombies")
    page.reload()
    if browser_name == "chromium":  # Playwright cannot follow Firefox back to another page
        page.goto("about:blank")
        page.go_back()  # the page is made anew from its history entry, as in a restored tab
    assert texts(page, "#calc-board") == tenth and "40 attackers" in texts(page, "#calc-note")[0]
    page.click("#calc-finish")
    page.click("#calc-history summary")
    page.wait_for_selector("#calc-log li")
    log, (a, d) = texts(page, "#calc-log li"), armies_left(page)
    assert a * d == 0 and ("attacker wins" if a else "defender holds") in texts(page, "#calc-verdict")[0]
    assert log[0].endswith(f"{a} v {d} left.") and log[-1].endswith("{} v {} left.".format(*first))
    assert "1→2" in "".join(log)
    assert sum(map(int, re.findall(r"attacker loses (\d)", "".join(log)))) == 40 - a
    ratio = re.search(r"ratio: (.*)\.", texts(page, "#calc-tally")[0])[1]
    assert float(ratio) == pytest.approx((30 - d) / (40 - a), abs=0.0051)
    for button in ("restart", "undo", "undo"):
        page.click(f"#calc-{button}")
    assert texts(page, "#calc-board") == tenth


@chromium_only
def test_rolling_along_a_path_and_to_the_limit(visit, address):
    page = visit(f"{address}?attackers=7&on-board=1&defenders=3,2,6&leave=2,4&rules=attacker.bonus=9,9")
    page.click("#calc-finish")
    assert armies_left(page) == [5, 2] and "Territory 1 falls" in texts(page, "#calc-verdict")[0]
    assert texts(page, "#calc-attacker-dice sup")[0] == "+9"
    page.click("#calc-finish")
    assert armies_left(page) == [1, 6] and "no army can go on" in texts(page, "#calc-verdict")[0]

    draws = "ties=draw+pairs=1+attacker.bonus=4+attacker.clamp=1+fortification+defender.bonus=9"
    enter(page, attackers=1000, defenders=1, rules=draws)
    page.click("#calc-finish")
    assert "stops at 5,000 rounds" in texts(page, "#calc-note")[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_accessibility(visit, address, scheme):
    page = visit(f"{address}?attackers=20&defenders=3,12&rules=bunker+attacker.reroll_ones=3", width=320, scheme=scheme)
    page.click("#calc-round")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert not accessibility_faults(page)
    enter(page, defenders="x")
    assert not accessibility_faults(page)


@chromium_only
def test_forced_colors_print_and_no_scripts(visit, address):
    page = visit(address, forced_colors=True)
    colors = """(side) => {
        const style = getComputedStyle(document.querySelector(`#calc-chart .${side} i`));
        return [style.backgroundColor, style.borderTopColor];
    }"""
    black, white = "rgb(0, 0, 0)", "rgb(255, 255, 255)"
    assert [page.evaluate(colors, side) for side in ("attacker", "defender")] == [[black, black], [white, black]]
    page.emulate_media(media="print")
    assert page.locator("#calculator").is_hidden() and page.locator(f"#{ANCHOR}").is_hidden()
    page = visit(address, java_script_enabled=False)
    assert page.locator("#calculator").is_hidden() and "With JavaScript" in page.inner_text("main")
