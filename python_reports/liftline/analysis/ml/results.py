"""What the analysis of a model gives. Each flat class is one list of `results.json`."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from liftline.analysis.results import Check, Status

Grain = Literal["day", "week", "all", "reference", "early", "recent", "latest"]


@dataclass(frozen=True, kw_only=True)
class ModelPeriod:
    """The scored rows of some days, ranked together."""

    model: str
    outcome: str
    grain: Grain
    period: date | None  # the day, or the week's Monday
    first_day: date | None = None  # of those that count
    last_day: date | None = None
    units: int  # judged, once for each day on which they were scored
    positives: int | None = None
    blank_labels: int | None = None  # scores that are left out
    base_rate: float | None = None
    roc_auc: float | None = None
    roc_auc_low: float | None = None
    roc_auc_high: float | None = None
    average_precision: float | None = None
    average_precision_low: float | None = None
    average_precision_high: float | None = None
    top_share: float
    lift_at_top: float | None = None
    lift_at_top_low: float | None = None
    lift_at_top_high: float | None = None
    confounded: bool  # the action may have prevented the outcomes that the model is judged on
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class ModelSummary:
    """How well an outcome is ranked at present, beside the first days."""

    model: str
    outcome: str
    headline: str | None  # of the model, on its main outcome's record
    grain: Grain  # the period that stands for the present
    first_day: date | None
    last_day: date | None
    roc_auc: float | None
    roc_auc_low: float | None
    roc_auc_high: float | None
    lift_at_top: float | None
    lift_at_top_low: float | None
    lift_at_top_high: float | None
    last_days: int | None  # of the present, if a failing model's lift is well below on them
    last_days_lift_at_top: float | None
    earlier_first_day: date | None
    earlier_last_day: date | None
    earlier_roc_auc: float | None
    earlier_lift_at_top: float | None
    decline_began: date | None
    decline_began_low: date | None  # None too if it may have begun before the first day
    decline_began_high: date | None
    confounded: bool
    reason: str | None


@dataclass(frozen=True, kw_only=True, slots=True)
class LiftPoint:
    model: str
    outcome: str
    grain: Grain
    period: date | None
    top_share: float
    lift: float | None
    lift_low: float | None
    lift_high: float | None
    precision: float
    recall: float | None
    false_positive_rate: float | None
    threshold: float
    mean_score: float  # within the top share
    confounded: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class DriftPoint:
    model: str
    feature: str | None  # None for the score
    date: date | None
    units: int
    psi: float
    p_value: float
    null_share: float
    is_constant: bool
    # For the score alone: the share of units at or above the threshold of the reference's top share.
    tail_threshold: float | None = None
    tail_share: float | None = None
    reference_tail_share: float | None = None
    tail_p_value: float | None = None


@dataclass(frozen=True, kw_only=True)
class CalibrationBand:
    """The units ranked between two top shares."""

    model: str
    grain: Grain
    from_share: float
    to_share: float
    mean_score: float
    rate: float


@dataclass(frozen=True, kw_only=True)
class Threshold:
    """Where a top share begins among the latest day's scores."""

    model: str
    date: date | None
    top_share: float
    threshold: float
    units: int  # at or above it, so with all that are tied


@dataclass(frozen=True, kw_only=True)
class CutOff:
    """The share is chosen on the present's outcomes, and its threshold is that of the latest day's scores."""

    model: str
    top_share: float | None = None
    threshold: float | None = None
    threshold_day: date | None = None
    threshold_units: int | None = None
    lift: float | None = None
    recall: float | None = None
    first_day: date | None = None
    last_day: date | None = None
    earlier_top_share: float | None = None
    earlier_threshold: float | None = None
    earlier_lift: float | None = None
    earlier_recall: float | None = None
    reason: str


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """A challenger against its champion, on the units and days that both scored: all, the present, the first."""

    model: str
    champion: str
    measure: Literal["roc_auc", "average_precision", "lift_at_top"]
    units: int
    positives: int
    challenger_value: float | None = None
    champion_value: float | None = None
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p_value: float | None = None
    present_first_day: date | None = None
    present_last_day: date | None = None
    present_challenger_value: float | None = None
    present_champion_value: float | None = None
    present_difference: float | None = None
    present_ci_low: float | None = None
    present_ci_high: float | None = None
    present_p_value: float | None = None
    earlier_first_day: date | None = None
    earlier_last_day: date | None = None
    earlier_difference: float | None = None
    earlier_ci_low: float | None = None
    earlier_ci_high: float | None = None
    confounded: bool
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Suppression:
    """What holding back the top share did to the messages, among the treated."""

    model: str
    first_day: date
    last_day: date
    held_back_share: float | None  # of the units
    message_share: float | None  # what such units get of all messages when nothing is withheld
    fall_in_messages: float | None
    messages: int
    leaked_messages: int
    compared_with: Literal["control", "days before"]
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class ScoreHistogram:
    """Shares of the rows in bars of equal width. The first and last take in what lies beyond."""

    middles: list[float]
    reference: list[float]
    production: list[float]  # on the latest day


@dataclass(frozen=True, kw_only=True)
class ModelResult:
    name: str
    label: str
    status: Status
    headline: str
    next_step: str
    outcomes: dict[str, str]  # labels by name, the channels last
    top_share: float
    publishes_list: bool  # whether the top share was declared
    judged_on: str  # which units, in words
    reference: str  # what drift is measured against, in words
    sampling_note: str | None  # why the reference's precision does not compare
    challenge_verdict: str | None
    decline: str | None  # when the main outcome's began, in words
    checks: list[Check]
    summaries: list[ModelSummary]
    periods: list[ModelPeriod]
    curves: list[LiftPoint]
    drift: list[DriftPoint]
    calibration: list[CalibrationBand]
    cut_off: CutOff
    thresholds: list[Threshold]
    challenges: list[Challenge]
    suppression: Suppression | None
    histogram: ScoreHistogram | None

    @property
    def outcome(self) -> str:
        return next(iter(self.outcomes))

    @property
    def overall(self) -> ModelPeriod:
        return self.periods_of("all")[0]

    def present(self, outcome: str | None = None) -> ModelPeriod:
        return self.periods_of(self._summary(outcome).grain, outcome)[0]

    def earlier(self, outcome: str | None = None) -> ModelPeriod | None:
        """The first days, if they have figures and the present does not take them in."""
        return self.periods_of("early", outcome)[0] if self._summary(outcome).earlier_first_day else None

    def _summary(self, outcome: str | None) -> ModelSummary:
        return next(row for row in self.summaries if row.outcome == (outcome or self.outcome))

    def periods_of(self, grain: Grain, outcome: str | None = None) -> list[ModelPeriod]:
        return [row for row in self.periods if row.grain == grain and row.outcome == (outcome or self.outcome)]

    def curve(self, grain: Grain, outcome: str | None = None) -> list[LiftPoint]:
        return [row for row in self.curves if row.grain == grain and row.outcome == (outcome or self.outcome)]

    def records(self) -> dict[str, list[Any]]:
        return {
            "model_summaries": self.summaries,
            "model_periods": self.periods,
            "lift_curves": self.curves,
            "model_drift": self.drift,
            "model_calibration": self.calibration,
            "model_cut_offs": [self.cut_off],
            "model_thresholds": self.thresholds,
            "model_challenges": self.challenges,
            "model_suppression": [self.suppression] if self.suppression else [],
        }


RECORD_TYPES: dict[str, type] = {
    "model_summaries": ModelSummary,
    "model_periods": ModelPeriod,
    "lift_curves": LiftPoint,
    "model_drift": DriftPoint,
    "model_calibration": CalibrationBand,
    "model_cut_offs": CutOff,
    "model_thresholds": Threshold,
    "model_challenges": Challenge,
    "model_suppression": Suppression,
}
