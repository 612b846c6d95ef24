"""The size of an experiment, before it runs.

A `Baseline` says how a metric varies, a `Goal` what is to be shown, and a `Setup` how the test will be run.
Given any two of size, effect and power, `sample_size`, `detectable_effect` and `power` find the third.
"""

from liftline.stats.planning.arrivals import (
    DAYS_TO_SEE_A_FALL,
    LONGEST_DAYS,
    days_to_enrol,
    project_activity,
    project_arrivals,
)
from liftline.stats.planning.simulation import RESAMPLES, Splits, simulate, simulate_ratio
from liftline.stats.planning.sizes import (
    Size,
    can_test,
    detectable_effect,
    power,
    sample_size,
    size_error,
    textbook_size,
)
from liftline.stats.planning.terms import Baseline, DesignName, Goal, Setup, is_proportional

__all__ = [
    "DAYS_TO_SEE_A_FALL",
    "LONGEST_DAYS",
    "RESAMPLES",
    "Baseline",
    "DesignName",
    "Goal",
    "Setup",
    "Size",
    "Splits",
    "can_test",
    "days_to_enrol",
    "detectable_effect",
    "is_proportional",
    "power",
    "project_activity",
    "project_arrivals",
    "sample_size",
    "simulate",
    "simulate_ratio",
    "size_error",
    "textbook_size",
]
