{% do liftline.refresh({'view': true}) %}
{% set slots = liftline.layout().slots %}

with unit_days as (
    {{ liftline.unit_days() }}
),

totals as (
    select
        {% for slot, step in liftline.steps().window.items() %}
            sum({{ step }}) as total_{{ slot }},
        {% endfor %}
        experiment,
        unit_id
    from unit_days
    group by experiment, unit_id
),

units as (
    select
        experiment,
        unit_id,
        {% for slot in slots %}
            {{ liftline.slot_value(slot, 'coalesce(total_#, 0)') }} as value_{{ slot }},
        {% endfor %}
        variant,
        entry_day
    from {{ ref('int_liftline__entries') }}
    left join totals using (experiment, unit_id)
    left join {{ ref('int_liftline__caps') }} using (experiment, is_selected)
    where status = 'included' and {{ liftline.is_reported('experiment') }}
)

select
    units.experiment,
    {{ liftline.cast_to('units.unit_id', 'text') }} as unit_id,
    units.variant,
    metrics.metric,
    {{ liftline.pick('metrics.numerator_slot', 'units.value_#', slots) }} as value,
    {{ liftline.pick('metrics.denominator_slot', 'units.value_#', slots) }} as denominator,
    coalesce(units.entry_day <= metrics.mature_through, false) as is_mature
from units
inner join {{ ref('int_liftline__metrics') }} as metrics on units.experiment = metrics.experiment
