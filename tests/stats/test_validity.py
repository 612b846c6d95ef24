"""Short runs of the validity benchmark. Each limit allows three standard errors of the simulation."""

import math

import pytest

from benchmarks.validity import efficiency, error_rates
from benchmarks.validity.populations import BASKET, HEAVY_TAILED, NORMAL, RARE, VERY_RARE, ZERO_INFLATED


def cases(*populations):
    pairs = [pytest.param(p, share, id=f"{p.name}-{share}") for p in populations for share in (0.5, 0.1)]
    return pytest.mark.parametrize(("population", "share"), pairs)


def limit(runs):
    return 0.05 + 3 * math.sqrt(0.05 * 0.95 / runs)


def assert_valid(rates, runs):
    for name, rate in rates.items():
        if not name.startswith(("textbook", "peeking")):
            assert (1 - rate if name.endswith(("difference", "lift")) else rate) <= limit(runs), name


@cases(NORMAL, ZERO_INFLATED, HEAVY_TAILED, RARE, BASKET)
def test_fixed_horizon(population, share):
    rates = error_rates.fixed_horizon(population, share, 600, units=2800)
    assert_valid(rates, 600)
    if population is ZERO_INFLATED and share == 0.1:
        assert rates["textbook less"] > limit(600)


def test_one_in_a_thousand_on_an_unequal_split_with_cuped():
    assert_valid(error_rates.fixed_horizon(VERY_RARE, 0.1, 800), 800)


@cases(HEAVY_TAILED, RARE)
def test_tests_on_request(population, share):
    assert_valid(error_rates.tests_on_request(population, share, 300, units=5600), 300)


@cases(NORMAL, ZERO_INFLATED, HEAVY_TAILED, RARE)
def test_daily_reading(population, share):
    rates = error_rates.daily_reading(population, share, 120, planted=False)
    assert_valid(rates, 120)
    assert_valid(error_rates.guardrail_watch(population, share, 60), 60)
    if share == 0.5:
        assert rates["peeking"] > limit(120)


def test_a_healthy_experiment_is_rarely_invalid():
    assert error_rates.ever_invalid(200, 0.1, 400) <= 0.01


def test_group_sequential_needs_at_most_half_of_a_million_units():
    _, sizes = efficiency.units_needed(5000)
    assert sizes["fixed"][0] < sizes["group_sequential"][0] <= efficiency.REFERENCE_UNITS / 2


def test_its_gain_is_smaller_at_20000_units():
    _, sizes = efficiency.units_needed(5000, efficiency.SMALL_REFERENCE_UNITS)
    assert 1.6 < efficiency.SMALL_REFERENCE_UNITS / sizes["group_sequential"][0] < 1.8


def test_more_covariates_remove_more_variance():
    one, every = efficiency.variance_removed(efficiency.shoppers(50_000))
    assert 0.05 < one < every - 0.05
