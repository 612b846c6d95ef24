{# Counts and hashes the rows of one input by day. `since` limits the scan to rows loaded from that day. #}
{% macro fingerprint_rows(input, since) %}
    {%- set bounds = [liftline.is_loaded_since(input, since)] if since else [] -%}
    select
        {{ liftline.cast_to(liftline.quote(input.name), 'text') }} as input,
        {{ liftline.cast_to(liftline.quote(input.hash), 'text') }} as definition,
        part, variant_key, day, loaded_on, table_rows, kept_rows, dropped_rows, fingerprint, counted_rows
    from (
        {{ liftline.fact_fingerprints(input, bounds) if input.kind == 'fact' else liftline.unit_fingerprints(input, bounds) }}
    ) as fingerprints
    {%- if since %}
    where loaded_on >= date '{{ since }}' or loaded_on is null
    {%- endif %}
{%- endmacro %}


{# A fact has one part for its rows and one for each measure, so that a new metric disturbs no other.
   `kept_rows` are the whole fact's, and `counted_rows` are those of them that give the part a value. #}
{% macro fact_fingerprints(fact, bounds) %}
    {%- set columns = liftline.fact_columns(fact) -%}
    {%- set parts = [['', 0]] -%}
    {%- set numbers = range(fact.measures | length + 1) -%}
    {%- for id, measure in fact.measures.items() -%}
        {%- do parts.append([id, loop.index]) -%}
        {%- if measure.value and measure.value.kind not in ['integer', 'boolean'] -%}
            {%- do columns.update({'is_given_' ~ loop.index: liftline.filtered(measure, measure.value.sql ~ ' is not null')}) -%}
        {%- endif -%}
    {%- endfor -%}
    select
        parts.part,
        {{ liftline.cast_to("''", 'text') }} as variant_key,
        day,
        loaded_on,
        case when parts.part_number = 0 then table_rows else 0 end as table_rows,
        kept_rows,
        {{ liftline.pick('parts.part_number', 'dropped_#', numbers) }} as dropped_rows,
        {{ liftline.pick('parts.part_number', 'fingerprint_#', numbers) }} as fingerprint,
        {{ liftline.pick('parts.part_number', 'counted_#', numbers) }} as counted_rows
    from (
        select
            day,
            loaded_on,
            count(*) as table_rows,
            count(row_hash) as kept_rows,
            count(case when is_wanted and row_hash is null then 1 end) as dropped_0,
            count(row_hash) as counted_0,
            {%- for measure in fact.measures.values() %}
            {%- set is_given = 'is_given_' ~ loop.index %}
            {{ 'count(case when ' ~ is_given ~ ' and ' ~ measure.column ~ ' is null then row_hash end)' if is_given in columns else 0 }} as dropped_{{ loop.index }},
            count(case when {{ measure.column }} is not null then row_hash end) as counted_{{ loop.index }},
            {{ liftline.sum_hashes('case when row_hash is not null and ' ~ measure.column ~ ' is not null then '
                ~ (liftline.row_hash(['row_hash', measure.column]) if measure.value else 'row_hash') ~ ' end') }} as fingerprint_{{ loop.index }},
            {%- endfor %}
            {{ liftline.sum_hashes('row_hash') }} as fingerprint_0
        from ({{ liftline.hashed_rows(fact, columns, ['row_key'] if fact.key else [], bounds) }}) as hashed_rows
        group by day, loaded_on
    ) as days
    cross join ({{ liftline.literal_rows({'part': 'text', 'part_number': 'integer'}, parts) }}) as parts
{%- endmacro %}


{# Shared assignments have one part for each experiment. #}
{% macro unit_fingerprints(input, bounds) %}
    {%- set details = dict(zip(input.details, input.details.values() | map(attribute='read_as'))) -%}
    {%- set is_kept = 'case when is_wanted and variant_key is not null then row_hash end' -%}
    select
        experiment_key as part,
        variant_key,
        day,
        loaded_on,
        count(*) as table_rows,
        count({{ is_kept }}) as kept_rows,
        count(case when is_wanted then 1 end) - count({{ is_kept }}) as dropped_rows,
        {{ liftline.sum_hashes('row_hash') }} as fingerprint,
        count({{ is_kept }}) as counted_rows
    from ({{ liftline.hashed_rows(input, liftline.unit_columns(input, details), details | list, bounds) }}) as hashed_rows
    group by experiment_key, variant_key, day, loaded_on
{%- endmacro %}


{# Adds `row_hash` to the rows that can matter. A row of attributes matters even if unwanted: it may be a unit's last. #}
{% macro hashed_rows(input, columns, hashed, bounds) %}
    {%- set is_attributes = input.kind == 'attributes' -%}
    select
        input_rows.*,
        case
            when {{ '' if is_attributes else 'is_wanted and ' }}unit_id is not null and day is not null
                then {{ liftline.row_hash(['unit_id', 'occurred_at'] + hashed + (['case when is_wanted then 1 end'] if is_attributes else [])) }}
        end as row_hash
    from ({{ liftline.input_rows(input, columns, bounds) }}) as input_rows
    {{ liftline.computed_once() }}
{%- endmacro %}
