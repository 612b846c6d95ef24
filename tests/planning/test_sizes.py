import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats as scipy_stats
from statsmodels.stats.power import NormalIndPower, TTestIndPower
from statsmodels.stats.proportion import power_proportions_2indep, proportion_effectsize

from benchmarks.planning import DESIGNS, coffee_shop
from liftline.errors import InputError
from liftline.stats import Moments
from liftline.stats.planning import (
    Baseline,
    Goal,
    Setup,
    days_to_enrol,
    detectable_effect,
    power,
    project_activity,
    project_arrivals,
    sample_size,
    textbook_size,
)


@pytest.mark.parametrize(("d", "ratio"), [(0.01, 1), (0.2, 1), (0.9, 1), (0.01, 0.25), (0.2, 9)])
@pytest.mark.parametrize(("alpha", "wanted", "one_sided"), [(0.05, 0.8, False), (0.01, 0.95, True)])
def test_an_added_effect_has_the_size_that_statsmodels_gives(d, ratio, alpha, wanted, one_sided):
    alternative = "larger" if one_sided else "two-sided"
    control = TTestIndPower().solve_power(d, None, alpha, wanted, ratio, alternative)
    size = sample_size(Baseline(10, 2), Goal(2 * d, True, one_sided), Setup(alpha, wanted, (1, ratio)))
    # On an unequal split Welch's test has fewer degrees of freedom than Student's.
    assert size.variants == approx((math.ceil(control), math.ceil(control * ratio)), rel=0 if ratio == 1 else 0.01)


def test_a_lift_widens_the_variants_spread():
    size = sample_size(Baseline(10, 50), Goal(0.3))
    assert size.per_variant == approx(
        TTestIndPower().solve_power(3 / math.sqrt((50**2 + 65**2) / 2), None, 0.05, 0.8), abs=2
    )
    assert sample_size(Baseline(10, 50, proportional=True), Goal(3, absolute=True)) == size
    assert sample_size(Baseline(-10, 50), Goal(-0.3)) == size
    assert sample_size(Baseline(10, 50), Goal(-0.3)) == textbook_size(Baseline(10, 50), Goal(0.3))


def test_a_variant_of_a_dozen_units_has_its_power_under_welchs_test():
    control, variant = sample_size(Baseline(0, 1), Goal(1, absolute=True), Setup(weights=(19, 1))).variants
    rng = np.random.default_rng(5)
    arms = rng.normal(0, 1, (control, 20_000)), rng.normal(1, 1, (variant, 20_000))
    assert 0.8 < np.mean(scipy_stats.ttest_ind(*arms, equal_var=False).pvalue < 0.05) < 0.86


@pytest.mark.parametrize(("rate", "lift", "ratio"), [(0.1, 0.05, 1), (0.5, -0.2, 3), (0.002, 0.3, 0.5), (0.9, 0.03, 1)])
def test_a_conversion_has_the_power_of_the_pooled_z_test(rate, lift, ratio):
    baseline, goal, setup = Baseline.of_rate(rate), Goal(lift), Setup(weights=(1, ratio))
    control, variant = sample_size(baseline, goal, setup).variants

    def reference(units):
        return power_proportions_2indep(rate * lift, rate, units, 1 / ratio, return_results=False)

    assert reference(variant - 1) < 0.8 <= reference(variant)
    assert power(baseline, goal, variant * (1 + 1 / ratio), setup) == approx(reference(variant))
    h = proportion_effectsize(rate * (1 + lift), rate)
    assert baseline.standardised(goal) == approx(h)
    assert control == approx(NormalIndPower().solve_power(abs(h), None, 0.05, 0.8, ratio), rel=0.05)


def test_the_coffee_shop_has_its_published_sizes():
    revenue, orders = coffee_shop(np.random.default_rng(0), 20_000)
    sizes = [textbook_size(Baseline.of_moments(Moments.of(each)), Goal(0.05)).per_variant for each in (revenue, orders)]
    assert sizes == approx([6464, 7279], rel=0.03)


def test_several_variants_share_alpha_and_the_smallest_decides():
    size = sample_size(Baseline(1, 1), Goal(0.1, absolute=True), Setup(weights=(2, 2, 1)))
    assert size.variants[0] == approx(TTestIndPower().solve_power(0.1, None, 0.025, 0.8, 0.5), abs=2)


def test_cuped_and_the_delta_method_shrink_the_size_by_their_variance():
    rng = np.random.default_rng(1)
    before, noise, orders = rng.normal(size=50_000), rng.normal(size=50_000), rng.poisson(2, 50_000)
    baseline = Baseline.of_moments(Moments.of(5 + before + noise, before))
    assert baseline.variance_removed == approx(0.5, abs=0.01)
    plain = sample_size(replace(baseline, variance_removed=0), Goal(0.01)).total
    assert sample_size(baseline, Goal(0.01)).total == approx(plain * (1 - baseline.variance_removed), rel=2e-4)

    revenue = orders * (10 + noise)
    ratio = revenue.sum() / orders.sum()
    linearised = (revenue - ratio * orders) / orders.mean()
    parts = revenue.mean(), revenue.std(ddof=1), orders.mean(), orders.std(ddof=1), np.corrcoef(revenue, orders)[0, 1]
    for found in (Baseline.of_moments(Moments.of(revenue, orders), "ratio"), Baseline.of_ratio(*parts)):
        assert (found.mean, found.std) == approx((ratio, linearised.std(ddof=1)))


def test_an_absolute_margin_is_a_one_sided_test_of_that_distance():
    size = sample_size(Baseline(-10, 5), Goal(-0.2, absolute=True, is_margin=True))
    assert size.per_variant == math.ceil(TTestIndPower().solve_power(0.04, None, 0.05, 0.8, 1, "larger"))


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("baseline", [Baseline(-3, 7, variance_removed=0.3), Baseline.of_rate(0.04)])
@pytest.mark.parametrize("goal", [Goal(0.1), Goal(-0.01, absolute=True, one_sided=True), Goal(-0.05, is_margin=True)])
def test_size_effect_and_power_are_inverses(design, baseline, goal):
    setup = Setup(power=0.9, weights=(1, 2), design=design, days=10)
    units = sample_size(baseline, goal, setup).total
    assert power(baseline, goal, units, setup) == approx(0.9, abs=2e-4)
    assert detectable_effect(baseline, units, setup, goal) == approx(goal.size, rel=5e-4)


def test_five_looks_inflate_the_size_as_the_tables_say():
    """Lan and DeMets's O'Brien-Fleming spending, two-sided 5%, power 90%: 1.023 (Jennison and Turnbull, 2000)."""
    setup = Setup(power=0.9, design="group_sequential", days=5, min_days=1)
    sizes = [sample_size(Baseline(1, 1), Goal(0.01), each).total for each in (setup, Setup(power=0.9))]
    assert sizes[0] / sizes[1] == approx(1.023, abs=0.001)


def test_extremes_have_an_answer():
    assert sample_size(Baseline(1, 0.001), Goal(50)).variants == (2, 2)
    assert power(Baseline(1, 1), Goal(1), 1e6) == approx(1)
    assert detectable_effect(Baseline.of_rate(0.99), 20) is None
    busy = Setup(arrivals=[4], activity=[1.5])
    assert detectable_effect(Baseline.of_rate(0.3), 4, busy, Goal(1, absolute=True)) is None


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: Baseline(1, 0), "standard deviation"),
        (lambda: Baseline.of_rate(5), "conversion rate"),
        (lambda: Baseline.of_moments(Moments.of([3, 3, 3])), "does not vary"),
        (lambda: Setup(weights=(1, 0)), "weight"),
        (lambda: Setup(activity=[1]), "each day of arrivals"),
        (lambda: Setup(arrivals=[5], activity=[0]), "activity must be above 0"),
        (lambda: Goal(math.nan), "other than 0"),
        (lambda: sample_size(Baseline(0, 1), Goal(0.05)), "the mean is 0"),
        (lambda: sample_size(Baseline.of_rate(0.9), Goal(0.2)), "cannot move to 1.08"),
        (lambda: sample_size(Baseline(1, 1), Goal(1e-9)), "would take over"),
        (lambda: sample_size(Baseline.of_rate(0.1), Goal(0.5), Setup(design="sprt", arrivals=[10] * 730)), "gives up"),
        (lambda: power(Baseline(1, 1), Goal(0.1), 3), "a variant must have"),
    ],
)
def test_an_impossible_question_says_why(ask, words):
    with pytest.raises(InputError, match=words):
        ask()


@pytest.mark.parametrize("rates", [scipy_stats.gamma(0.5, scale=0.1), scipy_stats.lognorm(1.2, scale=0.02)])
def test_arrivals_are_projected_as_visitors_return(rates):
    rng = np.random.default_rng(2)
    busyness = np.tile([1, 1, 1, 1, 3, 0, 0], 12).cumsum()
    waits = rng.exponential(1 / rates.rvs(200_000, random_state=rng))
    daily = np.bincount(busyness.searchsorted(waits), minlength=85)[:84]
    projected = project_arrivals(daily[:28], 84)
    assert projected[:28].tolist() == daily[:28].tolist()
    assert projected.sum() == approx(daily.sum(), rel=0.05)
    assert daily[:28].sum() * 3 > 1.5 * daily.sum()  # what a constant rate would have promised
    assert not projected[5::7].any()


def test_a_steady_inflow_outlasts_the_regulars():
    daily = np.random.default_rng(4).poisson(8000 * 0.5 ** np.arange(1, 141) + 300)
    assert project_arrivals(daily[:28], 140)[28:].sum() == approx(daily[28:].sum(), rel=0.05)


def test_a_steady_or_rising_stream_keeps_its_level():
    steady = np.random.default_rng(3).poisson(50, 28)
    assert project_arrivals(steady, 280).sum() == approx(10 * steady.sum())
    assert project_arrivals(np.arange(1, 15), 28).sum() == approx(2 * 105)
    assert project_arrivals([4, 2], 5).tolist() == [4, 2, 3, 3, 3]


@pytest.mark.parametrize("newcomers", [0, 1500])
@pytest.mark.parametrize("rates", [scipy_stats.gamma(0.5, scale=0.1), scipy_stats.lognorm(1.2, scale=0.02)])
def test_later_entrants_are_as_active_as_projected(rates, newcomers):
    rng = np.random.default_rng(6)
    regulars, new = (rates.rvs(size, random_state=rng) for size in (200_000, 56 * newcomers))
    days = np.append(rng.exponential(1 / regulars).clip(max=56), np.arange(new.size) % 56).astype(int)
    visits = 1 + rng.poisson(28 * np.append(regulars, new))
    daily, totals = np.bincount(days)[:56], np.bincount(days, visits)[:56]
    real = totals.sum() / daily.sum() / (totals[:14].sum() / daily[:14].sum())
    activity = project_activity(daily[:14], totals[:14], 56)
    # Two weeks may not show the newcomers, and the projection then errs on the safe side.
    assert real < 0.85 and -0.12 < np.average(activity, weights=daily) - real < 0.03
    assert np.average(activity[:14], weights=daily[:14]) == approx(1)


def test_activity_falls_only_with_arrivals():
    falling = (1000 / np.arange(1, 15)).round()
    assert (project_activity([100] * 14, falling, 56) == 1).all()
    assert (project_activity(falling, 3 * falling, 56) == 1).all()
    assert (project_activity(falling, [100] * 14, 56) == 1).all()
    assert (project_activity(falling, [0] * 14, 56) == 1).all()


@pytest.mark.parametrize("baseline", [Baseline(1, 3), Baseline(1, 3, "ratio"), Baseline.of_rate(0.001)])
def test_units_that_are_half_as_active_count_for_half(baseline):
    needed = sample_size(baseline, Goal(0.1)).total
    setup = Setup(arrivals=[needed / 2, 10 * needed], activity=[1, 0.5])
    assert sample_size(baseline, Goal(0.1), setup).total == approx(1.5 * needed, rel=0.001)


def test_a_short_test_of_an_absolute_effect_allows_for_its_busier_entrants():
    baseline, setup = Baseline(1, 3), Setup(arrivals=[1e6, 1e6], activity=[1.5, 0.5])
    added, lift = Goal(0.1, absolute=True), Goal(0.1)
    assert sample_size(baseline, added, setup).total == approx(1.5 * sample_size(baseline, added).total, rel=0.001)
    assert sample_size(baseline, lift, setup) == sample_size(baseline, lift)


def test_days_to_enrol():
    assert [days_to_enrol(units, [5, 0, 5]) for units in (1, 5, 6, 10, 11)] == [1, 1, 3, 3, None]
