{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh({'subject': 'series', 'day': 'day', 'stamps': ['int_liftline__score_stamps', 'labels']}) %}
{% do liftline.depends_on_judged_rows() %}

-- The scores whose unit has rows in the window, all with a blank label. They are neither positive nor negative.
-- Nor is any score of an unlabelled day, which may lie between the days of a period.
with counted_days as ( -- noqa: ST03
    select * from {{ ref('int_liftline__scored_days') }}
    where is_counted and has_blank_labels and {{ liftline.is_pending('series', 'day') }}
)

{{ liftline.literal_rows({
    'series': 'text', 'outcome': 'text', 'day': 'date', 'score': 'number', 'weight': 'number', 'row_count': 'integer',
}, []) }}

{% for series in liftline.pending_series() %}
    {% for outcome in liftline.outcomes_with_blank_labels(series) %}
        {% set blank = liftline.measure_column(outcome.input, outcome.label_measures.blank) %}
        union all
        select
            {{ liftline.quote(series.name) }} as series,
            {{ liftline.quote(outcome.name) }} as outcome,
            unlabelled.day,
            unlabelled.score,
            unlabelled.weight,
            count(*) as row_count
        from (
            select
                scores.day,
                scores.score,
                scores.weight
            from ({{ liftline.judged_rows(series, liftline.repeated_days(series)) }}) as scores
            inner join counted_days on scores.day = counted_days.day
            left join ({{ liftline.outcome_rows(outcome, series) }}) as events
                on
                    scores.unit_id = events.unit_id
                    and events.day between counted_days.window_first_day and counted_days.window_last_day
                    and coalesce(events.occurred_at >= scores.occurred_at, true)
            where
                counted_days.series = {{ liftline.quote(series.name) }}
                and counted_days.outcome = {{ liftline.quote(outcome.name) }}
                and scores.score is not null
                and scores.weight > 0
            group by scores.unit_id, scores.day, scores.score, scores.weight, counted_days.is_unlabelled
            having counted_days.is_unlabelled or count(events.{{ blank }}) = count(*)
        ) as unlabelled
        group by unlabelled.day, unlabelled.score, unlabelled.weight
    {% endfor %}
{% endfor %}
