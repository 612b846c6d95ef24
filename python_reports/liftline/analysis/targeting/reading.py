"""Reads a further comparison of an experiment as carefully as its design asks."""

from dataclasses import dataclass, replace

import pandas as pd

from liftline import stats
from liftline.analysis.definitions import Metric
from liftline.analysis.evidence import Evidence
from liftline.stats import Effect, Look, Reading
from liftline.stats.designs import ASSUMED_DAYS, TUNING_DAYS

NO_TABLE = "its declaration is gone, so its table is no longer read"


@dataclass(frozen=True)
class Reader:
    """Two-sided tests. But for a fixed design's planned look, they hold whenever the test is read or stopped."""

    design: stats.Design
    units: int
    days: int
    is_final: bool
    alpha: float

    @classmethod
    def of(cls, evidence: Evidence, metric: Metric) -> "Reader":
        experiment, through = evidence.experiment, evidence.window(metric).mature_through
        mature = sorted((day, units) for day, units in evidence.arrivals.items() if through and day <= through)
        ages = [(evidence.days_run(day), units) for day, units in mature]
        days = max(1, ages[-1][0]) if ages else 1
        first_week = sum(units for age, units in ages if age <= TUNING_DAYS)
        planned = experiment.planned_units or first_week * ASSUMED_DAYS / min(days, TUNING_DAYS)
        design: stats.Design = stats.Sequential(max(1, planned), experiment.min_days)
        if experiment.stopped and evidence.needs_look_at_stop(metric) and evidence.stop == "unplanned":
            design, days = stats.Watch(experiment.min_days), evidence.days_run(experiment.stopped)
        elif experiment.design == "fixed":
            design = stats.Fixed()
        # Holm's and BH's levels depend on the other results, so these take Bonferroni's.
        tests = experiment.family_size if experiment.is_corrected(metric) and experiment.correction != "none" else 1
        units = max(1, sum(units for _, units in mature))
        return cls(design, units, days, evidence.is_complete(metric), experiment.alpha / tests)

    def read(self, effect: Effect, together_with: int = 0) -> Reading:
        """With others, the interval is one of a set that all hold at once."""
        look = Look(effect, self.units, self.days, self.is_final)
        return stats.read(self.design, [look], alpha=self.alpha / (1 + together_with))[0]


def by_default_test(metric: Metric) -> Metric:
    """Groups are compared by their means, whichever test the headline asks for."""
    return replace(metric, test="z")


def rows_if_built(evidence: Evidence, table: str) -> pd.DataFrame | None:
    """None for an archived experiment that was the last to declare what the table holds."""
    try:
        return evidence.aggregates.rows_of(table, evidence.experiment.name)
    except KeyError:
        return None
