"""What a design needs to know about a comparison of two variants, whatever the kind of metric."""

import math
from dataclasses import dataclass
from typing import Literal

Alternative = Literal["two_sided", "less", "greater"]

ZERO_CONTROL = "the control's value is 0, so there is no relative lift"
TOO_FEW_UNITS = "a variant has fewer than two units"
CONSTANT = "the metric does not vary within the variants"


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The claim that the effect is `less` than, `greater` than or different from `margin`.

    The margin is signed, and is a lift unless `absolute`. For a guardrail where higher is better,
    `Hypothesis("greater", -0.02)` is "within 2%", and `Hypothesis("less", -0.02)` is "worse by over 2%".
    """

    alternative: Alternative = "two_sided"
    margin: float = 0.0
    absolute: bool = False


@dataclass(frozen=True, slots=True)
class Interval:
    """A bound is None where the interval is open on that side, or undefined; `reason` says which."""

    low: float | None = None
    high: float | None = None
    reason: str | None = None

    def excludes(self, value: float) -> bool:
        return (self.low is not None and self.low > value) or (self.high is not None and self.high < value)


@dataclass(frozen=True, kw_only=True)
class Effect:
    """A variant against its control. Used as it is, this class is an effect that cannot be tested.

    Each subclass has one statistic, as a function of the hypothesised effect. Its intervals are the effects
    that this statistic does not reject, so they always agree with the test.
    """

    method: str
    control_units: float
    variant_units: float
    control_mean: float | None = None
    variant_mean: float | None = None
    difference: float | None = None
    lift: float | None = None
    std_error: float | None = None
    df: float | None = None  # None where the statistic is normal rather than t
    variance_removed: float = 0.0  # by covariates, as a share
    slopes: tuple[float, ...] = ()  # on the covariates; empty where nothing was adjusted
    thin: bool = False  # too few units or events to trust the far tails, as sequential designs must
    exact: "Effect | None" = None  # if it is thin, the same comparison by a test whose far tails do hold
    reason: str | None = None  # why `lift`, or more, is None

    @property
    def information(self) -> float:
        """n₀n₁ / (n₀ + n₁), to which the precision of the difference is proportional."""
        units = self.control_units + self.variant_units
        return self.control_units * self.variant_units / units if units else 0.0

    @property
    def is_one_constant(self) -> bool:
        """Whether every unit of both variants has the same value."""
        return self.reason == CONSTANT and math.isclose(self.control_mean or 0, self.variant_mean or 0)

    @property
    def null_error(self) -> float | None:
        """The standard error that the test of no difference divides by."""
        return self.std_error

    def statistic(self, margin: float = 0.0, absolute: bool = False) -> float | None:
        """Positive where the estimate is above `margin`; None where there is no test."""
        return None

    def difference_interval(self, critical: float) -> Interval:
        """The differences at which the statistic lies within ± `critical`."""
        return Interval(reason=self.reason)

    def lift_interval(self, critical: float) -> Interval:
        """The lifts at which the statistic lies within ± `critical`."""
        return Interval(reason=self.reason)
