"""A build's kernel: `python launcher.py CONNECTION_FILE`. It ignores the user's settings, and notes what it reads.

The notes go into a file beside the connection file, a JSON path on each line. They tell the store what a chapter
depends on, as a compiler's dependency file tells make. A line of `null` means that no list of files can tell.
"""

import gc
import json
import os
import stat
import sys
import sysconfig
from pathlib import Path
from typing import IO, Any

PACKAGE = Path(__file__).resolve().parents[1]
READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}  # Python's audit events
UNTRACEABLE = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.forkpty", "socket.connect"}


def notes_of(connection_file: Path) -> Path:
    return connection_file.with_suffix(".reads")


def _ignore_settings(scratch: Path) -> None:
    (scratch / "matplotlibrc").touch()
    os.environ.pop("PYTHONSTARTUP", None)
    os.environ.update(
        IPYTHONDIR=str(scratch),
        MATPLOTLIBRC=str(scratch / "matplotlibrc"),
        MPLBACKEND="module://matplotlib_inline.backend_inline",
        OPENBLAS_NUM_THREADS="1",  # each core has a kernel
    )


def _note_reads(notes: IO[str], scratch: Path) -> None:
    """Installed libraries and this package are left out, since the store knows their versions."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    known = tuple(f"{folder}{os.sep}" for folder in [*folders, PACKAGE, scratch])
    unwatched_stat = os.stat

    def note(path: Any) -> None:
        if isinstance(path, int):  # a file that is open already
            return
        name = str(Path(os.fsdecode(path or ".")).absolute())
        if not f"{name}{os.sep}".startswith(known):
            print(json.dumps(name), file=notes)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.listdir" and arguments[0] == str(PACKAGE.parent):
            return  # every import looks there, and every build adds folders there
        if event in READING:
            note(arguments[0])
        elif event in UNTRACEABLE:
            print(json.dumps(None), file=notes)

    def watched_stat(path: Any, **options: Any) -> os.stat_result:
        """Asking whether a file exists has no audit event."""
        try:
            status = unwatched_stat(path, **options)
        except OSError:
            note(path)
            raise
        if not stat.S_ISDIR(status.st_mode):
            note(path)
        return status

    sys.addaudithook(audit)
    os.stat = watched_stat


def _launch(connection_file: Path) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):  # the kernel's own log is not for the build's terminal
        os.dup2(nowhere, stream.fileno())
    _ignore_settings(connection_file.parent)
    sys.path[0] = str(PACKAGE.parent)  # in place of this script's folder
    gc.set_threshold(100_000)  # figures are so many small objects that it pays to collect garbage less often

    import matplotlib.font_manager  # noqa: F401 (on a new machine it starts a process, which is not the chapter's doing)
    from ipykernel.kernelapp import IPKernelApp

    class PatientKernel(IPKernelApp):
        def init_iopub(self, context: Any) -> None:
            context.sndhwm = 0  # no limit on waiting messages, or prints that the build is slow to take are dropped
            super().init_iopub(context)

    kernel = PatientKernel.instance()
    no_history = "--HistoryManager.enabled=False"
    help_as_output = "--InteractiveShell.display_page=True"  # what `len?` shows, as in JupyterLab
    kernel.initialize(["-f", str(connection_file), no_history, help_as_output])
    with notes_of(connection_file).open("w", encoding="ascii", buffering=1) as notes:
        _note_reads(notes, connection_file.parent)
        kernel.start()


if __name__ == "__main__":
    _launch(Path(sys.argv[1]))
