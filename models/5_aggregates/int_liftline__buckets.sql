{% do liftline.refresh({
    'subject': 'experiment', 'archives': true, 'stamps': ['int_liftline__stamps', 'experiments'],
}) %}

-- Cohorts that are mature for the same metrics are kept together.
with tiers as (
    select
        cohorts.subject as experiment,
        cohorts.day as entry_day,
        min(metrics.mature_through) as entered_through
    from {{ ref('int_liftline__stamps') }} as cohorts
    inner join {{ ref('int_liftline__metrics') }} as metrics on cohorts.subject = metrics.experiment
    where cohorts.scope = 'cohorts' and cohorts.day <= metrics.mature_through
    group by cohorts.subject, cohorts.day
)

select
    unit_values.experiment,
    unit_values.variant,
    tiers.entered_through,
    unit_values.bucket,
    {% for variable in liftline.layout().variables if not variable.startswith(('quarter', 'known', 'removed')) %}
        avg(unit_values.{{ variable }}) as mean_{{ variable }},
    {% endfor %}
    count(*) as units
from {{ ref('int_liftline__unit_values') }} as unit_values
inner join tiers on unit_values.experiment = tiers.experiment and unit_values.entry_day = tiers.entry_day
where unit_values.is_selected and {{ liftline.is_pending('unit_values.experiment') }}
group by unit_values.experiment, unit_values.variant, tiers.entered_through, unit_values.bucket
