"""The YAML that launches a planned experiment."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import yaml

from liftline.analysis.plans.results import Launch, PlanResult

# Each is written if it differs from this, or if `liftline__defaults` would change it.
_USUAL: dict[str, Any] = {
    "attributes": None,
    "unit_type": None,
    "secondary": [],
    "guardrails": [],
    "window_days": None,
    "lookback_days": 28,
    "alpha": 0.05,
    "power": 0.8,
    "correction": "bonferroni",
    "correction_over": "primary",
    "min_days": 7,
    "cuped": True,
}
_OF_ONE_LAUNCH = ["end", "stopped", "ramps", "targeting", "planned_units", "archived"]


def declaration(result: PlanResult, launch: Launch, paths: Mapping[str, str] | None = None) -> str:
    """For `liftline run`, give the `paths` that the tables of its files were read from.

    Where the defaults name a log of every experiment's variants, the experiment reads that. Otherwise it comes
    with an allocation of the plan's population.
    """
    options = result.options
    experiment = {key: options[key] for key in ("label", "hypothesis") if options[key]}
    split = {
        "variants": {name: _whole(weight) for name, weight in options["variants"].items()},
        **_days(result, launch),
    }
    sections: dict[str, Any] = {}
    cleared = list(_OF_ONE_LAUNCH)
    if options["logs_variants"]:
        experiment |= split
    else:
        population = _table(options["population"] | {"loaded_at": None}, paths)
        population |= {"since": launch.start} if result.experiment.is_timed else {}
        sections["allocations"] = {launch.name: {"population": population, "tests": {launch.name: split}}}
        experiment["assignments"] = {"allocation": launch.name}
        cleared += ["segments", "stratify", "drivers"]

    experiment |= {"control": options["control"], "design": options["design"], "planned_units": launch.total}
    experiment["primary"] = [_entry(entry) for entry in options["metrics"]]
    for key, usual in _USUAL.items():
        value = options[key]
        if value != usual or key in options["overrides"]:
            is_table = key == "attributes" and value
            experiment[key] = _table(value, paths) if is_table else list(map(_entry, value)) if usual == [] else value
    experiment |= {key: None for key in cleared if key in options["overrides"] and key not in experiment | split}

    sections["experiments"] = {launch.name: experiment}
    named = {("liftline__" if paths is None else "") + section: items for section, items in sections.items()}
    return yaml.dump(named, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000)


def _days(result: PlanResult, launch: Launch) -> dict[str, Any]:
    """A sequential test ends by its units. A plan that never fills gets the length of its rehearsal."""
    runs_to_end = any(slot.until for metric in result.experiment.metrics for slot in metric.slots)
    if result.experiment.design != "fixed" and not runs_to_end:
        return {"start": launch.start}
    days = launch.days_to_enrol or result.rehearsed_days or 1
    return {"start": launch.start, "end": launch.start + timedelta(days - 1)}


def _entry(entry: dict[str, Any]) -> str | dict[str, Any]:
    stated = {key: value for key, value in entry.items() if value and value != "two_sided"}
    return stated if len(stated) > 1 else str(entry["metric"])


def _table(options: dict[str, Any], paths: Mapping[str, str] | None) -> dict[str, Any]:
    stated = {key: value for key, value in options.items() if value}
    return stated | {"from": (paths or {}).get(options["from"], options["from"])}


def _whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        """A date used twice would otherwise be written as an anchor."""
        return True
