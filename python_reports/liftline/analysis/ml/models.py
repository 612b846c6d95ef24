"""Puts a model's findings together."""

from functools import partial
from typing import Any

from liftline import wording
from liftline.analysis.isolation import analyse_each
from liftline.analysis.ml import challenge, curves, drift, periods, suppression
from liftline.analysis.ml.evidence import Evidence, dated
from liftline.analysis.ml.phrases import span, times
from liftline.analysis.ml.quality import model_quality
from liftline.analysis.ml.results import ModelResult
from liftline.analysis.ml.rows import row_checks
from liftline.analysis.results import Check, Status
from liftline.stats.ml.ranking import lift, roc_auc
from liftline.warehouse.aggregates import Aggregates, Problem

# What a check's trouble is called, and what to do about it, the likeliest root cause first.
_TROUBLES = {
    "feature_lost": ("it has lost {}", "Mend the source of {}."),
    "model_quality": (
        "its ranking {}",
        "Look into the model's quality, and retrain it if no input is broken.",
    ),
    "suppression": ("messages still reach those held back", "Find the sender that does not read the list."),
    "score_drift": ("its scores have drifted", "Look into why the scores have moved."),
    "feature_drift": ("there is drift in {}", "Check the source of {}."),
}


def analyse_models(aggregates: Aggregates, problems: list[Problem] | None = None) -> list[ModelResult]:
    return analyse_each("ml_models", aggregates.definitions("ml_models"), partial(analyse_model, aggregates), problems)


def analyse_model(aggregates: Aggregates, definition: dict[str, Any]) -> ModelResult:
    evidence = Evidence(aggregates, definition)
    points = periods.lift_curves(evidence)
    overall, reference = (
        [point for point in points if (point.grain, point.outcome) == (grain, evidence.outcome)]
        for grain in ("all", "reference")
    )
    checks, drift_points = list(model_quality(evidence)), []
    histories = drift.histories(evidence)
    histogram = drift.score_histogram(evidence, histories.pop(drift.BARS, None))
    if evidence.days(evidence.outcome) and drift.SCORE not in histories:
        message = "The reference has no rows, so drift cannot be measured. Check `reference`."
        checks.append(Check(subject=evidence.name, check="score_drift", status="warn", message=message))
    for history in histories.values():
        own = drift.drift_points(evidence, history)
        drift_points += own
        checks += drift.drift_checks(evidence, history, own)
    held_back = suppression.suppression(evidence)
    if definition["suppresses"]:
        checks.append(suppression.suppression_check(evidence, held_back))
    checks += row_checks(evidence)
    challenges = challenge.challenges(evidence)

    statuses: list[Status] = ["fail", "warn", "pass"]
    verdict, if_sound = challenge.challenge_verdict(challenges) if challenges else (None, "Keep using it.")
    headline, next_step = _summary(evidence, checks, if_sound)
    return ModelResult(
        name=evidence.name,
        label=definition["label"] or evidence.name,
        status=next(status for status in statuses if any(check.status == status for check in checks)),
        headline=headline,
        next_step=next_step,
        outcomes=evidence.outcomes,
        top_share=evidence.top_share,
        publishes_list=definition["top_share"] is not None,
        judged_on=_judged_on(definition),
        reference=_reference(evidence),
        sampling_note=curves.sampling_note(evidence),
        challenge_verdict=verdict,
        checks=checks,
        periods=periods.model_periods(evidence),
        curves=points,
        drift=drift_points,
        calibration=curves.calibration(overall) + curves.calibration(reference),
        cut_off=curves.cut_off(evidence, overall),
        challenges=challenges,
        suppression=held_back,
        histogram=histogram,
    )


def _summary(evidence: Evidence, checks: list[Check], if_sound: str) -> tuple[str, str]:
    """The headline and the next step."""
    overall = evidence.latest("all")
    if overall and overall.ranking:
        multiple = lift(overall.ranking, evidence.top_share).value
        opening = f"The model's top {wording.level(evidence.top_share)} has {times(multiple)} the average rate"
        opening += ", a figure confounded by the action" if overall.confounded else ""
    else:
        opening = "The model cannot be judged yet: " + (
            (overall.reason or "").lower().rstrip(".") if overall else "no day has all its labels"
        )

    failed = {name: [check for check in checks if (check.check, check.status) == (name, "fail")] for name in _TROUBLES}
    if failed["feature_lost"]:
        failed["feature_drift"] = failed["score_drift"] = []
    troubles = []
    for name, own in failed.items():
        features = [check.about or "" for check in own]
        about = wording.listed(features) if len(own) <= 2 else f"{len(own)} features"
        if name == "model_quality":
            is_inverted = overall and overall.ranking and roc_auc(overall.ranking).value < 0.5
            about = "is worse than chance" if is_inverted else "has weakened"
        troubles += [[text.format(about) for text in _TROUBLES[name]]] if own else []
    warnings = sum(check.status == "warn" for check in checks)
    if troubles:
        return f"{opening}, but {wording.listed([words for words, _ in troubles])}.", " ".join(
            step for _, step in troubles
        )
    if warnings:
        return f"{opening}, with {wording.counted(warnings, 'warning')}.", "Read the warnings below."
    if overall and overall.ranking:
        return f"{opening}, and every check passes.", if_sound
    return f"{opening}.", "Wait for more outcomes."


def _judged_on(definition: dict[str, Any]) -> str:
    if holdout := definition["holdout"]:
        return (
            f"Judged on untreated units: “{holdout['control']}” in the experiment {holdout['experiment']}, weighted "
            "by the split to stand for the treated too, and any units outside the experiment."
        )
    return "Judged on all units, even those held back." if definition["is_acted_on"] else "Judged on all units."


def _reference(evidence: Evidence) -> str:
    days = [dated(row.day) for row in evidence.days(evidence.outcome) if row.is_reference]
    period = f"the scores {span(days[0], days[-1])}" if days else "a period that has no scores"
    if not evidence.definition["reference_input"]:
        return period
    others = [each["name"] for each in evidence.definition["features"] if not each["in_reference_table"]]
    return "the training set" + (f" or, for {wording.listed(others)}, {period}" if others else "")
