{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}

with outcomes as (
    {{ liftline.series_rows() }}
),

clock as (
    select * from {{ ref('int_liftline__clock') }}
),

prints as (
    select
        input,
        part,
        day,
        sum(kept_rows) as kept_rows,
        {{ liftline.sum_hashes('fingerprint') }} as fingerprint
    from {{ ref('int_liftline__fingerprints') }}
    where kept_rows > 0
    group by input, part, day
),

days as (
    select
        outcomes.*,
        own.day,
        {{ liftline.row_hash(['own.day', 'own.fingerprint', 'other.fingerprint', 'outcomes.definition_hash']) }}
            as scores_hash,
        min(own.day) over (partition by outcomes.series) as first_scored_day,
        case
            when outcomes.is_timed then {{ liftline.add_days('own.day', 'outcomes.first_day_number') }}
            else {{ liftline.no_day() }}
        end as window_first_day,
        case
            when outcomes.is_timed then {{ liftline.add_days('own.day', 'outcomes.last_day_number') }}
            else {{ liftline.add_days('clock.as_of', -1) }}
        end as window_last_day
    from outcomes
    inner join clock on outcomes.input = clock.input
    inner join prints as own on outcomes.input = own.input
    inner join prints as other on outcomes.partner = other.input and own.day = other.day
    where own.day >= outcomes.start_day and own.day < clock.as_of
),

arm_stamps as (
    select
        days.series,
        days.day,
        {{ liftline.sum_hashes(liftline.row_hash(['cohorts.entry_day', 'cohorts.fingerprint'])) }} as stamp
    from days
    inner join {{ ref('int_liftline__cohorts') }} as cohorts on days.experiment = cohorts.experiment
    where
        days.ordinal = 1
        and cohorts.segment = 0
        and {{ liftline.days_between('days.day', 'cohorts.entry_day') }} <= days.reach
    group by days.series, days.day
),

fact_stamps as (
    select
        days.series,
        days.outcome,
        days.day,
        {{ liftline.sum_hashes(liftline.row_hash(['prints.part', 'prints.day', 'prints.fingerprint'])) }} as stamp
    from days
    inner join prints on days.fact = prints.input and days.window_last_day >= prints.day
    -- With a key, whether a row counts depends on every earlier row.
    where
        days.has_key
        or (prints.part = days.measure and prints.day >= days.window_first_day and prints.fingerprint <> 0)
    group by days.series, days.outcome, days.day
),

readings as (
    select * from {{ ref('int_liftline__label_readings') }}
),

window_labels as (
    select
        days.series,
        days.outcome,
        days.day,
        readings.usual_known_share,
        readings.usual_yes_share,
        sum(counts.blank_rows) as blank_rows,
        sum(counts.all_rows - counts.blank_rows) as known_rows,
        sum(counts.yes_rows) as yes_rows,
        sum(counts.all_rows - counts.blank_rows - counts.yes_rows) as no_rows
    from days
    inner join readings on days.fact = readings.fact and days.measure = readings.measure
    inner join {{ ref('int_liftline__label_counts') }} as counts
        on
            days.fact = counts.fact
            and days.measure = counts.measure
            and counts.day between days.window_first_day and days.window_last_day
    where days.is_timed and readings.are_blanks_unknown
    group by days.series, days.outcome, days.day, readings.usual_known_share, readings.usual_yes_share
),

-- Far fewer labels than usual, and not a fair sample of them, as when the positives arrive first. The odds of a yes
-- must differ 1.5-fold from the usual, and beyond noise: 10.83 is chi-squared at p = 0.001.
unlabelled_days as (
    select
        series,
        outcome,
        day
    from window_labels
    where
        blank_rows >= 10
        and known_rows <= 0.75 * usual_known_share * (known_rows + blank_rows)
        and (
            no_rows = 0
            or (
                power(yes_rows - known_rows * usual_yes_share, 2)
                > 10.83 * known_rows * usual_yes_share * (1 - usual_yes_share)
                and yes_rows * (1 - usual_yes_share)
                not between no_rows * usual_yes_share / 1.5 and no_rows * usual_yes_share * 1.5
            )
        )
),

blank_stamps as (
    select
        days.series,
        days.outcome,
        days.day,
        {{ liftline.sum_hashes(liftline.row_hash(['prints.part', 'prints.day', 'prints.fingerprint'])) }} as stamp
    from days
    inner join readings on days.fact = readings.fact and days.measure = readings.measure
    inner join prints on days.fact = prints.input and prints.day between days.window_first_day and days.window_last_day
    where readings.are_blanks_unknown and prints.part in ('', days.blank_measure)
    group by days.series, days.outcome, days.day
    having count(case when prints.part = days.blank_measure and prints.fingerprint <> 0 then 1 end) > 0
)

select
    days.series,
    days.model,
    days.role,
    days.outcome,
    days.ordinal,
    days.day,
    days.window_first_day,
    days.window_last_day,
    days.judged_share,
    not days.is_timed
    or {{ liftline.add_days('days.window_last_day', 'days.label_lag_days') }} <= clock.complete_through as is_counted,
    days.reference_from is not null or days.role = 'reference' as has_reference,
    coalesce(
        days.day between days.reference_from and days.reference_through,
        {{ liftline.days_between('days.first_scored_day', 'days.day') }} < 7
    ) as is_reference,
    blank_stamps.stamp is not null as has_blank_labels,
    unlabelled_days.day is not null as is_unlabelled,
    readings.are_blanks_unknown,
    readings.yes_rows as fact_yes_rows,
    readings.no_rows as fact_no_rows,
    readings.blank_rows as fact_blank_rows,
    {{ liftline.ml_stamp(['days.scores_hash', 'arm_stamps.stamp']) }} as scores_stamp,
    {{ liftline.ml_stamp([
        'days.scores_hash', 'arm_stamps.stamp', 'days.outcome', 'fact_stamps.stamp', 'blank_stamps.stamp',
        'days.window_first_day', 'case when days.is_timed then days.window_last_day end', 'unlabelled_days.day',
    ]) }} as labels_stamp
from days
left join clock on days.fact = clock.input
left join arm_stamps on days.series = arm_stamps.series and days.day = arm_stamps.day
left join fact_stamps
    on days.series = fact_stamps.series and days.outcome = fact_stamps.outcome and days.day = fact_stamps.day
left join blank_stamps
    on days.series = blank_stamps.series and days.outcome = blank_stamps.outcome and days.day = blank_stamps.day
left join readings on days.fact = readings.fact and days.measure = readings.measure
left join unlabelled_days
    on
        days.series = unlabelled_days.series
        and days.outcome = unlabelled_days.outcome
        and days.day = unlabelled_days.day
