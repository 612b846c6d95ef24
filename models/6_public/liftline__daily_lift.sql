{% do liftline.refresh() %}

with estimates as (
    select
        stats.experiment,
        stats.metric,
        stats.variant,
        stats.basis,
        stats.day,
        stats.units,
        stats.variant = metrics.control as is_control,
        case
            when metrics.metric_type = 'ratio' then stats.mean / nullif(stats.denominator_mean, 0)
            else stats.mean
        end as estimate
    from {{ ref('int_liftline__daily_stats') }} as stats
    inner join {{ ref('int_liftline__metrics') }} as metrics
        on stats.experiment = metrics.experiment and stats.metric = metrics.metric
    where
        stats.stratum = 0
        and stats.day > {{ liftline.no_day() }}
        and metrics.metric_type <> 'quantile'
        and {{ liftline.is_reported('stats.experiment') }}
)

select
    treated.experiment,
    treated.metric,
    treated.variant,
    treated.basis,
    treated.day as date,
    control.units as control_units,
    treated.units as variant_units,
    control.estimate as control_mean,
    treated.estimate as variant_mean,
    treated.estimate - control.estimate as difference,
    (treated.estimate - control.estimate) / nullif(abs(control.estimate), 0) as lift
from estimates as treated
inner join estimates as control
    on
        treated.experiment = control.experiment
        and treated.metric = control.metric
        and treated.basis = control.basis
        and treated.day = control.day
where control.is_control and not treated.is_control
