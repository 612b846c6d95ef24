{% do liftline.refresh({'subject': 'experiment', 'archives': true}) %}

{# It is written only once every table that an archive keeps is up to date. #}
{% for name in [
    'buckets', 'daily_stats', 'fact_volumes', 'moments', 'overlaps', 'quantiles', 'returns', 'value_counts',
] %}
    {% do ref('int_liftline__' ~ name) %}
{% endfor %}
{% do liftline.targeting_queries() %}

with checksums as (
    {{ liftline.stored_checksums(
        ref('int_liftline__definitions'), ref('int_liftline__reads'), ref('int_liftline__metrics')
    ) }}
),

-- A fact's rows from before the pre-period may expire, unless a `change` takes its baseline from them.
inputs as (
    select
        *,
        case
            when is_timed and kind = 'fact' and not has_baseline then read_from
            else {{ liftline.no_day() }}
        end as needed_from
    from {{ ref('int_liftline__reads') }}
    where (kind <> 'fact' or part = '') and {{ liftline.is_live('experiment') }}
)

select
    inputs.experiment,
    inputs.kind,
    inputs.input,
    inputs.table_name,
    inputs.as_of,
    min(fingerprints.day) as first_day,
    inputs.read_through as last_day,
    cast(coalesce(sum(fingerprints.kept_rows), 0) as bigint) as row_count,
    checksums.stored_checksum
from inputs
inner join checksums on inputs.experiment = checksums.experiment
left join {{ ref('int_liftline__fingerprints') }} as fingerprints
    on
        inputs.input = fingerprints.input
        and inputs.part = fingerprints.part
        and fingerprints.day between inputs.needed_from and inputs.read_through
        and fingerprints.kept_rows > 0
group by
    inputs.experiment, inputs.kind, inputs.input, inputs.table_name, inputs.as_of, inputs.read_through,
    checksums.stored_checksum
