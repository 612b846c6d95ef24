{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh() %}

with days as (
    select
        *,
        -- 1 January 1900 was a Monday.
        mod({{ liftline.days_between(liftline.no_day(), 'day') }}, 7) as days_since_monday,
        row_number() over (partition by series, outcome order by day) as position,
        count(*) over (partition by series, outcome) as counted_days,
        max(day) over (partition by series, outcome) as last_counted_day
    from {{ ref('int_liftline__scored_days') }}
    where is_counted and not is_unlabelled
),

grains as (
    {{ liftline.literal_rows(
        {'grain': 'text'}, zip(['day', 'week', 'all', 'reference', 'early', 'recent', 'latest']) | list
    ) }}
),

period_days as (
    select
        days.*,
        grains.grain,
        case grains.grain
            when 'day' then days.day
            when 'week' then {{ liftline.add_days('days.day', '-days.days_since_monday') }}
            else {{ liftline.no_day() }}
        end as period_day
    from days
    cross join grains
    where
        case
            when grains.grain = 'all' then days.role <> 'reference'
            when grains.grain = 'reference'
                then days.has_reference and days.is_reference and days.role in ('production', 'reference')
            when days.role = 'reference' or days.day = {{ liftline.no_day() }} then false
            -- The first fortnight is compared with the last fortnight and the last week, never on the same days.
            when grains.grain = 'early' then days.position <= 14 and 2 * days.position <= days.counted_days
            when grains.grain = 'recent'
                then days.position > days.counted_days - 14 and 2 * days.position > days.counted_days + 1
            when grains.grain = 'latest'
                then
                    {{ liftline.days_between('days.day', 'days.last_counted_day') }} < 7
                    and 2 * days.position > days.counted_days + 1
            else days.role = 'production'
        end
)

select
    series || ':' || grain as series_grain,
    series,
    model,
    role,
    outcome,
    grain,
    period_day,
    judged_share,
    min(day) as first_day,
    max(day) as last_day,
    count(*) as days,
    {{ liftline.sum_hashes(liftline.row_hash(['labels_stamp', 'judged_share'])) }} as stamp
from period_days
group by series, model, role, outcome, grain, period_day, judged_share
