"""The aggregates of one whole build."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import pandas as pd

from liftline.errors import InputError

FORMAT_VERSION = 3
NO_DAY = date(1900, 1, 1)
"""The day on which the rows of a table with no time fall."""

_BUILD_AGAIN = "Run `dbt build --select +package:liftline`, then report again."


@dataclass(frozen=True)
class Problem:
    """A faulty declaration, and the experiment, model or plan that it kept out, if any."""

    subject: str | None
    message: str


class Aggregates:
    """Small tables by name. Dates are `datetime.date`, and a missing one is None."""

    def __init__(self, tables: dict[str, pd.DataFrame]) -> None:
        _check_whole(tables)
        self._tables = _without_hidden_experiments(tables)
        self._groups: dict[tuple[str, str], dict[Any, Any]] = {}
        self._records: dict[tuple[str, str], dict[str, list[Any]]] = {}

    def table(self, name: str) -> pd.DataFrame:
        return self._tables[name]

    def rows_of(self, name: str, subject: str, column: str = "experiment") -> pd.DataFrame:
        """One subject's rows of a table."""
        table = self._tables[name]
        if (name, column) not in self._groups:
            self._groups[name, column] = dict(table.groupby(column).indices)
        return table.take(self._groups[name, column].get(subject, []))

    def records_of(self, name: str, subject: str, column: str = "experiment") -> list[Any]:
        """The same rows as named tuples, with None for null."""
        if (name, column) not in self._records:
            table = self._tables[name]
            grouped = self._records[name, column] = defaultdict(list)
            for row in table.astype(object).where(table.notna(), None).itertuples(index=False):
                grouped[getattr(row, column)].append(row)
        return self._records[name, column][subject]

    def definitions(self, kind: str) -> dict[str, Any]:
        """The resolved `settings`, `inputs`, `experiments` or `ml_models`, by name."""
        rows = self.rows_of("definitions", kind, "kind").sort_values("name")
        return {name: json.loads(text) for name, text in zip(rows["name"], rows["definition"], strict=True)}

    @cached_property
    def problems(self) -> list[Problem]:
        rows = self.rows_of("definitions", "problems", "kind").sort_values("ordinal")
        return [
            Problem(None if pd.isna(subject) else subject, message)
            for subject, message in zip(rows["name"], rows["definition"], strict=True)
        ]

    @property
    def as_of(self) -> date:
        day: date = self._tables["clock"]["as_of"].iloc[0]
        return day


def check_format(build: pd.DataFrame | None) -> None:
    if build is None or build.empty:
        raise InputError(f"Liftline's tables are not in this warehouse. {_BUILD_AGAIN}")
    version = int(build["format_version"].iloc[0])
    formats = f"The tables are in format {version}, and this liftline reads format {FORMAT_VERSION}."
    if version > FORMAT_VERSION:
        raise InputError(f"{formats} Upgrade the liftline command to the release of the dbt package.")
    if version < FORMAT_VERSION:
        raise InputError(f"{formats} Run `dbt build` with this release's package, then report again. Records are kept.")


def _without_hidden_experiments(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """A build keeps the old rows of an experiment that it could not analyse, but they are not results."""
    (hidden,) = tables["definitions"].query("kind == 'settings' and name == 'hidden'")["definition"].map(json.loads)
    return {
        name: table[~table["experiment"].isin(hidden)] if hidden and "experiment" in table else table
        for name, table in tables.items()
    }


def _check_whole(tables: dict[str, pd.DataFrame]) -> None:
    """Every table must have been built from its parents as they now stand."""
    entries = _entries(tables["ledger"])
    if _entries(tables.get("ledger_before", tables["ledger"])) != entries:
        raise InputError("A dbt build ran while the tables were being read. Report again when it has ended.")

    built = {name: entry for name, entry in entries.items() if "run" in entry}
    waiting, seen = ["liftline__build"], set[str]()
    while waiting:
        model = waiting.pop()
        parents = built.get(model, {}).get("parents")
        if parents is None or any(built.get(name, {}).get("run") != run for name, run in parents.items()):
            raise InputError(f"The last dbt build did not finish: {model} is out of date. {_BUILD_AGAIN}")
        waiting += parents.keys() - seen
        seen |= parents.keys()


def _entries(ledger: pd.DataFrame) -> dict[str, Any]:
    return {model: json.loads(entry) for model, entry in zip(ledger["model"], ledger["entry"], strict=True)}
