"""How the score and the features have moved from the reference. None of it waits for labels."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile

import numpy as np

from liftline import wording
from liftline.analysis.ml.evidence import Evidence, dated
from liftline.analysis.ml.phrases import span
from liftline.analysis.ml.profiles import ALPHA, FAIL_PSI, WARN_PSI, History, loss
from liftline.analysis.ml.results import DriftPoint, ScoreHistogram
from liftline.analysis.ml.tail import Tail
from liftline.analysis.results import Check, Status
from liftline.stats.ml.drift import drift

BAR_COUNT = 24
RECENT_DAYS = 7
RUN_ALPHA = 0.025  # a drift that is certain today is traced back on weaker evidence
_SEVERITY: list[Status] = ["pass", "warn", "fail"]


def drift_points(evidence: Evidence, history: History, tail: Tail | None) -> list[DriftPoint]:
    points = []
    for day, profile in history.days.items():
        found = drift(history.reference.counts, profile.counts)
        points.append(
            DriftPoint(
                model=evidence.name,
                feature=history.name,
                date=dated(day),
                units=int(profile.counts.sum()),
                psi=found.psi,
                p_value=found.p_value,
                null_share=profile.null_share,
                is_constant=profile.is_constant,
                **(tail.fields(day) if tail else {}),
            )
        )
    return points


def drift_checks(evidence: Evidence, history: History, points: list[DriftPoint], tail: Tail | None) -> Iterator[Check]:
    if history.is_own_reference and len(points) == 1:
        return
    if history.name and history.is_of_the_day:
        message = "All units share one value on each day, so no day can be compared with the reference."
        yield Check(subject=evidence.name, check="feature_drift", about=history.name, status="pass", message=message)
        return
    yield _drift_check(evidence, history, points, tail)
    if history.name:
        yield _feature_lost(evidence, history, points)


def _drift_check(evidence: Evidence, history: History, points: list[DriftPoint], tail: Tail | None) -> Check:
    latest, last_day = points[-1], max(history.days)
    by_psi = [_psi_status(history, point) for point in points]
    by_tail: list[Status] = [tail.status(day) if tail else "pass" for day in history.days]
    statuses = [max(pair, key=_SEVERITY.index) for pair in zip(by_psi, by_tail, strict=True)]
    share = tail.words(last_day) if tail else None
    when = span(latest.date, latest.date)
    if statuses[-1] == "pass" and latest.psi >= WARN_PSI and latest.p_value < ALPHA:
        sentences = [f"PSI is {latest.psi:.2f} {when}, but the reference is like that on the same day of the week."]
    elif statuses[-1] == "pass" and latest.psi >= WARN_PSI:
        sentences = [
            f"PSI is {latest.psi:.2f} {when}, but with {wording.counted(latest.units, 'unit')} that may be noise."
        ]
    elif statuses[-1] == "pass":
        sentences = [f"PSI is {latest.psi:.3f} {when}: no real change in the distribution as a whole."]
    elif by_psi[-1] == "pass":
        since = _since(points, [status != "pass" for status in statuses])
        sentences = [f"The top of the scores has moved from the reference{since}, though PSI is {latest.psi:.3f}."]
    else:
        since = _since(points, [status != "pass" for status in statuses])
        sentences = [f"It has moved from the reference{since}: PSI is {latest.psi:.2f}."]
    sentences += [share] if share else []
    if statuses[-1] != "pass" and history.name:
        sentences.append("Check its source, and whether the model needs retraining.")
    elif statuses[-1] != "pass":
        sentences.append("Look for a feature that has changed, and review any fixed threshold.")
    if history.faulty_days:
        days = wording.listed([wording.day(day) for day in history.faulty_days[:RECENT_DAYS]])
        days = wording.counted(len(history.faulty_days), "day") if history.faulty_days[RECENT_DAYS:] else days
        sentences.append(f"The reference leaves out {days}, when an input was missing or constant.")
    is_by_tail = _SEVERITY.index(by_tail[-1]) > _SEVERITY.index(by_psi[-1])
    return Check(
        subject=evidence.name,
        check="feature_drift" if history.name else "score_drift",
        about=history.name,
        status=statuses[-1],
        p_value=latest.tail_p_value if is_by_tail else latest.p_value,
        message=" ".join(sentences),
    )


def _psi_status(history: History, point: DriftPoint) -> Status:
    if point.psi < WARN_PSI or point.p_value >= ALPHA or (point.date and history.is_usual_for_weekday(point.date)):
        return "pass"
    return "fail" if point.psi >= FAIL_PSI else "warn"


def moving_since(points: list[DriftPoint]) -> date | None:
    """The day since which every day has differed from the reference beyond noise, however slightly."""
    p_values = [min(point.p_value, point.tail_p_value or 1) for point in points]
    if not points or p_values[-1] >= ALPHA:
        return None
    return _run_start(points, [p_value < RUN_ALPHA for p_value in p_values])


def _feature_lost(evidence: Evidence, history: History, points: list[DriftPoint]) -> Check:
    losses = [loss(history.reference, profile) for profile in history.days.values()]
    last_day = points[-1].date
    recent = [
        (point.date, how)
        for point, how in zip(points, losses, strict=True)
        if how and point.date and last_day and point.date > last_day - timedelta(RECENT_DAYS)
    ]
    status: Status = "pass"
    message = "It has turned neither null nor constant."
    if losses[-1]:
        status = "fail"
        since = _since(points, [how is not None for how in losses])
        message = f"It has been {losses[-1]}{since}, so the model scores without it. Mend its source."
    elif recent:
        status, message = "warn", f"It was {recent[-1][1]} on {wording.day(recent[-1][0])}, and has come back."
    return Check(subject=evidence.name, check="feature_lost", about=history.name, status=status, message=message)


def _since(points: list[DriftPoint], flags: list[bool]) -> str:
    first = _run_start(points, flags)
    return f" since {wording.day(first)}" if first else ""


def _run_start(points: list[DriftPoint], flags: list[bool]) -> date | None:
    """The first day of the unbroken run of flags that ends on the latest day."""
    length = len(list(takewhile(bool, reversed(flags))))
    return points[-length].date if length else None


def score_histogram(evidence: Evidence, history: History | None) -> ScoreHistogram | None:
    ranges = evidence.rows("score_ranges")
    if not history or not ranges or ranges[0].highest <= ranges[0].lowest:
        return None
    edges = np.linspace(ranges[0].lowest, ranges[0].highest, BAR_COUNT + 1)
    before, after = (each.counts[1 : BAR_COUNT + 1] for each in (history.reference, history.days[max(history.days)]))
    return ScoreHistogram(
        middles=((edges[:-1] + edges[1:]) / 2).tolist(),
        reference=(before / before.sum()).tolist(),
        production=(after / after.sum()).tolist(),
    )
