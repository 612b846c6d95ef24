"""Prints the tables of docs/validity.md. Name some sections to run only those."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

from benchmarks.validity import efficiency, error_rates, public_data
from benchmarks.validity import verdicts as whole_verdicts
from benchmarks.validity.populations import (
    BASKET,
    HEAVY_TAILED,
    NORMAL,
    RARE,
    SPLITS,
    UNITS,
    VERY_RARE,
    ZERO_INFLATED,
    Population,
)

MAIN = (NORMAL, ZERO_INFLATED, HEAVY_TAILED, RARE)
DESIGNS = ("sequential", "group_sequential", "sprt")
Row = Sequence[object]


def table(title: str, header: Row, rows: Iterable[Row]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(map(str, header))} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def cases(*populations: Population) -> Iterator[tuple[Row, Population, float]]:
    for population, (split, share) in product(populations, SPLITS.items()):
        yield (population.name, split), population, share


def fixed() -> None:
    columns = {
        "Textbook": "textbook two_sided",
        "Textbook, worse side": "textbook worse",
        "Default": "plain two_sided",
        "Default, worse side": "plain worse",
        "CUPED": "cuped two_sided",
        "CUPED, worse side": "cuped worse",
        "Covers difference": "cuped difference",
        "Covers lift": "cuped lift",
    }

    def rows(units: int) -> Iterator[Row]:
        for label, population, share in cases(*MAIN, VERY_RARE, BASKET):
            rates = error_rates.fixed_horizon(population, share, 4000, units)
            for test in ("textbook", "plain", "cuped"):
                rates[f"{test} worse"] = max(rates[f"{test} less"], rates[f"{test} greater"])
            yield *label, *(rates[key] for key in columns.values())

    for units in (UNITS, UNITS // 10):
        table(f"{units:,} units, 4,000 runs", ("Data", "Split", *columns), rows(units))


def requested() -> None:
    tests = ("student", "mann_whitney", "quantile 0.5", "quantile 0.99", "chi_square", "fisher")

    def rows() -> Iterator[Row]:
        for label, population, share in cases(*MAIN):
            rates = error_rates.tests_on_request(population, share, 2000)
            yield *label, *(rates.get(test, "") for test in tests)

    table("Tests on request, 2,000 runs", ("Data", "Split", *tests), rows())


def daily() -> None:
    def false_positives() -> Iterator[Row]:
        for label, population, share in cases(*MAIN, BASKET):
            rates = error_rates.daily_reading(population, share, 2000, planted=False)
            watch = error_rates.guardrail_watch(population, share, 500) if population in MAIN else {}
            yield *label, *(rates[name] for name in ("peeking", *DESIGNS)), max(watch.values(), default="")

    def coverage() -> Iterator[Row]:
        for label, population, share in cases(*MAIN, BASKET):
            rates = error_rates.daily_reading(population, share, 1000, planted=True)
            yield *label, *(min(rates[f"{name} difference"], rates[f"{name} lift"]) for name in DESIGNS)

    header = ("Data", "Split", "Fixed test, read daily", *DESIGNS, "Daily watch")
    table("False positives, 2,000 runs (the watch: 500)", header, false_positives())
    table("Coverage where the test stops, 1,000 runs", ("Data", "Split", *DESIGNS), coverage())


def verdicts() -> None:
    def rows(design: str) -> Iterator[Row]:
        for (split, share), orders in product(whole_verdicts.SHARES.items(), (1, 10, 100)):
            one = whole_verdicts.false_verdicts(design, share, orders, guardrails=1, runs=1000)
            ten = whole_verdicts.false_verdicts(design, share, orders, guardrails=10, runs=400)
            yield split, orders, one.harm, ten.harm, ten.harm_with_stop, one.ship, one.ship_with_stop

    harm = ("Harm, 1 guardrail", "Harm, 10 guardrails", "The same, with a chosen stop")
    header = ("Split", "Orders a day", *harm, "Ship", "Ship, with a chosen stop")
    days = (2, 3, 4, 5)
    paused = [whole_verdicts.halved_revenue_paused(day, 1000) for day in days]
    table("Halved revenue paused, 1,000 runs", [f"By day {day}" for day in days], [paused])
    for design in whole_verdicts.DESIGNS:
        table(f"A harmless variant, {design}: 1,000 runs, and 400 with 10 guardrails", header, rows(design))


def units() -> None:
    for reference in (efficiency.REFERENCE_UNITS, efficiency.SMALL_REFERENCE_UNITS):
        effect, sizes = efficiency.units_needed(100_000, reference)
        rows = (
            (name, f"{float(f'{planned:.3g}'):,.0f}", f"{reference / planned:.2f}", f"{float(f'{mean:.3g}'):,.0f}")
            for name, (planned, mean) in sizes.items()
        )
        header = ("Design", "Units for 80% power", "Times fewer", "Mean units at the stop")
        table(f"An effect of {effect:.5f} standard deviations", header, rows)
        power = efficiency.group_sequential_power(effect, reference / 2, 4000)
        print(f"\nWith half the units, group_sequential found it in {power:.1%} of 4,000 runs.")


def covariates() -> None:
    data = {"Simulated shoppers": efficiency.shoppers(500_000)}
    if folder := os.environ.get("LIFTLINE_PUBLIC_DATA"):
        data["CDNOW"] = public_data.cdnow_customers(Path(folder))
    shares = {name: efficiency.variance_removed(columns) for name, columns in data.items()}
    rows = ((name, one, every, 1 - (1 - every) / (1 - one)) for name, (one, every) in shares.items())
    table("Variance removed", ("Data", "One covariate", "Four covariates", "Further units saved"), rows)


def asos() -> None:
    if not (folder := os.environ.get("LIFTLINE_PUBLIC_DATA")):
        print("\nASOS is skipped: LIFTLINE_PUBLIC_DATA is not set.")
        return
    series = public_data.asos_series(Path(folder))
    stops = public_data.asos_stops(series)
    rows = ((name, n["stopped"], n["early"], n["confirmed"]) for name, n in stops.items())
    table(
        f"{len(series)} ASOS series",
        ("Design", "Significant", "Before the last look", "Also at p < 0.05 in the end"),
        rows,
    )


if __name__ == "__main__":
    sections = {run.__name__: run for run in (fixed, requested, daily, verdicts, units, covariates, asos)}
    if set(sys.argv[1:]) - set(sections):
        sys.exit(f"The sections are: {', '.join(sections)}")
    for section in sys.argv[1:] or sections:
        sections[section]()
