{# What the report reads for score bands, drivers and the tracking of runs. #}
{% macro targeting_queries() %}
    {% set queries = {
        'input_fingerprints': 'select input, ' ~ liftline.sum_hashes(liftline.row_hash(['part', 'variant_key', 'day', 'fingerprint']))
            ~ ' as fingerprint from ' ~ ref('int_liftline__fingerprints') ~ ' group by input',
    } %}
    {% for option, name in [('targeting', 'score_bands'), ('drivers', 'driver_levels'), ('drivers', 'driver_cells')] %}
        {% if liftline.is_declared(option) %}
            {% do queries.update({name: 'select * from ' ~ ref('int_liftline__' ~ name)}) %}
        {% elif liftline.definitions().settings.archives %}
            {# The model is disabled once an archive's declaration is lost, but its table still has the archive's rows. #}
            {% set table = load_relation(this.incorporate(path={'identifier': 'int_liftline__' ~ name})) %}
            {% if table %}{% do queries.update({name: 'select * from ' ~ table}) %}{% endif %}
        {% endif %}
    {% endfor %}
    {% do return(queries) %}
{% endmacro %}
