"""How often the whole verdict is wrong, when it is read every day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from benchmarks.validity.aggregates import DAY_ZERO, Declared, Rows, Units, evidence_on, on
from liftline import stats
from liftline.analysis.histories import History, read_histories
from liftline.analysis.verdicts import judge, standing_on

ENTRY_DAYS = WINDOW_DAYS = 28
DAYS = ENTRY_DAYS + WINDOW_DAYS - 1
DESIGNS: dict[str, dict[str, Any]] = {"sequential": {}, "fixed": {"end": ENTRY_DAYS - 1}}
SHARES = {"50/50": 0.5, "90/10": 0.1, "99/1": 0.01}
ORDERS_A_UNIT = 0.04  # within its window: half on the day of entry, and the rest spread evenly
HARM = {"pause", "do_not_ship"}
# A stop is tried on the days whose provisional p-value, allowing for daily reading, is under this.
TEMPTING_P = 0.2


@dataclass(frozen=True)
class Rates:
    harm: float  # ever told `pause` or `do_not_ship`
    ship: float  # ever told `ship`
    harm_with_stop: float  # the same, if the team also stops on whichever day would give that verdict
    ship_with_stop: float


def arrivals(rng: np.random.Generator, daily_units: int, days: int, share: float) -> Units:
    entry_days = np.repeat(np.arange(days), daily_units)
    return Units(entry_days, (rng.random(entry_days.size) < share).astype(np.int64))


def _orders(rng: np.random.Generator, units: Units) -> Rows:
    buyers = rng.integers(units.entry_days.size, size=rng.poisson(ORDERS_A_UNIT * units.entry_days.size))
    waits = rng.integers(WINDOW_DAYS, size=buyers.size) * rng.integers(2, size=buyers.size)
    return Rows(buyers, units.entry_days[buyers] + waits, rng.lognormal(3, 0.8, buyers.size))


def _harmless_metrics(rng: np.random.Generator, units: Units, guardrails: int) -> list[Declared]:
    """Each has orders of its own: independent guardrails raise the most false alarms. None has a margin."""
    metrics = [Declared("revenue", "primary", "sum", [_orders(rng, units)])]
    kinds = [("ratio", "higher"), ("conversion", "lower"), ("sum", "higher"), ("ratio", "lower"), ("sum", "lower")]
    for number, (kind, better) in enumerate(islice(cycle(kinds), guardrails)):
        orders = _orders(rng, units)
        counts = Rows(orders.units, orders.days, np.ones(orders.units.size))
        parts = {"ratio": [orders, counts], "conversion": [counts], "sum": [orders]}[kind]
        metrics.append(Declared(f"guardrail_{number}", "guardrail", kind, parts, options={"better": better}))
    return metrics


def daily_verdicts(histories: list[History]) -> list[str]:
    """What a reader was told on each morning, from the restated series."""
    evidence = histories[0].evidence
    (today,) = judge(evidence, histories, [])
    earlier = (standing_on(today, histories, on(day)) for day in range((evidence.as_of - DAY_ZERO).days - 1))
    return [*(standing.verdict for standing in earlier), today.verdict]


def _verdicts_of_tempting_stops(
    primary: History, units: Units, metrics: Sequence[Declared], options: dict[str, Any]
) -> Iterator[str]:
    readings = stats.read(stats.Watch(), [point.look for point in primary.provisional])
    for point, reading in zip(primary.provisional, readings, strict=True):
        if (reading.p_value or 1) < TEMPTING_P:
            day = (point.day - DAY_ZERO).days
            evidence = evidence_on(day + 1, units, metrics, [(0, options)], **options, stopped=day)
            yield judge(evidence, read_histories(evidence), [])[0].verdict


def false_verdicts(design: str, share: float, daily_orders: int, guardrails: int, runs: int, seed: int = 7) -> Rates:
    """Of a variant that changes nothing. `daily_orders` is how many orders each day's entrants go on to place."""
    rng, options = np.random.default_rng(seed), DESIGNS[design]
    outcomes = []
    for _ in range(runs):
        units = arrivals(rng, round(daily_orders / ORDERS_A_UNIT), DAYS, share)
        metrics = _harmless_metrics(rng, units, guardrails)
        histories = read_histories(evidence_on(DAYS, units, metrics, **options))
        told = set(daily_verdicts(histories))
        with_stop = told | set(_verdicts_of_tempting_stops(histories[0], units, metrics, options))
        outcomes.append([bool(told & HARM), "ship" in told, bool(with_stop & HARM), "ship" in with_stop])
    return Rates(*np.mean(outcomes, axis=0).tolist())


def halved_revenue_paused(days: int, runs: int, seed: int = 8) -> float:
    """1,000 units enter a day, and each places 0.03 orders a day. The variant halves that."""
    rng = np.random.default_rng(seed)
    paused = 0
    for _ in range(runs):
        units = arrivals(rng, 1000, days, 0.5)
        orders = rng.poisson(0.03 * (1 - 0.5 * units.variants)[:, None], (units.variants.size, days))
        buyers, waits = (np.repeat(index, orders[orders > 0]) for index in orders.nonzero())
        rows = Rows(buyers, units.entry_days[buyers] + waits, rng.lognormal(3, 0.5, buyers.size))
        evidence = evidence_on(days, units, [Declared("revenue", "primary", "sum", [rows])])
        paused += "pause" in daily_verdicts(read_histories(evidence))
    return paused / runs
