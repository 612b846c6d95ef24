{# The resolved definitions: those that this dbt command loaded, or else those that an earlier one stored. #}
{% macro definitions() %}
    {% set table = ref('liftline', 'int_liftline__definitions') %}
    {% set cache = liftline.cache() %}
    {% if 'definitions' not in cache %}
        {% set stored = liftline.stored_definitions(table) if execute else liftline.no_definitions() %}
        {% for name in stored.settings.archives %}{% do stored.experiments.pop(name, none) %}{% endfor %}
        {% do cache.update({'definitions': stored}) %}
    {% endif %}
    {% do return(cache.definitions) %}
{% endmacro %}


{# While the declarations are being loaded: the definitions that this target's last build stored, archives included. #}
{% macro previous_definitions() %}
    {% set cache = liftline.cache() %}
    {% if 'previous_definitions' not in cache %}
        {% do cache.update({'previous_definitions': liftline.stored_definitions(liftline.own_relation('int_liftline__definitions'))}) %}
    {% endif %}
    {% do return(cache.previous_definitions) %}
{% endmacro %}


{% macro stored_definitions(table) %}
    {% set stored = liftline.no_definitions() %}
    {% if load_relation(table) %}
        {% for kind, name, definition in run_query('select kind, name, definition from ' ~ table ~ ' order by ordinal') if kind != 'problems' %}
            {% do stored[kind].update({name: fromjson(definition)}) %}
        {% endfor %}
    {% endif %}
    {% do return(stored) %}
{% endmacro %}


{% macro no_definitions() %}
    {% set settings = {
        'timezone': 'UTC', 'as_of': none, 'today': liftline.last_date(), 'id_kind': 'text', 'run': none,
        'reads_all_rows': true, 'archives': [], 'hidden': [],
    } %}
    {% do return({'settings': settings, 'inputs': {}, 'experiments': {}, 'ml_models': {}, 'problems': []}) %}
{% endmacro %}


{# A mapping that lasts for one dbt command. #}
{% macro cache() %}
    {% do return(graph.setdefault('liftline ' ~ invocation_id, {}) if execute else {}) %}
{% endmacro %}
