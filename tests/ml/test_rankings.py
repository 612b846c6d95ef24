"""The warehouse's rankings against scikit-learn and plain pandas."""

from dataclasses import asdict
from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from liftline.analysis.ml.evidence import Evidence
from tests.ml import bank, reference
from tests.ml.conftest import FAULTY, check_of

CASES = [
    ("tied", "refused", "tied", {}),
    ("tied", "by_sms", "tied", {"channel": "sms", "first": 1, "last": 3}),
    ("held", "refused", "fine", {"holdout": True}),
    ("held", "confirmed", "fine", {"holdout": True, "confirmed": True}),
    ("masked", "refused", "-fine", {}),
    ("narrow", "refused", "narrow", {}),
]


def exactly(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


def assert_equal_to_references(result, period, rows):
    assert (period.units, period.positives) == (len(rows), rows["label"].sum())
    data = rows["label"], rows["score"]
    assert period.roc_auc == exactly(roc_auc_score(*data, sample_weight=rows["weight"]))
    assert period.average_precision == exactly(average_precision_score(*data, sample_weight=rows["weight"]))
    assert period.lift_at_top == exactly(reference.cut(rows, result.top_share)["lift"])
    curve = [point for point in result.curve(period.grain, period.outcome) if point.period == period.period]
    assert [point.top_share for point in curve] == sorted({n / 100 for n in range(1, 101)} | {result.top_share})
    for point in curve if period.grain == "all" else curve[:5] + curve[49::50]:
        expected = reference.cut(rows, point.top_share)
        assert point.threshold == pytest.approx(expected.pop("threshold"), rel=1e-14)
        assert {name: getattr(point, name) for name in expected} == exactly(expected)


@pytest.mark.parametrize(("name", "outcome", "column", "options"), CASES)
def test_days_weeks_and_the_whole_equal_scikit_learn(built, name, outcome, column, options):
    result, rows = built.results[name], bank.judged(built.raw, column, **options)
    mondays = rows["day"] - pd.to_timedelta(rows["day"].dt.day_of_week, "D")
    for grain, keys in [("day", rows["day"]), ("week", mondays)]:
        periods = {
            period.period: period for period in result.periods_of(grain, outcome) if period.positives is not None
        }
        assert set(periods) == {key.date() for key in keys.unique()}
        for key, own in rows.groupby(keys):
            assert_equal_to_references(result, periods[key.date()], own)
    assert_equal_to_references(result, result.periods_of("all", outcome)[0], rows)
    days = np.sort(rows["day"].unique())
    for grain, own in [("early", days[: len(days) // 2]), ("latest", days[-(len(days) // 2) :])]:
        assert_equal_to_references(result, result.periods_of(grain, outcome)[0], rows[rows["day"].isin(own)])


@pytest.mark.parametrize(("name", "column"), [("tied", "tied"), ("held", "fine"), ("narrow", "narrow")])
def test_thresholds_are_those_of_all_the_latest_days_units(built, name, column):
    rows = bank.usable(built.raw, column)
    scores = np.sort(rows["score"][rows["day"] == "2026-03-15"])[::-1]
    found = built.results[name].thresholds
    assert len(found) >= 100
    for each in found:
        expected = scores[int(each.top_share * len(scores) + 0.500001) - 1]
        assert (each.date, each.units) == (date(2026, 3, 15), (scores >= expected).sum())
        assert each.threshold == pytest.approx(expected, rel=1e-14)


def test_a_reference_is_a_table_or_a_period(built):
    tied, narrow = built.results["tied"], built.results["narrow"]
    training = built.raw["training"].rename(columns={"tied": "score"}).assign(weight=1.0)
    assert_equal_to_references(tied, tied.periods_of("reference")[0], training)
    assert "looks sampled" in tied.sampling_note

    rows = bank.judged(built.raw, "narrow")
    assert_equal_to_references(narrow, narrow.periods_of("reference")[0], rows[rows["day"] <= "2026-03-06"])
    assert narrow.sampling_note is None


def test_scores_with_no_time_are_one_period(built):
    result, rows, events = built.results["untimed"], bank.usable(built.raw, "fine"), built.raw["events"]
    rows = rows[rows["day"] == bank.FIRST_DAY].assign(weight=1.0)
    rows["label"] = rows["unit"].isin(events["unit"][events["at"] < pd.Timestamp(bank.AS_OF)])
    (period,) = result.periods
    assert (period.grain, period.period) == ("all", None)
    assert_equal_to_references(result, period, rows)


def test_the_sums_behind_the_intervals_equal_a_slow_reference(built):
    rows = bank.judged(built.raw, "tied")
    expected = reference.ranking_of(*(rows[name].to_numpy() for name in ("unit", "score", "label")), 0.045, 10)
    found = Evidence(built.aggregates, built.aggregates.definitions("ml_models")["tied"]).latest("all").ranking
    found, expected = (pd.json_normalize(asdict(each)).dropna(axis=1).iloc[0].to_dict() for each in (found, expected))
    assert found == exactly(expected)


def test_all_tied_scores_are_chance(built):
    result = built.results[bank.ODD_NAME]
    assert result.overall.first_day == date(2026, 3, 12)
    assert result.overall.roc_auc == exactly(0.5)
    assert result.overall.average_precision == exactly(result.overall.base_rate)
    assert [point.lift for point in result.curve("all")] == exactly([1] * 100)
    assert result.cut_off.top_share is None


def test_no_positives_at_the_top_is_a_lift_of_zero(built):
    point = built.results["masked"].curve("day")[0]
    assert (point.top_share, point.lift, point.lift_low) == (0.01, 0, 0)
    assert point.lift_high > 0


def test_what_is_not_defined_is_null_with_a_reason(built):
    result = built.results["tied"]
    waiting = [period for period in result.periods_of("day") if period.roc_auc is None]
    assert [(period.period.day, period.units, period.reason) for period in waiting] == [
        (day, bank.UNITS, "Its labels are still to come.") for day in (14, 15)
    ]
    never = result.periods_of("all", "never")[0]
    assert (never.roc_auc, never.lift_at_top, never.reason) == (None, None, "No unit had the outcome.")
    assert {point.lift for point in result.curve("all", "never")} == {None}
    assert built.results["empty"].overall.reason == "There are no scores yet."
    assert check_of(built.results["empty"], "freshness").status == "warn"


def test_a_challenger_is_compared_on_the_same_untreated_units(built):
    own, champion = (bank.judged(built.raw, column, holdout=True) for column in ("weak", "fine"))
    result = built.results["rival"]
    found = {challenge.measure: challenge for challenge in result.challenges}
    for rows, side in [(own, "challenger_value"), (champion, "champion_value")]:
        rows = rows[rows["unit"] % 4 > 0]
        assert found["roc_auc"].units == len(rows)
        assert getattr(found["roc_auc"], side) == exactly(
            roc_auc_score(rows["label"], rows["score"], sample_weight=rows["weight"])
        )
        assert getattr(found["lift_at_top"], side) == exactly(reference.cut(rows, 0.1)["lift"])
    assert found["roc_auc"].ci_high < 0
    assert result.challenge_verdict.startswith("It ranks worse than held")


def test_calibration_is_by_band_and_only_for_chances(built):
    rows = bank.judged(built.raw, "tied")
    band = next(band for band in built.results["tied"].calibration if band.from_share == 0.1)
    part = reference.within_top(rows, 0.2) - reference.within_top(rows, 0.1)
    assert (band.mean_score, band.rate) == exactly(
        [np.average(rows[name], weights=part) for name in ("score", "label")]
    )
    assert built.results["held"].calibration == []


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_model_is_left_out_with_its_cause(built, name):
    messages = [problem.message for problem in built.aggregates.problems if problem.subject == name]
    assert any(FAULTY[name][1] in message for message in messages), messages
    assert name not in built.results
