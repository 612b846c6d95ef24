{% do liftline.refresh({
    'subject': 'experiment', 'day': 'day', 'archives': true,
    'stamps': ['int_liftline__stamps', 'capped_days'], 'announces': 'days',
}) %}
{% set layout = liftline.layout() %}

with inputs as (
    select
        experiment,
        input
    from {{ ref('int_liftline__reads') }}
    union distinct
    select
        experiment,
        input
    from {{ ref('int_liftline__steps') }}
),

periods as (
    select distinct
        experiment,
        variant,
        stratum
    from {{ ref('int_liftline__cohorts') }}
),

-- The sort below is the slowest step of a build. It takes half as long on numbers as on names.
lanes as (
    select
        *,
        cast(dense_rank() over (order by experiment) as integer) as experiment_number,
        cast(row_number() over (order by experiment, variant, stratum, input) as integer) as lane
    from periods
    inner join inputs using (experiment)
),

caps as (
    select * from {{ ref('int_liftline__caps') }}
    where is_selected
),

steps as (
    {{ liftline.unit_days(liftline.in_slice('is_selected and ' ~ liftline.may_move())) }}
),

running as (
    select
        lane,
        day,
        {% for slot, step in liftline.steps().window.items() %}
            coalesce(steps.{{ step }}, 0) as step_{{ slot }},
            sum(coalesce(steps.{{ step }}, 0)) over (
                partition by unit_id, experiment_number order by day rows unbounded preceding
            ) as total_{{ slot }},
        {% endfor %}
        row_count
    from steps
    inner join lanes using (experiment, variant, stratum, input)
),

-- Each step takes a unit from one value to another.
moves as (
    select
        experiment,
        variant,
        stratum,
        input,
        day,
        {% for slot in layout.slots %}
            {{ liftline.slot_value(slot, '(total_# - step_#)') }} as from_{{ slot }},
            {{ liftline.slot_value(slot, 'total_#') }} as to_{{ slot }},
        {% endfor %}
        row_count
    from running
    inner join lanes using (lane)
    left join caps using (experiment)
    where {{ liftline.is_pending('experiment', 'day') }}
)

-- Zeros are left out here and restored from the count of units, which keeps large values precise.
select
    experiment,
    variant,
    stratum,
    input,
    day,
    {% for series, slots in layout.series.items() %}
        {% for side in ['from', 'to'] %}
            {% set value, denominator = liftline.unless_zero(side, slots) %}
            count({{ value }}) as {{ side }}_{{ series }}_units,
            avg({{ value }}) as {{ side }}_{{ series }}_mean,
            var_pop({{ value }}) as {{ side }}_{{ series }}_variance,
            {% if denominator %}
                count(nullif({{ denominator }}, 0)) as {{ side }}_{{ series }}_denominator_units,
                avg({{ denominator }}) as {{ side }}_{{ series }}_denominator_mean,
                var_pop({{ denominator }}) as {{ side }}_{{ series }}_denominator_variance,
                {{ liftline.covariance(value, denominator) }} as {{ side }}_{{ series }}_covariance,
            {% endif %}
        {% endfor %}
    {% endfor %}
    cast(sum(row_count) as bigint) as row_count
from moves
group by experiment, variant, stratum, input, day
