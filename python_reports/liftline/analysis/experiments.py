"""The whole analysis of each experiment."""

from dataclasses import replace

from liftline.analysis.checks import run_checks, with_acceptance
from liftline.analysis.checks.effects import novelty
from liftline.analysis.checks.harm import early_harm
from liftline.analysis.checks.values import cap_changes_result, missing_values
from liftline.analysis.comparisons import comparison_of, daily_points
from liftline.analysis.definitions import Experiment
from liftline.analysis.distributions import describe
from liftline.analysis.evidence import Evidence
from liftline.analysis.explanations import decide
from liftline.analysis.findings import Finding
from liftline.analysis.histories import read_histories
from liftline.analysis.missing import with_shares
from liftline.analysis.results import Check, Comparison, Decision, ExperimentResult, Progress
from liftline.analysis.segments import by_segment
from liftline.analysis.series import Point
from liftline.analysis.targeting import analyse_drivers, analyse_targeting
from liftline.analysis.verdicts import Standing, judge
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
    novelty_checks, window_parts = novelty(evidence)
    standings = judge_with_checks(evidence, run_checks(evidence, novelty_checks))
    decisions = list(map(decide, standings))
    comparisons = [with_shares(evidence, found) for found in _comparisons(standings)]
    segments, segment_tests = by_segment(evidence)
    distributions, diagnostics = describe(evidence)
    return ExperimentResult(
        experiment=evidence.experiment,
        progress=_progress(evidence, standings[0].primaries[0].point, decisions),
        decisions=decisions,
        comparisons=comparisons,
        segments=segments,
        segment_tests=segment_tests,
        daily=[point for own in _by_metric(standings) for point in daily_points(own)],
        checks=standings[0].checks,
        diagnostics=diagnostics,
        distributions=distributions,
        window_parts=window_parts,
        targeting=analyse_targeting(evidence, decisions, comparisons),
        drivers=analyse_drivers(evidence),
    )


def judge_with_checks(evidence: Evidence, checks: list[Check]) -> list[Standing]:
    """Each treatment's standing, with `checks` and those that depend on what was found."""
    standings = judge(evidence, read_histories(evidence), checks)
    winners = [finding for standing in standings for finding in standing.winners_as_of_today]
    of_findings = [
        *early_harm(evidence, standings),
        *missing_values(evidence, _by_metric(standings), winners),
        *cap_changes_result(evidence, winners),
    ]
    checks = checks + with_acceptance(evidence, of_findings)
    return [replace(standing, checks=checks) for standing in standings]


def _by_metric(standings: list[Standing]) -> list[Finding]:
    return [finding for findings in zip(*(own.findings for own in standings), strict=True) for finding in findings]


def _comparisons(standings: list[Standing]) -> list[Comparison]:
    first_wins = [standing.first_win for standing in standings if standing.first_win]
    won_on = {finding.history: win.day for win in first_wins for finding in win.winners}
    return [comparison_of(finding, won_on.get(finding.history)) for finding in _by_metric(standings)]


def _progress(evidence: Evidence, counted: Point, decisions: list[Decision]) -> Progress:
    """`counted` is the first primary's point in the comparisons."""
    experiment = evidence.experiment
    primary = experiment.metrics[0]
    is_cut = counted.is_stop and evidence.is_cut(primary)
    window = evidence.window(primary)
    first_day = window.first_entry_day if experiment.is_timed else None
    days_left = [decision.days_left for decision in decisions if decision.verdict == "keep_running"]
    share_done = 1.0 if all(map(evidence.is_complete, experiment.metrics)) else None
    if days_left and None not in days_left:
        days_run = (evidence.as_of - evidence.launch_day).days if first_day else 0
        share_done = days_run / (days_run + max(filter(None, days_left)))
    return Progress(
        as_of=evidence.as_of,
        first_entry_day=first_day,
        last_entry_day=window.last_entry_day if experiment.is_timed else None,
        units=evidence.units,
        mature_units=round(counted.look.units),
        days_followed=evidence.days_followed(primary, counted.day) if is_cut else None,
        share_done=share_done,
        is_stratified=evidence.is_stratified,
    )
