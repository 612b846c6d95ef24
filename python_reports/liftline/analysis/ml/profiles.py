"""Each day's counts of the score and of the features, and the reference that they are compared with."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from liftline import wording
from liftline.analysis.ml.evidence import Evidence
from liftline.stats.ml.drift import drift, likeliest_rate

Counts = NDArray[np.float64]

SCORE, BARS, TAIL = 0, -1, -2  # the profiles that are not features
NULL_CELL = 0
CELLS = 26  # the last is cell -1: outside the reference
WARN_PSI, FAIL_PSI = 0.1, 0.25
GROSS_PSI = 1  # of the share of nulls alone
ALPHA = 0.001  # of a day's change being noise
LOST_SHARE = 0.9  # of the values that the reference had


@dataclass
class Profile:
    counts: Counts
    labelled: Counts
    varies: bool = False

    def __add__(self, other: "Profile") -> "Profile":
        return Profile(self.counts + other.counts, self.labelled + other.labelled, self.varies or other.varies)

    @property
    def null_share(self) -> float:
        return float(self.counts[NULL_CELL] / self.counts.sum())

    @property
    def has_both_classes(self) -> bool:
        return bool(0 < self.labelled.sum() < self.counts.sum())

    @property
    def is_constant(self) -> bool:
        return not self.varies and np.count_nonzero(self.counts[1:]) == 1


@dataclass(frozen=True)
class History:
    """One feature, or the score."""

    name: str | None
    reference: Profile
    days: dict[date, Profile]
    is_own_reference: bool  # no day lies beyond the reference
    reference_days: list[date]  # none if the reference is a table
    faulty_days: list[date]  # of the reference period, and left out of it

    @property
    def is_of_the_day(self) -> bool:
        """Whether it is the same for all units on each day, but not on all days, as the day of the week is."""
        days = self.days.values()
        return all(day.is_constant for day in days) and len({day.counts[1:].argmax() for day in days}) > 1

    def is_usual_for_weekday(self, day: date) -> bool:
        """Whether a day is just like the reference's earlier days on the same day of the week."""
        alike = [self.days[each] for each in self.reference_days if each < day and each.weekday() == day.weekday()]
        return bool(alike) and drift(_total(alike).counts, self.days[day].counts).psi < WARN_PSI / 2


def histories(evidence: Evidence) -> dict[int, History]:
    profiles: dict[tuple[str, int], dict[date, Profile]] = {}
    for row in sorted(evidence.rows("score_profiles"), key=lambda row: row.day):
        days = profiles.setdefault((row.role, int(row.feature)), {})
        profile = days.setdefault(row.day, Profile(np.zeros(CELLS), np.zeros(CELLS)))
        profile.counts[int(row.cell)], profile.labelled[int(row.cell)] = row.scored_rows, row.labelled_rows
        profile.varies |= bool(row.varies)

    has_table = evidence.definition["reference_input"] is not None
    sources = dict.fromkeys((SCORE, BARS, TAIL), (None, has_table))
    sources |= {each["number"]: (each["name"], each["in_reference_table"]) for each in evidence.definition["features"]}
    reference_days = {row.day for row in evidence.days(evidence.outcome) if row.is_reference}
    rate = _production_rate(evidence, profiles.get(("reference", SCORE), {}), profiles.get(("production", SCORE), {}))
    faulty_by_number = {
        number: _faulty_days(days, reference_days)
        for (role, number), days in profiles.items()
        if role == "production" and number not in (BARS, TAIL)
    }
    # A score made without one of its features is no reference either, unless no other is left.
    any_faulty = sorted({day for days in faulty_by_number.values() for day in days})
    faulty_scores = any_faulty if reference_days - set(any_faulty) else faulty_by_number.get(SCORE, [])
    found = {}
    for number, (name, in_table) in sources.items():
        days = profiles.get(("production", number), {})
        if in_table:
            faulty, sound = [], []
            parts = [_at_rate(rate, each) for each in profiles.get(("reference", number), {}).values()]
        else:
            faulty = faulty_by_number.get(number, []) if name else faulty_scores
            sound = [day for day in days if day in reference_days and day not in faulty]
            parts = [days[day] for day in sound]
        if parts and days:
            is_own_reference = not in_table and set(days) <= reference_days
            found[number] = History(name, _total(parts), days, is_own_reference, sound, faulty)
    return found


def _production_rate(evidence: Evidence, reference: dict[date, Profile], days: dict[date, Profile]) -> float | None:
    """The rate of positives; until a day has its labels, the one that the first day's scores suggest."""
    overall, training = evidence.latest("all"), next(iter(reference.values()), None)
    if overall and overall.ranking:
        return overall.ranking.base_rate
    if not days or not training or not training.has_both_classes:
        return None
    return likeliest_rate(training.labelled, training.counts - training.labelled, days[min(days)].counts)


def _at_rate(rate: float | None, training: Profile) -> Profile:
    """Extra positives in a sampled training set would pass for drift, so the classes are weighted back."""
    if rate is None or not training.has_both_classes:
        return training
    size, positives = training.counts.sum(), training.labelled.sum()
    shares = rate * training.labelled / positives + (1 - rate) * (training.counts - training.labelled) / (
        size - positives
    )
    effective_size = 1 / (rate**2 / positives + (1 - rate) ** 2 / (size - positives))
    return Profile(shares * effective_size, training.labelled, training.varies)


def _faulty_days(history: dict[date, Profile], reference_days: set[date]) -> list[date]:
    """The days of a reference period on which the values were lost, or far more were null than on its usual day and
    on the same day of later weeks. Kept in the reference, they would make every sound day look like drift.
    """
    days = {day: profile for day, profile in history.items() if day in reference_days}
    if len(days) < 2 or all(profile.is_constant for profile in days.values()):
        return []
    lost = [
        day
        for day, profile in days.items()
        if loss(_total([other for other in days.values() if other is not profile]), profile)
    ]
    rest = [profile for day, profile in days.items() if day not in lost]
    if not rest:
        return []

    def is_odd(day: date) -> bool:
        later = [profile for other, profile in history.items() if other > day and other.weekday() == day.weekday()]
        if not later:
            return _has_more_nulls(days[day], rest, GROSS_PSI)
        return _has_more_nulls(days[day], rest, WARN_PSI) and _has_more_nulls(days[day], later, WARN_PSI)

    return [day for day in days if day in lost or is_odd(day)]


def _has_more_nulls(profile: Profile, others: list[Profile], least_psi: float) -> bool:
    usual = sorted(others, key=lambda each: each.null_share)[(len(others) - 1) // 2]
    found = drift(*(np.array([each.counts[NULL_CELL], each.counts[1:].sum()]) for each in (usual, profile)))
    return profile.null_share > usual.null_share and found.psi >= least_psi and found.p_value < ALPHA


def _total(parts: list[Profile]) -> Profile:
    return sum(parts[1:], parts[0])


def loss(reference: Profile, day: Profile) -> str | None:
    """How a feature is lost, if a day has enough rows to rule out luck."""
    rows, values = day.counts.sum(), day.counts[1:].sum()
    had = 1 - reference.null_share
    if values <= (1 - LOST_SHARE) * had * rows and had * rows >= 20:
        return "null" if values == 0 else f"null for {wording.share(day.null_share)} of units"
    if day.is_constant and had > 0:
        commonest = reference.counts[1:].max() / reference.counts[1:].sum()
        is_news = commonest**values < ALPHA**2 or (commonest == 1 and reference.varies and values >= 1000)
        return "constant" if is_news else None
    return None
