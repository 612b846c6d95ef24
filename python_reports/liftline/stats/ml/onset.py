"""When a series that was level began to fall."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

Floats = NDArray[np.float64]

# The 95% point of the likelihood ratio for the place of a step, -2 ln(1 - sqrt(0.95)) (Siegmund, 1988).
CRITICAL = -2 * math.log(1 - math.sqrt(0.95))
# The best of many starts and shapes fits noise too, so a fall must beat a level by more: chi-square's 99.9% point.
CLEAR_FALL = 10.83
FEWEST_POINTS = 4
_PARAMETERS = 3  # the level, the size of the fall and its start
_CORRELATIONS = (0, 0.3, 0.6, 0.8, 0.9, 0.95)


@dataclass(frozen=True, slots=True)
class Onset:
    """Positions in the series of the first point that is below the level."""

    position: int
    low: int | None  # None if the fall may have begun before the series did
    high: int


def onset(times: Floats, values: Floats, variances: Floats, reach: float) -> Onset | None:
    """Fits a level and then a fall, for every start and many shapes of fall, by generalised least squares. The
    interval holds the starts whose best fit is within `CRITICAL` of the best of all. The estimate is the median of
    the starts, weighted by their likelihoods. None if no fall fits clearly better than a level.

    Points less than `reach` apart share outcomes, so their errors are correlated. How strongly is fitted too.
    """
    if len(times) < FEWEST_POINTS:
        return None
    falls = _falls(times)
    overlap = np.maximum(0, 1 - np.abs(times[:, None] - times) / reach)
    sizes = np.sqrt(np.outer(variances, variances))
    covariances = (sizes * (each * overlap + (1 - each) * np.eye(len(times))) for each in _CORRELATIONS)
    fit = min((_fit(values, falls, covariance) for covariance in covariances), key=lambda fit: fit.deviance)

    # Real days differ by more than sampling explains, which widens the interval.
    best = float(fit.misfits.min())
    dispersion = max(1.0, best / (len(times) - _PARAMETERS))
    if (fit.level_misfit - best) / dispersion < CLEAR_FALL:
        return None
    ratios = (fit.misfits - best) / dispersion
    likely = np.flatnonzero(ratios <= CRITICAL)
    weights = np.cumsum(np.exp(-ratios / 2))
    position = int(np.clip(np.searchsorted(weights, weights[-1] / 2), likely[0], likely[-1]))
    return Onset(position, int(likely[0]) or None, int(likely[-1]))


@dataclass(frozen=True, slots=True)
class _Fit:
    misfits: Floats  # the least sum of squares for each start
    level_misfit: float  # with no fall
    deviance: float  # of the best start, with the scale of the errors left free


def _falls(times: Floats) -> Floats:
    """By time, start and shape: how much of the fall has happened. It comes at once, at a steady pace or ever faster,
    and then either levels off or lasts to the end.
    """
    since_start = (times[:, None] - times) / np.median(np.diff(times))
    elapsed = np.where(since_start >= 0, since_start + 1, 0)
    lengths = np.unique(np.geomspace(1, elapsed.max(), 12).round())
    steady = np.minimum(1, elapsed[:, :, None] / lengths)
    return np.concatenate([steady, steady**2], axis=2)


def _fit(values: Floats, falls: Floats, covariance: Floats) -> _Fit:
    count = len(values)
    root = np.linalg.cholesky(covariance)
    whitened = solve_triangular(root, np.column_stack([np.ones(count), values, falls.reshape(count, -1)]), lower=True)
    level = whitened[:, 0] / np.linalg.norm(whitened[:, 0])
    centred = whitened - np.outer(level, level @ whitened)
    residuals, shapes = centred[:, 1], centred[:, 2:]

    # Only a fall may explain the residuals, never a rise.
    explained = np.minimum(0, residuals @ shapes) ** 2 / np.maximum(np.sum(shapes**2, axis=0), 1e-9)
    level_misfit = float(residuals @ residuals)
    misfits = level_misfit - explained.reshape(falls.shape[1:]).max(axis=1)
    deviance = count * math.log(max(float(misfits.min()), 1e-12)) + 2 * float(np.log(np.diag(root)).sum())
    return _Fit(misfits, level_misfit, deviance)
