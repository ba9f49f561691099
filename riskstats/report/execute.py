"""Running one notebook with papermill, in a given kernel."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from papermill.engines import NBClientEngine

from .notebooks import Notebook, in_one_line, tags

# Our chapters share their kernels. Figures are so many small objects that it pays to collect garbage less often.
RESET = "import gc; gc.set_threshold(100_000); get_ipython().reset()"
LAST = "pass"  # a cell's plots are drawn when the next cell starts


class Executed(NamedTuple):
    cells: list[Any]  # the notebook's own, with their outputs
    warnings: list[str]


def execute(notebook: Notebook, parameters: Mapping[str, Any], kernel: Any) -> Executed:
    first = nbformat.v4.new_code_cell(RESET if notebook.ours else "")
    cells = [first, *notebook.cells, nbformat.v4.new_code_cell(LAST)]
    prepared = papermill.execute_notebook(
        nbformat.v4.new_notebook(cells=cells),
        None,
        dict(parameters),
        prepare_only=True,
        kernel_name="python3",
        language="python",
    )
    own = [cell for cell in prepared.cells[1:-1] if "injected-parameters" not in tags(cell)]
    try:
        # Unlike `execute_notebook`, the engine leaves errors to us: one that a cell's tag allows is no failure.
        NBClientEngine.execute_notebook(prepared, "python3", progress_bar=False, km=kernel)
    except DeadKernelError:
        raise notebook.failure(_last_started(own), "the kernel died, perhaps for lack of memory") from None
    except Exception as error:  # such as a kernel that does not start
        raise ChildProcessError(f"{notebook.name}.ipynb could not be run: {in_one_line(error)}") from None
    finally:
        kernel.close_clients()
    warnings = []
    for cell in prepared.cells:
        if cell.metadata.papermill["exception"]:
            warnings.append(_why_it_stopped(notebook, _last_started(own), cell))
    for cell in own:
        if cell.cell_type == "code":
            cell.outputs = _with_prints_joined(cell.outputs)
    return Executed(own, warnings)


def _last_started(cells: list[Any]) -> int:
    started = [index for index, cell in enumerate(cells) if cell.metadata.papermill["start_time"]]
    return max(started, default=0)


def _why_it_stopped(notebook: Notebook, index: int, cell: Any) -> str:
    """A warning if the cell called `sys.exit()` without an error code. Anything else is raised as a failure."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if not errors:
        raise notebook.failure(index, "it ended in an error")
    error = errors[-1]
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
