{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}
{% do liftline.depends_on_inputs() %}
{% set fingerprints = ref('int_liftline__fingerprints') %}

with days as (
    {{ liftline.literal_rows({
        'fact': 'text', 'measure': 'text', 'day': 'date',
        'all_rows': 'integer', 'yes_rows': 'integer', 'no_rows': 'integer', 'blank_rows': 'integer',
    }, []) }}

    {% for outcome in liftline.outcomes_with_blank_rows(fingerprints) %}
        {% set labels = outcome.label_measures %}
        union all
        select
            {{ liftline.quote(outcome.input) }} as fact,
            {{ liftline.quote(outcome.measure) }} as measure,
            events.day,
            count(*) as all_rows,
            count(events.{{ liftline.measure_column(outcome.input, outcome.measure) }}) as yes_rows,
            {{ 'count(events.' ~ liftline.measure_column(outcome.input, labels.no) ~ ')' if labels.no else 0 }}
                as no_rows,
            count(events.{{ liftline.measure_column(outcome.input, labels.blank) }}) as blank_rows
        from (
            {{ liftline.fact_rows(
                liftline.definitions().inputs[outcome.input], liftline.first_date(), liftline.last_date()
            ) }}
        ) as events
        group by events.day
    {% endfor %}
)

select days.*
from days
inner join {{ ref('int_liftline__clock') }} as clock on days.fact = clock.input and days.day < clock.as_of
