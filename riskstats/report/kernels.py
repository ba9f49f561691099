"""Running notebooks side by side, and leaving no kernel behind."""

import json
import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from ..simulator.many import cores
from . import launcher
from .execute import KERNEL, Executed, execute
from .notebooks import Notebook

HEARTBEAT = 10  # seconds without news before the build says what it is waiting for
MOST_KERNELS = 6


@contextmanager
def running(jobs: Mapping[Notebook, Mapping[str, Any]]) -> Iterator[Iterator[tuple[Notebook, Executed]]]:
    """Start the notebooks with their parameters, and give each as it finishes. Afterwards no kernel is left."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # the build names what went wrong by itself
    with _kernel_folder() as scratch, ThreadPoolExecutor(min(cores(), MOST_KERNELS)) as threads:
        futures = {}
        try:
            for number, (notebook, parameters) in enumerate(jobs.items()):
                futures[threads.submit(execute, notebook, parameters, scratch / f"{number}.json")] = notebook
            yield _as_finished(dict(futures))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            while busy := [future for future in futures if future.running()]:  # a kernel may be about to start
                _kill_kernels(scratch)
                wait(busy, 0.1)


def _as_finished(pending: dict[Future[Executed], Notebook]) -> Iterator[tuple[Notebook, Executed]]:
    started = time.monotonic()
    while pending:
        finished, _ = wait(pending, HEARTBEAT, FIRST_COMPLETED)
        for future in finished:
            yield pending.pop(future), future.result()
        if not finished:
            names = ", ".join(notebook.name for future, notebook in pending.items() if future.running())
            print(f"      still running {names} ({time.monotonic() - started:.0f} s)", flush=True)


@contextmanager
def _kernel_folder() -> Iterator[Path]:
    """A scratch folder in which Jupyter finds our kernel, for as long as it lasts."""
    # A socket's path may only be about 100 characters long, which a user's TMPDIR can exceed.
    short = "/tmp" if len(tempfile.gettempdir()) > 50 and os.access("/tmp", os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="riskstats-", dir=short, ignore_cleanup_errors=True) as scratch:
        description = Path(scratch, "kernels", KERNEL, "kernel.json")
        description.parent.mkdir(parents=True)
        command = [sys.executable, launcher.__file__, "{connection_file}"]
        imports = {"PYTHONSAFEPATH": ""}  # a notebook may import the modules beside it
        description.write_text(json.dumps({"argv": command, "env": imports, "display_name": KERNEL}))
        before = os.environ.get("JUPYTER_PATH", "")
        os.environ["JUPYTER_PATH"] = scratch
        try:
            yield Path(scratch)
        finally:
            os.environ["JUPYTER_PATH"] = before


def _kill_kernels(scratch: Path) -> None:
    """Ours are the child processes whose connection file lies in `scratch`. What they have started goes with them."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):  # it has ended meanwhile
            if scratch.name in " ".join(child.cmdline()):
                for process in [child, *child.children(recursive=True)]:
                    process.kill()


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
