"""Finds the day from which a variant's returning units were given another variant."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from liftline.stats.moments import Floats

LEVEL = 1e-4
# A roll-out is dated from the first day on which this share moved, since it may begin late in a day.
FIRST_SIGN = 0.1
# Where only a change of variant is logged, every unit that returns has moved. This share of all units must then move.
FEWEST_MOVED = 0.1


@dataclass(frozen=True, slots=True)
class Rollout:
    variant: int
    to_variant: int  # the one that took most of them
    day: int
    moved: int


def find_rollouts(returns: ArrayLike, units: ArrayLike) -> list[Rollout]:
    """`returns[day, first, seen]` counts the units that entered in the variant `first` on an earlier day, and were
    seen in the variant `seen`. A unit counts on each day that it stays, and once when it moves. `units` are those
    that entered each variant."""
    table, entered = np.asarray(returns, dtype=float), np.asarray(units, dtype=float)
    stayed = np.einsum("dvv->dv", table)
    moved_out, moved_in = table.sum(axis=2) - stayed, table.sum(axis=1) - stayed
    rollouts = []
    for variant in np.flatnonzero(moved_out.sum(axis=0)).tolist():
        left, kept = moved_out[:, variant], stayed[:, variant]
        days = _span_of_greatest_sum(left - kept)
        moved = left[days].sum()
        # An unstable assignment moves as many units in as out.
        if not (_outnumbers(moved, kept[days].sum()) and _outnumbers(moved, moved_in[days, variant].sum())):
            continue
        logs_every_visit = stayed.sum() >= moved / 4
        if not logs_every_visit and moved < FEWEST_MOVED * entered[variant]:
            continue
        first_day = days.start
        while first_day and left[first_day - 1] > FIRST_SIGN * (left + kept)[first_day - 1]:
            first_day -= 1
        destinations = table[days, variant].sum(axis=0)
        destinations[variant] = 0
        rollouts.append(Rollout(variant, int(destinations.argmax()), first_day, int(left[first_day:].sum())))
    return rollouts


def _span_of_greatest_sum(values: Floats) -> slice:
    totals = np.concatenate([[0], np.cumsum(values)])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    start = stop - int(totals[: stop + 1][::-1].argmin())
    return slice(start, stop)


def _outnumbers(count: float, other: float) -> bool:
    """The one-sided sign test."""
    return count > other and bool(special.betainc(count, other + 1, 0.5) < LEVEL)
