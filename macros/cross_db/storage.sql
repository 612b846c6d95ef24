{# Creates a table whose rows are later deleted by the values of `keys`. #}
{% macro create_table_sql(relation, sql, keys) %}
    {% do return(adapter.dispatch('create_table_sql', 'liftline')(relation, sql, keys)) %}
{% endmacro %}

{% macro default__create_table_sql(relation, sql, keys) %}
    {% do return(get_create_table_as_sql(false, relation, sql)) %}
{% endmacro %}

{# Parquet tables cannot delete rows, only partitions. #}
{% macro spark__create_table_sql(relation, sql, keys) -%}
    create table {{ relation }} using {{ config.get('file_format') or 'parquet' }}
    {% if keys %} options (partitionOverwriteMode 'dynamic') partitioned by ({{ keys | join(', ') }}) {% endif %}
    as {{ sql }}
{%- endmacro %}

{# Models write to the ledger at the same time, and Delta lets them if each has a partition. #}
{% macro databricks__create_table_sql(relation, sql, keys) -%}
    {%- if relation.identifier != liftline.ledger().identifier %}{% do return(liftline.default__create_table_sql(relation, sql, keys)) %}{% endif -%}
    create table {{ relation }} using delta partitioned by ({{ keys | join(', ') }}) as {{ sql }}
{%- endmacro %}


{# Ends a query whose rows are later joined and grouped by unit. #}
{% macro in_unit_order() %}
    {% do return(adapter.dispatch('in_unit_order', 'liftline')()) %}
{% endmacro %}

{% macro default__in_unit_order() %}{% do return('') %}{% endmacro %}

{# DuckDB keeps rows in the order written. With a unit's rows together, its hash tables stay in the cache. #}
{% macro duckdb__in_unit_order() -%} order by unit_id {%- endmacro %}


{# Ends a subquery whose costly columns are each used many times. #}
{% macro computed_once() %}
    {% do return(adapter.dispatch('computed_once', 'liftline')()) %}
{% endmacro %}

{% macro default__computed_once() %}{% do return('') %}{% endmacro %}

{# PostgreSQL would paste a column's expression into each use. #}
{% macro postgres__computed_once() -%} offset 0 {%- endmacro %}

{% macro redshift__computed_once() %}{% do return('') %}{% endmacro %}


{# How a statement starts that adds rows whose keys the table does not have, while others may do the same. #}
{% macro insert_new_keys(relation) %}
    {% do return(adapter.dispatch('insert_new_keys', 'liftline')(relation)) %}
{% endmacro %}

{% macro default__insert_new_keys(relation) -%} insert into {{ relation }} {%- endmacro %}

{# Appends to a Parquet table share one staging folder, which the first to end deletes. Overwrites have their own. #}
{% macro spark__insert_new_keys(relation) -%}
    insert {{ 'into' if liftline.can_delete_rows() else 'overwrite' }} {{ relation }}
{%- endmacro %}


{% macro can_delete_rows() %}
    {% set file_format = graph.nodes['model.liftline.int_liftline__ledger'].config.get('file_format') %}
    {% do return(target.type != 'spark' or file_format in ['delta', 'iceberg', 'hudi']) %}
{% endmacro %}


{# Whether dropping a table drops the views that read it. #}
{% macro binds_views() %}
    {% do return(adapter.dispatch('binds_views', 'liftline')()) %}
{% endmacro %}

{% macro default__binds_views() %}{% do return(false) %}{% endmacro %}

{% macro postgres__binds_views() %}{% do return(true) %}{% endmacro %}


{# Whether the adapter's `create` statements replace a table or a view in one step, so that it is never missing. #}
{% macro creates_or_replaces() %}
    {% do return(target.type in ['snowflake', 'bigquery', 'databricks']) %}
{% endmacro %}


{# Deletes the rows that meet a condition on `keys`. #}
{% macro delete_rows(relation, condition, keys) %}
    {% do adapter.dispatch('delete_rows', 'liftline')(relation, condition, keys) %}
{% endmacro %}

{% macro default__delete_rows(relation, condition, keys) %}
    {% do liftline.execute_sql('delete from ' ~ relation ~ ' where ' ~ condition) %}
{% endmacro %}

{% macro spark__delete_rows(relation, condition, keys) %}
    {% if liftline.can_delete_rows() %}
        {% do return(liftline.default__delete_rows(relation, condition, keys)) %}
    {% endif %}
    {% set partitions = [] %}
    {% for row in run_query('select distinct ' ~ keys | join(', ') ~ ' from ' ~ relation ~ ' where ' ~ condition) %}
        {% do partitions.append('partition (' ~ zip(keys, liftline.quote_all(row.values())) | map('join', ' = ') | join(', ') ~ ')') %}
    {% endfor %}
    {% if partitions %}
        {% do liftline.execute_sql('alter table ' ~ relation ~ ' drop if exists ' ~ partitions | join(', ')) %}
    {% endif %}
{% endmacro %}


{% macro add_column_sql(relation, name, kind) -%}
    alter table {{ relation }} add column {{ name }} {{ liftline.type_of(kind) }}
{%- endmacro %}


{# Runs before a table is written, in the same transaction. #}
{% macro before_write() %}
    {% do adapter.dispatch('before_write', 'liftline')() %}
{% endmacro %}

{% macro default__before_write() %}{% endmacro %}

{# PostgreSQL takes a filtered CTE for a few rows and joins it by nested loops, which is quadratic.
   With those discouraged, every cross join would look costly enough to compile. #}
{% macro postgres__before_write() %}
    {% do liftline.execute_sql('set local enable_nestloop = off; set local jit = off') %}
{% endmacro %}

{# Two transactions that each delete from the ledger could not be serialized, and Redshift would abort one. #}
{% macro redshift__before_write() %}
    {% if liftline.has_own_table('int_liftline__ledger') %}{% do liftline.execute_sql('lock table ' ~ liftline.ledger()) %}{% endif %}
{% endmacro %}


{# Runs after a table is written. #}
{% macro after_write(relation) %}
    {% do adapter.dispatch('after_write', 'liftline')(relation) %}
{% endmacro %}

{% macro default__after_write(relation) %}{% endmacro %}

{# The next model starts before autovacuum looks, and would be planned as if this table were empty. #}
{% macro postgres__after_write(relation) %}
    {% do liftline.execute_sql('analyze ' ~ relation) %}
{% endmacro %}

{% macro redshift__after_write(relation) %}{% endmacro %}


{# Runs a statement inside the model's transaction, where the warehouse has them. #}
{% macro execute_sql(sql) %}
    {% call statement('liftline') %}{{ sql }}{% endcall %}
{% endmacro %}
