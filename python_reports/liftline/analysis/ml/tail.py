"""The share of units above the threshold of the reference's top share, which PSI on deciles cannot see."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from liftline.analysis.ml.evidence import Evidence
from liftline.analysis.ml.phrases import rate, score
from liftline.analysis.ml.profiles import ALPHA, History, Profile
from liftline.analysis.results import Status
from liftline.stats.ml.drift import share_change

# On a large day a trifling change is significant, so the share must also have risen or fallen this many-fold.
WARN_RATIO, FAIL_RATIO = 1.5, 2
# Weekends may differ, and one odd day may pull the reference, so a day must also differ from those like it.
LIKE_DAY_RATIO, LIKE_DAY_ALPHA = 1.25, 0.02


@dataclass(frozen=True)
class Tail:
    history: History
    last_cell: int  # the tail is the cells from 1 to this
    threshold: float

    def counts(self, profile: Profile) -> tuple[float, float]:
        """The scores in the tail, and all scores."""
        return float(profile.counts[1 : self.last_cell + 1].sum()), float(profile.counts.sum())

    def share(self, profile: Profile) -> float:
        hits, size = self.counts(profile)
        return hits / size

    @cached_property
    def reference_share(self) -> float:
        return self.share(self.history.reference)

    def p_value(self, day: date) -> float:
        return share_change(*self.counts(self.history.reference), *self.counts(self.history.days[day]))

    def fields(self, day: date) -> dict[str, Any]:
        """Those of the day's `DriftPoint`. A day with no finite score has none."""
        if day not in self.history.days:
            return {}
        return {
            "tail_threshold": self.threshold,
            "tail_share": self.share(self.history.days[day]),
            "reference_tail_share": self.reference_share,
            "tail_p_value": self.p_value(day),
        }

    def status(self, day: date) -> Status:
        if day not in self.history.days or self.p_value(day) >= ALPHA:
            return "pass"
        share = self.share(self.history.days[day])

        def is_beyond(baseline: Profile, ratio: float) -> bool:
            usual = self.share(baseline)
            return share >= ratio * usual if share > self.reference_share else ratio * share <= usual

        for like_day in self._like_days(day):
            p_value = share_change(*self.counts(like_day), *self.counts(self.history.days[day]))
            if p_value >= LIKE_DAY_ALPHA or not is_beyond(like_day, LIKE_DAY_RATIO):
                return "pass"
        if is_beyond(self.history.reference, FAIL_RATIO):
            return "fail"
        return "warn" if is_beyond(self.history.reference, WARN_RATIO) else "pass"

    def words(self, day: date) -> str | None:
        if day not in self.history.days:
            return None
        profile = self.history.days[day]
        return (
            f"A threshold of {score(self.threshold)} picks {rate(self.share(profile))} of units "
            f"({self.counts(profile)[0]:,.0f}), against {rate(self.reference_share)} in the reference."
        )

    def _like_days(self, day: date) -> list[Profile]:
        """The median of the reference's other days, and of those on the same day of the week."""
        days = self.history.days
        others = sorted(set(self.history.reference_days) - {day}, key=lambda other: (self.share(days[other]), other))
        groups = others, [other for other in others if other.weekday() == day.weekday()]
        return [days[group[len(group) // 2]] for group in groups if group]


def tail_of(evidence: Evidence, history: History | None) -> Tail | None:
    """The step whose share of the reference is nearest to the top share, as a multiple. None if all scores tie."""
    if not history:
        return None
    steps = [Tail(history, int(row.cell), row.lowest) for row in evidence.rows("tail_steps")]
    return min(
        (step for step in steps if 0 < step.reference_share < 1 - 1e-9),
        key=lambda step: (
            max(step.reference_share / evidence.top_share, evidence.top_share / step.reference_share),
            step.last_cell,
        ),
        default=None,
    )
