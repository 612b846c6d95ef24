"""Whether the scores are true chances, and whether the training set was sampled."""

from itertools import pairwise

from liftline.analysis.ml.evidence import Evidence
from liftline.analysis.ml.phrases import rate
from liftline.analysis.ml.results import CalibrationBand, LiftPoint

BAND_ENDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
SAMPLED_RATIO = 1.5


def calibration(curve: list[LiftPoint]) -> list[CalibrationBand]:
    """Empty unless the scores can be chances."""
    if not curve or curve[-1].threshold < 0 or curve[0].mean_score > 1:
        return []
    totals = [(0.0, 0.0, 0.0)] + [
        (point.top_share, point.top_share * point.mean_score, point.top_share * point.precision)
        for point in curve
        if point.top_share in BAND_ENDS
    ]
    return [
        CalibrationBand(
            model=curve[0].model,
            grain=curve[0].grain,
            from_share=upper[0],
            to_share=lower[0],
            mean_score=(lower[1] - upper[1]) / (lower[0] - upper[0]),
            rate=max(0.0, round((lower[2] - upper[2]) / (lower[0] - upper[0]), 14)),
        )
        for upper, lower in pairwise(totals)
    ]


def sampling_note(evidence: Evidence) -> str | None:
    training, production = evidence.latest("reference", role="reference"), evidence.latest("all")
    if not (training and training.ranking and production and production.ranking):
        return None
    before, after = training.ranking.base_rate, production.ranking.base_rate
    if 1 / SAMPLED_RATIO < before / after < SAMPLED_RATIO:
        return None
    return (
        f"The training set has {rate(before)} positives and production {rate(after)}, so it looks sampled. "
        "Precision, average precision, lift and calibration depend on that rate, and cannot be compared between "
        "the two. The ROC curve, its area and recall by threshold can."
    )
