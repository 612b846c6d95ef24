"""An ordinary build gives what a build on an empty warehouse would."""

import re
import subprocess
from contextlib import suppress

import pytest

from liftline.errors import InputError
from liftline.warehouse.dbt import DbtError, own_dbt
from tests.package.changes import History
from tests.package.snapshot import assert_all_same, snapshot
from tests.support.tables import Table
from tests.support.warehouses import ENGINES

POSTGRES, SLOW = pytest.mark.postgres, pytest.mark.slow


@pytest.fixture
def start(new_consumer):
    """Builds the start of a history. Gives it, its project, and a check that a build then equals a rebuild."""

    def begin(engine, seed):
        history, consumer = History(seed), new_consumer(engine)
        history.scenario.install(consumer)
        consumer.dbt("build")

        def check():
            fresh = new_consumer(engine)
            history.scenario.install(fresh)
            fresh.dbt("build")
            assert_all_same(snapshot(consumer), snapshot(fresh))

        return history, consumer, check

    return begin


def advance(history, consumer, number):
    print(f"step {number}:", "; ".join(history.step(number)))
    history.scenario.install(consumer)


@pytest.mark.parametrize(
    ("engine", "seed", "steps"),
    [
        ("duckdb", 1, 2),
        pytest.param("duckdb", 2, 9, marks=SLOW),
        pytest.param("duckdb", 3, 9, marks=SLOW),
        pytest.param("postgres", 4, 4, marks=POSTGRES),
    ],
)
def test_each_build_of_a_history_equals_a_rebuild(start, engine, seed, steps):
    history, consumer, check = start(engine, seed)
    for number in range(steps):
        advance(history, consumer, number)
        consumer.dbt("build")
        check()


@pytest.mark.parametrize("engine", [pytest.param("duckdb", marks=SLOW), pytest.param("postgres", marks=POSTGRES)])
def test_nights_that_only_add_a_day_equal_a_rebuild(start, engine):
    """These redo the least, so they alone show up a unit or a cohort that was wrongly taken to be idle."""
    history, consumer, check = start(engine, 10)
    for name in ["capped_spend", "capped_basket"]:
        del history.declared["metrics"][name]["cap"]  # a cap has every day redone
    for first_step in [-15, 25]:
        for days in [first_step, 1, 1]:
            history.move_as_of(days)
            consumer.declare(**history.declared)
            consumer.dbt("run")
        check()
    assert consumer.table("int_liftline__overlaps")["entry_day"].nunique() > 1


@pytest.mark.parametrize("ids", [pytest.param("integer", marks=SLOW), "varchar"])
def test_builds_in_slices_equal_one_without(new_consumer, ids):
    history, sliced, whole = History(11), new_consumer(), new_consumer()
    history.tables["sessions"].columns["user_id"] = ids
    sliced.slice_by(150)
    for consumer, days in [(sliced, -10), (sliced, 10), (whole, 0)]:
        history.move_as_of(days)
        history.scenario.install(consumer)
        consumer.dbt("run")
    assert len(sliced.table("int_liftline__daily_moves")) > 1.5 * len(whole.table("int_liftline__daily_moves"))
    assert_all_same(snapshot(sliced), snapshot(whole))


@SLOW
def test_partial_builds_are_refused_by_the_report_and_mended(start):
    history, consumer, check = start("duckdb", 5)
    for number, selection in enumerate(
        ["+int_liftline__entries", "+int_liftline__unit_totals", "int_liftline__stamps+"]
    ):
        advance(history, consumer, number)
        consumer.dbt("build", "--select", selection)
        with pytest.raises(InputError, match="did not finish"):
            consumer.aggregates()
    consumer.dbt("build")
    check()

    advance(history, consumer, 3)
    consumer.dbt("build", "--exclude", "int_liftline__fact_days")
    with pytest.raises(InputError, match="did not finish"):
        consumer.aggregates()
    consumer.dbt("build", "--select", "int_liftline__fact_days+")
    check()


@SLOW
def test_one_model_per_invocation_equals_a_rebuild(start):
    history, consumer, check = start("duckdb", 6)
    in_order = re.findall(r"START sql .* model \w+\.(\w+)", consumer.dbt("run", "--threads", "1"))
    advance(history, consumer, 0)
    for model in in_order:
        consumer.dbt("run", "--select", model)
    check()


def kill_build(consumer, at_model, *arguments):
    """Sends SIGKILL to dbt as it starts a model, while its other thread may be anywhere."""
    command = [own_dbt(), "build", *arguments, "--profiles-dir", "."]
    environment = consumer.project.variables() | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=consumer.directory, env=environment, stdout=subprocess.PIPE, text=True) as dbt:
        assert any("START" in line and f"{at_model} " in line for line in dbt.stdout)
        with suppress(subprocess.TimeoutExpired):
            dbt.wait(0.05)
        dbt.kill()
    assert dbt.returncode == -9


@pytest.mark.parametrize("engine", [pytest.param("duckdb", marks=SLOW), pytest.param("postgres", marks=POSTGRES)])
def test_killed_builds_are_refused_by_the_report_and_mended(start, engine):
    history, consumer, check = start(engine, 7)
    kills = [
        [("int_liftline__fingerprints",), ("int_liftline__entries",)],
        [("int_liftline__unit_totals",), ("int_liftline__daily_stats",)],
        [("int_liftline__moments", "--full-refresh")],
    ]
    for number, points in enumerate(kills):
        advance(history, consumer, number)
        for point in points:
            kill_build(consumer, *point)
            with pytest.raises(InputError, match="did not finish"):
                consumer.aggregates()
        consumer.dbt("build")
        check()


@SLOW
def test_only_what_changed_is_redone(start):
    history, consumer, check = start("duckdb", 8)
    assert set(re.findall(r"to redo: (.*)", consumer.dbt("build"))) == {"none"}

    # A mark that only a recomputation would remove.
    consumer.warehouse.execute("update int_liftline__moments set units = -units where experiment <> 'tapping'")
    history.append_rows()
    history.experiments["checkout"]["label"] = "A new label"
    history.scenario.install(consumer)
    redone = " ".join(re.findall(r"to redo: (.*)", consumer.dbt("build")))
    assert {name for name in history.experiments if name in redone} == {"tapping"}
    assert set(consumer.table("int_liftline__moments").query("units > 0")["experiment"]) == {"tapping"}

    consumer.dbt("build", "--full-refresh")
    check()


@SLOW
def test_a_failed_build_is_refused_by_the_report_and_mended(start):
    history, consumer, check = start("duckdb", 9)
    advance(history, consumer, 0)
    history.declared["metrics"]["taps"]["where"] = "user_id + 9223372036854775807 > user_id"  # a sum is not tried first
    history.scenario.install(consumer)
    with pytest.raises(DbtError, match="Overflow"):
        consumer.dbt("build")
    with pytest.raises(InputError, match="did not finish"):
        consumer.aggregates()
    del history.declared["metrics"]["taps"]["where"]
    history.scenario.install(consumer)
    consumer.dbt("build")
    check()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_smallest_edits_change_a_fingerprint(new_consumer, engine):
    edits = {"null": [None, 5], "zero": [0, 5], "swapped": [5, 0], "negated": [0, -5]}
    rows = [(edit, unit, "a", prior) for edit, priors in edits.items() for unit, prior in enumerate(priors)]
    consumer = new_consumer(engine)
    consumer.load(units=Table({"edit": "varchar", "id": "integer", "arm": "varchar", "prior": "double"}, rows))
    units = {"from": "source:raw.units", "unit": "id"}
    experiment = {"assignments": units | {"experiment": "edit", "variant": "arm"}, "variants": {"a": 1, "control": 1}}
    consumer.declare(
        facts={"units": units},
        metrics={"rows": {"type": "count", "fact": "units", "covariate": "prior"}},
        experiments={"zero": experiment | {"primary": "rows"}},
    )
    consumer.dbt("run", "--select", "+int_liftline__fingerprints")
    fingerprints = consumer.table("int_liftline__fingerprints").query("part in @edits")["fingerprint"]
    assert fingerprints.nunique() == len(edits)
