"""Which days stand for a model's present, and which earlier ones they are set beside."""

from dataclasses import dataclass

from liftline.analysis.ml.evidence import Evidence, Period
from liftline.stats.ml.ranking import auc_fall, lift, recall_fall

STEADY_POSITIVES = 100  # units; with fewer, the lift and the cut-off jump from day to day
FURTHER_FALL = 0.2
ALPHA = 0.005  # of each one-sided test of a change


@dataclass(frozen=True)
class Grains:
    present: str
    earlier: str | None  # None if the present takes in every day


def grains(evidence: Evidence, outcome: str | None = None, roles: tuple[str, ...] = ("production",)) -> Grains:
    """The last week if it has enough positives or differs from the first days; else the last fortnight, on the same
    terms; else all days. Several `roles` are ranked on the same rows, so they get the same answer.
    """
    for grain in ("latest", "recent"):
        pairs = [[evidence.latest(each, outcome, role) for each in ("early", grain)] for role in roles]
        if any(_stands_alone(early, period) for early, period in pairs):
            return Grains(grain, "early")
    return Grains("all", None)


def present(evidence: Evidence, outcome: str | None = None) -> Period | None:
    return evidence.latest(grains(evidence, outcome).present, outcome)


def lower_last_days(evidence: Evidence, now: Period) -> Period | None:
    """This calendar week so far, or else the last day, if its lift is well below the present's. While a model is
    falling, even a week's figure flatters it.
    """
    early, share = evidence.latest("early", now.outcome), evidence.top_share
    for grain in ("week", "day"):
        last = evidence.latest(grain, now.outcome)
        if not (now.ranking and last and last.ranking and last.days < now.days and _stands_alone(early, last)):
            continue
        if lift(last.ranking, share).value < (1 - FURTHER_FALL) * lift(now.ranking, share).value:
            return last
    return None


def _stands_alone(early: Period | None, period: Period | None) -> bool:
    if not period or not period.ranking:
        return False
    if period.ranking.positive_units >= STEADY_POSITIVES:
        return True
    if not early or not early.ranking:
        return False
    orders = (early.ranking, period.ranking), (period.ranking, early.ranking)
    return any(test(*pair) < ALPHA for test in (auc_fall, recall_fall) for pair in orders)
