"""One subject's trouble does not stop the others."""

import json

import pytest

from tests.environments.shop import experiment
from tests.running import Results, liftline


@pytest.mark.slow
def test_a_model_or_plan_that_cannot_be_analysed_is_reported_beside_the_rest(new_shop):
    shop = new_shop(targeting=True, running=experiment())
    plan = {"population": {"from": "visits", "unit": "user_id", "time": "day"}, "metrics": ["revenue"], "mde": 0.1}
    shop.declared["plans"] = {"broken_plan": plan, "sound_plan": plan}
    shop.declared["ml_models"]["broken_model"] = shop.declared["ml_models"]["churn"]
    shop.dbt()
    # No known input makes an analysis raise an error, so the stored definitions are damaged.
    shop.warehouse.execute("""
        update prod.int_liftline__definitions set definition = json_merge_patch(definition, '{"label": null}')
        where name like 'broken%'
    """)
    finished = liftline("report", "--fail-on", "invalid", cwd=shop.directory)
    assert finished.returncode == 3, finished.stderr

    results = Results(shop.directory / "liftline-report")
    assert [problem["message"].partition(" (")[0] for problem in results.all("problems")] == [
        "liftline__ml_models.broken_model: its numbers could not be analysed",
        "liftline__plans.broken_plan: its numbers could not be analysed",
    ]
    assert results.decision("running") and results.all("model_periods", model="churn")
    assert results.all("plans", plan="sound_plan")


@pytest.mark.slow
def test_liftline_depends_on_every_model_that_something_live_reads_and_on_no_other(new_shop):
    def reads(table):
        return {"from": table, "unit": "user_id"}

    by_role = ["primary", "guardrail", "numerator", "quantile", "default", "outcome", "channel", "planned"]
    shop = new_shop()
    shop.declared = {
        "facts": {name: reads(name) for name in [*by_role, "suppressed", "of_archive", "unused"]},
        "metrics": {name: {"type": "count", "fact": name} for name in [*by_role, "of_archive", "unused"]}
        | {"share": {"numerator": "numerator", "denominator": "primary"}, "median": {"of": "quantile"}},
        "defaults": {
            "assignments": reads("assignments"),
            "attributes": reads("old_attributes"),
            "secondary": "default",
        },
        "experiments": {
            "live": {
                "assignments": {"where": "true"},
                "attributes": reads("attributes"),
                "primary": ["primary", "share", "median"],
                "guardrails": {"metric": "guardrail"},
            },
            "old": {"archived": True, "assignments": reads("old_assignments"), "primary": "of_archive"},
        },
        "plans": {"next": {"population": reads("history"), "attributes": reads("attributes"), "metrics": ["planned"]}},
        "ml_models": {
            "risk": {
                "scores": reads("scored"),
                "reference": reads("training"),
                "outcome": "outcome",
                "channels": ["channel"],
                "suppresses": {"fact": "suppressed"},
            }
        },
        "allocations": {"layer": {"population": reads("customers")}},
    }
    needed = {*by_role, "suppressed", "assignments", "attributes", "history", "scored", "training", "customers"}
    for name in needed:
        shop.write_model(name, table="visits")
    listed = shop.dbt(
        "ls", "--select", "+liftline__problems,package:shop", "--resource-type=model", "--output=json", "-q"
    )
    assert {json.loads(line)["name"] for line in listed.splitlines()} == needed


@pytest.mark.slow
def test_text_that_is_compared_with_a_number_names_its_declaration(new_shop):
    shop = new_shop(sound=experiment(), faulty=experiment())
    shop.declared["experiments"]["faulty"]["assignments"]["where"] = "country = 44"
    shop.dbt("run")
    (message,) = shop.problems()
    assert message.startswith("liftline__experiments.faulty.assignments.where: `country = 44` fails on a row")
    assert shop.results().experiments() == {"sound"}
