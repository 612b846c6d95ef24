"""Archives and plan history record what happened, and no build rewrites them."""

import copy

import pytest

from liftline.warehouse.dbt import DbtError
from tests.package.snapshot import assert_all_same, only, snapshot
from tests.support.scenario import messy_scenario

ARCHIVED = ["checkout", "ramped", "mailing"]


def frozen(consumer):
    """Rows about single units are not archived."""
    tables = snapshot(consumer)
    del tables["units"], tables["unit_metrics"]
    return {name: only(tables, name) for name in ARCHIVED}


@pytest.mark.parametrize(
    "engine", [pytest.param("duckdb", marks=pytest.mark.slow), pytest.param("postgres", marks=pytest.mark.postgres)]
)
def test_archives_and_plan_history_outlive_their_sources(new_consumer, engine):
    consumer, scenario = new_consumer(engine), messy_scenario(3, mixed_ids=False)
    experiments = scenario.declarations["experiments"]
    for name in ["stopped_early", "drifting", "accounts"]:
        del experiments[name]
    original = copy.deepcopy(scenario)

    def build(*arguments):
        scenario.install(consumer)
        consumer.dbt("build", *arguments)

    def assert_frozen():
        for name, tables in frozen(consumer).items():
            assert_all_same(tables, before[name])

    experiments["mailing"]["archived"] = True  # from its first build
    build()
    before = frozen(consumer)
    assert all(len(before[name]["group_stats"]) for name in ARCHIVED)

    # The raw rows expire in the very build that first sees `archived`.
    experiments["checkout"]["archived"] = experiments["ramped"]["archived"] = True
    experiments["calls"]["alpha"] = 0.01
    for table in scenario.tables.values():
        del table.rows[::2]
    build()
    assert_frozen()

    scenario.declarations["timezone"] = "Asia/Tokyo"
    scenario.tables["sessions"].columns["user_id"] = "varchar"
    del experiments["checkout"]
    experiments["ramped"] |= {"archived": False, "primary": ["no_such_metric"]}
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        build("--full-refresh")
    assert_frozen()
    plans = consumer.aggregates().rows_of("plan_history", "calls").sort_values("revision")
    assert ['"alpha": 0.05' in terms for terms in plans["terms"]] == [True, False]

    scenario.declarations = original.declarations
    scenario.declarations["experiments"]["checkout"] |= {"start": "2025-03-10", "segments": []}
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        build()  # half of the rows behind the archives have gone
    assert_frozen()

    for name in ARCHIVED:
        consumer.dbt("run-operation", "liftline.delete_archive", "--args", f"{{name: {name}}}")
    build()
    fresh = new_consumer(engine)
    scenario.install(fresh)
    fresh.dbt("build")
    assert_all_same(snapshot(consumer), snapshot(fresh))
