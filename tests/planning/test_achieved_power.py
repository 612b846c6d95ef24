"""Experiments of the planned size, drawn unit by unit and read by the real analysis."""

from dataclasses import replace

import pytest
from pytest import approx

from benchmarks.planning import CASES, DESIGNS, SPLITS, achieved_power
from liftline.stats.planning import Goal, Setup


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(("case", "lift"), [("larger_orders", 0.3), ("cuped", 0.3)])
def test_skewed_revenue_has_its_power_on_any_split(case, lift, split):
    _, power = achieved_power(replace(CASES[case], goal=Goal(lift)), Setup(weights=SPLITS[split]), runs=1000)
    assert 0.77 < power < 0.88


def test_a_margin_has_its_power_with_a_small_control():
    case = replace(CASES["margin"], goal=Goal(-0.3, is_margin=True))
    assert achieved_power(case, Setup(weights=(1, 9)), runs=3000)[1] == approx(0.8, abs=0.03)


@pytest.mark.slow
def test_a_plan_that_enrols_past_its_rehearsal_has_its_power():
    assert 0.78 < achieved_power(CASES["late"], Setup(), runs=1000)[1] < 0.86


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("case", ["conversion_margin", "ratio"])
def test_every_design_has_its_power(case, design):
    assert achieved_power(CASES[case], Setup(design=design), runs=700)[1] == approx(0.8, abs=0.045)


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("case", ["cuped", "conversion"])
def test_that_power_is_within_three_points(case, design):
    assert achieved_power(CASES[case], Setup(design=design), runs=3000)[1] == approx(0.8, abs=0.03)
