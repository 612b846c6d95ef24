"""The checks of an experiment. Each says what it found, what that means and what to do."""

from collections.abc import Iterable
from dataclasses import replace

from liftline.analysis.checks import effects, gaps, history, ids, rows, splits, variants
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check

INVALIDATING = (
    "sample_ratio",
    "sample_ratio_over_time",
    "multiple_variants",
    "early_rollout",
    "unit_match",
    "missing_days",
)
HOLDING_BACK = ("missing_values", "cap_changes_result")


def run_checks(evidence: Evidence, novelty: list[Check]) -> list[Check]:
    checks = [
        *splits.sample_ratio(evidence),
        *splits.sample_ratio_over_time(evidence),
        *splits.sample_ratio_by_segment(evidence),
        *variants.kept_variants(evidence),
        rows.unknown_variants(evidence),
        rows.dropped_rows(evidence),
        *ids.unit_match(evidence),
        *rows.freshness(evidence),
        *gaps.missing_days(evidence),
        *rows.missing_baseline(evidence),
        *rows.exposed_before_start(evidence),
        *effects.pre_period_balance(evidence),
        *effects.outliers(evidence),
        *novelty,
        *effects.overlap(evidence),
        history.plan_changed(evidence),
    ]
    return with_acceptance(evidence, checks)


def with_acceptance(evidence: Evidence, checks: Iterable[Check]) -> list[Check]:
    accept = evidence.experiment.accept
    return [check if check.status == "pass" else replace(check, accepted=accept.get(check.check)) for check in checks]


def invalidates(check: Check) -> bool:
    return check.status == "fail" and check.check in INVALIDATING and not check.accepted


def holds_back(check: Check) -> bool:
    return check.status == "fail" and check.check in HOLDING_BACK and not check.accepted
