"""One model's definition and aggregates."""

from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import Any

from liftline.stats.ml.ranking import Ranking, UnitSums
from liftline.warehouse.aggregates import NO_DAY, Aggregates


@dataclass(frozen=True)
class Period:
    """Days that count, and their ranking if it has both classes."""

    role: str
    outcome: str
    grain: str
    period: date | None
    first_day: date | None
    last_day: date | None
    days: int
    units: int
    positives: int
    ranking: Ranking | None
    confounded: bool
    blank_labels: int  # scores that are left out

    @property
    def reason(self) -> str | None:
        if self.ranking:
            return None
        if not self.units:
            return "Every label is blank." if self.blank_labels else "No untreated unit has a score."
        return "Every unit had the outcome." if self.positives else "No unit had the outcome."


class Evidence:
    def __init__(self, aggregates: Aggregates, definition: dict[str, Any]) -> None:
        self.aggregates = aggregates
        self.definition = definition
        self.name: str = definition["name"]
        self.top_share: float = definition["judged_share"]
        self.outcomes: dict[str, str] = {outcome["name"]: outcome["label"] for outcome in definition["outcomes"]}
        self.outcome = next(iter(self.outcomes))
        self._blank_labels = cache(self._count_blank_labels)

    def rows(self, table: str) -> list[Any]:
        return self.aggregates.records_of(table, self.name, "model")

    def days(self, outcome: str) -> list[Any]:
        """The days on which the model scored, in order."""
        rows = [row for row in self.rows("scored_days") if row.role == "production" and row.outcome == outcome]
        return sorted(rows, key=lambda row: row.day)

    @cached_property
    def periods(self) -> list[Period]:
        rows = sorted(self.rows("ranking_sums"), key=lambda row: row.period_day)
        return [self._period(row) for row in rows]

    def latest(self, grain: str, outcome: str | None = None, role: str | None = None) -> Period | None:
        roles = [role] if role else ["production", "reference"]
        found = [
            period
            for period in self.periods
            if period.grain == grain and period.outcome == (outcome or self.outcome) and period.role in roles
        ]
        return found[-1] if found else None

    def _count_blank_labels(self, outcome: str, role: str) -> dict[date, int]:
        """How many of each day's scores are left out because their label is blank."""
        rows = self.aggregates.records_of("blank_labels", f"{role}:{self.name}", "series")
        unlabelled = self.unlabelled_days(outcome)
        return {row.day: int(row.row_count) for row in rows if row.outcome == outcome and row.day not in unlabelled}

    def unlabelled_days(self, outcome: str) -> set[date]:
        """The days that would count, but whose few known labels are no fair sample."""
        return {row.day for row in self.days(outcome) if row.is_counted and row.is_unlabelled}

    def is_confounded(self, last_day: date | None) -> bool:
        """Whether an action was taken on the scores with no one held out from it."""
        holdout = self.definition["holdout"]
        is_held_out = holdout and not (holdout["stopped"] and last_day and last_day.isoformat() > holdout["stopped"])
        return bool((self.definition["is_acted_on"] or holdout) and not is_held_out)

    def _period(self, row: Any) -> Period:
        units, positives = int(row.total_rows or 0), int(row.positives or 0)
        blanks = self._blank_labels(row.outcome, row.role)
        return Period(
            role=row.role,
            outcome=row.outcome,
            grain=row.grain,
            period=dated(row.period_day),
            first_day=dated(row.first_day),
            last_day=dated(row.last_day),
            days=int(row.days),
            units=units,
            positives=positives,
            ranking=_ranking(row) if 0 < positives < units else None,
            confounded=row.role != "reference" and self.is_confounded(row.last_day),
            blank_labels=sum(count for day, count in blanks.items() if row.first_day <= day <= row.last_day),
        )


def dated(day: date | None) -> date | None:
    return None if day == NO_DAY else day


def _ranking(row: Any) -> Ranking:
    def sums(measure: str) -> UnitSums:
        return UnitSums(
            *(getattr(row, f"{measure}_{part}") for part in ("total", "squares", "by_weight", "by_champion"))
        )

    return Ranking(
        weight=row.total_weight,
        weight_squares=row.total_weight_squares,
        rows_per_unit=int(row.days),
        positive_units=int(row.positive_units),
        positive_weight=row.positive_weight,
        positive_weight_squares=row.positive_weight_squares,
        placements=sums("auc"),
        hits=sums("recall"),
        pulls=sums("precision"),
        precision_total=row.precision_at_positives,
        negative_placement_squares=row.negative_auc_squares,
        negative_pull_squares=row.negative_precision_squares,
    )
