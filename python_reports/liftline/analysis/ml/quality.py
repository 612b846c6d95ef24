"""The check `model_quality`: whether the ranking has fallen by more than its noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from liftline import wording
from liftline.analysis.ml.decline import Decline, decline
from liftline.analysis.ml.evidence import Evidence, Period
from liftline.analysis.ml.phrases import CONFOUNDED, span, times
from liftline.analysis.ml.present import present
from liftline.analysis.results import Check, Status
from liftline.stats.ml.ranking import auc_fall, lift, recall_fall, roc_auc

ALPHA = 0.01  # for all of a model's comparisons together
# With many positives a trifling fall is significant, so it must also be this large.
AUC_FALL, LIFT_FALL = 0.02, 0.2
# A sound model may be weaker at weekends, so in part of a week it must be larger still.
AUC_BREAK, LIFT_BREAK = 0.1, 0.5
WEAKER_BY = 0.05
ENOUGH_POSITIVES = 30


@dataclass(frozen=True)
class _Fall:
    measure: str
    p_value: float
    is_large: bool
    words: str


@dataclass(frozen=True)
class Quality:
    check: Check
    decline: Decline | None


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
        if worst and worst.is_large and worst.p_value * tests < ALPHA:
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
        found[outcome] = Quality(check, onset)
    return found


def _falls(evidence: Evidence, outcome: str) -> Iterator[_Fall]:
    """The last fortnight shows a slow decay, and the last week and day a sudden break."""
    baselines = [evidence.latest(grain, outcome) for grain in ("reference", "early")]
    grains = ("day", "week", "recent") if evidence.definition["is_timed"] else ("all",)
    latest = {(each.first_day, each.last_day): each for grain in grains if (each := evidence.latest(grain, outcome))}
    longest = max((each.days for each in latest.values()), default=0)
    for before in filter(None, baselines):
        for after in latest.values():
            if not (before.last_day and after.first_day and after.first_day <= before.last_day):
                yield from _compare(before, after, evidence.top_share, is_part_week=after.days < min(longest, 5))


def _compare(before: Period, after: Period, share: float, is_part_week: bool) -> Iterator[_Fall]:
    if not before.ranking or not after.ranking:
        return
    pair = before.ranking, after.ranking
    least_auc, least_lift = (AUC_BREAK, LIFT_BREAK) if is_part_week else (AUC_FALL, LIFT_FALL)
    then = "in training" if before.role == "reference" else span(before.first_day, before.last_day)
    now = span(after.first_day, after.last_day)

    first, second = (roc_auc(each).value for each in pair)
    words = f"The ROC AUC was {first:.3f} {then}, and {second:.3f} {now}."
    yield _Fall("roc_auc", auc_fall(*pair), first - second >= least_auc, words)

    # Lift depends on the rate of positives, which a training set rarely keeps.
    if before.role == "production":
        first, second = (lift(each, share).value for each in pair)
        words = f"The top {wording.level(share)} had {times(first)} the average rate {then}, and {times(second)} {now}."
        yield _Fall("lift_at_top", recall_fall(*pair), second <= first * (1 - least_lift), words)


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
