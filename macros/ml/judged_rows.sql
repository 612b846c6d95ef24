{# The pending series, each with its first and last stale day. #}
{% macro pending_series() %}
    {% set pending = [] %}
    {% for series in liftline.all_series() if series.name in liftline.pending() %}
        {% do pending.append(dict(series, **liftline.pending()[series.name])) %}
    {% endfor %}
    {% do return(pending) %}
{% endmacro %}


{# The days on which a series has several rows for some unit, found by counting. A reference table may repeat units. #}
{% macro find_repeated_days(series) %}
    {% set definitions, days = liftline.definitions(), [] %}
    {% for name in [series.input, series.partner] | select if series.role != 'reference' %}
        {% set rows = liftline.raw_score_rows(definitions.inputs[name], definitions.settings, series.first_day, series.last_day) %}
        {% do days.extend(liftline.days_of_query(liftline.count_repeats(rows, definitions.settings.id_kind), 'repeats > 0')) %}
    {% endfor %}
    {% do return(days | unique | sort) %}
{% endmacro %}


{# The same days, as `int_liftline__score_bins` noted them. #}
{% macro repeated_days(series) %}
    {% set bins = 'select * from ' ~ ref('liftline', 'int_liftline__score_bins') %}
    {% do return(liftline.days_of_query(bins, 'has_repeats and series = ' ~ liftline.quote(series.name))) %}
{% endmacro %}


{# The rows of a series between its `first_day` and `last_day`, with a `weight`: how many units each stands for.
   A treated unit weighs 0, and a control unit stands for the treated ones too. #}
{% macro judged_rows(series, repeated_days) %}
    {%- set definitions = liftline.definitions() -%}
    {%- set ml_model = definitions.ml_models[series.model] -%}
    {%- set holdout = ml_model.holdout if series.role != 'reference' -%}
    {%- set days = [definitions.settings, series.first_day, series.last_day, repeated_days] -%}
    select
        scores.unit_id,
        scores.day,
        scores.score,
        {#- Neither of two rivals gets credit for an outcome that came before its score. #}
        {{ 'greatest(coalesce(scores.occurred_at, partner.occurred_at), coalesce(partner.occurred_at, scores.occurred_at))'
            if series.partner else 'scores.occurred_at' }} as occurred_at,
        {{ 'scores.label' if series.role == 'reference' else 'false' }} as label,
        {%- if holdout %}
        case
            when arms.unit_id is null or {{ liftline.days_between('scores.day', 'arms.entry_day') }} > {{ liftline.weighs_from(ml_model) }} then 1
            when arms.arm = 'control' then arms.weight
            else 0
        end as weight
        {%- else %}
        {{ liftline.cast_to(1, 'number') }} as weight
        {%- endif %}
    from ({{ liftline.score_rows(definitions.inputs[series.input], *days) }}) as scores
    {%- if series.partner %}
    inner join ({{ liftline.score_rows(definitions.inputs[series.partner], *days) }}) as partner
        on scores.unit_id = partner.unit_id and scores.day = partner.day and partner.score is not null
    {%- endif %}
    {%- if holdout %}
    left join ({{ liftline.unit_arms(holdout) }}) as arms on scores.unit_id = arms.unit_id
    {%- endif %}
{%- endmacro %}


{# The units of a model's experiment: each one's `arm`, and its `weight`, one over the planned chance of that arm. #}
{% macro unit_arms(holdout) %}
    {%- set control = liftline.quote(holdout.control) -%}
    select
        unit_id,
        entry_day,
        case when variant = {{ control }} then 'control' when variant is not null then 'treated' end as arm,
        coalesce(1 / nullif(case when variant = {{ control }} then control_share else 1 - control_share end, 0), 0) as weight
    from (
        select
            *,
            case
                when {{ '1 = 0' if holdout.share_of_others is none else 'not is_selected' }}
                    then {{ liftline.cast_to(holdout.share_of_others or 0, 'number') }}
                {%- for day, share in holdout.share_from | dictsort(reverse=true) %}
                when entry_day >= date '{{ day }}' then {{ liftline.cast_to(share, 'number') }}
                {%- endfor %}
                else {{ liftline.cast_to(holdout.share, 'number') }}
            end as control_share
        from {{ ref('liftline', 'int_liftline__entries') }}
        where experiment = {{ liftline.quote(holdout.experiment) }}
    ) as entries
{%- endmacro %}


{# Makes the calling model depend on all that `judged_rows` and `repeated_days` may read. #}
{% macro depends_on_judged_rows() %}
    {% do liftline.depends_on_inputs() %}
    {% do ref('liftline', 'int_liftline__entries') %}
    {% if model.name != 'int_liftline__score_bins' %}{% do ref('liftline', 'int_liftline__score_bins') %}{% endif %}
{% endmacro %}


{# The rows of an outcome's fact in the windows of a series' days: unit_id, occurred_at, day and the measures. #}
{% macro outcome_rows(outcome, series) %}
    {% do return(liftline.fact_rows(
        liftline.definitions().inputs[outcome.input],
        series.first_day if outcome.is_timed else liftline.first_date(),
        liftline.shift_date(series.last_day, outcome.last_day_number) if outcome.is_timed else liftline.last_date()
    )) %}
{% endmacro %}


{% macro measure_column(input, measure) %}
    {% do return(liftline.definitions().inputs[input].measures[measure].column) %}
{% endmacro %}


{# One outcome for each measure whose label is blank on some row of its fact. Only those facts are counted. #}
{% macro outcomes_with_blank_rows(fingerprints) %}
    {% set outcomes, found = liftline.definitions().ml_models.values() | sum(attribute='outcomes', start=[]), {} %}
    {% if execute and outcomes %}
        {% set query = 'select distinct input, part from ' ~ fingerprints ~ ' where kept_rows > 0 and fingerprint <> 0' %}
        {% for input, part in run_query(query) %}
            {% for outcome in outcomes if part and outcome.input == input and outcome.label_measures.blank == part %}
                {% do found.update({input ~ ':' ~ outcome.measure: outcome}) %}
            {% endfor %}
        {% endfor %}
    {% endif %}
    {% do return(found | dictsort | map('last') | list) %}
{% endmacro %}


{# The outcomes of a series that have a blank label on some day. Only they pay for the search. #}
{% macro outcomes_with_blank_labels(series) %}
    {% set query %}
        select distinct outcome from {{ ref('liftline', 'int_liftline__scored_days') }}
        where has_blank_labels and series = {{ liftline.quote(series.name) }}
    {% endset %}
    {% set names = run_query(query) | map(attribute=0) | list %}
    {% do return(liftline.definitions().ml_models[series.model].outcomes | selectattr('name', 'in', names) | list) %}
{% endmacro %}


{# The rows of a fact that one of its measures counts, between two days: unit_id, occurred_at and day. #}
{% macro counted_rows(use, first_day, last_day) %}
    {%- set fact = liftline.definitions().inputs[use.input] -%}
    select unit_id, occurred_at, day
    from ({{ liftline.fact_rows(fact, first_day, last_day) }}) as fact_rows
    where {{ fact.measures[use.measure].column }} is not null
{%- endmacro %}
