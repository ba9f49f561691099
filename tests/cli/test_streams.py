"""The command line's output when its reader has gone, or cannot take every letter."""

import errno
import json
import os
import subprocess
import sys

import pytest
from builds import write_notebook

from riskstats.cli import main, odds

COMMAND = [sys.executable, "-m", "riskstats"]
CP1252 = {"PYTHONIOENCODING": "cp1252"}  # that of a pipe or a file on a western Windows


def into_a_closed_pipe(*words, cwd=None):
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run([*COMMAND, *words], stdout=pipe, stderr=subprocess.PIPE, cwd=cwd, env=buffered)
    return done.returncode, done.stderr


@pytest.mark.parametrize("line", ["odds 5 5", "table 50 50"], ids=["short", "longer than the buffer"])
def test_an_answer_into_a_closed_pipe_ends_quietly(line):
    assert into_a_closed_pipe(*line.split()) == (141, b"")


def test_a_build_into_a_closed_pipe_does_not_blame_its_folder(tmp_path):
    write_notebook(tmp_path / "mine/n.ipynb", "md:# Mine")
    assert into_a_closed_pipe("report", "--chapters", "none", "--notebooks", "mine", cwd=tmp_path) == (141, b"")


@pytest.mark.parametrize(
    ("system", "error", "code"),
    [
        ("win32", OSError(errno.EINVAL, "Invalid argument"), 141),
        ("win32", OSError(errno.EINVAL, "Invalid argument", "what?.map"), 2),
        ("win32", OSError(errno.ENOSPC, "No space left on device"), 2),
        ("linux", OSError(errno.EINVAL, "Invalid argument"), 2),
    ],
)
def test_only_windows_word_for_a_closed_pipe_is_taken_for_one(capsys, monkeypatch, system, error, code):
    def failing(question):
        monkeypatch.setattr(sys, "platform", system)
        raise error

    monkeypatch.setattr(odds, "answer", failing)
    assert main(["odds", "1", "1"]) == code
    assert capsys.readouterr().err == ("" if code == 141 else f"riskstats: {error}\n")


@pytest.fixture
def plan(tmp_path):
    """A plan on a board with a name that cp1252 has, and one that it has in part."""
    board = tmp_path / "Zoë's board.json"
    board.write_text(json.dumps({"Québec": ["Łódź"]}, ensure_ascii=False), encoding="utf-8")
    command = [*COMMAND, "plan", "--board", board, "--mine", "Québec=9", "--take", "Łódź=2"]
    return lambda *flags, env: subprocess.check_output([*command, *flags], env=os.environ | env)


def test_a_letter_that_the_output_lacks_is_escaped_and_not_lost(plan):
    text = plan(env=CP1252).decode("cp1252")
    assert "Québec" in text and r"\u0141ód\u017a" in text


def test_json_keeps_every_name_in_any_encoding(plan):
    answer = json.loads(plan("--json", env=CP1252).decode("ascii"))
    assert (answer["mine"], answer["take"]) == ({"Québec": 9}, {"Łódź": 2})


def test_utf8_mode_keeps_every_letter(plan):
    assert "Łódź" in plan(env={"PYTHONUTF8": "1"}).decode("utf-8")
