"""The notebooks of a report: ours, and a reader's own."""

import ast
import re
import warnings
from collections.abc import Collection, Container, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

import nbformat

from ..parameters import CHAPTER_GROUPS, DEFAULTS, notebooks_in
from .launcher import PACKAGE

CHAPTERS = list(CHAPTER_GROUPS)
# A wheel carries its notebooks; an editable install uses the checkout's.
FOLDER = next(iter(PACKAGE.glob("report/chapters")), PACKAGE.parent / "notebooks")


def tags(cell: Any) -> set[str]:
    return set(cell.metadata.get("tags", []))


def in_one_line(problem: object) -> str:
    return " ".join(str(problem).split())[:300]


class Notebook:
    """A notebook as it was when it was read, with no outputs. Its `exercises` are for the notebook, not for a build."""

    def __init__(self, path: Path, ours: bool, exercises: bool = False) -> None:
        self.path = path
        self.name = path.stem
        self.folder = path.absolute().parent
        self.ours = ours
        self.bytes = path.read_bytes()
        try:
            with warnings.catch_warnings(action="ignore"):  # of cells without ids, which we do not need
                stored = nbformat.reads(self.bytes.decode("utf-8-sig"), 4, capture_validation_error={})
            self.cells = [_bare(cell) for cell in stored.cells if "injected-parameters" not in tags(cell)]
        except Exception as error:  # nbformat raises many kinds
            raise ChildProcessError(f"{path.name} is not a notebook: {in_one_line(error)}") from None
        for cell in self.cells:
            if "exercise" in tags(cell) and not exercises:
                cell.source = ""
        self.code_cells = [cell for cell in self.cells if cell.cell_type == "code"]
        source = next((cell.source for cell in self.cells if "parameters" in tags(cell)), "")
        self._assigned = _assignments(source)

    def declared(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the parameters that its `parameters` cell assigns."""
        return {name: value for name, value in parameters.items() if name in self._assigned}

    def saved(self, given: Container[str] = ()) -> dict[str, Any]:
        """The parameters that someone has changed in its `parameters` cell, but for those that are `given`."""
        values = {}
        for name, code in self._assigned.items():
            if name not in DEFAULTS or name in given:
                continue
            try:
                value = eval(code, {})
            except Exception:
                problem = f"sets {name} = {code}, which a build cannot work out; write the value itself"
                raise ChildProcessError(f"{self.name}.ipynb {problem}") from None
            if value is not None and repr(value) != repr(DEFAULTS[name]):
                values[name] = value
        return values

    def set_outputs(self, outputs: list[list[Any]]) -> None:
        for cell, own in zip(self.code_cells, outputs, strict=True):
            cell.outputs = nbformat.from_dict(own)

    def failure(self, index: int, cause: object) -> ChildProcessError:
        return ChildProcessError(f"{self.name}.ipynb failed in {self._cell_name(index)}: {in_one_line(cause)}")

    def warning(self, index: int, problem: str) -> str:
        return f"{self.name}.ipynb, {self._cell_name(index)}: {in_one_line(problem)}"

    def _cell_name(self, index: int) -> str:
        first_line = self.cells[index].source.strip().partition("\n")[0]
        return f"cell {index + 1} ({first_line[:50]})"


def _assignments(source: str) -> dict[str, str]:
    """The code of the value that a cell gives to each name."""
    try:
        tree = ast.parse(re.sub(r"(?m)^[%!].*", "", source))  # without IPython's own commands
    except SyntaxError:  # running the cell will name it
        return {}
    values: dict[ast.expr, ast.expr] = {}
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=items)):
                values.update(zip(targets, items))
            case ast.Assign(targets=targets, value=value):
                values.update(dict.fromkeys(targets, value))
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                values[target] = value
    return {ast.unparse(target): ast.unparse(value) for target, value in values.items()}


def _bare(cell: Any) -> Any:
    """A cell with only what a build reads of it."""
    kind = cell.cell_type if cell.cell_type in ("code", "markdown") else "raw"
    metadata = {"tags": sorted(tags(cell))}
    bare = nbformat.from_dict({"id": uuid4().hex, "cell_type": kind, "source": cell.source, "metadata": metadata})
    if kind == "code":
        bare.update(outputs=[], execution_count=None)
    if "attachments" in cell:
        bare.attachments = cell.attachments
    return bare


def gather(
    folder: Path | None = None, chosen: Collection[str] | None = None, exercises: bool = False
) -> list[Notebook]:
    """Our chapters, or the chosen ones, and then the other notebooks in the reader's folder."""
    ours = [FOLDER / f"{name}.ipynb" for name in CHAPTERS]
    notebooks = [Notebook(path, True, exercises) for path in ours if chosen is None or path.stem in chosen]
    for path in notebooks_in(folder) if folder else []:
        if not any(map(path.samefile, ours)):
            notebooks.append(Notebook(path, ours=False))
    return notebooks
