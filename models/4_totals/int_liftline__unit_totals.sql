{% do liftline.refresh({'subject': 'experiment', 'day': 'entry_day', 'stamps': ['int_liftline__stamps', 'cohorts']}) %}
{% set layout = liftline.layout() %}
{% set is_wanted = liftline.in_slice(liftline.is_pending('experiment', 'entry_day')) %}

with mature_cohorts as (
    select * from {{ ref('int_liftline__stamps') }}
    where scope = 'cohorts'
),

units as (
    select * from {{ ref('int_liftline__entries') }}
    where status = 'included' and {{ is_wanted }}
),

unit_days as (
    {{ liftline.unit_days(is_wanted, with_past=true) }}
),

totals as (
    select
        experiment,
        unit_id,
        {% for slot, step in liftline.steps().window.items() %}
            sum({{ step }}) as total_{{ slot }},
        {% endfor %}
        {% for slot, step in liftline.steps().past.items() %}
            sum({{ step }}) as past_total_{{ slot }},
        {% endfor %}
        {% for slot, step in liftline.steps().rows.items() %}
            sum({{ step }}) as row_count_{{ slot }},
        {% endfor %}
        {% for quarter in layout.quarters %}
            sum({{ liftline.quarter_step(quarter) }}) as quarter_{{ quarter }},
        {% endfor %}
        max(case when is_past then 1 else 0 end) as seen_before
    from unit_days
    group by experiment, unit_id
)

select
    units.experiment,
    units.unit_id,
    units.variant,
    units.is_selected,
    units.entry_day,
    {% for segment in layout.segments %}
        units.segment_{{ segment }},
    {% endfor %}
    {% for detail in layout.carried %}
        units.{{ detail }},
    {% endfor %}
    {% for slot in layout.slots %}
        coalesce(totals.total_{{ slot }}, 0) as total_{{ slot }},
    {% endfor %}
    {% for slot in layout.pasts %}
        coalesce(totals.past_total_{{ slot }}, 0) as past_total_{{ slot }},
    {% endfor %}
    {% for slot in layout.blanks %}
        coalesce(totals.row_count_{{ slot }} > 0 and totals.total_{{ slot }} is null, false) as is_blank_{{ slot }},
    {% endfor %}
    {% for quarter in layout.quarters %}
        coalesce(totals.quarter_{{ quarter }}, 0) as quarter_{{ quarter }},
    {% endfor %}
    {{ liftline.cast_to('coalesce(totals.seen_before, 0)', 'number') }} as seen_before,
    mod({{ liftline.stable_hash(liftline.cast_to('units.unit_id', 'text')) }}, 200) as bucket
from units
inner join mature_cohorts on units.experiment = mature_cohorts.subject and units.entry_day = mature_cohorts.day
left join totals on units.experiment = totals.experiment and units.unit_id = totals.unit_id
