"""The population stability index, and the change in a single share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import betainc

from liftline.stats.tails import as_p_value, chi_square_test

SMALLEST_SHARE = 1e-4


@dataclass(frozen=True, slots=True)
class Drift:
    psi: float
    p_value: float


def drift(reference: NDArray[np.float64], current: NDArray[np.float64]) -> Drift:
    """From counts in the same cells. With no change, PSI / (1/n + 1/m) is chi-square (Yurdakul and Naranjo, 2020).

    An empty cell has no logarithm, so no share is taken as less than half a row of the smaller sample, or 0.01%.
    """
    is_used = (reference > 0) | (current > 0)
    sizes = float(reference.sum()), float(current.sum())
    least = max(SMALLEST_SHARE, 0.5 / min(sizes))
    before, after = (np.maximum(counts[is_used] / counts.sum(), least) for counts in (reference, current))
    psi = float(np.sum((after - before) * np.log(after / before)))
    test = chi_square_test(psi / (1 / sizes[0] + 1 / sizes[1]), max(1, int(is_used.sum()) - 1))
    return Drift(psi, test.p_value or 1.0)


def share_change(reference_hits: float, reference_size: float, hits: float, size: float) -> float:
    """The two-sided p-value of a change in a share, by the exact conditional binomial test: with no change, each of
    the hits falls in the current sample with a chance of its part of all rows. Counts need not be whole.
    """
    part = size / (size + reference_size)
    as_many = betainc(hits, reference_hits + 1, part) if hits else 1
    as_few = betainc(reference_hits, hits + 1, 1 - part) if reference_hits else 1
    return as_p_value(2 * min(as_many, as_few))


def likeliest_rate(
    positives: NDArray[np.float64], negatives: NDArray[np.float64], unlabelled: NDArray[np.float64]
) -> float:
    """The share of positives at which the two classes' counts best explain the unlabelled ones, in the same cells.

    Sampling adds positives to a training set, so the answer is at most its own share.
    """
    if_positive, if_negative = positives / positives.sum(), negatives / negatives.sum()

    def misfit(rate: float) -> float:
        return -float(unlabelled @ np.log(np.maximum(rate * if_positive + (1 - rate) * if_negative, SMALLEST_SHARE)))

    most = positives.sum() / (positives.sum() + negatives.sum())
    return float(minimize_scalar(misfit, bounds=(0, most), method="bounded").x)
