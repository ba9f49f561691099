"""`make notebooks`: store each chapter's outputs at its own parameters. A failure changes nothing."""

import signal
import sys
from contextlib import closing
from itertools import count

import nbformat

from .kernels import handling_signals, run_all
from .notebooks import gather, tags


def refresh() -> None:
    with handling_signals(signal.default_int_handler), closing(run_all([(each, {}) for each in gather()])) as results:
        executed = dict(results)
    paths = {notebook: notebook.folder / f"{notebook.name}.ipynb" for notebook in executed}
    for notebook, path in paths.items():
        if path.read_bytes() != notebook.bytes:
            raise OSError(f"{path.name} was saved while it ran, so nothing was stored; run this again")
    for notebook, path in paths.items():
        stored, numbers = nbformat.reads(notebook.bytes.decode(), 4), count(1)
        own = [cell for cell in stored.cells if "injected-parameters" not in tags(cell)]
        for cell, ran in zip(own, executed[notebook], strict=True):
            if cell.cell_type == "code":  # only the outputs are taken: papermill adds timings
                cell.update(outputs=ran.outputs, execution_count=next(numbers))
                for output in cell.outputs:
                    output.update({"execution_count": cell.execution_count} if "execution_count" in output else {})
        draft = path.with_name(f".riskstats-{notebook.name}")
        draft.write_text(nbformat.writes(stored) + "\n", encoding="utf-8", newline="\n")
        draft.replace(path)


if __name__ == "__main__":
    try:
        refresh()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as problem:
        sys.exit(f"riskstats: {problem}")
