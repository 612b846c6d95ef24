{# A phrase for each input that no longer holds the rows that the experiment's stored results came from.
   One row in a hundred may have gone, as when people ask to be forgotten, but not the first day.
   A target with no results of its own asks for those `in_production`, which are known only under --defer. #}
{% macro missing_rows(name, loaded, in_production=false) %}
    {% set experiment, gaps = loaded.experiment, [] %}
    {% for stored in liftline.stored_coverage(name, in_production) if stored.row_count %}
        {# A fact may have been renamed, or moved to another table. #}
        {% set same_kind = loaded.inputs.values() | selectattr('kind', 'eq', stored.kind) | list %}
        {% set matches = same_kind if stored.kind != 'fact'
            else same_kind | selectattr('name', 'eq', stored.input) | list or same_kind | selectattr('from', 'eq', stored.table_name) | list %}
        {% for input in matches[:1] %}
            {% set first_day = (stored.first_day | string)[:10] %}
            {% set row_count, early_rows = liftline.count_rows(input, experiment, [
                ((stored.count_from | string)[:10], (stored.count_through | string)[:10]),
                (liftline.shift_date(first_day, -6), first_day),
            ]) %}
            {% if row_count < 0.99 * stored.row_count | int %}
                {% do gaps.append('`' ~ input['from'] ~ '` has only ' ~ row_count ~ ' of the ' ~ stored.row_count ~ ' rows that it was built from') %}
            {% elif first_day > liftline.first_date() and not early_rows %}
                {% do gaps.append('`' ~ input['from'] ~ '` has no rows from as early as ' ~ first_day) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(gaps) %}
{% endmacro %}


{# How many rows of each input the experiment was built from, between which days, and on what `as_of`. #}
{% macro stored_coverage(name, in_production=false) %}
    {% set locate = liftline.deferred_relation if in_production else liftline.own_relation %}
    {% set whole_builds, reads = locate('int_liftline__whole_builds'), locate('int_liftline__reads') %}
    {% set of_whole_build %}
        select kind, input, table_name, as_of, row_count, first_day, first_day as count_from, last_day as count_through
        from {{ whole_builds }}
        where experiment = {{ liftline.quote(name) }}
    {% endset %}
    {# Format 2 has only the counts that its checks use. They begin at `start`, after the pre-period. #}
    {% set of_format_2 %}
        select
            kind, input, table_name, as_of, kept_rows as row_count,
            case when is_timed and kind = 'fact' and read_from < start_day then read_from else {{ liftline.no_day() }} end as first_day,
            case when is_timed then start_day else {{ liftline.no_day() }} end as count_from,
            read_through as count_through
        from {{ reads }}
        where experiment = {{ liftline.quote(name) }} and (kind <> 'fact' or part = '')
    {% endset %}

    {% for relation, query in [(whole_builds, of_whole_build), (reads, of_format_2)] if relation and load_relation(relation) %}
        {% set result, rows = run_query(query ~ ' order by kind, input'), [] %}
        {% for row in result %}{% do rows.append(dict(zip(result.column_names | map('lower'), row))) %}{% endfor %}
        {% if rows %}{% do return(rows) %}{% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{# The number of an input's usable rows in each of some `spans` of days. #}
{% macro count_rows(input, experiment, spans) %}
    {% set conditions = [liftline.read_id(input.unit, 'text') ~ ' is not null'] %}
    {% if input.where %}{% do conditions.append(liftline.read_column(input.where)) %}{% endif %}
    {% if input.variant %}{% do conditions.append(liftline.read_column(input.variant) ~ ' is not null') %}{% endif %}
    {% if input.experiment %}
        {% do conditions.append('lower(' ~ liftline.read_column(input.experiment) ~ ') = lower(' ~ liftline.quote(experiment.name) ~ ')') %}
    {% endif %}
    {% set query %}
        select
            {%- for first_day, last_day in spans %}
            count(case when {{ liftline.is_between('day', first_day, last_day) }} then 1 end) as span_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (
            select {{ liftline.read_day(input.time, experiment.timezone) }} as day
            from {{ liftline.relation_of(input['from']) }}
            where {{ conditions | join(' and ') }}
        ) as usable_rows
    {% endset %}
    {% do return(run_query(query)[0].values() | map('int') | list) %}
{% endmacro %}
