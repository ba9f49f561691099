"""The output folder. A build works in a hidden folder inside it, and moves its files out only when all are whole.

data/run.json lists each file with a checksum. A later build replaces or removes only files that still match
it; anything else in the way is the user's, and is kept under another name.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

RECORD = "data/run.json"
FORMAT = 1
SUBFOLDERS = ("figures", "data")


@contextmanager
def workspace(out: Path) -> Iterator[Path]:
    """An empty folder for the new outputs, held against other builds."""
    work = out / ".riskstats-build"
    created = [folder for folder in (out, *out.parents) if not folder.exists()]
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            try:
                for name in ("new", "old"):  # a build that was killed leaves them behind
                    shutil.rmtree(work / name, ignore_errors=True)
                    (work / name).mkdir()
                yield work / "new"
            finally:
                shutil.rmtree(work, ignore_errors=True)
                with suppress(OSError):
                    for folder in created:
                        folder.rmdir()  # only if a failed build left it empty
    except Timeout:
        raise OSError(f"another build is writing to {out}; wait for it, or choose another folder") from None


def publish(new: Path, out: Path, record: dict[str, Any]) -> list[Path]:
    """Move the new outputs into place: all of them, or after an error none. Returns the user's files set aside."""
    files = {path.relative_to(new).as_posix(): _checksum(path) for path in new.rglob("*") if path.is_file()}
    text = json.dumps({"format": FORMAT, **record, "files": dict(sorted(files.items()))}, indent=2)
    (new / RECORD).write_text(text + "\n", encoding="utf-8", newline="\n")
    earlier = _made_earlier(out)
    moves, kept = [], []
    for index, name in enumerate([*sorted(files.keys() | earlier.keys() - {RECORD}), RECORD]):
        target, wanted = out / name, name in files or name == RECORD
        ours = target.is_file() and not target.is_symlink()
        if ours and _checksum(target) in (earlier.get(name), files.get(name)):
            moves.append((target, new.parent / "old" / str(index)))
        elif wanted and (target.exists() or target.is_symlink()):
            names = (target.with_name(f"{target.stem}.yours{n if n > 1 else ''}{target.suffix}") for n in count(1))
            kept.append(next(path for path in names if not path.exists()))
            moves.append((target, kept[-1]))
        if wanted:
            moves.append((new / name, target))
    for name in SUBFOLDERS:
        (out / name).mkdir(exist_ok=True)
    moved = []
    try:
        for source, destination in moves:
            shutil.move(source, destination)  # a rename, unless figures/ or data/ links to another disk
            moved.append((source, destination))
    except OSError:
        for source, destination in reversed(moved):
            shutil.move(destination, source)
        raise
    return kept


def _made_earlier(out: Path) -> dict[str, str]:
    """The checksum of each file that the last build made here, its record included."""
    try:
        record = json.loads((out / RECORD).read_text(encoding="utf-8"))
        files = dict(record["files"]) if "riskstats" in record["versions"] else None
    except (OSError, ValueError, TypeError, KeyError):
        files = None
    if files is None:
        return {}
    present = ["report.html", *(f"{sub}/{path.name}" for sub in SUBFOLDERS for path in (out / sub).glob("*"))]
    return {name: files[name] for name in present if name in files} | {RECORD: _checksum(out / RECORD)}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
