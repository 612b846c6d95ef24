{# Numbers the measures, and hashes what shapes each table, so that an edit redoes what it touches and no more. #}
{% macro hash_definitions(settings, inputs, experiments) %}
    {% set common = [liftline.format_version(), settings.timezone, settings.id_kind] %}

    {% for input in inputs.values() %}
        {% set measures = input.measures | dictsort | map(attribute=1) | list %}
        {% for measure in measures | selectattr('is_additive') | list + measures | rejectattr('is_additive') | list %}
            {% do measure.update({'column': 'measure_' ~ loop.index}) %}
        {% endfor %}
        {% do input.update({'hash': liftline.digest([common, input])}) %}
    {% endfor %}

    {% for experiment in experiments.values() %}
        {% set units = [common, experiment.variants | list, experiment.ramps | list, 'sample_ratio_over_time' in experiment.accept] %}
        {% for key in ['assignments', 'attributes', 'start', 'end', 'stopped'] %}
            {% do units.append(experiment[key]) %}
        {% endfor %}

        {% set totals = [units, experiment.slots, experiment.lookback_days, experiment.control, experiment.quarters, experiment.unit_type] %}
        {% do totals.append([experiment.get('blanks'), experiment.get('capped')]) %}
        {% for metric in experiment.metrics %}
            {% do totals.append([metric.name, metric.type, metric.slots, metric.q, metric.covariates]) %}
        {% endfor %}
        {% for input in experiment.slots | map(attribute='input') | unique(case_sensitive=true) %}
            {% set fact = inputs[input] %}
            {# Every measure of a fact helps to break ties between rows with one key. #}
            {% do totals.append(fact.hash if fact.key else [fact['from'], fact.unit, fact.time, fact.where]) %}
        {% endfor %}
        {% do experiment.update({'units_hash': liftline.digest(units), 'hash': liftline.digest(totals)}) %}
    {% endfor %}
{% endmacro %}


{% macro digest(value) %}
    {% do return(local_md5(tojson(value, sort_keys=true))[:12]) %}
{% endmacro %}


{# The layout of the stored tables. The report refuses a version that it does not know. #}
{% macro format_version() %}
    {% do return(3) %}
{% endmacro %}
