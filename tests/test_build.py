"""Whole builds, as a user runs them. Those that are meant to fail run a small chapter of their own."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import psutil
import pytest

import riskstats as rs
from riskstats.report import notebooks
from riskstats.report.notebooks import CHAPTERS
from riskstats.report.typeset import Typesetter

ROOT = Path(__file__).parents[1]
STUDY = ["outcome_histogram", "win_ratio", "survival", "spread", "ribbon_fixed_defenders", "ribbon_fixed_attackers"]
KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and permissions")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".riskstats-build" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def report(out, *flags, **options):
    command = [sys.executable, "-m", "riskstats", "report", "--out", out, *flags]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    assert str(out / "report.html") in done.stdout.splitlines()[-1]
    page = (out / "report.html").read_text(encoding="utf-8")
    prose = re.sub(r"(?s)<(script|style|pre|svg).*?</\1>|<[^>]*>", " ", page)
    assert not re.findall(r"\b(?:nan|inf|None)\b|\$|\\|np\.|\*\*", prose)
    return page, prose


def test_a_wheel_builds_the_same_bytes_in_a_hostile_environment(tmp_path):
    flags = "--size", "12", "--max-defenders", "7", "--quantiles", "2.5%,50%", "--figure-format", "svg"
    page, _ = report(plain := tmp_path / "plain", *flags)
    names = {path.name for path in (plain / "figures").iterdir()}
    assert {f"{name}.svg" for name in [*STUDY, "quantile_02.5", "quantile_50"]} <= names
    grid = pd.read_csv(plain / "data/grid.csv")
    for rules in ("classic", "draws"):
        expected = rs.grid(12, 7, rules=rules, quantiles=[0.025, 0.5])
        pd.testing.assert_frame_equal(grid[grid.rules == rules].iloc[:, 1:].reset_index(drop=True), expected)
    assert json.loads((plain / "data/run.json").read_text())["parameters"]["max_defenders"] == 7
    assert not re.findall(r'(?:src|srcset|href)="(?!data:|#)', page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids)) and set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    assert all((plain / name).exists() for name in re.findall(r'class="source">(.*?)<', page))

    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site := tmp_path / "site {x}", "zip")
    (tmp_path / "matplotlibrc").write_text("figure.facecolor: red\nsavefig.bbox: tight\n")
    (kernel := tmp_path / "kernels/python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    (startup := tmp_path / "profile_default/startup").mkdir(parents=True)
    (startup / "exit.py").write_text("import os; os._exit(1)")
    hostile = dict.fromkeys(["JUPYTER_PATH", "IPYTHONDIR", "MATPLOTLIBRC"], str(tmp_path))
    env = os.environ | hostile | {"MPLBACKEND": "Agg", "PYTHONPATH": str(site), "TZ": "Asia/Tokyo"}
    report(odd := tmp_path / 'Zoë\'s "report" {1} \\ $x', *flags, cwd=tmp_path, env=env)
    assert contents(odd) == contents(plain)


@pytest.mark.parametrize(
    "flags",
    [
        "--size 1 --method simulated --samples 1 --rules draws --compare none --figure-format pdf",
        "--max-attackers 1000 --max-defenders 1 --rules defender.bonus=9,9 --compare attacker.bonus=9,9 --dpi 50",
    ],
)
def test_extreme_parameters(tmp_path, flags):
    _, prose = report(tmp_path, *flags.split())
    assert ("a win is out of reach" in prose) == ("bonus" in flags)
    assert ("simulated 1 time," in prose) == ("simulated" in flags)
    assert {path.stem for path in (tmp_path / "figures").iterdir()} >= {*STUDY, "quantile_01", "quantile_99"}


def test_stored_notebooks_have_outputs_for_nbval_to_compare():
    assert [path.stem for path in sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))] == CHAPTERS
    for name in CHAPTERS:
        cells = [c for c in nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells if c.cell_type == "code"]
        assert all(c.execution_count and "injected-parameters" not in c.metadata.get("tags", []) for c in cells)
        assert any("text/markdown" in output.get("data", {}) for cell in cells for output in cell.outputs)


def test_a_wrong_tie_rule_fails_nbval(tmp_path):
    shutil.copytree(ROOT / "riskstats", tmp_path / "riskstats", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "notebooks/05_ribbons.ipynb", tmp_path)
    model = tmp_path / "riskstats/rules/model.py"
    model.write_text(model.read_text(encoding="utf-8").replace('"defender": (1, 0)', '"defender": (0, 1)'), "utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "05_ribbons.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Cell outputs differ" in done.stdout


def test_refreshing_a_notebook_keeps_what_the_user_put_there(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "CHAPTERS", ["01_small"])
    monkeypatch.setattr(notebooks, "FOLDER", tmp_path)
    path, metadata = tmp_path / "01_small.ipynb", {"kernelspec": KERNEL, "title": "mine"}
    cell = nbformat.v4.new_code_cell("6 * 7", metadata={"slideshow": {}})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=metadata), path)
    notebooks.refresh()
    stored = nbformat.read(path, 4)
    assert stored.metadata == metadata and [c.metadata for c in stored.cells] == [cell.metadata]
    assert stored.cells[0].outputs[0].data["text/plain"] == "42"
    stored.cells[0].source = f"open({str(path)!r}, 'w').write('saved meanwhile')"
    nbformat.write(stored, path)
    with pytest.raises(OSError, match="was saved while it ran"):
        notebooks.refresh()
    assert path.read_text() == "saved meanwhile"


def test_typesetting():
    assert "&lt;script&gt;" in Typesetter().html("<script>x</script>")
    with pytest.raises(ValueError, match="nosuchmacro"):
        Typesetter().html(r"$\nosuchmacro x$")


class Small:
    """A folder with a finished build in it, and a way to start another whose only chapter runs `code`."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        assert self.finish(self.start("pass"))[0] == 0
        self.before = contents(self.out)

    def start(self, code, prelude="", wrapper=()):
        parameters = nbformat.v4.new_code_cell("output_dir = None", metadata={"tags": ["parameters"]})
        save = "import os, time; os.mkdir(output_dir + '/data')"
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
    small.assert_failed(small.start("1 / 0"), r"01_small.ipynb failed in cell .*ZeroDivisionError")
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
    assert not list(small.out.glob(".*"))


def test_two_builds_at_once(small):
    first = small.start_and_hang()
    try:
        small.assert_failed(small.start("pass"), "another build")
        assert (small.out / ".riskstats-build/new/data").exists()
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
