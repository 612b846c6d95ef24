"""The reference and production, side by side."""

from collections.abc import Callable, Sequence
from typing import Any

from liftline.analysis.ml import ModelResult
from liftline.analysis.ml.results import Grain, LiftPoint
from liftline.report.charts import Axis, Chart, Series, line_chart

_SIDES: dict[Grain, str] = {"reference": "Reference", "all": "Production"}
_DIAGONAL = (2, 3)


def histogram(result: ModelResult) -> Chart | None:
    if not (bars := result.histogram):
        return None
    sides = [("reference", bars.reference), ("all", bars.production)]
    series = [_side(grain, list(zip(bars.middles, shares, strict=True))) for grain, shares in sides]
    note = "Production is the latest day. The last step takes in all higher scores."
    chart = line_chart("Scores", series, Axis("Score"), Axis("Share of units", ".3~%", zero=True), note=note)
    for layer in chart.spec["layer"][0]["layer"]:
        if layer["mark"]["type"] == "line":
            layer["mark"]["interpolate"] = "step"
    return chart


def roc(result: ModelResult) -> Chart | None:
    series = _both(result, lambda point: (point.false_positive_rate, point.recall), [(0, 0)])
    chance = Series("Chance", [(0, 0), (1, 1)], "muted", _DIAGONAL)
    axes = Axis("False positive rate", ".0%", domain=(0, 1)), Axis("Recall", ".0%", domain=(0, 1))
    return line_chart("ROC curve", [*series, chance], *axes) if series else None


def by_threshold(result: ModelResult, measure: str) -> Chart | None:
    """Of tied scores only the last cut is drawn, which is the nearest to taking all at or above the threshold."""
    series = [
        Series(own.label, list(dict(map(tuple, own.points)).items()), own.colour, own.dash)
        for own in _both(result, lambda point: (point.threshold, getattr(point, measure)))
    ]
    title = measure.capitalize()
    note = (
        "The two have different rates of positives, so their levels do not compare." if result.sampling_note else None
    )
    axes = Axis("Threshold"), Axis(title, ".3~%", zero=True)
    return (
        line_chart(f"{title} by threshold", series, *axes, note=note if measure == "precision" else None)
        if series
        else None
    )


def calibration(result: ModelResult) -> Chart | None:
    bands = {
        grain: [(each.mean_score, each.rate) for each in result.calibration if each.grain == grain] for grain in _SIDES
    }
    series = [_side(grain, points) for grain, points in bands.items() if points]
    if not series:
        return None
    top = max(each.mean_score for each in result.calibration)
    note = "Each dot is a band of scores. Above the dotted line, the scores are too low."
    perfect = Series("Perfect", [(0, 0), (top, top)], "muted", _DIAGONAL)
    axes = Axis("Mean score in the band", ".3~%", zero=True), Axis("Rate of the outcome", ".3~%", zero=True)
    return line_chart("Calibration", [*series, perfect], *axes, note=note, dots=True)


def _both(result: ModelResult, place: Callable[[LiftPoint], Any], start: Sequence[Any] = ()) -> list[Series]:
    """Production is drawn as it is at present."""
    curves = {"reference": result.curve("reference"), "all": result.curve(result.present().grain)}
    drawn = {side: [place(point) for point in curve if point.lift_low is not None] for side, curve in curves.items()}
    return [_side(side, [*start, *points]) for side, points in drawn.items() if points]


def _side(grain: Any, points: Sequence[Any]) -> Series:
    return Series(_SIDES[grain], points, 0, ()) if grain == "all" else Series(_SIDES[grain], points, 1, (6, 3))
