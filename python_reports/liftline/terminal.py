"""What the commands print."""

import re

from liftline import wording
from liftline.analysis.results import Decision, ExperimentResult
from liftline.analysis.study import Study
from liftline.report.headline import headline_lift

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_results(study: Study) -> None:
    rows = [_row(result, decision) for result in study.experiments for decision in result.decisions]
    _print_table(["experiment", "variant", "verdict", "metric", "lift", "interval", "p"], rows)
    _print_table(["model", "finding"], [[model.name, model.headline] for model in study.models])
    _print_table(["plan", "finding"], [[plan.name, plan.headline] for plan in study.plans])
    statuses = (
        (c.subject, c.check, "accepted" if c.accepted else c.status) for c in study.checks if c.status != "pass"
    )
    _print_table(["subject", "check", "status"], [list(row) for row in dict.fromkeys(statuses)])


def _row(result: ExperimentResult, decision: Decision) -> list[str]:
    row = [decision.experiment, decision.variant, decision.verdict]
    if decision.verdict == "invalid":
        return [*row, "", "", "", ""]
    own = headline_lift(result, decision.variant)
    metric = result.experiment.metric(own.comparison.metric)
    return [
        *row,
        f"{metric.name} ({metric.cap_note})" if metric.cap_note else metric.name,
        own.lift,
        own.interval,
        own.basis or wording.p_value(own.comparison.p_adjusted),
    ]


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        table = [[_CONTROL_CHARACTERS.sub(" ", cell) for cell in row] for row in (header, *rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for row in table:
            print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
        print()
