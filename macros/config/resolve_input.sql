{# An input's options, each as SQL with the kind of value that it gives. #}
{% macro resolve_input(place, kind, spec, errors) %}
    {% set columns = liftline.columns_of(spec['from']) %}
    {% if columns is string %}
        {% do errors.append(place ~ '.from: ' ~ columns) %}
        {% do return(none) %}
    {% endif %}

    {% set input = {'kind': kind, 'from': spec['from'], 'details': {}, 'measures': {}} %}
    {% for option, read_as in [
        ('where', 'condition'), ('unit', 'text'), ('time', 'time'), ('loaded_at', 'time'),
        ('key', 'text'), ('variant', 'text'), ('experiment', 'text'),
    ] %}
        {% set text = spec.get(option) %}
        {% set only_if = [input.get('where')] if kind == 'population' else [] %}
        {% do input.update({option: text and liftline.resolve_column(place ~ '.' ~ option, spec['from'], text, read_as, errors, only_if)}) %}
    {% endfor %}
    {% do return(input) %}
{% endmacro %}


{# A fact as read for one type of unit. #}
{% macro resolve_fact(place, name, fact, unit_type, inputs, errors) %}
    {% set has_types = fact.unit is mapping %}
    {% if has_types and unit_type is none and fact.unit | length == 1 %}
        {% set unit_type = fact.unit | first %}
    {% elif has_types and unit_type not in fact.unit %}
        {% do errors.append(place ~ ': the fact `' ~ name ~ '` needs a `unit_type`, one of `' ~ fact.unit | join('`, `') ~ '`') %}
        {% do return(none) %}
    {% endif %}

    {% set key = 'fact:' ~ name ~ (':' ~ unit_type if has_types else '') %}
    {% if key not in inputs %}
        {% set spec = dict(fact, unit=fact.unit[unit_type] if has_types else fact.unit) %}
        {% set input = liftline.resolve_input('liftline__facts.' ~ name, 'fact', spec, errors) %}
        {% if errors %}{% do return(none) %}{% endif %}
        {% do inputs.update({key: dict(input, name=key, fact=name, sparse=fact.sparse, closed_days=fact.closed_days | unique | sort)}) %}
    {% endif %}
    {% do return(inputs[key]) %}
{% endmacro %}


{# Adds to a fact what a metric takes from each of its rows, and returns that measure's id. #}
{% macro resolve_measure(place, input, type, value, filters, errors) %}
    {% set read_as = 'text' if type == 'distinct' else 'number' %}
    {% set conditions = [] %}
    {% for filter in filters %}
        {% do conditions.append(liftline.resolve_column(place ~ '.where', input['from'], filter, 'condition', errors, conditions)) %}
    {% endfor %}
    {% set measure = {
        'is_additive': type in ['sum', 'count', 'conversion'],
        'value': value and liftline.resolve_column(place ~ '.value', input['from'], value, read_as, errors, conditions),
        'filters': conditions,
    } %}
    {% if read_as == 'number' %}{% do liftline.refuse_unit_id(place ~ '.value', input, measure.value, errors) %}{% endif %}
    {% set id = liftline.digest(measure) %}
    {% do input.measures.update({id: measure}) %}
    {% do return(id) %}
{% endmacro %}


{# A report shows single values of a metric or a score, such as a quantile or a threshold. #}
{% macro refuse_unit_id(place, input, column, errors) %}
    {% if column and input.unit and column.sql == input.unit.sql %}
        {% do errors.append(place ~ ": this is the unit's id, which no report may hold; name another column") %}
    {% endif %}
{% endmacro %}


{# Adds one experiment's inputs to everyone's, so that each fact is scanned once for all of its measures. #}
{% macro merge_inputs(inputs, more) %}
    {% for name, input in more.items() %}
        {% do inputs.setdefault(name, input).measures.update(input.measures) %}
    {% endfor %}
{% endmacro %}
