{# Adds one metric to an experiment.

   The large tables have a numbered column, a slot, for each total that an experiment keeps per unit.
   A metric takes one slot and a ratio two, and metrics that need the same total share it.
   A sum with `missing: skip` becomes a ratio: the sum over whether the unit has a value. #}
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
    {% set skips = metric.missing == 'skip' %}
    {% set type = 'ratio' if skips else metric.type %}
    {% if skips %}{% do slots.append(liftline.has_value_slot(slots[0], inputs)) %}{% endif %}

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
    }.get(type, ['welch', 'student', 'mann_whitney']) %}
    {% if entry.test and entry.test not in tests %}
        {% do errors.append(place ~ ': `test: ' ~ entry.test ~ '` does not fit the ' ~ metric.type ~ ' `' ~ entry.metric ~ '`'
            ~ (' with `missing: skip`' if skips else '')
            ~ ('; choose from `' ~ tests | join('`, `') ~ '`' if tests | length > 1 else '; leave `test` out')) %}
    {% elif entry.test == 'mann_whitney' and entry.margin %}
        {% do errors.append(place ~ ': `test: mann_whitney` cannot test a `margin` on `' ~ entry.metric ~ '`; leave one of them out') %}
    {% endif %}

    {% set covariate = metric.covariate or sound.metrics[names[0]].covariate %}
    {% if covariate and covariate not in experiment.covariates %}{% do experiment.covariates.append(covariate) %}{% endif %}
    {% do experiment.metrics.append({
        'name': entry.metric, 'label': metric.label or entry.metric, 'format': metric['format'], 'type': type,
        'better': metric.better, 'q': metric.q, 'role': role, 'test': entry.test or tests[0],
        'alternative': entry.alternative, 'margin': entry.margin, 'mde': entry.mde, 'absolute': entry.absolute,
        'slots': numbers, 'series': numbers | join('_'), 'covariate': covariate,
    }) %}
    {# Kept only where it is stated, so that a definition stored before the option existed does not look edited. #}
    {% if metric.missing %}{% do experiment.metrics[-1].update({'missing': metric.missing}) %}{% endif %}
    {% if role == 'primary' %}{% do liftline.keep_for_checks(experiment, experiment.metrics[-1], inputs) %}{% endif %}
{% endmacro %}


{# The conversion on whether a unit has a value in the slot of a sum. #}
{% macro has_value_slot(slot, inputs) %}
    {% set measure = inputs[slot.input].measures[slot.measure] %}
    {% set value = liftline.filtered(measure, liftline.read_column(measure.value)) %}
    {% set has_value = {'sql': '(' ~ value ~ ' is not null)', 'kind': 'boolean', 'read_as': 'condition'} %}
    {% do return(dict(slot, type='conversion', measure=liftline.row_measure(inputs[slot.input], [has_value]), cap=none)) %}
{% endmacro %}


{# Notes what the checks of a primary need for each unit: under `blanks`, the sums in which it may have only blanks,
   and under `capped`, the metrics from which a cap may have removed something. #}
{% macro keep_for_checks(experiment, metric, inputs) %}
    {% set slot = experiment.slots[metric.slots[0] - 1] %}
    {% if metric.type == 'sum' and 'missing' not in metric and not slot.is_timed %}
        {% set input = inputs[slot.input] %}
        {% set rows = liftline.row_measure(input, input.measures[slot.measure].filters) %}
        {% do experiment.setdefault('blanks', []).append({'metric': metric.name, 'slot': slot.number, 'input': slot.input, 'measure': rows}) %}
    {% endif %}
    {% if metric.type != 'quantile' and experiment.slots | selectattr('number', 'in', metric.slots) | selectattr('cap') | list %}
        {% do experiment.setdefault('capped', []).append(metric.name) %}
    {% endif %}
{% endmacro %}


{# Adds to a fact the count of its rows that meet some resolved conditions, and returns that measure's id. #}
{% macro row_measure(input, conditions) %}
    {% set measure = {'is_additive': true, 'value': none, 'filters': conditions} %}
    {% set id = liftline.digest(measure) %}
    {% do input.measures.update({id: measure}) %}
    {% do return(id) %}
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
