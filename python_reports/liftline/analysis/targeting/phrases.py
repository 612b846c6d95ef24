"""The four groups in a sentence: "the model finds 4 times the churn; the action halves it"."""

from liftline import wording
from liftline.analysis.definitions import Metric
from liftline.analysis.results import Comparison
from liftline.analysis.targeting.results import Campaign

ROUNDING = 0.06  # how far a figure may lie from the round number that stands for it


def summary(metric: Metric, campaign: Campaign, headline: Comparison) -> str:
    return f"{_model(noun(metric), campaign)}; {_action(metric, headline)}"


def noun(metric: Metric) -> str:
    """A label within a sentence. One that opens with an acronym keeps its capitals."""
    label = metric.label.replace("_", " ") if metric.label.partition(" (")[0] == metric.name else metric.label
    return label if any(map(str.isupper, label.partition(" ")[0][1:])) else label[:1].lower() + label[1:]


def multiple(value: float | None) -> str:
    return wording.MISSING if value is None else f"{wording.amount(value)}×"


def separates(campaign: Campaign) -> bool:
    """Whether the untreated who were selected are shown to differ from those who were not."""
    return campaign.model_lift_p_value is not None and campaign.model_lift_p_value < 1 - campaign.confidence


def _model(subject: str, campaign: Campaign) -> str:
    lift = campaign.model_lift
    if campaign.model_lift_p_value is None:
        return f"the model cannot be judged on {subject}"
    if not separates(campaign):
        return f"the model's picks show no clear difference in {subject}"
    if not lift:
        return f"the model finds {'higher' if (campaign.mean_b or 0) > (campaign.mean_d or 0) else 'lower'} {subject}"
    if lift < 1.5:
        return f"the model finds {_percent(lift - 1)} {'higher' if lift > 1 else 'lower'} {subject}"
    is_whole = _is_about(round(lift), lift, campaign.model_lift_low, campaign.model_lift_high)
    times = f"{lift:,.0f}" if is_whole or lift >= 10 else f"{lift:.1f}"
    return f"the model finds {'twice' if times == '2' else times + ' times'} the {subject}"


def _action(metric: Metric, headline: Comparison) -> str:
    if headline.p_value is None or headline.difference is None:
        return "the action cannot be judged"
    if not headline.significant:
        # A one-sided test says nothing of the other side.
        unseen = {"less": "lower", "greater": "raise"}.get(metric.alternative)
        return f"the action is not shown to {unseen} it" if unseen else "the action has no detectable effect on it"
    if metric.test == "mann_whitney":  # the means may lie the other way
        is_higher = (headline.direction == "better") == (metric.sign > 0)
        return f"the action tends to {'raise' if is_higher else 'lower'} it"
    verb = "raises" if headline.difference > 0 else "cuts"
    if headline.lift is None or (headline.control_mean or 0) < 0:
        return f"the action {verb} it by {wording.amount(abs(headline.difference), metric.format, change=True)}"
    ratio, low, high = (
        None if lift is None else 1 + lift for lift in (headline.lift, headline.lift_low, headline.lift_high)
    )
    for round_ratio, word in {0.5: "halves", 2: "doubles", 3: "triples"}.items():
        if _is_about(round_ratio, ratio or 0, low, high):
            return f"the action {word} it"
    return f"the action {verb} it by {_percent(headline.lift)}"


def _is_about(round_number: float, value: float, low: float | None, high: float | None) -> bool:
    """A round number may stand in only if it is near, and inside the interval."""
    is_inside = (low is None or low <= round_number) and (high is None or round_number <= high)
    return is_inside and abs(value / round_number - 1) <= ROUNDING


def _percent(change: float) -> str:
    return wording.amount(abs(change), "{:.0%}") if 0.1 <= abs(change) < 0.995 else wording.share(abs(change))
