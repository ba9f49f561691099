"""Builds that go wrong. Each runs a small chapter of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest
from builds import contents

KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and permissions")


class Small:
    """A folder with a finished build in it, and a way to start another whose only chapter runs `code`."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        assert self.finish(self.start("pass"))[0] == 0
        self.before = contents(self.out)

    def start(self, code, prelude="", wrapper=()):
        parameters = nbformat.v4.new_code_cell("output_dir = None", metadata={"tags": ["parameters"]})
        save = "import os, time"
        notebook = nbformat.v4.new_notebook(cells=[parameters, *map(nbformat.v4.new_code_cell, [save, code])])
        notebook.metadata.kernelspec = KERNEL
        nbformat.write(notebook, self.folder / "01_small.ipynb")
        script = f"""
import pathlib, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from riskstats import cli
from riskstats.report import notebooks
notebooks.CHAPTERS, notebooks.FOLDER = ["01_small"], pathlib.Path({str(self.folder)!r})
{prelude}
sys.exit(cli.main(["report", "--out", {str(self.out)!r}]))
"""
        command = [*wrapper, sys.executable, "-c", script]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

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


@pytest.fixture
def small(tmp_path):
    return Small(tmp_path)


def test_a_failing_cell_is_reported_with_its_notebook(small):
    small.assert_failed(small.start("1 / 0"), r"01_small.ipynb failed in cell 3 \(1 / 0\): ZeroDivisionError")
    small.assert_failed(small.start("os._exit(1)"), "01_small.ipynb could not be run")


def test_a_missing_figure_fails_the_build(small):
    block = {"kind": "figure", "file": "figures/lost.png", "caption": ""}
    code = f"display({{'text/plain': ''}}, raw=True, metadata={{'riskstats': {block}}})"
    small.assert_failed(small.start(code), "did not write figures/lost.png")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_killed_build_leaves_the_outputs_and_no_kernel(small, name):
    child = small.start_and_hang()
    kernels = psutil.Process(child.pid).children(recursive=True)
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


def test_a_disk_that_takes_no_more(small):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, 4_000))"
    small.assert_failed(small.start("pass", cap), "cannot write to .*out: File too large")


def test_a_read_only_folder(small):
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if wrapper and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not here to change that")
    small.out.chmod(0o555)
    small.assert_failed(small.start("pass", wrapper=wrapper), "cannot write to .*out: Permission denied")
    small.out.chmod(0o755)
