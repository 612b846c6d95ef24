{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}
{% set period = 'series_grain, period_day, outcome' %}
{% set upwards = 'partition by ' ~ period ~ ' order by score' %}
{% set measures = ['auc', 'recall', 'precision'] %}

with periods as (
    select * from {{ ref('int_liftline__score_periods') }}
),

all_places as (
    select * from {{ ref('int_liftline__score_places') }}
),

places as (
    select
        *,
        weight_above - positive_above as negative_above,
        weight - positive_weight as negative_weight,
        (positive_above + positive_weight) / (weight_above + weight) as precision_here,
        positive_weight / (weight_above + weight) as pull
    from all_places
    where positive_weight > 0
),

-- A row counts in the precision of every positive at or below it.
influences as (
    select
        *,
        sum(pull * (1 - precision_here)) over ({{ upwards }} rows unbounded preceding) as positive_pull,
        sum(pull * precision_here) over ({{ upwards }} rows unbounded preceding) as negative_pull,
        negative_above - coalesce(lead(negative_above + negative_weight) over ({{ upwards }}), 0) as negative_gap
    from places
),

place_sums as (
    select
        {{ period }},
        sum(positive_weight * precision_here) as precision_at_positives,
        sum(
            negative_gap * power(1 - positive_above / total_positive, 2)
            + negative_weight * power(1 - (positive_above + positive_weight / 2) / total_positive, 2)
        ) as negative_auc_squares,
        sum((negative_gap + negative_weight) * negative_pull * negative_pull) as negative_precision_squares
    from influences
    group by {{ period }}
),

-- The same unit is scored every day, so its rows are added up before anything is squared.
units as (
    select
        periods.series_grain,
        periods.period_day,
        periods.outcome,
        periods.model,
        periods.role,
        periods.grain,
        positive_rows.unit_id,
        count(*) as positives,
        sum(positive_rows.weight) as weight,
        sum(positive_rows.weight * (
            1 - (places.negative_above + places.negative_weight / 2)
            / nullif(places.total_weight - places.total_positive, 0)
        )) as auc_sum,
        sum(positive_rows.weight * {{ liftline.part_within('periods.judged_share') }}) as recall_sum,
        sum(positive_rows.weight * (places.precision_here + places.positive_pull)) as precision_sum
    from periods
    inner join {{ ref('int_liftline__positives') }} as positive_rows
        on
            periods.series = positive_rows.series
            and periods.outcome = positive_rows.outcome
            and positive_rows.day between periods.first_day and periods.last_day
    inner join influences as places
        on
            periods.series_grain = places.series_grain
            and periods.period_day = places.period_day
            and periods.outcome = places.outcome
            and positive_rows.score = places.score
    group by
        periods.series_grain, periods.period_day, periods.outcome, periods.model, periods.role, periods.grain,
        positive_rows.unit_id
),

champion as (
    select * from units
    where role = 'champion'
),

unit_sums as (
    select
        units.series_grain,
        units.period_day,
        units.outcome,
        {% for measure in measures %}
            sum(units.{{ measure }}_sum) as {{ measure }}_total,
            sum(units.{{ measure }}_sum * units.{{ measure }}_sum) as {{ measure }}_squares,
            sum(units.{{ measure }}_sum * units.weight) as {{ measure }}_by_weight,
            sum(units.{{ measure }}_sum * champion.{{ measure }}_sum) as {{ measure }}_by_champion,
        {% endfor %}
        cast(sum(units.positives) as bigint) as positives,
        count(*) as positive_units,
        sum(units.weight) as positive_weight,
        sum(units.weight * units.weight) as positive_weight_squares
    from units
    left join champion
        on units.model = champion.model and units.grain = champion.grain and units.unit_id = champion.unit_id
    group by units.series_grain, units.period_day, units.outcome
),

totals as (
    select distinct {{ period }}, total_rows, total_weight, total_weight_squares from all_places
)

select
    model,
    role,
    outcome,
    grain,
    period_day,
    first_day,
    last_day,
    days,
    total_rows,
    total_weight,
    total_weight_squares,
    positives,
    positive_units,
    positive_weight,
    positive_weight_squares,
    {% for measure in measures %}
        {{ measure }}_total,
        {{ measure }}_squares,
        {{ measure }}_by_weight,
        {{ measure }}_by_champion,
    {% endfor %}
    precision_at_positives,
    negative_auc_squares,
    negative_precision_squares
from periods
left join totals using ({{ period }})
left join unit_sums using ({{ period }})
left join place_sums using ({{ period }})
