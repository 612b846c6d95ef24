"""A model in production: its lift curve, its history, its channels and its drift."""

from liftline import wording
from liftline.analysis.ml import ModelResult
from liftline.analysis.ml.phrases import days_between, rate, score
from liftline.analysis.ml.profiles import FAIL_PSI, WARN_PSI
from liftline.analysis.ml.results import Grain, ModelPeriod
from liftline.report.charts import Axis, Chart, Estimate, Key, Rule, Series, colour, interval_chart, line_chart

FEW_POSITIVES = 30  # a day; with fewer, history is drawn by week
MOST_FEATURES = 5
_LIFT = "Times the average rate"


def days_of(period: ModelPeriod) -> str:
    return days_between(period.first_day, period.last_day) if period.first_day and period.last_day else "All scores"


def lift_curve(result: ModelResult) -> Chart | None:
    now, before = result.present(), result.earlier()
    if now.lift_at_top is None:
        return None
    points = [(each.top_share, each.lift, each.lift_low, each.lift_high) for each in result.curve(now.grain)]
    series = [Series(days_of(now), points)]
    if before:
        series.append(Series(days_of(before), [(each.top_share, each.lift) for each in result.curve("early")], "muted"))
    across = Axis(
        "Top share, by score", ".3~%", log=True, domain=(points[0][0], 1), ticks=[0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    )
    chart = line_chart(
        "Lift at each top share",
        series,
        across,
        Axis(_LIFT, zero=True),
        [Rule(1)],  # the curve ends where a label would stand
        "The band is a 95% interval, and the level line is chance. The scale gives room to the top of the list.",
    )
    if result.cut_off.top_share is None:
        return chart
    mark = {
        "data": {"values": [{"x": result.cut_off.top_share, "y": result.cut_off.lift}]},
        "mark": {"type": "point", "size": 140, "color": colour("ink"), "opacity": 1, "strokeWidth": 1.5},
        "encoding": {"x": across.encode("x"), "y": {"field": "y", "type": "quantitative"}},
    }
    spec = chart.spec | {"layer": [*chart.spec["layer"], mark]}
    return Chart(chart.title, spec, [*chart.legend, Key("Recommended cut-off", colour("ink"), "ring")], chart.note)


def history(result: ModelResult, measure: str) -> Chart | None:
    days = [day for day in result.periods_of("day") if day.positives is not None]
    is_thin = len(days) > 14 and (result.overall.positives or 0) < FEW_POSITIVES * len(days)
    grain: Grain = "week" if is_thin else "day"
    points = [
        (each.period, *(getattr(each, measure + end) for end in ("", "_low", "_high")))
        for each in result.periods_of(grain)
        if each.positives is not None
    ]
    if sum(point[1] is not None for point in points) < 2:
        return None
    if measure == "roc_auc":
        title, axis = "ROC AUC", Axis("ROC AUC", ".2f")
        rules = [Rule(each.roc_auc, "Reference") for each in result.periods_of("reference") if each.roc_auc]
    else:
        title, axis = f"Lift in the top {wording.level(result.top_share)}", Axis(_LIFT, zero=True)
        rules = [Rule(1, "Chance")]
    across = Axis("Week of the score" if is_thin else "Day of the score")
    return line_chart(f"{title}, by {grain}", [Series(title, points)], across, axis, rules)


def channels(result: ModelResult) -> Chart | None:
    estimates = []
    for name, label in result.outcomes.items():
        now, before = result.present(name), result.earlier(name)
        if now.lift_at_top is not None:
            was = before.lift_at_top if before else None
            text = f"{now.lift_at_top:.1f}×" + ("" if was is None else f", was {was:.1f}×")
            estimates.append(Estimate(label, now.lift_at_top, now.lift_at_top_low, now.lift_at_top_high, text, 0, was))
    if len(estimates) < 2:
        return None
    title = f"Lift in the top {wording.level(result.top_share)}, by outcome"
    legend = [Key("Earlier", colour("ink"), "ring")] if any(each.observed is not None for each in estimates) else []
    return interval_chart(title, estimates, Axis(_LIFT), legend=legend, baseline=1)


def tail(result: ModelResult) -> Chart | None:
    days = [point for point in result.drift if point.tail_share is not None]
    if len(days) < 2:
        return None
    threshold, usual = days[0].tail_threshold or 0, days[0].reference_tail_share or 0
    return line_chart(
        f"Units that score {score(threshold)} or more, by day",
        [Series("Share of units", [(each.date, each.tail_share) for each in days])],
        Axis("Day"),
        Axis("Share of units", ".3~%", zero=True),
        [Rule(usual, "Reference")],
        f"That threshold picks the top {rate(usual)} of the reference.",
    )


def drift(result: ModelResult) -> Chart | None:
    latest = {point.feature: point.psi for point in result.drift}
    features = sorted(filter(None, latest), key=lambda feature: -latest[feature])
    series = [
        Series(name or "The score", [(each.date, min(each.psi, 1)) for each in result.drift if each.feature == name])
        for name in [None, *features[:MOST_FEATURES]]
    ]
    if len(series[0].points) < 2:
        return None
    note = "A PSI above 1 is drawn at 1."
    if features[MOST_FEATURES:]:
        note += f" Only the {MOST_FEATURES} features that have moved most are drawn."
    rules = [Rule(WARN_PSI, "Warning"), Rule(FAIL_PSI, "Fail")]
    return line_chart(
        "Population stability index, by day", series, Axis("Day"), Axis("PSI", ".2~f", zero=True), rules, note
    )
