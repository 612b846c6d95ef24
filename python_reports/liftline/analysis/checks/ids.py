"""Whether the assignments and the facts hold the same kind of id."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from liftline import wording
from liftline.analysis.checks.facts import coverage_of, daily_rows, fact_reads, input_name, matched_rows
from liftline.analysis.definitions import Metric
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check, Status
from liftline.stats.matches import is_no_match_surprising

FEW_MATCHES = 0.001
# With fewer units, rows or days than these, finding no match says little about the ids.
ENOUGH_TO_MATCH = 10
DAYS_TO_MATCH = 7


def unit_match(evidence: Evidence) -> Iterator[Check]:
    units = sum(evidence.units.values())
    for read in fact_reads(evidence) if units else []:
        matched, name = matched_rows(evidence).get(read.input, 0), input_name(read)
        status: Status = "pass"
        message = f"{wording.counted(matched, 'row')} of {name} belong to units of this experiment."
        if matched == 0 and _has_rows_outside_windows(evidence, read):
            status = "warn"
            message = (
                f"No row of {name} falls in a unit's window, so its metrics read as zero. The ids are of the right "
                "kind, since some units have rows at other times."
            )
        elif matched == 0 or matched < FEW_MATCHES * min(units, read.kept_rows):
            status = "fail" if matched == 0 and _should_have_matched(evidence, read) else "warn"
            message = (
                f"{matched:,} of {wording.counted(read.kept_rows, 'row')} of {name} belong to units of this "
                "experiment. Unless the event is that rare, the two tables hold different kinds of id, and the "
                "metrics read as zero. Check `unit` on both."
            )
        yield Check(
            subject=evidence.experiment.name,
            check="unit_match",
            about=name,
            status=status,
            count=matched,
            message=message,
        )


def _has_rows_outside_windows(evidence: Evidence, read: Any) -> bool:
    if coverage := coverage_of(evidence, read):
        return bool(coverage.has_only_rows_outside_windows)
    # An archive from format 2 knows only the pre-periods of its mature units.
    return any(
        cell.moments.means[0]
        for metric in evidence.experiment.metrics
        for slot in metric.slots
        if slot.input == read.input and f"past_{slot.number}" in metric.covariates
        for cell in evidence.cells.of([f"past_{slot.number}"], evidence.window(metric).mature_through)
    )


def _should_have_matched(evidence: Evidence, read: Any) -> bool:
    """Only a primary's fact can fail."""
    if min(sum(evidence.units.values()), read.kept_rows) < ENOUGH_TO_MATCH:
        return False
    return any(
        _is_overdue(evidence, read, metric, evidence.launch_day + timedelta(slot.first_day_number))
        for metric in evidence.experiment.metrics
        for slot in metric.slots
        if metric.role == "primary" and slot.input == read.input
    )


def _is_overdue(evidence: Evidence, read: Any, metric: Metric, opens_on: date) -> bool:
    """Whether a row should have matched by now. `opens_on` is the first day of the launch day's windows."""
    has_closed = (evidence.window(metric).mature_through or date.min) >= evidence.launch_day
    coverage = coverage_of(evidence, read)
    if coverage and coverage.has_unlike_ids:
        return has_closed or ((read.last_loaded_day or date.min) - opens_on).days >= DAYS_TO_MATCH

    # The event may come only late in a window, as a payment does after a trial.
    if not has_closed or evidence.is_all_cut(metric):
        return False
    shares = [
        matched / max(matched, _rows_since(evidence, other, evidence.launch_day))
        for other in fact_reads(evidence)
        if (matched := matched_rows(evidence).get(other.input))
    ]
    units, rows = sum(evidence.units.values()), _rows_since(evidence, read, opens_on)
    return is_no_match_surprising(units, rows, max(shares, default=None))


def _rows_since(evidence: Evidence, read: Any, first_day: date) -> int:
    if not read.is_timed or not coverage_of(evidence, read):
        return int(read.kept_rows)
    return sum(rows for day, rows in daily_rows(evidence, read).items() if first_day <= day <= read.read_through)
