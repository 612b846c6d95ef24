"""Pearson's chi-square and Fisher's exact test of two conversion rates. Neither takes covariates."""

import math
from dataclasses import dataclass, replace

from liftline.stats.compare import observed
from liftline.stats.effect import Alternative, Effect, Interval
from liftline.stats.moments import Moments
from liftline.stats.proportions import ProportionEffect
from liftline.stats.tails import as_p_value, normal_critical


def chi_square(control: Moments, variant: Moments) -> Effect:
    """Pearson's test, with no continuity correction. Its statistic is the square of the pooled z."""
    return replace(observed(control, variant, "conversion"), method="chi_square")


@dataclass(frozen=True, kw_only=True)
class FisherEffect(ProportionEffect):
    """Fisher's test has no margin and no interval for a difference, so those come from the score test."""

    exact_z: float  # the z that has Fisher's p-value

    def statistic(self, margin: float = 0.0, absolute: bool = False) -> float | None:
        return super().statistic(margin, absolute) if margin else self.exact_z

    def difference_interval(self, critical: float) -> Interval:
        return super().difference_interval(self._reconciled(critical))

    def lift_interval(self, critical: float) -> Interval:
        return super().lift_interval(self._reconciled(critical))

    def _reconciled(self, critical: float) -> float:
        """Where the two tests disagree, moves the critical value by the gap between them."""
        score = abs(self.difference) / self.null_error
        exact = self.exact_z * math.copysign(1, self.difference)
        if (score > critical) == (exact > critical):
            return critical
        return critical * score / exact if exact > critical else critical + score - max(0.0, exact)


def fisher(control: Moments, variant: Moments, alternative: Alternative = "two_sided") -> Effect:
    """Fisher's exact test. Read it against a hypothesis with the same `alternative`."""
    from scipy.stats import fisher_exact

    effect = replace(observed(control, variant, "conversion"), method="fisher")
    if not isinstance(effect, ProportionEffect):
        return effect
    converted = [(round(arm.count * arm.means[0]), round(arm.count)) for arm in (variant, control)]
    table = [[events, units - events] for events, units in converted]
    p_value = min(as_p_value(fisher_exact(table, alternative.replace("_", "-")).pvalue), 1 - 1e-16)
    if alternative == "two_sided":
        exact = math.copysign(normal_critical(p_value / 2), effect.difference)
    else:
        exact = normal_critical(p_value) * (1 if alternative == "greater" else -1)
    return FisherEffect(**vars(effect), exact_z=exact)
