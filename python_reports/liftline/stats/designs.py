"""The designs. Each gives every daily look a `Rule`, from that look and earlier ones only."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from liftline.stats.boundaries import Boundary, LikelihoodRatio, Mixture, SingleLook, Spent
from liftline.stats.effect import Effect
from liftline.stats.spending import daily_share, obrien_fleming
from liftline.stats.tails import normal_critical, t_to_normal

TOO_THIN = "too few units have a value for a test that is read every day"

TUNING_DAYS = 7
ASSUMED_DAYS = 28
# The r that minimises (1 + 1/r)·ln((1 + r) / alpha²) at alpha = 0.05. The minimum is flat, and one value for
# every alpha keeps the p-value independent of alpha.
TIGHTEST_PRECISION = 8.2
FUTILE_POWER = 0.1


@dataclass(frozen=True, slots=True)
class Look:
    """All the data through one day."""

    effect: Effect
    units: float  # counted as `planned_units` is: over all the experiment's variants
    days: int  # entry days that are mature; on the provisional basis, days since the launch; 0 before it
    final: bool = False  # the planned end has come. A test that someone chose to stop is not final


@dataclass(frozen=True, slots=True)
class Rule:
    """How to read one look. With no `boundary` it has no test, and `reason` says why."""

    boundary: Boundary | None
    decides: bool = False
    final: bool = False
    futility: float | None = None  # a z under which success has become unlikely
    log_ratio_bounds: tuple[float, float] | None = None
    reason: str | None = None


class Design(Protocol):
    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]: ...


def _too_thin(look: Look, final: bool) -> Rule:
    return Rule(None, final=final, reason=look.effect.reason if look.effect.std_error is None else TOO_THIN)


@dataclass(frozen=True, slots=True)
class Fixed:
    """The ordinary test. Every look has a p-value, but only the final one decides."""

    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]:
        return (Rule(SingleLook(sides), look.final, look.final) for look in looks)


@dataclass(frozen=True, slots=True)
class Watch:
    """Each day is a test with its own share of alpha. It holds for any test, and for values that move within a unit."""

    min_days: int = 0

    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]:
        for look in looks:
            boundary = SingleLook(sides, daily_share(look.days))
            yield _too_thin(look, False) if look.effect.thin else Rule(boundary, decides=look.days >= self.min_days)


@dataclass(frozen=True, slots=True)
class Sequential:
    """An asymptotic confidence sequence (Waudby-Smith et al., 2024), valid however often it is read.

    It is tightest at `planned_units`, or else at four weeks of the first week's traffic.
    """

    planned_units: float | None = None
    min_days: int = 7

    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]:
        planned_information, tuned = 0.0, False
        for look in looks:
            if look.effect.thin or not look.effect.information:
                yield _too_thin(look, look.final)
                continue
            information = look.effect.information
            if not tuned:
                growth = self.planned_units / look.units if self.planned_units else ASSUMED_DAYS / max(1, look.days)
                planned_information = information * (growth if self.planned_units else max(1.0, growth))
                tuned = look.days >= TUNING_DAYS
            boundary = Mixture(sides, TIGHTEST_PRECISION * information / planned_information)
            yield Rule(boundary, look.days >= self.min_days or look.final, look.final)


@dataclass(frozen=True, slots=True)
class GroupSequential:
    """Alpha spending of O'Brien-Fleming type.

    The fraction spent follows units / `planned_units`, but never runs ahead of days / `min_days`. The look
    at which it reaches 1, or a final look short of that, spends all that is left and ends the test.
    """

    planned_units: float
    min_days: int = 7
    power: float = 0.8

    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]:
        fractions: list[float] = []
        information: list[float] = []
        rows = []
        for look in looks:
            progress = min(look.units / self.planned_units, look.days / max(1, self.min_days), 1.0)
            fraction = 1.0 if look.final else progress
            # A day that brings nothing new repeats the last look, and spends nothing.
            if look.effect.information and fraction > (fractions[-1] if fractions else 0):
                fractions.append(fraction)
                information.append(look.effect.information)
            rows.append((len(fractions) - 1, fraction))
        criticals = obrien_fleming(tuple(fractions), tuple(information)) if fractions else None
        for look, (row, fraction) in zip(looks, rows, strict=True):
            final = fraction == 1
            if look.effect.thin or criticals is None or row < 0:
                yield _too_thin(look, final)
                continue
            futility = None if final else self._futility(fraction, alpha / sides)
            yield Rule(Spent(sides, criticals[row]), look.days >= self.min_days or final, final, futility)

    def _futility(self, fraction: float, level: float) -> float:
        """The z from which the planned effect has a 10% chance to succeed (Lan, Simon and Halperin, 1982)."""
        critical, left = normal_critical(level), 1 - fraction
        drift = critical - normal_critical(self.power)
        return (critical - drift * left - normal_critical(FUTILE_POWER) * math.sqrt(left)) / math.sqrt(fraction)


@dataclass(frozen=True, slots=True)
class Sprt:
    """Wald's test of no effect against one of size `mde`, which is a lift unless `absolute`.

    The log-likelihood ratio is significant above ln(power / alpha). Under ln((1 - power) / (1 - alpha)) the
    test ends: the upper boundary is valid only because the lower one binds.
    """

    mde: float
    absolute: bool = False
    min_days: int = 7
    power: float = 0.8

    def rules(self, looks: Sequence[Look], sides: int, alpha: float) -> Iterator[Rule]:
        bounds = math.log((1 - self.power) / (1 - alpha)), math.log(self.power / alpha)
        for look in looks:
            effect, error = look.effect, look.effect.null_error
            if effect.thin or not error:
                yield _too_thin(look, look.final)
            elif effect.lift is None and not self.absolute:
                yield Rule(None, final=look.final, reason=effect.reason)
            else:
                size = abs(self.mde * (1.0 if self.absolute else effect.control_mean or 0.0))
                # The statistic is read on the normal scale, so the effect that it is set against must be too.
                boundary = LikelihoodRatio(sides, t_to_normal(size / error, effect.df), self.power)
                yield Rule(boundary, look.days >= self.min_days or look.final, look.final, None, bounds)
