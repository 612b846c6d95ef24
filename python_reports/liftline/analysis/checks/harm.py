"""Whether a variant is doing harm that whole windows cannot show yet."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from liftline import wording
from liftline.analysis import phrases
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import Finding
from liftline.analysis.harm import is_watched_while_open
from liftline.analysis.results import Check

if TYPE_CHECKING:
    from liftline.analysis.verdicts import Standing


def early_harm(evidence: Evidence, standings: "list[Standing]") -> Iterator[Check]:
    experiment = evidence.experiment
    alarms = [finding for standing in standings for finding in standing.alarms]
    for finding in alarms:
        yield Check(
            subject=experiment.name,
            check="early_harm",
            about=finding.metric.name,
            variant=finding.variant,
            status="fail",
            message=f"With “{finding.variant}”, {phrases.early_harm(finding)}. {_what_next(evidence, finding)}",
        )
    if not alarms and any(is_watched_while_open(evidence, metric) for metric in experiment.metrics):
        message = "Windows that are still open show no harm that whole windows have not ruled out."
        if all(standing.is_over for standing in standings):
            message = "No alarm from open windows stands."
        yield Check(subject=experiment.name, check="early_harm", status="pass", message=message)


def _what_next(evidence: Evidence, finding: Finding) -> str:
    if finding.harm:
        return "Whole windows show it, so it is no mere delay."
    if evidence.is_stopped:
        return "The stop cut its windows short, so they cannot tell a loss from a delay."
    first_close = evidence.closes_on(finding.metric, evidence.launch_day)
    when = f", which begin to close on {wording.day(first_close)}," if first_close >= evidence.as_of else ""
    return f"It may be a loss or only a delay. The alarm clears once whole windows{when} rule out a loss of that size."
