"""An experiment and its metrics, as the dbt package resolved them."""

from dataclasses import MISSING, dataclass, fields
from datetime import date
from typing import Any, Literal

from liftline.stats import Alternative, Correction, Kind

Role = Literal["primary", "secondary", "guardrail"]
DesignName = Literal["fixed", "sequential", "group_sequential", "sprt"]


@dataclass(frozen=True)
class Slot:
    """One total that the experiment keeps for each unit."""

    number: int
    input: str
    measure: str
    type: str
    is_timed: bool
    first_day_number: int
    last_day_number: int | None
    until: str | None
    cap: float | None


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    format: str | None
    type: str
    better: Literal["higher", "lower"]
    q: float | None
    role: Role
    test: str
    alternative: Alternative
    margin: float | None
    mde: float | None
    absolute: bool
    slots: tuple[Slot, ...]
    covariates: tuple[str, ...]
    missing: Literal["zero", "skip"] | None = None  # as stated; `skip` makes a sum a ratio over "has a value"
    # Known only from the data, and set by `with_caps`.
    cap: float | None = None
    denominator_cap: float | None = None
    cap_note: str | None = None  # such as "capped at £120.00"; the label ends with it

    @property
    def columns(self) -> tuple[str, ...]:
        """The variables that hold its numerator and any denominator."""
        return tuple(f"value_{slot.number}" for slot in self.slots)

    @property
    def kind(self) -> Kind:
        if self.type == "conversion" and self.test not in ("welch", "student"):
            return "conversion"
        return "ratio" if self.type == "ratio" else "mean"

    @property
    def sign(self) -> int:
        """1 if a rise is good, and -1 if it is bad."""
        return 1 if self.better == "higher" else -1

    @property
    def needs_fixed_design(self) -> bool:
        return self.test in ("student", "chi_square", "fisher", "mann_whitney", "quantile")


@dataclass(frozen=True)
class Experiment:
    name: str
    label: str
    hypothesis: str | None
    variants: dict[str, float]
    control: str
    ramps: dict[date, dict[str, float]]
    is_timed: bool
    timezone: str
    start: date | None
    end: date | None
    stopped: date | None
    metrics: tuple[Metric, ...]
    segments: list[str]
    stratify: list[str] | None
    drivers: list[str]
    targeting: dict[str, Any] | None
    lookback_days: int
    quarters: list[list[int]]
    alpha: float
    power: float
    correction: Correction
    correction_over: Literal["primary", "all"]
    design: DesignName
    design_is_stated: bool | None
    planned_units: int | None
    min_days: int
    cuped: bool
    accept: dict[str, str]
    archived: bool

    @classmethod
    def from_json(cls, definition: dict[str, Any]) -> "Experiment":
        slots = {slot["number"]: _build(Slot, slot) for slot in definition["slots"]}
        metrics = tuple(
            _build(
                Metric,
                metric,
                format=metric["format"] or ("percent" if metric["type"] == "conversion" else None),
                slots=tuple(slots[number] for number in metric["slots"]),
                covariates=tuple(metric["covariates"]),
            )
            for metric in definition["metrics"]
        )
        days = {key: definition[key] and date.fromisoformat(definition[key]) for key in ("start", "end", "stopped")}
        ramps = {date.fromisoformat(day): weights for day, weights in sorted(definition["ramps"].items())}
        label = definition["label"] or definition["name"]
        experiment: Experiment = _build(cls, definition, label=label, metrics=metrics, ramps=ramps, **days)
        return experiment

    @property
    def treatments(self) -> list[str]:
        return [variant for variant in self.variants if variant != self.control]

    def metric(self, name: str) -> Metric:
        return next(metric for metric in self.metrics if metric.name == name)

    def is_corrected(self, metric: Metric) -> bool:
        return metric.role == "primary" or self.correction_over == "all"

    @property
    def family_size(self) -> int:
        return sum(map(self.is_corrected, self.metrics)) * len(self.treatments)

    def weights_on(self, day: date) -> dict[str, float]:
        return next((weights for start, weights in reversed(self.ramps.items()) if start <= day), self.variants)


def _build(kind: Any, definition: dict[str, Any], **converted: Any) -> Any:
    """A field that the definition lacks, as an older one may, takes its default or None."""
    names = [field.name for field in fields(kind) if field.name in definition or field.default is MISSING]
    return kind(**{name: definition.get(name) for name in names} | converted)
