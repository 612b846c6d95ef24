"""What predicts the first primary, and the variant's effect once that is allowed for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from liftline.analysis.definitions import Metric
from liftline.analysis.effects import moment_effects
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import NONE_MATURE
from liftline.analysis.targeting.levels import FINEST, name_levels
from liftline.analysis.targeting.reading import NO_TABLE, Reader, by_default_test, rows_if_built
from liftline.analysis.targeting.results import (
    DriverEffect,
    DriverImportance,
    DriverLevel,
    DriverModel,
    DriversResult,
    ModelName,
)
from liftline.stats import Moments
from liftline.stats.moments import Floats, varies
from liftline.stats.tails import normal_critical
from liftline.stats.targeting import predictors
from liftline.stats.targeting.drivers import Change, Validation, moments_of_cells

FEWEST_UNITS = 100
FEWEST_EVENTS = 10
MODELS: dict[ModelName, Any] = {
    "base_rate": predictors.base_rate,
    "regression": predictors.regression,
    "tree": predictors.tree,
    "boosting": predictors.boosting,
}


def model_drivers(evidence: Evidence) -> DriversResult:
    cells = rows_if_built(evidence, "driver_cells")
    if cells is None:
        return DriversResult(reason=NO_TABLE)
    if cells.empty:
        through = evidence.window(evidence.experiment.metrics[0]).mature_through
        is_mature = through and any(day <= through for day in evidence.arrivals)
        return DriversResult(reason="they make too many cells; list fewer drivers" if is_mature else NONE_MATURE)
    # The order of rows can break a tie between splits of a tree.
    keys = ["variant", "stratum", "fold", *(f"level_{n}" for n in range(1, len(evidence.experiment.drivers) + 1))]
    study = _Drivers(evidence, cells.sort_values(keys))
    found = DriversResult(
        units=int(cells["units"].sum()), cells=len(cells), levels=list(study.levels()), notes=list(study.notes())
    )
    if reason := study.too_little():
        return replace(found, reason=reason)
    with threadpool_limits(1):  # on matrices this small, threads cost more than they save
        models, importances, effects = list(study.models()), list(study.importances()), list(study.effects())
    return replace(found, models=models, importances=importances, effects=effects)


@dataclass(frozen=True)
class _Drivers:
    evidence: Evidence
    cells: pd.DataFrame

    def too_little(self) -> str | None:
        sample, folds = self._sample, self.cells["fold"].to_numpy()
        if sample.units.sum() < FEWEST_UNITS:
            return f"fewer than {FEWEST_UNITS} units are mature"
        whole = moments_of_cells(sample.units, sample.means[:, None], self._variances)
        if not varies(whole.covariance.diagonal(), whole.means).all():
            return "the metric does not vary"
        if len(set(folds)) < 2 or any(sample.where(folds != fold).evidence < FEWEST_EVENTS for fold in set(folds)):
            return "too few units converted, or too few did not, to fit a model"
        return None

    def models(self) -> Iterator[DriverModel]:
        for name, validation in self._validations.items():
            gain = validation.gain_over(self._validations["base_rate"])
            removed, low, high = self._relative(gain, len(MODELS) - 1) if name != "base_rate" else (None, None, None)
            is_binary = self._sample.is_binary
            yield DriverModel(
                **self._names,
                model=name,
                log_loss=validation.loss if is_binary else None,
                accuracy=validation.accuracy if is_binary else None,
                rmse=None if is_binary else math.sqrt(validation.loss),
                loss_removed=removed,
                loss_removed_low=low,
                loss_removed_high=high,
                beats_base_rate=low is not None and low > 1e-9,
            )

    def importances(self) -> Iterator[DriverImportance]:
        for name, validation in self._validations.items():
            for number, (feature, _, _) in enumerate(self._features if name != "base_rate" else ()):
                value, low, high = self._relative(validation.importance(number))
                yield DriverImportance(
                    **self._names,
                    model=name,
                    feature=feature,
                    importance=value,
                    importance_low=low,
                    importance_high=high,
                )

    def effects(self) -> Iterator[DriverEffect]:
        """The regression's held-out predictions are the covariates (Guo et al., 2021), so a poor fit biases nothing."""
        experiment, reader = self.evidence.experiment, Reader.of(self.evidence, self._metric)
        variants, outcome = list(experiment.variants), self._sample.means
        predictions = {name: self._validations["regression"].given(0, number) for number, name in enumerate(variants)}
        for variant in experiment.treatments:
            arms = experiment.control, variant
            methods: dict[Literal["classical", "adjusted"], list[Floats]] = {
                "classical": [outcome],
                "adjusted": [outcome, *(predictions[arm] for arm in arms)],
            }
            for method, columns in methods.items():
                control, treated = (self._periods(arm, columns) for arm in arms)
                effect = moment_effects(self._metric, control, treated).adjusted
                reading = reader.read(effect)
                yield DriverEffect(
                    **self._names,
                    variant=variant,
                    method=method,
                    difference=effect.difference,
                    std_error=effect.std_error,
                    ci_low=reading.difference_interval.low,
                    ci_high=reading.difference_interval.high,
                    lift=effect.lift,
                    p_value=reading.p_value,
                    variance_removed=effect.variance_removed,
                    confidence=1 - reader.alpha,
                    reason=reading.reason,
                )

    def levels(self) -> Iterator[DriverLevel]:
        cells = self.cells.assign(total=self.cells["units"] * self.cells["mean"])
        for number, driver in enumerate(self.evidence.experiment.drivers, 1):
            sums = cells.groupby([f"level_{number}", "variant"])[["units", "total"]].sum().to_dict("index")
            for level, label in name_levels(self._level_rows(number), self._most_levels).items():
                for variant in self.evidence.experiment.variants:
                    if own := sums.get((level, variant)):
                        units, mean = int(own["units"]), own["total"] / own["units"]
                        yield DriverLevel(
                            **self._names, driver=driver, level=label, variant=variant, units=units, mean=mean
                        )

    def notes(self) -> Iterator[str]:
        experiment, kind = self.evidence.experiment, self.evidence.experiment.metrics[0].type
        if kind in ("ratio", "quantile"):
            part = "its numerator" if kind == "ratio" else "the values that it is taken from"
            yield f"The metric is a {kind}, so every figure here is of the mean of {part}."
        if self._most_levels < FINEST:
            yield f"To bound the cells, each driver keeps {self._most_levels} levels. Fewer drivers would keep more."
        for number, driver in enumerate(experiment.drivers, 1):
            if not self._level_rows(number):
                yield f"`{driver}` has no value that ten units share. It could be an id, so its values are not used."

    @cached_property
    def _metric(self) -> Metric:
        metric = by_default_test(self.evidence.experiment.metrics[0])
        return replace(metric, type="sum", slots=metric.slots[:1]) if metric.type in ("ratio", "quantile") else metric

    @property
    def _names(self) -> dict[str, Any]:
        return {"experiment": self.evidence.experiment.name, "metric": self._metric.name}

    @property
    def _most_levels(self) -> int:
        return int(self.cells["most_levels"].iloc[0])

    @cached_property
    def _features(self) -> list[tuple[str, Any, bool]]:
        """Each one's name, its level in each cell, and whether levels have an order."""
        experiment, cells = self.evidence.experiment, self.cells
        variants = cells["variant"].map({name: number for number, name in enumerate(experiment.variants)})
        features: list[tuple[str, Any, bool]] = [("(variant)", variants, False)]
        for number, driver in enumerate(experiment.drivers, 1):
            is_ordered = any(row.kind != "category" for row in self._level_rows(number))
            features.append((driver, cells[f"level_{number}"], is_ordered))
        if cells["stratum"].nunique() > 1:  # or the variant would stand in for the calendar
            features.append(("(period)", cells["stratum"].rank(method="dense"), True))
        return features

    @cached_property
    def _sample(self) -> predictors.Sample:
        _, columns, is_ordered = zip(*self._features, strict=True)
        units, means = (self.cells[name].to_numpy(dtype=float) for name in ("units", "mean"))
        is_binary = self._metric.type == "conversion"
        # The order of a warehouse's sums must not change a model, so counts of conversions are made whole again.
        means = (means * units).round() / units if is_binary else means
        return predictors.Sample(np.column_stack(columns).astype(np.int64), is_ordered, units, means, is_binary)

    @cached_property
    def _variances(self) -> Floats:
        return self.cells["variance"].to_numpy(dtype=float).clip(0)

    @cached_property
    def _validations(self) -> dict[ModelName, Validation]:
        folds = self.cells["fold"].to_numpy(dtype=np.int64)
        return {name: Validation(fit, self._sample, self._variances, folds) for name, fit in MODELS.items()}

    def _level_rows(self, driver: int) -> list[Any]:
        return [row for row in self.evidence.rows("driver_levels") if row.driver == driver]

    def _relative(self, change: Change, tests: int = 1) -> tuple[float, float, float]:
        reach = normal_critical(self.evidence.experiment.alpha / 2 / tests) * change.std_error
        base = self._validations["base_rate"].loss
        return change.mean / base, (change.mean - reach) / base, (change.mean + reach) / base

    def _periods(self, variant: str, columns: list[Floats]) -> dict[int, Moments]:
        strata, values = self.cells["stratum"].to_numpy(dtype=int), np.column_stack(columns)
        own = (self.cells["variant"] == variant).to_numpy()
        rows = {stratum: own & (strata == stratum) for stratum in set(strata[own].tolist())}
        return {
            key: moments_of_cells(self._sample.units[at], values[at], self._variances[at]) for key, at in rows.items()
        }
