"""The rules of the verdict, on aggregates that are made by hand. Nothing here builds with dbt."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.validity import verdicts as simulated
from benchmarks.validity.aggregates import Declared, Rows, Units, evidence_on, on
from benchmarks.validity.verdicts import arrivals, daily_verdicts
from liftline.analysis.checks.history import plan_changed
from liftline.analysis.comparisons import daily_points
from liftline.analysis.experiments import judge_with_checks
from liftline.analysis.explanations import decide
from liftline.analysis.histories import read_histories
from liftline.analysis.launch import launch_day
from liftline.analysis.results import Check


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def standing(today, units, *metrics, checks=(), **options):
    return judge_with_checks(evidence_on(today, units, metrics, **options), list(checks))[0]


def told(today, units, *metrics, **options):
    """The verdict on each morning; the first is that after day 0."""
    return daily_verdicts(read_histories(evidence_on(today, units, metrics, **options)))


def at_entry(units, values):
    """A row on the day of entry for each unit whose value is not 0."""
    (chosen,) = np.nonzero(values)
    return Rows(chosen, units.entry_days[chosen], np.asarray(values, dtype=float)[chosen])


def conversion(rng, units, control, variant, name="clicked", role="primary", window_days=28, **options):
    rows = at_entry(units, rng.random(units.variants.size) < np.where(units.variants, variant, control))
    return Declared(name, role, "conversion", [rows], window_days, options)


def orders(rng, units, rates):
    """`rates` has a row for each unit, and a column for each day after entry."""
    counts = rng.poisson(rates)
    buyers, waits = (np.repeat(index, counts[counts > 0]) for index in counts.nonzero())
    return Rows(buyers, units.entry_days[buyers] + waits, rng.lognormal(3, 0.5, buyers.size))


def revenue(rng, units, lift, rate=0.03, role="primary", days=28, **options):
    rates = rate * (1 + lift * units.variants)[:, None] * np.ones(days)
    return Declared("revenue", role, "sum", [orders(rng, units, rates)], days, options)


def alternating(days, daily_units):
    entry_days = np.repeat(np.arange(days), daily_units)
    return Units(entry_days, np.arange(entry_days.size) % 2)


def with_t(units, t, name="score", role="primary", days=1, mean=100.0, **options):
    """A metric whose difference has this t statistic. Each variant's values alternate about its mean."""
    noise = np.where(np.arange(units.variants.size) // 2 % 2, 10.0, -10.0)
    values = mean + noise + units.variants * t * 20 / np.sqrt(units.variants.size)
    return Declared(name, role, "sum", [at_entry(units, values)], days, options)


class TestHarm:
    def test_errors_in_a_canary_are_found_on_the_first_day_by_an_exact_test(self, rng):
        units = arrivals(rng, 10_000, 10, 0.01)
        errors = conversion(rng, units, 0.001, 0.28, "errored", "guardrail", better="lower")
        metrics = conversion(rng, units, 0.2, 0.3), errors
        verdicts = told(40, units, *metrics)
        assert set(verdicts[:27]) == {"pause"} and set(verdicts[27:]) == {"do_not_ship"}
        assert standing(1, units, *metrics).alarms[0].early_harm.reading.effect.method == "exact"

    @pytest.mark.parametrize("options", [{}, {"end": 20}, {"design": "group_sequential", "planned_units": 50_000}])
    def test_halved_revenue_is_paused_and_refused_as_soon_as_a_window_closes(self, rng, options):
        units = arrivals(rng, 1000, 34, 0.5)
        verdicts = told(34, units, revenue(rng, units, -0.5), **options)
        assert set(verdicts[4:27]) == {"pause"} and verdicts[-1] == "do_not_ship"

    @pytest.mark.parametrize(("today", "verdict"), [(7, "pause"), (40, "do_not_ship")])
    def test_a_count_with_few_events_is_tested_on_the_units_that_have_one(self, rng, today, verdict):
        position = np.arange(10_500)
        units = Units(position // 1500, (position % 100 == 0).astype(int))
        rows = at_entry(units, (position % 1100 < 2) * (1 + position % 3))
        errors = Declared("errors", "guardrail", "sum", [rows], options={"better": "lower"})
        found = standing(today, units, conversion(rng, units, 0.2, 0.2), errors)
        assert found.verdict == verdict
        assert "errors is above 0 for 9.5% of units, against 0.1% in the control" in decide(found).headline

    def test_one_large_denominator_does_not_hide_harm_to_a_ratio(self, rng):
        units = alternating(7, 2000)
        views = np.r_[6000, np.ones(units.variants.size - 1)]
        clicks = views * rng.normal(0.2, 0.02, views.size) * (1 - 0.5 * units.variants)
        rate = Declared("rate", "guardrail", "ratio", [at_entry(units, clicks), at_entry(units, views)], 1)
        assert standing(7, units, with_t(units, 0), rate).verdict == "do_not_ship"

    @pytest.mark.parametrize("options", [{}, {"design": "sprt"}])
    def test_harm_after_a_good_start_is_found(self, options):
        units = alternating(30, 400)
        values = with_t(units, 0).parts[0].values + units.variants * np.where(units.entry_days < 8, 3, -20)
        metric = Declared(
            "score", "primary", "sum", [at_entry(units, values)], 1, {"alternative": "greater", "mde": 0.02}
        )
        decision = decide(standing(30, units, metric, **options))
        assert decision.verdict == "do_not_ship" and "lower" in decision.headline and "between" in decision.headline

    def test_harm_on_mature_units_stands(self):
        units = alternating(20, 400)
        values = with_t(units, 0).parts[0].values + units.variants * np.where(units.entry_days < 2, -5, 0.5)
        guardrail = Declared("speed", "guardrail", "sum", [at_entry(units, values)], 1)
        decision = decide(standing(20, units, with_t(units, 9), guardrail))
        assert (decision.verdict, decision.decided_on) == ("do_not_ship", on(1))
        assert "On all the data" in decision.explanation and "set `start`" in decision.explanation

    def test_staying_within_a_margin_is_no_gain_to_set_against_a_loss(self):
        units = alternating(7, 400)
        assert standing(8, units, with_t(units, -8), with_t(units, 0, "flat", margin=0.05)).verdict == "do_not_ship"

    def test_an_accepted_alarm_keeps_its_figures(self):
        units = alternating(14, 400)
        metrics = with_t(units, 9, days=28), with_t(units, -12, "speed", "guardrail", days=28)
        decision = decide(standing(20, units, *metrics, stopped=13, accept={"early_harm": "Expected"}))
        assert decision.verdict == "ship" and "up to 14 days after entry, speed is 3.2% lower" in decision.explanation

    def test_a_one_sided_primary_is_watched_too(self, rng):
        units = arrivals(rng, 1000, 7, 0.5)
        assert standing(7, units, revenue(rng, units, -0.5, alternative="greater")).verdict == "pause"

    def test_a_delay_is_paused_and_then_cleared_by_whole_windows(self, rng):
        units = arrivals(rng, 6000, 21, 0.5)
        rates = np.tile([0.5] + [0.02] * 27, (units.variants.size, 1))
        rates[units.variants == 1] = 1.01 * (rates[0] + ([-0.1, 0, 0] + [0.1 / 7] * 7 + [0] * 18))
        guardrail = Declared("revenue", "guardrail", "sum", [orders(rng, units, rates)], options={"margin": 0.02})
        metrics = conversion(rng, units, 0.2, 0.22), guardrail
        early = decide(standing(3, units, *metrics))
        assert early.verdict == "pause" and "up to 3 days after entry" in early.headline
        assert "margin" not in early.explanation and early.live_until == on(29)
        verdicts = told(50, units, *metrics)
        assert "do_not_ship" not in verdicts and "pause" not in verdicts[30:] and verdicts[-1] == "ship"
        assert standing(3, units, *metrics, accept={"early_harm": "Orders come later"}).verdict == "keep_running"

    def test_a_lasting_loss_is_not_cleared_because_its_first_size_was_too_large(self, rng):
        units = alternating(34, 400)
        loss = np.select([units.entry_days == 0, units.entry_days < 7], [5, 0.2], 0.8) * units.variants
        guardrail = Declared("revenue", "guardrail", "sum", [at_entry(units, with_t(units, 0).parts[0].values - loss)])
        found = standing(34, units, conversion(rng, units, 0.2, 0.3), guardrail)
        first_alarm, mature = found.guardrails[0].history.watch[0], found.guardrails[0].reading
        assert first_alarm.significant and first_alarm.effect.lift < mature.lift_interval.low
        assert found.winners and found.verdict == "pause"

    def test_harm_that_begins_late_is_not_cleared_by_windows_that_closed_before_it(self, rng):
        units = arrivals(rng, 2000, 24, 0.5)
        is_broken = (units.entry_days[:, None] + np.arange(14) >= 20) & (units.variants[:, None] == 1)
        guardrail = Declared("revenue", "guardrail", "sum", [orders(rng, units, 0.2 * (1 - 0.5 * is_broken))], 14)
        verdicts = told(24, units, conversion(rng, units, 0.2, 0.2), guardrail)
        assert set(verdicts[:20]) == {"keep_running"} and verdicts[21] == "pause"

    def test_a_loss_against_a_gain_that_may_not_decide_yet_is_a_pause(self):
        units = alternating(3, 1000)
        loss = with_t(units, -8, "loss")
        assert standing(3, units, loss).verdict == "do_not_ship"
        found = standing(3, units, loss, with_t(units, 8, "gain"))
        assert found.verdict == "pause"
        assert [(check.check, check.status) for check in found.checks] == [("early_harm", "fail")]

    def test_guardrails_share_one_budget_and_a_doubtful_one_is_named(self):
        units = alternating(7, 400)
        win, doubtful = with_t(units, 5), with_t(units, -2.5, "speed", "guardrail")
        assert standing(8, units, win, doubtful, end=6).verdict == "do_not_ship"
        others = [with_t(units, 0, f"other_{number}", "guardrail") for number in range(9)]
        decision = decide(standing(8, units, win, doubtful, *others, end=6))
        assert decision.verdict == "ship" and "Guardrail to look at: speed is" in decision.explanation


class TestGuardrails:
    @pytest.fixture
    def units(self):
        return alternating(7, 400)

    def constant(self, units, control, variant):
        return Declared("stars", "guardrail", "sum", [at_entry(units, np.where(units.variants, variant, control))], 1)

    def test_one_with_no_test_holds_back_a_win(self, rng, units):
        in_control = 1 - units.variants
        parts = [at_entry(units, in_control * rng.random(in_control.size)), at_entry(units, in_control)]
        for guardrail in (self.constant(units, 5, 1), Declared("basket", "guardrail", "ratio", parts, 1)):
            ended, running = (decide(standing(8, units, with_t(units, 6), guardrail, **o)) for o in ({"end": 6}, {}))
            assert (ended.verdict, running.verdict) == ("review", "keep_running")
            assert all(f"{guardrail.name} cannot be tested" in own.explanation for own in (ended, running))

    @pytest.mark.parametrize("value", [0, 5])
    def test_the_same_constant_in_both_variants_passes(self, units, value):
        assert standing(8, units, with_t(units, 6), self.constant(units, value, value), end=6).verdict == "ship"

    def test_a_win_waits_for_a_longer_window(self, units):
        metrics = with_t(units, 6), with_t(units, 0, "refunds", "guardrail", days=28)
        waiting = decide(standing(10, units, *metrics))
        assert (waiting.verdict, waiting.days_left) == ("keep_running", 24)
        assert decide(standing(40, units, *metrics)).decided_on == on(33)

    def test_stray_units_do_not_stand_in_for_it(self, rng, units):
        units = Units(np.r_[units.entry_days, [-25] * 4], np.r_[units.variants, 0, 1, 0, 1])
        refunds = at_entry(units, (rng.random(units.variants.size) < 0.02) & (units.entry_days >= 0))
        found = standing(8, units, with_t(units, 9), Declared("refunded", "guardrail", "conversion", [refunds]))
        assert found.guardrails[0].is_one_constant and found.verdict == "keep_running"

    def test_a_wide_interval_says_what_is_not_ruled_out(self, rng):
        units = arrivals(rng, 500, 10, 0.5)
        found = standing(40, units, conversion(rng, units, 0.2, 0.3), revenue(rng, units, 0, 0.002, "guardrail"))
        worst = -found.guardrails[0].reading.lift_interval.low
        assert worst > 0.2 and f"a fall of up to {worst:.1%} in revenue is not ruled out" in decide(found).explanation


class TestSequentialWins:
    @pytest.fixture
    def lapsing(self):
        """A clear win in the first week, and nothing after it."""
        units, week = alternating(40, 400), alternating(7, 400)
        values = with_t(units, 0).parts[0].values
        values[: week.variants.size] = with_t(week, 4).parts[0].values
        return units, Declared("score", "primary", "sum", [at_entry(units, values)], 1)

    def test_a_win_stands_with_that_days_interval_and_todays(self, lapsing):
        then, now = standing(7, *lapsing), standing(40, *lapsing)
        decision = decide(now)
        assert not now.primaries[0].reading.significant
        assert (decision.verdict, decision.decided_on) == ("ship", on(6))
        for found in (then, now):
            assert f"{found.primaries[0].reading.difference_interval.high:.2f}"[:3] in decision.explanation

    def test_harm_or_a_failed_check_overturns_it(self, lapsing):
        units, primary = lapsing
        late_loss = with_t(units, 0).parts[0].values - 5 * units.variants * (units.entry_days > 20)
        guardrail = Declared("speed", "guardrail", "sum", [at_entry(units, late_loss)], 1)
        assert [standing(day, units, primary, guardrail).verdict for day in (20, 40)] == ["ship", "do_not_ship"]
        failed = Check(subject="test", check="sample_ratio", status="fail", message="")
        assert standing(40, *lapsing, checks=[failed]).verdict == "invalid"

    def test_a_stop_does_not_overturn_it(self, lapsing):
        units, primary = lapsing
        longer = Declared("score", "primary", "sum", primary.parts, 5)
        found = standing(45, units, longer, stopped=39)
        assert found.primaries[0].point.is_stop and decide(found).decided_on == on(10)

    @pytest.mark.parametrize("strays", [[-14], [-14, -14, -9, -3, -1], list(range(-14, 0)) * 3])
    def test_stray_early_rows_change_neither_the_first_decision_nor_the_tuning(self, strays):
        units = alternating(12, 2000)
        with_strays = Units(np.r_[units.entry_days, strays], np.r_[units.variants, np.arange(len(strays)) % 2])
        plain, strayed = (told(12, own, with_t(own, 20)) for own in (units, with_strays))
        assert plain == strayed and plain.index("ship") == 6
        criticals = [standing(12, own, with_t(own, 20)).primaries[0].reading.critical for own in (units, with_strays)]
        assert criticals[0] == approx(criticals[1], abs=0.002)

    @pytest.mark.parametrize(
        ("daily", "launch"),
        [
            ([1, *[0] * 13, *[5] * 10], 14),
            ([500, *[0] * 6, 1000, *[0] * 6, 1000], 0),  # weekly batches
            ([400, 0, 0, *[1000] * 5], 0),  # a Friday launch, with no weekend traffic
            ([2**day for day in range(4, 9)], 0),
            ([*[100] * 10, 12_000], 0),  # a mailing
            ([*[40] * 14, 100_000], 14),  # staff try it first
            ([1], 0),
        ],
    )
    def test_the_launch_day(self, daily, launch):
        assert launch_day({on(day): units for day, units in enumerate(daily) if units}) == on(launch)

    def test_an_end_added_later_does_not_make_a_test_fixed(self):
        units = alternating(21, 500)
        metric, ended = with_t(units, 2.2), {"end": 20}
        assert standing(25, units, metric, plans=[(0, ended)], **ended).verdict == "ship"
        added = standing(25, units, metric, plans=[(0, {}), (24, ended)], **ended)
        assert added.verdict == "no_detectable_effect"
        assert "stays sequential" in plan_changed(added.evidence).message
        fixed = ended | {"design": "fixed"}
        stated = standing(25, units, metric, plans=[(0, {}), (23, ended), (24, fixed)], **fixed)
        assert stated.verdict == "ship" and "`design` from sequential to fixed" in plan_changed(stated.evidence).message


class TestStops:
    @pytest.fixture
    def units(self):
        return alternating(14, 400)

    @pytest.mark.parametrize("options", [{}, {"end": 13}, {"end": 27}, {"design": "sprt"}])
    def test_two_weeks_and_then_a_roll_out(self, rng, options):
        units = arrivals(rng, 4000, 14, 0.5)
        metric = revenue(rng, units, 0.2, 0.1, mde=0.1)
        found = standing(60, units, metric, stopped=13, **options)
        rows, observed = metric.parts[0], found.primaries[0].point.observed
        totals = np.bincount(rows.units, rows.values * (rows.days <= 13), units.variants.size)
        assert observed.variant_mean == approx(totals[units.variants == 1].mean())
        assert observed.lift == approx(0.2, abs=0.05)
        decision = decide(found)
        assert decision.verdict == "ship" and "up to 14 days after entry" in decision.explanation
        assert "brought forward" in decision.explanation

    @pytest.mark.parametrize(
        ("plans", "verdict", "words"),
        [
            ([(0, {"end": 13, "stopped": 13})], "ship", "That day was planned"),
            ([(20, {"end": 13, "stopped": 13})], "ship", "the dates are trusted"),
            ([(0, {"end": 13}), (14, {"end": 13, "stopped": 13})], "no_detectable_effect", "daily reading"),
            ([(20, {"end": 9}), (21, {"end": 13, "stopped": 13})], "no_detectable_effect", "daily reading"),
        ],
    )
    def test_only_a_planned_stop_is_a_fixed_tests_one_look(self, units, plans, verdict, words):
        decision = decide(standing(22, units, with_t(units, 2.2, days=28), plans=plans, end=13, stopped=13))
        assert decision.verdict == verdict and words in decision.explanation

    def test_an_unplanned_stop_has_its_days_share_of_alpha(self, units):
        reading = standing(20, units, with_t(units, 3, days=28), stopped=13).primaries[0].reading
        plain = 2 * stats.t.sf(reading.statistic, units.variants.size - 2)
        assert reading.p_value == approx(plain / (14 / (27 * 28)))

    def test_harm_in_cut_windows_is_final_only_at_a_planned_stop(self, units):
        loss = with_t(units, -6, days=28)
        assert standing(20, units, loss, stopped=13).verdict == "pause"
        assert standing(20, units, loss, end=13, stopped=13).verdict == "do_not_ship"
        assert standing(20, units, with_t(units, -9, days=7), stopped=13).verdict == "do_not_ship"

    def test_a_stop_before_min_days_is_for_review(self, units):
        assert standing(20, units, with_t(units, 12, days=28), stopped=4).verdict == "review"

    @pytest.mark.parametrize("t", [0, 2.2, 6, -6])
    def test_a_stop_changes_nothing_once_every_window_has_closed(self, units, t):
        metric = with_t(units, t, days=7)
        plain, stopped = (standing(30, units, metric, end=13, **options) for options in ({}, {"stopped": 19}))
        assert plain.verdict == stopped.verdict
        assert daily_points(plain.primaries[0]) == daily_points(stopped.primaries[0])

    def test_a_stop_gives_a_guardrail_no_second_test(self, units):
        metrics = with_t(units, 10, days=3), with_t(units, -3.5, "speed", "guardrail", days=7)
        assert [standing(14, units, *metrics, **options).verdict for options in ({}, {"stopped": 13})] == ["ship"] * 2

    def test_a_stop_gives_no_second_look_past_the_horizon(self, units):
        late_gain = with_t(units, 0).parts[0].values + 5 * units.variants * (units.entry_days > 9)
        metric = Declared("score", "primary", "sum", [at_entry(units, late_gain)], 7)
        assert standing(20, units, metric, stopped=13).verdict == "ship"
        assert standing(20, units, metric, stopped=13, planned_units=3000).verdict == "no_detectable_effect"

    def test_the_page_says_until_when_both_variants_must_stay_live(self, units):
        running, ended = (decide(standing(day, units, with_t(units, 0, days=28), end=13)) for day in (5, 60))
        assert running.live_until == ended.live_until == on(40)
        assert "both live until 10 February 2026" in running.explanation
        assert "both stayed live until 10 February 2026" in ended.explanation


def test_a_lift_with_no_bound_gives_way_to_the_difference():
    units = alternating(7, 400)
    headline = decide(standing(8, units, with_t(units, 4, "profit", mean=0.1), end=6)).headline
    assert headline.startswith("Ship “b”: profit is 1.51 higher, between") and "%" not in headline


@pytest.mark.parametrize(
    ("design", "share", "daily_orders", "guardrails", "runs"),
    [("sequential", 0.5, 1, 1, 150), ("fixed", 0.01, 10, 3, 80), ("fixed", 0.1, 1, 10, 40)],
)
def test_a_harmless_variant_is_seldom_stopped_or_shipped(design, share, daily_orders, guardrails, runs):
    rates = simulated.false_verdicts(design, share, daily_orders, guardrails, runs)
    assert rates.harm_with_stop * runs <= stats.binom.ppf(0.95, runs, 0.05)
    assert rates.ship_with_stop * runs <= stats.binom.ppf(0.95, runs, 0.03)


def test_halved_revenue_is_paused_within_five_days():
    assert simulated.halved_revenue_paused(5, 100) >= 0.9
