"""Where to cut the ranking at present, and the score at which that cut lies on the latest day."""

from dataclasses import replace

from liftline import wording
from liftline.analysis.ml.evidence import Evidence, dated
from liftline.analysis.ml.phrases import CONFOUNDED, score, span, times
from liftline.analysis.ml.present import grains
from liftline.analysis.ml.results import CutOff, LiftPoint, Threshold
from liftline.stats.ml.cut_off import knee
from liftline.stats.ml.ranking import roc_auc

ENOUGH_POSITIVES = 20


def thresholds(evidence: Evidence) -> list[Threshold]:
    return [
        Threshold(
            model=row.model, date=dated(row.day), top_share=row.top_share, threshold=row.threshold, units=int(row.units)
        )
        for row in sorted(evidence.rows("latest_thresholds"), key=lambda row: row.top_share)
    ]


def cut_off(evidence: Evidence, points: list[LiftPoint], latest: list[Threshold]) -> CutOff:
    chosen = grains(evidence)
    found = _of_period(evidence, chosen.present, points)
    sentences = [found.reason]
    by_share = {each.top_share: each for each in latest}
    own = by_share.get(found.top_share or 0)
    if own:
        found = replace(found, threshold=own.threshold, threshold_day=own.date, threshold_units=own.units)
        sentences.append(f"Among the scores {span(own.date, own.date)}, that share is {_units_above(own)}.")
    else:
        found = replace(found, threshold=None)
    if (declared := by_share.get(evidence.definition["top_share"])) and own and declared != own:
        sentences.append(f"The declared top {wording.level(declared.top_share)} is {_units_above(declared)}.")

    before = _of_period(evidence, chosen.earlier, points) if chosen.earlier else None
    if before and before.top_share and before.threshold is not None:
        found = replace(
            found,
            earlier_top_share=before.top_share,
            earlier_threshold=before.threshold,
            earlier_lift=before.lift,
            earlier_recall=before.recall,
        )
        sentences.append(
            f"Earlier, {span(before.first_day, before.last_day)}, the cut-off was the top "
            f"{wording.level(before.top_share)}, at a score of {score(before.threshold)}."
        )
    period = evidence.latest(chosen.present)
    if found.top_share and period and period.confounded:
        sentences.append(CONFOUNDED)
    return replace(found, reason=" ".join(sentences))


def _units_above(threshold: Threshold) -> str:
    return f"the {wording.counted(threshold.units, 'unit')} at {score(threshold.threshold)} or more"


def _of_period(evidence: Evidence, grain: str, points: list[LiftPoint]) -> CutOff:
    """The cut-off of one period's lift curve, with that period's own threshold."""
    period = evidence.latest(grain)
    days = span(period.first_day, period.last_day) if period else ""
    if not period or not period.ranking or period.ranking.positive_units < ENOUGH_POSITIVES:
        reason = f"No cut-off is recommended until {ENOUGH_POSITIVES} units have had the outcome, and some have not."
        if grain != "all":
            reason = f"No cut-off is recommended: under {ENOUGH_POSITIVES} units scored {days} had the outcome."
        return CutOff(model=evidence.name, reason=reason)
    curve = [point for point in points if (point.grain, point.outcome) == (grain, evidence.outcome)]
    found = knee([point.top_share for point in curve], [point.recall or 0 for point in curve])
    if not found or (roc_auc(period.ranking).low or 0) <= 0.5:
        reason = f"No cut-off is recommended: the model is not clearly better than chance {days}."
        return CutOff(model=evidence.name, reason=reason)
    point = curve[found.position]
    return CutOff(
        model=evidence.name,
        top_share=point.top_share,
        threshold=point.threshold,
        lift=point.lift,
        recall=point.recall,
        first_day=period.first_day,
        last_day=period.last_day,
        reason=(
            f"The top {wording.level(point.top_share)} has {times(point.lift)} the average rate {days}, and holds "
            f"{wording.share(point.recall)} of all outcomes. The next {wording.level(found.next_share)} has only "
            f"{times(found.next_lift)} the average."
        ),
    )
