"""An experiment's aggregates, made in numpy from its units' rows, so that verdicts can be had with no dbt build."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liftline.analysis.definitions import Experiment
from liftline.analysis.evidence import Evidence
from liftline.stats.moments import Floats
from liftline.warehouse.aggregates import NO_DAY, Aggregates

DAY_ZERO = date(2026, 1, 1)
VARIANTS = ("control", "b")
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Units:
    entry_days: Integers  # counted from `DAY_ZERO`
    variants: Integers  # 0 for the control


@dataclass(frozen=True)
class Rows:
    """What units did. None is before its unit's entry."""

    units: Integers  # positions in `Units`
    days: Integers
    values: Floats


@dataclass(frozen=True)
class Declared:
    name: str
    role: str
    type: str  # sum, conversion or ratio
    parts: Sequence[Rows]  # a ratio has two
    window_days: int = 28
    options: dict[str, Any] = field(default_factory=dict)


def on(day: int) -> date:
    return DAY_ZERO + timedelta(int(day))


class Tables(Aggregates):
    """Only what the verdicts read. There are no covariates, segments or caps."""

    def __init__(self) -> None:
        self.records: dict[str, list[Any]] = defaultdict(list)
        self.frames: dict[str, pd.DataFrame] = {}

    def add(self, table: str, **row: Any) -> None:
        self.records[table].append(SimpleNamespace(**row))

    def records_of(self, name: str, subject: str, column: str = "experiment") -> list[Any]:
        return self.records[name]

    def rows_of(self, name: str, subject: str, column: str = "experiment") -> pd.DataFrame:
        return self.frames[name]


def evidence_on(
    today: int,
    units: Units,
    metrics: Sequence[Declared],
    plans: Sequence[tuple[int, dict[str, Any]]] = (),
    **options: Any,
) -> Evidence:
    """As a build on the morning of `today` gives it. `plans` are the days of earlier edits, with their options."""
    stopped = options.get("stopped", today)
    last_day = min(today - 1, stopped)
    has_entered = units.entry_days <= min(last_day, options.get("end", today))
    cohorts, cohort_of, sizes = np.unique(
        2 * units.entry_days[has_entered] + units.variants[has_entered], return_inverse=True, return_counts=True
    )
    entry_days, variants = np.divmod(cohorts, 2)
    cohort_of_unit = np.full(has_entered.size, -1)
    cohort_of_unit[has_entered] = cohort_of

    tables = Tables()
    tables.add("reads", as_of=on(today))
    keys = {"variant": [VARIANTS[number] for number in variants], "entry_day": [on(day) for day in entry_days]}
    for variant, entry_day, size in zip(*keys.values(), sizes.tolist(), strict=True):
        fixed = {"status": "included", "segment": 0, "is_selected": True, "stratum": 0}
        tables.add("cohorts", variant=variant, entry_day=entry_day, units=size, **fixed)
    for revision, (day, planned) in enumerate(plans):
        terms = json.dumps(_plan(planned))
        tables.add("plan_history", revision=revision, as_of=on(day), units=(units.entry_days < day).sum(), terms=terms)

    moments: dict[str, Any] = keys | {"units": sizes, "segment": 0, "segment_value": None, "is_selected": True}
    value_counts = []
    for ordinal, metric in enumerate(metrics, 1):
        is_mature = (entry_days + metric.window_days - 1 <= last_day) | (stopped < today)
        through = min(last_day, entry_days[-1] + metric.window_days - 1)
        tables.add(
            "metrics",
            metric=metric.name,
            ordinal=ordinal,
            closes_after_days=metric.window_days - 1,
            closes_not_before=NO_DAY,
            first_entry_day=on(entry_days[0]),
            last_entry_day=on(entry_days[-1]),
            mature_through=on(entry_days[is_mature][-1]) if is_mature.any() else None,
            series_through=on(through),
        )
        active, values = _running_values(units, has_entered, metric, entry_days[0], through)
        cohort = cohort_of_unit[active]
        _add_provisional(tables, metric, values, variants[cohort], entry_days, variants, sizes)
        moments |= _moments(ordinal, values[:, :, -1], cohort, sizes)
        for number, variant in enumerate(VARIANTS) if metric.type == "sum" else ():
            own = values[0, is_mature[cohort] & (variants[cohort] == number), -1]
            value_counts.append(_counts(ordinal, variant, own, sizes[is_mature & (variants == number)].sum()))
    tables.frames["moments"] = pd.DataFrame(moments)
    tables.frames["value_counts"] = pd.concat(value_counts or [_counts(0, "", np.zeros(0), 0)])
    return Evidence(Experiment.from_json(_definition(metrics, options)), tables)


def _running_values(
    units: Units, has_entered: NDArray[np.bool_], metric: Declared, first_day: int, last_day: int
) -> tuple[Integers, Floats]:
    """The units that have a row, and their totals so far, by part, unit and day."""
    counted = [
        has_entered[rows.units]
        & (rows.days <= np.minimum(units.entry_days[rows.units] + metric.window_days - 1, last_day))
        for rows in metric.parts
    ]
    active = np.unique(np.concatenate([rows.units[own] for rows, own in zip(metric.parts, counted, strict=True)]))
    values = np.zeros((len(metric.parts), active.size, last_day - first_day + 1))
    for part, rows, own in zip(values, metric.parts, counted, strict=True):
        np.add.at(part, (active.searchsorted(rows.units[own]), rows.days[own] - first_day), rows.values[own])
    values = values.cumsum(axis=2)
    return active, np.minimum(values, 1) if metric.type == "conversion" else values


def _add_provisional(
    tables: Tables,
    metric: Declared,
    values: Floats,
    variant_of_unit: Integers,
    entry_days: Integers,
    variants: Integers,
    sizes: Integers,
) -> None:
    for number, variant in enumerate(VARIANTS):
        is_own = variants == number
        entered = np.bincount(entry_days[is_own] - entry_days[0], sizes[is_own], values.shape[2]).cumsum()
        own, count = values[:, variant_of_unit == number], np.maximum(entered, 1)
        means, nonzero = own.sum(axis=1) / count, np.count_nonzero(own[-1], axis=0)
        covariances = np.einsum("aud,bud->abd", own, own) / count - means[:, None] * means
        for day in entered.nonzero()[0]:
            tables.add(
                "provisional",
                metric=metric.name,
                variant=variant,
                stratum=0,
                day=on(entry_days[0] + day),
                units=int(entered[day]),
                nonzero_units=nonzero[day],
                denominator_units=nonzero[day],
                mean=means[0, day],
                denominator_mean=means[-1, day],
                variance=covariances[0, 0, day],
                denominator_variance=covariances[-1, -1, day],
                covariance=covariances[0, -1, day],
            )


def _moments(ordinal: int, totals: Floats, cohort: Integers, sizes: Integers) -> dict[str, Floats]:
    named = {f"value_{slot}": total for slot, total in zip(_slots(ordinal), totals, strict=False)}
    means = {name: np.bincount(cohort, total, sizes.size) / sizes for name, total in named.items()}
    covariances = {
        f"cov_{a}__{b}": np.bincount(cohort, named[a] * named[b], sizes.size) / sizes - means[a] * means[b]
        for a in named
        for b in named
    }
    nonzero = {f"nonzero_{name}": np.bincount(cohort, total != 0, sizes.size) for name, total in named.items()}
    return {f"mean_{name}": mean for name, mean in means.items()} | covariances | nonzero


def _counts(ordinal: int, variant: str, values: Floats, units: int) -> pd.DataFrame:
    """A bin for each value. `values` leaves out the units that have no row."""
    distinct, counts = np.unique(np.append(values, 0), return_counts=True)
    counts[distinct == 0] += units - values.size - 1
    distinct, counts = distinct[counts > 0], counts[counts > 0]
    bins = {"bin": distinct, "units": counts, "mean": distinct, "lowest": distinct, "highest": distinct}
    return pd.DataFrame(bins | {"ordinal": ordinal, "variant": variant, "variance": 0.0})


def _slots(ordinal: int) -> tuple[int, int]:
    return 2 * ordinal - 1, 2 * ordinal


def _plan(options: dict[str, Any]) -> dict[str, Any]:
    days = {key: on(options[key]).isoformat() if key in options else None for key in ("end", "stopped")}
    design = options.get("design") or ("fixed" if "end" in options else "sequential")
    return days | {"design": design, "design_is_stated": "design" in options}


def _definition(metrics: Sequence[Declared], options: dict[str, Any]) -> dict[str, Any]:
    tests = {"sum": "welch", "conversion": "z", "ratio": "delta"}
    usual = {"format": None, "better": "higher", "alternative": "two_sided", "absolute": False, "covariates": []}
    resolved, slots = [], []
    for ordinal, metric in enumerate(metrics, 1):
        numbers = _slots(ordinal)[: len(metric.parts)]
        own = {"name": metric.name, "label": metric.name, "type": metric.type, "role": metric.role, "slots": numbers}
        resolved.append(usual | own | {"test": tests[metric.type]} | metric.options)
        slots += [{"number": number, "is_timed": True} for number in numbers]
    defaults = {"alpha": 0.05, "power": 0.8, "correction": "bonferroni", "min_days": 7, "accept": {}, "ramps": {}}
    named = {"name": "test", "label": None, "variants": dict.fromkeys(VARIANTS, 1), "control": VARIANTS[0]}
    shape = {"metrics": resolved, "slots": slots, "segments": [], "is_timed": True, "start": None}
    return defaults | named | shape | options | _plan(options)
