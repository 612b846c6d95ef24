"""The reference's results, laid out as `tests.package.snapshot` lays out a build's."""

import hashlib
from collections import Counter, defaultdict
from datetime import date

import numpy as np
import pandas as pd

from tests.package.reference.experiment import Experiment, by_unit
from tests.package.reference.rows import DAY, NO_DAY, in_order, label, last_loaded_day, number
from tests.package.snapshot import variables_of


def expected_tables(scenario, definitions):
    """`definitions` are the build's. They are used only to name the numbered columns."""
    experiments = [Experiment(scenario, name) for name in scenario.declarations["experiments"]]
    last_days = [last_loaded_day(e.rows(spec), date.today()) for e in experiments for spec in e.inputs()]
    as_of = scenario.declarations.get("as_of") or max(last_days) + DAY
    for experiment in experiments:
        experiment.analyse(as_of)

    tables = defaultdict(list, clock=[{"as_of": as_of}])
    for experiment in experiments:
        definition = definitions[experiment.name]
        for name, row in [*_unit_rows(experiment), *_returns(experiment), *_overlaps(experiment, experiments)]:
            tables[name].append({"experiment": experiment.name} | row)
        variables = _variables(experiment, definition)
        for metric, numbered in zip(experiment.metrics, definition["metrics"], strict=True):
            rows = [*_values(experiment, metric), *_series(experiment, metric), *_distribution(metric)]
            rows += _moments(experiment, metric, variables, variables_of(numbered))
            for name, row in rows:
                tables[name].append({"experiment": experiment.name, "metric": metric.name} | row)
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def _grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups.items()


def _unit_rows(experiment):
    for unit in experiment.units:
        row = {"unit_id": unit.id, "variant": unit.variant, "is_selected": unit.is_selected}
        row["entered_at"] = unit.entry.moment and unit.entry.moment.replace(tzinfo=None)
        yield "units", row | {"entry_day": unit.entry.day if experiment.is_timed else None}

    columns = ["status", "variant", "is_selected", "entry_day", "stratum"]
    for key, units in _grouped(
        experiment.entrants, lambda u: (u.status, u.variant, u.is_selected, u.entry.day, u.stratum)
    ):
        exposed = sum(unit.first_exposure_day < unit.entry.day for unit in units)
        yield "cohorts", dict(zip(columns, key, strict=True), units=len(units), exposed_before_start=exposed)

    counts = Counter(kept_rows=0, dropped_rows=0, unknown_rows=0)
    for row in experiment.assignment_rows():
        if row.day is None or row.day >= experiment.options.get("start", NO_DAY):
            is_usable = row.unit and row.day and label(row.raw[experiment.options["assignments"]["variant"]])
            counts[
                "dropped_rows" if not is_usable else "kept_rows" if experiment.variant_of(row) else "unknown_rows"
            ] += 1
    yield "assignment_rows", dict(counts)


def _returns(experiment):
    if not experiment.is_timed:
        return
    secondary = experiment.options.get("secondary", [])
    deciding = [metric for metric in experiment.metrics if metric.name not in secondary]
    lengths = [part.delay + part.days - 1 for m in deciding for part in m.parts if part.is_timed and part.days != "all"]
    last_day = experiment.options["end"] + max(lengths, default=0) * DAY if "end" in experiment.options else date.max
    stopped = experiment.options.get("stopped", date.max)
    exposures = by_unit(row for row in in_order(experiment.assignment_rows(after_end=True)) if row.day <= last_day)
    counts = Counter()
    for unit in (unit for unit in experiment.entrants if unit.status != "ineligible"):
        seen = {(row.day, variant) for row in exposures[unit.id] if (variant := experiment.variant_of(row))}
        first, *others = (variant for day, variant in seen if day == unit.entry.day)
        later = [] if others else [(day, variant) for day, variant in seen if unit.entry.day < day < stopped]
        moved_on = min((day for day, variant in later if variant != first), default=None)
        closes_on = max(metric.closes_on(unit) for metric in deciding)
        counts.update(
            (day, first, variant, day <= closes_on) for day, variant in later if variant == first or day == moved_on
        )
    for key, units in counts.items():
        yield "returns", dict(zip(["day", "first_variant", "variant", "is_window_open"], key, strict=True), units=units)


def _values(experiment, metric):
    for unit in experiment.units:
        value, denominator = [*metric.values(unit), None][:2]
        row = {"unit_id": unit.id, "variant": unit.variant, "value": value, "denominator": denominator}
        yield "unit_metrics", row | {"is_mature": metric.is_mature(unit)}
    for is_selected, caps in metric.caps.items():
        for part, cap in enumerate(caps):
            if cap is not None:
                yield "caps", {"part": part, "is_selected": is_selected, "cap": cap}


def _series(experiment, metric):
    """Every day is worked out afresh from the rows up to it."""
    if not experiment.units:
        return
    first_day = min(unit.entry.day for unit in experiment.units)
    last_day = min(experiment.known_through, max(map(metric.closes_on, experiment.units)))
    for day in (first_day + n * DAY for n in range((last_day - first_day).days + 1)):
        values = {u.id: metric.values(u, day) for u in experiment.units if u.entry.day <= day and u.is_selected}
        entered = [unit for unit in experiment.units if unit.id in values]
        closed = [unit for unit in entered if metric.is_mature(unit) and metric.closes_on(unit) <= day]
        for basis, units in [("provisional", entered), ("mature", closed)]:
            arms = {v: np.array([values[u.id] for u in arm]) for v, arm in _grouped(units, lambda u: u.variant)}
            if metric.type != "quantile" and experiment.is_timed:
                yield from _lifts(arms, experiment.control, {"basis": basis, "date": day})
            if metric.type != "quantile" and day == last_day:
                yield from _group_stats(arms, basis)
        for stratum in {0} | {unit.stratum for unit in entered}:
            for variant, arm in _grouped((u for u in entered if stratum in (0, u.stratum)), lambda u: u.variant):
                sample = np.array([values[unit.id][0] for unit in arm])
                row = {"variant": variant, "stratum": stratum, "day": day, "units": len(arm)}
                yield "provisional", row | {"mean": sample.mean(), "variance": sample.var()}


def _estimate(sample):
    means = sample.mean(axis=0)
    return means[0] if len(means) == 1 else means[0] / means[1] if means[1] else np.nan


def _lifts(arms, control, row):
    for variant in arms.keys() - {control} if control in arms else []:
        base, treated = _estimate(arms[control]), _estimate(arms[variant])
        sizes = {"variant": variant, "control_units": len(arms[control]), "variant_units": len(arms[variant])}
        means = {"control_mean": base, "variant_mean": treated, "difference": treated - base}
        yield "daily_lift", row | sizes | means | {"lift": (treated - base) / abs(base) if base else None}


def _group_stats(arms, basis):
    for variant, sample in arms.items():
        row = {"variant": variant, "basis": basis, "units": len(sample)}
        means = sample.mean(axis=0)
        spread = np.atleast_2d(np.cov(sample.T)) if len(sample) > 1 else np.full((2, 2), np.nan)
        if len(means) == 1:
            yield "group_stats", row | {"total": sample.sum(), "mean": means[0], "variance": spread[0, 0]}
        else:
            row |= {"ratio": _estimate(sample), "numerator_mean": means[0], "denominator_mean": means[1]}
            row |= {"numerator_variance": spread[0, 0], "denominator_variance": spread[1, 1]}
            yield "ratio_stats", row | {"covariance": spread[0, 1]}


def _distribution(metric):
    for variant, units in _grouped((unit for unit in metric.mature if unit.is_selected), lambda u: u.variant):
        values = [metric.values(unit)[0] for unit in units]
        if metric.type == "quantile":
            yield "quantiles", {"variant": variant, "quantile": np.quantile(values, metric.spec["q"])}
        if metric.type not in ("ratio", "conversion"):
            for value, count in Counter(round(value, 6) for value in values).items():
                yield "value_counts", {"variant": variant, "value": value, "units": count}


def _variables(experiment, definition):
    """Each unit's values and covariates, under the names of the build's columns."""
    variables = {unit.id: {} for unit in experiment.units}
    for unit in experiment.units:
        own = variables[unit.id]
        own["seen_before"] = any(part.was_seen_before(unit) for metric in experiment.metrics for part in metric.parts)
        for metric, numbered in zip(experiment.metrics, definition["metrics"], strict=True):
            for slot, value, past in zip(numbered["slots"], metric.values(unit), metric.pasts(unit), strict=True):
                own |= {f"value_{slot}": value, f"past_{slot}": past}
        for position, column in enumerate(definition["covariates"], start=1):
            value = number(unit.details[column])
            own |= {f"covariate_{position}": value or 0, f"covariate_{position}_missing": value is None}
    return variables


def _moments(experiment, metric, variables, names):
    def matrix(units):
        return np.array([[variables[unit.id][name] for name in names] for unit in units], dtype=float)

    segments = enumerate(map(experiment.segment_values, experiment.options.get("segments", [])), start=1)
    for segment, values in list(segments) or [(0, {})]:
        columns = ["variant", "is_selected", "entry_day", "segment_value"]
        for key, units in _grouped(
            metric.mature, lambda u, v=values: (u.variant, u.is_selected, u.entry.day, v.get(u.id))
        ):
            row, sample = dict(zip(columns, key, strict=True), segment=segment, units=len(units)), matrix(units)
            means, covariances = sample.mean(axis=0), np.atleast_2d(np.cov(sample.T, ddof=0))
            for i, name in enumerate(names):
                yield "moments", row | {"statistic": f"mean_{name}", "value": means[i]}
                for j in range(i, len(names)):
                    yield "moments", row | {"statistic": f"cov_{name}__{names[j]}", "value": covariances[i, j]}

    selected = [unit for unit in metric.mature if unit.is_selected]
    for (variant, bucket), units in _grouped(selected, lambda unit: (unit.variant, _bucket(unit.id))):
        for name, mean in zip(names, matrix(units).mean(axis=0), strict=True):
            row = {"variant": variant, "bucket": bucket, "units": len(units)}
            yield "buckets", row | {"statistic": f"mean_{name}", "value": mean}


def _bucket(unit):
    return int(hashlib.md5(unit.encode()).hexdigest()[:8], 16) % 200


def _span(experiment):
    last_close = max(map(experiment.metrics[0].closes_on, experiment.units))
    return min(unit.entry.day for unit in experiment.units), min(last_close, experiment.known_through)


def _overlaps(own, experiments):
    timed = [experiment for experiment in experiments if experiment.is_timed and experiment.units]
    for other in timed if own in timed else []:
        if other is own or max(_span(own)[0], _span(other)[0]) > min(_span(own)[1], _span(other)[1]):
            continue
        theirs, metric = {unit.id: unit.variant for unit in other.units}, own.metrics[0]
        shared = [unit for unit in metric.mature if unit.is_selected and unit.id in theirs]
        for (variant, their_variant), units in _grouped(shared, lambda u, t=theirs: (u.variant, t[u.id])):
            sample = np.array([metric.values(unit)[0] for unit in units])
            row = {"variant": variant, "other_experiment": other.name, "other_variant": their_variant}
            yield "overlaps", row | {"units": len(units), "mean": sample.mean(), "variance": sample.var()}
