{# Adds to a checked model what the tables need: its inputs, outcomes and features. #}
{% macro resolve_ml_model(place, name, ml_model, sound, inputs, errors) %}
    {% set scores = liftline.resolve_scores(place ~ '.scores', ml_model.scores, errors) %}
    {% set reference = liftline.resolve_reference(place ~ '.reference', ml_model.reference, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% set features = [] %}
    {% for text in ml_model.features | unique(case_sensitive=true) %}
        {% set detail = 'feature_' ~ loop.index %}
        {% set column = liftline.resolve_feature(place, scores['from'], text, errors) %}
        {% set in_training = reference and text | lower in liftline.columns_of(reference['from'])
            and liftline.resolve_feature(place, reference['from'], text, errors) %}
        {% set is_shared = true if column and in_training and in_training.read_as == column.read_as else false %}
        {% do scores.details.update({detail: column}) %}
        {% if is_shared %}{% do reference.details.update({detail: in_training}) %}{% endif %}
        {% do features.append({'name': text, 'number': loop.index, 'in_reference_table': is_shared}) %}
    {% endfor %}

    {% set outcomes = [] %}
    {% for outcome in [ml_model.outcome] + ml_model.channels %}
        {% do outcomes.append(liftline.resolve_outcome(place, ml_model, outcome, sound, inputs, errors)) %}
    {% endfor %}
    {% if ml_model.suppresses %}
        {% set spec = ml_model.suppresses %}
        {% set fact = liftline.resolve_fact(place, spec.fact, sound.facts[spec.fact], ml_model.unit_type, inputs, errors) %}
        {% set measure = fact and liftline.resolve_measure(place ~ '.suppresses', fact, 'count', none, [spec.where] | select | list, errors) %}
        {% do spec.update({'input': fact and fact.name, 'measure': measure}) %}
    {% endif %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% for option, input in [('scores', scores), ('reference_input', reference)] %}
        {% set key = input and 'scores:' ~ liftline.digest(input) %}
        {% if input %}{% do inputs.update({key: dict(input, name=key)}) %}{% endif %}
        {% do ml_model.update({option: key}) %}
    {% endfor %}
    {% do ml_model.update({
        'name': name,
        'is_timed': scores.time is not none,
        'start': ml_model.start if scores.time else none,
        'judged_share': ml_model.top_share or 0.1,
        'outcomes': outcomes,
        'features': features,
    }) %}
{% endmacro %}


{% macro resolve_reference(place, spec, errors) %}
    {% set input = liftline.resolve_scores(place, spec, errors) if spec and spec['from'] else none %}
    {% if input %}
        {% do input.details.update({'label': liftline.resolve_column(place ~ '.label', spec['from'], spec.label, 'condition', errors)}) %}
    {% endif %}
    {% do return(input) %}
{% endmacro %}


{# A feature is a number if its column is, and else a category. #}
{% macro resolve_feature(place, table, text, errors) %}
    {% set column = liftline.resolve_column(place ~ '.features', table, text, 'text', errors) %}
    {% do return(dict(column, read_as='number') if column and column.kind in ['integer', 'number'] else column) %}
{% endmacro %}


{% macro resolve_outcome(place, ml_model, name, sound, inputs, errors) %}
    {% set metric = sound.metrics[name] %}
    {% set fact = liftline.resolve_fact(place, metric.fact, sound.facts[metric.fact], ml_model.unit_type, inputs, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% set is_timed = ml_model.scores.time is not none and fact.time is not none %}
    {% set days, delay = liftline.metric_window({}, metric, metric, ml_model.window_days) %}
    {% set measure = liftline.resolve_measure('liftline__metrics.' ~ name, fact, 'conversion', none, [metric.where] | select | list, errors) %}
    {% if errors %}{% do return(none) %}{% endif %}

    {% do return({
        'name': name,
        'label': metric.label or name,
        'input': fact.name,
        'measure': measure,
        'label_measures': liftline.resolve_blank_labels(fact, measure),
        'is_timed': is_timed,
        'first_day_number': delay if is_timed else 0,
        'last_day_number': delay + days - 1 if is_timed else 0,
    }) %}
{% endmacro %}
