"""The notebooks of a report: ours, and a reader's own."""

import re
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import nbformat

from ..parameters import CHAPTER_GROUPS, notebooks_in

CHAPTERS = list(CHAPTER_GROUPS)
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries its notebooks; an editable install uses the checkout's.
FOLDER = next(iter(PACKAGE.glob("report/chapters")), PACKAGE.parent / "notebooks")


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


class Notebook:
    """A notebook as it was when it was read, with no outputs."""

    def __init__(self, path: Path, ours: bool) -> None:
        self.name, self.folder, self.ours = path.stem, path.absolute().parent, ours
        self.bytes = path.read_bytes()
        try:
            with warnings.catch_warnings(action="ignore"):  # of cells without ids, which we do not need
                stored = nbformat.reads(self.bytes.decode("utf-8-sig"), 4, capture_validation_error={})
            self.cells = [_bare(cell) for cell in stored.cells if "injected-parameters" not in tags(cell)]
        except Exception as error:  # nbformat raises many kinds
            raise ChildProcessError(f"{path.name} is not a notebook: {str(error).splitlines()[0][:200]}") from None
        self.parameters_cell = next((i for i, cell in enumerate(self.cells) if "parameters" in tags(cell)), None)

    def declared(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the parameters that its `parameters` cell assigns."""
        source = "" if self.parameters_cell is None else self.cells[self.parameters_cell].source
        names = re.findall(r"\w+", " ".join(re.findall(r"(?m)(?:^|;) *([\w, ]+?) *(?::[^=\n]+)?=(?!=)", source)))
        return {name: value for name, value in parameters.items() if name in names}

    def failure(self, index: int, cause: object) -> ChildProcessError:
        """An error that names a cell by its place in the notebook and by its first line."""
        start = self.cells[index].source.strip().partition("\n")[0][:50]
        return ChildProcessError(f"{self.name}.ipynb failed in cell {index + 1} ({start}): {cause}")


def _bare(cell: Any) -> Any:
    make = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    bare = make.get(cell.cell_type, nbformat.v4.new_raw_cell)(cell.source, metadata={"tags": tags(cell)})
    bare.metadata["collapsed_source"] = bool(cell.metadata.get("jupyter", {}).get("source_hidden"))
    bare.update({"attachments": cell.attachments} if "attachments" in cell else {})
    return bare


def gather(folder: Path | None = None, chosen: Collection[str] | None = None) -> list[Notebook]:
    """Our chapters, or the chosen ones, and then the other notebooks in the reader's folder."""
    ours = [FOLDER / f"{name}.ipynb" for name in CHAPTERS]
    ours = [path for path in ours if path.exists()]
    theirs = [path for path in notebooks_in(folder) if not any(map(path.samefile, ours))] if folder else []
    ours = [path for path in ours if chosen is None or path.stem in chosen]
    return [Notebook(path, path in ours) for path in ours + theirs]
