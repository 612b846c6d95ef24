"""Keeps an error in the analysis of one experiment, model or plan from stopping the report for the others."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from liftline.warehouse.aggregates import Problem

Subject = TypeVar("Subject")
Result = TypeVar("Result")


def analyse_each(
    section: str, subjects: Mapping[str, Subject], analyse: Callable[[Subject], Result], problems: list[Problem] | None
) -> list[Result]:
    """The results of the subjects that could be analysed. With no list of `problems` to add to, an error is raised."""
    results = []
    for name, subject in subjects.items():
        try:
            results.append(analyse(subject))
        except Exception as error:
            if problems is None:
                raise
            cause = f"{type(error).__name__}: {error}"
            problems.append(Problem(name, f"liftline__{section}.{name}: its numbers could not be analysed ({cause})"))
    return results
