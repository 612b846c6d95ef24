"""Finds runs of days with next to no rows, where the days around them say that there should be many.

A run is compared with the same weekdays in the weeks on either side, by a quasi-Poisson likelihood-ratio test
(McCullagh and Nelder, Generalized Linear Models, chapter 9). So weekends, weekly batches, rare events and
uneven volumes all count as usual.
"""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from liftline.stats.moments import Floats

MOST_MISSING = 0.1  # of the unit-days in a primary's or a guardrail's windows
LEVEL = 1e-5  # for one run; a test has many, and is read every day
DOUBTFUL_LEVEL = 1e-3
NEXT_TO_NONE = 0.05  # of the usual rows
MOST_IN_TRICKLE = 0.2  # of the usual rows, on any one day of a run at the end
DRIED_UP = 0.01  # of the usual rows
STILL_BUSY = 1 / 3  # of the usual rows, just before an abrupt fall
FEWEST_ROWS_DUE = 10  # with fewer, no run can reach LEVEL
REFERENCE_DAYS = 28  # on each side
FEWEST_BUSY_DAYS = 7  # fewer may be a burst, as of errors in an incident
ENOUGH_HISTORY = 14  # days
OFTEN_EMPTY = 1 / 3  # of the days

Days = NDArray[np.intp]
Place = Literal["start", "middle", "end"]


@dataclass(frozen=True, slots=True)
class Gap:
    """At the `start` there is no row before it, and at the `end` no usual day after it."""

    days: list[int]  # positions in the counts
    place: Place
    may_be_usual: bool  # the evidence is doubtful, or the fact has few busy days, or is often empty


def find_gaps(counts: ArrayLike, closed: ArrayLike = (), since: int = 0) -> list[Gap]:
    """`counts` are the rows of consecutive days. Days at the positions `closed` are neither tested nor taken as
    usual. Runs that end before the position `since` are not tested."""
    rows = np.asarray(counts, dtype=float)
    open_days = np.setdiff1d(np.arange(rows.size), closed)
    if not rows[open_days].any():
        return []
    runs = list(_low_runs(rows, open_days))
    history = _History(rows, open_days[np.argmax(rows[open_days] > 0) :], runs, since)
    gaps = (history.gap(run) for run in runs if run[-1] >= since)
    return [gap for gap in gaps if gap]


def share_of_unit_days(days: ArrayLike, units: ArrayLike, first_days: ArrayLike, last_days: ArrayLike) -> float:
    """The share of the cohorts' unit-days that falls on `days`. Each cohort's window includes both its ends."""
    first, last, chosen = np.asarray(first_days), np.asarray(last_days), np.sort(days)
    length = np.maximum(last - first + 1, 0)
    inside = np.maximum(np.searchsorted(chosen, last, side="right") - np.searchsorted(chosen, first), 0)
    return float(np.dot(units, inside) / max(np.dot(units, length), 1))


def _is_low(rows: Floats, usual: Floats | float, share: float = NEXT_TO_NONE) -> NDArray[np.bool_]:
    """The half row lets one stray row stand in a gap of a small fact."""
    return rows <= share * usual + 0.5


def _low_runs(rows: Floats, days: Days) -> Iterator[Days]:
    """Runs of days far below the last fourteen that were not, and the days before the first row."""
    recent: list[float] = []
    run: list[int] = []
    usual, limit = 0.0, 0.0
    for position, (day, count) in enumerate(zip(days.tolist(), rows[days].tolist(), strict=True)):
        if count <= limit:
            run.append(day)
            continue
        if run and _is_trickle(rows[days[position - len(run) :]], usual):
            run += days[position:].tolist()
            break
        if run:
            yield np.array(run)
        run, recent = [], [*recent[-13:], count]
        usual = statistics.median_low(recent)
        limit = NEXT_TO_NONE * usual + 0.5
    if run:
        yield np.array(run)


def _is_trickle(rows: Floats, usual: float) -> bool:
    """Next to no rows in all. One day that is a little above the rest does not show that the load is back."""
    return bool(rows.max() < MOST_IN_TRICKLE * usual and rows.mean() < NEXT_TO_NONE * usual)


class _History:
    """A fact's open days from its first row on, against which each low run is tested."""

    def __init__(self, rows: Floats, days: Days, runs: list[Days], since: int) -> None:
        self.rows, self.days, self.since = rows, days, since
        self.has_history = np.count_nonzero(days < since) >= ENOUGH_HISTORY
        self.is_low = np.zeros(rows.size, dtype=bool)
        for run in runs:
            self.is_low[run] = True
        self.most_by_weekday = np.zeros(7)
        np.maximum.at(self.most_by_weekday, days % 7, rows[days])

    def gap(self, run: Days) -> Gap | None:
        if self.most_by_weekday[run % 7].sum() < FEWEST_ROWS_DUE:
            return None
        before, after = self.days[self.days < run[0]][-REFERENCE_DAYS:], self.days[self.days > run[-1]][:REFERENCE_DAYS]
        place: Place = "start" if not before.size else "middle" if after.size else "end"
        reference = np.concatenate([before, after])
        rows = self._without_spikes(reference)
        weekday_totals = np.bincount(reference % 7, rows[reference], 7)
        usual = weekday_totals / np.maximum(np.bincount(reference % 7, minlength=7), 1)
        level = min(1, self._level(before[::-1], usual), self._level(after, usual))
        due = level * usual[run % 7]

        is_missing = _is_low(rows[run], due)
        if place == "end":
            if not self._has_stalled(run, before, level * usual):
                return None
            if _is_low(rows[run].sum(), due.sum()):
                is_missing = _is_low(rows[run], due, MOST_IN_TRICKLE)
        # A weekday that is always quiet is not missing, even within a gap.
        is_missing &= usual[run % 7] > NEXT_TO_NONE * usual.mean()
        days, found, rows_due = run[is_missing], rows[run[is_missing]].sum(), due[is_missing].sum()
        if rows_due < FEWEST_ROWS_DUE:
            return None

        deviance = _deviance(found, rows_due, weekday_totals[np.unique(days % 7)].sum())
        p_value = self._p_value(deviance, rows, reference)
        if p_value >= DOUBTFUL_LEVEL:
            return None
        busy_days = int(np.count_nonzero(~_is_low(rows[reference], due.max())))
        may_be_usual = p_value >= LEVEL or busy_days < FEWEST_BUSY_DAYS or self._is_often_empty(run, days.size, usual)
        return Gap(days.tolist(), place, may_be_usual)

    def _has_stalled(self, run: Days, before: Days, usual: Floats) -> bool:
        """A load stops within a day. Rows that dwindle for longer are the fact's own doing."""
        if _is_low(self.rows[run[1:4]].sum(), usual[run[1:4] % 7].sum(), DRIED_UP):
            return True
        last_days = before[usual[before % 7] > usual.mean() / 2][-2:]
        was_busy = (self.rows[last_days] > STILL_BUSY * usual[last_days % 7]).any()
        return bool(was_busy and _is_low(self.rows[run[1:]].sum(), usual[run[1:] % 7].sum()))

    def _p_value(self, deviance: float, rows: Floats, reference: Days) -> float:
        if self.has_history:
            # Or several gaps would hide each other.
            reference = reference[(reference < self.since) | ~self.is_low[reference]]
        by_weekday = reference[np.argsort(reference % 7, kind="stable")]
        is_pair = np.diff(by_weekday % 7) == 0
        # Weekly differences are free of the weekday pattern, but a short history has too few of them.
        weekly = _quasi_poisson(deviance, rows[by_weekday[:-1][is_pair]], rows[by_weekday[1:][is_pair]])
        daily = _quasi_poisson(deviance, rows[reference[:-1]], rows[reference[1:]])
        return min(weekly, daily)

    def _without_spikes(self, reference: Days) -> Floats:
        """A sale or a backfill says nothing about how low a day can be, so it is cut to twice its weekday's median."""
        rows = self.rows.copy()
        for weekday in range(7):
            days = reference[reference % 7 == weekday]
            if days.size:
                rows[days] = np.minimum(rows[days], 2 * statistics.median_high(rows[days].tolist()) + 3)
        return rows

    def _level(self, nearest_first: Days, usual: Floats) -> float:
        """How busy the seven nearest days with rows were, against their weekdays' means."""
        days = nearest_first[~self.is_low[nearest_first]][:7]
        return float(self.rows[days].sum() / usual[days % 7].sum()) if days.size else 1.0

    def _is_often_empty(self, run: Days, length: int, usual: Floats) -> bool:
        """Whether busy weekdays are so often empty, as with irregular batches, that a gap of this length is no
        surprise. It goes by the days before `since`, if there are enough."""
        others = np.setdiff1d(self.days, run)
        days = others[others < self.since] if self.has_history else others
        days = days[usual[days % 7] > usual.mean() / 2]
        is_empty = _is_low(self.rows[days], usual[days % 7])
        share = is_empty.sum() / max(1, is_empty.size)
        runs = np.count_nonzero(np.diff(is_empty.astype(int), prepend=0) == 1)
        return bool(share > OFTEN_EMPTY or (runs > 1 and share**length >= LEVEL))


def _deviance(found: float, due: float, reference_rows: float) -> float:
    """For two Poisson counts, given their sum, so that it allows for the error in what is `due`."""
    observed = np.array([found, reference_rows])
    expected = np.array([due, reference_rows]) * observed.sum() / (due + reference_rows)
    return 2 * float(special.rel_entr(observed, expected).sum()) if found < due else 0.0


def _quasi_poisson(deviance: float, first: Floats, second: Floats) -> float:
    """The p-value. The dispersion comes from differences within pairs of days, which a trend hardly inflates."""
    sums = first + second
    if not sums.any():
        return 1.0
    dispersion = max(1.0, ((first - second) ** 2).sum() / sums.sum())
    # Satterthwaite's count of the pairs that matter, less a third since neighbouring pairs share a day.
    df = 2 / 3 * sums.sum() ** 2 / (sums**2).sum()
    return float(special.stdtr(df, -math.sqrt(deviance / dispersion)))
