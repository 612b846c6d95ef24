{% do liftline.refresh() %}

{% if liftline.declares_ml_models() %}
    with shares as (
        {{ liftline.share_rows() }}
    ),

    -- Rows tied at a cut-off are taken pro rata.
    cuts as (
        select
            periods.model,
            periods.outcome,
            periods.grain,
            periods.period_day,
            shares.top_share,
            places.score,
            places.total_positive,
            shares.top_share * places.total_weight as top_weight,
            places.positive_above
            + places.positive_weight * {{ liftline.part_within('shares.top_share') }} as top_positive,
            places.score_above
            + places.score * places.weight * {{ liftline.part_within('shares.top_share') }} as top_score,
            row_number() over (
                partition by
                    periods.series_grain, periods.period_day, periods.outcome,
                    {{ liftline.cast_to('shares.top_share', 'text') }} -- BigQuery cannot partition by a double
                order by places.score desc
            ) as position
        from {{ ref('int_liftline__score_periods') }} as periods
        inner join {{ ref('int_liftline__score_places') }} as places
            on
                periods.series_grain = places.series_grain
                and periods.period_day = places.period_day
                and periods.outcome = places.outcome
        inner join shares
            on
                periods.model = shares.model
                -- The margin keeps rounding from moving a cut-off that falls just at the end of a tie.
                and shares.top_share between places.weight_above / places.total_weight - 1e-11
                and (places.weight_above + places.weight) / places.total_weight + 1e-11
        where
            periods.role in ('production', 'reference')
            and {{ liftline.may_hold_cut('places', 'places.total_weight', 'periods.judged_share') }}
    )

    select
        model,
        outcome,
        grain,
        nullif(period_day, {{ liftline.no_day() }}) as period,
        top_share,
        top_positive / nullif(total_positive, 0) / top_share as lift,
        top_positive / top_weight as precision,
        top_positive / nullif(total_positive, 0) as recall,
        score as threshold,
        top_score / top_weight as mean_score
    from cuts
    where position = 1
{% else %}
    {{ liftline.literal_rows({
        'model': 'text', 'outcome': 'text', 'grain': 'text', 'period': 'date', 'top_share': 'number',
        'lift': 'number', 'precision': 'number', 'recall': 'number', 'threshold': 'number', 'mean_score': 'number',
    }, []) }}
{% endif %}
