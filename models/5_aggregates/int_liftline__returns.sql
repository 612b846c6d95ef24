{% do liftline.refresh({
    'subject': 'experiment', 'day': 'day', 'archives': true, 'stamps': ['int_liftline__input_stamps', 'returns'],
}) %}
{% do liftline.depends_on_inputs() %}
{% set experiments = liftline.pending_definitions() %}
{% set pending_days = liftline.pending().values() | list %}
{% set span = {
    'first_day': pending_days | map(attribute='first_day') | min | default(liftline.first_date()),
    'last_day': pending_days | map(attribute='last_day') | max | default(liftline.last_date()),
} %}

with recent_assignments as (
    {{ liftline.unit_rows(liftline.pending_inputs('assignments'), {}, span) }}
),

all_assignments as (
    {{ liftline.unit_rows(liftline.pending_inputs('assignments'), {}) }}
),

variants as (
    {{ liftline.variant_rows(experiments) }}
),

windows as (
    {{ liftline.deciding_windows(experiments) }}
),

-- Numbered as in int_liftline__entries, to keep a planner from joining the assignments by variant first.
arms as (
    select
        experiment,
        variant,
        input,
        part as experiment_key,
        variant_key,
        -- A move on the `stopped` day is the stop itself.
        least(known_through, last_closing_day, {{ liftline.add_days('stopped_day', -1) }}) as watched_through,
        row_number() over (order by experiment, variant) as arm
    from {{ ref('int_liftline__reads') }}
    inner join variants using (experiment)
    inner join windows using (experiment)
    where kind = 'assignments'
),

exposures as (
    select
        arms.experiment,
        arms.variant,
        recent_assignments.unit_id,
        recent_assignments.day
    from recent_assignments
    inner join arms using (input, experiment_key, variant_key)
    where
        recent_assignments.is_wanted
        and recent_assignments.day <= arms.watched_through
        and {{ liftline.is_pending('arms.experiment', 'recent_assignments.day') }}
),

visits as (
    select distinct
        exposures.*,
        entries.entry_day,
        entries.variant as only_variant
    from exposures
    inner join {{ ref('int_liftline__entries') }} as entries
        on exposures.experiment = entries.experiment and exposures.unit_id = entries.unit_id
    where entries.status <> 'ineligible' and exposures.day > entries.entry_day
),

-- Only the few units that have had two variants need their earlier rows.
movers as (
    select distinct
        experiment,
        unit_id,
        entry_day
    from visits
    where only_variant is null or only_variant <> variant
),

first_sightings as (
    select
        movers.experiment,
        movers.unit_id,
        arms.variant,
        min(all_assignments.day) as day
    from all_assignments
    inner join movers on all_assignments.unit_id = movers.unit_id
    inner join arms using (input, experiment_key, variant_key)
    where movers.experiment = arms.experiment and all_assignments.is_wanted and all_assignments.day >= movers.entry_day
    group by movers.experiment, movers.unit_id, arms.variant
),

moves as (
    select
        experiment,
        unit_id,
        variant as first_variant,
        lead(day) over (partition by experiment, unit_id order by day) as moved_on,
        row_number() over (partition by experiment, unit_id order by day) as position
    from first_sightings
),

returns_by_unit as (
    select
        visits.experiment,
        visits.day,
        coalesce(moves.first_variant, visits.only_variant) as first_variant,
        visits.variant,
        visits.day <= {{ liftline.closing_day('visits.entry_day', 'windows') }} as is_window_open,
        moves.moved_on
    from visits
    inner join windows on visits.experiment = windows.experiment
    left join moves on visits.experiment = moves.experiment and visits.unit_id = moves.unit_id and moves.position = 1
    -- A unit with two variants on its entry day has no first one.
    where moves.moved_on is null or moves.moved_on > visits.entry_day
)

select
    experiment,
    day,
    first_variant,
    variant,
    is_window_open,
    count(*) as units
from returns_by_unit
-- A unit is counted in another variant only on the day of its first move.
where variant = first_variant or day = moved_on
group by experiment, day, first_variant, variant, is_window_open
