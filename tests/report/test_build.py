"""Builds that go wrong, and a chapter of ours that someone has edited. Each runs a small chapter of its own."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from base64 import b64encode

import psutil
import pytest
from builds import contents, page_of, write_notebook


def not_on_windows(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


SENT_SIGNALS = not_on_windows("Windows cannot send this signal to one process")


class Small:
    """An output folder, and a way to start a build into it whose only chapter runs `code`."""

    def __init__(self, folder):
        self.folder = folder
        self.chapters = folder / "chapters"
        self.out = folder / "out"
        self.before = contents(self.out)

    def start(self, code, prelude="", wrapper=(), parameters="output_dir = None", text=""):
        cells = (parameters, "parameters"), "import os, time", code, f"md:{text}"
        write_notebook(self.chapters / "01_small.ipynb", *cells)
        script = f"""
import pathlib, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from riskstats import cli
from riskstats.report import notebooks
notebooks.CHAPTERS, notebooks.FOLDER = ["01_small"], pathlib.Path({str(self.chapters)!r})
{prelude}
sys.exit(cli.main(["report", "--out", {str(self.out)!r}]))
"""
        command = [*wrapper, sys.executable, "-c", script]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=self.folder)

    def start_and_hang(self):
        marker = self.folder / "running"
        child = self.start(f"open({str(marker)!r}, 'w').close(); time.sleep(300)")
        while not marker.exists():
            assert child.poll() is None
            time.sleep(0.05)
        return child

    def finish(self, child):
        error = child.communicate(timeout=120)[1]
        return child.returncode, error

    def assert_failed(self, child, cause):
        code, error = self.finish(child)
        assert code == 2 and re.search(cause, error) and error.count("\n") <= 2, error
        assert contents(self.out) == self.before


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    small = Small(tmp_path_factory.mktemp("small"))
    assert small.finish(small.start("pass")) == (0, "")
    return small.out


@pytest.fixture
def small(first_build, tmp_path):
    """A folder with a finished build in it."""
    shutil.copytree(first_build, tmp_path / "out")
    return Small(tmp_path)


def test_an_edited_chapter_reads_the_files_beside_it_and_is_never_stale(small):
    small.chapters.mkdir()
    edits = {"parameters": "size = 40\noutput_dir = None", "text": "![](../board.gif)"}
    for word in ("first", "second"):
        (small.chapters / "games.csv").write_text(f"{word} game")
        (small.folder / "board.gif").write_text(word)
        code, error = small.finish(small.start("print(open('games' + '.csv').read(), size)", **edits))
        assert (code, error) == (0, "")
        assert json.loads((small.out / "data/run.json").read_text())["parameters"]["max_attackers"] == 40
        assert f"{word} game 40" in page_of(small.out)
        assert f"data:image/gif;base64,{b64encode(word.encode()).decode()}" in page_of(small.out)


def test_a_cell_that_floods_a_slow_build_with_prints_loses_none(small):
    stall = """
import time, papermill.clientwrap
process = papermill.clientwrap.PapermillNotebookClient.process_message
def slowly(client, message, *more):
    if message["content"].get("text") == "0\\n":
        time.sleep(6)
    return process(client, message, *more)
papermill.clientwrap.PapermillNotebookClient.process_message = slowly
"""
    assert small.finish(small.start("for n in range(20_000): print(n, flush=True)", stall)) == (0, "")
    assert "\n".join(map(str, range(20_000))) in page_of(small.out)


def test_a_failing_cell_is_reported_with_its_notebook(small):
    small.assert_failed(small.start("1 / 0"), r"01_small.ipynb failed in cell 3 \(1 / 0\): ZeroDivisionError")
    small.assert_failed(small.start("os._exit(1)"), r"01_small.ipynb failed in cell 3 \(os._exit.*the kernel died")


def test_a_missing_figure_fails_the_build(small):
    block = {"kind": "figure", "file": "figures/lost.png", "caption": ""}
    code = f"display({{'text/plain': ''}}, raw=True, metadata={{'riskstats': {block}}})"
    small.assert_failed(small.start(code), "did not write figures/lost.png")


@pytest.mark.parametrize(
    "name", [*(pytest.param(name, marks=SENT_SIGNALS) for name in ("SIGINT", "SIGTERM")), "SIGKILL"]
)
def test_a_killed_build_leaves_the_outputs_and_no_kernel(small, name):
    child = small.start_and_hang()
    kernels = psutil.Process(child.pid).children(recursive=True)
    if name == "SIGKILL":
        child.kill()  # on Windows too, which has no such signal
    else:
        child.send_signal(getattr(signal, name))
    error = small.finish(child)[1]
    assert name == "SIGKILL" or error == "Interrupted. Any earlier outputs are unchanged.\n"
    _, left = psutil.wait_procs(kernels, timeout=15 if name == "SIGKILL" else 0)
    assert kernels and all(kernel.status() == psutil.STATUS_ZOMBIE for kernel in left)
    assert contents(small.out) == small.before
    assert small.finish(small.start("pass"))[0] == 0
    assert not (small.out / ".riskstats-build").exists()


def test_two_builds_at_once(small):
    first = small.start_and_hang()
    try:
        small.assert_failed(small.start("pass"), "another build")
        assert (small.out / ".riskstats-build/new/.0/data").exists()
    finally:
        first.terminate()
        small.finish(first)


@not_on_windows("Windows has no limit on a file's size to set")
def test_a_disk_that_takes_no_more(small):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, 4_000))"
    small.assert_failed(small.start("pass", cap), "cannot write to .*out: File too large")


@not_on_windows("chmod does not protect a folder on Windows")
def test_a_read_only_folder(small):
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if wrapper and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not here to change that")
    small.out.chmod(0o555)
    small.assert_failed(small.start("pass", wrapper=wrapper), "cannot write to .*out: Permission denied")
    small.out.chmod(0o755)
