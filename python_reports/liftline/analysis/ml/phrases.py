"""Words that several findings about a model share."""

from datetime import date

from liftline import wording

CONFOUNDED = (
    "These figures are confounded: the action prevents the very outcomes that the model predicts, so it looks worse "
    "than it is. Hold some units out, and name that experiment under `experiment`."
)


def times(multiple: float | None) -> str:
    return f"{wording.amount(multiple, '{:.1f}')} times"


def rate(value: float | None) -> str:
    """A share that may be tiny."""
    return wording.amount(value, "percent")


def span(first: date | None, last: date | None) -> str:
    if first is None or last is None:
        return "in production"
    if first == last:
        return f"on {wording.day(last)}"
    return f"from {days_between(first, last)}"


def days_between(first: date, last: date) -> str:
    if first == last:
        return wording.day(last)
    is_one_month = (first.year, first.month) == (last.year, last.month)
    start = str(first.day) if is_one_month else wording.day(first).removesuffix(f" {last.year}")
    return f"{start} to {wording.day(last)}"


def score(value: float) -> str:
    """A threshold, with enough digits to be copied."""
    return f"{value:.10g}"
