{% set definitions = liftline.refresh({'subject': 'experiment', 'archives': true}) %}

with parts as (
    {{ liftline.metric_rows(definitions.experiments.values()) }}
),

fact_reads as (
    select * from {{ ref('int_liftline__reads') }}
    where kind = 'fact' and part = ''
),

entry_days as (
    select distinct
        experiment,
        entry_day
    from {{ ref('int_liftline__cohorts') }}
    where status = 'included'
),

-- A ratio's window has closed when both of its parts' have.
windows as (
    select
        parts.experiment,
        parts.metric,
        max(coalesce(parts.last_day_number, 0)) as closes_after_days,
        max(coalesce(parts.until_day, {{ liftline.no_day() }})) as closes_not_before,
        min(fact_reads.known_through) as known_through,
        min(
            case
                when not parts.is_timed or parts.until_day <= fact_reads.complete_through then {{ liftline.never() }}
                -- A stop closes every window that was still open.
                when fact_reads.stopped_day <= fact_reads.complete_through then {{ liftline.never() }}
                when parts.until_day is not null then {{ liftline.no_day() }}
                else {{ liftline.add_days('fact_reads.complete_through', '-parts.last_day_number') }}
            end
        ) as latest_mature_entry
    from parts
    inner join fact_reads on parts.experiment = fact_reads.experiment and parts.input = fact_reads.input
    group by parts.experiment, parts.metric
),

spans as (
    select
        windows.experiment,
        windows.metric,
        min(entry_days.entry_day) as first_entry_day,
        max(entry_days.entry_day) as last_entry_day,
        max(
            case when entry_days.entry_day <= windows.latest_mature_entry then entry_days.entry_day end
        ) as mature_through
    from windows
    inner join entry_days on windows.experiment = entry_days.experiment
    group by windows.experiment, windows.metric
)

select distinct
    parts.experiment,
    parts.metric,
    parts.ordinal,
    parts.metric_type,
    parts.q,
    parts.control,
    parts.series,
    parts.numerator_slot,
    parts.denominator_slot,
    windows.closes_after_days,
    windows.closes_not_before,
    spans.first_entry_day,
    spans.last_entry_day,
    spans.mature_through,
    case
        when spans.last_entry_day is not null
            then least(
                windows.known_through,
                {{ liftline.closing_day('spans.last_entry_day', 'windows') }}
            )
    end as series_through
from parts
inner join windows on parts.experiment = windows.experiment and parts.metric = windows.metric
left join spans on parts.experiment = spans.experiment and parts.metric = spans.metric
