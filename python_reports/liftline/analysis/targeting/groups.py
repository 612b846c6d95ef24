"""The four groups: selected or not, treated or not."""

from collections.abc import Iterator
from typing import Any

from liftline.analysis.definitions import Metric
from liftline.analysis.effects import moment_effects
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import NONE_MATURE
from liftline.analysis.targeting.reading import Reader, by_default_test
from liftline.analysis.targeting.results import Campaign
from liftline.stats import Moments, Reading
from liftline.stats.targeting.contrasts import contrast


def four_groups(evidence: Evidence, metric: Metric) -> Iterator[Campaign]:
    """The halves are never pooled, since their splits may differ. After a ramp, nor are the periods."""
    experiment, reader, plain = evidence.experiment, Reader.of(evidence, metric), by_default_test(metric)
    selected, others = _periods(evidence, metric, True), _periods(evidence, metric, False)
    model = moment_effects(plain, others[experiment.control], selected[experiment.control])
    for variant in experiment.treatments:
        action, wider = (moment_effects(plain, half[experiment.control], half[variant]) for half in (selected, others))
        interaction = contrast([action.adjusted, wider.adjusted], [1, -1])
        readings = {
            "effect_selected": reader.read(action.adjusted),
            "effect_others": reader.read(wider.adjusted),
            "interaction": reader.read(interaction),
        }
        worth = reader.read(model.adjusted)
        groups = {
            "a": (action.observed.variant_units, action.observed.variant_mean),
            "b": (action.observed.control_units, action.observed.control_mean),
            "c": (wider.observed.variant_units, wider.observed.variant_mean),
            "d": (wider.observed.control_units, wider.observed.control_mean),
        }
        figures: dict[str, Any] = {f"mean_{group}": mean for group, (_, mean) in groups.items()} | _multiple(worth)
        for name, reading in readings.items():
            figures |= _difference(name, reading)
        figures |= {
            "lift_selected": action.adjusted.lift,
            "lift_others": wider.adjusted.lift,
            "interaction_std_error": interaction.std_error,
        }
        units = {f"units_{group}": round(count) for group, (count, _) in groups.items()}
        reason = _reason(units, figures["model_lift"], [worth, *readings.values()])
        if metric.type == "quantile":
            figures, reason = dict.fromkeys(figures), "a quantile is compared only among the selected"
        yield Campaign(
            experiment=experiment.name,
            metric=metric.name,
            variant=variant,
            **units,
            **figures,
            confidence=1 - reader.alpha,
            decides=readings["effect_selected"].decides,
            reason=reason,
        )


def _periods(evidence: Evidence, metric: Metric, selected: bool) -> dict[str, dict[int, Moments]]:
    """Each variant's moments by period. `Evidence.strata` knows only the days on which selected units entered."""
    strata = {cohort.entry_day: cohort.stratum for cohort in evidence.rows("cohorts")}
    found: dict[str, dict[int, Moments]] = {variant: {} for variant in evidence.experiment.variants}
    for cell in evidence.cells.of(metric.columns, evidence.window(metric).mature_through, selected=selected):
        periods, period = found[cell.variant], strata[cell.entry_day]
        periods[period] = periods[period] + cell.moments if period in periods else cell.moments
    return found


def _difference(name: str, reading: Reading) -> dict[str, float | None]:
    interval = reading.difference_interval
    return _named(name, reading.effect.difference, interval.low, interval.high, reading.p_value)


def _multiple(reading: Reading) -> dict[str, float | None]:
    effect, interval = reading.effect, reading.lift_interval
    is_defined = (effect.control_mean or 0) > 0 and (effect.variant_mean or 0) >= 0
    lifts = (effect.lift, interval.low, interval.high)
    value, low, high = (1 + lift if is_defined and lift is not None else None for lift in lifts)
    return _named("model_lift", value, low, high, reading.p_value)


def _named(name: str, *figures: float | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high", f"{name}_p_value"), figures, strict=True))


def _reason(units: dict[str, int], model_lift: float | None, readings: list[Reading]) -> str | None:
    if not any(units.values()):
        return NONE_MATURE
    for group, meaning in {
        "b": "no selected unit is in the control",
        "a": "no selected unit was treated",
        "d": "no unit outside the selection is in the control",
        "c": "no unit outside the selection was treated",
    }.items():
        if not units[f"units_{group}"]:
            return meaning
    if model_lift is None:
        return "the untreated means are 0 or negative, so one is no multiple of the other"
    untested = (reading.reason for reading in readings if reading.p_value is None)
    return next(untested, readings[0].lift_interval.reason)
