"""The estimate of a difference and a lift, for conversions, means and ratios."""

import math
from dataclasses import replace
from typing import Any, Literal

from liftline.stats.cuped import Arm, Fit, adjusted, unadjusted
from liftline.stats.effect import CONSTANT, TOO_FEW_UNITS, ZERO_CONTROL, Effect
from liftline.stats.few_events import FewEventsEffect
from liftline.stats.means import MeanEffect, Variances
from liftline.stats.moments import ROUNDING, Moments
from liftline.stats.proportions import ProportionEffect

Kind = Literal["conversion", "mean", "ratio"]

METHODS = {"conversion": "z", "mean": "welch", "ratio": "delta"}

# Under these, an effect is `thin`.
FEWEST_UNITS = 20
FEWEST_EXPECTED_EVENTS = 5
FEWEST_IN_A_DENOMINATOR = 10

LONE_DENOMINATOR = "nearly all of a variant's denominator comes from one unit; if that is an outlier, set a `cap`"

SMALL_RATIO_SAMPLE = 100  # under this, the delta method's z is too bold, and is read as a t

# The skewness of the difference at which a one-sided 5% test errs about 5.5% of the time, by Edgeworth's
# expansion: the excess is (2z² + 1)·φ(z)/6 per unit of skewness if unpooled, and (z² - 1)·φ(z)/6 if pooled.
UNPOOLED_SKEW_LIMIT = 0.05
POOLED_SKEW_LIMIT = 0.2


def observed(control: Moments, variant: Moments, kind: Kind, *, student: bool = False) -> Effect:
    """The textbook test, with covariates ignored: pooled z, Welch's t, or the delta method's z.

    `std_error` is unpooled, unless `student` asks for Student's t on a mean.
    """
    method = "student" if student else METHODS[kind]
    arms = _arm(control, kind), _arm(variant, kind)
    if arms[0] is None or arms[1] is None or not _testable(arms[0], arms[1], kind):
        return _untestable(control, variant, kind, method)
    fit = unadjusted(arms[0], arms[1])
    if student:
        pooled = _pooled_variance(fit, control.count, variant.count)
        fit = unadjusted(replace(arms[0], variance=pooled), replace(arms[1], variance=pooled))
    fields = _fields(arms[0], arms[1], fit, kind, method)
    if student:
        return MeanEffect(**fields, variances=fit.variances, df=control.count + variant.count - 2)
    if kind == "conversion":
        return ProportionEffect(**fields, exact=_exact(arms[0], arms[1]) if fields["thin"] else None)
    sizes = control.count, variant.count
    return MeanEffect(**fields, variances=fit.variances, df=None if kind == "ratio" else _df(fit, *sizes, sizes))


def estimate(
    control: Moments,
    variant: Moments,
    kind: Kind,
    *,
    skewness: float | None = None,
    with_denominator: tuple[float, float] | None = None,
) -> Effect:
    """The estimate to decide on: `observed`, adjusted for any covariates, and safe on an unequal split.

    Columns after the metric's own are covariates, most useful first. They are used only if they lower the
    variance by more than fitting them costs.

    On an unequal split a skewed metric has a skewed difference. An unpooled error is then too small in one
    tail and a pooled error in the other, so the larger is used. `skewness` is that of the units' values;
    left out, it is taken to be that of a log-normal with the same mean and variance.

    A ratio is as sure as the units that make up its denominator, however many others there are.
    `with_denominator` is how many each variant has; left out, their effective number stands in.
    """
    arm0, arm1 = _arm(control, kind), _arm(variant, kind)
    if arm0 is None or arm1 is None or not _testable(arm0, arm1, kind):
        return _untestable(control, variant, kind, METHODS[kind])
    n0, n1 = sizes = control.count, variant.count
    if kind == "ratio":
        sizes = _denominator_units(control), _denominator_units(variant)
        if min(sizes) < 2:
            return replace(_untestable(control, variant, kind, METHODS[kind]), reason=LONE_DENOMINATOR)
        if min(sizes) < SMALL_RATIO_SAMPLE:
            arm0, arm1 = _with_sample_variance(arm0, sizes[0]), _with_sample_variance(arm1, sizes[1])
    is_sparse_ratio = kind == "ratio" and min(with_denominator or sizes) < FEWEST_IN_A_DENOMINATOR
    fit = plain = unadjusted(arm0, arm1)
    retained = 1.0
    if arm0.cross.size and not is_sparse_ratio and (candidate := adjusted(arm0, arm1)):
        share = _retained(candidate, plain, n0, n1, kind)
        if share < 1:
            fit, retained = candidate, share
    skew_limit = POOLED_SKEW_LIMIT if kind == "conversion" else UNPOOLED_SKEW_LIMIT
    lopsided = _skewness_of_difference(control, variant, kind, skewness) > skew_limit
    method = METHODS[kind] + ("+cuped" if fit.rank else "") + ("+skew_guard" if lopsided else "")
    if kind == "conversion":
        fields = _fields(arm0, arm1, fit, kind, method)
        floor = fit.variances if lopsided else None
        exact = _exact(arm0, arm1) if fields["thin"] else None
        return ProportionEffect(**fields, variance_removed=1 - retained, retained=retained, floor=floor, exact=exact)
    if lopsided:
        fit = _at_least_pooled(fit, n0, n1)
    fields = _fields(arm0, arm1, fit, kind, method)
    fields["thin"] |= is_sparse_ratio
    df = None if kind == "ratio" and min(sizes) >= SMALL_RATIO_SAMPLE else _df(fit, n0, n1, sizes)
    return MeanEffect(**fields, variance_removed=1 - retained, variances=fit.variances, df=df)


def exact_if_few(units: tuple[float, float], events: tuple[float, float]) -> Effect | None:
    """The exact test of the share of units with an event, if the smaller variant expects too few for any other."""
    if min(units) < 2 or min(units) * sum(events) >= FEWEST_EXPECTED_EVENTS * sum(units):
        return None
    control, variant = (Moments.of_conversions(*counts) for counts in zip(units, events, strict=True))
    return observed(control, variant, "conversion").exact


def _exact(control: Arm, variant: Arm) -> Effect:
    fields = _fields(control, variant, unadjusted(control, variant), "conversion", "exact")
    return FewEventsEffect(**fields | {"thin": False})


def _denominator_units(moments: Moments) -> float:
    """Kish's (1965) effective size, (Σ d)² / Σ d².

    That is the number of units with a denominator if each has the same, and fewer if some hold most of it.
    """
    total = moments.count * float(moments.means[1])
    return round(total**2 / (float(moments.comoments[1, 1]) + total**2 / moments.count), 6)


def _with_sample_variance(arm: Arm, size: float) -> Arm:
    """The ratio was fitted to `size` units, not to all, so the divisor loses one in `size`."""
    return replace(arm, variance=arm.variance * (1 - 1 / arm.count) / (1 - 1 / size))


def _arm(moments: Moments, kind: Kind) -> Arm | None:
    """None where there is no mean. A ratio R = ȳ/d̄ varies as the mean of (y - R·d)/d̄: the delta method."""
    count, means, comoments = moments.count, moments.means, moments.comoments
    if not count or (kind == "ratio" and not means[1]):
        return None
    mean, squares, noise = float(means[0]), float(comoments[0, 0]), 0.0
    first = 2 if kind == "ratio" else 1
    cross = comoments[0, first:]
    if kind == "ratio":
        denominator = float(means[1])
        mean /= denominator
        parts = (squares + mean**2 * float(comoments[1, 1])) / denominator**2
        squares, noise = parts - 2 * mean * float(comoments[0, 1]) / denominator**2, ROUNDING * parts
        cross = (cross - mean * comoments[1, first:]) / denominator
    elif kind == "conversion":
        mean = 0.0 if mean < ROUNDING else 1.0 if mean > 1 - ROUNDING else mean
    constant = count <= 1 or squares <= max(noise, count * (ROUNDING * mean) ** 2)
    covariates = Moments(count, means[first:], comoments[first:, first:])
    if kind == "conversion" and mean in (0, 1):
        constant = True
    return Arm(count, mean, 0.0 if constant else squares / (count - 1), covariates, cross)


def _testable(control: Arm, variant: Arm, kind: Kind) -> bool:
    if min(control.count, variant.count) < 2:
        return False
    # All against none has no variance within the variants, but it has a pooled one.
    return control.variance + variant.variance > 0 or (kind == "conversion" and control.mean != variant.mean)


def _untestable(control: Moments, variant: Moments, kind: Kind, method: str) -> Effect:
    arm0, arm1 = _arm(control, kind), _arm(variant, kind)
    reason = CONSTANT if arm0 and arm1 else "a variant's denominator is 0"
    return Effect(
        method=method,
        control_units=control.count,
        variant_units=variant.count,
        control_mean=arm0.mean if arm0 else None,
        variant_mean=arm1.mean if arm1 else None,
        difference=arm1.mean - arm0.mean if arm0 and arm1 else None,
        lift=(arm1.mean - arm0.mean) / abs(arm0.mean) if arm0 and arm1 and not _is_zero(arm0) else None,
        thin=True,
        reason=TOO_FEW_UNITS if min(control.count, variant.count) < 2 else reason,
    )


def _is_zero(arm: Arm) -> bool:
    return abs(arm.mean) <= ROUNDING * math.sqrt(arm.variance)


def _fields(control: Arm, variant: Arm, fit: Fit, kind: Kind, method: str) -> dict[str, Any]:
    """What every kind of effect reports."""
    difference = fit.variant_mean - fit.control_mean
    has_lift = bool(fit.control_mean) and not _is_zero(control)
    smaller = min(control.count, variant.count)
    thin = smaller < FEWEST_UNITS
    if kind == "conversion":
        rate = (control.count * control.mean + variant.count * variant.mean) / (control.count + variant.count)
        thin = thin or smaller * min(rate, 1 - rate) < FEWEST_EXPECTED_EVENTS
    return {
        "method": method,
        "control_units": control.count,
        "variant_units": variant.count,
        "control_mean": fit.control_mean,
        "variant_mean": fit.variant_mean,
        "difference": difference,
        "lift": difference / abs(fit.control_mean) if has_lift else None,
        "std_error": math.sqrt(fit.variances.difference),
        "slopes": fit.slopes,
        "thin": thin,
        "reason": None if has_lift else ZERO_CONTROL,
    }


def _df(fit: Fit, n0: float, n1: float, sizes: tuple[float, float]) -> float:
    """Welch and Satterthwaite's degrees of freedom, less those spent on slopes.

    `sizes` are the numbers of units that each variant's variance rests on.
    """
    part0, part1 = fit.control_variance / n0, fit.variant_variance / n1
    share = part0 / (part0 + part1)
    return (1 - fit.rank / (n0 + n1 - 2)) / (share**2 / (sizes[0] - 1) + (1 - share) ** 2 / (sizes[1] - 1))


def _pooled_variance(fit: Fit, n0: float, n1: float) -> float:
    return ((n0 - 1) * fit.control_variance + (n1 - 1) * fit.variant_variance) / (n0 + n1 - 2)


def _retained(fit: Fit, plain: Fit, n0: float, n1: float, kind: Kind) -> float:
    """The share of the variance that an adjustment leaves."""
    share = fit.variances.difference / plain.variances.difference
    if kind != "conversion":
        return share
    if not (0 < fit.control_mean < 1 and 0 < fit.variant_mean < 1):
        return 1.0
    # The unpooled share is right where slopes differ, and the pooled one where conversions are few.
    return max(share, _pooled_variance(fit, n0, n1) / _pooled_variance(plain, n0, n1))


def _skewness_of_difference(control: Moments, variant: Moments, kind: Kind, skewness: float | None) -> float:
    """|skewness · (1/n₀² - 1/n₁²)| / (1/n₀ + 1/n₁)^1.5, if both variants have one distribution."""
    n0, n1 = control.count, variant.count
    if skewness is None or kind == "conversion":
        mean = float(n0 * control.means[0] + n1 * variant.means[0]) / (n0 + n1)
        if kind == "conversion":
            skewness = (1 - 2 * mean) / math.sqrt(mean * (1 - mean))
        else:
            spread = math.sqrt(max(0.0, control.comoments[0, 0] + variant.comoments[0, 0]) / (n0 + n1))
            variation = spread / abs(mean) if spread < 1e6 * abs(mean) else 1e6
            skewness = variation**3 + 3 * variation
            if max(n0, n1) < 1.25 * min(n0, n1):
                return 0.0  # a guess must not turn the chance imbalance of an even split into a guard
    return abs(skewness * (1 / n0 - 1 / n1)) / math.sqrt(1 / n0 + 1 / n1)


def _at_least_pooled(fit: Fit, n0: float, n1: float) -> Fit:
    """Charges any shortfall from the pooled variance to the smaller variant, whose own is less sure."""
    difference, control, covariance = fit.variances
    extra = max(0.0, _pooled_variance(fit, n0, n1) * (1 / n0 + 1 / n1) - difference)
    of_control = extra if n0 < n1 else 0.0
    return replace(fit, variances=Variances(difference + extra, control + of_control, covariance - of_control))
