"""The observed and the adjusted effect of a variant, by the test that a metric asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from liftline import stats
from liftline.analysis.definitions import Metric
from liftline.analysis.evidence import Evidence
from liftline.stats import Effect, Moments

Periods = Mapping[int, Moments]
"""One variant's moments in each period between changes of the split."""


@dataclass(frozen=True)
class Effects:
    observed: Effect
    adjusted: Effect


def moment_effects(metric: Metric, control: Periods, variant: Periods, skewness: float | None = None) -> Effects:
    """From moments whose columns are the metric's own, and then any covariates."""
    width = next((moments.means.size for moments in (*control.values(), *variant.values())), len(metric.slots))
    empty = Moments.empty(width)
    periods = [(control.get(key, empty), variant.get(key, empty)) for key in sorted({*control, *variant})]
    pooled = stats.merge([empty, *control.values()]), stats.merge([empty, *variant.values()])
    comparable = stats.stratify(periods) if len(periods) > 1 else pooled

    observed = _plain(metric, *pooled)
    if not metric.needs_fixed_design:
        adjusted = stats.estimate(*comparable, metric.kind, skewness=skewness)
    else:
        adjusted = _plain(metric, *comparable) if len(periods) > 1 else observed
    return Effects(observed, replace(adjusted, method=adjusted.method + "+periods") if len(periods) > 1 else adjusted)


def no_effects(metric: Metric) -> Effects:
    """Of no units."""
    return moment_effects(metric, {}, {})


def _plain(metric: Metric, control: Moments, variant: Moments) -> Effect:
    if metric.test == "chi_square":
        return stats.chi_square(control, variant)
    if metric.test == "fisher":
        return stats.fisher(control, variant, metric.alternative)
    return stats.observed(control, variant, metric.kind, student=metric.test == "student")


def uses_ranks(metric: Metric) -> bool:
    return metric.test in ("mann_whitney", "quantile")


def rank_effects(evidence: Evidence, metric: Metric, variant: str) -> Effects:
    """From the counts of values, which exist only for all mature units together."""
    counts, control = evidence.value_counts(metric), evidence.experiment.control
    if metric.q is None:
        observed = stats.mann_whitney(counts[control], counts[variant])
    else:
        exact = {row.variant: row.quantile for row in evidence.rows("quantiles") if row.metric == metric.name}
        estimates = (exact[control], exact[variant]) if control in exact and variant in exact else None
        observed = stats.quantile_effect(counts[control], counts[variant], metric.q, estimates)
    if not evidence.is_stratified:
        return Effects(observed, observed)
    untested = Effect(
        method=observed.method,
        control_units=observed.control_units,
        variant_units=observed.variant_units,
        reason="the split changed, and ranks cannot be compared period by period",
    )
    return Effects(observed, untested)
