"""The whole analysis of each plan."""

import math
from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate, count

from liftline import wording
from liftline.analysis.isolation import analyse_each
from liftline.analysis.plans.checks import run_checks
from liftline.analysis.plans.rehearsal import Rehearsal, is_binding
from liftline.analysis.plans.results import Arrival, Launch, MetricPlan, PlanResult
from liftline.analysis.plans.sizing import plan_metric, size_metric
from liftline.stats import planning
from liftline.warehouse.aggregates import Aggregates, Problem

FEWEST_WEEKS = 8
MOST_WEEKS_LISTED = 12
WEEKS_IF_NEVER = 24


def analyse_plans(aggregates: Aggregates, problems: list[Problem] | None = None) -> list[PlanResult]:
    definitions = aggregates.definitions("experiments")
    plans = {name: definition for name, definition in definitions.items() if "plan" in definition}
    return analyse_each("plans", plans, lambda plan: _analyse(Rehearsal(plan, aggregates), definitions), problems)


def _analyse(rehearsal: Rehearsal, names_in_use: Collection[str]) -> PlanResult:
    experiment, arrivals = rehearsal.experiment, rehearsal.arrivals
    sized = [(metric, *size_metric(rehearsal, metric)) for metric in experiment.metrics]
    needs = {metric.name: need.size for metric, _, need in sized if need and is_binding(metric)}
    demanding = max(needs, key=lambda name: needs[name].total, default=None)
    total = needs[demanding].total if demanding else None

    # A launch enrols for at least `min_days`, so that it sees every weekday.
    days = planning.days_to_enrol(total, arrivals) if total and arrivals else None
    days = days and max(days, experiment.min_days)
    weeks = _weeks(days) if arrivals else range(0)
    metrics = [
        plan_metric(rehearsal, metric, replace(size, sets_size=metric.name == demanding), need, total, weeks)
        for metric, size, need in sized
    ]

    launch = None
    if demanding:
        awaited = [m for m in experiment.metrics if experiment.design == "fixed" or m.role != "secondary"]
        launch = Launch(
            name=_unused_name(f"{experiment.name}_test", names_in_use),
            units=dict(zip(experiment.variants, needs[demanding].variants, strict=True)),
            demanding=next(own for own in metrics if own.size.sets_size),
            start=_next_start(rehearsal),
            days_to_enrol=days,
            days=rehearsal.days_to_verdict(awaited, days),
        )
    return PlanResult(
        name=experiment.name,
        label=experiment.label,
        headline=_headline(rehearsal, metrics, launch),
        experiment=experiment,
        options=rehearsal.options,
        as_of=rehearsal.evidence.as_of,
        first_day=rehearsal.first_day,
        units=rehearsal.units,
        arrivals=_arrivals(rehearsal, 7 * max(weeks, default=0)),
        metrics=metrics,
        launch=launch,
        checks=run_checks(rehearsal, metrics, launch),
    )


def _weeks(days_to_enrol: int | None) -> range:
    """Evenly spaced weeks, to a little past the last one needed."""
    last = max(FEWEST_WEEKS, math.ceil(days_to_enrol / 7) + 1) if days_to_enrol else WEEKS_IF_NEVER
    step = math.ceil(last / MOST_WEEKS_LISTED)
    return range(step, min(last + step, planning.LONGEST_DAYS // 7 + 1), step)


def _arrivals(rehearsal: Rehearsal, days: int) -> list[Arrival]:
    observed = len(rehearsal.observed_arrivals)
    daily = (rehearsal.arrivals or [])[: max(days, observed)]
    return [
        Arrival(plan=rehearsal.experiment.name, day=day, new_units=new, units=units, is_projected=day > observed)
        for day, new, units in zip(count(1), daily, accumulate(daily))
    ]


def _next_start(rehearsal: Rehearsal) -> date:
    """The first day not yet in the data that is the weekday on which the rehearsal began."""
    as_of = rehearsal.evidence.as_of
    return as_of + timedelta(((rehearsal.first_day or as_of) - as_of).days % 7)


def _unused_name(name: str, names_in_use: Collection[str]) -> str:
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in names_in_use)


def describe_goal(own: MetricPlan) -> str:
    """Such as "find a 5% rise in Revenue"."""
    metric, goal = own.metric, own.goal
    if goal is None:
        return f"measure {metric.label}"
    size = (
        wording.amount(abs(goal.size), metric.format, change=True) if goal.absolute else wording.level(abs(goal.size))
    )
    if goal.is_margin:
        return f"show that {metric.label} is no more than {size} worse"
    return f"find a {'rise' if goal.size > 0 else 'fall'} of {size} in {metric.label}"


def _headline(rehearsal: Rehearsal, metrics: list[MetricPlan], launch: Launch | None) -> str:
    if launch is None:
        return f"This plan cannot be sized from {metrics[0].metric.label}: {metrics[0].size.reason}."
    most = "" if rehearsal.experiment.design == "fixed" else "up to "
    needs = f"It takes {most}{launch.total:,} units to {describe_goal(launch.demanding)}"
    if launch.days and launch.days_to_enrol:
        return f"{needs}: {wording.counted(launch.days_to_enrol, 'day')} to enrol, and {launch.days:,} to the verdict."
    if rehearsal.arrivals:
        return f"{needs}, and two years would bring only about {sum(rehearsal.arrivals):,.0f}."
    return f"{needs}, and the population has {'only ' * (rehearsal.units < launch.total)}{rehearsal.units:,}."
