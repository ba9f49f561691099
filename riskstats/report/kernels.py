"""Running notebooks with papermill, side by side, in kernels that ignore the user's settings."""

import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from threading import Event, local
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from papermill.exceptions import PapermillExecutionError

from ..simulator.many import cores
from .notebooks import PACKAGE, Notebook

HEARTBEAT = 10  # seconds without news before the build says what it is waiting for
RESET = "get_ipython().reset()"


def run_all(jobs: Sequence[tuple[Notebook, Mapping[str, Any]]]) -> Generator[tuple[Notebook, list[Any]], None, None]:
    """Each notebook with its executed cells, as it finishes. Close this iterator, and no kernel is left running.

    Our chapters take turns in one kernel for each core, which spares most of the imports. A reader's notebook
    gets a kernel of its own. A kernel also exits by itself if its parent is killed.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # failures are reported once, by the caller
    started, stop, worker = time.monotonic(), Event(), local()
    kernels: list[_Kernel] = []

    def run(notebook: Notebook, parameters: Mapping[str, Any]) -> list[Any]:
        kernel = getattr(worker, "kernel", None) if notebook.ours else None
        if kernel is None:
            kernels.append(kernel := _Kernel(Path(scratch), Path(scratch) if notebook.ours else notebook.folder))
        if stop.is_set():
            raise InterruptedError
        try:
            return _execute(notebook, parameters, kernel)
        finally:
            if notebook.ours:
                worker.kernel = kernel
            else:
                kernel.end()

    # A socket's path may only be about 100 characters long, which a user's TMPDIR can exceed.
    short = "/tmp" if len(tempfile.gettempdir()) > 50 and os.access("/tmp", os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(prefix="riskstats-", dir=short, ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(min(cores(), 6)) as pool,
    ):
        Path(scratch, "matplotlibrc").touch()
        pending = {pool.submit(run, *job): job[0] for job in jobs}
        try:
            while pending:
                finished, _ = wait(pending, HEARTBEAT, FIRST_COMPLETED)
                for future in finished:
                    yield pending.pop(future), future.result()
                if not finished:
                    running = ", ".join(notebook.name for future, notebook in pending.items() if future.running())
                    print(f"      still running {running} ({time.monotonic() - started:.0f} s)", flush=True)
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
            while True:
                busy = [future for future in pending if future.running()]
                for kernel in kernels:
                    kernel.end()
                if not busy:
                    break
                wait(busy, 0.1)


class _Kernel(AsyncKernelManager):
    """A kernel of this interpreter and this package, which works in `folder`."""

    kernel_spec = KernelSpec(
        argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"], language="python"
    )

    def __init__(self, scratch: Path, folder: Path) -> None:
        super().__init__(connection_file=str(scratch / f"{id(self):x}.json"))
        self.scratch, self.folder = scratch, folder
        self.clients: list[Any] = []
        if sys.platform != "win32":  # kernels that start together can pick the same TCP port
            self.transport, self.ip = "ipc", self.connection_file.removesuffix(".json")

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        environment = os.environ | {
            "IPYTHONDIR": str(self.scratch),
            "MATPLOTLIBRC": str(self.scratch / "matplotlibrc"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "RISKSTATS_KERNEL": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])]),
        }
        environment.pop("PYTHONSTARTUP", None)
        own = {"env": environment, "cwd": str(self.folder), "stdout": DEVNULL, "stderr": DEVNULL}
        await super().start_kernel(**options | own)

    def client(self, **options: Any) -> Any:
        self.clients.append(super().client(**options))
        return self.clients[-1]

    def end(self) -> None:
        with suppress(AttributeError, OSError):  # not started yet, or gone already
            self.provisioner.process.kill()  # type: ignore[union-attr]
            self.provisioner.process.wait()  # type: ignore[union-attr]


def _execute(notebook: Notebook, parameters: Mapping[str, Any], kernel: _Kernel) -> list[Any]:
    """The notebook's own cells with their outputs, without those that are added to run it."""
    cells = [nbformat.v4.new_code_cell(RESET)] * notebook.ours + notebook.cells
    cells.append(nbformat.v4.new_code_cell("pass"))  # a last cell's plots are drawn when another cell starts
    try:
        ran = papermill.execute_notebook(
            nbformat.v4.new_notebook(cells=cells),
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            km=kernel,
        )
    except PapermillExecutionError as error:
        injected = bool(parameters) and error.cell_index - notebook.ours > (notebook.parameters_cell or 0)
        cause = f"{error.ename}: {' '.join(str(error.evalue).split())[:300]}"
        raise notebook.failure(error.cell_index - notebook.ours - injected, cause) from None
    except Exception as error:  # such as a kernel that ran out of memory
        cause = " ".join(str(error).split())[:300]
        raise ChildProcessError(f"{notebook.name}.ipynb could not be run: {cause}") from None
    finally:
        while kernel.clients:
            kernel.clients.pop().stop_channels()
    return [cell for cell in ran.cells[notebook.ours : -1] if "injected-parameters" not in cell.metadata.tags]


@contextmanager
def handling_signals(handler: Any) -> Iterator[None]:
    """Treat Ctrl-C, a polite kill and a closed terminal alike for a while."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
