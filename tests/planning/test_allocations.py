"""One warehouse's allocations through a month of builds and edits, against the Python function."""

import copy
import random
import subprocess
import time
import uuid
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx
from scipy import stats

from liftline.allocation import Layer, unit_id
from tests.planning.layers import random_layer
from tests.support.tables import Table
from tests.support.warehouses import ENGINES

UNITS, LATER_UNITS, SCORED = 12_000, 15_000, 11_000
ODD_IDS = ["7", " 7 ", "7.0", "007", "-3.00", "Ελλάδα", "O'Brien", "a\\b", "😀", str(uuid.UUID(int=2**127 - 9)).upper()]
ALLOCATE = ["run", "--select", "+liftline__allocations"]

DECLARED = yaml.safe_load("""
timezone: America/New_York
facts:
  orders: {from: "source:raw.orders", unit: id, time: ordered_on}
metrics:
  orders: {type: count, fact: orders}
  bought: {type: conversion, fact: orders, window_days: 5, delay_days: 2}
ml_models:
  churn: {scores: {from: "source:raw.scores", unit: id, score: risk, time: scored_on}, outcome: bought, top_share: 0.2}
defaults:
  assignments: {from: "source:raw.orders", experiment: amount, unit: id, variant: amount}
experiments:
  calls: {assignments: {allocation: call}, control: none, primary: [orders]}
  first_wave: {assignments: {allocation: wave_1}, primary: [bought]}
allocations:
  retention:
    population: &customers {from: "source:raw.customers", unit: id}
    holdout: 0.1
    tests:
      call:
        {share: 0.4, start: 2026-05-01, end: 2026-05-14, variants: {none: 1, call: 1},
         model: churn, other_variants: {none: 9, call: 1}}
      email: {share: 0.2, start: 2026-05-01, variants: {control: 1, email: 1}}
  pricing:
    population: *customers
    tests:
      price: {share: 0.5, variants: {control: 2, low: 1, high: 1}, ramps: {2026-05-05: {control: 0, low: 0, high: 1}}}
  waves:
    population: *customers
    tests:
      wave_1: {start: 2026-05-01, end: 2026-05-02, variants: {control: 1, offer: 1}}
      wave_2: {start: 2026-05-05, end: 2026-05-20, variants: {control: 1, offer: 1}}
  names:
    population: {from: "source:raw.names", unit: Name, time: seen_at, since: 2026-04-01, where: wanted}
    salt: it's
    tests:
      "it's <b>": {variants: {a: 1, b: 1, c: 1, d: 1, e: 1, "f'": 1}}
  doubles:
    population: {from: "source:raw.doubles", unit: id}
    tests:
      double: {variants: {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1}}
""")

_FEW = {"population": {"from": "source:raw.customers", "unit": "id", "where": "id < 500"}}
RANDOM = {f"random_{seed}": _FEW | random_layer(random.Random(seed), f"random_{seed}") for seed in range(8)}
DECLARED["allocations"] |= RANDOM

FAULTS = {
    "tests.a: no option `shar`; did you mean `share`?": {"a": {"shar": 0.5}},
    "the shares of `b`, `c` add up to more than 1": {"b": {"share": 0.6}, "c": {"share": 0.5}},
    "`end` (2026-01-01) is before `start`": {"d": {"start": "2026-05-01", "end": "2026-01-01"}},
    "no sound model `chrun` with a `top_share`": {"e": {"model": "chrun"}},
    "name the model": {"f": {"other_variants": {"x": 1}}},
    "every weight of a split is 0": {"g": {"variants": {"x": 0, "y": 0}}},
    "expected 2 to 50 variants, not 0": {"h": {"variants": {}}},
}


def edited():
    """Shares and weights change, a test and a holdout are added, and layers are removed."""
    declared = copy.deepcopy(DECLARED)
    layers = declared["allocations"]
    layers["retention"]["tests"]["call"]["share"] = 0.2
    layers["retention"]["tests"]["email"] |= {"share": 0.3, "variants": {"control": 1, "email": 3}}
    layers["retention"]["tests"]["a_gift"] = {"share": 0.2, "variants": {"control": 1, "gift": 1}}
    layers["pricing"]["holdout"] = 0.2
    for name in ["doubles", *RANDOM]:
        del layers[name]
    return declared


def faulty():
    declared = edited()
    for number, tests in enumerate(FAULTS.values()):
        declared["allocations"][f"faulty_{number}"] = {
            "population": {"from": "source:raw.customers", "unit": "id"},
            "tests": {name: {"variants": {"x": 1, "y": 1}} | options for name, options in tests.items()},
        }
    declared["allocations"]["no_column"] = {"population": {"from": "source:raw.customers", "unit": "idd"}}
    declared["allocations"]["not_a_mapping"] = ["x"]
    declared["experiments"]["orphan"] = {"assignments": {"allocation": "a"}, "primary": ["orders"]}
    return declared


def customers(count):
    return pd.DataFrame({"id": np.arange(count)})


def risk(ids):
    return ids * 7919 % SCORED / SCORED


def raw_tables():
    ids, seen = np.arange(SCORED), datetime(2026, 5, 2, 3)  # still 1 May in New York
    names = [(name, seen, True) for name in [*ODD_IDS, None, " "]]
    names += [("unwanted", seen, False), ("early", datetime(2026, 3, 1), True), ("late", datetime(2026, 5, 2, 5), True)]
    return {
        "customers": customers(UNITS),
        "scores": pd.DataFrame({"id": ids, "risk": risk(ids), "scored_on": date(2026, 4, 30)}),
        "orders": pd.DataFrame({"id": ids[::3], "ordered_on": date(2026, 5, 4), "amount": 1}),
        "names": Table({"Name": "varchar", "seen_at": "timestamp", "wanted": "boolean"}, names),
        "doubles": Table({"id": "double"}, [(1.0,), (2.5,), (1e15,), (-4.0,), (float("nan"),)]),
    }


@dataclass
class Story:
    consumer: object
    first: pd.DataFrame  # 1 May
    second: pd.DataFrame  # 5 May, after the edits and a full refresh
    third: pd.DataFrame  # 8 May, in a whole build with faulty declarations


def build(consumer, declared, day, *arguments):
    consumer.declare(**declared, as_of=day)
    consumer.dbt(*arguments)
    return allocations(consumer)


def allocations(consumer):
    rows = consumer.table("liftline__allocations").sort_values(["test", "unit_id"], ignore_index=True)
    return rows.assign(allocated_on=pd.to_datetime(rows["allocated_on"]).dt.strftime("%Y-%m-%d"))


@pytest.fixture(scope="module", params=ENGINES)
def story(request, new_consumer):
    consumer = new_consumer(request.param)
    consumer.load(**raw_tables())
    first = build(consumer, DECLARED, "2026-05-01", *ALLOCATE)
    consumer.load(customers=customers(LATER_UNITS))
    second = build(consumer, edited(), "2026-05-05", *ALLOCATE, "--full-refresh")
    return Story(consumer, first, second, build(consumer, faulty(), "2026-05-08", "run"))


def given(rows):
    return {(row.unit_id, row.test, row.variant) for row in rows.itertuples()}


def expected(layer, ids, day):
    """A unit waits while the model has not scored it."""
    found = ((unit, layer.allocate(unit, day, selected=bool(risk(unit) >= 0.8))) for unit in ids)
    return {(str(unit), a.test, a.variant) for unit, a in found if a and (a.test != "call" or unit < SCORED)}


@pytest.mark.parametrize("name", ["retention", "pricing", "waves"])
def test_python_gives_the_same_allocations(story, name):
    layer = Layer(name, DECLARED["allocations"][name])
    assert given(story.first.query("layer == @name")) == expected(layer, range(UNITS), "2026-05-01")


def test_python_lays_out_overlapping_waves_alike(story):
    found = set().union(*(expected(Layer(*each), range(500), "2026-05-01") for each in RANDOM.items()))
    assert len(found) > 1000
    assert given(story.first[story.first["layer"].isin(RANDOM)]) == found


@pytest.mark.parametrize("name", ["retention", "pricing"])
def test_python_follows_an_edited_layer_from_its_record(story, name):
    before = story.first.query("layer == @name")
    recorded = before[["test", "slot_from", "slot_to", "allocated_on"]].drop_duplicates().itertuples(index=False)
    layer = Layer(name, edited()["allocations"][name], recorded)
    free = set(range(LATER_UNITS)) - set(before["unit_id"].astype(int))
    added = story.second.query("layer == @name and allocated_on == '2026-05-05'")
    assert len(added) > 1000
    assert given(added) == expected(layer, free, "2026-05-05")


@pytest.mark.parametrize(("name", "ids"), [("names", ODD_IDS), ("doubles", [1.0, 2.5, 1e15, -4.0])])
def test_ids_are_read_alike_in_python(story, name, ids):
    layer = Layer(name, DECLARED["allocations"][name])
    found = {unit_id(unit): layer.allocate(unit, "2026-05-01") for unit in ids}
    rows = story.first.query("layer == @name")
    assert given(rows) == {(unit, each.test, each.variant) for unit, each in found.items()}
    assert len(rows) == len(found) == (8 if name == "names" else 4)


def test_shares_and_variants_are_uniform(story):
    counts = story.first.groupby(["test", "variant"]).size()
    observed = [*counts["price"][["control", "low", "high"]], UNITS - counts["price"].sum()]
    assert stats.chisquare(observed, UNITS * np.array([0.25, 0.125, 0.125, 0.5])).pvalue > 0.001
    assert stats.binomtest(counts["email"].sum(), UNITS, 0.2).pvalue > 0.001


def test_layers_are_independent(story):
    cells = story.first.assign(cell=story.first["test"] + story.first["variant"])
    wide = cells.pivot(index="unit_id", columns="layer", values="cell").dropna(subset="waves").fillna("none")
    for a, b in [("retention", "pricing"), ("retention", "waves"), ("pricing", "waves")]:
        assert stats.chi2_contingency(pd.crosstab(wide[a], wide[b])).pvalue > 0.001


def test_the_holdout_gets_no_test(story):
    layer = Layer("retention", DECLARED["allocations"]["retention"])
    held_out = {str(unit) for unit in range(LATER_UNITS) if layer.is_held_out(unit)}
    assert len(held_out) == approx(0.1 * LATER_UNITS, rel=0.1)
    assert not held_out & set(story.third.query("layer == 'retention'")["unit_id"])


def test_a_model_gives_four_groups_and_their_scores(story):
    rows = story.first.query("test == 'call'")
    scores = risk(rows["unit_id"].astype(int))
    assert rows["score"].tolist() == approx(scores.tolist())
    assert rows["selected"].tolist() == (scores >= 0.8).tolist()
    called = (rows["variant"] == "call").groupby(rows["selected"].astype(bool)).mean()
    assert (called[True], called[False]) == (approx(0.5, abs=0.05), approx(0.1, abs=0.02))
    assert story.first.query("test != 'call'")[["selected", "score"]].isna().all(axis=None)


def test_rows_survive_new_units_edits_and_a_full_refresh(story):
    for earlier, later, day in [(story.first, story.second, "2026-05-01"), (story.second, story.third, "2026-05-05")]:
        kept = later[later["allocated_on"] <= day].reset_index(drop=True)
        pd.testing.assert_frame_equal(kept, earlier)
    assert set(story.first["allocated_at"]) == {pd.Timestamp("2026-05-01 04:00")}


def test_tests_of_a_layer_share_no_unit_and_get_their_new_shares(story):
    rows = story.third.query("layer == 'retention'")
    assert rows["unit_id"].is_unique
    shares = rows.groupby("test").size() / LATER_UNITS
    assert (shares["email"], shares["a_gift"]) == approx((0.3, 0.2), abs=0.015)


def test_a_ramp_applies_from_its_day(story):
    assert set(story.second.query("test == 'price' and allocated_on == '2026-05-05'")["variant"]) == {"high"}


def test_a_wave_takes_units_once_the_experiments_window_has_closed(story):
    days = story.third.query("layer == 'waves'").groupby(["test", "allocated_on"]).size().to_dict()
    assert days == {
        ("wave_1", "2026-05-01"): UNITS,
        ("wave_2", "2026-05-05"): LATER_UNITS - UNITS,
        ("wave_2", "2026-05-08"): UNITS,
    }
    both = story.third.query("layer == 'waves'").pivot(index="unit_id", columns="test", values="variant")
    assert stats.chi2_contingency(pd.crosstab(both["wave_1"], both["wave_2"])).pvalue > 0.001


def test_an_experiment_inherits_its_allocation(story):
    units = story.consumer.table("liftline__units").query("experiment == 'calls'")
    rows = story.third.query("test == 'call'")
    assert {*zip(units["unit_id"], units["variant"], units["is_selected"], strict=True)} == {
        *zip(rows["unit_id"], rows["variant"], rows["selected"], strict=True)
    }
    stored = story.consumer.table("int_liftline__definitions").query("name == 'calls'")["definition"].item()
    experiment = yaml.safe_load(stored)
    assert (experiment["start"], experiment["end"]) == ("2026-05-01", "2026-05-14")
    assert experiment["targeting"]["other_variants"] == {"none": 9, "call": 1}


def test_a_faulty_layer_is_reported_and_allocates_nothing(story):
    messages = story.consumer.table("liftline__problems")["message"].tolist()
    others = ["no column `idd`", "not_a_mapping: expected options", "orphan: left out until the allocation `a`"]
    for words in [*FAULTS, *others]:
        assert any(words in message for message in messages), words
    assert set(story.third["layer"]) == set(story.second["layer"])


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_killed_and_backdated_builds_change_nothing(new_consumer, engine):
    consumer = new_consumer(engine)
    consumer.load(customers=customers(1000))
    declared = {"allocations": {"pricing": DECLARED["allocations"]["pricing"]}}
    first = build(consumer, declared, "2026-05-02", *ALLOCATE)
    consumer.load(customers=customers(400_000))
    pd.testing.assert_frame_equal(build(consumer, declared, "2026-05-01", *ALLOCATE), first)

    consumer.declare(**declared, as_of="2026-05-03")
    project = consumer.project
    for wait in (0.1, 0.4):
        command = [project.executable, *ALLOCATE, "--full-refresh", "--profiles-dir", "."]
        with subprocess.Popen(command, cwd=project.directory, env=project.variables(), stdout=subprocess.PIPE) as dbt:
            assert any(b"START" in line for line in dbt.stdout)
            time.sleep(wait)
            dbt.kill()
    last = build(consumer, declared, "2026-05-03", *ALLOCATE)
    pd.testing.assert_frame_equal(last.query("allocated_on == '2026-05-02'").reset_index(drop=True), first)
    assert last["unit_id"].is_unique and len(last) == approx(200_000, rel=0.01)


@pytest.mark.slow
def test_a_unit_is_held_until_it_is_mature_for_a_ratio_with_its_own_delay(new_consumer):
    consumer = new_consumer()
    consumer.load(customers=customers(50), orders=raw_tables()["orders"])
    late = {"type": "count", "fact": "orders", "delay_days": 10, "window_days": 7}
    declared = {
        "facts": DECLARED["facts"],
        "metrics": {
            "late": late,
            "share": {"type": "ratio", "numerator": "late", "denominator": "late", "delay_days": 0},
        },
        "experiments": {"price": {"assignments": {"allocation": "price"}, "primary": ["share"]}},
        "allocations": {"pricing": DECLARED["allocations"]["pricing"]},
    }
    allocated = build(consumer, declared, "2026-05-01", "run")
    assert set(allocated["window_closes_on"]) == {pd.Timestamp("2026-05-07")}
    for as_of, is_mature in [("2026-05-07", False), ("2026-05-08", True)]:
        build(consumer, declared, as_of, "run")
        assert set(consumer.table("liftline__unit_metrics")["is_mature"]) == {is_mature}
