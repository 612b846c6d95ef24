"""Power, and the size or the effect that gives a wanted power."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy import special
from scipy.optimize import brentq

from liftline.errors import InputError
from liftline.stats.planning.sequential import chance_to_cross
from liftline.stats.planning.terms import USUAL, Baseline, Goal, Setup, require
from liftline.stats.tails import normal_critical, normal_tail, normal_to_t
from liftline.stats.value_counts import ValueCounts

FEWEST_IN_A_VARIANT = 2
MOST_UNITS = 1e13
NORMAL_DF = 1e7  # past this, t is the normal to seven digits
LARGEST_SKEW_TERM = 1.0  # a first-order term means nothing past this
ANY_LIFT = Goal(1)


@dataclass(frozen=True)
class Size:
    """The units of each variant, in the order of the weights."""

    variants: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(self.variants)

    @property
    def per_variant(self) -> int:
        """The average, where the split is unequal."""
        return math.ceil(self.total / len(self.variants))


class Statistic(NamedTuple):
    """The distribution of the test's z when the goal holds, signed so that its mean is positive."""

    mean: float
    spread: float
    df: float | None = None  # None where it is read as a normal


def power(baseline: Baseline, goal: Goal, units: float, setup: Setup = USUAL) -> float:
    """The chance that the weakest comparison meets the goal, with `units` over all variants.

    A mean has the noncentral t, with Welch's degrees of freedom. A conversion has the score test's variance under
    the hypothesis and its own under the goal (Farrington and Manning, 1990). A ratio has the delta method's z.
    """
    control, variant = _checked_arms(units, setup)
    baseline = baseline.at_activity(setup.activity_for(baseline, goal, units))
    z = _statistic(baseline, goal, control, variant)
    if setup.design != "fixed":
        return chance_to_cross(baseline, goal, units, setup, z.mean, z.spread)

    critical, means = normal_critical(setup.level / goal.sides), (z.mean, -z.mean)[: goal.sides]
    if z.df is None or z.df > NORMAL_DF:
        return sum(normal_tail((critical - mean) / z.spread) for mean in means)
    critical = normal_to_t(critical, z.df)
    tails = [float(special.nctdtr(z.df, -mean / z.spread, -critical / z.spread)) for mean in means]
    # The noncentral t is NaN where it cannot be told from 0 or 1.
    return sum(float(mean > critical) if math.isnan(tail) else tail for mean, tail in zip(means, tails, strict=True))


def sample_size(baseline: Baseline, goal: Goal, setup: Setup = USUAL) -> Size:
    """The fewest units with the setup's power. For a sequential design it is the most that the test takes."""
    fewest = FEWEST_IN_A_VARIANT / min(setup.shares)
    guess = 1e6 * fewest * (_needed_z(goal, setup) / _statistic(baseline, goal, *setup.arms(1e6 * fewest)).mean) ** 2
    _check_wald_can_reach(baseline, goal, setup, max(guess, 100 * fewest))
    units = _solve(lambda units: power(baseline, goal, units, setup) - setup.power, guess, fewest, MOST_UNITS)
    if units is None:
        raise InputError(f"it would take over {MOST_UNITS:,.0f} units")
    return Size(tuple(math.ceil(units * share - 1e-9) for share in setup.shares))


def textbook_size(baseline: Baseline, goal: Goal, setup: Setup = USUAL) -> Size:
    """What other calculators give: one look, no CUPED, and one spread for both variants and for all entrants."""
    goal = replace(goal, size=baseline.difference(goal), absolute=True)
    plain = replace(baseline, variance_removed=0, proportional=False)
    return sample_size(plain, goal, replace(setup, design="fixed", activity=None))


def detectable_effect(
    baseline: Baseline,
    units: float,
    setup: Setup = USUAL,
    like: Goal = ANY_LIFT,
) -> float | None:
    """The smallest size of a goal `like` this one, and of its sign, that has the setup's power.

    None if these units cannot find even the largest effect that the metric allows.
    """
    require(like.absolute or baseline.mean != 0, "the mean is 0, so ask for the effect in absolute terms")
    control, variant = _checked_arms(units, setup)
    scale, sign = 1 if like.absolute else abs(baseline.mean), math.copysign(1, like.size)
    error = baseline.std * math.sqrt((1 - baseline.variance_removed) * (1 / control + 1 / variant))
    guess = _needed_z(like, setup) * error / scale
    largest = 1e6 * guess
    if baseline.kind == "conversion":
        highest_rate = max(baseline.mean, baseline.at_activity(setup.activity_for(baseline, like, units)).mean)
        largest = (1 - highest_rate if sign > 0 else baseline.mean) / scale * (1 - 1e-9)
    elif like.is_margin and not like.absolute:
        largest = 1.0

    def excess(size: float) -> float:
        return power(baseline, replace(like, size=sign * size), units, setup) - setup.power

    size = _solve(excess, guess, min(guess, largest) * 1e-6, largest)
    return None if size is None else sign * size


def size_error(values: ValueCounts, goal: Goal) -> float:
    """The relative standard error of a size found from these values, by the delta method.

    A size goes as the variance, and for a lift also as 1 / mean².
    """
    std = math.sqrt(values.squares / values.units)
    scores = (values.means - values.mean) / std
    influence = scores**2 + values.variances / std**2 - 1 - (0 if goal.absolute else 2 * std / values.mean) * scores
    return math.sqrt(values.counts @ influence**2) / values.units


def can_test(units: float, setup: Setup) -> bool:
    return min(setup.arms(units)) > FEWEST_IN_A_VARIANT - 1e-9 and units <= 2 * MOST_UNITS


def _check_wald_can_reach(baseline: Baseline, goal: Goal, setup: Setup, fixed_size: float) -> None:
    """Wald's futility binds, so past a few times the fixed size more days add no power."""
    supply = min(sum(setup.arrivals), MOST_UNITS) if setup.design == "sprt" and setup.arrivals is not None else 0
    if supply > 3 * fixed_size and not goal.is_margin:
        most = power(baseline, goal, supply, setup)
        require(
            most >= setup.power,
            f"with so few units a day, `sprt` gives up too often to pass {most:.1%} power; use `group_sequential`",
        )


def _checked_arms(units: float, setup: Setup) -> tuple[float, float]:
    require(can_test(units, setup), f"a variant must have from {FEWEST_IN_A_VARIANT} to {MOST_UNITS:,.0f} units")
    return setup.arms(units)


def _needed_z(goal: Goal, setup: Setup) -> float:
    return normal_critical(setup.level / goal.sides) - normal_critical(setup.power)


def _statistic(baseline: Baseline, goal: Goal, control: float, variant: float) -> Statistic:
    """The test is of the contrast: variant's mean - `ratio` · control's mean."""
    ratio = 1 + goal.size * math.copysign(1, baseline.mean) if goal.is_margin and not goal.absolute else 1.0
    of_kind = _score_statistic if baseline.kind == "conversion" else _welch_statistic
    return of_kind(baseline, goal, control, variant, ratio)


def _score_statistic(baseline: Baseline, goal: Goal, control: float, variant: float, ratio: float) -> Statistic:
    distance = abs(baseline.difference(goal))
    difference = 0.0 if goal.is_margin else math.copysign(distance, goal.size)
    rate = baseline.mean + difference
    variance = rate * (1 - rate) / variant + (ratio * baseline.std) ** 2 / control
    # Covariates cannot remove the noise that both adjusted means share.
    shared = ((1 - ratio) * baseline.std) ** 2 / (control + variant)
    retained = 1 - baseline.variance_removed * (1 - shared / variance)

    plain = distance / math.sqrt(variance)
    scored = baseline.expected(control, variant, difference).statistic(goal.hypothesis.margin, goal.absolute)
    mean = abs(scored or plain)
    return Statistic(mean / math.sqrt(retained), mean / plain)


def _welch_statistic(baseline: Baseline, goal: Goal, control: float, variant: float, ratio: float) -> Statistic:
    """Variances are in units of the baseline's."""
    widening, removed, units = baseline.widening(goal), baseline.variance_removed, control + variant
    # CUPED fits one slope, which lies between the control's and the variant's steeper one.
    slope = (variant + widening * control) / units
    of_control, of_variant = (own**2 * (1 - removed) + (own - slope) ** 2 * removed for own in (1, widening))
    # Covariates cannot remove the noise that both adjusted means share.
    variance = of_variant / variant + ratio**2 * of_control / control + removed * (1 - ratio) ** 2 / units

    # The skew guard divides by the pooled error where that is larger: when the wider variant has more units.
    pooled = (control * of_control + variant * of_variant) / (control * variant)
    guarded = variance + max(0.0, pooled - of_control / control - of_variant / variant)

    control_share = 1 / (1 + of_variant / variant * control / of_control)
    df = 1 / (control_share**2 / (control - 1) + (1 - control_share) ** 2 / (variant - 1))
    mean = abs(baseline.difference(goal)) / baseline.std / math.sqrt(guarded)
    z = Statistic(mean, math.sqrt(variance / guarded), df if baseline.kind == "mean" else None)
    is_skewed = not goal.absolute or (baseline.proportional and baseline.mean)
    return _with_skew(z, baseline, goal, control, variant, ratio) if goal.is_margin and is_skewed else z


def _with_skew(z: Statistic, baseline: Baseline, goal: Goal, control: float, variant: float, ratio: float) -> Statistic:
    """With skewed values, a small variant that is high by chance also has a large error.

    To first order t then has the spread 1 - mean · g / 2, where g is the skewness of the contrast. Values are taken
    to be as skewed as a gamma distribution's, 2 · std / mean. Where that would narrow the spread, the skew guard
    keeps only the errors that came out large, which by simulation adds about half that term to the variance.
    """
    imbalance = (1 / variant**2 - ratio**3 / control**2) / (1 / variant + ratio**2 / control) ** 2
    term = min(max(baseline.difference(goal) / baseline.mean * imbalance, -LARGEST_SKEW_TERM), LARGEST_SKEW_TERM)
    if term > 0:
        return z._replace(spread=z.spread * (1 + term))
    error = math.sqrt(1 - term / 2 * abs(control - variant) / (control + variant))
    return z._replace(mean=z.mean / error, spread=z.spread / error)


def _solve(excess: Callable[[float], float], guess: float, least: float, most: float) -> float | None:
    """Where a rising function passes 0: `least` if it already has there, and None if it has not by `most`."""
    low = high = min(max(guess, least), most)
    while excess(high) < 0:
        if high == most:
            return None
        low, high = high, min(1.5 * high, most)
    while low == high or excess(low) >= 0:
        if low == least:
            return least
        low, high = max(low / 1.5, least), low
    return float(brentq(excess, low, high, xtol=1e-9 * low))
