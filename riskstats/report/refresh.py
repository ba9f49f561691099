"""`make notebooks`: store each chapter's outputs at its own parameters. A failure changes nothing."""

import signal
import sys
from itertools import count
from typing import Any

import nbformat

from .kernels import handling_signals, running
from .notebooks import Notebook, gather, tags


def refresh() -> None:
    jobs: dict[Notebook, dict[str, Any]] = {notebook: {} for notebook in gather(exercises=True)}
    with handling_signals(signal.default_int_handler), running(jobs) as results:
        executed = dict(results)
    for notebook in executed:
        if notebook.path.read_bytes() != notebook.bytes:
            raise OSError(f"{notebook.path.name} was saved while it ran, so nothing was stored; run this again")
    for notebook, result in executed.items():
        draft = notebook.folder / f".riskstats-{notebook.name}"
        draft.write_text(_with_outputs(notebook, result.outputs), encoding="utf-8", newline="\n")
        draft.replace(notebook.path)
        for warning in result.warnings:
            print(f"riskstats: {warning}", file=sys.stderr)


def _with_outputs(notebook: Notebook, outputs: list[list[Any]]) -> str:
    """The notebook's file with new outputs, numbered as if run from the top, and with no other change."""
    stored = nbformat.reads(notebook.bytes.decode("utf-8-sig"), 4)
    code = [cell for cell in stored.cells if cell.cell_type == "code" and "injected-parameters" not in tags(cell)]
    numbers = count(1)
    for cell, own in zip(code, outputs, strict=True):
        cell.update(outputs=own, execution_count=next(numbers) if cell.source.strip() else None)
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = cell.execution_count
    return str(nbformat.writes(stored)) + "\n"


if __name__ == "__main__":
    try:
        refresh()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as problem:
        sys.exit(f"riskstats: {problem}")
