"""The designs and CUPED on real experiments and purchases."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from liftline import stats
from liftline.stats import Look, Moments
from liftline.stats.moments import Floats

SPRT_MDE = 0.01


def asos_series(folder: Path) -> list[list[Look]]:
    """The looks of each series whose last look can be tested. Some series are read twice a day."""
    table = pd.read_csv(folder / "asos.csv", dtype={"experiment_id": str}).dropna().sort_values("time_since_start")
    series = []
    for _, rows in table.groupby(["experiment_id", "variant_id", "metric_id"]):
        looks = []
        for number, row in enumerate(rows.itertuples(), 1):
            control = Moments.from_covariance(row.count_c, row.mean_c, row.variance_c)
            variant = Moments.from_covariance(row.count_t, row.mean_t, row.variance_t)
            effect, days = stats.estimate(control, variant, "mean"), max(1, int(row.time_since_start))
            looks.append(Look(effect, row.count_c + row.count_t, days, final=number == len(rows)))
        if looks[-1].effect.statistic() is not None:
            series.append(looks)
    return series


def asos_stops(series: list[list[Look]]) -> dict[str, Counter[str]]:
    """For each design: the series it stops, those that also end significant, and those stopped early."""
    counts: dict[str, Counter[str]] = {}
    for looks in series:
        daily = stats.read(stats.Fixed(), looks)
        designs: dict[str, stats.Design] = {
            "fixed": stats.Fixed(),
            "sequential": stats.Sequential(),
            "group_sequential": stats.GroupSequential(looks[-1].units),
            "sprt": stats.Sprt(SPRT_MDE),
            "daily watch": stats.Watch(),
        }
        stops = {"peeking": next((day for day, reading in enumerate(daily) if reading.significant), None)}
        stops |= {name: stats.first_decision(stats.read(design, looks)) for name, design in designs.items()}
        for name, stop in stops.items():
            tally = counts.setdefault(name, Counter())
            if stop is not None:
                tally.update(stopped=1, confirmed=int(daily[-1].significant), early=int(stop < len(looks) - 1))
    return counts


def cdnow_customers(folder: Path) -> Floats:
    """Revenue in 28 days from 1 July 1997; then revenue, orders, discs and any order in the 28 before."""
    orders = pd.read_csv(folder / "cdnow.csv", parse_dates=["date"])
    day = (orders["date"] - pd.Timestamp("1997-07-01")).dt.days
    customer, customers = pd.factorize(orders["customer_id"])

    def total(values: pd.Series | int, first_day: int) -> Floats:
        return np.bincount(customer, day.between(first_day, first_day + 27) * values, len(customers))

    spend, earlier = orders["dollar_value"], total(1, -28)
    return np.array([total(spend, 0), total(spend, -28), earlier, total(orders["number_of_cds"], -28), earlier > 0])
