"""How many units have a value, for a metric that skips those with none."""

from dataclasses import replace

from liftline.analysis.cells import pool
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Comparison


def with_shares(evidence: Evidence, comparison: Comparison) -> Comparison:
    """Adds the share of mature units with a value, which is the mean of the metric's denominator."""
    metric = evidence.experiment.metric(comparison.metric)
    if metric.missing != "skip":
        return comparison
    cells = evidence.cells.of(metric.columns[1:], evidence.window(metric).mature_through)
    control, variant = (pool(cells, 1, name) for name in (evidence.experiment.control, comparison.variant))
    return replace(
        comparison,
        control_share_with_value=float(control.means[0]) if control.count else None,
        variant_share_with_value=float(variant.means[0]) if variant.count else None,
    )
