import gc
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import riskstats as rs
from riskstats.rules import NAMED

# These start first, so that no core waits for one at the end. The first makes the shared build, and the next three
# do without it, so that no worker waits for it. Those with browsers follow each other, and so share them.
LONG_MODULES = [
    "test_report",
    "test_calculator",
    "test_livemap",
    "test_calculator_odds",
    "test_steady",
    "test_page",
    "test_figures",
    "test_extremes",
    "test_build",
]
KERNEL_SETTINGS = """
import gc
gc.set_threshold(100_000)
c.HistoryManager.enabled = False
c.InlineBackend.print_figure_kwargs = {"bbox_inches": None}  # or each figure is drawn once more, to trim its edges
"""

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the workers and all that they start: each core is busy
gc.set_threshold(100_000)  # figures are so many small objects that it pays to collect less often
matplotlib.use("agg")  # or, on a desktop, pyplot would start a window toolkit

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """nbval's kernels get settings of their own in place of the user's."""
    folder = TemporaryDirectory(prefix="ipython-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    profile = Path(folder.name, "profile_default")
    profile.mkdir()
    (profile / "ipython_config.py").write_text(KERNEL_SETTINGS)
    os.environ["IPYTHONDIR"] = folder.name


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONG_MODULES)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # what is loaded by now stays, so no later collection need search it


@pytest.fixture(
    params=[
        *NAMED,
        "capital+wall+attack-die+ties=draw",
        "attacker.dice=1+match_dice=true",
        "defender.dice=3+pairs=2",
        "attacker-commander+attacker.reroll_ones=1+bunker+defender.reroll_ones=2",
    ]
)
def rules(request):
    return rs.Rules.parse(request.param)


@pytest.fixture(autouse=True)
def own_plot_settings():
    with matplotlib.rc_context():  # a Chapter sets the report's look for its whole process
        yield
