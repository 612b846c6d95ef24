"""What the analysis of an experiment gives. Each flat class is one list of `results.json`."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Literal

from liftline.analysis.definitions import Experiment, Role
from liftline.stats import Histogram, QQPoints

if TYPE_CHECKING:
    from liftline.analysis.targeting import DriversResult, TargetingResult

Status = Literal["pass", "warn", "fail"]
Basis = Literal["mature", "provisional"]
Verdict = Literal["ship", "do_not_ship", "pause", "no_detectable_effect", "review", "keep_running", "invalid"]


@dataclass(frozen=True, kw_only=True)
class Check:
    subject: str
    check: str
    about: str | None = None  # the metric, fact, segment or feature
    variant: str | None = None  # where it concerns one treatment alone
    status: Status
    p_value: float | None = None
    running_p_value: float | None = None  # valid under daily reading; it decides while units still enter
    count: int | None = None
    message: str  # what was found, what it means and what to do
    accepted: str | None = None  # the reason given under `accept`


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A variant against the control, on mature units."""

    experiment: str
    metric: str
    variant: str
    segment: str | None = None
    segment_value: str | None = None
    role: Role

    # As observed, with the plain fixed-horizon test.
    control_units: int
    variant_units: int
    control_mean: float | None
    variant_mean: float | None
    raw_difference: float | None
    raw_lift: float | None
    raw_std_error: float | None
    raw_statistic: float | None
    raw_p_value: float | None

    # With CUPED and the design applied.
    difference: float | None
    std_error: float | None
    ci_low: float | None
    ci_high: float | None
    lift: float | None
    lift_low: float | None
    lift_high: float | None
    is_lift_bounded: bool  # if not, the control is too near 0 for the lift to mean much
    confidence: float  # of the intervals
    p_value: float | None
    p_adjusted: float | None
    significant: bool
    direction: Literal["better", "worse"] | None  # None unless significant
    decides: bool  # whether the design allows a decision on this reading
    mde: float | None  # the lift that this many units would detect, at the experiment's power
    mde_absolute: float | None
    variance_removed: float
    method: str
    reason: str | None

    chance_to_beat_control: float | None = None
    expected_loss: float | None = None
    prior: str | None = None
    bootstrap_low: float | None = None  # of the difference, at a fixed horizon
    bootstrap_high: float | None = None
    is_futile: bool = False
    won_on: date | None = None  # for a winner of a sequential test, the day on which the variant first won

    # For a primary, a guardrail, or any metric with a margin.
    margin_p_value: float | None = None  # against "worse by the margin or more"
    within_margin: bool | None = None
    harm: Basis | None = None  # the basis on which it is significantly worse, beyond any margin

    cap: float | None = None  # on a unit's total, or on a ratio's numerator
    denominator_cap: float | None = None
    control_share_with_value: float | None = None  # under `missing: skip`
    variant_share_with_value: float | None = None


@dataclass(frozen=True, kw_only=True)
class DailyPoint:
    """A comparison on the data through one day."""

    experiment: str
    metric: str
    variant: str
    basis: Basis
    date: date
    control_units: int
    variant_units: int
    control_mean: float | None
    variant_mean: float | None
    raw_std_error: float | None
    raw_p_value: float | None
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    lift: float | None
    lift_low: float | None
    lift_high: float | None
    is_lift_bounded: bool
    p_value: float | None
    reason: str | None
    log_likelihood_ratio: float | None  # under `sprt`, with its two boundaries
    log_ratio_low: float | None
    log_ratio_high: float | None


@dataclass(frozen=True, kw_only=True)
class Decision:
    experiment: str
    variant: str
    verdict: Verdict
    headline: str  # one plain sentence
    explanation: str  # the headline, and what else bears on it
    next_step: str
    days_left: int | None
    decided_on: date | None  # of `ship` or `do_not_ship`: the last day of the data that first gave it
    live_until: date | None  # the variants must differ through this day, unless `stopped` says otherwise


@dataclass(frozen=True, kw_only=True)
class SegmentTest:
    """Whether the lift differs between the values of a segment. It is exploratory."""

    experiment: str
    metric: str
    variant: str
    segment: str
    p_value: float | None
    p_adjusted: float | None  # for all the experiment's tests of this kind
    differs: bool
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """A test of a metric's distribution. It explains; it never chooses the test."""

    experiment: str
    metric: str
    variant: str | None  # None where it spans all variants
    test: str
    statistic: float | None
    p_value: float | None
    binning_error: float
    note: str | None


@dataclass(frozen=True, kw_only=True)
class WindowPart:
    """The first primary's effect within some days after entry, counted from 1."""

    experiment: str
    metric: str
    variant: str
    first_day: int
    last_day: int
    lift: float | None
    lift_low: float | None
    lift_high: float | None


@dataclass(frozen=True, kw_only=True)
class Distribution:
    metric: str
    variants: list[str]  # the rows of the histogram
    histogram: Histogram
    qq: dict[str, QQPoints]
    medians: dict[str, float]
    is_binned: bool


@dataclass(frozen=True, kw_only=True)
class Progress:
    as_of: date
    first_entry_day: date | None
    last_entry_day: date | None
    units: dict[str, int]
    mature_units: int  # for the first primary
    days_followed: int | None  # the most days after entry, if a stop cut the first primary's windows short
    share_done: float | None  # of the way to the horizon, if there is one
    is_stratified: bool


@dataclass(frozen=True, kw_only=True)
class ExperimentResult:
    experiment: Experiment
    progress: Progress
    decisions: list[Decision]
    comparisons: list[Comparison]
    segments: list[Comparison]
    segment_tests: list[SegmentTest]
    daily: list[DailyPoint]
    checks: list[Check]
    diagnostics: list[Diagnostic]
    distributions: list[Distribution]
    window_parts: list[WindowPart]
    targeting: "TargetingResult | None" = None
    drivers: "DriversResult | None" = None

    def records(self) -> dict[str, list[object]]:
        return {
            "comparisons": [*self.comparisons, *self.segments],
            "daily": list(self.daily),
            "decisions": list(self.decisions),
            "segment_tests": list(self.segment_tests),
            "diagnostics": list(self.diagnostics),
            "novelty": list(self.window_parts),
            **(self.targeting.records() if self.targeting else {}),
            **(self.drivers.records() if self.drivers else {}),
        }
