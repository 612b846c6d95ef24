"""Inputs that are not yet, or no longer, what an earlier build saw."""

from datetime import date

import pytest

from tests.environments.shop import BOTH, experiment

SLOW = pytest.mark.slow


def list_sizes(shop):
    return {day.day: size for day, size in shop.table("liftline__top_units").groupby("day").size().items()}


@pytest.mark.parametrize("engine", BOTH)
def test_a_partly_loaded_day_waits_for_its_scores(new_shop, engine):
    shop = new_shop(engine, targeting=True)
    shop.warehouse.execute("""
        delete from raw.scores where day = date '2026-03-14' and user_id <> 100;
        delete from raw.scores where day = date '2026-03-13' and user_id >= 150;
        update raw.scores set score = null where day = date '2026-03-11' and user_id >= 100;
        insert into raw.scores select * from raw.scores where day = date '2026-03-11'
    """)
    assert "only 1 of the usual 200 units" in shop.dbt()
    assert list_sizes(shop) == {9: 20, 10: 20, 12: 20, 13: 15}
    called = shop.table("liftline__allocations").query("test == 'call'")
    assert len(called) > 50 and called.query("selected")["score"].min() > 0.85
    check = shop.results().check("churn", "partial_scores")
    assert (check["status"], check["count"]) == ("warn", 2)
    assert "`small_days: [2026-03-11, 2026-03-14]`" in check["message"]

    shop.warehouse.execute("insert into raw.scores select * from raw.all_scores where day = date '2026-03-14'")
    shop.declared["ml_models"]["churn"]["small_days"] = [date(2026, 3, 11)]
    shop.dbt()
    assert list_sizes(shop) == {9: 20, 10: 20, 11: 10, 12: 20, 13: 15, 14: 20}
    assert shop.results().check("churn", "partial_scores")["status"] == "pass"


@SLOW
def test_quiet_weekends_are_published_and_a_partly_loaded_one_is_not(new_shop):
    shop = new_shop(targeting=True)
    shop.move_to(date(2026, 3, 21))
    shop.warehouse.execute("delete from raw.scores where isodow(day) > 5 and user_id >= 50")
    shop.dbt("run", "--select", "liftline__top_units")
    assert {14, 15, 21}.isdisjoint(list_sizes(shop))  # two partly loaded Saturdays would look the same

    shop.move_to(date(2026, 4, 4))
    shop.warehouse.execute("""
        delete from raw.scores where isodow(day) > 5 and user_id >= 50;
        delete from raw.scores where day = date '2026-04-04' and user_id >= 5
    """)
    shop.dbt("run", "--select", "liftline__top_units")
    weekends = [14, 15, 21, 22, 28, 29]
    assert list_sizes(shop) == {day: 5 if day in weekends else 20 for day in [*range(9, 32), 1, 2, 3]}


@SLOW
def test_scores_with_no_time_are_compared_with_the_earlier_lists(new_shop):
    shop = new_shop(targeting=True)
    del shop.declared["ml_models"]["churn"]["scores"]["time"]
    for units in [200, 20]:
        shop.warehouse.execute(f"delete from raw.scores where user_id >= {units}")
        shop.dbt("run", "--select", "liftline__top_units")
        shop.today = date(2026, 3, 15)
    assert list_sizes(shop) == {14: 20}


@pytest.mark.parametrize("engine", BOTH)
def test_an_append_only_table_is_read_in_full_if_an_expression_looks_elsewhere(new_shop, engine):
    is_bot = "user_id in (select user_id from raw.bots)"
    shop = new_shop(engine, running=experiment(secondary=["by_metric", "by_function"]), by_assignment=experiment())
    shop.warehouse.execute("create table raw.bots as select 0 as user_id")
    shop.warehouse.execute(
        {
            "duckdb": "create macro raw.is_bot(id) as id in (select user_id from raw.bots)",
            "postgres": "create function raw.is_bot(id int) returns bool return id in (select user_id from raw.bots)",
        }[engine]
    )
    orders, revenue = shop.declared["facts"]["orders"] | {"loaded_at": "day"}, shop.declared["metrics"]["revenue"]
    shop.declared["facts"] = {
        "orders": orders | {"where": f"not {is_bot}"},
        "plain": orders,
        "by_function": orders | {"where": "not raw.is_bot(user_id)"},
    }
    shop.declared["metrics"] |= {
        "by_metric": revenue | {"fact": "plain", "where": f"not {is_bot}"},
        "by_function": revenue | {"fact": "by_function"},
    }
    shop.declared["experiments"]["by_assignment"]["assignments"] |= {"loaded_at": "day", "where": f"not {is_bot}"}
    shop.dbt()
    before = shop.table("liftline__group_stats")["total"].sum()

    shop.warehouse.execute("insert into raw.bots select user_id from raw.visits where user_id < 100")
    shop.dbt()
    assert shop.table("liftline__group_stats")["total"].sum() < 0.9 * before
    shop.assert_equals_a_rebuild()


@SLOW
def test_the_old_rows_of_an_append_only_table_are_not_read_again(new_shop):
    shop = new_shop(running=experiment())
    value = "cast(case when amount < 0 then 'x' else '1' end as integer)"
    shop.declared["facts"]["orders"] |= {"loaded_at": "day", "where": "lower('select(') <> 'table'"}
    shop.declared["metrics"]["revenue"]["value"] = value
    shop.dbt()
    shop.warehouse.execute("update raw.orders set amount = -1 where day = date '2026-03-01'")  # reading these fails
    assert "days to redo: none" in shop.dbt()
