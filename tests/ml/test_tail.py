"""The alarm on the top of the scores, on hand-made counts."""

from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import binomtest

from liftline.analysis.ml.profiles import History, Profile
from liftline.analysis.ml.tail import Tail
from liftline.stats.ml.drift import share_change

DAYS = [date(2026, 3, 2) + timedelta(number) for number in range(14)]


def last_status(random, units, shares):
    """The first week is the reference, and the last day is a Sunday."""
    days = {
        day: Profile(np.array([0.0, hits, units - hits]), np.zeros(3))
        for day, hits in zip(DAYS, random.binomial(units, shares, len(DAYS)), strict=True)
    }
    reference = sum((days[day] for day in DAYS[1:7]), days[DAYS[0]])
    return Tail(History(None, reference, days, False, DAYS[:7], []), 1, 0.5).status(DAYS[-1])


def test_the_test_of_a_share_is_the_exact_binomial():
    for hits, before in [(9, 22), (0, 40), (3, 0), (4, 28)]:
        tails = [binomtest(hits, hits + before, 1 / 8, alternative=side).pvalue for side in ("less", "greater")]
        assert share_change(before, 560, hits, 80) == pytest.approx(min(1, 2 * min(tails)))


@pytest.mark.parametrize("units", [50, 200, 5000, 10_000_000])
@pytest.mark.parametrize("pattern", ["alike", "wobbling", "high weekends", "one odd day"])
def test_healthy_days_of_any_size_raise_no_alarm(units, pattern):
    random = np.random.default_rng(9)
    shares = {
        "alike": lambda: 0.04,
        "wobbling": lambda: 0.04 * np.exp(random.normal(0, 0.1, len(DAYS))),
        "high weekends": lambda: [0.08 if day.weekday() > 4 else 0.024 for day in DAYS],
        "one odd day": lambda: [0.22 if day == DAYS[2] else 0.01 for day in DAYS],
    }[pattern]
    alarms = np.mean([last_status(random, units, shares()) != "pass" for _ in range(1000)])
    print(units, pattern, alarms)
    assert alarms <= 0.01


@pytest.mark.parametrize(
    ("units", "share", "status"), [(1500, 0.097, "fail"), (50_000, 0.07, "warn"), (1500, 0.01, "fail")]
)
def test_a_real_change_is_found_in_either_direction(units, share, status):
    random = np.random.default_rng(10)
    assert np.mean([last_status(random, units, [0.04] * 13 + [share]) == status for _ in range(200)]) >= 0.9
