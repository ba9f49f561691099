"""The notebooks as a reader finds them, and as `make notebooks` leaves them."""

import ast
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from builds import ROOT
from manual import PAGES, documented

from riskstats.parameters import HELP
from riskstats.report import notebooks
from riskstats.report.notebooks import CHAPTERS
from riskstats.report.refresh import refresh

KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}
OURS = notebooks.gather(exercises=True)
CODE = [cell.source for notebook in OURS for cell in notebook.cells if cell.cell_type == "code"]


def test_notebooks_use_only_documented_names():
    manual = "".join(text for path, text in PAGES.items() if path.stem != "architecture")
    used = set()
    for node in (node for source in CODE for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("riskstats"):
            assert node.module in ("riskstats.chapter", "riskstats.plots", "riskstats.theory")
            used |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            if re.fullmatch(
                r"rs|rs\.plots|rs\.plots\.style|rs\.theory|chapter|style|order|generating", ast.unparse(node.value)
            ):
                used.add(node.attr)
    assert len(used) > 50
    undocumented = used - documented(manual) - set(HELP)  # the manual spells the parameters in capitals
    assert not undocumented


def test_stored_notebooks_have_outputs_for_nbval_to_compare():
    assert {path.stem for path in ROOT.glob("notebooks/[0-9][0-9]_*.ipynb")} == set(CHAPTERS)
    for name in CHAPTERS:
        stored = nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4)
        cells = [cell for cell in stored.cells if cell.cell_type == "code" and cell.source]
        assert all(cell.execution_count for cell in cells), f"run `make notebooks` for {name}"
        assert not any("injected-parameters" in notebooks.tags(cell) for cell in cells)
        assert any(cell.outputs for cell in cells)


def test_a_wrong_tie_rule_fails_nbval(tmp_path):
    shutil.copytree(ROOT / "riskstats", tmp_path / "riskstats", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "notebooks/05_ribbons.ipynb", tmp_path)
    model = tmp_path / "riskstats/rules/model.py"
    source = model.read_text(encoding="utf-8")
    assert '"defender": (1, 0)' in source
    model.write_text(source.replace('"defender": (1, 0)', '"defender": (0, 1)'), "utf-8")
    command = [sys.executable, "-m", "pytest", "--exitfirst", "--nbval", "--nbval-current-env", "05_ribbons.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Cell outputs differ" in done.stdout


def test_refreshing_a_notebook_keeps_what_the_user_put_there(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "CHAPTERS", ["01_small"])
    monkeypatch.setattr(notebooks, "FOLDER", tmp_path)
    path, metadata = tmp_path / "01_small.ipynb", {"kernelspec": KERNEL, "title": "mine"}
    cell = nbformat.v4.new_code_cell("6 * 7", metadata={"slideshow": {}})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=metadata), path)
    refresh()
    stored = nbformat.read(path, 4)
    assert stored.metadata == metadata and [c.metadata for c in stored.cells] == [cell.metadata]
    assert stored.cells[0].outputs[0].data["text/plain"] == "42"
    stored.cells[0].source = f"open({str(path)!r}, 'w').write('saved meanwhile')"
    nbformat.write(stored, path)
    with pytest.raises(OSError, match="was saved while it ran"):
        refresh()
    assert path.read_text() == "saved meanwhile"
