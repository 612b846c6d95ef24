"""Traces a failed build to a declared expression, since binding reads no rows."""

from pathlib import Path

import duckdb

from liftline.files.text import first_line
from liftline.files.uses import Use
from liftline.warehouse.connection import connect


def failing_expression(database: Path, reads: list[tuple[Use, str, str]], error: str) -> str | None:
    """Which expression raises the error of a failed build, given each use with its view and its file."""
    with connect(database, read_only=True) as connection:
        for use, view, file in reads:
            try:
                connection.execute(f"select max(hash(({use.text}\n))) from {view}").fetchall()
            except (duckdb.DataError, duckdb.InvalidInputException) as own:
                if str(own).partition(":")[0] in error or f"`{use.text}` fails on a row" in error:
                    return (
                        f"{'.'.join(use.place)}: `{use.text}` fails on a row of {file}: {first_line(own)}. "
                        "Correct the row, or use `try_cast`, which gives null for it."
                    )
            except duckdb.Error:
                continue  # a column's name that is not SQL, or a column of the other input
    return None
