"""Three weeks of scores with a faulty reference day, blank labels, a moved tail, a break or a partly loaded day."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from liftline.analysis.ml import analyse_models
from liftline.report.ml import render_model
from tests.ml.conftest import check_of

UNITS, DAYS, AS_OF = 1500, 21, date(2026, 3, 23)


def draw_rows():
    random, size = np.random.default_rng(1), UNITS * DAYS
    number, risk, income = np.repeat(np.arange(DAYS), UNITS), random.normal(size=size), random.normal(50, 10, size)
    is_positive, is_odd_day = random.random(size) < expit(1.5 * risk - 1), number == 2
    rows = pd.DataFrame({"id": np.arange(size), "number": number, "risk": risk, "complete": is_positive.astype(int)})
    rows["day"] = pd.Timestamp("2026-03-02") + pd.to_timedelta(number, "D")
    rows["score"] = expit(1.5 * risk - 1).round(4)

    rows["nulled"] = np.where(is_odd_day, np.nan, income)
    rows["halved"] = np.where(is_odd_day & (random.random(size) < 0.5), np.nan, income)
    rows["zeroed"] = np.where(is_odd_day, 0, income)
    rows["late"] = np.where(number < 4, np.nan, income)
    rows["patchy"] = np.where(random.random(size) < 0.3, np.nan, income)
    rows["moved"] = np.where(is_odd_day, np.nan, income + 10 * (number == 20))
    rows["inflated"] = risk + 3 * is_odd_day
    rows["unscored"] = np.where(is_odd_day, np.nan, risk)

    rows["top_heavy"] = np.where((number == 20) & (risk > 1.3), risk + 3, risk)
    rows["broken"] = np.where(number >= 12, random.normal(size=size) + 0.3 * risk, risk)
    rows["mended"] = np.where(number < 12, random.normal(size=size) + 0.3 * risk, risk)

    is_blank = (number >= 14) & (random.random(size) < 0.6)
    rows["label"] = rows["complete"].astype("Int64").mask(is_blank)
    rows["kind"] = pd.Series(np.where(is_positive, "fraud", "sound")).mask(is_blank)
    rows["flag"] = pd.Series(is_positive, dtype="boolean").mask(random.random(size) < 0.7)
    rows["answer"] = rows["flag"].map({True: "Yes", False: "No"})
    rows["pending"] = rows["complete"].astype("Int64").mask(number >= 14)
    rows["ticked"] = rows["complete"].astype("Int64").mask(~is_positive)
    rows["reason"] = pd.Series(np.where(is_positive, 1, 2), dtype="Int64").mask(~is_positive & (rows["id"] % 9 > 0))
    rows["rare"] = (is_positive & (random.random(size) < 0.005)).astype(int)

    labels = rows["complete"].astype("Int64")
    rows["one_no"] = labels.mask(~is_positive & (rows["id"] != np.flatnonzero(~is_positive)[5]))
    rows["few_noes"] = labels.mask(~is_positive & (rows["id"] % 300 > 0))
    rows["yes_first"] = labels.mask(~is_positive & (number >= 14))
    rows["gap"] = labels.mask(~is_positive & np.isin(number, [8, 16]) & (rows["id"] % 10 > 0))
    rows["dipped"] = np.where((number >= 10) & (number < 14), random.normal(size=size), risk)
    rows["relapsed"] = np.where(number == 20, random.normal(size=size), rows["dipped"])
    rows["weekly"] = np.where(random.random(size) < np.where(number % 7 >= 5, 0.37, 0.1), np.nan, income)
    rows["one_weekend"] = np.where(random.random(size) < np.where(np.isin(number, [5, 6]), 0.37, 0.1), np.nan, income)
    return rows


ROWS = draw_rows()
OUTCOMES = {
    "complete": "complete = 1", "label": "label = 1", "kind": "kind = 'fraud'", "flag": "flag",
    "answer": "answer = 'Yes'", "pending": "pending = 1", "ticked": "ticked = 1", "reason": "reason = 1",
    "rare": "rare = 1", "blank_is_no": "coalesce(label, 0) = 1", "one_no": "one_no = 1", "few_noes": "few_noes = 1",
    "yes_first": "yes_first = 1", "gap": "gap = 1",
}  # fmt: skip
ODD_LABELS = ["yes_first", "gap", "one_no", "few_noes"]


def model(score="score", outcome="complete", where="true", **options):
    scores = {"from": "source:raw.scores", "unit": "id", "score": score, "time": "day", "where": where}
    return {"scores": scores, "outcome": outcome, "window_days": 1} | options


@pytest.fixture(scope="module")
def results(new_consumer):
    consumer = new_consumer()
    balanced = ROWS[ROWS["number"] < 7].query("complete == 1 or id % 5 == 0")
    consumer.load(scores=ROWS, training=balanced[["id", "risk", "label"]])
    training = {"from": "source:raw.training", "unit": "id", "score": "risk", "label": "label = 1"}
    consumer.declare(
        as_of=AS_OF,
        facts={"labels": {"from": "source:raw.scores", "unit": "id", "time": "day"}},
        metrics={name: {"type": "conversion", "fact": "labels", "where": where} for name, where in OUTCOMES.items()},
        ml_models={
            "odd_day": model("inflated", features=["nulled", "halved", "zeroed", "patchy", "moved"]),
            "late_feature": model("unscored", features=["late"]),
            "blanks": model(
                outcome="label", channels=[name for name in OUTCOMES if name not in ("label", *ODD_LABELS)]
            ),
            "dipped": model("dipped", features=["weekly", "one_weekend"]),
            "relapsed": model("relapsed"),
            "late_labels": model(outcome=ODD_LABELS[0], channels=ODD_LABELS[1:]),
            "top_heavy": model("top_heavy", top_share=0.04),
            "top_heavy_and_sampled": model("top_heavy", top_share=0.04, reference=training),
            "broken": model("broken"),
            "mended": model("mended", challenger_of="broken"),
            "partial": model(where="number < 20 or risk < -1", top_share=0.04),
        },
    )
    consumer.dbt("run")
    return {result.name: result for result in analyse_models(consumer.aggregates())}


def auc_of(rows, label="complete", score="score"):
    known = rows.dropna(subset=label)
    return pytest.approx(roc_auc_score(known[label].astype(int), known[score]), rel=1e-9)


@pytest.mark.parametrize("feature", ["nulled", "halved", "zeroed", None])
def test_a_faulty_day_is_left_out_of_the_reference(results, feature):
    check = check_of(results["odd_day"], "feature_drift" if feature else "score_drift", feature)
    assert check.status == "pass"
    assert "leaves out 4 March 2026" in check.message
    assert [point.psi for point in results["odd_day"].drift if point.feature == feature][-1] < 0.03


def test_so_are_most_of_its_days_and_a_day_with_no_scores(results):
    assert check_of(results["late_feature"], "feature_drift", "late").status == "pass"
    assert check_of(results["late_feature"], "score_drift").status == "pass"


def test_usual_nulls_stay_in_the_reference_and_real_drift_is_still_found(results):
    patchy = check_of(results["odd_day"], "feature_drift", "patchy")
    assert patchy.status == "pass" and "leaves out" not in patchy.message
    assert check_of(results["odd_day"], "feature_drift", "moved").status == "fail"


@pytest.mark.parametrize(
    ("outcome", "column"), [("label", "label"), ("kind", "label"), ("flag", "flag"), ("answer", "flag")]
)
def test_blank_labels_are_left_out_and_the_model_is_not_blamed(results, outcome, column):
    result, about = results["blanks"], None if outcome == "label" else outcome
    assert result.present(outcome).roc_auc == auc_of(ROWS[ROWS["number"] >= 14], column)
    assert result.periods_of("all", outcome)[0].roc_auc == auc_of(ROWS, column)
    assert check_of(result, "model_quality", about).status == "pass"
    check = check_of(result, "blank_labels", about)
    assert (check.status, check.count) == ("warn", ROWS[column].isna().sum())


def test_where_a_blank_means_no_it_is_a_negative(results):
    for outcome in ("complete", "ticked", "reason", "blank_is_no"):
        overall = results["blanks"].periods_of("all", outcome)[0]
        assert (overall.units, overall.blank_labels) == (len(ROWS), 0)
        assert overall.roc_auc == auc_of(ROWS.fillna({"label": 0}), "label" if outcome == "blank_is_no" else "complete")


def test_a_week_with_no_labels_has_no_figures(results):
    result = results["blanks"]
    assert result.periods_of("week", "pending")[-1].reason == "Too many of its labels are blank."
    assert result.present("pending").roc_auc == auc_of(ROWS[ROWS["number"].between(7, 13)])
    assert result.present("pending").last_day == date(2026, 3, 15)
    assert check_of(result, "model_quality", "pending").status == "pass"


@pytest.mark.parametrize("outcome", ["one_no", "few_noes"])
def test_stray_noes_do_not_make_blanks_unknown(results, outcome):
    overall = results["late_labels"].periods_of("all", outcome)[0]
    assert (overall.units, overall.roc_auc) == (len(ROWS), auc_of(ROWS))
    check = check_of(results["late_labels"], "blank_labels", outcome)
    assert check.status == "pass" and "read as no" in check.message


@pytest.mark.parametrize(("outcome", "left_out"), [("yes_first", range(14, 21)), ("gap", [8, 16])])
def test_days_whose_negatives_are_still_blank_are_not_judged(results, outcome, left_out):
    result, about = results["late_labels"], None if outcome == "yes_first" else outcome
    judged, overall = ROWS[~ROWS["number"].isin(left_out)], result.periods_of("all", outcome)[0]
    assert (overall.units, overall.roc_auc) == (len(judged), auc_of(judged))
    assert overall.last_day == judged["day"].max().date()
    assert check_of(result, "model_quality", about).status == "pass"
    check = check_of(result, "blank_labels", about)
    assert check.status == "warn" and f"Not judged: {len(left_out)} days" in check.message


def test_a_model_that_dipped_and_is_sound_again_has_recovered(results):
    result = results["dipped"]
    assert check_of(result, "model_quality").status == "warn"
    assert "dipped and has recovered" in result.headline and "weakened" not in result.headline
    assert "retrain" not in result.next_step + check_of(result, "model_quality").message
    for name in ("relapsed", "broken"):
        assert check_of(results[name], "model_quality").status == "fail"
        assert "recovered" not in results[name].headline


def test_nulls_that_come_every_weekend_stay_in_the_reference(results):
    weekly, once = (check_of(results["dipped"], "feature_drift", name) for name in ("weekly", "one_weekend"))
    assert weekly.status == "pass" and "leaves out" not in weekly.message
    assert once.status == "pass" and "leaves out 7 March 2026 and 8 March 2026" in once.message


@pytest.mark.parametrize("name", ["top_heavy", "top_heavy_and_sampled"])
def test_a_change_within_the_top_tenth_is_drift(results, name):
    check, (*_, before, point) = check_of(results[name], "score_drift"), results[name].drift
    assert check.status == "fail"
    assert "The top of the scores has moved from the reference since 22 March 2026" in check.message
    assert point.psi < 0.1
    assert point.reference_tail_share == pytest.approx(0.04, rel=0.13)
    assert before.tail_share == pytest.approx(0.04, abs=0.015)
    last_day = ROWS["top_heavy"][ROWS["number"] == 20]
    assert point.tail_share == pytest.approx((last_day >= point.tail_threshold).mean())


def test_a_break_is_dated_and_the_present_holds_only_days_after_it(results):
    now = results["broken"].summaries[0]
    assert (now.decline_began_low, now.decline_began, now.decline_began_high) == (date(2026, 3, 14),) * 3
    assert now.roc_auc == auc_of(ROWS[ROWS["number"] >= 14], score="broken")
    assert now.earlier_roc_auc == auc_of(ROWS[ROWS["number"] < 10], score="broken")


def test_a_challenger_that_was_behind_is_judged_on_the_present(results):
    gap = results["mended"].challenges[0]
    assert gap.present_challenger_value == auc_of(ROWS[ROWS["number"] >= 14], score="mended")
    assert gap.present_champion_value == auc_of(ROWS[ROWS["number"] >= 14], score="broken")
    assert gap.earlier_ci_high < gap.ci_high < 0 < gap.present_ci_low
    assert results["mended"].challenge_verdict.startswith("It ranks better than broken")


def test_with_few_positives_the_present_is_all_days(results):
    assert results["blanks"].present("rare").grain == "all"
    assert results["blanks"].earlier("rare") is None


def test_a_partly_loaded_day_sets_no_threshold(results):
    result = results["partial"]
    assert result.cut_off.threshold_day == date(2026, 3, 21)
    assert "The list for 22 March 2026 is not published" in render_model(result, AS_OF)
