{# Which of the user's tables Liftline depends on. dbt needs them while parsing, so nothing here is validated. #}

{% macro depends_on_inputs() %}
    {% if not execute %}{% do liftline.refer_to_tables(liftline.live_tables()) %}{% endif %}
{% endmacro %}


{% macro refer_to_tables(tables) %}
    {% for table in tables %}{% do liftline.relation_of(table) %}{% endfor %}
{% endmacro %}


{# Each `from` that something other than an archived experiment reads. An archive's models may then be deleted. #}
{% macro live_tables() %}
    {% set cache = liftline.cache() %}
    {% if 'live_tables' in cache %}{% do return(cache.live_tables) %}{% endif %}

    {% set declared = liftline.declarations() %}
    {% set defaults = declared.get('defaults') if declared.get('defaults') is mapping else {} %}
    {% set experiments = [] %}
    {% for own in liftline.options_in(declared.get('experiments')) if own.get('archived', defaults.get('archived')) is not true %}
        {% do experiments.append(own) %}
    {% endfor %}
    {% set plans, ml_models = liftline.options_in(declared.get('plans')), liftline.options_in(declared.get('ml_models')) %}

    {% set tables = liftline.tables_of(experiments, 'assignments', defaults)
        + liftline.tables_of(experiments + plans, 'attributes', defaults)
        + liftline.tables_of(plans + liftline.options_in(declared.get('allocations')), 'population')
        + liftline.tables_of(ml_models, 'scores')
        + liftline.tables_of(ml_models, 'reference')
        + liftline.tables_of_facts(declared, experiments + plans + ml_models + ([defaults] if experiments or plans else [])) %}
    {% do cache.update({'live_tables': tables | unique(case_sensitive=true) | list}) %}
    {% do return(cache.live_tables) %}
{% endmacro %}


{# The declarations of a section that are mappings. #}
{% macro options_in(section) %}
    {% do return(section.values() | select('mapping') | list if section is mapping else []) %}
{% endmacro %}


{# The tables that one input of some declarations reads, such as their `assignments`. #}
{% macro tables_of(declarations, key, defaults={}) %}
    {% set tables = [] %}
    {% for declaration in declarations %}
        {% set inputs = [declaration.get(key), defaults.get(key)] | select('mapping') | list %}
        {% for input in inputs if 'from' in input or 'allocation' in input %}
            {% if loop.first %}{% do tables.append(liftline.allocations_table() if 'allocation' in input else input['from']) %}{% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(tables | select('string') | map('trim') | list) %}
{% endmacro %}


{# The tables of the facts that some declarations use, directly or through a metric. #}
{% macro tables_of_facts(declared, declarations) %}
    {% set entries, fact_names = [], [] %}
    {% for declaration in declarations %}
        {% for key in ['primary', 'secondary', 'guardrails', 'metrics', 'outcome', 'channels'] if declaration.get(key) is not none %}
            {% set value = declaration[key] %}
            {% do entries.extend(value if value is sequence and value is not string and value is not mapping else [value]) %}
        {% endfor %}
        {% if declaration.get('suppresses') is mapping %}{% do fact_names.append(declaration.suppresses.get('fact')) %}{% endif %}
    {% endfor %}

    {% set metrics = liftline.options_named(declared.get('metrics'), liftline.entry_names(entries)) %}
    {% set part_names = [] %}
    {% for metric in metrics %}{% do part_names.extend([metric.get('numerator'), metric.get('denominator'), metric.get('of')]) %}{% endfor %}
    {% for metric in metrics + liftline.options_named(declared.get('metrics'), part_names) %}
        {% do fact_names.append(metric.get('fact')) %}
    {% endfor %}
    {% do return(liftline.options_named(declared.get('facts'), fact_names) | map(attribute='from') | select('string') | map('trim') | list) %}
{% endmacro %}


{% macro options_named(section, names) %}
    {% set wanted, found = set(names | map('string') | map('trim')), [] %}
    {% for name, options in (section if section is mapping else {}).items() if name | string | trim in wanted and options is mapping %}
        {% do found.append(options) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
