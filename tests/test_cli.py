import json
import os
import subprocess
import sys
from fractions import Fraction
from io import StringIO

import pandas as pd
import pytest

import riskstats as rs
from riskstats.cli import commands, main
from riskstats.cli.arguments import EXAMPLES

COMMAND = [sys.executable, "-m", "riskstats"]


@pytest.fixture
def run(capsys):
    def run(line):
        assert main(line.split()) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return run


@pytest.mark.parametrize(
    "armies", ["10 10", "10v10", "10 vs 10", "10 VS. 10", "10 against 10", "10 --rules classic 10", "11 10 --on-board"]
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
    assert (answer["attackers_left"], answer["defenders_left"]) == last[-2:]
    assert answer["cdf"] == rs.battle(200, 150).cdf(last.attackers_left)
    unseeded = run("roll 20 20 --json")
    assert run(f"roll 20 20 --json --seed {unseeded['seed']}") == unseeded
    assert "retreats after 0 rounds" in run("roll 3 3 --retreat-at 3")


def test_table(run, monkeypatch):
    pd.testing.assert_frame_equal(pd.read_csv(StringIO(run("table 4 3"))), rs.grid(4, 3), rtol=1e-11)
    pd.testing.assert_frame_equal(pd.DataFrame(run("table 101 100 --json")["table"]), rs.grid(101, 100))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("table 2 2").splitlines()[-1].split() == ["2", "75", "36"]
    assert run("table 2 2 --csv").startswith("attackers,defenders,win")


@pytest.mark.parametrize("line", [line for name in EXAMPLES if name != "report" for line, _ in EXAMPLES[name]])
def test_the_examples_in_the_help(run, line):
    assert run(line).strip()
    assert "--csv" in line or run(f"{line} --json")["rules"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds 10", "the attackers and then the defenders"),
        ("odds ten 10", "'ten'"),
        ("odds 1.000 5", "ambiguous"),
        ("odds 1 000 5", "ambiguous"),
        ("odds 20 5,3", "ambiguous"),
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
    assert main(line.split()) == 2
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

    monkeypatch.setattr(commands, "odds", interrupted)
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
