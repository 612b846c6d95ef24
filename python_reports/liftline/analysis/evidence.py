"""All that the warehouse says about one experiment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from liftline.analysis import plan_history
from liftline.analysis.caps import with_caps
from liftline.analysis.cells import Cells
from liftline.analysis.definitions import Experiment, Metric
from liftline.analysis.launch import launch_day
from liftline.stats import Buckets, ValueCounts
from liftline.warehouse.aggregates import NO_DAY, Aggregates


class Evidence:
    def __init__(self, experiment: Experiment, aggregates: Aggregates) -> None:
        self.plans = plan_history.revisions(experiment, aggregates.records_of("plan_history", experiment.name))
        self.experiment = with_caps(plan_history.with_design_in_force(experiment, self.plans), aggregates)
        self.aggregates = aggregates
        self._value_counts: dict[str, dict[str, ValueCounts]] = {}

    def rows(self, table: str) -> list[Any]:
        """This experiment's rows of a small table, as named tuples with None for null."""
        return self.aggregates.records_of(table, self.experiment.name)

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.aggregates.rows_of("moments", self.experiment.name))

    @property
    def as_of(self) -> date:
        """An archived experiment keeps the date of its last build."""
        day: date = self.rows("reads")[0].as_of
        return day

    @cached_property
    def cohorts(self) -> list[Any]:
        """The units in the headline comparison, by variant and entry day."""
        rows = self.rows("cohorts")
        included = (row for row in rows if row.status == "included" and row.segment == 0 and row.is_selected)
        return sorted(included, key=lambda row: (row.entry_day, row.variant))

    @cached_property
    def units(self) -> dict[str, int]:
        units = dict.fromkeys(self.experiment.variants, 0)
        for cohort in self.cohorts:
            units[cohort.variant] += cohort.units
        return units

    @cached_property
    def arrivals(self) -> Counter[date]:
        arrivals: Counter[date] = Counter()
        for cohort in self.cohorts:
            arrivals[cohort.entry_day] += cohort.units
        return arrivals

    @cached_property
    def launch_day(self) -> date:
        return launch_day(self.arrivals) if self.arrivals else self.as_of

    def days_run(self, through: date) -> int:
        """From the launch, which is day 1. Stray entrants before it are on day 0."""
        return max(0, (through - self.launch_day).days + 1)

    @cached_property
    def strata(self) -> dict[date, int]:
        """The period of each entry day; 0 throughout if the split never changed."""
        return defaultdict(int, {cohort.entry_day: cohort.stratum for cohort in self.cohorts})

    @property
    def is_stratified(self) -> bool:
        return len(set(self.strata.values())) > 1

    @property
    def opens_on(self) -> date | None:
        """The start, if it is still to come."""
        start = self.experiment.start
        return start if start and start >= self.as_of else None

    @property
    def is_stopped(self) -> bool:
        return self.experiment.stopped is not None and self.experiment.stopped < self.as_of

    @cached_property
    def stop(self) -> plan_history.Stop:
        return plan_history.kind_of_stop(self.experiment, self.plans)

    @cached_property
    def has_counted_stop(self) -> bool:
        """Whether it is stopped, and the facts have loaded through that day. An archive has no more to wait for."""
        return self.is_stopped and (self.experiment.archived or all(map(self.has_everyone, self.experiment.metrics)))

    @property
    def has_reached_end(self) -> bool:
        """Whether entry ran to its planned end."""
        end, stopped = self.experiment.end, self.experiment.stopped
        return not self.experiment.is_timed or (end is not None and end < self.as_of and end <= (stopped or end))

    def window(self, metric: Metric) -> Any:
        """The metric's row of `int_liftline__metrics`: when its windows close, and who is mature."""
        return self._windows[metric.name]

    def closes_on(self, metric: Metric, entry_day: date) -> date:
        """The last day of the whole window, whatever a stop cuts off."""
        window = self.window(metric)
        day: date = max(entry_day + timedelta(window.closes_after_days), window.closes_not_before)
        return day

    def days_followed(self, metric: Metric, through: date) -> int:
        """The most days after entry, that day included, that the metric has counted for those who came at launch."""
        return max(1, self.days_run(min(through, self.closes_on(metric, self.launch_day))))

    def stays_open(self, metric: Metric) -> bool:
        """Whether its window runs on past the day of entry."""
        return self.closes_on(metric, NO_DAY) > NO_DAY

    def has_everyone(self, metric: Metric) -> bool:
        """Whether every unit that has entered is mature."""
        window = self.window(metric)
        return bool(window.mature_through == window.last_entry_day)

    def is_cut(self, metric: Metric) -> bool:
        """Whether units count whose windows a stop cut short."""
        stopped, through = self.experiment.stopped, self.window(metric).mature_through
        return stopped is not None and through is not None and self.closes_on(metric, through) > stopped

    def is_all_cut(self, metric: Metric) -> bool:
        """Whether a stop came before any window had closed, but for those of stray entrants."""
        return self.is_cut(metric) and self.closes_on(metric, self.launch_day) > (self.experiment.stopped or date.max)

    def needs_look_at_stop(self, metric: Metric) -> bool:
        """Whether a stop cut its windows short, or came before a fixed test's end."""
        ends_early = self.experiment.design == "fixed" and not self.has_reached_end
        return self.is_cut(metric) or (ends_early and self.is_stopped and self.has_everyone(metric))

    def is_complete(self, metric: Metric) -> bool:
        """Whether entry has ended as planned, and the metric's last window has closed as planned."""
        is_cut_by_choice = self.is_cut(metric) and self.stop == "unplanned"
        return self.has_reached_end and self.has_everyone(metric) and not is_cut_by_choice

    def value_counts(self, metric: Metric) -> dict[str, ValueCounts]:
        """Each variant's mature values. They are empty for a conversion or a ratio."""
        if metric.name not in self._value_counts:
            variants, ordinals, numbers = self._value_table
            own = ordinals == self.window(metric).ordinal
            self._value_counts[metric.name] = {
                variant: ValueCounts.binned(*numbers[own & (variants == variant)].T)
                for variant in self.experiment.variants
            }
        return self._value_counts[metric.name]

    def buckets(self, variant: str, columns: Sequence[str], through: date) -> Buckets:
        """A variant's mature units, in groups by a hash of their ids."""
        table = self._bucket_table
        own = (table["variant"] == variant) & (table["entered_through"] <= through)
        bucket, units = table["bucket"][own].astype(int), table["units"][own].astype(float)
        counts = np.bincount(bucket, units).astype(float)
        sums = [np.bincount(bucket, units * table[f"mean_{column}"][own].astype(float)) for column in columns]
        return Buckets(counts, (np.array(sums) / np.maximum(counts, 1)).T)

    @cached_property
    def _windows(self) -> dict[str, Any]:
        return {row.metric: row for row in self.rows("metrics")}

    @cached_property
    def _bucket_table(self) -> dict[str, Any]:
        rows = self.aggregates.rows_of("buckets", self.experiment.name)
        return {str(name): column.to_numpy() for name, column in rows.items()}

    @cached_property
    def _value_table(self) -> tuple[Any, Any, Any]:
        rows = self.aggregates.rows_of("value_counts", self.experiment.name)
        numbers = rows[["bin", "units", "mean", "variance", "lowest", "highest"]].to_numpy(dtype=float, copy=True)
        numbers[:, 3] = np.maximum(numbers[:, 3], 0)
        return rows["variant"].to_numpy(dtype=object), rows["ordinal"].to_numpy(dtype=int), numbers
