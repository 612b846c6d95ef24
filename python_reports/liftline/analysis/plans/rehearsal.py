"""A plan's history, in the terms that the statistics of planning take."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from liftline.analysis.cells import pool
from liftline.analysis.definitions import Experiment, Metric
from liftline.analysis.evidence import Evidence
from liftline.errors import InputError
from liftline.stats import Buckets, Kind, Moments, ValueCounts
from liftline.stats.planning import Baseline, Goal, Setup, is_proportional, project_activity, project_arrivals
from liftline.warehouse.aggregates import Aggregates

EVERYONE = "all"
"""The one variant that the dbt package puts a plan's population in."""


class Rehearsal:
    def __init__(self, definition: dict[str, Any], aggregates: Aggregates) -> None:
        self.options: dict[str, Any] = definition["plan"]
        self.evidence = Evidence(Experiment.from_json(definition), aggregates)
        control, weights = self.options["control"], self.options["variants"]
        variants = {control: weights[control]} | weights
        self.experiment = replace(self.evidence.experiment, variants=variants, control=control)

    @property
    def units(self) -> int:
        return self.evidence.units[EVERYONE]

    @cached_property
    def first_day(self) -> date | None:
        """Whole weeks before the first entrant are taken to be before the data begins."""
        if not self.experiment.is_timed or not self.units:
            return None
        first_entry = min(self.evidence.arrivals)
        return first_entry - timedelta((first_entry - (self.experiment.start or first_entry)).days % 7)

    @cached_property
    def observed_arrivals(self) -> list[int]:
        if self.first_day is None:
            return []
        read = next(row for row in self.evidence.rows("reads") if row.kind == "assignments")
        days = (min(read.read_through, read.last_loaded_day) - self.first_day).days + 1
        return [self.evidence.arrivals[self.first_day + timedelta(day)] for day in range(days)]

    @cached_property
    def arrivals(self) -> list[float] | None:
        """New units on each day of a launch; None where the population has no time."""
        return project_arrivals(self.observed_arrivals).tolist() if self.observed_arrivals else None

    def mature_days(self, metric: Metric) -> int:
        """How many of the rehearsal's days of entry have closed their windows."""
        through = self.evidence.window(metric).mature_through
        if through is None or self.first_day is None:
            return 0
        days: int = (through - self.first_day).days + 1
        return max(0, min(days, len(self.observed_arrivals)))

    def activity(self, metric: Metric) -> list[float] | None:
        """How active each day's entrants are, by the metric's own total or by a ratio's denominator."""
        # With `window_days: all`, later entrants have less because their windows are shorter.
        if self.first_day is None or not self.arrivals or any(slot.until for slot in metric.slots):
            return None
        totals: dict[int, float] = defaultdict(float)
        for cell in self.evidence.cells.of(metric.columns[-1:], self.evidence.window(metric).mature_through):
            totals[(cell.entry_day - self.first_day).days] += cell.moments.count * float(cell.moments.means[0])
        by_day = [totals[day] for day in range(self.mature_days(metric))]
        activity: list[float] = project_activity(self.observed_arrivals, by_day).tolist()
        return activity

    def moments(self, metric: Metric) -> Moments:
        """Of the mature units, with any covariates that the metric's test can use."""
        columns = metric.columns + (() if metric.needs_fixed_design else metric.covariates)
        return pool(self.evidence.cells.of(columns, self.evidence.window(metric).mature_through), len(columns))

    def values(self, metric: Metric) -> ValueCounts:
        """Empty for a ratio."""
        if metric.type != "conversion":
            return self.evidence.value_counts(metric)[EVERYONE]
        moments = self.moments(metric)
        converted = round(moments.count * float(moments.means[0]))
        return ValueCounts.exact([0, 1], [moments.count - converted, converted])

    def buckets(self, metric: Metric) -> Buckets:
        return self.evidence.buckets(EVERYONE, metric.columns, self.evidence.window(metric).mature_through)

    def baseline(self, metric: Metric) -> Baseline:
        """Raises InputError, with the reason, where there is none."""
        moments = self.moments(metric)
        if not moments.count:
            raise InputError("no unit's window has closed" if self.units else "no unit entered")
        if metric.type == "quantile":
            raise InputError("quantiles are not sized")
        kind: Kind = "conversion" if metric.type == "conversion" else metric.kind
        baseline = Baseline.of_moments(moments, kind)
        if metric.type == "ratio":
            groups = self.buckets(metric)
            return replace(baseline, proportional=is_proportional(groups.means[:, 0], groups.counts))
        values = self.values(metric)
        return replace(baseline, proportional=is_proportional(values.means, values.counts))

    def goal(self, metric: Metric) -> Goal:
        """A change for the better, unless the test looks the other way. Raises InputError where there is none."""
        if metric.test in ("fisher", "mann_whitney"):
            raise InputError(f"`test: {metric.test}` is not sized")
        if metric.needs_fixed_design and self.experiment.design != "fixed":
            raise InputError(f"`test: {metric.test}` decides only in a fixed design")
        if metric.margin:
            return Goal(-metric.sign * metric.margin, metric.absolute, is_margin=True)
        mde = metric.mde or (None if metric.absolute else self.options["mde"])
        if metric.role == "guardrail" or not mde:
            raise InputError(
                f"it has no `{'margin' if metric.role == 'guardrail' else 'mde'}`, so it asks for no units"
            )
        sign = {"greater": 1, "less": -1}.get(metric.alternative, metric.sign)
        return Goal(sign * mde, metric.absolute, one_sided=metric.alternative != "two_sided")

    def setup(self, metric: Metric) -> Setup:
        """Holm's and BH's corrections are sized as Bonferroni's, which they never fall short of."""
        experiment = self.experiment
        is_corrected = experiment.is_corrected(metric) and experiment.correction != "none"
        return Setup(
            alpha=experiment.alpha,
            power=experiment.power,
            weights=tuple(experiment.variants.values()),
            tests=experiment.family_size if is_corrected else 1,
            design="sequential" if experiment.design == "sprt" and not metric.mde else experiment.design,
            min_days=experiment.min_days,
            arrivals=self.arrivals,
            activity=self.activity(metric),
        )

    def days_to_verdict(self, metrics: list[Metric], days_to_enrol: int | None) -> int | None:
        """Through the day on which the last entrant's last window closes."""
        return days_to_enrol and days_to_enrol + max(self.evidence.window(m).closes_after_days for m in metrics)


def is_binding(metric: Metric) -> bool:
    """Whether the verdict waits for this metric."""
    return metric.role == "primary" or (metric.role == "guardrail" and metric.margin is not None)
