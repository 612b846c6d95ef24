"""Uplift by band of the score, the Qini curve, and the audience that gains most."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from liftline.analysis.evidence import Evidence
from liftline.analysis.findings import NONE_MATURE
from liftline.analysis.results import Decision
from liftline.analysis.targeting.economics import Economics, Figures
from liftline.analysis.targeting.reading import NO_TABLE, Reader, rows_if_built
from liftline.analysis.targeting.results import Audience, QiniPoint, Uplift, UpliftBand
from liftline.stats import Reading
from liftline.stats.targeting.uplift import Ranking

DECILES = [tenth / 10 for tenth in range(1, 10)]
AUDIENCES = [percent / 100 for percent in (*range(1, 10), *range(10, 100, 5))]


def uplift_by_score(evidence: Evidence, decision: Decision) -> Uplift:
    experiment, metric, variant = evidence.experiment, evidence.experiment.metrics[0], decision.variant
    names: dict[str, Any] = {"experiment": experiment.name, "metric": metric.name, "variant": variant}
    economics, rows = Economics.of(experiment), rows_if_built(evidence, "score_bands")
    if rows is None or metric.type in ("ratio", "quantile"):
        return Uplift(Audience(**names, reason=NO_TABLE if rows is None else economics.reason))
    if decision.verdict == "invalid":
        return Uplift(Audience(**names, reason="the experiment is invalid"))

    arms = [experiment.control, variant]
    names_and_counts = names | {"unscored_units": int(rows["units"][rows["band"] == 0].sum())}
    rows = _comparable(rows[rows["band"] > 0], arms)
    if rows.empty:
        is_mature = evidence.window(metric).mature_through is not None
        reason = "the variants have no scored units to compare" if is_mature else NONE_MATURE
        return Uplift(Audience(**names_and_counts, reason=reason))

    curve = _Curve(_ranking(rows, arms), _by_band(rows), Reader.of(evidence, metric), economics, names)
    points = curve.qini()
    audience = Audience(
        **names_and_counts,
        **curve.best(points),
        **curve.area(metric.sign),
        ranked_units=int(rows["units"].sum()),
        decides=decision.verdict not in ("keep_running", "pause", "review"),
    )
    return Uplift(audience, curve.bands(), list(points.values()))


@dataclass(frozen=True)
class _Curve:
    ranking: Ranking
    by_band: pd.DataFrame
    reader: Reader
    economics: Economics
    names: dict[str, Any]

    def bands(self) -> list[UpliftBand]:
        above, found = self.ranking.units_above, []
        for number, (start, stop) in enumerate(pairwise(self.ranking.edges_near(DECILES)), 1):
            reading, own = self.reader.read(self.ranking.uplift(start, stop)), self.by_band.iloc[start:stop]
            uplift, low, high = _figures(reading)
            band = UpliftBand(
                **self.names,
                band=number,
                from_share=float(above[start] / above[-1]),
                to_share=float(above[stop] / above[-1]),
                lowest_score=float(own["lowest_score"].min()),
                highest_score=float(own["highest_score"].max()),
                units=round(above[stop] - above[start]),
                selected_units=int(own["selected_units"].sum()),
                uplift=uplift,
                uplift_low=low,
                uplift_high=high,
                reason=reading.reason if low is None else None,
            )
            found.append(band)
        return found

    def qini(self) -> dict[int, QiniPoint]:
        """By edge. The best point is chosen from these, so their intervals must hold together."""
        above, edges, points = self.ranking.units_above, self.ranking.edges_near(AUDIENCES)[1:], {}
        for edge in edges:
            reading, units = self.reader.read(self.ranking.uplift(0, edge), len(edges) - 1), round(above[edge])
            total, low, high = (None if figure is None else units * figure for figure in _figures(reading))
            gain, gain_low, gain_high = self.economics.gain(_figures(reading), units)
            points[edge] = QiniPoint(
                **self.names,
                top_share=float(above[edge] / above[-1]),
                units=units,
                threshold=float(self.by_band["lowest_score"].iloc[edge - 1]),
                incremental=total,
                incremental_low=low,
                incremental_high=high,
                gain=gain,
                gain_low=gain_low,
                gain_high=gain_high,
                reason=reading.reason if low is None else self.economics.reason,
            )
        return points

    def best(self, points: dict[int, QiniPoint]) -> dict[str, Any]:
        gains = {edge: point.gain or 0.0 for edge, point in points.items() if point.gain_low is not None}
        if not gains:
            return {"reason": list(points.values())[-1].reason}
        gains = {0: 0.0} | gains
        best = max(gains, key=lambda edge: gains[edge])
        rivals = [edge for edge in gains if edge == best or not self._gains_less(edge, best, len(points) - 1)]
        shares = (self.ranking.units_above / self.ranking.units_above[-1]).tolist()
        found = {"top_share": shares[best], "top_share_low": shares[rivals[0]], "top_share_high": shares[rivals[-1]]}
        if not best:
            return found | {"units": 0, "gain": 0.0, "reason": "no audience is estimated to gain"}
        copied = ("units", "threshold", "gain", "gain_low", "gain_high")
        return found | {name: getattr(points[best], name) for name in copied}

    def area(self, sign: int) -> dict[str, Any]:
        edges = self.ranking.edges_near(DECILES)
        if len(edges) < 3:
            return {}
        reading = self.reader.read(self.ranking.qini_area(edges))
        area, low, high = Economics(sign, 0.0, None).gain(_figures(reading))
        return {"qini_area": area, "qini_area_low": low, "qini_area_high": high, "qini_p_value": reading.p_value}

    def _gains_less(self, edge: int, best: int, others: int) -> bool:
        """Two audiences differ only by the units between their edges."""
        between = self.reader.read(self.ranking.uplift(min(edge, best), max(edge, best)), others)
        _, low, high = self.economics.gain(_figures(between))
        return (low or 0) > 0 if edge < best else (high or 0) < 0


def _figures(reading: Reading) -> Figures:
    return reading.effect.difference, reading.difference_interval.low, reading.difference_interval.high


def _comparable(rows: pd.DataFrame, arms: list[str]) -> pd.DataFrame:
    """The halves and periods that have both arms. Nothing is known of the effect on the rest."""
    arm = rows["variant"].where(rows["variant"].isin(arms))
    return rows[arm.groupby([rows["is_selected"], rows["stratum"]]).transform("nunique") == 2]


def _ranking(rows: pd.DataFrame, arms: list[str]) -> Ranking:
    band, stratum = (rows.groupby(keys).ngroup().to_numpy() for keys in (["band"], ["is_selected", "stratum"]))
    sizes = np.zeros((band.max() + 1, stratum.max() + 1))
    np.add.at(sizes, (band, stratum), rows["units"].to_numpy(dtype=float))
    moments = np.zeros((*sizes.shape, 2, 3))
    for arm, variant in enumerate(arms):
        own = (rows["variant"] == variant).to_numpy()
        moments[band[own], stratum[own], arm] = rows.loc[own, ["units", "mean", "variance"]].to_numpy(dtype=float)
    return Ranking(moments[..., 0], moments[..., 1], moments[..., 2], sizes)


def _by_band(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(selected_units=rows["units"] * rows["is_selected"].astype(int))
    return rows.groupby("band").agg({"lowest_score": "min", "highest_score": "max", "selected_units": "sum"})
