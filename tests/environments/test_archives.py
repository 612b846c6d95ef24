"""An archive holds what a whole build gave for its declaration, and only the explicit command deletes it."""

import json
import re
import shlex
from datetime import date

import pytest

from liftline.warehouse.dbt import DbtError
from tests.environments.shop import BOTH, experiment
from tests.warehouses.results import differences

SLOW = pytest.mark.slow
# These stop a build after it has read the declarations, and after it has found the units.
EARLY = ["--select", "+liftline__problems"]
MIDWAY = ["--select", "+liftline__units", "+liftline__unit_metrics"]


def build_with_faults(shop):
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        shop.dbt()
    return shop.problems()


def renamed(records, name):
    return json.loads(re.sub(r'"(experiment|subject)": "\w+"', rf'"\1": "{name}"', json.dumps(records)))


def assert_same_numbers(results, name, other_name):
    ours, theirs = (renamed(results.of(each), name) for each in [name, other_name])
    assert ours["comparisons"]
    for lists in [ours, theirs]:
        del lists["checks"]  # they name the other experiments, and the plan's history
    assert differences(ours, theirs) == []


@pytest.mark.parametrize("engine", BOTH)
def test_a_build_that_stopped_before_changing_an_experiment_does_not_hinder_archiving(new_shop, engine):
    shop = new_shop(engine, short=experiment(), full=experiment(), finished=experiment(end="2026-03-04"))
    experiments = shop.declared["experiments"]
    shop.dbt()
    first = shop.results()

    shop.next_day()
    shop.dbt("build", *EARLY)
    experiments["short"] = {"archived": True}
    experiments["full"]["archived"] = True
    shop.dbt("build", *MIDWAY)
    experiments["finished"] = {"archived": True}
    shop.expire("2026-03-08")
    shop.dbt()

    shop.results().assert_same(first, "short", "full")
    assert shop.results().of("finished")["comparisons"] == first.of("finished")["comparisons"]


@pytest.mark.parametrize("engine", BOTH)
def test_an_experiment_left_half_built_is_built_again_before_it_is_archived(new_shop, engine):
    shop = new_shop(engine, short=experiment(), full=experiment(), live=experiment())
    experiments = shop.declared["experiments"]
    shop.dbt()
    shop.next_day()
    shop.dbt("build", *MIDWAY)

    experiments["short"] = {"archived": True}
    experiments["full"]["archived"] = True
    shop.dbt()
    archived = shop.results()
    for name in ["short", "full"]:
        assert_same_numbers(archived, name, "live")

    shop.next_day()
    shop.dbt()
    shop.results().assert_same(archived, "short", "full")


@SLOW
def test_half_built_rows_are_kept_but_never_reported_if_the_raw_rows_have_gone(new_shop):
    shop = new_shop(test=experiment(), live=experiment())
    shop.dbt()
    shop.next_day()
    shop.dbt("build", *MIDWAY)

    shop.warehouse.execute("create table raw.backup as select * from raw.orders")
    shop.warehouse.execute("delete from raw.orders where day < date '2026-03-08'")
    shop.declared["experiments"]["test"] = {"archived": True}
    (message,) = build_with_faults(shop)
    assert message.startswith("liftline__experiments.test: its last build did not finish") and "`orders`" in message
    assert shop.results().experiments() == {"live"}
    for name in ["group_stats", "daily_lift"]:
        assert set(shop.table(f"liftline__{name}")["experiment"]) == {"live"}

    shop.warehouse.execute("delete from raw.orders; insert into raw.orders select * from raw.backup")
    shop.dbt()
    assert_same_numbers(shop.results(), "test", "live")


@pytest.mark.parametrize("engine", BOTH)
def test_an_edit_made_while_archiving_is_applied(new_shop, engine):
    shop = new_shop(engine, **{name: experiment() for name in ["full", "short", "live"]})
    experiments = shop.declared["experiments"]
    shop.dbt()
    unstopped = shop.results()

    shop.next_day()
    experiments["live"]["stopped"] = "2026-03-09"
    experiments["full"] |= {"stopped": "2026-03-09", "archived": True}
    experiments["short"] = {"stopped": "2026-03-09", "archived": True}
    shop.dbt()
    results = shop.results()
    assert results.of("live")["comparisons"] != unstopped.of("live")["comparisons"]
    for name in ["full", "short"]:
        assert_same_numbers(results, name, "live")


@SLOW
def test_an_edit_that_can_no_longer_be_applied_is_refused(new_shop):
    shop = new_shop(test=experiment())
    shop.dbt()
    before = shop.results()

    shop.expire("2026-03-02")
    shop.declared["experiments"]["test"] |= {"stopped": "2026-03-09", "archived": True}
    (message,) = build_with_faults(shop)
    assert "it was edited after its last build" in message
    shop.results().assert_same(before, "test")

    shop.declared["experiments"]["test"] = {"archived": True}
    shop.dbt()
    shop.results().assert_same(before, "test")


@SLOW
def test_a_new_label_in_a_build_that_stopped_early_costs_no_results(new_shop):
    shop = new_shop(test=experiment())
    shop.dbt()
    before = shop.results()
    shop.declared["experiments"]["test"] |= {"label": "Edited", "archived": True}
    shop.dbt("build", *EARLY)
    shop.expire("2026-03-05")
    shop.dbt()
    shop.results().assert_same(before, "test")


@SLOW
def test_rows_that_an_experiment_never_read_may_expire(new_shop):
    shop = new_shop(test=experiment(lookback_days=3), live=experiment(lookback_days=3, stopped="2026-03-09"))
    shop.dbt()
    shop.expire("2026-02-26")
    shop.declared["experiments"]["test"] |= {"stopped": "2026-03-09", "archived": True}
    shop.dbt()
    assert_same_numbers(shop.results(), "test", "live")


def with_models_built_last(new_shop):
    """A built shop. Once its experiment is archived, this chain has dbt rebuild the inputs after Liftline."""
    shop = new_shop(test=experiment())
    shop.consumer.write("models/step_0.sql", "select 1 as x")
    for number in range(1, 8):
        shop.consumer.write(f"models/step_{number}.sql", f"select * from {{{{ ref('step_{number - 1}') }}}}")
    for table in ["visits", "orders"]:
        shop.write_model(table, "* /* {{ ref('step_7') }} */")
    shop.dbt()
    return shop


@SLOW
def test_an_archive_takes_no_day_from_models_that_dbt_builds_after_liftline(new_shop):
    shop = with_models_built_last(new_shop)
    before = shop.results()
    shop.declared["experiments"]["test"] |= {"label": "Edited", "archived": True}
    for _ in range(2):
        shop.next_day()
        shop.dbt("build", "--threads", "1")
        shop.results().assert_same(before, "test")


@SLOW
@pytest.mark.parametrize("selection", [[], ["--select", "+package:liftline"]])
def test_an_experiment_that_stopped_yesterday_is_frozen_only_with_its_last_day(new_shop, selection):
    shop = with_models_built_last(new_shop)
    before = shop.results()
    shop.next_day()
    shop.declared["experiments"]["test"] |= {"stopped": "2026-03-14", "archived": True}
    shop.dbt("build", "--threads", "1", *selection)
    assert shop.results().of("test")["daily"] == before.of("test")["daily"]

    shop.next_day()
    if selection:
        with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
            shop.dbt("build", *selection)
        assert all("has no rows as late as `stopped`" in message for message in shop.problems())
        shop.dbt("run", "--select", "visits", "orders")
    shop.dbt("build", "--threads", "1", *selection)

    shop.declared["experiments"]["live"] = experiment(stopped="2026-03-14")
    shop.dbt()
    assert_same_numbers(shop.results(), "test", "live")


@SLOW
def test_a_baseline_of_any_age_counts_among_an_archives_rows(new_shop):
    shop = new_shop(test=experiment(primary=["held"], lookback_days=0))
    shop.declared["metrics"]["held"] = {"type": "change", "fact": "orders", "value": "amount", "window_days": 3}
    shop.dbt()
    before = shop.results()
    shop.declared["experiments"]["test"]["archived"] = True
    shop.dbt()

    shop.expire("2026-02-25")
    del shop.declared["experiments"]["test"]["archived"]
    assert "its archive is kept and not rebuilt" in build_with_faults(shop)[0]
    shop.results().assert_same(before, "test")


@SLOW
def test_an_archive_keeps_its_drivers_when_its_declaration_is_lost(new_shop):
    shop = new_shop(test=experiment(drivers=["country"]))
    shop.dbt()
    before = shop.results()
    assert before.of("test")["driver_levels"]
    for experiments in [{"test": {"archived": True}}, {"other": experiment()}]:
        shop.declared["experiments"] = experiments
        shop.dbt()
    shop.results().assert_same(before, "test")


@pytest.mark.parametrize("engine", BOTH)
def test_only_the_command_deletes_an_archive_whose_rows_have_expired(new_shop, engine):
    name = "it's over"
    shop = new_shop(engine, **{name: experiment()})
    experiments = shop.declared["experiments"]
    shop.dbt()
    before = shop.results()
    experiments[name]["archived"] = True
    shop.dbt()

    shop.expire("2026-03-05")
    del experiments[name]["archived"]
    messages = build_with_faults(shop)
    assert any("`visits` has only 360 of the 520 rows" in message for message in messages)
    shop.results().assert_same(before, name)

    experiments[name]["archived"] = True
    shop.dbt()
    shop.results().assert_same(before, name)

    with pytest.raises(DbtError, match="no archive `its over`; did you mean"):
        shop.dbt("run-operation", "liftline.delete_archive", "--args", "{name: its over}")
    shop.dbt(*shlex.split(re.search("run `dbt (.*)`", messages[0])[1]))
    assert shop.results().experiments() == set()

    del experiments[name]["archived"]
    shop.dbt()
    shop.assert_equals_a_rebuild()


@SLOW
def test_an_archive_needs_none_of_its_models_metrics_or_facts(new_shop):
    old = experiment(primary=["old_revenue"], secondary=["old_share"])
    old["assignments"]["from"] = "old_visits"
    shop = new_shop(old=old, live=experiment())
    shop.declared["facts"]["old_orders"] = {"from": "old_orders", "unit": "user_id", "time": "day"}
    shop.declared["metrics"] |= {
        "old_revenue": {"type": "sum", "fact": "old_orders", "value": "amount"},
        "old_share": {"type": "ratio", "numerator": "old_revenue", "denominator": "revenue"},
    }
    for table in ["visits", "orders"]:
        shop.write_model(f"old_{table}", table=table)
    shop.dbt()
    before = shop.results()

    old["archived"] = True
    for table in ["visits", "orders"]:
        (shop.directory / f"models/old_{table}.sql").unlink()
        shop.warehouse.execute(f"drop table prod.old_{table}")
    shop.dbt("run", "--select", "visits")
    shop.dbt()
    shop.results().assert_same(before, "old")

    shop.dbt(target="ci")
    assert shop.results("ci").experiments() == {"live"}


@pytest.mark.parametrize("engine", BOTH)
def test_a_row_that_fails_a_cast_is_named_and_costs_no_experiment_its_results(new_shop, engine):
    cast = "cast(case when amount < 0 then 'x' else '1' end as integer)"
    casting = {name: experiment(primary=["cast"]) for name in ["archived", "archived_once_mended", "mended"]}
    shop = new_shop(engine, other=experiment(), **casting)
    shop.declared["experiments"]["other"]["secondary"] = ["guarded"]
    shop.declared["facts"]["orders"]["loaded_at"] = "day"
    shop.declared["metrics"] |= {
        "cast": {"type": "sum", "fact": "orders", "value": cast, "window_days": 3},
        "guarded": {"type": "sum", "fact": "orders", "value": cast, "where": "amount >= 0"},
    }
    shop.dbt()
    before = shop.results()

    shop.warehouse.execute("insert into raw.orders values (1, date '2026-03-13', -1)")
    for _ in range(2):
        messages = build_with_faults(shop)
        assert len(messages) == 3
        assert all(
            each.startswith(f"liftline__metrics.cast.value: `{cast}` fails on a row of `orders`") for each in messages
        )
        assert shop.results().experiments() == set(shop.table("liftline__group_stats")["experiment"]) == {"other"}

    shop.declared["experiments"]["archived"] = {"archived": True}
    assert len(build_with_faults(shop)) == 2

    shop.declared["experiments"]["archived_once_mended"]["archived"] = True
    shop.warehouse.execute("update raw.orders set amount = 1 where amount < 0")
    shop.move_to(date(2026, 3, 16))
    shop.dbt()
    shop.results().assert_same(before, "archived")
    assert_same_numbers(shop.results(), "archived_once_mended", "mended")
    shop.assert_equals_a_rebuild()


@SLOW
def test_ci_does_not_analyse_an_archive_from_rows_that_have_expired(new_shop):
    recent = experiment(lookback_days=0)
    recent["assignments"]["where"] = "day >= date '2026-03-10'"
    shop = new_shop(expired=experiment(), recent=recent, live=experiment())
    shop.dbt()
    shop.keep_state()
    shop.expire("2026-03-05")
    for name in ["expired", "recent"]:
        shop.declared["experiments"][name]["archived"] = True
    shop.dbt("build", "--defer", "--state", "production", target="ci")
    assert shop.results("ci").experiments() == {"recent", "live"}
