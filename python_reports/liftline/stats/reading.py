"""Reads a series of daily looks under a design: p-values, intervals, and when a decision may be made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from liftline.stats.boundaries import LikelihoodRatio
from liftline.stats.designs import Design, Fixed, Look, Rule
from liftline.stats.effect import Effect, Hypothesis, Interval
from liftline.stats.tails import as_p_value, normal_critical, normal_to_t, t_to_normal

ANY_DIFFERENCE = Hypothesis()


@dataclass(frozen=True)
class Reading:
    """One look, read at the level `alpha`. An interval excludes the margin exactly when `significant`."""

    look: Look
    rule: Rule
    hypothesis: Hypothesis
    alpha: float
    statistic: float | None = None  # z or t; its sign is the direction of the effect from the margin
    p_value: float | None = None
    finished: bool = False  # the design's horizon is reached
    futile: bool = False  # advice under `GroupSequential`; under `Sprt`, the lower boundary
    log_likelihood_ratio: float | None = None  # under `Sprt`, between `rule.log_ratio_bounds`

    @property
    def effect(self) -> Effect:
        return self.look.effect

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < self.alpha

    @property
    def decides(self) -> bool:
        """Whether the design allows a decision on this look."""
        return self.rule.decides and self.p_value is not None

    @property
    def reason(self) -> str | None:
        """Why the p-value or the lift is None."""
        reason = self.rule.reason or self.effect.reason
        return reason or (None if self.p_value else "the margin is outside the metric's range")

    @cached_property
    def critical(self) -> float | None:
        """The size of statistic beyond which this look is significant."""
        boundary = self.rule.boundary
        return None if boundary is None else normal_to_t(boundary.critical(self.alpha), self.effect.df)

    @cached_property
    def difference_interval(self) -> Interval:
        if self.critical is None:
            return Interval(reason=self.reason)
        return self._sided(self.effect.difference_interval(self.critical))

    @cached_property
    def lift_interval(self) -> Interval:
        if self.critical is None:
            return Interval(reason=self.reason)
        return self._sided(self.two_sided_lift_interval)

    @cached_property
    def two_sided_lift_interval(self) -> Interval:
        """Both bounds at this look's critical value, whichever of them the hypothesis asks for."""
        return Interval(reason=self.reason) if self.critical is None else self.effect.lift_interval(self.critical)

    @property
    def has_bounded_lift(self) -> bool:
        """Whether the lift means much. It does not where the control's value cannot be told from 0."""
        interval = self.two_sided_lift_interval
        return self.effect.lift is not None and (self.critical is None or None not in (interval.low, interval.high))

    def of(self, effect: Effect) -> "Reading":
        """Another effect, read by the same rule."""
        return _read_look(replace(self.look, effect=effect), self.rule, self.hypothesis, self.alpha)

    def detectable_difference(self, power: float = 0.8) -> float | None:
        """(critical + z_power) · SE: the true difference that this look would find with this power."""
        error = self.effect.null_error
        if self.critical is None or not error:
            return None
        return (self.critical - normal_to_t(normal_critical(power), self.effect.df)) * error

    def detectable_lift(self, power: float = 0.8) -> float | None:
        difference, control = self.detectable_difference(power), self.effect.control_mean
        return difference / abs(control) if difference and control and self.effect.lift is not None else None

    def _sided(self, interval: Interval) -> Interval:
        reason = interval.reason or "a one-sided test bounds one side only"
        if self.hypothesis.alternative == "greater":
            return Interval(interval.low, None, reason)
        if self.hypothesis.alternative == "less":
            return Interval(None, interval.high, reason)
        return interval


def read(
    design: Design, looks: Sequence[Look], hypothesis: Hypothesis = ANY_DIFFERENCE, alpha: float = 0.05
) -> list[Reading]:
    """One reading for each look, in order of day. Under Bonferroni's correction, give the divided alpha.

    Each reading rests on all the data through its day, so a boundary crossed earlier but not today is not
    significant today. Once a design has finished it has no alpha left: later looks repeat that reading,
    whose `look` is the one that finished it.

    Every design but `Fixed` reads far into the tails, so it takes a thin look's exact test, where there is one.
    """
    if not isinstance(design, Fixed):
        looks = [replace(look, effect=look.effect.exact) if look.effect.exact else look for look in looks]
    sides = 2 if hypothesis.alternative == "two_sided" else 1
    readings: list[Reading] = []
    for look, rule in zip(looks, design.rules(looks, sides, alpha), strict=True):
        readings.append(_read_look(look, rule, hypothesis, alpha))
        if readings[-1].finished:
            return readings + readings[-1:] * (len(looks) - len(readings))
    return readings


def read_once(effect: Effect, hypothesis: Hypothesis = ANY_DIFFERENCE, alpha: float = 0.05) -> Reading:
    """The ordinary fixed-horizon test of one effect."""
    look = Look(effect, effect.control_units + effect.variant_units, days=1, final=True)
    return read(Fixed(), [look], hypothesis, alpha)[0]


def first_decision(readings: Sequence[Reading]) -> int | None:
    """The index of the first reading that was significant when a decision was allowed."""
    return next((day for day, reading in enumerate(readings) if reading.decides and reading.significant), None)


def _read_look(look: Look, rule: Rule, hypothesis: Hypothesis, alpha: float) -> Reading:
    statistic = look.effect.statistic(hypothesis.margin, hypothesis.absolute)
    if rule.boundary is None or statistic is None:
        return Reading(look, rule, hypothesis, alpha, finished=rule.final)
    z = t_to_normal(statistic, look.effect.df)
    z = abs(z) if hypothesis.alternative == "two_sided" else z if hypothesis.alternative == "greater" else -z
    p_value = as_p_value(rule.boundary.p_value(z))
    if isinstance(rule.boundary, LikelihoodRatio) and rule.log_ratio_bounds:
        log_ratio = rule.boundary.log_ratio(z)
        futile = rule.decides and log_ratio <= rule.log_ratio_bounds[0]
        return Reading(look, rule, hypothesis, alpha, statistic, p_value, rule.final or futile, futile, log_ratio)
    futile = rule.futility is not None and z < rule.futility
    return Reading(look, rule, hypothesis, alpha, statistic, p_value, rule.final, futile)
