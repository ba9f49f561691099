import shutil
import subprocess

import pytest
from builds import ROOT


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_lab_starts_for_root_too_and_opens_no_other_address():
    commands = subprocess.check_output(["make", "--dry-run", "--no-print-directory", "lab"], cwd=ROOT, text=True)
    assert commands.splitlines()[-1].partition(" -m ")[2] == "jupyterlab --allow-root notebooks"
