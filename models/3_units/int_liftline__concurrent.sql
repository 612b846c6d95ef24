{% set experiments = liftline.refresh().experiments.values() %}
{% set being_archived = experiments | selectattr('archived') | map(attribute='name') | list %}

with spans as (
    select
        metrics.experiment,
        assignments.unit_type,
        metrics.first_entry_day,
        metrics.series_through
    from {{ ref('int_liftline__metrics') }} as metrics
    inner join {{ ref('int_liftline__reads') }} as assignments on metrics.experiment = assignments.experiment
    where
        metrics.ordinal = 1
        and assignments.kind = 'assignments'
        and assignments.is_timed
        and {{ liftline.is_live('metrics.experiment') }}
        and {{ liftline.is_reported('metrics.experiment') }}
),

pairs as (
    select
        own.experiment,
        other.experiment as other_experiment,
        abs({{ liftline.days_between('own.first_entry_day', 'other.first_entry_day') }}) as days_apart,
        count(*) over (partition by own.experiment) as others
    from spans as own
    inner join spans as other on own.unit_type = other.unit_type
    where
        own.experiment <> other.experiment
        and own.first_entry_day <= other.series_through
        and other.first_entry_day <= own.series_through
        -- Live experiments are not compared with an archive, not even in the build that makes it.
        and (
            {{ liftline.is_in('own.experiment', being_archived) }}
            or not {{ liftline.is_in('other.experiment', being_archived) }}
        )
),

crowded as (
    select distinct experiment from pairs
    where others > 10
),

-- The lowest and highest id of each cohort show cheaply which experiments share units.
extremes as (
    select
        experiment,
        min(unit_id) as lowest_id,
        max(unit_id) as highest_id
    from {{ ref('int_liftline__entries') }}
    where status = 'included' and experiment in (select crowded.experiment from crowded)
    group by experiment, variant, entry_day
),

witnesses as (
    select
        experiment,
        lowest_id as unit_id
    from extremes
    union all
    select
        experiment,
        highest_id as unit_id
    from extremes
),

shared as (
    select
        witnesses.experiment,
        entries.experiment as other_experiment,
        count(*) as units
    from witnesses
    inner join {{ ref('int_liftline__entries') }} as entries on witnesses.unit_id = entries.unit_id
    where entries.status = 'included'
    group by witnesses.experiment, entries.experiment
),

ranked as (
    select
        pairs.experiment,
        pairs.other_experiment,
        row_number() over (
            partition by pairs.experiment
            order by coalesce(shared.units, 0) desc, pairs.days_apart asc, pairs.other_experiment asc
        ) as position
    from pairs
    left join shared on pairs.experiment = shared.experiment and pairs.other_experiment = shared.other_experiment
)

-- Ten at most, or the work would grow with the square of the number of experiments.
select
    experiment,
    other_experiment
from ranked
where position <= 10
