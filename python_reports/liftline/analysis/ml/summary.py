"""What a model's page opens with: the present beside the first days, the headline and the next step."""

from liftline import wording
from liftline.analysis.ml.evidence import Evidence
from liftline.analysis.ml.phrases import days_between, times
from liftline.analysis.ml.present import grains, lower_last_days
from liftline.analysis.ml.quality import Quality
from liftline.analysis.ml.results import ModelPeriod, ModelSummary
from liftline.analysis.results import Check
from liftline.stats.ml.ranking import lift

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


def summarise(evidence: Evidence, periods: list[ModelPeriod], outcome: str, quality: Quality) -> ModelSummary:
    chosen = grains(evidence, outcome)
    by_grain: dict[str | None, ModelPeriod] = {row.grain: row for row in periods if row.outcome == outcome}
    now, before = by_grain[chosen.present], by_grain.get(chosen.earlier)
    before = None if not before or before.reason else before
    decline, period = quality.decline, evidence.latest(chosen.present, outcome)
    last = lower_last_days(evidence, period) if period and quality.check.status == "fail" else None
    return ModelSummary(
        model=evidence.name,
        outcome=outcome,
        headline=None,
        grain=now.grain,
        first_day=now.first_day,
        last_day=now.last_day,
        roc_auc=now.roc_auc,
        roc_auc_low=now.roc_auc_low,
        roc_auc_high=now.roc_auc_high,
        lift_at_top=now.lift_at_top,
        lift_at_top_low=now.lift_at_top_low,
        lift_at_top_high=now.lift_at_top_high,
        last_days=last.days if last else None,
        last_days_lift_at_top=lift(last.ranking, evidence.top_share).value if last and last.ranking else None,
        earlier_first_day=before.first_day if before else None,
        earlier_last_day=before.last_day if before else None,
        earlier_roc_auc=before.roc_auc if before else None,
        earlier_lift_at_top=before.lift_at_top if before else None,
        decline_began=decline.began if decline else None,
        decline_began_low=decline.low if decline else None,
        decline_began_high=decline.high if decline else None,
        confounded=now.confounded,
        reason=now.reason,
    )


def headline_and_next_step(
    evidence: Evidence, now: ModelSummary, checks: list[Check], if_sound: str, has_recovered: bool
) -> tuple[str, str]:
    opening = _opening(evidence, now) + (" Its ranking dipped and has recovered." if has_recovered else "")
    failed = {name: [check for check in checks if (check.check, check.status) == (name, "fail")] for name in _TROUBLES}
    if failed["feature_lost"]:
        failed["feature_drift"] = failed["score_drift"] = []
    troubles = []
    for name, own in failed.items():
        features = [check.about or "" for check in own]
        about = wording.listed(features) if len(own) <= 2 else f"{len(own)} features"
        if name == "model_quality":
            since = f" since about {wording.day(now.decline_began)}" if now.decline_began else ""
            about = "is worse than chance" if (now.roc_auc_high or 1) < 0.5 else f"has weakened{since}"
        troubles += [[text.format(about) for text in _TROUBLES[name]]] if own else []
    if troubles:
        found = wording.listed([words for words, _ in troubles])
        return f"{opening} It needs attention: {found}.", " ".join(step for _, step in troubles)
    if warnings := sum(check.status == "warn" for check in checks):
        return f"{opening} It has {wording.counted(warnings, 'warning')}.", "Read the warnings below."
    return (opening, "Wait for more outcomes.") if now.reason else (f"{opening} Every check passes.", if_sound)


def _opening(evidence: Evidence, now: ModelSummary) -> str:
    if now.reason:
        why = now.reason.lower() if evidence.latest("all") else "no day has all its labels."
        return f"The model cannot be judged yet: {why}"
    words = f"The model's top {wording.level(evidence.top_share)} has {times(now.lift_at_top)} the average rate"
    if now.first_day and now.last_day:
        words += f" ({days_between(now.first_day, now.last_day)})"
    if now.confounded:
        words += ", a figure confounded by the action"
    if now.last_days:
        days = "day" if now.last_days == 1 else f"{now.last_days} days"
        words += f", and only {now.last_days_lift_at_top:.1f} on the last {days}"
    if now.earlier_first_day and now.earlier_last_day:
        days = days_between(now.earlier_first_day, now.earlier_last_day)
        words += f", against {now.earlier_lift_at_top:.1f} earlier ({days})"
    return f"{words}."
