"""What the checks of values read stays up to date, and is no change of plan."""

import pandas as pd

from liftline.analysis.study import analyse


def test_blanks_follow_edits_to_rows_and_roles(new_consumer):
    consumer = new_consumer()
    rows = pd.DataFrame({"id": range(40), "arm": ["control", "new"] * 20, "is_kept": True})
    rows["rating"] = pd.array([None] * 6 + list(range(34)), dtype="Int64")
    rating = {"type": "sum", "fact": "survey", "value": "rating", "where": "is_kept"}
    metrics = {"rating": rating, "mean": rating | {"missing": "skip"}, "next": rating | {"value": "rating + 1"}}
    test = {"assignments": {"from": "source:raw.survey", "unit": "id", "variant": "arm"}}
    test |= {"variants": {"control": 1, "new": 1}}

    def build(**roles):
        consumer.load(survey=rows)
        facts = {"survey": {"from": "source:raw.survey", "unit": "id"}}
        consumer.declare(facts=facts, metrics=metrics, experiments={"test": test | roles, "other": other})
        consumer.dbt("build")
        (result,) = (own for own in analyse(consumer.aggregates()).experiments if own.experiment.name == "test")
        return {(check.check, check.about): check.count for check in result.checks}

    other = test | {"primary": ["rating"]}
    counts = build(primary=["rating"], secondary=["next", "mean"])
    assert (counts["missing_values", "rating"], counts["missing_values", "mean"]) == (6, 6)

    # This changes no value, and no row's id: only whether two blank rows count.
    rows.loc[:1, "is_kept"] = False
    counts = build(primary=["rating"], secondary=["next", "mean"])
    assert (counts["missing_values", "rating"], counts["missing_values", "mean"]) == (4, 6)

    metrics["rating"] = rating | {"missing": "zero"}
    counts = build(primary=["rating"], secondary=["next", "mean"])
    assert ("missing_values", "rating") not in counts
    assert counts["plan_changed", None] == 0

    assert build(primary=["rating", "next"], secondary=["mean"])["missing_values", "next"] == 4
