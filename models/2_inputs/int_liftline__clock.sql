{% set definitions = liftline.refresh() %}
{% set settings = definitions.settings %}

with inputs as (
    {{ liftline.input_list(definitions.inputs.values()) }}
),

days as (
    select
        input,
        day,
        {{ liftline.cast_to('sum(table_rows)', 'number') }} as row_count
    from {{ ref('int_liftline__fingerprints') }}
    where day > {{ liftline.no_day() }} and day < date '{{ settings.as_of or settings.today }}'
    group by input, day
),

-- Each day that has rows, beside the seven such days before it and all those after it.
neighbours as (
    select
        input,
        day,
        row_count,
        sum(row_count) over (partition by input order by day rows between 7 preceding and 1 preceding) as earlier_rows,
        min(day) over (partition by input order by day rows between 7 preceding and 1 preceding) as earlier_from,
        sum(row_count) over (partition by input order by day desc rows unbounded preceding) - row_count as later_rows,
        max(row_count) over (
            partition by input order by day desc rows between 14 preceding and 1 preceding
        ) as most_later_rows,
        row_number() over (partition by input order by day desc) - 1 as later_days_with_rows,
        max(day) over (partition by input) as last_row_day
    from days
),

volumes as (
    select
        *,
        least(row_count, earlier_rows / {{ liftline.days_between('earlier_from', 'day') }}) as usual_rows,
        {{ liftline.days_between('day', 'last_row_day') }} as later_days
    from neighbours
),

-- A load ends where only stray rows follow, as from devices with fast clocks: one row where twenty were due, or
-- under 5% of those due and no busy day. A trickle on more than fourteen days is the table's new volume.
table_ends as (
    select
        input,
        min(day) as last_loaded_day
    from volumes
    where
        day = last_row_day
        or (
            earlier_rows is not null
            and later_days_with_rows <= 14
            and (
                (later_rows = 1 and usual_rows * later_days > 20)
                or (usual_rows * later_days > 20 * later_rows and usual_rows > 5 * most_later_rows)
            )
        )
    group by input
),

clock as (
    {% if settings.as_of %}
        select
            date '{{ settings.as_of }}' as as_of,
            true as is_stated
    {% else %}
        select
            coalesce({{ liftline.add_days('max(last_loaded_day)', 1) }}, date '{{ settings.today }}') as as_of,
            false as is_stated
        from table_ends
    {% endif %}
)

select
    inputs.input,
    clock.as_of,
    table_ends.last_loaded_day,
    case
        when clock.is_stated or inputs.is_sparse then {{ liftline.add_days('clock.as_of', -1) }}
        else coalesce(table_ends.last_loaded_day, {{ liftline.no_day() }})
    end as complete_through
from clock
left join inputs on 1 = 1
left join table_ends on inputs.input = table_ends.input
