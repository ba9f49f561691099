"""The store of chapters from earlier builds."""

import os
import sqlite3
import time
from contextlib import closing

import pytest
from builds import contents, write_notebook

from riskstats.report import store
from riskstats.report.execute import Executed
from riskstats.report.kernels import running
from riskstats.report.notebooks import Notebook

OUTPUTS = [[{"output_type": "stream", "name": "stdout", "text": "1"}]]


def executed(*reads, warnings=()):
    return Executed(OUTPUTS, list(warnings), set(reads), started=time.time())


@pytest.fixture
def kept(tmp_path):
    write_notebook(tmp_path / "chapters/n.ipynb", "x = 1")
    files = tmp_path / "files/data"
    files.mkdir(parents=True)
    (files / "t.csv").write_text("a,b\n" * 50)
    shelf = store.Store(tmp_path)
    notebook = Notebook(tmp_path / "chapters/n.ipynb", ours=True)
    key = shelf.key(notebook, {"size": 3})
    shelf.keep(key, executed(), files.parent)
    return shelf, notebook, key


def edit_unnoticeably(path, text):
    """With the same length and the same time."""
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_the_key_covers_the_code_the_parameters_the_package_and_the_versions(kept, tmp_path, monkeypatch):
    shelf, notebook, key = kept

    def key_of(*cells):
        write_notebook(tmp_path / "chapters/n.ipynb", *cells)
        return shelf.key(Notebook(tmp_path / "chapters/n.ipynb", ours=True), {"size": 3})

    assert store.Store(tmp_path).key(notebook, {"size": 3}) == key
    assert shelf.key(notebook, {"size": 4}) != key
    assert key_of("x = 2") != key != key_of(("x = 1", "raises-exception"))
    assert key_of("md:A new paragraph", "x = 1") == key  # the page is always made anew
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        assert store.Store(tmp_path).key(notebook, {"size": 3}) != key
    monkeypatch.setattr(store, "PACKAGE", tmp_path / "files")
    first = store.Store(tmp_path).key(notebook, {})
    edit_unnoticeably(tmp_path / "files/data/t.csv", "a,c\n" * 50)
    assert store.Store(tmp_path).key(notebook, {}) != first


READING = """
import glob, pathlib, sqlite3
import mine
%run ../shared.py
open("../games" + " (1).csv").read()
glob.glob("../scores/*.csv")
pathlib.Path("../maybe.txt").exists()
sqlite3.connect("../games.db").close()
"""


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """A folder, and what a chapter that reads its files in every way was seen to read."""
    folder = tmp_path_factory.mktemp("reader")
    write_notebook(folder / "chapters/n.ipynb", READING)
    write_notebook(folder / "chapters/shell.ipynb", "!echo anything")
    for name in ("chapters/mine.py", "shared.py", "games (1).csv"):
        (folder / name).write_text("x = 1")
    (folder / "scores").mkdir()
    with closing(sqlite3.connect(folder / "games.db")) as database:
        database.execute("create table games (winner)")
    jobs = {Notebook(folder / f"chapters/{name}.ipynb", ours=True): {} for name in ("n", "shell")}
    with running(jobs) as results:
        return folder, {notebook.name: result.reads for notebook, result in results}


@pytest.mark.parametrize(
    "name", ["chapters/mine.py", "shared.py", "games (1).csv", "scores/new.csv", "maybe.txt", "games.db"]
)
def test_a_chapter_is_kept_until_a_file_that_it_read_changes(kept, reader, tmp_path, name):
    shelf, _, key = kept
    folder, reads = reader
    shelf.keep("reader", executed(*reads["n"]), tmp_path / "files")
    (folder / f"unrelated {key}.txt").write_text("x")
    assert shelf.take("reader", tmp_path / "a") == OUTPUTS
    if name.endswith((".py", "(1).csv")):
        edit_unnoticeably(folder / name, "x = 2")
    else:
        (folder / name).write_text("new")
    assert shelf.take("reader", tmp_path / "b") is None


def test_a_chapter_is_not_kept_if_we_cannot_know_what_it_saw(kept, reader, tmp_path):
    shelf = kept[0]
    (tmp_path / "late.csv").touch()
    cases = {
        "ran a program": executed(*reader[1]["shell"]),
        "read a file that changed meanwhile": executed(str(tmp_path / "late.csv"))._replace(started=time.time() - 60),
        "exited": executed(warnings=["it exits"]),
    }
    for key, result in cases.items():
        shelf.keep(key, result, tmp_path / "files")
        assert shelf.take(key, tmp_path / key) is None


def test_a_new_folder_in_the_checkout_changes_nothing_that_was_read(reader):
    assert str(store.PACKAGE.parent) not in reader[1]["n"]  # as `make report SIZE=40` makes build/ there


def test_a_damaged_entry_is_never_used(kept, tmp_path):
    shelf, _, key = kept
    entry = shelf.folder / f"{key}.zip"
    whole = entry.read_bytes()
    intact = OUTPUTS, contents(tmp_path / "files")

    def taken(content, folder):
        entry.write_bytes(content)
        return shelf.take(key, tmp_path / folder), contents(tmp_path / folder)

    assert taken(whole, "whole") == intact
    assert taken(b"", "empty") == taken(whole[:-30], "cut") == (None, {})
    for place in range(0, len(whole), 3):
        flipped = bytearray(whole)
        flipped[place] ^= 1
        assert taken(flipped, str(place)) in (intact, (None, {}))
    entry.write_bytes(whole)
    entry.rename(shelf.folder / "other.zip")
    assert shelf.take("other", tmp_path / "other") is None


def test_a_build_into_another_folder_reads_the_store_of_the_current_one(kept, tmp_path, monkeypatch):
    elsewhere = store.Store(tmp_path / "build")
    assert elsewhere.take(kept[2], tmp_path / "a") is None
    monkeypatch.chdir(tmp_path)
    assert elsewhere.take(kept[2], tmp_path / "a") == OUTPUTS


def test_the_store_is_bounded_and_ignored_by_git(kept, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 2_000)
    for key in "abcdefghijkl":
        kept[0].keep(key, executed(), tmp_path / "files")
    assert 1_000 < sum(path.stat().st_size for path in kept[0].folder.glob("*.zip")) <= 2_000
    assert (kept[0].folder / ".gitignore").read_text() == "*\n"
