{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh({'subject': 'series', 'day': 'day', 'stamps': ['int_liftline__score_stamps', 'profiles']}) %}
{% do liftline.depends_on_judged_rows() %}

with value_bins as (
    {{ liftline.no_value_bins() }}
    {% for series in liftline.pending_series() %}
        union all
        {{ liftline.value_bins(series) }}
    {% endfor %}
),

bins as (
    select
        days.model,
        days.role,
        value_bins.*
    from value_bins
    inner join {{ ref('int_liftline__scored_days') }} as days
        on value_bins.series = days.series and value_bins.day = days.day
    where days.ordinal = 1
),

cells as (
    select * from {{ ref('int_liftline__reference_cells') }}
),

-- Cell 0 holds the nulls, and cell -1 what lies outside the reference's cells.
profiled as (
    select
        bins.*,
        bins.feature as profile,
        case when bins.bin is null and bins.category is null then 0 else coalesce(cells.cell, -1) end as cell
    from bins
    left join cells
        on
            bins.model = cells.model
            and bins.feature = cells.feature
            and (bins.bin between cells.first_bin and cells.last_bin or bins.category = cells.category)

    union all

    -- The score once more, in 24 bars of equal width.
    select
        bins.*,
        cells.feature as profile,
        cast(floor(least(24, greatest(1, coalesce(
            1 + 24 * (bins.lowest - cells.lowest) / nullif(cells.highest - cells.lowest, 0), 1
        )))) as bigint) as cell
    from bins
    inner join cells on bins.model = cells.model
    where bins.feature = 0 and cells.feature = -1 and bins.bin is not null

    union all

    -- And in the steps of its upper tail.
    select
        bins.*,
        cells.feature as profile,
        cells.cell
    from bins
    inner join cells on bins.model = cells.model and bins.bin between cells.first_bin and cells.last_bin
    where bins.feature = 0 and cells.feature = -2
)

select
    series,
    model,
    role,
    day,
    profile as feature,
    cell,
    cast(sum(scored_rows) as bigint) as scored_rows,
    cast(sum(labelled_rows) as bigint) as labelled_rows,
    cast(sum(judged_rows) as bigint) as judged_rows,
    count(*) > 1 or max(case when varies then 1 else 0 end) = 1 as varies
from profiled
group by series, model, role, day, profile, cell
