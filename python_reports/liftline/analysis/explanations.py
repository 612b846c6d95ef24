"""Each verdict in plain words."""

from datetime import date, timedelta

from liftline import wording
from liftline.analysis import phrases, stops
from liftline.analysis.findings import Finding
from liftline.analysis.forecast import forecast
from liftline.analysis.results import Decision
from liftline.analysis.verdicts import Standing

_FAULTS = {
    "sample_ratio": "the units were not split as planned",
    "sample_ratio_over_time": "the split changed during the test",
    "multiple_variants": "too many units had more than one variant",
    "early_rollout": "a variant was rolled out while windows were open",
    "missing_days": "days are missing from its data",
    "unit_match": "the ids in the assignments match none in the facts",
    "missing_values": "that depends on the units that have no value",
    "cap_changes_result": "the cap hides a larger loss",
}

Explanation = tuple[list[str], str]
"""The sentences, headline first, and the next step."""


def decide(standing: Standing) -> Decision:
    days_left = None
    if standing.verdict == "keep_running":
        days_left, sentences, next_step = _keep_running(standing)
    else:
        explain = {"invalid": _invalid, "do_not_ship": _do_not_ship, "pause": _pause, "ship": _ship, "review": _review}
        sentences, next_step = explain.get(standing.verdict, _no_detectable_effect)(standing)
    if standing.verdict != "invalid":
        sentences += [_worse_before_correction(finding) for finding in _suspects(standing)]
        if "early_harm" in standing.evidence.experiment.accept:
            sentences += [f"Early harm: {phrases.early_harm(finding)}." for finding in standing.alarms]
        sentences += stops.how_long(standing)
    if standing.verdict in ("ship", "do_not_ship", "review", "no_detectable_effect") and stops.needs_stop_date(
        standing
    ):
        next_step += f" Then {stops.SET_STOPPED}, or later days will dilute the figures."
    own_checks = (check for check in standing.checks if check.variant in (None, standing.variant))
    accepted = {check.check: check.accepted for check in own_checks if check.accepted}
    sentences += [
        f"The check {name} did not pass, and is accepted: {reason.rstrip('.')}." for name, reason in accepted.items()
    ]
    return Decision(
        experiment=standing.evidence.experiment.name,
        variant=standing.variant,
        verdict=standing.verdict,
        headline=sentences[0],
        explanation=" ".join(sentences),
        next_step=next_step,
        days_left=days_left,
        decided_on=_decided_on(standing),
        live_until=stops.live_until(standing),
    )


def _decided_on(standing: Standing) -> date | None:
    if not standing.evidence.experiment.is_timed:
        return None
    if standing.verdict == "do_not_ship":
        return min(finding.harm.day for finding in standing.harmed + standing.losers if finding.harm)
    return (standing.first_win or standing).day if standing.verdict == "ship" else None


def _invalid(standing: Standing) -> Explanation:
    faults = list(dict.fromkeys(_FAULTS[check.check] for check in standing.failed_checks))
    if not standing.evidence.cohorts:
        faults = ["no unit entered it"]
    headline = f"Do not trust this experiment: {wording.listed(faults)}."
    failed = {check.check for check in standing.failed_checks}
    next_step = "Find and mend the fault, then run the test again."
    if "early_rollout" in failed:
        next_step = "Add the `stopped` line above, and build again. The test need not be run again."
    elif failed == {"missing_days"}:
        next_step = "Load the missing days, or list them under `closed_days`, and build again."
    return [headline, *(check.message for check in standing.failed_checks)], next_step


def _do_not_ship(standing: Standing) -> Explanation:
    reasons = [phrases.harm(finding) for finding in standing.harmed + standing.losers]
    sentences = _with_reasons(f"Do not ship “{standing.variant}”", reasons)
    lapsed = [finding for finding in standing.harmed + standing.losers if not finding.shows_harm_today]
    sentences += map(phrases.latest, lapsed)
    if len(lapsed) == len(reasons):
        sentences.append("If that harm came from a fault that has been fixed, set `start` to the day after the fix.")
    return sentences, f"Turn “{standing.variant}” off, and keep “{standing.evidence.experiment.control}”."


def _pause(standing: Standing) -> Explanation:
    variant = f"“{standing.variant}”"
    sentences = _with_reasons(f"Pause {variant}", [phrases.early_harm(finding) for finding in standing.alarms])
    gainers = [finding for finding in standing.gainers if finding not in standing.alarms]
    sentences += [f"Against that, {phrases.win(finding)}." for finding in gainers[:1]]
    if not any(finding.harm for finding in standing.alarms):
        sentences.append("That counts windows that had not closed, so it may be a loss or only a delay.")
    if standing.winners and standing.losers:
        return sentences, f"The primaries disagree. Weigh the gain against the loss, and then {stops.SET_STOPPED}."
    if standing.evidence.is_stopped:
        return (
            sentences,
            f"Do not roll {variant} out on this test. If you expect only a delay, test it for whole windows.",
        )
    return sentences, (
        f"Look for a fault in {variant} now. If you turn it off, {stops.SET_STOPPED}. "
        "If the loss is expected, say why under `accept: early_harm`, and let the test run."
    )


def _ship(standing: Standing) -> Explanation:
    opening, first_win = f"Ship “{standing.variant}”", standing.first_win
    if first_win and not standing.wins_today:
        wins = [phrases.win(finding, "was") for finding in first_win.winners]
        sentences = _with_reasons(opening, [f"on {wording.day(first_win.day)}, {wins[0]}", *wins[1:]])
        sentences += map(phrases.latest, standing.winners_as_of_today)
        sentences.append("The test allows for daily reading, so the win stands, and the later estimate is the better.")
    else:
        sentences = _with_reasons(opening, [phrases.win(finding) for finding in standing.winners])
        if first_win and first_win.day < standing.day:
            then = phrases.win(first_win.winners[0], "was")
            sentences.append(f"It first won on {wording.day(first_win.day)}, when {then}.")
    guardrails = [own for own in standing.guardrails if not (own.is_worse_before_correction or own.early_harm)]
    sentences += [f"Guardrail: {_held(finding)}." for finding in guardrails]
    unless = ", unless another variant did better" if len(standing.evidence.experiment.treatments) > 1 else ""
    audience = "the units that the model selects" if standing.evidence.experiment.targeting else "everyone"
    return sentences, f"Roll “{standing.variant}” out to {audience}{unless}."


def _held(guardrail: Finding) -> str:
    metric = guardrail.metric
    if guardrail.is_one_constant:
        value = wording.amount(guardrail.reading.effect.control_mean, metric.format)
        return f"{metric.label} is {value} for every unit of both variants"
    if guardrail.is_within_margin:
        return phrases.within(guardrail)
    return phrases.not_ruled_out(guardrail) if guardrail.is_tested else phrases.untested(guardrail)


def _suspects(standing: Standing) -> list[Finding]:
    return [finding for finding in standing.guardrails if finding.is_worse_before_correction and not finding.early_harm]


def _worse_before_correction(guardrail: Finding) -> str:
    return (
        f"Guardrail to look at: {phrases.moved(guardrail.metric, guardrail.reading)}. "
        "That would count as harm if it were the only test of harm, but among them all it could be chance."
    )


def _review(standing: Standing) -> Explanation:
    opening = f"Review “{standing.variant}”:"
    if standing.was_cut_short:
        headline = f"{opening} the test was stopped and archived before its open windows were counted."
        return [headline, *_so_far(standing)], "Treat the figures as a hint, or build it again to get a verdict."
    if standing.holding_checks:
        check = standing.holding_checks[0]
        finding = next(finding for finding in standing.primaries if finding.metric.name == check.about)
        headline = f"{opening} {phrases.moved(finding.metric, finding.reading)}, but {_FAULTS[check.check]}."
        return [headline, *(check.message for check in standing.holding_checks)], "Do what the check says, then decide."
    if not standing.decisive:
        outcomes = [_undecided(finding) for finding in standing.undecided_but_clear]
        return _with_reasons(opening.rstrip(":"), outcomes), "Treat it as a hint, and confirm it in a new test."
    win = phrases.win(standing.decisive[0], "is" if standing.winners else "was")
    if standing.losers:
        return [f"{opening} {win}, but {phrases.harm(standing.losers[0])}."], "Weigh the gain against the loss."
    guardrail = standing.unproven[0]
    headline = f"{opening} {win}, but {_what_holds_it_back(standing)}."
    if not (guardrail.is_tested and guardrail.has_enough_days):
        return [headline], f"Look at {guardrail.metric.label} in each variant before you decide."
    return [headline, f"As it stands, {phrases.not_ruled_out(guardrail)}."], "Weigh that risk, or run a larger test."


def _what_holds_it_back(standing: Standing) -> str:
    if standing.holding_checks:
        return _FAULTS[standing.holding_checks[0].check]
    guardrail = min(standing.unproven, key=lambda finding: finding.is_tested)
    if not guardrail.has_enough_days:
        return f"too few days of entrants are mature to test the guardrail {guardrail.metric.label}"
    if not guardrail.is_tested:
        return f"the guardrail {phrases.untested(guardrail)}"
    return f"{guardrail.metric.label} is not shown to be within its margin of {phrases.margin(guardrail.metric)}"


def _no_detectable_effect(standing: Standing) -> Explanation:
    opening = f"No clear winner between “{standing.variant}” and “{standing.evidence.experiment.control}”"
    sentences = _with_reasons(opening, [_undecided(finding) for finding in standing.primaries])
    if not any(finding.reading.decides for finding in standing.primaries):
        return sentences, "This test could not decide, which is no evidence that the variants are alike. Run it again."
    return sentences, "Choose on cost or other grounds. If an effect in that range would matter, run a larger test."


def _undecided(finding: Finding) -> str:
    """Why a primary neither won nor lost, where its interval alone would suggest that it did."""
    metric, experiment = finding.metric, finding.history.experiment
    if not finding.is_tested:
        return phrases.untested(finding)
    moved = phrases.moved(metric, finding.reading)
    if finding.reading.significant and not finding.reading.decides:
        days = wording.counted(experiment.min_days, "day")
        if finding.point.is_stop:
            return f"{moved}, but the test ran for under {days}"
        if metric.needs_fixed_design:
            return f"{moved}, but its test decides only in a fixed design"
        return f"{moved}, but the test was stopped before {days} of entrants were mature"
    if metric.margin:
        doubt = f"{metric.label} was not shown to be within its margin of {phrases.margin(metric)}"
        return f"{doubt}; {phrases.rules_out(finding)}"
    if finding.reading.significant and not finding.direction:
        return f"{moved}, but that is not significant once corrected for {experiment.family_size} tests"
    return phrases.rules_out(finding)


def _keep_running(standing: Standing) -> tuple[int | None, list[str], str]:
    ahead = forecast(standing)
    if ahead.days is None:
        headline, next_step = f"Keep running: there is no verdict on “{standing.variant}” yet.", ahead.until
    else:
        headline = f"Keep running for about {wording.counted(ahead.days, 'more day')}, until {ahead.until}."
        next_step = f"Look again on {wording.day(standing.evidence.as_of + timedelta(ahead.days))}."
    if standing.evidence.opens_on:
        headline = f"Not started: entry opens on {wording.day(standing.evidence.opens_on)}."
    sentences = [headline, *_so_far(standing)]
    if standing.gainers and standing.losers:
        gain, loss = phrases.win(standing.gainers[0]), phrases.harm(standing.losers[0])
        sentences[1:] = [f"The primaries disagree: {gain}, but {loss}."]
    elif standing.decisive:
        sentences.append(f"It is a win so far, but {_what_holds_it_back(standing)}.")
    sentences += [check.message for check in standing.holding_checks]
    if all(finding.is_futile for finding in standing.primaries):
        sentences.append("A win has become unlikely, so it would be reasonable to stop.")
    return ahead.days, sentences, next_step


def _so_far(standing: Standing) -> list[str]:
    finding = standing.primaries[0]
    if finding.reading.effect.difference is not None:
        text = phrases.moved(finding.metric, finding.reading) if finding.is_tested else phrases.untested(finding)
        return [f"So far, {text}."]
    readings = finding.history.provisional_readings
    if not readings or readings[-1].effect.difference is None:
        return []
    effect, metric = readings[-1].effect, finding.metric
    size = (
        wording.lift(effect.lift) if readings[-1].has_bounded_lift else wording.signed(effect.difference, metric.format)
    )
    return [f"Too few windows have closed to compare; provisionally, {metric.label} is at {size}."]


def _with_reasons(opening: str, reasons: list[str]) -> list[str]:
    return [f"{opening}: {reasons[0]}.", *(f"Also, {reason}." for reason in reasons[1:])]
