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
from pathlib import Path
from typing import Any, NamedTuple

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


class Changes(NamedTuple):
    set_aside: list[Path]  # the user's files that were in the way, under their new names
    removed: list[str]  # the last build's files that this one does not make


def files_in(folder: Path) -> dict[str, Path]:
    """All the files under a folder, by their names within it."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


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
    for name, path in files_in(files).items():
        if name in (PAGE, RECORD) or name.startswith(".riskstats") or (new / name).exists():
            raise ChildProcessError(f"{author} wrote {name}, which the report has already; choose another name")
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        path.rename(new / name)
    shutil.rmtree(files, ignore_errors=True)


def publish(new: Path, out: Path, record: dict[str, Any]) -> Changes:
    """Move the new outputs into place. `workspace` undoes it if this fails."""
    checksums = {name: checksum(path) for name, path in sorted(files_in(new).items())}
    text = json.dumps({"format": FORMAT, **record, "files": checksums}, indent=2)
    (new / RECORD).parent.mkdir(exist_ok=True)
    (new / RECORD).write_text(text + "\n", encoding="utf-8", newline="\n")

    earlier = _made_earlier(out)
    wanted = [*checksums, RECORD]  # the record goes last
    stale = [name for name in earlier if name not in wanted]
    changes = Changes(set_aside=[], removed=[])
    moves = []
    for index, name in enumerate(stale + wanted):
        target = out / name
        if _is_one_of(target, earlier.get(name), checksums.get(name)):
            moves.append((target, out / WORK / "old" / str(index)))
            if name in stale:
                changes.removed.append(name)
        elif name in wanted and os.path.lexists(target):
            changes.set_aside.append(_free_name(target))
            moves.append((target, changes.set_aside[-1]))
        if name in wanted:
            moves.append((new / name, target))

    for name in SUBFOLDERS:
        (out / name).mkdir(exist_ok=True)
    for name in wanted:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
    _move_all(moves, out)
    return changes


def _is_one_of(path: Path, *checksums: str | None) -> bool:
    return path.is_file() and not path.is_symlink() and checksum(path) in checksums


def _free_name(path: Path) -> Path:
    """name.yours.ext, or else name.yours2.ext, and so on."""
    free = path.with_stem(f"{path.stem}.yours")
    number = 1
    while os.path.lexists(free):
        number += 1
        free = path.with_stem(f"{path.stem}.yours{number}")
    return free


def _move_all(moves: list[tuple[Path, Path]], out: Path) -> None:
    """Make the moves, with a journal from which `_undo` can take them back."""
    journal = [[str(path.relative_to(out)) for path in move] for move in moves]
    draft = out / f"{JOURNAL}.draft"
    draft.write_text(json.dumps(journal), encoding="utf-8")
    draft.replace(out / JOURNAL)
    for source, destination in moves:
        shutil.move(source, destination)  # a rename, unless figures/ or data/ links to another disk
    (out / JOURNAL).unlink()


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
        files = dict(record["files"])
        if "riskstats" not in record["versions"]:
            return {}
    except (OSError, ValueError, TypeError, KeyError):
        return {}
    inside = [name for name in files if not Path(name).anchor and ".." not in Path(name).parts]
    return {name: files[name] for name in inside} | {RECORD: checksum(out / RECORD)}


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
