{% do liftline.refresh({'standalone': true, 'appends': true}) %}
{% do liftline.depends_on_scores() %}

{{ liftline.literal_rows({
    'model': 'text', 'day': 'date', 'unit_id': 'text', 'score': 'number', 'rank': 'integer',
    'scored_units': 'integer', 'scored_at': 'timestamp',
}, []) }}

{% for listed in liftline.listed_models().values() %}
    {% set found = liftline.days_to_publish(listed, this) %}
    {% for day, units, usual in found.waiting[-3:] %}
        {% do log('Liftline: the list of ' ~ listed.name ~ ' for ' ~ day ~ ' waits, because only ' ~ units
            ~ ' of the usual ' ~ usual ~ ' units have a score. If that is all of them, add the day to `small_days`.', info=true) %}
    {% endfor %}
    {% set days = found.due %}
    {% if days %}
        {% set scores = liftline.listed_scores(listed, days[0], days[-1], as_text=false, repeated_days=found.repeated) %}
        union all
        select * from (
            with bins as (
                select
                    day,
                    min(score) as lowest_score,
                    count(*) as units
                from ({{ scores }}) as scores
                where {{ liftline.is_among_days('day', days) }}
                group by day, {{ liftline.fine_bin('score', 256) }}
            ),

            running as (
                select
                    *,
                    sum(units) over (partition by day order by lowest_score desc rows unbounded preceding)
                        as units_so_far,
                    sum(units) over (partition by day) as scored_units
                from bins
            ),

            sized as (
                select
                    *,
                    greatest(1, floor(scored_units * {{ liftline.cast_to(listed.top_share, 'number') }} + 0.500001))
                        as list_size
                from running
            ),

            -- Only the scores down to the bin that fills the list are sorted.
            floors as (
                select * from sized
                where units_so_far >= list_size and units_so_far - units < list_size
            ),

            ranked as (
                select
                    scores.*,
                    floors.scored_units,
                    floors.list_size,
                    row_number() over (
                        partition by scores.day
                        order by scores.score desc, md5('top:' || {{ liftline.cast_to('scores.unit_id', 'text') }})
                    ) as position
                from ({{ scores }}) as scores
                inner join floors on scores.day = floors.day and scores.score >= floors.lowest_score
            )

            select
                {{ liftline.cast_to(liftline.quote(listed.name), 'text') }} as model,
                day,
                {{ liftline.cast_to('unit_id', 'text') }} as unit_id,
                score,
                position as rank,
                cast(scored_units as bigint) as scored_units,
                scored_at
            from ranked
            where position <= list_size
        ) as list_{{ loop.index }}
        {% if load_relation(this) %}
            -- Another build may have published one of these days since they were looked up.
            where day not in (
                select published.day from {{ this }} as published
                where published.rank = 1 and published.model = {{ liftline.quote(listed.name) }}
            )
        {% endif %}
    {% endif %}
{% endfor %}
