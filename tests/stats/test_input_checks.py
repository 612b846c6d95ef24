"""The rules behind `missing_days`, `early_rollout` and `unit_match`, on daily counts."""

import numpy as np
import pytest

from benchmarks.validity import healthy_inputs
from benchmarks.validity.healthy_inputs import FACTS, SPLITS
from liftline.stats.gaps import find_gaps, share_of_unit_days
from liftline.stats.matches import is_no_match_surprising
from liftline.stats.rollouts import Rollout, find_rollouts


def counts(days=56, mean=1000, changes=None, weekdays=(1,) * 7):
    rows = np.random.default_rng(0).poisson(mean * np.resize(weekdays, days))
    for positions, value in (changes or {}).items():
        rows[list(positions)] = value
    return rows


def sure_gaps(rows, **options):
    return [(gap.place, gap.days) for gap in find_gaps(rows, **options) if not gap.may_be_usual]


FIVE = range(30, 35)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(counts(changes={FIVE: 0}), [("middle", [*FIVE])], id="gap"),
        pytest.param(counts(changes={FIVE: 20}), [("middle", [*FIVE])], id="trickle"),
        pytest.param(counts(changes={FIVE: 200}), [], id="slow_days"),
        pytest.param(counts(mean=15, changes={FIVE: 0, (32,): 1}), [("middle", [*FIVE])], id="stray_in_small_fact"),
        pytest.param(counts(changes={FIVE: 0, (20,): 500_000}), [("middle", [*FIVE])], id="after_a_backfill"),
        pytest.param(counts(14, changes={range(4, 9): 0}), [("middle", [4, 5, 6, 7, 8])], id="short_history"),
        pytest.param(counts(changes={(30, 36): 0}), [("middle", [30]), ("middle", [36])], id="two_gaps"),
        pytest.param(counts(120, changes={range(30, 90): 0}), [("middle", [*range(30, 90)])], id="two_months"),
        pytest.param(
            counts(changes={range(31, 37): 0}, weekdays=(1, 1, 1, 1, 1, 0, 0)),
            [("middle", [31, 32, 35, 36])],
            id="over_a_closed_weekend",
        ),
        pytest.param(counts(changes={range(5): 0}), [("start", [*range(5)])], id="start"),
        pytest.param(counts(changes={range(50, 56): 0, (55,): 1}), [("end", [*range(50, 56)])], id="end"),
        pytest.param(counts(changes={range(44, 56): 20}), [("end", [*range(44, 56)])], id="trickle_at_end"),
        pytest.param(
            counts(changes={range(36, 56): 35, (40, 47, 55): 70}), [("end", [*range(36, 56)])], id="uneven_trickle"
        ),
        pytest.param(
            counts(changes={range(44, 56): 30, (43,): 200}), [("end", [*range(44, 56)])], id="stall_within_a_day"
        ),
        pytest.param(counts(changes={range(40, 56): 80}), [], id="lasting_fall"),
        pytest.param(counts(weekdays=(1, 1, 1, 1, 1, 0.03, 0.03)), [], id="quiet_weekend_at_end"),
        pytest.param(np.r_[counts(30), 1000 * 0.5 ** np.arange(9)].round(), [], id="halving"),
        pytest.param(np.r_[counts(30), 1000 * 0.7 ** np.arange(26)].round(), [], id="dwindling"),
        pytest.param(counts(changes={range(3, 56): 0}), [], id="one_burst"),
        pytest.param(np.zeros(30), [], id="no_rows"),
        pytest.param([], [], id="no_days"),
    ],
)
def test_gaps_are_found_where_rows_were_due(rows, expected):
    assert sure_gaps(rows) == expected


def test_scattered_gaps_are_usual_only_if_the_history_has_them_too():
    during, before = (30, 33, 34, 38, 42, 47), (3, 9, 10, 18, 22)
    assert [day for _, days in sure_gaps(counts(changes={during: 0}), since=28) for day in days] == [*during]
    gaps = find_gaps(counts(changes={before + during: 0}), since=28)
    assert gaps and all(gap.may_be_usual for gap in gaps)


def test_closed_days_and_earlier_gaps_are_not_tested():
    rows = counts(changes={(10, *FIVE): 0})
    assert sure_gaps(rows, closed=[30, 31, 32], since=20) == [("middle", [33, 34])]


def test_the_share_of_unit_days_equals_a_count_of_them():
    rng = np.random.default_rng(0)
    units, first, length, days = rng.integers(1, 9, 30), rng.integers(0, 30, 30), rng.integers(-3, 9, 30), [20, 4, 21]
    unit_days = [day for n, a, b in zip(units, first, first + length, strict=True) for day in [*range(a, b + 1)] * n]
    assert share_of_unit_days(days, units, first, first + length) == pytest.approx(np.isin(unit_days, days).mean())


STEADY, ROLLED_OUT = [[100, 0], [0, 100]], [[0, 100], [0, 100]]


@pytest.mark.parametrize(
    ("returns", "expected"),
    [
        pytest.param([STEADY] * 20 + [ROLLED_OUT] * 2, [Rollout(0, 1, 20, 200)], id="rolled_out"),
        pytest.param([STEADY, [[70, 30], [0, 100]], ROLLED_OUT], [Rollout(0, 1, 1, 130)], id="late_in_the_day"),
        pytest.param([STEADY, [[100, 0], [100, 0]], STEADY, STEADY], [Rollout(1, 0, 1, 100)], id="off_for_a_day"),
        pytest.param([[[60, 40], [0, 100]]] * 9, [Rollout(0, 1, 0, 360, is_partial=True)], id="under_half"),
        pytest.param([[[90, 10], [10, 1]]] * 9, [], id="drawn_afresh_on_each_visit"),
        pytest.param([[[0, 30], [0, 0]]], [], id="few_changes_in_a_log_of_changes"),
        pytest.param([[[0, 300], [0, 0]]], [Rollout(0, 1, 0, 300)], id="many_changes_in_a_log_of_changes"),
        pytest.param([STEADY, [[0, 3], [0, 3]]], [], id="too_few"),
        pytest.param(np.zeros((0, 2, 2)), [], id="nobody_returns"),
    ],
)
def test_a_rollout_is_found_and_dated(returns, expected):
    assert find_rollouts(returns, [1000, 1000]) == expected


def test_no_match_is_surprising_only_among_many_units_and_rows():
    assert is_no_match_surprising(2000, 300)
    assert not is_no_match_surprising(2000, 30)
    assert not is_no_match_surprising(50, 100_000)
    assert not is_no_match_surprising(2000, 300, share_of_other_facts=0.01)


@pytest.mark.parametrize("name", FACTS)
def test_a_healthy_fact_fails_on_no_day(name):
    assert healthy_inputs.ever_misses_days(FACTS[name], 30) == healthy_inputs.ever_unmatched(FACTS[name], 200) == 0


@pytest.mark.parametrize("name", ["10 a day", "Weekdays only, 1,000 a day", "Growing 5% a day from 10"])
def test_a_gap_of_five_days_is_found(name):
    assert healthy_inputs.gaps_caught(FACTS[name], 5, 100) >= 0.95


@pytest.mark.parametrize("share", SPLITS.values())
def test_stray_moves_are_no_rollout_and_a_real_one_is_found(share):
    assert healthy_inputs.ever_rolled_out(20, share, 50) == 0
    assert healthy_inputs.ever_rolled_out(50, share, 50, rollout_day=20) == 1
