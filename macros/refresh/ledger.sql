{% macro ledger() %}
    {% do return(liftline.own_relation('int_liftline__ledger')) %}
{% endmacro %}


{# Slim CI selects the models that changed, and never the ledger, so the first model of a build also calls this. #}
{% macro create_ledger_if_missing() %}
    {% set ledger = liftline.ledger().incorporate(type='table') %}
    {% set existing = load_relation(ledger) %}
    {% if existing is none %}
        {% do liftline.execute_sql(liftline.create_table_sql(ledger, liftline.ledger_rows([]), ['model'])) %}
        {% do adapter.cache_added(ledger) %}
    {% elif existing.is_view %}
        {% do liftline.copy_clone(existing, ['model']) %}
    {% endif %}
{% endmacro %}


{# Each model's entry: the dbt run that built it, and the runs that had built its parents by then.
   They are read once in a dbt command and kept in step with what it writes, unless other builds may be writing too. #}
{% macro ledger_entries() %}
    {% if liftline.has_locks() %}{% do return(liftline.stored_entries()) %}{% endif %}
    {% if 'ledger' not in liftline.cache() %}{% do liftline.cache().setdefault('ledger', liftline.stored_entries()) %}{% endif %}
    {% do return(liftline.cache().ledger.copy()) %}
{% endmacro %}


{% macro stored_entries() %}
    {% set entries = {} %}
    {% if load_relation(liftline.ledger()) %}
        {% for name, entry in run_query('select model, entry from ' ~ liftline.ledger() ~ ' where entry is not null') %}
            {% do entries.update({name: fromjson(entry)}) %}
        {% endfor %}
    {% endif %}
    {% do return(entries) %}
{% endmacro %}


{# The calling model's parents that have entries in the ledger. #}
{% macro ledger_parents() %}
    {% set parents = [] %}
    {% for id in model.depends_on.nodes if id in graph.nodes and graph.nodes[id].config.materialized == 'liftline_refresh' %}
        {% if not graph.nodes[id].config.meta.get('standalone') %}{% do parents.append(graph.nodes[id].name) %}{% endif %}
    {% endfor %}
    {% do return(parents) %}
{% endmacro %}


{# The models that were built from their parents as those now stand, all the way up. #}
{% macro current_models(entries) %}
    {% set runs = {} %}
    {% for name, entry in entries.items() | selectattr('1.run', 'defined') | sort(attribute='1.depth') %}
        {% if not entry.parents.items() | reject('in', runs.items()) | list %}
            {% do runs.update({name: entry.run}) %}
        {% endif %}
    {% endfor %}
    {% do return(runs) %}
{% endmacro %}


{% macro erase_from_ledger(name) %}
    {% if liftline.has_own_table('int_liftline__ledger') %}
        {% do liftline.delete_rows(liftline.ledger(), 'model = ' ~ liftline.quote(name), ['model']) %}
        {% do liftline.cache().get('ledger', {}).pop(name, none) %}
    {% endif %}
{% endmacro %}


{# Adds an entry that the ledger does not have. Its stamps are `rows`, and those of the query `stamps`. #}
{% macro write_entry(name, entry, rows=[], stamps=none) %}
    {% call statement('liftline') %}
        {{ liftline.insert_new_keys(liftline.ledger()) }} (model, subject, day, stamp, entry)
        {{ liftline.ledger_rows([[name, none, none, none, tojson(entry)]] + rows) }}
        {% if stamps %}
        union all
        select {{ liftline.cast_to(liftline.quote(name), 'text') }}, subject, day, stamp, null from ({{ stamps }}) as wanted
        {% endif %}
    {% endcall %}
    {% do liftline.cache().get('ledger', {}).update({name: entry}) %}
{% endmacro %}


{% macro enter_in_ledger(work) %}
    {% set rows = [] %}
    {# Stamps that match nothing, so that an experiment taken out of the archive is redone whole. #}
    {% if liftline.meta().get('archives') and work.pending is not none %}
        {% for name in liftline.cache().definitions.settings.archives %}
            {% do rows.extend([[model.name, name, liftline.first_date(), -1, none], [model.name, name, liftline.last_date(), -1, none]]) %}
        {% endfor %}
    {% endif %}
    {% do liftline.write_entry(model.name, work.entry, rows, liftline.wanted_stamps() if work.pending is not none) %}
{% endmacro %}


{% macro ledger_rows(rows) %}
    {% do return(liftline.literal_rows({'model': 'text', 'subject': 'text', 'day': 'date', 'stamp': 'integer', 'entry': 'text'}, rows)) %}
{% endmacro %}
