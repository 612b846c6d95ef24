"""How much longer an experiment has to run."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

from liftline import wording
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import Finding
from liftline.analysis.verdicts import Standing

RECENT_DAYS = 7
LONGEST_DAYS = 730
OVERDUE = "It is waiting for data that is overdue; see the freshness check."
# A test with no plan history, as in a new folder of files, would take an `end` alone to mean a fixed design.
SET_AN_END = "an `end` with `design: sequential`"


@dataclass(frozen=True)
class Forecast:
    days: int | None
    until: str  # what happens then, or why there is no telling


def forecast(standing: Standing) -> Forecast:
    """From the rate of arrival and the windows still open, unless a stop comes first."""
    evidence, stopped = standing.evidence, standing.evidence.experiment.stopped
    if evidence.is_stopped:
        return Forecast(None, OVERDUE)
    ahead = _without_a_stop(standing)
    days_to_stop = (stopped - evidence.as_of).days + 1 if stopped else math.inf
    return Forecast(int(days_to_stop), "it is stopped") if days_to_stop < (ahead.days or math.inf) else ahead


def _without_a_stop(standing: Standing) -> Forecast:
    evidence, findings, primaries = standing.evidence, standing.findings, standing.primaries
    experiment = evidence.experiment
    if experiment.end is None and not evidence.cohorts:
        return Forecast(None, "Look again once units have entered.")
    if experiment.design != "fixed" and all(finding.metric.needs_fixed_design for finding in primaries):
        return Forecast(None, "Its primary test decides only in a fixed design. Set `design: fixed` and an `end`.")
    if not evidence.cohorts:
        return _after(evidence, experiment.end, "the last window closes", findings)

    first_day = evidence.launch_day
    if standing.holding_checks:
        return Forecast(None, "More units will not settle this. Do what the check says.")
    if experiment.design != "fixed" and standing.winners and not standing.losers:
        untested = [finding for finding in standing.unproven if not (finding.is_tested and finding.has_enough_days)]
        if untested:
            return _until_tested(evidence, untested)
    last_entry = evidence.cohorts[-1].entry_day if evidence.has_reached_end else experiment.end
    if experiment.design != "fixed" and experiment.planned_units:
        filled = _day_reaching(evidence, experiment.planned_units)
        if filled and (last_entry is None or filled < last_entry):
            filled = max(filled, first_day + timedelta(experiment.min_days - 1))
            return _after(evidence, filled, "the planned units are all mature", findings)
    if last_entry:
        return _after(evidence, last_entry, "the last window closes", findings)

    if standing.winners and standing.losers:
        return Forecast(None, "More units are unlikely to settle this. Weigh the gain against the loss, and stop it.")
    if not any(finding.reading.decides for finding in primaries):
        earliest = first_day + timedelta(max(0, experiment.min_days - 1))
        first_decision = _after(evidence, earliest, "a first decision is possible", primaries)
        if first_decision.days:
            return first_decision
        if (evidence.cohorts[-1].entry_day - first_day).days + 1 < experiment.min_days:
            too_few_days = f"Units entered on fewer than `min_days` ({experiment.min_days}) days."
            return Forecast(None, f"{too_few_days} If so planned, set {SET_AN_END}.")
        return Forecast(None, "There is too little data to say how long it needs. Look again when there is more.")
    needed = _units_needed(findings)
    day = _day_reaching(evidence, needed) if needed else None
    return _after(evidence, day, "an effect of the present size would be clear", findings)


def _until_tested(evidence: Evidence, guardrails: list[Finding]) -> Forecast:
    entry_day = evidence.launch_day + timedelta(max(0, evidence.experiment.min_days - 1))
    ready = max(evidence.closes_on(finding.metric, entry_day) for finding in guardrails)
    if ready >= evidence.as_of:
        return Forecast((ready - evidence.as_of).days + 1, "every guardrail can be tested")
    labels = wording.listed([finding.metric.label for finding in guardrails])
    return Forecast(None, f"Look at {labels} in each variant now: more units may not make a test possible.")


def _after(evidence: Evidence, last_entry: date | None, until: str, findings: list[Finding]) -> Forecast:
    if last_entry is not None:
        waits_for = [f.metric for f in findings if evidence.experiment.design == "fixed" or _is_awaited(f)]
        days = (max(evidence.closes_on(metric, last_entry) for metric in waits_for) - evidence.as_of).days + 1
        if days <= 0:
            return Forecast(None, OVERDUE)
        if days <= LONGEST_DAYS:
            return Forecast(days, until)
    return Forecast(None, f"At this rate no end is in sight. Set `planned_units` or {SET_AN_END}, or stop it.")


def _is_awaited(finding: Finding) -> bool:
    return finding.metric.role == "primary" or (finding.metric.role == "guardrail" and finding.safety is not None)


def _units_needed(findings: list[Finding]) -> float | None:
    """For the likeliest primary to cross its boundary, and then every margin, if the estimates held."""

    def needed(finding: Finding) -> float:
        reading = finding.safety or finding.reading
        side = {"greater": 1, "less": -1}.get(reading.hypothesis.alternative)
        score = (reading.statistic or 0) * side if side else abs(reading.statistic or 0)
        return reading.look.units * (reading.critical / score) ** 2 if reading.critical and score > 0 else math.inf

    primary = min(needed(finding) for finding in findings if finding.metric.role == "primary")
    margins = [needed(finding) for finding in findings if finding.metric.role == "guardrail" and finding.safety]
    units = max([primary, *margins])
    return max(units, findings[0].reading.look.units + 1) if math.isfinite(units) else None


def _day_reaching(evidence: Evidence, units: float) -> date | None:
    """The day on which this many units have entered, or will have at the past week's rate."""
    entered = 0
    for day, arrivals in sorted(evidence.arrivals.items()):
        entered += arrivals
        if entered >= units:
            return day
    span = min(RECENT_DAYS, (evidence.as_of - evidence.launch_day).days)
    rate = sum(count for day, count in evidence.arrivals.items() if (evidence.as_of - day).days <= span) / span
    days = (units - entered) / rate if rate else math.inf
    return evidence.as_of + timedelta(math.ceil(days) - 1) if days <= LONGEST_DAYS else None
