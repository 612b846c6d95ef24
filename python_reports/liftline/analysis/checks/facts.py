"""What the checks of an experiment's facts share."""

from datetime import date
from typing import Any

from liftline.analysis.evidence import Evidence


def fact_reads(evidence: Evidence) -> list[Any]:
    reads = (read for read in evidence.rows("reads") if read.kind == "fact" and read.part == "")
    return sorted(reads, key=lambda read: read.input)


def input_name(read: Any) -> str:
    return str(read.input.removeprefix("fact:") if read.kind == "fact" else f"the {read.kind}")


def coverage_of(evidence: Evidence, read: Any) -> Any:
    """The fact's row of `int_liftline__fact_coverage`. An archive from format 2 has none."""
    return next((row for row in evidence.rows("fact_coverage") if row.input == read.input), None)


def daily_rows(evidence: Evidence, read: Any, measure: str = "") -> dict[date, int]:
    """The rows of the fact, or of one of its measures, on each day that has any, in and around the windows."""
    volumes = evidence.rows("fact_volumes")
    return {row.day: int(row.row_count) for row in volumes if row.input == read.input and row.part == measure}


def matched_rows(evidence: Evidence) -> dict[str, int]:
    return {row.input: int(row.row_count) for row in evidence.rows("matched_rows")}
