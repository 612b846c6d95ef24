"""Everything that one build says: the input of the report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from liftline.analysis.experiments import analyse_experiment, evidence_for_experiments
from liftline.analysis.isolation import analyse_each
from liftline.analysis.ml import ModelResult, analyse_models
from liftline.analysis.plans import PlanResult, analyse_plans
from liftline.analysis.results import Check, ExperimentResult
from liftline.warehouse.aggregates import Aggregates, Problem


@dataclass(frozen=True)
class Study:
    as_of: date
    experiments: list[ExperimentResult]
    problems: list[Problem]
    models: list[ModelResult] = field(default_factory=list)
    plans: list[PlanResult] = field(default_factory=list)

    @property
    def subjects(self) -> list[ExperimentResult | ModelResult | PlanResult]:
        return [*self.experiments, *self.models, *self.plans]

    @property
    def checks(self) -> list[Check]:
        return [check for subject in self.subjects for check in subject.checks]

    def records(self) -> Iterator[tuple[str, list[Any]]]:
        """Parts of the flat lists, by name."""
        yield "checks", self.checks
        yield "problems", self.problems
        for subject in self.subjects:
            yield from subject.records().items()


def analyse(aggregates: Aggregates) -> Study:
    problems = list(aggregates.problems)
    evidence = {own.experiment.name: own for own in evidence_for_experiments(aggregates)}
    experiments = analyse_each("experiments", evidence, analyse_experiment, problems)
    models, plans = analyse_models(aggregates, problems), analyse_plans(aggregates, problems)
    return Study(aggregates.as_of, experiments, problems, models, plans)
