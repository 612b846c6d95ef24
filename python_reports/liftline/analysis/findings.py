"""What each metric says of each variant on one day, corrected for the number of tests."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from liftline import stats, wording
from liftline.analysis.definitions import Metric
from liftline.analysis.effects import uses_ranks
from liftline.analysis.harm import Harm
from liftline.analysis.histories import History
from liftline.analysis.series import Point
from liftline.stats import Reading

Direction = Literal["better", "worse"]

NONE_MATURE = "no unit's window has closed yet"
NO_ERROR = "ties or too few units leave no standard error"


@dataclass(frozen=True)
class Finding:
    history: History
    day: date
    position: int  # in the history's lists
    p_adjusted: float | None

    @property
    def metric(self) -> Metric:
        return self.history.metric

    @property
    def variant(self) -> str:
        return self.history.variant

    @property
    def reading(self) -> Reading:
        return self.history.readings[self.position]

    @property
    def safety(self) -> Reading | None:
        return self.history.safety[self.position] if self.history.safety else None

    @property
    def point(self) -> Point:
        return self.history.points[self.position]

    @property
    def direction(self) -> Direction | None:
        return direction(self.metric, self.reading, self.p_adjusted, self.history.experiment.alpha)

    @property
    def is_within_margin(self) -> bool:
        return self.safety is not None and self.safety.decides and self.safety.significant

    @property
    def wins(self) -> bool:
        """A metric with a margin asks only to be shown within it."""
        return self.is_within_margin if self.metric.margin else self.reading.decides and self.direction == "better"

    @property
    def harm(self) -> Harm | None:
        """On whole windows, or at a planned stop. A primary's deciding test shows it under any correction."""
        standing = self.history.mature_harm_by(self.position)
        return standing or (None if self._is_cut_by_choice else self._decided_loss)

    @property
    def shows_harm_today(self) -> bool:
        return bool(self.history.harm_shown(self.position) or self._decided_loss)

    @property
    def early_harm(self) -> Harm | None:
        """With open windows counted, or those that an unplanned stop cut short."""
        if self._is_cut_by_choice:
            return self.history.early_harm_on(self.day) or self.history.harm_at_stop or self._decided_loss
        has_whole_windows_only = self.is_at_horizon or self._has_stopped_with_whole_windows
        return None if has_whole_windows_only else self.history.early_harm_on(self.day)

    @property
    def is_better(self) -> bool:
        """By its deciding test, or at the level that would show it worse, though the design allows no decision."""
        if self.reading.decides and self.direction == "better":
            return True
        tests = self.history.interim_watch or self.history.harm_tests or []
        test = tests[min(self.position, len(tests) - 1)]
        gain = self.metric.sign * (test.effect.statistic() or 0)
        return test.critical is not None and gain > test.critical

    @property
    def is_worse_before_correction(self) -> bool:
        """Whether it would show harm if it were the only test of harm."""
        tests = self.history.harm_tests
        if self.harm or not tests or not tests[self.position].decides:
            return False
        p_value = tests[self.position].p_value or 1
        return p_value < self.history.experiment.alpha / 2 or (not self.metric.margin and self.direction == "worse")

    @property
    def is_one_constant(self) -> bool:
        """Whether every unit of both variants has the same value, as when nothing crashed."""
        return self.reading.effect.is_one_constant

    @property
    def is_tested(self) -> bool:
        return self.reading.p_value is not None

    @property
    def has_enough_days(self) -> bool:
        """Whether enough days of entrants are mature for the design to decide, had it a test."""
        look = self.reading.look
        return look.final or look.days >= max(1, self.history.experiment.min_days)

    @property
    def is_futile(self) -> bool:
        return (self.safety if self.safety and self.metric.role == "primary" else self.reading).futile

    @property
    def reason(self) -> str | None:
        """Why a number is missing, or why the test no longer moves."""
        evidence, observed = self.history.evidence, self.point.observed
        if not observed.control_units + observed.variant_units:
            return NONE_MATURE if evidence.cohorts else "no unit has entered"
        return "; ".join(filter(None, [why_undefined(self.reading), self._note])) or None

    @property
    def is_at_horizon(self) -> bool:
        experiment, reading = self.history.experiment, self.safety or self.reading
        # A confidence sequence stays valid past its planned size, but that is as long as it was meant to run.
        planned = experiment.planned_units if experiment.design in ("sequential", "sprt") else None
        has_planned_size = planned and reading.look.units >= planned and reading.look.days >= experiment.min_days
        return reading.finished or reading.look.final or bool(has_planned_size)

    @property
    def _note(self) -> str | None:
        history = self.history
        if history.design_name(self.position) == "fixed" and history.experiment.design != "fixed":
            return "this test decides only in a fixed design"
        readings = zip(history.points, history.readings, strict=True)
        ended = next((point.day for point, reading in readings if reading.finished), date.max)
        return f"the design ended this test on {wording.day(ended)}" if ended < self.point.day else None

    @property
    def _is_cut_by_choice(self) -> bool:
        return self.point.is_stop and self.history.is_cut_by_choice

    @property
    def _has_stopped_with_whole_windows(self) -> bool:
        evidence, is_last = self.history.evidence, self.position == len(self.history.points) - 1
        return is_last and evidence.is_stopped and evidence.has_everyone(self.metric)

    @property
    def _decided_loss(self) -> Harm | None:
        is_deciding = self.metric.role == "primary" and not self.metric.margin and self.reading.decides
        return Harm(self.point.day, self.reading) if is_deciding and self.direction == "worse" else None


def direction(metric: Metric, reading: Reading, p_adjusted: float | None, alpha: float) -> Direction | None:
    """None unless it is significant."""
    if p_adjusted is None or p_adjusted >= alpha:
        return None
    return "better" if (reading.statistic or 0) * metric.sign > 0 else "worse"


def why_undefined(reading: Reading) -> str | None:
    reason = reading.reason or reading.difference_interval.reason or reading.lift_interval.reason
    return reason or (NO_ERROR if reading.effect.std_error is None else None)


def latest_findings(histories: list[History]) -> list[Finding]:
    return _corrected([(history, len(history.points) - 1) for history in histories], date.max)


def findings_on(histories: list[History], day: date) -> list[Finding]:
    """As they stood on an earlier day, before any stop. Ranks are known only for the last day, which stands in."""
    return _corrected(
        [(own, len(own.points) - 1 if uses_ranks(own.metric) else own.position_on(day)) for own in histories], day
    )


def _corrected(positions: list[tuple[History, int]], day: date) -> list[Finding]:
    findings = [Finding(history, day, position, history.readings[position].p_value) for history, position in positions]
    experiment = findings[0].history.experiment
    family = [index for index, finding in enumerate(findings) if experiment.is_corrected(finding.metric)]
    p_values = [findings[index].p_adjusted for index in family]
    for index, p_adjusted in zip(family, stats.adjust(p_values, experiment.correction), strict=True):
        findings[index] = replace(findings[index], p_adjusted=p_adjusted)
    return findings
