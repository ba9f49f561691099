"""How long the report takes to build, beside release 1.0.0 from this checkout's history."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from .timing import row

ROOT = Path(__file__).parents[1]
RELEASE = "519a2d9"


def seconds(source: Path, out: Path, *flags: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "riskstats", "report", "--out", str(out), *flags]
    apart = os.environ | {"PYTHONPATH": str(source)}  # and not in the checkout, whose store it would read
    subprocess.run(command, cwd=out.parent, env=apart, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def outputs(folder: Path) -> dict[Path, bytes]:
    files = [folder / "report.html", *folder.glob("figures/*"), *folder.glob("data/*")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def run(folder: Path) -> None:
    """Each time is the better of two, taken in turn. The release runs with the packages that are installed now."""
    archive = ["git", "archive", "--output", str(folder / "release.zip"), RELEASE, "riskstats", "notebooks"]
    if not shutil.which("git") or subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        print(f"| `make report` | release 1.0.0 | | | skipped: no commit {RELEASE} here | | |")
        return
    shutil.unpack_archive(folder / "release.zip", release := folder / "release")
    runs = [
        [
            seconds(release, folder / f"old{n}"),
            seconds(ROOT, out := folder / f"new{n}"),
            seconds(ROOT, out, "--size=40"),
        ]
        for n in range(2)
    ]
    before, first, rerun = map(min, zip(*runs))
    for work, took, most in (("make report", first, 0.7), ("make report SIZE=40`, after `make report", rerun, 0.35)):
        row(work, "release 1.0.0", [took, before], f"{took / before:.2f}× the time", f"{most}×", took / before <= most)
    large, _ = seconds(ROOT, folder / "large", "--size=500"), seconds(ROOT, folder / "new0", "--size=500")
    if outputs(folder / "large") != outputs(folder / "new0"):
        sys.exit("a rerun and a first build disagree")
    page = (folder / "large/report.html").stat().st_size / 1e6
    result, met = f"{large / first:.1f}× the time; a page of {page:.1f} MB", large / first <= 2 and page < 10
    row("make report SIZE=500", "`make report`", [large, first], result, "2×, 10 MB", met)
