"""PostgreSQL lets builds overlap, and drops a view along with the table that it reads."""

import time

import pytest

from liftline.exports.write_back import PREFIX
from liftline.warehouse.dbt import own_dbt
from tests.environments.shop import experiment
from tests.running import liftline

pytestmark = pytest.mark.postgres


def wait_until_blocked(shop, builds, count):
    waiting = (
        "select count(*) as n from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
    )
    while shop.warehouse.query(waiting)["n"][0] < count:
        assert [build.poll() for build in builds] == [None] * len(builds)
        time.sleep(0.1)


def finish(builds):
    for build in builds:
        output, _ = build.communicate()
        assert build.returncode == 0, output


@pytest.mark.parametrize("is_first_build", [True, False])
def test_two_builds_at_once_publish_and_allocate_once(new_shop, is_first_build):
    shop = new_shop("postgres", targeting=True)
    shop.dbt("build", "--select", "visits" if is_first_build else "+liftline__allocations")
    shop.next_day()

    # Both builds are held up in their first model, so that they are sure to overlap.
    with shop.warehouse.holding_lock("raw.scores"):
        builds = [shop.start_dbt("build", "--select", "liftline__top_units", "liftline__allocations") for _ in range(2)]
        wait_until_blocked(shop, builds, 2)
    finish(builds)
    assert shop.table("liftline__top_units").groupby("day").size().tolist() == [20] * 7
    allocated = shop.table("liftline__allocations")
    assert allocated["unit_id"].is_unique and set(allocated["test"]) == {"call", "mail"}


def test_a_build_that_is_overtaken_leaves_the_later_ones_results(new_shop):
    shop = new_shop("postgres", running=experiment())
    shop.dbt()
    shop.next_day()
    shop.dbt("run", "--select", "visits", "orders")
    with shop.warehouse.holding_lock("prod.orders"):
        shop.declared["experiments"]["running"]["alpha"] = 0.01
        builds = [shop.start_dbt("run", "--select", "package:liftline")]
        wait_until_blocked(shop, builds, 1)
        shop.declared["metrics"]["revenue"]["window_days"] = 2
        builds.append(shop.start_dbt("run", "--select", "package:liftline"))
        wait_until_blocked(shop, builds, 2)
    finish(builds)
    shop.assert_equals_a_rebuild()
    shop.next_day()
    shop.dbt()
    shop.assert_equals_a_rebuild()


def test_views_and_grants_on_the_public_and_result_tables_last(new_shop):
    shop = new_shop("postgres", targeting=True, running=experiment())

    def night(*flags):
        shop.next_day()
        shop.dbt("build", *flags)
        finished = liftline("report", "--write-back", "--dbt", own_dbt(), cwd=shop.directory)
        assert finished.returncode == 0, finished.stderr

    night()
    names = [name for name in shop.contents() if name.startswith(("liftline__", PREFIX))]
    shop.warehouse.execute(f"alter table prod.{PREFIX}decisions drop column verdict")  # as if a later release added it
    for name in names:
        shop.warehouse.execute(
            f"create view raw.on_{name} as select * from prod.{name}; grant select on prod.{name} to public"
        )

    def assert_views_are_current():
        for name in names:
            assert len(shop.table(f"on_{name}", "raw")) == len(shop.table(name)), name
        granted = shop.table("table_privileges", "information_schema").query("grantee == 'PUBLIC'")
        assert sorted(granted.query("table_schema == 'prod'")["table_name"]) == sorted(names)
        assert len(shop.table("on_liftline__units", "raw")) == 40 * (shop.today.day - 1)
        assert shop.table(f"{PREFIX}decisions")["verdict"].tolist() == ["keep_running"]

    night()
    assert_views_are_current()

    shop.declared["experiments"]["running"]["secondary"] = ["bought"]
    night("--full-refresh")
    assert_views_are_current()

    shop.write_model("orders", "cast(user_id as text) as user_id, day, amount")
    night()
    assert_views_are_current()
    shop.assert_equals_a_rebuild()


def test_allocation_by_a_model_needs_no_statistics(new_shop):
    """Joined by nested loops, these rows take many minutes. The time-out only ends such a run."""
    shop = new_shop("postgres", targeting=True)
    shop.warehouse.execute(f"""
        alter database {shop.warehouse.output["dbname"]} set statement_timeout = '2min';
        drop table raw.scores;
        create table raw.scores with (autovacuum_enabled = false) as
        select user_id, cast(user_id * 17 % 100 / 100.0 as float8) as score, date '2026-03-13' + d as day
        from generate_series(0, 19999) as user_id, generate_series(0, 20) as d;
        insert into raw.visits (user_id) select generate_series(520, 19999)
    """)
    shop.dbt("build", "--select", "+liftline__allocations")
    allocated = shop.table("liftline__allocations")
    assert len(allocated) == 20000
    assert allocated.query("test == 'call'")["selected"].mean() == pytest.approx(0.1, abs=0.01)
