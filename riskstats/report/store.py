"""Chapters kept from earlier builds, each as a zip file of its part of the page and the files that it wrote.

A chapter's key covers all that it can depend on: its notebook, the parameters that it declares, this package's
source, and the installed versions of everything else. An entry that is damaged or missing is simply run again.
"""

import hashlib
import json
import platform
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from .notebooks import FOLDER, PACKAGE, Notebook

NAME = ".riskstats-store"
MOST_BYTES = 50_000_000  # the least recently used entries go first


def _source() -> str:
    paths = (path for path in sorted(PACKAGE.rglob("*.*")) if "__pycache__" not in path.parts and path.parent != FOLDER)
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()


class Store:
    def __init__(self, out: Path) -> None:
        self.folder, self._source = out / NAME, _source()
        installed = sorted(f"{each['Name']} {each['Version']}" for each in (d.metadata for d in distributions()))
        self._setting = [self._source, sys.version, platform.platform(), installed]

    def key(self, notebook: Notebook, parameters: Mapping[str, Any]) -> str:
        cells = [(cell.cell_type, cell.source, cell.metadata, cell.get("attachments")) for cell in notebook.cells]
        return hashlib.sha256(json.dumps([notebook.name, cells, parameters, self._setting]).encode()).hexdigest()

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
        names = {path.relative_to(files).as_posix(): path for path in sorted(files.rglob("*")) if path.is_file()}
        if sum(path.stat().st_size for path in names.values()) > MOST_BYTES / 2 or _source() != self._source:
            return
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n")
            with ZipFile(self.folder / f"{key}.zip", "w") as entry:
                entry.writestr(key, json.dumps([part, list(names)]))
                for name, path in names.items():
                    entry.write(path, name)
            total = 0
            for path in sorted(self.folder.glob("*.zip"), key=lambda path: -path.stat().st_mtime_ns):
                if (total := total + path.stat().st_size) > MOST_BYTES:
                    path.unlink()
