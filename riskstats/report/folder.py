"""The output folder. A build works in a hidden folder inside it, and moves its files out only when all are whole.

data/run.json lists each file with a checksum. A later build replaces or removes only files that still match
it; anything else in the way is the user's, and is kept under another name.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

PAGE = "report.html"
RECORD = "data/run.json"
WORK = ".riskstats-build"
LOCK = ".riskstats-lock"  # outside the work folder, since Windows cannot delete a lock that is held
JOURNAL = f"{WORK}/moves.json"
FORMAT = 1
SUBFOLDERS = ("figures", "data")


class HalfPublished(OSError):
    """Moving the outputs into place failed, and so did moving them back."""


@contextmanager
def workspace(out: Path) -> Iterator[Path]:
    """An empty folder for the new outputs, held against other builds."""
    work = out / WORK
    created = [folder for folder in (out, *out.parents) if not folder.exists()]
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK).acquire(timeout=0)
    except Timeout:
        raise OSError(f"another build is writing to {out}; wait for it, or choose another folder") from None
    try:
        with lock:
            _undo(out)  # a build that was killed may have left its moves half made, and its folders behind
            try:
                shutil.rmtree(work, ignore_errors=True)
                for name in ("new", "old"):
                    (work / name).mkdir(parents=True)
                yield work / "new"
            finally:
                _undo(out)
                shutil.rmtree(work, ignore_errors=True)
    finally:
        with suppress(OSError):  # a first build that failed before it made anything leaves no folder
            if created and {path.name for path in out.iterdir()} <= {LOCK}:
                (out / LOCK).unlink(missing_ok=True)
                for folder in created:
                    folder.rmdir()


def merge(files: Path, new: Path, author: str) -> None:
    """Move one chapter's files in among the new outputs."""
    for path in sorted(path for path in files.rglob("*") if path.is_file()):
        name = path.relative_to(files).as_posix()
        if name in (PAGE, RECORD) or name.startswith(".riskstats") or (new / name).exists():
            raise ChildProcessError(f"{author} wrote {name}, which the report has already; choose another name")
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        path.rename(new / name)
    shutil.rmtree(files, ignore_errors=True)


def publish(new: Path, out: Path, record: dict[str, Any]) -> list[Path]:
    """Move the new outputs into place; `workspace` undoes it if this fails. Returns the user's files set aside."""
    files = {path.relative_to(new).as_posix(): _checksum(path) for path in new.rglob("*") if path.is_file()}
    text = json.dumps({"format": FORMAT, **record, "files": dict(sorted(files.items()))}, indent=2)
    (new / RECORD).parent.mkdir(exist_ok=True)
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
    for parent in {*map(Path, SUBFOLDERS), *(Path(name).parent for name in files)}:
        (out / parent).mkdir(parents=True, exist_ok=True)
    draft = new / "moves.json"
    draft.write_text(json.dumps([[str(path.relative_to(out)) for path in move] for move in moves]), encoding="utf-8")
    draft.replace(out / JOURNAL)
    for source, destination in moves:
        shutil.move(source, destination)  # a rename, unless figures/ or data/ links to another disk
    (out / JOURNAL).unlink()
    return kept


def _undo(out: Path) -> None:
    """Take back the moves of a publication that did not finish."""
    if not (out / JOURNAL).exists():
        return
    try:
        for source, destination in reversed(json.loads((out / JOURNAL).read_text(encoding="utf-8"))):
            if os.path.lexists(out / destination) and not os.path.lexists(out / source):
                shutil.move(out / destination, out / source)
    except OSError as error:
        raise HalfPublished(
            f"{error}; some earlier outputs are in {out / WORK}, and the next build restores them"
        ) from None
    (out / JOURNAL).unlink()


def _made_earlier(out: Path) -> dict[str, str]:
    """The checksum of each file that the last build made here, its record included."""
    try:
        record = json.loads((out / RECORD).read_text(encoding="utf-8"))
        files = dict(record["files"]) if "riskstats" in record["versions"] else None
    except (OSError, ValueError, TypeError, KeyError):
        files = None
    if files is None:
        return {}
    inside = [name for name in files if not Path(name).anchor and ".." not in Path(name).parts]
    return {name: files[name] for name in inside} | {RECORD: _checksum(out / RECORD)}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
