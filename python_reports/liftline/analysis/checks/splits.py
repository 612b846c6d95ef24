"""Whether units were split between the variants as planned."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np

from liftline import stats, wording
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check
from liftline.stats import SplitTest
from liftline.stats.splits import FIXED_LEVEL


@dataclass(frozen=True)
class _Half:
    """The units that share one planned split. With `targeting` there are two halves, never pooled."""

    about: str | None
    is_selected: bool
    days: list[date]
    counts: Any
    weights: Any


def sample_ratio(evidence: Evidence) -> Iterator[Check]:
    for half in _halves(evidence):
        if not half.days:
            if half.is_selected and not evidence.opens_on:
                yield _no_units(evidence)
            continue
        test = stats.sample_ratio(half.counts, half.weights, _running_day(evidence, half))
        planned = (half.weights / half.weights.sum(axis=1, keepdims=True)).T @ half.counts.sum(axis=1)
        seen = f"The split is {_shares(evidence, half.counts.sum(axis=0))}"
        fault = _fault_of_stopped_day(evidence, half, stats.sample_ratio) or (
            f"{seen}, where {_shares(evidence, planned)} was planned{': ' + test.reason if test.reason else ''}. "
            "Units are being lost or misassigned, so the variants are not comparable. Find the fault in the "
            "assignment or its logging, or correct the weights under `variants`."
        )
        yield _check(evidence, "sample_ratio", half.about, test, f"{seen}, as planned.", fault)


def sample_ratio_over_time(evidence: Evidence) -> Iterator[Check]:
    for half in _halves(evidence):
        if len(half.days) < 2:
            continue
        test = stats.sample_ratio_over_time(half.counts, half.weights, _running_day(evidence, half))
        if test.p_value is None:
            continue
        worst = test.worst_row or 0
        fault = _fault_of_stopped_day(evidence, half, stats.sample_ratio_over_time) or (
            f"The split changed during the test: on {wording.day(half.days[worst])} it was "
            f"{_shares(evidence, half.counts[worst])}. Pooling such days mixes the effect with the calendar. "
            "If the change was planned, declare it under `ramps`; if it is understood, `accept` this check, "
            "and the days are compared one by one."
        )
        yield _check(evidence, "sample_ratio_over_time", half.about, test, "The split held from day to day.", fault)


def sample_ratio_by_segment(evidence: Evidence) -> Iterator[Check]:
    """Each period is tested apart: after a ramp, a segment that came late would seem to be missplit."""
    half = next(_halves(evidence))
    for number, segment in enumerate(evidence.experiment.segments if half.days else [], 1):
        tests = []
        for period in sorted(set(evidence.strata.values())):
            rows = [row for row in _included(evidence, number, True) if row.stratum == period]
            values, counts = _tabulate(evidence, rows, "segment_value")
            test = stats.sample_ratio_by_segment(counts, _running_day(evidence, half))
            tests.append((test, values[test.worst_row or 0], counts[test.worst_row or 0]))
        test, value, counts = min(tests, key=lambda found: found[0].fixed_p_value or 1)
        if test.fixed_p_value is None:
            continue
        p_value = min(1.0, test.fixed_p_value * len(tests))
        differs = test.failed and p_value < FIXED_LEVEL
        fault = (
            f"Where {segment} is {value}, the split is {_shares(evidence, counts)}, unlike elsewhere. "
            "Either units are lost there, or the variant changes the segment. Look there first."
        )
        yield Check(
            subject=evidence.experiment.name,
            check="sample_ratio_by_segment",
            about=segment,
            status="warn" if differs else "pass",
            p_value=p_value,
            message=fault if differs else f"There is no clear sign that the split differs by {segment}.",
        )


def _fault_of_stopped_day(evidence: Evidence, half: _Half, split_test: Callable[..., SplitTest]) -> str | None:
    """What to say if only the units that entered on the `stopped` day are missplit, as after a roll-out at noon."""
    stopped = half.days[-1]
    if stopped != evidence.experiment.stopped or len(half.days) < 2:
        return None
    that_day = stats.sample_ratio(half.counts[-1:], half.weights[-1:], None)
    earlier_days = split_test(half.counts[:-1], half.weights[:-1], None)
    if not _is_suspect(that_day) or earlier_days.failed:
        return None
    return (
        f"The units that entered on {wording.day(stopped)}, the `stopped` day, were not split as planned: "
        f"{_shares(evidence, half.counts[-1])}. If a roll-out began during that day, change the experiment's line to "
        f"the day before, `stopped: {stopped - timedelta(1)}`, and build again."
    )


def _is_suspect(test: SplitTest) -> bool:
    return test.failed or (test.fixed_p_value is not None and test.fixed_p_value < FIXED_LEVEL)


def _halves(evidence: Evidence) -> Iterator[_Half]:
    experiment, targeting = evidence.experiment, evidence.experiment.targeting
    for is_selected in (True, False) if targeting else (True,):
        days, counts = _tabulate(evidence, _included(evidence, 0, is_selected), "entry_day")
        stated = None if is_selected or not targeting else targeting["other_variants"]
        plans = [stated or experiment.weights_on(day) for day in days]
        weights = np.array([[plan.get(variant, 0) for variant in experiment.variants] for plan in plans])
        about = ("selected" if is_selected else "not selected") if targeting else None
        yield _Half(about, is_selected, days, counts, weights)


def _included(evidence: Evidence, segment: int, is_selected: bool) -> list[Any]:
    wanted = ("included", segment, is_selected)
    return [row for row in evidence.rows("cohorts") if (row.status, row.segment, row.is_selected) == wanted]


def _tabulate(evidence: Evidence, cohorts: list[Any], by: str) -> tuple[list[Any], Any]:
    """Units with a row for each value of `by`, and a column for each variant."""
    keys = {key: row for row, key in enumerate(sorted({getattr(cohort, by) for cohort in cohorts}))}
    variants = list(evidence.experiment.variants)
    counts = np.zeros((len(keys), len(variants)))
    for cohort in cohorts:
        counts[keys[getattr(cohort, by)], variants.index(cohort.variant)] += cohort.units
    return list(keys), counts


def _running_day(evidence: Evidence, half: _Half) -> int | None:
    """None once entry has closed, since the counts are then tested only once."""
    return None if evidence.has_reached_end or evidence.is_stopped else (half.days[-1] - half.days[0]).days + 1


def _check(evidence: Evidence, name: str, about: str | None, test: SplitTest, healthy: str, fault: str) -> Check:
    is_suspect = _is_suspect(test)
    not_yet = " This could still be chance, in a test that is read every day."
    return Check(
        subject=evidence.experiment.name,
        check=name,
        about=about,
        status="fail" if test.failed else "warn" if is_suspect else "pass",
        p_value=test.fixed_p_value,
        running_p_value=None if evidence.has_reached_end or evidence.is_stopped else test.p_value,
        message=fault if test.failed else fault + not_yet if is_suspect else healthy,
    )


def _no_units(evidence: Evidence) -> Check:
    is_over = evidence.has_reached_end or evidence.is_stopped
    return Check(
        subject=evidence.experiment.name,
        check="sample_ratio",
        status="fail" if is_over else "warn",
        count=0,
        message="No unit has entered. Unless the experiment has yet to begin, check its dates, its `where` "
        "and the names of its variants.",
    )


def _shares(evidence: Evidence, counts: Any) -> str:
    pairs = zip(evidence.experiment.variants, counts / counts.sum(), strict=True)
    return wording.listed([f"{wording.share(float(share))} {variant}" for variant, share in pairs])
