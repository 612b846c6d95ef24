{# Where dropping a table drops the views that read it, and its grants, users' views must outlast a build.
   So the public models, and the tables behind the public views, are refilled in place. #}

{% macro can_refill(existing, relation, sql) %}
    {% if not liftline.binds_views() or existing.type != relation.type %}{% do return(false) %}{% endif %}
    {% if not liftline.is_public(model.name) and not liftline.public_views_of_model() %}{% do return(false) %}{% endif %}

    {% set stored, fresh = liftline.column_kinds('select * from ' ~ existing), liftline.column_kinds(sql) %}
    {% if relation.is_view %}
        {# A view can only gain columns, at its end. #}
        {% do return(stored.items() | list == (fresh.items() | list)[:stored | length]) %}
    {% endif %}
    {% for name, kind in fresh.items() if stored.get(name, kind) != kind %}{% do return(false) %}{% endfor %}
    {% do return(true) %}
{% endmacro %}


{% macro refill(relation, sql, work) %}
    {% if relation.is_view %}
        {% call statement('main') %}
            create or replace view {{ relation }} as {{ sql }}
        {% endcall %}
    {% else %}
        {% do liftline.replace_rows(relation, sql, work) %}
    {% endif %}
{% endmacro %}


{# A table whose ids change type has to be dropped. Its public views are emptied first, so that they are not dropped
   with it. Their own models restore them later in the build. #}
{% macro detach_public_views() %}
    {% for view in liftline.public_views_of_model() %}
        {% set nulls = [] %}
        {% for column in adapter.get_columns_in_relation(view) %}
            {% do nulls.append('cast(null as ' ~ column.data_type ~ ') as ' ~ liftline.quote_identifier(column.name)) %}
        {% endfor %}
        {% if nulls %}
            {% do liftline.execute_sql('create or replace view ' ~ view ~ ' as select ' ~ nulls | join(', ') ~ ' where 1 = 0') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The public views that read the calling model. They depend on the definitions too, but only to be compiled. #}
{% macro public_views_of_model() %}
    {% set views = [] %}
    {% for name in ['liftline__units', 'liftline__unit_metrics'] if model.name != 'int_liftline__definitions' %}
        {% if model.unique_id in graph.nodes.get('model.liftline.' ~ name, {}).get('depends_on', {}).get('nodes', []) %}
            {% do views.append(liftline.own_relation(name)) %}
        {% endif %}
    {% endfor %}
    {% do return(views) %}
{% endmacro %}
