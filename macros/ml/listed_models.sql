{# The branch that is acted on today. It reads the declarations and the scores itself, never the loader's tables,
   because an experiment may read what it publishes. A model that uses it starts with `depends_on_scores()`. #}

{% macro depends_on_scores() %}
    {% if not execute %}
        {% do liftline.refer_to_tables(liftline.tables_of(liftline.options_in(liftline.declarations().get('ml_models')), 'scores')) %}
    {% endif %}
{% endmacro %}


{# The soundly declared models that have a `top_share`, by name. The loader reports the faults of the others.
   Each has `name`, `top_share`, `small_days`, `start`, `scores` and `settings`. `settings.today` is `liftline__as_of` if that is set. #}
{% macro listed_models() %}
    {% if not execute %}{% do return({}) %}{% endif %}
    {% set raw, shapes, faults, listed = liftline.declarations(), liftline.options(), [], {} %}
    {% set settings = liftline.check_mapping('', {'timezone': raw.get('timezone'), 'as_of': raw.get('as_of')}, 'settings', shapes, faults) %}

    {% for name, declaration in liftline.named_sections({'ml_models': raw.get('ml_models')}, []).ml_models.items() if not faults %}
        {% set errors = [] %}
        {% set checked = liftline.check_mapping(name, declaration, 'ml_model', shapes, errors) %}
        {% set scores = liftline.resolve_scores(name, checked.scores, errors) if not errors and checked.top_share %}
        {% if scores and not errors %}
            {% set today = settings.as_of or modules.datetime.datetime.now(modules.pytz.timezone(settings.timezone)).date().isoformat() %}
            {% do listed.update({name: {
                'name': name,
                'top_share': checked.top_share,
                'small_days': checked.small_days,
                'start': (checked.start if scores.time else none) or liftline.first_date(),
                'scores': scores,
                'settings': {
                    'timezone': settings.timezone, 'today': today, 'untimed_day': today,
                    'id_kind': 'integer' if scores.unit.kind == 'integer' else 'text',
                },
            }}) %}
        {% endif %}
    {% endfor %}
    {% do return(listed) %}
{% endmacro %}


{# One of `listed_models()`: its usable scores between two days, one for each unit and day, as unit_id (text),
   day, scored_at and score. Today's are included. Scores with no time count as today's.
   Without `as_text`, integer ids stay integers, which is quicker where few of the rows are kept.
   The days on which some unit has several rows are counted here, unless they are given. #}
{% macro listed_scores(listed, first_day, last_day, as_text=true, repeated_days=none) %}
    {%- if repeated_days is none -%}
        {%- set rows = liftline.raw_score_rows(listed.scores, listed.settings, first_day, last_day) -%}
        {%- set repeated_days = liftline.days_of_query(liftline.count_repeats(rows, listed.settings.id_kind), 'repeats > 0') -%}
    {%- endif -%}
    select {{ liftline.cast_to('unit_id', 'text') if as_text else 'unit_id' }} as unit_id, day, occurred_at as scored_at, score
    from ({{ liftline.score_rows(listed.scores, listed.settings, first_day, last_day, repeated_days) }}) as score_rows
    where score is not null and {{ liftline.is_between('day', listed.start, listed.settings.today) }}
{%- endmacro %}


{% macro days_of_query(query, condition='1 = 1') %}
    {% set days = [] %}
    {% for row in run_query('select distinct day from (' ~ query ~ ') as dated where ' ~ condition ~ ' order by day') %}
        {% do days.append((row[0] | string)[:10]) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}
