{{ config(enabled=liftline.declares_ml_models()) }}
{% set definitions = liftline.refresh({
    'subject': 'model', 'day': 'day', 'stamps': ['int_liftline__score_stamps', 'messages'],
}) %}
{% do liftline.depends_on_judged_rows() %}

with days as ( -- noqa: ST03
    select
        subject as model,
        day,
        min(day) over (partition by subject) as first_day
    from {{ ref('int_liftline__score_stamps') }}
    where scope = 'messages'
),

listed as ( -- noqa: ST03
    select
        model,
        day,
        {{ liftline.cast_to('unit_id', definitions.settings.id_kind) }} as unit_id,
        scored_at
    from {{ ref('liftline__top_units') }}
    where {{ liftline.is_pending('model', 'day') }}
)

{{ liftline.literal_rows({
    'model': 'text', 'day': 'date', 'arm': 'text', 'item': 'text', 'item_day': 'date',
    'row_count': 'integer', 'weight': 'number',
}, []) }}

{% for series in liftline.all_series() if series.role == 'production' and series.model in liftline.pending() %}
    {% set ml_model = definitions.ml_models[series.model] %}
    {% set span = liftline.pending()[series.model] %}
    {% set days_before = 0 if ml_model.holdout else liftline.days_before_action() %}
    {% if ml_model.suppresses %}
        union all
        select
            days.model,
            days.day,
            {% if ml_model.holdout %}
                arms.arm,
            {% else %}
                case when items.day < days.day then 'before' else 'treated' end as arm,
            {% endif %}
            items.item,
            items.day as item_day,
            count(*) as row_count,
            sum({{ 'arms.weight' if ml_model.holdout else liftline.cast_to(1, 'number') }}) as weight
        from (
            select 'unit' as item, unit_id, day, day as list_day
            from ({{ liftline.score_rows(
                definitions.inputs[series.input], definitions.settings, span.first_day, span.last_day,
                liftline.repeated_days(series)
            ) }}) as scores
            where score is not null

            union all

            select 'listed unit' as item, unit_id, day, day as list_day
            from listed
            where model = {{ liftline.quote(series.model) }}

            union all

            -- A message sent earlier on the day of the score could not have been held back.
            select
                case
                    when listed.unit_id is null then 'message'
                    when messages.day = listed.day and messages.occurred_at < listed.scored_at then 'message'
                    else 'listed message'
                end as item,
                messages.unit_id,
                messages.day,
                greatest(messages.day, days.first_day) as list_day
            from ({{ liftline.counted_rows(
                ml_model.suppresses, liftline.shift_date(span.first_day, -days_before), span.last_day
            ) }}) as messages
            inner join days on days.model = {{ liftline.quote(series.model) }} and days.day = days.first_day
            left join listed
                on
                    days.model = listed.model
                    and messages.unit_id = listed.unit_id
                    and greatest(messages.day, days.first_day) = listed.day
            where {{ liftline.days_between('messages.day', 'days.first_day') }} <= {{ days_before }}
        ) as items
        inner join days on days.model = {{ liftline.quote(series.model) }} and items.list_day = days.day
        {% if ml_model.holdout %}
            inner join ({{ liftline.unit_arms(ml_model.holdout) }}) as arms
                on
                    items.unit_id = arms.unit_id
                    and items.day >= arms.entry_day
                    and items.day <= date '{{ ml_model.holdout.stopped or liftline.last_date() }}'
        {% endif %}
        where {{ liftline.is_between('days.day', span.first_day, span.last_day) }}
        group by 1, 2, 3, 4, 5
    {% endif %}
{% endfor %}
