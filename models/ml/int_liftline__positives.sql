{{ config(enabled=liftline.declares_ml_models()) }}
{% set definitions = liftline.refresh({
    'subject': 'series', 'day': 'day', 'stamps': ['int_liftline__score_stamps', 'labels'],
}) %}
{% do liftline.depends_on_judged_rows() %}

with counted_days as ( -- noqa: ST03
    select * from {{ ref('int_liftline__scored_days') }}
    where is_counted and not is_unlabelled and {{ liftline.is_pending('series', 'day') }}
)

{{ liftline.literal_rows({
    'series': 'text', 'outcome': 'text', 'day': 'date', 'unit_id': definitions.settings.id_kind,
    'score': 'number', 'weight': 'number',
}, []) }}

{% for series in liftline.pending_series() %}
    {% set outcomes = definitions.ml_models[series.model].outcomes[:none if series.role == 'production' else 1] %}
    union all
    select
        windows.series,
        windows.outcome,
        scores.day,
        scores.unit_id,
        scores.score,
        scores.weight
    from ({{ liftline.judged_rows(series, liftline.repeated_days(series)) }}) as scores
    {% if series.role == 'reference' %}
        inner join counted_days as windows on windows.series = {{ liftline.quote(series.name) }} and scores.label
    {% else %}
        inner join (
            {% for outcome in outcomes %}
                select
                    counted_days.series,
                    counted_days.outcome,
                    counted_days.day,
                    events.unit_id,
                    max(events.occurred_at) as last_occurred_at
                from ({{ liftline.outcome_rows(outcome, series) }}) as events
                inner join counted_days
                    on events.day between counted_days.window_first_day and counted_days.window_last_day
                where
                    counted_days.series = {{ liftline.quote(series.name) }}
                    and counted_days.outcome = {{ liftline.quote(outcome.name) }}
                    and events.{{ liftline.measure_column(outcome.input, outcome.measure) }} is not null
                group by counted_days.series, counted_days.outcome, counted_days.day, events.unit_id
                {{ 'union all' if not loop.last }}
            {% endfor %}
        ) as windows
            on
                scores.unit_id = windows.unit_id
                and scores.day = windows.day
                and coalesce(windows.last_occurred_at >= scores.occurred_at, true)
    {% endif %}
    where scores.score is not null and scores.weight > 0
{% endfor %}
