"""Plans through a real build, against pandas and statsmodels on the raw rows."""

import html
import json
import math
import re
from dataclasses import asdict
from datetime import date

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from pytest import approx
from statsmodels.stats.power import TTestIndPower

from benchmarks.planning import coffee_shop
from liftline.analysis.plans import analyse_plans
from liftline.analysis.plans.declaration import declaration
from liftline.report.plans import render_plan
from tests.running import Results, public_data, run_declaration

START, END = pd.Timestamp("2026-01-02"), pd.Timestamp("2026-01-29")
DECLARED = yaml.safe_load("""
facts:
  orders: {from: "source:raw.orders", unit: id, time: seen_at}
  coffee: {from: "source:raw.coffee", unit: id}
metrics:
  revenue: {type: sum, fact: orders, value: amount, label: "Revenue <script>"}
  orders: {type: count, fact: orders}
  bought: {type: conversion, fact: orders, window_days: 7}
  basket: {type: ratio, numerator: revenue, denominator: orders}
  median: {type: quantile, of: revenue, q: 0.5}
  nothing: {type: count, fact: orders, where: amount < 0}
  coffee_revenue: {type: sum, fact: coffee, value: revenue}
  coffee_orders: {type: sum, fact: coffee, value: orders}
defaults: {power: 0.8, segments: [id % 2]}
experiments:
  live:
    assignments: {from: "source:raw.visits", unit: id, variant: id % 2, time: seen_at}
    variants: {"0": 1, "1": 1}
    control: "0"
    primary: [orders]
plans:
  offer: &offer
    population: &visits {from: "source:raw.visits", unit: id, time: seen_at, where: id > 99}
    start: 2026-01-02
    end: 2026-01-29
    metrics: [revenue, bought]
    secondary: [median]
    guardrails: [{metric: basket, margin: 0.05}]
    mde: 0.12
  coffee:
    population: {from: "source:raw.coffee", unit: id}
    metrics: [coffee_revenue, coffee_orders]
    mde: 0.05
    correction: none
  uneven: {<<: *offer, variants: {"no": 1, "it's": 3}, control: "no", design: sprt, cuped: false, mde: 0.3,
           guardrails: []}
  too_small: {<<: *offer, metrics: [{metric: orders, mde: 0.01}, nothing], design: group_sequential}
  large_effect: {<<: *offer, metrics: [{metric: revenue, mde: 0.5}], guardrails: []}
  absolute: {<<: *offer, metrics: [{metric: revenue, mde: 5, absolute: true}], guardrails: []}
  outrunning: {<<: *offer, end: 2026-01-15, metrics: [{metric: revenue, mde: 0.085}], guardrails: []}
  barely_mature: {population: *visits, start: 2026-02-18, metrics: [revenue], mde: 0.1}
  too_recent: {population: *visits, start: 2026-03-10, metrics: [revenue], mde: 0.05}
  nobody: {population: *visits, start: 2030-01-01, metrics: [revenue], mde: 0.05}
  live: *offer
  no_mde: {population: *visits, metrics: [revenue]}
  typo: {<<: *offer, metrics: [revenu]}
  no_column: {<<: *offer, population: {from: "source:raw.visits", unit: idd}}
""")


def history():
    rng, units = np.random.default_rng(1), 12_000
    ids = np.repeat(np.arange(units), rng.poisson(rng.gamma(0.7, 0.06, units) * 112))
    minutes = pd.to_timedelta(rng.integers(112 * 1440, size=ids.size), "min")
    visits = pd.DataFrame({"id": ids, "seen_at": pd.Timestamp("2025-12-01") + minutes})
    orders = visits.sample(frac=0.4, random_state=1)
    revenue, counts = coffee_shop(rng, 20_000)
    return {
        "visits": visits,
        "orders": orders.assign(amount=rng.lognormal(2.5, 0.7, len(orders)).round(2)),
        "coffee": pd.DataFrame({"id": range(20_000), "revenue": revenue, "orders": counts}),
    }


RAW = history()


def entries(last_day):
    visits = RAW["visits"]
    within = visits[(visits["id"] > 99) & visits["seen_at"].dt.floor("D").between(START, last_day)]
    return within.groupby("id")["seen_at"].min()


def revenue_of(entered, first_day, last_day):
    rows = RAW["orders"].join(entered.rename("entered_at"), on="id", how="inner")
    day = (rows["seen_at"].dt.floor("D") - rows["entered_at"].dt.floor("D")).dt.days
    rows = rows[day.between(first_day, last_day) & ((day < 0) | (rows["seen_at"] >= rows["entered_at"]))]
    return rows.groupby("id")["amount"].sum().reindex(entered.index, fill_value=0)


@pytest.fixture(
    scope="module", params=["duckdb", pytest.param("postgres", marks=[pytest.mark.postgres, pytest.mark.slow])]
)
def consumer(request, new_consumer):
    consumer = new_consumer(request.param)
    consumer.load(**RAW)
    consumer.declare(**DECLARED)
    consumer.dbt("run")
    return consumer


@pytest.fixture(scope="module")
def aggregates(consumer):
    return consumer.aggregates()


@pytest.fixture(scope="module")
def plans(aggregates):
    return {result.name: result for result in analyse_plans(aggregates)}


def sizes(result):
    return {own.metric.name: own.size for own in result.metrics}


def statuses(result):
    return {(check.check, check.about): check.status for check in result.checks if check.status != "pass"}


def test_the_coffee_shop_has_its_published_sizes(plans):
    found = sizes(plans["coffee"])
    assert [size.textbook_units_per_variant for size in found.values()] == approx([6464, 7279], rel=0.03)
    assert found["coffee_orders"].sets_size and found["coffee_orders"].days is None
    assert plans["coffee"].headline.endswith("and the population has 20,000.")
    assert not statuses(plans["coffee"])


def test_a_metric_is_measured_as_in_an_experiment(plans):
    revenue, size = revenue_of(entries(END), 0, 27), sizes(plans["offer"])["revenue"]
    assert (size.units, size.mean, size.std) == approx((len(revenue), revenue.mean(), revenue.std()))
    reference = TTestIndPower().solve_power(0.12 * revenue.mean() / revenue.std(), None, 0.05 / 2, 0.8)
    assert size.textbook_units_per_variant == math.ceil(reference)
    assert size.variant_std == approx(1.12 * revenue.std())
    assert size.units_per_variant == approx(reference * (1 + 1.12**2) / 2, abs=2)


def test_an_absolute_effect_on_revenue_widens_its_spread_too(plans):
    size = sizes(plans["absolute"])["revenue"]
    assert size.variant_std == approx(size.std * (1 + 5 / size.mean))
    first_days = revenue_of(entries(START + pd.Timedelta(days=size.days_to_enrol - 1)), 0, 27)
    assert size.activity == approx(first_days.mean() / size.mean, rel=0.1) and size.activity > 1.1


def test_later_entrants_are_as_active_as_they_really_were(plans):
    result = plans["outrunning"]
    size, last_day = sizes(result)["revenue"], START + pd.Timedelta(days=result.launch.days_to_enrol - 1)
    real = revenue_of(entries(last_day), 0, 27).mean() / size.mean
    assert real < 0.93 and size.activity == approx(real, abs=0.04)
    if_alike = size.textbook_units_per_variant * (1 + 1.085**2) * (1 - size.variance_removed)
    assert size.total_units == approx(if_alike / size.activity, rel=0.002)
    assert "less active" in render_plan(result) and "less active" not in render_plan(plans["large_effect"])


def test_earlier_visits_do_not_cut_short_the_pre_period(plans):
    entered, size = entries(END), sizes(plans["offer"])["revenue"]
    explained = sm.OLS(revenue_of(entered, 0, 27), sm.add_constant(revenue_of(entered, -28, -1))).fit().rsquared
    assert 0.04 < explained <= size.variance_removed < explained + 0.04
    assert size.units_per_variant_cuped == approx(size.units_per_variant * (1 - size.variance_removed), rel=0.002)


def test_the_margin_sets_the_size_and_the_days(plans):
    result = plans["offer"]
    launch, daily = result.launch, entries(END).dt.floor("D").value_counts().sort_index().cumsum()
    assert launch.demanding.metric.name == "basket" and "basket is no more than 5% worse" in result.headline
    assert launch.days_to_enrol == (daily < launch.total).sum() + 1
    assert launch.days == launch.days_to_enrol + 27
    assert sizes(result)["bought"].days == sizes(result)["bought"].days_to_enrol + 6
    assert sizes(result)["median"].reason == "quantiles are not sized"
    assert (launch.start, launch.start.weekday()) == (date(2026, 3, 27), START.weekday())


def test_later_weeks_bring_the_units_that_they_really_did(plans):
    weeks = plans["offer"].metrics[0].weeks
    assert [week.is_projected for week in weeks] == [False] * 4 + [True] * 4
    assert weeks[3].units == len(entries(END))
    assert weeks[7].units == approx(len(entries(END + pd.Timedelta(days=28))), rel=0.03)
    # The later units buy less than as many of the first ones would.
    assert 1.02 * weeks[3].mde * math.sqrt(weeks[3].units / weeks[7].units) < weeks[7].mde < weeks[3].mde


def test_a_small_control_costs_over_a_third_more(plans):
    launch = plans["uneven"].launch
    assert launch.units["it's"] == approx(3 * launch.units["no"], abs=3)
    assert 4 / 3 < launch.total / launch.demanding.size.total_units_even_split < 1.5


def test_what_cannot_be_relied_on_is_flagged(plans):
    assert statuses(plans["too_small"]) == {("enough_units", None): "fail", ("history", "nothing"): "fail"}
    assert any("Later entrants visit less often" in check.message for check in plans["barely_mature"].checks)
    assert plans["too_recent"].launch is None and "no unit's window has closed" in plans["too_recent"].headline
    assert "no unit entered" in plans["nobody"].headline


@pytest.mark.parametrize("name", ["large_effect", "absolute"])
def test_resampling_agrees_with_the_size_for_a_large_effect(plans, name):
    row = min(plans[name].metrics[0].resampled, key=lambda row: abs(row.formula_power - 0.8))
    assert row.power == approx(0.8, abs=0.035) and ("simulated_power", "revenue") not in statuses(plans[name])


def test_a_faulty_plan_is_left_out_with_a_message(aggregates, plans):
    messages = {problem.subject: problem.message for problem in aggregates.problems}
    assert "an experiment has the same name" in messages["live"]
    assert "`mde` is missing" in messages["no_mde"]
    assert "did you mean `revenue`?" in messages["typo"]
    assert "no_column.population.unit: no column `idd`" in messages["no_column"]
    assert plans.keys() == DECLARED["plans"].keys() - messages.keys()


def test_a_plan_is_no_experiment(consumer):
    for table in ("units", "unit_metrics", "group_stats"):
        assert set(consumer.table(f"liftline__{table}")["experiment"]) == {"live"}
    assert consumer.table("liftline__ratio_stats").empty and consumer.table("int_liftline__overlaps").empty


def test_every_plan_has_a_page_and_strict_records(plans):
    for result in plans.values():
        json.dumps([asdict(record) for part in result.records().values() for record in part], allow_nan=False)
        page = render_plan(result)
        assert "Revenue <script>" not in page and ("The declaration</h2>" in page) == bool(result.launch)


@pytest.mark.slow
def test_the_declarations_run_when_pasted(consumer, plans):
    launched = [plans[name] for name in ("offer", "uneven", "coffee", "too_small")]
    declared = {key: DECLARED[key] for key in ("facts", "metrics", "defaults")}
    for result in launched:
        for section, items in yaml.safe_load(declaration(result, result.launch)).items():
            declared.setdefault(section.removeprefix("liftline__"), {}).update(items)
    arrivals = pd.DataFrame({"id": range(300), "seen_at": pd.Timestamp("2026-03-27 09:00")})
    consumer.load(visits=pd.concat([RAW["visits"], arrivals]))
    consumer.declare(**declared, as_of="2026-03-27")
    consumer.dbt("build")

    counts = consumer.table("liftline__allocations").groupby("test").size().to_dict()
    assert counts == {"offer_test": 200, "uneven_test": 200, "too_small_test": 200}
    stored = consumer.table("int_liftline__definitions").query("kind == 'experiments'")
    experiments = dict(zip(stored["name"], map(json.loads, stored["definition"]), strict=True))
    for result in launched:
        experiment = experiments[result.launch.name]
        assert (experiment["variants"], experiment["planned_units"]) == (
            result.experiment.variants,
            result.launch.total,
        )
        assert all(experiment[key] == result.options[key] for key in ("design", "cuped", "control", "correction"))
    days = date.fromisoformat(experiments["offer_test"]["end"]) - date(2026, 3, 26)
    assert days.days == plans["offer"].launch.days_to_enrol


@pytest.mark.slow
def test_cdnow_and_a_declaration_that_reads_the_default_log(new_consumer):
    purchases = pd.read_csv(public_data() / "cdnow.csv", parse_dates=["date"])
    consumer = new_consumer()
    consumer.load(purchases=purchases)
    table = {"from": "source:raw.purchases", "unit": "customer_id", "time": "date"}
    declared = {
        "facts": {"purchases": table},
        "metrics": {"revenue": {"type": "sum", "fact": "purchases", "value": "dollar_value"}},
        "defaults": {"assignments": table | {"experiment": "'x'", "variant": "'y'"}, "end": "1997-02-01"},
        "plans": {"cds": {"population": table, "metrics": ["revenue"], "mde": 0.05}},
    }
    consumer.declare(**declared)
    consumer.dbt("run")
    (result,) = analyse_plans(consumer.aggregates())
    size = sizes(result)["revenue"]
    assert (size.units, size.textbook_units_per_variant) == (23_570, 17_068)
    assert (size.mean, size.std) == approx((41.52612, 68.46123))

    (experiments,) = yaml.safe_load(declaration(result, result.launch)).values()
    consumer.declare(**declared, experiments=experiments)
    consumer.dbt("build")
    assert "cds_test" in set(consumer.table("int_liftline__definitions")["name"])


@pytest.mark.slow
def test_with_files_the_pages_declaration_runs_to_a_report(tmp_path):
    for name in ("visits", "orders"):
        RAW[name].to_csv(tmp_path / f"my {name}.csv", index=False)
    plan = DECLARED["plans"]["large_effect"]
    declared = {
        "facts": {"orders": DECLARED["facts"]["orders"] | {"from": "my orders.csv"}},
        "metrics": {name: DECLARED["metrics"][name] for name in ("revenue", "median")},
        "plans": {"offer": plan | {"population": plan["population"] | {"from": "my visits.csv"}}},
    }
    assert run_declaration(tmp_path, declared, "--as-of", "2026-03-06").returncode == 0
    assert Results(tmp_path / "out").one("plans", metric="revenue")["units"] == len(entries(END))

    page = (tmp_path / "out" / "plan-offer.html").read_text("utf-8")
    declared |= yaml.safe_load(html.unescape(re.search(r"<pre.*><code>([^<]*)", page)[1]))
    for day in ("2026-03-07", "2026-03-20"):
        done = run_declaration(tmp_path, declared, "--as-of", day, "--full-refresh")
        assert done.returncode == 0, done.stderr
    assert Results(tmp_path / "out").check("offer_test", "sample_ratio")["status"] == "pass"
    assert Results(tmp_path / "out").all("daily", experiment="offer_test")[-1]["control_units"] > 300
