{# One option's value in its normal form, or none with a message in `errors`. #}
{% macro check_value(place, raw, option, shapes, errors) %}
    {% set type = option['type'] %}

    {% if type in ['text', 'sql'] or (type == 'units' and raw is not mapping) %}
        {% if raw is boolean %}
            {% do errors.append(place ~ ': YAML reads a bare yes, no, on, off, true or false as a boolean; put it in quotes') %}
        {% elif raw is string and raw | trim or raw is number or raw.isoformat is defined %}
            {% do return(raw | string | trim) %}
        {% else %}
            {% do errors.append(place ~ ': expected text, not `' ~ raw ~ '`') %}
        {% endif %}

    {% elif type == 'window' %}
        {% set days = {'type': 'integer', 'least': 1, 'most': 3650} %}
        {% do return('all' if raw == 'all' else liftline.check_number(place, raw, days, errors)) %}

    {% elif type in ['number', 'integer'] %}
        {% do return(liftline.check_number(place, raw, option, errors)) %}

    {% elif type == 'boolean' %}
        {% if raw is boolean %}{% do return(raw) %}{% endif %}
        {% do errors.append(place ~ ': expected true or false, not `' ~ raw ~ '`') %}

    {% elif type in ['choice', 'timezone'] %}
        {% set choices = option['of'] if type == 'choice' else modules.pytz.all_timezones %}
        {% if raw is string and raw in choices %}{% do return(raw) %}{% endif %}
        {% do errors.append(place ~ ': `' ~ raw ~ '` is not known' ~ liftline.suggest(raw, choices)) %}

    {% elif type == 'date' %}
        {% do return(liftline.check_date(place, raw, errors)) %}

    {% elif type == 'mapping' %}
        {% do return(liftline.check_mapping(place, raw, option['shape'], shapes, errors)) %}

    {% elif type in ['entries', 'columns', 'dates'] %}
        {% set items = liftline.as_list(raw) %}
        {% if 'most' in option and items | length > option['most'] %}
            {% do errors.append(place ~ ': ' ~ items | length ~ ' are listed, and the limit is ' ~ option['most']) %}
        {% endif %}
        {% set checked = [] %}
        {% for item in items %}
            {% if type == 'entries' %}
                {% set entry = item if item is mapping else {'metric': item} %}
                {% do checked.append(liftline.check_mapping(place, entry, 'entry', shapes, errors)) %}
            {% else %}
                {% do checked.append(liftline.check_value(place, item, {'type': 'date' if type == 'dates' else 'sql'}, shapes, errors)) %}
            {% endif %}
        {% endfor %}
        {% do return(checked) %}

    {% else %}
        {# The rest map the user's own names to values. #}
        {% set key_option, value_option, example = {
            'units': ({'type': 'text'}, {'type': 'sql'}, '{user: user_id}'),
            'weights': ({'type': 'text'}, {'type': 'number', 'least': 0}, '{control: 1, treatment: 1}'),
            'ramps': ({'type': 'date'}, {'type': 'weights'}, '{2026-03-09: {control: 1, treatment: 1}}'),
        }[type] %}
        {% if raw is mapping %}
            {% set checked = {} %}
            {% for key, value in raw.items() %}
                {% set name = liftline.check_value(place, key, key_option, shapes, errors) %}
                {% do checked.update({name: liftline.check_value(place ~ '.' ~ key, value, value_option, shapes, errors)}) %}
            {% endfor %}
            {% do return(checked) %}
        {% endif %}
        {% do errors.append(place ~ ': expected a mapping such as ' ~ example ~ ', not `' ~ raw ~ '`') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro check_number(place, raw, option, errors) %}
    {# dbt's YAML reads 1e-3 as text. #}
    {% set value = raw | float(none) if raw is string or (raw is number and raw is not boolean) else none %}
    {% set whole = option['type'] == 'integer' %}
    {% if value is not none and value | abs < 1e300 and (not whole or value == value | int)
        and value >= option.get('least', value) and value <= option.get('most', value)
        and value > option.get('above', -1e300) and value < option.get('below', 1e300) %}
        {% do return(value | int if whole else value) %}
    {% endif %}

    {% set bounds = [] %}
    {% for key, words in [('least', 'at least'), ('above', 'above'), ('most', 'at most'), ('below', 'below')] if key in option %}
        {% do bounds.append(' ' ~ words ~ ' ' ~ option[key]) %}
    {% endfor %}
    {% do errors.append(place ~ ': expected a ' ~ ('whole ' if whole else '') ~ 'number' ~ bounds | join(' and') ~ ', not `' ~ raw ~ '`') %}
    {% do return(none) %}
{% endmacro %}


{% macro check_date(place, raw, errors) %}
    {% set parts = modules.re.fullmatch('(19[5-9][0-9]|2[0-4][0-9][0-9])-(0[1-9]|1[0-2])-([0-3][0-9])', raw | string) %}
    {% if parts %}
        {# Counting from the first of the month shows up 30 February without raising. #}
        {% set day = liftline.shift_date(parts[1] ~ '-' ~ parts[2] ~ '-01', parts[3] | int - 1) %}
        {% if day == parts[0] %}{% do return(day) %}{% endif %}
    {% endif %}
    {% do errors.append(place ~ ': expected a date such as 2026-03-06, not `' ~ raw ~ '`') %}
    {% do return(none) %}
{% endmacro %}
