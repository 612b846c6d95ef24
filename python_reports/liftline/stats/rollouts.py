"""Finds the day from which a variant's returning units were given another variant."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from liftline.stats.moments import Floats

LEVEL = 1e-4
# A step of a roll-out moves over this share of the units that return on its days. Less is a trickle of stray rows.
SMALLEST_STEP = 0.05
# A step may begin late in a day, with too few moves to be significant. That day counts if this share moved.
FIRST_SIGN = 0.1
# A flow is one-way if it is this many times the flow back.
ONE_WAY = 3
# Where only a change of variant is logged, every unit that returns has moved. This share of all units must then move.
FEWEST_MOVED = 0.1


@dataclass(frozen=True, slots=True)
class Rollout:
    variant: int
    to_variant: int  # the one that took most of them
    day: int
    moved: int
    is_partial: bool = False  # it is not clear that most of the returning units moved


@dataclass(frozen=True, slots=True)
class _Flows:
    """One variant's counts, by day."""

    left: Floats
    stayed: Floats
    joined: Floats
    returned_elsewhere: Floats  # the other variants' returning units, those that joined included


def find_rollouts(returns: ArrayLike, units: ArrayLike) -> list[Rollout]:
    """`returns[day, first, seen]` counts the units that entered in the variant `first` on an earlier day, and were
    seen in the variant `seen`. A unit counts on each day that it stays, and once when it moves. `units` are those
    that entered each variant, whether or not they moved later."""
    table, entered = np.asarray(returns, dtype=float), np.asarray(units, dtype=float)
    stayed, returned = np.einsum("dvv->dv", table), table.sum(axis=2)
    left, joined = returned - stayed, table.sum(axis=1) - stayed
    elsewhere = returned.sum(axis=1, keepdims=True) - returned
    rollouts = []
    for variant in np.flatnonzero(left.sum(axis=0)).tolist():
        flows = _Flows(left[:, variant], stayed[:, variant], joined[:, variant], elsewhere[:, variant])
        majority_day = _first_day_of_majority(flows)
        first_day = _first_day_of_steps(flows, majority_day)
        if first_day is None:
            continue
        moved = flows.left[first_day:].sum()
        logs_every_visit = stayed.sum() >= moved / 4
        if not logs_every_visit and moved < FEWEST_MOVED * entered[variant]:
            continue
        is_partial = majority_day is None and not _moved_most_in_all(flows, first_day, entered[variant])
        destinations = table[first_day:, variant].sum(axis=0)
        destinations[variant] = 0
        rollouts.append(Rollout(variant, int(destinations.argmax()), first_day, int(moved), is_partial))
    return rollouts


def _first_day_of_majority(flows: _Flows) -> int | None:
    """The start of a span of days in which most of the returning units moved."""
    days = _span_of_greatest_sum(flows.left - flows.stayed)
    moved = flows.left[days].sum()
    # An unstable assignment moves as many units in as out.
    is_majority = _outnumbers(moved, flows.stayed[days].sum()) and _outnumbers(moved, flows.joined[days].sum())
    return days.start if is_majority else None


def _first_day_of_steps(flows: _Flows, majority_day: int | None) -> int | None:
    """Goes back from step to step, over any quiet days between them."""
    excess = flows.left - SMALLEST_STEP * (flows.left + flows.stayed)
    first_day = majority_day
    while first_day and flows.left[first_day - 1] > FIRST_SIGN * (flows.left + flows.stayed)[first_day - 1]:
        first_day -= 1
    while _is_one_way(flows, step := _span_of_greatest_sum(excess[:first_day])):
        first_day = step.start
    return first_day


def _moved_most_in_all(flows: _Flows, first_day: int, entered: float) -> bool:
    """Stayers count on every day that they return, but there are no more of them than the units that never moved."""
    days = slice(first_day, None)
    stayers = min(flows.stayed[days].sum(), max(0, entered - flows.left.sum()))
    return _is_one_way(flows, days) and _outnumbers(flows.left[days].sum(), stayers)


def _is_one_way(flows: _Flows, days: slice) -> bool:
    """Both in number and as a share of those who return: on an unequal split, an unstable assignment is lopsided in
    one or the other."""
    left, joined = flows.left[days].sum(), flows.joined[days].sum()
    here, elsewhere = left + flows.stayed[days].sum(), flows.returned_elsewhere[days].sum()
    if not (left > ONE_WAY * joined and left * elsewhere > ONE_WAY * joined * here and _outnumbers(left, joined)):
        return False
    # The binomial chance that so few would join, if units everywhere moved at one rate.
    rate = (left + joined) / (here + elsewhere)
    return bool(special.betainc(elsewhere - joined, joined + 1, 1 - rate) < LEVEL)


def _span_of_greatest_sum(values: Floats) -> slice:
    totals = np.concatenate([[0], np.cumsum(values)])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    start = stop - int(totals[: stop + 1][::-1].argmin())
    return slice(start, stop)


def _outnumbers(count: float, other: float) -> bool:
    """The one-sided sign test."""
    return count > other and bool(special.betainc(count, other + 1, 0.5) < LEVEL)
