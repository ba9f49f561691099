import json
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path

import brute
import numpy as np
import pandas as pd
import pytest
import referee
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import riskstats as rs
from riskstats.theory import check_certificate, prove_all_dice
from riskstats.theory.certificate import Gaps, Line

CLASSIC = prove_all_dice().certificate
PUBLISHED = Path(__file__).parents[2] / "data/all_dice_certificate.csv"


def rolls_fewer(rules, size):
    """The battles in which the solver's best play departs from all dice."""
    policy = rs.best_play(size, size, rules=rules).policy
    attack = np.minimum(policy.attackers, rules.attacker.dice)
    defense = np.minimum(policy.defenders, np.minimum(rules.defender.dice, attack if rules.match_dice else 6))
    fewer = policy[(policy.attacker_dice < attack) | (policy.defender_dice < defense)]
    return set(zip(fewer.attackers, fewer.defenders))


def test_the_classic_proof():
    proof = prove_all_dice()
    assert proof.proved and proof.counterexample is None and check_certificate(CLASSIC)
    assert referee.accepts(CLASSIC, rs.Rules())
    assert repr(proof) == "<Proof that all dice are best, classic rules: proved>"
    attacker, defender = {("attacker", dice, 0) for dice in (1, 2)}, {("defender", 1, dice) for dice in (1, 2, 3)}
    assert {line[:3] for line in CLASSIC} == attacker | defender
    roots = {(line.fixed, line.armies): line.roots for line in CLASSIC}
    assert max(roots) == ("defenders", 3) and len(roots) == 7
    assert roots["attackers", 4] == (Fraction(55, 216) ** 2, Fraction(295, 1296), *[Fraction(2890, 7776)] * 2)
    assert roots["defenders", 3] == (Fraction(49, 144) ** 2, *[Fraction(2275, 7776)] * 2)


def test_a_certificate_is_plain_data_in_any_order():
    assert check_certificate(CLASSIC[::-1])
    assert check_certificate(json.loads(json.dumps(CLASSIC, default=str)))


def test_the_published_certificate_passes_once_loaded():
    table = pd.read_csv(PUBLISHED)
    assert check_certificate(table)
    assert check_certificate(table.to_numpy())
    assert not check_certificate(table[1:])
    assert not check_certificate(table.replace("55/216", "56/216"))
    assert referee.accepts(table.assign(roots=table.roots.str.split(", ")).to_numpy(), rs.Rules())


@pytest.mark.parametrize("wrong", [None, str(PUBLISHED), [[1, 2, 3]]])
def test_what_is_no_certificate_is_refused(wrong):
    with pytest.raises(TypeError, match="certificate must be rows of side, dice"):
        check_certificate(wrong)


def test_the_referee_shares_no_code_with_the_package():
    for module in (referee, brute):
        assert "riskstats" not in Path(module.__file__).read_text(encoding="utf-8")


def test_the_referee_rejects_a_false_proof_that_deceives_the_package(monkeypatch):
    every_line = Gaps.lines
    monkeypatch.setattr(Gaps, "lines", lambda gaps: [line for line in every_line(gaps) if line.armies < 3])
    proof = prove_all_dice("bunker")
    assert proof.proved and check_certificate(proof.certificate, "bunker")
    assert not referee.accepts(proof.certificate, proof.rules)
    assert referee.gap(proof.rules, ("defender", 1, 3), 3, 16) < 0


def test_the_referee_rejects_a_false_proof_with_every_line(monkeypatch):
    monkeypatch.setattr(Gaps, "settles", lambda gaps, line: line.start == 3)
    proof = prove_all_dice("bunker")
    assert not referee.battles_left_open(proof.certificate, proof.rules)
    assert not referee.accepts(proof.certificate, proof.rules)


def test_the_referee_notices_a_line_that_is_left_out():
    rules = rs.Rules()
    spare = [line for line in CLASSIC if not referee.battles_left_open(set(CLASSIC) - {line}, rules)]
    assert [line[:5] for line in spare] == [("defender", 1, 1, "attackers", 4)]  # its rounds cost just one army


@pytest.mark.parametrize("name", ["zombies", "capital"])
def test_the_referee_accepts_other_proofs(name):
    proof = prove_all_dice(name)
    assert referee.accepts(proof.certificate, proof.rules)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda line: [],
        lambda line: [line, line],
        lambda line: [line._replace(armies=line.armies + 1)],
        lambda line: [line._replace(start=line.start - 1)],
        lambda line: [line._replace(start=10**9)],
        lambda line: [line._replace(step=line.step + 1)],
        lambda line: [line._replace(step=0)],
        lambda line: [line._replace(roots=line.roots[:-1])],
        lambda line: [line._replace(roots=(*line.roots[:-1], line.roots[-1] + Fraction(1, 10**30)))],
        lambda line: [line._replace(roots=tuple(map(float, line.roots)))],
        lambda line: [line._replace(roots=(-1, *line.roots))],
        lambda line: [line._replace(roots=(1, *line.roots))],
    ],
)
@pytest.mark.parametrize("i", [2, 3, -1])
def test_a_tampered_certificate_fails(tamper, i):
    i %= len(CLASSIC)
    assert not check_certificate([*tamper(CLASSIC[i]), *CLASSIC[:i], *CLASSIC[i + 1 :]])


@pytest.mark.parametrize("roots", [CLASSIC[2].roots[:-1], (-1, *CLASSIC[2].roots), (1, *CLASSIC[2].roots)])
def test_the_referee_rejects_wrong_roots(roots):
    assert referee.never_negative(CLASSIC[2], rs.Rules())
    assert not referee.never_negative(CLASSIC[2]._replace(roots=roots), rs.Rules())


@pytest.mark.parametrize("other", ["zombies", "draws", "attacker-commander", "capital", "attacker.dice=2"])
def test_a_certificate_holds_for_its_own_rules_only(other):
    assert not check_certificate(CLASSIC, other)


@pytest.mark.parametrize(
    ("sequence", "holds"),
    [
        (lambda n: 1000 + n, True),
        (lambda n: 1000 - n, False),  # negative only far beyond the terms that are computed
        (lambda n: 1000 + n if n > 1 else -1, False),  # negative only before the start
        (lambda n: 1000 + n if n < 6 else 0, False),  # zeros, but too few to mean anything
    ],
)
def test_the_checker_on_made_up_lines(sequence, holds):
    gaps = Gaps(rs.Rules())
    gaps.gap = lambda choice, a, d: sequence(d)
    assert gaps.settles(Line("defender", 1, 1, "attackers", 1, 2, 1, (1, 1))) is holds


@pytest.mark.parametrize("name", ["classic", "draws", "capital", "defender.dice=3+pairs=2"])
def test_gaps_off_the_lines_are_averages_of_earlier_ones(name):
    rules = rs.Rules.parse(name)
    gaps = Gaps(rules)
    assert gaps.win(6, 5) == rs.battle(6, 5, rules=rules, exact=True).win
    lines = {line[:5] for line in gaps.lines()}
    odds = rs.round_odds(3, rules.defender.dice, rules=rules)
    for choice, a, d in product({line[:3] for line in lines}, range(1, 10), range(1, 10)):
        if (gap := gaps.gap(choice, a, d)) and not lines & {(*choice, "attackers", a), (*choice, "defenders", d)}:
            assert gap == sum(p * gaps.gap(choice, a - i, d - j) for (i, j), p in odds.items())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("draws", "at 2 v 2 the attacker gains by rolling 1 die"),
        ("attacker-commander", "at 2 v 2 the attacker gains by rolling 1 die"),
        ("defender-commander", "at 2 v 3 the defender gains by rolling 1 die against 2"),
        ("bunker", "at 3 v 16 the defender gains by rolling 1 die against 3"),
        ("attack-die+defense-die+defender-airfield", "the defender gains"),
    ],
)
def test_counterexamples(name, words):
    proof = prove_all_dice(name)
    assert not proof.proved and proof.certificate is None and words in repr(proof)
    assert proof.counterexample[:2] == min(rolls_fewer(proof.rules, 20), key=sum)


def test_an_open_question_says_so():
    proof = prove_all_dice("ties=draw+attacker.dice=2")
    assert not proof.proved and proof.counterexample is None and "neither proved nor refuted" in repr(proof)


@st.composite
def rule_sets(draw):
    def side():
        faces = draw(st.lists(st.integers(3, 6), min_size=2, max_size=3))
        bonus = draw(st.lists(st.integers(-1, 1), max_size=2))
        return rs.Side(len(faces), faces=faces, bonus=bonus, reroll_ones=draw(st.integers(0, 1)))

    ties = draw(st.sampled_from(["defender", "attacker"] * 3 + ["draw"]))
    with suppress(ValueError):  # a battle that could never end
        return rs.Rules(side(), side(), ties, draw(st.integers(0, 4)) == 4, draw(st.sampled_from([None, 1, 2])))
    assume(False)


@settings(max_examples=25)
@given(rule_sets())
@example(rs.Rules.parse("attacker.bonus=9,9"))
@example(rs.Rules.parse("defender.bonus=9,9"))
@example(rs.Rules.parse("attacker.dice=1+defender.dice=1"))
def test_no_verdict_is_false(rules):
    proof = prove_all_dice(rules)
    if proof.proved:
        assert check_certificate(proof.certificate, rules) and not rolls_fewer(rules, 25)
        assert referee.accepts(proof.certificate, rules)
    elif proof.counterexample:
        a, d, side, dice, against, gain = proof.counterexample

        def win(a, d):
            return rs.battle(a, d, rules=rules, exact=True).win

        def after(attack, defense=None):
            odds = rs.round_odds(attack, defense or brute.most_defense(rules, attack, d), rules=rules)
            return sum(p * win(a - i, d - j) for (i, j), p in odds.items())

        better = after(dice) - win(a, d) if side == "attacker" else after(against) - after(against, dice)
        assert gain == better > 0
