{% do liftline.refresh({
    'subject': 'input', 'day': 'day', 'stamps': ['int_liftline__input_stamps', 'facts'], 'announces': 'facts',
}) %}
{% do liftline.depends_on_inputs() %}

with fact_rows as (
    {{ liftline.additive_rows(liftline.pending_facts()) }}
),

wanted_days as (
    select * from {{ ref('int_liftline__input_stamps') }}
    where scope = 'facts'
),

fact_days as (
    select
        input,
        unit_id,
        day,
        {% for measure in liftline.layout().measures %}
            sum({{ measure }}) as {{ measure }},
        {% endfor %}
        count(*) as row_count
    from fact_rows
    group by input, unit_id, day
)

select fact_days.*
from fact_days
inner join wanted_days on fact_days.input = wanted_days.subject and fact_days.day = wanted_days.day
{{ liftline.in_unit_order() }}
