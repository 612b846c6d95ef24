{# Adds one metric to an experiment.

   The large tables have a numbered column, a slot, for each total that an experiment keeps per unit.
   A metric takes one slot and a ratio two, and metrics that need the same total share it. #}
{% macro resolve_metric(place, experiment, role, entry, sound, inputs, errors) %}
    {% set metric = sound.metrics.get(entry.metric) %}
    {% set names = ([metric.numerator, metric.denominator, metric.of] | select | list if metric else []) or [entry.metric] %}
    {% for name in names if name not in sound.metrics or sound.metrics[name].fact not in sound.facts %}
        {% do errors.append(place ~ ': left out until the metric `' ~ name ~ '` and its fact are mended') %}
        {% do return(none) %}
    {% endfor %}

    {% set slots = [] %}
    {% for name in names %}
        {% do slots.append(liftline.resolve_slot(place, experiment, entry, metric, name, sound, inputs, errors)) %}
    {% endfor %}
    {% if errors %}{% do return(none) %}{% endif %}

    {# The parts of a capped ratio are scaled together, so no other metric can share them. #}
    {% set is_scaled = metric.type == 'ratio' and slots | selectattr('cap') | list %}
    {% set numbers = [] %}
    {% for slot in slots %}
        {% do slot.update({'scaled_for': entry.metric if is_scaled else none}) %}
        {% set identity = liftline.digest(slot) %}
        {% set same = experiment.slots | selectattr('identity', 'eq', identity) | list %}
        {% if not same %}
            {% do experiment.slots.append(dict(slot, identity=identity, number=experiment.slots | length + 1, metric=entry.metric)) %}
        {% endif %}
        {% do numbers.append((same or experiment.slots)[-1].number) %}
    {% endfor %}

    {% set tests = {
        'conversion': ['z', 'chi_square', 'fisher', 'welch', 'student'], 'ratio': ['delta'], 'quantile': ['quantile'],
    }.get(metric.type, ['welch', 'student', 'mann_whitney']) %}
    {% if entry.test and entry.test not in tests %}
        {% do errors.append(place ~ ': `test: ' ~ entry.test ~ '` does not fit the ' ~ metric.type ~ ' `' ~ entry.metric ~ '`'
            ~ ('; choose from `' ~ tests | join('`, `') ~ '`' if tests | length > 1 else '; leave `test` out')) %}
    {% elif entry.test == 'mann_whitney' and entry.margin %}
        {% do errors.append(place ~ ': `test: mann_whitney` cannot test a `margin` on `' ~ entry.metric ~ '`; leave one of them out') %}
    {% endif %}

    {% set covariate = metric.covariate or sound.metrics[names[0]].covariate %}
    {% if covariate and covariate not in experiment.covariates %}{% do experiment.covariates.append(covariate) %}{% endif %}
    {% do experiment.metrics.append({
        'name': entry.metric, 'label': metric.label or entry.metric, 'format': metric['format'], 'type': metric.type,
        'better': metric.better, 'q': metric.q, 'role': role, 'test': entry.test or tests[0],
        'alternative': entry.alternative, 'margin': entry.margin, 'mde': entry.mde, 'absolute': entry.absolute,
        'slots': numbers, 'series': numbers | join('_'), 'covariate': covariate,
    }) %}
{% endmacro %}


{# One total per unit: the metric `name`, alone or as a part of `whole`, over its window. #}
{% macro resolve_slot(place, experiment, entry, whole, name, sound, inputs, errors) %}
    {% set part = sound.metrics[name] %}
    {% set input = liftline.resolve_fact(place, part.fact, sound.facts[part.fact], experiment.unit_type, inputs, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% set filters = [part.where, whole.where] | select | unique(case_sensitive=true) | list %}
    {% set measure = liftline.resolve_measure('liftline__metrics.' ~ name, input, part.type, part.value, filters, errors) %}

    {% set is_timed = experiment.is_timed and input.time is not none %}
    {% set days, delay = liftline.metric_window(entry, whole, part, experiment.window_days) %}
    {% if part.type == 'change' and not is_timed %}
        {% do errors.append(place ~ ': `' ~ name ~ '` is a change, which needs a `time` on its fact and on the assignments') %}
    {% elif is_timed and days == 'all' and not experiment.end %}
        {% do errors.append(place ~ ': `window_days: all` on `' ~ name ~ '` needs an `end`') %}
    {% endif %}

    {% do return({
        'input': input.name,
        'measure': measure,
        'type': part.type,
        'is_timed': is_timed,
        'has_past': is_timed and experiment.lookback_days > 0,
        'first_day_number': delay if is_timed else 0,
        'last_day_number': delay + days - 1 if is_timed and days != 'all' else none,
        'until': experiment.end if is_timed and days == 'all' else none,
        'cap': (whole.cap or part.cap) if part.type != 'conversion' else none,
    }) %}
{% endmacro %}


{# The length of a metric's window, in days or `all`, and the days from entry to its start. The most specific setting
   wins: the experiment's entry for the metric, a ratio or quantile as a `whole`, its `part`, then the experiment. #}
{% macro metric_window(entry, whole, part, experiment_days) %}
    {% set days = entry.get('window_days') or whole.get('window_days') or part.get('window_days') or experiment_days or 28 %}
    {% set delay = [whole.get('delay_days'), part.get('delay_days'), 0] | reject('none') | first %}
    {% do return((days, delay)) %}
{% endmacro %}
