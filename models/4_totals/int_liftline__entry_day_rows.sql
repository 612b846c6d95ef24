{% do liftline.refresh({'subject': 'experiment', 'day': 'day', 'stamps': ['int_liftline__stamps', 'entry_days']}) %}
{% do liftline.depends_on_inputs() %}

with fact_rows as (
    {{ liftline.additive_rows(liftline.pending_entry_days()) }}
),

-- Few units have a row on their entry day. With only those to hold, the join to single rows needs little memory.
units as (
    select distinct
        experiment,
        unit_id,
        variant,
        is_selected,
        stratum,
        entry_day,
        entered_at
    from {{ ref('int_liftline__entries') }}
    inner join {{ ref('int_liftline__fact_days') }} as fact_days using (unit_id)
    where
        status = 'included'
        and fact_days.day = entry_day
        and {{ liftline.is_pending('experiment', 'entry_day') }}
        and {{ liftline.is_in_spans('fact_days.input', 'fact_days.day', liftline.pending_entry_days()) }}
),

fact_reads as (
    select * from {{ ref('int_liftline__reads') }}
    where needs_moment and part = ''
)

select
    units.experiment,
    units.unit_id,
    units.variant,
    units.is_selected,
    units.stratum,
    fact_rows.input,
    fact_rows.day,
    {% for measure in liftline.layout().measures %}
        sum(case when fact_rows.occurred_at >= units.entered_at then fact_rows.{{ measure }} end) as {{ measure }},
    {% endfor %}
    count(*) as row_count
from fact_rows
inner join units on fact_rows.unit_id = units.unit_id and fact_rows.day = units.entry_day
inner join fact_reads on units.experiment = fact_reads.experiment and fact_rows.input = fact_reads.input
group by
    units.experiment, units.unit_id, units.variant, units.is_selected, units.stratum, fact_rows.input, fact_rows.day
