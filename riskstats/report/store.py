"""Chapters kept from earlier builds, each as a zip file of its cells' outputs and the files that it wrote.

An entry's name is a checksum of the chapter's code, its parameters, this package and the installed versions of
everything else. The entry also lists the other files that the chapter read, and is used only while they are unchanged.
One that is damaged or missing is simply run again.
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

from .execute import Executed
from .folder import checksum, files_in
from .launcher import PACKAGE
from .notebooks import FOLDER, Notebook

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
        code = [(cell.source, cell.metadata) for cell in notebook.code_cells]
        inputs = [str(notebook.folder), code, parameters, self._setting]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def take(self, key: str, files: Path) -> Any:
        """A kept chapter's outputs, with its files written into `files`; or None.

        The current folder's store is read too, since `make report` builds there and `make report SIZE=40` elsewhere.
        """
        for path in (self.folder / f"{key}.zip", Path(NAME, f"{key}.zip")):
            try:
                with ZipFile(path) as entry:  # zip checks each file's checksum as it reads
                    outputs, names, reads = json.loads(entry.read(key))
                    if any(_state(Path(name)) != state for name, state in reads.items()):
                        continue
                    entry.extractall(files, names)
                path.touch()
                return outputs
            except Exception:  # damage shows as many kinds of error
                shutil.rmtree(files, ignore_errors=True)
        return None

    def keep(self, key: str, executed: Executed, files: Path) -> None:
        """Keep a chapter if there is room, and if we know what it read. A build never fails for the store's sake."""
        written = files_in(files)
        size = sum(path.stat().st_size for path in written.values())
        if size > MOST_BYTES / 2 or executed.warnings or None in executed.reads or _source() != self._source:
            return
        reads = [Path(name) for name in executed.reads if name and not Path(name).is_relative_to(files)]
        with suppress(OSError):
            states = {str(path): _state(path) for path in reads}
            if any(path.exists() and path.stat().st_mtime > executed.started for path in reads):
                return  # the chapter may have seen an earlier state
            self.folder.mkdir(exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n")
            with ZipFile(self.folder / f"{key}.zip", "w") as entry:
                entry.writestr(key, json.dumps([executed.outputs, list(written), states]))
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


def _source() -> list[str]:
    """The checksums of the package's files, without the notebooks that a wheel carries."""
    paths = files_in(PACKAGE).values()
    return [checksum(path) for path in paths if "__pycache__" not in path.parts and path.parent != FOLDER]


def _state(path: Path) -> Any:
    """A file's checksum, the visible names in a folder, or None for what is missing."""
    if path.is_dir():
        return sorted(each.name for each in path.iterdir() if not each.name.startswith((".", "__pycache__")))
    return checksum(path) if path.is_file() else None
