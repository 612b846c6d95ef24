"""Whether the plan was edited after results existed."""

from itertools import pairwise
from typing import Any

from liftline import wording
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check


def plan_changed(evidence: Evidence) -> Check:
    edits = [
        f"{wording.listed(changes)} (as of {wording.day(later.as_of)})"
        for earlier, later in pairwise(evidence.plans)
        if later.units and (changes := _changes(earlier.terms, later.terms))
    ]
    fault = (
        f"Edited after results existed: {'; '.join(edits[-5:])}. Choices made with the results in view raise the "
        "chance of a false win. Say why under `accept`, or confirm the result in a new test."
    )
    experiment = evidence.experiment
    if experiment.end and experiment.design == "sequential" and not experiment.design_is_stated:
        fault += " The test stays sequential, as it began: an `end` does not make it fixed."
    return Check(
        subject=evidence.experiment.name,
        check="plan_changed",
        status="warn" if edits else "pass",
        count=len(edits),
        message=fault if edits else "The plan has not changed since results existed.",
    )


def _changes(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """To stop a test is no change of plan, but to move or remove its stop is."""
    terms = {*before, *after} - {"design_is_stated"} - ({"stopped"} - before.keys())
    return [
        "the metrics" if term == "metrics" else f"`{term}` from {_term(before.get(term))} to {_term(after.get(term))}"
        for term in sorted(terms)
        if before.get(term) != after.get(term)
    ]


def _term(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value).lower()
