{% set definitions = liftline.refresh() %}

with live_reads as (
    select * from {{ ref('int_liftline__reads') }}
    where {{ liftline.is_live('experiment') }}
),

fingerprints as (
    select * from {{ ref('int_liftline__fingerprints') }}
    where fingerprint <> 0
),

unit_stamps as (
    select
        live_reads.experiment,
        {{ liftline.sum_hashes(liftline.row_hash([
            'live_reads.units_hash', 'live_reads.input',
            'fingerprints.variant_key', 'fingerprints.day', 'fingerprints.fingerprint',
        ])) }} as stamp
    from live_reads
    left join fingerprints
        on
            live_reads.input = fingerprints.input
            and live_reads.part = fingerprints.part
            and live_reads.read_through >= fingerprints.day
    where live_reads.kind <> 'fact'
    group by live_reads.experiment
),

deciding_windows as (
    {{ liftline.deciding_windows(definitions.experiments.values()) }}
),

-- Units that return are watched after `end` too, until the last window closes.
unit_days as (
    select
        live_reads.experiment,
        fingerprints.day,
        {{ liftline.sum_hashes(liftline.row_hash([
            'live_reads.units_hash', 'deciding_windows.closes_after_days', 'deciding_windows.closes_not_before',
            'live_reads.input', 'fingerprints.variant_key', 'fingerprints.day', 'fingerprints.fingerprint',
        ])) }} as stamp
    from live_reads
    inner join deciding_windows on live_reads.experiment = deciding_windows.experiment
    inner join fingerprints on live_reads.input = fingerprints.input and live_reads.part = fingerprints.part
    where
        live_reads.kind <> 'fact'
        and fingerprints.day <= least(live_reads.known_through, deciding_windows.last_closing_day)
    group by live_reads.experiment, fingerprints.day
),

fact_spans as (
    select
        input,
        has_key,
        min(read_from) as read_from,
        max(read_through) as read_through
    from live_reads
    where kind = 'fact'
    group by input, has_key
),

fact_days as (
    select
        input,
        day,
        {{ liftline.sum_hashes(liftline.row_hash(['definition', 'part', 'day', 'fingerprint'])) }} as stamp
    from fingerprints
    group by input, day
),

fact_stamps as (
    select
        input,
        day,
        stamp,
        {{ liftline.sum_hashes('stamp', liftline.so_far('input')) }} as running_stamp
    from fact_days
)

select
    'units' as scope,
    experiment as subject,
    {{ liftline.no_day() }} as day,
    stamp
from unit_stamps

union all

select
    'returns' as scope,
    experiment as subject,
    day,
    {{ liftline.sum_hashes('stamp', liftline.so_far('experiment')) }} as stamp
from unit_days

union all

select
    'facts' as scope,
    fact_stamps.input as subject,
    fact_stamps.day,
    -- With a key, whether a row counts depends on every earlier day.
    case when fact_spans.has_key then fact_stamps.running_stamp else fact_stamps.stamp end as stamp
from fact_stamps
inner join fact_spans on fact_stamps.input = fact_spans.input
where
    fact_stamps.day between fact_spans.read_from and fact_spans.read_through
    or fact_stamps.day = {{ liftline.no_day() }}
