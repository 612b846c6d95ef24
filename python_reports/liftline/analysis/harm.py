"""Tests of harm: how they share alpha, and how long an early alarm stands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from liftline.analysis.definitions import Metric
from liftline.analysis.effects import uses_ranks
from liftline.analysis.evidence import Evidence
from liftline.stats import Reading


@dataclass(frozen=True)
class Harm:
    """The day on which a metric was shown to be worse, by more than any margin, and the test that showed it."""

    day: date
    reading: Reading


@dataclass(frozen=True)
class HarmLevels:
    """One-sided levels, which add up to alpha over all of one variant's tests."""

    primary: float  # under the design
    guardrail: float  # under the design
    watch: float  # of each daily watch: on open windows, and on a fixed test's mature units before its end


def harm_levels(evidence: Evidence) -> HarmLevels:
    """The primaries get half of alpha. The guardrails and the watches get equal parts of the other half."""
    experiment = evidence.experiment
    guarded = [metric for metric in experiment.metrics if metric.role != "secondary"]
    guardrails = sum(metric.role == "guardrail" for metric in guarded)
    watches = sum(is_watched_while_open(evidence, metric) for metric in guarded)
    if experiment.design == "fixed" and experiment.is_timed:
        watches += len(guarded)
    half = experiment.alpha / 2
    part = half / 2 if guardrails and watches else half
    return HarmLevels(
        primary=half / (1 if experiment.correction == "none" else experiment.family_size),
        guardrail=part / max(1, guardrails),
        watch=part / max(1, watches),
    )


def is_watched_while_open(evidence: Evidence, metric: Metric) -> bool:
    return metric.role != "secondary" and evidence.stays_open(metric) and not uses_ranks(metric)


def early_harm(
    evidence: Evidence, metric: Metric, watch: Iterable[tuple[date, Reading]], mature_on: Callable[[date], Reading]
) -> list[Harm | None]:
    """What stands on each day, with open windows counted. Only whole windows can tell a loss from a delay.

    The first alarm stands until they rule out a loss of its size. That size is often too large, having been the
    first to cross, so after that there is harm on any day whose own significant loss they do not rule out.
    """
    standing: list[Harm | None] = []
    first, clears_from, is_cleared = None, date.min, False
    for day, reading in watch:
        if first is None and reading.significant:
            first = Harm(day, reading)
            # Harm that appears late may be new, and windows that had already closed say nothing of it.
            is_late = mature_on(day).look.days > 0
            clears_from = evidence.closes_on(metric, day) if is_late else day
        if first and not is_cleared:
            is_cleared = day >= clears_from and rules_out(metric, mature_on(day), first.reading)
        if not is_cleared:
            standing.append(first)
        elif reading.significant and not rules_out(metric, mature_on(day), reading):
            standing.append(Harm(day, reading))
        else:
            standing.append(None)
    return standing


def rules_out(metric: Metric, mature: Reading, harm: Reading) -> bool:
    """Whether the whole of the `mature` interval is better than the estimate of `harm`."""
    if mature.critical is None:
        return False
    size, interval = harm.effect.lift, mature.two_sided_lift_interval
    if size is None or mature.effect.lift is None:
        size, interval = harm.effect.difference, mature.effect.difference_interval(mature.critical)
    worst = interval.low if metric.sign > 0 else interval.high
    return worst is not None and size is not None and metric.sign * (worst - size) > 0
