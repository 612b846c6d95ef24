{% do liftline.refresh({
    'subject': 'experiment', 'archives': true, 'stamps': ['int_liftline__stamps', 'experiments'],
}) %}
{% set series = 'experiment, metric, variant, basis, stratum' %}
{% set so_far = liftline.so_far(series) %}

with digits as (
    {{ liftline.literal_rows({'digit': 'integer'}, zip(range(10)) | list) }}
),

-- Stratum 0 pools all periods.
daily_groups as (
    select
        experiment,
        metric,
        variant,
        basis,
        stratum * digits.digit as stratum,
        day,
        entrants,
        weight,
        denominator_units,
        mean,
        variance,
        denominator_mean,
        denominator_variance,
        covariance
    from {{ ref('int_liftline__daily_groups') }}
    cross join digits
    where (digits.digit = 0 or (digits.digit = 1 and stratum > 0)) and {{ liftline.is_pending('experiment') }}
),

-- Sums are taken about the first values seen, so that values near 1e9 keep their variance.
centres as (
    select
        {{ series }},
        min(first_day) as first_day,
        coalesce(min(case when position = 1 then mean end), 0) as centre,
        coalesce(min(case when position = 1 then denominator_mean end), 0) as denominator_centre
    from (
        select
            *,
            min(day) over (partition by {{ series }}) as first_day,
            row_number() over (
                partition by {{ series }} order by case when weight > 0 then 0 else 1 end asc, day asc, weight desc
            ) as position
        from daily_groups
    ) as ranked
    group by {{ series }}
),

changes as (
    select
        {{ series }},
        day,
        sum(entrants) as units,
        sum(weight) as counted,
        sum(denominator_units) as denominator_units,
        sum(weight * (mean - centre)) as sum_y,
        sum(weight * (denominator_mean - denominator_centre)) as sum_d,
        sum(weight * (variance + power(mean - centre, 2))) as sum_yy,
        sum(weight * (denominator_variance + power(denominator_mean - denominator_centre, 2))) as sum_dd,
        sum(weight * (covariance + (mean - centre) * (denominator_mean - denominator_centre))) as sum_yd
    from daily_groups
    inner join centres using ({{ series }})
    group by {{ series }}, day
),

last_thousand_days as (
    select
        experiment,
        metric,
        {{ liftline.add_days('series_through', '-(100 * hundreds.digit + 10 * tens.digit + ones.digit)') }} as day
    from {{ ref('int_liftline__metrics') }}
    cross join digits as hundreds
    cross join digits as tens
    cross join digits as ones
    where
        {{ liftline.is_pending('experiment') }}
        and 100 * hundreds.digit + 10 * tens.digit + ones.digit
        <= {{ liftline.days_between('first_entry_day', 'series_through') }}
),

calendar as (
    select
        {{ series }},
        day,
        true as is_shown
    from centres
    inner join last_thousand_days using (experiment, metric)
    where day >= first_day
),

running as (
    select
        {{ series }},
        day,
        is_shown,
        {% for total in ['sum_y', 'sum_d', 'sum_yy', 'sum_dd', 'sum_yd', 'denominator_units'] %}
            coalesce(sum({{ total }}) {{ so_far }}, 0) as {{ total }},
        {% endfor %}
        sum(units - coalesce(counted, 0)) {{ so_far }} as zeros,
        sum(units) {{ so_far }} as units
    from changes
    full join calendar using ({{ series }}, day)
),

with_zeros as (
    select
        {{ series }},
        day,
        units,
        zeros,
        denominator_units,
        centre,
        denominator_centre,
        (sum_y - zeros * centre) / units as shift_y,
        (sum_d - zeros * denominator_centre) / units as shift_d,
        (sum_yy + zeros * centre * centre) / units as square_y,
        (sum_dd + zeros * denominator_centre * denominator_centre) / units as square_d,
        (sum_yd + zeros * centre * denominator_centre) / units as product
    from running
    inner join centres using ({{ series }})
    where is_shown and units > 0
)

select
    {{ series }},
    day,
    cast(units as bigint) as units,
    case when basis = 'provisional' then cast(units - zeros as bigint) end as nonzero_units,
    cast(denominator_units as bigint) as denominator_units,
    case when zeros = units then 0 else centre + shift_y end as mean,
    case when zeros = units then 0 else denominator_centre + shift_d end as denominator_mean,
    case when zeros = units then 0 else greatest(square_y - shift_y * shift_y, 0) end as variance,
    case when zeros = units then 0 else greatest(square_d - shift_d * shift_d, 0) end as denominator_variance,
    case when zeros = units then 0 else product - shift_y * shift_d end as covariance
from with_zeros
