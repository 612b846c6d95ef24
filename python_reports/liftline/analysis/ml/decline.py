"""The day on which a model's ranking began to weaken."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from liftline import wording
from liftline.analysis.ml.evidence import Evidence, Period
from liftline.analysis.ml.phrases import days_between
from liftline.stats.ml.onset import FEWEST_POINTS, onset
from liftline.stats.ml.ranking import Estimate, Ranking, lift, roc_auc

MOST_DAYS = 120  # a longer history is read by week
FEWEST_POSITIVES = 5  # and so is one with fewer on a usual day


@dataclass(frozen=True)
class Decline:
    began: date
    low: date | None  # None if it may have begun before the first day
    high: date
    is_dated_by_scores: bool

    @property
    def words(self) -> str:
        interval = days_between(self.low, self.high) if self.low else f"{wording.day(self.high)} or earlier"
        why = ", when the scores began to move" if self.is_dated_by_scores else ""
        return f"The decline began about {wording.day(self.began)}{why} (95% interval: {interval})."


def decline(evidence: Evidence, outcome: str, measure: str, scores_moved_on: date | None) -> Decline | None:
    """The interval comes from the series of `measure`. Scores show a change far more sharply than outcomes do, so if
    they began to move within that interval, that day is the estimate.
    """
    series = _series(evidence, outcome)
    if len(series) < FEWEST_POINTS:
        return None
    estimates = [_estimate(ranking, measure, evidence.top_share) for _, _, ranking in series]
    sizes = np.array([ranking.effective_positives for _, _, ranking in series])
    # A period's own variance moves with its estimate, which would bias the fit, so they share one per positive.
    variance = float(np.mean([each.variance for each in estimates] * sizes))
    if not variance:
        return None
    window = next(each for each in evidence.definition["outcomes"] if each["name"] == outcome)
    found = onset(
        np.array([last.toordinal() - (last - first).days / 2 for first, last, _ in series]),
        np.array([each.value for each in estimates]),
        variance / sizes,
        window["last_day_number"] - window["first_day_number"] + max(ranking.rows_per_unit for _, _, ranking in series),
    )
    if not found:
        return None
    low, high = None if found.low is None else series[found.low][0], series[found.high][1]
    if scores_moved_on and (low or date.min) <= scores_moved_on <= high:
        return Decline(scores_moved_on, low, high, is_dated_by_scores=True)
    first, last, _ = series[found.position]
    return Decline(first + (last - first) // 2, low, high, is_dated_by_scores=False)


def _series(evidence: Evidence, outcome: str) -> list[tuple[date, date, Ranking]]:
    """The first day, last day and ranking of each day or week that has both classes."""

    def of_grain(grain: str) -> list[Period]:
        return [own for own in evidence.periods if (own.role, own.outcome, own.grain) == ("production", outcome, grain)]

    days, weeks = of_grain("day"), of_grain("week")
    is_by_week = len(weeks) >= FEWEST_POINTS and (
        len(days) > MOST_DAYS or np.median([day.positives for day in days]) < FEWEST_POSITIVES
    )
    return [
        (own.first_day, own.last_day, own.ranking)
        for own in (weeks if is_by_week else days)
        if own.first_day and own.last_day and own.ranking
    ]


def _estimate(ranking: Ranking, measure: str, share: float) -> Estimate:
    return roc_auc(ranking) if measure == "roc_auc" else lift(ranking, share)
