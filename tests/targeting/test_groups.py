"""The four groups and their advice, against pandas, scipy and statsmodels on the units' own rows."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest


def groups(units, column):
    cells = units.groupby(["is_selected", "variant"])[column]
    return [cells.get_group((selected, variant)) for selected in (True, False) for variant in ("call", "none")]


def campaign(built, name, metric="churn"):
    (found,) = (own for own in built.targeting(name).campaigns if own.metric == metric)
    return found


@pytest.mark.parametrize(("metric", "column"), [("churn", "churned"), ("spend", "spend")])
def test_means_effects_and_interaction(built, metric, column):
    found, units = campaign(built, "keep", metric), built.units["keep"]
    a, b, c, d = groups(units, column)
    assert (found.units_a, found.units_b, found.units_c, found.units_d) == tuple(map(len, (a, b, c, d)))
    assert (found.mean_a, found.mean_b, found.mean_c, found.mean_d) == approx([g.mean() for g in (a, b, c, d)])
    assert (found.effect_selected, found.effect_others) == approx((a.mean() - b.mean(), c.mean() - d.mean()))
    assert found.model_lift == approx(b.mean() / d.mean())
    fit = ols(f"{column} ~ is_selected * treated", units.assign(treated=units.variant == "call")).fit(cov_type="HC2")
    assert found.interaction == approx(fit.params.iloc[-1], rel=1e-9)
    assert found.interaction_std_error == approx(fit.bse.iloc[-1], rel=1e-9 if metric == "churn" else 0.02)


def test_tests_and_intervals(built):
    found = campaign(built, "widen")
    _, b, c, d = groups(built.units["widen"], "churned")
    assert found.effect_others_p_value == approx(proportions_ztest([c.sum(), d.sum()], [len(c), len(d)])[1])
    ratio = confint_proportions_2indep(b.sum(), len(b), d.sum(), len(d), "score", "ratio", correction=False)
    assert (found.model_lift_low, found.model_lift_high) == approx(ratio, rel=1e-6)
    assert found.interaction_p_value == approx(2 * stats.norm.sf(abs(found.interaction) / found.interaction_std_error))
    assert found.interaction_high - found.interaction == approx(stats.norm.isf(0.025) * found.interaction_std_error)


def test_the_headline_is_a_against_b(built):
    found, headline = campaign(built, "keep"), built.result("keep").comparisons[0]
    assert (headline.variant_units, headline.control_units) == (found.units_a, found.units_b)
    assert (headline.difference, headline.p_value) == approx((found.effect_selected, found.effect_selected_p_value))


def test_ratio_and_quantile(built):
    units = built.units["keep"]
    ratios = [
        top.sum() / bottom.sum()
        for top, bottom in zip(groups(units, "spend"), groups(units, "complaints"), strict=True)
    ]
    found = campaign(built, "keep", "spend_per_complaint")
    assert (found.mean_a, found.mean_b, found.mean_c, found.mean_d) == approx(ratios)
    median = campaign(built, "keep", "median_spend")
    assert median.mean_a is median.model_lift is None and "quantile" in median.reason


def test_c_may_be_empty(built):
    found = campaign(built, "no_c")
    assert found.units_c == 0 and found.model_lift == approx(4, rel=0.02)
    assert found.mean_c is found.effect_others is found.interaction is found.interaction_p_value is None
    assert found.reason == "no unit outside the selection was treated"


def test_a_ramp_biases_neither_the_action_nor_the_model(built):
    found = campaign(built, "ramped")
    assert found.mean_a - found.mean_b > 0.1 and found.mean_b / found.mean_d < 1.8
    assert (found.effect_selected, found.model_lift) == approx((0, 2), abs=0.02)


def test_a_sequential_design_widens_the_intervals(built):
    found = campaign(built, "sequential")
    assert (found.interaction_high - found.interaction) / found.interaction_std_error > 2.7


@pytest.mark.parametrize(
    ("name", "advice", "words"),
    [
        ("keep", "keep", "no case for a wider audience"),
        ("no_c", "keep", "None of the others was treated"),
        ("dear", "keep", "not shown to pay its cost"),
        ("unpriced", "keep", "`cost` needs a `value`"),
        ("annoyed", "keep", "worsens complaints"),
        ("widen", "widen", "also helps"),
        ("pays", "widen", "pays its cost there"),
        ("sequential", "widen", "also helps"),
        ("banded", "widen", "top 40%"),
        ("idle", "retrain", "much like the rest"),
        ("backwards", "retrain", "passes over"),
        ("useless", "redesign", "not shown to help"),
        ("harmful", "redesign", "does harm"),
        ("ruinous", "redesign", "costs more than it earns"),
        ("one_sided", "redesign", "costs more than it earns"),
        ("marginal", "keep", "estimated to cost more than it earns"),
        ("inverted", "redesign", "picks have lower churn"),
        ("low_risk", "retrain", "least to gain"),
        ("low_risk_19_1", "retrain", "treat more of the others"),
        ("persuadable", "keep", "no case for a wider audience"),
        ("interim", "wait", "not reached a decision"),
        ("missplit", "invalid", "failed check"),
        ("nobody", "invalid", "failed check"),
    ],
)
def test_advice(built, name, advice, words):
    (found,) = built.targeting(name).advice
    assert found.advice == advice and words in found.explanation


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("keep", "In short, the model finds 4 times the churn; the action halves it."),
        ("interim", "So far, the model finds 4 times the churn; the action halves it."),
        ("harmful", "In short, the model finds 4 times the churn; the action raises it by 50%."),
        ("ramped", "In short, the model finds twice the churn; the action has no detectable effect on it."),
        ("idle", "In short, the model's picks show no clear difference in churn; the action cuts it by 15%."),
        ("missplit", "The experiment is invalid, so its groups cannot be compared."),
    ],
)
def test_summary(built, name, summary):
    assert built.targeting(name).advice[0].summary == summary


def test_no_figure_is_nan_or_infinite(built):
    results = [built.targeting(name) for name, own in built.evidence.items() if own.experiment.targeting]
    records = [record for result in results for own in result.records().values() for record in own]
    numbers = [value for record in records for value in vars(record).values() if isinstance(value, float)]
    assert len(numbers) > 1000 and np.isfinite(numbers).all()
