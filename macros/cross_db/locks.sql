{# Two builds at once, as when a scheduler retries, must not both add the same rows. A DuckDB file admits only one. #}

{% macro has_locks() %}
    {% do return(target.type == 'postgres') %}
{% endmacro %}


{# Waits until no other build is writing the calling model or its parents, and keeps it so until the model commits.
   The locks are advisory, so readers never wait. They are taken in order of name, which rules out a deadlock. #}
{% macro wait_for_other_builds() %}
    {% if not liftline.has_locks() %}{% do return(none) %}{% endif %}

    {% set names = [model.name] + liftline.ledger_parents() + ([] if liftline.meta().get('standalone') else ['int_liftline__ledger']) %}
    {% set locks, relations = [], {} %}
    {% for name in names | sort %}
        {% set relation = liftline.own_relation(name) %}
        {% set function = 'pg_advisory_xact_lock' if name == model.name else 'pg_advisory_xact_lock_shared' %}
        {% do locks.append('select ' ~ function ~ '(hashtextextended(' ~ liftline.quote(relation.render()) ~ ', 0))') %}
        {% do relations.update({relation.render(): relation}) %}
    {% endfor %}

    {# dbt listed the schema when it started, and the other build may have created or dropped tables since. #}
    {% call statement('liftline_locks', fetch_result=true) %}
        {{ locks | join(';\n') }};
        select name, case when relkind = 'v' then 'view' when relkind is not null then 'table' end as kind
        from unnest(array[{{ liftline.quote_all(relations) | join(', ') }}]) as name
        left join pg_class on pg_class.oid = to_regclass(name)
    {% endcall %}
    {% for name, kind in load_result('liftline_locks').table %}
        {% set listed = load_relation(relations[name]) %}
        {% if listed and listed.type != kind %}{% do adapter.cache_dropped(listed) %}{% endif %}
        {% if kind %}{% do adapter.cache_added(relations[name].incorporate(type=kind)) %}{% endif %}
    {% endfor %}
{% endmacro %}
