"""Puts a model's findings together."""

from dataclasses import replace
from functools import partial
from typing import Any

from liftline import wording
from liftline.analysis.isolation import analyse_each
from liftline.analysis.ml import challenge, curves, cut_off, drift, periods, profiles, summary, suppression
from liftline.analysis.ml.evidence import Evidence, dated
from liftline.analysis.ml.phrases import span
from liftline.analysis.ml.quality import model_quality
from liftline.analysis.ml.results import DriftPoint, ModelResult
from liftline.analysis.ml.rows import row_checks
from liftline.analysis.ml.tail import tail_of
from liftline.analysis.results import Check, Status
from liftline.warehouse.aggregates import Aggregates, Problem


def analyse_models(aggregates: Aggregates, problems: list[Problem] | None = None) -> list[ModelResult]:
    return analyse_each("ml_models", aggregates.definitions("ml_models"), partial(analyse_model, aggregates), problems)


def analyse_model(aggregates: Aggregates, definition: dict[str, Any]) -> ModelResult:
    evidence = Evidence(aggregates, definition)
    points = periods.lift_curves(evidence)
    overall, reference = (
        [point for point in points if (point.grain, point.outcome) == (grain, evidence.outcome)]
        for grain in ("all", "reference")
    )
    histories = profiles.histories(evidence)
    drift_points, drift_checks = _drift(evidence, histories)
    quality = model_quality(evidence, drift.moving_since([point for point in drift_points if point.feature is None]))
    checks = [each.check for each in quality.values()] + drift_checks
    held_back = suppression.suppression(evidence)
    if definition["suppresses"]:
        checks.append(suppression.suppression_check(evidence, held_back))
    checks += row_checks(evidence)
    challenges = challenge.challenges(evidence)

    statuses: list[Status] = ["fail", "warn", "pass"]
    verdict, if_sound = challenge.challenge_verdict(challenges) if challenges else (None, "Keep using it.")
    figures, thresholds = periods.model_periods(evidence), cut_off.thresholds(evidence)
    main, *channels = (summary.summarise(evidence, figures, outcome, own) for outcome, own in quality.items())
    decline, has_recovered = quality[evidence.outcome].decline, quality[evidence.outcome].has_recovered
    headline, next_step = summary.headline_and_next_step(evidence, main, checks, if_sound, has_recovered)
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
        decline=decline.words if decline else None,
        checks=checks,
        summaries=[replace(main, headline=headline), *channels],
        periods=figures,
        curves=points,
        drift=drift_points,
        calibration=curves.calibration(overall) + curves.calibration(reference),
        cut_off=cut_off.cut_off(evidence, points, thresholds),
        thresholds=thresholds,
        challenges=challenges,
        suppression=held_back,
        histogram=drift.score_histogram(evidence, histories.get(profiles.BARS)),
    )


def _drift(evidence: Evidence, histories: dict[int, profiles.History]) -> tuple[list[DriftPoint], list[Check]]:
    points, checks = [], []
    if evidence.days(evidence.outcome) and profiles.SCORE not in histories:
        message = "The reference has no rows, so drift cannot be measured. Check `reference`."
        checks.append(Check(subject=evidence.name, check="score_drift", status="warn", message=message))
    for number, history in histories.items():
        if number not in (profiles.BARS, profiles.TAIL):
            tail = tail_of(evidence, histories.get(profiles.TAIL)) if number == profiles.SCORE else None
            own = drift.drift_points(evidence, history, tail)
            points += own
            checks += drift.drift_checks(evidence, history, own, tail)
    return points, checks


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
