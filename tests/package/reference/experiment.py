"""One experiment, worked out a unit at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np

from tests.package.reference.rows import (
    DAY,
    NO_DAY,
    Row,
    counted_rows,
    evaluate,
    holds,
    in_order,
    is_before,
    label,
    last_loaded_day,
    number,
    read_rows,
)


@dataclass
class Unit:
    id: str
    entry: Row
    first_exposure_day: date
    variant: str | None
    status: str
    details: dict
    is_selected: bool
    stratum: int


class Experiment:
    def __init__(self, scenario, name):
        self.scenario, self.name = scenario, name
        self.options = scenario.declarations["defaults"] | scenario.declarations["experiments"][name]
        self.is_timed = "time" in self.options["assignments"]
        self.variants = {label(variant): str(variant) for variant in self.options["variants"]}
        self.control = str(self.options.get("control", "control"))
        self.entries = [
            entry if isinstance(entry, dict) else {"metric": entry}
            for role in ["primary", "secondary", "guardrails"]
            for entry in self.options.get(role, [])
        ]

    def inputs(self):
        """The declarations of the tables that it reads."""
        facts = [part["fact"] for entry in self.entries for part in parts_of(self.scenario, entry["metric"])]
        tables = [self.options[kind] for kind in ["assignments", "attributes"] if kind in self.options]
        return tables + [self.scenario.declarations["facts"][fact] for fact in facts]

    def rows(self, spec):
        return read_rows(self.scenario, spec, self.options["unit_type"])

    def analyse(self, as_of):
        self.known_through = min(as_of - DAY, self.options.get("stopped", date.max))
        self.entrants = self._entrants()
        self.units = [unit for unit in self.entrants if unit.status == "included"]
        self.metrics = [Metric(self, entry) for entry in self.entries]

    def assignment_rows(self, after_end=False):
        """Its rows that pass `where`, by default up to the last day of entry, each with the variant as written."""
        spec = self.options["assignments"]
        last_day = min(self.known_through, date.max if after_end else self.options.get("end", date.max))
        return [
            row
            for row in self.rows(spec)
            if row.is_wanted and (row.day is None or row.day <= last_day)
            if "experiment" not in spec or label(row.raw[spec["experiment"]]) == self.name
        ]

    def variant_of(self, row):
        return self.variants.get(label(row.raw[self.options["assignments"]["variant"]]))

    def segment_values(self, column):
        """By unit. Values with under ten units, or outside the twenty commonest, are `other`."""
        values = {unit.id: unit.details.get(column) or "(none)" for unit in self.units}
        common = {value for value, units in Counter(values.values()).most_common(20) if units >= 10}
        return {unit: value if value in common else "other" for unit, value in values.items()}

    def _entrants(self):
        exposures = by_unit(row for row in in_order(self.assignment_rows()) if self.variant_of(row))
        spec = self.options.get("attributes", {})
        attributes = by_unit(in_order(self.rows(spec)) if spec else [])
        units = []
        for unit, rows in exposures.items():
            inside = [row for row in rows if row.day >= self.options.get("start", NO_DAY)]
            if not inside:
                continue
            before_stop = [row for row in inside if row.day < self.options.get("stopped", date.max)]
            entry, variants = inside[0], {self.variant_of(row) for row in before_stop or inside}
            known = [row for row in attributes[unit] if "time" not in spec or is_before(row, entry)]
            status = "included" if len(variants) == 1 else "multiple_variants"
            if "where" in spec and not (known and known[-1].is_wanted):
                status = "ineligible"
            details = (known[-1].raw if known else {}) | entry.raw
            is_selected = holds(self.options.get("targeting", {}).get("selected"), details)
            variant = variants.pop() if len(variants) == 1 else None
            units.append(Unit(unit, entry, rows[0].day, variant, status, details, is_selected, self._stratum(entry)))
        return units

    def _stratum(self, entry):
        if "sample_ratio_over_time" in self.options.get("accept", {}):
            return (entry.day - NO_DAY).days
        ramps = self.options.get("ramps")
        return 1 + sum(entry.day >= day for day in ramps) if ramps else 0


class Total:
    """A metric that has one value for a unit, alone or as a part of a ratio or quantile."""

    def __init__(self, experiment, spec, whole, entry):
        self.experiment, self.spec = experiment, spec
        options, fact = experiment.options, experiment.scenario.declarations["facts"][spec["fact"]]
        self.is_timed = experiment.is_timed and "time" in fact
        self.days = next(filter(None, (source.get("window_days") for source in [entry, whole, spec, options])), 28)
        self.delay = whole.get("delay_days", spec.get("delay_days", 0))
        self.lookback = options.get("lookback_days", 28) * DAY

        rows = experiment.rows(fact)
        self.complete_through = experiment.known_through
        if not (fact.get("sparse") or experiment.scenario.declarations.get("as_of")):
            self.complete_through = min(self.complete_through, last_loaded_day(rows, date.today()))
        self.fact_rows = by_unit(r for r in counted_rows(rows, fact.get("key")) if r.day <= experiment.known_through)
        self.readings = {unit.id: list(self._readings(unit)) for unit in experiment.units}

    def closes_on(self, unit):
        if not self.is_timed:
            return unit.entry.day
        options = self.experiment.options
        whole = options["end"] if self.days == "all" else unit.entry.day + (self.delay + self.days - 1) * DAY
        return min(whole, options.get("stopped", date.max))

    def is_mature(self, unit):
        return not self.is_timed or self.closes_on(unit) <= self.complete_through

    def value(self, unit, through=date.max):
        readings = self.readings[unit.id]
        if not self.is_timed:
            return self._combine([value for _, value in readings])
        first_day, last_day = unit.entry.day + self.delay * DAY, min(through, self.closes_on(unit))
        inside = [v for row, v in readings if first_day <= row.day <= last_day and not is_before(row, unit.entry)]
        if self.spec["type"] == "change":
            baseline = self._combine([value for row, value in readings if is_before(row, unit.entry)])
            return inside[-1] - baseline if inside else 0.0
        return self._combine(inside)

    def past(self, unit):
        """Its value over the pre-period; for a change, the level at the end of it."""
        return self._combine([value for row, value in self.readings[unit.id] if self._is_past(row, unit)])

    def was_seen_before(self, unit):
        in_lookback = any(DAY <= unit.first_exposure_day - row.day <= self.lookback for row in self.fact_rows[unit.id])
        return self.is_timed and (in_lookback or any(self._is_past(row, unit) for row, _ in self.readings[unit.id]))

    def _is_past(self, row, unit):
        age = unit.first_exposure_day - row.day
        return self.is_timed and age >= DAY and (age <= self.lookback or self.spec["type"] == "change")

    def _readings(self, unit):
        for row in self.fact_rows[unit.id]:
            value = evaluate(self.spec["value"], row.raw) if "value" in self.spec else 1
            value = value if self.spec["type"] == "distinct" else number(value)
            if value is not None and holds(self.spec.get("where"), row.raw):
                yield row, value

    def _combine(self, values):
        if not values:
            return 0.0
        ways = {
            "sum": sum,
            "count": len,
            "conversion": any,
            "distinct": lambda v: len(set(v)),
            "change": lambda v: v[-1],
        }
        return float(ways[self.spec["type"]](values))


class Metric:
    def __init__(self, experiment, entry):
        self.name = entry["metric"]
        self.spec = experiment.scenario.declarations["metrics"][self.name]
        self.type = self.spec["type"]
        self.parts = [Total(experiment, part, self.spec, entry) for part in parts_of(experiment.scenario, self.name)]
        self.mature = [unit for unit in experiment.units if self.is_mature(unit)]
        self.caps = {half: [self._cap(part, half) for part in self.parts] for half in (True, False)}

    def is_mature(self, unit):
        return all(part.is_mature(unit) for part in self.parts)

    def closes_on(self, unit):
        return max(part.closes_on(unit) for part in self.parts)

    def values(self, unit, through=date.max):
        return self._capped(unit, [part.value(unit, through) for part in self.parts])

    def pasts(self, unit):
        return self._capped(unit, [part.past(unit) for part in self.parts])

    def _cap(self, part, is_selected):
        share = self.spec.get("cap", part.spec.get("cap"))
        half = [unit for unit in self.mature if unit.is_selected == is_selected]
        totals = [abs(total) for unit in half if (total := part.value(unit))] if share else []
        return float(np.quantile(totals, share, method="inverted_cdf")) if totals else None

    def _capped(self, unit, totals):
        caps = self.caps[unit.is_selected]
        over = [(abs(total), cap) for total, cap in zip(totals, caps, strict=True) if cap and abs(total or 0) > cap]
        factor = min((cap / total for total, cap in over), default=1)
        return [total * factor for total in totals]


def parts_of(scenario, name):
    metrics = scenario.declarations["metrics"]
    names = [metrics[name][key] for key in ["numerator", "denominator", "of"] if key in metrics[name]]
    return [metrics[part] for part in names or [name]]


def by_unit(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row.unit].append(row)
    return groups
