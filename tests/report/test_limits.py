"""Pages of models and plans at their limits. An experiment's is in test_pages.py."""

from dataclasses import replace
from datetime import timedelta

import pytest

from liftline import workspace
from liftline.analysis.study import analyse
from liftline.report.ml import render_model
from liftline.report.plans import render_plan
from liftline.warehouse.read import read_aggregates
from tests.report.largest import DAYS, METRICS
from tests.report.reading import text

FEATURES, CHANNELS = 100, 10


@pytest.fixture(scope="module")
def demo_study(tmp_path_factory):
    project = workspace.demo_project(tmp_path_factory.mktemp("demo"))
    project.run(["run"])
    return analyse(read_aggregates(project))


def test_the_largest_model_page_is_under_2_mb(demo_study):
    model = next(own for own in demo_study.models if own.name == "negativity")
    days = [demo_study.as_of - timedelta(DAYS - number) for number in range(DAYS)]
    outcomes = model.outcomes | {f"channel_{n}": f"Opted out of channel {n}" for n in range(CHANNELS - 3)}
    features = [None, *(f"a_feature_with_a_long_name_{n}" for n in range(FEATURES))]
    periods = {"day": days, "week": days[::7]} | {grain: [None] for grain in ("all", "reference", "early", "latest")}
    largest = replace(
        model,
        outcomes=outcomes,
        summaries=[replace(model.summaries[0], outcome=outcome) for outcome in outcomes],
        periods=[
            replace(model.overall, outcome=outcome, grain=grain, period=period)
            for outcome in outcomes
            for grain, own in periods.items()
            for period in own
        ],
        drift=[replace(model.drift[0], feature=feature, date=day) for feature in features for day in days],
        checks=model.checks * 30,
    )
    markup = render_model(largest, demo_study.as_of)
    assert len(markup.encode()) < 2_000_000
    assert features[-1] in text(markup) and "Only the 5 features" in text(markup)


def test_the_largest_plan_page_is_under_2_mb(demo_study):
    (plan,) = demo_study.plans
    own = plan.metrics[0]
    weeks = [replace(own.weeks[0], week=week + 1) for week in range(DAYS // 7)]
    metrics = [
        replace(own, metric=replace(own.metric, name=f"m{n}", label=f"Spend in department {n}"), weeks=weeks)
        for n in range(METRICS)
    ]
    arrivals = [replace(plan.arrivals[0], day=day + 1, units=1000.0 * day) for day in range(DAYS)]
    markup = render_plan(replace(plan, metrics=metrics, arrivals=arrivals, checks=plan.checks * 20))
    assert len(markup.encode()) < 2_000_000
    assert "department 49" in text(markup) and "20 of 50 metrics are shown" in text(markup)
