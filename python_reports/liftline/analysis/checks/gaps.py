"""Whether days are missing from a fact, inside the windows."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby
from typing import Any, Literal

from liftline import wording
from liftline.analysis.checks.facts import coverage_of, daily_rows, fact_reads, input_name
from liftline.analysis.definitions import Slot
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check, Status
from liftline.stats.gaps import MOST_MISSING, find_gaps, share_of_unit_days

MOST_SPANS_NAMED = 5

Cause = Literal["gap", "expired", "stalled", "not_begun", "may_have_ended", "may_be_usual"]
_CAN_FAIL = ("gap", "expired", "stalled")
_ADVICE: dict[Cause, str] = {
    "gap": "Load those days and build again. If nothing happened on them, list them under the fact's `closed_days`.",
    "expired": "An earlier build saw rows from before the fact's present first row, so they have been deleted. Restore "
    "them, and archive finished tests before their rows expire.",
    "stalled": "Its load seems to have stalled. Load those days, or set `as_of` to the first of them. If nothing "
    "happened on them, list them under the fact's `closed_days`.",
    "not_begun": "The fact begins after units entered. If it should have earlier rows, load them.",
    "may_have_ended": "Its rows may just have ended. If its load has stalled instead, load those days.",
    "may_be_usual": "This may be usual for a fact whose rows are few or come in bursts. If not, load those days.",
}


@dataclass(frozen=True)
class _Missing:
    days: list[date]
    cause: Cause
    measure: str = ""  # if only its rows are missing

    def affects(self, slot: Slot) -> bool:
        return self.measure in ("", slot.measure)


def missing_days(evidence: Evidence) -> Iterator[Check]:
    for read in fact_reads(evidence) if evidence.cohorts else []:
        if read.is_timed and (coverage := coverage_of(evidence, read)):
            yield _check(evidence, read, list(_missing_from_fact(evidence, read, coverage)))


def _missing_from_fact(evidence: Evidence, read: Any, coverage: Any) -> Iterator[_Missing]:
    """One kind of event can go missing while a table's other rows go on, so measures are tested too."""
    all_rows = daily_rows(evidence, read)
    found = list(_missing(evidence, read, coverage, all_rows))
    yield from found

    failing = {day for missing in found if missing.cause in _CAN_FAIL for day in missing.days}
    slots = (slot for metric in evidence.experiment.metrics for slot in metric.slots if slot.input == read.input)
    for measure in dict.fromkeys(slot.measure for slot in slots):
        rows = daily_rows(evidence, read, measure)
        if rows and rows != all_rows:
            for missing in _missing(evidence, read, coverage, rows):
                yield replace(missing, days=[day for day in missing.days if day not in failing], measure=measure)


def _missing(evidence: Evidence, read: Any, coverage: Any, rows: dict[date, int]) -> Iterator[_Missing]:
    """Days after the fact's load ends close no window, so they are left to `freshness`."""
    launch = evidence.launch_day
    # If the rows begin with entry, any before the launch are testers', and do not show what is usual.
    begins_with_entry = min(rows, default=launch) >= evidence.cohorts[0].entry_day
    first_day = launch if begins_with_entry else min(rows)
    last_day = min(max([read.read_through, *rows]), read.loaded_through)
    calendar = [first_day + timedelta(number) for number in range((last_day - first_day).days + 1)]
    closed = set(map(date.fromisoformat, json.loads(coverage.closed_days)))

    if coverage.first_row_day is None and coverage.first_seen_day and not coverage.is_sparse:
        yield _Missing([day for day in calendar if day >= coverage.first_seen_day and day not in closed], "expired")

    closed_positions = [position for position, day in enumerate(calendar) if day in closed]
    for gap in find_gaps([rows.get(day, 0) for day in calendar], closed_positions, (launch - first_day).days):
        days = [calendar[position] for position in gap.days]
        if gap.may_be_usual and gap.place != "start":
            yield _Missing(days, "may_be_usual")
        elif gap.place == "middle":
            yield _Missing(days, "gap")
        elif gap.place == "end":
            may_have_ended = coverage.is_sparse or (begins_with_entry and _is_after_entry(evidence, days[0]))
            yield _Missing(days, "may_have_ended" if may_have_ended else "stalled")
        else:
            expired = [day for day in days if coverage.first_seen_day <= day < coverage.first_row_day]
            yield _Missing(expired, "expired")
            yield _Missing([day for day in days if day not in expired], "not_begun")


def _is_after_entry(evidence: Evidence, day: date) -> bool:
    """A fact that holds only this test's rows, such as an export, may well run dry once entry has ended."""
    return bool(evidence.has_reached_end and day > evidence.cohorts[-1].entry_day)


def _check(evidence: Evidence, read: Any, found: list[_Missing]) -> Check:
    name = input_name(read)
    slots = [(m, slot) for m in evidence.experiment.metrics for slot in m.slots if slot.input == read.input]

    def worst_share(among: list[_Missing], deciding_only: bool = False) -> tuple[float, str]:
        shares = (
            (_share(evidence, read, slot, own_days), metric.label)
            for metric, slot in slots
            if not (deciding_only and metric.role == "secondary")
            if (own_days := _days(missing for missing in among if missing.affects(slot)))
        )
        return max(shares, default=(0.0, ""))

    in_windows = (replace(m, days=[day for day in m.days if worst_share([replace(m, days=[day])])[0]]) for m in found)
    found = [missing for missing in in_windows if missing.days]
    days = _days(found)
    status: Status = "pass"
    message = f"There is no sign that days are missing from {name}."
    if days:
        share, label = worst_share([missing for missing in found if missing.cause in _CAN_FAIL], deciding_only=True)
        status = "fail" if share > MOST_MISSING else "warn"
        if status == "warn":
            share, label = worst_share(found)
        rows = "rows"
        if days != _days(missing for missing in found if not missing.measure):
            labels = (metric.label for metric, slot in slots if any(m.measure == slot.measure for m in found))
            rows = f"rows that count towards {wording.listed(list(dict.fromkeys(labels)))}"
        advice = " ".join(dict.fromkeys(_ADVICE[missing.cause] for missing in found))
        message = (
            f"The fact {name} has next to no {rows} {_spans(days)}, where its other days say that there should be "
            f"many. That is {wording.share(share)} of the unit-days in the windows of {label}. {advice}"
        )
    return Check(
        subject=evidence.experiment.name,
        check="missing_days",
        about=name,
        status=status,
        count=len(days),
        message=message,
    )


def _days(found: Iterable[_Missing]) -> list[date]:
    return sorted({day for missing in found for day in missing.days})


def _share(evidence: Evidence, read: Any, slot: Slot, days: list[date]) -> float:
    """Of the unit-days so far. `complete_through` is never after `stopped`."""
    through = min(read.complete_through, date.fromisoformat(slot.until) if slot.until else date.max).toordinal()
    entries = [day.toordinal() for day in evidence.arrivals]
    length = slot.last_day_number
    return share_of_unit_days(
        [day.toordinal() for day in days],
        list(evidence.arrivals.values()),
        [entry + slot.first_day_number for entry in entries],
        [through if length is None else min(entry + length, through) for entry in entries],
    )


def _spans(days: list[date]) -> str:
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda pair: pair[1] - timedelta(pair[0]))]
    phrases = [
        f"on {wording.day(run[0])}" if len(run) == 1 else f"from {wording.day(run[0])} to {wording.day(run[-1])}"
        for run in runs[:MOST_SPANS_NAMED]
    ]
    if later := sum(map(len, runs[MOST_SPANS_NAMED:])):
        phrases.append(f"on {wording.counted(later, 'later day')}")
    return wording.listed(phrases)
