"""A team's project with a production target, a CI target and every kind of record. Its data grows night by night."""

import json
import shutil
import subprocess
from dataclasses import replace
from datetime import date, timedelta

import pytest
import yaml

from liftline.analysis.study import analyse
from liftline.exports.files import data_files
from liftline.exports.lists import result_lists
from liftline.warehouse.dbt import own_dbt
from liftline.warehouse.read import read_aggregates
from tests.package.snapshot import PUBLIC, assert_all_same
from tests.support.warehouses import Postgres
from tests.warehouses.results import differences, in_any_order

DUCKDB = pytest.param("duckdb", marks=pytest.mark.slow)
POSTGRES = pytest.param("postgres", marks=pytest.mark.postgres)
BOTH = [DUCKDB, POSTGRES]

RECORD_TABLES = ["liftline__allocations", "liftline__top_units"]

# Rows for every day that a test reaches. Forty units enter on each, from 1 March.
_RAW = """
    create schema raw;
    create table raw.all_visits as
    select
        i as user_id,
        case when i % 2 = 0 then 'control' else 'b' end as variant,
        date '2026-03-01' + cast(floor(i / 40.0) as integer) as day,
        case when i % 3 = 0 then 'UK' else 'FR' end as country
    from generate_series(0, 1599) as numbers (i);
    create table raw.all_orders as
    select
        i * 7 % 1597 as user_id,
        date '2026-02-20' + cast(i % 53 as integer) as day,
        cast(i * 37 % 101 as double precision) as amount
    from generate_series(0, 19999) as numbers (i);
    create table raw.all_scores as
    select
        i as user_id,
        date '2026-03-09' + cast(d as integer) as day,
        cast((i * 17 + d * 5) % 200 as double precision) / 200 as score
    from generate_series(0, 199) as units (i), generate_series(0, 30) as days (d);
    create table raw.visits as select * from raw.all_visits where 1 = 0;
    create table raw.orders as select * from raw.all_orders where 1 = 0;
    create table raw.scores as select * from raw.all_scores where 1 = 0;
"""
_DECLARED = """
facts:
  orders: {from: orders, unit: user_id, time: day}
metrics:
  revenue: {type: sum, fact: orders, value: amount, window_days: 5}
  bought: {type: conversion, fact: orders, window_days: 3}
"""
_TARGETING = """
ml_models:
  churn: {scores: {from: "source:raw.scores", unit: user_id, score: score, time: day}, outcome: bought, top_share: 0.1}
allocations:
  retention:
    population: {from: visits, unit: user_id}
    tests:
      call: {share: 0.5, variants: {control: 1, b: 1}, model: churn}
      mail: {share: 0.5, variants: {control: 1, b: 1}}
"""


def experiment(**options):
    assignments = {"from": "visits", "unit": "user_id", "variant": "variant", "time": "day"}
    return {"assignments": assignments, "variants": {"control": 1, "b": 1}, "primary": ["revenue"]} | options


class Shop:
    """Targets are `prod`, `ci` and `rebuild`, each with a schema of that name."""

    def __init__(self, consumer, targeting=False, **experiments):
        self.consumer, self.warehouse, self.directory = consumer, consumer.warehouse, consumer.directory
        self.declared = yaml.safe_load(_DECLARED + (_TARGETING if targeting else "")) | {"experiments": experiments}
        self.settings, self.today = {}, date(2026, 2, 1)
        outputs = {name: self.warehouse.output | {"schema": name} for name in ["prod", "ci", "rebuild"]}
        self.warehouse.execute(_RAW)
        if isinstance(self.warehouse, Postgres):
            outputs["ci"] |= self.warehouse.role_that_only_reads(["raw", "prod"])
        consumer.write("profiles.yml", {"shop": {"target": "prod", "outputs": outputs}})
        source = {"name": "raw", "tables": [{"name": name} for name in ["visits", "orders", "scores"]]}
        consumer.write("models/sources.yml", {"version": 2, "sources": [source]})
        self.write_model("visits")
        self.write_model("orders")
        self.move_to(date(2026, 3, 14))

    def write_model(self, name, columns="*", table=None):
        query = f"select {columns} from {{{{ source('raw', '{table or name}') }}}}"
        self.consumer.write(f"models/{name}.sql", "{{ config(materialized='table') }} " + query)

    def move_to(self, day):
        """Loads the rows before that day, and its scores."""
        for table, days_ahead in [("visits", 0), ("orders", 0), ("scores", 1)]:
            first, after = (each + timedelta(days_ahead) for each in (self.today, day))
            rows = f"select * from raw.all_{table} where day >= date '{first}' and day < date '{after}'"
            self.warehouse.execute(f"insert into raw.{table} {rows}")
        self.today = day

    def next_day(self):
        self.move_to(self.today + timedelta(1))

    def expire(self, before):
        for table in ["visits", "orders", "scores"]:
            self.warehouse.execute(f"delete from raw.{table} where day < date '{before}'")

    def project(self, target="prod"):
        """The day and the target's folder come from the environment, so that dbt seldom has to parse again."""
        declared = self.declared | {"as_of": "{{ env_var('TODAY', '') }}"}
        variables = {f"liftline__{name}": value for name, value in declared.items()}
        settings = {"name": "shop", "config-version": 2, "profile": "shop", "vars": variables} | self.settings
        self.consumer.write("dbt_project.yml", json.loads(json.dumps(settings, default=str)))
        environment = {
            "TODAY": str(self.today),
            "DBT_TARGET_PATH": "target" if target == "prod" else f"target_{target}",
        }
        return replace(
            self.consumer.project, target=target, environment=self.consumer.project.environment | environment
        )

    def dbt(self, *arguments, target="prod"):
        return self.project(target).run(arguments or ["build"])

    def start_dbt(self, *arguments):
        """A build in the background, with folders of its own."""
        project = self.project()
        folder = f"run_{len(list(self.directory.glob('run_*')))}"
        (self.directory / folder).mkdir()
        command = [own_dbt(), *arguments, "--profiles-dir", ".", "--target-path", folder, "--log-path", folder]
        environment = project.variables() | {"PYTHONUNBUFFERED": "1"}
        return subprocess.Popen(command, cwd=self.directory, env=environment, stdout=subprocess.PIPE, text=True)

    def kill_build(self, after_models):
        with self.start_dbt("build") as dbt:
            started = (line for line in dbt.stdout if "START sql" in line)
            assert len([line for _, line in zip(range(after_models + 1), started, strict=False)]) > after_models
            dbt.kill()

    def keep_state(self):
        """Saves production's manifest, for --state."""
        (self.directory / "production").mkdir(exist_ok=True)
        shutil.copy(self.directory / "target/manifest.json", self.directory / "production")

    def drop(self, target):
        self.warehouse.execute(f"drop schema if exists {target} cascade")

    def table(self, name, target="prod"):
        return self.warehouse.query(f"select * from {target}.{name}")

    def records(self, target="prod"):
        return {name: in_any_order(self.table(name, target).to_dict("records")) for name in RECORD_TABLES}

    def contents(self, target="prod"):
        """Every row of every table and view of a target."""
        names = self.warehouse.query(
            f"select table_name from information_schema.tables where table_schema = '{target}'"
        )
        return {name: in_any_order(self.table(name, target).to_dict("records")) for name in names["table_name"]}

    def problems(self):
        return list(self.table("liftline__problems")["message"])

    def results(self, target="prod"):
        study = analyse(read_aggregates(self.project(target)))
        return Results(json.loads(data_files(study.as_of, result_lists(study))["results.json"]))

    def rebuild(self):
        """Builds the live experiments from the raw rows and production's allocations, lists and first days."""
        self.drop("rebuild")
        self.warehouse.execute("create schema rebuild")
        for name in [*RECORD_TABLES, "int_liftline__first_days"]:
            self.warehouse.execute(f"create table rebuild.{name} as select * from prod.{name}")
        declared, experiments = self.declared, self.declared["experiments"]
        self.declared = declared | {"experiments": {name: experiments[name] for name in self.live()}}
        self.dbt("run", target="rebuild")
        self.declared = declared

    def live(self):
        return [name for name, options in self.declared["experiments"].items() if not options.get("archived")]

    def assert_equals_a_rebuild(self, target="prod"):
        self.rebuild()
        tables, rebuilt = (
            {name: self.table(f"liftline__{name}", each) for name in PUBLIC} for each in [target, "rebuild"]
        )
        assert len(rebuilt["group_stats"])
        assert_all_same({name: table[table["experiment"].isin(self.live())] for name, table in tables.items()}, rebuilt)
        # A new target has no history of plans.
        subjects = [*self.live(), *self.declared.get("ml_models", [])]
        ours, theirs = (self.results(each).of(*subjects, but="plan_changed") for each in [target, "rebuild"])
        found = differences(ours, theirs)
        assert not found, found


class Results:
    """The lists of a `results.json`."""

    def __init__(self, document):
        self.lists = {name: rows for name, rows in document.items() if isinstance(rows, list)}

    def of(self, *subjects, but=None):
        """The records about some experiments or models, but for faults and the named check."""

        def is_wanted(row):
            subject = row.get("experiment") or row.get("model") or row.get("subject")
            return subject in subjects and (but is None or row.get("check") != but)

        return {name: list(filter(is_wanted, rows)) for name, rows in self.lists.items() if name != "problems"}

    def experiments(self):
        return {row["experiment"] for row in self.lists["decisions"]}

    def check(self, subject, name):
        (found,) = (row for row in self.of(subject)["checks"] if row["check"] == name)
        return found

    def assert_same(self, other, *subjects):
        assert set(subjects) <= self.experiments()
        found = differences(self.of(*subjects), other.of(*subjects))
        assert not found, found
