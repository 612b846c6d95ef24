"""The day on which a decline began, by simulation."""

import numpy as np
import pytest
from scipy.stats import norm

from liftline.stats.ml.onset import onset

DAYS, START, RUNS = np.arange(28.0), 12, 300
SINCE = np.maximum(0, DAYS - START + 1)
FALLS = {
    "sudden": SINCE > 0,
    "steady": SINCE / SINCE[-1],
    "levelling off": 1 - np.exp(-SINCE / 4),
    "ever faster": (SINCE / SINCE[-1]) ** 2,
}


def daily_aucs(random, truth, window, events=80):
    """An event is a positive on each day whose window holds it. Its unit keeps most of its score from day to day."""
    lasting = random.normal(size=(len(DAYS) + window - 1, events))
    shared = np.lib.stride_tricks.sliding_window_view(lasting, window, axis=0).reshape(len(DAYS), -1)
    scores = 0.95 * shared + np.sqrt(1 - 0.95**2) * random.normal(size=shared.shape)
    placements = norm.cdf(scores + np.sqrt(2) * norm.ppf(truth)[:, None])
    return placements.mean(axis=1), np.full(len(DAYS), placements.var(axis=1).mean() / shared.shape[1])


@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize("shape", FALLS)
def test_the_interval_covers_the_first_day_of_the_fall(shape, window):
    random = np.random.default_rng(6)
    found = [onset(DAYS, *daily_aucs(random, 0.8 - 0.12 * FALLS[shape], window), window) for _ in range(RUNS)]
    dated = [each for each in found if each]
    covered = np.mean([(each.low or 0) <= START <= each.high for each in dated])
    width = np.median([each.high - (each.low or 0) + 1 for each in dated])
    error = np.median([abs(each.position - START) for each in dated])
    print(f"{shape}, window {window}: {len(dated)} dated, {covered:.0%} covered, {width} days wide, {error} days out")
    assert len(dated) >= 0.9 * RUNS
    assert covered >= 0.93
    assert width <= (7 if shape == "sudden" else 21)
    assert error <= (1 if shape == "sudden" else 4)


def test_a_level_series_is_seldom_given_a_date_and_a_rising_one_never():
    random = np.random.default_rng(7)
    level = [onset(DAYS, *daily_aucs(random, np.full(len(DAYS), 0.8), 3), 3) for _ in range(RUNS)]
    assert np.mean([each is not None for each in level]) <= 0.04
    assert onset(DAYS, 0.6 + 0.01 * DAYS, np.full(len(DAYS), 1e-4), 1) is None


def test_a_fall_from_the_first_day_has_no_earliest_start():
    assert onset(DAYS, 0.9 - 0.01 * DAYS, np.full(len(DAYS), 1e-4), 1).low is None
