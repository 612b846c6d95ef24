"""The three things that a size depends on: the metric, the goal and the way the test is run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import numpy as np

from liftline.errors import InputError
from liftline.stats.compare import Kind, estimate, observed
from liftline.stats.effect import CONSTANT, Effect, Hypothesis
from liftline.stats.moments import ROUNDING, Floats, Moments

DesignName = Literal["fixed", "sequential", "group_sequential", "sprt"]


def require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


def is_proportional(values: Floats, counts: Floats) -> bool:
    """Whether values are mostly of one sign, as revenue is despite refunds. Such a metric grows in proportion."""
    return bool(abs(counts @ values) > counts @ np.abs(values) / 2)


@dataclass(frozen=True)
class Baseline:
    """A metric with no treatment. For a ratio, `std` is that of the delta method's linearised unit."""

    mean: float
    std: float
    kind: Kind = "mean"
    variance_removed: float = 0.0  # by CUPED: the squared correlation with the covariates
    proportional: bool = False  # whether an absolute effect multiplies the values, as a lift does

    def __post_init__(self) -> None:
        require(math.isfinite(self.mean), f"the mean must be a finite number, not {self.mean:g}")
        require(1e-100 < self.std < 1e100, f"the standard deviation must be a number above 0, not {self.std:g}")
        require(self.std > 2 * ROUNDING * abs(self.mean), "the metric varies by no more than rounding error")
        require(0 <= self.variance_removed < 1, "the share of variance removed must be at least 0 and below 1")

    @classmethod
    def of_rate(cls, rate: float, variance_removed: float = 0.0) -> Baseline:
        require(0 < rate < 1, f"a conversion rate must be above 0 and below 1, not {rate:g}")
        return cls(rate, math.sqrt(rate * (1 - rate)), "conversion", variance_removed)

    @classmethod
    def of_ratio(
        cls, mean: float, std: float, denominator_mean: float, denominator_std: float, correlation: float
    ) -> Baseline:
        """From one unit's numerator and denominator, by the delta method."""
        require(min(std, denominator_std) >= 0, "a standard deviation cannot be below 0")
        require(abs(correlation) <= 1, f"a correlation must be from -1 to 1, not {correlation:g}")
        shared = correlation * std * denominator_std
        covariance = [[std**2, shared], [shared, denominator_std**2]]
        return cls.of_moments(Moments.from_covariance(2, [mean, denominator_mean], covariance), "ratio")

    @classmethod
    def of_moments(cls, moments: Moments, kind: Kind = "mean") -> Baseline:
        """From past units. Columns after the metric's own are covariates, as for `estimate`."""
        require(moments.count > 1, "there are fewer than two units")
        plain = observed(moments, moments, kind)
        if plain.std_error is None or plain.control_mean is None:
            raise InputError("the metric does not vary" if plain.reason == CONSTANT else "the denominator is 0")
        # Two copies of the units pay the penalty for fitted slopes that makes this share unbiased.
        removed = estimate(moments, moments, kind, skewness=0).variance_removed
        if kind == "conversion":
            return cls.of_rate(plain.control_mean, removed)
        return cls(plain.control_mean, plain.std_error * math.sqrt(moments.count / 2), kind, removed)

    def difference(self, goal: Goal) -> float:
        """The goal's size in the metric's own units."""
        require(goal.absolute or self.mean != 0, "the mean is 0, so give the effect in absolute terms")
        difference = goal.size * (1 if goal.absolute else abs(self.mean))
        if self.kind == "conversion":
            rate = self.mean + difference
            require(0 < rate < 1, f"a rate of {self.mean:.4g} cannot move to {rate:.4g}")
        return difference

    def widening(self, goal: Goal) -> float:
        """A treated unit's standard deviation over an untreated one's, for a mean or a ratio.

        A lift multiplies every value, which widens the spread more than winning new buyers would. A fall is not
        trusted to narrow it.
        """
        if goal.is_margin or (goal.absolute and not (self.proportional and self.mean)):
            return 1.0
        return max(1.0, 1 + self.difference(goal) / self.mean)

    def at_activity(self, activity: float) -> Baseline:
        """Among units that have this multiple of the events. A sum of events has a variance in step with its mean."""
        if self.kind == "conversion":
            # More events spread a conversion only until half of the units convert.
            return Baseline.of_rate(min(self.mean * activity, max(self.mean, 0.5)), self.variance_removed)
        if self.kind == "ratio":
            return replace(self, std=self.std / math.sqrt(activity))
        return replace(self, mean=self.mean * activity, std=self.std * math.sqrt(activity))

    def standardised(self, goal: Goal) -> float:
        """Cohen's h for a conversion, and otherwise Cohen's d."""
        difference = self.difference(goal)
        if self.kind == "conversion":
            return 2 * (math.asin(math.sqrt(self.mean + difference)) - math.asin(math.sqrt(self.mean)))
        return difference / self.std

    def expected(self, control: float, variant: float, difference: float, skewness: float | None = None) -> Effect:
        """The estimate from variants of these sizes, if each came out just as expected."""
        if self.kind == "conversion":
            treated = Moments.of_conversions(variant, variant * (self.mean + difference))
            return estimate(Moments.of_conversions(control, control * self.mean), treated, "conversion")
        treated = Moments.from_covariance(variant, self.mean + difference, self.std**2)
        return estimate(Moments.from_covariance(control, self.mean, self.std**2), treated, "mean", skewness=skewness)


@dataclass(frozen=True)
class Goal:
    """To find an effect of `size`; or, if `is_margin`, to show that a harmless variant is clear of it.

    `size` is signed, and is a lift unless `absolute`. Where higher is better, a 2% guardrail is
    `Goal(-0.02, is_margin=True)`. The test of a margin is always one-sided.
    """

    size: float
    absolute: bool = False
    one_sided: bool = False
    is_margin: bool = False

    def __post_init__(self) -> None:
        require(
            1e-100 < abs(self.size) < 1e100, f"an effect or a margin must be a number other than 0, not {self.size:g}"
        )

    @property
    def sides(self) -> int:
        return 1 if self.one_sided or self.is_margin else 2

    @property
    def direction(self) -> int:
        """The sign of the statistic that meets the goal."""
        return 1 if (self.size > 0) != self.is_margin else -1

    @property
    def hypothesis(self) -> Hypothesis:
        if self.sides == 2:
            return Hypothesis()
        return Hypothesis("greater" if self.direction > 0 else "less", self.size * self.is_margin, self.absolute)


@dataclass(frozen=True)
class Setup:
    """How the experiment will be run. A sequential design is read after each day's units."""

    alpha: float = 0.05
    power: float = 0.8
    weights: Sequence[float] = (1, 1)  # the control's first
    tests: int | None = None  # that share alpha by Bonferroni's rule; left out, one for each treatment
    design: DesignName = "fixed"
    min_days: int = 7
    arrivals: Sequence[float] | None = field(default=None, repr=False)  # new units on each day
    days: int = 28  # over which the units enter evenly, if `arrivals` is not given
    # For each day of `arrivals`, its entrants' events per unit, as a multiple of the baseline's.
    activity: Sequence[float] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        require(1e-100 < self.alpha < 0.5, f"alpha must be above 0 and below 0.5, not {self.alpha:g}")
        require(0.5 <= self.power < 1, f"power must be at least 0.5 and below 1, not {self.power:g}")
        require(len(self.weights) > 1, "a split needs a weight for the control and at least one more")
        require(all(0 < weight < 1e100 for weight in self.weights), "each weight of a split must be above 0")
        require(self.tests is None or self.tests > 0, "the number of tests must be at least 1")
        require(self.design in get_args(DesignName), f"no design `{self.design}`")
        require(self.days > 0 and self.min_days >= 0, "days must be at least 1, and min_days at least 0")
        require(self.arrivals is None or sum(self.arrivals) > 0, "the number of new units a day must be above 0")
        if self.activity is not None:
            days = len(self.activity)
            require(self.arrivals is not None and len(self.arrivals) <= days, "activity needs each day of arrivals")
            require(all(0 < day < 1e100 for day in self.activity), "each day's activity must be above 0")

    @property
    def level(self) -> float:
        """The alpha of one test."""
        return self.alpha / (self.tests or len(self.weights) - 1)

    @property
    def shares(self) -> tuple[float, ...]:
        return tuple(weight / sum(self.weights) for weight in self.weights)

    def arms(self, units: float) -> tuple[float, float]:
        """The units of the weakest comparison: the control, and the smallest treatment."""
        return units * self.shares[0], units * min(self.shares[1:])

    def activity_for(self, baseline: Baseline, goal: Goal, units: float) -> float:
        """The mean activity of the first `units` to arrive, or of all if fewer ever do.

        It is allowed for only where it costs power: less of it makes a lift or a ratio harder to measure, and more
        of it widens a total's spread against an absolute effect.
        """
        if self.activity is None or self.arrivals is None:
            return 1.0
        entered = np.diff(np.minimum(np.cumsum(self.arrivals), units), prepend=0)
        activity = float(np.average(self.activity[: entered.size], weights=entered))
        return max(activity, 1.0) if goal.absolute and baseline.kind != "ratio" else min(activity, 1.0)


USUAL = Setup()
