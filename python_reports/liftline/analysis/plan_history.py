"""What an experiment's earlier plans mean for how it is read today."""

import json
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

from liftline.analysis.definitions import Experiment

Stop = Literal["planned", "taken_as_planned", "unplanned"]


@dataclass(frozen=True)
class Revision:
    as_of: date
    units: int  # that had entered when it was made
    terms: dict[str, Any]


def revisions(experiment: Experiment, rows: list[Any]) -> list[Revision]:
    """In order, each with the design that was in force.

    An `end` makes a new test fixed. Added to a sequential test, it would swap in a weaker standard of proof on a
    day chosen with the results in view, so there it changes nothing.
    """
    # The first release's archives do not say whether their design was stated.
    is_known = experiment.design_is_stated is not None
    found: list[Revision] = []
    for row in sorted(rows, key=lambda row: row.revision):
        terms = json.loads(row.terms)
        is_fixed_by_its_end = terms["design"] == "fixed" and terms["end"] and not terms.get("design_is_stated")
        if is_known and is_fixed_by_its_end and row.units and found and found[-1].terms["design"] != "fixed":
            terms["design"] = "sequential"
        found.append(Revision(row.as_of, row.units, terms))
    return found


def with_design_in_force(experiment: Experiment, history: list[Revision]) -> Experiment:
    is_fixed_by_its_end = experiment.design == "fixed" and experiment.end and not experiment.design_is_stated
    if is_fixed_by_its_end and history and history[-1].terms["design"] == "sequential":
        return replace(experiment, design="sequential")
    return experiment


def kind_of_stop(experiment: Experiment, history: list[Revision]) -> Stop:
    """A stop is a fixed test's one planned look only if it cannot have been chosen from the results."""
    if experiment.design != "fixed" or experiment.stopped is None or experiment.stopped != experiment.end:
        return "unplanned"
    day = experiment.stopped.isoformat()
    earlier = [revision.terms for revision in history if revision.as_of < experiment.stopped]
    if earlier:
        return "planned" if earlier[-1]["end"] == earlier[-1].get("stopped") == day else "unplanned"
    return "taken_as_planned" if all(revision.terms["end"] == day for revision in history) else "unplanned"
