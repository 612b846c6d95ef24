"""Whether a model's raw rows were fit to use."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

from liftline import wording
from liftline.analysis.ml.blank_labels import blank_label_checks
from liftline.analysis.ml.evidence import Evidence, dated
from liftline.analysis.ml.profiles import NULL_CELL, SCORE
from liftline.analysis.results import Check, Status

ENOUGH_TO_MATCH = 10
MOST_DAYS_NAMED = 14


def row_checks(evidence: Evidence) -> Iterator[Check]:
    yield _dropped_rows(evidence)
    yield from blank_label_checks(evidence)
    yield from _unit_match(evidence)
    if evidence.definition["is_timed"]:
        yield _freshness(evidence)
    if evidence.definition["top_share"] is not None:
        yield _partial_scores(evidence)


def _dropped_rows(evidence: Evidence) -> Check:
    unplaced = sum(int(row.dropped_rows) for row in _of_input(evidence, "input_rows", evidence.definition["scores"]))
    unscored = sum(
        int(row.scored_rows)
        for row in evidence.rows("score_profiles")
        if (row.role, row.feature, row.cell) == ("production", SCORE, NULL_CELL)
    )
    causes = [(unplaced, "with no unit or time"), (unscored, "whose score is null or not finite")]
    parts = [f"{wording.counted(count, 'row')} {cause}" for count, cause in causes if count]
    message = f"Left out: {wording.listed(parts)}. Mend the scoring job." if parts else "No score had to be left out."
    return _check(evidence, "dropped_rows", "warn" if parts else "pass", message, unplaced + unscored)


def _unit_match(evidence: Evidence) -> Iterator[Check]:
    overall = evidence.latest("all")
    rows = sum(row.kept_rows for row in _of_input(evidence, "input_rows", evidence.definition["outcomes"][0]["input"]))
    if overall and overall.positives:
        yield _check(evidence, "unit_match", "pass", "The outcome's rows match scored units.")
    elif overall and rows >= ENOUGH_TO_MATCH:
        message = (
            f"The outcome's fact has {wording.counted(rows, 'row')}, and none falls in the window of a judged score. "
            "Check that both tables use the same ids and cover the same days."
        )
        yield _check(evidence, "unit_match", "warn", message)


def _freshness(evidence: Evidence) -> Check:
    yesterday = evidence.aggregates.as_of - timedelta(1)
    days = [row.day for row in evidence.days(evidence.outcome)]
    late = []
    # Scores may come weekly, so they are late only after a longer wait than any of the last seven.
    usual_wait = max((later - earlier for earlier, later in pairwise(days[-8:])), default=None)
    if not days:
        late.append(f"There are no scores through {wording.day(yesterday)}.")
    elif usual_wait and yesterday - days[-1] >= usual_wait:
        late.append(f"The scores end on {wording.day(days[-1])}, though other inputs run to {wording.day(yesterday)}.")
    for name in dict.fromkeys(outcome["input"] for outcome in evidence.definition["outcomes"] if outcome["is_timed"]):
        through = _of_input(evidence, "clock", name)[0].complete_through
        if through < yesterday:
            ending = f"ends on {wording.day(through)}" if dated(through) else "has no rows"
            late.append(
                f"The fact {name.removeprefix('fact:')} {ending}, and no window closes on later days. "
                "If its events are just rare, give it `sparse: true`."
            )
    return _check(
        evidence, "freshness", "warn" if late else "pass", " ".join(late) or "The scores and outcomes are up to date."
    )


def _partial_scores(evidence: Evidence) -> Check:
    waiting = sorted(evidence.rows("waiting_lists"), key=lambda row: row.day)
    if not waiting:
        return _check(evidence, "partial_scores", "pass", "No day's list is waiting for more scores.", 0)
    latest, earlier = waiting[-1], len(waiting) - 1
    message = (
        f"The list for {wording.day(latest.day)} is not published: only {int(latest.scored_units):,} of the usual "
        f"{int(latest.usual_units):,} units have a score. "
        + (f"Lists are also waiting for {wording.counted(earlier, 'earlier day')}. " if earlier else "")
        + "Load the rest and build again. If there are no more, add "
        + f"`small_days: [{', '.join(row.day.isoformat() for row in waiting[-MOST_DAYS_NAMED:])}]` to the model."
    )
    return _check(evidence, "partial_scores", "warn", message, len(waiting))


def _of_input(evidence: Evidence, table: str, name: str) -> list[Any]:
    return evidence.aggregates.records_of(table, name, "input")


def _check(evidence: Evidence, name: str, status: Status, message: str, count: int | None = None) -> Check:
    return Check(subject=evidence.name, check=name, status=status, count=count, message=message)
