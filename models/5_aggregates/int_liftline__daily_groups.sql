{% do liftline.refresh({'view': true}) %}
{% set layout = liftline.layout() %}

with metrics as (
    select * from {{ ref('int_liftline__metrics') }}
)

-- A cohort joins the mature units on the day that its window closes, or that a stop cuts it short.
select
    metrics.experiment,
    metrics.metric,
    moments.variant,
    'mature' as basis,
    0 as stratum,
    least({{ liftline.closing_day('moments.entry_day', 'metrics') }}, metrics.series_through) as day,
    moments.units as entrants,
    moments.units as weight,
    {{ liftline.pick('metrics.denominator_slot', 'moments.nonzero_value_#', layout.slots, 'integer') }}
        as denominator_units,
    {{ liftline.pick('metrics.numerator_slot', 'moments.mean_value_#', layout.slots) }} as mean,
    {{ liftline.pick('metrics.numerator_slot', 'moments.cov_value_#__value_#', layout.slots) }} as variance,
    {{ liftline.pick('metrics.denominator_slot', 'moments.mean_value_#', layout.slots) }} as denominator_mean,
    {{ liftline.pick('metrics.denominator_slot', 'cov_value_#__value_#', layout.slots) }} as denominator_variance,
    {{ liftline.pick('metrics.series', 'moments.ratio_cov_#', layout.ratios) }} as covariance
from {{ ref('int_liftline__moments') }} as moments
inner join metrics on moments.experiment = metrics.experiment
where moments.is_selected and moments.segment <= 1 and moments.entry_day <= metrics.mature_through

union all

-- It joins the provisional ones at entry, with every value at zero.
select
    metrics.experiment,
    metrics.metric,
    cohorts.variant,
    'provisional' as basis,
    cohorts.stratum,
    cohorts.entry_day as day,
    cohorts.units as entrants,
    0 as weight,
    null as denominator_units,
    null as mean,
    null as variance,
    null as denominator_mean,
    null as denominator_variance,
    null as covariance
from {{ ref('int_liftline__cohorts') }} as cohorts
inner join metrics on cohorts.experiment = metrics.experiment
where cohorts.is_selected and cohorts.segment = 0 and cohorts.status = 'included'

{% for side, sign in [('from', -1), ('to', 1)] %}
    union all

    -- The values that units moved {{ side }}.
    select
        metrics.experiment,
        metrics.metric,
        moves.variant,
        'provisional' as basis,
        moves.stratum,
        moves.day,
        0 as entrants,
        {{ sign }} * {{ liftline.pick('metrics.series', side ~ '_#_units', layout.series, 'integer') }} as weight,
        {{ sign }} * {{ liftline.pick('metrics.series', side ~ '_#_denominator_units', layout.ratios, 'integer') }}
            as denominator_units,
        {{ liftline.pick('metrics.series', side ~ '_#_mean', layout.series) }} as mean,
        {{ liftline.pick('metrics.series', side ~ '_#_variance', layout.series) }} as variance,
        {{ liftline.pick('metrics.series', side ~ '_#_denominator_mean', layout.ratios) }} as denominator_mean,
        {{ liftline.pick('metrics.series', side ~ '_#_denominator_variance', layout.ratios) }} as denominator_variance,
        {{ liftline.pick('metrics.series', side ~ '_#_covariance', layout.ratios) }} as covariance
    from {{ ref('int_liftline__daily_moves') }} as moves
    inner join metrics on moves.experiment = metrics.experiment
    where moves.day <= metrics.series_through
{% endfor %}
