"""How long the report takes to build, beside release 1.2.0 from this checkout's history."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from .timing import at_most, row, skipped

ROOT = Path(__file__).parents[1]
RELEASE = "4100388"


def seconds(source: Path, out: Path, *flags: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "riskstats", "report", "--out", str(out), *flags]
    apart = os.environ | {"PYTHONPATH": str(source)}  # and not in the checkout, whose store it would read
    subprocess.run(command, cwd=out.parent, env=apart, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def outputs(folder: Path) -> dict[Path, bytes]:
    files = [folder / "report.html", *folder.glob("figures/*"), *folder.glob("data/*")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def first_and_rerun(source: Path, out: Path) -> tuple[float, float]:
    return seconds(source, out), seconds(source, out, "--size=40")


def run(folder: Path) -> None:
    """Each time is the better of two, taken in turn. The release runs with the packages that are installed now."""
    archive = folder / "release.zip"
    command = ["git", "archive", "--output", str(archive), RELEASE, "riskstats", "notebooks"]
    if not shutil.which("git") or subprocess.run(command, cwd=ROOT, capture_output=True).returncode:
        skipped("make report", "release 1.2.0", f"no commit {RELEASE} here")
        return
    release = folder / "release"
    shutil.unpack_archive(archive, release)

    theirs = []
    ours = []
    for attempt in range(2):
        theirs.append(first_and_rerun(release, folder / f"old{attempt}"))
        ours.append(first_and_rerun(ROOT, folder / f"new{attempt}"))
    their_first, their_rerun = map(min, zip(*theirs))
    first, rerun = map(min, zip(*ours))
    at_most("make report", "release 1.2.0", [first, their_first], 1)
    at_most("make report SIZE=40`, after `make report", "release 1.2.0", [rerun, their_rerun], 1)

    large = seconds(ROOT, folder / "large", "--size=500")
    seconds(ROOT, folder / "new0", "--size=500")
    if outputs(folder / "large") != outputs(folder / "new0"):
        sys.exit("a rerun and a first build disagree")
    page_mb = (folder / "large/report.html").stat().st_size / 1e6
    result = f"{large / first:.1f}× the time; a page of {page_mb:.1f} MB"
    met = large / first <= 2 and page_mb < 10
    row("make report SIZE=500", "`make report`", [large, first], result, "2×, 10 MB", met)
