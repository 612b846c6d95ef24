"""A build that redoes only some days equals one from nothing, and no build rewrites a published list."""

from dataclasses import asdict
from datetime import timedelta

import pandas as pd
import pytest

from liftline.analysis.ml import analyse_models
from tests.ml import bank
from tests.support.warehouses import ENGINES

MODELS = {name: bank.MODELS[name] for name in ("tied", "held", "rival", "masked")}


def figures(consumer):
    return pd.DataFrame(
        asdict(record)
        for result in analyse_models(consumer.aggregates())
        for records in (*result.records().values(), result.checks)
        for record in records
    )


def lists(consumer):
    rows = consumer.table("liftline__top_units").astype({"day": "datetime64[s]"})
    return rows.sort_values(["day", "model", "rank"]).reset_index(drop=True)


def with_blank_days(events, first, last):
    return events.assign(confirmed=events["confirmed"].mask(events["at"].between(first, last)))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_new_days_and_late_rows_equal_a_full_refresh(new_consumer, engine):
    consumer, raw = new_consumer(engine), bank.tables()
    consumer.load(**raw | {"events": with_blank_days(raw["events"], "2026-03-05", "2026-03-09")})
    consumer.declare(**bank.declarations(MODELS, bank.AS_OF - timedelta(2)))
    consumer.dbt("run")
    first_lists = lists(consumer)

    consumer.declare(**bank.declarations(MODELS, bank.AS_OF - timedelta(1)))
    assert "production:held (2026-03-14 to 2026-03-14)" in consumer.dbt("run")

    scores, events, arms, messages = (raw[name] for name in ("scores", "events", "arms", "messages"))
    scores.loc[scores["number"] == 7, ["fine", "tied"]] *= -1
    scores.loc[scores["number"] == 1, "gone"] += 1
    events.loc[(events["at"] > "2026-03-11") & events["confirmed"].isna(), "confirmed"] = 0
    arms.loc[arms["unit"] % 30 == 0, "variant"] = "held"
    edited = MODELS | {"tied": MODELS["tied"] | {"channels": ["never"], "top_share": 0.2, "window_days": 3}}
    events = with_blank_days(events, "2026-03-08", "2026-03-12")
    for changes, models in [
        ({"events": events.iloc[5:], "messages": messages.iloc[50:-50]}, MODELS),
        ({"scores": scores[scores["number"] != 4], "arms": arms, "training": raw["training"].iloc[9:]}, edited),
    ]:
        consumer.load(**changes)
        consumer.declare(**bank.declarations(models))
        consumer.dbt("run")
        refreshed = figures(consumer)
        assert (refreshed["reason"] == "Too many of its labels are blank.").any()
        consumer.dbt("run", "--full-refresh")
        pd.testing.assert_frame_equal(refreshed, figures(consumer), rtol=1e-9, atol=1e-12)

    last_lists = lists(consumer)
    assert last_lists["day"].max().date() == bank.AS_OF
    pd.testing.assert_frame_equal(last_lists[: len(first_lists)], first_lists)


@pytest.mark.slow
def test_a_list_that_is_published_again_is_checked_again(new_consumer):
    consumer, raw = new_consumer(), bank.tables()
    consumer.load(**raw | {"scores": raw["scores"].query("number != 7 or fine > fine.quantile(0.35)")})
    consumer.declare(**bank.declarations({"masked": MODELS["masked"]}))
    consumer.dbt("run")
    consumer.load(scores=raw["scores"])
    consumer.dbt("run")
    from_partial_scores = analyse_models(consumer.aggregates())[0].suppression

    consumer.warehouse.execute("delete from liftline__top_units")
    consumer.dbt("run")
    assert from_partial_scores.held_back_share < 0.099
    assert analyse_models(consumer.aggregates())[0].suppression.held_back_share == pytest.approx(0.1)
