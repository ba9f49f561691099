"""The calculator's arithmetic in real Chromium and Firefox, against the package."""

import json
import math
import random
import re
from collections import Counter

import brute
import pytest
from browsers import chromium_only
from calculator_page import calculator_form, page_with, saved

import riskstats as rs
from riskstats.cli import main
from riskstats.rules import NAMED, dice_rolled
from riskstats.rules.text import SETTINGS

pytest_plugins = ["browsers"]

OPENING = """
    function finish(steps) {
        let step = steps.next();
        while (!step.done) step = steps.next();
        return step.value;
    }
    const ask = (keys) => Question.read(Keys.toForm({ ...Keys.ABSENT, ...keys }));
    window.each = (source, cases) => JSON.stringify(JSON.parse(cases).map(eval(source)));
"""
USUAL_VALUES = {
    "faces": ["2", "4", "8", "8,6", "3,6", "6,3,8", "2,2,4", "20", "21", "1"],
    "bonus": ["1", "+1", "-1", "−2", "1,1", "0,2", "-3,0,1", "9,9", "9,9,9", "1,0,0,0,0", "101", "-0"],
    "clamp": ["true", "yes", "1", "false", "no", "0"],
    "match_dice": ["true", "no"],
    "ties": ["draw", "draw", "attacker", "defender"],
}
USUAL_NUMBERS = ["0", "1", "1", "2", "2", "3", "04", "7"]
WRONG_VALUES = ["", "x", "1,2", "1.0", "1=1", "constructor"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    form = calculator_form().replace('"use strict";', OPENING)
    return saved(page_with(form), tmp_path_factory.mktemp("engine"))


@pytest.fixture
def engine(visit, address):
    """Apply a JavaScript function to many cases, with the calculator's own parts in reach."""
    page = visit(address)

    def apply(source, cases):
        answers = page.evaluate("(given) => each(...given)", [source, json.dumps(cases)])
        return json.loads(answers)

    return apply


def some_part(rng):
    if rng.random() >= 0.6:
        return rng.choice(list(NAMED))
    key = rng.choice(list(SETTINGS))
    usual = USUAL_VALUES.get(key.rpartition(".")[2], USUAL_NUMBERS)
    values = usual if rng.random() < 0.95 else WRONG_VALUES
    return f"{key}={rng.choice(values)}"


def some_text(rng):
    """Names and settings, of which a good share is wrong or in conflict."""
    return "+".join(some_part(rng) for _ in range(rng.randint(1, 4)))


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
    text = some_text(rng)
    return text if parsed(text) else some_rules(rng)


def test_texts_mean_what_they_mean_in_python(engine):
    rng = random.Random(1)
    texts = [some_text(rng) for _ in range(700)]
    texts += [as_typed(rng, text) for text in texts]
    texts += ["wall+wall+wall+wall+wall", "classic" + " " * 994, "__proto__"]
    stuck = "ties=draw+attacker.faces=2+defender.faces=2+attacker.dice=2+defender.reroll_ones=2"
    texts += [f"{stuck}+attacker.reroll_ones={ones}+pairs={pairs}" for ones in (0, 1, 2) for pairs in (1, 2)]
    answers = engine("(text) => Risk.attempt(() => Risk.Rules.parse(text))", texts)
    refused = sum("mistake" in answer for answer in answers)
    assert 0.25 < refused / len(texts) < 0.75
    for text, answer in zip(texts, answers):
        rules = parsed(text)
        if rules is None:
            assert "mistake" in answer, text
            continue
        assert answer["value"]["text"] == str(rules), text
        for name in ("attacker", "defender"):
            fields = answer["value"][name]
            fields["reroll_ones"] = fields.pop("rerolls")
            assert rs.Side(**fields) == getattr(rules, name), text


SOLVE = """(keys) => {
    const { attackers, path, blitz } = ask(keys);
    const { won, held, taken } = finish(Battle.solve(attackers, path, blitz));
    const needed = finish(Needed.attackers(path, blitz, [0.5, 0.99], 150));
    return { won: [...won], held: [...held], taken, needed };
}"""


def keys_of(attackers, defenders, rules, blitz=False, leave=""):
    armies = {"attackers": str(attackers), "defenders": str(defenders), "leave": str(leave)}
    return armies | {"rules": rules, "balanced-blitz": blitz}


def margins(answer):
    won = {left: chance for left, chance in enumerate(answer["won"]) if chance}
    held = {-left: chance for left, chance in enumerate(answer["held"]) if chance}
    return won | held


def closely(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def check_needed(answer, defenders, **options):
    for chance, found in zip((0.5, 0.99), answer["needed"]):
        if found:  # a search that fails takes long, and is tested by itself
            assert found == rs.attackers_needed(defenders, chance=chance, **options), (defenders, options)


def check_battles(engine, rng, blitz):
    battles = [(rng.randint(1, 40), rng.randint(1, 25), name) for name in NAMED]
    for _ in range(60):
        battles.append((rng.randint(1, 20), rng.randint(1, 12), some_rules(rng)))
    battles += [(30, 15, "capital"), (15, 10, "classic"), (9, 9, "attacker.faces=3,8,2+attacker.reroll_ones=1")]
    answers = engine(SOLVE, [keys_of(*battle, blitz) for battle in battles])
    for battle, answer in zip(battles, answers):
        attackers, defenders, rules = battle
        chances = rs.battle(attackers, defenders, rules=rules, balanced_blitz=blitz).pmf
        assert margins(answer) == closely(chances.to_dict()), battle
        is_certain = chances.index.min() > 0 or chances.index.max() < 0
        assert answer["taken"][0]["certain"] == is_certain, battle
        check_needed(answer, defenders, rules=rules, balanced_blitz=blitz)


def some_attack(rng):
    path = [rng.randint(1, 6) for _ in range(rng.randint(2, 4))]
    rules = [rng.choice(["classic", some_rules(rng)]) for _ in path]
    leave = [rng.choice([1, 1, 1, 4]) for _ in path[1:]]
    return rng.randint(1, 30), path, rules, leave


def margins_along(path, campaign):
    """The attackers left, or minus the defenders left on the whole path."""
    chances = Counter()
    for taken, attackers, defenders, chance in campaign.table.itertuples(index=False):
        untouched = sum(path[taken + 1 :])
        margin = -defenders - untouched if defenders else attackers
        chances[margin] += chance
    return dict(chances)


def check_paths(engine, rng, blitz):
    attacks = [some_attack(rng) for _ in range(25)]
    keys = [keys_of(attackers, path, ";".join(rules), blitz, leave) for attackers, path, rules, leave in attacks]
    for attack, answer in zip(attacks, engine(SOLVE, keys)):
        attackers, path, rules, leave = attack
        options = {"rules": rules, "balanced_blitz": blitz}
        campaign = rs.campaign(attackers, path, leave=leave, **options)
        assert [each["chance"] for each in answer["taken"]] == closely(campaign.taken), attack
        assert margins(answer) == closely(margins_along(path, campaign)), attack
        enough = answer["needed"][0]
        if set(leave) == {1}:
            check_needed(answer, path, **options)
        elif enough:
            assert rs.campaign(enough - 1, path, leave=leave, **options).win < 0.5
            assert rs.campaign(enough, path, leave=leave, **options).win >= 0.5 - 1e-12


@pytest.mark.parametrize("blitz", [False, True])
def test_battles_and_paths_against_the_solver(engine, blitz):
    rng = random.Random(2)
    check_battles(engine, rng, blitz)
    check_paths(engine, rng, blitz)


def check_rerolls(side, dice):
    ones = [shown for shown in dice if shown[0] == 1]
    rerolled = [shown for shown in dice if len(shown) > 1]
    assert rerolled == ones[: side.reroll_ones]
    for *earlier, last in rerolled:
        assert set(earlier) == {1} and last > 1


def losses_by_brute_force(rules, attack, defense):
    attack_scores = brute.counts_as(rules.attacker, [shown[-1] for shown in attack])
    defense_scores = brute.counts_as(rules.defender, [shown[-1] for shown in defense])
    winners = Counter()
    for ours, theirs in list(zip(attack_scores, defense_scores))[: rules.pairs]:
        higher = "attacker" if ours > theirs else "defender"
        winners[rules.ties if ours == theirs else higher] += 1
    return winners["defender"], winners["attacker"]


def test_rolled_dice_follow_the_rules(engine):
    rng = random.Random(3)
    texts = [*NAMED, "defender.dice=3+pairs=2", "attacker.faces=3,8,2+attacker.reroll_ones=1"]
    texts += ["defender.reroll_ones=2+bunker", "attacker.bonus=-3,2+attacker.clamp=1"]
    texts += [some_rules(rng) for _ in range(15)]
    script = """(rules) => {
        let seed = 1;
        Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
        return range(1, 400).map((turn) => {
            const attackers = turn % 8 ? 9 : 1;
            const fight = new Rolling.Fight(ask({ rules, attackers: String(attackers), defenders: "9" }));
            const [throws] = fight.roll(1);
            const { losses } = fight.rounds[0];
            return [attackers, throws, [losses.attacker, losses.defender]];
        });
    }"""
    for text, rounds in zip(texts, engine(script, texts)):
        rules = rs.Rules.parse(text)
        seen = Counter()
        for attackers, (attack, defense), losses in rounds:
            assert (len(attack), len(defense)) == dice_rolled(rules, attackers, 9), text
            check_rerolls(rules.attacker, attack)
            check_rerolls(rules.defender, defense)
            assert tuple(losses) == losses_by_brute_force(rules, attack, defense), text
            if attackers == 9:
                seen[tuple(losses)] += 1
        for losses, chance in rs.round_odds(*dice_rolled(rules, 9, 9), rules=rules).items():
            expected = seen.total() * chance
            standard_error = math.sqrt(expected * (1 - chance))
            assert abs(seen[losses] - expected) <= 4.5 * standard_error + 1, text


@chromium_only
def test_luck_is_worded_as_the_command_line_words_it(engine, capsys):
    battles = [(12, 10, "classic")] * 60 + [(3, 2, "capital")] * 10 + [(2, 2, "attacker.bonus=9,9")]
    cases = []
    printed = []
    for seed, (attackers, defenders, rules) in enumerate(battles):
        main(["roll", str(attackers), str(defenders), "--rules", rules, "--seed", str(seed)])
        text = capsys.readouterr().out
        attackers_left, defenders_left = map(int, re.findall(r"left: (\d+)", text))
        side = "attacker" if attackers_left else "defender"
        ending = {"side": side, "left": attackers_left + defenders_left}
        cases.append([keys_of(attackers, defenders, rules), ending])
        printed.append(re.search(r"^.*luck.*$", text, re.IGNORECASE | re.MULTILINE)[0])
    script = """([keys, ending]) => {
        const { attackers, path } = ask(keys);
        return Luck.inWords(ending, finish(Battle.solve(attackers, path, false)));
    }"""
    assert engine(script, cases) == printed
    assert {line.split()[0] for line in printed} == {"Ordinary", "Lucky", "Very", "Luck"}


@chromium_only
def test_armies_as_people_type_them(engine):
    good = {" 12 ": [12], "1,000": [1000], "1 000": [1000], "1e3": [1000], "10.0": [10], "\uff11\uff12": [12]}
    good |= {text: [3, 2, 6] for text in ("3,2,6", "3 2 6", "3, 2, 6, ", "[3, 2, 6]", "3;2;6")}
    good |= {"2, 100": [2, 100]}
    bad = dict.fromkeys(["", "0", "1001", "2.5", "1.000", "ten", "-3", "3,,2", "3, 0"], "from 1 to 1,000")
    bad |= {"2,100": "for a path write 2, 100", "600, 600": "1,000 defenders in all", "1, " * 101: "100 territories"}
    armies = engine("(defenders) => ask({ defenders }).path.map((each) => each.defenders)", list(good))
    assert armies == list(good.values())
    messages = engine("(defenders) => ask({ defenders }).mistakes[0].message", list(bad))
    for expected, message in zip(bad.values(), messages):
        assert expected in message


@chromium_only
def test_any_rows_come_back_from_their_address(engine):
    """With the same question, or with mistakes in the same fields."""
    rng = random.Random(4)
    armies = ["1", "2", "3", "100", "250", " 7 ", "1e1", "4,", "", "x", "0", "2,100", "3 2"]
    forms = []
    for _ in range(400):
        texts = armies if rng.random() < 0.5 else armies[:5]
        rows = []
        for _ in range(rng.randint(2, 4)):
            rules = rng.choice(["", "classic", "capital + zombies", "capitol"])
            rows.append({"defenders": rng.choice(texts), "rules": rules, "leave": rng.choice(texts)})
        forms.append({"attackers": "20", "onBoard": rng.random() < 0.5, "blitz": False, "territories": rows})
    script = """(form) => [form, Keys.toForm(Keys.fromForm(form))].map((each) => {
        const { mistakes, ...question } = Question.read(each);
        return [question, mistakes.map(({ field, place }) => [field, place])];
    })"""
    for form, (typed, reopened) in zip(forms, engine(script, forms)):
        assert reopened == typed, form
