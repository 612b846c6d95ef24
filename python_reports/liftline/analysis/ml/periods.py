"""A model's figures by day, by week, at the start and the end of its history, overall and in its reference."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, get_args

from liftline.analysis.ml.evidence import Evidence, Period, dated
from liftline.analysis.ml.results import Grain, LiftPoint, ModelPeriod
from liftline.stats.ml import ranking as stats

GRAINS: tuple[Grain, ...] = get_args(Grain)
TO_COME = "Its labels are still to come."
UNLABELLED = "Too many of its labels are blank."


def model_periods(evidence: Evidence) -> list[ModelPeriod]:
    counted = [_measured(evidence, period) for period in _public(evidence)]
    known = {(row.outcome, row.grain, row.period) for row in counted}
    waiting = [row for row in _waiting(evidence) if (row.outcome, row.grain, row.period) not in known]
    return _in_order(evidence, counted + waiting)


def lift_curves(evidence: Evidence) -> list[LiftPoint]:
    periods = {(period.outcome, period.grain, period.period): period for period in _public(evidence)}
    rows = sorted(evidence.rows("lift_curves"), key=lambda row: row.top_share)
    return _in_order(evidence, [_point(row, periods[row.outcome, row.grain, row.period_day]) for row in rows])


def _public(evidence: Evidence) -> list[Period]:
    return [each for each in evidence.periods if each.role in ("production", "reference")]


def _in_order(evidence: Evidence, rows: list[Any]) -> list[Any]:
    outcomes = list(evidence.outcomes)
    return sorted(rows, key=lambda row: (outcomes.index(row.outcome), GRAINS.index(row.grain), row.period or date.min))


def _measured(evidence: Evidence, period: Period) -> ModelPeriod:
    figures: dict[str, Any] = {"base_rate": period.positives / period.units if period.units else None}
    if ranking := period.ranking:
        figures["base_rate"] = ranking.base_rate
        for name, estimate in [
            ("roc_auc", stats.roc_auc(ranking)),
            ("average_precision", stats.average_precision(ranking)),
            ("lift_at_top", stats.lift(ranking, evidence.top_share)),
        ]:
            figures |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    return ModelPeriod(
        model=evidence.name,
        outcome=period.outcome,
        grain=GRAINS[GRAINS.index(period.grain)],
        period=period.period,
        first_day=period.first_day,
        last_day=period.last_day,
        units=period.units,
        positives=period.positives,
        blank_labels=period.blank_labels,
        top_share=evidence.top_share,
        confounded=period.confounded,
        reason=period.reason,
        **figures,
    )


def _waiting(evidence: Evidence) -> Iterator[ModelPeriod]:
    """Every period that has scores, as it reads until a day of it counts."""
    units = Counter[tuple[Grain, date | None]]({("all", None): 0})
    for row in evidence.rows("score_profiles"):
        if row.role == "production" and row.feature == 0:
            rows = int(row.judged_rows) if row.cell else 0
            units["all", None] += rows
            if day := dated(row.day):
                units["day", day] += rows
                units["week", day - timedelta(day.weekday())] += rows
    for outcome in evidence.outcomes:
        days = evidence.unlabelled_days(outcome)
        unlabelled = {("day", day) for day in days} | {("week", day - timedelta(day.weekday())) for day in days}
        for (grain, period), count in units.items():
            is_unlabelled = (grain, period) in unlabelled or (grain == "all" and days)
            reason = UNLABELLED if is_unlabelled else TO_COME
            yield ModelPeriod(
                model=evidence.name,
                outcome=outcome,
                grain=grain,
                period=period,
                units=count,
                top_share=evidence.top_share,
                confounded=evidence.is_confounded(period),
                reason=reason if count or period else "There are no scores yet.",
            )


def _point(row: Any, period: Period) -> LiftPoint:
    ranking = period.ranking
    lift = stats.lift(ranking, row.top_share, row.recall) if ranking else None
    return LiftPoint(
        model=row.model,
        outcome=row.outcome,
        grain=row.grain,
        period=period.period,
        top_share=row.top_share,
        lift=row.lift,
        lift_low=lift.low if lift else None,
        lift_high=lift.high if lift else None,
        precision=row.precision,
        recall=row.recall,
        false_positive_rate=row.top_share * (1 - row.precision) / (1 - ranking.base_rate) if ranking else None,
        threshold=row.threshold,
        mean_score=row.mean_score,
        confounded=period.confounded,
    )
