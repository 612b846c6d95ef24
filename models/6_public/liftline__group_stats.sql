{% do liftline.refresh() %}

select
    stats.experiment,
    stats.metric,
    stats.variant,
    stats.basis,
    stats.units,
    stats.units * stats.mean as total,
    stats.mean,
    stats.variance * stats.units / nullif(stats.units - 1, 0) as variance
from {{ ref('int_liftline__daily_stats') }} as stats
inner join {{ ref('int_liftline__metrics') }} as metrics
    on stats.experiment = metrics.experiment and stats.metric = metrics.metric and stats.day = metrics.series_through
where
    stats.stratum = 0
    and metrics.metric_type not in ('ratio', 'quantile')
    and {{ liftline.is_reported('stats.experiment') }}
