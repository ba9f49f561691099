"""A reader's own notebooks, and the store of chapters."""

import re
import subprocess
from base64 import b64decode
from html import unescape
from io import BytesIO

import pytest
from builds import command, contents, prose, report, write_notebook
from PIL import Image

from riskstats.report import notebooks, store
from riskstats.report.notebooks import Notebook
from riskstats.report.page.blocks import part_of
from riskstats.report.page.typeset import Typesetter

OURS = ["05_ribbons"]


def test_plain_notebooks_join_the_report_and_always_run(tmp_path):
    mine, out = tmp_path / "my {notes}", tmp_path / "out"
    write_notebook(
        mine / "a first.ipynb",
        "md:# My luck\nWith $x^2$, [the other](B.ipynb#Same) and ![a dot](dot.png).\n## Twice\n## Twice",
        ("size = 1  # mine\nrules: str = 'ties=draw'\nsecret = 7\noutput_dir = None", "parameters"),
        "import helper, pandas as pd, matplotlib.pyplot as plt\nprint('size', size, rules, secret, helper.WORD, '<b>')",
        "plt.figure(facecolor='lime'); plt.plot([1, 2]); plt.show()",
        "pd.read_csv('games.csv')",
        "open(output_dir + '/notes.txt', 'w').write('kept'); leak = 1",
    )
    write_notebook(mine / "B.ipynb", "md:## Same", "print('leak' in globals(), 'size' in globals())")
    write_notebook(mine / ".hidden.ipynb", "1 / 0")
    Image.new("RGB", (2, 2)).save(mine / "dot.png")
    (mine / "helper.py").write_text("WORD = 'beside'")
    (mine / "games.csv").write_text("winner\nZoë\n", encoding="utf-8")
    flags = "--notebooks", mine, "--size", "4", "--rules", "Capital"
    report(out, *flags, chapters=OURS)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert re.findall(r"<h2 [^>]*>(.*?)<", page) == ["Ribbons", "My luck", "B", "Sources and parameters"]
    assert "size 4 capital 7 beside &lt;b&gt;" in page and "<td>Zoë</td>" in page and "False False" in page
    assert 'aria-label="x^2"' in page and 'alt="a dot"' in page and (out / "notes.txt").read_text() == "kept"
    (plot,) = re.findall(r'<img class="plot"[^>]*base64,([^"]*)', page)
    assert Image.open(BytesIO(b64decode(plot))).convert("RGB").getpixel((1, 1)) == (0, 255, 0)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids)) and re.search(r'href="#([^"]*)">the other', page)[1] in ids
    assert 'rules = "capital"' in unescape(page) and str(tmp_path) not in page

    (mine / "games.csv").write_text("winner\nAbe\n")
    progress = report(out, *flags, chapters=OURS)
    assert "05_ribbons: kept" in progress and "a first: ran" in progress and "Abe" in prose(out)
    assert "yours" not in progress

    before = contents(out)
    for cell, cause in {
        "x = 1\n{}['k']": r"B.ipynb failed in cell 3 \(x = 1\): KeyError: 'k'",
        "open(output_dir + '/notes.txt', 'w')": "B.ipynb wrote notes.txt, which the report has already",
    }.items():
        write_notebook(mine / "B.ipynb", "md:# B", ("output_dir = None", "parameters"), cell)
        done = subprocess.run(command(out, *flags, chapters=OURS), capture_output=True, text=True)
        assert done.returncode == 2 and re.search(cause, done.stderr), done.stderr
        assert contents(out) == before


@pytest.mark.parametrize("text", ["", "{}", "[1]", '{"nbformat": 4, "cells": 3}', "print(1)"])
def test_a_file_that_is_no_notebook_is_named(tmp_path, text):
    (tmp_path / "odd.ipynb").write_text(text)
    with pytest.raises(ChildProcessError, match=r"odd\.ipynb is not a notebook"):
        notebooks.gather(tmp_path)


def test_our_own_folder_adds_nothing_twice():
    assert [each.name for each in notebooks.gather(notebooks.FOLDER) if not each.ours] == []


@pytest.mark.parametrize(("markdown", "cause"), [(r"$\nosuchmacro x$", "nosuchmacro"), ("![](gone.png)", "gone.png")])
def test_markdown_that_cannot_be_shown_names_its_cell(tmp_path, markdown, cause):
    write_notebook(tmp_path / "n.ipynb", "md:# Title", f"md:{markdown}")
    notebook = Notebook(tmp_path / "n.ipynb", ours=False)
    with pytest.raises(ChildProcessError, match=rf"n\.ipynb failed in cell 2 .*{cause}"):
        part_of(notebook, notebook.cells, {})


def test_typesetting(tmp_path):
    html = Typesetter("a", tmp_path).html
    assert "&lt;script&gt;" in html("<script>x</script>")
    assert "javascript" not in html("[x](javascript:alert(1))")
    assert "<img" not in html("![far](https://example.invalid/x.png)")
    assert html("\\begin{align}\na &= b\n\\end{align}").count('class="math"') == 1
    assert "$5 and $10" in html("$5 and $10")


@pytest.fixture
def kept(tmp_path):
    write_notebook(tmp_path / "n.ipynb", "x = 1")
    (files := tmp_path / "files/data").mkdir(parents=True)
    (files / "t.csv").write_text("a,b\n" * 50)
    shelf, notebook = store.Store(tmp_path), Notebook(tmp_path / "n.ipynb", ours=True)
    shelf.keep(key := shelf.key(notebook, {"size": 3}), {"blocks": ["text"]}, files.parent)
    return shelf, notebook, key


def test_the_key_covers_the_source_the_parameters_the_package_and_the_versions(kept, tmp_path, monkeypatch):
    shelf, notebook, key = kept
    assert store.Store(tmp_path).key(notebook, {"size": 3}) == key != shelf.key(notebook, {"size": 4})
    for cell in ("x = 2", ("x = 1", "hide-code")):
        write_notebook(tmp_path / "n.ipynb", cell)
        assert shelf.key(Notebook(tmp_path / "n.ipynb", ours=True), {"size": 3}) != key
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        assert store.Store(tmp_path).key(notebook, {"size": 3}) != key
    monkeypatch.setattr(store, "PACKAGE", tmp_path / "files")
    first = store.Store(tmp_path).key(notebook, {})
    (tmp_path / "files/data/t.csv").write_text("changed")
    assert store.Store(tmp_path).key(notebook, {}) != first


def test_a_damaged_entry_is_never_used(kept, tmp_path):
    shelf, _, key = kept
    whole = (entry := shelf.folder / f"{key}.zip").read_bytes()
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(0, len(whole), 3)]
    for index, content in enumerate([whole, b"", whole[:-30], *flipped]):
        entry.write_bytes(content)
        part = shelf.take(key, files := tmp_path / str(index))
        found = part, contents(files)
        assert found == ({"blocks": ["text"]}, contents(tmp_path / "files")) or (index and found == (None, {}))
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
