{# Why the warehouse would reject a query, or none. The query is planned and not run. #}
{% macro query_error(sql, place) %}
    {% do return(adapter.dispatch('query_error', 'liftline')(sql, place)) %}
{% endmacro %}

{# Jinja cannot catch an error, so here a faulty query fails the model. The line before the error names its place. #}
{% macro default__query_error(sql, place) %}
    {% do log('Liftline: checking the SQL of ' ~ place, info=true) %}
    {% do liftline.query_columns(sql) %}
    {% do return(none) %}
{% endmacro %}

{# Other kinds of error say only that a sound plan cannot be written as JSON. #}
{% macro duckdb__query_error(sql, place) %}
    {% set plan = fromjson(run_query('select json_serialize_plan(' ~ liftline.quote(sql) ~ ') as plan')[0][0]) %}
    {% do return(plan.error_message if plan.get('error_type') in ['parser', 'binder', 'catalog', 'conversion'] else none) %}
{% endmacro %}

{% macro postgres__query_error(sql, place) %}
    {% do return(liftline.postgres_error_of('explain ' ~ sql, 'others')) %}
{% endmacro %}

{% macro redshift__query_error(sql, place) %}
    {% do return(liftline.default__query_error(sql, place)) %}
{% endmacro %}


{# Whether working out `value` for `rows`, a table and its `where`, raises an error. #}
{% macro raises_error(value, rows, place) %}
    {% do return(adapter.dispatch('raises_error', 'liftline')(value, rows, place)) %}
{% endmacro %}

{% macro default__raises_error(value, rows, place) %}
    {% do log('Liftline: trying ' ~ place ~ ' on its rows', info=true) %}
    {% do run_query('select count(' ~ value ~ ') as tried from ' ~ rows) %}
    {% do return(false) %}
{% endmacro %}

{# `is null` is never null, unless `try` has caught an error. `try` refuses a subquery or a volatile function. #}
{% macro duckdb__raises_error(value, rows, place) %}
    {% set query = 'select count(*) - count(try(' ~ value ~ ' is null)) as failures from ' ~ rows %}
    {% if liftline.query_error(query, place) %}{% do return(liftline.default__raises_error(value, rows, place)) %}{% endif %}
    {% do return(run_query(query)[0][0] > 0) %}
{% endmacro %}

{# Only a fault in the data counts. Any other error, such as a lost connection, stops the build. #}
{% macro postgres__raises_error(value, rows, place) %}
    {% set query = 'select count(' ~ value ~ ') from ' ~ rows %}
    {% do return(liftline.postgres_error_of(query, 'data_exception or cardinality_violation') is not none) %}
{% endmacro %}

{% macro redshift__raises_error(value, rows, place) %}
    {% do return(liftline.default__raises_error(value, rows, place)) %}
{% endmacro %}


{# Runs a statement, and gives the message of any error of the named `conditions`. #}
{% macro postgres_error_of(sql, conditions) %}
    {% set attempt %}
        begin
            execute {{ liftline.quote(sql) }};
            perform set_config('liftline.error', '', false);
        exception when {{ conditions }} then
            perform set_config('liftline.error', sqlerrm, false);
        end
    {% endset %}
    {% do return(run_query('do ' ~ liftline.quote(attempt) ~ "; select current_setting('liftline.error') as error")[0][0] or none) %}
{% endmacro %}
