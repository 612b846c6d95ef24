"""`liftline power`: the size, effect or power of an experiment, from numbers on the command line."""

from __future__ import annotations

import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from liftline import wording
from liftline.errors import InputError

if TYPE_CHECKING:
    from liftline.stats.planning import Baseline, Goal, Setup


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Give the effect to get the size, the size to get the effect, or both to get the power. "
        "Example: liftline power --mean 41.5 --std 68.5 --mde 5%"
    )
    metric = parser.add_argument_group("the metric, with no treatment")
    metric.add_argument("--mean", type=_number, help="its mean for one unit; for a ratio, the numerator's")
    metric.add_argument("--std", type=_number, help="its standard deviation for one unit")
    metric.add_argument("--rate", type=_number, help="a conversion rate, in place of those two")
    metric.add_argument(
        "--denominator",
        type=_number,
        nargs=3,
        metavar=("MEAN", "STD", "CORRELATION"),
        help="for a ratio: the denominator, and its correlation with the numerator",
    )
    metric.add_argument(
        "--variance-removed", type=_number, default=0.0, metavar="SHARE", help="by CUPED: the squared correlation"
    )

    goal = parser.add_argument_group("the effect")
    sizes = goal.add_mutually_exclusive_group()
    sizes.add_argument("--mde", type=_number, help="the smallest lift worth finding, as 0.05 or 5%%")
    sizes.add_argument("--margin", type=_number, help="a guardrail's margin, which a harmless variant is to be within")
    sizes.add_argument("--cohens-d", type=_number, metavar="D", help="in standard deviations; it needs no metric")
    sizes.add_argument("--cohens-h", type=_number, metavar="H", help="the same for a conversion")
    goal.add_argument("--absolute", action="store_true", help="the effect is added to every value, and is not a lift")
    goal.add_argument("--better", choices=["higher", "lower"], default="higher", help="default: %(default)s")
    goal.add_argument("--alternative", choices=["two_sided", "less", "greater"], default="two_sided")

    size = parser.add_argument_group("the size")
    units = size.add_mutually_exclusive_group()
    units.add_argument("--units", type=_count, metavar="N", help="over all variants")
    units.add_argument("--units-per-variant", type=_count, metavar="N")
    size.add_argument("--daily-units", type=_number, metavar="N", help="new units a day, to get the days")
    size.add_argument("--window-days", type=_count, default=28, metavar="N", help="default: %(default)s")

    test = parser.add_argument_group("the test")
    test.add_argument("--power", type=_number, help="default: 0.8")
    test.add_argument("--alpha", type=_number, default=0.05, help="default: %(default)s")
    split = test.add_mutually_exclusive_group()
    split.add_argument("--split", type=_weights, metavar="W/W", help="weights with the control's first, as 10/90")
    split.add_argument("--variants", type=_count, default=2, metavar="N", help="of equal size, with the control")
    test.add_argument("--metrics", type=_count, default=1, metavar="N", help="primary metrics, for the correction")
    test.add_argument("--correction", choices=["bonferroni", "holm", "bh", "none"], default="bonferroni")
    test.add_argument("--design", choices=["fixed", "sequential", "group_sequential", "sprt"], default="fixed")
    test.add_argument("--min-days", type=int, default=7, metavar="N", help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(arguments: Namespace) -> None:
    answer = _solve(arguments)
    print(json.dumps(answer, indent=2, allow_nan=False) if arguments.json else _describe(answer, arguments))


def _solve(arguments: Namespace) -> dict[str, Any]:
    from liftline.stats import planning

    baseline, setup = _baseline(arguments), _setup(arguments)
    stated = [arguments.mde, arguments.margin, arguments.cohens_d, arguments.cohens_h]
    size = next((number for number in stated if number is not None), None)
    units = arguments.units or (arguments.units_per_variant or 0) * len(setup.weights)
    if size is None and not units:
        raise InputError("give the effect (--mde, --margin, --cohens-d or --cohens-h), the size (--units), or both")
    if size is not None and units and arguments.power is not None:
        raise InputError("the effect, the size and --power are all given; leave out the one to solve for")

    goal, power, even, textbook = _goal(arguments, size), setup.power, None, None
    variants = [round(units * share) for share in setup.shares]
    if size is None:
        effect = planning.detectable_effect(baseline, units, setup, goal)
        if effect is None:
            raise InputError(f"{units:,} units are too few to find any effect with {wording.level(power)} power")
        goal = replace(goal, size=effect)
    elif units:
        power = planning.power(baseline, goal, units, setup)
    else:
        variants = list(planning.sample_size(baseline, goal, setup).variants)
        even = planning.sample_size(baseline, goal, replace(setup, weights=[1] * len(variants))).total
        textbook = planning.textbook_size(baseline, goal, setup).total

    total = units or sum(variants)
    days = math.ceil(total / arguments.daily_units) if arguments.daily_units else None
    if days and setup.design != "fixed":
        days = max(days, setup.min_days)
    has_scale = arguments.std is not None or arguments.rate is not None
    return {
        "solved_for": "effect" if size is None else "power" if units else "size",
        "total_units": total,
        "units_per_variant": variants,
        "total_units_even_split": even,
        "textbook_total_units": textbook,
        "widening": None if baseline.kind == "conversion" else baseline.widening(goal),
        "lift": baseline.difference(goal) / abs(baseline.mean) if baseline.mean else None,
        "difference": baseline.difference(goal) if has_scale else None,
        "effect_size": baseline.standardised(goal),
        "power": power,
        "alpha": setup.level,
        "sides": goal.sides,
        "design": setup.design,
        "days_to_enrol": days,
        "days": days and days + arguments.window_days - 1,
    }


def _baseline(arguments: Namespace) -> Baseline:
    from liftline.stats.planning import Baseline

    mean, std, rate, removed = arguments.mean, arguments.std, arguments.rate, arguments.variance_removed
    described = [value is not None for value in (mean, std, arguments.denominator)]
    if rate is not None and any(described):
        raise InputError("--rate stands in place of --mean, --std and --denominator; give one or the others")
    if arguments.cohens_d is not None or arguments.cohens_h is not None:
        if rate is not None or any(described):
            raise InputError("--cohens-d and --cohens-h need no metric; for a metric, give --mde")
        # On the arcsine scale the variance is known, so h has a z-test, as a ratio does.
        return Baseline(0, 1, "mean" if arguments.cohens_h is None else "ratio", removed)
    if rate is not None:
        return Baseline.of_rate(rate, removed)
    if not any(described) and arguments.mde is None and arguments.margin is None:
        return Baseline(0, 1, variance_removed=removed)
    if std is None or (mean is None and (arguments.denominator or not arguments.absolute)):
        raise InputError("describe the metric with --mean and --std, or with --rate for a conversion")
    if arguments.denominator:
        return replace(Baseline.of_ratio(mean, std, *arguments.denominator), variance_removed=removed)
    return Baseline(mean or 0, std, variance_removed=removed)


def _goal(arguments: Namespace, size: float | None) -> Goal:
    """With no `size`, a goal of the kind to solve for."""
    from liftline.stats.planning import Goal

    absolute = arguments.absolute or (arguments.mean is None and arguments.rate is None)
    better = 1 if arguments.better == "higher" else -1
    if arguments.margin is not None:
        return Goal(-better * abs(arguments.margin), absolute, is_margin=True)
    if size is not None and size < 0 and arguments.alternative == "greater":
        raise InputError("--alternative greater cannot find a fall; use less")
    sign = -1 if (size or 0) < 0 else {"greater": 1, "less": -1}.get(arguments.alternative, better)
    return Goal(sign * (1 if size is None else abs(size)), absolute, arguments.alternative != "two_sided")


def _setup(arguments: Namespace) -> Setup:
    from liftline.stats.planning import LONGEST_DAYS, Setup

    if arguments.variants > 50:
        raise InputError("the limit is 50 variants")
    weights = arguments.split or [1] * arguments.variants
    return Setup(
        alpha=arguments.alpha,
        power=0.8 if arguments.power is None else arguments.power,
        weights=weights,
        tests=1 if arguments.correction == "none" else arguments.metrics * (len(weights) - 1),
        design=arguments.design,
        min_days=arguments.min_days,
        arrivals=None if arguments.daily_units is None else [arguments.daily_units] * LONGEST_DAYS,
    )


def _describe(answer: dict[str, Any], arguments: Namespace) -> str:
    variants, total, even = answer["units_per_variant"], answer["total_units"], answer["total_units_even_split"]
    is_even = len(set(variants)) == 1
    units = f"{variants[0]:,} per variant" if is_even else " + ".join(f"{count:,}" for count in variants)
    units += f", {total:,} in all{'' if arguments.design == 'fixed' else ' at most'}"
    if even and not is_even:
        units += f"; an even split needs {even:,}, so this one costs {wording.lift(total / even - 1)}"

    letter = "d" if arguments.rate is None and arguments.cohens_h is None else "h"
    effects = (
        [f"{'+' * (answer['lift'] > 0)}{wording.amount(answer['lift'], 'percent')} lift"] if answer["lift"] else []
    )
    if answer["difference"]:
        effects.append(wording.signed(answer["difference"], None if arguments.rate is None else "percent"))
    effects.append(f"Cohen's {letter} {wording.amount(abs(answer['effect_size']))}")

    lines = {
        "size": ("Units", units),
        "effect": ("Effect" if arguments.margin is None else "Margin", ", ".join(effects)),
        "power": ("Power", wording.share(answer["power"])),
    }
    sides = "two-sided" if answer["sides"] == 2 else "one-sided"
    rows = [lines.pop(answer["solved_for"]), *lines.values()]
    if (answer["widening"] or 1) > 1:
        textbook = answer["textbook_total_units"]
        compared = f"; the textbook formula, with equal spreads, gives {textbook:,} in all" if textbook else ""
        is_comparable = arguments.design == "fixed" and not arguments.variance_removed
        rows.append(("Spread", f"{wording.lift(answer['widening'] - 1)} in the variant{compared * is_comparable}"))
    if answer["days"]:
        rows.append(("Days", f"{answer['days_to_enrol']:,} to enrol, {answer['days']:,} to the verdict"))
    rows.append(("Test", f"{arguments.design}, {sides}, alpha {answer['alpha']:.3g} for each comparison"))
    return "\n".join(f"{name:<8}{text}" for name, text in rows)


def _number(text: str) -> float:
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not abs(number) < 1e100:
        raise ArgumentTypeError(f"expected a number such as 0.05 or 5%, not {text!r}")
    return number


def _count(text: str) -> int:
    number = _number(text)
    if number < 1 or number % 1:
        raise ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(number)


def _weights(text: str) -> list[float]:
    return [_number(part) for part in text.replace(":", "/").split("/")]
