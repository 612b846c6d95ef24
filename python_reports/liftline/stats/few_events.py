"""The exact test of two conversion rates, for when the normal approximation cannot be trusted in its far tails."""

import math
from dataclasses import dataclass

from scipy import special

from liftline.stats.effect import Interval
from liftline.stats.proportions import ProportionEffect
from liftline.stats.tails import as_p_value, normal_critical, normal_tail


@dataclass(frozen=True, kw_only=True)
class FewEventsEffect(ProportionEffect):
    """Given the number of events, the variant's share of them is binomial (Przyborowski and Wilenski, 1940).

    If its rate of events is r times the control's, that share is r·n₁ / (n₀ + r·n₁). The events are the
    conversions, or the failures where those are fewer. The binomial says nothing of how many events there should
    be in all, as a difference does, so an effect is rejected only if the score test rejects it too.
    """

    def statistic(self, margin: float = 0.0, absolute: bool = False) -> float | None:
        score = super().statistic(margin, absolute)
        if score is None:
            return None
        if absolute or not self._counts_conversions:
            share = self._share_at(margin if absolute else margin * self.control_mean)
        else:
            weighted = (1 + margin) * self.variant_units
            share = weighted / (self.control_units + weighted)
        # No division of these few events gives so large a difference, so only the score test can judge it.
        return min(score, self._exact_z(share), key=abs) if 0 < share < 1 else score

    def difference_interval(self, critical: float) -> Interval:
        return _union(super().difference_interval(critical), self._exact_differences(critical))

    def lift_interval(self, critical: float) -> Interval:
        score = super().lift_interval(critical)
        if self.lift is None:
            return score
        if not self._counts_conversions:
            return _union(score, [max(-1.0, own / self.control_mean) for own in self._exact_differences(critical)])
        odds = self.variant_units / self.control_units
        return _union(score, [share / (1 - share) / odds - 1 for share in self._shares(critical)])

    @property
    def _counts_conversions(self) -> bool:
        conversions = self.control_units * self.control_mean + self.variant_units * self.variant_mean
        return 2 * conversions <= self.control_units + self.variant_units

    @property
    def _sign(self) -> int:
        """1 if more events mean a higher conversion rate, and -1 if they mean a lower one."""
        return 1 if self._counts_conversions else -1

    @property
    def _events(self) -> tuple[float, float]:
        """In the control and in the variant. Rounding removes the noise of a mean times its count."""
        rates = self.control_mean, self.variant_mean
        control, variant = rates if self._counts_conversions else (1 - rates[0], 1 - rates[1])
        return round(self.control_units * control, 6), round(self.variant_units * variant, 6)

    def _share_at(self, difference: float) -> float:
        """The variant's expected share of the events, if the conversion rates differ by this much."""
        even_share = self.variant_units / (self.control_units + self.variant_units)
        return even_share + self._sign * difference * self.information / sum(self._events)

    def _exact_differences(self, critical: float) -> list[float]:
        """The inverse of `_share_at`, at the two bounds of the share."""
        even_share, scale = self._share_at(0.0), self._sign * sum(self._events) / self.information
        differences = ((share - even_share) * scale for share in self._shares(critical))
        return sorted(min(max(difference, -1.0), 1.0) for difference in differences)

    def _exact_z(self, share: float) -> float:
        """The z that has the binomial's smaller tail, or 0 if neither tail is under a half."""
        control, variant = self._events
        as_many = special.betainc(variant, control + 1, share) if variant else 1.0
        as_few = special.betainc(control, variant + 1, 1 - share) if control else 1.0
        size = normal_critical(as_p_value(min(as_many, as_few, 0.5)))
        return self._sign * math.copysign(size, as_few - as_many)

    def _shares(self, critical: float) -> tuple[float, float]:
        """Clopper and Pearson's (1934) interval for the variant's share of the events."""
        control, variant = self._events
        tail = normal_tail(critical)
        low = float(special.betaincinv(variant, control + 1, tail)) if variant else 0.0
        high = 1 - float(special.betaincinv(control, variant + 1, tail)) if control else 1.0
        return low, min(high, math.nextafter(1.0, 0.0))


def _union(score: Interval, exact: list[float]) -> Interval:
    low = None if score.low is None else min(score.low, exact[0])
    high = None if score.high is None else max(score.high, exact[1])
    return Interval(low, high, score.reason)
