{# What `int_liftline__whole_builds` knows about an experiment's last whole build. #}

{# A query for one number per experiment, which changes when any table that an archive keeps is given other rows. #}
{% macro stored_checksums(definitions, reads, metrics) %}
    {%- set models = [] -%}
    {%- for node in graph.get('nodes', {}).values() if node.package_name == 'liftline' and node.config.meta.get('archives') -%}
        {%- do models.append(node.name) -%}
    {%- endfor -%}
    select experiment, {{ liftline.sum_hashes('row_hash') }} as stored_checksum
    from (
        select experiment, {{ liftline.row_hash(['totals_hash']) }} as row_hash
        from {{ definitions }}
        union all
        select experiment, {{ liftline.row_hash(['input', 'part', 'read_through', 'least(complete_through, read_through)']) }} as row_hash
        from {{ reads }}
        union all
        select experiment, {{ liftline.row_hash(['metric', 'first_entry_day', 'mature_through', 'series_through']) }} as row_hash
        from {{ metrics }}
        union all
        select subject as experiment, {{ liftline.row_hash(['model', 'day', 'stamp']) }} as row_hash
        from {{ liftline.ledger() }}
        where subject is not null and {{ liftline.is_in('model', models | sort) }}
    ) as stored_rows
    group by experiment
{%- endmacro %}


{# Whether an experiment's stored rows are what one whole build gave. They still are after a build that stopped part
   way, if it had not yet changed them. #}
{% macro is_stored_whole(name) %}
    {% set cache = liftline.cache() %}
    {% if 'stored_whole' not in cache %}{% do cache.update({'stored_whole': liftline.stored_whole_experiments()}) %}{% endif %}
    {% do return(name in cache.stored_whole) %}
{% endmacro %}


{% macro stored_whole_experiments() %}
    {% if 'liftline__build' in liftline.current_models(liftline.ledger_entries()) %}
        {% set built = liftline.previous_definitions() %}
        {% do return(built.experiments | reject('in', built.settings.archives) | list) %}
    {% endif %}

    {% set tables = [] %}
    {% for name in ['definitions', 'reads', 'metrics', 'whole_builds', 'ledger'] %}
        {% do tables.append(load_relation(liftline.own_relation('int_liftline__' ~ name))) %}
    {% endfor %}
    {% if tables | select('none') | list %}{% do return([]) %}{% endif %}
    {% set query %}
        select distinct whole_builds.experiment
        from {{ tables[3] }} as whole_builds
        inner join ({{ liftline.stored_checksums(*tables[:3]) }}) as checksums
            on whole_builds.experiment = checksums.experiment and whole_builds.stored_checksum = checksums.stored_checksum
    {% endset %}
    {% do return(run_query(query).columns[0].values() | list) %}
{% endmacro %}
