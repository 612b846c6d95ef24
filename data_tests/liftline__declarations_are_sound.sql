{% set problems = 'select subject, message from ' ~ ref('liftline__problems') %}

-- Under --empty the table is not read, so the faults come from the declarations that this command checked.
{% if execute and not liftline.reads_all_rows() %}
    {% set found = liftline.cache().get('definitions', liftline.no_definitions()).problems %}
    {% set rows = zip(found | map(attribute='subject'), found | map(attribute='message')) | list %}
    {% set problems = liftline.literal_rows({'subject': 'text', 'message': 'text'}, rows) %}
{% endif %}

-- The messages are printed, because dbt shows only how many rows a test found.
{% if execute and load_relation(ref('liftline__problems')) and flags.WHICH in ['build', 'test', 'retry'] %}
    {% for problem in run_query('select message from (' ~ problems ~ ') as problems order by message') %}
        {% do log('Liftline: ' ~ problem[0], info=true) %}
    {% endfor %}
{% endif %}

{{ problems }}
