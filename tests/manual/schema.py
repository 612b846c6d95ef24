"""Turns the loader's table of options into a JSON Schema. `python -m tests.manual.schema` rewrites the file."""

import json
import tempfile
from pathlib import Path

from liftline.files.uses import READER_OPTIONS
from tests.support.project import Consumer

PATH = Path(__file__).parents[2] / "docs" / "declarations.schema.json"
_BOUNDS = {"least": "minimum", "most": "maximum", "above": "exclusiveMinimum", "below": "exclusiveMaximum"}
_SECTIONS = {"facts": "fact", "metrics": "metric", "experiments": "experiment"}
_SECTIONS |= {"ml_models": "ml_model", "plans": "plan", "allocations": "layer"}
# Defaults or an allocation may supply these shapes' required options.
_PARTIAL = ("experiment", "assignments", "attributes", "targeting", "plan")
_TEXT = {"type": ["string", "number"]}
_DATE = {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"}
_WEIGHTS = {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}}


def loader_options(directory):
    consumer = Consumer(directory)
    consumer.write("macros/options.sql", "{% macro show() %}{{ print(tojson(liftline.options())) }}{% endmacro %}")
    return json.loads(consumer.dbt("run-operation", "show", "--quiet"))


def as_schema(shapes):
    shapes["assignments"]["allocation"] = {"type": "text"}
    shapes["layer"]["tests"] = {"type": "named", "shape": "allocated_test"}
    sections = {name: _value(option) for name, option in shapes.pop("settings").items()}
    sections |= {name: _value({"type": "named", "shape": shape}) for name, shape in _SECTIONS.items()}
    sections["defaults"] = _reference("experiment")
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Liftline declarations: a file for liftline run, or the vars of dbt_project.yml",
        "type": "object",
        "if": {"anyOf": [{"required": ["name"]}, {"required": ["vars"]}]},
        "then": {"properties": {"vars": {"properties": {f"liftline__{k}": v for k, v in sections.items()}}}},
        "else": {"properties": sections, "additionalProperties": False},
        "definitions": {name: _mapping(name, options) for name, options in shapes.items()},
    }


def _mapping(name, options):
    properties = {key: _value(option) for key, option in options.items()}
    if "from" in options:
        properties |= {key: {"type": "string", "description": "For a CSV file."} for key in READER_OPTIONS}
    required = [key for key, option in options.items() if option.get("required") and name not in _PARTIAL]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _value(option):
    kind, shape = option["type"], option.get("shape")
    entry = {"anyOf": [_TEXT, _reference("entry")]}
    schema = {
        "text": _TEXT,
        "sql": _TEXT,
        "timezone": {"type": "string"},
        "date": _DATE,
        "boolean": {"type": "boolean"},
        "choice": {"enum": option.get("of")},
        "window": {"anyOf": [{"type": "integer", "minimum": 1}, {"const": "all"}]},
        "units": {"anyOf": [_TEXT, {"type": "object", "additionalProperties": _TEXT}]},
        "weights": _WEIGHTS,
        "ramps": {"type": "object", "propertyNames": _DATE, "additionalProperties": _WEIGHTS},
        "columns": {"anyOf": [_TEXT, {"type": "array", "items": _TEXT, "maxItems": option.get("most")}]},
        "dates": {"anyOf": [_DATE, {"type": "array", "items": _DATE}]},
        "entries": {"anyOf": [entry, {"type": "array", "items": entry}]},
        "mapping": _reference(shape),
        "named": {"type": "object", "additionalProperties": _reference(shape)},
    }.get(kind) or {"type": kind, **{word: option[key] for key, word in _BOUNDS.items() if key in option}}
    return schema | ({"default": option["default"]} if option.get("default") not in (None, [], {}) else {})


def _reference(shape):
    return {"$ref": f"#/definitions/{shape}"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        PATH.write_text(json.dumps(as_schema(loader_options(Path(temporary))), indent=1) + "\n")
