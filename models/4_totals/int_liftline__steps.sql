{% do liftline.refresh({'subject': 'experiment', 'day': 'day', 'stamps': ['int_liftline__stamps', 'days']}) %}
{% do liftline.depends_on_inputs() %}

with distinct_rows as (
    {{ liftline.measure_rows(liftline.pending_definitions(), 'distinct') }}
),

change_rows as (
    {{ liftline.measure_rows(liftline.pending_definitions(), 'change') }}
),

slots as (
    {{ liftline.slot_rows(liftline.pending_definitions(), ['distinct', 'change']) }}
),

spans as (
    select
        units.*,
        slots.slot,
        slots.input,
        slots.measure,
        fact_reads.is_timed,
        fact_reads.read_through,
        {{ liftline.add_days('units.first_exposure_day', '-fact_reads.lookback_days') }} as past_from,
        {{ liftline.add_days('units.entry_day', 'slots.first_day_number') }} as opens_on,
        least({{ liftline.add_days('units.entry_day', 'slots.last_day_number') }}, slots.until_day) as closes_on
    from (
        select * from {{ ref('int_liftline__entries') }}
        where status = 'included' and {{ liftline.may_move() }}
    ) as units
    inner join slots on units.experiment = slots.experiment
    inner join {{ ref('int_liftline__reads') }} as fact_reads
        on
            slots.experiment = fact_reads.experiment
            and slots.input = fact_reads.input
            and slots.measure = fact_reads.part
),

sightings as (
    select
        experiment,
        unit_id,
        slot,
        reading,
        case when is_timed then greatest(day, entry_day) else entry_day end as counts_on,
        is_timed and day < first_exposure_day as is_past
    from spans
    inner join distinct_rows using (input, measure, unit_id)
    where
        day <= read_through
        and (
            not is_timed
            or (day >= past_from and day < first_exposure_day)
            or (day between opens_on and closes_on and coalesce(occurred_at >= entered_at, true))
        )
),

ranked_readings as (
    select
        *,
        row_number() over (
            partition by unit_id, day, input, measure order by occurred_at desc, reading desc
        ) as position
    from change_rows
    where unit_id in (select spans.unit_id from spans)
),

readings as (
    select
        experiment,
        unit_id,
        slot,
        greatest(day, entry_day) as counts_on,
        day < first_exposure_day as is_past,
        day < entry_day or coalesce(occurred_at < entered_at, false) as is_before,
        reading - coalesce(
            lag(reading) over (partition by unit_id, experiment, slot order by day, occurred_at, reading), 0
        ) as step
    from spans
    inner join ranked_readings using (input, measure, unit_id)
    where
        day <= read_through
        and (day < entry_day or occurred_at < entered_at or day between opens_on and closes_on)
        -- Of a day's readings only the last matters, unless the moment of entry divides them.
        and (position = 1 or day = entry_day)
),

steps as (
    -- A distinct count rises by one on the day that a value is first seen.
    select
        experiment,
        unit_id,
        slot,
        is_past,
        min(counts_on) as counts_on,
        {{ liftline.cast_to(1, 'number') }} as step
    from sightings
    group by experiment, unit_id, slot, is_past, reading

    union all

    -- A change is the sum of the differences between readings. Those of the past add up to the level then.
    select
        experiment,
        unit_id,
        slot,
        is_past,
        counts_on,
        step
    from readings
    where is_past or not is_before
),

days as (
    select
        experiment,
        unit_id,
        slot,
        'steps:' as purpose,
        counts_on,
        is_past,
        sum(step) as step
    from steps
    group by experiment, unit_id, slot, counts_on, is_past

    union all

    -- These add nothing; they are there to be counted.
    select distinct
        experiment,
        unit_id,
        slot,
        'baselines:' as purpose,
        counts_on,
        false as is_past,
        {{ liftline.cast_to(0, 'number') }} as step
    from readings
    where is_before
)

select
    experiment,
    unit_id,
    purpose || {{ liftline.cast_to('slot', 'text') }} as input,
    counts_on as day,
    is_past,
    step,
    variant,
    is_selected,
    stratum,
    entry_day
from days
inner join spans using (experiment, unit_id, slot)
where {{ liftline.is_pending('experiment', 'counts_on') }}
