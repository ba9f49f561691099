"""Whole builds for tests. A module that says `pytest_plugins = ["builds"]` shares one with all the others.

PYTEST_DONT_REWRITE, since tests import this module before pytest loads it as a plugin.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[1]
STUDY = ["outcome_histogram", "win_ratio", "survival", "spread", "ribbon_fixed_defenders", "ribbon_fixed_attackers"]
FOLLOWING_THE_RULES = ["01_overview", "03_one_battle", "04_heatmaps", "05_ribbons", "06_strategy"]


def contents(folder):
    """The outputs in a folder, without the build's own hidden files."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".riskstats")}


def command(out, *flags, chapters=None):
    """`riskstats report`, with only some of our chapters if they are listed."""
    only = [] if chapters is None else ["--chapters", ",".join(chapters) or "none"]
    return [sys.executable, "-m", "riskstats", "report", "--out", out, *only, *flags]


def page_of(out):
    return (out / "report.html").read_text(encoding="utf-8")


def prose(out):
    page = re.sub(r"(?s)<(script|style|pre|svg)\b.*?</\1>|</?(?:b|strong|em|code|a)\b[^>]*>", "", page_of(out))
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


def report(out, *flags, chapters=None, **options):
    """Build, and return the progress that was printed."""
    options.setdefault("cwd", out.parent)  # away from the checkout's own store
    done = subprocess.run(command(out, *flags, chapters=chapters), capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    assert str(out / "report.html") in done.stdout.splitlines()[-1]
    left_raw = re.findall(r".{0,30}(?:\b(?:nan|inf|None)\b|\$|\\|np\.|\*\*).{0,30}", prose(out))
    assert not left_raw, left_raw
    return done.stdout


def write_notebook(path, *cells):
    """Cells are code, or Markdown if they start with "md:". A tuple adds tags, and `collapsed` hides the source."""
    made = []
    for cell in cells:
        source, *tags = cell if isinstance(cell, tuple) else [cell]
        make = nbformat.v4.new_markdown_cell if source.startswith("md:") else nbformat.v4.new_code_cell
        metadata = {"tags": tags, "jupyter": {"source_hidden": "collapsed" in tags}}
        made.append(make(source.removeprefix("md:"), metadata=metadata))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=made), path)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The default report, with SVG files, built once for all workers. Do not write into it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with FileLock(shared / "built.lock"):
        if not (shared / "built/report.html").exists():
            report(shared / "built", "--figure-format", "svg")
    return shared / "built"
