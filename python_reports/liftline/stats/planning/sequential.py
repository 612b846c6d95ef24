"""The chance that a design, read daily, reaches a significant result by its planned size."""

import math
from bisect import bisect_left

import numpy as np
from scipy import fft, special
from scipy.optimize import brentq

from liftline.stats.boundaries import LikelihoodRatio
from liftline.stats.designs import Design, GroupSequential, Look, Rule, Sequential, Sprt
from liftline.stats.effect import Effect
from liftline.stats.moments import Floats
from liftline.stats.planning.terms import Baseline, Goal, Setup

MOST_LOOKS = 120  # a longer test is integrated on this many days, evenly spread
EDGES = np.linspace(-7, 7, 1025)
WIDTH = EDGES[1] - EDGES[0]
DECAY = -((2 * np.pi * fft.rfftfreq(EDGES.size - 1, WIDTH)) ** 2) / 2


def design_for(goal: Goal, units: float, setup: Setup) -> Design:
    """The design that an experiment with these `planned_units` runs. A margin has no likelihood ratio."""
    if setup.design == "group_sequential":
        return GroupSequential(units, setup.min_days, setup.power)
    if setup.design == "sprt" and not goal.is_margin:
        return Sprt(abs(goal.size), goal.absolute, setup.min_days, setup.power)
    return Sequential(units, setup.min_days)


def chance_to_cross(baseline: Baseline, goal: Goal, units: float, setup: Setup, mean: float, spread: float) -> float:
    """At the planned size, z is normal with this `mean` and `spread`.

    At the fraction t of the units, z·√t is mean·t + spread·W(t), for a Brownian motion W. The paths of W that
    no rule has stopped are carried from look to look on a grid (Armitage, McPherson and Rowe, 1969).
    """
    looks = _looks(baseline, goal, units, setup, mean)
    rules = design_for(goal, units, setup).rules(looks, goal.sides, setup.level)
    control, variant = setup.arms(units)
    coupling = 0.0 if goal.absolute else goal.size * math.copysign(variant / (control + variant), baseline.mean)
    # A small, skewed variant that is low by chance also has a small error, which brings Wald's futility bound nearer.
    widening = 1.0 if baseline.kind == "conversion" else min(baseline.widening(goal), 2.0)
    from_skew = (widening - 1) * max(0.0, control - variant) / (control + variant)
    couplings = coupling + from_skew * np.array([0, 1, 0, 0])
    mass, reached, crossed = None, 0.0, 0.0
    for look, rule in zip(looks, rules, strict=True):
        if rule.boundary is None or not rule.decides:
            continue
        fraction = look.units / units
        if mass is None:
            mass = np.diff(special.ndtr(EDGES / math.sqrt(fraction)))
        else:
            mass = fft.irfft(fft.rfft(mass) * np.exp((fraction - reached) * DECAY))
        reached = fraction

        critical, futile = rule.boundary.critical(setup.level), _futile_z(rule)
        bounds = np.array([critical, futile, -futile, -critical])
        spreads = spread * _sway(rule, bounds, couplings)
        levels = (bounds * math.sqrt(fraction) - mean * fraction) / spreads
        below = ((levels[:, None] - EDGES[:-1]) / WIDTH).clip(0, 1)
        wins = 1 - below[0] + (below[3] if goal.sides == 2 else 0)
        ends = below[1] if goal.sides == 1 else np.maximum(below[1] - below[2], 0)
        crossed += float(mass @ wins)
        mass *= np.maximum(1 - wins - ends, 0)
    return min(max(crossed, 0.0), 1.0)


def _looks(baseline: Baseline, goal: Goal, units: float, setup: Setup, mean: float) -> list[Look]:
    """One for each day on which units enter, with all that a design reads of an effect."""
    days, fractions = _schedule(units, setup)
    difference = baseline.difference(goal)

    def is_trusted(fraction: float) -> bool:
        return not baseline.expected(*setup.arms(units * fraction), 0 if goal.is_margin else difference).thin

    first_trusted = bisect_left(fractions, True, key=is_trusted)
    looks = []
    for index, (day, fraction) in enumerate(zip(days, fractions, strict=True)):
        control, variant = setup.arms(units * fraction)
        effect = Effect(
            method="planned",
            control_units=control,
            variant_units=variant,
            control_mean=baseline.mean,
            lift=goal.size,
            std_error=abs(difference) / (mean * math.sqrt(fraction)),
            thin=index < first_trusted,
        )
        looks.append(Look(effect, units * fraction, day, final=fraction == 1))
    return looks


def _schedule(units: float, setup: Setup) -> tuple[list[int], list[float]]:
    """The days on which units enter, counted from 1, and the fraction that has entered by each."""
    entered = np.cumsum(np.ones(setup.days) if setup.arrivals is None else setup.arrivals, dtype=float)
    full = entered[-1] if setup.arrivals is None else min(units, entered[-1])
    fractions = np.minimum(entered / full, 1)
    days = np.flatnonzero(np.diff(fractions, prepend=0) > 0)
    if days.size > MOST_LOOKS and setup.design != "sprt":  # its futility makes every look count
        days = days[np.linspace(0, days.size - 1, MOST_LOOKS).round().astype(int)]
    return (days + 1).tolist(), fractions[days].tolist()


def _sway(rule: Rule, bounds: Floats, couplings: Floats) -> Floats:
    """How much further the noise in z carries towards each bound, because the bound moves with it.

    Wald's test takes a lift of the observed control mean, so its drift d falls by a coupling for each unit of
    noise in z. A bound b = L/d + d/2 moves by 1 - b/d for each unit of d. This is right to first order.
    """
    if not isinstance(rule.boundary, LikelihoodRatio):
        return np.ones(bounds.size)
    slopes = np.where(np.isfinite(bounds), 1 - bounds / rule.boundary.drift, 0)
    sways: Floats = (1 + couplings * slopes).clip(0.5, 2)
    return sways


def _futile_z(rule: Rule) -> float:
    """The z under which Wald's test ends. No other design's futility binds."""
    boundary = rule.boundary
    if not isinstance(boundary, LikelihoodRatio) or rule.log_ratio_bounds is None:
        return -math.inf
    lower = rule.log_ratio_bounds[0]
    one_sided = (lower + boundary.drift**2 / 2) / boundary.drift
    if boundary.sides == 1:
        return one_sided
    if one_sided <= 0:
        return -math.inf
    return float(brentq(lambda z: boundary.log_ratio(z) - lower, 0, 2 * one_sided + 1 / boundary.drift))
