"""New units on each day, and how active they are: as they were, and then as they would go on."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import special

from liftline.stats.moments import Floats

LONGEST_DAYS = 730
WEEK = 7
DAYS_TO_SEE_A_FALL = 2 * WEEK

SCALES = np.geomspace(0.05, 1000, 60)
SHAPES = np.geomspace(0.005, 200, 240)
INFLOWS = np.geomspace(0.001, 3, 60)  # steady, as a multiple of the fall's first day
NONE = np.zeros(1)
# Half of chi-square's 95% point at two degrees of freedom: a fall or an inflow must explain this much to be believed.
EVIDENCE = 3.0
# Of entrants' activity to the number of them. In a pool of steady visitors it is 1/s, which is below 1.
ELASTICITIES = np.linspace(0, 1, 101)
LEAST_ACTIVITY = 0.01


def project_arrivals(observed: Sequence[float], days: int = LONGEST_DAYS) -> Floats:
    """The `observed` new units on consecutive days, carried on to `days` days.

    If people visit at steady rates that vary as a gamma distribution, first visits fall as (1 + t/a)^-s
    (Morrison and Schmittlein, 1988). That runs from a constant stream, at s = 0, to a pool that empties. People
    who are new to the product add a steady inflow. Both are fitted by Poisson likelihood, with a factor for each
    weekday. Under two weeks cannot tell a fall from the weekdays, so their level is kept. A rise is never carried on.
    """
    counts = np.asarray(observed, dtype=float)
    if counts.size >= days or not counts.any():
        return np.pad(counts, (0, max(0, days - counts.size)))[:days]
    if counts.size < WEEK:
        return np.pad(counts, (0, days - counts.size), constant_values=counts.mean())

    weekday = np.eye(WEEK)[np.arange(days) % WEEK]
    past = weekday[: counts.size]
    curve = _fitted_fall(tuple(observed), days)
    projected = curve * (weekday @ ((counts @ past) / (curve[: counts.size] @ past)))
    return np.concatenate([counts, projected[counts.size :]])


def project_activity(observed: Sequence[float], totals: Sequence[float], days: int = LONGEST_DAYS) -> Floats:
    """For each day, its entrants' mean of a metric, as a multiple of the mean of those who were measured.

    `observed` is as for `project_arrivals`. `totals` has the metric's sum over each day's entrants, for the first
    days or for all.

    Frequent visitors enter first, so as new units grow scarcer they also grow less active. The mean is taken to go
    as a power of the fitted fall in arrivals, chosen by Poisson quasi-likelihood. With no fall it stays level.
    """
    sums = np.asarray(totals, dtype=float)
    counts = np.asarray(observed, dtype=float)[: sums.size]
    if np.count_nonzero(counts) < 2 or not sums.sum():
        return np.ones(days)
    fall = np.maximum(_fitted_fall(tuple(observed), max(days, len(observed))), 1e-100)
    curves = fall ** ELASTICITIES[:, None]
    curves /= np.average(curves[:, : sums.size], axis=1, weights=counts)[:, None]
    best = (np.log(curves[:, : sums.size]) @ (sums / sums.sum())).argmax()
    activity: Floats = np.maximum(curves[best, :days], LEAST_ACTIVITY)
    return activity


@lru_cache(maxsize=8)
def _fitted_fall(observed: tuple[float, ...], days: int) -> Floats:
    """By a search of the grid. Each weekday's factor has a closed form, and drops out of the likelihood."""
    if len(observed) < DAYS_TO_SEE_A_FALL:
        return np.ones(days)
    counts, weekday = np.array(observed, dtype=float), np.eye(WEEK)[np.arange(len(observed)) % WEEK]
    ages = np.log1p((np.arange(days) + 0.5) / SCALES[:, None])
    ages -= ages[:, :1]
    past, totals = ages[:, : counts.size], counts @ weekday

    def log_likelihoods(shape: float, inflow: float) -> Floats:
        curves = np.exp(-shape * past) + inflow + 1e-300
        likelihoods: Floats = np.log(curves) @ counts - special.xlogy(totals, curves @ weekday).sum(axis=1)
        return np.where(shape * past[:, WEEK] < 600, likelihoods, -np.inf)

    def best(shapes: Floats, inflows: Floats) -> tuple[float, Floats]:
        grid = np.array([[log_likelihoods(shape, inflow) for inflow in inflows] for shape in shapes])
        shape, inflow, scale = np.unravel_index(grid.argmax(), grid.shape)
        return grid.max(), np.exp(-shapes[shape] * ages[scale]) + inflows[inflow]

    level, fall, fall_to_inflow = best(NONE, NONE), best(SHAPES, NONE), best(SHAPES[::4], INFLOWS)
    simpler = fall if fall[0] - level[0] > EVIDENCE else level
    return (fall_to_inflow if fall_to_inflow[0] - max(fall[0], level[0]) > EVIDENCE else simpler)[1]


def days_to_enrol(units: float, arrivals: Sequence[float]) -> int | None:
    """The day, counted from 1, by which this many units have entered; None if they never do."""
    day = int(np.cumsum(arrivals).searchsorted(units - 1e-6))
    return day + 1 if day < len(arrivals) else None
