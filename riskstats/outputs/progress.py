"""A sign of life from long work."""

from collections.abc import Iterable, Iterator, Sized
from time import monotonic, process_time
from typing import TypeVar

QUIET_SECONDS = 5

T = TypeVar("T")


def watched(steps: Iterable[T], what: str) -> Iterator[T]:
    """The steps, with a line in the log "riskstats" (by default, on stderr) every few seconds of computing."""
    started = process_time()
    due = monotonic() + QUIET_SECONDS
    for done, step in enumerate(steps):
        if monotonic() > due and process_time() > started + QUIET_SECONDS:  # a busy machine makes no work long
            import logging

            total = f" of {len(steps):,}" if isinstance(steps, Sized) else ""
            logging.getLogger("riskstats").warning(f"riskstats: {what}, step {done + 1:,}{total}")
            due = monotonic() + QUIET_SECONDS
        yield step
