"""What a reader changes in a chapter reaches the page and figures/, or the build says why not."""

import re
import subprocess

import pandas as pd
import pytest
from builds import command, page_of, write_notebook
from matplotlib.legend import Legend

import riskstats as rs
from riskstats.chapter import Chapter, pictures
from riskstats.parameters import read
from riskstats.report import build
from riskstats.report.notebooks import CHAPTERS, Notebook
from riskstats.report.page.blocks import part_of

START = """
import matplotlib.pyplot as plt, pandas as pd
from riskstats.chapter import Chapter

chapter = Chapter(output_dir=output_dir, figure_format="svg")

def plot(color):
    figure, ax = plt.subplots(figsize=(3, 2), facecolor=color)
    ax.plot([1, 2], label="First name")
    return ax

def publish(ax, name):
    chapter.figure(ax, name, "Given title", caption="A caption.", alt="", data=pd.DataFrame({"a": [1]}))

"""
CELLS = [
    ("output_dir = None", "parameters"),
    (START, "hide-code"),
    "kept = plot('white')\nkept.set_title('My panel')\nkept.legend(['My key'])\npublish(kept, 'kept')",
    "titled = plot('white')\ntitled.figure.suptitle('My heading', color='teal')\npublish(titled, 'titled')",
    "md:## Here\n[up](#Here) [renamed](#There) [away](04_heatmaps.ipynb#Who-wins) [lost](lost.ipynb)",
]


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    write_notebook(folder / "mine/n.ipynb", *CELLS)
    flags = "--notebooks", folder / "mine"
    done = subprocess.run(command(folder / "out", *flags, chapters=[]), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "out", done.stderr


def shown(tmp_path, *cells, **given):
    """A word for each block of a notebook whose code cells print their source in capitals."""
    write_notebook(tmp_path / "n.ipynb", *cells)
    notebook = Notebook(tmp_path / "n.ipynb", ours=False)
    prints = [{"output_type": "stream", "name": "stdout", "text": cell.source.upper()} for cell in notebook.code_cells]
    notebook.set_outputs([[output] for output in prints])

    def words(block):
        if block["kind"] == "code":
            return [[words(cell), *map(words, cell["outputs"])] for cell in block["cells"]]
        return re.sub("<.*?>", "", block.get("text") or block.get("summary") or block["html"]).strip()

    return [words(block) for block in part_of(notebook, notebook.cells, given)["blocks"][1:]]


def test_a_collapsed_cell_changes_nothing(tmp_path):
    assert shown(tmp_path, "a", ("b", "collapsed")) == shown(tmp_path, "a", "b") == ["A", [["a"]], "B", [["b"]]]


def test_what_each_tag_does(tmp_path):
    left_out = [(name, name) for name in ("parameters", "notebook-only", "exercise")]
    assert shown(tmp_path, *left_out, ("a", "hide-code"), ("b", "example")) == ["A", "b", "B"]
    assert shown(tmp_path, "a", ("b", "fold-output"), "md:c") == ["A", [["a"], ["b", "B"]], "c"]
    folds = ("md:### One\nfirst", "detail"), ("a", "detail"), ("md:### Two\nsecond", "detail"), "md:after"
    assert shown(tmp_path, *folds) == ["One", "first", "A", [["a"]], "", "Two", "second", "", "after"]


@pytest.mark.parametrize(("rules", "is_shown"), [("classic", True), ("pairs=2", True), ("capital", False)])
def test_a_classic_paragraph_stands_only_beside_classic_dice(tmp_path, rules, is_shown):
    assert shown(tmp_path, "md:always", ("md:lesson", "classic"), rules=rules) == ["always", "lesson"][: 1 + is_shown]


def test_titles_and_keys_are_those_that_the_cell_drew(edited):
    out, _ = edited
    kept, titled = ((out / f"figures/{name}.svg").read_text(encoding="utf-8") for name in ("kept", "titled"))
    page = page_of(out)
    assert all(words in kept for words in ("Given title", "My panel", "My key"))
    assert re.search("#008080[^<]*>My heading", titled) and "Given title" not in titled
    assert "First name" not in kept + titled + page
    assert re.findall(r'<p class="title">(.*?)<', page) == ["Given title", "My heading"] and "My key</li>" in page


def test_a_figure_that_is_published_again_takes_its_new_title():
    (ax,) = Chapter().panels()
    for title in ("First", "Second"):
        Chapter().figure(ax, "a", title, caption="", alt="", data=pd.DataFrame())
        assert ax.figure.get_suptitle() == title


@pytest.mark.parametrize(
    ("rules", "title"),
    [
        ("classic", "Classic Risk, exact"),
        (rs.Rules.parse("Capital"), "capital rules, exact"),
        ("Grandma's rule", "Grandma's rule, exact"),
        (
            rs.Rules.parse("attacker-commander+defender-airfield+zombies"),
            "attacker-commander+defender-airfield+\nzombies rules, exact",
        ),
    ],
)
def test_a_panel_can_have_any_title(rules, title):
    chapter = Chapter()
    (ax,) = chapter.panels(chapter.label(rules))
    assert ax.get_title("left") == title


def test_a_suptitle_above_the_figure_is_not_cut_off():
    (ax,) = Chapter().panels()
    heading = ax.figure.suptitle("Mine", y=1.05)
    pictures.Picture(ax.figure, "Mine")
    assert ax.bbox.y1 < heading.get_window_extent().y0 < heading.get_window_extent().y1 < ax.figure.bbox.y1


@pytest.mark.parametrize("owner", ["axes", "figure"])
def test_a_legend_with_a_title_stays_whole(owner):
    (ax,) = Chapter().panels()
    ax.plot([1, 2], label="classic")
    legend = getattr(ax, owner).legend(title="Rules", loc="upper right")
    shown = pictures.Picture(ax.figure, "Title").for_page()
    assert legend in ax.figure.findobj(Legend) and not shown["legend"]
    _, top, _, height = shown["panels"][0]["cut"]
    assert top - 1 <= shown["size"][1] - legend.get_window_extent().y1 and height > 400


def test_a_link_that_lands_nowhere_is_named_and_becomes_text(edited):
    out, warnings = edited
    lost, renamed = warnings.splitlines()
    assert "n.ipynb links to #your_lost," in lost and "n.ipynb links to #your_n-there," in renamed
    assert '">up</a> renamed away lost' in page_of(out)


@pytest.mark.parametrize(
    ("link", "left_out", "warns"),
    [
        ("04_heatmaps.ipynb#Renamed", [], True),
        ("04_heatmaps.ipynb#Renamed", ["02_dice"], True),
        ("04_heatmaps.ipynb#figure-gone", ["02_dice"], True),
        ("04_heatmaps.ipynb#figure-gone", ["04_heatmaps"], False),
        ("#table-gone", [], True),
        ("#table-gone", ["02_dice"], False),
        ("#Renamed", ["02_dice"], True),
    ],
)
def test_only_a_chapter_that_was_left_out_excuses_a_dead_link(tmp_path, capsys, link, left_out, warns):
    write_notebook(tmp_path / "09_conclusion.ipynb", f'md:<a class="x" href="{link}">the maps</a>')
    notebook = Notebook(tmp_path / "09_conclusion.ipynb", ours=True)
    part = part_of(notebook, notebook.cells, {})
    chosen = set(CHAPTERS) - set(left_out) if left_out else None
    copies = [{"name": name, "links": {}} for name in left_out]  # a reader's, of the same name
    assert build._without_dead_links(part["blocks"][1]["html"], [*copies, part], chosen).strip() == "<p>the maps</p>"
    assert ("09_conclusion.ipynb links to #" in capsys.readouterr().err) == warns


def test_a_dead_link_of_the_page_itself_is_named(capsys):
    build._without_dead_links('<a href="#gone">Calculator</a>', [], None)
    assert "report.html links to #gone" in capsys.readouterr().err


def test_a_notebook_beside_ours_gets_a_hint(tmp_path, monkeypatch, capsys):
    def said(**parameters):
        build.build(read({"output_dir": tmp_path / "out", **parameters}))
        return capsys.readouterr().out

    monkeypatch.setattr(build, "FOLDER", tmp_path)
    monkeypatch.setattr(build, "_chapters", lambda *_: [])
    write_notebook(tmp_path / "02_dice.ipynb")
    assert "NOTEBOOKS" not in said()
    write_notebook(tmp_path / "12_mine.ipynb")
    assert re.search(f"12_mine.ipynb.*make report NOTEBOOKS='?{re.escape(str(tmp_path))}", said())
    assert "NOTEBOOKS" not in said(notebooks=tmp_path)
