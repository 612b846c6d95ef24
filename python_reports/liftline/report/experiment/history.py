"""How each comparison stood on each day."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from liftline.analysis.definitions import Experiment, Metric
from liftline.analysis.results import Comparison, DailyPoint, ExperimentResult
from liftline.report.charts import Axis, Chart, Rule, Series, line_chart
from liftline.report.experiment.selection import foremost

_DAY = Axis("Data through")
_SMALLEST_POWER = -12


@dataclass(frozen=True)
class History:
    metric: Metric
    variant: str
    charts: list[Chart]
    is_decisive: bool  # a first primary, or a metric that shows harm


def histories(result: ExperimentResult, most: int) -> list[History]:
    experiment = result.experiment
    daily: dict[tuple[str, str], list[DailyPoint]] = defaultdict(list)
    for point in result.daily:
        daily[point.metric, point.variant].append(point)

    drawn = []
    for found in foremost(result, most):
        metric, points = experiment.metric(found.metric), daily[found.metric, found.variant]
        if len({point.date for point in points}) < 2:
            continue
        subject = metric.label if len(experiment.treatments) == 1 else f"{metric.label}, {found.variant}"
        charts = [
            _lift(subject, points),
            _p_value(subject, points, experiment, found),
            _log_likelihood_ratio(subject, points),
        ]
        if any(charts):
            is_decisive = metric is experiment.metrics[0] or found.harm is not None
            drawn.append(History(metric, found.variant, list(filter(None, charts)), is_decisive))
    return drawn


def _by_basis(points: list[DailyPoint], values: Callable[[DailyPoint], tuple[Any, ...]]) -> list[Series]:
    rows = {
        basis: [(point.date, *values(point)) for point in points if point.basis == basis]
        for basis in ("mature", "provisional")
    }
    both = Series("Mature", rows["mature"], 0, ()), Series("Provisional", rows["provisional"], "muted", (5, 3))
    return [series for series in both if any(point[1] is not None for point in series.points)]


def _title(subject: str, what: str, series: list[Series]) -> str:
    """A lone line has no legend, so the title names its basis."""
    return f"{subject}: {'provisional ' * (series[0].label == 'Provisional')}{what} by day"


def _lift(subject: str, points: list[DailyPoint]) -> Chart | None:
    axis = "Lift", "+%"
    series = _by_basis(points, lambda point: (point.lift, point.lift_low, point.lift_high))
    if not any(point.is_lift_bounded for point in points if point.date == points[-1].date):
        axis = "Difference", "+,.4~g"
        series = _by_basis(points, lambda point: (point.difference, point.ci_low, point.ci_high))
    # The first days' intervals are so wide that they would flatten the rest.
    settled = [value for own in series for point in own.points[len(own.points) // 5 :] for value in point[1:] if value]
    if not settled:
        return None
    low, high = min(0, *settled), max(0, *settled)
    low, high = low - (high - low) / 8, high + (high - low) / 8
    is_cut = any(not low <= value <= high for own in series for point in own.points for value in point[1:] if value)
    note = "Bands are intervals." + " The earliest days run off the scale." * is_cut
    y = Axis(*axis, domain=(low, high))
    return line_chart(_title(subject, axis[0].lower(), series), series, _DAY, y, [Rule(0)], note)


def _p_value(subject: str, points: list[DailyPoint], experiment: Experiment, found: Comparison) -> Chart | None:
    series = _by_basis(points, lambda point: (None if point.p_value is None else max(point.p_value, 1e-300),))
    if not series:
        return None
    level = 1 - found.confidence
    smallest = min(level / 2, *(point[1] for own in series for point in own.points if point[1]))
    power = max(math.floor(math.log10(smallest)), _SMALLEST_POWER)
    ticks = [10.0**exponent for exponent in range(0, power - 1, power // 4)]
    notes = [
        "Only the last day of a fixed test can win: a dip under the line before then is no win."
        if "fixed" in found.method or experiment.design == "fixed"
        else "These p-values allow for being read every day."
    ]
    if experiment.correction in ("holm", "bh") and experiment.family_size > 1:
        notes.append("They are shown before correction.")
    if smallest < 10.0**power:
        notes.append(f"Those under {10.0**power:g} lie on the floor.")
    y = Axis("p-value (log scale)", log=True, domain=(10.0**power, 1), ticks=ticks)
    rule = Rule(level, f"{level:.3g}")
    return line_chart(_title(subject, "p-value", series), series, _DAY, y, [rule], " ".join(notes))


def _log_likelihood_ratio(subject: str, points: list[DailyPoint]) -> Chart | None:
    tested = [point for point in points if point.log_likelihood_ratio is not None]
    if not tested or tested[-1].log_ratio_low is None or tested[-1].log_ratio_high is None:
        return None
    return line_chart(
        f"{subject}: the evidence between Wald's two boundaries",
        [Series("Mature", [(point.date, point.log_likelihood_ratio) for point in tested])],
        _DAY,
        Axis("Log-likelihood ratio"),
        [
            Rule(tested[-1].log_ratio_high, "Above: an effect"),
            Rule(tested[-1].log_ratio_low, "Below: none of the planned size"),
        ],
        "Once the minimum run is over, a day above the upper boundary is significant, "
        "and one below the lower ends the test.",
    )
