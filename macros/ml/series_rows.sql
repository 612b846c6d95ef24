{# The definitions of the models as rows, so that the tables can join to them. #}

{% macro all_series() %}
    {% do return(liftline.definitions().ml_models.values() | sum(attribute='series', start=[])) %}
{% endmacro %}


{# One row for each outcome of each series. Only production is judged on the channels. #}
{% macro series_rows() %}
    {% set definitions, rows = liftline.definitions(), [] %}
    {% for series in liftline.all_series() %}
        {% set ml_model = definitions.ml_models[series.model] %}
        {% set is_table = series.role == 'reference' %}
        {% set period = ml_model.reference or {} %}
        {% set holdout = none if is_table else ml_model.holdout %}
        {% set reach = liftline.weighs_from(ml_model) %}
        {% for outcome in ml_model.outcomes[:none if series.role == 'production' else 1] %}
            {% do rows.append([
                series.name, series.model, series.role, series.input, series.partner or series.input,
                (none if is_table else ml_model.start) or liftline.first_date(), period.get('start'), period.get('end'),
                holdout.experiment if holdout else none, reach, liftline.digest([definitions.inputs[series.input].hash, series.partner, holdout, holdout and reach]),
                outcome.name, loop.index, none if is_table else outcome.input, outcome.measure,
                outcome.label_measures.blank,
                definitions.inputs[outcome.input].key is not none, outcome.is_timed and not is_table,
                outcome.first_day_number, outcome.last_day_number, ml_model.label_lag_days, ml_model.judged_share,
            ]) %}
        {% endfor %}
    {% endfor %}
    {% do return(liftline.literal_rows({
        'series': 'text', 'model': 'text', 'role': 'text', 'input': 'text', 'partner': 'text',
        'start_day': 'date', 'reference_from': 'date', 'reference_through': 'date',
        'experiment': 'text', 'reach': 'integer', 'definition_hash': 'text',
        'outcome': 'text', 'ordinal': 'integer', 'fact': 'text', 'measure': 'text',
        'blank_measure': 'text',
        'has_key': 'boolean', 'is_timed': 'boolean',
        'first_day_number': 'integer', 'last_day_number': 'integer', 'label_lag_days': 'integer', 'judged_share': 'number',
    }, rows)) %}
{% endmacro %}


{# How many days before a unit enters the experiment its scores can already have a treated outcome. #}
{% macro weighs_from(ml_model) %}
    {% set is_bounded = not ml_model.outcomes | rejectattr('is_timed') | list %}
    {% do return(ml_model.outcomes | map(attribute='last_day_number') | max if is_bounded else 400000) %}
{% endmacro %}


{# The shares at which each model's ranking is cut: every whole percent, and its own top share. #}
{% macro share_rows() %}
    {%- set percents, own = [], [] -%}
    {%- for percent in range(1, 101) %}{% do percents.append(percent / 100) %}{% endfor -%}
    {%- for ml_model in liftline.definitions().ml_models.values() -%}
        {%- do own.append([ml_model.name, ml_model.judged_share]) -%}
    {%- endfor -%}
    {{ liftline.literal_rows({'model': 'text', 'top_share': 'number'}, own | rejectattr(1, 'in', percents) | list) }}
    union all
    select models.model, percents.top_share
    from ({{ liftline.literal_rows({'model': 'text'}, own) }}) as models
    cross join ({{ liftline.literal_rows({'top_share': 'number'}, zip(percents) | list) }}) as percents
{%- endmacro %}


{% macro suppression_rows() %}
    {% set rows = [] %}
    {% for ml_model in liftline.definitions().ml_models.values() if ml_model.suppresses %}
        {% set fact = liftline.definitions().inputs[ml_model.suppresses.input] %}
        {% do rows.append([
            ml_model.name, fact.name, ml_model.suppresses.measure, fact.key is not none, 0 if ml_model.holdout else liftline.days_before_action(),
        ]) %}
    {% endfor %}
    {% do return(liftline.literal_rows({
        'model': 'text', 'fact': 'text', 'measure': 'text', 'has_key': 'boolean', 'days_before': 'integer',
    }, rows)) %}
{% endmacro %}


{# With no holdout, the messages sent are compared with those of this many days before the first list. #}
{% macro days_before_action() %}{% do return(28) %}{% endmacro %}


{# A hash of some values, as a stamp. #}
{% macro ml_stamp(values) %}
    {% do return(liftline.cast_to('mod(' ~ liftline.row_hash(values) ~ ', 999999999999989)', 'integer')) %}
{% endmacro %}
