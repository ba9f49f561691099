"""The store of chapters from earlier builds."""

import pytest
from builds import contents, write_notebook

from riskstats.report import store
from riskstats.report.notebooks import Notebook


@pytest.fixture
def kept(tmp_path):
    write_notebook(tmp_path / "chapters/n.ipynb", "x = 1")
    files = tmp_path / "files/data"
    files.mkdir(parents=True)
    (files / "t.csv").write_text("a,b\n" * 50)
    shelf = store.Store(tmp_path)
    notebook = Notebook(tmp_path / "chapters/n.ipynb", ours=True)
    key = shelf.key(notebook, {"size": 3})
    shelf.keep(key, {"blocks": ["text"]}, files.parent)
    return shelf, notebook, key


def test_the_key_covers_the_source_the_parameters_the_package_and_the_versions(kept, tmp_path, monkeypatch):
    shelf, notebook, key = kept
    assert store.Store(tmp_path).key(notebook, {"size": 3}) == key
    assert shelf.key(notebook, {"size": 4}) != key
    for cell in ("x = 2", ("x = 1", "hide-code"), ("x = 1", "publish")):
        write_notebook(tmp_path / "chapters/n.ipynb", cell)
        assert shelf.key(Notebook(tmp_path / "chapters/n.ipynb", ours=True), {"size": 3}) != key
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        assert store.Store(tmp_path).key(notebook, {"size": 3}) != key
    monkeypatch.setattr(store, "PACKAGE", tmp_path / "files")
    first = store.Store(tmp_path).key(notebook, {})
    (tmp_path / "files/data/t.csv").write_text("changed")
    assert store.Store(tmp_path).key(notebook, {}) != first


@pytest.mark.parametrize(
    ("cell", "file"),
    [
        ("x = 1", "chapters/games/any.csv"),
        ("pd.read_csv('../my games.csv')", "my games.csv"),
        ('md:![](../a%20b.png?raw=true "Title")', "a b.png"),
        ('md:![](../b.png "Title")', "b.png"),
        ('md:<img src="../b.png">', "b.png"),
    ],
)
def test_the_key_covers_the_files_beside_a_notebook_and_those_that_it_names(kept, tmp_path, cell, file):
    write_notebook(tmp_path / "chapters/n.ipynb", cell)
    notebook = Notebook(tmp_path / "chapters/n.ipynb", ours=True)
    (tmp_path / file).parent.mkdir(exist_ok=True)
    keys = set()
    for text in ("one", "another"):
        (tmp_path / file).write_text(text)
        keys.add(kept[0].key(notebook, {}))
    write_notebook(tmp_path / "chapters/other.ipynb", "x = 1")
    (tmp_path / "chapters/.DS_Store").touch()
    assert len(keys) == 2 and kept[0].key(notebook, {}) in keys


def test_a_damaged_entry_is_never_used(kept, tmp_path):
    shelf, _, key = kept
    entry = shelf.folder / f"{key}.zip"
    whole = entry.read_bytes()
    intact = {"blocks": ["text"]}, contents(tmp_path / "files")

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
    assert elsewhere.take(kept[2], tmp_path / "a") == {"blocks": ["text"]}


def test_the_store_is_bounded_and_ignored_by_git(kept, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 2_000)
    for key in "abcdefghijkl":
        kept[0].keep(key, {}, tmp_path / "files")
    assert 1_000 < sum(path.stat().st_size for path in kept[0].folder.glob("*.zip")) <= 2_000
    assert (kept[0].folder / ".gitignore").read_text() == "*\n"
