{# The numbered columns of the wide tables: as many as the largest live declaration needs. #}
{% macro layout() %}
    {% set definitions = liftline.definitions() %}
    {% if 'layout' in liftline.cache() %}{% do return(liftline.cache().layout) %}{% endif %}

    {% set measures, details, series, slots, pasts, quarters, together = {}, {}, {}, {}, {}, {}, {} %}
    {% set blanks, removed = {}, {} %}
    {% for input in definitions.inputs.values() %}
        {# Steps are kept in the first measure's column, so every fact needs one. #}
        {% do measures.update(dict.fromkeys(['measure_1'] + input.measures.values() | selectattr('is_additive') | map(attribute='column') | list)) %}
    {% endfor %}
    {% for experiment in definitions.experiments.values() %}
        {% do details.update(experiment.details) %}
        {% do slots.update(dict.fromkeys(experiment.slots | map(attribute='number'))) %}
        {% do pasts.update(dict.fromkeys(experiment.slots | selectattr('has_past') | map(attribute='number'))) %}
        {% do quarters.update(dict.fromkeys(range(1, experiment.quarters | length + 1))) %}
        {% for metric in experiment.metrics %}
            {% do series.update({metric.series: metric.slots}) %}
            {% set values = 'value_' ~ metric.slots | join(' value_') %}
            {% do together.update({([values] + metric.covariates) | join(' '): none}) %}
            {% if metric.name in experiment.get('blanks', []) | map(attribute='metric') %}
                {% do blanks.update({metric.slots[0]: none}) %}
                {% do together.update({([values, 'known_' ~ metric.slots[0]] + metric.covariates) | join(' '): none}) %}
            {% endif %}
            {% if metric.name in experiment.get('capped', []) %}
                {% do removed.update(dict.fromkeys(metric.slots)) %}
                {% do together.update({values ~ ' removed_' ~ metric.slots | join(' removed_'): none}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if quarters %}{% do together.update({'quarter_1 quarter_2 quarter_3 quarter_4': none}) %}{% endif %}

    {% set variables, pairs = {}, {} %}
    {% for names in together %}
        {% set group = names.split() | sort %}
        {% do variables.update(dict.fromkeys(group)) %}
        {% for a in group %}{% for b in group[loop.index0:] %}{% do pairs.update({(a, b): none}) %}{% endfor %}{% endfor %}
    {% endfor %}

    {% set layout = {
        'measures': measures | sort or ['measure_1'],
        'details': dict(details | dictsort),
        'segments': range(1, details | select('in', liftline.segment_columns()) | list | length + 1) | list,
        'carried': details | reject('in', liftline.segment_columns() + ['is_selected']) | sort,
        'slots': slots | sort,
        'pasts': pasts | sort,
        'quarters': quarters | sort,
        'blanks': blanks | sort,
        'removed': removed | sort,
        'series': series,
        'ratios': series.items() | selectattr('1.1', 'defined') | map(attribute=0) | list,
        'variables': variables | sort,
        'pairs': pairs | sort,
    } %}
    {% do liftline.cache().update({'layout': layout}) %}
    {% do return(layout) %}
{% endmacro %}


{% macro segment_columns() %}
    {% do return(('segment_' ~ range(1, 12) | join(' segment_')).split()) %}
{% endmacro %}
