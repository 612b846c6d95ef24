{% set definitions = liftline.refresh({'subject': 'experiment', 'archives': true}) %}

with fact_reads as (
    select * from {{ ref('int_liftline__reads') }}
    where kind = 'fact' and part = '' and {{ liftline.is_live('experiment') }}
),

calendars as (
    {{ liftline.fact_calendars(definitions) }}
),

first_rows as (
    select
        input,
        min(day) as first_row_day
    from {{ ref('int_liftline__fingerprints') }}
    where kept_rows > 0 and day > {{ liftline.no_day() }}
    group by input
),

first_seen as (
    select
        input,
        min(first_day) as first_seen_day
    from {{ ref('int_liftline__first_days') }}
    inner join calendars using (input, rows_hash)
    group by input
),

matched as (
    select distinct
        experiment,
        input
    from {{ ref('int_liftline__daily_moves') }}
    where row_count > 0
),

-- The ids are compared only where no row falls in a window, which is seldom.
unmatched as (
    select fact_reads.*
    from fact_reads
    left join matched on fact_reads.experiment = matched.experiment and fact_reads.input = matched.input
    where matched.input is null
),

units as (
    select
        unmatched.experiment,
        unmatched.input,
        entries.unit_id,
        entries.entry_day
    from unmatched
    inner join {{ ref('int_liftline__entries') }} as entries on unmatched.experiment = entries.experiment
),

fact_rows as (
    select
        unmatched.experiment,
        unmatched.input,
        fact_days.unit_id,
        fact_days.day
    from unmatched
    inner join {{ ref('int_liftline__fact_days') }} as fact_days on unmatched.input = fact_days.input
    where
        fact_days.day between unmatched.read_from and unmatched.read_through
        or fact_days.day = {{ liftline.no_day() }}
),

id_matches as (
    select distinct
        experiment,
        input
    from units
    inner join fact_rows using (experiment, input, unit_id)
),

-- The lowest and highest id of each day show cheaply what the ids look like.
extremes as (
    select
        experiment,
        input,
        'units' as side,
        min(unit_id) as lowest_id,
        max(unit_id) as highest_id
    from units
    group by experiment, input, entry_day
    union all
    select
        experiment,
        input,
        'fact' as side,
        min(unit_id) as lowest_id,
        max(unit_id) as highest_id
    from fact_rows
    group by experiment, input, day
),

forms as (
    select
        experiment,
        input,
        side,
        {{ liftline.id_form('lowest_id') }} as form
    from extremes
    union distinct
    select
        experiment,
        input,
        side,
        {{ liftline.id_form('highest_id') }} as form
    from extremes
),

form_matches as (
    select
        experiment,
        input,
        count(distinct side) = 2 and count(distinct form) = count(*) as has_unlike_ids
    from forms
    group by experiment, input
)

select
    fact_reads.experiment,
    fact_reads.input,
    calendars.is_sparse,
    calendars.closed_days,
    first_rows.first_row_day,
    coalesce(first_seen.first_seen_day, first_rows.first_row_day) as first_seen_day,
    id_matches.input is not null as has_only_rows_outside_windows,
    coalesce(form_matches.has_unlike_ids, false) as has_unlike_ids
from fact_reads
inner join calendars on fact_reads.input = calendars.input
left join first_rows on fact_reads.input = first_rows.input
left join first_seen on fact_reads.input = first_seen.input
left join id_matches on fact_reads.experiment = id_matches.experiment and fact_reads.input = id_matches.input
left join form_matches on fact_reads.experiment = form_matches.experiment and fact_reads.input = form_matches.input
