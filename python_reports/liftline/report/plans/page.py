"""What a plan's page says, in the order that it says it."""

from collections.abc import Mapping
from datetime import timedelta

from liftline import wording
from liftline.analysis.definitions import Metric
from liftline.analysis.plans.declaration import declaration
from liftline.analysis.plans.rehearsal import is_binding
from liftline.analysis.plans.results import Launch, MetricPlan, PlanResult
from liftline.report import frame
from liftline.report.plans import charts

MOST_METRICS_DRAWN = 20
MOST_METRICS_BY_WEEK = 6


def render_plan(result: PlanResult, paths: Mapping[str, str] | None = None) -> str:
    """For `liftline run`, `paths` gives the path that the user wrote for each `from` that dbt was given."""
    launch = result.launch
    sized = sorted((own for own in result.metrics if own.goal), key=lambda own: not own.size.sets_size)
    return frame.render(
        "plan.html",
        as_of=result.as_of,
        result=result,
        experiment=result.experiment,
        launch=launch,
        standing=standing(result),
        remarks=_remarks(result, launch) if launch else [],
        facts=_facts(result, launch),
        change=_change,
        weekly=[own for own in sized if own.weeks][:MOST_METRICS_BY_WEEK],
        enrolment=[charts.arrivals(result), charts.detectable(sized[:MOST_METRICS_BY_WEEK])],
        sized=sized,
        drawn=[(own, charts.of_metric(own, result)) for own in sized[:MOST_METRICS_DRAWN]],
        declaration=launch and declaration(result, launch, paths),
        has_files=paths is not None,
    )


def standing(result: PlanResult) -> tuple[str, str]:
    """A state of `parts.badge`, and its words."""
    statuses = {check.status for check in result.checks}
    if result.launch is None or "fail" in statuses:
        return "fail", "Not ready"
    return ("warn", "Ready, with warnings") if "warn" in statuses else ("pass", "Ready")


def _change(size: float | None, metric: Metric) -> str:
    return wording.amount(size, metric.format, change=True) if metric.absolute else wording.share(size)


def _facts(result: PlanResult, launch: Launch | None) -> list[tuple[str, ...]]:
    experiment, period = result.experiment, "no dates"
    if result.first_day:
        period = f"{wording.counted(result.rehearsed_days, 'day')} from {wording.day(result.first_day)}"
    rehearsed = ("Rehearsed on", wording.counted(result.units, "unit"), period)
    if launch is None:
        return [rehearsed]

    sizes = list(launch.units.values())
    split = f"{sizes[0]:,} in each of {len(sizes)} variants"
    if len(set(sizes)) > 1:
        split = ", ".join(f"{units:,} {variant}" for variant, units in launch.units.items())
    facts: list[tuple[str, ...]] = [("Units", f"{launch.total:,}", split)]
    for name, days in [("To enrol", launch.days_to_enrol), ("To the verdict", launch.days)]:
        if days:
            through = wording.day(launch.start + timedelta(days - 1))
            facts.append((name, wording.counted(days, "day"), f"through {through}"))
    terms = f"alpha {wording.level(experiment.alpha)}, power {wording.level(experiment.power)}"
    return [
        *facts,
        ("Design", experiment.design.replace("_", " ").capitalize().replace("Sprt", "SPRT"), terms),
        rehearsed,
    ]


def _remarks(result: PlanResult, launch: Launch) -> list[str]:
    """What the size is paying for."""
    size, remarks = launch.demanding.size, []
    others = [
        own for own in result.metrics if own.size.role == "primary" and own.size.total_units and not own.size.sets_size
    ]
    if others:
        runner_up = max(others, key=_total)
        remarks.append(f"{runner_up.metric.label} alone would need {_total(runner_up):,}.")
    if size.total_units_even_split and len(set(launch.units.values())) > 1:
        cost = launch.total / size.total_units_even_split - 1
        remarks.append(
            f"An even split would need {size.total_units_even_split:,}, so this one takes {abs(cost):.0%} "
            f"{'more' if cost > 0 else 'fewer'}."
        )
    if size.std and size.variant_std and (wider := size.variant_std / size.std - 1) >= 0.01:
        remarks.append(f"The size allows for the effect to widen the spread by {wider:.0%}.")
    if size.activity and size.activity <= 0.99:
        remarks.append(
            f"Later entrants visit less often, so it allows for units that are {1 - size.activity:.0%} less active, "
            "on average, than the rehearsal's."
        )
    if size.activity and size.activity >= 1.01:
        remarks.append(
            f"The first entrants visit most often, so it allows for units that are {size.activity - 1:.0%} more "
            "active, and so vary more, than the rehearsal's."
        )
    if size.units_per_variant and size.units_per_variant_cuped:
        binding = [own.size for own in result.metrics if own.goal and is_binding(own.metric)]
        plain = max(own.units_per_variant or 0 for own in binding)
        saved = 1 - max(own.units_per_variant_cuped or 0 for own in binding) / plain
        if saved >= 0.01:
            saves = "saves" if result.experiment.cuped else "would save"
            remarks.append(f"Allowing for each unit's past (CUPED) {saves} {saved:.0%} of the units.")
    return remarks


def _total(own: MetricPlan) -> int:
    return own.size.total_units or 0
