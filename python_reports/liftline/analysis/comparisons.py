"""Findings as the records of `comparisons` and `daily`."""

from dataclasses import replace
from datetime import date
from typing import Any

from liftline import stats
from liftline.analysis.definitions import Experiment, Metric
from liftline.analysis.findings import Finding, direction, why_undefined
from liftline.analysis.results import Basis, Comparison, DailyPoint
from liftline.analysis.series import Point, columns_for
from liftline.stats import Effect, Hypothesis, Reading


def compare(
    experiment: Experiment, metric: Metric, variant: str, observed: Effect, reading: Reading, tests: int = 1
) -> Comparison:
    """The fields that every comparison has. Its p-value is multiplied by `tests`."""
    raw, effect = stats.read_once(observed, Hypothesis(metric.alternative)), reading.effect
    p_adjusted = reading.p_value and min(1.0, reading.p_value * tests)
    return Comparison(
        experiment=experiment.name,
        metric=metric.name,
        variant=variant,
        role=metric.role,
        **_as_observed(observed, raw),
        raw_difference=observed.difference,
        raw_lift=observed.lift,
        raw_statistic=raw.statistic,
        **_as_read(reading),
        std_error=effect.std_error,
        confidence=1 - reading.alpha,
        **_significance(metric, reading, p_adjusted, experiment.alpha),
        decides=reading.decides,
        mde=reading.detectable_lift(experiment.power),
        mde_absolute=reading.detectable_difference(experiment.power),
        variance_removed=effect.variance_removed,
        method=effect.method,
        cap=metric.cap,
        denominator_cap=metric.denominator_cap,
        reason=why_undefined(reading),
    )


def comparison_of(finding: Finding, won_on: date | None) -> Comparison:
    history, metric, reading, safety = finding.history, finding.metric, finding.reading, finding.safety
    comparison = compare(history.experiment, metric, finding.variant, finding.point.observed, reading)
    posterior = stats.posterior(reading.effect, higher_is_better=metric.sign > 0)
    bootstrap = _bootstrap(finding)
    return replace(
        comparison,
        **_significance(metric, reading, finding.p_adjusted, history.experiment.alpha),
        method=f"{comparison.method}, {history.design_name(finding.position)}",
        reason=finding.reason,
        chance_to_beat_control=posterior.chance_to_beat_control,
        expected_loss=posterior.expected_loss,
        prior=posterior.prior,
        bootstrap_low=bootstrap.low,
        bootstrap_high=bootstrap.high,
        is_futile=finding.is_futile,
        won_on=won_on,
        margin_p_value=safety.p_value if safety else None,
        within_margin=finding.is_within_margin if safety else None,
        harm="mature" if finding.harm else "provisional" if finding.early_harm else None,
    )


def daily_points(finding: Finding) -> list[DailyPoint]:
    """One for each day and basis. On the day of a stop, the look that counts everyone is the mature one."""
    history = finding.history
    readings = zip(history.points[: finding.position + 1], history.readings, strict=False)
    mature = {point.day: (point, reading) for point, reading in readings}
    provisional = zip(history.provisional, history.provisional_readings, strict=False)
    return _daily(finding, "mature", list(mature.values())) + _daily(finding, "provisional", list(provisional))


def _significance(metric: Metric, reading: Reading, p_adjusted: float | None, alpha: float) -> dict[str, Any]:
    found = direction(metric, reading, p_adjusted, alpha)
    return {"p_adjusted": p_adjusted, "significant": found is not None, "direction": found}


def _as_observed(observed: Effect, raw: Reading) -> dict[str, Any]:
    return {
        "control_units": round(observed.control_units),
        "variant_units": round(observed.variant_units),
        "control_mean": observed.control_mean,
        "variant_mean": observed.variant_mean,
        "raw_std_error": observed.std_error,
        "raw_p_value": raw.p_value,
    }


def _as_read(reading: Reading) -> dict[str, Any]:
    return {
        "difference": reading.effect.difference,
        "ci_low": reading.difference_interval.low,
        "ci_high": reading.difference_interval.high,
        "lift": reading.effect.lift,
        "lift_low": reading.lift_interval.low,
        "lift_high": reading.lift_interval.high,
        "is_lift_bounded": reading.has_bounded_lift,
        "p_value": reading.p_value,
    }


def _daily(finding: Finding, basis: Basis, readings: list[tuple[Point, Reading]]) -> list[DailyPoint]:
    experiment = finding.history.experiment
    return [
        DailyPoint(
            experiment=experiment.name,
            metric=finding.metric.name,
            variant=finding.variant,
            basis=basis,
            date=point.day,
            **_as_observed(point.observed, stats.read_once(point.observed, reading.hypothesis)),
            **_as_read(reading),
            reason=why_undefined(reading),
            log_likelihood_ratio=reading.log_likelihood_ratio,
            log_ratio_low=(reading.rule.log_ratio_bounds or (None, None))[0],
            log_ratio_high=(reading.rule.log_ratio_bounds or (None, None))[1],
        )
        for point, reading in readings
        if experiment.is_timed and point.observed.control_units and point.observed.variant_units
    ]


def _bootstrap(finding: Finding) -> stats.Interval:
    """Buckets know no periods or strata, so they check the estimate without those."""
    evidence, metric, effect = finding.history.evidence, finding.metric, finding.point.look.effect
    through = evidence.window(metric).mature_through
    if through is None or effect.std_error is None or metric.type == "quantile" or evidence.is_stratified:
        return stats.Interval()
    if finding.point is not finding.history.points[-1]:
        return stats.Interval()  # the buckets hold the units of a stop that this comparison leaves out
    columns = columns_for(evidence, metric)
    names = evidence.experiment.control, finding.variant
    control, treated = (evidence.buckets(name, columns, through) for name in names)
    slopes = effect.slopes[: len(columns) - len(metric.slots)]
    return stats.bootstrap(control, treated, metric.kind, slopes, finding.reading.alpha).difference
