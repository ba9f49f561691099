"""Running notebooks side by side, in kernels that ignore the user's settings."""

import asyncio
import logging
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop

from ..simulator.many import cores
from .execute import Executed, execute
from .notebooks import PACKAGE, Notebook

HEARTBEAT = 10  # seconds without news before the build says what it is waiting for
MOST_KERNELS = 6
NO_HISTORY = "--HistoryManager.enabled=False"  # or each cell is written to a database
HELP_AS_OUTPUT = "--InteractiveShell.display_page=True"  # what `len?` shows, as in JupyterLab


def run_all(jobs: Mapping[Notebook, Mapping[str, Any]]) -> Generator[tuple[Notebook, Executed], None, None]:
    """Run each notebook with its parameters, and yield it as it finishes. Close this, and no kernel is left running."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # it warns of parameters that it cannot find by itself
    started = time.monotonic()
    with _scratch_folder() as scratch, ThreadPoolExecutor(min(cores(), MOST_KERNELS)) as threads:
        kernels = _Kernels(Path(scratch))
        pending = {threads.submit(kernels.run, notebook, given): notebook for notebook, given in jobs.items()}
        try:
            while pending:
                finished, _ = wait(pending, HEARTBEAT, FIRST_COMPLETED)
                for future in finished:
                    yield pending.pop(future), future.result()
                if not finished:
                    running = ", ".join(notebook.name for future, notebook in pending.items() if future.running())
                    print(f"      still running {running} ({time.monotonic() - started:.0f} s)", flush=True)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            kernels.end()
            while busy := [future for future in pending if future.running()]:
                wait(busy, 0.1)
                kernels.end()  # one may have been about to start
            kernels.close()


def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    # A socket's path may only be about 100 characters long, which a user's TMPDIR can exceed.
    short = "/tmp" if len(tempfile.gettempdir()) > 50 and os.access("/tmp", os.W_OK) else None
    return tempfile.TemporaryDirectory(prefix="riskstats-", dir=short, ignore_cleanup_errors=True)


class _Kernels:
    """Our chapters take turns in one kernel for each thread, which spares most imports. A reader's gets its own."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._by_owner: dict[int | Notebook, _Kernel] = {}  # a thread, or a reader's notebook
        self._loops: set[asyncio.AbstractEventLoop] = set()  # Jupyter makes one for each thread, and closes none
        (scratch / "matplotlibrc").touch()

    def run(self, notebook: Notebook, parameters: Mapping[str, Any]) -> Executed:
        self._loops.add(ensure_event_loop(prefer_selector_loop=True))  # ZeroMQ warns of Windows' usual one
        owner = threading.get_ident() if notebook.ours else notebook
        if owner not in self._by_owner:
            self._by_owner[owner] = _Kernel(self._scratch, notebook.folder)
        kernel = self._by_owner[owner]
        try:
            return execute(notebook, parameters, kernel)
        finally:
            if not notebook.ours:
                kernel.end()

    def end(self) -> None:
        for kernel in list(self._by_owner.values()):  # a thread may add one meanwhile
            kernel.end()

    def close(self) -> None:
        """Free the sockets, once no thread uses them."""
        for kernel in self._by_owner.values():
            kernel.context.destroy(linger=0)
        for loop in self._loops:
            loop.close()


class _Kernel(AsyncKernelManager):
    """A kernel of this interpreter and this package, which works in `folder`. It exits if its parent is killed."""

    kernel_spec = KernelSpec(
        argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", NO_HISTORY, HELP_AS_OUTPUT],
        language="python",
    )

    def __init__(self, scratch: Path, folder: Path) -> None:
        super().__init__(connection_file=str(scratch / f"{id(self):x}.json"))
        self.scratch = scratch
        self.folder = folder
        self._clients: list[Any] = []
        if sys.platform != "win32":  # kernels that start together can pick the same TCP port
            self.transport = "ipc"
            self.ip = self.connection_file.removesuffix(".json")

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        search_path = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
        environment = os.environ | {
            "IPYTHONDIR": str(self.scratch),
            "MATPLOTLIBRC": str(self.scratch / "matplotlibrc"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "RISKSTATS_KERNEL": "1",  # see chapter/jupyter.py
        }
        environment.pop("PYTHONSTARTUP", None)
        options.update(env=environment, cwd=str(self.folder), stdout=DEVNULL, stderr=DEVNULL)
        await super().start_kernel(**options)

    def client(self, **options: Any) -> Any:
        self._clients.append(super().client(**options))
        return self._clients[-1]

    def close_clients(self) -> None:
        """papermill leaves its connection open when the kernel is not its own."""
        while self._clients:
            self._clients.pop().stop_channels()

    def end(self) -> None:
        with suppress(AttributeError, OSError):  # not started yet, or gone already
            self.provisioner.process.kill()  # type: ignore[union-attr]
            self.provisioner.process.wait()  # type: ignore[union-attr]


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
