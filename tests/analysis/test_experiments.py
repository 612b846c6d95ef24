"""Verdicts, checks and numbers, against planted truths and against scipy and statsmodels on the unit rows."""

import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportions_ztest

VERDICTS = {
    "ship": "win plain lower_wins no_worse sequential_win stopped_win grouped_win sprt_win ranks accepted "
    "median_safe median_within sprt_steady slipping unguarded stopped_soon cut_short ranks_stopped",
    "do_not_ship": "loss harm failing failing_often median_harm one_sided canary",
    "pause": "early_harm torn young_canary",
    "no_detectable_effect": "flat stopped_flat grouped_flat sprt_flat ramped by_day quiet",
    "review": "disagree unproven barely stopped_at_once",
    "keep_running": "interim too_soon filling ranks_early nobody sprt_margin one_unit",
    "invalid": "lopsided no_b mixed strangers shifted",
}


def arms(planted, name, column="sales"):
    frame = planted[name][0]
    return frame[frame.variant == "control"][column], frame[frame.variant == "b"][column]


@pytest.mark.parametrize(("name", "verdict"), [(n, v) for v, names in VERDICTS.items() for n in names.split()])
def test_verdict(results, name, verdict):
    assert results.decision(name)["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "check", "status"),
    [
        ("lopsided", "sample_ratio", "fail"),
        ("no_b", "sample_ratio", "fail"),
        ("shifted", "sample_ratio_over_time", "fail"),
        ("ramped", "sample_ratio_over_time", "pass"),
        ("ramped", "sample_ratio", "pass"),
        ("lost_north", "sample_ratio_by_segment", "warn"),
        ("mixed", "multiple_variants", "fail"),
        ("strangers", "unit_match", "fail"),
        ("quiet", "unit_match", "warn"),
        ("unbalanced", "pre_period_balance", "warn"),
        ("fading", "novelty", "warn"),
        ("head_start", "exposed_before_start", "warn"),
    ],
)
def test_planted_fault_is_found(results, name, check, status):
    assert results.check(name, check)["status"] == status


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unguarded", "Guardrail: failed is 0% for every unit of both variants"),
        ("slipping", "Guardrail to look at: uptime is"),
        ("stopped_soon", "units count for up to 4 days after entry"),
        ("stopped_at_once", "but the test ran for under 7 days"),
        ("ranks_stopped", "Sales tends to be higher"),
        ("barely", "not significant once corrected for 2 tests"),
        ("torn", "Against that, Sales is"),
    ],
)
def test_the_explanation_claims_no_more_than_the_numbers(results, name, words):
    assert words in results.decision(name)["explanation"]


@pytest.mark.parametrize("name", ["torn", "ranks_early"])
def test_no_days_are_promised_where_waiting_settles_nothing(results, name):
    assert results.decision(name)["days_left"] is None


def test_a_variant_of_weight_zero_leaves_the_others_their_verdicts(results):
    assert results.decision("unused", variant="b")["verdict"] == "ship"
    assert "could not decide" in results.decision("unused", variant="c")["next_step"]


def test_a_healthy_experiment_passes_every_check(results):
    assert {check["status"] for check in results.all("checks", subject="win")} == {"pass"}


def test_an_interaction_between_experiments_is_found(results):
    overlap = results.check("first", "overlap", about="second")
    assert (overlap["status"], overlap["count"]) == ("warn", 4000)


def test_an_accepted_check_stands_beside_the_verdict(results):
    assert "sample_ratio did not pass, and is accepted: A known cap" in results.decision("accepted")["explanation"]


def test_the_plain_tests_equal_scipy_and_statsmodels(results, planted):
    control, variant = arms(planted, "plain")
    welch, found = stats.ttest_ind(variant, control, equal_var=False), results.comparison("plain", "sales")
    assert (found["p_value"], found["ci_low"], found["ci_high"]) == approx(
        (welch.pvalue, *welch.confidence_interval()), rel=1e-9
    )

    control, variant = arms(planted, "win")
    _, p_value = proportions_ztest([(variant > 12).sum(), (control > 12).sum()], [len(variant), len(control)])
    assert results.comparison("win", "large")["raw_p_value"] == approx(p_value, rel=1e-9)

    control, variant = arms(planted, "ranks")
    assert results.comparison("ranks", "sales")["p_value"] == approx(stats.mannwhitneyu(variant, control).pvalue)

    control, variant = arms(planted, "exact")
    table = [[(arm > 12).sum(), (arm <= 12).sum()] for arm in (control, variant)]
    assert results.comparison("exact", "large")["p_value"] == approx(stats.fisher_exact(table).pvalue, rel=1e-9)
    assert results.comparison("exact", "sales")["p_value"] == approx(stats.ttest_ind(variant, control).pvalue, rel=1e-9)
    assert results.comparison("exact", "median")["variant_mean"] == approx(variant.median(), rel=1e-12)


def test_cuped_agrees_with_a_regression_on_the_unit_rows(results, planted):
    frame = planted["loss"][0].assign(treated=lambda rows: (rows.variant == "b") * 1.0)
    fit = smf.ols("sales ~ treated * center(past)", frame).fit(cov_type="HC2")
    found = results.comparison("loss", "sales")
    assert found["difference"] == approx(fit.params["treated"], abs=0.02 * fit.bse["treated"])
    assert found["std_error"] == approx(fit.bse["treated"], rel=0.02)
    assert found["variance_removed"] == approx(1 - (found["std_error"] / found["raw_std_error"]) ** 2, abs=0.01)
    assert (found["bootstrap_low"], found["bootstrap_high"]) == approx(
        (found["ci_low"], found["ci_high"]), abs=0.4 * found["std_error"]
    )


@pytest.mark.parametrize("method", ["bonferroni", "holm"])
def test_the_family_is_primaries_times_variants(results, method):
    family = results.all("comparisons", experiment=method)
    assert len(family) == 4
    expected = multipletests([found["p_value"] for found in family], method=method)[1]
    assert [found["p_adjusted"] for found in family] == approx(expected)


def test_intervals_agree_with_significance(results):
    tested = [
        found
        for found in results.all("comparisons")
        if found["experiment"] not in ("holm", "barely", "ranks", "ranks_early", "ranks_stopped")
    ]
    assert sum(found["significant"] for found in tested) > 10
    for found in tested:
        for low, high in (("ci_low", "ci_high"), ("lift_low", "lift_high")):
            if low == "lift_low" and found["lift"] is None:
                continue
            assert ((found[low] or 0) > 0 or (found[high] or 0) < 0) == found["significant"], found


def test_what_is_undefined_has_a_reason(results):
    numbers = ("lift", "lift_low", "lift_high", "ci_low", "ci_high", "p_value", "std_error", "mde")
    undefined = [found for found in results.all("comparisons") if None in map(found.get, numbers)]
    assert undefined and all(found["reason"] for found in undefined)


def test_lower_is_better_flips_the_direction_but_not_the_sign(results):
    found = results.comparison("lower_wins", "cost")
    assert found["lift"] < 0 and found["direction"] == "better" and found["chance_to_beat_control"] > 0.99


@pytest.mark.parametrize("name", ["ramped", "by_day"])
def test_periods_are_compared_one_by_one(results, name):
    found = results.comparison(name, "sales")
    assert found["raw_p_value"] < 1e-20
    assert found["ci_low"] < 0 < found["ci_high"]
    last = results.all("daily", experiment=name, basis="provisional")[-1]
    assert last["ci_low"] < 0 < last["ci_high"]


def test_a_stop_counts_everyone_and_allows_for_daily_reading(results, planted):
    control, variant = arms(planted, "stopped_win")
    found = results.comparison("stopped_win", "sales")
    assert found["raw_p_value"] == approx(stats.ttest_ind(variant, control, equal_var=False).pvalue, rel=1e-6)
    assert found["p_value"] > 50 * 2 * stats.norm.sf(found["difference"] / found["std_error"])


def test_harm_is_seen_before_any_window_closes(results):
    found = results.comparison("early_harm", "uptime")
    assert (found["control_units"], found["harm"]) == (0, "provisional")
    assert results.check("early_harm", "early_harm")["status"] == "fail"
    assert "up to 2 days after entry" in results.decision("early_harm")["headline"]


@pytest.mark.parametrize(("prefix", "basis"), [("", "mature"), ("young_", "provisional")])
def test_a_ratio_needs_ten_units_with_a_denominator(results, prefix, basis):
    few, enough = (
        results.all("daily", experiment=f"{prefix}{size}_baskets", metric="basket", basis=basis)[-1]
        for size in ("few", "enough")
    )
    assert few["p_value"] is None and enough["p_value"] is not None


def test_a_guardrail_that_can_never_be_tested_is_a_faulty_declaration(results):
    assert "the guardrail `median_uptime` can never be tested" in results.one("problems")["message"]


def test_a_segment_never_moves_the_headline(results, planted):
    control, variant = arms(planted, "tiers")
    found = results.comparison("tiers", "sales")
    assert found["p_value"] == approx(stats.ttest_ind(variant, control, equal_var=False).pvalue, rel=1e-6)


def test_stratify_agrees_with_a_regression_on_every_column(results, planted):
    frame = planted["strata"][0].assign(treated=lambda rows: (rows.variant == "b") * 1.0)
    fit = smf.ols("sales ~ treated + region * C(sold_after)", frame).fit(cov_type="HC2")
    found = results.comparison("strata", "sales")
    assert found["difference"] == approx(fit.params["treated"], abs=0.05 * fit.bse["treated"])
    assert found["std_error"] == approx(fit.bse["treated"], rel=0.02)
    assert found["variance_removed"] > 0.5
    assert {own["segment"] for own in results.all("comparisons", experiment="strata")} == {None, "region"}


@pytest.mark.parametrize(
    ("name", "days"),
    [
        ("interim", 13),  # entry ends on 10 February, and that window on the 13th
        ("filling", 13),  # 1,000 more units at 100 a day, and three more days for their window
        ("too_soon", 1),  # the seventh day of entry is 29 January, whose window ends on 1 February
    ],
)
def test_days_left(results, name, days):
    assert results.decision(name)["days_left"] == days


def test_segments(results, planted):
    north = planted["regional"][0].query("region == 'north'")
    found = results.comparison("regional", "sales", segment="region", segment_value="north")
    assert found["variant_mean"] == approx(north[north.variant == "b"].sales.mean(), rel=1e-12)
    assert results.one("segment_tests", experiment="regional")["differs"]
    assert not any(test["differs"] for test in results.all("segment_tests", experiment="win"))


def test_the_mature_series_restates_each_day(results, planted):
    frame = planted["plain"][0].query("day <= '2026-01-07'")
    control, variant = (frame[frame.variant == name].sales for name in ("control", "b"))
    point = results.one("daily", experiment="plain", basis="mature", date="2026-01-10")
    assert point["control_units"] == len(control)
    assert point["p_value"] == approx(stats.ttest_ind(variant, control, equal_var=False).pvalue, rel=1e-9)


def test_the_headline_speaks_in_the_units_of_the_metric(results):
    found = results.comparison("win", "sales")
    expected = (
        f"Sales is {found['lift']:.1%} higher (£{found['difference']:.2f} more, between £{found['ci_low']:.2f} and"
    )
    assert results.decision("win")["headline"].startswith(f"Ship “b”: {expected}")
