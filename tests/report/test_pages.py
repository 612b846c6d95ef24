import re
from dataclasses import replace

import pytest

from liftline import wording
from liftline.report import render_pages
from liftline.report.experiment import render_experiment
from liftline.report.frame import page_name
from tests.report import cases
from tests.report.largest import at_the_limits
from tests.report.reading import chart, charts, row, text, values


@pytest.fixture
def page(pages):
    return lambda name: pages[page_name("experiment", name)]


def test_the_cases_reach_every_verdict(study):
    verdicts = {decision.verdict for result in study.experiments for decision in result.decisions}
    assert verdicts == {"ship", "do_not_ship", "pause", "invalid", "keep_running", "no_detectable_effect", "review"}


def test_a_page_opens_with_its_date_every_verdict_and_the_next_step(results, page):
    for name, result in results.items():
        opening = text(page(name).split("<h2>")[0])
        assert ("Data through 9 April 2026" if result.experiment.is_timed else "Undated data") in opening
        assert all(decision.headline in opening for decision in result.decisions)
        assert any(decision.next_step.replace("`", "") in opening for decision in result.decisions)


def test_an_accepted_check_stands_beside_the_verdict(page):
    assert cases.ACCEPTED in text(page(cases.ODD_NAME).split('class="facts"')[0])


def test_the_scorecard_sets_observed_beside_adjusted(results, page):
    for nth, found in enumerate(results["three_way"].comparisons[:2]):
        shown = row(page("three_way"), "Spend per customer (capped at", nth)
        assert f"£{found.control_mean:.2f} £{found.variant_mean:.2f}" in shown
        lifts = f"{found.raw_lift:+.1%} .* {found.lift:+.1%} {found.lift_low:+.1%} to {found.lift_high:+.1%} "
        assert re.search(lifts.replace("+", r"\+").replace("-", "−") + f".* {found.variance_removed:.0%}", shown)
        (drawn, *_) = values(chart(page("three_way"), f"“{found.variant}” over"))
        expected = [found.raw_lift, found.lift, found.lift_low, found.lift_high]
        assert [drawn[key] for key in ("observed", "x", "lo", "hi")] == pytest.approx(expected, rel=1e-5)
    assert "prior that is flat" in text(page("three_way"))


def test_only_holm_and_bh_call_their_intervals_unadjusted(page):
    assert "intervals are unadjusted" in text(page("three_way"))
    assert "unadjusted" not in text(page("trade_off"))
    assert "97.5% confidence" in text(page("trade_off"))


def test_a_result_that_is_not_significant_says_what_it_rules_out(results, page):
    found = results["flat"].comparisons[0]
    ruled_out = f"below {wording.lift(found.lift_low)} or above {wording.lift(found.lift_high)}"
    assert ruled_out in row(page("flat"), "Spend per customer")
    assert "Not tested The metric does not vary" in row(page("flat"), "refunds")


def test_a_rise_is_a_loss_where_lower_is_better(page):
    spend, wait = values(chart(page("trade_off"), "by metric"))
    assert wait["x"] > 0
    assert (spend["colour"], wait["colour"]) == ("var(--good)", "var(--bad)")
    assert row(page("trade_off"), "wait").endswith("Harm Significantly worse")


@pytest.mark.parametrize(("name", "reading"), [("interim", "Interim"), ("lopsided", "Do not trust")])
def test_a_significant_result_that_cannot_decide_is_no_win(results, page, name, reading):
    assert results[name].comparisons[0].direction == "better"
    assert reading in row(page(name), "Spend per customer")
    assert "Better" not in text(page(name))
    assert {own["colour"] for own in values(chart(page(name), "by metric"))} == {"var(--muted)"}


def test_an_invalid_experiment_folds_its_figures_away_and_keeps_them_off_the_index(results, page, pages):
    lift = wording.lift(results["lopsided"].comparisons[0].lift)
    assert lift in text(page("lopsided"))
    assert lift not in text(re.sub(r"<details>.*?</details>", "", page("lopsided"), flags=re.DOTALL))
    assert "%" not in row(pages["index.html"], "lopsided")


def test_provisional_figures_are_always_labelled(results, page, pages):
    last = results["young"].daily[-1]
    assert re.search(f"{re.escape(wording.lift(last.lift))} .* Provisional", row(page("young"), "Spend per customer"))
    assert "provisional" in row(pages["index.html"], "young")
    for title, spec in charts(page("young")).items():
        assert "provisional" in title or all(own["label"].startswith("Provisional") for own in values(spec))


def test_a_harmed_guardrail_is_drawn_beyond_its_margin(page):
    _, wait = values(chart(page("harmful"), "by metric"))
    assert wait["lo"] > wait["margin"] == 0.05
    assert "Early harm Worse with open windows counted" in row(page("harmful"), "wait")


def test_the_daily_charts_hold_both_bases(results, page):
    daily = [point for point in results["flat"].daily if point.metric == "spend"]
    lifts, p_values = (values(chart(page("flat"), f"): {what} by day")) for what in ("lift", "p-value"))
    assert [(own["s"], own["x"]) for own in lifts] == [(p.basis == "provisional", str(p.date)) for p in daily]
    assert [own["y"] for own in lifts] == pytest.approx([point.lift for point in daily], rel=1e-5)
    assert [own["y"] for own in p_values] == pytest.approx([point.p_value for point in daily], rel=1e-5)
    assert not any("by day" in title for title in charts(page("timeless")))


def test_walds_test_is_drawn_between_its_boundaries(page):
    boundaries = [own["y"] for own in values(chart(page("wald"), "Wald")["layer"][1])]
    assert boundaries == pytest.approx([2.7726, -1.5581], abs=1e-4)  # ln(0.8 / 0.05) and ln(0.2 / 0.95)


def test_no_page_holds_an_id_raw_markup_or_an_undefined_number(pages):
    for markup in pages.values():
        assert not re.search(r"unit-\d", markup)
        assert "<i id=" not in markup
        assert not re.search(r"\b(nan|inf|n/a to)\b", text(markup))
    assert cases.ODD_LABEL in text(pages["index.html"])


def test_the_index_puts_what_needs_attention_first(pages):
    order = ["did you mean", ">Needs attention<", "-lopsided.", "-harmful.", "-trade_off.", ">Decided<", "-wald."]
    order += ["-flat.", ">Running</h2>", "-interim."]
    assert sorted(order, key=pages["index.html"].index) == order
    assert set(re.findall(r'href="([^"]+\.html)"', pages["index.html"])) == set(pages)


def test_an_archived_experiment_needs_no_attention(study, results):
    result = results["lopsided"]
    archived = replace(result, experiment=replace(result.experiment, archived=True))
    index = text(dict(render_pages(replace(study, experiments=[archived], problems=[])))["index.html"])
    assert "Nothing needs attention" in index
    assert index.index("Archived") < index.index("lopsided")


def test_with_nothing_declared_the_index_says_how_to_start(study):
    (index,) = dict(render_pages(replace(study, experiments=[], problems=[]))).values()
    assert "liftline init" in text(index)
    assert "<script" not in index


def test_page_names_are_safe_and_distinct_in_any_letter_case():
    names = [
        "index",
        "Index",
        "INDEX",
        "../a",
        "a/..",
        "con",
        "a b",
        "a-b",
        "a_b",
        "試験",
        "实验",
        "",
        "x" * 300,
        "x" * 301,
    ]
    found = [page_name("experiment", name) for name in names]
    assert len(set(found)) == len(names)
    assert all(re.fullmatch(r"experiment-[a-z0-9_-]{1,80}\.html", name) for name in found)
    assert page_name("experiment", "friday_offer") == "experiment-friday_offer.html"


def test_at_the_limits_a_page_is_under_2_mb_and_says_what_it_leaves_out(results):
    markup = render_experiment(at_the_limits(results["three_way"]))
    assert len(markup.encode()) < 2_000_000
    assert "of 2,450 comparisons are shown" in text(markup)
    assert "Lines are thinned" in text(markup)
    assert text(markup).count("department 0 Primary") == 49
    assert "Harm" in text(markup)


def test_of_two_winners_only_the_better_is_to_be_rolled_out(page):
    opening = text(page("two_winners").split("<h2>")[0])
    assert re.findall(r"Roll .?(\w+)", opening) == ["best"]
    assert "not tested against each other" in opening


def test_where_the_control_is_zero_the_difference_stands_for_the_lift(results, page):
    found = next(own for own in results["two_winners"].comparisons if (own.metric, own.variant) == ("splurges", "best"))
    assert found.lift is None
    assert f"{wording.signed(found.ci_low)} to {wording.signed(found.ci_high)}" in row(page("two_winners"), "splurges")
    assert "splurges, best: difference by day" in charts(page("two_winners"))
