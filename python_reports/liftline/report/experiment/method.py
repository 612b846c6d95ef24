"""How the figures were made, in words."""

from liftline import wording
from liftline.analysis.definitions import Experiment, Metric, Slot
from liftline.analysis.results import ExperimentResult
from liftline.report import figures
from liftline.report.experiment import readings
from liftline.report.experiment.selection import foremost

_DESIGNS = {
    "fixed": "Fixed horizon. The test decides once, when its last window closes; earlier readings are interim.",
    "sequential": "Sequential. A confidence sequence keeps intervals and p-values valid however often they are read.",
    "group_sequential": "Group sequential. Alpha is spent over daily looks, in the manner of O'Brien and Fleming.",
    "sprt": "Wald's sequential probability ratio test, of no effect against one of the planned size. "
    "Metrics with no planned size use a confidence sequence.",
}
_CORRECTIONS = {"bonferroni": "Bonferroni's", "holm": "Holm's", "bh": "Benjamini and Hochberg's"}
_METHODS = {
    "z": "Pooled z-test",
    "welch": "Welch's t-test",
    "student": "Student's t-test",
    "delta": "Delta method",
    "chi_square": "Chi-square test",
    "fisher": "Fisher's exact test",
    "mann_whitney": "Mann-Whitney test",
    "quantile": "Quantile test",
    "exact": "Exact binomial test",
    "cuped": "CUPED",
    "skew_guard": "skew guard",
    "periods": "by period",
}
_SIDES = {"two_sided": "two-sided", "greater": "one-sided, for a rise", "less": "one-sided, for a fall"}


def terms(result: ExperimentResult) -> list[tuple[str, str | None]]:
    experiment = result.experiment
    design = _DESIGNS[experiment.design]
    if experiment.design != "fixed":
        design += f" Nothing is won before {wording.counted(experiment.min_days, 'day')} of entrants are mature."
    if result.progress.days_followed:
        design += " A stop closed the windows that were still open, and every unit counts."
    if experiment.planned_units:
        design += f" It was planned for {wording.counted(experiment.planned_units, 'unit')}."
    ramps = [f" From {wording.day(day)}: {_split(weights)}." for day, weights in experiment.ramps.items()]
    periods = " Variants are compared within each period of one split." * result.progress.is_stratified
    return [
        ("Design", design),
        ("Error rates", f"Alpha is {wording.level(experiment.alpha)}. {_correction(experiment)}"),
        (
            "Planned split",
            f"{_split(experiment.variants)}; “{experiment.control}” is the control.{''.join(ramps)}{periods}",
        ),
        ("Dates", _dates(experiment)),
        ("Adjustment", _adjustment(experiment)),
        ("Lift", "The difference from the control, over the control's value."),
    ]


def settings(result: ExperimentResult) -> list[list[str]]:
    """For each metric: its test, window, cap, margin and covariates."""
    methods = {found.metric: found.method for found in reversed(result.comparisons)}
    rows = []
    for metric in result.experiment.metrics:
        steps = [_METHODS.get(step, step) for step in methods[metric.name].split(",")[0].split("+")]
        windows = dict.fromkeys(map(_window, metric.slots))
        style = metric.format if len(metric.slots) == 1 or metric.missing == "skip" else None
        caps = [wording.amount(cap, style) for cap in (metric.cap, metric.denominator_cap) if cap is not None]
        rows.append(
            [
                metric.label,
                ", ".join([*steps, _SIDES[metric.alternative]]),
                " over ".join(windows),
                " and ".join(caps) or "None",
                readings.margin(metric) if metric.margin else "None",
                _covariates(result.experiment, metric),
            ]
        )
    return rows


def cross_checks(result: ExperimentResult, most: int) -> list[list[str]]:
    """For each comparison: its units, plain test, two intervals of the difference, and detectable effect."""
    rows = []
    for found in foremost(result, most):
        metric = result.experiment.metric(found.metric)
        if found.difference is not None:
            detectable = wording.amount(found.mde_absolute, metric.format, change=True)
            rows.append(
                [
                    metric.label + f", {found.variant}" * (len(result.experiment.treatments) > 1),
                    f"{found.control_units + found.variant_units:,}",
                    wording.p_value(found.raw_p_value),
                    figures.difference_span(found.ci_low, found.ci_high, metric.format) or wording.MISSING,
                    figures.difference_span(found.bootstrap_low, found.bootstrap_high, metric.format)
                    or wording.MISSING,
                    detectable if found.mde is None else f"{detectable} ({wording.share(found.mde)})",
                ]
            )
    return rows


def _split(weights: dict[str, float]) -> str:
    total = sum(weights.values())
    return ", ".join(f"{wording.level(weight / total)} {variant}" for variant, weight in weights.items())


def _correction(experiment: Experiment) -> str:
    if experiment.family_size == 1:
        return "With one deciding test, no correction is needed."
    if experiment.correction == "none":
        return "No p-value is corrected for the number of tests."
    family = "every metric" if experiment.correction_over == "all" else "the primary metrics"
    intervals = "widened to match" if experiment.correction == "bonferroni" else "unadjusted"
    return (
        f"{_CORRECTIONS[experiment.correction]} correction spans {experiment.family_size} tests: {family}, "
        f"for each variant. Their intervals are {intervals}."
    )


def _dates(experiment: Experiment) -> str:
    if not experiment.is_timed:
        return "The assignments have no time, so every row counts and every unit is mature."
    days = {"Entry opens": experiment.start, "Entry closes": experiment.end, "Stopped": experiment.stopped}
    sentences = [f"{event} on {wording.day(day)}." for event, day in days.items() if day]
    return " ".join([*sentences, f"Days are calendar days in {experiment.timezone}."])


def _adjustment(experiment: Experiment) -> str:
    sentences = []
    if experiment.cuped and any(metric.covariates for metric in experiment.metrics):
        sentences.append(
            "CUPED removes the noise that was predictable before entry, which narrows intervals and adds no bias."
        )
        if experiment.is_timed and experiment.lookback_days:
            sentences.append(f"The pre-period is the {wording.counted(experiment.lookback_days, 'day')} before entry.")
    if experiment.stratify:
        columns = wording.listed(experiment.stratify)
        sentences.append(f"Results are post-stratified on {columns}, which the variants must not affect.")
    none = "None: nothing is known of the units before entry." if experiment.cuped else "None: CUPED is off."
    return " ".join(sentences) or none


def _window(slot: Slot) -> str:
    if not slot.is_timed:
        return "All rows"
    last = f"day {slot.last_day_number + 1}" if slot.last_day_number is not None else "the end"
    return f"Day {slot.first_day_number + 1} to {last}"


def _covariates(experiment: Experiment, metric: Metric) -> str:
    if metric.needs_fixed_design:
        return "None"
    covariates = metric.covariates if experiment.cuped else ()
    past = sum(name.startswith("past_") for name in covariates)
    used = {
        wording.counted(past, "pre-period total"): past,
        "whether seen before": "seen_before" in covariates,
        "its declared covariate": any(name.startswith("covariate_") for name in covariates),
        "the strata": experiment.stratify,
    }
    return ", ".join(name for name, is_used in used.items() if is_used).capitalize() or "None"
