{% set definitions = liftline.refresh({'subject': 'experiment', 'archives': true}) %}

with declared as (
    {{ liftline.read_rows(definitions) }}
),

variants as (
    {{ liftline.variant_rows(definitions.experiments.values()) }}
),

fingerprints as (
    select * from {{ ref('int_liftline__fingerprints') }}
),

dated as (
    select
        declared.*,
        clock.last_loaded_day,
        least(clock.as_of, declared.as_of_limit) as as_of,
        least(clock.complete_through, {{ liftline.add_days('declared.as_of_limit', -1) }}) as loaded_through
    from declared
    inner join {{ ref('int_liftline__clock') }} as clock on declared.input = clock.input
),

bounded as (
    select
        *,
        lower(declared_part) as part,
        least({{ liftline.add_days('as_of', -1) }}, stopped_day) as known_through,
        least({{ liftline.add_days('as_of', -1) }}, stopped_day, last_day) as read_through
    from dated
),

days_read as (
    select
        bounded.experiment,
        bounded.input,
        bounded.part,
        bounded.kind,
        fingerprints.variant_key,
        fingerprints.day,
        fingerprints.kept_rows,
        fingerprints.dropped_rows,
        bounded.kind = 'assignments' and variants.variant is null as is_unknown,
        coalesce(fingerprints.day >= bounded.start_day or not bounded.is_timed, true) as is_in_period
    from bounded
    inner join fingerprints on bounded.input = fingerprints.input and bounded.part = fingerprints.part
    left join variants on bounded.experiment = variants.experiment and fingerprints.variant_key = variants.variant_key
    where fingerprints.day <= bounded.read_through or fingerprints.day is null
),

row_counts as (
    select
        experiment,
        input,
        part,
        sum(case when not is_unknown then kept_rows end) as kept_rows,
        sum(dropped_rows) as dropped_rows,
        sum(case when is_unknown then kept_rows end) as unknown_rows,
        min(case when is_unknown and kept_rows > 0 then variant_key end) as first_unknown,
        max(case when is_unknown and kept_rows > 0 then variant_key end) as last_unknown
    from days_read
    where is_in_period
    group by experiment, input, part
),

first_exposures as (
    select
        experiment,
        min(day) as first_day
    from days_read
    where kind = 'assignments' and not is_unknown and kept_rows > 0 and day >= {{ liftline.no_day() }}
    group by experiment
)

select
    bounded.*,
    greatest(
        {{ liftline.add_days('coalesce(first_exposures.first_day, bounded.as_of)', '-bounded.lookback_days') }},
        {{ liftline.no_day() }}
    ) as read_from,
    least(bounded.known_through, bounded.loaded_through) as complete_through,
    cast(coalesce(row_counts.kept_rows, 0) as bigint) as kept_rows,
    cast(coalesce(row_counts.dropped_rows, 0) as bigint) as dropped_rows,
    cast(coalesce(row_counts.unknown_rows, 0) as bigint) as unknown_rows,
    -- Only a lone stray is named: many could be ids, from the wrong column.
    case when row_counts.first_unknown = row_counts.last_unknown then row_counts.first_unknown end as unknown_variant
from bounded
left join first_exposures on bounded.experiment = first_exposures.experiment
left join row_counts
    on
        bounded.experiment = row_counts.experiment
        and bounded.input = row_counts.input
        and bounded.part = row_counts.part
