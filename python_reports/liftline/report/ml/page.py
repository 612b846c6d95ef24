"""Gathers what `model.html` shows."""

from dataclasses import replace
from datetime import date

from liftline import wording
from liftline.analysis.ml import ModelResult
from liftline.analysis.ml.phrases import CONFOUNDED, rate, span
from liftline.analysis.results import Check
from liftline.report.frame import render
from liftline.report.health import model_standing
from liftline.report.ml import charts, training

MOST_WEEKS = 26
MOST_DAYS = 60
CUT_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


def render_model(result: ModelResult, as_of: date) -> str:
    shares = {*CUT_SHARES, result.top_share, result.cut_off.top_share}
    return render(
        "model.html",
        as_of=as_of,
        model=result,
        standing=model_standing(result),
        confounded=CONFOUNDED,
        checks=[_with_label(check, result.outcomes) for check in result.checks],
        cuts=[
            point
            for point in result.curve(result.present().grain)
            if point.top_share in shares and point.lift is not None
        ],
        thresholds={each.top_share: each for each in result.thresholds},
        weeks=result.periods_of("week")[::-1][:MOST_WEEKS],
        days=result.periods_of("day")[::-1][:MOST_DAYS],
        latest_drift=sorted({point.feature: point for point in result.drift}.values(), key=lambda point: -point.psi),
        charts=charts,
        training=training,
        rate=rate,
        span=span,
        figure=_figure,
        between=_between,
    )


def _with_label(check: Check, outcomes: dict[str, str]) -> Check:
    """A channel goes by its label, as on the rest of the page."""
    if check.check in ("model_quality", "blank_labels") and check.about in outcomes:
        return replace(check, about=outcomes[check.about])
    return check


def _figure(measure: str, value: float | None, *, change: bool = False) -> str:
    if value is None:
        return wording.MISSING
    style = {"roc_auc": "{:.3f}", "lift_at_top": "{:.1f}×"}.get(measure)
    return wording.signed(value, style) if change else wording.amount(value, style)


def _between(measure: str, low: float | None, high: float | None, *, change: bool = False) -> str:
    if low is None or high is None:
        return ""
    return f"{_figure(measure, low, change=change)} to {_figure(measure, high, change=change)}"
