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

FIRST_RELEASE = "1ec91d4"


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


@pytest.mark.parametrize("engine", BOTH)
def test_records_of_the_first_release_outlast_an_upgrade(new_shop, engine):
    rich = experiment(
        start="2026-03-01", end="2026-03-08", secondary=["capped", "basket"], segments=["country"], drivers=["country"]
    )
    rich["targeting"] = {"selected": "user_id % 4 < 2", "score": "user_id % 10"}
    shop = new_shop(engine, targeting=True, rich=rich, short=experiment(), later=experiment(), running=experiment())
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
        results.assert_same(released, "rich", "short", "later")
        assert results.check("running", "plan_changed") == released.check("running", "plan_changed")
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
    shop.results().assert_same(released, "rich")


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
