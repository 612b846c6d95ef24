"""How often the checks of the inputs call a healthy test invalid under daily reading, and how often they find a fault.

Run `python -m benchmarks.validity.healthy_inputs [RUNS]`.

The setting is a hard one. Windows last a week, so that one or two days can be over a tenth of them. Every day is taken
to be loaded, as with a stated `as_of`, so that a quiet last day is tested too. Half the facts begin with the test.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.validity import error_rates
from liftline.stats.gaps import MOST_MISSING, Gap, find_gaps, share_of_unit_days
from liftline.stats.matches import is_no_match_surprising
from liftline.stats.moments import Floats
from liftline.stats.rollouts import find_rollouts

HISTORY, ENTRY_DAYS, WINDOW = 35, 28, 7
TEST_DAYS = ENTRY_DAYS + WINDOW - 1
DAYS = np.arange(HISTORY + TEST_DAYS)
UNITS_A_DAY = 200
SPLITS = {"50/50": 0.5, "90/10": 0.1, "99/1": 0.01}


@dataclass(frozen=True)
class Fact:
    """`weekdays` and `swings` multiply the mean number of rows a day."""

    rows_a_day: float
    weekdays: tuple[float, ...] = (1,) * 7
    swings: Callable[[Generator], Floats] = lambda _: np.ones(DAYS.size)

    def draw(self, rng: Generator) -> Floats:
        pattern = np.array(self.weekdays)[(DAYS + rng.integers(7)) % 7]
        return rng.poisson(self.rows_a_day * pattern * self.swings(rng)).astype(float)


def uneven(variation: float) -> Callable[[Generator], Floats]:
    """Independent days, with this coefficient of variation."""
    return lambda rng: rng.gamma(variation**-2, variation**2, DAYS.size)


WEEKDAYS = (1, 1, 1, 1, 1, 0, 0)
FACTS = {
    "Rare: one a week": Fact(1 / 7),
    "1 a day": Fact(1),
    "3 a day": Fact(3),
    "10 a day": Fact(10, swings=uneven(0.15)),
    "1,000 a day": Fact(1000, (1, 1, 1, 1, 1.2, 0.7, 0.5), uneven(0.15)),
    "Weekdays only, 5 a day": Fact(5, WEEKDAYS),
    "Weekdays only, 1,000 a day": Fact(1000, WEEKDAYS, uneven(0.15)),
    "Weekly batch of 1,000": Fact(1000, (1, 0, 0, 0, 0, 0, 0), uneven(0.15)),
    "Growing 5% a day from 10": Fact(10, swings=lambda rng: 1.05**DAYS * uneven(0.15)(rng)),
    "Over-dispersed: 100 a day ± 50%": Fact(100, swings=uneven(0.5)),
    "Over-dispersed: 100 a day ± 100%": Fact(100, swings=uneven(1)),
    "Over-dispersed: 5 a day ± 200%": Fact(5, swings=uneven(2)),
}
# Their empty days look just like outages, until the history holds several.
IRREGULAR_FACTS = {
    "Empty on a random 10% of days": Fact(200, swings=lambda rng: (rng.random(DAYS.size) > 0.1).astype(float)),
    "Empty on a random 30% of days": Fact(200, swings=lambda rng: (rng.random(DAYS.size) > 0.3).astype(float)),
    "Rare, with three-day bursts": Fact(
        0.3, swings=lambda rng: 1 + 1000 * np.convolve(rng.random(DAYS.size) < 0.05, np.ones(3), "same")
    ),
}


def failing_gaps(counts: Floats, history: int) -> list[Gap]:
    return [gap for gap in find_gaps(counts, since=history) if gap.place != "start" and not gap.may_be_usual]


def misses_days(counts: Floats, history: int) -> bool:
    """Whether `missing_days` fails on these counts, of which the first `history` are from before the test."""
    days = [day for gap in failing_gaps(counts, history) for day in gap.days]
    entries = np.arange(history, min(history + ENTRY_DAYS, counts.size))
    ends = np.minimum(entries + WINDOW, counts.size) - 1
    return bool(days) and share_of_unit_days(days, np.ones(entries.size), entries, ends) > MOST_MISSING


def ever_misses_days(fact: Fact, runs: int, seed: int = 1) -> float:
    rng, failed = np.random.default_rng(seed), 0
    for run in range(runs):
        history = HISTORY if run % 2 else 0
        counts = fact.draw(rng)[HISTORY - history :]
        failed += any(misses_days(counts[: history + day], history) for day in range(1, TEST_DAYS + 1))
    return failed / runs


def gaps_caught(fact: Fact, length: int, runs: int, seed: int = 2) -> float:
    """How often a gap from the test's tenth day is found, once the test is over."""
    rng, gap, found = np.random.default_rng(seed), HISTORY + 9 + np.arange(length), 0
    for _ in range(runs):
        counts = fact.draw(rng)
        counts[gap] = 0
        found += any(np.isin(each.days, gap).any() for each in failing_gaps(counts, HISTORY))
    return found / runs


def ever_unmatched(fact: Fact, runs: int, covered: float = 0.1, seed: int = 3) -> float:
    """How often `unit_match` fails when the test's windows hold this share of the rows. No unit has an earlier row."""
    rng, failed = np.random.default_rng(seed), 0
    for _ in range(runs):
        counts = fact.draw(rng)[HISTORY:].astype(int)
        unmatched_days = int((rng.binomial(counts, covered).cumsum() == 0).sum())
        units = UNITS_A_DAY * min(unmatched_days, ENTRY_DAYS)
        failed += unmatched_days >= WINDOW and is_no_match_surprising(units, counts[:unmatched_days].sum())
    return failed / runs


def draw_returns(rng: Generator, units_a_day: float, share: float, rollout_day: int | None = None) -> Floats:
    """A fifth of the units with open windows return each day, and 2% of those get the other variant by mistake."""
    open_cohorts = np.convolve(np.ones(ENTRY_DAYS), [0] + [1] * (WINDOW - 1))
    returning = rng.poisson(0.2 * units_a_day * np.outer(open_cohorts, [1 - share, share]))
    moved = rng.binomial(returning, 0.02)
    if rollout_day is not None:
        # Those who have moved already are not counted again.
        not_yet_moved = 0.8 ** np.minimum(np.arange(TEST_DAYS - rollout_day), WINDOW)
        returning[rollout_day:, 0] = moved[rollout_day:, 0] = rng.binomial(returning[rollout_day:, 0], not_yet_moved)
    stayed = returning - moved
    return np.stack([stayed[:, 0], moved[:, 0], moved[:, 1], stayed[:, 1]], axis=1).reshape(-1, 2, 2).astype(float)


def ever_rolled_out(
    units_a_day: float, share: float, runs: int, rollout_day: int | None = None, seed: int = 4
) -> float:
    rng, split, failed = np.random.default_rng(seed), np.array([1 - share, share]), 0
    for _ in range(runs):
        returns = draw_returns(rng, units_a_day, share, rollout_day)
        entered = (units_a_day * min(day, ENTRY_DAYS) * split for day in range(1, TEST_DAYS + 1))
        found = (rollout for day, units in enumerate(entered, 1) for rollout in find_rollouts(returns[:day], units))
        failed += any(not rollout.is_partial for rollout in found)
    return failed / runs


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{100 * c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def main(runs: int) -> None:
    print(f"Healthy tests ever failed, % of {runs:,} runs, and gaps found, % of {runs // 4:,}\n")
    print_row("Fact", "`missing_days`", "`unit_match`", "1-day gap", "2-day gap", "5-day gap", "10-day gap")
    worst_fact = 0.0
    for name, fact in FACTS.items():
        false_alarms = ever_misses_days(fact, runs), ever_unmatched(fact, runs)
        worst_fact = max(worst_fact, sum(false_alarms))
        print_row(name, *false_alarms, *(gaps_caught(fact, length, runs // 4) for length in (1, 2, 5, 10)))

    print(f"\nHealthy tests ever failed, % of {runs:,} runs, and roll-outs at the end of entry found\n")
    print_row("Units a day", "Split", "Split checks", "`early_rollout`", "All, with the worst fact", "Roll-out found")
    for units in (20, 10_000):
        for split, share in SPLITS.items():
            false_alarms = error_rates.ever_invalid(units, share, runs, ENTRY_DAYS), ever_rolled_out(units, share, runs)
            found = ever_rolled_out(units, share, runs // 4, rollout_day=ENTRY_DAYS)
            print_row(f"{units:,}", split, *false_alarms, sum(false_alarms) + worst_fact, found)

    print(f"\nFacts with irregular empty days ever failed by `missing_days`, % of {runs // 4:,} runs\n")
    for name, fact in IRREGULAR_FACTS.items():
        print_row(name, ever_misses_days(fact, runs // 4))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
