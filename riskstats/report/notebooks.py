"""Running the notebooks with papermill, side by side. As a script, this refreshes their stored outputs."""

import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from threading import Event
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from papermill.exceptions import PapermillExecutionError

from ..simulator.many import cores

CHAPTERS = [
    "01_overview",
    "02_dice",
    "03_one_battle",
    "04_heatmaps",
    "05_ribbons",
    "06_strategy",
    "07_variants",
    "08_methods",
    "09_claims",
]
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries its notebooks; an editable install uses the checkout's.
FOLDER = next(iter(PACKAGE.glob("report/chapters")), PACKAGE.parent / "notebooks")
HEARTBEAT = 10  # seconds without news before the build says what it is waiting for


def run_all(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The executed notebooks. Each gets those of the parameters that it declares.

    However this ends, no kernel is left running; and a kernel exits by itself if its parent is killed.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # failures are reported once, by the caller
    done: dict[str, Any] = {}
    started, stop = time.monotonic(), Event()
    kernels: list[AsyncKernelManager] = []
    # A socket's path may only be about 100 characters long, which a user's TMPDIR can exceed.
    short = "/tmp" if len(tempfile.gettempdir()) > 50 and os.access("/tmp", os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(prefix="riskstats-", dir=short, ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(min(cores(), 6)) as pool,
    ):
        manager = _kernel_manager(Path(scratch), kernels, stop)
        order = sorted(CHAPTERS, key=lambda name: "heatmaps" not in name)  # the one that grows with the grid
        pending = {pool.submit(_run, name, parameters, manager): name for name in order}
        try:
            while pending:
                finished, _ = wait(pending, HEARTBEAT, FIRST_COMPLETED)
                news = []
                for future in finished:
                    name = pending.pop(future)
                    done[name] = future.result()
                    news.append(f"[{len(done)}/{len(CHAPTERS)}] {name}")
                running = ", ".join(name for future, name in pending.items() if future.running())
                for line in news or [f"      still running {running}"]:
                    print(f"{line} ({time.monotonic() - started:.0f} s)", flush=True)
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
            while running_now := [future for future in pending if future.running()]:
                for kernel in kernels:
                    with suppress(AttributeError, OSError):  # not started yet, or gone already
                        kernel.provisioner.process.kill()  # type: ignore[union-attr]
                wait(running_now, 0.1)
    return {name: done[name] for name in CHAPTERS}


def _kernel_manager(scratch: Path, kernels: list[AsyncKernelManager], stop: Event) -> type[AsyncKernelManager]:
    """Kernels of this interpreter and this package, untouched by the user's Jupyter and matplotlib settings."""
    (scratch / "matplotlibrc").touch()
    environment = os.environ | {
        "IPYTHONDIR": str(scratch),
        "MATPLOTLIBRC": str(scratch / "matplotlibrc"),
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])]),
    }
    environment.pop("PYTHONSTARTUP", None)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=command, language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            if stop.is_set():
                raise InterruptedError
            kernels.append(self)
            self.connection_file = str(scratch / f"{kernels.index(self)}.json")
            if sys.platform != "win32":  # kernels that start together can pick the same TCP port
                self.transport, self.ip = "ipc", self.connection_file.removesuffix(".json")
            own = {"env": environment, "cwd": str(scratch), "stdout": DEVNULL, "stderr": DEVNULL}
            await super().start_kernel(**options | own)

    return Manager


def _run(name: str, parameters: Mapping[str, Any], manager: type[AsyncKernelManager]) -> Any:
    path = str(FOLDER / f"{name}.ipynb").replace("{", "{{").replace("}", "}}")  # papermill formats paths
    try:
        declared = papermill.inspect_notebook(path)
        notebook = papermill.execute_notebook(
            path,
            None,
            {key: value for key, value in parameters.items() if key in declared},
            progress_bar=False,
            kernel_manager_class=manager,
            shutdown_kernel="immediate",
        )
    except PapermillExecutionError as error:
        cause = f"{error.ename}: {' '.join(str(error.evalue).split())[:300]}"
        raise ChildProcessError(f"{name}.ipynb failed in cell [{error.exec_count}]: {cause}") from None
    except Exception as error:  # such as a kernel that ran out of memory, or a notebook that is not JSON
        raise ChildProcessError(f"{name}.ipynb could not be run: {' '.join(str(error).split())[:300]}") from None
    return notebook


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


def refresh() -> None:
    """Store each notebook's outputs at its own parameters. No cell is injected, and a failure changes nothing."""
    before = {name: (FOLDER / f"{name}.ipynb").read_bytes() for name in CHAPTERS}
    with handling_signals(signal.default_int_handler):
        executed = run_all({})
    for name in CHAPTERS:
        if (FOLDER / f"{name}.ipynb").read_bytes() != before[name]:
            raise OSError(f"{name}.ipynb was saved while it ran, so nothing was stored; run this again")
    for name in CHAPTERS:
        notebook = nbformat.reads(before[name].decode(), 4)  # only the outputs are taken: papermill adds timings
        for cell, ran in zip(notebook.cells, executed[name].cells, strict=True):
            cell.update({key: ran[key] for key in ("outputs", "execution_count") if key in ran})
        draft = FOLDER / f".riskstats-{name}"
        draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        draft.replace(FOLDER / f"{name}.ipynb")


if __name__ == "__main__":
    try:
        refresh()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as problem:
        sys.exit(f"riskstats: {problem}")
