{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}

with days as (
    select
        *,
        {{ liftline.cast_to('blank_rows', 'number') }} / all_rows
        <= {{ liftline.cast_to('sum(blank_rows) over (partition by fact, measure)', 'number') }}
        / sum(all_rows) over (partition by fact, measure) + 0.000001 as is_well_labelled
    from {{ ref('int_liftline__label_counts') }}
),

totals as (
    select
        fact,
        measure,
        sum(yes_rows) as yes_rows,
        sum(blank_rows) as blank_rows,
        -- If the column is filled in for a whole day of 100 rows or more, any other value is a no.
        case
            when max(case when blank_rows = 0 then all_rows end) >= 100 then sum(all_rows - yes_rows - blank_rows)
            else sum(no_rows)
        end as no_rows,
        {{ liftline.cast_to('sum(case when is_well_labelled then all_rows end)', 'number') }} as usual_rows,
        {{ liftline.cast_to('sum(case when is_well_labelled then all_rows - blank_rows end)', 'number') }}
            as usual_known_rows,
        sum(case when is_well_labelled then yes_rows end) as usual_yes_rows
    from days
    group by fact, measure
)

select
    fact,
    measure,
    {{ liftline.cast_to('yes_rows', 'integer') }} as yes_rows,
    {{ liftline.cast_to('no_rows', 'integer') }} as no_rows,
    {{ liftline.cast_to('blank_rows', 'integer') }} as blank_rows,
    -- Many tables leave a column blank to mean no, and a few stray noes do not change that.
    10 * no_rows >= blank_rows or (2 * no_rows >= yes_rows and 100 * no_rows >= blank_rows) as are_blanks_unknown,
    usual_known_rows / usual_rows as usual_known_share,
    usual_yes_rows / nullif(usual_known_rows, 0) as usual_yes_share
from totals
where blank_rows > 0
