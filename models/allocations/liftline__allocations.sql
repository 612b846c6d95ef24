{% do liftline.refresh({'standalone': true, 'appends': true}) %}
{% set work = liftline.allocation_work() %}
{% set today = "date '" ~ work.day ~ "'" %}

with tests as (
    {{ liftline.allocated_test_rows(work) }}
),

ranges as (
    {{ liftline.slot_range_rows(work) }}
),

variants as (
    {{ liftline.variant_range_rows(work) }}
),

population as (
    {{ liftline.population_rows(work) }}
),

selections as (
    {{ liftline.selection_rows(work) }}
),

-- A test holds a unit until the test has ended and the unit's window has closed, as recorded and as now declared.
held as (
    {% if work.layers and load_relation(this) %}
        select distinct
            coalesce(tests.layer, earlier.layer) as layer,
            earlier.unit_id
        from {{ this }} as earlier
        left join tests on earlier.test = tests.test
        where
            earlier.window_closes_on >= {{ today }}
            or tests.last_day >= {{ today }}
            or {{ liftline.add_days('earlier.allocated_on', 'tests.days_held') }} > {{ today }}
    {% else %}
        {{ liftline.literal_rows({'layer': 'text', 'unit_id': 'text'}, []) }}
    {% endif %}
),

free_units as (
    select
        population.layer,
        population.unit_id,
        mod({{ liftline.stable_hash("'layer:' || population.salt || ':' || population.unit_id") }}, 10000) as slot
    from population
    left join held on population.layer = held.layer and population.unit_id = held.unit_id
    where population.unit_id is not null and held.unit_id is null
),

-- Where a model selects, a unit waits until it has a score.
entrants as (
    select
        ranges.*,
        free_units.unit_id,
        selections.selected,
        selections.score,
        tests.days_held,
        {{ liftline.stable_hash("'test:' || tests.salt || ':' || tests.test || ':' || free_units.unit_id") }} as draw
    from free_units
    inner join ranges
        on free_units.layer = ranges.layer and free_units.slot >= ranges.slot_from and free_units.slot < ranges.slot_to
    inner join tests on ranges.test = tests.test
    left join selections on tests.model = selections.model and free_units.unit_id = selections.unit_id
    where tests.model is null or selections.unit_id is not null
)

select
    entrants.layer,
    entrants.test,
    entrants.unit_id,
    variants.variant,
    entrants.selected,
    entrants.score,
    {{ liftline.cast_to("'" ~ work.moment ~ "'", 'timestamp') }} as allocated_at,
    {{ today }} as allocated_on,
    {{ liftline.add_days(today, 'entrants.days_held - 1') }} as window_closes_on,
    entrants.slot_from,
    entrants.slot_to
from entrants
inner join variants
    on
        entrants.test = variants.test
        and coalesce(entrants.selected, true) = variants.is_selected
        and entrants.draw >= variants.hash_from
        and entrants.draw < variants.hash_to
