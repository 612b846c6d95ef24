"""The commands of docs/environments.md, run as a CI job would. On PostgreSQL that job can only read production."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from liftline.errors import InputError
from liftline.warehouse.dbt import DbtError, own_dbt
from tests.environments.shop import BOTH, experiment
from tests.package.snapshot import assert_same
from tests.running import liftline

PAGE = (Path(__file__).parents[2] / "docs/environments.md").read_text()
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.DOTALL | re.MULTILINE))
PULL_REQUEST = "user_id, day, amount * (1 + user_id % 2 * 0.5) as amount"


def block(section, language):
    (text,) = re.findall(rf"^```{language}\n(.*?)^```", SECTIONS[section], re.DOTALL | re.MULTILINE)
    return text


def run_commands(shop, section):
    for line in block(section, "sh").replace("\\\n", "").splitlines():
        program, *words = shlex.split(line)
        assert words[-2:] == ["--target", "ci"]
        if program == "dbt":
            shop.dbt(*words[:-2], target="ci")
        else:
            finished = liftline(*words, "--dbt", own_dbt(), cwd=shop.directory)
            assert finished.returncode == 0, finished.stderr


def test_every_command_on_the_page_is_run_here():
    with_commands = {name for name, text in SECTIONS.items() if "```sh" in text}
    assert with_commands == set(re.findall(r'run_commands\(shop, "(.*)"\)', Path(__file__).read_text()))


@pytest.fixture(scope="module", params=BOTH)
def production(request, new_shop):
    shop = new_shop(
        request.param,
        targeting=True,
        running=experiment(),
        old=experiment(end="2026-03-05"),
        mailed={"assignments": {"allocation": "mail"}, "primary": ["revenue"]},
    )
    shop.dbt()
    shop.declared["experiments"]["old"] = {"archived": True}
    shop.next_day()
    shop.dbt()
    shop.keep_state()
    return shop, shop.contents()


@pytest.fixture
def shop(production):
    """Production is built, CI is empty, and afterwards production must be just as it was."""
    shop, before = production
    shop.drop("ci")
    shop.write_model("orders")
    yield shop
    assert shop.contents() == before


def test_slim_ci_builds_the_pull_requests_own_numbers(shop):
    shop.dbt("build", "--empty", target="ci")
    shop.write_model("orders", PULL_REQUEST)
    run_commands(shop, "Slim CI")
    shop.assert_equals_a_rebuild("ci")
    assert (
        shop.table("liftline__group_stats", "ci")["total"].max()
        > 1.2 * shop.table("liftline__group_stats")["total"].max()
    )


@pytest.mark.parametrize("flags", [[], ["--favor-state"]])
def test_a_ci_schema_serves_one_pull_request_after_another(shop, flags):
    for columns in [PULL_REQUEST, "user_id, day, amount + 1 as amount"]:
        shop.write_model("orders", columns)
        shop.dbt("build", "--select", "state:modified+", "--defer", "--state", "production", *flags, target="ci")
    shop.assert_equals_a_rebuild("ci")


def test_models_whose_parents_are_all_deferred_are_built_from_production(shop):
    shop.dbt(
        "build",
        "--select",
        "2+liftline__group_stats",
        "--exclude",
        "2+liftline__problems",
        "--defer",
        "--state",
        "production",
        target="ci",
    )
    ours, theirs = (
        shop.table("liftline__group_stats", target).query("experiment != 'old'") for target in ["ci", "prod"]
    )
    assert len(ours)
    assert_same(ours, theirs)

    shop.write_model("orders", PULL_REQUEST)
    shop.dbt("build", "--select", "state:modified+", "--defer", "--state", "production", target="ci")
    shop.assert_equals_a_rebuild("ci")


def test_a_clone_has_the_records_and_builds_on_its_own(shop):
    shop.write_model("orders", PULL_REQUEST)
    run_commands(shop, "A copy of production")
    shop.assert_equals_a_rebuild("ci")
    shop.results("ci").assert_same(shop.results(), "old")
    assert shop.records("ci") == shop.records()


def test_a_fresh_clone_passes_no_write_on_to_production(shop):
    shop.dbt("clone", "--state", "production", target="ci")
    finished = liftline("report", "--target", "ci", "--write-back", "--dbt", own_dbt(), cwd=shop.directory)
    assert finished.returncode == 0, finished.stderr
    assert len(shop.table("liftline_results__decisions", "ci")) == 3

    with pytest.raises(DbtError, match="views of another target"):
        shop.dbt("run-operation", "liftline.delete_archive", "--args", "{name: old}", target="ci")
    shop.dbt("build", "--empty", "--select", "package:liftline", target="ci")
    shop.dbt(
        "build",
        "--select",
        "liftline__daily_lift",
        "1+liftline__build",
        "--exclude",
        "1+liftline__problems",
        target="ci",
    )
    assert_same(shop.table("liftline__daily_lift", "ci"), shop.table("liftline__daily_lift"))

    shop.dbt(target="ci")
    shop.results("ci").assert_same(shop.results(), "old", "running", "mailed")


def test_an_empty_build_makes_every_table_and_checks_the_declarations(shop):
    run_commands(shop, "Builds with no rows")
    assert shop.contents("ci").keys() == shop.contents().keys()
    assert shop.records("ci") == {"liftline__allocations": [], "liftline__top_units": []}
    with pytest.raises(InputError, match="did not finish"):
        shop.results("ci")

    shop.write_model("orders", "user_id, day, amount as price")
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        shop.dbt("build", "--empty", target="ci")

    shop.write_model("orders")
    shop.dbt(target="ci")
    assert_same(*(shop.table("liftline__daily_lift", each).query("experiment == 'running'") for each in ["ci", "prod"]))


@pytest.mark.parametrize("setting", ["table", "view", "incremental"])
def test_a_project_wide_materialization_stops_before_any_table_is_touched(shop, setting):
    shop.settings = {"models": {"+materialized": setting}}
    try:
        with pytest.raises(DbtError, match=re.escape(block("Settings for the whole project", "yaml").splitlines()[-1])):
            shop.dbt("build", "--select", "package:liftline")
        for name in ["liftline__allocations", "liftline__top_units", "liftline__group_stats"]:
            if setting == "table":
                with pytest.raises(DbtError, match="would erase its records"):
                    shop.dbt("run", "--select", name)
    finally:
        shop.settings = {}


@pytest.mark.parametrize("engine", BOTH)
def test_records_outlast_project_wide_settings(new_shop, engine):
    shop = new_shop(engine, targeting=True, running=experiment(), old=experiment(archived=True))
    shop.dbt()
    records, results = shop.records(), shop.results()

    shop.settings = yaml.safe_load(block("Settings for the whole project", "yaml"))
    shop.settings["models"]["+full_refresh"] = True
    shop.declared["allocations"]["retention"]["tests"]["mail"]["variants"]["b"] = 9
    shop.declared["experiments"]["running"]["alpha"] = 0.01
    shop.expire("2026-03-12")
    shop.dbt()
    assert shop.records() == records
    shop.results().assert_same(results, "old")
    assert shop.results().check("running", "plan_changed")["status"] == "warn"


@pytest.mark.slow
def test_an_empty_build_passes_when_it_brings_the_first_model_and_drivers(new_shop):
    shop = new_shop(targeting=True, running=experiment())
    targeting = {section: shop.declared.pop(section) for section in ["ml_models", "allocations"]}
    shop.dbt()
    shop.declared |= targeting
    shop.declared["experiments"]["running"] |= {"drivers": ["country"], "secondary": ["bought"]}
    shop.dbt("build", "--empty")
    shop.dbt()
    shop.assert_equals_a_rebuild()


@pytest.mark.slow
def test_a_sample_publishes_and_replaces_nothing(new_shop):
    shop = new_shop(targeting=True, running=experiment())
    tables = [{"name": name, "config": {"event_time": "day"}} for name in ["visits", "orders", "scores"]]
    shop.consumer.write("models/sources.yml", {"version": 2, "sources": [{"name": "raw", "tables": tables}]})
    sample = ["build", "--sample", "{start: '2026-03-10', end: '2026-03-16'}"]
    shop.dbt(*sample)
    assert shop.records() == {"liftline__allocations": [], "liftline__top_units": []}
    assert shop.table("liftline__units")["entry_day"].nunique() == 4

    shop.dbt()
    records, results = shop.records(), shop.results()
    shop.next_day()
    shop.dbt(*sample)
    assert shop.records() == records
    shop.results().assert_same(results, "running")
