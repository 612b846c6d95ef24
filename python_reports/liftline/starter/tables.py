"""What can be learnt about a file's or a dbt model's columns."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import duckdb
import yaml

from liftline.errors import InputError
from liftline.files.choose import AmbiguousError
from liftline.files.csv_files import load_csv
from liftline.files.parquet_files import is_parquet, parquet_query
from liftline.files.readings import Role
from liftline.files.sources import Source, slug
from liftline.files.text import fold, identifier
from liftline.warehouse.connection import connect

Kind = Literal["time", "flag", "number", "text"]
_FEW_VALUES = 12
_USUAL_HEADINGS = {"id", "user_id", "userid", "variant", "group", "date"}


@dataclass
class Column:
    name: str
    kind: Kind
    distinct: int = 0
    blanks: int = 0  # rows with no value
    values: dict[str, int] = field(default_factory=dict)  # rows per value, if there are few
    days: int = 0  # from the first to the last, if it is a time
    sql: str = ""


@dataclass
class Table:
    name: str
    source: str  # what goes after `from`
    columns: list[Column]
    rows: int = 0
    unsettled: dict[str, tuple[str, str]] = field(default_factory=dict)  # reader options that need a choice


def file_table(path: Path, relative_to: Path) -> Table:
    source = Source(str(path), Path.cwd())
    if not (paths := source.paths()):
        raise source.not_found()
    written = Path(os.path.relpath(path.absolute(), relative_to.absolute())).as_posix()
    table = Table(slug(path.stem) or slug(path.parent.name) or "rows", written, [])
    with connect() as connection:
        typed = _read(connection, paths, Role.ANY, table)
        # Read as a variant would be, so that `on` and `off` keep their spelling.
        as_written = _read(connection, paths, Role.VARIANT, table)
        reserved = connection.sql("select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'")
        keywords = {word for (word,) in reserved.fetchall()}
        table.rows = len(typed)
        for name, kind in zip(typed.columns, typed.types, strict=True):
            if name not in ("_row", "_unused"):
                column = _profile(typed, as_written, Column(name, _kind(str(kind))))
                is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.lower() not in keywords
                column.sql = name if is_plain else identifier(name)
                table.columns.append(column)
    return table


def _read(
    connection: duckdb.DuckDBPyConnection, paths: list[Path], role: Role, table: Table
) -> duckdb.DuckDBPyRelation:
    def roles_for(header: list[str]) -> dict[str, Role]:
        return {name: role for name in header if name}

    options = {option: settings[0] for option, settings in table.unsettled.items()}
    name = f"as_{role.name}"
    try:
        if is_parquet(paths[0]):
            return connection.sql(parquet_query(connection, paths, roles_for, options))
        load_csv(connection, name, paths, _USUAL_HEADINGS, roles_for, options)
    except AmbiguousError as error:
        table.unsettled[error.option] = error.settings
        return _read(connection, paths, role, table)
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read {table.source}: {error}.") from None
    return connection.table(name)


def _profile(typed: duckdb.DuckDBPyRelation, as_written: duckdb.DuckDBPyRelation, column: Column) -> Column:
    sql = identifier(column.name)
    [(column.distinct, column.blanks)] = typed.aggregate(f"count(distinct {sql}), count(*) - count({sql})").fetchall()
    if column.kind == "time":
        [(column.days,)] = typed.aggregate(f"coalesce(max({sql})::date - min({sql})::date + 1, 0)").fetchall()
    elif column.distinct <= _FEW_VALUES:
        text = f"trim({sql}::varchar)"
        counted = as_written.filter(f"{text} <> ''").aggregate(f"min({text}), count(*)", f"lower({text})")
        column.values = dict(sorted(counted.fetchall()))
        if column.kind == "number" and typed.aggregate(f"bool_and({sql} in (0, 1))").fetchall() == [(True,)]:
            column.kind = "flag"
    return column


def _kind(sql_type: str) -> Kind:
    if re.match(r"date|timestamp", sql_type, re.IGNORECASE):
        return "time"
    if re.match(r"bool", sql_type, re.IGNORECASE):
        return "flag"
    is_number = re.match(
        r"(\w*int(eger|\d*)|double|float\d*|real|decimal|numeric|number)\b(?!\S*\[)", sql_type, re.IGNORECASE
    )
    return "number" if is_number else "text"


def project_tables(folder: Path) -> list[Table]:
    """A dbt project's models and seeds, with the columns that its yml files and catalog give."""
    if not (folder / "dbt_project.yml").is_file():
        raise InputError(f"No dbt_project.yml in {folder}. Name CSV or Parquet files, or a dbt project's folder.")
    project = _document(folder / "dbt_project.yml")
    roots = [*project.get("model-paths", ["models"]), *project.get("seed-paths", ["seeds"])]
    paths = sorted(path for root in roots for path in (folder / root).rglob("*"))
    types: dict[str, dict[str, str]] = {path.stem: {} for path in paths if path.suffix in (".sql", ".py", ".csv")}
    for document in (_document(path) for path in paths if path.suffix in (".yml", ".yaml")):
        for model in _named(document.get("models")) + _named(document.get("seeds")):
            for column in _named(model.get("columns")):
                types.get(model["name"], {})[fold(column["name"])] = str(column.get("data_type", ""))
    catalog = _document(folder / project.get("target-path", "target") / "catalog.json")
    for key, node in catalog.get("nodes", {}).items():
        for column in node["columns"].values():
            types.get(key.split(".")[-1], {})[fold(column["name"])] = column["type"]
    return [
        Table(
            slug(model),
            model,
            [Column(name, _kind(kind or _usual_type(name)), sql=name) for name, kind in columns.items()],
        )
        for model, columns in types.items()
    ]


def _usual_type(name: str) -> str:
    if re.search(r"(^|_)(at|on|date|time|timestamp|ts|dt)$", name):
        return "timestamp"
    if re.match(r"(is|has)_", name):
        return "boolean"
    return "double" if re.search(r"amount|revenue|price|total|value|spen[dt]|quantity", name) else "text"


def _named(items: Any) -> list[dict[str, Any]]:
    listed = items if isinstance(items, list) else []
    return [item for item in listed if isinstance(item, dict) and isinstance(item.get("name"), str)]


def _document(path: Path) -> dict[str, Any]:
    """A YAML or JSON file. One that is absent or faulty only makes the guess poorer, and dbt reports it."""
    with suppress(OSError, ValueError, yaml.YAMLError):
        document = (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_bytes())
        if isinstance(document, dict):
            return document
    return {}
