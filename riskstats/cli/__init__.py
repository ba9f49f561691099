"""The command line. It imports only what a command needs, so that an answer takes about as long as NumPy's import."""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import suppress


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code."""
    if sys.stdout is None:  # closed by the caller, like a pipe with no reader
        return 141
    try:
        from .arguments import read_command

        options = read_command(list(sys.argv[1:] if arguments is None else arguments))
        from .run import run

        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")
        run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        return _fail(f"this command needs the package {error.name}; install riskstats with its dependencies")
    except MemoryError:
        return _fail("out of memory; try a smaller size")
    except (ValueError, TypeError, OSError) as error:
        if _is_closed_pipe(error):
            _discard_output()
            return 141
        return _fail(str(error))
    return 0


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not error.filename  # Windows has one code for this and for a bad file name
    return isinstance(error, BrokenPipeError)


def _fail(message: str) -> int:
    try:
        sys.stdout.flush()
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):  # which a build on Windows blames on its folder
            return 141
    print(f"riskstats: {message}", file=sys.stderr)
    return 2


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
