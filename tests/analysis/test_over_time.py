"""Tests that are reported on once while they run, then edited, and reported on again."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks.validity.aggregates import DAY_ZERO, Declared, Rows, Units, evidence_on, on
from liftline.analysis.comparisons import daily_points
from liftline.analysis.experiments import judge_with_checks
from tests.running import Results, run_declaration

SIZE, LAST_DAY, TODAY = 30_000, 13, 60
STOP = {"stopped": on(LAST_DAY)}
END = {"end": on(LAST_DAY)}
AT_FIRST = {"unaware": END, "planned": END | STOP, "stopped_later": END, "sequential": {}, "end_added": {}}
AT_LAST = AT_FIRST | {"stopped_later": END | STOP, "sequential": STOP, "end_added": END, "no_history": END | STOP}


@pytest.fixture(scope="module")
def two_weeks():
    """The variant places 20% more orders. After two weeks everyone gets it."""
    rng = np.random.default_rng(1)
    units = Units(rng.integers(LAST_DAY + 1, size=SIZE), rng.integers(2, size=SIZE))
    buyers = rng.integers(SIZE, size=6 * SIZE)
    days = rng.integers(TODAY, size=buyers.size)
    has_variant = (days > LAST_DAY) | (units.variants[buyers] == 1)
    kept = (days >= units.entry_days[buyers]) & (has_variant | (rng.random(buyers.size) < 1 / 1.2))
    return units, Rows(buyers[kept], days[kept], np.ones(kept.sum()))


@pytest.fixture(scope="module")
def results(two_weeks, tmp_path_factory):
    folder, (units, orders) = tmp_path_factory.mktemp("over_time"), two_weeks
    tables = {
        "visits": {"unit": np.arange(SIZE), "day": units.entry_days, "arm": np.array(["control", "b"])[units.variants]},
        "orders": {"unit": orders.units, "day": orders.days},
    }
    for name, columns in tables.items():
        dated = duckdb.from_df(pd.DataFrame(columns)).project(f"* replace (date '{DAY_ZERO}' + day::integer as day)")
        dated.to_parquet(f"{folder}/{name}.parquet")
    sections = {
        "facts": {"orders": {"from": "orders.parquet", "unit": "unit", "time": "day"}},
        "metrics": {"orders": {"type": "count", "fact": "orders"}},
        "defaults": {
            "assignments": {"from": "visits.parquet", "unit": "unit", "variant": "arm", "time": "day"},
            "variants": {"control": 1, "b": 1},
            "primary": ["orders"],
        },
    }
    for experiments, today in ((AT_FIRST, 5), (AT_LAST, TODAY)):
        finished = run_declaration(folder, sections | {"experiments": experiments}, "--as-of", on(today))
        assert finished.returncode == 0, finished.stderr
    return Results(folder / "out")


@pytest.mark.parametrize(
    ("name", "design", "words"),
    [
        ("planned", "fixed", "That day was planned"),
        ("no_history", "fixed", "the dates are trusted"),
        ("stopped_later", "watch", "allows for daily reading"),
        ("sequential", "watch", "allows for daily reading"),
    ],
)
def test_a_stop_gives_a_verdict_on_cut_windows(results, two_weeks, name, design, words):
    units, orders = two_weeks
    totals = np.bincount(orders.units, orders.days <= LAST_DAY, SIZE)
    welch = stats.ttest_ind(totals[units.variants == 1], totals[units.variants == 0], equal_var=False)
    found, decision = results.comparison(name, "orders"), results.decision(name)
    assert (found["raw_statistic"], found["method"]) == (approx(welch.statistic), f"welch, {design}")
    assert found["lift_low"] < 0.2 < found["lift_high"]
    assert decision["verdict"] == "ship" and words in decision["explanation"]
    assert "up to 14 days after entry" in decision["explanation"]
    assert results.check(name, "plan_changed")["status"] == "pass"


def test_a_test_that_knows_of_no_roll_out_says_how_long_the_variants_had_to_stay_live(results):
    assert results.comparison("unaware", "orders")["lift"] < 0.06
    assert "both stayed live until 10 February 2026" in results.decision("unaware")["explanation"]


def test_an_end_that_is_added_leaves_the_test_sequential(results):
    assert results.comparison("end_added", "orders")["method"] == "welch, sequential"
    assert "stays sequential" in results.check("end_added", "plan_changed")["message"]


@pytest.mark.parametrize(("name", "options"), [("unaware", {"end": LAST_DAY}), ("sequential", {"stopped": LAST_DAY})])
def test_aggregates_made_by_hand_give_what_a_build_gives(results, two_weeks, name, options):
    units, orders = two_weeks
    evidence = evidence_on(TODAY, units, [Declared("orders", "primary", "sum", [orders])], **options)
    (standing,) = judge_with_checks(evidence, [])
    by_hand, built = daily_points(standing.primaries[0]), results.all("daily", experiment=name)
    assert [(point.basis, str(point.date)) for point in by_hand] == [(own["basis"], own["date"]) for own in built]
    assert [point.p_value for point in by_hand] == approx([own["p_value"] for own in built], rel=1e-6)
