"""Each fault that demo/README.md lists is found, and nothing else is."""

from datetime import date

import pytest

from liftline.analysis.ml import analyse_models
from liftline.analysis.study import Study
from liftline.exports.lists import result_lists
from liftline.report.index import render_index
from liftline.report.ml import render_model
from liftline.terminal import print_results
from liftline.warehouse.read import read_aggregates
from liftline.workspace import demo_project


@pytest.fixture(scope="module")
def aggregates(tmp_path_factory):
    project = demo_project(tmp_path_factory.mktemp("demo"))
    project.run(["build"])
    return read_aggregates(project)


def test_the_planted_faults_are_found_and_the_healthy_model_raises_none(aggregates):
    decayed, healthy = analyse_models(aggregates)
    assert {(check.check, check.about): check.status for check in decayed.checks if check.status != "pass"} == {
        ("model_quality", None): "fail",
        ("model_quality", "refused_email"): "fail",
        ("model_quality", "refused_sms"): "fail",
        ("model_quality", "refused_push"): "warn",
        ("score_drift", None): "fail",
        ("feature_drift", "contacts_30d"): "fail",
        ("feature_lost", "contacts_30d"): "fail",
        ("suppression", None): "fail",
    }
    assert "looks sampled" in decayed.sampling_note
    assert {check.status for check in healthy.checks} == {"pass"}
    assert healthy.challenge_verdict.startswith("It ranks better than negativity")


def test_every_output_gives_the_present_beside_the_earlier_figure(aggregates, capsys):
    decayed, healthy = analyse_models(aggregates)
    study = Study(aggregates.as_of, [], [], [decayed, healthy])
    print_results(study)
    summaries = result_lists(study)["model_summaries"]
    record = dict(zip(summaries.columns, summaries.rows[0], strict=True))
    index, page = render_index(study), render_model(decayed, study.as_of)
    words = "4.2 times the average rate (22 to 28 April 2026), and only 3.3 on the last 2 days, against 6.8 earlier"
    for output in (capsys.readouterr().out, record["headline"], index, page):
        assert words in output
    assert "4.2×" in index and "earlier 6.8×" in index and "5.9×" not in index
    assert "4.9×, was 8.2×" in page.replace("\\u00d7", "×")

    gap = healthy.challenges[0]
    assert gap.earlier_ci_high < 0.01 < gap.difference < gap.present_ci_low
    assert f"{gap.present_difference:+.3f}" in healthy.challenge_verdict


def test_the_threshold_picks_its_share_of_the_latest_day(aggregates):
    found = analyse_models(aggregates)[0].cut_off
    assert found.threshold_day == date(2026, 5, 3)
    assert found.threshold_units == pytest.approx(found.top_share * 20_000, rel=0.03)
    assert found.threshold < 0.6 * found.earlier_threshold


def test_the_decline_is_dated_before_the_feature_was_lost(aggregates):
    decayed, healthy = (result.summaries[0] for result in analyse_models(aggregates))
    assert decayed.decline_began == date(2026, 4, 14)
    assert decayed.decline_began_low < decayed.decline_began < decayed.decline_began_high
    assert healthy.decline_began is None
