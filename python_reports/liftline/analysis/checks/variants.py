"""Whether units kept their variants."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from liftline import wording
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check, Status
from liftline.stats.rollouts import find_rollouts

MOST_IN_TWO_VARIANTS = 0.1


@dataclass(frozen=True)
class _Rollout:
    variant: str
    to_variant: str
    day: date
    moved: int


def kept_variants(evidence: Evidence) -> Iterator[Check]:
    """`multiple_variants`, and `early_rollout`, which takes over the units that a roll-out moved."""
    rollouts = _rollouts(evidence)
    yield _multiple_variants(evidence, rollouts)
    # An archive from format 2 has no coverage, and its returning units were never counted.
    if evidence.experiment.is_timed and evidence.rows("fact_coverage"):
        yield _early_rollout(evidence, rollouts)


def _multiple_variants(evidence: Evidence, rollouts: list[_Rollout]) -> Check:
    entry_ends = evidence.experiment.end or date.max
    rolled_out = sum(
        row.units
        for rollout in rollouts
        for row in evidence.rows("returns")
        if row.first_variant == rollout.variant != row.variant and rollout.day <= row.day <= entry_ends
    )
    all_mixed, included = _units(evidence, "multiple_variants"), _units(evidence, "included")
    mixed = max(0, all_mixed - rolled_out)
    share = mixed / max(1, all_mixed + included)
    status: Status = "pass"
    message = f"No unit had more than one variant{', apart from the roll-out' if rollouts else ''}."
    if mixed:
        status = "fail" if share > MOST_IN_TWO_VARIANTS else "warn"
        message = (
            f"{wording.counted(mixed, 'unit')} ({wording.share(share)}) had more than one variant, and are left out. "
            "Many such units bias the rest. Check that the assignment is stable, and that `unit` is what it splits by."
        )
    return Check(
        subject=evidence.experiment.name, check="multiple_variants", status=status, count=mixed, message=message
    )


def _early_rollout(evidence: Evidence, rollouts: list[_Rollout]) -> Check:
    message = "There is no sign that a variant was rolled out while windows were open."
    if rollouts:
        first = min(rollouts, key=lambda rollout: rollout.day)
        line = f"`stopped: {first.day - timedelta(1)}`"
        mend = (
            f"Change the experiment's line to {line}"
            if evidence.experiment.stopped
            else f"Add {line} to the experiment"
        )
        message = (
            f"From {wording.day(first.day)}, most units of “{first.variant}” that came back were given "
            f"“{first.to_variant}”: {wording.counted(first.moved, 'unit')} moved while their windows were open. "
            f"The later days no longer compare the variants. {mend}, and build again."
        )
    return Check(
        subject=evidence.experiment.name,
        check="early_rollout",
        status="fail" if rollouts else "pass",
        count=sum(rollout.moved for rollout in rollouts),
        message=message,
    )


def _rollouts(evidence: Evidence) -> list[_Rollout]:
    """One that begins on the day of `stopped` is the stop itself."""
    stopped, variants = evidence.experiment.stopped or date.max, list(evidence.experiment.variants)
    rows = [row for row in evidence.rows("returns") if row.is_window_open and row.day < stopped]
    days = sorted({row.day for row in rows})
    positions = {day: position for position, day in enumerate(days)}
    returns = np.zeros((len(days), len(variants), len(variants)))
    for row in rows:
        returns[positions[row.day], variants.index(row.first_variant), variants.index(row.variant)] = row.units
    return [
        _Rollout(variants[found.variant], variants[found.to_variant], days[found.day], found.moved)
        for found in find_rollouts(returns, [evidence.units[variant] for variant in variants])
    ]


def _units(evidence: Evidence, status: str) -> int:
    return sum(row.units for row in evidence.rows("cohorts") if row.status == status and row.segment == 0)
