{{ config(enabled=liftline.declares_ml_models()) }}
{% set definitions = liftline.refresh({
    'subject': 'series', 'day': 'day', 'stamps': ['int_liftline__score_stamps', 'thresholds'],
}) %}
{% do liftline.depends_on_judged_rows() %}

-- The score at which each top share begins, among all the latest day's units. It does not wait for labels.
with shares as (
    {{ liftline.share_rows() }}
),

latest_days as (
    select
        days.model,
        days.series,
        days.day
    from {{ ref('int_liftline__score_stamps') }} as stamps
    inner join {{ ref('int_liftline__scored_days') }} as days on stamps.subject = days.series and stamps.day = days.day
    where stamps.scope = 'thresholds' and days.ordinal = 1 and {{ liftline.is_pending('days.series', 'days.day') }}
),

bins as (
    select
        latest_days.model,
        bins.series,
        bins.day,
        bins.bin,
        bins.scored_rows,
        {{ liftline.sum_above('bins.scored_rows', 'bins.series', 'bins.bin') }} as rows_above,
        sum(bins.scored_rows) over (partition by bins.series) as scored_units
    from {{ ref('int_liftline__score_bins') }} as bins
    inner join latest_days on bins.series = latest_days.series and bins.day = latest_days.day
    where bins.bin is not null
),

-- A share's size is rounded as that of the published list is.
sized as (
    select
        bins.*,
        shares.top_share,
        greatest(1, floor(shares.top_share * bins.scored_units + 0.500001)) as list_size
    from bins
    inner join shares on bins.model = shares.model
),

cuts as (
    select * from sized
    where list_size > rows_above and list_size <= rows_above + scored_rows
),

scores as (
    {{ liftline.literal_rows({'model': 'text', 'bin': 'integer', 'score': 'number', 'row_count': 'integer'}, []) }}

    {% for series in liftline.pending_series() %}
        union all
        select
            cut_bins.model,
            cut_bins.bin,
            scores.score,
            count(*) as row_count
        from ({{ liftline.score_rows(
            definitions.inputs[series.input], definitions.settings,
            series.first_day, series.last_day, liftline.repeated_days(series)
        ) }}) as scores
        inner join (select distinct model, day, bin from cuts) as cut_bins
            on scores.day = cut_bins.day and {{ liftline.fine_bin('scores.score') }} = cut_bins.bin
        where cut_bins.model = {{ liftline.quote(series.model) }}
        group by cut_bins.model, cut_bins.bin, scores.score
    {% endfor %}
),

placed_scores as (
    select
        *,
        {{ liftline.sum_above('row_count', 'model, bin', 'score') }} as rows_above_in_bin
    from scores
)

select
    cuts.series,
    cuts.model,
    cuts.day,
    cuts.top_share,
    placed.score as threshold,
    cast(cuts.rows_above + placed.rows_above_in_bin + placed.row_count as bigint) as units
from cuts
inner join placed_scores as placed on cuts.model = placed.model and cuts.bin = placed.bin
where cuts.list_size - cuts.rows_above - placed.rows_above_in_bin between 1 and placed.row_count
