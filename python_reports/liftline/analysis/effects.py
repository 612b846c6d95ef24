"""The observed and the adjusted effect of a variant, by the test that a metric asks for."""

import math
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
    few_events: Effect | None = None  # of the share of units with a value, where they are too few to test a mean


def moment_effects(
    metric: Metric,
    control: Periods,
    variant: Periods,
    skewness: float | None = None,
    nonzero: tuple[float, float] = (math.nan, math.nan),
) -> Effects:
    """From moments whose columns are the metric's own, and then any covariates.

    `nonzero` is how many units of each variant have a value that is not 0, or for a ratio a denominator.
    """
    counts = None if math.isnan(sum(nonzero)) else nonzero
    width = next((moments.means.size for moments in (*control.values(), *variant.values())), len(metric.slots))
    empty = Moments.empty(width)
    periods = [(control.get(key, empty), variant.get(key, empty)) for key in sorted({*control, *variant})]
    pooled = stats.merge([empty, *control.values()]), stats.merge([empty, *variant.values()])
    comparable = stats.stratify(periods) if len(periods) > 1 else pooled

    observed = _plain(metric, *pooled)
    if not metric.needs_fixed_design:
        adjusted = stats.estimate(*comparable, metric.kind, skewness=skewness, with_denominator=counts)
    else:
        adjusted = _plain(metric, *comparable) if len(periods) > 1 else observed
    if len(periods) > 1:
        return Effects(observed, replace(adjusted, method=adjusted.method + "+periods"))
    return Effects(observed, adjusted, _few_events(observed, counts) if counts and metric.kind == "mean" else None)


def _few_events(observed: Effect, nonzero: tuple[float, float]) -> Effect | None:
    """A mean of k values is at most √k standard errors from 0, however rare they are in the other variant."""
    means = observed.control_mean or 0, observed.variant_mean or 0
    return stats.exact_if_few((observed.control_units, observed.variant_units), nonzero) if min(means) >= 0 else None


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
