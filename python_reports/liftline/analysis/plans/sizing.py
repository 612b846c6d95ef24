"""One metric's size, and what it can find by week and by number of units."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from liftline import stats
from liftline.analysis.definitions import Metric
from liftline.analysis.plans.rehearsal import Rehearsal
from liftline.analysis.plans.results import MetricPlan, MetricSize, Resampled, Week
from liftline.errors import InputError
from liftline.stats import planning
from liftline.stats.planning import Baseline, Goal, Setup, Size

RESAMPLED_MULTIPLES = (0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)
CURVE_POINTS = 24
BARS = 24


@dataclass(frozen=True)
class Need:
    """A metric that could be sized. Its `baseline` has CUPED only if the plan does."""

    baseline: Baseline
    goal: Goal
    setup: Setup
    size: Size


def size_metric(rehearsal: Rehearsal, metric: Metric) -> tuple[MetricSize, Need | None]:
    record = MetricSize(
        plan=rehearsal.experiment.name,
        metric=metric.name,
        role=metric.role,
        units=round(rehearsal.moments(metric).count),
        margin=metric.margin,
        absolute=metric.absolute,
    )
    try:
        adjusted = rehearsal.baseline(metric)
        record = replace(record, mean=adjusted.mean, std=adjusted.std, variance_removed=adjusted.variance_removed)
        goal, setup, plain = rehearsal.goal(metric), rehearsal.setup(metric), replace(adjusted, variance_removed=0)
        without, with_cuped = (planning.sample_size(baseline, goal, setup) for baseline in (plain, adjusted))
    except InputError as error:
        return replace(record, reason=str(error)), None

    need = Need(adjusted, goal, setup, with_cuped) if rehearsal.experiment.cuped else Need(plain, goal, setup, without)
    even = planning.sample_size(need.baseline, goal, replace(setup, weights=[1] * len(setup.weights)))
    days = planning.days_to_enrol(need.size.total, setup.arrivals) if setup.arrivals else None
    if days and setup.design != "fixed":
        days = max(days, setup.min_days)
    record = replace(
        record,
        mde=None if goal.is_margin else abs(goal.size),
        effect_size=abs(plain.standardised(goal)),
        alpha=setup.level,
        units_per_variant=without.per_variant,
        units_per_variant_cuped=with_cuped.per_variant,
        textbook_units_per_variant=planning.textbook_size(plain, goal, setup).per_variant,
        variant_std=None if plain.kind == "conversion" else plain.std * plain.widening(goal),
        total_units=need.size.total,
        total_units_even_split=even.total,
        activity=setup.activity_for(plain, goal, need.size.total),
        days_to_enrol=days,
        days=rehearsal.days_to_verdict([metric], days),
        reason=None if days else "too few units ever arrive" if setup.arrivals else "the population has no time",
    )
    return record, need


def plan_metric(
    rehearsal: Rehearsal, metric: Metric, size: MetricSize, need: Need | None, units: int | None, weeks: range
) -> MetricPlan:
    """`units` is the size of the whole plan."""
    histogram = None if metric.type == "conversion" else stats.histogram([rehearsal.values(metric)], BARS)
    if need is None:
        return MetricPlan(metric=metric, goal=None, size=size, weeks=[], resampled=[], curve=[], histogram=histogram)

    baseline, goal, setup = need.baseline, need.goal, need.setup
    plain, once = replace(baseline, variance_removed=0), replace(setup, design="fixed", activity=None)
    plain_size = planning.sample_size(plain, goal, once).total
    wanted = [
        plain_size if multiple == 1 else int(float(f"{plain_size * multiple:.2g}")) for multiple in RESAMPLED_MULTIPLES
    ]
    sizes = [total for total in wanted if planning.can_test(total, setup)]
    if metric.type == "ratio":
        splits = planning.simulate_ratio(rehearsal.buckets(metric), plain, goal, sizes, once)
    else:
        splits = planning.simulate(
            rehearsal.values(metric), goal, sizes, once, is_conversion=plain.kind == "conversion"
        )

    formula = [planning.power(plain, goal, split.units, once) for split in splits]
    return MetricPlan(
        metric=metric,
        goal=goal,
        size=replace(size, power=planning.power(baseline, goal, units, setup) if units else None),
        weeks=[_week(rehearsal, metric, need, week) for week in weeks],
        resampled=[
            Resampled(plan=size.plan, metric=metric.name, **asdict(split), formula_power=power)
            for split, power in zip(splits, formula, strict=True)
        ],
        curve=[
            (total, planning.power(baseline, goal, total, setup), planning.power(plain, goal, total, once))
            for total in np.geomspace(min(sizes[0], need.size.total), sizes[-1], CURVE_POINTS).tolist()
        ],
        histogram=histogram,
    )


def _week(rehearsal: Rehearsal, metric: Metric, need: Need, week: int) -> Week:
    arrivals = (rehearsal.arrivals or [])[: 7 * week]
    units, effect = sum(arrivals), None
    if planning.can_test(units, need.setup):
        effect = planning.detectable_effect(need.baseline, units, replace(need.setup, arrivals=arrivals), need.goal)
    return Week(
        plan=rehearsal.experiment.name,
        metric=metric.name,
        week=week,
        units=round(units),
        is_projected=7 * week > len(rehearsal.observed_arrivals),
        mde=effect and abs(effect),
        absolute=metric.absolute,
    )
