{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}

with scored_days as (
    select * from {{ ref('int_liftline__scored_days') }}
),

days as (
    select * from scored_days
    where ordinal = 1
),

reference_stamps as (
    select
        model,
        {{ liftline.sum_hashes(
            'case when is_reference then ' ~ liftline.row_hash(['scores_stamp', 'judged_share']) ~ ' end'
        ) }} as stamp
    from days
    where role in ('production', 'reference')
    group by model
),

-- A partly loaded day is passed over.
latest_days as (
    select
        days.*,
        row_number() over (partition by days.series order by days.day desc) as recency
    from days
    left join {{ ref('int_liftline__waiting_lists') }} as waiting
        on days.model = waiting.model and days.day = waiting.day
    where days.role = 'production' and waiting.day is null
),

suppressions as (
    {{ liftline.suppression_rows() }}
),

-- A day's list may be deleted and published again.
published as (
    select
        model,
        day,
        {{ liftline.sum_hashes(liftline.row_hash(['unit_id', 'scored_at'])) }} as stamp
    from {{ ref('liftline__top_units') }}
    where model in (select suppressions.model from suppressions)
    group by model, day
),

lists as (
    select
        days.model,
        days.day,
        days.scores_stamp + {{ liftline.ml_stamp(['top_units.stamp']) }} as scores_stamp,
        min(days.day) over (partition by days.model) as first_listed_day
    from days
    inner join published as top_units
        on days.model = top_units.model and days.day = top_units.day
    where days.role = 'production'
),

message_stamps as (
    -- The first list answers for the days before it too.
    select
        lists.model,
        lists.day,
        lists.scores_stamp,
        lists.first_listed_day,
        suppressions.days_before,
        {{ liftline.sum_hashes(liftline.row_hash(['prints.part', 'prints.day', 'prints.fingerprint'])) }} as stamp
    from lists
    inner join suppressions on lists.model = suppressions.model
    inner join {{ ref('int_liftline__clock') }} as clock
        on suppressions.fact = clock.input and lists.day <= clock.complete_through
    left join {{ ref('int_liftline__fingerprints') }} as prints
        on
            suppressions.fact = prints.input
            and lists.day >= prints.day
            and (suppressions.has_key or suppressions.measure = prints.part)
            and (suppressions.has_key or lists.day in (prints.day, lists.first_listed_day))
    group by lists.model, lists.day, lists.scores_stamp, lists.first_listed_day, suppressions.days_before
)

select
    'scores' as scope,
    series as subject,
    day,
    scores_stamp as stamp
from days

union all

select
    'labels' as scope,
    series as subject,
    day,
    {{ liftline.sum_hashes('labels_stamp') }} as stamp
from scored_days
where is_counted
group by series, day

union all

select
    'periods' as scope,
    series_grain as subject,
    period_day as day,
    {{ liftline.sum_hashes('stamp') }} as stamp
from {{ ref('int_liftline__score_periods') }}
group by series_grain, period_day

union all

select
    'references' as scope,
    model as subject,
    {{ liftline.no_day() }} as day,
    stamp
from reference_stamps

union all

select
    'profiles' as scope,
    days.series as subject,
    days.day,
    days.scores_stamp + reference_stamps.stamp as stamp
from days
inner join reference_stamps on days.model = reference_stamps.model
where days.role in ('production', 'reference')

union all

select
    'thresholds' as scope,
    series as subject,
    day,
    {{ liftline.ml_stamp(['scores_stamp', 'judged_share']) }} as stamp
from latest_days
where recency = 1

union all

select
    'messages' as scope,
    model as subject,
    day,
    {{ liftline.ml_stamp(['scores_stamp', 'stamp', 'first_listed_day', 'days_before']) }} as stamp
from message_stamps
