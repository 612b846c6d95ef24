"""An experiment at a glance, for the top of its page and for the index."""

from datetime import date

from liftline import wording
from liftline.analysis.results import Comparison, Decision, ExperimentResult
from liftline.report.health import health

DESIGNS = {
    "fixed": "Fixed-horizon",
    "sequential": "Sequential",
    "group_sequential": "Group sequential",
    "sprt": "SPRT",
}
_VERDICTS = ("invalid", "pause", "ship", "review", "keep_running", "do_not_ship", "no_detectable_effect")
_MOST_NAMED_VARIANTS = 3


def is_invalid(result: ExperimentResult) -> bool:
    return any(decision.verdict == "invalid" for decision in result.decisions)


def ranked_decisions(result: ExperimentResult) -> list[Decision]:
    """The one to act on comes first: of several winners, that with the best first primary."""
    sign = result.experiment.metrics[0].sign
    ranked = sorted(
        result.decisions,
        key=lambda own: (_VERDICTS.index(own.verdict), -sign * (first_primary(result, own.variant).difference or 0)),
    )
    return ranked[:1] if is_invalid(result) else ranked


def first_primary(result: ExperimentResult, variant: str) -> Comparison:
    return next(found for found in result.comparisons if found.variant == variant)


def facts(result: ExperimentResult) -> list[tuple[str, str, str]]:
    """Each has a name, a value and small print."""
    progress, units = result.progress, result.progress.units
    split = ", ".join(f"{variant}:\N{NO-BREAK SPACE}{count:,}" for variant, count in units.items())
    entered = sum(units.values())
    name = "Selected units" if result.experiment.targeting else "Units"
    found = [(name, f"{entered:,}", split if len(units) <= _MOST_NAMED_VARIANTS else f"in {len(units)} variants")]
    if progress.first_entry_day and progress.last_entry_day:
        mature = "All" if progress.mature_units == entered else f"{progress.mature_units:,}"
        entry = _days(progress.first_entry_day, progress.last_entry_day)
        followed = f"{mature if progress.mature_units else 'None'} followed for the full window"
        if progress.days_followed:
            followed = f"Followed for up to {wording.counted(progress.days_followed, 'day')} after entry"
        found.append(("Entered", entry, followed))
    return [
        *found,
        ("Progress", stage(result), f"{DESIGNS[result.experiment.design]} design"),
        ("Checks", health(result.checks).words, f"{len(result.checks):,} in all"),
    ]


def stage(result: ExperimentResult) -> str:
    share_done = result.progress.share_done
    if result.experiment.stopped and result.experiment.stopped < result.progress.as_of:
        return "Stopped"
    if not any(result.progress.units.values()):
        return "Not started"
    if any(decision.verdict == "keep_running" for decision in result.decisions):
        return "Running" if share_done is None else f"{min(share_done, 0.99):.0%} done"
    if share_done == 1:
        return "Complete"
    is_undecided = any(decision.verdict in ("invalid", "pause") for decision in result.decisions)
    return "Running" if is_undecided else "Decided early"


def _days(first: date, last: date) -> str:
    start = f"{first.day} {first:%b}" + (f" {first.year}" if first.year != last.year else "")
    return wording.day(last) if first == last else f"{start} to {last.day} {last:%b %Y}"
