"""A challenger against its champion."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from liftline import wording
from liftline.analysis.ml.evidence import Evidence
from liftline.analysis.ml.phrases import span
from liftline.analysis.ml.present import grains
from liftline.analysis.ml.results import Challenge
from liftline.stats.ml import ranking as stats

_ROLES = ("challenger", "champion")


@dataclass(frozen=True)
class _Gap:
    first_day: date | None
    last_day: date | None
    challenger_value: float
    champion_value: float
    difference: float
    ci_low: float | None
    ci_high: float | None
    p_value: float | None

    def fields(self, prefix: str) -> dict[str, Any]:
        """Those that a `Challenge` has under this prefix."""
        return {
            prefix + name: value for name, value in vars(self).items() if prefix + name in Challenge.__annotations__
        }


def challenges(evidence: Evidence) -> list[Challenge]:
    """The ROC AUC comes first, and the lift second."""
    if not evidence.definition["challenger_of"]:
        return []
    own = evidence.latest("all", role="challenger")
    common: dict[str, Any] = {
        "model": evidence.name,
        "champion": evidence.definition["challenger_of"],
        "units": own.units if own else 0,
        "positives": own.positives if own else 0,
        "confounded": own.confounded if own else evidence.is_confounded(None),
    }
    overall = _gaps(evidence, "all")
    if not overall:
        reason = "No day that both models scored counts yet." if not own else own.reason
        if own and not own.units and not own.blank_labels:
            reason = "The two models scored no untreated unit on the same day."
        return [Challenge(measure="roc_auc", reason=reason, **common)]

    chosen = grains(evidence, roles=_ROLES)
    present, earlier = _gaps(evidence, chosen.present), _gaps(evidence, chosen.earlier) if chosen.earlier else {}
    return [
        Challenge(
            measure=measure,
            reason=None if gap.p_value else "The two rank the positives alike, or there are too few.",
            **gap.fields(""),
            **present[measure].fields("present_"),
            **(earlier[measure].fields("earlier_") if earlier else {}),
            **common,
        )
        for measure, gap in overall.items()
    ]


def _gaps(evidence: Evidence, grain: str) -> dict[Any, _Gap]:
    """By measure. Empty unless the period has both classes."""
    own, rival = (evidence.latest(grain, role=role) for role in _ROLES)
    if not (own and own.ranking and rival and rival.ranking):
        return {}
    pair, share = (own.ranking, rival.ranking), evidence.top_share
    measures = {
        "roc_auc": ([stats.roc_auc(each) for each in pair], stats.auc_difference(*pair)),
        "lift_at_top": ([stats.lift(each, share) for each in pair], stats.lift_difference(*pair, share)),
        "average_precision": ([stats.average_precision(each) for each in pair], stats.precision_difference(*pair)),
    }
    return {
        measure: _Gap(own.first_day, own.last_day, first.value, second.value, gap.value, gap.low, gap.high, gap.p_value)
        for measure, ((first, second), gap) in measures.items()
    }


def challenge_verdict(found: list[Challenge]) -> tuple[str, str]:
    """How the challenger stands at present, and what to do about it."""
    auc = found[0]
    keep = f"Keep {auc.champion}."
    if auc.difference is None:
        return f"It cannot be compared with {auc.champion}. {auc.reason}", keep
    figures = f"a ROC AUC of {auc.present_challenger_value:.3f} against {auc.present_champion_value:.3f}"
    if auc.present_last_day:
        figures += f" {span(auc.present_first_day, auc.present_last_day)}"
    if auc.confounded:
        why = "acting on a model makes it look worse"
        return f"With no holdout it cannot be fairly compared with {auc.champion} ({figures}): {why}.", keep

    sign, history = _sign(auc), _history(auc)
    if not sign:
        return f"It cannot be told from {auc.champion} on the same units, with {figures}.{history}", keep
    if sign < 0:
        return f"It ranks worse than {auc.champion} on the same units, with {figures}.{history}", keep
    verdict = f"It ranks better than {auc.champion} on the same units, with {figures}"
    if _sign(found[1]) < 0:
        return f"{verdict}, but its top share holds fewer of the outcomes.{history}", keep
    return f"{verdict}.{history}", f"Consider putting it in the place of {auc.champion}."


def _sign(gap: Challenge) -> int:
    """1 if the challenger is ahead at present, -1 if it is behind, and 0 if that cannot be told.

    One week may be too short to show a small gap. All days then decide, if the week points the same way and its
    interval holds their figure.
    """
    now, overall, low, high = gap.present_difference, gap.difference, gap.present_ci_low, gap.present_ci_high
    if now is None or overall is None or low is None or high is None:
        return 0
    is_borne_out = (gap.p_value or 1) < stats.ALPHA and now * overall > 0 and low <= overall <= high
    if (gap.present_p_value or 1) < stats.ALPHA or is_borne_out:
        return 1 if now > 0 else -1
    return 0


def _history(auc: Challenge) -> str:
    if auc.earlier_difference is None:
        return ""
    now, then, overall = (
        wording.signed(round(each or 0, 3), "{:.3f}")
        for each in (auc.present_difference, auc.earlier_difference, auc.difference)
    )
    return (
        f" That gap of {now} was {then} {span(auc.earlier_first_day, auc.earlier_last_day)}, "
        f"and is {overall} over all days."
    )
