"""What a reader must know about when a test stops: how long to keep it live, or what a stop has cut short."""

from datetime import date

from liftline import wording
from liftline.analysis.verdicts import Standing

SET_STOPPED = "set `stopped` to the last day on which the variants differed"
_HOW_IT_IS_READ = {
    "planned": "That day was planned, so it is the test's one look.",
    "taken_as_planned": "There is no plan history from before that day, so the dates are trusted as planned.",
    "unplanned": "That day may have been chosen from the results, so the test allows for daily reading.",
}


def live_until(standing: Standing) -> date | None:
    """The last day of the last window that the verdict needs. With no `end`, that of the latest entrants."""
    evidence, experiment = standing.evidence, standing.evidence.experiment
    deciding = [finding.metric for finding in standing.primaries + standing.guardrails]
    if not evidence.cohorts or evidence.is_stopped or not any(map(evidence.stays_open, deciding)):
        return None
    last_entry = evidence.cohorts[-1].entry_day if evidence.has_reached_end or not experiment.end else experiment.end
    last_close = max(evidence.closes_on(metric, last_entry) for metric in deciding)
    return min(last_close, experiment.stopped or last_close)


def needs_stop_date(standing: Standing) -> bool:
    """Whether a roll-out today would change the variants inside some unit's window."""
    until = live_until(standing)
    return until is not None and until >= standing.evidence.as_of


def how_long(standing: Standing) -> list[str]:
    experiment, until = standing.evidence.experiment, live_until(standing)
    if until is None:
        return _after_a_stop(standing)
    both = f"“{standing.variant}” and “{experiment.control}”"
    if not needs_stop_date(standing):
        return [
            f"These figures hold only if {both} both stayed live until {wording.day(until)}. If not, {SET_STOPPED}."
        ]
    last_day = ("" if experiment.end or experiment.stopped else "at least ") + wording.day(until)
    if standing.verdict == "pause":
        return [f"To see whole windows, {both} would both have to stay live until {last_day}."]
    if standing.verdict == "keep_running":
        return [f"Keep {both} both live until {last_day}.", f"If you roll out or turn off one sooner, {SET_STOPPED}."]
    return []


def _after_a_stop(standing: Standing) -> list[str]:
    evidence, stopped = standing.evidence, standing.evidence.experiment.stopped
    at_stop = [finding.metric for finding in standing.primaries + standing.guardrails if finding.point.is_stop]
    if stopped is None or not at_stop:
        return []
    sentences = [f"The test was stopped on {wording.day(stopped)}."]
    if cut := list(filter(evidence.is_cut, at_stop)):
        days = wording.counted(max(evidence.days_followed(metric, stopped) for metric in cut), "day")
        sentences = [f"The test was stopped on {wording.day(stopped)}, so units count for up to {days} after entry."]
    sentences.append(_HOW_IT_IS_READ[evidence.stop])
    gains = [finding.metric for finding in standing.primaries if finding.direction == "better"]
    if any(map(evidence.is_all_cut, gains)):
        sentences.append("No window had closed, so a gain may only be purchases or other actions brought forward.")
    return sentences
