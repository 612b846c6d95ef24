"""The whole analysis of each experiment."""

from liftline.analysis.checks import run_checks
from liftline.analysis.checks.effects import novelty
from liftline.analysis.comparisons import find_all
from liftline.analysis.definitions import Experiment
from liftline.analysis.distributions import describe
from liftline.analysis.evidence import Evidence
from liftline.analysis.explanations import decide
from liftline.analysis.results import Decision, ExperimentResult, Progress
from liftline.analysis.segments import by_segment
from liftline.analysis.targeting import analyse_drivers, analyse_targeting
from liftline.analysis.verdicts import Standing
from liftline.warehouse.aggregates import Aggregates


def evidence_for_experiments(aggregates: Aggregates) -> list[Evidence]:
    archives = aggregates.definitions("settings")["archives"]
    return [
        Evidence(
            Experiment.from_json(definition | {"archived": name in archives or definition["archived"]}),
            aggregates,
        )
        for name, definition in aggregates.definitions("experiments").items()
        if "plan" not in definition
    ]


def analyse_experiment(evidence: Evidence) -> ExperimentResult:
    findings = find_all(evidence)
    novelty_checks, window_parts = novelty(evidence)
    checks = run_checks(evidence, novelty_checks)
    decisions = [
        decide(Standing(evidence, variant, [f for f in findings if f.comparison.variant == variant], checks))
        for variant in evidence.experiment.treatments
    ]
    comparisons = [finding.comparison for finding in findings]
    segments, segment_tests = by_segment(evidence)
    distributions, diagnostics = describe(evidence)
    return ExperimentResult(
        experiment=evidence.experiment,
        progress=_progress(evidence, decisions),
        decisions=decisions,
        comparisons=comparisons,
        segments=segments,
        segment_tests=segment_tests,
        daily=[point for finding in findings for point in finding.daily],
        checks=checks,
        diagnostics=diagnostics,
        distributions=distributions,
        window_parts=window_parts,
        targeting=analyse_targeting(evidence, decisions, comparisons),
        drivers=analyse_drivers(evidence),
    )


def _progress(evidence: Evidence, decisions: list[Decision]) -> Progress:
    experiment = evidence.experiment
    window = evidence.window(experiment.metrics[0])
    first_day = window.first_entry_day if experiment.is_timed else None
    days_left = [decision.days_left for decision in decisions if decision.verdict == "keep_running"]
    share_done = 1.0 if all(map(evidence.is_complete, experiment.metrics)) else None
    if days_left and None not in days_left:
        days_run = (evidence.as_of - first_day).days if first_day else 0
        share_done = days_run / (days_run + max(filter(None, days_left)))
    caps = [row for row in evidence.rows("caps") if row.is_selected]
    return Progress(
        as_of=evidence.as_of,
        first_entry_day=first_day,
        last_entry_day=window.last_entry_day if experiment.is_timed else None,
        units=evidence.units,
        mature_units=sum(
            units for day, units in evidence.arrivals.items() if window.mature_through and day <= window.mature_through
        ),
        share_done=share_done,
        is_stratified=evidence.is_stratified,
        caps={
            metric.name: values
            for metric in (experiment.metrics if caps else ())
            if (values := [cap for slot in metric.slots if (cap := getattr(caps[0], f"cap_{slot.number}")) is not None])
        },
    )
