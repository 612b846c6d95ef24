{% do liftline.refresh({
    'subject': 'experiment', 'stamps': ['int_liftline__input_stamps', 'units'], 'announces': 'units',
}) %}
{% do liftline.depends_on_inputs() %}
{% set experiments = liftline.pending_definitions() %}
{% set with_details = experiments | selectattr('details') | map(attribute='name') | list %}
{% set layout = liftline.layout() %}
{% set tie_break %}{% for detail in layout.details %}, {{ detail }} asc nulls last{% endfor %}{% endset %}

with assignments as (
    {{ liftline.unit_rows(liftline.pending_inputs('assignments'), layout.details) }}
),

attributes as (
    {{ liftline.unit_rows(liftline.pending_inputs('attributes'), layout.details) }}
),

variants as (
    {{ liftline.variant_rows(experiments) }}
),

pending_reads as (
    select * from {{ ref('int_liftline__reads') }}
    where {{ liftline.is_pending('experiment') }}
),

-- Numbers group faster than names. Numbering also keeps a planner from joining the assignments by variant first,
-- which would pair each row with every experiment.
arms as (
    select
        experiment,
        variant,
        input,
        part as experiment_key,
        variant_key,
        start_day,
        stopped_day,
        read_through,
        cast(dense_rank() over (order by experiment) as integer) as experiment_number,
        cast(row_number() over (order by experiment, variant) as integer) as arm
    from pending_reads
    inner join variants using (experiment)
    where kind = 'assignments'
),

exposures as (
    select
        assignments.*,
        arms.experiment,
        arms.experiment_number,
        arms.arm,
        assignments.day >= arms.start_day as is_entry,
        assignments.day < arms.stopped_day as is_before_stop
    from assignments
    inner join arms using (input, experiment_key, variant_key)
    where
        assignments.is_wanted
        and assignments.unit_id is not null
        and assignments.day between {{ liftline.no_day() }} and arms.read_through
),

-- A roll-out may begin during the `stopped` day, so that day's variant counts only for units that enter on it.
-- Leaving out those who come back that day would take the heaviest users from one variant.
exposed as (
    select
        unit_id,
        coalesce(
            min(case when is_entry and is_before_stop then arm end), min(case when is_entry then arm end)
        ) as first_arm,
        coalesce(
            max(case when is_entry and is_before_stop then arm end), max(case when is_entry then arm end)
        ) as last_arm,
        min(case when is_entry then day end) as entry_day,
        min(case when is_entry then occurred_at end) as entered_at,
        min(day) as first_exposure_day
    from exposures
    group by experiment_number, unit_id
),

entries as (
    select
        exposed.*,
        arms.experiment,
        case when first_arm = last_arm then arms.variant end as variant
    from exposed
    inner join arms on exposed.first_arm = arms.arm
),

{% if layout.details %}
    ranked_exposures as (
        select
            *,
            row_number() over (
                partition by experiment, unit_id order by day asc, occurred_at asc{{ tie_break }}
            ) as position
        from exposures
        where is_entry and {{ liftline.is_in('experiment', with_details) }}
    ),

    entry_rows as (
        select * from ranked_exposures
        where position = 1
    ),
{% endif %}

ranked_attributes as (
    select
        entries.experiment,
        entries.unit_id,
        attributes.is_wanted,
        {% for detail in layout.details %}
            attributes.{{ detail }},
        {% endfor %}
        row_number() over (
            partition by entries.experiment, entries.unit_id
            order by
                attributes.day desc, attributes.occurred_at desc, coalesce(attributes.is_wanted, false) asc
                {{ tie_break }}
        ) as position
    from entries
    inner join pending_reads on entries.experiment = pending_reads.experiment
    inner join attributes on pending_reads.input = attributes.input and entries.unit_id = attributes.unit_id
    where
        attributes.day <= pending_reads.read_through
        and (
            not pending_reads.is_timed
            or attributes.day < entries.entry_day
            or attributes.occurred_at < entries.entered_at
        )
),

last_attributes as (
    select * from ranked_attributes
    where position = 1
),

described as (
    select
        entries.*,
        {% for detail in layout.details %}
            coalesce(entry_rows.{{ detail }}, last_attributes.{{ detail }}) as {{ detail }},
        {% endfor %}
        case
            when filters.experiment is not null and not coalesce(last_attributes.is_wanted, false) then 'ineligible'
            when entries.variant is null then 'multiple_variants'
            else 'included'
        end as status
    from entries
    left join pending_reads as filters on entries.experiment = filters.experiment and filters.decides_eligibility
    left join last_attributes
        on entries.experiment = last_attributes.experiment and entries.unit_id = last_attributes.unit_id
    {% if layout.details %}
        left join entry_rows on entries.experiment = entry_rows.experiment and entries.unit_id = entry_rows.unit_id
    {% endif %}
),

-- A segment keeps its twenty commonest values that have ten units or more.
{% for segment in layout.segments %}
    common_values_{{ segment }} as (
        select
            experiment as owner,
            segment_value
        from (
            select
                experiment,
                segment_value,
                row_number() over (partition by experiment order by count(*) desc, segment_value asc) as position
            from (
                select
                    experiment,
                    coalesce(segment_{{ segment }}, '(none)') as segment_value
                from described
                where status = 'included'
            ) as unit_values
            group by experiment, segment_value
            having count(*) >= 10
        ) as ranked_values
        where position <= 20
    ),
{% endfor %}

units as (
    select
        experiment,
        unit_id,
        status,
        variant,
        entered_at,
        entry_day,
        first_exposure_day,
        {% for segment in layout.segments %}
            coalesce(common_values_{{ segment }}.segment_value, 'other') as segment_{{ segment }},
        {% endfor %}
        {% for detail in layout.carried %}
            {{ detail }},
        {% endfor %}
        {{ liftline.is_selected() }} as is_selected,
        {{ liftline.stratum('entry_day') }} as stratum
    from described
    {% for segment in layout.segments %}
        left join common_values_{{ segment }}
            on
                described.experiment = common_values_{{ segment }}.owner
                and coalesce(described.segment_{{ segment }}, '(none)') = common_values_{{ segment }}.segment_value
    {% endfor %}
)

select * from units
{{ liftline.in_unit_order() }}
