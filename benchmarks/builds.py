"""How long the report takes to build, at first and at a new size."""

import os
import subprocess
import sys
import time
from pathlib import Path

from .timing import row, row_alone

ROOT = Path(__file__).parents[1]


def seconds(out: Path, *flags: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "riskstats", "report", "--out", str(out), *flags]
    apart = os.environ | {"PYTHONPATH": str(ROOT)}  # and not in the checkout, whose store it would read
    subprocess.run(command, cwd=out.parent, env=apart, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def outputs(folder: Path) -> dict[Path, bytes]:
    files = [folder / "report.html", *folder.glob("figures/*"), *folder.glob("data/*")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def run(folder: Path) -> None:
    """The first build and the rerun are each the better of two."""
    reused = [folder / "one", folder / "two"]
    first = min(seconds(out) for out in reused)
    rerun = min(seconds(out, "--size=40") for out in reused)
    row_alone("make report", first, "")
    row_alone("make report SIZE=40`, after `make report", rerun, "")

    large = seconds(folder / "large", "--size=500")
    seconds(reused[0], "--size=500")
    if outputs(folder / "large") != outputs(reused[0]):
        sys.exit("a rerun and a first build disagree")
    page_mb = (folder / "large/report.html").stat().st_size / 1e6
    result = f"{large / first:.1f}× the time; a page of {page_mb:.1f} MB"
    met = large / first <= 2 and page_mb < 10
    row("make report SIZE=500", "`make report`", [large, first], result, "2×, 10 MB", met)
