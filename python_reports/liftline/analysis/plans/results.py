"""What the analysis of a plan gives. Each flat class is one list of `results.json`."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from liftline.analysis.definitions import Experiment, Metric, Role
from liftline.analysis.results import Check
from liftline.stats import Histogram
from liftline.stats.planning import Goal


@dataclass(frozen=True, kw_only=True)
class MetricSize:
    """What one metric asks for. Where the split is unequal, a size per variant is the average."""

    plan: str
    metric: str
    role: Role
    units: int  # mature in the rehearsal
    mean: float | None = None
    std: float | None = None  # of one unit; for a ratio, linearised
    variance_removed: float | None = None  # by CUPED
    mde: float | None = None
    margin: float | None = None
    absolute: bool = False
    effect_size: float | None = None  # Cohen's h for a conversion, and otherwise d
    alpha: float | None = None  # after the correction
    units_per_variant: int | None = None  # with no CUPED
    units_per_variant_cuped: int | None = None
    textbook_units_per_variant: int | None = None  # one look, no CUPED, and one spread for all units
    variant_std: float | None = None  # with the effect, for a mean or a ratio

    # With CUPED if the plan has it.
    total_units: int | None = None
    total_units_even_split: int | None = None
    activity: float | None = None  # allowed for in those units, as a multiple of the rehearsal's
    days_to_enrol: int | None = None
    days: int | None = None  # to the verdict: the last entrant's window included
    power: float | None = None  # at the size of the whole plan
    sets_size: bool = False  # whether this metric demands the most
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Week:
    """What an experiment that enrolled for this many weeks could find."""

    plan: str
    metric: str
    week: int
    units: int
    is_projected: bool  # past the end of the rehearsal
    mde: float | None  # or the narrowest margin, for a metric that has one
    absolute: bool


@dataclass(frozen=True, kw_only=True)
class Resampled:
    """A/A splits of the rehearsal's own values, read once and with no CUPED."""

    plan: str
    metric: str
    units: int  # over all variants
    lift_low: float | None
    lift_high: float | None
    difference_low: float
    difference_high: float
    false_positive_rate: float
    power: float
    formula_power: float


@dataclass(frozen=True, kw_only=True)
class Arrival:
    plan: str
    day: int  # from 1
    new_units: float
    units: float
    is_projected: bool


RECORD_TYPES = {"plans": MetricSize, "plan_weeks": Week, "plan_simulations": Resampled, "plan_arrivals": Arrival}


@dataclass(frozen=True, kw_only=True)
class MetricPlan:
    metric: Metric
    goal: Goal | None
    size: MetricSize
    weeks: list[Week]
    resampled: list[Resampled]
    curve: list[tuple[float, float, float]]  # units; power as planned; power read once and with no CUPED
    histogram: Histogram | None


@dataclass(frozen=True, kw_only=True)
class Launch:
    """The experiment that satisfies every primary and every margin."""

    name: str
    units: dict[str, int]  # by variant
    demanding: MetricPlan
    start: date
    days_to_enrol: int | None  # None where there is no time, or the units never come
    days: int | None

    @property
    def total(self) -> int:
        return sum(self.units.values())


@dataclass(frozen=True, kw_only=True)
class PlanResult:
    name: str
    label: str
    headline: str
    experiment: Experiment  # the rehearsal, with the variants that are planned
    options: dict[str, Any]  # as declared, with the defaults filled in
    as_of: date
    first_day: date | None  # of the rehearsal
    units: int  # that entered it
    arrivals: list[Arrival]
    metrics: list[MetricPlan]
    launch: Launch | None  # None if no metric could be sized
    checks: list[Check]

    @property
    def rehearsed_days(self) -> int:
        return sum(not arrival.is_projected for arrival in self.arrivals)

    def records(self) -> dict[str, list[object]]:
        return {
            "plans": [own.size for own in self.metrics],
            "plan_weeks": [week for own in self.metrics for week in own.weeks],
            "plan_simulations": [row for own in self.metrics for row in own.resampled],
            "plan_arrivals": list(self.arrivals),
        }
