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
            {% set row_count, first_day = liftline.count_rows(input, experiment, stored.count_from, stored.count_through) %}
            {% if row_count < 0.99 * stored.row_count | int %}
                {% do gaps.append('`' ~ input['from'] ~ '` has only ' ~ row_count ~ ' of the ' ~ stored.row_count ~ ' rows that it was built from') %}
            {% elif stored.first_day and first_day > (stored.first_day | string)[:10] and stored.first_day | string > '1901' %}
                {% do gaps.append('`' ~ input['from'] ~ '` no longer has its rows of ' ~ (stored.first_day | string)[:10]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(gaps) %}
{% endmacro %}


{# How many rows of each input the experiment was built from, and between which days. #}
{% macro stored_coverage(name, in_production) %}
    {% set locate = liftline.deferred_relation if in_production else liftline.own_relation %}
    {% set whole_builds, reads = locate('int_liftline__whole_builds'), locate('int_liftline__reads') %}
    {% set of_whole_build %}
        select kind, input, table_name, row_count, first_day, first_day as count_from, last_day as count_through
        from {{ whole_builds }}
        where experiment = {{ liftline.quote(name) }}
    {% endset %}
    {# An archive of format 2 has only the counts that its checks use, which begin at its `start`. #}
    {% set of_format_2 %}
        select
            kind, input, table_name, kept_rows as row_count, {{ liftline.no_day() }} as first_day,
            case when is_timed then start_day else {{ liftline.no_day() }} end as count_from, read_through as count_through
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


{# The number of an input's usable rows between two days, and the first day that has one. #}
{% macro count_rows(input, experiment, first_day, last_day) %}
    {% set conditions = [liftline.read_id(input.unit, 'text') ~ ' is not null'] %}
    {% if input.where %}{% do conditions.append(liftline.read_column(input.where)) %}{% endif %}
    {% if input.variant %}{% do conditions.append(liftline.read_column(input.variant) ~ ' is not null') %}{% endif %}
    {% if input.experiment %}
        {% do conditions.append('lower(' ~ liftline.read_column(input.experiment) ~ ') = lower(' ~ liftline.quote(experiment.name) ~ ')') %}
    {% endif %}
    {% set query %}
        select count(*) as row_count, min(day) as first_day
        from (
            select {{ liftline.read_day(input.time, experiment.timezone) }} as day
            from {{ liftline.relation_of(input['from']) }}
            where {{ conditions | join(' and ') }}
        ) as usable_rows
        where {{ liftline.is_between('day', (first_day | string)[:10], (last_day | string)[:10]) }}
    {% endset %}
    {% set row_count, first_day = run_query(query)[0] %}
    {% do return((row_count | int, (first_day | string)[:10])) %}
{% endmacro %}
