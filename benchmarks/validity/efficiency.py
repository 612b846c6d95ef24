"""How many units each design needs, and what covariates save."""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq

from benchmarks.validity.populations import DAYS
from liftline import stats
from liftline.stats import Look, Moments
from liftline.stats.moments import Floats

ALPHA, POWER = 0.05, 0.8
REFERENCE_UNITS = 1_000_000
SMALL_REFERENCE_UNITS = 20_000  # nearer the reference's tuning, where it gives away less
REFERENCE_TUNING = 5000
FRACTIONS = np.arange(1, DAYS + 1) / DAYS


def reference_criticals(units: Floats) -> Floats:
    """The z boundary of GrowthBook's default sequence, after so many units in both variants together."""
    r = units * (-2 * math.log(ALPHA) + math.log(1 - 2 * math.log(ALPHA))) / REFERENCE_TUNING
    return np.sqrt((1 + 1 / r) * np.log((1 + r) / ALPHA**2))


def _looks(differences: Floats, units: float) -> list[Look]:
    """An even split of a metric with variance 1 and the control mean 1."""
    looks = []
    for day, (fraction, difference) in enumerate(zip(FRACTIONS, differences, strict=True), 1):
        arms = (Moments.from_covariance(units * fraction / 2, mean, 1) for mean in (1, 1 + difference))
        looks.append(Look(stats.estimate(*arms, "mean"), units * fraction, day, final=day == DAYS))
    return looks


def _criticals(design: stats.Design, units: float) -> Floats:
    readings = stats.read(design, _looks(np.zeros(DAYS), units))
    return np.array([reading.critical if reading.decides else np.inf for reading in readings])


def units_needed(
    paths: int, reference_units: int = REFERENCE_UNITS, seed: int = 7
) -> tuple[float, dict[str, tuple[float, float]]]:
    """The effect that the reference finds with its units; and for it, each design's planned and mean units."""
    steps = np.random.default_rng(seed).standard_normal((paths, DAYS))
    noise = steps.cumsum(axis=1) / np.sqrt(np.arange(1, DAYS + 1))

    def crossings(effect: float, units: float, criticals: Floats) -> Floats:
        return np.abs(noise + effect * np.sqrt(units * FRACTIONS) / 2) > criticals

    reference = reference_criticals(reference_units * FRACTIONS)
    effect = brentq(lambda e: crossings(e, reference_units, reference).any(axis=1).mean() - POWER, 1e-3, 1, xtol=1e-7)
    least, most = reference_units / 10, reference_units * 2

    def sizes(criticals: Callable[[float], Floats]) -> tuple[float, float]:
        units = brentq(lambda n: crossings(effect, n, criticals(n)).any(axis=1).mean() - POWER, least, most, rtol=1e-4)
        crossed = crossings(effect, units, criticals(units))
        return units, units * np.where(crossed.any(axis=1), FRACTIONS[crossed.argmax(axis=1)], 1).mean()

    return effect, {
        "GrowthBook's default sequence": sizes(lambda n: reference_criticals(n * FRACTIONS)),
        "sequential": sizes(lambda n: _criticals(stats.Sequential(n), n)),
        "group_sequential": sizes(lambda n: _criticals(stats.GroupSequential(n), n)),
        "fixed": sizes(lambda n: _criticals(stats.Fixed(), n)),
    }


def group_sequential_power(effect: float, units: float, runs: int, seed: int = 8) -> float:
    """The same power again, from fresh experiments that are each estimated and read in full."""
    steps = np.random.default_rng(seed).normal(effect, 2 / math.sqrt(units / DAYS), (runs, DAYS))
    series = steps.cumsum(axis=1) / np.arange(1, DAYS + 1)
    design = stats.GroupSequential(units)
    return float(np.mean([stats.first_decision(stats.read(design, _looks(s, units))) is not None for s in series]))


def shoppers(units: int, seed: int = 9) -> Floats:
    """Rows of revenue, then pre-period revenue, orders, visits and whether seen. Three in ten are new."""
    rng = np.random.default_rng(seed)
    habit = rng.gamma(1.0, 6.0, units)
    visits = rng.poisson(habit, (2, units)) * [np.ones(units, int), rng.random(units) > 0.3]
    orders = rng.binomial(visits, 0.15)
    revenue = rng.gamma(2.0 * orders, 10 * rng.lognormal(0, 0.3, units))
    return np.array([revenue[0], revenue[1], orders[1], visits[1], visits[1] > 0])


def variance_removed(columns: Floats, seed: int = 10) -> tuple[float, float]:
    """By the first covariate alone, and by all of them, on a random even split."""
    treated = np.random.default_rng(seed).random(columns.shape[1]) < 0.5
    one, every = (
        stats.estimate(Moments.of(*used[:, ~treated]), Moments.of(*used[:, treated]), "mean").variance_removed
        for used in (columns[:2], columns)
    )
    return one, every
