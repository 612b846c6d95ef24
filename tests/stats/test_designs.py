import math

import numpy as np
import pytest
from pytest import approx
from scipy import integrate
from scipy import stats as scipy_stats

from liftline import stats
from liftline.stats import Fixed, GroupSequential, Hypothesis, Look, Moments, Sequential, Sprt, Watch, read
from liftline.stats.spending import LEVELS, daily_share, obrien_fleming

DESIGNS = [Fixed(), Sequential(), Sequential(30_000), GroupSequential(28_000), Sprt(0.05), Watch()]


def series(scores, units=None, final=False):
    """Looks whose t statistics are `scores`, on a metric with mean 1 and variance 1."""
    units = units or [1000 * day for day in range(1, len(scores) + 1)]
    looks = []
    for day, (z, n) in enumerate(zip(scores, units, strict=True), 1):
        arms = (Moments.from_covariance(n / 2, mean, 1) for mean in (1, 1 + 2 * z / math.sqrt(n or 1)))
        looks.append(Look(stats.estimate(*arms, "mean"), n, day, final and day == len(scores)))
    return looks


def random_effect(rng, alternative):
    sizes = rng.choice([3, 25, 200, 3000], 2)
    kind = rng.choice(["mean", "ratio", "conversion", "fisher", "quantile"])
    if kind in ("conversion", "fisher"):
        rate = rng.choice([0.005, 0.1, 0.5, 0.97])
        xs = [rng.random(n) for n in sizes]
        arms = [Moments.of(0.7 * x + 0.3 * rng.random(x.size) < rate**0.7 * rng.uniform(0.7, 1.3), x) for x in xs]
        return stats.fisher(*arms, alternative) if kind == "fisher" else stats.estimate(*arms, kind)
    centre = rng.choice([-5, -1.6, 0, 5])
    values = [centre + rng.normal(0, 0.3) + rng.lognormal(size=n) for n in sizes]
    if kind == "quantile":
        digits = rng.choice([0, 3])
        return stats.quantile_effect(*(stats.ValueCounts.of(v.round(digits)) for v in values), rng.choice([0.5, 0.9]))
    return stats.estimate(*(Moments.of(v, rng.poisson(2, v.size), v + rng.normal(size=v.size)) for v in values), kind)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("design", DESIGNS, ids=repr)
def test_both_intervals_exclude_the_margin_exactly_when_significant(design):
    rng = np.random.default_rng(0)
    outcomes = []
    for _ in range(800):
        alternative = rng.choice(["two_sided", "less", "greater"])
        effect = random_effect(rng, alternative)
        margin = rng.choice([0, 0, -0.05, 0.1]) if effect.method != "fisher" else 0
        hypothesis = Hypothesis(alternative, margin, absolute=rng.random() < 0.5)
        look = Look(effect, rng.choice([300, 9000, 28_000]), days=10)
        reading = read(design, [look], hypothesis, alpha=rng.choice([0.1, 0.05, 0.05 / 7]))[0]
        difference, lift = reading.difference_interval, reading.lift_interval
        numbers = [reading.p_value, difference.low, difference.high, lift.low, lift.high, effect.lift]
        assert all(number is None or math.isfinite(number) for number in numbers)
        assert reading.p_value is not None or reading.reason
        assert all(None not in (i.low, i.high) or i.reason for i in (difference, lift))
        if not margin or hypothesis.absolute:
            assert difference.excludes(margin) == reading.significant
        if effect.lift is not None and not (margin and hypothesis.absolute):
            assert lift.excludes(margin) == reading.significant
        outcomes.append(reading.significant)
    assert 20 < sum(outcomes) < 600


@pytest.mark.parametrize("design", DESIGNS, ids=repr)
def test_no_reading_depends_on_a_later_day(design):
    rng = np.random.default_rng(1)
    looks = series(rng.normal(2.5, 0.5, 20), rng.integers(200, 3000, 20).cumsum().tolist())
    whole = [reading.p_value for reading in read(design, looks)]
    for days in (3, 7, 12):
        assert [reading.p_value for reading in read(design, looks[:days])] == whole[:days]


def test_a_fixed_test_decides_only_at_its_horizon():
    assert [r.decides for r in read(Fixed(), series([5, 5, 5], final=True))] == [False, False, True]
    assert stats.first_decision(read(Fixed(), series([5, 5, 5]))) is None


@pytest.mark.parametrize("design", [Sequential(), GroupSequential(2000), Sprt(0.2)], ids=repr)
def test_nothing_is_won_before_min_days(design):
    assert stats.first_decision(read(design, series([12] * 10))) == 6


@pytest.mark.parametrize("design", DESIGNS[1:], ids=repr)
def test_too_few_units_give_no_sequential_test_and_few_events_an_exact_one(design):
    rare = stats.estimate(Moments.of_conversions(9000, 1), Moments.of_conversions(1000, 6), "conversion")
    *untested, exact = read(design, [*series([0, 9], [0, 10]), Look(rare, 10_000, 9)])
    assert all(reading.p_value is None and reading.reason and not reading.decides for reading in untested)
    assert exact.p_value and exact.effect.method == "exact"


def test_a_boundary_crossed_only_earlier_is_not_significant_today():
    readings = read(Sequential(), series([0] * 8 + [4, 2.5]))
    assert stats.first_decision(readings) == 8
    assert not readings[-1].significant


@pytest.mark.parametrize("design", [Sequential(), GroupSequential(28_000)], ids=repr)
def test_stopping_on_a_good_day_keeps_the_sequential_p_value(design):
    looks = series([1] * 9 + [2.3])
    assert read(Fixed(), looks)[-1].p_value < 0.05 < read(design, looks)[-1].p_value


@pytest.mark.parametrize("alternative", ["two_sided", "greater"])
def test_the_sequence_is_a_mixture_of_likelihood_ratios(alternative):
    reading = read(Sequential(2e8), series([3.2], [1e8]), Hypothesis(alternative))[0]
    prior = (scipy_stats.norm if alternative == "two_sided" else scipy_stats.halfnorm)(scale=math.sqrt(8.2 / 2))
    mixture, _ = integrate.quad(lambda d: math.exp(3.2 * d - d * d / 2) * prior.pdf(d), -20, 20, points=[0])
    assert reading.p_value == approx(1 / mixture, rel=1e-5)


def test_five_equal_looks_have_the_published_lan_demets_boundaries():
    readings = read(GroupSequential(5e7, min_days=1), series([0] * 5, [1e7 * k for k in range(1, 6)]))
    assert [r.critical for r in readings] == approx([4.877, 3.357, 2.680, 2.290, 2.031], abs=2e-3)


@pytest.mark.parametrize("level", [0.05, 0.002])
def test_boundaries_spend_what_they_should_when_information_is_uneven(level):
    fractions, information = (0.2, 0.55, 0.6, 1.0), np.array([1.0, 30, 31, 90])
    criticals = obrien_fleming(fractions, tuple(information))[:, LEVELS.index(level)]
    correlations = np.sqrt(np.minimum.outer(information, information) / np.maximum.outer(information, information))
    joint = scipy_stats.multivariate_normal(cov=correlations, abseps=1e-6, seed=0)
    assert 1 - joint.cdf(criticals) == approx(level, rel=5e-3)


@pytest.mark.parametrize("alpha", [0.05, 0.05 / 3])
def test_a_year_of_daily_looks_spends_alpha(alpha):
    looks = series([0] * 365, [1e5 * day for day in range(1, 366)])
    criticals = np.array([reading.critical for reading in read(GroupSequential(365e5), looks, alpha=alpha)])
    paths = np.random.default_rng(2).standard_normal((40_000, 365), dtype=np.float32).cumsum(axis=1)
    crossed = (np.abs(paths) > criticals * np.sqrt(np.arange(1, 366))).any(axis=1).mean()
    assert crossed == approx(alpha, abs=3 * math.sqrt(alpha / 40_000))


def test_a_group_sequential_test_ends_at_its_planned_units():
    readings = read(GroupSequential(9500), series([1] * 10 + [9, 9]))
    assert [r.finished for r in readings] == [False] * 9 + [True] * 3
    assert readings[-1].look.days == 10 and not readings[-1].significant


def test_a_planned_end_short_of_the_units_spends_the_rest():
    scores = [0] * 9 + [2.0]
    assert read(GroupSequential(50_000), series(scores, final=True))[-1].significant
    assert not read(GroupSequential(50_000), series(scores))[-1].significant


def test_a_day_without_units_repeats_the_boundary():
    readings = read(GroupSequential(4000, min_days=1), series([1] * 3, [2000, 2000, 3000]))
    assert readings[0].critical == readings[1].critical > readings[2].critical


def test_futility_is_only_advice():
    readings = read(GroupSequential(28_000), series([0.1] * 25 + [4]))
    assert not readings[7].futile and readings[24].futile
    assert readings[-1].significant and readings[-1].decides


def test_wald_ratio_and_boundaries():
    reading = read(Sprt(0.001), series([2.0], [1e7]), Hypothesis("greater"))[0]
    density = scipy_stats.norm(reading.effect.difference, reading.effect.std_error).logpdf
    assert reading.log_likelihood_ratio == approx(density(0.001) - density(0), rel=1e-5)
    assert reading.rule.log_ratio_bounds == approx((math.log(0.2 / 0.95), math.log(0.8 / 0.05)))


def test_the_lower_wald_boundary_ends_the_test():
    readings = read(Sprt(0.1), series([0] * 8 + [9]))
    assert readings[-1].finished and readings[-1].futile and not readings[-1].significant
    assert readings[-1].look.days == 7


def test_the_watch_never_spends_more_than_alpha():
    assert 0.99 < sum(daily_share(day) for day in range(1, 10_000)) < 1
    assert stats.first_decision(read(Watch(), series([-4]), Hypothesis("less"))) == 0
