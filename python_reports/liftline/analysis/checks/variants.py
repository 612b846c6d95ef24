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
    is_partial: bool


def kept_variants(evidence: Evidence) -> Iterator[Check]:
    """`multiple_variants`, and `early_rollout`, which takes over the units that a roll-out moved.

    A partial roll-out only warns, so its units still count in `multiple_variants`.
    """
    rollouts = _rollouts(evidence)
    yield _multiple_variants(evidence, [rollout for rollout in rollouts if not rollout.is_partial])
    # An archive from format 2 has no coverage, and its returning units were never counted.
    if evidence.experiment.is_timed and evidence.rows("fact_coverage"):
        yield _early_rollout(evidence, rollouts)


def _multiple_variants(evidence: Evidence, rollouts: list[_Rollout]) -> Check:
    rolled_out = sum(_left_out(evidence, rollout.variant, since=rollout.day) for rollout in rollouts)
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
    status: Status = "pass"
    message = "There is no sign that a variant was rolled out while windows were open."
    if rollouts:
        status = "warn" if all(rollout.is_partial for rollout in rollouts) else "fail"
        first = min(rollouts, key=lambda rollout: rollout.day)
        line = f"`stopped: {first.day - timedelta(1)}`"
        mend = (
            f"Change the experiment's line to {line}"
            if evidence.experiment.stopped
            else f"Add {line} to the experiment"
        )
        harm = (
            "That dilutes the effect on the later days"
            if status == "warn"
            else "The later days no longer compare the variants"
        )
        message = (
            f"From {wording.day(first.day)}, units of “{first.variant}” that came back were given "
            f"“{first.to_variant}”: {wording.counted(first.moved, 'unit')} moved while their windows were open. "
            f"{harm}. {mend}, and build again."
        )
    return Check(
        subject=evidence.experiment.name,
        check="early_rollout",
        status=status,
        count=sum(rollout.moved for rollout in rollouts),
        message=message,
    )


def _rollouts(evidence: Evidence) -> list[_Rollout]:
    variants = list(evidence.experiment.variants)
    rows = [row for row in evidence.rows("returns") if row.is_window_open]
    days = sorted({row.day for row in rows})
    positions = {day: position for position, day in enumerate(days)}
    returns = np.zeros((len(days), len(variants), len(variants)))
    for row in rows:
        returns[positions[row.day], variants.index(row.first_variant), variants.index(row.variant)] = row.units
    entered = [_units(evidence, "included", variant) + _left_out(evidence, variant) for variant in variants]
    return [
        _Rollout(variants[found.variant], variants[found.to_variant], days[found.day], found.moved, found.is_partial)
        for found in find_rollouts(returns, entered)
    ]


def _left_out(evidence: Evidence, variant: str, since: date = date.min) -> int:
    """The units that moved from this variant while entry was open, and so count as having had two."""
    entry_ends = evidence.experiment.end or date.max
    moves = (row for row in evidence.rows("returns") if row.first_variant == variant != row.variant)
    return sum(row.units for row in moves if since <= row.day <= entry_ends)


def _units(evidence: Evidence, status: str, variant: str | None = None) -> int:
    rows = (row for row in evidence.rows("cohorts") if row.status == status and row.segment == 0)
    return sum(row.units for row in rows if variant in (None, row.variant))
