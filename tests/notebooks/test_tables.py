"""The default report's tables and downloads, against published values and brute force."""

import re
from decimal import Decimal
from fractions import Fraction
from html import unescape
from itertools import product

import brute
import pandas as pd
import pytest
import referee
from battles import Battle
from builds import page_of

import riskstats as rs
from riskstats.theory.pearson import rejection_chance

pytest_plugins = ["builds"]
CLASSIC = rs.Rules()


def table(built, name, **options):
    return pd.read_csv(built / f"data/{name}.csv", **options)


def test_a_download_has_the_headings_and_the_numbers_of_its_table(built):
    shown = re.findall(r'(?s)<figure class="table" id="table-([^"]+)">(.*?)</figure>', page_of(built))
    assert len(shown) > 25
    for name, html in shown:
        saved = table(built, name).rename(columns=lambda column: column.replace("_", " ").lower())
        for heading, text in re.findall(r'<td[^>]* data-label="([^"]*)">([^<]*)', html):
            column = saved[unescape(heading).lower()]
            if number := re.fullmatch(r"([+−]?[\d,]+(?:\.(\d+))?)(%?)", text):
                if column.dtype.kind not in "if":
                    assert text in set(column), (name, heading)
                    continue
                value = float(number[1].replace(",", "").replace("−", "-"))
                errors = abs(column * (100 if number[3] else 1) - value)
                assert errors.min() <= 0.5001 * 10 ** -len(number[2] or ""), (name, heading, text)


def test_the_maps_and_ribbons_keep_their_columns(built):
    columns = "rules attackers defenders win loss survival mean std q01 q30 q50 q70 q99"
    for name in ("grid", "ribbon_fixed_attackers", "ribbon_fixed_defenders"):
        assert list(table(built, name)) == columns.split()


def test_striking_first(built):
    rows = table(built, "strike_first", index_col="armies_each")
    assert list(rows.you_win_if_you_attack[[10, 11, 12, 20]]) == pytest.approx(
        [0.4799, 0.4940, 0.5065, 0.5775], abs=5e-5
    )
    assert list(rows.you_win_if_you_attack + rows.if_they_attack) == pytest.approx([1] * len(rows))
    assert rows.if_they_add_three_first[10] == pytest.approx(1 - Battle(12, 10).win)


def test_retreating(built):
    def ends_below_seven(limit):
        return sum(p for (left, _), p in brute.endings(CLASSIC, 11, 5, limit).items() if left < 7)

    rows = table(built, "retreat", index_col="retreat_at")
    assert list(rows.ends_below_7) == pytest.approx(list(map(ends_below_seven, rows.index)))
    assert (rows.win[7], rows.win_if_set_aside[7]) == pytest.approx((0.5071411191726779, 0.3586), abs=5e-5)


def test_no_play_takes_a_small_continent_with_a_smaller_stack(built):
    board = rs.classic_board()
    stacks = table(built, "continent_costs", index_col="continent")["stack"]
    for continent, start in [("Australia", "Siam"), ("South America", "North Africa")]:
        targets = dict.fromkeys(board.continents[continent], 2)
        sizes = int(stacks[continent]) - 1, int(stacks[continent])
        short, enough = (brute.best_turn(CLASSIC, board.neighbors, {start: n}, targets, targets.keys()) for n in sizes)
        assert short < 0.8 <= enough


def test_a_continent_costs_the_same_from_every_neighbor(built):
    board = rs.classic_board()
    for continent, stack in table(built, "continent_costs", index_col="continent")["stack"].items():
        inside = set(board.continents[continent])
        for start in {other for territory in inside for other in board.neighbors[territory]} - inside:
            chances = rs.best_plan({start: stack}, {continent: 2}).by_armies
            assert chances[stack - 1] < 0.8 <= chances[stack], (continent, start)


def test_the_price_of_holding_a_continent(built):
    prices = table(built, "continent_holding", index_col="continent").per_bonus.round(1)
    assert prices.to_dict() == {
        "Australia": 9.0,
        "North America": 10.2,
        "Asia": 11.7,
        "Europe": 12.6,
        "South America": 16.0,
        "Africa": 16.0,
    }


def test_two_airfields_cancel(built):
    ratios = table(built, "factions").pivot(index="dice", columns="airfield", values="kills_per_death")
    assert list(ratios["both"]) == list(ratios["none"])


def test_the_study_s_claims_have_the_published_values(built):
    claims = table(built, "claims", index_col="claim")[["study", "classic"]].round(1)
    assert list(claims.loc["10 v 10 favors the attacker"]) == [89.3, 56.8]
    assert list(claims.loc["That changes near 5 v 5"]) == [4, 38]
    assert list(claims.loc["Against 10, 70% takes 7 or 8"]) == [8, 12]
    assert list(claims.loc["25 hold off 10 about 70% of the time"]) == [73.7, 98.1]
    assert list(claims.loc["Holding off 10 half the time takes about 18"]) == [20, 11]


def test_the_worked_line_of_the_proof(built):
    for n in range(2, 12):
        formula = Fraction(35, 216) * Fraction(5, 12) * Fraction(55, 216) ** (n - 2)
        assert referee.gap(CLASSIC, ("defender", 1, 1), 1, n) == formula
    one_die = ("attacker", 1, 0)
    gaps = [referee.gap(CLASSIC, one_die, 2, n) for n in range(2, 8)]
    assert " ".join(f"{float(gap):.5f}" for gap in gaps) in page_of(built)


def test_the_built_certificate_passes(built):
    assert rs.theory.check_certificate(table(built, "all_dice_certificate"))


def test_the_power_against_loaded_dice(built):
    """The chapter's own odds and simulation, against a list of all rolls and the package's test of faces."""
    faces = dict.fromkeys(range(1, 6), 0.15) | {6: 0.25}
    odds = dict.fromkeys(rs.round_odds(3, 2), 0)
    for roll in product(faces, repeat=5):
        sixes = roll.count(6)
        losses = brute.losses(CLASSIC, roll[:3], roll[3:])
        odds[losses] += 0.25**sixes * 0.15 ** (5 - sixes)
    by_faces = rejection_chance(faces, dict.fromkeys(faces, 1 / 6), 500, 0.05)

    row = table(built, "fairness_power", index_col="bias").loc["All dice show a six 1 time in 4"]
    assert row.noticed_by_losses == pytest.approx(rs.theory.fairness_power(odds, 100))
    assert row.noticed_by_faces == pytest.approx(by_faces, abs=0.006)


@pytest.mark.parametrize(
    ("name", "column"), [("normal_approximation", "error"), ("independence_error", "error_in_points")]
)
def test_differences_are_saved_without_rounding_noise(built, name, column):
    saved = table(built, name, dtype=str)[column].dropna()
    assert "-0" not in set(saved)
    assert {Decimal(number).as_tuple().exponent for number in saved} <= set(range(-9, 1))
