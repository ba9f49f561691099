import json
import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from io import StringIO
from pathlib import Path

import brute
import pandas as pd
import pytest

import riskstats as rs
from riskstats.cli import main, odds
from riskstats.cli.arguments import EXAMPLES

COMMAND = [sys.executable, "-m", "riskstats"]


@pytest.fixture
def run(capsys):
    def run(line):
        assert main(shlex.split(line)) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return run


@pytest.mark.parametrize(
    "armies",
    [
        "10 10",
        "10v10",
        "10 vs 10",
        "10 VS. 10",
        "10 against 10",
        "'10 10'",
        "10x10",
        "10 --rules classic 10",
        "11 10 --on-board",
    ],
)
def test_ways_to_type_a_battle(run, armies):
    assert run(f"odds {armies} --json")["win"] == rs.battle(10, 10).win


@pytest.mark.parametrize("chance", ["80%", "0.8", "0,8", ".8", "80"])
def test_ways_to_type_a_chance(run, chance):
    assert run(f"needed 7 --chance {chance} --json")["attackers"] == 11


def test_odds(run):
    text = run("odds 10 10")
    assert run("10 10") == text
    assert all(part in text for part in ("56.8%", "2.69 on average, or 4.74 if", "1%: -9", "exclude the army"))
    assert run("odds 1,000 1,000 --json")["attackers"] == 1000
    assert Fraction(run("odds 4 2 --exact --json")["win"]) == Fraction(2279684105, 2902376448)
    assert run("odds 20 5 3 1 --rules draws --json")["taken"] == list(rs.campaign(20, [5, 3, 1], rules="draws").taken)
    assert len(run("odds 1000 1 --exact --rules attacker.dice=6+defender.faces=20")) > 8_600


def rows(text):
    """Each line's cells, by its first."""
    return {first: rest for first, *rest in (re.split(r"\s{2,}", line.strip()) for line in text.splitlines())}


def test_each_number_of_a_battle_stands_beside_its_label(run):
    text = run("odds 10 10")
    seen = rows(text)
    assert text.startswith("10 attackers v 10 defenders, classic rules\n")
    assert (seen["Attacker wins"], seen["Defender holds"]) == (["56.8%"], ["43.2%"])
    assert seen["Attackers left"] == ["2.69 on average, or 4.74 if they win"]
    assert seen["Defenders left"] == ["1.76 on average, or 4.08 if they win"]
    assert "Mean +0.93, standard deviation 4.87" in seen
    assert seen["Quantiles"] == ["1%: -9", "30%: -3", "50%: +2", "70%: +4", "99%: +9"]
    assert rows(run("odds 11 10 --on-board"))["Attackers left"] == ["3.69 on average, or 5.74 if they win"]
    assert rows(run("odds 1 1 --exact"))["Attacker wins"] == ["41.7% = 5/12"]


@pytest.mark.parametrize("armies", [(10, 10), (60, 70)])
def test_the_bars_are_the_distribution(run, armies):
    pmf = rs.battle(*armies).pmf
    bars = re.findall(r"(?m)^ *([+-]\d+)(?: to ([+-]\d+))? +<?([\d.]+)% *([█#]*)$", run("odds {} {}".format(*armies)))
    chances = [pmf.loc[int(first) : int(last or first)].sum() for first, last, _, _ in bars]
    assert sum(chances) == pytest.approx(1) and sorted(bars, key=lambda bar: int(bar[0])) == bars
    for (first, last, percent, bar), p in zip(bars, chances):
        assert int(first) * int(last or first) > 0
        assert float(percent) == pytest.approx(max(100 * p, 0.1), abs=0.05)
        assert len(bar) == round(40 * p / max(chances))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "11 5 --retreat-at 7",
            {"Attacker wins": "50.7%", "Attacker is wiped out": "0%", "Attacker retreats": "49.3%"},
        ),
        ("10 10 --stop-when outnumbered", {"Attacker wins": "37.2%", "Attacker retreats": "59.2%"}),
        ("5 3 --rules risiko --stop-when fewer-dice", {"Attacker wins": "51.2%"}),
        ("6 5 --wear-down-to 2", {"Defenders down to 2 or fewer": "80.0%"}),
        ("10 10 --win-with 6", {"Attacker wins with 6 or more left": "20.3%"}),
        ("11 10 --win-with 7 --on-board", {"Attacker wins with 7 or more left": "20.3%"}),
        ("15 10 --balanced-blitz", {"Attacker wins": "100%", "Defender holds": "0%"}),
    ],
)
def test_stops_and_chances(run, line, expected):
    seen = rows(run(f"odds {line}"))
    assert {label: seen[label][0] for label in expected} == expected


@pytest.mark.parametrize("line", ["odds 10 10", "odds 10 3 3", "needed 7", "needed 3 3", "needed 7 --defend"])
def test_balanced_blitz_is_used_and_labelled(run, line):
    assert "2021" in run(f"{line} --balanced-blitz")
    answer = run(f"{line} --balanced-blitz --json")
    assert answer["win"] == pytest.approx(
        rs.campaign(answer["attackers"], answer["defenders"], balanced_blitz=True).win
    )


def test_paths(run):
    text = run("odds 10 2 3 10")
    for place, defenders in enumerate([2, 3, 10], 1):
        taken = brute.campaign_win([rs.Rules()] * 3, 10, [2, 3, 10][:place])
        assert rows(text)[str(place)] == [str(defenders), f"{float(taken):.1%}"]
    assert "takes them all: 13.0%" in text
    assert "them all: 81.3%" in run("odds 20 3 2 6 --leave 4 2") == run("odds 20 3 2 6 --leave 4,2")
    attack = rs.campaign(20, [3, 2, 6], retreat_at=5)
    won = attack.table.query("territories_taken == 3")
    text = run("odds 21 3 2 6 --retreat-at 6 --on-board")
    assert "them all: 81.1%" in text and f"if so: {won.attackers_left @ won.probability / attack.win + 1:.2f}" in text
    options = {"rules": ["wall", "wall", "wall+bunker"], "leave": 3, "retreat_at": 2}
    flags = "--rules wall --rules-in 3=bunker --leave 3 --retreat-at 2"
    assert run(f"odds 20 3 2 6 {flags} --json")["win"] == rs.campaign(20, [3, 2, 6], **options).win
    assert run(f"needed 3 2 6 {flags} --json")["attackers"] == rs.attackers_needed([3, 2, 6], **options)
    assert "wall rules, wall+bunker in territory 3, retreat at 2" in run(f"needed 3 2 6 {flags}")


def test_needed(run):
    answer, chance, _ = run("needed 7").splitlines()
    assert answer == "It takes 11 attackers to beat 7 defenders at least 80% of the time."
    assert chance == f"The chance is then {float(brute.win(rs.Rules(), 11, 7)):.1%}, under classic rules."
    held = "It takes 11 defenders to hold against 10 attackers at least 50% of the time.\nThe chance is then 50.6%"
    assert run("needed 10 --defend --chance 50%").startswith(held)
    assert run("needed 1 1 --leave 10500 --json")["attackers"] == 10_500 + rs.attackers_needed([1, 1]) - 1


def test_rules(run):
    text = run("rules --rules bunker")
    assert rows(text)["Attacker loses"] == ["Defender loses", "Chance", "Exactly"]
    assert rows(text)["0"] == ["2", "23.9%", "155/648"] and "the defender gets +1 on the highest die" in text
    assert re.search(r"From Risk Legacy\n(  .*\n)*  permanent-fortification .*never wears out", run("rules"))


def test_a_second_option_is_reported(capsys):
    assert main(["odds", "5", "5", "--retreat-at", "1", "--retreat-at", "2"]) == 0
    out, error = capsys.readouterr()
    assert "retreat at 2" in out and "--retreat-at '2' replaces --retreat-at '1'" in error


@pytest.mark.parametrize("command", ["odds 5 5", "needed 5", "roll 5 5", "table 5 5", "rules", "plan", "report"])
def test_a_second_set_of_rules_is_refused(command, capsys):
    assert main([*command.split(), "--rules", "capital", "--rules", "zombies"]) == 2
    out, error = capsys.readouterr()
    assert not out and "--rules is given twice" in error and "capital+zombies" in error


def test_on_board_shifts_every_count_of_attackers(run):
    plain, board = run("odds 11 5 --retreat-at 7 --json"), run("odds 12 5 --retreat-at 8 --on-board --json")
    shifted = {name: plain[name] + 1 for name in ("attackers", "retreat_at", "expected_attackers")}
    assert board == plain | shifted | {"on_board": True}
    assert run("needed 7 --on-board --json")["attackers_needed"] == 12
    assert run("needed 11 --defend --on-board --json")["defenders"] == rs.defenders_needed(10)
    plain, board = (run(f"roll {armies} --seed 1 --rounds --json") for armies in ("9 5", "10 5 --on-board"))
    assert board["rounds"] == [r | {"attackers_left": r["attackers_left"] + 1} for r in plain["rounds"]]
    assert run("table 3 1 --on-board --json")["table"][0] == run("table 2 1 --json")["table"][0] | {"attackers": 2}
    for line in ("odds 5 5", "odds 5 1 1", "needed 3", "needed 3 --defend", "roll 5 5"):
        assert "exclude the army" in run(line)
        assert "include the army" in run(f"{line} --on-board")


def test_roll(run):
    *_, last = rs.play(200, 150, seed=1)
    answer = run("roll 200 150 --seed 1 --json")
    assert (answer["attackers_left"], answer["defenders_left"]) == last[4:6]
    assert answer["cdf"] == rs.battle(200, 150).cdf(last.attackers_left)
    unseeded = run("roll 20 20 --json")
    assert run(f"roll 20 20 --json --seed {unseeded['seed']}") == unseeded
    assert "retreats after 0 rounds" in run("roll 3 3 --retreat-at 3")
    assert "retreats after 0 rounds" in run("roll 3 4 --stop-when outnumbered")


def test_roll_as_text(run):
    text = run("roll 8 5 --rounds --rules attacker.reroll_ones=2 --seed 3")
    played = list(rs.play(8, 5, rules="attacker.reroll_ones=2", seed=3))
    for number, each in enumerate(played, 1):
        attack, defense, lost, left = rows(text)[str(number)]
        assert (attack.replace("1>", ""), defense) == tuple(" ".join(map(str, dice)) for dice in each[:2])
        assert re.findall(r"1>(.)", attack) == list(map(str, each.attacker_rerolls))
        assert (lost, left) == ("{} v {}".format(*each[2:4]), "{} v {}".format(*each[4:6]))
    assert any(each.attacker_rerolls for each in played) and played[-1][4:6] == (7, 0)
    assert "The attacker wins after 4 rounds.\nAttackers left: 7 (lost 1). Defenders left: 0 (lost 5)." in text
    o = rs.battle(8, 5, rules="attacker.reroll_ones=2")
    assert f"worse in {o.cdf(6):.1%} of battles and better in {1 - o.cdf(7):.1%}" in text
    assert f"The chance to win was {o.win:.1%}" in text


def test_luck_is_credited_to_the_side_that_had_it(run):
    verdicts = set()
    for seed in range(12):
        line = f"roll 1 1 --seed {seed} --rules attacker.faces=20+defender.faces=20+defender.bonus=7"
        verdicts.add((run(f"{line} --json")["result"], run(line).splitlines()[-2].partition(":")[0]))
    assert verdicts == {("win", "Lucky for the attacker"), ("loss", "Ordinary luck")}


def test_a_battle_too_large_to_solve_is_still_rolled(run):
    assert "too large to work out" in run("roll 2001 2000 --wear-down-to 1990")


def test_table(run, monkeypatch):
    pd.testing.assert_frame_equal(pd.read_csv(StringIO(run("table 4 3"))), rs.grid(4, 3), rtol=1e-11)
    pd.testing.assert_frame_equal(pd.DataFrame(run("table 101 100 --json")["table"]), rs.grid(101, 100))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("table 2 2").splitlines()[-1].split() == ["2", "75", "36"]
    assert run("table 2 2 --rules attacker.bonus=9,9").splitlines()[-1].split() == ["2", "100", "100"]
    assert run("table 2 2 --csv").startswith("attackers,defenders,win")


@pytest.mark.parametrize("line", [line for name in EXAMPLES if name != "report" for line, _ in EXAMPLES[name]])
def test_the_examples_in_the_help(run, line, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path if "--blank-game" in line else Path(__file__).parents[2] / "docs")  # for game.csv
    assert run(line).strip()
    assert "--csv" in line or "--blank-game" in line or run(f"{line} --json")["rules"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds 10", "the attackers and then the defenders"),
        ("odds ten 10", "'ten'"),
        ("odds 1.000 5", "ambiguous"),
        ("odds 1 000 5", "ambiguous"),
        ("odds 20 5,3", "ambiguous"),
        ("odds '1 500' 5", "write 1500"),
        ("odds 1\u202f500 5", "write 1500"),
        ("needed '1 500'", "write 1500"),
        ("odds 12 8 v 15", "ambiguous"),
        ("odds 12 v 3x2", "ambiguous"),
        ("needed 3 v 4", "one side only"),
        ("odds 9 2 2 --leave 1,500", "ambiguous"),
        ("odds 9 2 2 --leave 1 2", "but the last"),
        ("odds 9 2 --leave 2", "--leave is for a campaign"),
        ("odds 9 2 2 --rules-in 3=capital", "from 1 to 2"),
        ("odds 9 2 2 --rules-in capital", "3=capital"),
        ("odds 9 2 2 --rules bunker --rules-in 2=classic", "classic is ambiguous"),
        ("odds 9 2 2 --rules-in 1=capital --rules-in 1=bunker", "twice"),
        ("odds 9 2 2 --win-with 2", "--win-with is for one battle"),
        ("odds 9 2 --balanced-blitz --retreat-at 2", "Balanced Blitz"),
        ("roll 9 2 --balanced-blitz", "no way to roll"),
        ("needed 9 --defend --retreat-at 2", "--defend"),
        (
            "roll 90000 90000 --rules draws+pairs=1+attacker.faces=2+defender.faces=2+attacker.dice=6+defender.dice=6",
            "rounds",
        ),
        ("odds -3 5", "-3"),
        ("odds 0 5 --on-board", "--on-board"),
        ("odds 200000 5", "100,000"),
        ("odds 5 5 --rules clasic", "did you mean classic"),
        ("odds 5 5 5 --exact", "campaign"),
        ("odds 5 5 --bogus", "--bogus"),
        ("needed 7 90%", "--chance"),
        ("odds 5 5 --rules airfield", "attacker-airfield or defender-airfield"),
        ("odds 1002 5 --exact --on-board", "1001 (without the army"),
        ("needed 5 --chance 1", "1% or 100%"),
        ("needed 5 --chance 100%", "certainty"),
        ("needed 5 5 --defend", "one number"),
        ("roll 5 5 --seed x", "--seed"),
        ("ods 5 5", "did you mean odds"),
        ("report --size 0", "--size"),
        ("report --size 1000 --method simulated --samples 100000", "exact method"),
    ],
)
def test_errors_are_one_line(capsys, line, cause):
    assert main(shlex.split(line)) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*COMMAND, "table", "300", "300"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read() == b""


def test_ctrl_c_is_quiet(capsys, monkeypatch):
    def interrupted(options):
        raise KeyboardInterrupt

    monkeypatch.setattr(odds, "answer", interrupted)
    assert main(["odds", "1", "1"]) == 130
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("setting", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_plain_ascii_without_utf8(setting):
    out = subprocess.check_output([*COMMAND, "odds", "10", "10"], env=os.environ | setting)
    assert out.isascii() and b"####" in out


@pytest.mark.parametrize("line", ["odds 10 10", "odds 9 2 2", "needed 7", "roll 5 5", "rules"])
def test_quick_commands_load_nothing_heavy(line):
    script = f"import sys, riskstats.cli; riskstats.cli.main({line.split()}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"pandas", "matplotlib", "scipy", "sympy", "IPython", "papermill"}


def test_rules_by_name_alone(run):
    assert run("rules capital") == run("rules --rules capital")
