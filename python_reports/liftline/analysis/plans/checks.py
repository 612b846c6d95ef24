"""Whether a plan's figures can be relied on."""

import math
from collections.abc import Iterator

from liftline import wording
from liftline.analysis.checks import gaps, ids, rows
from liftline.analysis.plans.rehearsal import Rehearsal, is_binding
from liftline.analysis.plans.results import Launch, MetricPlan
from liftline.analysis.results import Check, Status
from liftline.stats import planning

LARGEST_SIZE_ERROR = 0.2
POWER_TOLERANCE = 0.02
FURTHEST_PROJECTION = 3  # times the length of the rehearsal
BEYOND_REHEARSAL = 1.1  # times its mature units
STEEP_FALL = 1.5  # its first week's new units over its last week's

Note = tuple[str, Status, str]
"""A check's name, status and message."""


def run_checks(rehearsal: Rehearsal, metrics: list[MetricPlan], launch: Launch | None) -> list[Check]:
    notes: list[tuple[str | None, Note]] = [(None, _enough_units(rehearsal, launch))] if launch else []
    for own in metrics:
        found = [*_history(rehearsal, own), *_simulation(rehearsal, own, launch)]
        notes += [(own.metric.name, note) for note in found]
    evidence, plan = rehearsal.evidence, rehearsal.experiment.name
    return [
        *(
            Check(subject=plan, check=name, about=about, status=status, message=text)
            for about, (name, status, text) in notes
        ),
        rows.dropped_rows(evidence),
        *ids.unit_match(evidence),
        *rows.freshness(evidence),
        *gaps.missing_days(evidence),
    ]


def _enough_units(rehearsal: Rehearsal, launch: Launch) -> Note:
    rehearsed, days = len(rehearsal.observed_arrivals), launch.days_to_enrol
    if not days and (rehearsed or rehearsal.units < launch.total):
        goal = "margin" if launch.demanding.metric.margin else "mde"
        message = (
            f"The population does not supply {launch.total:,} units. Raise the `{goal}` of "
            f"{launch.demanding.metric.name}, test fewer variants or metrics, or widen the population."
        )
        return "enough_units", "fail", message
    if days and days > rehearsed * (FURTHEST_PROJECTION if rehearsed >= planning.DAYS_TO_SEE_A_FALL else 1):
        message = (
            f"The {days:,} days of entry are projected from only {rehearsed}. New units grow scarcer as visitors "
            "return, so it may take longer. Move `start` earlier to rehearse a longer period."
        )
        return "enough_units", "warn", message
    seen = rehearsal.observed_arrivals
    mature = rehearsal.mature_days(launch.demanding.metric)
    is_falling = sum(seen[:7]) > STEEP_FALL * sum(seen[-7:])
    if is_falling and mature < planning.DAYS_TO_SEE_A_FALL and launch.total > BEYOND_REHEARSAL * sum(seen[:mature]):
        message = (
            f"Windows have closed for only {wording.counted(mature, 'day')} of entry. Later entrants visit less "
            "often, and that is too short to tell by how much. Move `start` earlier."
        )
        return "enough_units", "warn", message
    return "enough_units", "pass", f"The population supplies the {launch.total:,} units."


def _history(rehearsal: Rehearsal, own: MetricPlan) -> Iterator[Note]:
    metric, size = own.metric, own.size
    if own.goal is None:
        if is_binding(metric):
            mend = " Move `start` earlier, or check `population`." if not size.units else ""
            yield "history", "fail", f"The plan's size leaves this metric out: {size.reason}.{mend}"
        return
    if any(slot.until for slot in metric.slots):
        message = "With `window_days: all`, a unit's value grows with the run. The size is for the rehearsal's length."
        yield "history", "warn", message
    elif metric.type != "ratio":
        error = 1.96 * planning.size_error(rehearsal.values(metric), own.goal)
        message = f"{wording.counted(size.units, 'mature unit')} give the size to within about {error:.0%}."
        if error > LARGEST_SIZE_ERROR:
            yield "history", "warn", f"{message} Rehearse a longer period, or `cap` the metric if a few units dominate."
        else:
            yield "history", "pass", message


def _simulation(rehearsal: Rehearsal, own: MetricPlan, launch: Launch | None) -> Iterator[Note]:
    """A gap counts if it is beyond three standard errors of the resampling."""
    if not own.resampled or own.goal is None or own.size.alpha is None:
        return
    alpha, wanted = own.size.alpha, rehearsal.experiment.power
    units = launch.total if launch else own.resampled[0].units
    nearest = min(own.resampled, key=lambda row: abs(math.log(row.units / units)))
    message = (
        f"At {nearest.units:,} units, {wording.share(nearest.false_positive_rate)} of resampled splits were false "
        f"positives, against an alpha of {wording.level(alpha)}."
    )
    if nearest.false_positive_rate > alpha + _noise(alpha):
        yield "simulated_error", "warn", f"{message} Use more units or a more even split, or `cap` the metric."
    else:
        yield "simulated_error", "pass", message

    sized = min(own.resampled, key=lambda row: abs(row.formula_power - wanted))
    gap = sized.power - sized.formula_power
    message = (
        f"At {sized.units:,} units, resampling gives a power of {sized.power:.0%}, and the formula "
        f"{sized.formula_power:.0%}."
    )
    if gap >= -POWER_TOLERANCE - _noise(sized.formula_power):
        yield "simulated_power", "pass", message
    else:
        enough = [row.units for row in own.resampled if row.power >= wanted and row.units > sized.units]
        advice = f"Resampling reaches {wanted:.0%} by {enough[0]:,} units." if enough else "Allow many more units."
        yield "simulated_power", "warn", f"{message} The formula takes the mean to be normal. {advice}"


def _noise(rate: float) -> float:
    return 3 * math.sqrt(max(0.0, rate * (1 - rate)) / planning.RESAMPLES) + 1 / planning.RESAMPLES
