{% set definitions = liftline.refresh({'subject': 'experiment', 'archives': true}) %}

with parts as (
    {{ liftline.watched_parts(definitions) }}
),

first_entries as (
    select
        experiment,
        min(entry_day) as first_entry_day
    from {{ ref('int_liftline__cohorts') }}
    where status = 'included' and {{ liftline.is_live('experiment') }}
    group by experiment
),

-- Five weeks on each side of the windows show what is usual. If those have expired, the fact's first weeks do.
spans as (
    select
        fact_reads.experiment,
        fact_reads.input,
        {{ liftline.add_days('first_entries.first_entry_day', -35) }} as first_day,
        least(
            {{ liftline.add_days('greatest(fact_reads.read_through, coverage.first_row_day)', 35) }},
            {{ liftline.add_days('fact_reads.as_of', -1) }}
        ) as last_day
    from {{ ref('int_liftline__reads') }} as fact_reads
    inner join first_entries on fact_reads.experiment = first_entries.experiment
    inner join {{ ref('int_liftline__fact_coverage') }} as coverage
        on fact_reads.experiment = coverage.experiment and fact_reads.input = coverage.input
    where fact_reads.part = '' and fact_reads.is_timed
)

select
    spans.experiment,
    spans.input,
    parts.part,
    fingerprints.day,
    cast(sum(fingerprints.counted_rows) as bigint) as row_count
from spans
inner join parts on spans.experiment = parts.experiment and spans.input = parts.input
inner join {{ ref('int_liftline__fingerprints') }} as fingerprints
    on parts.input = fingerprints.input and parts.part = fingerprints.part
where fingerprints.counted_rows > 0 and fingerprints.day between spans.first_day and spans.last_day
group by spans.experiment, spans.input, parts.part, fingerprints.day
