"""Whether planned sizes have their power, and two ways to resample A/A splits for the speed benchmark.

Run it with `python -m benchmarks.planning`.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product
from typing import Literal

import numpy as np

from liftline import stats
from liftline.errors import InputError
from liftline.stats import Look, Moments, ValueCounts, planning
from liftline.stats.moments import Floats
from liftline.stats.planning import Baseline, DesignName, Goal, Setup

DESIGNS: tuple[DesignName, ...] = ("fixed", "sequential", "group_sequential", "sprt")
SPLITS = {"50/50": (1, 1), "90/10": (9, 1), "99/1": (99, 1), "10/90": (1, 9)}
PAST_UNITS = 2_000_000
WINDOW_DAYS = 28

# A pool of people whose daily rates of visiting have a gamma distribution.
RATE_SHAPE, RATE_SCALE = 0.7, 0.06
FIRST_VISITS = -np.diff((1 + RATE_SCALE * np.arange(planning.LONGEST_DAYS + 1)) ** -RATE_SHAPE)
REHEARSED_DAYS = 14
OVERRUN = 1.4  # the units that the rehearsed entrants alone would ask for, over those in the rehearsal
SMALL_REHEARSAL_UNITS = 20_000
RUNS_PER_REHEARSAL = 25

Draw = Callable[[np.random.Generator, Floats, float], Floats]
"""Units that enter on the given days, counted from 0, with a given lift: a row for each column of `Moments`."""


def coffee_shop(rng: np.random.Generator, visitors: int) -> tuple[Floats, Floats]:
    """Each visitor's revenue and orders. Every other one buys nothing."""
    buys = np.arange(visitors) % 2
    revenue = 40 + rng.normal(rng.lognormal(2, 0.6, visitors), 1)
    return buys * revenue, buys * np.maximum(1, rng.normal(2, 0.5, visitors).round())


def _buyers(rng: np.random.Generator, units: int, share: float, sigma: float) -> Floats:
    revenue, buys = np.zeros(units), rng.random(units) < share
    revenue[buys] = rng.lognormal(3, sigma, buys.sum())
    return revenue[None]


def _larger_orders(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    return _buyers(rng, days.size, 0.1, 1) * (1 + lift)


def _more_buyers(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    return _buyers(rng, days.size, 0.1 * (1 + lift), 1)


def _heavy_tail(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    return _buyers(rng, days.size, 0.3, 1.5) * (1 + lift)


def _regulars(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    """Revenue, and the revenue before entry, which explains about 40% of its variance."""
    orders = rng.poisson(rng.gamma(0.3, 3, days.size), (2, days.size))
    revenue: Floats = rng.gamma(orders, 20.0) * [[1 + lift], [1]]
    return revenue


def _conversion(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    return (rng.random((1, days.size)) < 0.1 * (1 + lift)).astype(float)


def _basket(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    orders = rng.poisson(1, days.size)
    return np.array([orders * rng.exponential(20, days.size) * (1 + lift), orders])


def _visitors(rng: np.random.Generator, days: Floats, lift: float) -> Floats:
    """Revenue after and before a first visit. The longer that visit took to come, the lower the visitor's rate."""
    rates = rng.gamma(RATE_SHAPE + 1, 1 / (1 / RATE_SCALE + days + 0.5))
    after = rng.binomial(1 + rng.poisson(rates * WINDOW_DAYS), 0.1)
    before = rng.poisson(0.1 * rates * np.maximum(WINDOW_DAYS - days, 0))
    return np.array([rng.gamma(2 * after, 10.0) * (1 + lift), rng.gamma(2 * before, 10.0)])


@dataclass(frozen=True)
class Case:
    name: str
    kind: stats.Kind
    draw: Draw
    goal: Goal
    rehearsal: Literal["exact", "small", "outrun"] = "exact"


CASES = {
    "larger_orders": Case("Revenue, orders 20% larger", "mean", _larger_orders, Goal(0.2)),
    "small_rehearsal": Case("The same, rehearsed on 20,000", "mean", _larger_orders, Goal(0.2), "small"),
    "more_buyers": Case("Revenue, 30% more buyers", "mean", _more_buyers, Goal(0.3)),
    "heavy_tail": Case("Heavy tail, 30% larger", "mean", _heavy_tail, Goal(0.3)),
    "cuped": Case("Revenue with CUPED, 25% larger", "mean", _regulars, Goal(0.25)),
    "late": Case("Past the rehearsal, 15% larger", "mean", _visitors, Goal(0.15), "outrun"),
    "fall": Case("Revenue, 20% fewer buyers, one-sided", "mean", _more_buyers, Goal(-0.2, one_sided=True)),
    "margin": Case("Revenue, 20% margin", "mean", _larger_orders, Goal(-0.2, is_margin=True)),
    "conversion": Case("Conversion, 20% lift", "conversion", _conversion, Goal(0.2)),
    "conversion_margin": Case("Conversion, 20% margin", "conversion", _conversion, Goal(-0.2, is_margin=True)),
    "ratio": Case("Ratio, 20% larger", "ratio", _basket, Goal(0.2)),
}


def achieved_power(case: Case, setup: Setup, runs: int, seed: int = 1) -> tuple[int, float]:
    """The planned size, and the share of experiments of that size that the design's own reading decides."""
    rng = np.random.default_rng(seed)
    baseline = _known_baseline(case.draw, case.kind)
    size = planning.sample_size(baseline, case.goal, setup)
    if case.rehearsal == "exact":
        return size.total, _wins(case, setup, size, None, runs, rng) / runs

    arrivals = None
    if case.rehearsal == "outrun":
        arrivals = FIRST_VISITS * size.total / OVERRUN / FIRST_VISITS[:REHEARSED_DAYS].sum()
    sizes = [_rehearsed_size(case, setup, arrivals, rng) for _ in range(max(1, runs // RUNS_PER_REHEARSAL))]
    wins = [_wins(case, setup, size, arrivals, RUNS_PER_REHEARSAL, rng) for size in sizes]
    return round(np.mean([size.total for size in sizes])), float(np.mean(wins)) / RUNS_PER_REHEARSAL


@cache
def _known_baseline(draw: Draw, kind: stats.Kind) -> Baseline:
    """From so many units that it has next to no error."""
    rng, shares = np.random.default_rng(0), FIRST_VISITS[:REHEARSED_DAYS]
    days = _entry_days(PAST_UNITS, shares.cumsum() / shares.sum())
    return Baseline.of_moments(Moments.of(*draw(rng, days, 0)), kind)


def _rehearsed_size(case: Case, setup: Setup, arrivals: Floats | None, rng: np.random.Generator) -> planning.Size:
    """What a plan would ask for after one rehearsal of its own, with all the error of that."""
    observed = [SMALL_REHEARSAL_UNITS] if arrivals is None else rng.poisson(arrivals[:REHEARSED_DAYS]).tolist()
    days = np.repeat(np.arange(len(observed)), observed)
    values = case.draw(rng, days.astype(float), 0)
    if arrivals is not None:
        activity = planning.project_activity(observed, np.bincount(days, values[0]).tolist())
        setup = replace(setup, arrivals=planning.project_arrivals(observed).tolist(), activity=activity.tolist())
    return planning.sample_size(Baseline.of_moments(Moments.of(*values), case.kind), case.goal, setup)


def _wins(
    case: Case, setup: Setup, size: planning.Size, arrivals: Floats | None, runs: int, rng: np.random.Generator
) -> int:
    """With no `arrivals`, units enter evenly over the setup's days."""
    goal = case.goal
    entered = np.cumsum(np.full(setup.days, size.total / setup.days) if arrivals is None else arrivals)
    design: stats.Design = {
        "fixed": stats.Fixed(),
        "sequential": stats.Sequential(size.total),
        "group_sequential": stats.GroupSequential(size.total),
        "sprt": stats.Sequential(size.total) if goal.is_margin else stats.Sprt(abs(goal.size)),
    }[setup.design]
    fractions = np.append(entered[entered < size.total - 0.5] / size.total, 1)
    looked_at = fractions[-1:] if setup.design == "fixed" else fractions

    def variant(units: int, lift: float) -> Iterator[tuple[list[Moments], float]]:
        """Its moments at each look, and its sum of cubes. A far larger variant adds little noise, so is reused."""
        days, uses = _entry_days(units, fractions), max(1, units // min(size.variants) // 2)
        while True:
            values = case.draw(rng, days, lift)
            gaps = values[0] - values[0].mean()
            yield from [(_running(values, looked_at), float(gaps**2 @ gaps))] * uses

    controls, treatments = variant(size.variants[0], 0), variant(size.variants[1], 0 if goal.is_margin else goal.size)
    wins = 0
    for (control, cubes0), (treated, cubes1) in islice(zip(controls, treatments, strict=True), runs):
        variance = (control[-1].comoments[0, 0] + treated[-1].comoments[0, 0]) / size.total
        skewness = (cubes0 + cubes1) / size.total / variance**1.5 if case.kind == "mean" else None
        looks = [
            Look(stats.estimate(a, b, case.kind, skewness=skewness), a.count + b.count, day, day == looked_at.size)
            for day, (a, b) in enumerate(zip(control, treated, strict=True), 1)
        ]
        wins += stats.first_decision(stats.read(design, looks, goal.hypothesis, setup.level)) is not None
    return wins


def _entry_days(units: int, fractions: Floats) -> Floats:
    """Each unit's day, given the fraction that has entered by each."""
    return np.repeat(
        np.arange(fractions.size, dtype=float), np.diff((fractions * units).round(), prepend=0).astype(int)
    )


def _running(values: Floats, fractions: Floats) -> list[Moments]:
    """The moments of the units that have entered by each day."""
    ends = (fractions * values.shape[1]).round().astype(int)
    cohorts = np.split(values, ends[:-1], axis=1)
    sums = np.cumsum([cohort.sum(axis=1) for cohort in cohorts], axis=0)
    products = np.cumsum([cohort @ cohort.T for cohort in cohorts], axis=0)
    return [Moments.from_sums(*day) for day in zip(ends.tolist(), sums, products, strict=True)]


def aa_workload(units: int, seed: int = 2) -> tuple[Floats, ValueCounts, list[int]]:
    """Units' revenue, the thousand bins that the warehouse makes of it, and eight sizes up to all the units."""
    values = coffee_shop(np.random.default_rng(seed), units)[0]
    bins = [values[values == 0], *np.array_split(np.sort(values[values > 0]), 1000)]
    columns = ([measure(each) for each in bins] for measure in (len, np.mean, np.var, np.min, np.max))
    return values, ValueCounts.binned(range(len(bins)), *columns), [units * step // 8 for step in range(1, 9)]


def resample_counts(counts: ValueCounts, sizes: Sequence[int], resamples: int = 2000) -> Floats:
    """A row for each size: the two ends of the 95% band of lift, and the false-positive rate."""
    splits = planning.simulate(counts, Goal(0.05), sizes, resamples=resamples)
    return np.array([[split.lift_low, split.lift_high, split.false_positive_rate] for split in splits])


def resample_rows(values: Floats, sizes: Sequence[int], resamples: int = 2000, seed: int = 3) -> Floats:
    """The same from unit rows, one resample at a time so that it stays in the cache."""
    rng, rows = np.random.default_rng(seed), []
    for units in sizes:
        half, sums, squares = units // 2, np.empty((resamples, 2)), np.empty((resamples, 2))
        for resample in range(resamples):
            drawn = values.take(rng.integers(values.size, size=(2, half)))
            sums[resample], squares[resample] = drawn.sum(axis=1), np.einsum("ij,ij->i", drawn, drawn)
        means, variances = sums / half, (squares - sums**2 / half) / (half - 1)
        gaps = means[:, 1] - means[:, 0]
        rejected = np.abs(gaps) > 1.96 * np.sqrt(variances.sum(axis=1) / half)
        rows.append([*np.quantile(gaps / means[:, 0], [0.025, 0.975]), rejected.mean()])
    return np.array(rows)


def _cell(case: Case, setup: Setup, runs: int) -> str:
    try:
        return "{1:.1%} at {0:,}".format(*achieved_power(case, setup, runs))
    except InputError:  # `sprt` cannot reach its power on every rehearsal's arrivals
        return "refused"


def _print_power(cases: Sequence[str], designs: Sequence[DesignName], runs: int) -> None:
    print("| Case | Design | " + " | ".join(SPLITS) + " |\n|---|---" + "|---" * len(SPLITS) + "|")
    for case, design in product((CASES[name] for name in cases), designs):
        cells = (_cell(case, Setup(weights=weights, design=design), runs) for weights in SPLITS.values())
        print(f"| {case.name} | `{design}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="experiments for each cell of the power table")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=DESIGNS)
    arguments = parser.parse_args()
    _print_power(arguments.cases, arguments.designs, arguments.runs)
