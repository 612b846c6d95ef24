{# An experiment with `assignments: {allocation: name}`, as one that reads `liftline__allocations` and has the test's
   split, days and targeting. Its own options come before the test's, and the test's before the defaults. #}
{% macro expand_allocation(place, own, defaults, errors) %}
    {% set experiment = liftline.with_defaults(own, defaults) %}
    {% if experiment is not mapping or experiment.get('assignments') is not mapping or 'allocation' not in experiment.assignments %}
        {% do return(experiment) %}
    {% endif %}
    {% set reads = own.get('assignments') or experiment.assignments %}
    {% set name = experiment.assignments.allocation %}

    {% set tests = {} %}
    {% for layer in liftline.allocation_layers().layers.values() %}{% do tests.update(layer.tests) %}{% endfor %}
    {% for key in reads if key not in ['allocation', 'where'] %}
        {% do errors.append(place ~ '.assignments: `allocation` supplies `' ~ key ~ '`; leave one of them out') %}
    {% endfor %}
    {% if name is not string %}
        {% do errors.append(place ~ '.assignments.allocation: expected the name of a test, in quotes, not `' ~ name ~ '`') %}
    {% elif name not in tests and liftline.allocation_layers().problems %}
        {% do errors.append(place ~ ': left out until the allocation `' ~ name ~ '` and its layer are mended') %}
    {% elif name not in tests %}
        {% do errors.append(place ~ '.assignments.allocation: no test `' ~ name ~ '` in any layer' ~ liftline.suggest(name, tests)) %}
    {% endif %}
    {% if errors %}{% do return(experiment) %}{% endif %}

    {% set test, expanded = tests[name], experiment.copy() %}
    {% for key in ['variants', 'ramps', 'start', 'end', 'window_days'] if test[key] and key not in own %}
        {% do expanded.update({key: test[key]}) %}
    {% endfor %}
    {% set targeting = experiment.get('targeting') or {} %}
    {% if test.model and targeting is mapping %}
        {% do expanded.update({'targeting': {'selected': 'selected', 'score': 'score', 'other_variants': test.other_variants}}) %}
        {% do expanded.targeting.update(targeting) %}
    {% endif %}
    {% do return(dict(expanded, assignments={
        'from': liftline.allocations_table(), 'unit': 'unit_id', 'variant': 'variant', 'time': 'allocated_at',
        'where': 'test = ' ~ liftline.quote(name) ~ (' and (' ~ reads.where ~ '\n)' if reads.get('where') else ''),
    })) %}
{% endmacro %}


{% macro allocations_table() %}
    {% do return('package:liftline.liftline__allocations') %}
{% endmacro %}


{# The days for which a test keeps a unit: its `window_days`, or the longest window of an experiment that reads it. #}
{% macro days_held(test) %}
    {% set declared, shapes = liftline.allocation_layers().declared, liftline.allocation_layers().shapes %}
    {% set lengths = [test.window_days] | select | list %}
    {% for own in declared.experiments.values() | select('mapping') %}
        {% set experiment = liftline.with_defaults(own, declared.defaults) %}
        {% if experiment.get('assignments') is mapping and experiment.assignments.get('allocation') == test.name %}
            {% set window = own.get('window_days') or test.window_days or experiment.get('window_days') %}
            {% set checked = liftline.check_mapping('', dict(experiment, window_days=window), 'experiment', shapes, []) %}
            {% for entry in ((checked.get('primary') or []) + checked.secondary + checked.guardrails) | select %}
                {% do lengths.extend(liftline.days_measured(entry, checked.window_days, declared.metrics, shapes)) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(lengths | max if lengths else 28) %}
{% endmacro %}


{# The days from entry to the close of each part of a metric. Its faults are for the loader to report. #}
{% macro days_measured(entry, window_days, metrics, shapes) %}
    {% set whole = liftline.check_mapping('', metrics.get(entry.get('metric')), 'metric', shapes, []) or {} %}
    {% set lengths = [] %}
    {% for name in [whole.numerator, whole.denominator, whole.of] | select | list or [entry.get('metric')] %}
        {% set part = liftline.check_mapping('', metrics.get(name), 'metric', shapes, []) or {} %}
        {% set days, delay = liftline.metric_window(entry, whole, part, window_days) %}
        {# `all` runs to the test's end, until which every unit is held anyway. #}
        {% do lengths.append(1 if days == 'all' else days + delay) %}
    {% endfor %}
    {% do return(lengths) %}
{% endmacro %}
