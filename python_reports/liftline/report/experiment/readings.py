"""What a comparison says, in a word or two. Only a result that the design lets decide gets a colour."""

from dataclasses import dataclass
from typing import Literal

from liftline import wording
from liftline.analysis.definitions import Metric
from liftline.analysis.results import Comparison


@dataclass(frozen=True)
class Reading:
    words: str
    detail: str = ""
    tone: Literal["good", "bad", "warn", "muted"] = "muted"


INTERIM = "Interim"
UNTRUSTED = Reading("Do not trust")


def read(metric: Metric, found: Comparison) -> Reading:
    if found.harm:
        return harm(metric, on_provisional_data=found.harm == "provisional")
    reason = _sentence(found.reason)
    if found.p_value is None:
        return Reading("Not tested", reason)
    if found.won_on and found.direction != "better" and not found.within_margin:
        return Reading("Won earlier", f"On {wording.day(found.won_on)}; less clear since", "good")
    if not found.decides:
        return Reading(INTERIM, reason or "Too early to decide")

    limit = f"{margin(metric)} margin" if metric.margin else None
    if found.direction == "better":
        return Reading("Better", f"Within its {limit}" if found.within_margin else reason, "good")
    if found.within_margin:
        return Reading(
            "Within margin",
            f"{'Worse, but by' if found.direction else 'Any loss is'} less than {margin(metric)}",
            "good",
        )
    if limit:
        return Reading("Not shown safe", f"A loss beyond its {limit} is not ruled out", "warn")
    if found.direction == "worse":
        is_guardrail = metric.role == "guardrail"
        doubt = Reading("Possibly worse", "Not once corrected for the number of tests of harm", "warn")
        return doubt if is_guardrail else Reading("Worse", reason, "bad")
    return Reading("No clear change", _rules_out(metric, found) or reason)


def harm(metric: Metric, on_provisional_data: bool) -> Reading:
    if on_provisional_data:
        return Reading("Early harm", "Worse with open windows counted", "bad")
    return Reading("Harm", f"Beyond its {margin(metric)} margin" if metric.margin else "Significantly worse", "bad")


def margin(metric: Metric) -> str:
    return size(metric, metric.margin or 0)


def size(metric: Metric, value: float) -> str:
    """A declared `margin` or `mde`."""
    return wording.amount(value, metric.format, change=True) if metric.absolute else wording.level(value)


def _rules_out(metric: Metric, found: Comparison) -> str:
    ends = [wording.lift(found.lift_low), wording.lift(found.lift_high)]
    if not found.is_lift_bounded:
        ends = [wording.signed(found.ci_low, metric.format), wording.signed(found.ci_high, metric.format)]
    sides = [f"{side} {end}" for side, end in zip(("below", "above"), ends, strict=True) if end != wording.MISSING]
    return f"Rules out a change {' or '.join(sides)}" if sides else ""


def _sentence(reason: str | None) -> str:
    return reason[0].upper() + reason[1:] if reason else ""
