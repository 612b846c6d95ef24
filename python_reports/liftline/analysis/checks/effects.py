"""Whether an effect is what it seems: not an imbalance, a few units, a passing novelty or another test."""

from collections.abc import Iterator

import numpy as np

from liftline import stats, wording
from liftline.analysis.cells import comparable
from liftline.analysis.evidence import Evidence
from liftline.analysis.results import Check, WindowPart
from liftline.stats import Moments, Significance

# These checks are read daily and only warn, so their levels are strict.
BALANCE_LEVEL = 0.001
PATTERN_LEVEL = 0.005


def pre_period_balance(evidence: Evidence) -> Iterator[Check]:
    metric = evidence.experiment.metrics[0]
    cells = evidence.cells.of(metric.covariates, evidence.window(metric).mature_through) if metric.covariates else []
    for variant in evidence.experiment.treatments if cells else []:
        test = stats.pre_period_balance(*comparable(cells, evidence.strata, evidence.experiment.control, variant)).test
        fault = (
            f"“{variant}” differed from the control before the experiment began, by more than chance explains. "
            "Check that the assignment is random, and not reused from an earlier test."
        )
        healthy = f"There is no sign that “{variant}” and the control differed before the experiment."
        if test.p_value is not None:
            yield _tested(evidence, "pre_period_balance", variant, test, BALANCE_LEVEL, healthy, fault)


def outliers(evidence: Evidence) -> Iterator[Check]:
    experiment = evidence.experiment
    for metric in (metric for metric in experiment.metrics if metric.type != "quantile"):
        counts = evidence.value_counts(metric)
        found = [
            stats.outliers(counts[experiment.control], counts[name], experiment.alpha) for name in experiment.treatments
        ]
        tested = [result for result in found if result.reason is None]
        if not tested:
            continue
        worst = max(tested, key=lambda result: (result.decisive, result.flagged))
        message = f"{metric.label} does not hang on a few extreme units."
        if worst.flagged:
            effect = "They decide the test of means" if worst.decisive else "The skew is too great for this many units"
            advice = "lower the `cap`" if metric.cap else "set a `cap`"
            message = (
                f"In {metric.label}, {wording.share(worst.variance_share)} of the variance comes from "
                f"{wording.counted(worst.removed, 'extreme unit')}, up to "
                f"{wording.amount(worst.most_extreme, metric.format)}. {effect}: without them the difference is "
                f"{wording.signed(worst.difference_without, metric.format)}, not "
                f"{wording.signed(worst.difference, metric.format)}. Check those values, or {advice} on the metric."
            )
        yield Check(
            subject=experiment.name,
            check="outliers",
            about=metric.name,
            status="warn" if worst.flagged else "pass",
            count=worst.removed if worst.flagged else 0,
            message=message,
        )


def novelty(evidence: Evidence) -> tuple[list[Check], list[WindowPart]]:
    """For a conversion the parts count its rows, since a unit converts only once."""
    experiment, metric = evidence.experiment, evidence.experiment.metrics[0]
    columns = [f"quarter_{number + 1}" for number in range(len(experiment.quarters))]
    has_every_quarter = columns and not evidence.is_all_cut(metric)
    cells = evidence.cells.of(columns, evidence.window(metric).mature_through) if has_every_quarter else []
    checks, parts = [], []
    for variant in experiment.treatments if cells else []:
        found = stats.novelty(*comparable(cells, evidence.strata, evidence.experiment.control, variant))
        for (first, last), effect in zip(experiment.quarters, found.parts, strict=True):
            interval = stats.read_once(effect, alpha=experiment.alpha).lift_interval
            parts.append(
                WindowPart(
                    experiment=experiment.name,
                    metric=metric.name,
                    variant=variant,
                    first_day=first + 1,
                    last_day=last + 1,
                    lift=effect.lift,
                    lift_low=interval.low,
                    lift_high=interval.high,
                )
            )
        fault = (
            f"The lift of “{variant}” in {metric.label} changes with the days since entry: "
            f"{wording.lift(found.parts[0].lift)} in the first quarter of the window, and "
            f"{wording.lift(found.parts[-1].lift)} in the last. The later days are the better guide to the long run, "
            "unless the variants no longer differed by then. In that case, set `stopped`."
        )
        healthy = f"The lift of “{variant}” shows no sign of fading or growing within the window."
        if found.test.p_value is not None:
            checks.append(_tested(evidence, "novelty", variant, found.test, PATTERN_LEVEL, healthy, fault))
    return checks, parts


def overlap(evidence: Evidence) -> Iterator[Check]:
    experiment, metric = evidence.experiment, evidence.experiment.metrics[0]
    rows = evidence.rows("overlaps")
    others = sorted({row.other_experiment for row in rows})
    for other in others:
        cells = {
            (row.variant, row.other_variant): Moments(
                row.units, np.array([row.mean]), np.array([[row.variance * row.units]])
            )
            for row in rows
            if row.other_experiment == other
        }
        empty, arms = Moments.empty(1), sorted({arm for _, arm in cells})
        tests = [
            stats.interaction(
                [(cells.get((experiment.control, arm), empty), cells.get((variant, arm), empty)) for arm in arms],
                "conversion" if metric.type == "conversion" else "mean",
            )
            for variant in experiment.treatments
        ]
        shared = round(sum(moments.count for moments in cells.values()))
        shares = f"{wording.counted(shared, 'mature unit')} are also in {other}"
        fault = f"{shares}, and the effect on {metric.label} depends on their variant there. Decide on both together."
        level = PATTERN_LEVEL / len(others) / len(tests)
        test = min(tests, key=lambda test: test.p_value or 2)
        finding = (
            "with no sign that the two interact" if test.p_value else "too few or too alike to test for an interaction"
        )
        yield _tested(evidence, "overlap", other, test, level, f"{shares}, {finding}.", fault, shared)


def _tested(
    evidence: Evidence,
    name: str,
    about: str,
    test: Significance,
    level: float,
    healthy: str,
    fault: str,
    count: int | None = None,
) -> Check:
    is_flagged = test.p_value is not None and test.p_value < level
    return Check(
        subject=evidence.experiment.name,
        check=name,
        about=about,
        status="warn" if is_flagged else "pass",
        p_value=test.p_value,
        count=count,
        message=fault if is_flagged else healthy,
    )
