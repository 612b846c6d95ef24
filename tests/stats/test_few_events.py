"""Few events, and ratios that few units make up, against scipy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats as reference

from liftline import stats
from liftline.stats import Hypothesis, Look, Moments
from liftline.stats.few_events import FewEventsEffect

TABLES = [(9900, 10, 100, 28), (900, 0, 100, 3), (500, 6, 500, 0), (12, 3, 15, 14), (9900, 9890, 100, 72)]


def exact(n0, x0, n1, x1):
    effect = stats.estimate(Moments.of_conversions(n0, x0), Moments.of_conversions(n1, x1), "conversion").exact
    assert isinstance(effect, FewEventsEffect)
    return effect


@pytest.mark.parametrize("margin", [0, 0.5])
@pytest.mark.parametrize(("n0", "x0", "n1", "x1"), TABLES[:2])
def test_the_p_value_is_the_conditional_binomials(n0, x0, n1, x1, margin):
    share = n1 * (1 + margin) / (n0 + n1 * (1 + margin))
    found = stats.read_once(exact(n0, x0, n1, x1), Hypothesis("greater", margin))
    assert found.p_value == approx(reference.binomtest(x1, x0 + x1, share, "greater").pvalue, rel=1e-6)


def test_few_failures_are_counted_as_the_events():
    found = stats.read_once(exact(9900, 9890, 100, 72), Hypothesis("less"))
    assert found.p_value == approx(reference.binomtest(28, 38, 0.01, "greater").pvalue, rel=1e-6)


def test_the_lifts_interval_is_clopper_and_pearsons():
    shares = np.array(reference.binomtest(28, 38).proportion_ci())
    interval = stats.read_once(exact(9900, 10, 100, 28)).lift_interval
    assert (interval.low, interval.high) == approx(shares / (1 - shares) * 99 - 1, rel=1e-6)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("critical", [1.0, 1.96, 3.5])
def test_each_bound_is_where_the_test_turns(table, critical):
    effect = exact(*table)
    for interval, absolute in ((effect.difference_interval(critical), True), (effect.lift_interval(critical), False)):
        for bound, side in ((interval.low, 1), (interval.high, -1)):
            if bound is not None and abs(bound) != approx(1):
                assert side * effect.statistic(bound, absolute) == approx(critical, rel=1e-4)


def test_a_difference_stays_within_what_is_possible():
    interval = exact(297, 20, 3, 1).difference_interval(3.5)
    assert -1 <= interval.low < 0 < interval.high <= 1


def test_a_sequential_design_takes_the_exact_test_and_a_fixed_one_the_ordinary():
    effect = stats.estimate(Moments.of_conversions(9900, 10), Moments.of_conversions(100, 28), "conversion")
    look = Look(effect, 10_000, days=1)
    assert stats.read(stats.Sequential(), [look])[0].significant
    assert stats.read(stats.Fixed(), [look])[0].effect is effect


def baskets(values, units):
    """One order for each of a few units, and none for the rest."""
    return Moments.of(np.pad(values, (0, units - len(values))), np.arange(units) < len(values))


def test_a_ratio_is_as_sure_as_the_units_in_its_denominator():
    control, variant = np.random.default_rng(1).normal(20, 5, (2, 12))
    effect = stats.estimate(baskets(control, 5000), baskets(variant, 5000), "ratio")
    assert stats.read_once(effect).p_value == approx(reference.ttest_ind(variant, control, equal_var=False).pvalue)
    assert not effect.thin and stats.estimate(baskets(control, 5000), baskets(variant[:3], 5000), "ratio").thin
    assert stats.read_once(stats.estimate(baskets(control, 5000), baskets(variant[:1], 5000), "ratio")).p_value is None


def test_a_denominator_that_one_unit_dominates_gets_no_false_precision():
    """Every unit has a denominator here, so a plain count of them would call the test sound."""
    rng = np.random.default_rng(2)
    textbook, default = [], []
    for _ in range(300):
        views = np.ones((2, 1000))
        views[1, 0] = 2000
        arms = [Moments.of(own * rng.normal(1, 0.3, 1000), own) for own in views]
        textbook.append(stats.read_once(stats.observed(*arms, "ratio")).significant)
        default.append(stats.read_once(stats.estimate(*arms, "ratio")).significant)
    assert np.mean(textbook) > 0.5 and np.mean(default) <= 0.05
