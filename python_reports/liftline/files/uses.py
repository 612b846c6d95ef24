"""Finds the files that a declaration names, and what it asks of their columns.

The dbt package validates declarations, so whatever is malformed is passed over here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from liftline.files.readings import Role

READER_OPTIONS = ("date_format", "decimal", "delimiter", "encoding")
_ROLES = {
    "unit": Role.ID,
    "key": Role.ID,
    "time": Role.TIME,
    "loaded_at": Role.TIME,
    "variant": Role.VARIANT,
    "experiment": Role.VARIANT,
    "where": Role.FLAG,
    "label": Role.FLAG,
    "selected": Role.FLAG,
    "score": Role.NUMBER,
}

Place = tuple[str, ...]


@dataclass(frozen=True)
class Use:
    """A column name or SQL expression at `place`, on the columns of the mappings at `inputs`."""

    place: Place
    text: str
    role: Role
    inputs: tuple[Place, ...]
    required: bool = True


def find_inputs(node: Any, place: Place = ()) -> Iterator[tuple[Place, dict[str, Any]]]:
    """Every mapping with a `from`."""
    if len(place) > 1 and isinstance(_mapping(node).get("from"), str):
        yield place, node
    else:
        for key, child in _mapping(node).items():
            yield from find_inputs(child, (*place, key))


def find_uses(sections: dict[str, Any]) -> list[Use]:
    inputs = dict(find_inputs(sections))
    uses = [use for place, mapping in inputs.items() for use in _own_uses(place, mapping, (place,))]
    for name, metric in _section(sections, "metrics").items():
        fact = (("facts", str(metric.get("fact"))),)
        role = Role.LABEL if metric.get("type") == "distinct" else Role.NUMBER
        uses += _uses(("metrics", name, "value"), metric.get("value"), role, fact)
        uses += _uses(("metrics", name, "where"), metric.get("where"), Role.FLAG, fact)
    for name, model in _section(sections, "ml_models").items():
        suppresses = _mapping(model.get("suppresses"))
        fact = (("facts", str(suppresses.get("fact"))),)
        uses += _uses(("ml_models", name, "suppresses", "where"), suppresses.get("where"), Role.FLAG, fact)
        for part in ("scores", "reference"):
            place, scores = ("ml_models", name, "features"), (("ml_models", name, part),)
            uses += _uses(place, model.get("features"), Role.ANY, scores, required=part == "scores")
    for kind in ("experiments", "plans"):
        for name in _section(sections, kind):
            uses += _unit_uses(sections, (kind, name), inputs)
    return [use for use in uses if any(place in inputs for place in use.inputs)]


def archived_only(sections: dict[str, Any]) -> set[Place]:
    """The inputs that archived experiments read, and nothing else does."""
    inputs = dict(find_inputs(sections))
    read: dict[bool, set[Place]] = {True: set(), False: set()}
    for kind in ("experiments", "ml_models", "plans", "allocations"):
        for name in _section(sections, kind):
            settings = _settings(sections, (kind, name))
            metrics = _metrics_of(sections, settings).values()
            facts = [each.get("fact") for each in (*metrics, _mapping(settings.get("suppresses")))]
            places = {("facts", str(fact)) for fact in facts} | set(_unit_inputs((kind, name), inputs))
            read[settings.get("archived") is True] |= places
    return read[True] - read[False]


def _unit_uses(sections: dict[str, Any], owner: Place, known: dict[Place, Any]) -> Iterator[Use]:
    """What an experiment or a plan asks of the table of its units, or of their attributes."""
    settings = _settings(sections, owner)
    inputs = _unit_inputs(owner, known)
    # With no file of assignments, the columns may come from somewhere that is not known here.
    required = settings.get("archived") is not True and any(place[-1] != "attributes" for place in inputs)
    required &= "allocation" not in _mapping(settings.get("assignments"))
    targeting = _mapping(settings.get("targeting"))
    wanted = [
        ((*owner, "segments"), settings.get("segments"), Role.LABEL),
        ((*owner, "stratify"), settings.get("stratify"), Role.LABEL),
        ((*owner, "drivers"), settings.get("drivers"), Role.DRIVER),
        ((*owner, "targeting", "selected"), targeting.get("selected"), Role.FLAG),
        ((*owner, "targeting", "score"), targeting.get("score"), Role.NUMBER),
    ]
    for name, metric in _metrics_of(sections, settings).items():
        wanted.append((("metrics", name, "covariate"), metric.get("covariate"), Role.NUMBER))
    for place, texts, role in wanted:
        yield from _uses(place, texts, role, inputs, required)
    # An experiment may restate only part of the default mapping, and take the rest from it.
    for place in inputs:
        for other in ((*owner, place[-1]), ("defaults", place[-1])):
            if other != place:
                yield from _own_uses(other, _at(sections, other), (place,), required=False)


def _unit_inputs(owner: Place, known: dict[Place, Any]) -> tuple[Place, ...]:
    found = []
    for part in ("assignments", "population", "attributes"):
        found += [place for place in ((*owner, part), ("defaults", part)) if place in known][:1]
    return tuple(place for place in found if owner[0] == "experiments" or place != ("defaults", "assignments"))


def _own_uses(place: Place, mapping: dict[str, Any], inputs: tuple[Place, ...], required: bool = True) -> Iterator[Use]:
    for key, texts in mapping.items():
        if key != "from" and key not in READER_OPTIONS:
            yield from _uses((*place, key), texts, _ROLES.get(key, Role.LABEL), inputs, required and key in _ROLES)


def _uses(place: Place, texts: Any, role: Role, inputs: tuple[Place, ...], required: bool = True) -> list[Use]:
    return [Use(place, text, role, inputs, required) for text in _texts(texts) if text.strip()]


def _metrics_of(sections: dict[str, Any], settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The metrics that an experiment, model or plan names, and those they are made of."""
    metrics = _section(sections, "metrics")
    lists = ("primary", "secondary", "guardrails", "metrics", "outcome", "channels")
    names = list(_texts([settings.get(key) for key in lists]))
    found = {}
    while names:
        if (name := names.pop()) in metrics and name not in found:
            found[name] = metrics[name]
            names += _texts([metrics[name].get(key) for key in ("numerator", "denominator", "of")])
    return found


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)


def _settings(sections: dict[str, Any], owner: Place) -> dict[str, Any]:
    defaults = _at(sections, ("defaults",)) if owner[0] == "experiments" else {}
    return defaults | _at(sections, owner)


def _section(sections: dict[str, Any], name: str) -> dict[str, dict[str, Any]]:
    return {key: _mapping(item) for key, item in _mapping(sections.get(name)).items()}


def _at(node: Any, place: Place) -> dict[str, Any]:
    for key in place:
        node = _mapping(node).get(key)
    return _mapping(node)


def _mapping(node: Any) -> dict[str, Any]:
    return node if isinstance(node, dict) else {}
