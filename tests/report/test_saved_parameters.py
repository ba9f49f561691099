"""Values that someone has saved in a notebook's parameters cell."""

import pytest
from builds import write_notebook

from riskstats.parameters import read
from riskstats.report.notebooks import Notebook
from riskstats.report.saved import with_saved_values


@pytest.fixture
def build_with(tmp_path):
    """The parameters of a build, given its notebooks' parameters cells and its command line."""

    def parameters(*cells, **given):
        notebooks = []
        for name, cell in zip("ab", cells):
            write_notebook(tmp_path / f"{name}.ipynb", (cell, "parameters"))
            notebooks.append(Notebook(tmp_path / f"{name}.ipynb", ours=True))
        return with_saved_values(read(given), notebooks)

    return parameters


@pytest.mark.parametrize(
    ("cells", "given", "expected"),
    [
        (["size = 40  # larger", "size = 25"], {}, {"size": 40}),
        (["size = 25", "size = 4 * 10"], {}, {"size": 40}),
        (["size = 40\nmax_attackers = 25"], {}, {"size": 40, "max_attackers": 25}),
        (["size = 40", "rules = 'capital'\ncompare = 'draws'"], {}, {"size": 40, "rules": "wall", "compare": "draws"}),
        (["quantiles: str = '5%, 50%'", "quantiles = [0.05, 0.5]"], {}, {"quantiles": "5%,50%"}),
        (["size, seed = 30, 1"], {}, {"size": 30, "seed": 1}),
        (["size = 40", "size = 50"], {"size": 25}, {}),
        (["size = larger()"], {"size": 9}, {"size": 9}),
        (["size = 25\nmax_attackers = None\ncompare = 'auto'\nmine = 3\noutput_dir = 'mine'"], {}, {}),
    ],
)
def test_a_saved_value_holds_unless_the_command_line_gives_one(build_with, cells, given, expected):
    assert build_with(*cells, **given) == read(expected)


def test_the_build_says_which_saved_values_it_uses(build_with, capsys):
    build_with("size = 25", "size = 40\nseed = 1957")
    assert capsys.readouterr().out == "Using size = 40, as saved in b.ipynb\n"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["size = 40", "size = 50"], "a.ipynb sets size = 40, but b.ipynb sets 50; make them agree"),
        (["size = 25", "size = 0"], "size in b.ipynb must be"),
        (["size = 40", "size = 'many'"], "size in b.ipynb must be"),
        (["rules = 'captial'"], "rules in a.ipynb: .*capital"),
        (["size = larger()"], r"a.ipynb sets size = larger\(\), which a build cannot work out"),
    ],
)
def test_values_that_disagree_or_make_no_sense_stop_the_build(build_with, cells, message):
    with pytest.raises((ValueError, ChildProcessError), match=message):
        build_with(*cells)
