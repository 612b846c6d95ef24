{# The ways in which a model's rows reach its table. #}

{% macro replace_table(existing, relation, sql) %}
    {# A table is built beside the old one if it reads it. #}
    {% set reads_itself = existing and liftline.meta().get('reads_itself') %}
    {% set destination = liftline.next_to(relation) if reads_itself else relation %}
    {% if existing and liftline.binds_views() %}{% do liftline.detach_public_views() %}{% endif %}
    {% set is_swapped = existing and existing.type == relation.type and liftline.is_public(model.name) and liftline.creates_or_replaces() %}
    {% if not is_swapped %}{% do liftline.drop_if_present(destination) %}{% endif %}

    {% call statement('main') %}
        {{ get_create_view_as_sql(relation, sql) if relation.is_view else liftline.create_table_sql(destination, sql, liftline.row_keys()) }}
    {% endcall %}
    {% if reads_itself %}
        {% do adapter.drop_relation(existing) %}
        {% do adapter.rename_relation(destination, relation) %}
    {% endif %}
    {% if not relation.is_view %}
        {% do create_indexes(relation) %}
        {% do liftline.after_write(relation) %}
    {% endif %}
{% endmacro %}


{% macro replace_rows(relation, sql, work) %}
    {% set meta = liftline.meta() %}
    {% set stored, fresh = liftline.column_kinds('select * from ' ~ relation), liftline.column_kinds(sql) %}
    {% for name, kind in fresh.items() if name not in stored %}
        {% do liftline.execute_sql(liftline.add_column_sql(relation, name, kind)) %}
    {% endfor %}

    {% if work.pending == {} and not work.starts_afresh %}
        {% call noop_statement('main', 'UNCHANGED') %}{{ sql }}{% endcall %}
        {% do return(none) %}
    {% endif %}

    {% set is_live = liftline.is_live(meta.subject) if meta.get('archives') else '1 = 1' %}
    {% if not meta.get('appends') %}
        {% set stale = is_live if work.starts_afresh else liftline.is_pending(meta.subject, meta.get('day')) %}
        {% do liftline.delete_rows(relation, stale, liftline.row_keys()) %}
    {% endif %}
    {% call statement('main') %}
        insert into {{ relation }} ({{ fresh | join(', ') }})
        select * from (
            {{ sql }}
        ) as fresh
        where {{ is_live }}
    {% endcall %}
    {% do liftline.after_write(relation) %}
{% endmacro %}


{# Turns the view that `dbt clone` left into a table of this target's own, with the same rows. #}
{% macro copy_clone(view, keys) %}
    {% set table = view.incorporate(type='table') %}
    {% set copy = liftline.next_to(table) %}
    {% do liftline.drop_if_present(copy) %}
    {% do liftline.execute_sql(liftline.create_table_sql(copy, 'select * from ' ~ view, keys)) %}
    {% do adapter.cache_added(copy) %}
    {% do adapter.drop_relation(view) %}
    {% do adapter.rename_relation(copy, table) %}
{% endmacro %}


{% macro next_to(relation) %}
    {% do return(relation.incorporate(path={'identifier': relation.identifier ~ '__next'})) %}
{% endmacro %}


{% macro drop_if_present(relation) %}
    {% do drop_relation_if_exists(load_cached_relation(relation)) %}
{% endmacro %}


{# The kind of value in each column of a query, by lower-case name. #}
{% macro column_kinds(sql) %}
    {% set kinds = {} %}
    {% for column in liftline.query_columns(sql) %}
        {% do kinds.update({column.name | lower: liftline.kind_of_type(column.dtype)}) %}
    {% endfor %}
    {% do return(kinds) %}
{% endmacro %}


{% macro row_keys() %}
    {% do return([liftline.meta().get('subject'), liftline.meta().get('day')] | select | list) %}
{% endmacro %}
