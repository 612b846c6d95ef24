"""Liftline's statistics: pure functions from aggregates to frozen results.

`estimate` turns two variants' `Moments` into an `Effect`. `read` turns a daily series of effects into
p-values and intervals under a design. A number that is not defined is None, and a `reason` says why.
"""

from liftline.stats.bayes import Posterior, posterior
from liftline.stats.compare import Kind, estimate, exact_if_few, observed
from liftline.stats.consistency import (
    Balance,
    Novelty,
    heterogeneity,
    interaction,
    novelty,
    pre_period_balance,
)
from liftline.stats.contingency import chi_square, fisher
from liftline.stats.corrections import Correction, adjust, interval_alpha
from liftline.stats.designs import Design, Fixed, GroupSequential, Look, Sequential, Sprt, Watch
from liftline.stats.effect import Alternative, Effect, Hypothesis, Interval
from liftline.stats.extremes import Outliers, outliers
from liftline.stats.moments import Moments, merge
from liftline.stats.quantiles import QuantileEffect, quantile_effect
from liftline.stats.ranks import RankEffect, mann_whitney
from liftline.stats.reading import Reading, first_decision, read, read_once
from liftline.stats.resampling import Bootstrap, Buckets, bootstrap
from liftline.stats.shape import (
    Histogram,
    QQPoints,
    anderson_darling,
    histogram,
    kolmogorov_smirnov,
    kolmogorov_smirnov_normal,
    qq_points,
    shapiro_wilk,
)
from liftline.stats.splits import SplitTest, sample_ratio, sample_ratio_by_segment, sample_ratio_over_time
from liftline.stats.spread import bartlett, levene
from liftline.stats.strata import stratify, with_indicators
from liftline.stats.tails import SMALLEST_P, Significance
from liftline.stats.value_counts import ValueCounts, skewness

__all__ = [
    "SMALLEST_P",
    "Alternative",
    "Balance",
    "Bootstrap",
    "Buckets",
    "Correction",
    "Design",
    "Effect",
    "Fixed",
    "GroupSequential",
    "Histogram",
    "Hypothesis",
    "Interval",
    "Kind",
    "Look",
    "Moments",
    "Novelty",
    "Outliers",
    "Posterior",
    "QQPoints",
    "QuantileEffect",
    "RankEffect",
    "Reading",
    "Sequential",
    "Significance",
    "SplitTest",
    "Sprt",
    "ValueCounts",
    "Watch",
    "adjust",
    "anderson_darling",
    "bartlett",
    "bootstrap",
    "chi_square",
    "estimate",
    "exact_if_few",
    "first_decision",
    "fisher",
    "heterogeneity",
    "histogram",
    "interaction",
    "interval_alpha",
    "kolmogorov_smirnov",
    "kolmogorov_smirnov_normal",
    "levene",
    "mann_whitney",
    "merge",
    "novelty",
    "observed",
    "outliers",
    "posterior",
    "pre_period_balance",
    "qq_points",
    "quantile_effect",
    "read",
    "read_once",
    "sample_ratio",
    "sample_ratio_by_segment",
    "sample_ratio_over_time",
    "shapiro_wilk",
    "skewness",
    "stratify",
    "with_indicators",
]
