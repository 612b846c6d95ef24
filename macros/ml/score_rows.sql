{# A table of scores as an input, with the score as a detail. #}
{% macro resolve_scores(place, spec, errors) %}
    {% set input = liftline.resolve_input(place, 'scores', spec, errors) %}
    {% if input %}
        {% do input.details.update({'score': liftline.resolve_column(place ~ '.score', spec['from'], spec.score, 'number', errors)}) %}
        {% do liftline.refuse_unit_id(place ~ '.score', input, input.details.score, errors) %}
    {% endif %}
    {% do return(input) %}
{% endmacro %}


{# The rows of a table of scores between two days: unit_id, occurred_at, day, score and any other details.
   A score that is not a finite number is null. Scores with no time fall on `settings.untimed_day`, if it is given. #}
{% macro raw_score_rows(input, settings, first_day, last_day) %}
    {%- set conditions = liftline.time_bounds(input.time, first_day, last_day) + ([liftline.read_column(input.where)] if input.where else []) -%}
    {%- set untimed_day = "date '" ~ settings.get('untimed_day', liftline.first_date()) ~ "'" -%}
    select * from (
        select
            {{ liftline.read_id(input.unit, settings.id_kind) }} as unit_id,
            {{ liftline.read_moment(input.time) }} as occurred_at,
            {%- for name, column in input.details | dictsort %}
            {{ liftline.read_column(column) }} as {{ name }},
            {%- endfor %}
            {{ liftline.read_day(input.time, settings.timezone) if input.time else untimed_day }} as day
        from {{ liftline.relation_of(input['from']) }}
        {%- if conditions %}
        where {{ conditions | join(' and ') }}
        {%- endif %}
    ) as raw_scores
    where unit_id is not null and {{ liftline.is_between('day', first_day, last_day) }}
{%- endmacro %}


{# The same, with one row for each unit and day: its earliest score, and of those the highest.
   Only `repeated_days`, on which some unit has several rows, pay for the sort. #}
{% macro score_rows(input, settings, first_day, last_day, repeated_days) %}
    {%- set rows = liftline.raw_score_rows(input, settings, first_day, last_day) -%}
    {%- set columns = (['unit_id', 'occurred_at', 'day'] + input.details | sort) | join(', ') -%}
    {{ rows if not repeated_days }}
    {%- if repeated_days -%}
    select {{ columns }} from ({{ rows }}) as score_rows where not {{ liftline.is_among_days('day', repeated_days) }}
    union all
    select {{ columns }} from (
        select
            *,
            row_number() over (
                partition by day, unit_id
                order by case when score is null then 1 else 0 end, occurred_at, score desc
                {%- for name in input.details | reject('eq', 'score') | sort %}, {{ name }} nulls last{% endfor %}
            ) as copy_number
        from ({{ rows }}) as score_rows
        where {{ liftline.is_among_days('day', repeated_days) }}
    ) as copies
    where copy_number = 1
    {%- endif %}
{%- endmacro %}


{% macro is_among_days(day, days) %}
    {% do return(day ~ " in (date '" ~ days | join("', date '") ~ "')" if days else '1 = 0') %}
{% endmacro %}


{# A query that gives, for each day of `rows`, the number of units and how many further rows repeat one. #}
{% macro count_repeats(rows, id_kind) %}
    {% do return(adapter.dispatch('count_repeats', 'liftline')(rows, id_kind)) %}
{% endmacro %}

{% macro default__count_repeats(rows, id_kind) -%}
    select day, count(distinct unit_id) as units, count(*) - count(distinct unit_id) as repeats
    from ({{ rows }}) as score_rows
    group by day
{%- endmacro %}

{# Sixty-four neighbouring ids share a bitmap, which keeps the hash table small. #}
{% macro duckdb__count_repeats(rows, id_kind) -%}
    {%- if id_kind != 'integer' %}{% do return(liftline.default__count_repeats(rows, id_kind)) %}{% endif -%}
    select day, cast(sum(units) as bigint) as units, cast(sum(row_count - units) as bigint) as repeats
    from (
        select day, count(*) as row_count, bit_count(bit_or(cast(1 as ubigint) << cast(unit_id & 63 as ubigint))) as units
        from ({{ rows }}) as score_rows
        group by day, unit_id >> 6
    ) as bitmaps
    group by day
{%- endmacro %}


{# A number's bin. Bins keep the order of their numbers, and are about 1 part in `fineness` wide on any scale. #}
{% macro fine_bin(number, fineness=8192) -%}
    cast(floor(case when {{ number }} < 0 then -{{ fineness }} else {{ fineness }} end * ln(1 + abs({{ number }}) * 1e15)) as integer)
{%- endmacro %}
