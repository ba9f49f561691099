"""Balanced Blitz. Its four steps are checked on random rules among the properties."""

from itertools import count

import pytest

import riskstats as rs


def blitz(*armies, **options):
    return rs.battle(*armies, balanced_blitz=True, **options)


def test_reference_values():
    wins = [blitz(*armies).win for armies in [(10, 10), (8, 12), (15, 10), (3, 0), (0, 3)]]
    assert wins == pytest.approx([0.6093773695703542, 0.11273942727890937, 1, 1, 0], rel=1e-12)
    assert blitz(30, 15, rules="capital").chance(lambda a, d: a == 18) == pytest.approx(0.0100282888709122, rel=1e-12)


def test_it_is_labelled_and_its_certainties_are_shown():
    for result in (blitz(15, 10), rs.campaign(30, [5, 5], balanced_blitz=True), blitz(100_000, 10_000)):
        assert "Balanced Blitz (2021 version): win 100%" in repr(result)


@pytest.mark.parametrize("chance", [0.01, 0.5, 0.8, 0.999])
def test_armies_needed(chance):
    options = {"chance": chance, "balanced_blitz": True}
    assert rs.attackers_needed(12, **options) == next(a for a in count(1) if blitz(a, 12).win >= chance)
    assert rs.defenders_needed(12, **options) == next(d for d in count(1) if blitz(12, d).loss >= chance)
