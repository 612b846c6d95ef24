"""Advice on models whose picks have less to gain, from hand-made groups."""

from dataclasses import fields
from types import SimpleNamespace

import numpy as np
import pytest

from liftline.analysis.definitions import Experiment, Metric
from liftline.analysis.targeting.advice import advise
from liftline.analysis.targeting.results import Campaign

NO_C, FEW_C, MANY_C = 0, 200, 4000


def build(kind, **given):
    return kind(**{field.name: None for field in fields(kind)} | given)


def advice(rates, treated_others, better="lower", verdict="ship", **targeting):
    """`rates` are those of groups A to D, which have 4,000 units but for C. Intervals are Wald's."""
    (a, b, c, d), sign = rates, 1 if better == "higher" else -1
    units = np.array([4000, 4000, treated_others or 1, 4000])
    variances = np.array(rates) * (1 - np.array(rates)) / units

    def figures(name, value, variance):
        reach = 1.96 * variance**0.5
        p_value = 0.01 if abs(value) > reach else 0.5
        return {name: value, f"{name}_low": value - reach, f"{name}_high": value + reach, f"{name}_p_value": p_value}

    model = figures("model_lift", np.log(b / d), variances[1] / b**2 + variances[3] / d**2)
    found = {name: value if name.endswith("p_value") else np.exp(value) for name, value in model.items()}
    found |= figures("effect_selected", a - b, variances[:2].sum())
    if treated_others:
        found |= figures("effect_others", c - d, variances[2:].sum())
        found |= figures("interaction", a - b - c + d, variances.sum())
    campaign = build(
        Campaign, metric="outcome", units_c=treated_others, mean_b=b, mean_d=d, confidence=0.95, decides=True, **found
    )
    metric = build(Metric, name="outcome", label="outcome", type="conversion", better=better, role="primary")
    significant = campaign.effect_selected_p_value < 0.05
    headline = SimpleNamespace(
        metric="outcome",
        variant="call",
        won_on=None,
        direction=("better" if sign * (a - b) > 0 else "worse") if significant else None,
        significant=significant,
        p_value=campaign.effect_selected_p_value,
        control_mean=b,
        difference=a - b,
        ci_low=campaign.effect_selected_low,
        ci_high=campaign.effect_selected_high,
        lift=a / b - 1,
        lift_low=None,
        lift_high=None,
    )
    return advise(build(Experiment, metrics=(metric,), targeting=targeting), verdict, headline, [campaign], None)


CHURN = [
    pytest.param((0.0325, 0.05, 0.078, 0.12), NO_C, "retrain", id="inverted, no others treated"),
    pytest.param((0.0325, 0.05, 0.085, 0.12), FEW_C, "retrain", id="inverted, few others treated"),
    pytest.param((0.0325, 0.05, 0.095, 0.12), MANY_C, "retrain", id="inverted, the others gain a little more"),
    pytest.param((0.0325, 0.05, 0.11, 0.12), FEW_C, "review", id="too few others to tell"),
    pytest.param((0.02, 0.05, 0.12, 0.12), MANY_C, "keep", id="uplift model, shown to gain more"),
    pytest.param((0.02, 0.05, 0.12, 0.12), FEW_C, "keep", id="uplift model, the others shown to respond less"),
    pytest.param((0.01, 0.05, 0.1, 0.12), MANY_C, "widen", id="uplift model, the others gain too"),
    pytest.param((0.078, 0.12, 0.0325, 0.05), NO_C, "keep", id="healthy, no others treated"),
    pytest.param((0.078, 0.12, 0.0325, 0.05), FEW_C, "keep", id="healthy, few others treated"),
]


@pytest.mark.parametrize(("rates", "treated_others", "expected"), CHURN)
def test_churn_and_retention_get_the_same_advice(rates, treated_others, expected):
    assert advice(rates, treated_others).advice == expected
    assert advice([1 - rate for rate in rates], treated_others, "higher").advice == expected


@pytest.mark.parametrize(
    ("rates", "treated_others", "expected"),
    [
        pytest.param((0.07, 0.05, 0.17, 0.12), NO_C, "review", id="a win-back or an inverted model"),
        pytest.param((0.07, 0.05, 0.17, 0.12), MANY_C, "retrain", id="inverted"),
        pytest.param((0.08, 0.05, 0.12, 0.12), MANY_C, "keep", id="a win-back"),
        pytest.param((0.17, 0.12, 0.07, 0.05), NO_C, "keep", id="likely buyers"),
    ],
)
def test_unlikely_buyers_may_be_picked_on_purpose(rates, treated_others, expected):
    assert advice(rates, treated_others, "higher").advice == expected


def test_the_model_is_blamed_before_the_cost_of_the_action():
    assert advice((0.0325, 0.05, 0.078, 0.12), NO_C, cost=5, value=100).advice == "retrain"


def test_others_who_gain_more_need_no_price():
    assert advice((0.1, 0.12, 0.01, 0.06), MANY_C, cost=5).advice == "retrain"


@pytest.mark.parametrize(("treated_others", "expected"), [(NO_C, "retrain"), (MANY_C, "redesign")])
def test_an_action_that_failed_on_safe_picks_is_blamed_only_if_it_failed_on_the_others(treated_others, expected):
    found = advice((0.95, 0.95, 0.88, 0.88), treated_others, "higher", "no_detectable_effect")
    assert found.advice == expected and "picks have higher outcome than the rest" in found.explanation


def test_a_paused_campaign_gets_no_firm_advice():
    found = advice((0.0325, 0.05, 0.078, 0.12), NO_C, verdict="pause")
    assert found.advice == "wait" and "pause it" in found.explanation and found.summary.startswith("So far")
