"""Chapters kept from earlier builds, each as a zip file of its part of the page and the files that it wrote.

A chapter's key covers what it can depend on: its notebook, the parameters that it declares, the files beside it and
those that it names, this package's source, and the installed versions of everything else. An entry that is damaged
or missing is simply run again.
"""

import hashlib
import json
import platform
import re
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from .folder import files_in
from .notebooks import CHAPTERS, FOLDER, PACKAGE, Notebook

NAME = ".riskstats-store"
MOST_BYTES = 50_000_000  # the least recently used entries go first


class Store:
    def __init__(self, out: Path) -> None:
        self.folder = out / NAME
        self._source = _source()
        packages = (distribution.metadata for distribution in distributions())
        installed = sorted(f"{package['Name']} {package['Version']}" for package in packages)
        self._setting = [self._source, sys.version, platform.platform(), installed]

    def key(self, notebook: Notebook, parameters: Mapping[str, Any]) -> str:
        cells = [(cell.cell_type, cell.source, cell.metadata, cell.get("attachments")) for cell in notebook.cells]
        inputs = [notebook.name, cells, parameters, _files_at_hand(notebook), self._setting]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def take(self, key: str, files: Path) -> Any:
        """A kept chapter's part of the page, with its files written into `files`; or None.

        The current folder's store is read too, since `make report` builds there and `make report SIZE=40` elsewhere.
        """
        for path in (self.folder / f"{key}.zip", Path(NAME, f"{key}.zip")):
            try:
                with ZipFile(path) as entry:  # zip checks each file's checksum as it reads
                    part, names = json.loads(entry.read(key))
                    entry.extractall(files, names)
                path.touch()
                return part
            except Exception:  # damage shows as many kinds of error
                shutil.rmtree(files, ignore_errors=True)
        return None

    def keep(self, key: str, part: Any, files: Path) -> None:
        """Keep a chapter if there is room. A build never fails for the store's sake."""
        written = files_in(files)
        size = sum(path.stat().st_size for path in written.values())
        if size > MOST_BYTES / 2 or _source() != self._source:
            return
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n")
            with ZipFile(self.folder / f"{key}.zip", "w") as entry:
                entry.writestr(key, json.dumps([part, list(written)]))
                for name, path in written.items():
                    entry.write(path, name)
            self._trim()

    def _trim(self) -> None:
        newest_first = sorted(self.folder.glob("*.zip"), key=lambda path: -path.stat().st_mtime_ns)
        total = 0
        for path in newest_first:
            total += path.stat().st_size
            if total > MOST_BYTES:
                path.unlink()


def _source() -> str:
    """A checksum of the package, without the notebooks that a wheel carries."""
    checksum = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.*")):
        if "__pycache__" not in path.parts and path.parent != FOLDER and path.is_file():
            checksum.update(path.read_bytes() + b"\0")
    return checksum.hexdigest()


def _files_at_hand(notebook: Notebook) -> dict[str, tuple[int, int]]:
    """The size and time of each file that someone who edits the notebook may have made it read."""
    beside = files_in(notebook.folder)
    names = {name for name in beside if not re.search(r"(^|/)(\.|__pycache__)|\.ipynb$", name)}
    for cell in notebook.cells:
        names.update(re.findall(r"""(?<=["'(])[^"'()\n?]+\.\w+(?=["')? ])""", unquote(cell.source)))
    stamps = {}
    for name in sorted(names - {f"{chapter}.ipynb" for chapter in CHAPTERS}):
        with suppress(OSError, RuntimeError, ValueError):  # most quoted words are no file's name
            status = (notebook.folder / Path(name).expanduser()).stat()
            stamps[name] = (status.st_size, status.st_mtime_ns)
    return stamps
