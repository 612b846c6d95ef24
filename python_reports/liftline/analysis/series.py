"""A metric's effects day by day, on the mature and the provisional basis."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

import numpy as np

from liftline import stats
from liftline.analysis.cells import Cell
from liftline.analysis.definitions import Metric
from liftline.analysis.effects import Effects, moment_effects, no_effects, rank_effects, uses_ranks
from liftline.analysis.evidence import Evidence
from liftline.stats import Effect, Look, Moments
from liftline.warehouse.aggregates import NO_DAY


@dataclass(frozen=True)
class Point:
    day: date
    observed: Effect
    look: Look
    few_events: Effect | None
    is_stop: bool = False  # it has every unit, with its window cut at `stopped`


Series = dict[str, list[Point]]
"""Each treatment's points, in order of day."""


def mature_series(evidence: Evidence, metric: Metric) -> Series:
    """The running merge of entry-day cohorts. It opens with a point for the days before any was mature.

    A stop that cuts windows short, or comes before a fixed test's end, adds a second point for its day.
    """
    experiment, window = evidence.experiment, evidence.window(metric)
    skewness = stats.skewness(list(evidence.value_counts(metric).values()))
    last_day = window.series_through or NO_DAY
    closing: dict[date, list[Cell]] = defaultdict(list)
    cut: list[Cell] = []
    for cohort in _cohorts(evidence, metric):
        closes_on = evidence.closes_on(metric, cohort.entry_day)
        (closing[closes_on] if closes_on <= last_day else cut).append(cohort)
    steps: list[tuple[date, list[Cell], bool]] = [(date.min, [], False)]
    steps += [(day, closing.get(day, []), False) for day in _days(min(closing, default=last_day), last_day)]
    if evidence.needs_look_at_stop(metric):
        steps.append((last_day, cut, True))

    so_far: dict[str, dict[int, Moments]] = {variant: {} for variant in experiment.variants}
    nonzero = dict.fromkeys(experiment.variants, 0.0)
    effects: dict[str, Effects] = {}
    series: Series = {variant: [] for variant in experiment.treatments}
    units, entry_days = 0.0, 0
    for day, cohorts, is_stop in steps:
        for cohort in cohorts:
            periods, period = so_far[cohort.variant], evidence.strata[cohort.entry_day]
            periods[period] = periods[period] + cohort.moments if period in periods else cohort.moments
            units += cohort.moments.count
            nonzero[cohort.variant] += cohort.nonzero
            entry_days = max(entry_days, evidence.days_run(cohort.entry_day))
        has_all_counted = day == last_day and (is_stop or not cut)
        for variant, points in series.items():
            if uses_ranks(metric):
                if day not in (date.min, last_day):
                    continue
                effects[variant] = rank_effects(evidence, metric, variant) if has_all_counted else no_effects(metric)
            elif cohorts or not points:
                counts = nonzero[experiment.control], nonzero[variant]
                effects[variant] = moment_effects(metric, so_far[experiment.control], so_far[variant], skewness, counts)
            days = evidence.days_run(day) if is_stop else entry_days
            look = Look(effects[variant].adjusted, units, days, has_all_counted and evidence.is_complete(metric))
            points.append(Point(day, effects[variant].observed, look, effects[variant].few_events, is_stop))
    return series


def provisional_series(evidence: Evidence, metric: Metric) -> Series:
    """All who have entered, with what they have done so far."""
    experiment = evidence.experiment
    series: Series = {variant: [] for variant in experiment.treatments}
    if metric.type == "quantile" or not experiment.is_timed:
        return series
    rows = sorted((row for row in evidence.rows("provisional") if row.metric == metric.name), key=lambda row: row.day)
    size = len(metric.slots)
    for day, todays in groupby(rows, key=lambda row: row.day):
        periods: dict[str, dict[int, Moments]] = {variant: {} for variant in experiment.variants}
        nonzero = dict.fromkeys(experiment.variants, 0.0)
        for row in todays:
            if (row.stratum > 0) == evidence.is_stratified:
                means = np.array([row.mean, row.denominator_mean][:size], dtype=float)
                covariance = np.array([[row.variance, row.covariance], [row.covariance, row.denominator_variance]])
                periods[row.variant][row.stratum] = Moments(row.units, means, covariance[:size, :size] * row.units)
                count = row.denominator_units if size > 1 else row.nonzero_units
                nonzero[row.variant] += math.nan if count is None else min(max(count, 0), row.units)
        units = sum(moments.count for own in periods.values() for moments in own.values())
        for variant, points in series.items():
            counts = nonzero[experiment.control], nonzero[variant]
            effects = moment_effects(metric, periods[experiment.control], periods[variant], nonzero=counts)
            look = Look(effects.adjusted, units, evidence.days_run(day))
            points.append(Point(day, effects.observed, look, effects.few_events))
    return series


def columns_for(evidence: Evidence, metric: Metric) -> tuple[str, ...]:
    is_adjusted = evidence.experiment.cuped and not metric.needs_fixed_design
    return metric.columns + (metric.covariates if is_adjusted else ())


def _cohorts(evidence: Evidence, metric: Metric) -> list[Cell]:
    """The cells of each variant and entry day. Only `stratify` adjusts for a column: a segment may be an effect."""
    experiment = evidence.experiment
    columns, through = columns_for(evidence, metric), evidence.window(metric).mature_through
    is_stratified = experiment.stratify and not metric.needs_fixed_design
    if not is_stratified:
        return evidence.cells.of(columns, through, counted=metric.columns[-1])

    cells = evidence.cells.of(columns, through, segment=len(experiment.segments) + 1, counted=metric.columns[-1])
    sizes: dict[str | None, float] = defaultdict(float)
    for cell in cells:
        sizes[cell.segment_value] += cell.moments.count
    values = sorted(sizes, key=lambda value: (-sizes[value], value))

    cohorts = []
    for (variant, entry_day), own in groupby(cells, key=lambda cell: (cell.variant, cell.entry_day)):
        by_value = {cell.segment_value: cell for cell in own}
        parts = [by_value[value].moments if value in by_value else Moments.empty(len(columns)) for value in values]
        nonzero = sum(cell.nonzero for cell in by_value.values())
        cohorts.append(Cell(variant, entry_day, None, stats.with_indicators(parts), nonzero))
    return cohorts


def _days(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(offset) for offset in range((last - first).days + 1))
