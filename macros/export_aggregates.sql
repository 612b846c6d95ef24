{# Prints what `liftline report` reads: a line with each result's name, then a line of JSON. #}
{% macro export_aggregates() %}
    {% set build = liftline.own_relation('liftline__build') %}
    {% if load_relation(build) and load_relation(liftline.ledger()) %}
        {# A clone's own columns name the original's schema, to which --write-back must not write. #}
        {% set queries = run_query('select name, query, format_version, built_for, ' ~ liftline.home_columns(build) ~ ' from ' ~ build) %}
        {% do liftline.print_result('build', queries) %}
        {% if queries[0][2] == liftline.format_version() %}
            {% set by_name = dict(zip(queries.columns[0].values(), queries.columns[1].values())) %}
            {# The ledger is read before and after the rest, to show up a build that ran in between. #}
            {% for name, query in [('ledger_before', by_name.ledger)] + by_name | dictsort | rejectattr(0, 'eq', 'ledger') | list + [('ledger', by_name.ledger)] %}
                {% do liftline.print_result(name, run_query(query)) %}
            {% endfor %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro home_columns(relation) -%}
    {{ liftline.cast_to(liftline.quote(relation.database) if relation.database else 'null', 'text') }} as home_database,
    {{ liftline.cast_to(liftline.quote(relation.schema), 'text') }} as home_schema
{%- endmacro %}


{% macro print_result(name, result) %}
    {% do print('\nliftline result ' ~ name ~ ' ' ~ result.column_names | join(' ')) %}
    {% do result.print_json(indent=none) %}
{% endmacro %}
