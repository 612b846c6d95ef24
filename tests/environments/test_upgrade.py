"""What the first release stored opens whole in this one."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from liftline.errors import InputError
from liftline.warehouse.dbt import DbtError, own_dbt
from liftline.workspace import copy_package
from tests.environments.shop import BOTH, Results, experiment
from tests.warehouses.results import differences

FIRST_RELEASE = "1ec91d4"
WORDING = {"headline", "explanation", "next_step", "message", "summary"}
OBSERVED = ("control_", "variant_", "raw_", "units_", "mean_")


def release_in(folder):
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=Path(__file__).parents[2])
    shutil.rmtree(folder)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def upgrade(folder):
    shutil.rmtree(folder)
    copy_package(folder)


def released_report(shop, package):
    command = [sys.executable, "-m", "liftline", "report", "--dbt", own_dbt()]
    environment = os.environ | {"PYTHONPATH": str(package / "python_reports")}
    subprocess.run(command, cwd=shop.directory, env=environment, check=True)
    return Results(json.loads((shop.directory / "liftline-report/results.json").read_text()))


def lasting_fields(row):
    """A ratio of few units is now tested more cautiously, so only what was observed of it stays the same."""
    if row.get("metric") == "basket":
        return {key: value for key, value in row.items() if key.startswith(OBSERVED)}
    return {key: value for key, value in row.items() if key not in WORDING}


def assert_opens_whole(results, released, *subjects):
    """Every figure, verdict and status that the release gave. Words may differ, and there may be more checks."""
    assert set(subjects) <= results.experiments()
    then, now = released.of(*subjects), results.of(*subjects)
    old_checks = {row["check"] for row in then["checks"]}
    now["checks"] = [row for row in now["checks"] if row["check"] in old_checks]
    figures = {name: list(map(lasting_fields, rows)) for name, rows in then.items()}
    assert differences({name: now[name] for name in then}, figures) == []


@pytest.mark.parametrize("engine", BOTH)
def test_records_of_the_first_release_outlast_an_upgrade(new_shop, engine):
    rich = experiment(start="2026-03-01", end="2026-03-08", secondary=["capped", "basket"], drivers=["country"])
    rich["targeting"] = {"selected": "user_id % 4 < 2", "score": "user_id % 10"}
    # With CUPED, the release also adjusted the headline for a segment.
    short = experiment(segments=["country"], cuped=False)
    shop = new_shop(engine, targeting=True, rich=rich, short=short, later=experiment(), running=experiment())
    shop.declared["metrics"] |= {
        "capped": {"type": "sum", "fact": "orders", "value": "amount", "cap": 0.9, "window_days": 4},
        "basket": {"type": "ratio", "numerator": "revenue", "denominator": "bought"},
    }
    experiments, package = shop.declared["experiments"], shop.directory / "dbt_packages/liftline"
    release_in(package)
    shop.dbt()
    shop.next_day()
    rich["archived"] = True
    experiments["short"] = {"archived": True}
    experiments["running"]["alpha"] = 0.01
    shop.dbt()
    records, released = shop.records(), released_report(shop, package)
    assert released.of("rich")["driver_models"] and released.of("rich")["uplift_bands"]
    shop.warehouse.execute("create view raw.dashboard as select * from prod.liftline__unit_metrics")

    shop.warehouse.execute("create table raw.backup as select * from raw.orders where day >= date '2026-03-01'")
    shop.expire("2026-03-12")
    upgrade(package)
    with pytest.raises(InputError, match="Run `dbt build`"):
        shop.results()

    experiments["later"]["archived"] = True
    for flags in [[], ["--full-refresh"]]:
        shop.dbt("build", *flags)
        results = shop.results()
        assert_opens_whole(results, released, "rich", "short", "later")
        assert released.check("running", "plan_changed").items() <= results.check("running", "plan_changed").items()
        assert shop.records() == records
    assert len(shop.table("dashboard", "raw"))
    shop.assert_equals_a_rebuild()

    # All comes back but the pre-period.
    shop.warehouse.execute("""
        delete from raw.orders; insert into raw.orders select * from raw.backup;
        insert into raw.visits select * from raw.all_visits where day < date '2026-03-12'
    """)
    del rich["archived"]
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        shop.dbt()
    assert "`orders` has no rows from as early as" in shop.problems()[0]
    assert_opens_whole(shop.results(), released, "rich")


@pytest.mark.slow
def test_an_edit_to_a_shrunk_declaration_is_not_lost_in_the_upgrade(new_shop):
    shop = new_shop(test=experiment())
    package = shop.directory / "dbt_packages/liftline"
    release_in(package)
    shop.dbt()
    upgrade(package)
    shop.declared["experiments"]["test"] = {"archived": True, "stopped": "2026-03-05"}
    with pytest.raises(DbtError, match="liftline__declarations_are_sound"):
        shop.dbt()
    assert "it is not declared in full" in shop.problems()[0]
