"""Roll-outs that begin during the `stopped` day, or go in steps."""

import numpy as np
import pytest

from liftline.analysis.study import analyse
from liftline.stats.rollouts import find_rollouts

DAYS = 30


def simulate(assign, split=(0.5, 0.5), return_rate=0.6, units=4000, seed=0):
    """The roll-outs found on each day. `assign(rng, day, first, rank)` gives the units' variants on a day."""
    rng = np.random.default_rng(seed)
    first, rank = rng.choice(len(split), units, p=split), rng.random(units)
    returns, has_moved = np.zeros((DAYS, len(split), len(split))), np.zeros(units, bool)
    for day in range(DAYS):
        seen, is_back = assign(rng, day, first, rank), rng.random(units) < return_rate
        counts = is_back & ((seen == first) | ~has_moved)
        np.add.at(returns[day], (first[counts], seen[counts]), 1)
        has_moved |= is_back & (seen != first)
    return [find_rollouts(returns[: day + 1], np.bincount(first)) for day in range(DAYS)]


def in_steps(shares, strays=0.0):
    """`shares` are those of the control that have been moved from each day. `strays` move for one visit."""

    def assign(rng, day, first, rank):
        share = max((share for since, share in shares.items() if since <= day), default=0)
        return np.where((rank < share) | (rng.random(first.size) < strays), 1, first)

    return assign


@pytest.mark.parametrize("return_rate", [0.2, 0.6])
@pytest.mark.parametrize(
    ("shares", "is_partial"),
    [
        ({5: 1}, False),
        ({5: 0.5, 19: 1}, False),
        ({5: 0.15, 12: 0.5, 24: 1}, False),
        ({5: 0.25, 12: 0.5, 19: 0.7}, False),
        ({5: 0.5}, True),
        ({5: 0.2, 19: 0.4}, True),
    ],
    ids=str,
)
def test_a_rollout_is_dated_from_its_first_step(shares, is_partial, return_rate):
    (found,) = simulate(in_steps(shares), return_rate=return_rate)[-1]
    assert (found.variant, found.to_variant, found.day, found.is_partial) == (0, 1, 5, is_partial)


@pytest.mark.parametrize("split", [(0.9, 0.1), (0.1, 0.9)])
def test_steps_are_dated_on_an_unequal_split(split):
    (found,) = simulate(in_steps({5: 0.4, 19: 1}), split)[-1]
    assert (found.day, found.is_partial) == (5, False)


def test_a_trickle_of_strays_neither_is_a_rollout_nor_dates_one():
    by_day = simulate(in_steps({19: 1}, strays=0.01))
    assert not any(by_day[:19])
    assert [found.day for found in by_day[-1]] == [19]


@pytest.mark.parametrize("split", [(0.5, 0.5), (0.9, 0.1), (0.99, 0.01), (0.6, 0.3, 0.1)])
@pytest.mark.parametrize("redrawn", [0.1, 0.5, 1])
def test_an_unstable_assignment_is_no_rollout(split, redrawn):
    def assign(rng, day, first, rank):
        return np.where(rng.random(first.size) < redrawn, rng.choice(len(split), first.size, p=split), first)

    assert not any(simulate(assign, split))


# 200 units enter on each of ten days from 1 March. Every fifth pair comes back each evening, and spends each time.
# The variant has no effect.
RAW = """
    create schema raw;
    create table raw.visits as
    select
        i as user_id,
        case when i % 2 = 0 then 'control' else 'b' end as variant,
        timestamp '2026-03-01' + to_days(cast(i // 200 + d as integer))
            + to_hours(case when d = 0 and i % 200 < 20 then 9 else 18 end) as seen_at
    from generate_series(0, 1999) as units (i), generate_series(0, 20) as days (d)
    where (d = 0 or i % 10 < 2) and i // 200 + d <= 20;
"""


def given_b(condition, **options):
    variant = f"case when {condition} then 'b' else variant end"
    assignments = {"from": "source:raw.visits", "unit": "user_id", "variant": variant, "time": "seen_at"}
    return {"assignments": assignments, "variants": {"control": 1, "b": 1}, "primary": ["visits"]} | options


@pytest.fixture(scope="module")
def results(new_consumer):
    consumer = new_consumer("duckdb")
    consumer.warehouse.execute(RAW)
    consumer.write("models/sources.yml", {"version": 2, "sources": [{"name": "raw", "tables": [{"name": "visits"}]}]})
    first_step = "seen_at >= '2026-03-12' and user_id % 30 = 0"
    consumer.declare(
        facts={"visits": {"from": "source:raw.visits", "unit": "user_id", "time": "seen_at"}},
        metrics={"visits": {"type": "count", "fact": "visits"}},
        experiments={
            "noon": given_b("seen_at >= '2026-03-12 12:00:00'", stopped="2026-03-12"),
            "noon_in_entry": given_b("seen_at >= '2026-03-08 12:00:00'", stopped="2026-03-08"),
            "day_before": given_b("seen_at >= '2026-03-08 12:00:00'", stopped="2026-03-07"),
            "missplit_throughout": given_b("user_id % 4 = 0", stopped="2026-03-08"),
            "steps": given_b(f"({first_step}) or seen_at >= '2026-03-18'"),
            "first_step": given_b(first_step, end="2026-03-10"),
            "first_step_in_entry": given_b(first_step),
        },
    )
    consumer.dbt("run")
    aggregates = consumer.aggregates()
    study = analyse(aggregates)
    assert not study.problems
    return {result.experiment.name: result for result in study.experiments}


def check(results, experiment, name):
    (found,) = (check for check in results[experiment].checks if check.check == name)
    return found


@pytest.mark.parametrize("experiment", ["noon", "day_before"])
def test_units_keep_their_variant_on_the_stopped_day(results, experiment):
    for name in ["multiple_variants", "early_rollout", "sample_ratio", "sample_ratio_over_time"]:
        assert check(results, experiment, name).status == "pass"
    assert results[experiment].decisions[0].verdict == "no_detectable_effect"


@pytest.mark.parametrize("name", ["sample_ratio", "sample_ratio_over_time"])
def test_missplit_entrants_on_the_stopped_day_are_told_to_stop_a_day_sooner(results, name):
    found = check(results, "noon_in_entry", name)
    assert found.status != "pass"
    assert "`stopped: 2026-03-07`" in found.message


def test_the_stopped_day_is_not_blamed_for_an_older_fault(results):
    found = check(results, "missplit_throughout", "sample_ratio")
    assert found.status == "fail"
    assert "`stopped" not in found.message


@pytest.mark.parametrize(("experiment", "status", "moved"), [("steps", "fail", 200), ("first_step", "warn", 67)])
def test_a_rollout_in_steps_names_the_day_before_the_first(results, experiment, status, moved):
    found = check(results, experiment, "early_rollout")
    assert (found.status, found.count) == (status, moved)
    assert "`stopped: 2026-03-11`" in found.message


def test_only_a_failing_rollout_takes_its_units_from_multiple_variants(results):
    assert check(results, "steps", "multiple_variants").count == 0
    assert check(results, "first_step_in_entry", "multiple_variants").count == 67
