"""Each variant's metrics against the control, as rows and as an interval chart."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from liftline import wording
from liftline.analysis.definitions import Metric
from liftline.analysis.results import Comparison, DailyPoint, ExperimentResult
from liftline.report import figures
from liftline.report.charts import Axis, Chart, Estimate, Key, colour, extent, interval_chart
from liftline.report.experiment import readings
from liftline.report.experiment.readings import Reading
from liftline.report.experiment.selection import foremost
from liftline.report.experiment.summary import is_invalid, ranked_decisions

Found = TypeVar("Found", Comparison, DailyPoint)


@dataclass(frozen=True)
class Row(Generic[Found]):
    metric: Metric
    found: Found
    reading: Reading

    @property
    def shares_with_value(self) -> list[str | None]:
        """What to say beneath the control's mean and the variant's, if they leave units out."""
        if not isinstance(self.found, Comparison):
            return [None, None]
        shares = self.found.control_share_with_value, self.found.variant_share_with_value
        return [None if share is None else f"{wording.share(share)} have a value" for share in shares]


@dataclass(frozen=True)
class Scorecard:
    variant: str
    mature: list[Row[Comparison]]
    provisional: list[Row[DailyPoint]]  # where no window has closed, or where only this basis shows the harm
    chart: Chart | None


def scorecards(result: ExperimentResult, most: int) -> list[Scorecard]:
    shown, latest, invalid = foremost(result, most), latest_provisional(result), is_invalid(result)
    rows = {}
    for variant in result.experiment.treatments if invalid else [own.variant for own in ranked_decisions(result)]:
        mature, provisional = [], []
        for found in (found for found in shown if found.variant == variant):
            metric, point = result.experiment.metric(found.metric), latest.get((found.metric, variant))
            if has_mature_units(found) or not point:
                mature.append(Row(metric, found, readings.UNTRUSTED if invalid else readings.read(metric, found)))
            if point and (found.harm == "provisional" or not has_mature_units(found)):
                reading = readings.harm(metric, True) if found.harm else Reading("Provisional", "Too early to decide")
                provisional.append(Row(metric, point, readings.UNTRUSTED if invalid else reading))
        if mature or provisional:
            rows[variant] = mature, provisional

    estimates = {variant: _estimates(*own) for variant, own in rows.items()}
    axis = Axis("Lift", "+%", domain=extent([estimate for own in estimates.values() for estimate in own]))
    return [
        Scorecard(variant, *own, _chart(result, variant, estimates[variant], axis)) for variant, own in rows.items()
    ]


def has_mature_units(found: Comparison) -> bool:
    return bool(found.control_units and found.variant_units)


def latest_provisional(result: ExperimentResult) -> dict[tuple[str, str], DailyPoint]:
    """By metric and variant."""
    return {(point.metric, point.variant): point for point in result.daily if point.basis == "provisional"}


def _estimates(mature: list[Row[Comparison]], provisional: list[Row[DailyPoint]]) -> list[Estimate]:
    """A lift with no bound would stretch the scale, and say little."""
    estimates = [
        _estimate(
            row,
            "Interim: " * (row.reading.words == readings.INTERIM) + row.metric.label,
            row.found.raw_lift if row.found.raw_lift != row.found.lift else None,
        )
        for row in mature
        if row.found.is_lift_bounded
    ]
    return estimates + [
        _estimate(row, f"Provisional: {row.metric.label}") for row in provisional if row.found.is_lift_bounded
    ]


def _chart(result: ExperimentResult, variant: str, estimates: list[Estimate], axis: Axis) -> Chart | None:
    if not estimates:
        return None
    legend = [Key("Lift, with its interval", colour("muted"), "dot")]
    if any(own.observed is not None for own in estimates):
        legend.append(Key("As observed, before adjustment", colour("ink"), "ring"))
    if any(own.margin is not None for own in estimates):
        legend.append(Key("Margin: the worst acceptable", colour("warn"), "tick"))
    title = f"Lift of “{variant}” over “{result.experiment.control}”, by metric"
    title += ": not to be trusted" * is_invalid(result)
    return interval_chart(title, estimates, axis, legend=legend)


def _estimate(row: Row[Found], label: str, observed: float | None = None) -> Estimate:
    metric, found = row.metric, row.found
    # Harm seen on provisional data colours the provisional row alone.
    is_elsewhere = isinstance(found, Comparison) and found.harm == "provisional"
    return Estimate(
        label=label,
        value=found.lift,
        low=found.lift_low,
        high=found.lift_high,
        text=figures.lift_with_span(found.lift, found.lift_low, found.lift_high),
        colour="muted" if is_elsewhere else row.reading.tone,
        observed=observed,
        margin=-metric.sign * metric.margin if metric.margin and not metric.absolute else None,
    )
