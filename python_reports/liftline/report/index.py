"""The index: every subject in a line, with what needs attention first."""

from collections import Counter
from collections.abc import Sized
from dataclasses import dataclass

from liftline import wording
from liftline.analysis.ml import ModelResult
from liftline.analysis.plans import PlanResult
from liftline.analysis.results import ExperimentResult
from liftline.analysis.study import Study
from liftline.report import figures, frame, plans
from liftline.report.experiment import summary
from liftline.report.headline import headline_lift
from liftline.report.health import Health, health, model_standing

ATTENTION = "Needs attention"
_GROUPS = (ATTENTION, "Decided", "Running", "Models", "Plans", "Archived")
_URGENCY = (
    "invalid",
    "pause",
    "do_not_ship",
    "fail",
    "review",
    "warn",
    "ship",
    "no_detectable_effect",
    "keep_running",
    "pass",
    "info",
)
_ALARMS = {"invalid", "pause", "do_not_ship", "review", "fail", "warn"}


@dataclass(frozen=True, kw_only=True)
class Entry:
    group: str
    page: str
    label: str
    headline: str
    states: dict[str, int]  # its verdicts or status, and how many variants have each
    words: str | None = None  # for the badge, in place of the usual ones
    health: Health
    figure: str = ""
    figure_notes: tuple[str, ...] = ()
    stage: str = ""
    share_done: float | None = None
    size: str = ""


def render_index(study: Study) -> str:
    entries = [*map(_experiment, study.experiments), *map(_model, study.models), *map(_plan, study.plans)]
    entries.sort(key=lambda entry: min(map(_URGENCY.index, entry.states)))
    groups = {group: own for group in _GROUPS if (own := [entry for entry in entries if entry.group == group])}
    experiments = [own.experiment for own in study.experiments] + [own.experiment for own in study.plans]
    kinds: dict[str, Sized] = {"experiment": study.experiments, "model": study.models, "plan": study.plans}
    return frame.render(
        "index.html",
        as_of=study.as_of,
        is_dated=bool(study.models) or any(experiment.is_timed for experiment in experiments),
        counts=[wording.counted(len(subjects), kind) for kind, subjects in kinds.items() if subjects],
        urgent=len(study.problems) + len(groups.get(ATTENTION, [])),
        problems=study.problems,
        groups=groups,
    )


def _experiment(result: ExperimentResult) -> Entry:
    decisions, checks = summary.ranked_decisions(result), health(result.checks)
    states = Counter(str(decision.verdict) for decision in decisions)
    group = "Running" if "keep_running" in states and "ship" not in states else "Decided"
    if _ALARMS & {*states, checks.status}:
        group = ATTENTION
    figure, notes = ("", ()) if "invalid" in states else _headline_lift(result, decisions[0].variant)
    return Entry(
        group="Archived" if result.experiment.archived else group,
        page=frame.page_name("experiment", result.experiment.name),
        label=result.experiment.label,
        headline=decisions[0].headline,
        states=states,
        health=checks,
        figure=figure,
        figure_notes=notes,
        stage=summary.stage(result),
        share_done=result.progress.share_done if "keep_running" in states else None,
        size=wording.counted(sum(result.progress.units.values()), "unit"),
    )


def _headline_lift(result: ExperimentResult, variant: str) -> tuple[str, tuple[str, ...]]:
    own = headline_lift(result, variant)
    label = f"change in {result.experiment.metric(own.comparison.metric).label}"
    return own.lift, (own.interval, f"{label}, {own.basis}" if own.basis else label) if own.lift else ()


def _model(result: ModelResult) -> Entry:
    (state, words), now, before = model_standing(result), result.present(), result.earlier()
    interval = figures.span(now.lift_at_top_low, now.lift_at_top_high, _times)
    is_judged = now.lift_at_top is not None
    was = f", earlier {_times(before.lift_at_top)}" if before else ""
    return Entry(
        group=ATTENTION if state in _ALARMS else "Models",
        page=frame.page_name("model", result.name),
        label=result.label,
        headline=result.headline,
        states={state: 1},
        words=words,
        health=health(result.checks),
        figure=_times(now.lift_at_top) if is_judged else "",
        figure_notes=(interval, f"lift in the top {wording.level(result.top_share)}{was}") if is_judged else (),
        stage="Monitored",
        size=f"{wording.counted(result.overall.units, 'score')} judged",
    )


def _times(multiple: float | None) -> str:
    return wording.amount(multiple, "{:.1f}×")


def _plan(result: PlanResult) -> Entry:
    (state, words), launch = plans.standing(result), result.launch
    return Entry(
        group=ATTENTION if state == "fail" else "Plans",
        page=frame.page_name("plan", result.name),
        label=result.label,
        headline=result.headline,
        states={state: 1},
        words=words,
        health=health(result.checks),
        figure=f"{launch.total:,}" if launch else "",
        figure_notes=("units needed",) if launch else (),
        stage="Planned",
        size=f"to run {wording.counted(launch.days, 'day')}" if launch and launch.days else "",
    )
