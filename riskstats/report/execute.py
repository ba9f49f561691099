"""Running one notebook's cells in a kernel. papermill sets the parameters, and nbclient runs the cells."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import nbformat
import papermill
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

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
    client = NotebookClient(prepared, km=kernel)
    warnings = []
    index = 0  # of the last of its own cells to start
    try:
        with client.setup_kernel():
            for place, cell in enumerate(prepared.cells[:-1]):
                if cell in own:
                    index = own.index(cell)
                if _exits(client, place):
                    warnings.append(notebook.warning(index, "it exits, so the cells after it did not run"))
                    break
            client.execute_cell(prepared.cells[-1], len(prepared.cells) - 1)
    except CellExecutionError as error:
        raise notebook.failure(index, f"{error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise notebook.failure(index, "the kernel died, perhaps for lack of memory") from None
    except Exception as error:  # such as a kernel that does not start
        raise ChildProcessError(f"{notebook.name}.ipynb could not be run: {in_one_line(error)}") from None
    finally:
        if client.kc:
            client.kc.stop_channels()
    for cell in own:
        if cell.cell_type == "code":
            cell.outputs = _with_prints_joined(cell.outputs)
    return Executed(own, warnings)


def _exits(client: NotebookClient, place: int) -> bool:
    """Run a cell. Returns whether it called `sys.exit()`, without an error code."""
    cell = client.nb.cells[place]
    try:
        client.execute_cell(cell, place)
    except CellExecutionError as error:
        if error.ename != "SystemExit" or error.evalue not in ("", "0", "None"):
            raise
        for output in cell.outputs:
            if output.get("name") == "stderr":  # IPython's advice on how to quit
                output.text = ""
        return True
    return False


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
