{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh({'subject': 'model', 'stamps': ['int_liftline__score_stamps', 'references']}) %}
{% do liftline.depends_on_judged_rows() %}

with value_bins as (
    select
        {{ liftline.cast_to('null', 'text') }} as model,
        no_bins.*
    from ({{ liftline.no_value_bins() }}) as no_bins

    {% for series in liftline.pending_references() %}
        union all
        select
            {{ liftline.quote(series.model) }} as model,
            value_bins.*
        from ({{ liftline.value_bins(series) }}) as value_bins
        where feature in ({{ series.features | join(', ') }})
    {% endfor %}
),

bins as (
    select
        model,
        feature,
        bin,
        category,
        min(lowest) as lowest,
        {{ liftline.cast_to('sum(scored_rows)', 'number') }} as row_count
    from value_bins
    group by model, feature, bin, category
),

-- A bin goes by its middle row, so that a very common value gets a cell to itself.
numbers as (
    select
        *,
        (sum(row_count) over (partition by model, feature order by bin rows unbounded preceding) - row_count / 2)
        / sum(row_count) over (partition by model, feature) as share_below
    from bins
    where bin is not null
),

deciles as (
    select
        model,
        feature,
        min(bin) as first_bin,
        max(bin) as last_bin,
        row_number() over (partition by model, feature order by min(bin)) as cell,
        count(*) over (partition by model, feature) as cells
    from numbers
    group by model, feature, floor(10 * share_below)
),

models as (
    select distinct
        model,
        judged_share
    from {{ ref('int_liftline__scored_days') }}
),

-- The first step holds the reference's top share, and each further one makes that a quarter larger. A training set
-- with extra positives has more high scores, so the step that stands for production's top share is chosen later.
tail_steps as (
    select
        numbers.model,
        numbers.bin,
        numbers.lowest,
        cast(least(24, greatest(
            1, 2 + floor(ln((1 - numbers.share_below) / models.judged_share) / ln(1.25))
        )) as bigint) as cell
    from numbers
    inner join models on numbers.model = models.model
    where numbers.feature = 0
),

tails as (
    select
        model,
        cell,
        min(bin) as first_bin,
        min(lowest) as lowest
    from tail_steps
    group by model, cell
),

categories as (
    select
        *,
        row_number() over (partition by model, feature order by row_count desc, md5(category)) as cell
    from bins
    where category is not null
)

-- Ten deciles are open at both ends. Fewer suggest codes, and a new code must not pass for its neighbour.
select
    model,
    feature,
    cell,
    case when cells = 10 and cell = 1 then -999999999 else first_bin end as first_bin,
    coalesce(
        lead(first_bin) over (partition by model, feature order by cell) - 1,
        case when cells = 10 then 999999999 else last_bin end
    ) as last_bin,
    {{ liftline.cast_to('null', 'text') }} as category,
    {{ liftline.cast_to('null', 'number') }} as lowest,
    {{ liftline.cast_to('null', 'number') }} as highest
from deciles

union all

select
    model,
    feature,
    cell,
    null as first_bin,
    null as last_bin,
    category,
    null as lowest,
    null as highest
from categories
where cell <= 20

union all

select
    model,
    -2 as feature,
    cell,
    case when cell = max(cell) over (partition by model) then -999999999 else first_bin end as first_bin,
    coalesce(lag(first_bin) over (partition by model order by cell) - 1, 999999999) as last_bin,
    null as category,
    lowest,
    null as highest
from tails

union all

-- The range of the score's histogram leaves out a long upper tail.
select
    model,
    -1 as feature,
    0 as cell,
    null as first_bin,
    null as last_bin,
    null as category,
    min(lowest) as lowest,
    max(case when share_below < 0.98 then lowest end) as highest
from numbers
where feature = 0
group by model
