{% do liftline.refresh() %}

select
    stats.experiment,
    stats.metric,
    stats.variant,
    stats.basis,
    stats.units,
    stats.mean / nullif(stats.denominator_mean, 0) as ratio,
    stats.mean as numerator_mean,
    stats.denominator_mean,
    stats.variance * stats.units / nullif(stats.units - 1, 0) as numerator_variance,
    stats.denominator_variance * stats.units / nullif(stats.units - 1, 0) as denominator_variance,
    stats.covariance * stats.units / nullif(stats.units - 1, 0) as covariance
from {{ ref('int_liftline__daily_stats') }} as stats
inner join {{ ref('int_liftline__metrics') }} as metrics
    on stats.experiment = metrics.experiment and stats.metric = metrics.metric and stats.day = metrics.series_through
where stats.stratum = 0 and metrics.metric_type = 'ratio' and {{ liftline.is_reported('stats.experiment') }}
