"""Experiments resampled from a metric's own values, at a cost that does not grow with the number of units.

A resample is a multinomial count of units in each row of values, which gives its sum and its sum of squares.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from liftline.stats.effect import Hypothesis
from liftline.stats.moments import Floats
from liftline.stats.planning.terms import USUAL, Baseline, Goal, Setup, is_proportional
from liftline.stats.resampling import Buckets
from liftline.stats.tails import normal_critical, normal_to_t
from liftline.stats.value_counts import ValueCounts, skewness

RESAMPLES = 2000
MOST_EXACT_VALUES = 32
# Of a row, in standard deviations near the mean and as a share of the distance in the tails.
ROW_WIDTH = 0.25
FEWEST_BUCKETS_DRAWN = 30


@dataclass(frozen=True)
class Splits:
    """What the plain fixed-horizon test made of the resamples at one size."""

    units: int  # over all variants
    lift_low: float | None  # the middle 95% of A/A lifts; None where the control's mean reaches 0
    lift_high: float | None
    difference_low: float
    difference_high: float
    false_positive_rate: float  # at the setup's level
    power: float


class Sample(NamedTuple):
    """One variant in every resample."""

    units: int
    means: Floats
    variances: Floats

    def scaled(self, factor: float, shift: float) -> "Sample":
        return Sample(self.units, factor * self.means + shift, factor**2 * self.variances)


def simulate(
    values: ValueCounts,
    goal: Goal,
    sizes: Sequence[int],
    setup: Setup = USUAL,
    *,
    is_conversion: bool = False,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> list[Splits]:
    """A/A splits at each size, drawn with replacement, and the same splits with the goal's effect put in.

    An effect multiplies every value, and a conversion is drawn at its new rate. An absolute effect is added instead
    where `Baseline.widening` leaves the spread as it is. For a margin, a false positive is a variant just at the
    margin that is shown to be within it.
    """
    rng = np.random.default_rng(seed)
    baseline = Baseline.of_moments(values.moments, "conversion" if is_conversion else "mean")
    baseline = replace(baseline, proportional=is_proportional(values.means, values.counts))
    rows, difference, skew = _rows(values), baseline.difference(goal), skewness([values])

    def treated(sample: Sample) -> Sample:
        if is_conversion:
            rate = baseline.mean + difference
            return _draw(ValueCounts.exact([0, 1], [1 - rate, rate]), sample.units, resamples, rng)
        factor = baseline.widening(goal) if goal.absolute else 1 + difference / baseline.mean
        return sample.scaled(factor, difference - (factor - 1) * baseline.mean)

    results = []
    for units in sizes:
        control, same = (_draw(rows, max(2, round(arm)), resamples, rng) for arm in setup.arms(units))
        is_guarded = "skew_guard" in baseline.expected(control.units, same.units, 0, skew).method
        unmoved, moved = (
            float(significant(control, variant, goal.hypothesis, setup.level, is_conversion, is_guarded).mean())
            for variant in (same, treated(same))
        )
        gaps = same.means - control.means
        has_lift = bool((control.means * baseline.mean > 0).all())
        low, high = _band(gaps / np.abs(control.means)) if has_lift else (None, None)
        errors, wins = (moved, unmoved) if goal.is_margin else (unmoved, moved)
        results.append(Splits(units, low, high, *_band(gaps), errors, wins))
    return results


def simulate_ratio(
    buckets: Buckets,
    baseline: Baseline,
    goal: Goal,
    sizes: Sequence[int],
    setup: Setup = USUAL,
) -> list[Splits]:
    """The same from random groups of units, at those sizes that hold enough groups to test.

    The groups give the shape of the linearised ratio. They are too few to give its spread, which is scaled to
    the `baseline`'s.
    """
    filled = buckets.counts > 0
    residuals = buckets.counts[filled] * (buckets.means[filled, :2] @ [1, -baseline.mean])
    if residuals.size < FEWEST_BUCKETS_DRAWN or not residuals.std():
        return []
    group = float(buckets.counts[filled].mean())
    scores = (residuals - residuals.mean()) / residuals.std()
    values = ValueCounts.of(baseline.mean + scores * baseline.std / math.sqrt(group))
    usable = [units for units in sizes if min(setup.arms(units)) >= FEWEST_BUCKETS_DRAWN * group]
    splits = simulate(values, goal, [round(units / group) for units in usable], setup)
    return [replace(split, units=units) for split, units in zip(splits, usable, strict=True)]


def significant(
    control: Sample, variant: Sample, hypothesis: Hypothesis, alpha: float, is_conversion: bool, is_guarded: bool
) -> np.typing.NDArray[np.bool_]:
    """The test of `estimate`, on every resample at once. A conversion's margin has Wald's error."""
    n0, n1 = control.units, variant.units
    multiple = 0.0 if hypothesis.absolute else hypothesis.margin * np.sign(control.means)
    contrast = variant.means - (1 + multiple) * control.means - (hypothesis.margin if hypothesis.absolute else 0)
    variance = variant.variances / n1 + (1 + multiple) ** 2 * control.variances / n0
    critical = normal_critical(alpha / (2 if hypothesis.alternative == "two_sided" else 1))
    if not is_conversion:
        critical = normal_to_t(critical, (n0 + n1) ** 2 / (n1**2 / (n0 - 1) + n0**2 / (n1 - 1)))
        pooled = ((n0 - 1) * control.variances + (n1 - 1) * variant.variances) / (n0 + n1 - 2) * (1 / n0 + 1 / n1)
        variance = np.maximum(variance, pooled) if is_guarded else variance
    elif not hypothesis.margin:
        rate = (n0 * control.means + n1 * variant.means) / (n0 + n1)
        variance = np.maximum(rate * (1 - rate) * (1 / n0 + 1 / n1), variance if is_guarded else 0)
    evidence = {"two_sided": np.abs(contrast), "greater": contrast, "less": -contrast}[hypothesis.alternative]
    passes: np.typing.NDArray[np.bool_] = (variance > 0) & (evidence > critical * np.sqrt(variance))
    return passes


def _rows(values: ValueCounts) -> ValueCounts:
    """Near values merged, each row keeping its exact mean and variance. About 1% of the variance is within rows."""
    if values.counts.size <= MOST_EXACT_VALUES:
        return values
    scores = (values.means - values.mean) / math.sqrt(values.squares / values.units)
    keys, first, row = np.unique((np.arcsinh(scores) / ROW_WIDTH).round(), return_index=True, return_inverse=True)
    counts = np.bincount(row, values.counts)
    means = np.bincount(row, values.counts * values.means) / counts
    variances = np.bincount(row, values.counts * ((values.means - means[row]) ** 2 + values.variances)) / counts
    highest = np.maximum.reduceat(values.highest, first)
    return ValueCounts.binned(keys, counts, means, variances, values.lowest[first], highest)


def _draw(rows: ValueCounts, units: int, resamples: int, rng: np.random.Generator) -> Sample:
    """Given the counts, what varies within rows is drawn as a normal with the right variances."""
    counts = rng.multinomial(units, rows.counts / rows.counts.sum(), resamples)
    gaps, within = rows.means - rows.counts @ rows.means / rows.counts.sum(), rows.variances
    terms = np.array([gaps, gaps**2 + within, within, 2 * gaps * within, 4 * gaps**2 * within])
    sums, squares, of_sums, of_both, of_squares = terms @ counts.T.astype(float)
    if within.any():
        shared, own = rng.standard_normal((2, resamples))
        slope = np.divide(of_both, of_sums, out=np.zeros(resamples), where=of_sums > 0)
        sums += np.sqrt(of_sums) * shared
        squares += slope * np.sqrt(of_sums) * shared + np.sqrt(np.maximum(of_squares - slope * of_both, 0)) * own
    spread = squares - sums**2 / units
    means = counts @ rows.means / units if not within.any() else rows.mean + sums / units
    return Sample(units, means, np.where(spread > 1e-12 * squares, spread, 0) / (units - 1))


def _band(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
