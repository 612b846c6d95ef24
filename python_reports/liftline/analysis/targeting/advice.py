"""What follows from the four groups: keep, widen, retrain the model or redesign the action."""

from dataclasses import dataclass

from liftline import wording
from liftline.analysis.definitions import Experiment
from liftline.analysis.results import Comparison, Verdict
from liftline.analysis.targeting import phrases
from liftline.analysis.targeting.economics import Economics, Figures
from liftline.analysis.targeting.results import Action, Advice, Campaign, Direction, Uplift

LEAST_USEFUL_LIFT = 1.5

_CHECK_THE_MODEL = "Check first that its score, its label and the cut-off are not the wrong way round."

_UNDECIDED: dict[Verdict, tuple[Action, str]] = {
    "invalid": ("invalid", "Change nothing on these figures. Mend the failed check first."),
    "keep_running": ("wait", "The test has not reached a decision, so change neither the model nor the action yet."),
    "pause": ("wait", "The action shows early harm, so pause it. Judge the model and the action once windows close."),
    "review": ("review", "The test ended without a clear verdict, so these figures are a guide and no more."),
}


def advise(
    experiment: Experiment, verdict: Verdict, headline: Comparison, campaigns: list[Campaign], uplift: Uplift | None
) -> Advice:
    """`campaigns` has one variant's groups for each metric, and `headline` is its first primary's comparison."""
    case = _Case(experiment, verdict, headline, campaigns, uplift)
    action, explanation = _UNDECIDED.get(verdict) or (case.if_it_works() if verdict == "ship" else case.if_it_fails())
    found = phrases.summary(experiment.metrics[0], campaigns[0], headline)
    summary = f"So far, {found}." if verdict in _UNDECIDED else f"In short, {found}."
    return Advice(
        experiment=experiment.name,
        metric=headline.metric,
        variant=headline.variant,
        advice=action,
        summary="The experiment is invalid, so its groups cannot be compared." if verdict == "invalid" else summary,
        explanation=explanation,
    )


@dataclass(frozen=True)
class _Case:
    experiment: Experiment
    verdict: Verdict
    headline: Comparison
    campaigns: list[Campaign]
    uplift: Uplift | None

    def if_it_fails(self) -> tuple[Action, str]:
        campaign = self.campaigns[0]
        fails_on_first_primary = self.verdict == "no_detectable_effect" or self.headline.direction == "worse"
        if fails_on_first_primary and self._others_gain and (self._interaction == "worse" or self._picks_low_risk):
            return "retrain", "The action helps the units that the model passes over, and not those that it picks."
        if self.verdict == "no_detectable_effect" and self._picks_low_risk and not campaign.units_c:
            return "retrain", f"{self._picks}, so the action was tried where it had least to gain. {_CHECK_THE_MODEL}"
        model = "The model tells units apart, so keep it. " if phrases.separates(campaign) else ""
        if self._picks_have_less_to_gain:
            model = f"{self._picks}. Keep it only if that is what it is for. "
        if self.verdict == "do_not_ship":
            return "redesign", f"{model}The action does harm among the selected. Stop it, and try another."
        return "redesign", (
            f"{model}The action is not shown to help the selected. Try a stronger one, or test this one on more "
            "units if an effect inside its interval would be worth having."
        )

    def if_it_works(self) -> tuple[Action, str]:
        campaign = self.campaigns[0]
        if self._others_are_helped and self._interaction == "worse":
            return "retrain", "The action does more for the units that the model passes over than for its picks."
        if self._model_is_in_doubt and self._picks_low_risk and not self._selected_seem_to_gain_more:
            return "retrain", (
                f"The action works, but on the units with least to gain. {self._picks}, and are not shown to respond "
                f"more. {_CHECK_THE_MODEL} {self._how_to_test_response}"
            )
        if self._pays(self._selected) == "worse":
            return "redesign", "The action works, but it costs more than it earns, even among the selected."
        if self._others_gain:
            less = ", though by less than it helps the selected" if self._interaction == "better" else ""
            pays = ", and pays its cost there" if self._economics.cost else ""
            return "widen", f"The action also helps the units that were not selected{less}{pays}.{self._weigh_cost}"
        if self._wider_share:
            return "widen", (
                "The others as a whole are not shown to be worth treating, but those just under the cut-off are. "
                f"Lower it to take in about the top {self._wider_share:.0%}."
            )
        if self._model_is_idle and self._interaction != "better" and campaign.units_c:
            return (
                "retrain",
                "The action works, but the model's picks are much like the rest, and are not shown to gain more.",
            )
        if self._model_is_idle and not campaign.units_c:
            return "retrain", (
                "The action works, but the model's picks are much like the rest. If it predicts who responds "
                "rather than the outcome, treat some of the others to test that."
            )
        if self._model_is_in_doubt:
            return "review", (
                "The action works, so go on with it, but the test does not show that the model picks well. "
                f"{self._picks}, which is right only if they respond more. {self._how_to_test_response}"
            )
        works = "helps" if self._helps else "passes its test among"
        return "keep", f"The action {works} the selected.{self._cost_caveat} {self._why_not_wider}"

    @property
    def _selected(self) -> Figures:
        """The headline, unless its test leaves an end of the interval open."""
        headline, campaign = self.headline, self.campaigns[0]
        if headline.ci_low is None or headline.ci_high is None:
            return campaign.effect_selected, campaign.effect_selected_low, campaign.effect_selected_high
        return headline.difference, headline.ci_low, headline.ci_high

    @property
    def _cost_caveat(self) -> str:
        gain = self._economics.gain(self._selected)[0]
        if not self._economics.cost or gain is None or self._pays(self._selected) == "better":
            return ""
        if gain < 0:
            return " It is estimated to cost more than it earns there, though that could be chance."
        return " It is not shown to pay its cost there."

    @property
    def _economics(self) -> Economics:
        return Economics.of(self.experiment)

    @property
    def _others(self) -> Figures:
        campaign = self.campaigns[0]
        return campaign.effect_others, campaign.effect_others_low, campaign.effect_others_high

    @property
    def _helps(self) -> bool:
        """Today, or by a sequential win that stands. To stay within a margin is not to help."""
        has_won_earlier = self.headline.won_on is not None and not self.experiment.metrics[0].margin
        return self.headline.direction == "better" or has_won_earlier

    @property
    def _others_are_helped(self) -> bool:
        return self._direction(self.campaigns[0], *self._others[1:]) == "better" and not self._harmed_among_others

    @property
    def _others_gain(self) -> bool:
        return self._others_are_helped and (not self._economics.cost or self._pays(self._others) == "better")

    @property
    def _wider_share(self) -> float | None:
        """The best audience, if it holds the whole selection and is shown to gain more than any that small."""
        if not self.uplift or not self.uplift.audience.top_share or self._harmed_among_others:
            return None
        best, bands = self.uplift.audience.top_share, self.uplift.bands
        selected_share = sum(band.selected_units for band in bands) / self.uplift.audience.ranked_units
        holds_selection = all(band.from_share < best for band in bands if band.selected_units)
        # The sizes tried are up to 5% apart, so the one at or just above the cut-off must have lost too.
        at_cut_off = next(
            (point.top_share for point in self.uplift.qini if point.top_share >= selected_share - 0.005), 1
        )
        return best if holds_selection and (self.uplift.audience.top_share_low or 0) > at_cut_off else None

    @property
    def _interaction(self) -> Direction | None:
        """`better` where the selected gain more than the others."""
        campaign = self.campaigns[0]
        return self._direction(campaign, campaign.interaction_low, campaign.interaction_high)

    @property
    def _harmed_among_others(self) -> list[str]:
        return [
            phrases.noun(metric)
            for metric, campaign in zip(self.experiment.metrics, self.campaigns, strict=True)
            if metric.role != "secondary"
            and self._direction(campaign, campaign.effect_others_low, campaign.effect_others_high) == "worse"
        ]

    @property
    def _model_is_idle(self) -> bool:
        """Its interval rules out a useful lift in either direction. A wide one shows only that units were few."""
        low, high = self.campaigns[0].model_lift_low, self.campaigns[0].model_lift_high
        is_narrow = low is not None and high is not None and low > 1 / LEAST_USEFUL_LIFT and high < LEAST_USEFUL_LIFT
        return is_narrow and not phrases.separates(self.campaigns[0])

    @property
    def _picks_are_lower(self) -> bool:
        """Untreated. The multiple is taken period by period, so it comes before the pooled means."""
        campaign = self.campaigns[0]
        if campaign.model_lift is not None:
            return campaign.model_lift < 1
        return (campaign.mean_b or 0) < (campaign.mean_d or 0)

    @property
    def _picks(self) -> str:
        subject = phrases.noun(self.experiment.metrics[0])
        return f"The model's picks have {'lower' if self._picks_are_lower else 'higher'} {subject} than the rest"

    @property
    def _counts_successes_of_most(self) -> bool:
        """Such as retention. What an action can change is then the few failures, as with churn."""
        metric = self.experiment.metrics[0]
        return metric.type == "conversion" and metric.sign > 0 and (self.campaigns[0].mean_d or 0) > 0.5

    @property
    def _picks_have_less_to_gain(self) -> bool:
        """If the action changed every unit's outcome in the same proportion."""
        return phrases.separates(self.campaigns[0]) and self._picks_are_lower != self._counts_successes_of_most

    @property
    def _picks_low_risk(self) -> bool:
        """The action is to prevent a loss, and the picks have less of it. Low spenders may be picked on purpose."""
        prevents_a_loss = self.experiment.metrics[0].sign < 0 or self._counts_successes_of_most
        return prevents_a_loss and self._picks_have_less_to_gain

    @property
    def _selected_seem_to_gain_more(self) -> bool:
        """By the estimate alone."""
        return self.experiment.metrics[0].sign * (self.campaigns[0].interaction or 0) > 0

    @property
    def _model_is_in_doubt(self) -> bool:
        """Its picks have less to gain, and nothing shows that they make up for it, as an uplift model's would."""
        if not self._helps or not self._picks_have_less_to_gain:
            return False
        picks_respond_more = self._interaction == "better" or (
            self._selected_seem_to_gain_more and self._others_respond_less
        )
        return not picks_respond_more and not self._harmed_among_others

    @property
    def _others_respond_less(self) -> bool:
        """Their interval rules out a change in the same proportion as among the selected."""
        campaign, (_, low, high) = self.campaigns[0], self._others
        selected, others = campaign.mean_b or 0, campaign.mean_d or 0
        if self._counts_successes_of_most:
            selected, others = 1 - selected, 1 - others
        if low is None or high is None or campaign.effect_selected is None or min(selected, others) <= 0:
            return False
        proportional = campaign.effect_selected * others / selected
        return self._direction(campaign, low - proportional, high - proportional) == "worse"

    @property
    def _how_to_test_response(self) -> str:
        more = "more" if self.campaigns[0].units_c else "some"
        return f"If it is meant to find who responds, treat {more} of the others to test that."

    @property
    def _weigh_cost(self) -> str:
        return "" if self._economics.cost else " Give a `cost` and a `value` to see whether it pays there."

    @property
    def _why_not_wider(self) -> str:
        campaign = self.campaigns[0]
        if self._harmed_among_others:
            return f"Do not widen it: among the others it worsens {wording.listed(self._harmed_among_others)}."
        if not campaign.units_c:
            return "None of the others was treated, so the test cannot say whether a wider audience would gain."
        if campaign.effect_others_p_value is None:
            return f"Its effect on the others is untested: {campaign.reason}."
        if self._direction(campaign, *self._others[1:]) != "better":
            return "It is not shown to help the others, so there is no case for a wider audience."
        if self._economics.reason:
            return f"It helps the others too, but whether that pays is unknown: {self._economics.reason}."
        return "It helps the others too, but is not shown to pay its cost there."

    def _pays(self, effect: Figures) -> Direction | None:
        _, low, high = self._economics.gain(effect)
        return _side(low, high, 1) if self._economics.cost else None

    def _direction(self, campaign: Campaign, low: float | None, high: float | None) -> Direction | None:
        sign = self.experiment.metric(campaign.metric).sign
        direction = _side(low, high, sign)
        return direction if campaign.decides or direction == "worse" else None


def _side(low: float | None, high: float | None, sign: int) -> Direction | None:
    """Which side of 0 an interval lies on, if it lies on one."""
    side = 1 if (low or 0) > 0 else -1 if (high or 0) < 0 else 0
    return None if not side else "better" if side == sign else "worse"
