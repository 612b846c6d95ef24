"""Whether a win comes from how values were treated: blanks that count as 0, units that are skipped, or a cap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from liftline import stats, wording
from liftline.analysis.cells import Cell, comparable, pool
from liftline.analysis.definitions import Metric
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import Finding
from liftline.analysis.results import Check, Status
from liftline.analysis.series import columns_for
from liftline.stats import Effect, Hypothesis, Moments, Reading
from liftline.stats.capping import removed_by_cap

SHARE_LEVEL = 0.001


def missing_values(evidence: Evidence, findings: Sequence[Finding], winners: Sequence[Finding]) -> Iterator[Check]:
    for finding in findings:
        metric, observed = finding.metric, finding.point.observed
        if not (observed.control_units and observed.variant_units):
            continue
        is_winner = finding in winners
        if metric.missing == "skip":
            yield _skipped_units(evidence, finding, is_winner)
        elif _may_have_blanks(evidence, metric):
            yield _blanks_as_zero(evidence, finding, is_winner)


def cap_changes_result(evidence: Evidence, winners: Sequence[Finding]) -> Iterator[Check]:
    for finding in winners:
        metric, difference = finding.metric, finding.reading.effect.difference
        removed = [f"removed_{slot.number}" for slot in metric.slots]
        is_capped = any(slot.cap for slot in metric.slots) and metric.type != "quantile"
        is_stored = is_capped and all(map(evidence.cells.has, removed))
        cells = _cells(evidence, metric, [*metric.columns, *removed]) if is_stored else []
        if not cells or difference is None:
            continue
        control, variant = _arms(evidence, finding, cells)
        effect = stats.estimate(removed_by_cap(control), removed_by_cap(variant), "mean")
        # Two-sided, since a one-sided primary does not look at the harmful side.
        reading = replace(finding.reading, hypothesis=Hypothesis()).of(effect)
        loss = -metric.sign * (effect.difference or 0)
        gain = metric.sign * difference + _margin_as_difference(finding)
        is_undone = reading.significant and loss > max(gain, 0)

        message = (
            f"In {metric.label}, the difference for “{finding.variant}” is "
            f"{wording.signed(difference, metric.format)}, and in what the cap removed it is "
            f"{wording.signed(effect.difference, metric.format)}. "
        )
        if is_undone:
            message += (
                "That loss is significant and outweighs the gain, so without the cap the result is worse. "
                "Look at the largest values, and say under `accept` if they are errors or do not matter."
            )
        else:
            message += "There is no clear sign that the cap hides a loss larger than the gain."
        yield _check(finding, "cap_changes_result", "fail" if is_undone else "pass", message, reading.p_value)


def _skipped_units(evidence: Evidence, finding: Finding, is_winner: bool) -> Check:
    metric, variant = finding.metric, finding.variant
    cells = _cells(evidence, metric, metric.columns[1:])
    test = _share_test(evidence, finding, cells)
    control, treated = (pool(cells, 1, name) for name in (evidence.experiment.control, variant))
    status: Status = "pass"
    message = (
        f"{metric.label} has a value for {wording.share(treated.means[0])} of the units in “{variant}”, and for "
        f"{wording.share(control.means[0])} in the control."
    )
    if test.significant:
        status = "fail" if is_winner and (test.effect.difference or 0) < 0 else "warn"
        message += (
            " That is more than chance, so the two means may be of different kinds of unit. Find out why the shares "
            "differ, or decide on a metric that every unit has."
        )
    return _check(finding, "missing_values", status, message, test.p_value, _zeros(control) + _zeros(treated))


def _may_have_blanks(evidence: Evidence, metric: Metric) -> bool:
    is_unsettled = metric.type == "sum" and metric.missing is None and not metric.slots[0].is_timed
    return metric.role == "primary" and is_unsettled and evidence.cells.has(_known(metric))


def _blanks_as_zero(evidence: Evidence, finding: Finding, is_winner: bool) -> Check:
    """The other reading leaves out only the units whose rows are all blank. One with no row is 0 under both."""
    metric, variant = finding.metric, finding.variant
    cells = _cells(evidence, metric, [_known(metric)])
    in_control, in_variant = (_zeros(pool(cells, 1, name)) for name in (evidence.experiment.control, variant))
    if not in_control + in_variant:
        message = f"No unit in “{variant}” or the control has only blanks in {metric.label}."
        return _check(finding, "missing_values", "pass", message, count=0)

    shares = _share_test(evidence, finding, cells)
    as_zero, left_out = _both_readings(evidence, finding)
    wins_as_zero, wins_left_out = _wins(finding, as_zero), _wins(finding, left_out)
    status: Status = "pass"
    message = (
        f"{metric.label} has only blanks for {wording.counted(in_variant, 'unit')} in “{variant}” and "
        f"{in_control:,} in the control. Counted as 0, as here, they give a difference of "
        f"{wording.signed(as_zero.difference, metric.format)}. Left out, they give "
        f"{wording.signed(left_out.difference, metric.format)}."
    )
    # A win by ranks, or on an earlier day, may hold under neither reading. Blanks are then to blame only if uneven.
    if is_winner and not wins_left_out and (wins_as_zero or shares.significant):
        status = "fail"
        message += " The win holds only if a blank means 0."
    elif finding.harm and shares.significant and not _loses(finding.metric, finding.harm.reading.of(left_out)):
        status = "fail"
        message += " The loss holds only if a blank means 0."
    elif not is_winner and wins_left_out and not wins_as_zero:
        status = "warn"
        message += " The variant is ahead by more than chance only if they are left out."
    elif shares.significant:
        status = "warn"
        message += " Their share differs between the variants by more than chance."
    if status != "pass":
        message += " State `missing: zero` on the metric, or `missing: skip` for the mean over units with a value."
    return _check(finding, "missing_values", status, message, shares.p_value, in_control + in_variant)


def _both_readings(evidence: Evidence, finding: Finding) -> tuple[Effect, Effect]:
    """With blank units as 0, and without them. Both are adjusted alike, so that only the blanks differ."""
    metric = finding.metric
    covariates = columns_for(evidence, metric)[len(metric.columns) :]
    as_zero = _arms(evidence, finding, _cells(evidence, metric, [*metric.columns, *covariates]))
    left_out = _arms(evidence, finding, _cells(evidence, metric, [*metric.columns, _known(metric), *covariates]))
    return stats.estimate(*as_zero, "mean"), stats.estimate(*left_out, "ratio")


def _wins(finding: Finding, effect: Effect) -> bool:
    """Whether this effect is better, or within any margin, under the finding's own rule."""
    other = (finding.safety or finding.reading).of(effect)
    return other.significant and finding.metric.sign * (other.statistic or 0) > 0


def _loses(metric: Metric, reading: Reading) -> bool:
    return reading.significant and metric.sign * (reading.statistic or 0) < 0


def _margin_as_difference(finding: Finding) -> float:
    """A primary with a margin wins by as much as it is above the worst that is acceptable."""
    margin = finding.metric.margin or 0
    return margin if finding.metric.absolute else margin * abs(finding.reading.effect.control_mean or 0)


def _share_test(evidence: Evidence, finding: Finding, cells: list[Cell]) -> Reading:
    return stats.read_once(stats.estimate(*_arms(evidence, finding, cells), "conversion"), alpha=SHARE_LEVEL)


def _known(metric: Metric) -> str:
    """The variable that is 0 for a unit with only blanks, and 1 for any other."""
    return f"known_{metric.slots[0].number}"


def _zeros(flags: Moments) -> int:
    return round(flags.count * (1 - float(flags.means[0])))


def _cells(evidence: Evidence, metric: Metric, columns: Sequence[str]) -> list[Cell]:
    return evidence.cells.of(columns, evidence.window(metric).mature_through)


def _arms(evidence: Evidence, finding: Finding, cells: list[Cell]) -> tuple[Moments, Moments]:
    return comparable(cells, evidence.strata, evidence.experiment.control, finding.variant)


def _check(
    finding: Finding, name: str, status: Status, message: str, p_value: float | None = None, count: int | None = None
) -> Check:
    return Check(
        subject=finding.history.experiment.name,
        check=name,
        about=finding.metric.name,
        variant=finding.variant,
        status=status,
        p_value=p_value,
        count=count,
        message=message,
    )
