"""Every test of one metric of one variant, on each day, under the experiment's design."""

from bisect import bisect_right
from dataclasses import replace
from datetime import date
from functools import cached_property

from liftline import stats
from liftline.analysis import harm
from liftline.analysis.definitions import Metric
from liftline.analysis.effects import uses_ranks
from liftline.analysis.evidence import Evidence
from liftline.analysis.harm import Harm
from liftline.analysis.series import Point, mature_series, provisional_series
from liftline.stats import Design, Hypothesis, Look, Reading


class History:
    """Each list has an item for each of `points`. If a stop needs a look of its own, that is the last."""

    def __init__(
        self, evidence: Evidence, metric: Metric, variant: str, points: list[Point], provisional: list[Point]
    ) -> None:
        self.evidence = evidence
        self.experiment = evidence.experiment
        self.metric = metric
        self.variant = variant
        self.points = points
        self.provisional = provisional
        self._before_stop = [point for point in points if not point.is_stop]

    def position_on(self, day: date) -> int:
        """Of the last point by this day that no stop had a part in."""
        return bisect_right(self._before_stop, day, key=lambda point: point.day) - 1

    @property
    def last_day(self) -> date:
        return self.points[-1].day

    @cached_property
    def readings(self) -> list[Reading]:
        return self._read(self._design(of_own_mde=True)[1], Hypothesis(self.metric.alternative), self._alpha)

    @cached_property
    def provisional_readings(self) -> list[Reading]:
        """To show. Ranks have none, since a day's sums do not give them."""
        design = stats.Fixed() if self.experiment.design == "fixed" else stats.Watch()
        looks = [] if uses_ranks(self.metric) else [point.look for point in self.provisional]
        return stats.read(design, looks, Hypothesis(self.metric.alternative), self._alpha)

    @property
    def first_lead(self) -> date:
        """The first day on which it might have won, before any correction; `date.max` if there is none."""
        days = zip(self._before_stop, self.safety or self.readings, strict=False)
        return next((point.day for point, reading in days if reading.decides and reading.significant), date.max)

    @cached_property
    def safety(self) -> list[Reading] | None:
        """Whether the metric is shown to be within its margin, if it has one."""
        if not self.metric.margin:
            return None
        # Holm's and BH's levels depend on the other results, so a margin takes Bonferroni's.
        alpha = self.experiment.alpha / (1 if self.experiment.correction == "none" else self._tests)
        return self._read(self._design(of_own_mde=False)[1], self._against_margin(worse=False), alpha)

    @cached_property
    def harm_tests(self) -> list[Reading] | None:
        """Whether it is worse, by more than any margin. A secondary with no margin has no such test."""
        metric = self.metric
        if metric.role == "secondary" and not metric.margin:
            return None
        level = {"primary": self._levels.primary, "guardrail": self._levels.guardrail}
        design = self._design(of_own_mde=False)[1]
        if metric.needs_fixed_design and self.experiment.design != "fixed":
            design = stats.Watch()
        hypothesis = self._against_margin(worse=True)
        return self._read(design, hypothesis, level.get(metric.role, self.experiment.alpha / 2), for_harm=True)

    @cached_property
    def watch(self) -> list[Reading]:
        """The test of harm on each day of the provisional series."""
        return self._watch(self.provisional) if harm.is_watched_while_open(self.evidence, self.metric) else []

    @cached_property
    def interim_watch(self) -> list[Reading]:
        """A fixed test has one look, so harm to its mature units before then needs a watch."""
        if self.experiment.design != "fixed" or not self.experiment.is_timed or self.metric.role == "secondary":
            return []
        return self._watch(self._before_stop)

    def harm_shown(self, position: int) -> Reading | None:
        """A sequential boundary holds from the first day: `min_days` is there to delay a win."""
        if self.harm_tests is None:
            return None
        test = self.harm_tests[position]
        if test.significant and (test.decides or self.experiment.design != "fixed"):
            return test
        return next((watch for watch in self.interim_watch[position : position + 1] if watch.significant), None)

    def mature_harm_by(self, position: int) -> Harm | None:
        """The first that whole windows or a planned stop showed. Like a win, it stands."""
        first = self._first_harm
        return first[1] if first and first[0] <= position else None

    def early_harm_on(self, day: date) -> Harm | None:
        position = bisect_right(self.provisional, day, key=lambda point: point.day) - 1
        return self._early_harm[position] if position >= 0 and self._early_harm else None

    @property
    def harm_at_stop(self) -> Harm | None:
        """Ranks have no watch on open windows, so an unplanned stop is the first sight of them."""
        shown = self.harm_shown(len(self.points) - 1) if self.is_cut_by_choice and uses_ranks(self.metric) else None
        return Harm(self.last_day, shown) if shown else None

    @property
    def is_cut_by_choice(self) -> bool:
        return self.evidence.is_cut(self.metric) and self.evidence.stop == "unplanned"

    def design_name(self, position: int) -> str:
        is_unplanned_stop = self.points[position].is_stop and self.evidence.stop == "unplanned"
        has_own_look = is_unplanned_stop and not self.readings[position].finished
        return "watch" if has_own_look else self._design(of_own_mde=True)[0]

    @property
    def _tests(self) -> int:
        return self.experiment.family_size if self.experiment.is_corrected(self.metric) else 1

    @property
    def _alpha(self) -> float:
        return stats.interval_alpha(self.experiment.alpha, self._tests, self.experiment.correction)

    @cached_property
    def _levels(self) -> harm.HarmLevels:
        return harm.harm_levels(self.evidence)

    def _against_margin(self, worse: bool) -> Hypothesis:
        metric = self.metric
        side: stats.Alternative = "less" if (metric.sign > 0) == worse else "greater"
        return Hypothesis(side, -metric.sign * (metric.margin or 0), metric.absolute)

    def _design(self, of_own_mde: bool) -> tuple[str, Design]:
        """Wald's test is only of the effect that was planned for, so margins and harm take a confidence sequence."""
        experiment, metric = self.experiment, self.metric
        if experiment.design != "fixed" and metric.needs_fixed_design and metric.role == "guardrail":
            return "watch", stats.Watch(experiment.min_days)
        if experiment.design == "fixed" or metric.needs_fixed_design:
            return "fixed", stats.Fixed()
        if experiment.design == "group_sequential" and experiment.planned_units:
            return "group_sequential", stats.GroupSequential(
                experiment.planned_units, experiment.min_days, experiment.power
            )
        if experiment.design == "sprt" and metric.mde and of_own_mde:
            return "sprt", stats.Sprt(metric.mde, metric.absolute, experiment.min_days, experiment.power)
        return "sequential", stats.Sequential(experiment.planned_units, experiment.min_days)

    def _read(self, design: Design, hypothesis: Hypothesis, alpha: float, for_harm: bool = False) -> list[Reading]:
        looks = [self._harm_look(point) if for_harm else point.look for point in self.points]
        readings = stats.read(design, looks[: len(self._before_stop)], hypothesis, alpha)
        if isinstance(design, stats.Fixed) and self.experiment.design != "fixed":
            readings = [replace(reading, rule=replace(reading.rule, decides=False)) for reading in readings]
        if not self.points[-1].is_stop:
            return readings
        if readings[-1].finished:
            return readings + readings[-1:]
        # A day that may have been chosen from the results has only its own share of alpha.
        unplanned = stats.Watch(0 if for_harm else self.experiment.min_days)
        at_stop = unplanned if self.evidence.stop == "unplanned" else stats.Fixed()
        return readings + stats.read(at_stop, looks[-1:], hypothesis, alpha)

    def _watch(self, points: list[Point]) -> list[Reading]:
        looks = list(map(self._harm_look, points))
        return stats.read(stats.Watch(), looks, self._against_margin(worse=True), self._levels.watch)

    def _harm_look(self, point: Point) -> Look:
        """With few events, a mean that looks worse is tested by how many units had one."""
        metric = self.metric
        looks_worse = metric.sign * (point.observed.difference or 0) < 0
        has_absolute_margin = metric.margin and metric.absolute
        if point.few_events and looks_worse and not has_absolute_margin:
            return replace(point.look, effect=point.few_events)
        return point.look

    @cached_property
    def _first_harm(self) -> tuple[int, Harm] | None:
        for position, point in enumerate(self._before_stop if self.is_cut_by_choice else self.points):
            if shown := self.harm_shown(position):
                return position, Harm(point.day, shown)
        return None

    @cached_property
    def _early_harm(self) -> list[Harm | None]:
        watch = zip((point.day for point in self.provisional), self.watch, strict=False)
        return harm.early_harm(self.evidence, self.metric, watch, lambda day: self.readings[self.position_on(day)])


def read_histories(evidence: Evidence) -> list[History]:
    """By metric, and then by variant."""
    histories = []
    for metric in evidence.experiment.metrics:
        mature, provisional = mature_series(evidence, metric), provisional_series(evidence, metric)
        histories += [
            History(evidence, metric, variant, mature[variant], provisional[variant])
            for variant in evidence.experiment.treatments
        ]
    return histories
