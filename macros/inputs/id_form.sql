{# What an id looks like: 1 for a whole number, 2 for a UUID, and 3 for anything else. #}
{% macro id_form(id) -%}
    {%- set text = liftline.cast_to(id, 'text') -%}
    case
        when {{ liftline.matches(text, '-?[0-9]+') }} then 1
        when {{ liftline.matches(text, '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}') }} then 2
        else 3
    end
{%- endmacro %}
