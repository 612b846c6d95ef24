{% set definitions = liftline.refresh({'appends': true}) %}

with facts as (
    {{ liftline.fact_calendars(definitions) }}
),

history as (
    {% if execute and load_relation(this) %}
        select * from {{ this }}
    {% else %}
        {{ liftline.literal_rows({'input': 'text', 'rows_hash': 'text', 'first_day': 'date'}, []) }}
    {% endif %}
),

first_days as (
    select
        input,
        rows_hash,
        min(day) as first_day
    from {{ ref('int_liftline__fingerprints') }}
    inner join facts using (input)
    where kept_rows > 0 and day > {{ liftline.no_day() }}
    group by input, rows_hash
)

select first_days.*
from first_days
left join history
    on
        first_days.input = history.input
        and first_days.rows_hash = history.rows_hash
        and first_days.first_day >= history.first_day
where history.input is null
