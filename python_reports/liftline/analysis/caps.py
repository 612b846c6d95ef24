"""Gives each capped metric its cap, and a label that says so wherever the metric is named."""

from dataclasses import replace
from typing import Any

from liftline import wording
from liftline.analysis.definitions import Experiment, Metric
from liftline.warehouse.aggregates import Aggregates


def with_caps(experiment: Experiment, aggregates: Aggregates) -> Experiment:
    if not any(slot.cap for metric in experiment.metrics for slot in metric.slots):
        return experiment
    rows = {bool(row.is_selected): row for row in aggregates.records_of("caps", experiment.name)}
    metrics = tuple(_with_cap(metric, rows.get(True), rows.get(False)) for metric in experiment.metrics)
    return replace(experiment, metrics=metrics)


def _with_cap(metric: Metric, selected: Any, others: Any) -> Metric:
    """Under `targeting`, the units that were not selected have a cap of their own."""
    cap, denominator_cap = _caps(metric, selected)
    note, others_note = _note(metric, cap, denominator_cap), _note(metric, *_caps(metric, others))
    if others_note and others_note != note:
        note = "; ".join(filter(None, [note, f"{others_note} if not selected"]))
    if not note:
        return metric
    return replace(metric, label=f"{metric.label} ({note})", cap=cap, denominator_cap=denominator_cap, cap_note=note)


def _caps(metric: Metric, row: Any) -> tuple[float | None, float | None]:
    """Of the value and of any denominator. There is none until a mature unit has a total that is not 0."""
    caps = [getattr(row, f"cap_{slot.number}") if row and slot.cap else None for slot in metric.slots]
    return caps[0], caps[1] if len(caps) > 1 else None


def _note(metric: Metric, cap: float | None, denominator_cap: float | None) -> str:
    if metric.type != "ratio" or metric.missing == "skip":
        return "" if cap is None else f"capped at {wording.amount(cap, metric.format)}"
    # A ratio's format does not fit its parts.
    parts = {"numerator": cap, "denominator": denominator_cap}
    return ", ".join(f"{part} capped at {wording.amount(size)}" for part, size in parts.items() if size is not None)
