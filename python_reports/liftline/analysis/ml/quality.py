"""The check `model_quality`: whether the ranking has fallen by more than its noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from liftline import wording
from liftline.analysis.ml.decline import Decline, decline
from liftline.analysis.ml.evidence import Evidence, Period
from liftline.analysis.ml.phrases import CONFOUNDED, span, times
from liftline.analysis.ml.present import STEADY_POSITIVES, present
from liftline.analysis.results import Check, Status
from liftline.stats.ml.ranking import auc_fall, lift, recall_fall, roc_auc

ALPHA = 0.01  # for all of a model's comparisons together
# With many positives a trifling fall is significant, so it must also be this large.
AUC_FALL, LIFT_FALL = 0.02, 0.2
# A sound model may be weaker at weekends, so in part of a week it must be larger still.
AUC_BREAK, LIFT_BREAK = 0.1, 0.5
WEAKER_BY = 0.05
ENOUGH_POSITIVES = 30
STILL_LOW_ALPHA = 0.05
# The last week is half of the last fortnight, which makes a test of the two cautious: this is about 0.015 in truth.
RISE_ALPHA = 0.1


@dataclass(frozen=True)
class _Fall:
    measure: str
    p_value: float
    is_large: bool
    words: str
    period: Period


@dataclass(frozen=True)
class Quality:
    check: Check
    decline: Decline | None
    has_recovered: bool


def model_quality(evidence: Evidence, scores_moved_on: date | None) -> dict[str, Quality]:
    """By outcome."""
    found = {}
    falls = {outcome: list(_falls(evidence, outcome)) for outcome in evidence.outcomes}
    tests = sum(map(len, falls.values()))
    for outcome, own in falls.items():
        overall = evidence.latest("all", outcome)
        worst = min(own, key=lambda fall: (not fall.is_large, fall.p_value), default=None)
        p_value = min(1.0, worst.p_value * tests) if worst else None
        findings = list(_weaknesses(evidence, overall))
        onset = None
        failing = [fall for fall in own if fall.is_large and fall.p_value * tests < ALPHA]
        recovery = _recovery(evidence, outcome, failing)
        if worst and recovery:
            findings.append(("warn", f"The ranking dipped and has recovered. {worst.words} {recovery}"))
        elif worst and failing:
            # An action that begins on some day looks just like a decline.
            if overall and not overall.confounded:
                onset = decline(evidence, outcome, worst.measure, scores_moved_on)
            fall = f"{worst.words} {onset.words if onset else 'The figures do not show on which day that began.'}"
            findings.insert(0, ("fail", f"{fall} Look for a broken feature, and failing that, retrain."))

        status: Status = findings[0][0] if findings else "pass"
        message = " ".join(words for _, words in findings) or _all_clear(overall, worst is not None)
        clearest = min(own, key=lambda fall: fall.p_value, default=None)
        if not findings and clearest and clearest.p_value * tests < ALPHA:
            message = f"{clearest.words} That is beyond noise, but too small to fail."
        if overall and overall.confounded:
            status, message = "warn", f"{message} {CONFOUNDED}"
        about = None if outcome == evidence.outcome else outcome
        check = Check(
            subject=evidence.name, check="model_quality", about=about, status=status, p_value=p_value, message=message
        )
        found[outcome] = Quality(check, onset, has_recovered=recovery is not None)
    return found


def _falls(evidence: Evidence, outcome: str) -> Iterator[_Fall]:
    """The last fortnight shows a slow decay, and the last week and day a sudden break."""
    grains = ("day", "week", "recent") if evidence.definition["is_timed"] else ("all",)
    latest = {(each.first_day, each.last_day): each for grain in grains if (each := evidence.latest(grain, outcome))}
    longest = max((each.days for each in latest.values()), default=0)
    for after in latest.values():
        yield from _against_baselines(evidence, after, is_part_week=after.days < min(longest, 5))


def _against_baselines(evidence: Evidence, after: Period, is_part_week: bool) -> Iterator[_Fall]:
    for grain in ("reference", "early"):
        before = evidence.latest(grain, after.outcome)
        if before and not (before.last_day and after.first_day and after.first_day <= before.last_day):
            yield from _compare(before, after, evidence.top_share, is_part_week)


def _recovery(evidence: Evidence, outcome: str, failing: list[_Fall]) -> str | None:
    """Words for the last seven days, if every fall began before them, and they are both better than the days that
    fell and back at the baseline.
    """
    now = evidence.latest("latest", outcome)
    if not failing or not now or not now.first_day or not now.ranking or now.ranking.positive_units < STEADY_POSITIVES:
        return None
    for fall in failing:
        test, dip = auc_fall if fall.measure == "roc_auc" else recall_fall, fall.period
        if not (dip.first_day and dip.first_day < now.first_day and dip.ranking):
            return None
        if test(now.ranking, dip.ranking) >= RISE_ALPHA:
            return None
    if any(fall.is_large and fall.p_value < STILL_LOW_ALPHA for fall in _against_baselines(evidence, now, False)):
        return None
    return (
        f"The ROC AUC is back at {roc_auc(now.ranking).value:.3f} {span(now.first_day, now.last_day)}, and the lift at "
        f"{times(lift(now.ranking, evidence.top_share).value)} the average rate. Find the cause, so that it does not "
        "happen again."
    )


def _compare(before: Period, after: Period, share: float, is_part_week: bool) -> Iterator[_Fall]:
    if not before.ranking or not after.ranking:
        return
    pair = before.ranking, after.ranking
    least_auc, least_lift = (AUC_BREAK, LIFT_BREAK) if is_part_week else (AUC_FALL, LIFT_FALL)
    then = "in training" if before.role == "reference" else span(before.first_day, before.last_day)
    now = span(after.first_day, after.last_day)

    first, second = (roc_auc(each).value for each in pair)
    words = f"The ROC AUC was {first:.3f} {then}, and {second:.3f} {now}."
    yield _Fall("roc_auc", auc_fall(*pair), first - second >= least_auc, words, after)

    # Lift depends on the rate of positives, which a training set rarely keeps.
    if before.role == "production":
        first, second = (lift(each, share).value for each in pair)
        words = f"The top {wording.level(share)} had {times(first)} the average rate {then}, and {times(second)} {now}."
        yield _Fall("lift_at_top", recall_fall(*pair), second <= first * (1 - least_lift), words, after)


def _weaknesses(evidence: Evidence, period: Period | None) -> Iterator[tuple[Status, str]]:
    if not period or not period.ranking:
        return
    auc = roc_auc(period.ranking)
    is_main = period.outcome == evidence.outcome
    if is_main and (auc.high or 1) < 0.5:
        yield "fail", f"The ROC AUC is {auc.value:.3f}, worse than chance. A higher score must mean a likelier outcome."
    elif is_main and (auc.low or 0) <= 0.5:
        few = " Too few units have had the outcome yet." if period.ranking.positive_units < ENOUGH_POSITIVES else ""
        yield "warn", f"The ROC AUC is {auc.value:.3f}, which cannot be told from chance.{few}"
    elif not is_main and (words := _weaker_channel(evidence, period.outcome)):
        yield "warn", words


def _weaker_channel(evidence: Evidence, channel: str) -> str | None:
    """The gap must be large at present. All days together may show that it is beyond noise."""
    now = present(evidence, channel)
    pairs = [
        (main.ranking, own.ranking)
        for grain in (now.grain if now else "all", "all")
        if (main := evidence.latest(grain))
        and main.ranking
        and (own := evidence.latest(grain, channel))
        and own.ranking
    ]
    if not now or len(pairs) < 2:
        return None
    best, auc = (roc_auc(each).value for each in pairs[0])
    if best - auc < WEAKER_BY or min(auc_fall(*pair) for pair in pairs) * len(evidence.outcomes) >= ALPHA:
        return None
    figures = f"a ROC AUC of {auc:.3f} {span(now.first_day, now.last_day)}, against {best:.3f} for its main outcome"
    return f"The model is weaker in this channel, with {figures}. It may need a model of its own."


def _all_clear(overall: Period | None, is_compared: bool) -> str:
    if is_compared:
        return "The ranking has not fallen by more than its noise."
    if not overall:
        return "No day counts yet, so the ranking cannot be judged."
    return overall.reason or "There is no reference or earlier period to compare the ranking with."
