"""Missing days, stalled loads, roll-outs and unmatched ids, through real builds."""

from datetime import date

import pytest

from liftline.analysis.study import analyse
from tests.package.snapshot import assert_same

# Everyone enters on 10 March. “b” sells 30% more for two days and 30% less for five: 13% less in all.
RAW = """
    create schema raw;
    create table raw.visits as
    select i as user_id, case when i % 2 = 0 then 'control' else 'b' end as variant, date '2026-03-10' as day
    from generate_series(0, 1999) as units (i);
    create table raw.whole as
    select
        i as user_id,
        date '2026-03-10' + cast(d as integer) as day,
        (10 + i % 7) * case when i % 2 = 0 or d < 0 then 1 when d < 2 then 1.3 else 0.7 end as amount
    from generate_series(0, 1999) as units (i), generate_series(-21, 11) as days (d)
    where (i * 7 + (d + 21) * 13) % 23 < 11;
    create table raw.gap as select * from raw.whole where day not between '2026-03-12' and '2026-03-16';
    create table raw.one_day as select * from raw.whole where day <> '2026-03-13';
    create table raw.weekdays as select * from raw.whole where extract(isodow from day) < 6;
    create table raw.late_start as select * from raw.whole where day >= '2026-03-14';
    create table raw.expiring as select * from raw.whole;
    create table raw.stalled as select * from raw.whole where day < '2026-03-12';
    insert into raw.stalled values (999999, '2026-03-21', 1);
    create table raw.trickle as select * from raw.whole where day < '2026-03-12' or user_id < 6;
    create table raw.three_percent as select * from raw.whole where day < '2026-03-12' or user_id < 60;
    create table raw.events as select *, 'buy' as kind from raw.gap union all select *, 'view' from raw.whole;
    create table raw.fast_clock as select * from raw.whole;
    insert into raw.fast_clock values (999999, '2026-06-01', 1);

    create table raw.others as
    select 100000 + i as user_id, date '2026-03-10' + cast(i % 12 as integer) as day, 1 as amount
    from generate_series(0, 3999) as numbers (i);
    create table raw.seen_before as select * from raw.others;
    insert into raw.seen_before values (1, '2026-03-05', 1), (2, '2026-03-05', 1);
    create table raw.half_percent as
    select * from raw.others union all select user_id, day, 1 from raw.visits where user_id < 10;
    create table raw.rare as select * from raw.others where user_id < 100030;
    create table raw.with_tester as select * from raw.visits union all select 5000, 'b', date '2026-02-20';

    -- Forty units enter on each of ten days from 5 March, and come back every third day. All get “b” from 13 March.
    create table raw.exposures as
    select
        i as user_id,
        case when i % 2 = 0 then 'control' else 'b' end as variant,
        date '2026-03-05' + cast(floor(i / 40.0) as integer) as entry_day,
        date '2026-03-05' + cast(floor(i / 40.0) + d as integer) as day
    from generate_series(0, 399) as units (i), generate_series(0, 16) as days (d)
    where (d = 0 or (i + d) % 3 = 0) and floor(i / 40.0) + d <= 16;
"""
TABLES = [
    *["whole", "gap", "one_day", "weekdays", "late_start", "expiring", "stalled", "trickle", "fast_clock"],
    *["others", "seen_before", "half_percent", "rare", "three_percent", "events"],
]
ROLLED_OUT = "case when day >= date '2026-03-13' then 'b' else variant end"
RAMPED = "case when entry_day >= date '2026-03-13' then 'b' else variant end"


def declarations(edited_where="amount > 0"):
    facts = {name: {"from": f"source:raw.{name}", "unit": "user_id", "time": "day"} for name in TABLES}
    facts |= {
        "closed": facts["gap"] | {"closed_days": [f"2026-03-{day}" for day in range(12, 17)]},
        "sparse_gap": facts["gap"] | {"sparse": True},
        "sparse_stalled": facts["stalled"] | {"sparse": True},
        "rare_text_ids": facts["rare"] | {"unit": "'u' || user_id"},
        "edited": facts["whole"] | {"where": edited_where},
    }
    metrics = {name: {"type": "sum", "fact": name, "value": "amount"} for name in facts}
    metrics |= {
        "purchases": metrics["events"] | {"where": "kind = 'buy'"},
        "views": metrics["events"] | {"where": "kind = 'view'"},
        "blank_amounts": metrics["events"] | {"value": "case when kind = 'buy' then amount end"},
        "delayed": metrics["others"] | {"delay_days": 14},
        "delayed_text_ids": metrics["rare_text_ids"] | {"delay_days": 14},
    }
    experiments = {name: {"primary": [name], "end": "2026-03-10"} for name in metrics}
    with_tester = {"from": "source:raw.with_tester", "unit": "user_id", "variant": "variant", "time": "day"}

    def returning(variant, **options):
        assignments = {"from": "source:raw.exposures", "unit": "user_id", "variant": variant, "time": "day"}
        return {"assignments": assignments, "primary": ["whole"]} | options

    experiments |= {
        "guarded": {"primary": ["whole"], "guardrails": ["gap"]},
        "secondary": {"primary": ["whole"], "secondary": ["gap"]},
        "accepted": {"primary": ["gap"], "accept": {"missing_days": "A known outage"}},
        "long_window": {"primary": ["one_day"], "window_days": 12},
        "stopped_before": {"primary": ["gap"], "stopped": "2026-03-11"},
        "seen_before_running": {"primary": ["seen_before"], "window_days": 28},
        "secondary_purchases": {"primary": ["views"], "secondary": ["purchases"]},
        "guarded_purchases": {"primary": ["views"], "guardrails": ["purchases"]},
        "others_running": {"primary": ["others"], "window_days": 28},
        "others_cut_short": {"primary": ["others"], "window_days": 28, "stopped": "2026-03-19"},
        "text_ids_running": {"primary": ["rare_text_ids"], "window_days": 28},
        "tester": {"assignments": with_tester, "primary": ["others"], "window_days": 14},
        "tester_and_gap": {"assignments": with_tester, "primary": ["gap"]},
        "steady": returning("variant"),
        "rolled_out": returning(ROLLED_OUT),
        "after_end": returning(ROLLED_OUT, end="2026-03-12"),
        "windows_closed": returning(ROLLED_OUT, end="2026-03-06", secondary=[{"metric": "gap", "window_days": 28}]),
        "stopped": returning(ROLLED_OUT, stopped="2026-03-12"),
        "stopped_too_late": returning(ROLLED_OUT, end="2026-03-12", stopped="2026-03-17"),
        "ramp": returning(RAMPED, ramps={"2026-03-13": {"control": 0, "b": 1}}),
        "unstable": returning("case when (user_id + extract(day from day)) % 2 = 0 then 'control' else 'b' end"),
    }
    defaults = {
        "assignments": {"from": "source:raw.visits", "unit": "user_id", "variant": "variant", "time": "day"},
        "variants": {"control": 1, "b": 1},
        "window_days": 7,
    }
    plan = {
        "population": {"from": "source:raw.visits", "unit": "user_id", "time": "day"},
        "metrics": ["gap"],
        "mde": 0.1,
    }
    return {
        "facts": facts,
        "metrics": metrics,
        "defaults": defaults,
        "experiments": experiments,
        "plans": {"plan": plan},
    }


LATER = declarations(edited_where="day >= date '2026-03-14'") | {"as_of": "2026-03-22"}


class Build:
    def __init__(self, consumer, *flags, **settings):
        consumer.declare(**declarations() | settings)
        consumer.dbt("run", *flags)
        self.aggregates = consumer.aggregates()
        study = analyse(self.aggregates)
        assert not study.problems
        self.experiments = {result.experiment.name: result for result in study.experiments}
        self.plans = study.plans

    def verdict(self, experiment):
        return self.experiments[experiment].decisions[0].verdict

    def check(self, experiment, name):
        """The one that comes off worst, if there is one for each of several facts."""
        checks = [check for check in self.experiments[experiment].checks if check.check == name]
        return min(checks, key=lambda check: ["fail", "warn", "pass"].index(check.status))


@pytest.fixture(scope="module", params=["duckdb", pytest.param("postgres", marks=pytest.mark.postgres)])
def consumer(request, new_consumer):
    consumer = new_consumer(request.param)
    consumer.warehouse.execute(RAW)
    tables = [{"name": name} for name in ["visits", "exposures", "with_tester", *TABLES]]
    consumer.write("models/sources.yml", {"version": 2, "sources": [{"name": "raw", "tables": tables}]})
    return consumer


@pytest.fixture(scope="module")
def first(consumer):
    """Some exposures are late."""
    consumer.warehouse.execute("""
        create table raw.late as select * from raw.exposures where day >= '2026-03-18' and user_id % 5 = 0;
        delete from raw.exposures where day >= '2026-03-18' and user_id % 5 = 0
    """)
    return Build(consumer)


@pytest.fixture(scope="module")
def second(consumer, first):
    """The late exposures have come, a fact's early days have expired, another's are left out, and `as_of` is set."""
    consumer.warehouse.execute("""
        insert into raw.exposures select * from raw.late;
        delete from raw.expiring where day < '2026-03-14'
    """)
    return Build(consumer, **LATER)


@pytest.mark.parametrize(
    ("experiment", "check", "status", "is_invalid"),
    [
        ("whole", "missing_days", "pass", False),
        ("gap", "missing_days", "fail", True),
        ("sparse_gap", "missing_days", "fail", True),
        ("guarded", "missing_days", "fail", True),
        ("one_day", "missing_days", "fail", True),
        ("long_window", "missing_days", "warn", False),
        ("secondary", "missing_days", "warn", False),
        ("accepted", "missing_days", "fail", False),
        ("closed", "missing_days", "pass", False),
        ("weekdays", "missing_days", "pass", False),
        ("stopped_before", "missing_days", "pass", False),
        ("late_start", "missing_days", "warn", False),
        ("sparse_stalled", "missing_days", "warn", False),
        ("purchases", "missing_days", "fail", True),
        ("guarded_purchases", "missing_days", "fail", True),
        ("blank_amounts", "missing_days", "fail", True),
        ("views", "missing_days", "pass", False),
        ("secondary_purchases", "missing_days", "pass", False),
        ("tester_and_gap", "missing_days", "fail", True),
        ("others", "unit_match", "fail", True),
        ("others_running", "unit_match", "warn", False),
        ("others_cut_short", "unit_match", "warn", False),
        ("text_ids_running", "unit_match", "fail", True),
        ("tester", "unit_match", "warn", False),
        ("delayed", "unit_match", "warn", False),
        ("delayed_text_ids", "unit_match", "warn", False),
        ("rare_text_ids", "unit_match", "fail", True),
        ("rare", "unit_match", "warn", False),
        ("seen_before", "unit_match", "warn", False),
        ("seen_before_running", "unit_match", "warn", False),
        ("half_percent", "unit_match", "pass", False),
        ("steady", "early_rollout", "pass", False),
        ("rolled_out", "early_rollout", "fail", True),
        ("rolled_out", "multiple_variants", "pass", True),
        ("after_end", "early_rollout", "fail", True),
        ("windows_closed", "early_rollout", "pass", False),
        ("stopped", "early_rollout", "pass", False),
        ("stopped_too_late", "early_rollout", "fail", True),
        ("ramp", "early_rollout", "pass", False),
        ("unstable", "early_rollout", "pass", True),
        ("unstable", "multiple_variants", "fail", True),
    ],
)
def test_a_check_gives_its_status(first, experiment, check, status, is_invalid):
    assert first.check(experiment, check).status == status
    assert (first.verdict(experiment) == "invalid") == is_invalid


def test_a_gap_is_named_with_its_dates_and_what_to_do(first):
    assert first.verdict("whole") == "do_not_ship"
    explanation = first.experiments["gap"].decisions[0].explanation
    assert "from 12 March 2026 to 16 March 2026" in explanation
    assert "71.4% of the unit-days" in explanation
    assert "`closed_days`" in explanation


def test_a_gap_in_one_kind_of_event_names_its_metric(first):
    message = first.check("guarded_purchases", "missing_days").message
    assert "rows that count towards purchases from 12 March 2026 to 16 March 2026" in message
    assert "71.4% of the unit-days in the windows of purchases" in message


def test_rows_that_an_edit_leaves_out_are_not_taken_for_deleted(first, second):
    assert first.check("edited", "missing_days").status == "pass"
    assert second.check("edited", "missing_days").status == "warn"
    assert "deleted" not in second.check("edited", "missing_days").message


def test_a_plan_is_told_of_missing_days(first):
    assert [check.status for check in first.plans[0].checks if check.check == "missing_days"] == ["fail"]


@pytest.mark.parametrize("experiment", ["stalled", "trickle", "three_percent"])
def test_stray_rows_do_not_complete_a_stalled_load(first, experiment):
    assert first.verdict(experiment) == "keep_running"
    assert f"only stray rows of {experiment} after 11 March 2026" in first.check(experiment, "freshness").message


def test_a_stray_row_does_not_move_as_of(first):
    assert first.aggregates.as_of == date(2026, 3, 22)


@pytest.mark.parametrize("experiment", ["stalled", "trickle", "three_percent"])
def test_a_stalled_load_under_a_stated_as_of_is_invalid(second, experiment):
    assert second.verdict(experiment) == "invalid"
    assert "stalled" in second.check(experiment, "missing_days").message


@pytest.mark.parametrize(("experiment", "line"), [("after_end", "Add"), ("stopped_too_late", "line to")])
def test_a_rollout_names_the_line_to_add(first, experiment, line):
    assert f"{line} `stopped: 2026-03-12`" in first.experiments[experiment].decisions[0].explanation


def test_a_rollout_counts_each_moved_unit_once(consumer, second):
    moved = consumer.warehouse.query("""
        select distinct user_id from raw.exposures
        where variant = 'control' and entry_day <= '2026-03-12' and day between '2026-03-13' and entry_day + 6
    """)
    assert second.check("after_end", "early_rollout").count == len(moved) > 0


def test_expired_days_fail_and_a_full_refresh_changes_nothing(consumer, first, second):
    refreshed = Build(consumer, "--full-refresh", **LATER)
    assert first.verdict("expiring") == "do_not_ship"
    assert second.verdict("expiring") == refreshed.verdict("expiring") == "invalid"
    assert "An earlier build saw rows" in refreshed.check("expiring", "missing_days").message
    assert refreshed.check("late_start", "missing_days").status == "warn"
    for name in ["returns", "fact_volumes", "fact_coverage"]:
        assert_same(second.aggregates.table(name), refreshed.aggregates.table(name), name)
