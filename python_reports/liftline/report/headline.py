"""The one lift that stands for a variant, in the index and in the terminal."""

from dataclasses import dataclass

from liftline import wording
from liftline.analysis.results import Comparison, ExperimentResult
from liftline.report import figures
from liftline.report.experiment.scorecard import has_mature_units, latest_provisional
from liftline.report.experiment.summary import first_primary


@dataclass(frozen=True)
class HeadlineLift:
    comparison: Comparison
    lift: str = ""
    interval: str = ""
    basis: str = ""  # "provisional" or "interim", unless it decides


def headline_lift(result: ExperimentResult, variant: str) -> HeadlineLift:
    """That of the first primary, unless harm made the verdict. A lift with no bound gives way to the difference."""
    verdict = next(decision.verdict for decision in result.decisions if decision.variant == variant)
    harm = {"do_not_ship": ["mature"], "pause": ["provisional", "mature"]}.get(verdict, [])
    harmed = [
        found for basis in harm for found in result.comparisons if (found.variant, found.harm) == (variant, basis)
    ]
    found = harmed[0] if harmed else first_primary(result, variant)
    latest = latest_provisional(result).get((found.metric, variant))
    is_provisional = latest is not None and (not has_mature_units(found) or (harmed and found.harm == "provisional"))
    shown = latest if latest and is_provisional else found
    if shown.difference is None:
        return HeadlineLift(found)
    basis = "provisional" if is_provisional else "" if found.decides or found.harm else "interim"
    if shown.is_lift_bounded:
        return HeadlineLift(found, wording.lift(shown.lift), figures.span(shown.lift_low, shown.lift_high), basis)
    style = result.experiment.metric(found.metric).format
    interval = figures.difference_span(shown.ci_low, shown.ci_high, style)
    return HeadlineLift(found, wording.signed(shown.difference, style), interval, basis)
