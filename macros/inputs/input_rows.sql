{# An input's rows under standard names: unit_id, occurred_at, day, loaded_on, is_wanted, and then `columns`.
   `bounds` are conditions on the raw table. #}
{% macro input_rows(input, columns, bounds=[]) %}
    {%- set settings = liftline.definitions().settings -%}
    select
        {{ liftline.read_id(input.unit, settings.id_kind) }} as unit_id,
        {{ liftline.read_moment(input.time) }} as occurred_at,
        {{ liftline.read_day(input.time, settings.timezone) }} as day,
        {{ liftline.read_day(input.loaded_at, 'UTC') }} as loaded_on,
        {%- for name, sql in columns.items() %}
        {{ sql }} as {{ name }},
        {%- endfor %}
        {{ liftline.read_column(input.where) if input.where else 'true' }} as is_wanted
    from {{ liftline.relation_of(input['from']) }}
    {%- if bounds %}
    where {{ bounds | join(' and ') }}
    {%- endif %}
{%- endmacro %}


{# Bounds on a raw time column, which let the warehouse skip partitions. They are two days wide of any zone. #}
{% macro time_bounds(column, first_day, last_day) %}
    {% set bounds = [] %}
    {% if column and first_day > liftline.first_date() %}
        {% do bounds.append(column.sql ~ " >= '" ~ liftline.shift_date(first_day, -2) ~ "'") %}
    {% endif %}
    {% if column and last_day < liftline.last_date() %}
        {% do bounds.append(column.sql ~ " < '" ~ liftline.shift_date(last_day, 3) ~ "'") %}
    {% endif %}
    {% do return(bounds) %}
{% endmacro %}


{# What the assignments or the attributes say about a unit, with null for the `details` that they do not give. #}
{% macro unit_columns(input, details) %}
    {% set columns = {} %}
    {% for name, option in [('experiment_key', input.experiment), ('variant_key', input.variant)] %}
        {% do columns.update({name: 'lower(' ~ liftline.read_column(option) ~ ')' if option else liftline.cast_to("''", 'text')}) %}
    {% endfor %}
    {% for name, kind in details.items() %}
        {% do columns.update({name: liftline.read_column(input.details[name]) if name in input.details else liftline.cast_to('null', kind)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# The usable rows of each of `inputs` (assignments or attributes), one after another.
   A `span` of days lets the warehouse skip most of the other days. #}
{% macro unit_rows(inputs, details, span=none) %}
    {%- for input in inputs %}
    {%- set bounds = liftline.time_bounds(input.time, span.first_day, span.last_day) if span else [] %}
    select {{ liftline.cast_to(liftline.quote(input.name), 'text') }} as input, input_rows.*
    from ({{ liftline.input_rows(input, liftline.unit_columns(input, details), bounds) }}) as input_rows
    {{ 'union all' if not loop.last }}
    {%- else %}
    {{ liftline.no_input_rows(dict(details, experiment_key='text', variant_key='text', is_wanted='boolean')) }}
    {%- endfor %}
{%- endmacro %}


{% macro no_input_rows(columns) %}
    {% set standard = {'input': 'text', 'unit_id': liftline.definitions().settings.id_kind, 'occurred_at': 'timestamp', 'day': 'date'} %}
    {% do return(liftline.literal_rows(dict(standard, **columns), [])) %}
{% endmacro %}
