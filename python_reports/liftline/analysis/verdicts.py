"""The verdict on each variant: the first rule that holds."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from liftline.analysis.checks import holds_back, invalidates
from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import Finding, findings_on, latest_findings
from liftline.analysis.histories import History
from liftline.analysis.results import Check, Verdict


@dataclass(frozen=True)
class Standing:
    """Where one variant stands on one day, given its findings and the experiment's checks."""

    evidence: Evidence
    variant: str
    findings: list[Finding]
    checks: list[Check]
    first_win: "Standing | None" = None  # on the first day that met every condition for `ship`

    @cached_property
    def verdict(self) -> Verdict:
        if self.failed_checks:
            return "invalid"
        if self.harmed or (self.losers and not self.gainers):
            return "do_not_ship"
        if self.alarms and "early_harm" not in self.evidence.experiment.accept:
            return "pause"
        if self.has_won and not self.losers and not self.holding_checks:
            return "ship"
        if not self.is_over:
            return "keep_running"
        is_unsettled = self.decisive or self.holding_checks or self.undecided_but_clear or self.was_cut_short
        return "review" if is_unsettled else "no_detectable_effect"

    @property
    def failed_checks(self) -> list[Check]:
        return list(filter(invalidates, self.checks))

    @property
    def holding_checks(self) -> list[Check]:
        return [check for check in self.checks if holds_back(check) and check.variant == self.variant]

    @property
    def primaries(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.metric.role == "primary"]

    @property
    def guardrails(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.metric.role == "guardrail"]

    @property
    def winners(self) -> list[Finding]:
        return [finding for finding in self.primaries if finding.wins] if self._may_decide else []

    @property
    def gainers(self) -> list[Finding]:
        """Unlike `winners`, these need not be allowed to decide yet, and must do more than stay within a margin."""
        return [finding for finding in self.primaries if finding.is_better]

    @property
    def losers(self) -> list[Finding]:
        """A loss that comes only from how blanks were read is no more trusted than such a win."""
        doubted = {check.about for check in self.holding_checks if check.check == "missing_values"}
        return [finding for finding in self.primaries if finding.harm and finding.metric.name not in doubted]

    @property
    def harmed(self) -> list[Finding]:
        return [finding for finding in self.guardrails if finding.harm]

    @property
    def alarms(self) -> list[Finding]:
        """What fails `early_harm`: harm on open windows, or a loss set against a gain that is not yet a win."""
        undecided_losers = [] if self.winners or not self.gainers else self.losers
        early = [finding for finding in self.primaries + self.guardrails if finding.early_harm]
        return early + [finding for finding in undecided_losers if not finding.early_harm]

    @property
    def unproven(self) -> list[Finding]:
        """The guardrails that could not be tested, or are not shown to be within their margins."""
        return [finding for finding in self.guardrails if not _is_proven(finding)]

    @property
    def undecided_but_clear(self) -> list[Finding]:
        """The primaries whose intervals exclude zero, though they neither won nor lost."""
        return [finding for finding in self.primaries if finding.reading.significant]

    @property
    def wins_today(self) -> bool:
        return bool(self.winners) and not self.unproven

    @property
    def has_won(self) -> bool:
        return self.wins_today or self.first_win is not None

    @property
    def decisive(self) -> list[Finding]:
        """The winners: today's, or those of a win that stands from an earlier day."""
        return self.first_win.winners if self.first_win and not self.winners else self.winners

    @property
    def winners_as_of_today(self) -> list[Finding]:
        """Today's findings of the `decisive` metrics."""
        won = [finding.history for finding in self.decisive]
        return [finding for finding in self.primaries if finding.history in won]

    @property
    def day(self) -> date:
        """The last day of data behind its primaries and guardrails."""
        return max(min(finding.day, finding.point.day) for finding in self.primaries + self.guardrails)

    @cached_property
    def is_at_horizon(self) -> bool:
        experiment = self.evidence.experiment
        if experiment.design == "fixed":
            return all(map(self.evidence.is_complete, experiment.metrics))
        awaited = self.unproven if self.winners and not self.losers else []
        can_decide = [finding for finding in self.primaries if not finding.metric.needs_fixed_design]
        return all(finding.is_at_horizon for finding in awaited or can_decide or self.primaries)

    @property
    def is_over(self) -> bool:
        return self.is_at_horizon or self.evidence.has_counted_stop

    @property
    def was_cut_short(self) -> bool:
        """An archive can hold a stopped test whose open windows were never counted."""
        is_whole = all(self.evidence.has_everyone(finding.metric) for finding in self.primaries)
        return self.evidence.experiment.design == "fixed" and not is_whole

    @property
    def _may_decide(self) -> bool:
        return self.evidence.experiment.design != "fixed" or self.is_over


def judge(evidence: Evidence, histories: list[History], checks: list[Check]) -> list[Standing]:
    """Each treatment's standing today."""
    latest, stopped = latest_findings(histories), evidence.experiment.stopped
    standings = []
    for variant in evidence.experiment.treatments:
        standing = Standing(evidence, variant, _of(variant, latest), checks)
        if evidence.experiment.design != "fixed":
            # A stop gives no second look to a test that had reached its horizon.
            if stopped and evidence.is_stopped and (before := standing_on(standing, histories, stopped)).is_at_horizon:
                standing = before
            standing = replace(standing, first_win=_first_win(standing, histories))
        standings.append(standing)
    return standings


def standing_on(today: Standing, histories: list[History], day: date) -> Standing:
    """On an earlier day of the restated series. Checks are not restated."""
    return Standing(today.evidence, today.variant, _of(today.variant, findings_on(histories, day)), [])


def _first_win(today: Standing, histories: list[History]) -> Standing | None:
    """A sequential test's error rate covers every day on which it was read, so one day's win is enough."""
    deciding = today.primaries + today.guardrails
    days = {point.day for finding in deciding for point in finding.history.points}
    first_lead = min((finding.history.first_lead for finding in today.primaries), default=date.max)
    standings = (standing_on(today, histories, day) for day in sorted(days) if day >= first_lead)
    return next((standing for standing in standings if standing.wins_today and standing.verdict == "ship"), None)


def _is_proven(guardrail: Finding) -> bool:
    has_passed = guardrail.is_within_margin if guardrail.metric.margin else guardrail.is_tested
    return guardrail.has_enough_days and (has_passed or guardrail.is_one_constant)


def _of(variant: str, findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.variant == variant]
