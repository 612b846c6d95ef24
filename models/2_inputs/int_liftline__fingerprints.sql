{% set inputs = liftline.refresh({'reads_itself': true}).inputs.values() | list %}
{% do liftline.depends_on_inputs() %}
{% set rescan_days = liftline.rescan_days(inputs, this) if execute and liftline.work().is_reusable else {} %}

{{ liftline.literal_rows({
    'input': 'text', 'definition': 'text', 'part': 'text', 'variant_key': 'text', 'day': 'date', 'loaded_on': 'date',
    'table_rows': 'integer', 'kept_rows': 'integer', 'dropped_rows': 'integer', 'fingerprint': 'integer',
    'counted_rows': 'integer',
}, []) }}

{% for input in inputs %}
    union all
    {{ liftline.fingerprint_rows(input, rescan_days.get(input.name)) }}

    {% if input.name in rescan_days %}
        union all
        select * from {{ this }}
        where definition = '{{ input.hash }}' and loaded_on < date '{{ rescan_days[input.name] }}'
    {% endif %}
{% endfor %}
