"""What a finding says, as part of a sentence, in the metric's own units."""

from dataclasses import replace

from liftline import stats, wording
from liftline.analysis.definitions import Metric
from liftline.analysis.findings import Finding
from liftline.stats import Reading


def moved(metric: Metric, reading: Reading, verb: str = "is") -> str:
    """As in "Revenue is 4.1% higher (£0.62 more, between £0.21 and £1.03)"."""
    effect, interval = reading.effect, reading.difference_interval
    if metric.test == "mann_whitney":
        return f"{metric.label} tends to be {'higher' if (reading.statistic or 0) > 0 else 'lower'}"
    sign, higher, more = (1, "higher", "more") if (effect.difference or 0) >= 0 else (-1, "lower", "less")
    size = wording.amount(abs(effect.difference or 0), metric.format, change=True)
    if interval.excludes(0):
        ends = (interval.low, interval.high)[::sign]
        low, high = (wording.amount(end and abs(end), metric.format, change=True) for end in ends)
    else:
        low, high = wording.signed(interval.low, metric.format), wording.signed(interval.high, metric.format)
    bounds = _bounds(low, high)
    if effect.lift is None or not reading.has_bounded_lift:
        return f"{metric.label} {verb} {size} {higher}{bounds}"
    return f"{metric.label} {verb} {wording.share(abs(effect.lift))} {higher} ({size} {more}{bounds})"


def win(finding: Finding, verb: str = "is") -> str:
    return moved(finding.metric, finding.reading, verb) if finding.direction == "better" else within(finding, verb)


def within(finding: Finding, verb: str = "is") -> str:
    return f"{finding.metric.label} {verb} within its margin of {margin(finding.metric)}"


def harm(finding: Finding) -> str:
    """Today's figures if they show it, and otherwise those of the day that did."""
    metric, history, shown = finding.metric, finding.history, finding.harm
    if shown is None or finding.shows_harm_today:
        return _worse(metric, history.harm_shown(finding.position), finding.reading) + _beyond(metric)
    then = _worse(metric, shown.reading, history.readings[history.position_on(shown.day)], "was")
    return f"on {wording.day(shown.day)}, {then}{_beyond(metric)}"


def early_harm(finding: Finding) -> str:
    """It says how long after entry it has looked, and nothing of the whole window or its margin."""
    metric, history, shown = finding.metric, finding.history, finding.early_harm
    if finding.harm or shown is None:
        return harm(finding)
    day, test = shown.day, shown.reading
    if history.watch and history.watch[-1].significant:
        day, test = history.provisional[-1].day, history.watch[-1]
    reading = stats.read(stats.Watch(), [test.look], alpha=history.experiment.alpha)[0]
    span = f"up to {wording.counted(history.evidence.days_followed(metric, day), 'day')} after entry"
    if day == history.last_day:
        return f"{span}, {_worse(metric, test, reading)}"
    return f"on {wording.day(day)}, {span}, {_worse(metric, test, reading, 'was')}"


def _worse(metric: Metric, test: Reading | None, estimate: Reading, verb: str = "is") -> str:
    """With both bounds, even of a one-sided test. If few events showed the harm, it gives their shares instead."""
    if test and test.effect.method == "exact" and metric.kind == "mean":
        control, variant = (wording.share(share) for share in (test.effect.control_mean, test.effect.variant_mean))
        return f"{metric.label} {verb} above 0 for {variant} of units, against {control} in the control"
    if test and test.look.units > estimate.look.units:
        estimate = test  # the design had ended the metric's own test
    return moved(metric, replace(estimate, hypothesis=stats.Hypothesis()), verb)


def latest(finding: Finding) -> str:
    """A sentence with the last figures, to set beside an earlier day's."""
    has_ended = finding.reading.finished and finding.reading.look.units < finding.point.look.units
    opening = "When the design ended the test" if has_ended else "On all the data"
    return f"{opening}, {moved(finding.metric, finding.reading, 'was' if has_ended else 'is')}."


def untested(finding: Finding) -> str:
    metric, effect = finding.metric, finding.reading.effect
    text = f"{metric.label} cannot be tested, because {finding.reason}"
    if not effect.difference:
        return text
    control, variant = (wording.amount(mean, metric.format) for mean in (effect.control_mean, effect.variant_mean))
    return f"{text} ({variant} against the control's {control})"


def rules_out(finding: Finding) -> str:
    metric, reading = finding.metric, finding.reading
    if not finding.is_tested:
        return untested(finding)
    difference, lift = reading.difference_interval, reading.lift_interval
    limits = [
        f"{side} {wording.signed(bound, metric.format)}"
        + (f" ({wording.lift(share)})" if share is not None and reading.has_bounded_lift else "")
        for side, bound, share in (("below", difference.low, lift.low), ("above", difference.high, lift.high))
        if bound is not None
    ]
    if not limits and finding.direction:
        return moved(metric, reading)
    if not limits:
        return f"{metric.label} is not significantly different (p = {wording.p_value(finding.p_adjusted)})"
    return f"the data rules out a change in {metric.label} {' or '.join(limits)}"


def not_ruled_out(finding: Finding) -> str:
    """As in "a fall of up to 39% in Revenue is not ruled out"."""
    metric, reading = finding.metric, finding.reading
    change = "fall" if metric.sign > 0 else "rise"
    if reading.has_bounded_lift:
        interval = reading.two_sided_lift_interval
    else:
        interval = reading.effect.difference_interval(reading.critical or 0)
    worst = interval.low if metric.sign > 0 else interval.high
    if worst is None:
        return f"{metric.label} is not shown to be worse, but its test puts no bound on a {change}"
    if metric.sign * worst >= 0:
        return moved(metric, reading)
    size = (
        wording.share(abs(worst))
        if reading.has_bounded_lift
        else wording.amount(abs(worst), metric.format, change=True)
    )
    return f"a {change} of up to {size} in {metric.label} is not ruled out"


def margin(metric: Metric) -> str:
    size = metric.margin or 0
    return wording.amount(size, metric.format, change=True) if metric.absolute else wording.level(size)


def _beyond(metric: Metric) -> str:
    return f", beyond its margin of {margin(metric)}" if metric.margin else ""


def _bounds(low: str, high: str) -> str:
    if low == wording.MISSING:
        return "" if high == wording.MISSING else f", at most {high}"
    return f", at least {low}" if high == wording.MISSING else f", between {low.removesuffix(' points')} and {high}"
