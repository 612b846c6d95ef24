{# The numbers of the `driver_` columns of `int_liftline__unit_values`. #}
{% macro driver_numbers() %}
    {% set counts = liftline.definitions().experiments.values() | map(attribute='drivers') | map('length') | list %}
    {% do return(range(1, (counts + [0]) | max + 1) | list) %}
{% endmacro %}


{# One row for each driver of each experiment. #}
{% macro driver_rows(experiments) %}
    {% set rows = [] %}
    {% for experiment in experiments %}
        {% for _ in experiment.drivers %}{% do rows.append([experiment.name, loop.index]) %}{% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({'experiment': 'text', 'driver': 'integer'}, rows)) %}
{% endmacro %}


{# A driver's text as a number to sort by: itself, or 20260131 for a date or a time on that day. Otherwise null. #}
{% macro driver_position(text) -%}
    case
        when {{ liftline.matches(text, '-?[0-9]{1,40}([.][0-9]{1,40})?([eE][-+]?[0-9]{1,2})?') }}
            then {{ liftline.cast_to(text, 'number') }}
        when {{ liftline.matches(text, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+)?') }}
            then {{ liftline.cast_to('replace(substring(' ~ text ~ ", 1, 10), '-', '')", 'number') }}
    end
{%- endmacro %}
