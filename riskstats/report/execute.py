"""Running one notebook: one call of papermill, in a fresh kernel."""

import json
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from traitlets.config import Config

from .launcher import notes_of
from .notebooks import Notebook, in_one_line, tags

KERNEL = "riskstats"
OUTPUT_PATIENCE = 24 * 3600  # seconds for a cell's output to arrive; with papermill's 4, a busy machine fails a build


class Executed(NamedTuple):
    outputs: list[list[Any]]  # for each code cell
    warnings: list[str]
    reads: set[str | None]  # see launcher.py
    started: float


def execute(notebook: Notebook, parameters: Mapping[str, Any], connection_file: Path) -> Executed:
    started = time.time()
    begun: dict[str, Any] = {}  # cells by id. papermill returns none after an error, even one that a tag allows.
    connection = {"connection_file": str(connection_file)}
    if sys.platform != "win32":
        connection["transport"] = "ipc"  # kernels that start together can pick the same TCP port
    try:
        papermill.execute_notebook(
            nbformat.v4.new_notebook(cells=notebook.code_cells),
            None,
            dict(parameters),
            kernel_name=KERNEL,
            language="python",
            progress_bar=False,
            resources={"metadata": {"path": str(notebook.folder)}},  # `cwd` would move every thread of the build
            config=Config(KernelManager=Config(connection)),
            iopub_timeout=OUTPUT_PATIENCE,
            shutdown_kernel="immediate",
            on_cell_execute=lambda cell, cell_index: begun.update({cell.id: cell}),
        )
    except papermill.PapermillExecutionError:
        pass  # judged below
    except DeadKernelError:
        raise notebook.failure(_last(notebook, begun), "the kernel died, perhaps for lack of memory") from None
    except Exception as error:  # such as a kernel that does not start
        raise ChildProcessError(f"{notebook.name}.ipynb could not be run: {in_one_line(error)}") from None

    stopped_by = [cell for cell in begun.values() if _errors(cell) and "raises-exception" not in tags(cell)]
    warnings = [_why_it_stopped(notebook, _last(notebook, begun), cell) for cell in stopped_by]
    outputs = [_with_prints_joined(begun.get(cell.id, cell).outputs) for cell in notebook.code_cells]
    reads = set(notes_of(connection_file).read_text(encoding="ascii").splitlines())
    return Executed(outputs, warnings, set(map(json.loads, reads)), started)


def _errors(cell: Any) -> list[Any]:
    return [output for output in cell.outputs if output.output_type == "error"]


def _last(notebook: Notebook, begun: Mapping[str, Any]) -> int:
    """The index of the last cell that began to run."""
    return max((index for index, cell in enumerate(notebook.cells) if cell.id in begun), default=0)


def _why_it_stopped(notebook: Notebook, index: int, cell: Any) -> str:
    """A warning if the cell called `sys.exit()` without an error code. Anything else is raised as a failure."""
    error = _errors(cell)[-1]
    if error.ename != "SystemExit" or error.evalue not in ("", "0", "None"):
        raise notebook.failure(index, f"{error.ename}: {error.evalue}")
    for output in cell.outputs:
        if output.get("name") == "stderr":  # IPython's advice on how to quit
            output.text = ""
    return notebook.warning(index, "it exits, so the cells after it did not run")


def _with_prints_joined(outputs: list[Any]) -> list[Any]:
    """A kernel sends what is printed in pieces. nbclient can join them, but moves them past the plots between."""
    joined = []
    streams: dict[str, Any] = {}  # stdout and stderr, since the last output of another kind
    for output in outputs:
        if output.output_type != "stream":
            streams.clear()
            joined.append(output)
        elif output.name in streams:
            streams[output.name].text += output.text
        else:
            streams[output.name] = output
            joined.append(output)
    return joined
