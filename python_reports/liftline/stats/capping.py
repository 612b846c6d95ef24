"""What a cap removed from a metric, as a mean that can be compared between variants."""

import numpy as np

from liftline.stats.moments import Moments


def removed_by_cap(moments: Moments) -> Moments:
    """One column, whose mean is the uncapped estimate less the capped one.

    For a mean, the columns given are the capped value y and the amount removed r. For a ratio they are the capped
    numerator y and denominator d, then the amounts removed from each, r and s. The difference
    (ȳ + r̄)/(d̄ + s̄) - ȳ/d̄ then varies as its gradient times the columns: the delta method.
    """
    if moments.means.size == 2:
        return moments.select([1])
    y, d, r, s = moments.means
    if not d or not d + s:
        return Moments.empty(1)
    capped, uncapped = y / d, (y + r) / (d + s)
    of_uncapped = np.array([1, -uncapped, 1, -uncapped]) / (d + s)
    of_capped = np.array([1, -capped, 0, 0]) / d
    gradient = of_uncapped - of_capped
    squares = max(0.0, gradient @ moments.comoments @ gradient)
    return Moments(moments.count, np.array([uncapped - capped]), np.array([[squares]]))
