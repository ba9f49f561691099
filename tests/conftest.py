import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import riskstats as rs
from riskstats.rules import NAMED

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
